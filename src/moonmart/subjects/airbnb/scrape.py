"""Loads one scrape, or a city's licence register: settles its city and date, checks it, and commits its files."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from moonmart import names
from moonmart.errors import Refused
from moonmart.messages import counted
from moonmart.reading.reading import Reading
from moonmart.store.delivery import Delivery, Load
from moonmart.store.ledger import Entry, Ledger
from moonmart.store.store import Store
from moonmart.subjects.airbnb import catalogue, checks, feed, layouts, paths
from moonmart.subjects.airbnb.batch import Batch, ReadingCache
from moonmart.subjects.airbnb.settings import AirbnbSettings
from moonmart.subjects.airbnb.tally import Tally
from moonmart.subjects.airbnb.unplaced import NoCity
from moonmart.subjects.base import Deliveries, Request

DATES_AGREE_WITHIN_DAYS = 60
DAYS_WITHOUT_A_REVIEW = 365
"""A seasonal place may have no guests for months, but none goes without them for longer than this."""
_GIVEN = ("--date", "the path")


def load_scrape(
    batch: Batch, request: Request, settings: AirbnbSettings, readings: ReadingCache, tally: Tally
) -> Deliveries:
    store, out = readings.store, readings.intake.out
    source = batch.files[batch.leading] if batch.leading else batch.sources[0]
    city = _city(batch, request, settings, readings)
    day, date_source = _date(batch, request, readings, city)
    loads = [
        Load(file, city, day, kind, options, {"date_source": date_source, "division": None})
        for file, kind, options in (batch.job(kind, request.reading) for kind in batch.files)
    ]
    arriving = [(load, readings.of(batch, load.kind)) for load in loads if not store.ledger.has(load.load_id)]
    arriving = [(load, reading) for load, reading in arriving if reading.row_count or not load.options.only]
    if not arriving:
        tally.add(city, day, f"{city} {day}: already loaded.", is_new=False)
        return
    for load, reading in arriving:
        checks.location(store.ledger.of_subject, load, reading)
        if not request.replace:
            checks.shrinking(store.ledger.of_subject, load, reading, list(batch.files))
    checks.belonging(store, city, arriving)
    checks.boundaries(store, city, arriving)
    yield Delivery(arriving, replacing=_moved(store.ledger.of_subject, arriving, may_replace=request.replace))

    counts = ", ".join(f"{load.kind.replace('_', ' ')} ({counted(rows.row_count, 'row')})" for load, rows in arriving)
    if date_source in _GIVEN:
        tally.add(city, day, f"{city} {day}: loaded {counts}.", is_new=True)
    else:
        out.say(f"{city} {day} (date from {date_source}): loaded {counts}.")
    if (counts_as := catalogue.dates(store.ledger.of_subject.entries)[arriving[0][0].load_id]) != day:
        out.say(f"{city} {day} has the same listings as the scrape of {counts_as}, so it counts as that scrape.")
    if doubt := _doubt_about(day, readings.details(batch)):
        out.warn(f"{source.label} {doubt}. If {day} is wrong, `forget` it.")


def load_register(batch: Batch, request: Request, settings: AirbnbSettings, readings: ReadingCache) -> Deliveries:
    """A city has one register, which holds for all of its scrapes."""
    ((kind, source),) = batch.files.items()
    load, out = (
        Load(source, _city(batch, request, settings, readings), None, kind, request.reading),
        readings.intake.out,
    )
    if readings.store.ledger.has(load.load_id):
        out.say(f"The licence register of {load.scope}: already loaded.")
        return
    reading = readings.of(batch, kind)
    yield Delivery([(load, reading)])
    out.say(
        f"The licence register of {load.scope}: loaded {counted(reading.row_count, 'row')}. {reading.details['taken']}"
    )


def _city(batch: Batch, request: Request, settings: AirbnbSettings, readings: ReadingCache) -> str:
    store, label = readings.store, batch.sources[0].label
    given = request.options.get("city", batch.place.city)
    is_firm = "city" in request.options or paths.place_of(batch.sources[0].parts).city or batch.only
    if batch.leading and not (given and (is_firm or batch.is_meant)):
        holder = _city_of_listings(readings.of(batch, batch.leading), store)
        if holder and not batch.is_meant and names.fold(holder) != names.fold(given or ""):
            raise NoCity(label)  # A table made from a city's listings is neither a scrape of it nor another city.
        given = given or holder or readings.details(batch).get("city")
        if given is None:
            raise NoCity(label)
    if given is None:
        raise Refused(f"{label}: its path does not name a city.\nGive --city NAME, or use CITY/DATE folders.")
    city = names.settle(given, (e.scope for e in store.ledger.of_subject.current if e.kind not in layouts.FEED_KINDS))
    if names.fold(city) == names.fold(settings.feed.city) and feed.is_in_use(store.database):
        raise Refused(
            f"{label}: {city} comes from the feed, and a city cannot come from scrapes too.\n"
            f"Load the scrape under another name, such as --city {city}-scrapes."
        )
    return city


def _city_of_listings(reading: Reading, store: Store) -> str | None:
    """The one city that has a good share of these listings already."""
    shared = checks.shared_listings(store, reading)
    cities = {entry.scope for entry in store.ledger.current if 4 * shared.get(entry.load_id, 0) >= reading.row_count}
    return cities.pop() if len(cities) == 1 else None


def _date(batch: Batch, request: Request, readings: ReadingCache, city: str) -> tuple[date, str]:
    if "date" in request.options:
        return request.options["date"], "--date"
    if (earlier := _loaded_as(batch, request, readings, city)) and earlier.load_date:
        return earlier.load_date, earlier.details["date_source"]
    if batch.place.date:
        return batch.place.date, batch.date_source
    if not (batch.leading and (day := readings.own_date(batch))):
        raise Refused(
            f"{batch.sources[0].label}: nothing tells its scrape's date.\n"
            "Give --date YYYY-MM-DD, or load it together with that scrape's listings."
        )
    whole = checks.whole_of(readings.store, city, day, readings.of(batch, batch.leading))
    if whole and whole.load_date and whole.load_date != day:
        return whole.load_date, "the scrape that has all its listings"
    return day, "last_scraped" if readings.details(batch)["first_scraped"] else catalogue.ESTIMATED


def _doubt_about(day: date, details: Mapping[str, Any]) -> str | None:
    """What a listings file says that does not fit this date."""
    if scraped := details.get("first_scraped"):
        is_off = abs((date.fromisoformat(scraped) - day).days) > DATES_AGREE_WITHIN_DAYS
        return f"says that it was scraped on {scraped}" if is_off else None
    if reviewed := details.get("last_review"):
        is_off = not -DATES_AGREE_WITHIN_DAYS <= (day - date.fromisoformat(reviewed)).days <= DAYS_WITHOUT_A_REVIEW
        return f"has its latest review on {reviewed}, so it may be a scrape of about that day" if is_off else None
    return None


def _loaded_as(batch: Batch, request: Request, readings: ReadingCache, city: str) -> Entry | None:
    """Find an earlier load of this listings file, whose date the batch then keeps.

    The date is not kept if the file now lies in a dated folder, or if its name has a date and the earlier date was
    given too, by a path or an option.
    """
    if not batch.leading:
        return None
    source, _, options = batch.job(batch.leading, request.reading)
    own = Ledger(tuple(entry for entry in readings.store.ledger.of_subject.current if entry.scope == city))
    earlier = own.same_reading(source, options)
    if earlier and batch.place.date and (earlier.details["date_source"] in _GIVEN or paths.place_of(source.parts).date):
        return None
    return earlier


def _moved(ledger: Ledger, arriving: Sequence[tuple[Load, Reading]], *, may_replace: bool) -> list[Entry]:
    """If these listings are already loaded under another date, return the loads that they replace, or refuse."""
    kinds = {load.kind for load, _ in arriving}
    for load, reading in arriving:
        if load.kind in layouts.LISTING_KINDS and (twin := checks.twin(ledger, load, reading)):
            old = [e for e in ledger.remembered if (e.scope, e.load_date) == (twin.scope, twin.load_date)]
            if not (may_replace or (kinds >= {entry.kind for entry in old} and _dates_better(load, twin))):
                raise Refused(
                    f"{load.source.label}: these listings are loaded as the scrape of {twin.scope} {twin.load_date}, "
                    f"so they are not one of {load.date} too.\nIf that is their date, give all the scrape's files with "
                    "--replace to move them."
                )
            return [entry for entry in old if entry.kind in kinds]
    return []


def _dates_better(load: Load, twin: Entry) -> bool:
    """Whether the new load's date should replace the earlier one's.

    It does so only if the earlier date was worked out from the rows. The new date must then be a nearby one from the
    path, or come from reading the rows with other options.
    """
    if twin.details["date_source"] in _GIVEN or not (load.date and twin.load_date):
        return False
    if load.details["date_source"] == "the path":
        return abs((load.date - twin.load_date).days) <= checks.DAYS_OF_A_SCRAPE
    return load.details["date_source"] not in _GIVEN and twin.read_options != load.options
