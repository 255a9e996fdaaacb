"""A subject's schemas on a shared engine."""

import random
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from moonmart import sql
from moonmart.errors import Busy, MoonmartError, Refused
from moonmart.messages import Messages
from moonmart.sql import Connection, Relation, Rows
from moonmart.store.ledger import Entry
from moonmart.store.raw import RawTable
from moonmart.targets.checks import check_roles
from moonmart.targets.claims import Ownership
from moonmart.targets.engine import OWNERS, PREVIEW, Engine, EngineError, Lock
from moonmart.targets.lease import Lease
from moonmart.targets.notes import Note
from moonmart.targets.protocol import DERIVED, FINGERPRINT, Check, Claim, Derived, Marts, Preview, RawData, Role
from moonmart.targets.publishing import PublishedSchema, download
from moonmart.targets.staging import RawSchema
from moonmart.workspace.folders import Workspace

_READING = ("SELECT", "WITH", "VALUES", "TABLE", "EXPLAIN")
_WRITING = {"INSERT", "UPDATE", "DELETE", "MERGE", "INTO", "CREATE", "CALL"}


def schemas(subject: str, engine: Engine[Any]) -> dict[str, str]:
    """The layer of each of the subject's schemas."""
    return {f"{subject}_{engine.settings.stage}_{layer}": layer for layer in OWNERS}


