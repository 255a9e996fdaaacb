import csv
import re
import subprocess
import sys
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

from moonmart import BuildFailed, Mart, Refused
from moonmart.subjects.tpch.tables import LAYOUTS
from tests.support import ROOT, rows, saved, working, write


def generate(folder, *options):
    program = Path(sys.executable).with_name("tpchgen-cli")
    subprocess.run(
        [program, *options, "--scale-factor=0.01", f"--output-dir={folder}"], check=True, capture_output=True
    )
    return folder


@pytest.fixture(scope="module")
def tbl(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("tbl"), "tbl")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return saved(Mart.demo("tpch", tmp_path_factory.mktemp("tpch") / "workspace"))


@pytest.fixture
def tpch(demo):
    return demo()


def raw(mart):
    return [
        working(mart, f"select count(*), sum(hash(t)) from (select * exclude (load_id) from raw.{table}) t")
        for table in LAYOUTS
    ]


def test_the_documented_queries_agree_with_plain_python(tpch, tbl):
    def table(name):
        with (tbl / f"{name}.tbl").open() as lines:
            return list(csv.reader(lines, delimiter="|"))

    asia = {row[0]: row[1] for row in table("nation") if row[2] == "2"}
    nation_of = {name: {row[0]: row[3] for row in table(name)} for name in ("customer", "supplier")}
    orders = {row[0]: row for row in table("orders")}
    first, fifth = defaultdict(lambda: [0] * 4), defaultdict(Decimal)
    for order, _, supplier, _, quantity, price, discount, _, flag, status, shipped, *_ in table("lineitem"):
        amounts = [1, Decimal(quantity), Decimal(price), Decimal(price) * (1 - Decimal(discount))]
        if shipped <= "1998-09-02":
            first[flag, status] = [sum(pair) for pair in zip(first[flag, status], amounts, strict=True)]
        nation = nation_of["supplier"][supplier]
        if nation in asia and nation == nation_of["customer"][orders[order][1]] and orders[order][4][:4] == "1994":
            fifth[asia[nation]] += amounts[3]
    page = (ROOT / "docs/reference/other-subjects.md").read_text(encoding="utf-8")
    query_1, query_5 = re.findall(r"```sql\n(.*?)```", page, re.S)[-2:]
    assert rows(tpch, query_1) == sorted((*key, *sums) for key, sums in first.items())
    assert dict(rows(tpch, query_5)) == {nation: round(total, 2) for nation, total in fifth.items()}


def test_aggregates_and_dates_add_up(tpch):
    ((gross, revenue, late),) = rows(
        tpch,
        "select sum(extended_price), sum(discounted_amount), count_if(receipt_date > commit_date) from fct_order_items",
    )
    assert rows(tpch, "select sum(order_count), sum(discounted_amount) from agg_revenue") == [(15_000, revenue)]
    assert rows(tpch, "select sum(discount_amount) from agg_discounts") == [(gross - revenue,)]
    assert rows(tpch, "select sum(late_line_count) from agg_late_shipments") == [(late,)]
    dates = "select count(*) = max(date_day) - min(date_day) + 1, bool_and(weekday_number = isodow(date_day))"
    assert rows(tpch, f"{dates} from dim_dates") == [(True, True)]


@pytest.mark.parametrize("options", [["tbl"], ["csv"], ["parquet", "--parts=2"]])
def test_files_in_each_format_replace_another_scale_and_give_the_same_rows(tpch, tmp_path, options):
    mart = Mart("tpch", tmp_path / "workspace")
    mart.load(scale=0.001)
    mart.load(generate(tmp_path / "files", *options))
    assert raw(mart) == raw(tpch)


def test_a_missing_table_and_one_in_two_formats_are_refused(tbl, tmp_path):
    mart = Mart("tpch", tmp_path / "workspace")
    with pytest.raises(Refused, match="No file was found for customer, lineitem"):
        mart.load(tbl / "orders.tbl")
    with pytest.raises(Refused, match="both hold region"):
        mart.load(tbl, write(tmp_path / "regions.csv", "r_regionkey,r_name\n9,MOON\n"))


def test_a_row_with_an_unreadable_key_is_left_out_in_any_format(tmp_path):
    mart = Mart("tpch", tmp_path / "workspace")
    mart.load(scale=0.001)
    text = write(tmp_path / "region.csv", "r_regionkey,r_name,r_comment\n0,AFRICA,a\n1,AMERICA,b\n-2,ASIA,c\n")
    duckdb.read_csv(text).to_parquet(str(tmp_path / "region.parquet"))
    for name in ("region.csv", "region.parquet"):
        mart.load(tmp_path / name)
        assert working(mart, "select r_name from raw.region order by 1") == [("AFRICA",), ("AMERICA",)]
        assert working(mart, "select reason from raw.rejects") == [("is negative, so its row is left out",)]


def test_the_report_draws_every_chart_and_follows_its_filters(tpch, open_report):
    report = open_report(tpch, viewport={"width": 390, "height": 700})
    assert (report.undrawn(), report.cut_off(), report.overlaps()) == ([], [], [])
    assert "15,000" in report.page.locator(".figure").all_inner_texts()
    # The orders are spread evenly, and August 1998 has only two days of them.
    assert report.headline("Revenue by month") == "Revenue showed no clear change in a year"
    assert "Jan 1992 to Jul 1998" in report.text("Revenue by month")

    report = open_report(tpch, "region=ASIA&year=1994")
    total = "select sum({}) from agg_revenue where region_name = 'ASIA' and year(month_date) = {}"
    ((orders,),) = rows(tpch, total.format("order_count", 1994))
    assert f"{orders:,}" in report.page.locator(".figure").all_inner_texts()
    assert report.undrawn() == []
    before, after = (rows(tpch, total.format("discounted_amount", year))[0][0] for year in (1993, 1994))
    compared = f"From Jan 1994 to Dec 1994 the total was {after:,.0f}, against {before:,.0f} at the same time a year"
    assert compared in report.text("Revenue by month")


def test_each_singular_test_fails_on_bad_orders(tpch):
    working(tpch, "update raw.orders set o_orderdate = '1989-12-31' where o_orderkey = 1")
    # The generator's two truncations can lose just over 0.02 on one line, as in this order. It must pass.
    line = "l_extendedprice = 113.01, l_discount = 0.01, l_tax = 0.08"
    working(tpch, "delete from raw.lineitem where l_orderkey = 3 and l_linenumber > 1")
    working(tpch, f"update raw.lineitem set {line} where l_orderkey = 3")
    working(tpch, "update raw.orders set o_totalprice = 120.81 where o_orderkey = 3")
    working(tpch, "update raw.lineitem set l_discount = -0.5 where l_orderkey = 2")
    with pytest.raises(BuildFailed) as failure:
        tpch.build()
    failed = set(re.findall(r"^(\w+): 1 row", str(failure.value), re.M))
    assert failed == {
        "order_dates_are_plausible",
        "discounted_total_does_not_exceed_gross",
        "lines_add_up_to_total_price",
    }


def test_a_hook_that_fails_before_failing_rows_are_kept_is_named(tpch):
    project = tpch.workspace.dbt_project("tpch")
    write(project / "tests/always_warns.sql", "{{ config(severity='warn') }} select 1 as one")
    settings = (project / "dbt_project.yml").read_text(encoding="utf-8")
    write(project / "dbt_project.yml", settings.replace("on-run-end:\n", "on-run-end:\n  - select error('broken')\n"))
    with pytest.raises(BuildFailed, match="Invalid Input Error: broken"):
        tpch.build()
