"""Keeps a copy, beside the archive, of all that the archive and dbt cannot give back.

Whatever is not known to be derived counts as history. The copy is a DuckDB file, so every type and name survives. It
has all of the store's tables, and the derived ones are empty. Each copy has the next generation number, which the store
notes too: a store whose number is lower than the copy's has been put back from an earlier day.
"""

import re
import shutil
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from moonmart import files, sql
from moonmart.sql import Relation
from moonmart.store.database import Database

_NAME = re.compile(r"history-(\d+)-(\w+)-(\w+)\.duckdb")
_DEFINITIONS = """
    select schema_name, sql, comment from duckdb_tables() where database_name = current_database()
    union all select schema_name, sql, comment from duckdb_views() where database_name = current_database()
    union all select schema_name, sql, comment from duckdb_indexes() where database_name = current_database()
    union all select schema_name, sql, comment from duckdb_sequences() where database_name = current_database()
    union all select schema_name, type_name, null from duckdb_types() where not internal
    union all select schema_name, function_name || parameters::text, macro_definition from duckdb_functions()
        where not internal
    order by all
"""
_AWKWARD = """
    select schema_name, table_name from duckdb_columns()
    where database_name = current_database()
        and (is_generated or column_name = 'whole_row' or regexp_matches(data_type, '[[]|[(][^0-9]|VARIANT'))
    union select schema_name, table_name from duckdb_constraints()
    where database_name = current_database() and constraint_type not in ('NOT NULL', 'CHECK')
    union select schema_name, table_name from duckdb_indexes() where database_name = current_database()
"""
"""The tables whose rows cannot simply be deleted and inserted, or told apart by a hash, as nested values cannot."""
TABLES = """
    create schema if not exists moonmart;
    create table moonmart.generation as select 0::bigint as number;
    create table moonmart.derived (schema_name varchar, table_name varchar, is_bundled boolean);
"""


@dataclass(frozen=True)
class Saved:
    path: Path
    generation: int
    fingerprint: str
    crc: str

    @property
    def is_intact(self) -> bool:
        return files.crc(self.path) == self.crc


def latest(folder: Path) -> Saved | None:
    names = ((path, _NAME.fullmatch(path.name)) for path in folder.glob("history-*"))
    copies = [Saved(path, int(name[1]), name[2], name[3]) for path, name in names if name]
    return max(copies, key=lambda copy: copy.generation, default=None)


def generation(database: Database) -> int:
    has_one = ("moonmart", "generation") in database.tables()
    return int(sql.scalar(database.connection, "from moonmart.generation")) if has_one else 0


def note_derived(database: Database, relations: Mapping[Relation, bool | None]) -> None:
    """Note what dbt can build again, and whether it is moonmart's own. With None, its model is gone, so it is saved."""
    columns = {"schema_name": "varchar", "table_name": "varchar", "is_bundled": "boolean"}
    records = [dict(zip(columns, (*relation, flag), strict=True)) for relation, flag in relations.items()]
    database.query(f"delete from moonmart.derived; insert into moonmart.derived {sql.values(columns, records)}")


def save(database: Database, folder: Path, from_archive: Collection[Relation], *, afresh: bool = False) -> None:
    """Write a new copy if the history has changed, or the last copy is damaged.

    It starts as the last copy, if that has the same tables. Deleted rows may then linger in the file, unless `afresh`.
    """
    noted = database.query("select schema_name, table_name from moonmart.derived where is_bundled is not null")
    derived = {*from_archive, *noted.rows}
    kept = [relation for relation in database.tables() if relation not in derived]
    shape = files.digest(database.query(_DEFINITIONS).rows, sorted(kept))
    fingerprint = shape + files.digest(
        [database.fingerprint(sql.qualified(*name)) for name in sorted(kept) if name != ("moonmart", "generation")]
    )
    last = latest(folder)
    if afresh or not (last and last.fingerprint.startswith(shape) and last.is_intact):
        last = None
    if not (last and last.fingerprint == fingerprint):
        database.query("update moonmart.generation set number = number + 1")
        is_plain = last and set(kept).isdisjoint(database.query(_AWKWARD).rows)
        last = write(database, folder, kept, fingerprint, last if is_plain else None)
    for other in folder.glob("history-*"):
        if other != last.path:
            other.unlink()


def write(
    database: Database, folder: Path, kept: Iterable[Relation], fingerprint: str, basis: Saved | None = None
) -> Saved:
    number, unnamed = generation(database), folder / ".history.draft"
    with files.replacing(unnamed) as draft:
        if basis:
            database.update_export(Path(shutil.copyfile(basis.path, draft)), kept)
        else:
            database.export(draft, kept)
    crc = files.crc(unnamed)
    return Saved(unnamed.replace(folder / f"history-{number}-{fingerprint}-{crc}.duckdb"), number, fingerprint, crc)