class SharedTarget:
    def __init__(
        self, workspace: Workspace, subject: str, engine: Engine[Any], out: Messages, *, is_preview: bool = False
    ) -> None:
        self.engine, self.name, self.dbt_set_up = engine, engine.target, engine.dbt_set_up
        self.namespace = f"{subject}_{engine.settings.stage}{PREVIEW * is_preview}"
        self.baseline = f"{subject}_{engine.settings.reviews or engine.settings.stage}"
        """The namespace whose publication and data count: its own, or that of the target which it reviews."""
        self.publisher = PublishedSchema(
            engine,
            self.schema("marts"),
            f"{self.baseline}_marts",
            self.schema("previous"),
            self._require_lock,
            self._tidy,
        )
        self.raw = RawSchema(
            engine, "transformer" if is_preview else "loader", self.schema("raw"), workspace.scratch(subject)
        )
        self._workspace, self._subject, self._out = workspace, subject, out
        self._fingerprint = Note(engine, "transformer", self.schema("audit"), FINGERPRINT)
        self._derived = Note(engine, "transformer", self.schema("audit"), DERIVED)
        self._lock: Lock | None = None
        self._locked_at = 0.0

    @property
    def shared(self) -> Self:
        return self

    def schema(self, layer: str) -> str:
        """dbt builds the marts in `candidate`, and publishing copies them to `marts`."""
        return f"{self.namespace}_{'candidate' if layer == 'marts' else layer}"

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
            while not self._try_to_take(lock):
                if time.monotonic() >= deadline:
                    raise Busy(
                        f"Another workspace is still writing to {self._subject} on {self.name}.\n"
                        "Try again when it has ended, or raise lock_wait_seconds in moonmart.toml. Nothing was changed."
                    )
                if not pause:
                    self._out.say(f"Another workspace is writing to {self._subject} on {self.name}. Waiting for it.")
                pause = min(2 * pause or 0.5, 20)
                time.sleep(min(pause * random.uniform(0.5, 1), max(0, deadline - time.monotonic())))
            self._locked_at = time.monotonic()
            yield
        finally:
            lock.release()

    def check(self, claim: Claim) -> None:
        self._ownership().check(claim)

    def endangered(self, data: RawData, claim: Claim) -> list[RawTable]:
        tables = self.raw.endangered(data)
        return tables if tables and self._ownership().feeds(claim) else []

    def stage(self, data: RawData, claim: Claim) -> None:
        self._require_lock()
        ownership = self._ownership()
        ownership.check(claim)
        with self.engine.provisioned("loader", self.schema("raw")):
            feeds = ownership.take(claim)
        if not feeds:
            self._out.say(f"Another workspace feeds {self.name}, so this one works on the loads that are there.")
        with self._out.step(f"Loading into {self.name}"):
            self.raw.stage(data, with_loads=feeds)

    def tables(self, schema: str) -> set[str]:
        return self.engine.tables("transformer", schema)

    def select(self, layer: str, table: str, query: str) -> Rows:
        return self.engine.select("transformer", self.schema(layer), table, query)

    def fetch(self, layer: str, table: str, types: Mapping[str, str], folder: Path) -> str:
        return self.engine.fetch("transformer", self.engine.relation(self.schema(layer), table), types, folder)

    def sample(self, relation: Relation, count: int) -> Rows:
        first = f"select * from {self.engine.relation(*relation)} order by 1 limit {count}"
        return self.engine.execute("transformer", first)

    def columns(self, relation: Relation) -> tuple[str, ...]:
        with self._as_user("transformer", None):
            return self.engine.columns("transformer", self.engine.relation(*relation))

    def query(self, statement: str, role: Role) -> Iterator[Rows]:
        layer = {"reporter": "marts", "loader": "raw"}.get(role, "candidate")
        if role == "reporter" and self.engine.settings.user and not _only_reads(statement):
            raise Refused("`query` runs one statement that only reads. To change rows, use --working or --as-loader.")
        if role == "transformer" and not _only_reads(statement):
            self.set_fingerprint(None)
        with self._as_user(role, f"{self.namespace}_{layer}"):
            yield self.engine.execute(role, statement, f"{self.namespace}_{layer}")

    def write_csv(self, statement: str, role: Role, folder: Path) -> None:
        (rows,) = self.query(statement, role)
        if rows.columns:
            with sql.connect() as connection:
                sql.write_csv(connection, rows.to_duckdb(connection), folder)

    def fingerprint(self) -> dict[str, Any] | None:
        found: dict[str, Any] | None = self._fingerprint.read()
        return found

    def set_fingerprint(self, fingerprint: Mapping[str, Any] | None) -> None:
        self._fingerprint.write(fingerprint)

    def derived(self) -> Derived:
        return {(schema, name): is_bundled for schema, name, is_bundled in self._derived.read() or ()}

    def note_derived(self, relations: Derived) -> None:
        self._derived.write([(*relation, is_bundled) for relation, is_bundled in relations.items()])

    def drop(self, relations: Collection[Relation]) -> None:
        for schema in {schema for schema, _ in relations}:
            for table in sorted(self.tables(schema) & {t for s, t in relations if s == schema}):
                try:
                    self.engine.drop_table(schema, table)
                except EngineError:  # The engines list their views among their tables.
                    self.engine.drop_view(schema, table)

    def checksum(self, table: str) -> str | None:
        return self.engine.checksum(self.schema("raw"), table)

    def purge(self) -> None:
        self._drop_schemas(self.namespace + PREVIEW)
        for schema, layer in schemas(self._subject, self.engine).items():
            self.engine.purge(OWNERS[layer], schema, int(time.monotonic() - self._locked_at))

    @contextmanager
    def preview(self, data: RawData) -> Iterator[Preview]:
        target = SharedTarget(self._workspace, self._subject, self.engine, self._out, is_preview=True)
        preview = _Schemas(target, self, data)
        try:
            yield preview
        finally:
            self._drop_schemas(target.namespace)

    def discard(self) -> list[str]:
        if not self.engine.settings.reviews:
            raise Refused(
                f"{self.name} has no `reviews` setting, so its schemas may hold history. Nothing was dropped."
            )
        return self._drop_schemas(self.namespace)

    def loads(self) -> list[Entry]:
        return self.raw.ledger().current

    def checks(self) -> list[Check]:
        return list(check_roles(self.engine, lambda layer: f"{self.namespace}_{layer}"))

    def _try_to_take(self, lock: Lock) -> bool:
        with self.engine.provisioned("loader", self.schema("raw")):
            return lock.try_to_take()

    def _tidy(self) -> None:
        try:
            for schema, layer in schemas(self._subject, self.engine).items():
                self.engine.tidy(OWNERS[layer], schema)
        except EngineError as error:  # That is no reason to hold a build back.
            self._out.warn(f"The tables' old versions could not all be removed. {error}")

    def _drop_schemas(self, namespace: str) -> list[str]:
        names = sorted(name for name in self.engine.schemas() if f"{name}_".startswith(f"{namespace}_"))
        for name in names:
            self.engine.drop_schema(name)
        return names

    def _ownership(self) -> Ownership:
        return Ownership(
            self.name,
            Note(self.engine, "loader", self.schema("raw"), "moonmart_claims"),
            self._workspace.archive(self._subject) / "claims.json",
            self.raw.load_ids(),
            self.raw.ledger,
            lambda: self.publisher.build() is not None,
            self.name in self._workspace.built_targets(self._subject),
        )

    def _require_lock(self) -> None:
        if not (self._lock and self._lock.is_held()):
            raise Busy(f"The lock on {self.name} was lost, so another workspace may be writing. Run the command again.")

    @contextmanager
    def _as_user(self, role: Role, schema: str | None) -> Iterator[None]:
        self.engine.execute(role, "select 1", schema)  # A failed login is not the statement's fault.
        try:
            with self.engine.provisioned(role, schema) if schema else nullcontext():
                yield
        except EngineError as error:
            raise Refused(str(error)) from None


@dataclass(frozen=True)
class _Schemas:
    """A second set of schemas beside the target's own, which the transformer makes and drops."""

    target: SharedTarget
    original: SharedTarget
    data: RawData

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
                engine.create_schema("transformer", schema)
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
        self.target.raw.stage(self.data, with_loads=bool(self.data.ledger.current))

    def attach(self, connection: Connection, marts: Marts) -> str:
        publisher = self.target.publisher
        download(
            publisher.engine, "transformer", publisher.candidate, publisher.completed(marts), connection, "candidate"
        )
        return "candidate"


def _only_reads(text: str) -> bool:
    import sqlparse

    parsed: Sequence[Any] = sqlparse.parse(text)
    statements = [statement for statement in parsed if statement.token_first(skip_cm=True)]
    if len(statements) != 1:
        return False
    first, *rest = [token.normalized for token in statements[0].flatten() if token.is_keyword] or [""]
    return first in ("SHOW", "DESCRIBE", "DESC") or (first in _READING and _WRITING.isdisjoint(rest))
