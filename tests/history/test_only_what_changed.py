"""A build that leaves out the nodes with unchanged inputs publishes what a whole build would."""

import json

from tests import tiny
from tests.history.stories import write_feed, write_plays
from tests.support import rows, working

REVIEW = "insert into raw_reviews values (1, '2024-03-01', 'Cy', 'Slept well', 'positive')"


def ran(mart):
    """The names of the models and tests in dbt's last command."""
    results = mart.workspace.dbt_artefacts(mart.subject.name, mart.target) / "run_results.json"
    return {result["unique_id"].split(".")[2] for result in json.loads(results.read_bytes())["results"]}


def assert_as_a_full_refresh(mart, build):
    def marts():
        names = rows(mart, "select table_name from information_schema.tables where table_schema like '%marts'")
        return {
            name: sorted(map(str, rows(mart, f"select * from {name}"))) for (name,) in names if "moonmart" not in name
        }

    before, whole = marts(), mart.build(full_refresh=True).build
    assert (before, build.warnings, build.tests_passed) == (marts(), whole.warnings, whole.tests_passed)


def test_new_reviews_in_the_feed_build_nothing_of_the_scrapes(town, tmp_path):
    working(town, REVIEW)
    town.run()
    assert {"int_feed_reviews_kept", "fct_reviews"} <= ran(town)
    assert ran(town).isdisjoint({"stg_scrape_listings", "scd_raw_listings", "history_reproduces_each_scrape"})

    def dbt_runs():
        return len(working(town, "from audit.runs"))

    before = dbt_runs()
    build = town.run(write_feed(tmp_path, 2) / "reviews.csv").build
    assert dbt_runs() == before + 1  # The history already had the rows that the file overwrote.
    texts = rows(town, "select review_text from fct_reviews where city = 'berlin' order by 1")
    assert texts == [("Slept well",), ("Stayed 1",), ("Stayed 2",)]
    assert_as_a_full_refresh(town, build)


def test_what_another_program_writes_to_a_shared_source_is_built(member, tmp_path):
    mart = member("mine", "lastfm")
    mart.run(write_plays(tmp_path))
    mart.query("insert into artist_tags select distinct artist_key, 'jazz', 2 from scrobbles", as_loader=True)
    mart.build()
    assert ("dim_artists" in ran(mart), "stg_scrobbles" in ran(mart)) == (True, False)
    mart.query("update artist_tags set tags = 'folk'", as_loader=True)
    build = mart.build().build
    assert "folk" in str(rows(mart, "select * from dim_artists"))
    assert_as_a_full_refresh(mart, build)


def test_a_target_gets_only_the_files_whose_rows_differ(member, tmp_path):
    mart = member("mine")

    def written():
        """Each station's docks, and the transaction that wrote its row."""
        found = mart.query("select station_id, docks, xmin::text from stations", as_loader=True).rows
        by_id = {id: tuple(rest) for id, *rest in found}
        assert len(found) == len(by_id)
        return by_id

    mart.load(tiny.delivery(tmp_path, {1: 10}), tiny.delivery(tmp_path, {2: 20, 3: 30}, day=2))
    before = written()
    mart.load(tiny.delivery(tmp_path, {4: 40}, day=3))
    assert written().items() > before.items()
    mart.load(tiny.delivery(tmp_path, {2: 25}, day=4))
    after = written()
    assert ({id: docks for id, (docks, _) in after.items()}, after[1]) == ({1: 10, 2: 25, 3: 30, 4: 40}, before[1])
