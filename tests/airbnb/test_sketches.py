"""The outlines that the report draws for a city without shapes."""

import random

from moonmart import sql
from moonmart.subjects.airbnb.report import places

COLUMNS = {"city": "varchar", "scrape_date": "date", "listing_id": "bigint", "neighbourhood": "varchar"}
COLUMNS |= {"room_type": "varchar", "latitude": "double", "longitude": "double"}


def sketched(listings):
    with sql.connect(threads=1) as marts:
        marts.execute(f"create table mart_market_listings as {sql.values(COLUMNS, listings)}")
        marts.execute("create table dim_neighbourhoods (city varchar, geometry varchar)")
        return places.sketches(marts, 5).rows


def test_the_order_of_the_rows_does_not_move_an_outline():
    """The middle of each neighbourhood lies just between two of the values that it may be rounded to."""
    usual = dict.fromkeys(COLUMNS) | {"city": "town", "scrape_date": "2024-01-01", "longitude": 13.4049}
    listings = [
        usual | {"listing_id": id, "neighbourhood": f"N{id // 100}", "latitude": round(52.4 + id / 10_000, 4)}
        for id in range(2000)
    ]
    first = sketched(listings)
    assert len(first) == 20
    assert sketched(random.Random(1).sample(listings, len(listings))) == first
