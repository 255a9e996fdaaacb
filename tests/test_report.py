"""The page that every subject's report fills, in a browser. Its rows are written here, so nothing is built."""

import csv
import io
import struct
from dataclasses import replace
from datetime import date
from xml.etree import ElementTree

import pytest
import shapely

from moonmart.report import charts, maps, theme
from moonmart.report.model import Control, Panel, Parts, Report, ReportSection, Sentence, Table, Value
from moonmart.report.page import write_report
from moonmart.sql import Rows

DAYS = [date(2022, 1, 5), date(2023, 3, 1), date(2024, 3, 9)]
PLAYS = [
    *(("oslo", day, "constructor", plays, None) for day, plays in zip(DAYS, (10, 40, 50), strict=True)),
    *(("oslo", day, '=1+1 & "Co"', 1000, None) for day in DAYS),
    ("rome", DAYS[0], "Verdi", 7, None),
]
DAY, COUNT = Value("Day", "day", "date"), Value("Plays", "plays")


def compose():
    verdicts = [Sentence("verdicts", ["Plays are {change:rise}"]), Sentence("verdicts", ["{plays} {plays|play|plays}"])]
    words = ["**Share: {won/played:percent}.**", ("That is {change:signed}.", "Nothing came before.")]
    line = charts.trend([DAY, Value("Fault", "fault", "text")], {"Plays": "datum.plays"}, "Plays")
    bars = charts.ranking(Value("Artist", "artist", "text"), COUNT)
    over_time = Panel("Over time", "By day.", "plays", "One day is no trend.", line, across=["day"], min_rows=2)
    first = [
        Panel("In short", "", "plays", "None.", sentences=[Sentence("verdicts", words)]),
        replace(over_time, headline=verdicts, period=DAY, method="Counting"),
        Panel("Artists", "By plays.", "plays", "None.", bars, across=["artist"], is_wide=True),
    ]
    so_far = replace(over_time, title="So far", across=[], up_to="day", period=DAY)
    more = [replace(so_far, otherwise=Panel("One day", "", "plays", "", columns=[DAY, COUNT]))]
    faults = [Panel(title, "", "plays", "Nothing failed.", columns=[COUNT], needs="fault") for title in "ABC"]
    days = [
        Panel(f"Days {n}", "", "plays", "None.", columns=[DAY, COUNT], across=["day"], is_wide=True) for n in "1234"
    ]
    controls = [
        Control("city", "City", "plays"),
        Control("day", "Day", "plays", key="on", is_period=True),
        Control("artist", "Artist", "plays", all_label="All artists"),
    ]
    rows = Rows(("city", "day", "artist", "plays", "fault"), PLAYS)
    changes = [
        ("oslo", DAYS[0], 1010, None, 77, 143),
        ("oslo", DAYS[2], 1050, 0.25, 1, 2),
        ("rome", DAYS[0], 1, None, 1, 1),
    ]
    tables = {
        "plays": Table(rows),
        "verdicts": Table(Rows(("city", "day", "plays", "change", "won", "played"), changes)),
    }
    sections = [
        ReportSection("Findings", first, more),
        ReportSection("Faults", faults),
        ReportSection("Which days were busy?", days, label="Days"),
    ]
    methods = {"Counting": "Each play counts once.", "Unused": "No panel links to this."}
    return Report(
        "Plays in {city}, {day}", "Plays", "Data: the radio.", controls, tables, sections, rows, None, methods
    )


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_report(compose, folder / "plays.html")
    return folder / "plays.html"


def test_a_link_keeps_the_view_and_no_filter_is_dropped_silently(path, open_report):
    report = open_report(path)
    assert "Share: 53.8%. Nothing came before." in report.text("In short")
    assert report.headline("Over time") == "1,010 plays"
    assert report.reasons().split() == ["Faults", "Nothing", "failed."]
    report.choose(artist="constructor", day="2024-03-09")
    address = report.page.url.split("#")[1]
    assert address == "city=oslo&on=2024-03-09&artist=constructor"

    shared = open_report(path, address)
    assert shared.heading() == "Plays in oslo, 2024-03-09: constructor"
    assert "Share: 50.0%. That is +25.0%. Not filtered by artist." in shared.text("In short")
    assert shared.headline("Over time") == "Plays are up 25.0%"
    assert "Not filtered by artist." in shared.text("Artists")
    assert "Not filtered by day." in shared.text("Over time")
    shared.choose(city="rome")
    assert "Artist: there is no “constructor” here, so this shows All artists." in shared.page.inner_text("#dropped")
    assert "Over time: One day is no trend." in shared.reasons()
    shared.page.go_back()
    shared.page.get_by_role("heading", name="Plays in oslo, 2024-03-09: constructor").wait_for()


