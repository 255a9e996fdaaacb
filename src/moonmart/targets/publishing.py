"""Publishing on a shared engine: the marts are copied from where dbt built them to where readers look."""

import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from moonmart import sql
from moonmart.errors import Refused
from moonmart.sql import Connection
from moonmart.targets.engine import Engine
from moonmart.targets.notes import pack, unpack
from moonmart.targets.protocol import Address, Build, Marts, MartTable, Patch, Role
from moonmart.targets.switching import Switch

_RECORD = "moonmart_publications"
_TIDY_EVERY = 10
"""After so many publications, the old versions of all tables are removed."""


@dataclass(frozen=True)
class Version:
    """One publication."""

    build: Build
    marts: Marts
    number: int
    """It counts the target's publications."""
    shared: Collection[str] = ()
    """The marts that are the same in the other version. They have no saved copy, and a rollback leaves them alone."""

    @property
    def own(self) -> Marts:
        return {name: mart for name, mart in self.marts.items() if name not in self.shared}


@dataclass(frozen=True)
class PublishedSchema:
    engine: Engine[Any]
    candidate: str
    schema: str
    """Where readers look."""
    previous: str
    require_lock: Callable[[], None]
    tidy: Callable[[], None]
    path: None = None

    def build(self) -> Build | None:
        return next((version.build for version in self.versions()), None)

    def marts(self) -> Marts:
        return next((version.marts for version in self.versions()), {})

    def damage(self) -> list[str]:
        return []  # The engine looks after its own files.

    @contextmanager
    def opened(self, tables: Sequence[str] = ()) -> Iterator[Connection]:
        """The marts are downloaded, as the reporter."""
        if not (versions := self.versions()):
            raise Refused(f"Nothing is published on {self.engine.target}. Run with --target {self.engine.target}.")
        marts = versions[0].marts
        if unknown := [table for table in tables if table not in marts]:
            raise Refused(f"There is no mart called {unknown[0]}. The marts are: {', '.join(marts)}.")
        with tempfile.TemporaryDirectory() as folder, sql.connect(temp_directory=folder) as connection:
            wanted = {name: marts[name] for name in tables or marts}
            download(self.engine, "reporter", self.schema, wanted, connection, "marts")
            connection.execute("use marts")
            yield connection

    def address(self) -> Address:
        return replace(self.engine.address(self.schema), types={"string": self.engine.types.get("varchar", "varchar")})

    def versions(self, role: Role = "reporter") -> list[Version]:
        """The published build, then the one before."""
        rows = self.engine.select(role, self.schema, _RECORD, "select packed from {}").rows
        return [_version(record) for (packed,) in rows for record in unpack(packed)]

    def completed(self, marts: Marts) -> dict[str, MartTable]:
        """The marts with the columns that they really have. A mart without a contract need not declare any."""
        whole = {}
        for name, mart in marts.items():
            columns = self.engine.columns("transformer", self.engine.relation(self.candidate, name))
            types = {column: mart.types.get(column, "varchar") for column in map(self.engine.plain_name, columns)}
            described = replace(
                mart, types=types, descriptions={c: mart.descriptions.get(c.lower(), "") for c in types}
            )
            whole[name] = self.engine.as_built(self.candidate, name, described)
        return whole

    def publish(self, marts: Marts, build: Build, patch: Patch | None = None) -> None:
        engine, versions = self.engine, self.versions("transformer")
        self.require_lock()
        if engine.settings.reviews:
            raise Refused(f"{engine.target} only reviews another target, so it publishes nothing. Use `diff` or `dbt`.")
        before, number = versions[:1], max((version.number for version in versions), default=0) + 1
        same = {}
        if patch and before:
            unbuilt = marts.keys() & engine.tables("transformer", self.schema) - set(patch.built)
            same = {name: mart for name, mart in before[0].marts.items() if name in unbuilt}
        whole = same | self.completed({name: mart for name, mart in marts.items() if name not in same})
        # The warnings quote rows, which a reporter may not be allowed to see.
        version = Version(replace(build, warnings=[]), {name: whole[name] for name in marts}, number, sorted(same))
        before = [replace(outgoing, shared=version.shared) for outgoing in before]
        if number % _TIDY_EVERY == 0:  # Before the switch, so that no running query loses its files.
            self.tidy()
        with engine.transaction("transformer"):
            for schema in (self.schema, self.previous):
                engine.ensure_schema("transformer", schema)
            self._switch(self.candidate, version.own, before[0].own if before else {}, saved_as="{}")
            self._record([version, *before], is_first=not before)
            for name in sorted(same.keys() & engine.tables("transformer", self.previous) if same else ()):
                engine.drop_table(self.previous, name)
            engine.describe(self.schema, version.own)

    def roll_back(self) -> Build:
        engine, versions = self.engine, self.versions()
        if len(versions) < 2:
            raise Refused(f"There is no earlier build on {engine.target} to go back to.")
        outgoing, returning = versions
        with engine.transaction("transformer"):
            for mart in self._switch(self.previous, returning.own, outgoing.own, saved_as="{}__outgoing"):
                engine.drop_table(self.previous, mart)
                engine.move_table((self.previous, f"{mart}__outgoing"), (self.previous, mart))
            self._record([returning, outgoing])
            engine.describe(self.schema, returning.own)
        return returning.build

    def discard_previous(self) -> None:
        if len(versions := self.versions()) > 1:
            self._record([replace(versions[0], number=max(version.number for version in versions))])
        for table in sorted(self.engine.tables("transformer", self.previous)):
            self.engine.drop_table(self.previous, table)
        if self.engine.has_table("transformer", self.candidate, _RECORD):  # Up to 0.2.0, a draft of it was kept.
            self.engine.drop_table(self.candidate, _RECORD)

    def _switch(self, source: str, marts: Marts, outgoing: Marts, saved_as: str) -> list[str]:
        """Save the outgoing marts in `previous`, show readers the source's, and return the names of those saved."""
        engine = self.engine
        existing, kept = (engine.tables("transformer", schema) for schema in (self.schema, self.previous))
        # Any refusal comes before the first change.
        steps = {
            name: engine.prepare(
                Switch((source, name), (self.schema, name), mart, name not in existing, source == self.previous)
            )
            for name, mart in marts.items()
        }
        # The old build is saved first, so that the switch itself is as short as it can be.
        for name in (saved := sorted(existing.intersection(outgoing))):
            if (copy := saved_as.format(name)) in kept:
                engine.drop_table(self.previous, copy)
            engine.copy_table((self.schema, name), (self.previous, copy))
        for name, mart in marts.items():
            steps[name]()
            # Rights that an administrator gave by hand stay.
            for right in sorted(_rights(outgoing.get(name, mart)) | _rights(mart)):
                engine.grant(self.schema, name, *right, revoke=right not in _rights(mart))
        for gone in sorted(outgoing.keys() - marts.keys()):
            engine.execute("transformer", f"drop table if exists {engine.relation(self.schema, gone)}")
        return saved

    def _record(self, versions: Sequence[Version], *, is_first: bool = False) -> None:
        engine, table = self.engine, self.engine.relation(self.schema, _RECORD)
        packed = pack(list(map(_as_record, versions)))
        if is_first:
            engine.ensure_table("transformer", self.schema, _RECORD, {"packed": "varchar"})
            engine.execute("transformer", f"insert into {table} values ('{packed}')")
        else:
            engine.execute("transformer", f"update {table} set packed = '{packed}' where true")


