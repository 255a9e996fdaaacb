"""Queries, plain dbt and the docs site, on one small build of Airbnb."""

import csv
import io
import json
import os
import subprocess
import sys
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

import pytest

from moonmart import Mart, Refused, sql
from tests.support import cli, listing, review, rows, saved, working, write, write_scrape

pytestmark = pytest.mark.slow

LONG_ID = 1234567890123456789


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("berlin")
    mart = Mart("airbnb", root / "workspace")
    reviews = [review(id, 1, f"2023-0{id}-15") for id in (1, 2, 3)]
    listings = [listing(1), listing(LONG_ID, name="[bold]\x1b[2J", price="$99.90")]
    mart.run(write_scrape(root, "berlin", "2024-01-01", listings=listings, reviews=reviews))
    return saved(mart)


@pytest.fixture
def mart(built):
    return built()


def moonmart(mart, *arguments):
    return cli("--workspace", mart.workspace.root, *arguments)


def test_query_prints_ids_and_amounts_exactly_in_each_format(mart):
    sql = f"select listing_id, price, listing_name from dim_listings_cleansed where listing_id = {LONG_ID}"
    printed = {
        form: moonmart(mart, "query", "airbnb", sql, "--format", form).stdout for form in ("table", "csv", "json")
    }
    assert printed["table"].splitlines()[2].split() == [str(LONG_ID), "99.90", "[bold]", "[2J"]
    assert printed["csv"].splitlines()[1] == f"{LONG_ID},99.90,[bold]\x1b[2J"
    assert json.loads(printed["json"]) == [{"listing_id": LONG_ID, "price": 99.9, "listing_name": "[bold]\x1b[2J"}]


@pytest.mark.parametrize("count", [0, 25_000])
def test_query_prints_a_result_of_any_length_whole_and_in_order(mart, count):
    sql = f"select n, if(n % 3 > 0, n % 3 = 1, null) as odd from range({count}) t(n) order by n"
    wanted = [(n, [None, True, False][n % 3]) for n in range(count)]
    lines = moonmart(mart, "query", "airbnb", sql, "--format", "csv").stdout.splitlines()
    assert lines == ["n,odd", *(f"{n},{['', 'true', 'false'][n % 3]}" for n in range(count))]
    records = json.loads(moonmart(mart, "query", "airbnb", sql, "--format", "json").stdout)
    assert [tuple(record.values()) for record in records] == rows(mart, sql) == wanted


@pytest.mark.parametrize(
    "sql",
    [
        "select 1 as a, 2 as a, null as b, e'x\\ry' as \"c,d\", e'\"ü\"\\n' as e, 1e-7::double, date '2024-01-02'",
        "select unnest([null, 'a']) as only_one",
        "create temporary table t as from range(400000); from (from t order by 1 desc)",
        "pivot (select 1 as a, 2 as b) on a using sum(b); -- a remark",
        "describe dim_scrapes",
        "show tables",
    ],
)
def test_csv_holds_what_the_query_gives(mart, sql):
    mart.write_csv(sql, written := io.BytesIO())
    assert list(csv.reader(io.StringIO(written.getvalue().decode(), newline=""))) == list(mart.query(sql).texts())


def test_csv_is_spelt_alike_from_the_marts_from_the_store_and_from_an_engines_rows(mart, tmp_path):
    cells = "'', null, e'x\\r\"', true, 1e-7::double, 0.000000050::decimal(18, 9), timestamp '2024-01-02 03:04:05.5'"
    query = f"from (values ({cells})) t(a, b, c, d, e, f, g)"
    spelt = b'a,b,c,d,e,f,g\n"",,"x\r""",true,1e-07,0.000000050,2024-01-02 03:04:05.5\n'
    for is_working in (False, True):
        mart.write_csv(query, written := io.BytesIO(), working=is_working)
        assert written.getvalue() == spelt
    with sql.connect() as connection:
        sql.write_csv(connection, mart.query(query).to_duckdb(connection), tmp_path)
    assert b"".join(path.read_bytes() for path in sorted(tmp_path.glob("*.csv"))) == spelt


def test_csv_reads_no_file_and_prints_nothing_of_a_failed_query(mart):
    for query, cause in {
        f"from read_text('{__file__}')": "disabled",
        "select if(n < 3e5, n, error('too far')) from range(400000) t(n)": "too far",
    }.items():
        with pytest.raises(Refused, match=cause):
            mart.write_csv(query, written := io.BytesIO())
        assert not written.getvalue()


def test_a_stream_starts_before_its_query_ends_and_a_late_error_is_a_refusal(mart):
    parts = mart.stream("select if(n < 3e6, n, error('too far')) from range(4000000) t(n)")
    assert next(parts).rows[0] == (0,)
    with pytest.raises(Refused, match="too far"):
        list(parts)


@pytest.mark.parametrize(
    "sql", ["delete from dim_scrapes", "from raw.ledger", "copy dim_scrapes to 'x.csv'", "selec", ""]
)
def test_readers_can_only_read_marts(mart, sql):
    with pytest.raises(Refused):
        mart.query(sql)


def test_run_needs_no_input_once_something_is_loaded_and_load_does(mart):
    assert mart.run() == mart.status().published
    with pytest.raises(Refused, match="nothing to load"):
        mart.load()


