"""What the pipeline asks of a target, on DuckDB and on a shared engine alike."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, Protocol, Self

from moonmart.sql import Connection, Relation, Rows
from moonmart.store.database import Database
from moonmart.store.ledger import Entry, Ledger
from moonmart.store.raw import RawTable
from moonmart.store.store import RawTables

Role = Literal["admin", "loader", "transformer", "reporter", "reviewer"]
Aspect = Literal["settings", "projects", "loads"]
Records = Mapping[str, Sequence[Mapping[str, object]]]
"""Rows, by the name of their raw table."""

Derived = Mapping[Relation, bool | None]
"""The tables that dbt made: True for moonmart's own, False for the user's, and None once the user's model is gone."""

FINGERPRINT = "moonmart_seal"
"""The table in the `audit` layer that says what the models were built from. dbt empties it before it builds any."""
DERIVED = "moonmart_derived"


@dataclass(frozen=True)
class MartTable:
    description: str
    types: Mapping[str, str]
    """Each column's type, as the model's contract gives it."""
    descriptions: Mapping[str, str]
    """Each column's description."""
    grants: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Who holds each privilege, as SQL names them."""
    scope_column: str | None = None
    """The column that names a row's scope, if the row follows from that scope's loads alone."""


Marts = Mapping[str, MartTable]


@dataclass(frozen=True)
class Build:
    """What is remembered of a build."""

    finished_at: str
    tests_passed: int
    warnings: Sequence[str]
    failures: Sequence[str]
    inputs: str | None = None
    """The fingerprint of all that went in."""
    reported: Sequence[str] = ()
    """The marts that the report reads."""
    settings: Mapping[str, str] = field(default_factory=dict)
    """The settings that were not at their defaults."""
    files: Sequence[Sequence[str]] = ()
    """The place, name and checksum of each file that counted."""

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        return cls(**{own.name: record[own.name] for own in fields(cls) if own.name in record})


@dataclass(frozen=True)
class Patch:
    """All that can differ between the built marts and the published ones."""

    built: Collection[str]
    """The names of the tables that were built."""
    scopes: Collection[str] | None = None
    """In a mart with a `scope_column`, only the rows of these scopes were."""
    incremental: Collection[str] = ()
    """moonmart's own incremental models, most of whose rows stay as they are."""


@dataclass(frozen=True)
class Claim:
    """What a workspace would have a target hold."""

    ledger: Ledger
    settings: Mapping[str, str]
    """The settings that are not at their defaults, by their dotted names."""
    projects: Mapping[str, str] | None = None
    """The fingerprint of each dbt project, if the command publishes."""
    overriding: Collection[Aspect] = ()
    """What the user has said may be replaced, whoever put it there."""
    forgetting: Collection[str] = ()
    """The ids of the loads that the workspace is taking out.

    A workspace without loads normally leaves the target's loads alone. It empties the target only if one of these is
    there, which shows that it has just forgotten its last load.
    """


@dataclass(frozen=True)
class RawData:
    """The rows that a target's raw tables are to have."""

    database: Database
    ledger: Ledger
    raw_tables: RawTables
    readings: Mapping[str, str]
    """The layout with which each load was read."""
    derive: Callable[[Sequence[Entry]], Records]
    """The tables that follow from the settings and the loads that count."""


@dataclass(frozen=True)
class Address:
    """How a dashboard reaches the published marts."""

    uri: str
    """SQLAlchemy's, without a password."""
    schema: str
    connect_args: Mapping[str, object] = field(default_factory=dict)
    types: Mapping[str, str] = field(default_factory=dict)
    """What to call a type of a dbt contract, where that differs."""
    password: Callable[[], str] | None = None
    by_hand: str | None = None
    """The key that a person must enter in the dashboard, where there is no password."""
    file: Path | None = None
    """The file that the dashboard must be able to read."""


@dataclass(frozen=True)
class Check:
    claim: str
    problem: str | None


@dataclass(frozen=True)
class Step:
    """One step of provisioning. Doing it twice is harmless."""

    shown: str
    """SQL, a command or a file's content, without any secret."""
    apply: Callable[[], object] | None
    """None for a comment, or for what a person must do."""


