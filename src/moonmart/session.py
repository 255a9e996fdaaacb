"""One writer's hold on a subject: its lock, settings, working warehouse and ledger."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, Generic

from moonmart import engines, files, subjects
from moonmart.engines import LOCAL
from moonmart.engines.duckdb import Warehouse
from moonmart.engines.shared import SharedWarehouse
from moonmart.errors import MoonmartError
from moonmart.ingest import archive, containers, inputs
from moonmart.ingest.layout import ReadOptions
from moonmart.ingest.ledger import LEDGER, REJECTS, Entry, Ledger
from moonmart.ingest.raw import RawTable
from moonmart.ingest.read_ahead import ReadAhead
from moonmart.ingest.reading import Reading, open_reader
from moonmart.ingest.source import Source
from moonmart.ingest.table import describe
from moonmart.messages import Messages, counted
from moonmart.subjects.base import Subject
from moonmart.transform.launch import Standby
from moonmart.workspace import settings as settings_file
from moonmart.workspace.folders import Workspace
from moonmart.workspace.lock import writer_lock
from moonmart.workspace.settings import SectionT, Settings

Site = Warehouse | SharedWarehouse


@dataclass(frozen=True)
class Load:
    """A file, and the place that it is to take in the ledger."""

    source: Source
    scope: str
    date: date | None
    kind: str
    options: ReadOptions
    details: Mapping[str, Any] = field(default_factory=dict)

    @property
    def load_id(self) -> str:
        """Follows from what is loaded, so it is the same in any workspace and any order."""
        source = self.source
        return files.digest(self.scope, self.date, self.kind, source.checksum, source.member, asdict(self.options))[:12]


class Session(Generic[SectionT]):
    def __init__(self, workspace: Workspace, subject: Subject[SectionT], out: Messages, target: str = LOCAL) -> None:
        self.workspace = workspace
        self.subject = subject
        self.out = out
        self.general: Settings = settings_file.read_general(workspace, subjects.names())
        self.warehouse = Warehouse(workspace, subject.name, self.general.duckdb)
        self.site: Site = self.warehouse
        """Where dbt builds and publishes. Files land in `warehouse` whatever the target."""
        if target != LOCAL:
            self.site = SharedWarehouse(subject.name, engines.target(workspace, self.general, target))
        self.archive: Path = workspace.archive(subject.name)
        self.saved: Path = self.archive / "saved"
        self.scratch: Path = workspace.scratch(subject.name)
        self.tables: Mapping[str, RawTable] = {table.name: table for table in (LEDGER, REJECTS, *subject.raw_tables)}
        self.ledger = Ledger()
        self.read_ahead = ReadAhead(self._read)
        self.standby = Standby()
        self.read_settings()

    def read_settings(self) -> None:
        self.settings: SectionT = settings_file.read_section(
            self.workspace, self.subject.name, self.subject.settings_model
        )

    @contextmanager
    def locked(self, *, wait: bool = True) -> Iterator[None]:
        self.workspace.create()
        settings_file.write_template(self.workspace)
        with writer_lock(self.workspace, self.subject.name, self.general.lock_wait_seconds * wait, self.out):
            self.read_settings()  # The command that held the lock may have changed them.
            shutil.rmtree(self.scratch, ignore_errors=True)
            for draft in self.archive.rglob(".*.draft"):  # Left by a command that was killed.
                draft.unlink()
            self.scratch.mkdir(parents=True, exist_ok=True)
            try:
                yield
            finally:
                self.standby.dismiss()
                self.warehouse.close()
                self.site.close()
                shutil.rmtree(self.scratch, ignore_errors=True)

    def open_ledger(self) -> None:
        copy = Ledger.read_copy(self.archive)
        # Going on with new, empty tables would put them in the place of the saved copies.
        if LEDGER.relation not in self.warehouse.tables() and any(self.saved.glob("*.parquet")):
            raise self._lost()
        with self.warehouse.transaction():
            self.warehouse.create(self.tables.values())
        self.ledger = Ledger.from_records(self.warehouse.query(f"from {LEDGER.relation}").records())
        if copy.next_number > self.ledger.next_number:
            raise self._lost()
        if copy != self.ledger:
            self.ledger.write_copy(self.archive)

    def _lost(self) -> MoonmartError:
        return MoonmartError(
            f"{self.workspace.working(self.subject.name)} was deleted or replaced: it lacks what the archive has.\n"
            f"`moonmart rebuild {self.subject.name}` restores it."
        )

    def sources(self, given: str) -> list[Source]:
        """The files that one input stands for, with zip files and workbooks opened."""
        found = (
            inputs.remote_files(given, self.scratch, self.general.download, self.out)
            if inputs.is_url(given)
            else inputs.local_files(given, skip=self.workspace.root)
        )
        return [inner for source in found for inner in containers.expand(source, self.scratch)]

    def archived(self, entry: Entry) -> Source:
        """A load's file, from the archive."""
        if problem := archive.damage(self.archive, entry):
            raise MoonmartError(problem)
        path = self.archive / entry.archive_path
        parts = inputs.url_parts(entry.source) if inputs.is_url(entry.source) else ()
        source = Source(entry.source, entry.source, parts, path, entry.checksum, path)
        return next(inner for inner in containers.expand(source, self.scratch) if inner.member == entry.member)

    def read(self, source: Source, kind: str, options: ReadOptions) -> Reading:
        self.standby.start()  # Something is new, so a build will follow.
        with self.out.step(f"Reading {source.label}"):
            return self.read_ahead.result((source, kind, options))

    def _read(self, source: Source, kind: str, options: ReadOptions) -> Reading:
        with open_reader(self.scratch, options, self.general.duckdb.memory_limit) as reader:
            return self.subject.read(reader, source, kind)

    def earlier_reading(self, source: Source, options: ReadOptions) -> Entry | None:
        """A load of the same bytes, read in the same way. What it found spares reading them again."""
        same = (source.checksum, source.member, asdict(options))
        return next((e for e in self.ledger.current if (e.checksum, e.member, e.details["read_options"]) == same), None)

    def is_loaded(self, load: Load) -> bool:
        load_id = load.load_id
        return any(entry.load_id == load_id for entry in self.ledger.current)

    def commit(self, loads: Sequence[tuple[Load, Reading]], replacing: Sequence[Entry] = ()) -> None:
        """Archive the files and land their rows, all or none. The loads that they are `replacing` are forgotten."""
        ledger, corrections = self.ledger.forgetting(entry.load_id for entry in replacing), []
        paths = archive.keep(self.archive, [load.source for load, _ in loads])
        with self.warehouse.transaction():
            for replaced in replacing:
                self._delete_rows(replaced)
            for (load, reading), path in zip(loads, paths, strict=True):
                entry = self._entry(load, reading, path, ledger.next_number)
                old = ledger.in_slot(entry.slot) if self.subject.has_corrections else None
                if old and old.load_id != entry.load_id:
                    corrections.append(
                        f"{load.source.label} is a correction: it supersedes {old.source} ({old.load_id})."
                    )
                if any(earlier.load_id == entry.load_id for earlier in ledger.entries):
                    self._delete_rows(entry)
                self.land(reading, entry.load_id)
                ledger = ledger.adding(entry, supersedes=self.subject.has_corrections)
            self.write_ledger(ledger)
        self._adopt(ledger)
        for correction in corrections:
            self.out.warn(correction)
        for load, reading in loads:
            self._tell(load, reading)

    def land(self, reading: Reading, load_id: str) -> None:
        for name, rows in reading.queries.items():
            self.warehouse.bulk_load(self.tables[name], rows, load_id)
        shutil.rmtree(reading.folder)

    def remove(self, entries: Sequence[Entry]) -> None:
        """Take these loads' rows out. Their files stay in the archive, which may be the only copy."""
        ledger = self.ledger.forgetting(entry.load_id for entry in entries)
        with self.warehouse.transaction():
            for entry in entries:
                self._delete_rows(entry)
            self.write_ledger(ledger)
        self._adopt(ledger)

    def write_ledger(self, ledger: Ledger) -> None:
        self.warehouse.replace_rows(LEDGER, (entry.to_record() for entry in ledger.entries))

    def _adopt(self, ledger: Ledger) -> None:
        self.ledger = Ledger.from_records(entry.to_record() for entry in ledger.entries)
        self.ledger.write_copy(self.archive)

    def _delete_rows(self, entry: Entry) -> None:
        for table in self.tables.values():
            if table is not LEDGER and "load_id" in table.columns:
                self.warehouse.delete_load(table, entry.load_id)

    def _entry(self, load: Load, reading: Reading, archive_path: str, number: int) -> Entry:
        return Entry(
            load_id=load.load_id,
            load_number=number,
            subject=self.subject.name,
            scope=load.scope,
            load_date=load.date,
            kind=load.kind,
            source=load.source.origin,
            checksum=load.source.checksum,
            member=load.source.member,
            archive_path=archive_path,
            row_count=reading.row_count,
            reject_count=len(reading.rejects),
            status="loaded",
            loaded_at=datetime.now(UTC).replace(tzinfo=None, microsecond=0),
            details={**reading.details, **load.details, "read_options": asdict(load.options)},
        )

    def _tell(self, load: Load, reading: Reading) -> None:
        for note in reading.notes:
            self.out.warn(f"{load.source.label}: {note}")
        if reading.rejects:
            self.out.warn(
                f"{load.source.label}: {counted(len(reading.rejects), 'unreadable value')} went to raw.rejects "
                f"({describe(reading.rejects[0])})."
            )
