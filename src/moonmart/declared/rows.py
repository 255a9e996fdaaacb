"""Fills a declared table with the rows that count, so that a model can read it as it is."""

from collections.abc import Sequence

from moonmart import __version__, files, sql
from moonmart.declared.counting import counting
from moonmart.declared.tables import ORIGIN, DeclaredTable, loads_table
from moonmart.errors import Refused
from moonmart.store.database import Database
from moonmart.store.ledger import Entry
from moonmart.store.raw import RawTable
from moonmart.store.store import read_layouts

_MARK = "moonmart writes this table anew before each build."


def of_load(table: DeclaredTable, entry: Entry) -> str:
    """A query for the stored rows of one load."""
    return f"from {sql.qualified('raw', loads_table(table.name))} where load_id = {sql.literal(entry.load_id)}"


def fill(database: Database, table: DeclaredTable, remembered: Sequence[Entry]) -> None:
    loads = counting(table, remembered)
    if table.mode == "extract" and (undated := next((entry for entry in loads if entry.load_date is None), None)):
        raise Refused(
            f"{undated.source} was loaded without a date, and {table.name} is now a series of extracts.\n"
            f"Load it again with --date, and forget the load {undated.load_id}."
        )
    _, shown, *extracts = table.raw_tables
    key = ", ".join(map(sql.identifier, _record_key(table)))
    latest = f"qualify rank() over (partition by {key} order by _rank desc) = 1"
    with database.transaction():
        if not extracts and _is_ours(database, f"{table.name}_extracts"):  # The table had that mode once.
            database.query(f"drop table {sql.qualified('raw', f'{table.name}_extracts')}")
        if table.mode == "add":
            _write(database, table, shown, loads, latest * bool(table.key))
        else:
            _write(database, table, shown, loads[-1:])
        for whole in extracts:
            _write(database, table, whole, loads)


def drop_emptied(database: Database, child: DeclaredTable, parent: DeclaredTable, loads: Sequence[Entry]) -> None:
    """Delete the entries of a record whose latest file has an empty list, and so brought no row to outrank them."""
    origins = sql.values(
        {"_load_id": "varchar", "checksum": "varchar"}, ({"_load_id": e.load_id, "checksum": e.checksum} for e in loads)
    )
    same = " and ".join(f"record.{name} = entry.{name}" for name in map(sql.identifier, parent.key))
    database.query(
        f"delete from {sql.qualified('raw', child.name)} as entry "
        f"using {sql.qualified('raw', parent.name)} as record, ({origins}) as newer, ({origins}) as older "
        f"where {same} and newer._load_id = record._load_id and older._load_id = entry._load_id "
        "and newer.checksum != older.checksum"
    )


def _write(database: Database, table: DeclaredTable, shown: RawTable, loads: Sequence[Entry], choice: str = "") -> None:
    relation = sql.qualified("raw", shown.name)
    if database.has_rows(("raw", shown.name)) and not _is_ours(database, shown.name):
        raise Refused(
            f"raw.{shown.name} holds rows that moonmart did not put there. Give the declared table another name."
        )
    # A table that is as it was left only needs the rows of the new loads, unless they rival its own.
    present = _intact_loads(database, table, shown, loads)
    if choice and present and _shares_keys(database, table, [e for e in loads if e.load_id not in present]):
        present = set()
    ranked = sql.values(
        {"load_id": "varchar", "extract_date": "date", "_rank": "bigint", **ORIGIN},
        (
            {
                "load_id": e.load_id,
                "extract_date": e.load_date,
                "_rank": rank,
                "_file": e.file_name,
                "_load_id": e.load_id,
            }
            for rank, e in enumerate(loads)
            if e.load_id not in present
        ),
    )
    typed = ", ".join(f"try_cast({sql.identifier(n)} as {t}) as {sql.identifier(n)}" for n, t in shown.columns.items())
    rows = f"select {typed} from {sql.qualified('raw', loads_table(table.name))} join ({ranked}) using (load_id)"
    if not present:
        database.query(f"create or replace table {relation} as {rows} {choice}")
    elif due := [sql.literal(entry.load_id) for entry in loads if entry.load_id not in present]:
        database.query(f"insert into {relation} {rows} where load_id in ({', '.join(due)}) {choice}")
    else:
        return
    database.query(f"comment on table {relation} is {sql.literal(_mark(database, table, shown, loads))}")


def _shares_keys(database: Database, table: DeclaredTable, new: Sequence[Entry]) -> bool:
    """Whether a row of these loads has the key of a row that the table holds."""
    if not new:
        return False
    same = " and ".join(
        f"held.{name} is not distinct from try_cast(new.{name} as {table.sql_types[column]})"
        for column in _record_key(table)
        for name in [sql.identifier(column)]
    )
    arriving = " union all ".join(of_load(table, entry) for entry in new)
    held = sql.qualified("raw", table.name)
    return bool(database.query(f"select 1 from {held} as held semi join ({arriving}) as new on {same} limit 1").rows)


def _record_key(table: DeclaredTable) -> Sequence[str]:
    """A record's newer list replaces all of its older one."""
    return table.key[:-1] if table.unnest else table.key


def _intact_loads(database: Database, table: DeclaredTable, shown: RawTable, loads: Sequence[Entry]) -> set[str]:
    """The ids of the loads that the table holds, if all of them still count and nothing else has changed."""
    comment = _comment(database, shown.name)
    if not comment.startswith(f"{_MARK} "):
        return set()
    number = int(comment.removeprefix(_MARK).split()[0])
    earlier = [entry for entry in loads if entry.load_number <= number]
    return (
        {entry.load_id for entry in earlier} if earlier and comment == _mark(database, table, shown, earlier) else set()
    )


def _mark(database: Database, table: DeclaredTable, shown: RawTable, loads: Sequence[Entry]) -> str:
    """The table's comment: the number of its last load, and a digest of its rows and of all that they came from."""
    layouts = read_layouts(database)
    origins = [(entry.load_id, entry.load_number, layouts.get(entry.load_id)) for entry in loads]  # In rank order.
    rows = database.fingerprint(sql.qualified("raw", shown.name))
    last = max((entry.load_number for entry in loads), default=0)
    return f"{_MARK} {last} {files.digest(__version__, repr(table), origins, rows)}"


def discard(database: Database, name: str) -> None:
    """Drop what was filled for a table that is no longer declared."""
    for table in (name, f"{name}_extracts"):
        if _is_ours(database, table):
            database.query(f"drop table {sql.qualified('raw', table)}")


def _is_ours(database: Database, table: str) -> bool:
    return _comment(database, table).startswith(_MARK)


def _comment(database: Database, table: str) -> str:
    found = database.query("select comment from duckdb_tables() where schema_name = 'raw' and table_name = ?", table)
    return next((comment for (comment,) in found.rows if comment), "")
