"""The market marts, the report and exports, on small cities worked out by hand."""

import base64
import csv
import gzip
import json
import re
from datetime import date
from decimal import Decimal

import duckdb
import openpyxl
import pytest

from moonmart import Refused
from tests.support import listing, review, rows, write, write_scrape

HOSTILE = "</script><img src=x onerror=alert(1)>"
LONG_ID = 1234567890123456789
SETTINGS = """
[airbnb.cities.town]
review_rate = 0.25
night_caps = [
    { nights = 10, until_date = 2023-12-31 },
    { nights = 100, from_date = 2024-01-01 },
    { nights = 20, district = "centre" },
]
"""
SQUARE = {"type": "Polygon", "coordinates": [[[13.4, 52.5], [13.5, 52.5], [13.5, 52.6], [13.4, 52.6], [13.4, 52.5]]]}


def town_listing(id, host, price, licence, recent, nights=2, **changes):
    more = {"license": licence, "number_of_reviews_ltm": recent, "host_is_superhost": "t" if host == 1 else "f"}
    more |= {"neighbourhood_group_cleansed": "Centre" if id == 2 else "Edge", "host_name": "Hostname Secret"}
    return listing(id, host_id=host, price=price, minimum_nights=nights, **more | changes)


def write_town(root):
    before = [town_listing(id, 1, 100, "", 1) for id in (1, 2, 3, 9)] + [town_listing(4, 3, 100, "", 0)]
    write_scrape(root, "town", "2023-06-01", listings=before)
    listings = [
        town_listing(1, 1, 100, "Regional registration number<br />AB-0123", 5, name="=1+1"),
        town_listing(2, 1, 200, "Exempt", 2, name="<r>&</r>"),
        town_listing(3, 2, 600, "ab 0123", 30, nights=30, neighbourhood_cleansed=HOSTILE),
        town_listing(4, 3, "", "n/a", 0, room_type="Private room"),
        town_listing(5, 4, 40, "City registration pending", 0, room_type="Private room"),
        town_listing(LONG_ID, 5, 60, "99887", 0, room_type="Private room"),
    ]
    # 24 April 2024 had a full moon in Berlin.
    moods = [("2024-04-25", "Dirty and terrible, we would not recommend it")] * 20
    moods += [("2024-04-25", "A wonderful and very clean flat")] * 20
    moods += [("2024-05-01", "A wonderful and very clean flat")] * 60
    reviews = [review(id, 1, day, text, reviewer_name="Guest Secret") for id, (day, text) in enumerate(moods)]
    calendar = [{"listing_id": 1, "date": f"2024-06-{day:02}", "available": "tf"[day > 3]} for day in (1, 1, 2, 3, 4)]
    folder = write_scrape(root, "town", "2024-06-01", listings=listings, reviews=reviews, calendar=calendar)
    features = [{"type": "Feature", "properties": {"neighbourhood": HOSTILE}, "geometry": SQUARE}]
    write(folder / "neighbourhoods.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
    write(folder / "register.csv", "Permit No;Street\nAB0123;High Street\n")


def write_prices(root):
    scrapes = {
        "2025-01-01": [listing(1, price=100), listing(2, price=50), listing(3, price=70)],
        "2025-04-01": [listing(id, price="") for id in (1, 2, 3)],
        "2025-07-01": [listing(1, price=110), listing(2, price=55), listing(3, price=9999), listing(4, price=900)],
        "2025-10-01": [listing(1, price=500)],
        "2026-01-01": [listing(id, price="") for id in (1, 2, 4)],
        "2026-04-01": [listing(id, price=125, price_quote_total=1) for id in (1, 2, 4)],
        "2026-07-01": [listing(id, price=150, price_quote_total=1) for id in (1, 2, 4)],
    }
    for day, listings in scrapes.items():
        write_scrape(root, "prices", day, listings=listings)
        thrice = [row | {"id": row["id"] + 10 * copy} for row in listings for copy in range(3)]
        write_scrape(
            root, "thrice", day, listings=[row | {"number_of_reviews_ltm": row["id"] % 10 - 1} for row in thrice]
        )
    for day, more in {"2026-01-01": {}, "2026-04-01": {"price_quote_total": 1}}.items():
        write_scrape(root, "quoted", day, listings=[listing(id, **more) for id in range(1, 6)])


def load_cities(mart, root):
    write_town(root)
    write_prices(root)
    mart.load(root)


@pytest.fixture(scope="module")
def market(cities):
    return cities.mart


def town(market, table, columns, segment="city"):
    where = f"city = 'town' and scrape_date = '2024-06-01' and segment = '{segment}'"
    return rows(market, f"select {columns} from {table} where {where} order by neighbourhood, room_type")


def test_estimates_follow_the_citys_assumptions(market):
    # Reviews x 3 / 0.25, up to 255: 60 + 24 + 255. At 0.72 it is 21 + 8 + 125: 30 reviews disprove a 30-night minimum.
    columns = "estimated_nights, estimated_nights_low, estimated_revenue_total, currency"
    assert town(market, "mart_activity", columns) == [(339, 154, 60 * 100 + 24 * 200 + 255 * 600, "EUR")]


def test_medians_stand_beside_means_and_active_listings_beside_all(market):
    columns = "mean_price, median_price, mean_active_price, median_active_price"
    # Three listings each cost 100, 50 and 70. Those at 100 have no review.
    found = f"select {columns} from mart_activity where city = 'thrice' and scrape_date = '2025-01-01'"
    assert rows(market, f"{found} and segment = 'city'") == [(Decimal("73.33"), 70, 60, 60)]


def test_a_price_revenue_index_or_share_of_superhosts_needs_five(market):
    # Five of the town's listings have a price, three earned, and each room type has under five hosts.
    columns = "median_price, median_active_price, mean_revenue, estimated_revenue, publisher_revenue"
    assert town(market, "mart_activity", columns) == [(100, None, None, None, None)]
    assert town(market, "mart_activity", "mean_price, median_price", "room_type") == [(None, None)] * 2
    assert town(market, "mart_hosts", "superhost_share", "room_type") == [(None,)] * 2
    linked = "select distinct price_index, median_change from mart_price_index where previous_date is not null"
    assert rows(market, f"{linked} and city = 'prices'") == [(None, None)]


def test_supply_and_hosts(market):
    columns = "listing_count, active_listing_count, short_term_count, long_stay_count, recently_reviewed_count"
    assert town(market, "mart_supply", columns) == [(6, 3, 5, 1, None)]
    columns = "host_count, multi_listing_count, herfindahl_index, superhost_share"
    assert town(market, "mart_hosts", columns) == [(5, 2, Decimal("0.222222"), Decimal("0.2"))]
    assert rows(market, "select nights, available_nights from mart_availability_by_month") == [(4, 3)]


def test_the_headline_shares_are_of_the_segments_listings(market):
    # Of six listings, three are entire homes, five are short-term, and two of the homes have one host.
    columns = "entire_home_share, short_term_share, multi_listing_share"
    assert town(market, "mart_supply", columns) == [(Decimal("0.5"), Decimal("0.833333"), Decimal("0.333333"))]
    two_thirds = Decimal("0.666667")
    assert town(market, "mart_supply", columns, "room_type") == [(1, two_thirds, two_thirds), (0, 1, 0)]


def test_histogram_bands_include_their_upper_bound(market):
    # The estimates are 60, 24, 255 and three times 0. One listing has a minimum of 30 nights, and the others 2.
    where = "city = 'town' and scrape_date = '2024-06-01' and measure <> 'host_listing_count'"
    found = f"select band, sum(listing_count) from mart_distributions where {where} group by measure, band_number, band"
    assert rows(market, f"{found} order by measure, band_number") == [
        *[("0", 3), ("1-30", 1), ("31-60", 1), ("241+", 1)],
        *[("2", 5), ("30", 1)],
    ]


def test_licences_are_classified_shared_and_joined_to_the_register(market):
    columns = "licensed_count, unlicensed_count, exempt_count, pending_count, in_register_count, not_in_register_count"
    assert town(market, "mart_licences", columns) == [(3, 1, 1, 1, 2, 1)]
    assert rows(market, "select licence_number, host_count from mart_shared_licences") == [("AB123", 2)]


def test_a_city_without_licence_data_is_not_unlicensed(market):
    found = "select distinct has_licence_data, unlicensed_count, unlicensed_share from mart_licences"
    assert rows(market, f"{found} where city = 'prices'") == [(False, None, None)]


def test_the_cap_in_force_depends_on_district_and_date(market):
    found = "select scrape_date::text, listing_id, night_cap from mart_market_listings where is_estimated_over_cap"
    assert rows(market, f"{found} order by all") == [
        *[("2023-06-01", id, 10) for id in (1, 3, 9)],
        ("2024-06-01", 2, 20),
        ("2024-06-01", 3, 100),
    ]


def test_change_and_survival(market):
    sums = "select sum(new_listings), sum(exited_listings), sum(moved_to_30_nights) from mart_market_change"
    assert rows(market, f"{sums} where city = 'town'") == [(2, 1, 1)]
    survival = "select cohort_size, surviving_count from mart_cohort_survival where city = 'town'"
    assert rows(market, f"{survival} order by cohort_date, scrape_date") == [(5, 5), (5, 4), (2, 2)]


def test_the_price_index_bridges_a_gap_and_breaks_at_a_new_basis(market):
    found = "select scrape_date, price_index, series_number, is_break from mart_price_index"
    assert rows(market, f"{found} where city = 'thrice' and segment = 'city' order by 1") == [
        (date(2025, 1, 1), 100, 1, False),
        (date(2025, 4, 1), None, None, False),
        (date(2025, 7, 1), 110, 1, False),
        (date(2026, 1, 1), None, None, False),
        (date(2026, 4, 1), 100, 2, True),
        (date(2026, 7, 1), 120, 2, False),
    ]


def test_the_full_moon_comparison_has_wilson_intervals_and_a_verdict(market):
    found = market.query("from mart_full_moon_comparison order by review_sentiment").records()
    negative, neutral, _ = found
    shares = [float(negative[name]) for name in ("full_moon_low", "full_moon_share", "full_moon_high", "other_high")]
    assert shares == [0.352, 0.5, 0.648, 0.0602]
    assert (negative["is_significant"], neutral["is_significant"]) == (True, False)
    assert "more often negative" in negative["verdict"]
    assert "within what chance gives" in neutral["verdict"]


def test_the_report_draws_every_chart_and_follows_its_filters(market, open_report):
    report = open_report(market, "city=quoted", viewport={"width": 390, "height": 700}).unfold()
    assert "no licence data" in report.reasons()
    assert "Restarts at 100" in report.chart_texts("Price index of the same listings")
    report.choose(city="prices", scrape_date="2026-01-01")
    assert "Median price by room type: No price is shown: no prices in this scrape." in report.reasons()
    report.choose(city="town")
    assert (report.undrawn(), report.cut_off(), report.overlaps()) == ([], [], [])
    assert "100 EUR" in report.text("At a glance")
    assert report.headline("Listings over time") == "There are 6 listings"
    assert "%" not in report.text("At a glance") + report.text("Listings over time")
    report.choose(room_type="Private room")
    assert "under five listings have a price" in report.text("At a glance")
    assert "no listing is active" in report.text("Estimated nights and revenue")
    assert "Not filtered by room type." in report.text("Assumptions")


def test_a_hostile_name_shows_as_text(market, open_report):
    report = open_report(market)
    report.choose(city="town", neighbourhood=HOSTILE)
    assert report.heading() == f"Airbnb in Town, 1 Jun 2024: {HOSTILE}"
    assert any(HOSTILE[:5] in text for text in report.chart_texts("Map of neighbourhoods"))
    report.panel("Map of neighbourhoods").locator("svg").hover()
    assert report.tip("Map of neighbourhoods")[:3] == [
        f"Neighbourhood: {HOSTILE}",
        "Listings: 1",
        "Entire homes: 1",
    ]
    assert report.page.locator("img").count() == 0


def payloads(page):
    return [
        gzip.decompress(base64.b64decode(found)).decode()
        for found in re.findall(r'application/gzip"[^>]*>([^<]*)', page)
    ]


def test_each_citys_rows_are_packed_apart_so_that_the_page_unpacks_only_one(market):
    head, *parts = map(json.loads, payloads(market.workspace.report("airbnb").read_text(encoding="utf-8")))
    assert head["tables"]["market"]["columns"]["city"] == []
    assert [set(part["market"]["columns"]["city"]) for part in parts] == [{city} for city in head["parts"]]
    assert len(parts) > 1


def test_the_file_holds_no_price_revenue_or_position_of_under_five_listings(market):
    _, *parts = map(json.loads, payloads(market.workspace.report("airbnb").read_text(encoding="utf-8")))

    def held(table, figures):
        columns = {
            name: [c for part in parts for c in part[table]["columns"][name]] for name in parts[0][table]["columns"]
        }
        known = zip(*(cells for name, cells in columns.items() if re.search(figures, name)), strict=True)
        places = zip(columns["city"], columns["neighbourhood"], columns["room_type"], strict=True)
        return {place for place, cells in zip(places, known, strict=True) if any(cells) and place[0] != "thrice"}

    quoted = {("quoted", name, kind) for name in ("(all)", "Mitte") for kind in ("(all)", "Entire home/apt")}
    before = {("town", name, kind) for _, name, kind in quoted}
    assert held("market", "_price$") == quoted | before
    assert held("market", "price_index") == quoted | before
    # Only four of the town's listings earned in 2023, and three in 2024.
    assert held("market", "_revenue") == set()
    # The town has outlines, and so no grid. "prices" has under five listings.
    assert held("cells", "latitude") == quoted
    assert {city for part in parts for city in part["sketches"]["columns"]["city"]} == {"quoted", "thrice"}
    assert held("findings", "value") == set()


def test_the_report_holds_no_guest_no_review_and_host_names_only_if_asked(market):
    def content(**options):
        page = market.report(**options).read_text(encoding="utf-8")
        return page + "".join(payloads(page))

    assert "Hostname Secret" in content(host_names=True)
    assert not re.search("Secret|wonderful and very clean", content())


def test_ids_and_formulas_stay_text_in_a_workbook(market, tmp_path):
    market.export("dim_listings_cleansed", tmp_path / "listings.xlsx")
    cells = {
        cell.value: cell.data_type for row in openpyxl.load_workbook(tmp_path / "listings.xlsx").active for cell in row
    }
    assert [cells[value] for value in (str(LONG_ID), "=1+1", 600)] == ["s", "s", "n"]


@pytest.mark.parametrize(("verbatim", "name"), [(False, "'=1+1"), (True, "=1+1")])
def test_a_csv_file_marks_formulas_as_text_unless_verbatim(market, tmp_path, verbatim, name):
    market.export("dim_listings_cleansed", tmp_path / "listings.csv", verbatim=verbatim)
    with (tmp_path / "listings.csv").open(encoding="utf-8", newline="") as exported:
        names = {row["listing_id"]: row["listing_name"] for row in csv.DictReader(exported) if row["city"] == "town"}
    assert (names["1"], names[str(LONG_ID)]) == (name, f"Flat {LONG_ID}")


def test_parquet_holds_the_marts_rows(market, tmp_path):
    market.export("mart_activity", tmp_path / "activity.parquet")
    assert duckdb.read_parquet(str(tmp_path / "activity.parquet")).fetchall() == rows(
        market, "from mart_activity order by all"
    )


def test_geojson_has_shapes_or_points(market, tmp_path):
    def last_feature(table):
        market.export(table, tmp_path / "map.geojson")
        return json.loads((tmp_path / "map.geojson").read_bytes())["features"][-1]

    assert last_feature("dim_neighbourhoods")["geometry"]["coordinates"] == [SQUARE["coordinates"]]
    point = last_feature("dim_listings_cleansed")
    assert (point["geometry"]["coordinates"], point["properties"]["listing_id"]) == ([13.4049, 52.5201], str(LONG_ID))


@pytest.mark.parametrize(("table", "file"), [("mart_hosts", "a.geojson"), ("mart_hosts", "a.pdf"), ("x; --", "a.csv")])
def test_an_impossible_export_is_refused_and_leaves_no_file(market, tmp_path, table, file):
    with pytest.raises(Refused):
        market.export(table, tmp_path / file)
    assert list(tmp_path.iterdir()) == []
