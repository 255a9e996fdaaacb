"""DuckDB: a working file that moonmart and dbt write, and a published file with the marts alone."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import duckdb

from moonmart import files, sql
from moonmart.engines import LOCAL
from moonmart.errors import MoonmartError, Refused
from moonmart.ingest.raw import RawTable
from moonmart.sql import Connection, Rows
from moonmart.workspace.folders import Workspace
from moonmart.workspace.lock import Busy
from moonmart.workspace.settings import DuckDBSettings

_IN_USE = re.compile(r"Could not set lock|used by another process|already open")
"""How DuckDB says, on POSIX and on Windows, that another process has the file."""
_LONG = 100
"""The mean bytes from which a column counts as long text."""


class Warehouse:
    """A subject's working warehouse. Only the holder of the writer's lock may use it."""

    target = LOCAL
    marts_schema = "marts"

    def __init__(self, workspace: Workspace, subject: str, settings: DuckDBSettings) -> None:
        self._workspace = workspace
        self._subject = subject
        # Keeping rows in the order of their insertion makes DuckDB write a large table twice.
        self._config = {"preserve_insertion_order": False} | settings.model_dump(exclude_none=True)
        self._connection: Connection | None = None

    @property
    def connection(self) -> Connection:
        if self._connection is None:
            path = self._workspace.working(self._subject)
            try:
                self._connection = sql.connect(path, **self._config)
            except duckdb.Error as error:
                if isinstance(error, duckdb.ConnectionException) or _IN_USE.search(str(error)):
                    raise Busy(f"Another program has {path} open. Close it and try again.\n{error}") from None
                raise MoonmartError(
                    f"{path} cannot be opened: {error}\n`moonmart rebuild {self._subject}` restores it."
                ) from None
        return self._connection

    def close(self) -> None:
        """Let go of the file, as dbt needs it to itself. The next use opens it again."""
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def profile(self) -> dict[str, Any]:
        """The dbt target. Its path is relative to the dbt project, so that a copied workspace uses its own file."""
        return {
            "type": "duckdb",
            "path": f"../../working/{self._subject}.duckdb",
            "threads": 2,
            "config_options": sql.OFFLINE | self._config,
            "settings": {"TimeZone": "UTC"},
        }

    def query(self, statement: str, *parameters: object) -> Rows:
        return sql.fetch(self.connection, statement, *parameters)

    def dbt_environment(self) -> dict[str, str]:
        return {}

    def relation(self, layer: str, table: str) -> str:
        return f"{layer}.{table}"

    def sample(self, relation: str, count: int) -> Rows:
        return self.query(f"select * from {relation} order by all limit {count}")

    def run_for_user(self, statement: str) -> Rows:
        """Run a user's statements, in which a bare table name may be of any schema."""
        schemas = {name for (name,) in self.query("select schema_name from duckdb_schemas()").rows}
        path = [name for name in ("main", "marts", "raw", "snapshots", "staging", "intermediate") if name in schemas]
        self.query(f"set search_path = {sql.literal(','.join(path))}; reset preserve_insertion_order")
        return _run_for_user(self.connection, statement)

    def tables(self) -> set[str]:
        """Every table, as `schema.name`."""
        found = self.query(
            "select schema_name || '.' || table_name from duckdb_tables() where database_name = current_database()"
        )
        return {name for (name,) in found.rows}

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
        existing = self.tables()
        for table in tables:
            if table.relation not in existing:
                columns = _definitions(table.columns, table.long_texts)
                self.query(f"create schema if not exists raw; create table {table.relation} ({columns})")

    def bulk_load(self, table: RawTable, rows: str, load_id: str) -> None:
        if table.is_overwritten:
            self.query(f"delete from {table.relation}")
        stamp = f", {sql.literal(load_id)} as load_id" if "load_id" in table.columns else ""
        unknown = f"anti join {table.relation} using ({', '.join(table.identified_by)})" if table.identified_by else ""
        self.query(f"insert into {table.relation} by name select f.* {stamp} from ({rows}) f {unknown}")

    def replace_rows(self, table: RawTable, records: Iterable[Mapping[str, object]]) -> None:
        self.query(f"delete from {table.relation}")
        self.query(f"insert into {table.relation} by name {sql.values(table.columns, records)}")

    def delete_load(self, table: RawTable, load_id: str) -> None:
        self.query(f"delete from {table.relation} where load_id = {sql.literal(load_id)}")

    def fingerprint(self, relation: str) -> str:
        """Changes whenever the table's rows do, whoever wrote them."""
        return files.digest(
            self.query(f"select count(*), sum(hash(whole_row)) from {_quoted(relation)} whole_row").rows
        )

    def save(self, relation: str, target: Path) -> None:
        with files.replacing(target) as draft:
            self.query(f"copy {_quoted(relation)} to {sql.literal(draft)} (format parquet, compression zstd)")

    def restore(self, relation: str, source: Path) -> None:
        self.query(f"create schema if not exists {sql.identifier(relation.split('.')[0])}")
        self.query(f"create or replace table {_quoted(relation)} as from {sql.parquet(source)}")

    def publish(self, marts: Iterable[str], build: Mapping[str, object]) -> None:
        """Copy the marts into a new file and rename it into place. The file it replaces is kept for `rollback`."""
        draft = self._workspace.scratch(self._subject) / "publication.duckdb"
        self.query(f"attach {sql.literal(draft)} as publication; create schema publication.marts")
        for mart in map(sql.identifier, marts):
            self._copy(f"{self._subject}.marts.{mart}", f"publication.marts.{mart}")
        self.query(f"create macro publication.moonmart_build() as {sql.literal(json.dumps(build, default=str))}")
        self.query("detach publication")
        files.flush(draft)
        self._swap_in(draft)

    def _copy(self, source: str, target: str) -> None:
        types = {name: type_ for name, type_, *_ in self.query(f"describe {source}").rows}
        (lengths,) = self.query(f"select avg(strlen(columns(*)::varchar)) from (from {source} limit 2048)").rows
        long = [n for n, length in zip(types, lengths, strict=True) if types[n] == "VARCHAR" and (length or 0) > _LONG]
        self.query(f"create table {target} ({_definitions(types, long)}); insert into {target} from {source}")

    def published_build(self) -> dict[str, Any] | None:
        """What `publish` recorded of the build that readers now see, or None if they see none. Needs no lock."""
        try:
            with open_published(self._workspace, self._subject) as connection:
                return dict(json.loads(sql.scalar(connection, f"select {self._subject}.main.moonmart_build()")))
        except (Refused, duckdb.Error):
            return None

    def open_published(self, tables: Sequence[str]) -> AbstractContextManager[Connection]:
        """For reports and exports. Needs no lock."""
        return open_published(self._workspace, self._subject, file_access=True)

    def rollback(self) -> None:
        previous = self._workspace.previous(self._subject)
        if not previous.exists():
            raise Refused(f"There is no earlier build of {self._subject} to go back to.")
        self._swap_in(_second_name(previous, self._workspace.scratch(self._subject) / "returning.duckdb"))

    def _swap_in(self, new: Path) -> None:
        published, previous = self._workspace.published(self._subject), self._workspace.previous(self._subject)
        previous.parent.mkdir(parents=True, exist_ok=True)
        outgoing = _second_name(published, new.with_name("outgoing.duckdb")) if published.exists() else None
        try:
            new.replace(published)
        except PermissionError:
            raise MoonmartError(
                f"{published} cannot be replaced: it is read-only or, on Windows, open in another program.\n"
                "Close that program and try again. The published build is unchanged."
            ) from None
        if outgoing:
            outgoing.replace(previous)


