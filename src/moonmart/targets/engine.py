"""What moonmart asks of a shared engine, and the parts that all of them do alike."""

import importlib.util
import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar
from urllib.parse import quote

from moonmart import files, sql
from moonmart.errors import MoonmartError, Refused
from moonmart.sql import Relation, Rows
from moonmart.targets.protocol import Address, Marts, MartTable, Role, Step
from moonmart.targets.settings import TargetSettings
from moonmart.targets.switching import Switch

SERVICE_ROLES: tuple[Role, ...] = ("loader", "transformer", "reporter")

OWNERS: Mapping[str, Role] = {
    "raw": "loader",
    **dict.fromkeys(("staging", "intermediate", "snapshots", "audit", "candidate", "previous", "marts"), "transformer"),
}
"""Each layer's schema, and who writes it. dbt builds the marts in `candidate`; publishing copies them to `marts`."""

_READERS: Mapping[str, Role] = {"raw": "transformer", "marts": "reporter"}

PREVIEW = "_moonmart_diff"
"""Follows the label in the names of a preview's schemas. It is longer than any label, so it can be nobody's own."""


class EngineError(MoonmartError):
    """The engine could not be reached, or refused a statement."""


class Lock(Protocol):
    def try_to_take(self) -> bool: ...

    def is_held(self) -> bool: ...

    def release(self) -> None: ...


SettingsT = TypeVar("SettingsT", bound=TargetSettings)


