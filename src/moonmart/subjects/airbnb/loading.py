"""Sorts the inputs into scrapes, registers and feed files, and loads each scrape whole or not at all."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial

from moonmart.errors import Refused
from moonmart.messages import Messages, counted
from moonmart.reading.intake import Intake
from moonmart.reading.source import Source
from moonmart.store.store import Store
from moonmart.subjects.airbnb import feed, grouping, layouts, paths, sorting, splitting, unplaced, urls
from moonmart.subjects.airbnb.batch import Batch, ReadingCache
from moonmart.subjects.airbnb.scrape import load_register, load_scrape
from moonmart.subjects.airbnb.settings import AirbnbSettings
from moonmart.subjects.airbnb.tally import Tally
from moonmart.subjects.base import Deliveries, Request


def load(request: Request, settings: AirbnbSettings, store: Store, intake: Intake) -> Deliveries:
    if not request.inputs:
        if request != Request() or not (store.ledger.current or feed.is_in_use(store.database)):
            raise Refused("There is nothing to load. Give a file, a folder or a URL, or try `moonmart demo`.")
        return
    sources = list(urls.sources(request.inputs, store, intake, fetch_again=request.replace))
    found, broken = sorting.sort(sources, request.reading, intake.out)
    feeds, by_place, registers = _batches(request, found, broken, intake.out)
    if not (feeds or by_place or registers):
        raise Refused(f"No Inside Airbnb or feed files were found in {', '.join(request.inputs)}.")
    _check_overrides(request, by_place, feeds)
    readings = ReadingCache(intake, store, request.reading)
    refusals, nameless, loaded = list[str](), list[Batch](), 0
    with intake.expecting(readings.to_come(by_place)), closing(Tally(intake.out)) as tally:
        scrapes = grouping.scrapes(by_place, request, readings)
        _check_one_place(request, scrapes, readings)
        work: list[tuple[Callable[..., Deliveries], Batch]]
        work = [(partial(load_scrape, tally=tally), batch) for batch in sorted(scrapes, key=_doubt)]
        work += [(load_register, batch) for batch in registers] + [(feed.load_feed, batch) for batch in feeds]
        while work:
            loader, batch = work.pop(0)
            try:
                batch.check()
                with intake.expecting(readings.to_come([batch]), large_too=True):
                    if (parts := splitting.split(batch, request, readings)) != [batch]:
                        work[:0] = [(loader, part) for part in parts]
                        continue
                    yield from loader(batch, request, settings, readings)
                loaded += 1
            except unplaced.NoCity:
                nameless.append(batch)
            except Refused as refusal:
                refusals.append(str(refusal))
    if loaded and not any(batch.is_meant for batch in nameless):
        for source in (source for batch in nameless for source in batch.sources):
            intake.out.warn(f"Skipped {source.label}: nothing names its city. If it is a scrape, load it with --city.")
    elif nameless:
        refusals.append(f"Nothing names the city of these listings:\n{unplaced.advice(nameless, readings)}")
    if refusals:
        ending = (
            f"\nNothing of a refused scrape was stored. {counted(loaded, 'other')} loaded; `moonmart build airbnb` "
            "publishes what is there."
        )
        raise Refused("\n".join(dict.fromkeys(refusals)) + (ending if loaded else " Nothing was stored."))


def _doubt(batch: Batch) -> tuple[bool, bool]:
    """A sort key that puts scrapes of unknown city or purpose last, since the others' listings may identify them."""
    return not batch.place.city, not batch.is_meant


def _batches(
    request: Request, found: Sequence[sorting.IdentifiedFile], broken: Mapping[Source, Refused], out: Messages
) -> tuple[list[Batch], list[Batch], list[Batch]]:
    """The feed's files, the scrapes' files by their place, and each city's licence register."""
    feed_files = Batch(paths.Place(()))
    registers: dict[str | None, Batch] = {}
    by_place: dict[paths.Place, Batch] = {}
    for file in found:
        place = paths.place_of_file(file.source)
        if file.kind in layouts.FEED_KINDS:
            feed_files.add(file.kind, file.source)
        elif file.kind != layouts.REGISTER.kind:
            by_place.setdefault(place, Batch(place)).add(file.kind, file.source)
    cities = {place.city for place in by_place}
    only_city = cities.pop() if len(cities) == 1 else None
    for source in (file.source for file in found if file.kind == layouts.REGISTER.kind):
        city = request.options.get("city") or paths.place_of(source.parts).city or only_city
        if city or source.is_named or not by_place:
            registers.setdefault(city, Batch(paths.Place((), city))).add(layouts.REGISTER.kind, source)
        else:
            out.warn(f"Skipped {source.label}: nothing names its city. If it is a register, load it with --city.")
    feed_folders = {file.folder for file in found if file.kind in layouts.FEED_KINDS}
    for source, refusal in broken.items():
        place = paths.place_of_file(source)
        # A broken file beside the feed's is most likely one of the feed's.
        is_fed = place.folder in feed_folders and place not in by_place
        (feed_files if is_fed else by_place.setdefault(place, Batch(place))).refusals.append(refusal)
    return [feed_files] * bool(feed_files.found), list(by_place.values()), list(registers.values())


def _check_overrides(request: Request, by_place: Sequence[Batch], feeds: Sequence[Batch]) -> None:
    cities = sorted({city for batch in by_place for s in batch.sources if (city := paths.place_of(s.parts).city)})
    if request.options.get("city") and len(cities) > 1:
        raise Refused(f"--city names one city, but the folders name several: {', '.join(cities)}. Load each by itself.")
    if request.options.get("date") and len({batch.place.date for batch in by_place} - {None}) > 1:
        raise Refused("--date names one scrape, but the paths have several dates. Leave it out, or load one scrape.")
    if request.options.get("date") and feeds and not by_place:
        raise Refused("--date is for scrapes. The feed's rows carry their own times.")


def _check_one_place(request: Request, scrapes: Sequence[Batch], readings: ReadingCache) -> None:
    """Refuse `--city` for listings files that lie far apart.

    Whichever was loaded first would otherwise get the name.
    """
    loose = [batch for batch in scrapes if batch.leading and not paths.place_of(batch.sources[0].parts).city]
    if "city" not in request.options or len(loose) < 2:
        return
    located = []
    for batch in loose:
        with suppress(Refused):  # The refusal is reported when this batch is loaded.
            located += [batch] if readings.details(batch).get("extent") else []
    if len(unplaced.by_place(located, readings)) > 1:
        advice = unplaced.advice(located, readings)
        raise Refused(f"--city names one city, but these listings lie far apart:\n{advice} Nothing was stored.")