def test_using_a_filter_leaves_the_page_where_it_is(path, open_report):
    report = open_report(path)
    report.page.evaluate("scrollTo(0, 700)")
    report.page.focus("select[name=day]")
    report.page.keyboard.press("ArrowDown")
    report.choose()
    assert (report.heading(), report.page.evaluate("scrollY")) == ("Plays in oslo, 2023-03-01", 700)


def test_folded_panels_are_drawn_when_opened_and_stay_open(path, open_report):
    report = open_report(path, "on=2023-03-01")
    assert report.chart_texts("So far") == []
    report.page.get_by_text("More: So far").click()
    report.panel("So far").locator("svg").wait_for()
    assert "oslo, 5 Jan 2022 to 1 Mar 2023" in report.text("So far")
    assert report.press("So far", "End") == ["Day: 1 Mar 2023", "Plays: 1,040"]
    report.choose(day="2022-01-05", artist="constructor")
    assert (report.panel("So far").count(), report.panel("One day").is_visible()) == (0, True)


def test_a_phone_has_the_sections_and_filters_at_hand_and_a_link_points_at_a_section(path, open_report):
    def is_on_screen(page, text):
        top = page.get_by_role("heading", name=text).bounding_box()["y"]
        return page.locator("#bar").bounding_box()["height"] <= top < 500

    report = open_report(path, "artist=constructor&section=days", viewport={"width": 390, "height": 500})
    page = report.page
    assert is_on_screen(page, "Which days were busy?")
    page.get_by_role("button", name="Filters").click()
    page.select_option("select[name=day]", "2024-03-09")
    page.get_by_role("button", name="Sections").click()
    page.get_by_role("link", name="Findings").click()
    page.wait_for_function("() => document.activeElement.dataset.key === 'findings'")
    assert page.url.endswith("#city=oslo&on=2024-03-09&artist=constructor&section=findings")
    assert is_on_screen(page, "Findings")
    page.get_by_role("link", name="Method: Counting").click()
    page.wait_for_function("() => document.activeElement.dataset.key === 'method-counting'")
    assert page.inner_text(".methods").split() == ["Counting", "Each", "play", "counts", "once."]


def test_values_are_read_by_keyboard_pointer_and_finger(path, open_report):
    report = open_report(path, has_touch=True, viewport={"width": 390, "height": 800})
    assert report.press("Over time", "ArrowRight", "ArrowRight") == ["Day: 1 Mar 2023", "Plays: 1,040"]
    assert report.press("Over time", "End") == ["Day: 9 Mar 2024", "Plays: 1,050"]
    assert report.press("Over time", "Escape") == []
    report.panel("Artists").locator("svg text", has_text="constructor").wait_for()
    report.panel("Artists").locator(".mark-text.role-mark text", has_text="1,000").hover()
    assert report.tip("Artists") == ['Artist: =1+1 & "Co"', "Plays: 1,000"]
    report.panel("Artists").locator(".mark-text.role-mark text", has_text="10").tap()
    assert report.tip("Artists") == ["Artist: constructor", "Plays: 10"]
    assert report.cut_off() == []


