"""Goes from `moonmart new bikes` to published marts, on DuckDB and on PostgreSQL."""

import itertools
import re
import shlex
import shutil
import subprocess
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
import tomlkit

from moonmart import BuildFailed, Mart, provision
from tests.packages.plain import blocks
from tests.packages.team import running_postgres
from tests.support import cli, rows, write

FILES = "trips.csv stations_2024-01-01.csv stations_2024-02-01.csv"
START = f"moonmart new bikes\nmoonmart codegen bikes {FILES}\nmoonmart run bikes {FILES}"
(BESIDE,) = blocks("own-tables.md", "sh")
JANUARY, FEBRUARY = date(2024, 1, 1), date(2024, 2, 1)
LABELS = (f"t{number}" for number in itertools.count())
HISTORY = "select station_id, docks, valid_from, valid_to from stations_history order by 1, 3"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_postgres(tmp_path_factory.mktemp("postgres")) as running:
        yield running


@pytest.fixture
def home(tmp_path, server):
    target = server.settings | {"label": next(LABELS)}
    write(tmp_path / "trips.csv", "Trip ID,Station ID,Km,Fee\n1234567890123456789,1,2.1234,$1.50\n2,2,0.5,$2.00\n")
    write(tmp_path / "stations_2024-01-01.csv", "station_id,docks\n1,10\n2,20\n3,30\n5,50\n")
    write(tmp_path / "stations_2024-02-01.csv", "station_id,docks\n1,10\n2,25\n4,40\n5,50\n")
    write(tmp_path / "warehouse/moonmart.toml", tomlkit.dumps({"targets": {"shared": target}}))
    return tmp_path


def follow(home, block, target):
    for line in block.splitlines():
        command, *arguments = shlex.split(line)[1:]
        where = [] if command in ("new", "codegen") else ["--target", target]
        done = cli(command, *arguments, *where, cwd=home)
        assert done.returncode == 0, done.stderr
        if command == "new" and target == "shared":
            provision(target, home / "warehouse", apply=True)


@pytest.mark.parametrize("target", ["local", "shared"])
def test_files_lead_to_marts_with_history_that_can_be_taken_back(home, target):
    follow(home, START, target)
    bikes = Mart("bikes", home / "warehouse", target=target)
    assert rows(bikes, "select trip_id, km, fee from trips order by 1") == [
        (2, 0.5, 2),
        (1234567890123456789, 2.1234, 1.5),
    ]
    assert rows(bikes, HISTORY) == [
        (1, 10, JANUARY, None),
        (2, 20, JANUARY, FEBRUARY),
        (2, 25, FEBRUARY, None),
        (3, 30, JANUARY, FEBRUARY),
        (4, 40, FEBRUARY, None),
        (5, 50, JANUARY, None),
    ]
    for path in home.glob("*.csv"):
        path.unlink()
    follow(home, "moonmart forget bikes --table stations --date 2024-02-01", target)
    bikes.workspace.working("bikes").unlink()
    for path in bikes.workspace.dbt_project("bikes").glob("models/*/*stations*.yml"):
        write(path, re.sub(r"(name: docks\n +data_type:) bigint", r"\1 string", path.read_text()))
    dashboard = bikes.workspace.dbt_project("bikes") / "dashboard.yml"
    write(dashboard, dashboard.read_text().replace("avg(docks)", "count(docks)"))  # A text has no mean.
    follow(home, "moonmart rebuild bikes", target)
    assert rows(bikes, HISTORY) == [(id, f"{id}0", JANUARY, None) for id in (1, 2, 3, 5)]


def test_it_has_the_gate_diff_lint_docs_and_a_clone_that_builds(home, open_report):
    follow(home, START, "local")
    bikes = Mart("bikes", home / "warehouse")
    project = bikes.workspace.dbt_project("bikes")
    report = open_report(bikes)
    assert report.undrawn() == []
    assert rows(bikes, "select new_count, changed_count, gone_count from stations_deliveries order by recency") == [
        (1, 1, 1),
        (4, 0, 0),
    ]
    assert bikes.lint() == []
    write(project / "assets/map.svg", "<svg/>")
    assert bikes.docs().with_name("assets").joinpath("map.svg").exists()
    bikes.load(write(home / "more.csv", "Trip ID,Station ID,Km,Fee\n3,1,-1,$0.00\n"))
    assert [(difference.mart, difference.added) for difference in bikes.diff()] == [
        ("trips", 1),
        ("trips_deliveries", 1),
    ]
    clone = shutil.copytree(project, home / "clone", ignore=shutil.ignore_patterns("dbt_packages", "target"))
    for arguments in (["deps"], ["build"]):
        command = [Path(sys.executable).with_name("dbt"), *arguments, "--profiles-dir", "ci"]
        done = subprocess.run(command, cwd=clone, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout
    write(project / "tests/no_negative_km.sql", "select * from {{ ref('trips') }} where km < 0")
    with pytest.raises(BuildFailed, match="no_negative_km"):
        bikes.build()
    assert rows(bikes, "select count(*) from trips") == [(2,)]


def test_awkward_headers_a_child_table_and_a_new_mart_build_and_pass_lint(home):
    header = "id,Has Key,Current Date,xmin,valid_from,Место,{{ 1 + 1 }},Fee"
    files = [
        write(home / "plans_2024-01-01.csv", f"{header}\n1,k,d,2,2023-05-13,м,b,$0.0049\n"),
        write(home / "plans_2024-02-01.csv", f"{header}\n1,k,d,3,2023-05-13,м,b,$0.0049\n"),
        write(home / "log.csv", "word\na\na\n"),
        write(home / "orders.jsonl", '{"id": 7, "items": [{"sku": "a"}, {"sku": "b"}]}\n'),
    ]
    assert cli("new", "bikes", *files, "--child", "items", cwd=home).returncode == 0
    provision("shared", home / "warehouse", apply=True)
    bikes = Mart("bikes", home / "warehouse", target="shared")
    model = "select\n    word,\n    count(*) as times\nfrom {{ ref('log') }}\ngroup by word\n"
    write(bikes.workspace.dbt_project("bikes") / "models/marts/words.sql", model)
    bikes.describe_model("words")
    bikes.run(*files)
    latest = (1, "k", "d", 3, date(2023, 5, 13), "м", "b", Decimal("0.0049"))
    assert rows(bikes, "select * from plans") == [latest]
    assert rows(bikes, "select * from plans_history where version_number = 2") == [(2, *latest, FEBRUARY, None)]
    assert rows(bikes, "select * from orders_items order by 2") == [(7, 1, "a"), (7, 2, "b")]
    assert rows(bikes, "select * from words") == [("a", 2)]
    assert Mart("bikes", home / "warehouse").lint() == []


def test_a_table_brought_to_a_bundled_subject_reaches_a_target(home):
    write(home / "evictions.csv", "Ward,Cases\nMitte,900\n")
    *start, run = BESIDE.splitlines()
    follow(home, "\n".join(start), "shared")
    model = "{{ config(contract={'enforced': false}) }} select * from {{ ref('stg_housing__evictions') }}"
    write(home / "warehouse/dbt/housing/models/marts/evictions.sql", model)
    follow(home, run, "shared")
    assert rows(Mart("airbnb", home / "warehouse", target="shared"), "select * from evictions") == [("Mitte", 900)]