class Target(Protocol):
    """Where dbt builds one subject. Nothing is connected to until it is needed."""

    name: str
    dbt_set_up: str | None
    """A function, as `module:name`, that dbt's process must call before it connects."""

    @property
    def publisher(self) -> "Publisher": ...

    @property
    def shared(self) -> "Shared | None":
        """None on DuckDB, where the raw tables are the store's own and nobody else writes."""

    def profile(self) -> dict[str, Any]:
        """The target's entry in dbt's `profiles.yml`."""

    def dbt_environment(self) -> dict[str, str]:
        """The variables that the profile reads."""

    def close(self) -> None:
        """Let go of the connections, but not of the lock. The next use opens them again."""

    def schema(self, layer: str) -> str:
        """The schema in which dbt builds a layer, such as `marts`."""

    def tables(self, schema: str) -> set[str]: ...

    def columns(self, relation: Relation) -> tuple[str, ...]: ...

    def select(self, layer: str, table: str, query: str) -> Rows:
        """Run a query in which `{}` stands for the table. There are no rows if there is no such table."""

    def fetch(self, layer: str, table: str, types: Mapping[str, str], folder: Path) -> str:
        """A query for the table's rows that the store's database can run."""

    def sample(self, relation: Relation, count: int) -> Rows:
        """The first rows of a table that dbt made."""

    def drop(self, relations: Collection[Relation]) -> None:
        """Drop those of the tables and views that exist."""

    def query(self, statement: str, role: Role) -> Iterator[Rows]:
        """Run a user's statement. The result comes in one part or more."""

    def write_csv(self, statement: str, role: Role, folder: Path) -> None:
        """Run a user's statement, and write its result into a folder with `sql.write_csv`."""

    def fingerprint(self) -> dict[str, Any] | None:
        """What `set_fingerprint` stored, unless dbt or a user's statement may have changed a model since."""

    def set_fingerprint(self, fingerprint: Mapping[str, Any] | None) -> None: ...

    def derived(self) -> Derived: ...

    def note_derived(self, relations: Derived) -> None: ...

    def loads(self) -> list[Entry]:
        """The loads whose rows are in the target's raw tables."""

    def preview(self, data: RawData) -> AbstractContextManager["Preview"]:
        """A place to build in that is thrown away afterwards. The data's database must be a throwaway copy."""


class Publisher(Protocol):
    """What a target's readers see. Looking at it needs no lock."""

    @property
    def path(self) -> Path | None:
        """The published file, on DuckDB."""

    def publish(self, marts: Marts, build: Build, patch: Patch | None = None) -> None:
        """Show the built marts to the readers, and keep those that they replace for `roll_back`."""

    def roll_back(self) -> Build: ...

    def discard_previous(self) -> None: ...

    def build(self) -> Build | None:
        """The build that readers see."""

    def marts(self) -> Marts: ...

    def damage(self) -> list[str]:
        """What is wrong with the published build."""

    def opened(self, tables: Sequence[str] = ()) -> AbstractContextManager[Connection]:
        """A DuckDB with these published marts, or with all, in its default schema `marts`."""

    def address(self) -> Address: ...


class Shared(Protocol):
    """What only a target on a shared engine does."""

    def lock(self, wait_seconds: float) -> AbstractContextManager[object]:
        """Keep other workspaces from writing. A holder that dies does not keep the lock."""

    def check(self, claim: Claim) -> None:
        """Refuse a claim that would replace what another workspace put here."""

    def endangered(self, data: RawData, claim: Claim) -> list[RawTable]:
        """The tables with rows that `stage` is about to overwrite."""

    def stage(self, data: RawData, claim: Claim) -> None:
        """Bring the target's raw tables into step with the store."""

    def checksum(self, table: str) -> str | None:
        """A text that changes whenever the rows of a raw table do. None if the engine cannot tell."""

    def purge(self) -> None:
        """Remove what deleted rows and killed previews have left behind, as far as the engine allows."""

    def discard(self) -> list[str]:
        """Drop all the schemas of a target that only reviews another, and return their names."""

    def checks(self) -> list[Check]:
        """Whether each role can connect, can do its job, and can do no more."""


class Preview(Protocol):
    @property
    def target(self) -> Target: ...

    def fill(self, schemas: Collection[str], kept: Collection[Relation]) -> None:
        """Prepare for a build that writes to these schemas, and that goes on from these tables of history."""

    def attach(self, connection: Connection, marts: Marts) -> str:
        """Give a DuckDB the marts that were built, and return their schema there."""
