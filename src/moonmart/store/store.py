"""A subject's store: every change to its archive, ledger and raw tables goes through here."""

import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from moonmart import files, sql
from moonmart.errors import MoonmartError, Refused
from moonmart.messages import Messages, counted
from moonmart.reading.layout import Layout, ReadOptions
from moonmart.reading.reading import Reading
from moonmart.reading.source import Source
from moonmart.reading.table import describe
from moonmart.store import archive, history, migrations, undo
from moonmart.store.database import Damaged, Database
from moonmart.store.delivery import Delivery, Load
from moonmart.store.ledger import LEDGER, NOTES, REJECTS, Entry, Ledger
from moonmart.store.raw import RawTable
from moonmart.workspace.folders import Workspace
from moonmart.workspace.lock import writer_lock


@dataclass(frozen=True)
class RawTables:
    """What a subject keeps in its store."""

    tables: Sequence[RawTable]
    layouts: Mapping[str, object]
    """For each kind of file, what decides its rows. When that changes, those files are read again from the archive."""
    adding: Collection[str] = ()
    """The kinds whose files add up. For any other, new bytes for a scope and date supersede the earlier file."""

    @property
    def all_tables(self) -> dict[str, RawTable]:
        return {table.name: table for table in (LEDGER, REJECTS, *self.tables)}

    def column_names(self) -> list[str]:
        """The columns that `--column` can name."""
        described = (part for it in self.layouts.values() for part in (it if isinstance(it, tuple) else [it]))
        columns = [column for layout in described if isinstance(layout, Layout) for column in layout.columns]
        # A refusal advises the first of a column's spellings, so that one must be known too.
        return sorted({name for column in columns for name in (column.name, column.spellings[0])})

    def overwritten(self, kinds: Iterable[str]) -> list[RawTable]:
        wanted = set(kinds)
        return [table for table in self.tables if table.overwritten_by in wanted]


