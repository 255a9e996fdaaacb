"""History outlives a lost, damaged or outdated file."""

import json
import shutil

import pytest

from moonmart import Mart, MoonmartError, Refused
from tests import tiny
from tests.history.stories import flip_a_bit, notes, write_feed, write_note, write_plays, write_town
from tests.support import all_marts, cli, working, write

MADE = """
    create schema "my-own"; create sequence "my-own".ids; create macro twice(x) as 2 * x;
    create table "my-own"."big-numbers.2024" (
        id int primary key default nextval('"my-own".ids'), n hugeint, half int as (id // 2)
    );
    insert into "my-own"."big-numbers.2024" (n) values (170141183460469231731687303715884105727);
    create table marts.targets as select 7 as n; create table staging.scraps as select 8 as n;
    create table teams (id int primary key, parent int references teams (id));
    insert into teams values (1, null); insert into teams values (2, 1);
    create view play_count as select count(*) as n from marts.fct_scrobbles;
    create table mistake as select 1 as n
"""


def test_rebuild_from_the_archive_alone_restores_all_that_the_user_made(music, tmp_path):
    working(music, MADE)
    working(music, "drop table mistake")
    restored = Mart("lastfm", tmp_path / "restored")
    for kept in ("archive", "dbt/mine"):
        shutil.copytree(music.workspace.root / kept, restored.workspace.root / kept)
    write_note(restored, "second")
    restored.rebuild()
    assert notes(restored) == ["first", "second"]
    assert working(restored, "select mood from moods order by 1") == [("first",), ("second",)]
    working(restored, 'insert into "my-own"."big-numbers.2024" (n) values (1)')
    assert working(restored, 'from "my-own"."big-numbers.2024" order by id') == [(1, 2**127 - 1, 0), (2, 1, 1)]
    others = "select twice(t.n), s.n, o.n, (select count(*) from teams) from targets t, scraps s, play_count o"
    assert working(restored, others) == [(14, 8, 2, 2)]
    with pytest.raises(Refused, match="mistake does not exist"):
        working(restored, "from mistake")


def test_the_newer_history_wins_over_yesterdays_working_file(bikes):
    store = bikes.workspace.working("bikes")
    yesterdays = store.read_bytes()
    write_note(bikes, "third")
    bikes.build()
    working(bikes, "insert into diary values ('by hand')")
    store.write_bytes(yesterdays)
    write_note(bikes, "last")
    with pytest.raises(MoonmartError, match="moonmart rebuild"):
        bikes.build()
    bikes.rebuild()
    assert notes(bikes) == ["by hand", "first", "last", "second", "third"]


def test_yesterdays_working_file_does_not_undo_a_forget(bikes):
    store = bikes.workspace.working("bikes")
    yesterdays = store.read_bytes()
    bikes.forget(scope="stations", date="2024-01-02")
    store.write_bytes(yesterdays)
    bikes.rebuild()
    assert tiny.docks(bikes) == {1: 10}


@pytest.mark.parametrize("content", [None, "", "[]", '[{"load_id": 1}]'])
def test_a_lost_ledger_is_mended_from_the_store(town, content):
    ledger = town.workspace.archive("airbnb") / "ledger.json"
    whole = json.loads(ledger.read_bytes())
    ledger.unlink() if content is None else write(ledger, content)
    assert len(town.status().loads) == 5
    assert town.verify() == 5
    assert json.loads(ledger.read_bytes()) == whole


def test_a_ledger_that_is_lost_with_the_store_comes_from_the_saved_history(bikes):
    before = all_marts(bikes)
    write(bikes.workspace.archive("bikes") / "ledger.json", "")
    bikes.workspace.working("bikes").unlink()
    bikes.rebuild()
    assert (all_marts(bikes), bikes.verify()) == (before, 2)


def test_verify_does_not_call_an_archive_without_any_ledger_intact(town):
    archive = town.workspace.archive("airbnb")
    (archive / "ledger.json").unlink()
    shutil.rmtree(archive / "saved")
    town.workspace.working("airbnb").unlink()
    with pytest.raises(MoonmartError, match="no ledger"):
        town.verify()


def test_a_damaged_saved_history_is_saved_again(bikes):
    (saved,) = bikes.workspace.archive("bikes").glob("saved/*")
    write(saved, saved.read_bytes()[:-100])
    bikes.verify()
    bikes.workspace.working("bikes").unlink()
    bikes.rebuild()
    assert notes(bikes) == ["first", "second"]


def test_run_mends_a_damaged_published_file_and_keeps_the_good_build_before_it(tmp_path):
    """With a project of the user's, `run` would build whether or not it saw the damage."""
    mart = Mart("lastfm", tmp_path / "workspace")
    mart.run(write_plays(tmp_path, 1))
    first = all_marts(mart)
    mart.run(write_plays(tmp_path, 2))
    second = all_marts(mart)
    flip_a_bit(mart.workspace.published("lastfm"))
    with pytest.raises(MoonmartError, match="damaged"):
        mart.verify()
    mart.run(write_plays(tmp_path, 2))
    assert all_marts(mart) == second != first
    mart.rollback()
    assert all_marts(mart) == first


def test_rollback_refuses_a_damaged_previous_build(bikes):
    flip_a_bit(bikes.workspace.previous("bikes"))
    with pytest.raises(MoonmartError, match="damaged"):
        bikes.rollback()
    assert notes(bikes) == ["first", "second"]


def test_loading_the_original_mends_the_archive(town, tmp_path):
    for archived in town.workspace.archive("airbnb").glob("files/*"):
        write(archived, "damaged")
    town.load(write_town(tmp_path, 1), write_feed(tmp_path, 1))
    assert town.verify() == 5


def test_a_rollback_that_cannot_write_its_report_says_that_it_rolled_back(bikes):
    shutil.rmtree(bikes.workspace.root / "reports")
    write(bikes.workspace.root / "reports", "in the way")
    done = cli("rollback", "bikes", "--workspace", bikes.workspace.root)
    assert (done.returncode, notes(bikes)) == (1, ["first"])
    assert "is published" in done.stderr
    assert "unchanged." not in done.stderr.splitlines()[-1]
    assert "moonmart report bikes" in done.stderr
