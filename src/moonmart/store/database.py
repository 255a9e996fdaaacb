"""The store's DuckDB file. Only the holder of the writer's lock may write to it."""

import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from moonmart import files, sql
from moonmart.errors import Busy, MoonmartError
from moonmart.sql import Connection, Relation, Rows
from moonmart.store.raw import RawTable

_IN_USE = re.compile(r"Could not set lock|used by another process|already open")
"""How DuckDB says, on POSIX and on Windows, that another process has the file."""
_DAMAGE = re.compile(r"(Corrupt database file|Could not read enough bytes from file .*\.duckdb).*")


class Damaged(MoonmartError):
    """The file is lost, unreadable or outdated, and `rebuild` is the cure."""

    def __init__(self, path: Path, trouble: str) -> None:
        super().__init__(f"{path} {trouble}\n`moonmart rebuild {path.stem}` restores it.")


class Database:
    def __init__(self, path: Path, memory_limit: str | None = None, *, read_only: bool = False) -> None:
        self.path = path
        self.memory_limit = memory_limit
        self.read_only = read_only
        self._connection: Connection | None = None

    @property
    def config(self) -> dict[str, Any]:
        # Keeping rows in the order of their insertion makes DuckDB write a large table twice. Holding five row groups
        # for each thread, as it would, takes memory and saves no time.
        writing = {"preserve_insertion_order": False, "write_buffer_row_group_count": 1}
        return writing | ({"memory_limit": self.memory_limit} if self.memory_limit else {})

    @property
    def connection(self) -> Connection:
        if self._connection is None:
            try:
                self._connection = sql.connect(self.path, read_only=self.read_only, **self.config)
            except duckdb.Error as error:
                if isinstance(error, duckdb.ConnectionException) or _IN_USE.search(str(error)):
                    raise Busy(f"Another program has {self.path} open. Close it and try again.\n{error}") from None
                raise Damaged(self.path, f"cannot be opened: {error}") from None
        return self._connection

    @contextmanager
    def naming_the_cure(self) -> Iterator[None]:
        """A damaged block shows only when it is read, here or by dbt, in an error that says nothing of `rebuild`."""
        try:
            yield
        except (MoonmartError, duckdb.Error) as error:
            if not (found := _DAMAGE.search(str(error))) or "`moonmart r" in str(error):
                raise
            raise Damaged(self.path, f"is damaged: {found[0]}") from None

    def close(self) -> None:
        """Let go of the file, as dbt needs it to itself. The next use opens it again."""
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def query(self, statement: str, *parameters: object) -> Rows:
        return sql.fetch(self.connection, statement, *parameters)

    def tables(self) -> list[Relation]:
        """In the order in which they were made, so a table comes after those that it references."""
        if not self.path.exists():
            return []
        return self.query(
            "select schema_name, table_name from duckdb_tables() where database_name = current_database() "
            "order by table_oid"
        ).rows

    def has_rows(self, relation: Relation) -> bool:
        return relation in self.tables() and bool(self.query(f"select 1 from {sql.qualified(*relation)} limit 1").rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.connection.begin()
        try:
            yield
        except BaseException:
            self.close()  # Rolls back, even after an error that left the connection unusable.
            raise
        self.connection.commit()

    def create(self, tables: Iterable[RawTable]) -> None:
        """Make the tables, and give those that exist any column that they lack."""
        present = self.query(
            "select table_name, list(column_name) from information_schema.columns "
            "where table_catalog = current_database() and table_schema = 'raw' group by all"
        )
        existing = dict(present.rows)
        for table in tables:
            if table.name not in existing:
                columns = sql.definitions(table.columns, table.long_texts)
                self.query(f"create schema if not exists raw; create table {table.relation} ({columns})")
            for name, type_ in table.columns.items():
                if name not in existing.get(table.name, table.columns):
                    self.query(f"alter table {table.relation} add column {sql.definitions({name: type_})}")

    def bulk_load(self, table: RawTable, rows: str, load_id: str) -> None:
        if table.overwritten_by:
            self.query(f"delete from {table.relation}")
        stamp = f", {sql.literal(load_id)} as load_id" if table.is_by_load else ""
        unknown = f"anti join {table.relation} using ({', '.join(table.identified_by)})" if table.identified_by else ""
        self.query(f"insert into {table.relation} by name select f.* {stamp} from ({rows}) f {unknown}")

    def replace_rows(self, table: RawTable, records: Iterable[Mapping[str, object]]) -> None:
        self.query(f"delete from {table.relation}")
        self.query(f"insert into {table.relation} by name {sql.values(table.columns, records)}")

    def fingerprint(self, source: str) -> str:
        """Changes whenever the rows of a table, or of a query in brackets, do."""
        return files.digest(self.query(f"select count(*), sum(hash(whole_row)) from {source} whole_row").rows)

    def mirror(self, source: str, copy: str) -> None:
        """Give an earlier copy of a table the table's present rows, by writing only those that differ."""
        hashes = "select hash(whole_row) as row_hash, {1} as n from {0} whole_row".format
        self.query(
            "create or replace temporary table differing as "
            "select row_hash, min(n) < 0 as is_copied, max(n) > 0 as is_wanted "
            f"from ({hashes(source, 1)} union all {hashes(copy, -1)}) group by row_hash having sum(n) != 0"
        )
        ((is_copied, is_wanted),) = self.query("select bool_or(is_copied), bool_or(is_wanted) from temp.differing").rows
        differs = "hash(whole_row) in (select row_hash from temp.differing)"
        if is_copied:
            self.query(f"delete from {copy} whole_row where {differs}")
        if is_wanted:
            self.query(f"insert into {copy} from {source} whole_row where {differs}")
        self.query("drop table temp.differing")

    def copied_to(self, folder: Path) -> "Database":
        self.query("checkpoint")
        self.close()
        folder.mkdir(parents=True, exist_ok=True)
        return Database(Path(shutil.copyfile(self.path, folder / self.path.name)), self.memory_limit)

    def export(self, target: Path, filled: Iterable[Relation]) -> None:
        """Write a new file with every table, view, macro, type and sequence, and the rows of the `filled` tables."""
        with self._exporting(target) as own:
            self.query(f"copy from database {sql.identifier(own)} to exported (schema)")
            for relation in filled:
                self._copy_rows(relation, sql.qualified(own, *relation), sql.qualified("exported", *relation))

    def update_export(self, target: Path, filled: Iterable[Relation]) -> None:
        """Bring the rows of a file that `export` wrote up to date. It must have the present tables and columns."""
        with self._exporting(target) as own:
            for relation in filled:
                self.mirror(sql.qualified(own, *relation), sql.qualified("exported", *relation))

    @contextmanager
    def _exporting(self, target: Path) -> Iterator[str]:
        """Attach the file as `exported`, and give this database's name."""
        own = sql.scalar(self.connection, "select current_database()")
        self.query(f"attach {sql.literal(target)} as exported")
        try:
            yield own
            self.query("checkpoint exported; detach exported")
        except BaseException:
            self.close()
            raise

    def _copy_rows(self, relation: Relation, source: str, target: str) -> None:
        this = "database_name = current_database() and schema_name = ? and table_name = ?"
        stored = self.query(f"select column_name from duckdb_columns() where {this} and not is_generated", *relation)
        columns = ", ".join(sql.identifier(name) for (name,) in stored.rows)
        insert = f"insert into {target} ({columns}) select {columns} from {source}"
        if not self.query(f"from duckdb_constraints() where {this} and referenced_table = table_name", *relation).rows:
            self.query(insert)
            return
        # A row may reference another of its own table, which DuckDB wants from an earlier statement.
        for (row,) in self.query(f"select rowid from {source} order by rowid").rows:
            self.query(f"{insert} where rowid = {row}")
