"""MetricFlow's answers equal the marts', from the YAML that dbt 2 reads and from the older one of dbt 1.12."""

import csv
import re
from datetime import date, datetime
from decimal import Decimal
from types import SimpleNamespace

import pytest
from metricflow.engine.metricflow_engine import MetricFlowEngine, MetricFlowQueryRequest
from metricflow.protocols.sql_client import SqlEngine
from metricflow.sql.render.duckdb_renderer import DuckDbSqlPlanRenderer
from metricflow_semantics.model.dbt_manifest_parser import parse_manifest_from_dbt_generated_manifest
from metricflow_semantics.model.semantic_manifest_lookup import SemanticManifestLookup

from moonmart.transform import extensions
from tests.packages.plain import mf
from tests.support import ROOT, rows, working

LATEST = """
    from {} where not is_partial
    qualify scrape_date = max(scrape_date) over (partition by city{})
"""
SUPPLY = "listings active_listings entire_homes short_term_listings entire_home_share"
SUPPLY_COLUMNS = "listing_count, active_listing_count, entire_home_count, short_term_count, entire_home_share"
THREE = "{{ Entity('city') }} in ('berlin', 'paris', 'london')"
YEAR = "date_trunc('year', scrape_date)"

CASES = {
    "airbnb": [
        (
            SUPPLY,
            "city metric_time__day",
            f"select city, scrape_date, {SUPPLY_COLUMNS} from mart_supply where segment = 'city' and not is_partial",
        ),
        (
            SUPPLY,
            "city room_type",
            f"select city, room_type, {SUPPLY_COLUMNS} from ({LATEST.format('mart_supply', '')}) "
            "where segment = 'room_type'",
        ),
        (
            "estimated_nights estimated_revenue mean_price currencies priced_listings",
            "city metric_time__year",
            f"select city, {YEAR}, estimated_nights, estimated_revenue_total, "
            "coalesce(mean_price, plausible_price_total / plausible_price_count), 1, plausible_price_count "
            f"from ({LATEST.format('mart_activity', ', ' + YEAR)}) where segment = 'city'",
        ),
        (
            "new_listings exited_listings",
            "city",
            "select city, sum(new_listings), sum(exited_listings) from mart_listing_churn group by all",
        ),
        (
            "reviews scored_reviews negative_reviews negative_review_share",
            "city metric_time__month",
            "select city, month_date, sum(review_count), sum(scored_count), sum(negative_count), "
            "sum(negative_count) / sum(scored_count) from mart_reviews_by_month group by all",
        ),
    ],
    "tpch": [
        (
            "orders gross_revenue revenue mean_order_value",
            "customer__market_segment metric_time__year",
            "select market_segment, date_trunc('year', month_date), sum(order_count), sum(gross_amount), "
            "sum(discounted_amount), sum(discounted_amount) / sum(order_count) from agg_revenue group by all",
        ),
        (
            "discounts",
            "customer__region_name",
            "select region_name, sum(discount_amount) from agg_discounts group by all",
        ),
        (
            "order_lines late_lines late_line_share",
            "line__ship_mode",
            "select ship_mode, sum(line_count), sum(late_line_count), sum(late_line_count) / sum(line_count) "
            "from agg_late_shipments group by all",
        ),
    ],
    "lastfm": [
        (
            "listens tracks_heard",
            "listener artist__artist_name",
            "select listener, artist_name, total_listens, track_count from agg_artist_listens",
        ),
        ("artists_heard", "listener", "select listener, count(*) from agg_artist_listens group by all"),
        (
            "sessions session_minutes",
            "listener metric_time__month",
            "select listener, date_trunc('month', date_key), count(*), sum(minutes) from mart_sessions group by all",
        ),
    ],
}


class Layer:
    """A built subject. MetricFlow writes the SQL, and the store runs it."""

    def __init__(self, mart, project):
        self.mart = mart
        written = project / "target/semantic_manifest.json"
        self.manifest = parse_manifest_from_dbt_generated_manifest(written.read_text(encoding="utf-8"))
        client = SimpleNamespace(sql_engine_type=SqlEngine.DUCKDB, sql_plan_renderer=DuckDbSqlPlanRenderer())
        self.engine = MetricFlowEngine(SemanticManifestLookup(self.manifest), client)

    def ask(self, metrics, groups="", *where):
        request = MetricFlowQueryRequest.create(
            metric_names=metrics.split(), group_by_names=groups.split(), where_constraints=where
        )
        answer = self.mart.query(self.engine.explain(request).sql_statement.sql, working=True)
        return comparable([row[name] for name in f"{groups} {metrics}".split()] for row in answer.records())


