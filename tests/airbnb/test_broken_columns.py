"""Each column is broken in each way, in random scrapes of a city of its own, and compared with a sound city."""

import random
from datetime import date, timedelta

import pytest

from tests.support import listing, rows, summary_listing, write_scrape

pytestmark = pytest.mark.slow

DAYS = [date(2024, month, 10) for month in range(1, 5)]
SIZE = 100
AMOUNTS = [
    *("accommodates", "bedrooms", "price", "minimum_nights", "availability_365"),
    *("number_of_reviews", "number_of_reviews_ltm", "review_scores_rating"),
]
OTHERS = [
    *("source", "host_id", "host_is_superhost", "neighbourhood", "latitude", "longitude"),
    *("property_type", "room_type", "last_review", "license"),
]
CASES = [
    *((column, "blank") for column in AMOUNTS + OTHERS),
    *((column, "zero") for column in [*AMOUNTS, "host_id"]),
    *((column, "rescaled") for column in AMOUNTS),
]
FIGURES = {
    "has_supply_fault": "mart_supply: listing_count, found_count, active_listing_count, entire_home_count, "
    "short_term_count, recently_reviewed_count",
    "has_price_fault": "mart_activity: median_price, mean_price",
    "has_nights_fault": "mart_activity: estimated_nights",
    "has_price_fault or has_nights_fault": "mart_activity: estimated_revenue",
    "has_homes_fault": "mart_housing: dedicated_home_count",
    "has_host_fault": "mart_hosts: host_count, multi_listing_count, superhost_share",
    "has_licence_fault": "mart_licences: licensed_count, unlicensed_count",
}


