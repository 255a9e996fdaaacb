"""A subject's schemas on a shared engine."""

import random
import tempfile
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

from moonmart import sql
from moonmart.errors import Busy, MoonmartError, Refused
from moonmart.messages import Messages
from moonmart.sql import Connection, Relation, Rows
from moonmart.store.ledger import Entry
from moonmart.store.raw import RawTable
from moonmart.targets.checks import check_roles
from moonmart.targets.claims import Standing
from moonmart.targets.engine import OWNERS, PREVIEW, Engine, EngineError, Lock
from moonmart.targets.lease import Lease
from moonmart.targets.notes import Note
from moonmart.targets.protocol import SEAL, Address, Build, Cargo, Check, Claim, Marts, Preview, Role
from moonmart.targets.publishing import Edition, Publisher
from moonmart.targets.staging import RawSchema
from moonmart.workspace.folders import Workspace

_READING = ("SELECT", "WITH", "VALUES", "TABLE", "EXPLAIN")
_WRITING = {"INSERT", "UPDATE", "DELETE", "MERGE", "INTO", "CREATE", "CALL"}


def schemas(subject: str, engine: Engine[Any]) -> dict[str, str]:
    """The layer of each of the subject's schemas."""
    return {f"{subject}_{engine.settings.stage}_{layer}": layer for layer in OWNERS}


