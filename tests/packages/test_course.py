"""Follows the page for people who come from the course."""

import json
import re

import pytest

from moonmart import Mart
from tests.packages.guides import follow
from tests.support import ROOT, rows, write

STAMPS = {"created_at": "2009-06-05T21:34:42Z", "updated_at": "2009-06-05T21:34:42Z"}
ROOMS = ["Entire home/apt", "Private room", "Shared room", "Hotel room"]
LISTINGS = [
    {"id": id, "name": "Flat", "room_type": room, "minimum_nights": 62, "host_id": 1, "price": "$90.00"} | STAMPS
    for id, room in enumerate(ROOMS, 3176)
]
REVIEWS = [
    {"listing_id": 3176, "date": date, "reviewer_name": "Bo", "comments": "A night", "sentiment": sentiment}
    for date, sentiment in [("2024-03-01", "positive"), ("2024-04-25", "negative")]
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    write(folder / "feed/listings.csv", LISTINGS)
    write(folder / "feed/hosts.csv", [{"id": 1, "name": "Kim", "is_superhost": "t"} | STAMPS])
    write(folder / "feed/reviews.csv", REVIEWS)
    return folder


def test_the_steps_work_and_each_name_that_the_page_gives_exists(home):
    assert follow("course.md", home) == []
    assert rows(Mart("airbnb", home / "warehouse"), "select count(*) from fct_reviews") == [(3,)]
    project = home / "warehouse/dbt/airbnb"
    results = json.loads((project / "target/run_results.json").read_bytes())["results"]
    assert [result["status"] for result in results if result["unique_id"].startswith("test.")] == ["pass"] * 7

    manifest = json.loads((project / "target/manifest.json").read_bytes())
    kinds = ("nodes", "sources", "macros", "exposures", "unit_tests")
    known = {item["name"].removeprefix("test_") for kind in kinds for item in manifest[kind].values()}
    table = [line.split("|") for line in (ROOT / "docs/guides/course.md").read_text(encoding="utf-8").splitlines()]
    named = {name for cells in table if len(cells) > 3 for name in re.findall(r"`(\w+)`", cells[2])}
    assert "mart_full_moon_reviews" in named
    assert named - known == set()
