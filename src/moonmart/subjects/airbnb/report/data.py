"""The report's tables: aggregates of the published marts, with no review text, no guest and no listing."""

import re
from collections.abc import Collection, Mapping

import babel

from moonmart import sql
from moonmart.report.model import ALL, Table
from moonmart.sql import Rows
from moonmart.subjects.airbnb.report import cities, places, queries
from moonmart.subjects.airbnb.report.market import FEWEST, MARKET, share

_SMALL_WORDS = {"and", "da", "de", "del", "do", "of", "the"}


def of_all_cities(marts: sql.Connection) -> dict[str, Table]:
    """The tables that set cities side by side, or name one city in another's rows."""
    names = sql.fetch(marts, "select city from dim_cities order by city").rows
    totals = sql.fetch(marts, f"from ({MARKET}) where neighbourhood = '{ALL}' order by city, scrape_date, room_type")
    titles = {city: _title(city) for (city,) in names}
    return {
        "places": Table(Rows(("city", "title"), list(titles.items()))),
        "rules": Table(_rules(marts, titles)),
        "cities": Table(_latest(totals), has_totals=True),
    }


def of_cities(marts: sql.Connection, wanted: Collection[object], *, host_names: bool) -> dict[str, Table]:
    """The tables in which a city's rows follow from that city's rows in the marts."""
    host = "host_name || ' (' || host_id || ')'" if host_names else "host_id::varchar"
    top_hosts = f"""
        select city, scrape_date, neighbourhood, room_type, {host} as host, listing_count, entire_home_count
        from mart_top_hosts join dim_hosts_cleansed using (city, host_id)
        where listing_count > 1 order by city, scrape_date, neighbourhood, room_type, host_rank
        """
    with cities.narrowed(marts, wanted):
        with_totals = {
            "market": sql.fetch(marts, MARKET),
            "findings": sql.fetch(marts, queries.FINDINGS),
            "stays": sql.fetch(marts, queries.STAYS),
            "sentiment": sql.fetch(marts, queries.SENTIMENT),
            "top_hosts": sql.fetch(marts, top_hosts),
            "cells": places.cells(marts, FEWEST),
        }
        additive = {name: sql.fetch(marts, query) for name, query in queries.ADDITIVE.items()} | {
            "shapes": places.outlines(marts, places.NEIGHBOURHOODS),
            "sketches": places.sketches(marts, FEWEST),
            "area_shapes": places.outlines(marts, places.OWN_AREAS),
            "languages": _languages(marts),
        }
    return {name: Table(rows, has_totals=name in with_totals) for name, rows in (with_totals | additive).items()}


def summary(latest: Rows) -> Rows:
    shown = {
        "City": "place",
        "Date": "seen",
        "Homes taken": "dedicated_home_count",
        "Low": "dedicated_home_count_low",
        "High": "dedicated_home_count_high",
        "Listings": "listing_count",
        "Entire homes": "entire_home_count",
        "Short-term": "short_term_count",
        "Hosts": "host_count",
        "Unlicensed": "unlicensed_count",
        "Median price": "median_price",
        "Currency": "currency",
    }
    totals = [row for row in latest.records() if row["room_type"] == ALL]
    return Rows(tuple(shown), [tuple(row[column] for column in shown.values()) for row in totals])


def _title(city: str) -> str:
    first, *words = re.split("[-_]", city)
    return " ".join([first.capitalize(), *(word if word in _SMALL_WORDS else word.capitalize() for word in words)])


def _latest(market: Rows) -> Rows:
    """Each city's last complete scrape, or else its last, under column names that no control filters."""
    whole, is_partial = market.rows, market.columns.index("is_partial")
    dates = {row[0]: row[1] for row in sorted(whole, key=lambda row: (not row[is_partial], row[1]))}
    rows = [(_title(city), day, *rest) for city, day, _, *rest in whole if day == dates[city]]
    return Rows(("place", "seen", *market.columns[3:]), rows)


def _rules(marts: sql.Connection, titles: Mapping[str, str]) -> Rows:
    """The mart names a side's city by its key, as the last word. The page names it as everywhere else."""
    found = sql.fetch(marts, queries.RULES)
    sides = {found.columns.index(column) for column in ("regulated_side", "comparison_side")}

    def titled(side: str | None) -> str | None:
        return side and re.sub(r"[^ ]+$", lambda word: titles.get(word[0], word[0]), side)

    return Rows(found.columns, [tuple(titled(c) if n in sides else c for n, c in enumerate(row)) for row in found.rows])


def _languages(marts: sql.Connection) -> Rows:
    found = sql.fetch(
        marts,
        f"""
        select city, review_language, review_count,
            {share("sum(scored_count) over whole", "sum(review_count) over whole")} as scored_share,
            first_month, last_month
        from mart_review_languages left join ({queries.REVIEWED.format("review_count")}) using (city)
        window whole as (partition by city) order by all
        """,
    )
    names = babel.Locale("en").languages
    return Rows(found.columns, [(city, names.get(code, "Other or none"), *rest) for city, code, *rest in found.rows])
