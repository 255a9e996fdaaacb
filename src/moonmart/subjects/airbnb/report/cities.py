"""Tells which cities' figures may differ from the last report's, and narrows the marts to those."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from moonmart import __version__, files, sql


def digests(marts: sql.Connection, *options: object) -> dict[object, str]:
    """For each city, a digest of its rows in the marts that the report reads, and of the code that reads them."""
    basis: object = files.digest(__version__, _code(), options)
    found = {city: [basis] for (city,) in sql.fetch(marts, "select city from dim_cities order by 1").rows}
    for name in _read_by_the_report(marts):
        summed = f"select city, count(*), sum(hash(whole_row)) from {name} whole_row group by city"
        for city, *sums in sql.fetch(marts, summed).rows:
            found.get(city, []).append((name, sums))
    return {city: files.digest(parts) for city, parts in found.items()}


@contextmanager
def narrowed(marts: sql.Connection, cities: Collection[object]) -> Iterator[None]:
    """Within this, a mart's bare name gives only the rows of these cities."""
    ((database, schema),) = sql.fetch(marts, "select current_database(), current_schema()").rows
    listed = ", ".join(["null", *(sql.literal(str(city)) for city in cities)])
    marts.execute("create schema if not exists memory.narrowed")
    for name in _read_by_the_report(marts):
        rows = f"from {sql.qualified(database, schema, name)} where city in ({listed})"
        marts.execute(f"create or replace view memory.narrowed.{name} as {rows}")
    marts.execute("use memory.narrowed")
    try:
        yield
    finally:
        marts.execute(f"use {sql.qualified(database, schema)}")


def _read_by_the_report(marts: sql.Connection) -> list[str]:
    present = (
        "select table_name from duckdb_columns() where database_name = current_database() and column_name = 'city'"
    )
    return sorted({name for (name,) in sql.fetch(marts, present).rows} & set(re.findall(r"\w+", _code())))


def _code() -> str:
    return "".join(path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("*.py")))
