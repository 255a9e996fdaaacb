"""Airbnb, as the core sees it."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from pathlib import Path

import tomlkit

from moonmart.errors import Refused
from moonmart.ingest.ledger import Entry
from moonmart.ingest.raw import RawTable
from moonmart.ingest.reading import Reader, Reading
from moonmart.ingest.source import Source
from moonmart.messages import counted
from moonmart.names import fold
from moonmart.report.model import Report, ReportOptions
from moonmart.session import Session
from moonmart.sql import Connection
from moonmart.subjects.airbnb import catalogue, feed, layouts, loading, paths, readers, tables
from moonmart.subjects.airbnb.sentiment.scoring import score_new_texts, scorer_name
from moonmart.subjects.airbnb.settings import AirbnbSettings
from moonmart.subjects.base import Freshness, Request, Subject


class Airbnb(Subject[AirbnbSettings]):
    name = "airbnb"
    settings_model = AirbnbSettings
    raw_tables = tables.ALL
    example = ("dim_listings_cleansed", "city")
    options = frozenset({"city", "date"})
    irreplaceable = (
        *(table.relation for table in tables.FEED.values()),
        *(f"snapshots.{name}" for name in (*tables.FEED_HISTORY.values(), "snapshot_sizes")),
    )
    first_window_date = date(2008, 1, 1)  # The year of Airbnb's founding.

    def load(self, session: Session[AirbnbSettings], request: Request) -> None:
        loading.load(session, request)

    def read(self, reader: Reader, source: Source, kind: str) -> Reading:
        return readers.read(reader, source, kind)

    def write_sample(self, folder: Path) -> Request:
        from moonmart.subjects.airbnb.sample import write_sample

        write_sample(folder)
        return Request([str(folder)])

    def prepare(self, session: Session[AirbnbSettings]) -> None:
        if feed.is_in_use(session):
            feed.refuse_mixing(session, session.settings.feed.city)
        entries, warehouse = session.ledger.current, session.warehouse
        scrapes = list(catalogue.scrapes(entries, session.settings))
        with warehouse.transaction():
            warehouse.replace_rows(tables.SCRAPES, scrapes)
            warehouse.replace_rows(tables.CITIES, catalogue.cities(scrapes, entries, session.settings))
            warehouse.replace_rows(tables.NIGHT_CAPS, catalogue.night_caps(entries, session.settings))
        score_new_texts(warehouse, session.settings.sentiment, session.out)

    def report(self, marts: Connection, options: ReportOptions) -> Report:
        from moonmart.subjects.airbnb.report.page import report

        return report(marts, options)

    def fingerprint(self, session: Session[AirbnbSettings]) -> object:
        return scorer_name(session.settings.sentiment)

    def inputs_by_date(self, session: Session[AirbnbSettings]) -> Mapping[str, str]:
        if feed.is_in_use(session):
            return {}  # Its rows are in the same marts, under a date that moves.
        found = session.warehouse.query(
            """
            select scrape_date::varchar, md5(list([scrapes::varchar, cities::varchar, caps] order by city)::varchar)
            from raw.scrapes as scrapes
            join raw.cities as cities using (city)
            left join (select city, list(cap order by cap)::varchar as caps from raw.night_caps as cap group by city)
                using (city)
            where not is_feed
            group by scrape_date
            """
        )
        return dict(found.rows)

    def overwriting_load(self, session: Session[AirbnbSettings], table: RawTable) -> Entry | None:
        return next((entry for entry in session.ledger.current if tables.FEED.get(entry.kind) is table), None)

    def before_overwriting(self, session: Session[AirbnbSettings], overwritten: Sequence[RawTable]) -> None:
        feed.capture(session, session.site, [kind for kind, table in tables.FEED.items() if table in overwritten])

    def dbt_vars(self, settings: AirbnbSettings) -> Mapping[str, object]:
        return {"feed_snapshot_strategy": settings.feed.snapshot_strategy, **settings.freshness.model_dump()}

    def drop_of(self, parts: tuple[str, ...]) -> tuple[str, ...]:
        if (place := paths.place_of(parts)).date:
            return place.folder
        return parts if parts[-1].lower().endswith(".zip") else place.folder or parts[:1]

    def freshness(self, session: Session[AirbnbSettings]) -> Sequence[Freshness]:
        limits = session.settings.freshness
        scrapes = session.warehouse.query(
            "select city, max(scrape_date)::timestamp from raw.scrapes where listings_load_id is not null "
            "group by all order by all"
        )
        reviews = session.site.query(f"select max(date) from {session.site.relation('raw', 'raw_reviews')}")
        days = timedelta(limits.scrape_warn_after_days), timedelta(limits.scrape_error_after_days)
        hours = timedelta(hours=limits.feed_warn_after_hours), timedelta(hours=limits.feed_error_after_hours)
        return [
            *(Freshness(f"scrapes of {city}", newest, *days) for city, newest in scrapes.rows),
            *(Freshness("feed reviews", newest, *hours) for (newest,) in reviews.rows if newest),
        ]

    def notices(self, session: Session[AirbnbSettings]) -> Sequence[str]:
        settings = session.settings
        partial = session.site.query(
            "select city, scrape_date, listing_count, expected_listing_count "
            f"from {session.site.relation('marts', 'dim_scrapes')} where is_partial order by city, scrape_date"
        )
        zones = catalogue.time_zones(session.ledger.current, settings)
        if feed.is_in_use(session):
            zones[settings.feed.city] = catalogue.feed_time_zone(settings)
        return [
            *(
                f"{city} {day} is a partial scrape, with {counted(count, 'listing')} against {expected:,} before "
                "it. Absence from it ends nothing, and trends leave it out. If the market really shrank, set "
                "is_partial = false "
                f'under [airbnb.cities.{tomlkit.key(city).as_string()}.scrapes."{day}"] in moonmart.toml.'
                for city, day, count, expected in partial.rows
                if day not in settings.city(city).scrapes
            ),
            *(
                f"{city} has no coordinates, so its time zone is taken as UTC and its currency is unknown. Set "
                f"time_zone under [airbnb.cities.{tomlkit.key(city).as_string()}] in moonmart.toml."
                for city, zone in sorted(zones.items())
                if zone is None
            ),
            *(
                f"moonmart.toml has settings for {city}, but no city of that name is loaded."
                for city in settings.cities
                if fold(city) not in map(fold, zones)
            ),
        ]

    def dates(self, entries: Sequence[Entry]) -> Mapping[str, date | None]:
        return catalogue.dates(entries)

    def forget(self, session: Session[AirbnbSettings], entries: Sequence[Entry]) -> None:
        if any(entry.kind in layouts.FEED_KINDS for entry in entries):
            raise Refused(
                "A feed load cannot be forgotten: its history cannot be rebuilt, so nothing is taken out of it.\n"
                "Load the right file over it."
            )
        session.remove(entries)
        session.warehouse.query(
            "delete from raw.review_texts where text_key not in "
            "(select text_key from raw.scrape_reviews where text_key is not null)"
        )


SUBJECT = Airbnb()
