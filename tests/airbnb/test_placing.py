"""Which city, date and scrape a file is taken for."""

import pytest

from moonmart import Refused
from tests.support import listing, review, summary_listing, working, write, write_scrape

DETAILED = [listing(1, last_scraped="2024-03-02"), listing(2, last_scraped="2024-03-01")]
SUMMARY = [summary_listing(1, last_review="2024-02-28"), summary_listing(2, last_review="")]
REVIEWS = [review(1, 1, "2024-01-01")]


def scrapes(mart):
    return working(mart, "select city, scrape_date::text, has_summary_listings from raw.scrapes order by all")


def test_a_tree_gives_city_and_date_and_columns_give_the_kind(mart, tmp_path):
    write(tmp_path / "in/berlin/2024-03-05/data/a.csv.gz", DETAILED)
    write(tmp_path / "in/berlin/2024-03-05/visualisations/b.csv", SUMMARY)
    write(tmp_path / "in/potsdam/2023-01-01/reviews.csv", SUMMARY)
    write(tmp_path / "in/potsdam/2023-01-01/notes.csv", "a,b\n1,2\n")
    mart.load(tmp_path / "in")
    assert scrapes(mart) == [("berlin", "2024-03-05", False), ("potsdam", "2023-01-01", True)]


@pytest.mark.parametrize("folder", ["berlin", "Downloads/2024-03-01"])
def test_a_folder_is_no_city_unless_the_path_has_that_shape(mart, tmp_path, folder):
    with pytest.raises(Refused, match="--city"):
        mart.load(write(tmp_path / folder / "listings.csv", DETAILED))


def test_the_date_is_the_earliest_last_scraped(mart, told, tmp_path):
    mart.load(write(tmp_path / "a/l.csv", DETAILED), write(tmp_path / "b/r.csv", REVIEWS), city="berlin")
    assert "berlin 2024-03-01 (date from last_scraped): loaded listings (2 rows), reviews (1 row)" in told.text


def test_reviews_alone_need_a_date(mart, tmp_path):
    with pytest.raises(Refused, match="--date"):
        mart.load(write(tmp_path / "reviews.csv", REVIEWS), city="berlin")


@pytest.mark.parametrize("order", [1, -1])
def test_a_summary_with_the_ids_of_a_nearby_scrape_is_that_scrape(mart, tmp_path, order):
    for path in [write(tmp_path / "a.csv", SUMMARY), write(tmp_path / "b.csv", DETAILED)][::order]:
        mart.load(path, city="berlin")
    assert scrapes(mart) == [("berlin", "2024-03-01", False)]


def test_a_summary_with_other_ids_is_a_scrape_of_its_own(mart, tmp_path):
    mart.load(write(tmp_path / "a/l.csv", SUMMARY[:1]), write(tmp_path / "b/l.csv", DETAILED), city="berlin")
    assert scrapes(mart) == [("berlin", "2024-02-28", True), ("berlin", "2024-03-01", False)]


def test_listings_far_from_the_city_are_refused(mart, tmp_path):
    mart.load(write_scrape(tmp_path, "berlin", "2024-01-01", listings=DETAILED))
    hamburg = [listing(9, latitude=53.55, longitude=9.99)]
    with pytest.raises(Refused, match=r"25\d km from those of berlin"):
        mart.load(write_scrape(tmp_path, "berlin", "2024-06-01", listings=hamburg))


def test_two_spellings_of_a_name_are_one_city(mart, tmp_path):
    mart.load(write_scrape(tmp_path, "new-york", "2024-01-01", listings=DETAILED))
    mart.load(write(tmp_path / "l.csv", DETAILED), city="New York")
    assert {city for city, _, _ in scrapes(mart)} == {"new-york"}


def test_other_bytes_supersede_aloud_and_the_same_change_nothing(mart, told, tmp_path):
    for rows in (DETAILED[:1], DETAILED[:1], DETAILED):
        mart.load(write_scrape(tmp_path, "berlin", "2024-03-01", listings=rows))
    assert [(entry.row_count, entry.status) for entry in mart.status().loads] == [(1, "superseded"), (2, "loaded")]
    assert (told.text.count("already loaded"), told.text.count("is a correction")) == (1, 1)


def test_two_different_listings_files_in_one_scrape_are_refused_and_copies_are_not(mart, tmp_path):
    folder = write_scrape(tmp_path, "berlin", "2024-03-01", listings=DETAILED, other=DETAILED[:1])
    with pytest.raises(Refused, match="both listings, and they differ"):
        mart.load(folder)
    mart.load(folder / "listings.csv", write(folder / "listings.csv.gz", DETAILED))
    assert len(mart.status().loads) == 1


def test_zone_and_currency_follow_the_coordinates_and_the_date_unless_set(mart, tmp_path):
    write(mart.workspace.settings_file, '[airbnb.cities.Set]\ntime_zone = "Asia/Tokyo"\ncurrency = "USD"')
    for city, day in [("split", "2022-06-01"), ("split", "2023-06-01"), ("set", "2023-06-01")]:
        mart.load(write_scrape(tmp_path, city, day, listings=[listing(1, latitude=43.5151, longitude=16.4502)]))
    found = (
        "select city, s.currency, time_zone from raw.scrapes s join raw.cities using (city) order by city, scrape_date"
    )
    assert working(mart, found) == [
        ("set", "USD", "Asia/Tokyo"),
        ("split", "HRK", "Europe/Zagreb"),
        ("split", "EUR", "Europe/Zagreb"),
    ]


def test_a_city_with_many_scrapes_gets_one_line(mart, told, tmp_path):
    for city, months in (("berlin", 4), ("bonn", 1)):
        for month in range(1, months + 1):
            write_scrape(tmp_path / "tree", city, f"2024-0{month}-01", listings=[listing(month)])
    mart.load(tmp_path / "tree")
    mart.load(tmp_path / "tree")
    assert told.text.splitlines() == [
        "berlin: loaded 4 scrapes, from 2024-01-01 to 2024-04-01.",
        "bonn 2024-01-01: loaded listings (1 row).",
        "berlin: 4 scrapes were already loaded.",
        "bonn 2024-01-01: already loaded.",
    ]
