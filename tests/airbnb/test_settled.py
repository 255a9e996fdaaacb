"""A `run` keeps earlier scrapes' rows only while nothing that they come from can have changed."""

from datetime import date

import pytest

from moonmart.session import Session
from moonmart.transform import settled
from tests.support import Told, listing, review, working, write, write_scrape

FIRST, SECOND, THIRD = date(2024, 1, 1), date(2024, 4, 1), date(2024, 7, 1)


def inputs(mart):
    session = Session(mart.workspace, mart.subject, Told())
    with session.locked():
        return mart.subject.inputs_by_date(session)


@pytest.fixture
def scrapes(mart, tmp_path):
    folders = [write_scrape(tmp_path, "town", day, listings=[listing(1)]) for day in (FIRST, SECOND)]
    mart.load(*folders)
    return folders


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        (f"town/{THIRD}/listings.csv", [listing(1)], THIRD),
        (f"town/{SECOND}/listings.csv", [listing(2)], SECOND),
        (f"town/{FIRST}/reviews.csv", [review(1, 1, "2020-01-01")], FIRST),
        ("town/2023-01-01/listings.csv", [listing(1)], date(2023, 1, 1)),
        ("register.csv", [{"licence": "1"}], FIRST),
    ],
)
def test_a_load_unsettles_its_date(mart, scrapes, tmp_path, path, content, expected):
    before = inputs(mart)
    mart.load(write(tmp_path / "more" / path, content), city="town")
    assert settled.first_unsettled(before, inputs(mart)) == expected


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("[airbnb.cities.town]\nreview_rate = 0.6", FIRST),
        ("[[airbnb.cities.town.night_caps]]\nnights = 30", FIRST),
        (f'[airbnb.cities.town.scrapes."{SECOND}"]\nis_partial = true', SECOND),
    ],
)
def test_a_setting_unsettles_the_dates_that_it_bears_on(mart, scrapes, settings, expected):
    before = inputs(mart)
    write(mart.workspace.settings_file, settings)
    mart.load(*scrapes)
    assert settled.first_unsettled(before, inputs(mart)) == expected


def test_nothing_is_settled_beside_a_feed(mart, scrapes):
    working(mart, "insert into raw_hosts (id) values (1)")
    assert inputs(mart) == {}


def test_any_other_write_unsettles_everything(mart, scrapes):
    session = Session(mart.workspace, mart.subject, Told())
    settled.note(session, noted := inputs(mart))
    mart.status()
    assert settled.recall(session) == noted
    working(mart, "update raw.scrape_listings set price = 1")
    assert settled.recall(session) == {}
