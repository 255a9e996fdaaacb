"""Trino with an Iceberg catalog, through trino-python-client and dbt-trino."""

import shutil
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pydantic import Field

from moonmart import files, sql
from moonmart.reading import s3
from moonmart.sql import Relation
from moonmart.targets.engine import PREVIEW, Engine, EngineError
from moonmart.targets.engines.trino import tables
from moonmart.targets.engines.trino.provisioning import inbox, steps
from moonmart.targets.protocol import Address, Marts, Role, Step
from moonmart.targets.settings import Name, TargetSettings
from moonmart.targets.switching import Switch
from moonmart.workspace.section import Identifier
from moonmart.workspace.settings import DownloadSettings


class TrinoSettings(TargetSettings):
    host: Name
    port: int = 443
    http_scheme: Literal["https", "http"] = "https"
    catalog: Identifier = "iceberg"
    staging_catalog: Identifier = "hive"
    staging_location: str = Field(pattern=r"^(file|s3)://.+")
    location: str | None = Field(default=None, pattern=r"^[a-z][a-z0-9]*://[^'{}]+$")
    """The folder under which each new schema gets its own, for a catalog that has no default."""
    rules_file: Path | None = None


class Trino(Engine[TrinoSettings]):
    name = "trino"
    settings_model = TrinoSettings
    types = {"timestamp": "timestamp(6)"}  # noqa: RUF012

    def __init__(self, target: str, settings: TrinoSettings) -> None:
        super().__init__(target, settings)
        self._sessions: set[tuple[object, str]] = set()

    def connect(self, role: Role, schema: str | None) -> Any:
        import trino

        settings, user = self.settings, self.login(role)
        # Trino takes a password only over TLS.
        auth = trino.auth.BasicAuthentication(user, self.secret(role, "password")) if self._has_tls else None
        return trino.dbapi.connect(  # type: ignore[no-untyped-call]
            host=settings.host,
            port=settings.port,
            http_scheme=settings.http_scheme,
            user=user,
            auth=auth,
            catalog=settings.catalog,
            schema=schema,
            timezone="UTC",
        )

    def set_session(self, role: Role, catalog: str, name: str, value: str) -> None:
        with self.cursor(role) as cursor:
            if (cursor.connection, name) not in self._sessions:
                cursor.execute(f"set session {self.quote(catalog)}.{name} = '{value}'").fetchall()
                self._sessions.add((cursor.connection, name))

    @property
    def _has_tls(self) -> bool:
        return self.settings.http_scheme == "https"

    def client_errors(self) -> tuple[type[Exception], ...]:
        import requests
        import trino

        return (trino.exceptions.Error, trino.exceptions.HttpError, requests.RequestException)

    def profile(self) -> dict[str, Any]:
        login = {"method": "ldap", "password": "{{ env_var('DBT_ENV_SECRET_MOONMART_PASSWORD') }}", "cert": True}
        common = {"database": self.settings.catalog, "user": self.login("transformer"), "timezone": "UTC"}
        address = self.settings.model_dump(include={"host", "port", "http_scheme"})
        return address | common | (login if self._has_tls else {"method": "none", "cert": True})

    def dbt_environment(self) -> dict[str, str]:
        login = {"DBT_ENV_SECRET_MOONMART_PASSWORD": self.secret("transformer", "password")} if self._has_tls else {}
        return login | {"DBT_MOONMART_LOCATION": (self.settings.location or "").rstrip("/")}

    def schema(self, schema: str) -> str:
        return f"{self.quote(self.settings.catalog)}.{self.quote(schema)}"

    def tables(self, role: Role, schema: str, condition: str = "true") -> set[str]:
        listed = f"{self.quote(self.settings.catalog)}.information_schema.tables"
        found = self.execute(role, f"select table_name from {listed} where table_schema = '{schema}' and {condition}")
        return {name for (name,) in found.rows}

    def schemas(self, role: Role = "transformer") -> set[str]:
        return {name for (name,) in self.execute(role, f"show schemas from {self.quote(self.settings.catalog)}").rows}

    def schema_statement(self, schema: str) -> str:
        return f"create schema if not exists {self.schema(schema)}{_located(self.settings.location, schema)}"

    def inbox_statement(self, schema: str) -> str:
        """The staging catalog may be unable to reach `location`, so its schemas lie in the staging location."""
        folder = self.settings.location and self.settings.staging_location
        return f"create schema if not exists {self._staging(schema)}{_located(folder, inbox(schema))}"

    def create_schema(self, role: Role, schema: str) -> None:
        self.execute(role, self.schema_statement(schema))

    def drop_schema(self, schema: str) -> None:
        super().drop_schema(schema)
        if schema.endswith("_raw"):
            self.execute("transformer", f"drop schema if exists {self._staging(schema)} cascade")

    def address(self, schema: str) -> Address:
        settings = self.settings
        uri = f"trino://{self.reporter_at(settings.host, settings.port)}/{settings.catalog}"
        password = partial(self.secret, "reporter", "password") if self._has_tls else None
        return Address(uri, schema, {"http_scheme": settings.http_scheme}, password=password)

    def _staging(self, schema: str) -> str:
        return f"{self.quote(self.settings.staging_catalog)}.{self.quote(inbox(schema))}"

    def append(self, role: Role, schema: str, table: str, columns: Mapping[str, str], parquet: Path) -> None:
        """Trino cannot be sent a file, so it reads one from the staging location through a Hive table.

        Hive's default security lets nobody drop or alter a table. So that one stays, and its name holds a digest of
        all that would otherwise have to be altered.
        """
        settings, names = self.settings, ", ".join(map(self.quote, columns))
        name = f"{table}_{files.digest(list(columns.items()), settings.staging_location)[:8]}"
        external = f"{self._staging(schema)}.{self.quote(name)}"
        folder = f"{settings.staging_location.rstrip('/')}/{inbox(schema)}/{name}"
        if settings.user or PREVIEW in schema:
            self.execute(role, self.inbox_statement(schema))
        self.set_session(role, settings.staging_catalog, "timestamp_precision", "MICROSECONDS")
        with _staged(parquet, folder) as file:
            options = f"with (external_location = {sql.literal(folder)}, format = 'PARQUET')"
            self.execute(role, f"create table if not exists {external} ({self.column_list(columns)}) {options}")
            # A load that was killed may have left a file of its own there.
            rows = f"""select {names} from {external} where "$path" like '%/{file}'"""
            ((count,),) = self.execute(role, f"insert into {self.relation(schema, table)} ({names}) {rows}").rows
        if not count:
            raise EngineError(
                f"The catalog {settings.staging_catalog} of {self.target} did not see the file staged in {folder}. "
                "Every node must see that folder, and hive.file-status-cache-tables must leave its tables out."
            )

    def copy_table(self, source: Relation, destination: Relation) -> None:
        old, new = self.relation(*destination), self.relation(*source)
        partitioning = tables.definition(self, source).partitioning
        self.execute("transformer", f"create or replace table {old} {partitioning} as table {new}")

    def move_table(self, source: Relation, destination: Relation) -> None:
        self.execute("transformer", f"alter table {self.relation(*source)} rename to {self.relation(*destination)}")

    def create_mart(self, switch: Switch) -> None:
        tables.create(self, switch, tables.definition(self, switch.source))

    def prepare_refill(self, switch: Switch) -> Callable[[], object]:
        old, new = (tables.definition(self, table) for table in (switch.destination, switch.source))
        if tables.can_refill(old, new):
            return partial(tables.refill, self, switch, old, new)
        return partial(self.copy_table, switch.source, switch.destination)

    def describe(self, schema: str, marts: Marts) -> None:
        tables.describe(self, schema, marts)

    def checksum_query(self, schema: str, table: str) -> str:
        """Each write gives an Iceberg table a new snapshot."""
        return f"select snapshot_id from {self.relation(schema, table + '$refs')} where name = 'main'"

    def tidy(self, role: Role, schema: str) -> None:
        for table in sorted(self.tables(role, schema, "table_type = 'BASE TABLE'")):
            tables.tidy(self, role, self.relation(schema, table))

    def purge(self, role: Role, schema: str, age: int) -> None:
        """Expiry leaves the files that the current snapshot has just replaced, so they are removed as orphans."""
        self.set_session(role, self.settings.catalog, "remove_orphan_files_min_retention", "0s")
        for table in sorted(self.tables(role, schema, "table_type = 'BASE TABLE'")):
            tables.tidy(self, role, self.relation(schema, table), f"{age}s")

    def provisioning(self, schemas: Mapping[str, str]) -> Sequence[Step]:
        return steps(self, schemas)


def _located(folder: str | None, schema: str) -> str:
    return f" with (location = {sql.literal(folder.rstrip('/') + '/' + schema)})" if folder else ""


@contextmanager
def _staged(parquet: Path, folder: str) -> Iterator[str]:
    """Put the file in the folder for a while, and give its name there."""
    name = f"{uuid.uuid4().hex}.parquet"
    if folder.startswith("s3://"):
        with s3.uploaded(parquet, f"{folder}/{name}", DownloadSettings()):
            yield name
        return
    path = Path(url2pathname(urlsplit(folder).path), name)
    try:
        with files.replacing(
            path, durable=False
        ) as draft:  # Hive passes over the draft, as its name starts with a dot.
            shutil.copyfile(parquet, draft)
    except OSError as error:
        raise EngineError(f"The staging location cannot be written: {error}") from None
    try:
        yield name
    finally:
        path.unlink()


ENGINE = Trino
