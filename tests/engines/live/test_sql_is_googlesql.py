"""Has Google's analyser check each job that the builds sent to the emulator, which is more lenient than BigQuery."""

import json
import re

import pytest
import sqlglot
from sqlglot.optimizer.scope import traverse_scope

from moonmart import provision, subjects
from tests.engines.googlesql import Analyser, Rejected
from tests.engines.live.servers.bigquery import JOBS
from tests.support import rows, write

pytestmark = [pytest.mark.only_on("bigquery"), pytest.mark.only_on("emulator")]

ORDERS = "`moon-mart`.`tpch_dev_candidate`.`fct_orders`"


@pytest.fixture(scope="session")
def jobs(server, every_command):
    log = server.workspace.with_name(JOBS)
    return [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="session")
def scripts(jobs):
    """Each text once, without dbt's comment."""
    texts = (job["query"]["query"] for job in jobs if "query" in job)
    return sorted({re.sub(r"^/\*.*?\*/", "", text).strip() for text in texts})


@pytest.fixture(scope="session")
def replayed(jobs):
    """The analyser after all the jobs, and why it rejected any."""
    analyser, rejections = Analyser(), []
    for job in jobs:
        try:
            analyser.take(job)
        except Rejected as rejection:
            rejections.append(f"{rejection}, in {json.dumps(job)[:400]}")
    return analyser, rejections


@pytest.fixture
def analyser(replayed):
    """One that knows the tables that the builds left."""
    fresh = Analyser()
    fresh.tables = dict(replayed[0].tables)
    return fresh


def test_the_analyser_accepts_every_statement(jobs, replayed):
    analyser, rejections = replayed
    assert rejections == []
    assert len(analyser.analysed) >= sum("query" in job for job in jobs) > 0


def test_the_statements_include_a_second_build_and_stored_failures(scripts):
    merged = {found[1] for script in scripts if (found := re.search(r"merge into \S+`(\w+)`", script))}
    assert merged >= {"fct_reviews", "fct_scrobbles", "int_feed_reviews_kept", "scd_raw_hosts", "scd_raw_listings"}
    assert "stations" in merged  # It had a row access policy.
    assert any(re.match(r"create table \S+_audit`\S+ as ", script) for script in scripts)


@pytest.mark.parametrize("subject", subjects.names())
def test_every_marts_query_gives_the_types_of_its_contract(server, on_duckdb, replayed, subject):
    checked = {table for _, dataset, table in replayed[0].contracts if dataset == f"{subject}_dev_candidate"}
    marts = {name for (name,) in rows(on_duckdb(subject, server), "show tables")}
    assert {table for table in checked if "__dbt_tmp" not in table} == marts


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ("coalesce(totals.gross_amount", "nvl(totals.gross_amount", "Function not found: nvl"),
        ("orders.order_status", "orders.order_date as order_status", "STRING which cannot be coerced from .* DATE"),
        ("orders.total_price", "1 as total_price", "declares total_price NUMERIC, and its query gives total_price INT"),
        ("gross_amount, 0) as numeric", "gross_amount, 0) as numeric(18, 2)", "Parameterized types are not supported"),
    ],
    ids=["function", "type", "type_that_widens", "precision_in_cast"],
)
def test_a_fault_put_into_a_model_is_rejected(scripts, analyser, right, wrong, reason):
    (model,) = [script for script in scripts if script.startswith(f"create or replace table {ORDERS}")]
    analyser.run(model)
    with pytest.raises(Rejected, match=reason):
        analyser.run(model.replace(right, wrong))


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (f"select 1; delete from {ORDERS}", "DELETE must have a WHERE clause"),
        (f"select order_key as rows from {ORDERS}", "Syntax error"),
        (f"select sum(order_key) as order_key from {ORDERS} having max(order_key) > 1", "Aggregations of aggregations"),
        (f"drop table {ORDERS}; select 1 from {ORDERS}", "Table not found"),
    ],
    ids=["no_condition", "reserved_word", "alias_in_having", "dropped_table"],
)
def test_what_other_engines_allow_is_rejected(analyser, script, reason):
    with pytest.raises(Rejected, match=reason):
        analyser.run(script)


def test_the_analyser_accepts_the_set_up(analyser, tmp_path):
    write(tmp_path / "moonmart.toml", '[targets.team]\nengine = "bigquery"\nproject = "moon-mart"')
    for step in provision("team", tmp_path):
        if not step.startswith(("gcloud", "--")):
            analyser.run(step)
    assert set(analyser.analysed) == {"CreateSchema", "Grant"}


def test_no_column_is_hidden_by_a_table_of_the_same_name(scripts):
    """BigQuery would read the name as the table's whole row, which is no error in a count or a test for null."""
    # A query with `__dbt_sbq` is dbt's trial of a model, which is then sent again.
    trees = [tree for text in scripts if "__dbt_sbq" not in text for tree in sqlglot.parse(text, read="bigquery")]
    scopes = [scope for tree in trees if tree for scope in traverse_scope(tree)]
    hidden = {c.name for scope in scopes for c in scope.unqualified_columns if c.name in scope.selected_sources}
    assert scopes
    assert hidden == {"whole_row"}  # A raw table's checksum does mean the row.


def test_large_facts_are_partitioned_by_month_and_clustered(scripts):
    pattern = r"create or replace table \S+`(\w+)`.*?(partition by date_trunc.*?) OPTIONS"
    layouts = dict(found.groups() for script in scripts if (found := re.match(pattern, " ".join(script.split()))))
    assert {"fct_listing_scrapes", "fct_order_items", "fct_orders", "fct_scrobbles"} <= layouts.keys()
    assert layouts["fct_reviews"] == "partition by date_trunc(review_date, month) cluster by city, review_id"
