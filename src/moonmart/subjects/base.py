"""What the core asks of a subject."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Generic

from moonmart.ingest.layout import ReadOptions
from moonmart.ingest.ledger import Entry
from moonmart.ingest.raw import RawTable
from moonmart.ingest.reading import Reader, Reading
from moonmart.ingest.source import Source
from moonmart.report.model import Report, ReportOptions
from moonmart.sql import Connection
from moonmart.workspace.settings import SectionT

if TYPE_CHECKING:
    from moonmart.session import Session


@dataclass(frozen=True)
class Request:
    """What the user asked to load."""

    inputs: Sequence[str] = ()
    city: str | None = None
    date: "date | None" = None
    listener: str | None = None
    scale: float | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Freshness:
    """How old a source's newest data is, against its limits."""

    source: str
    newest: datetime
    warn_after: timedelta
    error_after: timedelta

    @property
    def state(self) -> str:
        """`pass`, `warn` or `error`, as `dbt source freshness` would say."""
        age = datetime.now(UTC) - self.newest.replace(tzinfo=UTC)
        return "error" if age > self.error_after else "warn" if age > self.warn_after else "pass"


class Subject(ABC, Generic[SectionT]):
    name: str
    settings_model: type[SectionT]
    raw_tables: Sequence[RawTable]
    options: frozenset[str]
    """The options of `Request` that mean something here."""
    example: tuple[str, str]
    """A public mart and a text column of it that is never null, for the example in a user's new project."""
    irreplaceable: Sequence[str] = ()
    """Tables that cannot be derived from the archive, of which a copy is kept beside it."""
    has_corrections: bool = True
    """Whether other bytes for a scope, date and kind supersede the earlier file, rather than add to it."""
    first_window_date: date | None = None
    """The earliest day that the dbt variables `start_date` and `end_date` can reprocess, if the project has them."""

    @abstractmethod
    def load(self, session: "Session[SectionT]", request: Request) -> None:
        """Work out what each input is, and commit it."""

    @abstractmethod
    def read(self, reader: Reader, source: Source, kind: str) -> Reading:
        """Turn one file of a known kind into rows of the raw tables."""

    @abstractmethod
    def write_sample(self, folder: Path) -> Request:
        """Generate the demo's files, the same on each call."""

    @abstractmethod
    def report(self, marts: Connection, options: ReportOptions) -> Report:
        """The offline report, from the published marts."""

    def fingerprint(self, session: "Session[SectionT]") -> object:
        """Whatever decides a build besides the loads, the settings and the dbt project."""
        return None

    def inputs_by_date(self, session: "Session[SectionT]") -> Mapping[str, str]:
        """For each ISO date, a fingerprint of all that its rows in the `settled_by` models are built from."""
        return {}

    def prepare(self, session: "Session[SectionT]") -> None:
        """Bring the raw tables that follow from the ledger and the settings up to date."""

    def overwriting_load(self, session: "Session[SectionT]", table: RawTable) -> Entry | None:
        """The load that last filled a table that is overwritten in place."""
        return None

    def before_overwriting(self, session: "Session[SectionT]", overwritten: Sequence[RawTable]) -> None:
        """Keep what others wrote into these tables on a shared engine."""

    def dbt_vars(self, settings: SectionT) -> Mapping[str, object]:
        """The settings that dbt needs while it parses. Users' text does not belong here: Jinja would render it."""
        return {}

    def drop_of(self, parts: tuple[str, ...]) -> tuple[str, ...]:
        """Of a file's path within an inbox, the start that names what must be loaded together."""
        return parts[:1]

    def freshness(self, session: "Session[SectionT]") -> Sequence[Freshness]:
        return ()

    def notices(self, session: "Session[SectionT]") -> Sequence[str]:
        """What the user should know about a finished build."""
        return ()

    def dates(self, entries: Sequence[Entry]) -> Mapping[str, date | None]:
        """The date under which each load counts, by load id."""
        return {entry.load_id: entry.load_date for entry in entries}

    def forget(self, session: "Session[SectionT]", entries: Sequence[Entry]) -> None:
        session.remove(entries)
