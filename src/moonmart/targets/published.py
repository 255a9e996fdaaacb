"""The DuckDB files that readers open: the published one, and the one before it."""

import json
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from pathlib import Path

import duckdb

from moonmart import files, sql
from moonmart.errors import MoonmartError, Refused
from moonmart.sql import Connection
from moonmart.store.database import Database
from moonmart.targets.protocol import Address, Build, Marts, MartTable, Patch
from moonmart.workspace.folders import Workspace

STORAGE_VERSION = "v1.2.0"
"""R, DBeaver and QGIS bring older DuckDBs, which refuse a file in the newest format. This one already has zstd."""
_LONG = 100
"""The mean bytes from which a column counts as long text."""


class PublishedFiles:
    def __init__(self, workspace: Workspace, subject: str, database: Database) -> None:
        self.path, self.previous = workspace.published(subject), workspace.previous(subject)
        self._workspace, self._subject, self._database = workspace, subject, database
        self._scratch = workspace.scratch(subject)
        self._checksums = self.path.with_name(f".{subject}.checksums.json")

    def publish(self, marts: Marts, build: Build, patch: Patch | None = None) -> None:
        """Copy the marts into a new file, and rename it into place. With a patch, that starts as the present file."""
        database, draft, kept = self._database, self._scratch / "publication.duckdb", set[str]()
        if patch and self._sound(self.path):
            by_scope = {name for name, mart in marts.items() if mart.scope_column and patch.scopes is not None}
            kept = by_scope | marts.keys() - set(patch.built).difference(patch.incremental)
        if kept:
            shutil.copyfile(self.path, draft)
        database.query(f"attach {sql.literal(draft)} as publication (storage_version '{STORAGE_VERSION}')")
        database.query("create schema if not exists publication.marts")
        present = database.query("select table_name from duckdb_tables() where database_name = 'publication'")
        for name in {name for (name,) in present.rows} - kept:
            database.query(f"drop table {sql.qualified('publication', 'marts', name)}")
        database.query("checkpoint publication")  # From here on, the dropped tables' blocks can be used again.
        for name, mart in marts.items():
            if name not in kept:
                _copy(database, self._subject, name, mart)
            elif patch and patch.scopes and mart.scope_column and name in patch.built:
                _replace_scopes(database, self._subject, name, str(mart.scope_column), patch.scopes)
            elif patch and name in patch.built and name in patch.incremental:
                database.mirror(*(sql.qualified(catalog, "marts", name) for catalog in (self._subject, "publication")))
        record = sql.literal(json.dumps(asdict(build)))
        database.query(f"create or replace macro publication.moonmart_build() as {record}")
        database.query("checkpoint publication; detach publication")
        files.flush(draft)
        self._swap_in(draft, files.crc(draft))

    def roll_back(self) -> Build:
        if not self.previous.exists():
            raise Refused(f"There is no earlier build of {self._subject} to go back to.")
        if not ((crc := self._sound(self.previous)) and (build := self._build_in(self.previous))):
            raise MoonmartError(f"{self.previous} is damaged, so it cannot be published. Nothing was changed.")
        self._swap_in(_second_name(self.previous, self._scratch / "returning.duckdb"), crc)
        return build

    def discard_previous(self) -> None:
        self.previous.unlink(missing_ok=True)

    def build(self) -> Build | None:
        return self._build_in(self.path)

    def marts(self) -> Marts:
        described = """
            select table_name, coalesce(any_value(t.comment), ''), map_from_entries(list((column_name, data_type))),
                map_from_entries(list((column_name, coalesce(c.comment, ''))))
            from duckdb_tables() as t join duckdb_columns() as c using (database_name, schema_name, table_name)
            where database_name = current_database() group by all
            """
        with self.opened() as connection:
            return {name: MartTable(*about) for name, *about in sql.fetch(connection, described).rows}

    def damage(self) -> list[str]:
        if self.path.exists() and not self._sound(self.path):
            return [f"{self.path} is damaged or was written to. `moonmart build {self._subject}` publishes it again."]
        return []

    def opened(self, tables: Sequence[str] = ()) -> AbstractContextManager[Connection]:
        return self._opened(self.path)

    def address(self) -> Address:
        path = self.path
        if "?" in str(path):
            raise Refused(
                f"Superset cannot open {path}: it would end the name at the question mark. Rename the folder."
            )
        reading = {"read_only": True, "config": {**sql.OFFLINE, "enable_external_access": False}}
        # Superset cannot write a date for DuckDB, so a filter on one would fail.
        types = {"string": "varchar", "date": "timestamp"}
        return Address(f"duckdb:///{path.as_posix()}", "marts", reading, types, file=path)

    def _build_in(self, path: Path) -> Build | None:
        try:
            with self._opened(path) as connection:
                record = sql.scalar(connection, f"select {self._subject}.main.moonmart_build()")
        except (MoonmartError, duckdb.Error):
            return None
        return Build.from_record(json.loads(record))

    @contextmanager
    def _opened(self, path: Path) -> Iterator[Connection]:
        name = self._subject
        if not path.exists():
            raise Refused(
                f"Nothing is published for {name} in {self._workspace.root}. Start with `moonmart run {name}`."
            )
        # Attached rather than opened: DuckDB would share an earlier connection's view of a file since replaced.
        with sql.connect(temp_directory=str(self._scratch.with_suffix(".spill"))) as connection:
            try:
                connection.execute(f"attach {sql.literal(path)} as {name} (read_only); use {name}.marts")
                yield connection
            except (duckdb.Error, Refused):
                if path.exists() and not self._sound(path):
                    raise MoonmartError(f"{path} is damaged. `moonmart build {name}` publishes it again.") from None
                raise

    def _sound(self, path: Path) -> str | None:
        """The file's checksum, if it is as it was published. Where none was noted, DuckDB reads every block."""
        try:
            noted = json.loads(self._checksums.read_bytes())
        except (FileNotFoundError, ValueError):
            return files.crc(path) if _is_readable(path) else None
        return crc if (crc := files.crc(path)) in noted else None

    def _swap_in(self, new: Path, crc: str) -> None:
        """A damaged file is dropped, so that it does not take the place of a sound previous one."""
        sound = {path: self._sound(path) for path in (self.path, self.previous) if path.exists()}
        files.write_json(self._checksums, [crc, *filter(None, sound.values())])
        self.previous.parent.mkdir(parents=True, exist_ok=True)
        outgoing = _second_name(self.path, new.with_name("outgoing.duckdb")) if sound.get(self.path) else None
        try:
            new.replace(self.path)
        except PermissionError:
            raise MoonmartError(
                f"{self.path} cannot be replaced: it is read-only or, on Windows, open in another program.\n"
                "Close that program and try again. The published build is unchanged."
            ) from None
        if outgoing:
            outgoing.replace(self.previous)


