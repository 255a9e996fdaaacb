"""The tutorial, and the answers that it leads to: homes taken, own areas, rule effects and leads."""

import hashlib
import json
import random
import re
from datetime import date
from decimal import Decimal

import openpyxl
import pytest

from moonmart import Refused
from moonmart.report.page import write_report
from moonmart.subjects.airbnb.report.page import report as compose
from tests.support import listing, published_file, rows, write, write_scrape

LONG_ID = 1234567890123456789
MONTHS = [date(2023, month, 10) for month in (1, 5, 6, 9)]
RULE_DATE = "2023-07-01"


def square(name, west, **more):
    corners = [[west, 52.4], [west + 0.1, 52.4], [west + 0.1, 52.6], [west, 52.6], [west, 52.4]]
    return {
        "type": "Feature",
        "properties": {"WARD": name} | more,
        "geometry": {"type": "Polygon", "coordinates": [corners]},
    }


def shapes(*features):
    return json.dumps({"type": "FeatureCollection", "features": features})


def home(id, reviews=15, open_nights=93, **changes):
    usual = {"number_of_reviews_ltm": reviews, "availability_365": open_nights, "property_type": "Entire rental unit"}
    return listing(id, **usual | {"host_id": id, "license": f"AB-{id}", "longitude": 13.35} | changes)


def write_my_city(root):
    homes = [
        home(1),  # 90 nights booked, and 183 booked or open.
        home(2, open_nights=92),
        home(3, reviews=14, open_nights=300),
        home(4, property_type="Room in boutique hotel", license=""),
        home(5, property_type="Camper/RV", license="AB-1"),
        home(6, room_type="Private room"),
        home(7, reviews=20, minimum_nights=30, license=""),
        home(LONG_ID, reviews=40, longitude=13.401, property_type="Entire chalet"),
        home(9, reviews=0, longitude=13.75, neighbourhood_cleansed="Edge"),
    ]
    write_scrape(root, "my-city", "2024-01-10", listings=homes)
    write_scrape(root, "my-city", "2023-01-10", listings=[home(1, reviews=0), home(2, reviews=0)])


def write_lettings(scrapes, root):
    """With costs of a fifth, a price of 125 earns 100 a night. Each review stands for six nights."""
    claim = {"license": "Exempt: home sharing", "price": 125, "bedrooms": 2}
    other = {"price": 125, "number_of_reviews_ltm": 0, "bedrooms": 1}
    homes = [
        home(1, reviews=40, **claim),
        home(2, reviews=41, **claim | {"property_type": "Entire guest suite", "price": 250}),
        home(3, reviews=14, **claim | {"longitude": 13.45, "bedrooms": 5}),
        *(home(id, license="N-1", latitude=52.5 + id / 1000, room_type="Private room", **other) for id in (4, 5)),
        *(home(id, license="F-1", latitude=52.5 + id / 50, room_type="Private room", **other) for id in (6, 7)),
        home(8, longitude=13.45, **other),
    ]
    write_scrape(scrapes, "lettings", "2024-01-10", listings=homes)
    write(root / "zones.geojson", shapes(square("Core", 13.3), square("Beach", 13.4)))
    rents = "area,bedrooms,monthly_rent\nCore,2,1000\nbeach,4+,750\nBeach,Total,500\nMoor,2,400\n"
    return scrapes / "lettings", root / "zones.geojson", write(root / "rents.csv", rents)


def write_ruled_city(root):
    """One host in three has two listings. Districts 10 to 19 gain listings, and from 20 on, things happen."""
    chance, scrapes = random.Random(5), {day: [] for day in MONTHS}
    for id in range(3600):
        district, price = id // 120, chance.uniform(60, 200)
        if id % 3 != 1:
            leaves, is_struck = chance.random() < 0.15, chance.random() < 0.2
        for day in MONTHS:
            is_after = day == MONTHS[-1]
            if is_after and (leaves or (20 <= district < 28 and is_struck)):
                continue
            trend = 1.1 ** (day.month / 4) if district >= 28 else 1
            changes = {"host_id": id - (id % 3 == 1), "neighbourhood_cleansed": f"D{district}", "last_scraped": day}
            scrapes[day].append(listing(id, price=round(price * trend * chance.lognormvariate(0, 0.1), 2), **changes))
    for id in range(5000, 5300):
        changes = {"host_id": id, "neighbourhood_cleansed": f"D{10 + id % 10}", "last_scraped": MONTHS[-1]}
        scrapes[MONTHS[-1]].append(listing(id, **changes))
    for day, listings in scrapes.items():
        for row in listings:
            row["room_type"] = "Private room" if row["id"] < 240 else row["room_type"]
        write_scrape(root, "ruled", day, listings=listings)


