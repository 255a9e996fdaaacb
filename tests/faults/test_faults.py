"""After a fault, readers see the old build or the new one, nothing irreplaceable is lost, and a rerun finishes the job.

MOONMART_TEST_KILLS=50 kills at more points than the usual few, and fills the disk at more too.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import time

import duckdb
import psutil
import pytest

from moonmart import Mart, MoonmartError
from tests.faults.story import of_the_bikes, of_the_feed
from tests.support import all_marts, cli, working

KILLS = int(os.environ.get("MOONMART_TEST_KILLS", "3"))

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals")


@pytest.fixture(scope="module")
def feed(tmp_path_factory):
    return of_the_feed(tmp_path_factory.mktemp("feed"))


@pytest.fixture(scope="module")
def bikes(tmp_path_factory):
    return of_the_bikes(tmp_path_factory.mktemp("bikes"))


@pytest.fixture
def story(request):
    """The tiny subject's, unless the test asks for the feed's."""
    return request.getfixturevalue(getattr(request, "param", "bikes"))


on_the_feed = pytest.mark.parametrize("story", ["feed"], indirect=True)


@pytest.fixture
def copy(story, tmp_path):
    return story.copy(tmp_path)


def wait_for(process, step):
    assert step in map(str.strip, process.stdout)


def test_the_undisturbed_run_keeps_what_the_user_wrote(feed, bikes):
    assert (feed.new_marts != feed.old_marts, bikes.new_marts != bikes.old_marts) == (True, True)
    assert sorted(nights for id, nights, _ in feed.new_rows["listing versions"] if id == 1) == [3, 4, 30]
    assert {text for _, text in feed.new_rows["kept reviews"]} == {"2023", "By hand", "2024"}
    assert bikes.new_rows["docks seen"] > {(1, 1), (1, 30), (3, 1), (3, 3)}


@pytest.mark.parametrize(
    ("story", "number"), [("bikes" if n % 4 == 3 else "feed", n) for n in range(KILLS)], indirect=["story"]
)
def test_kill_at_a_random_point(story, copy, number):
    # Loading, building and publishing take turns. By the clock alone, nearly every kill would fall within dbt.
    chance, names = random.Random(number), [name for name, _ in story.steps]
    building, publishing = names.index("Building and testing"), names.index("After Building and testing")
    phase = (story.steps[:building], story.steps[building:publishing], story.steps[publishing:])[number % 3]
    ((step, seconds),) = chance.choices(phase, [min(seconds, 0.5) for _, seconds in phase])
    with story.start(copy) as process:
        wait_for(process, step)
        time.sleep(0.9 * seconds * chance.random())
        children = process.children(recursive=True)
        process.kill()
    assert [child for child in psutil.wait_procs(children, 10)[1] if child.status() != psutil.STATUS_ZOMBIE] == []
    story.assert_recovers(copy)


@on_the_feed
def test_ctrl_c_stops_dbt_too(story, copy):
    # A shell starts background jobs with the signal ignored, which children would inherit.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with story.start(copy) as process:
        signal.signal(signal.SIGINT, usual)
        wait_for(process, "Keeping the feed's present rows")
        children = process.children()
        process.send_signal(signal.SIGINT)
        _, messages = process.communicate()
    assert (process.returncode, "Traceback" in messages) == (130, False)
    assert children
    assert not any(child.is_running() for child in children)
    assert all_marts(copy) == story.old_marts


ON_A_SMALL_DISK = """
    disk=$1 workspace=$2 free=$3; shift 3
    mount -t tmpfs none "$disk" && cp -a "$workspace/." "$disk" || exit 99
    mount -o remount,size=$(( $(du -sk "$disk" | cut -f1) + free ))k "$disk" || exit 99
    "$@"; status=$?
    rm -r "$workspace" && cp -a "$disk" "$workspace" && exit $status
"""
FREE_KILOBYTES = [
    ("bikes", 600),
    *(("feed", free) for free in (600, 0, 100, 2000, 4000, 6000, 8000, 10_000)),
]


@pytest.mark.parametrize(("story", "free_kilobytes"), FREE_KILOBYTES[: 2 + KILLS // 7], indirect=["story"])
def test_a_full_disk_is_a_message(story, copy, tmp_path, free_kilobytes):
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], check=False).returncode:
        pytest.skip("needs a mount namespace, for a small disk")
    (disk := tmp_path / "disk").mkdir()
    script = ["sh", "-c", ON_A_SMALL_DISK, "sh", disk, copy.workspace.root, str(free_kilobytes)]
    command = [sys.executable, "-m", "moonmart", *story.arguments(disk)]
    done = subprocess.run([*private, *script, *command], capture_output=True, text=True, check=False)
    assert (done.returncode, "No space left" in done.stderr, "Traceback" in done.stderr) == (1, True, False), (
        done.stderr
    )
    story.assert_recovers(copy)


@on_the_feed
def test_two_runs_at_once_both_finish_while_a_reader_holds_the_old_build(story, copy):
    with duckdb.connect(copy.workspace.published("airbnb"), read_only=True) as reader:
        processes = [story.start(copy), story.start(copy)]
        messages = "".join(process.communicate()[1] for process in processes)
        assert reader.sql("from marts.fct_reviews order by all").fetchall() == story.old_marts["fct_reviews"]
    assert [process.returncode for process in processes] == [0, 0]
    assert (messages.count("Published"), all_marts(copy)) == (1, story.new_marts)


def lose_the_header(path):
    path.write_bytes(bytes(8192) + path.read_bytes()[8192:])


def lose_the_second_half(path):
    os.truncate(path, path.stat().st_size // 2)


def flip_a_bit_in_a_table(path, table="raw.scrape_listings"):
    """The file still opens."""
    with duckdb.connect(path) as database:
        ((block,),) = database.sql(f"select max(block_id) from pragma_storage_info('{table}')").fetchall()
    content = bytearray(path.read_bytes())
    content[3 * 4096 + block * 2**18 + 100] ^= 1
    path.write_bytes(content)


@on_the_feed
@pytest.mark.parametrize("damage", [lose_the_header, lose_the_second_half, flip_a_bit_in_a_table])
def test_a_damaged_working_warehouse_points_to_rebuild(story, copy, damage):
    damage(copy.workspace.working("airbnb"))
    done = cli(*story.arguments(copy.workspace.root))
    assert (done.returncode, "moonmart rebuild" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    assert all_marts(copy) == story.old_marts


def test_rebuild_restores_a_corrupt_warehouse_with_all_that_the_user_wrote(story, copy):
    flip_a_bit_in_a_table(copy.workspace.working("bikes"), "marts.docks_seen")
    copy.rebuild()
    copy.run(*story.inputs)
    assert (all_marts(copy), story.irreplaceable(copy)) == (story.new_marts, story.new_rows)


def test_a_deleted_warehouse_costs_no_row_even_where_no_file_was_ever_loaded(tmp_path):
    mart = Mart("airbnb", tmp_path)
    working(mart, "insert into raw_hosts values (1, 'Kim', 't', '2020-01-01', '2020-01-01')")
    mart.workspace.working("airbnb").unlink()
    with pytest.raises(MoonmartError, match="moonmart rebuild"):
        working(mart, "select 1")
    mart.rebuild()
    assert mart.query("select host_name from dim_hosts_cleansed").rows == [("Kim",)]
