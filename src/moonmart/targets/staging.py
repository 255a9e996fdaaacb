"""Brings a shared engine's raw tables into step with the store's.

`raw.transfers` notes what has arrived whole. A note is removed before its rows are touched and written after, so a
transfer that is cut off or repeated leaves no duplicates, and the next one finishes it before any build.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from moonmart import files, sql
from moonmart.store.ledger import LEDGER, Ledger
from moonmart.store.raw import RawTable
from moonmart.targets.engine import Engine
from moonmart.targets.protocol import RawData, Role

_NOTES = RawTable("transfers", {"item": "varchar", "state": "varchar"})
_LOAD = "load "
_COLUMNS = "all columns"
_ORIGIN = "_load_id"
"""In a declared table, the load that a row came from."""


@dataclass(frozen=True)
class RawSchema:
    engine: Engine[Any]
    role: Role
    schema: str
    scratch: Path

    def load_ids(self) -> set[str]:
        return _load_ids(self._noted())

    def endangered(self, data: RawData) -> list[RawTable]:
        noted, wanted = self._noted(), _overwritten(data)
        return [
            table
            for table in data.raw_tables.tables
            if table.name in wanted and wanted[table.name] != noted.get(table.name)
            if self._select(table, "select 1 from {} limit 1")
        ]

    def stage(self, data: RawData, *, with_loads: bool) -> None:
        """Without the loads, only the settings are sent, as they apply to the loads that are there."""
        tables, noted = _sent(data), self._noted()
        columns = files.digest([table.columns for table in tables.values()])
        if noted.get(_COLUMNS) != columns and with_loads:
            self._drop([table for table in tables.values() if table.is_rewritten], noted)
        if with_loads:  # These were sent for a declaration that is gone.
            gone = noted.keys() - tables.keys() - {_COLUMNS}
            self._drop([RawTable(name, {}) for name in sorted(gone) if not name.startswith(_LOAD)], noted)
        created = self._create([_NOTES, *tables.values()], may_differ=noted.get(_COLUMNS) != columns)
        ledger = data.ledger if with_loads else self.ledger()
        derived = {name: sql.values(tables[name].columns, rows) for name, rows in data.derive(ledger.current).items()}
        wanted = _states(data) | {_COLUMNS: columns} if with_loads else dict(noted)
        wanted |= {name: data.database.fingerprint(f"({query})") for name, query in derived.items()}
        kept = {item: state for item, state in noted.items() if wanted.get(item) == state}
        if kept == wanted == noted and not created:
            return
        with self.engine.transaction(self.role):
            if kept != noted:
                self._delete(_NOTES, _outside("item", kept))
            # Tables that say which loads count go last, so that dbt never sees half of a scrape.
            for table in sorted(tables.values(), key=lambda table: not (table.is_by_load or table.identified_by)):
                is_empty = table.name in created
                present = {} if is_empty else kept
                if table.is_by_load and with_loads:
                    if not is_empty:
                        self._delete(table, _outside("load_id", _load_ids(present)))
                    missing = _outside("load_id", _load_ids(wanted) - _load_ids(present))
                    self._append(data, table, f"from {table.relation} where not ({missing})")
                elif table.is_rewritten and table.name not in present and with_loads:
                    sent = set(noted.get(table.name, "").split() if not is_empty else ())
                    same = {part.partition(":")[0] for part in sent.intersection(wanted[table.name].split())}
                    if not is_empty:
                        self._delete(table, _outside(self.engine.quote(_ORIGIN), same))
                    self._append(data, table, f"from {table.relation} where {_outside(_ORIGIN, same)}")
                elif table.name in wanted and table.name not in present and (with_loads or table.name in derived):
                    send = self._append if is_empty else self._send_table
                    send(data, table, derived.get(table.name, f"from {table.relation}"))
            notes = [{"item": item, "state": state} for item, state in wanted.items() if item not in kept]
            self._append(data, _NOTES, sql.values(_NOTES.columns, notes))

    def _create(self, tables: Iterable[RawTable], *, may_differ: bool) -> set[str]:
        """Make the tables that are missing, and return their names. The others get any column that they lack."""
        engine, existing, created = self.engine, self.engine.tables(self.role, self.schema), set()
        engine.ensure_schema(self.role, self.schema)
        for table in tables:
            relation = engine.relation(self.schema, table.name)
            if table.name not in existing:
                engine.execute(self.role, f"create table {relation} ({engine.column_list(table.columns)})")
                created.add(table.name)
            elif may_differ:
                there = {name.lower() for name in engine.columns(self.role, relation)}
                for name in (name for name in table.columns if name not in there):
                    column = engine.column_list({name: table.columns[name]})
                    engine.execute(self.role, f"alter table {relation} add column {column}")
        return created

    def _drop(self, tables: Sequence[RawTable], noted: dict[str, str]) -> None:
        """A table's note goes before the table does, so that an interrupted command sends it again."""
        existing = self.engine.tables(self.role, self.schema) if tables else set()
        for table in (table for table in tables if table.name in existing):
            if noted.pop(table.name, None):
                self._delete(_NOTES, f"item = {sql.literal(table.name)}")
            self.engine.drop_table(self.schema, table.name, self.role)

    def _noted(self) -> dict[str, str]:
        return dict(self._select(_NOTES, "select item, state from {}"))

    def ledger(self) -> Ledger:
        query = f"select {', '.join(map(self.engine.quote, LEDGER.columns))} from {{}}"
        return Ledger.from_records(dict(zip(LEDGER.columns, row, strict=True)) for row in self._select(LEDGER, query))

    def _send_table(self, data: RawData, table: RawTable, query: str) -> None:
        if table.identified_by:
            key = {name: table.columns[name] for name in table.identified_by}
            there = self.engine.fetch(self.role, self.engine.relation(self.schema, table.name), key, self.scratch)
            using = f"using ({', '.join(key)})"
            if not data.database.query(f"from ({there}) anti join {table.relation} {using} limit 1").rows:
                self._append(data, table, f"{query} anti join ({there}) {using}")
                return
        self._delete(table, "true")
        self._append(data, table, query)

    def _append(self, data: RawData, table: RawTable, query: str) -> None:
        parquet = self.scratch / f"{table.name}.parquet"
        rows = f"select {', '.join(map(sql.identifier, table.columns))} from ({query})"
        ((count,),) = data.database.query(f"copy ({rows}) to {sql.literal(parquet)} (format parquet)").rows
        if count:
            self.engine.append(self.role, self.schema, table.name, table.columns, parquet)
        parquet.unlink()

    def _select(self, table: RawTable, query: str) -> list[tuple[Any, ...]]:
        return self.engine.select(self.role, self.schema, table.name, query).rows

    def _delete(self, table: RawTable, condition: str) -> None:
        self.engine.execute(self.role, f"delete from {self.engine.relation(self.schema, table.name)} where {condition}")