class Engine(ABC, Generic[SettingsT]):
    """A module must import without its vendor's client, so that settings can be read and the missing extra named."""

    name: str
    """The engine's, which is also its extra's and its dbt adapter's."""
    settings_model: type[SettingsT]
    types: Mapping[str, str] = {}
    """The engine's names for the DuckDB types of raw tables, where they differ."""
    dbt_set_up: str | None = None
    with_dependents = ""
    """What `drop` needs in order to drop a table that has views on it."""

    def __init__(self, target: str, settings: SettingsT) -> None:
        self.target = target
        self.settings = settings
        self._connections: dict[tuple[Role, str | None], Any] = {}
        self._listed: dict[tuple[Role, str], set[str]] = {}

    @abstractmethod
    def connect(self, role: Role, schema: str | None) -> Any:
        """A DB-API connection that commits each statement, in UTC, with bare table names looked up in `schema`."""

    @abstractmethod
    def client_errors(self) -> tuple[type[Exception], ...]:
        """What the vendor's client raises."""

    @abstractmethod
    def profile(self) -> dict[str, Any]:
        """The transformer's dbt target, less its type, schema and threads. Secrets are `env_var` calls."""

    @abstractmethod
    def dbt_environment(self) -> dict[str, str]:
        """The variables that the profile reads."""

    @abstractmethod
    def append(self, role: Role, schema: str, table: str, columns: Mapping[str, str], parquet: Path) -> None:
        """Bulk-load a Parquet file. `columns` has its DuckDB types."""

    @abstractmethod
    def copy_table(self, source: Relation, destination: Relation) -> None:
        """Make a table that is a copy of another, with its policies."""

    @abstractmethod
    def prepare_refill(self, switch: Switch) -> Callable[[], object]:
        """Work out how to give a published table other rows, in one step for its readers, and return that step.

        Nothing is changed until it is called. A switch that would take a protection from the table is refused here.
        """

    @abstractmethod
    def provisioning(self, schemas: Mapping[str, str]) -> Sequence[Step]:
        """The set-up for these schemas, each with its layer."""

    @abstractmethod
    def address(self, schema: str) -> Address:
        """How a dashboard reaches the schema, as the reporter."""

    @property
    def roles(self) -> tuple[Role, ...]:
        """The roles that `provision` makes."""
        return (*SERVICE_ROLES, "reviewer") if self.settings.has_reviewer else SERVICE_ROLES

    def readers(self, layer: str) -> list[Role]:
        """Who reads a layer, besides its owner."""
        return [role for role in self.roles if role == "reviewer" or role == _READERS.get(layer)]

    def as_built(self, schema: str, table: str, declared: MartTable) -> MartTable:
        """The mart with the grants and comments that hooks gave it, on an engine that can tell."""
        return declared

    def prepare(self, switch: Switch) -> Callable[[], object]:
        return partial(self.create_mart, switch) if switch.is_new else self.prepare_refill(switch)

    def create_mart(self, switch: Switch) -> None:
        self.copy_table(switch.source, switch.destination)

    def move_table(self, source: Relation, destination: Relation) -> None:
        self.copy_table(source, destination)
        self.drop_table(*source)

    def grant(self, schema: str, table: str, privilege: str, grantee: str, *, revoke: bool = False) -> None:
        act, preposition = ("revoke", "from") if revoke else ("grant", "to")
        self.execute("transformer", f"{act} {privilege} on {self.relation(schema, table)} {preposition} {grantee}")

    def own_lock(self, name: str) -> Lock | None:
        """The engine's own kind of lock, if it has one that ends with its holder."""
        return None

    @abstractmethod
    def describe(self, schema: str, marts: Marts) -> None:
        """Give the marts and their columns their comments."""

    def require_extra(self) -> None:
        if importlib.util.find_spec(f"dbt.adapters.{self.name}") is None:
            raise Refused(
                f'The target {self.target} needs an extra. In moonmart\'s folder: pip install ".[{self.name}]"'
            )

    def quote(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def schema(self, schema: str) -> str:
        return self.quote(schema)

    def relation(self, schema: str, table: str) -> str:
        return f"{self.schema(schema)}.{self.quote(table)}"

    def column_list(self, columns: Mapping[str, str]) -> str:
        return ", ".join(f"{self.quote(name)} {self.types.get(type_, type_)}" for name, type_ in columns.items())

    def plain_name(self, column: str) -> str:
        """The name that `quote` needs for a column as the engine lists it."""
        return column

    def columns(self, role: Role, relation: str) -> tuple[str, ...]:
        with self.cursor(role) as cursor:
            cursor.execute(f"select * from {relation} limit 0")
            cursor.fetchall()
            return tuple(column[0] for column in cursor.description)

    def tables(self, role: Role, schema: str) -> set[str]:
        """The names of a schema's tables and views. There are none if there is no such schema."""
        found = f"select lower(table_name) from information_schema.tables where lower(table_schema) = '{schema}'"
        return {name for (name,) in self.execute(role, found).rows}

    def has_table(self, role: Role, schema: str, table: str) -> bool:
        """The engine is not asked again about a table that it has listed before."""
        if table not in self._listed.get((role, schema), ()):
            self._listed[role, schema] = self.tables(role, schema)
        return table in self._listed[role, schema]

    def schemas(self, role: Role = "transformer") -> set[str]:
        found = self.execute(role, "select lower(schema_name) from information_schema.schemata")
        return {name for (name,) in found.rows}

    def create_schema(self, role: Role, schema: str) -> None:
        self.execute(role, f"create schema if not exists {self.schema(schema)}")

    def ensure_schema(self, role: Role, schema: str) -> None:
        """Create the schema if the target has one login, and so was never provisioned."""
        if self.settings.user:
            self.create_schema(role, schema)

    @contextmanager
    def provisioned(self, role: Role, schema: str) -> Iterator[None]:
        """If the engine refuses a statement because the role has no such schema, say how to set it up."""
        try:
            yield
        except EngineError:
            with suppress(EngineError):
                if not self.settings.user and schema not in self.schemas(role):
                    raise Refused(
                        f"{self.target} has no schema {schema} that the {role} may use. "
                        f"Set it up: moonmart provision --target {self.target} --apply"
                    ) from None
            raise

    def ensure_table(self, role: Role, schema: str, table: str, columns: Mapping[str, str]) -> None:
        if not self.has_table(role, schema, table):
            self.ensure_schema(role, schema)
            relation = self.relation(schema, table)
            self.execute(role, f"create table if not exists {relation} ({self.column_list(columns)})")

    def drop_table(self, schema: str, table: str, role: Role = "transformer") -> None:
        self._listed.clear()
        self.execute(role, f"drop table if exists {self.relation(schema, table)}{self.with_dependents}")

    def drop_view(self, schema: str, view: str) -> None:
        self.execute("transformer", f"drop view if exists {self.relation(schema, view)}{self.with_dependents}")

    def tidy(self, role: Role, schema: str) -> None:
        """Remove the old versions of a schema's tables, on an engine that would keep them for ever."""

    def purge(self, role: Role, schema: str, age: int) -> None:
        """Remove deleted rows from the files of a schema's tables, on an engine that does not expire them by itself.

        The rows were written at least `age` seconds ago, so younger files can be left alone.
        """

    def checksum(self, schema: str, table: str) -> str | None:
        """A text that changes whenever the table's rows do."""
        with suppress(EngineError):  # A loader may have put a view there, of which not every engine can tell.
            return files.digest(self.select("transformer", schema, table, self.checksum_query(schema, table)).rows)
        return None

    @abstractmethod
    def checksum_query(self, schema: str, table: str) -> str:
        """A query for a few values that change with the table's rows. `{}` stands for the table."""

    def drop_schema(self, schema: str) -> None:
        self._listed.clear()
        self.execute("transformer", f"drop schema if exists {self.schema(schema)} cascade")

    def select(self, role: Role, schema: str, table: str, query: str) -> Rows:
        """Run a query in which `{}` stands for the table. No rows if there is no such table."""
        is_there = self.has_table(role, schema, table)
        return self.execute(role, query.format(self.relation(schema, table))) if is_there else Rows((), [])

    def fetch(self, role: Role, relation: str, columns: Mapping[str, str], folder: Path) -> str:
        """Download columns of a table into a folder, and return a DuckDB query for them."""
        path = folder / "fetched.jsonl"
        with path.open("w", encoding="utf-8") as written:
            for row in self.stream(role, f"select {', '.join(map(self.quote, columns))} from {relation}"):
                written.write(json.dumps(dict(zip(columns, row, strict=True)), default=str) + "\n")
        types = ", ".join(f"{sql.literal(name)}: {sql.literal(type_)}" for name, type_ in columns.items())
        return (
            f"from read_json({sql.file_literal(path)}, format = 'newline_delimited', columns = {{{types}}}, "
            "hive_partitioning = false)"
        )

    @contextmanager
    def transaction(self, role: Role) -> Iterator[None]:
        """Makes the role's statements one step, on an engine that can."""
        yield

    def execute(self, role: Role, statement: str, schema: str | None = None) -> Rows:
        with self.cursor(role, schema) as cursor:
            cursor.execute(statement)
            if cursor.description is None:
                return Rows((), [])
            return Rows(tuple(column[0].lower() for column in cursor.description), plain_rows(cursor.fetchall()))

    def stream(self, role: Role, query: str) -> Iterator[tuple[Any, ...]]:
        with self.cursor(role) as cursor:
            cursor.execute(query)
            while batch := cursor.fetchmany(20_000):
                yield from plain_rows(batch)

    @contextmanager
    def cursor(self, role: Role, schema: str | None = None) -> Iterator[Any]:
        with self.explaining(role):
            if (role, schema) not in self._connections:
                self._connections[role, schema] = self.connect(role, schema)
            yield self._connections[role, schema].cursor()

    @contextmanager
    def explaining(self, role: Role) -> Iterator[None]:
        self.require_extra()
        try:
            yield
        except self.client_errors() as error:
            raise EngineError(f"{self.target}, as the {role}: {' '.join(str(error).split())}") from None

    def close(self) -> None:
        self._listed.clear()
        while self._connections:
            self._connections.popitem()[1].close()

    def service_user(self, role: Role) -> str:
        """The user, and the role of the same name, that `provision` makes."""
        return f"moonmart_{self.settings.stage}_{role}"

    def login(self, role: Role) -> str:
        if role != "admin":
            return self.settings.user or self.service_user(role)
        if not self.settings.admin_user:
            raise Refused(f"Provisioning needs admin_user under [targets.{self.target}] in moonmart.toml.")
        return self.settings.admin_user

    def variable(self, role: Role, what: str) -> str:
        """The environment variable for one of a role's secrets, such as MOONMART_TEAM_LOADER_PASSWORD."""
        owner = [] if self.settings.user and role != "admin" else [role]
        return "_".join(["moonmart", self.target.replace("-", "_"), *owner, what]).upper()

    def secret(self, role: Role, what: str) -> str:
        if not (value := os.environ.get(self.variable(role, what))):
            raise Refused(f"The target {self.target} needs {self.variable(role, what)} in the environment.")
        return value

    def reporter_at(self, host: str, port: int | None = None) -> str:
        """The `user@host:port` of a URI."""
        place = f"[{host}]" if ":" in host else host
        return f"{quote(self.login('reporter'), safe='')}@{place}" + (f":{port}" if port else "")

    def as_admin(self, statement: str) -> Step:
        return Step(f"{statement};", lambda: self.execute("admin", statement))


def plain_rows(rows: Sequence[Sequence[Any]]) -> list[tuple[Any, ...]]:
    """Times are UTC without a zone, as in DuckDB."""
    return [
        tuple(c.astimezone(UTC).replace(tzinfo=None) if isinstance(c, datetime) and c.tzinfo else c for c in row)
        for row in rows
    ]
