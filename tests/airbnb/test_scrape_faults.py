"""Each fault is planted in a market whose truth is known. It is found, and the headline figures stay near the truth."""

import pytest

from moonmart import Mart, Refused
from tests.airbnb import markets
from tests.airbnb.markets import FAULTY, MONTHLY_RISE, MONTHS
from tests.support import listing, review, rows, working, write_scrape

SEED = 1
SETTINGS = f"""
[airbnb.cities.long_minimums-{SEED}]
short_stay_nights = 28
night_caps = [{{ nights = 100 }}]
"""


def load_cities(mart, root):
    markets.write_markets(root / "scrapes", SEED)
    # Reviews that come before their city's listings cannot be refused.
    mart.load(write_scrape(root, "strangers", FAULTY, reviews=[review(id, 500 + id, FAULTY) for id in range(9)]))
    mart.load(write_scrape(root / "later", "strangers", FAULTY, listings=[listing(id) for id in range(1, 9)]))
    mart.load(root / "scrapes")


@pytest.fixture(scope="module")
def world(cities):
    return cities.mart, markets.market(SEED), cities.told


def figures(world, city, table, columns, day=FAULTY):
    segment = "and segment = 'city'" * (table not in ("dim_scrapes", "mart_listing_churn", "mart_data_quality"))
    return rows(
        world[0], f"select {columns} from {table} where city = '{city}-{SEED}' and scrape_date = '{day}' {segment}"
    )[0]


def true_nights(world, day=FAULTY):
    return sum(6 * row["number_of_reviews_ltm"] for row in world[1][day].values())


def unlicensed(world):
    return sum(not row["license"] for row in world[1][FAULTY].values())


def test_exactly_the_planted_faults_are_found_and_told(world):
    mart, _, told = world
    found = dict(rows(mart, "select city, faults from mart_data_quality where faults is not null"))
    expected = {
        f"no_carried_over-{SEED}": "It lacks the carried-over listings",
        f"lost_fields-{SEED}": "It lost the superhost badge of 20 of its",
        f"lost_licences_alone-{SEED}": "It lost the licence field",
        f"lost_minimums-{SEED}": "It lost the minimum stay",
        f"earlier_files-{SEED}": "Its reviews file belongs to an earlier scrape, and is not used. Its calendar file",
        f"later_files-{SEED}": "Its reviews file belongs to a later scrape, and is not used. Its calendar file",
        "strangers": "Its reviews file belongs to another city",
    }
    assert {city: text[: len(expected.get(city, ""))] for city, text in found.items()} == expected
    assert rows(mart, "select distinct scrape_date from mart_supply where has_fault") == [(FAULTY,)]
    assert all(f"{city} {FAULTY}: {text}" in told for city, text in expected.items())


@pytest.mark.parametrize("city", ["clean", "placeholder_prices", "long_minimums", "lost_fields", "lost_minimums"])
def test_nights_and_revenue_stay_near_the_truth(world, city):
    # A year's nights were sold at the year's prices, whose middle lies four or five months back.
    revenue = sum(6 * row["number_of_reviews_ltm"] * row["price"] for row in world[1][FAULTY].values())
    nights, estimate = figures(world, city, "mart_activity", "estimated_nights, estimated_revenue")
    assert nights == pytest.approx(true_nights(world), rel=0.05 if city == "long_minimums" else 0)
    assert float(estimate) == pytest.approx(revenue / MONTHLY_RISE**4, rel=0.04)


def test_the_publishers_formula_is_kept_with_its_flaws(world):
    assert figures(world, "placeholder_prices", "mart_activity", "publisher_revenue > 2 * estimated_revenue") == (True,)
    assert figures(world, "long_minimums", "mart_activity", "publisher_nights > 2 * estimated_nights") == (True,)


def test_a_placeholder_price_is_kept_and_flagged_and_lifts_no_mean(world):
    prices = [row["price"] for row in world[1][FAULTY].values()]
    (mean,) = figures(world, "placeholder_prices", "mart_activity", "mean_price")
    assert float(mean) == pytest.approx(sum(prices) / len(prices), rel=0.01)
    assert rows(world[0], "select price from fct_listing_scrapes where not is_price_plausible") == [(99999,)] * 2


def test_the_rows_of_a_test_that_warns_are_kept_and_shown(cities):
    kept = f"select count(*) > 0 from audit.prices_are_plausible where city = 'placeholder_prices-{SEED}'"
    assert working(Mart("airbnb", cities.workspace), kept) == [(True,)]
    shown = "\n".join(Mart("airbnb", cities.workspace).status().last_build.warnings)
    assert f"city=placeholder_prices-{SEED}, scrape_date={FAULTY}" in shown
    assert ("The test prices_are_plausible found" in cities.told, "city=" in cities.told) == (True, False)


def test_a_move_to_long_stays_follows_the_citys_line_and_puts_no_home_over_the_cap(world):
    assert figures(world, "long_minimums", "mart_night_caps", "estimated_over_cap_count") == (0,)
    assert figures(world, "long_minimums", "mart_supply", "long_stay_count") == (60,)
    moves = f"select sum(moved_to_30_nights) from mart_market_change where scrape_date = '{FAULTY}'"
    assert rows(world[0], moves) == [(60,)]