def test_a_warning_stays_one_when_dbt_parses_its_test_again(mart):
    project = mart.workspace.dbt_project("airbnb")
    path = project / "tests/prices_are_plausible.sql"
    original = path.read_text()
    path.write_text(original + "\n")
    assert mart.dbt("--quiet", "parse") == 0
    path.write_text(original)
    node = json.loads((project / "target/manifest.json").read_bytes())["nodes"]["test.airbnb.prices_are_plausible"]
    assert (node["config"]["severity"], "50 times" in node["description"]) == ("warn", True)


def test_each_run_and_model_has_an_audit_row(mart):
    assert working(mart, "select dbt_command, failure_count from audit.runs") == [("build", 0)]
    assert working(mart, "select status from audit.model_runs where model_name = 'fct_reviews'") == [("success",)]


def test_a_window_is_reprocessed_without_duplicates(mart):
    working(mart, "update fct_reviews set review_text = 'Stale'")
    for _ in range(2):
        window = "{start_date: 2023-02-15, end_date: '2023-02-15 00:00:00'}"
        assert mart.dbt("--quiet", "run", "--select", "fct_reviews", "--vars", window) == 0
        assert working(mart, "select review_text from fct_reviews order by review_date") == [
            ("Stale",),
            ("Fine",),
            ("Stale",),
        ]


def test_a_model_that_fails_keeps_its_table_and_a_hook_or_an_index_of_the_users_is_applied(mart):
    def edit(name, changed):
        (model,) = mart.workspace.dbt_project("airbnb").glob(f"models/**/{name}.sql")
        write(model, changed.replace("QUERY", model.read_text()))

    edit("dim_scrapes", "select * replace (error('No city')::varchar as city) from (QUERY)")
    edit("mart_supply", "{{ config(post_hook=\"comment on table {{ this }} is 'Mine'\") }} QUERY")
    edit("mart_hosts", "{{ config(indexes=[{'columns': ['city']}]) }} QUERY")
    assert mart.dbt("--quiet", "run", "--select", "dim_scrapes") == 1
    assert working(mart, "select city from dim_scrapes") == [("berlin",)]
    assert mart.dbt("--quiet", "run", "--select", "mart_supply", "mart_hosts") == 0
    assert working(mart, "select comment from duckdb_tables() where table_name = 'mart_supply'") == [("Mine",)]
    assert working(mart, "select table_name from duckdb_indexes()") == [("mart_hosts",)]


@pytest.fixture
def altered(mart):
    working(mart, "alter table marts.fct_reviews add column extra int")
    return mart


def test_an_unplanned_schema_change_fails_plain_dbt(altered):
    assert altered.dbt("--quiet", "run", "--select", "fct_reviews") == 1


def test_plain_dbt_builds_in_the_workspace_and_its_full_refresh_mends_a_schema_change(altered):
    command = [Path(sys.executable).with_name("dbt"), "build", "--full-refresh"]
    result = subprocess.run(
        command, cwd=altered.workspace.dbt_project("airbnb"), capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout
    assert "only_the_surplus_of_summary_reviews_counts" in result.stdout


def test_the_docs_site_describes_every_mart_column_and_is_served_on_loopback(mart):
    command = [sys.executable, "-m", "moonmart", "docs", "airbnb", "--serve", "--port", "0"]
    environment = os.environ | {"MOONMART_WORKSPACE": str(mart.workspace.root)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            page, url = server.stdout.readline().strip(), server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            assert b"<svg" in urllib.request.urlopen(url + "assets/inputs.svg").read()
            link = urllib.parse.urljoin(url, "../../reports/airbnb.html")
            assert urllib.request.urlopen(link).read() == mart.workspace.report("airbnb").read_bytes()
            write(mart.workspace.report("lastfm"), "Another subject's")
            with pytest.raises(urllib.error.HTTPError, match="404"):
                urllib.request.urlopen(url + "reports/lastfm.html")
        finally:
            server.kill()
    assert "Airbnb listings, hosts and reviews over time" in Path(page).read_text(encoding="utf-8")
    nodes = json.loads((mart.workspace.dbt_project("airbnb") / "target/manifest.json").read_bytes())["nodes"]
    for table, column in rows(mart, "select table_name, column_name from information_schema.columns"):
        assert nodes[f"model.airbnb.{table}"]["columns"][column]["description"]
    assert "homes taken" in nodes["model.airbnb.mart_housing"]["columns"]["dedicated_home_count"]["description"]


def test_a_build_makes_up_for_a_selection_that_left_a_parent_out(mart, tmp_path):
    later = write_scrape(
        tmp_path, "berlin", "2024-07-01", listings=[listing(1), listing(2)], reviews=[review(3, 1, "2023-03-15")]
    )
    mart.load(later)
    assert mart.dbt("--quiet", "run", "--select", "+fct_reviews", "--exclude", "int_scrape_reviews") == 0
    mart.build()
    kept = rows(mart, "select review_id, missing_since_date::text from fct_reviews order by all")
    assert kept == [("1", "2024-07-01"), ("2", "2024-07-01"), ("3", None)]