def rule(name, districts, others, day=RULE_DATE):
    sides = [json.dumps([f"D{n}" for n in numbers]) for numbers in (districts, others)]
    heading = f'[[airbnb.cities.ruled.rules]]\nname = "{name}"\ndate = {day}'
    return f"{heading}\ndistricts = {sides[0]}\ncompare_with.districts = {sides[1]}\n"


def settings():
    return "\n".join(
        [
            "[[airbnb.cities.my-city.night_caps]]\nnights = 120",
            '[[airbnb.cities.my-city.rules]]\nname = "thin"\ndate = 2023-06-01\ndistricts = ["West"]',
            'compare_with.city = "nowhere"',
            "[airbnb.cities.lettings]\ncost_share = 0.2",
            'night_caps = [{ nights = 60 }, { nights = 200, district = "core" }]',
            rule("planted", range(20, 28), range(20)),
            rule("diverging", (28, 29), range(20)),
            rule("freeze", range(10), range(10, 20)),
            rule("one area", range(20, 28), [0]),
            rule("early", range(20, 28), range(20), day="2023-02-01"),
            rule("rooms", range(20, 28), []) + 'room_types = ["Entire home/apt"]',
            'compare_with.room_types = ["Private room"]',
        ]
    )


SETTINGS = settings()


def load_cities(mart, root):
    write_my_city(root / "scrapes")
    write_ruled_city(root / "scrapes")
    write(root / "wards.geojson", shapes(square("West", 13.3), square("East", 13.4), square("Far East", 13.5)))
    write(root / "dwellings.csv", "Ward,Dwellings\nwest,500\nEast,2000\nNorth,70\n")
    scrapes, *zones = write_lettings(root / "more", root)
    mart.load(scrapes)
    mart.load(*zones, city="lettings", areas="zones")
    mart.load(root / "scrapes")
    mart.load(root / "wards.geojson", root / "dwellings.csv", city="my-city", areas="wards", area_name="WARD")


@pytest.fixture(scope="module")
def home_folder(cities):
    """It gains two exports."""
    latest = "qualify scrape_date = max(scrape_date) over ()"
    wards = f"from mart_areas where area_set = 'wards' and geometry is not null {latest}"
    cities.mart.export(f"select area, dedicated_homes_per_1000, geometry {wards}", cities.folder / "ward-map.geojson")
    cities.mart.export("mart_housing", cities.folder / "homes.xlsx")
    return cities.folder


@pytest.fixture(scope="module")
def answers(cities):
    return cities.mart


LATEST = "city = 'my-city' and scrape_date = '2024-01-10'"


def test_a_dedicated_home_meets_both_thresholds_and_is_housing(answers):
    found = f"select listing_id from fct_listing_scrapes where {LATEST} and is_dedicated_home order by 1"
    assert rows(answers, found) == [(1,), (LONG_ID,)]
    columns = "housing_count, dedicated_home_count_low, dedicated_home_count, dedicated_home_count_high"
    assert rows(answers, f"select {columns} from mart_housing where {LATEST} and segment = 'city'") == [(7, 1, 2, 4)]
    assert rows(answers, "select distinct dedicated_home_count from mart_housing where city = 'ruled'") == [(None,)]


def test_wards_have_their_listings_rates_and_doubt(answers, cities):
    columns = "area, listing_count, dedicated_home_count, dedicated_homes_per_1000, near_border_share"
    assert rows(answers, f"select {columns} from mart_areas where {LATEST} and area_set = 'wards' order by 1") == [
        ("(outside)", 1, 0, None, None),
        ("East", 1, 1, Decimal("0.5"), 1),
        ("Far East", 0, 0, None, None),
        ("West", 7, 1, 2, 0),
    ]
    said = cities.told
    assert "match none of the wards of my-city: North." in said
    assert "No dwellings are given for these wards of my-city: Far East." in said
    assert "rules_can_be_measured" in said


