"""Rounds of small inputs for each subject, with what engines tend to get wrong."""

import json
from datetime import date

from tests.airbnb import markets, worlds
from tests.airbnb.test_answers import home, shapes, square, write_lettings
from tests.airbnb.test_market import write_prices, write_town
from tests.support import listing, review, write, write_scrape

LONG_ID = 9_123_456_789_012_345_678
AWKWARD = 'Ça va — 東京 🌕, "quoted", back\\slash\nand O\'Neil'
RULE = {"name": "O'Neil's rule", "date": date(2023, 10, 1), "districts": ["Süd"]}
CITIES = {
    "drifting": {"rules": [{"name": "Permits", "date": date(2023, 7, 1), "districts": ["D0"]}]},
    "lettings": {"night_caps": [{"nights": 60}, {"nights": 200, "district": "core"}]},
}
SETTINGS = {"airbnb": {"cities": {"troubled": {"rules": [RULE], "night_caps": [{"nights": 30}]}} | CITIES}}

FIRST_DOCKS, DOCKS = {1: 10, 2: 20}, {1: 10, 2: 25, 3: 30}
STATIONS = "select count(*), count(distinct station_id) from stations"
PADDING = "\t\n\r \u00a0\u2003\u202f\u3000"
UNTRIMMED = "\x0cn\u00a0u t\u200b"
"""Some engines would strip its form feed. Its letters are those of escapes that an engine might misread."""
_PADDED = " || ".join(f"chr({ord(character)})" for character in PADDING + UNTRIMMED + PADDING)
BIKES = {
    "models/staging/stg_trimmed.sql": 'select {{ moonmart.trim("' + _PADDED + '") }} as trimmed',
    "snapshots/stations_history.sql": """
{% snapshot stations_history %}
{{ config(unique_key='station_id', strategy='check', check_cols=['docks']) }}
select station_id, docks from {{ ref('stg_stations') }} where station_id < 4
{% endsnapshot %}
""",
}
"""What these tests add to the tiny subject."""


def feed(folder, nights, day):
    stamps = {"created_at": "2009-06-05 21:34:42", "updated_at": f"{day} 23:30:00.123456"}
    row = {"name": AWKWARD, "room_type": "Private room", "minimum_nights": nights, "host_id": 1, "price": "$1,090.50"}
    write(folder / "listings.csv", [{"id": id} | row | stamps for id in (1, 2, 3, LONG_ID + nights)])
    write(folder / "hosts.csv", [{"id": 1, "name": "", "is_superhost": "t"} | stamps])
    text = {"reviewer_name": "NA", "comments": AWKWARD, "sentiment": "negative"}
    write(folder / "reviews.csv", [{"listing_id": 1, "date": f"{day} 23:30:00"} | text])
    return [folder], {}


def write_drifting(root):
    """Enough hosts, areas and months for a rule to get a verdict."""
    for month in (1, 6, 9):
        homes = [
            home(id, neighbourhood_cleansed=f"D{id % 4}", price=100 + id + month * (id % 4 + id % 3))
            for id in range(1, 140)
            if id % (13 + month)
        ]
        write_scrape(root, "drifting", date(2023, month, 10), listings=homes)


def airbnb(root):
    first, second = root / "first", root / "second"
    write_town(first)
    write_prices(first)
    write_drifting(second)
    _, *zones = write_lettings(second, root)
    markets.write_troubled(second)
    for number, scrape in enumerate(scrape for seed in (0, 3) for scrape in worlds.random_city(seed)):
        scrape.write(first if number % 2 else second)
    sydney = {
        "latitude": -33.8688,
        "longitude": 151.2093,
        "amenities": json.dumps(["AC – split type"], ensure_ascii=False),
        "bathrooms_text": "1.5 shared baths",
        "host_response_rate": "95%",
        "maximum_nights_avg_ntm": "2147483647.0",
        "review_scores_value": "4.85",
        "license": "Hotels and Inns Business Act | 北保健所 | 第１２号",
    }
    rows = [listing(LONG_ID, name=AWKWARD, price="$12,345.67", **sydney)]
    write_scrape(
        second,
        "são paulo's twin",
        "2024-06-01",
        listings=rows,
        reviews=[review(LONG_ID, LONG_ID, "2024-04-25", AWKWARD)],
    )
    wards = write(root / "wards.geojson", shapes(square("Süd", 13.35, dwellings=900), square("Ost", 13.5)))
    areas = [(zones, {"areas": "zones", "city": "lettings"}), ([wards], {"areas": "wards", "city": "troubled"})]
    return [([first], {}), ([second], {}), *areas]


def feeds(root):
    """The feed on two days. A target keeps the feed's history itself, so each is loaded on the target."""
    return [feed(root / "first", 62, "2024-04-24"), feed(root / "second", 30, "2024-04-25")]


def tpch(root):
    return [([], {"scale": 0.002}), ([], {"scale": 0.001})]


def lastfm(root):
    def plays(name, numbers):
        rows = [
            {
                "timestamp": 1_711_834_200 + 5_000 * number if number % 17 else 0,
                "artist": ["Björk", "BJÖRK", "東京事変", "O'Neil"][number % 4],
                "track": f"Track {number % 9}",
                "album": "" if number % 5 == 0 else f"Album {number % 3}",
                "tag": ["electronic, pop", "", "Progressive Metal"][number % 3],
            }
            for number in numbers
        ]
        return [write(root / name, rows)], {"listener": "zoë"}

    return [plays("first.csv", range(40, 120)), plays("second.csv", range(60))]
