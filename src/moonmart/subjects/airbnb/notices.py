"""What the user should know about a finished build."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import tomlkit

from moonmart.messages import counted, excerpt
from moonmart.names import fold
from moonmart.store.ledger import Entry
from moonmart.subjects.airbnb import catalogue
from moonmart.subjects.airbnb.settings import AirbnbSettings
from moonmart.targets.protocol import Target


def of_build(entries: Sequence[Entry], settings: AirbnbSettings, target: Target) -> list[str]:
    return [
        *_partial(settings, target),
        *_faults(target),
        *_registers(target),
        *_areas(target),
        *_cities(entries, settings, target),
    ]


def _partial(settings: AirbnbSettings, target: Target) -> Iterator[str]:
    query = "select city, scrape_date, listing_count, expected_listing_count from {} where is_partial order by 1, 2"
    for city, day, count, expected in target.select("marts", "dim_scrapes", query).rows:
        if day not in settings.city(city).scrapes:
            yield (
                f"{city} {day} is a partial scrape, with {counted(count, 'listing')} against {expected:,} before it. "
                "Absence from it ends nothing, and trends leave it out. If the market really shrank, set "
                f'is_partial = false under [{_section(city)}.scrapes."{day}"] in moonmart.toml.'
            )


def _faults(target: Target) -> Iterator[str]:
    query = "select city, scrape_date, faults from {} where faults is not null order by 1, 2"
    for city, scrapes in groupby(target.select("marts", "dim_scrapes", query).rows, itemgetter(0)):
        found = list(scrapes)
        lines = [f"{city} {day}: {faults}" for _, day, faults in found]
        summary = (
            f"{len(lines):,} scrapes of {city}, between {found[0][1]} and {found[-1][1]}, have faults, such as a "
            "lost column. Broken values count as unknown, and the report marks these scrapes."
        )
        yield "\n    ".join([summary, *lines]) if len(lines) > 1 else lines[0]


def _registers(target: Target) -> Iterator[str]:
    query = (
        "select city, scrape_date, in_register_count, lapsed_in_register_count, licensed_count from {} "
        "where segment = 'city' and in_register_count is not null and not is_partial order by 1, 2"
    )
    latest = {city: counts for city, *counts in target.select("marts", "mart_licences", query).rows}
    for city, (day, current, lapsed, licensed) in latest.items():
        share = (current + lapsed) / max(licensed, 1)
        yield (
            f"The register of {city} has {current + lapsed:,} of the {counted(licensed, 'listing')} that gave a "
            f"licence on {day} ({share:.0%})."
            + (f" For {lapsed:,} of them, its entry had expired or was not in force." if lapsed else "")
            + (" Check that it is this city's, and that it writes numbers as hosts do." if share < 0.5 else "")
        )


def _areas(target: Target) -> Iterator[str]:
    unmatched: dict[tuple[str, str, bool], list[str]] = {}
    query = "select city, area_set, is_area, area from {} where is_unmatched order by 1, 2, 3, 4"
    for city, area_set, is_area, area in target.select("intermediate", "int_areas", query).rows:
        unmatched.setdefault((city, area_set, is_area), []).append(area)
    for (city, area_set, is_area), found in unmatched.items():
        trouble = "No dwellings are given for these" if is_area else "The dwellings of these match none of the"
        yield f"{trouble} {area_set} of {city}: {excerpt(', '.join(found), 2000)}."
    query = "select distinct city, area_set from {} where area = '(outside)' and listing_share > 0.5 order by 1, 2"
    for city, area_set in target.select("marts", "mart_areas", query).rows:
        yield f"Most of {city}'s listings lie outside its {area_set}. Check that these are the right areas."


def _cities(entries: Sequence[Entry], settings: AirbnbSettings, target: Target) -> Iterator[str]:
    cities = [city for (city,) in target.select("marts", "dim_cities", "select city from {}").rows]
    zones = catalogue.time_zones(entries, settings)
    if settings.feed.city in cities:
        zones.setdefault(settings.feed.city, catalogue.feed_time_zone(settings))
    for city, zone in sorted(zones.items()):
        if zone is None:
            yield (
                f"{city} has no coordinates, so its time zone is taken as UTC and its currency is unknown. Set "
                f"time_zone under [{_section(city)}] in moonmart.toml."
            )
    for city in settings.cities:
        if fold(city) not in map(fold, [*cities, *zones]):
            yield f"moonmart.toml has settings for {city}, but no city of that name is loaded."


def _section(city: str) -> str:
    return f"airbnb.cities.{tomlkit.key(city).as_string()}"
