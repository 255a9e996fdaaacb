"""Airbnb's raw tables. The dbt project's sources describe each column."""

from moonmart.ingest.raw import RawTable
from moonmart.subjects.airbnb import layouts

_LOAD = {"load_id": "varchar"}

LISTINGS = RawTable("scrape_listings", _LOAD | layouts.LISTINGS.sql_types)
REVIEWS = RawTable(
    "scrape_reviews", _LOAD | {"listing_id": "bigint", "id": "bigint", "date": "date", "text_key": "bigint"}
)
REVIEW_TEXTS = RawTable(
    "review_texts",
    {"text_key": "bigint", "reviewer_name": "varchar", "comments": "varchar"},
    identified_by=("text_key",),
    long_texts=("comments",),
)
REVIEW_SCORES = RawTable(
    "review_scores",
    {"text_key": "bigint", "scorer": "varchar", "language": "varchar", "sentiment": "varchar"},
    identified_by=("text_key", "scorer"),
)
CALENDAR = RawTable(
    "scrape_calendar_months",
    _LOAD | {"listing_id": "bigint", "month_start": "date", "nights": "bigint", "available_nights": "bigint"},
)
NEIGHBOURHOODS = RawTable("scrape_neighbourhoods", _LOAD | layouts.NEIGHBOURHOODS.sql_types | {"geometry": "varchar"})
REGISTER = RawTable("licence_register", _LOAD | layouts.REGISTER.sql_types)

FEED_LISTINGS = RawTable("raw_listings", layouts.FEED_LISTINGS.sql_types | {"price": "varchar"}, is_overwritten=True)
FEED_HOSTS = RawTable("raw_hosts", layouts.FEED_HOSTS.sql_types | {"is_superhost": "varchar"}, is_overwritten=True)
FEED_REVIEWS = RawTable("raw_reviews", layouts.FEED_REVIEWS.sql_types, is_overwritten=True)

# These follow from the ledger and the settings, and are written anew before each build.
SCRAPES = RawTable(
    "scrapes",
    {
        "city": "varchar",
        "scrape_date": "date",
        "listings_load_id": "varchar",
        "reviews_load_id": "varchar",
        "calendar_load_id": "varchar",
        "neighbourhoods_load_id": "varchar",
        "has_summary_listings": "boolean",
        "has_summary_reviews": "boolean",
        "has_price_quotes": "boolean",
        "currency": "varchar",
        "is_partial_override": "boolean",
        "reject_count": "bigint",
    },
)
CITIES = RawTable(
    "cities",
    {
        "city": "varchar",
        "is_feed": "boolean",
        "time_zone": "varchar",
        "currency": "varchar",
        "review_rate": "double",
        "lowest_review_rate": "double",
        "highest_review_rate": "double",
        "average_stay_nights": "double",
        "maximum_nights_a_year": "bigint",
        "has_licences": "boolean",
        "register_load_id": "varchar",
    },
)
NIGHT_CAPS = RawTable(
    "night_caps",
    {"city": "varchar", "district": "varchar", "nights": "bigint", "from_date": "date", "until_date": "date"},
)

FEED = {
    layouts.FEED_LISTINGS.kind: FEED_LISTINGS,
    layouts.FEED_HOSTS.kind: FEED_HOSTS,
    layouts.FEED_REVIEWS.kind: FEED_REVIEWS,
}
FEED_HISTORY = {
    layouts.FEED_LISTINGS.kind: "scd_raw_listings",
    layouts.FEED_HOSTS.kind: "scd_raw_hosts",
    layouts.FEED_REVIEWS.kind: "int_feed_reviews_kept",
}
"""The dbt node, in the `snapshots` schema, that remembers each feed table."""

ALL = (
    LISTINGS,
    REVIEWS,
    REVIEW_TEXTS,
    REVIEW_SCORES,
    CALENDAR,
    NEIGHBOURHOODS,
    REGISTER,
    *FEED.values(),
    SCRAPES,
    CITIES,
    NIGHT_CAPS,
)