def test_downloads_say_what_they_show_and_where_it_is_from(path, open_report):
    report = open_report(path, "artist=constructor", color_scheme="dark")

    def table(title):
        return list(csv.reader(io.StringIO(report.save(title, "CSV").decode("utf-8-sig"))))

    source = "Data: the radio. Made with moonmart."
    about = ["Artists", "oslo, 2022-01-05", "Not filtered by artist. By plays.", source]
    assert table("Artists") == [
        ["Artist", "Plays", "Title", "View", "Notes", "Source"],
        ['\'=1+1 & "Co"', "1000", *about],
        ["constructor", "10", *about],
    ]
    assert [row[:2] for row in table("Over time")[1:]] == [
        ["2022-01-05", "10"],
        ["2023-03-01", "40"],
        ["2024-03-09", "50"],
    ]
    svg = report.save("Over time", "SVG")
    picture = ElementTree.fromstring(svg)
    assert {"1,010 plays", "Over time. oslo, constructor, 5 Jan 2022 to 9 Mar 2024", source} <= set(picture.itertext())
    assert charts.BLUE.encode() in svg
    assert charts.BLUE not in report.panel("Over time").inner_html()
    png = report.save("Over time", "PNG")
    assert struct.unpack(">4s8xII", png[:4] + png[8:24]) == (b"\x89PNG", 2400, 3 * int(picture.get("height")))


def test_a_map_names_its_places_and_tells_none_from_unknown(tmp_path, open_report):
    # Four squares of a tenth of a degree, and two specks so close together that their names must move apart.
    rates = {"Full": 40.0, "Empty": 0.0, "Uncounted": None, "Speck A": 39.0, "Speck B": 37.5}
    names = ["Full", "Empty", "Uncounted", "Unlisted", "Speck A", "Speck B"]
    squares = [shapely.box(n / 10, 0, (n + 1) / 10, 0.1) for n in range(4)]
    specks = [shapely.box(0.2 + n / 200, -0.05, 0.204 + n / 200, -0.046) for n in range(2)]
    rows = Rows(("ward", "rate", "key"), [(*rate, "In 1,000") for rate in rates.items()])
    tables = {"wards": Table(rows), "shapes": Table(Rows(maps.OUTLINE_COLUMNS, maps.outlines(names, squares + specks)))}
    chart = maps.shaded("shapes", [Value("Ward", "ward", "text"), Value("Rate", "rate")], "rate", "key")
    sections = [ReportSection("Where?", [Panel("Map", "", "wards", "", chart, other_tables=["shapes"])])]
    write_report(lambda: Report("Wards", "Wards", "", (), tables, sections, rows), tmp_path / "map.html")

    report = open_report(tmp_path / "map.html", viewport={"width": 390, "height": 800})
    # The map is 0.4 degrees, or 44 km, wide.
    wanted = {"Full40", "Speck A39", "Speck B37.5", "In 1,000", "None", "Unknown", "10 km"}
    assert wanted <= set(report.chart_texts("Map"))
    assert (report.cut_off(), report.overlaps()) == ([], [])
    shapes = report.panel("Map").locator(".mark-shape path")
    fills = dict(shapes.evaluate_all("all => all.map((p) => [p.__data__.datum.ward ?? '', p.getAttribute('fill')])"))
    assert [fills[name] for name in ("Full", "Empty", "Unlisted")] == [theme.SHADES[-1], theme.CARD, theme.CARD]
    assert fills["Uncounted"].startswith("url(")


def test_axe_finds_nothing_serious(path, open_report):
    assert open_report(path, "artist=nobody").serious_faults() == []


def test_a_part_is_taken_from_the_last_page_unless_its_digest_differs_or_it_is_damaged(tmp_path):
    path, asked = tmp_path / "parts.html", []
    places = Table(Rows(("city",), [("oslo",), ("rome",)]))

    def write_with(**plays):
        def tables(cities):
            asked.append(cities)
            return {"plays": Table(Rows(("city", "plays"), [(city, plays[city]) for city in cities]))}

        parts = Parts({city: str(count) for city, count in plays.items()}, tables)
        shown = ((Control("city", "City", "places"),), {"places": places, "names": places}, [], places.rows)
        write_report(lambda: Report("", "", "", *shown, parts=parts), path)
        return path.read_text(encoding="utf-8")

    write_with(oslo=1, rome=1)
    patched = write_with(oslo=1, rome=2)
    path.write_text(patched.replace(">H4sI", ">H4sX"), encoding="utf-8")
    assert (write_with(oslo=1, rome=2), asked) == (patched, [["oslo", "rome"], ["rome"], ["oslo", "rome"]])