def _copy(database: Database, subject: str, name: str, mart: MartTable) -> None:
    """Copy a mart, with the comments and indexes that a hook gave it."""
    source, target = (sql.qualified(catalog, "marts", name) for catalog in (subject, "publication"))
    this = f"database_name = {sql.literal(subject)} and schema_name = 'marts' and table_name = {sql.literal(name)}"
    (comment,) = next(iter(database.query(f"select comment from duckdb_tables() where {this}").rows), (None,))
    comments = dict(database.query(f"select column_name, comment from duckdb_columns() where {this}").rows)
    indexes = database.query(
        f"select is_unique, index_name, expressions::varchar[] from duckdb_indexes() where {this}"
    ).rows
    types = {column: type_ for column, type_, *_ in database.query(f"describe {source}").rows}
    (lengths,) = database.query(f"select avg(strlen(columns(*)::varchar)) from (from {source} limit 2048)").rows
    long = [n for n, length in zip(types, lengths, strict=True) if types[n] == "VARCHAR" and (length or 0) > _LONG]
    described = {n: comments.get(n) or mart.descriptions.get(n.lower(), "") for n in types}
    statements = [
        f"create table {target} ({sql.definitions(types, long)})",
        *sql.comments(target, comment or mart.description, described),
        f"insert into {target} from {source}",
        *(
            f"create {'unique' * is_unique} index {sql.identifier(n)} on {target} ({', '.join(parts)})"
            for is_unique, n, parts in indexes
        ),
    ]
    with database.transaction():
        database.query("; ".join(statements))


def _replace_scopes(database: Database, subject: str, name: str, column: str, scopes: Collection[str]) -> None:
    source, target = (sql.qualified(catalog, "marts", name) for catalog in (subject, "publication"))
    due = f"{sql.identifier(column)} in ({', '.join(map(sql.literal, scopes))})"
    database.query(f"delete from {target} where {due}; insert into {target} from {source} where {due}")


def _is_readable(path: Path) -> bool:
    try:
        with sql.connect() as connection:
            connection.execute(f"attach {sql.literal(path)} as checked (read_only); use checked.marts")
            for (table,) in sql.fetch(connection, "show tables").rows:
                sql.fetch(connection, f"select sum(hash(whole_row)) from {sql.identifier(table)} whole_row")
    except duckdb.Error:
        return False
    return True


def _second_name(path: Path, name: Path) -> Path:
    try:
        name.hardlink_to(path)
    except OSError:  # FAT and some network drives have no hard links.
        shutil.copyfile(path, name)
    return name