class SharedTarget:
    path: Path | None = None
    is_private = False

    def __init__(
        self, workspace: Workspace, subject: str, engine: Engine[Any], out: Messages, *, is_preview: bool = False
    ) -> None:
        self.engine, self.name, self.dbt_set_up = engine, engine.target, engine.dbt_set_up
        self.namespace = f"{subject}_{engine.settings.stage}{PREVIEW * is_preview}"
        self.marts_schema = self.schema("candidate")
        self.baseline = f"{subject}_{engine.settings.reviews or engine.settings.stage}"
        """The namespace whose publication and data count: its own, or that of the target which it reviews."""
        self.publisher = Publisher(engine, self.marts_schema, f"{self.baseline}_marts", self.schema("previous"))
        self.raw = RawSchema(
            engine, "transformer" if is_preview else "loader", self.schema("raw"), workspace.scratch(subject)
        )
        self._workspace, self._subject, self._out = workspace, subject, out
        self._seal = Note(engine, "transformer", self.schema("audit"), SEAL)
        self._lock: Lock | None = None

    def schema(self, layer: str) -> str:
        return f"{self.namespace}_{layer}"

    def profile(self) -> dict[str, Any]:
        common = {"type": self.engine.name, "schema": self.namespace, "threads": self.engine.settings.threads}
        return common | self.engine.profile()

    def dbt_environment(self) -> dict[str, str]:
        self.engine.require_extra()
        return self.engine.dbt_environment()

    def close(self) -> None:
        self.engine.close()

    @contextmanager
    def lock(self, wait_seconds: float) -> Iterator[None]:
        self._lock = lock = self.engine.own_lock(self.namespace) or Lease(self.engine, self.schema("raw"))
        deadline, pause = time.monotonic() + wait_seconds, 0.0
        try:
            while not lock.try_to_take():
                if time.monotonic() >= deadline:
                    raise Busy(
                        f"Another workspace is still writing to {self._subject} on {self.name}.\n"
                        "Try again when it has ended, or raise lock_wait_seconds in moonmart.toml. Nothing was changed."
                    )
                if not pause:
                    self._out.say(f"Another workspace is writing to {self._subject} on {self.name}. Waiting for it.")
                pause = min(2 * pause or 0.5, 20)
                time.sleep(min(pause * random.uniform(0.5, 1), max(0, deadline - time.monotonic())))
            yield
        finally:
            lock.release()

    def check(self, claim: Claim) -> None:
        self._standing().check(claim)

    def endangered(self, cargo: Cargo, claim: Claim) -> list[RawTable]:
        tables = self.raw.endangered(cargo)
        return tables if tables and self._standing().feeds(claim) else []

    def stage(self, cargo: Cargo, claim: Claim) -> None:
        self._require_lock()
        standing = self._standing()
        standing.check(claim)
        if not (feeds := standing.take(claim)):
            self._out.say(f"Another workspace feeds {self.name}, so this one works on the loads that are there.")
        with self._out.step(f"Loading into {self.name}"):
            self.raw.stage(cargo, with_loads=feeds)

    def select(self, layer: str, table: str, query: str) -> Rows:
        return self.engine.select("transformer", self._built(layer), table, query)

    def fetch(self, layer: str, table: str, types: Mapping[str, str], folder: Path) -> str:
        return self.engine.fetch("transformer", self.engine.relation(self._built(layer), table), types, folder)

    def sample(self, relation: Relation, count: int) -> Rows:
        first = f"select * from {self.engine.relation(*relation)} order by 1 limit {count}"
        return self.engine.execute("transformer", first)

    def columns(self, relation: Relation) -> tuple[str, ...]:
        with self._as_user("transformer", None):
            return self.engine.columns("transformer", self.engine.relation(*relation))

    def run_for_user(self, statement: str, role: Role) -> Rows:
        schema = self.schema({"reporter": "marts", "loader": "raw"}.get(role, "candidate"))
        if role == "reporter" and self.engine.settings.user and not _only_reads(statement):
            raise Refused("`query` runs one statement that only reads. To change rows, use --working or --as-loader.")
        if role == "transformer" and not _only_reads(statement):
            self.set_seal(None)
        with self._as_user(role, schema):
            return self.engine.execute(role, statement, schema)

    def stream_for_user(self, statement: str) -> Iterator[Rows]:
        yield self.run_for_user(statement, "reporter")

    def csv_for_user(self, statement: str, file: BinaryIO) -> None:
        self.run_for_user(statement, "reporter").write_csv(file)

    def seal(self) -> dict[str, Any] | None:
        found: dict[str, Any] | None = self._seal.read()
        return found

    def set_seal(self, seal: Mapping[str, Any] | None) -> None:
        self._seal.write(seal)

    def note_derived(self, bundled: Collection[Relation], others: Collection[Relation]) -> None:
        """The engine's own backups keep its history."""

    def drop(self, relations: Collection[Relation]) -> None:
        for schema in {schema for schema, _ in relations}:
            for table in self.engine.tables("transformer", schema) & {t for s, t in relations if s == schema}:
                self.engine.drop_table(schema, table)

    @contextmanager
    def preview(self, cargo: Cargo) -> Iterator[Preview]:
        target = SharedTarget(self._workspace, self._subject, self.engine, self._out, is_preview=True)
        preview = _Schemas(target, self, cargo, set())
        try:
            yield preview
        finally:
            preview.clear()

    def discard(self) -> list[str]:
        if not self.engine.settings.reviews:
            raise Refused(
                f"{self.name} has no `reviews` setting, so its schemas may hold history. Nothing was dropped."
            )
        names = sorted(name for name in self.engine.schemas() if f"{name}_".startswith(f"{self.namespace}_"))
        for name in names:
            self.engine.drop_schema(name)
        return names

    def publish(self, marts: Marts, build: Build, scopes: Collection[str] | None = None) -> None:
        self._require_lock()
        if self.engine.settings.reviews:
            raise Refused(f"{self.name} only reviews another target, so it publishes nothing. Use `diff` or `dbt`.")
        self.publisher.publish(Edition(build, marts))

    def roll_back(self) -> Build:
        return self.publisher.roll_back()

    def discard_previous(self) -> None:
        self.publisher.discard_previous()

    def published(self) -> Build | None:
        return next((edition.build for edition in self.publisher.editions()), None)

    def published_marts(self) -> Marts:
        return next((edition.marts for edition in self.publisher.editions()), {})

    def loads(self) -> list[Entry]:
        return self.raw.ledger().current

    def damage(self) -> list[str]:
        return []  # The engine looks after its own files.

    @contextmanager
    def open_published(self, tables: Sequence[str] = ()) -> Iterator[Connection]:
        """They are fetched as the reporter."""
        if not (editions := self.publisher.editions()):
            raise Refused(f"Nothing is published on {self.name}. Run with --target {self.name}.")
        marts = editions[0].marts
        if unknown := [table for table in tables if table not in marts]:
            raise Refused(f"There is no mart called {unknown[0]}. The marts are: {', '.join(marts)}.")
        with tempfile.TemporaryDirectory() as folder, sql.connect(temp_directory=folder) as connection:
            wanted = {name: marts[name] for name in tables or marts}
            _download(self.engine, "reporter", self.publisher.marts, wanted, connection, "marts")
            connection.execute("use marts")
            yield connection

    def address(self) -> Address:
        address = self.engine.address(self.schema("marts"))
        return replace(address, types={"string": self.engine.types.get("varchar", "varchar")})

    def checks(self) -> list[Check]:
        return list(check_roles(self.engine, self.schema))

    def _built(self, layer: str) -> str:
        return self.marts_schema if layer == "marts" else self.schema(layer)

    def _standing(self) -> Standing:
        return Standing(
            self.name,
            Note(self.engine, "loader", self.schema("raw"), "moonmart_claims"),
            self._workspace.archive(self._subject) / "claims.json",
            self.raw.load_ids(),
            self.raw.ledger,
            lambda: self.published() is not None,
            self.name in self._workspace.built_targets(self._subject),
        )

    def _require_lock(self) -> None:
        if not (self._lock and self._lock.is_held()):
            raise Busy(f"The lock on {self.name} was lost, so another workspace may be writing. Run the command again.")

    @contextmanager
    def _as_user(self, role: Role, schema: str | None) -> Iterator[None]:
        self.engine.execute(role, "select 1", schema)  # A failed login is not the statement's fault.
        try:
            yield
        except EngineError as error:
            raise Refused(str(error)) from None


