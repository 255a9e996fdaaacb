"""Keeps a copy of what the archive cannot give back, and restores a working warehouse from both."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from moonmart.errors import MoonmartError, Refused
from moonmart.ingest import archive
from moonmart.ingest.layout import ReadOptions
from moonmart.ingest.ledger import Ledger
from moonmart.session import Session
from moonmart.workspace.lock import Busy

_DAMAGE = re.compile(r"(Corrupt database file|Could not read enough bytes from file .*\.duckdb).*")


def save_irreplaceable(session: Session[Any]) -> None:
    """Copy each snapshot and user-written table beside the archive, if it has changed."""
    for relation in filter(partial(_is_irreplaceable, session), session.warehouse.tables()):
        target = session.saved / f"{relation}.{session.warehouse.fingerprint(relation)}.parquet"
        if not target.exists():
            session.warehouse.save(relation, target)
        for older in _saved(session, relation):
            if older != target:
                older.unlink()


@contextmanager
def naming_the_cure(session: Session[Any]) -> Iterator[None]:
    """A damaged block shows only when it is read, by moonmart or by dbt, in an error that says nothing of `rebuild`."""
    try:
        yield
    except (MoonmartError, duckdb.Error) as error:
        cure = f"`moonmart rebuild {session.subject.name}` restores it."
        if not (found := _DAMAGE.search(str(error))) or cure in str(error):
            raise
        raise MoonmartError(
            f"{session.workspace.working(session.subject.name)} is damaged: {found[0]}\n{cure}"
        ) from None


def verify(folder: Path) -> tuple[int, list[str]]:
    """How many files the archive should hold, and what is wrong with any of them."""
    entries = {entry.archive_path: entry for entry in Ledger.read_copy(folder).entries}
    return len(entries), [problem for entry in entries.values() if (problem := archive.damage(folder, entry))]


def rebuild(session: Session[Any]) -> None:
    """Make a new working warehouse from the archive. The old file is set aside, not deleted."""
    try:
        session.open_ledger()
        save_irreplaceable(session)
    except Busy:
        raise
    except Exception as error:  # A damaged file fails in many ways, and each is a reason to go on.
        session.out.say(f"Nothing newer could be taken from the old file: {str(error).splitlines()[0]}")
    ledger = Ledger.read_copy(session.archive)
    entries = [entry for entry in ledger.entries if entry.status != "forgotten"]
    relations = {path.name.rsplit(".", 2)[0] for path in session.saved.glob("*.*.*.parquet")}
    saved = {relation: _saved(session, relation)[-1] for relation in relations}
    if not entries and not saved:
        raise Refused(f"{session.archive} holds nothing to rebuild from.")
    if problems := [problem for entry in entries if (problem := archive.damage(session.archive, entry))]:
        raise MoonmartError("\n".join([*problems, "Put the files back from a backup. Nothing was changed."]))
    _set_aside(session)
    with session.warehouse.transaction():
        session.warehouse.create(session.tables.values())
        for entry in entries:
            options = ReadOptions(**entry.details["read_options"])
            session.land(session.read(session.archived(entry), entry.kind, options), entry.load_id)
        for relation, copy in saved.items():
            session.warehouse.restore(relation, copy)
        session.write_ledger(ledger)
    session.open_ledger()


def _is_irreplaceable(session: Session[Any], relation: str) -> bool:
    """The subject's own such tables, and any that a user made or snapshots."""
    schema, name = relation.split(".", 1)
    is_derived = schema in ("staging", "intermediate", "marts", "audit") or (schema == "raw" and name in session.tables)
    return relation in session.subject.irreplaceable or (not is_derived and bool(re.fullmatch(r"\w+\.\w+", relation)))


def _saved(session: Session[Any], relation: str) -> list[Path]:
    return sorted(session.saved.glob(f"{relation}.*.parquet"), key=lambda path: path.stat().st_mtime_ns)


def _set_aside(session: Session[Any]) -> None:
    session.warehouse.close()
    working = session.workspace.working(session.subject.name)
    kept = working.with_name(f"{working.stem}-before-{datetime.now(UTC):%Y%m%dT%H%M%S}.duckdb")
    for ending in (".wal", ""):
        if (old := working.with_name(working.name + ending)).exists():
            old.replace(kept.with_name(kept.name + ending))
    if kept.exists():
        session.out.say(f"The old working warehouse is now {kept}. Delete it once you are content.")
