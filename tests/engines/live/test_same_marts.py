"""Each subject gives the same marts on every engine, and the commands work there as they do on DuckDB."""

import csv
import time
from types import SimpleNamespace

import pytest

from moonmart import Mart, Refused
from moonmart.targets import lease
from tests import tiny
from tests.engines.live import inputs
from tests.engines.live.servers import target_of, trino
from tests.support import rows, write

ENDED_BY_THE_CLOCK = "dim_listings_history"
"""A snapshot dates a deletion by the clock, which differs between two builds."""


def comparable(table, result):
    clocked = result.columns.index("valid_to") if table == ENDED_BY_THE_CLOCK else None
    plain = [
        tuple(
            "deleted" if i == clocked and cell and cell.year > 2024 and cell.microsecond else cell
            for i, cell in enumerate(row)
        )
        for row in result.rows
    ]
    return result.columns, sorted(plain, key=lambda row: [(cell is None, cell) for cell in row])


@pytest.mark.parametrize("subject", ["lastfm", "tpch", "airbnb"])
def test_loading_building_and_loading_more_gives_duckdbs_marts(server, subject, on_duckdb, request):
    mart, reference = request.getfixturevalue(subject), on_duckdb(subject, server)
    expected = {name: comparable(name, reference.query(f"from {name}")) for (name,) in rows(reference, "show tables")}
    assert any(table_rows for _, table_rows in expected.values())
    differing = {}
    for table, (columns, wanted) in expected.items():
        _, found = comparable(table, mart.query(f"select {', '.join(columns)} from {table}"))
        if found != wanted:
            differing[table] = (
                len(found),
                len(wanted),
                next((p for p in zip(found, wanted, strict=False) if p[0] != p[1]), None),
            )
    assert differing == {}
    assert mart.published().report.stat().st_size > 100_000


def test_the_dashboards_queries_run_and_give_every_city_its_figures(airbnb, dashboard):
    assert all(dashboard.values())
    supply = rows(airbnb, "select city, scrape_date, listing_count from mart_supply where segment = 'city'")
    assert {(row["city"], row["scrape_date"], row["listing_count"]) for row in dashboard["figures"]} == set(supply)
    latest = [row for row in dashboard["figures"] if row["scrape"] == "latest"]
    notices = {row["shown"].partition(",")[0]: row["notice"] for row in latest}
    assert (len(notices), notices["Berlin"]) == (
        len({city for city, *_ in supply}),
        "The feed, as of its latest change. ",
    )


def test_a_mart_is_exported_from_the_engine(airbnb, tmp_path):
    airbnb.export("fct_reviews", tmp_path / "reviews.csv")
    with (tmp_path / "reviews.csv").open(encoding="utf-8", newline="") as exported:
        assert (str(inputs.LONG_ID), inputs.AWKWARD) in {
            (r["listing_id"], r["review_text"]) for r in csv.DictReader(exported)
        }


@pytest.mark.only_on("roles")
def test_barossa_valley_gives_the_known_answers(real_data, airbnb):
    where = "where city = 'barossa-valley'"
    assert rows(airbnb, f"select count(*) from dim_listings_cleansed {where}") == [(710,)]
    assert rows(airbnb, f"select count(*), count(missing_since_date) from fct_reviews {where}") == [(32534, 12633)]
    churn = f"select sum(new_listings), sum(returned_listings), sum(exited_listings) from mart_listing_churn {where}"
    assert rows(airbnb, churn) == [(538, 16, 389)]


@pytest.mark.only_on("postgres")
def test_each_new_table_has_statistics_for_the_planner(airbnb):
    """The other engines gather them while they write."""
    analysed = "select distinct analyze_count > 0 from pg_stat_user_tables where schemaname = 'airbnb_dev_intermediate'"
    assert airbnb.query(analysed, working=True).rows == [(True,)]


@pytest.mark.only_on("trino")
@pytest.mark.skipif(not trino.WORKERS, reason="MOONMART_TEST_TRINO_WORKERS is not set")
def test_every_worker_ran_tasks(airbnb):
    engine = target_of(airbnb).engine
    busy = "select distinct node_id from system.runtime.tasks where processed_input_rows > 0"
    workers = engine.execute("admin", "select node_id from system.runtime.nodes where not coordinator").rows
    assert len(workers) == trino.WORKERS
    assert set(workers) <= set(engine.execute("admin", busy).rows)


def test_only_what_reads_another_programs_rows_is_built_and_that_can_be_rolled_back(looked_up):
    built, counts = looked_up
    assert ("model.lastfm.dim_artists" in built, "model.lastfm.stg_scrobbles" in built) == (True, False)
    plays = counts[0][1]
    assert counts == [(0, plays), (3, plays), (0, plays)]


def test_an_incremental_mart_catches_up(caught_up):
    assert [cut < whole == again for whole, cut, again in caught_up.values()] == [True, True]