def test_an_exported_map_has_shapes_and_figures(home_folder):
    features = json.loads((home_folder / "ward-map.geojson").read_bytes())["features"]
    assert {f["properties"]["area"]: f["properties"]["dedicated_homes_per_1000"] for f in features} == {
        "West": 2,
        "East": 0.5,
        "Far East": None,
    }
    assert {feature["geometry"]["type"] for feature in features} == {"Polygon"}


def test_a_workbook_has_a_sheet_for_each_segment_and_says_where_it_came_from(home_folder):
    book = openpyxl.load_workbook(home_folder / "homes.xlsx")
    assert book.sheetnames == ["city", "neighbourhood", "neighbourhood_room_type", "room_type", "About"]
    for name in book.sheetnames[:-1]:
        header, *cells = book[name].values
        assert sum(row[header.index("dedicated_home_count")] or 0 for row in cells if row[0] == "my-city") == 2
    about = "\n".join(str(row) for row in book["About"].values)
    checksum = hashlib.sha256((home_folder / "dwellings.csv").read_bytes()).hexdigest()
    assert all(text in about for text in (checksum, "CC BY 4.0", "nobody can live in them", "my-city.night_caps"))
    assert str(home_folder.parent) not in about


@pytest.mark.parametrize("query", ["drop table mart_housing", "select 1; select 2", "select nothing from mart_areas"])
def test_an_export_takes_only_one_sound_select(answers, tmp_path, query):
    with pytest.raises(Refused):
        answers.export(query, tmp_path / "a.csv")


def test_results_keep_their_ids_in_data_frames_and_their_text_in_a_notebook(answers):
    result = answers.query(f"select * from (values ({LONG_ID}, 1.5, '<b>'), (null, null, null)) t(id, price, name)")
    assert (
        result.to_pandas()["id"].tolist()[0]
        == result.to_polars()["id"][0]
        == result.to_arrow()["id"][0].as_py()
        == LONG_ID
    )
    assert result.to_pandas()["price"].sum() == 1.5
    assert f"<td>{LONG_ID}</td><td>1.5</td><td>&lt;b&gt;</td>" in result._repr_html_()


def test_leads_are_ranked_by_their_reasons(answers):
    reasons = "has_no_number, has_shared_number, is_over_cap, has_disproved_minimum"
    assert rows(answers, f"select listing_id, {reasons} from mart_listing_leads where {LATEST} order by lead_rank") == [
        (7, True, False, False, True),
        (LONG_ID, False, False, True, False),
        (4, True, False, False, False),
        (1, False, True, False, False),
        (5, False, True, False, False),
    ]
    assert (f"https://www.airbnb.com/rooms/{LONG_ID}",) in rows(answers, "select listing_url from mart_listing_leads")


def test_a_number_shared_from_afar_and_a_whole_flat_as_a_main_residence_lead(answers):
    columns = "listing_id, shared_distance_metres, has_doubtful_exemption, has_very_doubtful_exemption"
    assert rows(answers, f"select {columns} from mart_listing_leads where city = 'lettings' order by lead_rank") == [
        (6, 2224, False, False),
        (7, 2224, False, False),
        (1, None, True, True),
        (4, 111, False, False),
        (5, 111, False, False),
        (2, None, True, False),
    ]


def test_a_night_cap_can_name_an_area_of_ones_own(answers):
    found = "select listing_id, night_cap from mart_market_listings where city = 'lettings' and night_cap > 0"
    assert rows(answers, f"{found} order by 1") == [(1, 200), (2, 200), (3, 60), (8, 60)]


def test_a_home_breaks_even_against_the_rent_for_its_area_and_size(answers, cities):
    columns = "area, home_size, home_count, median_break_even_nights, beats_tenant_share, within_cap_share"
    assert rows(answers, f"select {columns} from mart_break_even order by 1, 2") == [
        ("(all)", "(all)", 4, 75, 0.5, 0.75),
        ("(all)", "2", 2, 90, 1, 1),
        ("(all)", "4+", 1, 90, 0, 0),
        ("Beach", "(all)", 2, 75, 0, 0.5),
        ("Beach", "4+", 1, 90, 0, 0),
        ("Core", "(all)", 2, 90, 1, 1),
        ("Core", "2", 2, 90, 1, 1),
    ]
    assert "The rents of these match none of the zones of lettings: Moor." in cities.told


