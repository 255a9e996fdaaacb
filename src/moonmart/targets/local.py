"""The default target: dbt builds in the store's own database, and the marts are published as a file."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import duckdb

from moonmart import sql
from moonmart.errors import Refused
from moonmart.sql import Connection, Relation, Rows
from moonmart.store import history
from moonmart.store.database import Database
from moonmart.store.ledger import Entry
from moonmart.store.raw import RawTable
from moonmart.store.store import read_ledger
from moonmart.targets.protocol import SEAL, Address, Build, Cargo, Check, Claim, Marts, Preview, Role, Target
from moonmart.targets.published import PublishedFiles
from moonmart.workspace.folders import DEFAULT_TARGET, Workspace

_READING = {"SELECT", "MULTI"}
"""Kinds of statement. A pivot counts as several."""
_WITHOUT_FILES = _READING | {"CREATE", "INSERT", "UPDATE", "DELETE", "DROP", "SET", "CALL", "PRAGMA", "TRANSACTION"}
"""With the file read-only and the configuration locked, these can write to temporary tables at most."""
_EXPLAIN = re.compile(r"\s*explain\s+(?:analy[sz]e\s+|\([a-z, ]+\)\s*(?=\w))?(.*)", re.IGNORECASE | re.DOTALL)
_FREE_SETTINGS = ["TimeZone", "Calendar", "schema", "search_path", "threads", "memory_limit", "default_null_order"]


class LocalTarget:
    name = DEFAULT_TARGET
    marts_schema = "marts"
    is_private = True
    dbt_set_up: str | None = None

    def __init__(self, workspace: Workspace, subject: str, database: Database) -> None:
        self._workspace, self._subject, self._database = workspace, subject, database
        self._files = PublishedFiles(workspace, subject)
        self.path: Path | None = self._files.current

    def profile(self) -> dict[str, Any]:
        """The path is relative to the dbt project, so that a copied workspace uses its own file."""
        return {
            "type": "duckdb",
            "path": Path(os.path.relpath(self._database.path, self._workspace.dbt_project(self._subject))).as_posix(),
            "threads": 2,
            "config_options": sql.OFFLINE | self._database.config,
            "settings": {"TimeZone": "UTC"},
            "schema": "main",
        }

    def dbt_environment(self) -> dict[str, str]:
        return {}

    def close(self) -> None:
        self._database.close()

    def lock(self, wait_seconds: float) -> AbstractContextManager[object]:
        return nullcontext()  # The store's lock covers it.

    def check(self, claim: Claim) -> None:
        """Nobody else puts anything here."""

    def endangered(self, cargo: Cargo, claim: Claim) -> list[RawTable]:
        return []

    def stage(self, cargo: Cargo, claim: Claim) -> None:
        """The raw tables are the store's own."""

    def select(self, layer: str, table: str, query: str) -> Rows:
        is_there = (layer, table) in self._database.tables()
        return self._database.query(query.format(sql.qualified(layer, table))) if is_there else Rows((), [])

    def fetch(self, layer: str, table: str, types: Mapping[str, str], folder: Path) -> str:
        return f"from {sql.qualified(layer, table)}"

    def sample(self, relation: Relation, count: int) -> Rows:
        return self._database.query(f"select * from {sql.qualified(*relation)} order by all limit {count}")

    def columns(self, relation: Relation) -> tuple[str, ...]:
        return _run(self._database.connection, f"from {sql.qualified(*relation)} limit 0").columns

    def run_for_user(self, statement: str, role: Role) -> Rows:
        if role == "reporter":
            parts = list(self.stream_for_user(statement))
            return Rows(parts[0].columns, [row for part in parts for row in part.rows])
        database = self._database
        if not _kinds(database.connection, statement) <= _READING:
            self.set_seal(None)
        schemas = {name for (name,) in database.query("select schema_name from duckdb_schemas()").rows}
        path = [name for name in ("main", "marts", "raw", "snapshots", "staging", "intermediate") if name in schemas]
        database.query(f"set search_path = {sql.literal(','.join(path))}; reset preserve_insertion_order")
        try:
            return _run(database.connection, statement)
        finally:
            database.close()  # Ends any transaction or setting that the statements left behind.

    def stream_for_user(self, statement: str) -> Iterator[Rows]:
        with self._reading(statement) as connection:
            yield from sql.stream(connection, statement)

    def csv_for_user(self, statement: str, file: BinaryIO) -> None:
        """DuckDB writes CSV far faster than Python, but only to a file, and streams only if free to order it."""
        with tempfile.TemporaryDirectory() as folder:
            draft = Path(folder, "rows.csv")
            settings = f"set allowed_paths = [{sql.literal(draft)}]; set preserve_insertion_order = false"
            with self._reading(statement, settings) as connection:
                if (result := connection.sql(statement)) is None:
                    return
                header = Rows(tuple(result.columns), [])
                if len(result.columns) == 1:  # Readers would skip a null's empty line.
                    result = result.select("coalesce(#1::varchar, '')")
                result.write_csv(str(draft), header=False, use_tmp_file=False)
            header.write_csv(file)
            with draft.open("rb") as rows:
                shutil.copyfileobj(rows, file)

    @contextmanager
    def _reading(self, statement: str, settings: str = "") -> Iterator[Connection]:
        """DuckDB leaves an attached file open to `attach` and `copy`, whatever else it shuts off."""
        with self.open_published() as connection:
            if not _kinds(connection, statement) <= _WITHOUT_FILES:
                raise Refused("`query` only reads. To write a file, use `moonmart export`; to change rows, --working.")
            connection.execute(f"{settings}; set enable_external_access = false")
            connection.execute(f"set allowed_configs = {_FREE_SETTINGS}; set lock_configuration = true")
            with _refusing():
                yield connection

    def seal(self) -> dict[str, Any] | None:
        return next((dict(json.loads(text)) for (text,) in self.select("audit", SEAL, "from {}").rows), None)

    def set_seal(self, seal: Mapping[str, Any] | None) -> None:
        if seal:
            table = f"create or replace table audit.{SEAL} as select {sql.literal(json.dumps(seal))} as seal"
            self._database.query(f"create schema if not exists audit; {table}")
        else:
            self.select("audit", SEAL, "delete from {}")

    def note_derived(self, bundled: Collection[Relation], others: Collection[Relation]) -> None:
        history.note_derived(self._database, bundled, [*others, ("audit", SEAL)])

    def drop(self, relations: Collection[Relation]) -> None:
        for relation in set(relations).intersection(self._database.tables()):
            self._database.query(f"drop table {sql.qualified(*relation)}")

    @contextmanager
    def preview(self, cargo: Cargo) -> Iterator[Preview]:
        yield _Copy(LocalTarget(self._workspace, self._subject, cargo.database), cargo.database)

    def discard(self) -> list[str]:
        raise Refused("This is for a target that reviews another. Name it with --target.")

    def publish(self, marts: Marts, build: Build, scopes: Collection[str] | None = None) -> None:
        self._files.publish(self._database, marts, build, scopes)

    def roll_back(self) -> Build:
        return self._files.roll_back()

    def discard_previous(self) -> None:
        self._files.previous.unlink(missing_ok=True)

    def published(self) -> Build | None:
        return self._files.build(self._files.current)

    def published_marts(self) -> Marts:
        return self._files.marts()

    def loads(self) -> list[Entry]:
        return read_ledger(self._database).current

    def damage(self) -> list[str]:
        return self._files.damage()

    def open_published(self, tables: Sequence[str] = ()) -> AbstractContextManager[Connection]:
        return self._files.opened(self._files.current)

    def address(self) -> Address:
        path = self._files.current
        if "?" in str(path):
            raise Refused(
                f"Superset cannot open {path}: it would end the name at the question mark. Rename the folder."
            )
        reading = {"read_only": True, "config": {**sql.OFFLINE, "enable_external_access": False}}
        # Superset cannot write a date for DuckDB, so a filter on one would fail.
        return Address(
            f"duckdb:///{path.as_posix()}", "marts", reading, {"string": "varchar", "date": "timestamp"}, file=path
        )

    def checks(self) -> list[Check]:
        raise Refused("This is for a shared engine. Name one of moonmart.toml's targets with --target.")


@dataclass(frozen=True)
class _Copy:
    target: Target
    database: Database

    def fill(self, schemas: Collection[str], kept: Collection[Relation]) -> None:
        """The copy of the database has everything."""

    def attach(self, connection: Connection, marts: Marts) -> str:
        self.database.close()
        connection.execute(f"attach {sql.literal(self.database.path)} as candidate (read_only)")
        return "candidate.marts"


def _kinds(connection: Connection, text: str) -> set[str]:
    """`explain analyze` runs its statement, so an explanation counts as what it explains."""
    with _refusing():
        statements = connection.extract_statements(text)
    if not statements:
        raise Refused("The SQL is empty. Give a statement, such as: show tables")
    kinds = set()
    for statement in statements:
        explained = _EXPLAIN.fullmatch(statement.query)
        kinds |= _kinds(connection, explained[1]) if explained else {statement.type.name}
    return kinds


def _run(connection: Connection, statement: str) -> Rows:
    with _refusing():
        return sql.fetch(connection, statement)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise Refused(str(error)) from None
