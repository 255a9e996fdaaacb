"""Airbnb's report, put together."""

from functools import partial

from moonmart import sql
from moonmart.report.model import Control, Parts, Report
from moonmart.subjects.airbnb.report import background, cities, conduct, data, homes, trade
from moonmart.subjects.airbnb.report.methods import METHODS

CREDIT = (
    "Data: Inside Airbnb (insideairbnb.com), licensed CC BY 4.0. The figures are derived from it and are not the "
    "publisher's own. The data shows listings, not bookings: nights and revenue are estimates."
)


def report(marts: sql.Connection, *, host_names: bool) -> Report:
    is_demo = sql.scalar(marts, "select bool_and(city like 'synthetic-%') from dim_cities")
    tables = data.of_all_cities(marts)
    return Report(
        title="Airbnb in {city}, {scrape_date}",
        name="Airbnb listings over time",
        credit=CREDIT,
        notice="Synthetic sample: these cities and all their figures are invented." if is_demo else None,
        controls=(
            Control("city", "City", "places", label_column="title"),
            Control(
                "scrape_date",
                "Scrape",
                "scrapes",
                label_column="label",
                preferred_column="is_complete",
                key="scrape",
                is_period=True,
            ),
            Control("neighbourhood", "Neighbourhood", "market", all_label="Whole city"),
            Control("room_type", "Room type", "market", all_label="All room types"),
        ),
        tables=tables,
        parts=Parts(cities.digests(marts, host_names), partial(data.of_cities, marts, host_names=host_names)),
        sections=(
            homes.how_many(),
            homes.where(),
            trade.section(),
            conduct.hosts(),
            conduct.rules(),
            background.guests(),
            background.quality(),
        ),
        methods=METHODS,
        summary=data.summary(tables["cities"].rows),
    )