@dataclass(frozen=True)
class _Schemas:
    """A second set of schemas beside the target's own, which the transformer makes and drops."""

    target: SharedTarget
    original: SharedTarget
    cargo: Cargo
    made: set[str]

    def fill(self, schemas: Collection[str], kept: Collection[Relation]) -> None:
        engine, ours, theirs = self.target.engine, self.target.namespace, self.original.baseline
        if outside := sorted(schema for schema in schemas if not schema.startswith(ours)):
            raise Refused(
                f"A model or snapshot writes to the schema {outside[0]} whatever the target, so it cannot be previewed."
                "\nGive it a `schema`, rather than a `target_schema`."
            )
        layers = [self.target.schema(layer) for layer in ("raw", "snapshots", "audit")]
        try:
            for schema in sorted({*schemas, *layers}):
                engine.drop_schema(schema)  # Left by a preview that was killed.
                engine.execute("transformer", f"create schema {engine.schema(schema)}")
                self.made.add(schema)
        except EngineError as error:
            raise MoonmartError(
                f"{error}\n`diff` builds in schemas of its own. `provision --apply` allows that."
            ) from None
        for schema in sorted({*layers[:2], *(schema for schema, _ in kept)}):
            source = theirs + schema.removeprefix(ours)
            for table in sorted(engine.tables("transformer", source)):
                if schema in layers[:2] or (schema, table) in kept:
                    copied = f"select * from {engine.relation(source, table)}"
                    engine.execute("transformer", f"create table {engine.relation(schema, table)} as {copied}")
        self.target.raw.stage(self.cargo, with_loads=bool(self.cargo.ledger.current))

    def attach(self, connection: Connection, marts: Marts) -> str:
        target = self.target
        _download(
            target.engine,
            "transformer",
            target.marts_schema,
            target.publisher.completed(marts),
            connection,
            "candidate",
        )
        return "candidate"

    def clear(self) -> None:
        for schema in sorted(self.made):
            self.target.engine.drop_schema(schema)


def _download(engine: Engine[Any], role: Role, source: str, marts: Marts, connection: Connection, schema: str) -> None:
    connection.execute(f"create schema {sql.identifier(schema)}")
    with tempfile.TemporaryDirectory() as folder:
        for name, mart in marts.items():
            rows = engine.fetch(role, engine.relation(source, name), mart.types, Path(folder))
            connection.execute(f"create table {sql.qualified(schema, name)} as {rows}")


def _only_reads(text: str) -> bool:
    import sqlparse

    parsed: Sequence[Any] = sqlparse.parse(text)
    statements = [statement for statement in parsed if statement.token_first(skip_cm=True)]
    if len(statements) != 1:
        return False
    first, *rest = [token.normalized for token in statements[0].flatten() if token.is_keyword] or [""]
    return first in ("SHOW", "DESCRIBE", "DESC") or (first in _READING and _WRITING.isdisjoint(rest))