def test_a_second_build_adds_to_a_snapshot_and_an_incremental_mart(bikes):
    versions = [(1, 10), (2, 20), (2, 25), (3, 30)]
    snapshot = "select station_id, docks from bikes_dev_snapshots.stations_history order by 1, 2"
    assert (tiny.seen(bikes), bikes.query(snapshot, working=True).rows) == (versions, versions)


def test_trim_strips_the_same_characters(bikes):
    assert bikes.query("select trimmed from bikes_dev_staging.stg_trimmed", working=True).rows == [(inputs.UNTRIMMED,)]


@pytest.mark.only_on("roles")
def test_a_subject_that_was_not_provisioned_is_told_the_command(unprovisioned):
    assert str(unprovisioned).endswith("moonmart provision --target shared --apply")


def test_diff_builds_in_schemas_of_its_own_and_drops_them(bikes, differences):
    found, raw = differences
    assert ({difference.mart: difference.added for difference in found}["stations"], raw) == (1, [(3, 3)])
    assert [schema for schema in target_of(bikes).engine.schemas() if "moonmart_diff" in schema] == []


@pytest.mark.only_on("bigquery", "postgres", "trino")
def test_published_columns_have_their_descriptions(server, tpch):
    """Snowflake's emulator keeps no comments."""
    if (name := server.settings["engine"]) == "bigquery":
        table = target_of(tpch).engine.connect("reporter", None).get_table("tpch_dev_marts.dim_customers")
        found = [table.description, *(column.description for column in table.schema)]
    else:
        asked = {"postgres": "select col_description('dim_customers'::regclass, 2)", "trino": "describe dim_customers"}
        found = [cell for row in rows(tpch, asked[name]) for cell in row]
    assert "The customer's name." in found


def test_the_lock_keeps_another_workspace_out_until_it_is_given_up_or_expires(server, bikes, monkeypatch):
    first, second = target_of(bikes), target_of(bikes)
    with first.lock(0), pytest.raises(Refused, match="still writing"), second.lock(0):
        pass
    with second.lock(0):
        if server.settings["engine"] != "postgres":
            later = time.time() + lease.SECONDS + 1
            monkeypatch.setattr(lease, "time", SimpleNamespace(time=lambda: later))
            with first.lock(0), pytest.raises(Refused, match="was lost"):
                second.publisher.publish({}, None)
            monkeypatch.undo()


def test_a_transfer_that_was_cut_off_is_finished_without_duplicates(sent_again):
    assert sent_again == [(5, 5)]


def test_another_workspace_reads_the_marts_and_cannot_delete_the_loads(server, tpch, tmp_path):
    write(tmp_path / "moonmart.toml", (server.workspace / "moonmart.toml").read_text())
    other = Mart("tpch", tmp_path, target="shared")
    assert other.export("fct_orders", tmp_path / "orders.csv") == 1500
    with pytest.raises(Refused, match="is only there"):
        other.load(scale=0.003)


def test_after_a_failed_test_the_reporter_still_sees_the_previous_build(failed_build):
    assert "no_negative_docks: 1 row" in failed_build.message
    assert (failed_build.built, failed_build.published) == ([(5, 5)], inputs.DOCKS)


def test_rollback_publishes_the_build_before_and_a_second_one_undoes_it(rollbacks):
    assert rollbacks == [
        (inputs.FIRST_DOCKS, [(1, 10), (2, 20)]),
        (inputs.DOCKS, [(1, 10), (2, 20), (2, 25), (3, 30)]),
    ]


@pytest.mark.only_on("emulator")
def test_a_mart_with_a_row_policy_gets_other_rows_and_keeps_the_policy(protected):
    assert protected == ([inputs.FIRST_DOCKS, inputs.DOCKS], ["few"])


@pytest.mark.only_on("roles")
def test_the_reporter_reads_marts_and_can_do_nothing_else(tpch):
    for statement in (
        "select * from tpch_dev_raw.orders",
        "select * from tpch_dev_candidate.fct_orders",
        "delete from fct_orders where true",
        "create table mine (x int)",
    ):
        with pytest.raises(Refused, match=r"(?i)denied|authoriz|privilege"):
            tpch.query(statement)


def test_debug_passes_and_no_secret_is_in_the_workspace(server, debugged, every_command):
    assert debugged.returncode == 0, debugged.stdout
    assert "ok      the loader loads files" in debugged.stdout
    assert ("ok      the reporter cannot read raw" in debugged.stdout) == server.has_roles
    secrets = [
        value[:20].encode() for name, value in server.environment.items() if name.endswith(("PASSWORD", "TOKEN"))
    ]
    files = [path for path in server.workspace.rglob("*") if path.is_file()]
    assert [path for path in files if any(secret in path.read_bytes() for secret in secrets)] == []