@pytest.mark.parametrize("city", ["clean", "placeholder_prices", "no_carried_over"])
def test_the_index_does_not_drift_with_opening_discounts(world, city):
    # Chaining the months would take each discount's end for a rise, and end about seven points too high.
    index, change = figures(world, city, "mart_price_index", "price_index, change_on_year", MONTHS[-1])
    assert float(index) == pytest.approx(100 * MONTHLY_RISE**13, abs=1)
    assert float(change) == pytest.approx(MONTHLY_RISE**12 - 1, abs=0.015)
    assert figures(world, city, "mart_price_index", "change_on_year", MONTHS[11]) == (None,)


def test_missing_carried_over_listings_move_neither_the_found_count_nor_lasting_exits(world):
    before, now, after = (world[1][day] for day in MONTHS[8:11])
    found = sum(row["source"] == "city scrape" for row in now.values())
    assert figures(world, "no_carried_over", "mart_supply", "found_count, listing_count") == (found, found)
    assert figures(world, "clean", "mart_supply", "found_count, listing_count") == (found, len(now))
    exits, lasting = figures(world, "no_carried_over", "mart_listing_churn", "exited_listings, lasting_exits")
    assert len(before.keys() - now.keys()) <= lasting <= len(before.keys() - after.keys()) < exits - 10


def test_exits_are_provisional_for_a_year(world):
    assert [figures(world, "clean", "mart_listing_churn", "is_provisional", day) for day in MONTHS[1:3]] == [
        (False,),
        (True,),
    ]


@pytest.mark.parametrize("city", ["lost_fields", "lost_licences_alone"])
def test_a_lost_licence_is_unknown(world, city):
    assert figures(world, city, "mart_licences", "unlicensed_count, unknown_count") == (unlicensed(world), 20)


def test_a_removed_licence_is_unlicensed(world):
    found = figures(world, "removed_licences", "mart_licences", "unlicensed_count, unknown_count")
    assert found == (unlicensed(world) + 15, 0)


def test_lost_fields_change_no_hosts_history_and_no_short_term_count(world):
    assert rows(world[0], f"select max(version_number) from dim_hosts_history where city = 'lost_fields-{SEED}'") == [
        (1,)
    ]
    assert figures(world, "lost_minimums", "mart_supply", "short_term_count") == (len(world[1][FAULTY]),)


def test_a_relisting_needs_the_same_place_and_the_same_licence_or_title(world):
    found = "select listing_id from dim_listings_cleansed where relisted_from_id is not null order by 1"
    assert rows(world[0], found) == [(9000,), (9001,)]
    assert figures(world, "relisting", "mart_listing_churn", "relistings") == (2,)


def test_a_misplaced_file_counts_nowhere(world):
    mart = world[0]
    own = (len(markets.reviews_of(world[1][FAULTY])), len(world[1][FAULTY]))
    assert figures(world, "own_files", "dim_scrapes", "review_count, calendar_night_count") == own
    for city in ("earlier_files", "later_files"):
        assert figures(world, city, "dim_scrapes", "review_count, calendar_night_count") == (None, None)
    seen = f"select distinct city from mart_availability_by_month where scrape_date = '{FAULTY}'"
    assert rows(mart, seen) == rows(
        mart, f"select distinct city from fct_reviews where missing_since_date = '{FAULTY}'"
    )
    assert rows(mart, seen) == [(f"own_files-{SEED}",)]
    assert rows(mart, "select distinct estimated_nights from mart_activity where city = 'strangers'") == [(None,)]


def test_the_report_marks_a_fault_only_on_the_trends_that_it_touches(world, open_report):
    def marked():
        trends = ("Listings over time", "Entries and exits", "Prices over time", "Price index of the same listings")
        return ["▲ Fault in the data" in report.chart_texts(title) for title in trends]

    report = open_report(world[0], f"city=no_carried_over-{SEED}&scrape={FAULTY}").unfold()
    assert marked() == [True, True, False, False]
    assert "It lacks the carried-over listings" in report.text("Listings over time")
    assert "fault" not in report.text("Price index of the same listings")


def test_the_report_prints_legibly_and_is_accessible(world, open_report):
    report = open_report(world[0], color_scheme="dark").unfold()
    sizes = report.printed_sizes()
    assert len(sizes) > report.page.locator("svg text").count() / 2 > 50
    assert min(sizes) >= 8
    assert report.serious_faults() == []


@pytest.mark.parametrize("kind", ["reviews", "calendar"])
def test_a_file_about_other_listings_is_refused_with_its_scrape(mart, tmp_path, kind):
    strangers = {id + 500: row for id, row in markets.market(SEED)[FAULTY].items()}
    files = {kind: getattr(markets, f"{kind}_of")(strangers), "listings": [listing(id) for id in range(1, 9)]}
    with pytest.raises(Refused, match=rf"{kind}.csv: none of its \d+ listings is among the 8 of town"):
        mart.load(write_scrape(tmp_path, "town", FAULTY, **files))
    assert not mart.status().loads
