"""Loads exports, all or none, or syncs a listener; then enriches."""

from moonmart.errors import Refused
from moonmart.ingest.header import Unrecognised
from moonmart.ingest.reading import Reading
from moonmart.ingest.source import Source
from moonmart.messages import counted
from moonmart.names import settle
from moonmart.session import Load, Session
from moonmart.subjects.base import Request
from moonmart.subjects.lastfm import enrichment, sync
from moonmart.subjects.lastfm.settings import LastfmSettings

KIND = "export"
DEFAULT_LISTENER = "me"


def load(session: Session[LastfmSettings], request: Request) -> None:
    known = [entry.scope for entry in session.ledger.current]
    listener = None if request.listener is None else settle(request.listener, known)
    wanted = session.settings.enrichment
    if wanted.tags:
        enrichment.tags_key()  # Refused now, rather than after the files are stored.
    if request.inputs:
        _load_files(session, request, listener, known)
    elif listener:
        sync.sync(session, listener)
    elif not (known and (wanted.tags or wanted.musicbrainz)):
        raise Refused("There is nothing to load. Give an export file, or --listener NAME to sync from Last.fm.")
    enrichment.enrich(session)


def _load_files(session: Session[LastfmSettings], request: Request, listener: str | None, known: list[str]) -> None:
    loads: dict[str, tuple[Load, Reading]] = {}
    has_repeats = False
    for source in (source for given in request.inputs for source in session.sources(given)):
        if earlier := session.earlier_reading(source, request.reading):
            again = _load_of(source, request, listener or earlier.details["listener"], known)
            if session.is_loaded(again):
                session.out.say(f"{source.label} is already loaded for {again.scope}.")
                has_repeats = True
                continue
        try:
            reading = session.read(source, KIND, request.reading)
        except Refused as refusal:
            if source.is_named or not isinstance(refusal, Unrecognised):
                raise Refused(f"{refusal} Nothing was stored.") from None
            session.out.warn(f"Passed over {str(refusal).splitlines()[0]}")
            continue
        found = _load_of(source, request, listener or reading.details["listener"], known)
        known.append(found.scope)
        loads[found.load_id] = (found, reading)
    if not (loads or has_repeats):
        raise Refused(f"No Last.fm exports were found in {', '.join(request.inputs)}.")
    if loads:
        session.commit(list(loads.values()))
    for found, reading in loads.values():
        session.out.say(f"Loaded {counted(reading.row_count, 'row')} of {found.scope} from {found.source.label}.")


def _load_of(source: Source, request: Request, listener: str | None, known: list[str]) -> Load:
    return Load(source, settle(listener or DEFAULT_LISTENER, known), None, KIND, request.reading)