def _sent(data: RawData) -> dict[str, RawTable]:
    return {name: table for name, table in data.raw_tables.all_tables.items() if not table.stays_in_store}


def _states(data: RawData) -> dict[str, str]:
    """What the notes say once the store's loads and tables have all arrived."""
    loads = {_LOAD + entry.load_id: data.readings.get(entry.load_id, "whole") for entry in data.ledger.current}
    whole = [t for t in _sent(data).values() if not (t.is_by_load or t.overwritten_by)]
    return loads | _overwritten(data) | {table.name: _state(data, table) for table in whole}


def _state(data: RawData, table: RawTable) -> str:
    """A declared table has a digest for each load, so that only the loads whose rows differ are sent again."""
    if not table.is_rewritten:
        return data.database.fingerprint(table.relation)
    parts = f"select {_ORIGIN}, count(*), sum(hash(whole_row)) from {table.relation} whole_row group by all order by 1"
    return " ".join(f"{load_id}:{files.digest(rest)}" for load_id, *rest in data.database.query(parts).rows) or "empty"


def _overwritten(data: RawData) -> dict[str, str]:
    """Others write to these tables too, so one is sent only when a file has been loaded into it."""
    return {
        table.name: f"{entry.load_id} {entry.load_number}"
        for entry in data.ledger.current
        for table in data.raw_tables.overwritten([entry.kind])
    }


def _load_ids(notes: Mapping[str, str]) -> set[str]:
    return {item.removeprefix(_LOAD) for item in notes if item.startswith(_LOAD)}


def _outside(column: str, values: Iterable[str]) -> str:
    """The values are moonmart's own table names and hexadecimal ids."""
    listed = ", ".join(map(sql.literal, sorted(values)))
    return f"{column} not in ({listed})" if listed else "true"