def effect(answers, name, measure, columns):
    where = f"rule = '{name}' and measure = '{measure}' and month_number = 2"
    return rows(answers, f"select {columns} from mart_rule_effects where {where}")[0]


def test_a_planted_effect_is_recovered_and_no_other(answers):
    low, found, high, verdict = effect(answers, "planted", "supply", "effect_low, effect, effect_high, verdict")
    assert low < -0.2 < high < -0.1
    assert float(found) == pytest.approx(-0.2, abs=0.04)
    assert "the number of listings that stayed fell" in verdict
    assert effect(answers, "planted", "prices", "is_significant, was_diverging") == (False, False)
    assert rows(answers, "select count(*) from mart_rule_effects where measure = 'nights'") == [(0,)]


def test_sides_that_were_already_diverging_get_a_note(answers):
    was_diverging, verdict = effect(answers, "diverging", "prices", "was_diverging, verdict")
    assert was_diverging
    assert verdict.endswith("The two sides had moved apart before the rule too.")


def test_only_the_measure_of_all_listings_sees_a_freeze_on_new_ones(answers):
    found, is_clear = effect(answers, "freeze", "listings", "effect, is_clear")
    assert float(found) == pytest.approx(0.85 / (0.85 + 0.25) - 1, abs=0.04)
    assert is_clear
    assert effect(answers, "freeze", "supply", "is_significant") == (False,)


@pytest.mark.parametrize(
    ("name", "reason"), [("one area", "needs two areas"), ("early", "No scrape before"), ("rooms", "Room types drift")]
)
def test_a_gap_that_cannot_be_trusted_has_no_verdict(answers, name, reason):
    where = f"rule = '{name}' and measure = 'supply' and scrape_date = '{MONTHS[-1]}'"
    columns = "effect < -0.1, is_significant, no_verdict_reason"
    ((has_fallen, is_significant, said),) = rows(answers, f"select {columns} from mart_rule_effects where {where}")
    assert (has_fallen, is_significant) == (True, False)
    assert reason in said


def test_a_rule_has_one_headline_and_names_its_sides(answers):
    found = "select rule, measure, is_clear, regulated_side, comparison_side from mart_rule_effects where is_headline"
    assert rows(answers, f"{found} and rule in ('planted', 'rooms') order by 1") == [
        ("planted", "supply", True, "Listings in D20, D21, D22 and 5 more", "Listings in D0, D1, D2 and 17 more"),
        ("rooms", "listings", False, "Entire homes in D20, D21, D22 and 5 more", "Private rooms in the rest of ruled"),
    ]


def test_the_report_opens_with_the_homes_taken_and_maps_the_wards(answers, open_report):
    report = open_report(answers, "city=my-city")
    where = "where city = 'my-city' and segment = 'city' and scrape_date = '2024-01-10'"
    counts = "dedicated_home_count, dedicated_home_count_low, dedicated_home_count_high"
    ((homes, low, high),) = rows(answers, f"select {counts} from mart_housing {where}")
    assert f"About {homes} home" in report.headline("Homes taken by short-term letting")
    assert f"as low as {low} or as high as {high}." in report.text("Homes taken by short-term letting")
    assert report.press("Map of wards", "Home")[:2] == ["Area: West", "Listings: 7"]
    assert "Homes taken in 1,000 dwellings" in report.chart_texts("Map of wards")
    assert report.undrawn() == []


def test_the_report_gives_a_rules_effect_with_its_interval(answers, open_report, tmp_path):
    with published_file(answers) as marts:
        marts.execute("create temp view mart_rule_effects as from marts.mart_rule_effects where rule = 'planted'")
        write_report(lambda: compose(marts, host_names=False), tmp_path / "report.html")
    where = "where rule = 'planted' and measure = 'supply' and month_number > 0"
    ((effect, low, high),) = rows(answers, f"select effect, effect_low, effect_high from mart_rule_effects {where}")
    report = open_report(tmp_path / "report.html", "city=ruled")
    title = "planted: listings that stayed"
    assert report.headline(title) == "Listings that stayed fell against the comparison: planted"
    shown = re.search(r"(-[\d.]+)% \(95% interval (\S+)% to (\S+)%\)", report.text(title)).groups()
    assert [Decimal(number) / 100 for number in shown] == pytest.approx([effect, low, high], abs=Decimal("0.0005"))
    assert "the number of listings that stayed fell by more than chance" in report.text(title)