def sound():
    """Each scrape's rows. Every listing gains two reviews a month."""
    chance, scrapes = random.Random(7), [[] for _ in DAYS]
    for id in range(1, SIZE + 1):
        terms = {
            "host_id": 1 + id // 2,
            "host_is_superhost": "tf"[id // 2 % 2],
            "latitude": 52.4 + id / 1000,
            "property_type": "Tent" if id % 9 == 0 else "Entire home",
            "room_type": "Private room" if id % 8 == 0 else "Entire home/apt",
            "accommodates": chance.randint(2, 6),
            "bedrooms": chance.randint(1, 3),
            "price": chance.randrange(80, 300),
            "minimum_nights": chance.randint(1, 4),
            "availability_365": chance.randrange(10, 360),
            "number_of_reviews_ltm": chance.randint(8, 40),
            "review_scores_rating": chance.choice([4.5, 4.8, 5]),
            "source": "previous scrape" if id % 12 == 0 else "city scrape",
            "license": "" if id % 40 == 1 else f"PID-STRA-{id}",
        }
        for month, day in enumerate(DAYS):
            dated = {"last_scraped": day, "last_review": day - timedelta(1 + id % 20), "first_review": "2020-01-01"}
            counts = {"number_of_reviews": 50 + id + 2 * month, "number_of_reviews_l30d": 2}
            scrapes[month].append(listing(id, **terms, **dated, **counts))
    return scrapes


def plan(column, way):
    """The scrapes that break, which may be the first or the last, and the ids that break in them."""
    chance = random.Random(f"{column} {way}")
    first = chance.randrange(column == "license", len(DAYS))  # Licences that appear later are no sign of a fault.
    # If the first half of the scrapes is on another scale, nothing shows that the second half is the right one.
    length = 1 if (way, first) == ("rescaled", 0) else chance.randint(1, 2)
    months = range(first, min(first + length, len(DAYS)))
    is_needed_to_load = column in ("host_id", "room_type", "latitude")
    share = 1 if way == "rescaled" else 0.25 if is_needed_to_load else chance.choice([0.25, 0.6, 1])
    return months, set(chance.sample(range(1, SIZE + 1), round(SIZE * share)))


def broken(column, way):
    scrapes, (months, ids) = sound(), plan(column, way)
    header = "neighbourhood_cleansed" if column == "neighbourhood" else column
    for row in (row for month in months for row in scrapes[month] if row["id"] in ids):
        if way == "rescaled":
            row[header] = row[header] / 10 if column == "review_scores_rating" else row[header] * 12
        else:
            row[header] = "" if way == "blank" else 0
    return scrapes


def changed(months, changes, where=lambda row: True):
    scrapes = sound()
    for row in (row for month in months for row in scrapes[month] if where(row)):
        row |= changes(row) if callable(changes) else changes
    return scrapes


def is_found(row):
    return row["source"] == "city scrape"


def named_cities():
    first_uncarried, with_summary = sound(), sound()
    first_uncarried[0] = list(filter(is_found, first_uncarried[0]))
    shown = ("host_id", "room_type", "price", "minimum_nights", "availability_365", "number_of_reviews", "last_review")
    with_summary[2] = [summary_listing(row["id"], **{name: row[name] for name in shown}) for row in with_summary[2]]
    return {
        "sound": sound(),
        "blank-means-found": changed([2, 3], {"source": ""}, is_found),
        "with-a-summary": with_summary,
        "long-stays-by-law": changed([2, 3], {"minimum_nights": 30}),
        "licences-by-law": changed([0, 1], {"license": ""}, lambda row: row["id"] > 10),
        "new-source": changed([3], {"source": "search"}, is_found),
        "new-room-type": changed([3], {"room_type": "Whole home"}, lambda row: row["id"] % 8),
        "twice-rescaled": changed([1, 2], lambda row: {"price": row["price"] * 5}),
        "first-uncarried": first_uncarried,
        "only-near-zero": changed([0], lambda row: {"price": round(row["price"] / 300, 2)})[:1],
        "first-near-zero": changed([0], lambda row: {"price": round(row["price"] / 300, 2)})[:2],
        "only-lost-calendars": changed([0], {"availability_365": 0}, lambda row: row["id"] % 3 == 0)[:1],
        "mostly-placeholders": [[listing(id, price=89 + id if id < 6 else 99999) for id in range(1, 12)]],
    }


def load_cities(mart, root):
    for city, scrapes in (named_cities() | {"-".join(case): broken(*case) for case in CASES}).items():
        for day, listings in zip(DAYS, scrapes, strict=False):
            write_scrape(root, f"columns-{city}", day, listings=listings)
    mart.load(root)


def trend(cities, city, table, columns):
    segment = "and segment = 'city'" * (table not in ("dim_scrapes", "mart_column_faults"))
    query = f"select {columns} from {table} where city = 'columns-{city}' {segment} order by scrape_date"
    return cities.marts.sql(query).fetchall()


def faults(cities, city):
    return trend(cities, city, "mart_column_faults", "scrape_date, column_name, fault")


@pytest.mark.parametrize(("column", "way"), CASES)
def test_the_fault_is_named_and_no_figure_moves_without_its_mark(cities, column, way):
    city, (months, _) = f"{column}-{way}", plan(column, way)
    # A price or a rating of 0 is read as none.
    named = "blank" if way == "zero" and column in ("price", "review_scores_rating") else way
    assert faults(cities, city) == [(DAYS[month], column, named) for month in months]
    for mark, figures in FIGURES.items():
        found, true = (trend(cities, name, *figures.split(": ")) for name in (city, "sound"))
        marks = trend(cities, city, "dim_scrapes", mark)
        moved = [day for day, a, b, (marked,) in zip(DAYS, found, true, marks, strict=True) if a != b and not marked]
        assert (figures, moved) == (figures, [])
    reviews = trend(cities, city, "mart_monthly_stays", "scrape_date, previous_date, review_count")
    assert reviews
    assert all(count == 2 * SIZE * (day.month - before.month) for day, before, count in reviews)


@pytest.mark.parametrize(("column", "way"), [case for case in CASES if case[0] in AMOUNTS])
def test_a_broken_amount_is_unknown(cities, column, way):
    months, ids = plan(column, way)
    if (column, way) == ("availability_365", "zero"):
        ids = {id for id in ids if id % 12}  # A listing that the search did not find may really have closed.
    names = {"number_of_reviews": "review_count", "number_of_reviews_ltm": "reviews_ltm"}
    name = names.get(column, column.removeprefix("review_scores_"))
    query = f"select scrape_date, listing_id from fct_listing_scrapes where city = 'columns-{column}-{way}'"
    assert set(rows(cities.mart, f"{query} and {name} is null")) == {(DAYS[m], id) for m in months for id in ids}


def test_the_random_faults_reach_the_first_scrape_and_the_last():
    for way in ("blank", "zero", "rescaled"):
        assert {0, len(DAYS) - 1} <= {month for case in CASES if case[1] == way for month in plan(*case)[0]}


@pytest.mark.parametrize(
    "city", ["sound", "blank-means-found", "with-a-summary", "long-stays-by-law", "licences-by-law"]
)
def test_a_real_change_is_no_fault(cities, city):
    assert trend(cities, city, "dim_scrapes", "faults") == [(None,)] * len(DAYS)


def test_a_blank_source_means_found_and_an_unseen_one_is_unknown(cities):
    assert trend(cities, "blank-means-found", "mart_supply", "found_count") == [(92,)] * 4
    assert trend(cities, "new-source", "mart_supply", "found_count")[2:] == [(92,), (None,)]
    assert faults(cities, "new-source") == [(DAYS[3], "source", "unseen category")]


def test_an_unseen_room_type_is_no_zero(cities):
    assert faults(cities, "new-room-type") == [(DAYS[3], "room_type", "unseen category")]
    assert trend(cities, "new-room-type", "mart_supply", "entire_home_count")[2:] == [(88,), (None,)]
    assert trend(cities, "new-room-type", "mart_housing", "dedicated_home_count, has_fault")[3] == (None, True)


@pytest.mark.parametrize(
    ("city", "column", "fault"),
    [
        ("first-uncarried", "source", "no carried-over listings"),
        ("only-near-zero", "price", "rescaled"),
        ("first-near-zero", "price", "rescaled"),
        ("only-lost-calendars", "availability_365", "zero"),
    ],
)
def test_a_first_scrape_can_have_a_fault(cities, city, column, fault):
    assert faults(cities, city) == [(DAYS[0], column, fault)]


def test_a_scale_that_comes_back_is_the_sound_one(cities):
    found = trend(cities, "twice-rescaled", "mart_column_faults", "scrape_date, scale_factor")
    assert found == [(DAYS[1], 5), (DAYS[2], 5)]


def test_booked_nights_alone_decide_where_the_calendar_is_lost(cities):
    def is_dedicated(row):
        nights = row["number_of_reviews_ltm"] * 2 * max(3, row["minimum_nights"])
        is_lost = row["id"] % 3 == 0 and is_found(row)
        open_nights = row["availability_365"] if row["id"] % 3 else 0
        return bool(row["id"] % 8 and row["id"] % 9) and nights >= 90 and (is_lost or nights + open_nights >= 183)

    found = trend(cities, "only-lost-calendars", "mart_housing", "dedicated_home_count")
    assert found == [(sum(map(is_dedicated, sound()[0])),)]


def test_a_fault_starts_no_version_of_a_listing(cities):
    later = [case for case in CASES if case[0] in ("price", "minimum_nights") and 0 not in plan(*case)[0]]
    names = ", ".join(f"'columns-{column}-{way}'" for column, way in later)
    assert rows(cities.mart, f"select max(version_number) from dim_listings_history where city in ({names})") == [(1,)]


def test_placeholders_count_in_no_median(cities):
    assert trend(cities, "mostly-placeholders", "mart_activity", "median_price, mean_price") == [(92, 92)]


def test_the_top_tenth_of_hosts_is_ranked_by_revenue(cities):
    revenues = dict.fromkeys(range(1, 52), 0)
    for row in sound()[0]:
        nights = min(255, row["number_of_reviews_ltm"] * 2 * max(3, row["minimum_nights"]))
        revenues[row["host_id"]] += nights * row["price"]
    (share,) = trend(cities, "sound", "mart_hosts", "top_tenth_revenue_share::double")[0]
    assert share == pytest.approx(sum(sorted(revenues.values())[-5:]) / sum(revenues.values()), abs=1e-4)


@pytest.mark.parametrize(("day", "is_doubted"), [("2019-03-09", False), ("2024-03-09", True), ("2018-03-09", True)])
def test_a_date_far_from_the_latest_review_is_remarked_on(mart, told, tmp_path, day, is_doubted):
    mart.load(write_scrape(tmp_path, "town", day, listings=[summary_listing(1, last_review="2019-03-08")]))
    assert ("has its latest review on 2019-03-08" in told.text) == is_doubted