def comparable(found):
    """The marts round means to cents."""

    def plain(value):
        if isinstance(value, datetime):
            return value.date()
        return round(float(value), 2) if isinstance(value, Decimal | float | int) else value

    return sorted((tuple(map(plain, row)) for row in found), key=str)


def root(mart):
    return extensions.root(mart.workspace.dbt_project(mart.subject.name))


@pytest.fixture(scope="module", params=["dbt1", "dbt2"])
def version(request):
    return request.param


@pytest.fixture(scope="module", params=CASES)
def layer(request, version, built, built_on_dbt2):
    mart = built(request.param)
    return Layer(mart, root(mart) if version == "dbt1" else built_on_dbt2(request.param))


on_airbnb = pytest.mark.parametrize("layer", ["airbnb"], indirect=True)


def test_every_metric_equals_its_mart(layer):
    cases = CASES[layer.mart.subject.name]
    for metrics, groups, query in cases:
        assert layer.ask(metrics, groups) == comparable(rows(layer.mart, query)) != [], metrics
    defined = {metric.name for metric in layer.manifest.metrics if not metric.name.startswith("unsafe_")}
    assert defined == {name for metrics, _, _ in cases for name in metrics.split()}


@pytest.mark.parametrize("subject", ["airbnb", "tpch"])
def test_mf_answers_straight_after_a_build_also_in_a_project_that_extends_the_subject(built, subject, tmp_path):
    mart, (metrics, groups, query) = built(subject), CASES[subject][1]
    options = ["--metrics", metrics.replace(" ", ","), "--group-by", groups.replace(" ", ",")]
    mf(root(mart), "query", *options, "--csv", tmp_path / "answer.csv")
    with (tmp_path / "answer.csv").open(encoding="utf-8") as file:
        answer = [
            [*map(row.get, groups.split()), *(float(row[name]) if row[name] else None for name in metrics.split())]
            for row in csv.DictReader(file)
        ]
    assert comparable(answer) == comparable(rows(mart, query)) != []


def test_the_manual_names_every_metric_and_the_time_spine_has_days(layer):
    page = set(re.findall(r"`(\w+)`", (ROOT / "docs/reference/packages.md").read_text(encoding="utf-8")))
    assert {metric.name for metric in layer.manifest.metrics} - page == set()
    (spine,) = layer.manifest.project_configuration.time_spines
    day, table = spine.primary_column.name, spine.node_relation.relation_name
    assert working(layer.mart, f"select count(*) = max({day}) - min({day}) + 1 from {table}") == [(True,)]


@on_airbnb
def test_scrapes_are_never_added_up_and_a_partial_one_does_not_count(layer):
    assert layer.ask("listings", "", THREE) == [(9 + 4 + 3,)]
    assert layer.ask("listings", "metric_time__year", THREE) == [(date(2023, 1, 1), 8), (date(2024, 1, 1), 9 + 4 + 3)]


@on_airbnb
def test_a_filter_does_not_bring_back_an_earlier_scrape(layer):
    hotels = "{{ Entity('room_type') }} = 'Hotel room'"
    assert layer.ask("listings mean_price", "city", hotels, THREE) == [("berlin", 0, None)]


@on_airbnb
def test_money_is_null_across_currencies_and_adds_up_within_one(layer):
    assert layer.ask("estimated_revenue mean_price currencies", "", THREE) == [(None, None, 2)]
    revenue = dict(layer.ask("estimated_revenue", "city"))
    assert layer.ask("estimated_revenue", "activity__currency", THREE) == [
        ("EUR", revenue["berlin"] + revenue["paris"]),
        ("GBP", revenue["london"]),
    ]
    prices = [*range(51, 60), *range(71, 75)]
    assert layer.ask("mean_price", "activity__currency", THREE) == [
        ("EUR", round(sum(prices) / len(prices), 2)),
        ("GBP", 82),
    ]