class Store:
    def __init__(
        self, workspace: Workspace, subject: str, raw_tables: RawTables, memory_limit: str | None, out: Messages
    ) -> None:
        self.raw_tables = raw_tables
        self.database = Database(workspace.working(subject), memory_limit)
        self.archive = workspace.archive(subject)
        self.read_from = self.archive
        """The archive from which files are read again. A rehearsal's copy has the real store's here."""
        self.saved = self.archive / "saved"
        self.scratch = workspace.scratch(subject)
        self.ledger = Ledger()
        self._workspace, self._subject, self._out = workspace, subject, out

    @contextmanager
    def lock(self, wait_seconds: float) -> Iterator[None]:
        self._workspace.create()
        with writer_lock(self._workspace, self._subject, wait_seconds, self._out):
            shutil.rmtree(self.scratch, ignore_errors=True)
            for draft in self.archive.rglob(".*.draft*"):  # Left by a command that was killed.
                draft.unlink()
            self.scratch.mkdir(parents=True, exist_ok=True)
            try:
                yield
            finally:
                self.database.close()
                shutil.rmtree(self.scratch, ignore_errors=True)

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Brings the stored format up to date, and saves the history however the work ends, short of a crash."""
        database = self.database
        with database.naming_the_cure():
            migrations.migrate(database, self.archive, self._workspace.dbt_project(self._subject))
            self._read_ledger()
            is_new = not database.tables()
            with database.transaction():
                if is_new:
                    database.query(migrations.OWN_TABLES)
                database.create(self.raw_tables.all_tables.values())
            if Ledger.read_copy(self.archive) != self.ledger:
                self.ledger.write_copy(self.archive)
            try:
                yield
            except MoonmartError:
                self.save_history()
                raise
            self.save_history()

    @contextmanager
    def looking(self) -> Iterator[None]:
        """Reads the store without changing it or waiting. If the database cannot be read, the ledger is the copy."""
        self.ledger, self.database.read_only = Ledger.read_copy(self.archive), True
        may_lock = self.database.path.exists() and self._workspace.is_writable
        with (
            writer_lock(self._workspace, self._subject, 0, self._out) if may_lock else nullcontext(),
            closing(self.database),
            self.database.naming_the_cure(),
        ):
            self._read_ledger()
            yield

    def set_aside(self, table: RawTable, rows: str) -> Path:
        """Save a query's rows beside the archive."""
        path = self.archive / "set-aside" / f"{table.name}.{self.database.fingerprint(f'({rows})')}.parquet"
        with files.replacing(path) as draft:
            self.database.query(f"copy ({rows}) to {sql.literal(draft)} (format parquet, compression zstd)")
        return path

    def save_history(self, *, afresh: bool = False) -> None:
        from_archive = [("raw", table.name) for table in (REJECTS, *self.raw_tables.tables) if not table.is_history]
        history.save(self.database, self.saved, [*from_archive, ("moonmart", "readings")], afresh=afresh)
        migrations.retire_parquet_files(self.database, self.archive)

    def ledger_after(self, delivery: Delivery, paths: Sequence[str] = ()) -> Ledger:
        reread = [e for e in self.ledger.remembered if any(load.rereads(e) for load, _ in delivery.loads)]
        ledger = self.ledger.forgetting(entry.load_id for entry in (*delivery.replacing, *reread))
        for (load, reading), path in zip(delivery.loads, paths or [""] * len(delivery.loads), strict=True):
            entry = load.entry(self._subject, reading, path, ledger.next_number)
            ledger = ledger.adding(entry, supersedes=entry.kind not in self.raw_tables.adding)
        return ledger.superseding(delivery.superseding)

    def commit(self, delivery: Delivery) -> None:
        """Archive the files and land their rows, all or none."""
        before, paths = self.ledger, archive.keep(self.archive, [load.source for load, _ in delivery.loads])
        overwriting = [
            (table, load.source.checksum)
            for load, _ in delivery.loads
            for table in self.raw_tables.overwritten([load.kind])
            if not any(load.has_bytes_of(entry) for entry in before.current if entry.kind == load.kind)
        ]
        for table, checksum in overwriting:
            undo.save_before(self.database, self.archive, table, checksum)
        with self._changing_to(self.ledger_after(delivery, paths)):
            for load, reading in delivery.loads:
                self._land(reading, load.load_id, load.kind)
        for table, checksum in overwriting:
            undo.drop_older(self.archive, table, checksum)
        for load, reading in delivery.loads:
            self._tell(load, reading, before)

    def forget(self, entries: Sequence[Entry]) -> None:
        """Take these loads' rows out. Their files stay in the archive, which may be the only copy."""
        tables = self.raw_tables.overwritten(entry.kind for entry in entries)
        with self._changing_to(self.ledger.forgetting(entry.load_id for entry in entries)):
            undone = [t.name for t in tables if undo.take_back(self.database, self.archive, t, self.ledger, entries)]
        if undone:
            self.save_history()
            self._out.say(
                f"Put back {', '.join(undone)} with the history. What they held is in {undo.folder(self.archive)}."
            )

    def reduce_to(self, ledger: Ledger) -> None:
        """Make that the ledger, and leave no trace of the loads that it lacks: neither rows nor archived files."""
        kept = {entry.archive_path for entry in ledger.entries}
        unused = [entry for entry in self.ledger.entries if entry.archive_path not in kept]
        self.restate(ledger)
        for entry in unused:
            (self.archive / entry.archive_path).unlink(missing_ok=True)
            undo.erase(self.archive, entry)

    def restate(self, ledger: Ledger) -> None:
        """Make that the ledger. It must have no load that is not stored."""
        with self._changing_to(ledger):
            pass

    def readings(self) -> dict[str, str]:
        return read_layouts(self.database)

    def read_again(
        self,
        read: Callable[[Source, str, ReadOptions], Reading],
        check: Callable[[Entry, Reading], None] = lambda entry, reading: None,
    ) -> None:
        """Read the archived files whose rows are absent, or of another layout. Each is a step of its own.

        `check` sees each reading before it lands, and may refuse it.
        """
        known = self.readings()
        due = [
            entry
            for entry in self.ledger.remembered
            if known.get(entry.load_id) != self._layout(entry.kind) and not self.raw_tables.overwritten([entry.kind])
        ]
        if due:
            self._out.say(f"Reading {counted(len(due), 'file')} again, from the archive.")
        for entry in due:
            try:
                reading = read(archive.source_of(self.read_from, entry, self.scratch), entry.kind, entry.read_options)
            except Refused as refusal:
                if entry.load_id not in known:
                    raise
                self._out.warn(f"{refusal}\nIts rows stay as they were first read.")
            else:
                check(entry, reading)
                self._reland(entry, reading)

    def _read_ledger(self) -> None:
        ledger, saved = read_ledger(self.database), history.latest(self.saved)
        is_behind = saved is not None and saved.generation > history.generation(self.database)
        if is_behind or Ledger.read_copy(self.archive).next_number > ledger.next_number:
            raise Damaged(self.database.path, "was deleted or replaced: it lacks what the archive has.")
        self.ledger = ledger

    def _reland(self, entry: Entry, reading: Reading) -> None:
        counts = {"row_count": reading.row_count, "reject_count": len(reading.rejects)}
        found = {**entry.details, **reading.details, NOTES: list(reading.notes)}
        entries = (
            replace(other, **counts, details=found) if other.load_id == entry.load_id else other  # type: ignore[arg-type]
            for other in self.ledger.entries
        )
        with self._changing_to(Ledger(tuple(entries))):
            self._land(reading, entry.load_id, entry.kind)

    @contextmanager
    def _changing_to(self, ledger: Ledger) -> Iterator[None]:
        """One transaction, which ends with the raw tables holding the rows of this ledger's loads and no others."""
        gone = {entry.load_id for entry in self.ledger.remembered} - {entry.load_id for entry in ledger.remembered}
        with self.database.transaction():
            for load_id in gone:
                self._delete_rows(load_id)
            yield
            for table in (table for table in self.raw_tables.tables if gone and table.used_by):
                same = " and ".join(f"used.{name} = {table.name}.{name}" for name in table.identified_by)
                self.database.query(
                    f"delete from {table.relation} where not exists (from raw.{table.used_by} as used where {same})"
                )
            before = {entry.load_id: entry for entry in self.ledger.entries}
            kept = {entry.load_id for entry in ledger.entries if before.get(entry.load_id) is entry}
            records = [entry.to_record() for entry in ledger.entries if entry.load_id not in kept]
            outdated = sql.values({"load_id": "varchar"}, ({"load_id": load_id} for load_id in before.keys() - kept))
            self.database.query(f"delete from {LEDGER.relation} where load_id in ({outdated})")
            self.database.query(f"insert into {LEDGER.relation} by name {sql.values(LEDGER.columns, records)}")
        self.ledger = Ledger.of([*(before[load_id] for load_id in kept), *map(Entry.from_record, records)])
        self.ledger.write_copy(self.archive)

    def _land(self, reading: Reading, load_id: str, kind: str) -> None:
        if load_id in self.readings():
            self._delete_rows(load_id)
        for name, rows in reading.queries.items():
            self.database.bulk_load(self.raw_tables.all_tables[name], rows, load_id)
        self.database.query("insert into moonmart.readings values (?, ?)", load_id, self._layout(kind))
        shutil.rmtree(reading.folder)

    def _delete_rows(self, load_id: str) -> None:
        by_load = [table.relation for table in self.raw_tables.all_tables.values() if table.is_by_load]
        for relation in (*by_load, "moonmart.readings"):
            self.database.query(f"delete from {relation} where load_id = {sql.literal(load_id)}")

    def _layout(self, kind: str) -> str:
        return files.digest(repr(self.raw_tables.layouts[kind]))

    def _tell(self, load: Load, reading: Reading, before: Ledger) -> None:
        label, old = load.source.label, before.in_slot((load.scope, load.date, load.kind))
        if any(map(load.rereads, before.current)):
            self._out.say(f"{label} was loaded before with other options. This reading takes the place of that one.")
        elif load.kind not in self.raw_tables.adding and old and old.load_id != load.load_id:
            self._out.warn(f"{label} is a correction: it supersedes {old.source} ({old.load_id}).")
        for note in load.entry(self._subject, reading, "", 0).notes:
            self._out.warn(f"{label}: {note}")
        if rejects := reading.rejects:
            count = counted(len(rejects), "unreadable value")
            self._out.warn(f"{label}: {count} went to raw.rejects ({describe(rejects[0])}).")


def read_layouts(database: Database) -> dict[str, str]:
    """The layout with which each load's rows were read, by load id."""
    return dict(database.query("from moonmart.readings").rows)


def read_ledger(database: Database) -> Ledger:
    has_one = ("raw", LEDGER.name) in database.tables()
    return Ledger.from_records(database.query(f"from {LEDGER.relation}").records() if has_one else ())