def download(engine: Engine[Any], role: Role, source: str, marts: Marts, connection: Connection, schema: str) -> None:
    connection.execute(f"create schema {sql.identifier(schema)}")
    with tempfile.TemporaryDirectory() as folder:
        for name, mart in marts.items():
            rows = engine.fetch(role, engine.relation(source, name), mart.types, Path(folder))
            connection.execute(f"create table {sql.qualified(schema, name)} as {rows}")


def _rights(mart: MartTable) -> set[tuple[str, str]]:
    return {(privilege, grantee) for privilege, grantees in mart.grants.items() for grantee in grantees}


def _as_record(version: Version) -> dict[str, Any]:
    return {
        "build": asdict(version.build),
        "number": version.number,
        "shared": version.shared,
        "marts": {name: mart.types for name, mart in version.marts.items()},
        "descriptions": {name: [mart.description, mart.descriptions] for name, mart in version.marts.items()},
        "grants": {name: mart.grants for name, mart in version.marts.items() if mart.grants},
    }


def _version(record: Mapping[str, Any]) -> Version:
    marts = {}
    for name, types in record["marts"].items():
        description, descriptions = record.get("descriptions", {}).get(name, ("", {}))
        marts[name] = MartTable(description, types, descriptions, record.get("grants", {}).get(name, {}))
    return Version(Build.from_record(record["build"]), marts, record.get("number", 0), record.get("shared", ()))