@contextmanager
def open_published(workspace: Workspace, subject: str, *, file_access: bool = False) -> Iterator[Connection]:
    """The published marts, read-only and by bare table name. Needs no lock."""
    path = workspace.published(subject)
    if not path.exists():
        raise Refused(f"Nothing is published for {subject} in {workspace.root}. Start with `moonmart run {subject}`.")
    # Attached rather than opened: DuckDB would share an earlier connection's view of a file since replaced.
    with sql.connect(temp_directory=str(workspace.scratch(subject).with_suffix(".spill"))) as connection:
        connection.execute(f"attach {sql.literal(path)} as {subject} (read_only); use {subject}.marts")
        if not file_access:
            connection.execute("set enable_external_access = false")
        yield connection


def query_published(workspace: Workspace, subject: str, statement: str) -> Rows:
    with open_published(workspace, subject) as connection:
        return _run_for_user(connection, statement)


def _run_for_user(connection: Connection, statement: str) -> Rows:
    try:
        if not connection.extract_statements(statement):
            raise Refused("The SQL is empty. Give a statement, such as: show tables")
        return sql.fetch(connection, statement)
    except duckdb.Error as error:
        raise Refused(str(error)) from None


def _definitions(types: Mapping[str, str], long_texts: Sequence[str]) -> str:
    """For long texts, zstd is quicker to write than DuckDB's own choice, and smaller."""
    return ", ".join(
        f"{sql.identifier(name)} {type_}{' using compression zstd' if name in long_texts else ''}"
        for name, type_ in types.items()
    )


def _quoted(relation: str) -> str:
    """`schema.table`, or a query in brackets."""
    return relation if relation.startswith("(") else ".".join(map(sql.identifier, relation.split(".")))


def _second_name(path: Path, name: Path) -> Path:
    try:
        name.hardlink_to(path)
    except OSError:  # FAT and some network drives have no hard links.
        shutil.copyfile(path, name)
    return name
