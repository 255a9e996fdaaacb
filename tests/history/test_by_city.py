"""A build that leaves the cities without new loads alone publishes what a whole build would."""

import pytest

from moonmart import BuildFailed, Mart, sql
from moonmart.subjects.airbnb.sample import write_sample
from tests.airbnb import markets
from tests.airbnb.test_market import write_town as write_rich_town
from tests.history.stories import cities_built_alone, copy_of, write_town
from tests.support import all_marts, listing, review, rows, write, write_scrape

ODD = "L'Île {{ 1 }}; \\ 🏠"
SETTINGS = """
[[airbnb.cities.synthetic-lunaport.rules]]
name = "Permits"
date = 2024-11-01
compare_with = { city = "synthetic-selene-bay" }

[[airbnb.cities.troubled.night_caps]]
nights = 30
"""


@pytest.fixture(scope="module")
def two_cities(tmp_path_factory):
    root, ids = tmp_path_factory.mktemp("cities"), range(100, 400)
    listings = [listing(id, price="$90000.00" if id == 100 else "$80.00", number_of_reviews=1) for id in ids]
    reviews = [review(id, id, "2023-05-05", f"A great stay at {id}") for id in ids]
    mart = Mart("airbnb", root / "workspace")
    mart.run(write_scrape(root, "large", "2024-01-01", listings=listings, reviews=reviews), write_town(root, 2))
    return mart


@pytest.fixture
def mart(two_cities, tmp_path):
    """The town's listings and reviews have ids that the large city has too."""
    return copy_of(two_cities, tmp_path / "workspace")


@pytest.fixture(scope="module")
def grown(two_cities, tmp_path_factory):
    """A workspace and its last build, which added a scrape of the town, and a village, to meddled rows."""
    root = tmp_path_factory.mktemp("grown")
    mart = copy_of(two_cities, root / "workspace")
    meddle(mart, "update marts.dim_listings_cleansed set listing_name = 'Meddled'")
    return mart, mart.run(write_town(root, 3), write_village(root, "Qzxjvk")).build


def write_village(root, listing_name):
    return write_scrape(root, "village", "2024-01-01", listings=[listing(1, name=listing_name)])


def meddle(mart, statement):
    """Behind moonmart's back, so that the fingerprint stays."""
    with sql.connect(mart.workspace.working("airbnb")) as connection:
        connection.execute(statement)


def test_new_and_late_scrapes_of_some_cities_give_the_marts_and_warnings_of_a_whole_build(tmp_path):
    write_sample(tmp_path / "sample")
    first, *middle, last = sorted((tmp_path / "sample/synthetic-selene-bay").iterdir())
    mart = Mart("airbnb", tmp_path / "workspace")
    write(mart.workspace.settings_file, SETTINGS)
    mart.run(tmp_path / "sample/synthetic-lunaport", *middle[1:])
    before = all_marts(mart)

    write_rich_town(tmp_path / "new")
    (tmp_path / "new/town/2024-06-01/register.csv").unlink()
    markets.write_troubled(tmp_path / "new")
    mart.load(write_town(tmp_path, 3), city=ODD)
    warnings = mart.run(first, middle[0], last, tmp_path / "new").build.warnings
    assert cities_built_alone(mart) == sorted([ODD, "synthetic-selene-bay", "town", "troubled"])
    after = all_marts(mart)
    assert [name for name in after if after[name] == before[name]] == ["fct_listing_areas", "mart_break_even"]

    report = mart.workspace.report("airbnb")
    patched = report.read_bytes()  # It took the rows of the city without new scrapes from the report before.
    report.unlink()
    assert mart.report().read_bytes() == patched

    assert sorted(mart.build(full_refresh=True).build.warnings) == sorted(warnings)
    assert cities_built_alone(mart) is None
    assert all_marts(mart) == after


def test_another_citys_rows_are_neither_built_nor_published_again_and_its_warning_stays(grown, tmp_path):
    mart, build = copy_of(grown[0], tmp_path / "workspace"), grown[1]
    assert mart.query(
        "select distinct city from dim_listings_cleansed where listing_name = 'Meddled'", working=True
    ).rows == [("large",)]
    assert rows(mart, "from dim_listings_cleansed where listing_name = 'Meddled'") == []
    assert any("prices_are_plausible found 1 row" in warning for warning in build.warnings)

    mart.rollback()
    assert rows(mart, "select count(*) from dim_scrapes") == [(2,)]
    mart.build()  # What is published now lacks the last two scrapes, although the models have them.
    assert cities_built_alone(mart) == []
    assert rows(mart, "select count(*) from dim_scrapes") == [(4,)]


def test_a_due_citys_fault_fails_its_test_and_the_next_build_is_whole(mart, tmp_path):
    mart.load(write_town(tmp_path, 3))
    meddle(mart, "insert into raw.amenity_lists values (1, 'Sauna'), (1, 'Sauna')")
    meddle(mart, "update raw.scrape_listings set amenities_key = 1")
    with pytest.raises(BuildFailed, match="fct_listing_amenities_key: 21 rows"):
        mart.build()
    assert cities_built_alone(mart) == ["town"]
    with pytest.raises(BuildFailed, match="fct_listing_amenities_key: 321 rows"):
        mart.build()


def test_a_corrected_files_texts_are_nowhere_in_the_published_file(grown, tmp_path):
    mart = copy_of(grown[0], tmp_path / "workspace")
    published = mart.published().path
    assert b"Qzxjvk" in published.read_bytes()
    mart.run(write_village(tmp_path, "Flat"))
    assert b"Qzxjvk" not in published.read_bytes()


def test_a_hook_or_a_parent_of_the_users_makes_every_build_whole(mart):
    manifest = mart.manifest()
    assert manifest.is_as_bundled()
    nodes, children = manifest.document["nodes"], manifest.document["child_map"]
    nodes["model.mine.own"] = nodes["model.airbnb.dim_cities"] | {"package_name": "mine"}
    children["model.airbnb.dim_cities"].append("model.mine.own")
    assert manifest.is_as_bundled()

    children["model.mine.own"] = ["model.airbnb.mart_supply"]
    assert not manifest.is_as_bundled()
    del children["model.mine.own"]
    nodes["model.airbnb.mart_supply"]["config"]["post-hook"] = [{"sql": "delete from {{ this }}"}]
    assert not manifest.is_as_bundled()


def test_an_edited_model_may_compare_cities(mart, tmp_path):
    model = mart.workspace.dbt_project("airbnb") / "models/marts/reviews/mart_review_languages.sql"
    write(model, model.read_text().replace("count(*) as", "cast(sum(count(*)) over () as bigint) as"))
    mart.build()
    mart.run(write_town(tmp_path, 3))
    assert rows(mart, "select distinct review_count from mart_review_languages") == [(321,)]
