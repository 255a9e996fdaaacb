"""Compares a build that has not been published with the one that is."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from moonmart import sql

SAMPLES = 5


@dataclass(frozen=True)
class Sample:
    change: str
    """`added`, `removed` or `changed`."""
    key: Mapping[str, Any]
    """The whole row, for a mart without a key test."""
    values: Mapping[str, tuple[Any, Any]] = field(default_factory=dict)
    """The old and new value of each column that changed."""


@dataclass(frozen=True)
class Difference:
    mart: str
    columns: Sequence[str] = ()
    """What became of the mart or its columns, in words."""
    added: int = 0
    removed: int = 0
    changed: int = 0
    samples: Sequence[Sample] = ()


def differences(
    connection: sql.Connection, new: str, keys: Mapping[str, Sequence[str]], same: Collection[str] = ()
) -> list[Difference]:
    """Compare the schemas `marts` and `new`, and describe each mart that differs.

    `keys` gives each new mart's key. The marts in `same` were published as they are, and are not read.
    """
    published = {name for (name,) in sql.fetch(connection, "show tables").rows}
    found = [
        _compare(connection, mart, f"marts.{sql.identifier(mart)}", f"{new}.{sql.identifier(mart)}", key)
        if mart in published
        else Difference(mart, ["new mart"], added=_count(connection, f"{new}.{sql.identifier(mart)}"))
        for mart, key in keys.items()
        if mart not in same
    ]
    found += [
        Difference(mart, ["mart removed"], removed=_count(connection, f"marts.{sql.identifier(mart)}"))
        for mart in sorted(published - keys.keys())
    ]
    return [difference for difference in found if difference != Difference(difference.mart)]


def _compare(connection: sql.Connection, mart: str, old: str, new: str, key: Sequence[str]) -> Difference:
    before, after = (
        {row[0]: row[1] for row in sql.fetch(connection, f"describe {table}").rows} for table in (old, new)
    )
    shared = [name for name in after if name in before]
    columns = [
        *(f"column {name} added" for name in after if name not in before),
        *(f"column {name} removed" for name in before if name not in after),
        *(f"column {name}: {before[name]} to {after[name]}" for name in shared if before[name] != after[name]),
    ]
    if not shared:
        return Difference(mart, columns, _count(connection, new), _count(connection, old))
    key = key if key and set(key) <= set(shared) else shared
    # Values of differing types can always be compared as text.
    cells = ", ".join(
        f"{quoted}{'' if before[name] == after[name] else '::varchar'} as {quoted}"
        for name in shared
        for quoted in [sql.identifier(name)]
    )
    left, right = (f"select {cells} from {table}" for table in (old, new))
    # A checksum costs a small part of what finding the differing rows does, and most marts have none.
    checksum = "select count(*), sum(hash(*columns(*))) from (select columns(*)::varchar from ({}))"
    if sql.fetch(connection, checksum.format(left)) == sql.fetch(connection, checksum.format(right)):
        return Difference(mart, columns) if columns else Difference(mart)
    same_key = " and ".join(f"old_row.{name} is not distinct from new_row.{name}" for name in map(sql.identifier, key))
    connection.execute(
        f"""
        create or replace temporary table changes as
        select
            case when was_there is null then 'added' when is_there is null then 'removed' else 'changed' end as change,
            old_row, new_row
        from (select old_row, true as was_there from ({left} except all {right}) as old_row)
        full join (select new_row, true as is_there from ({right} except all {left}) as new_row) on {same_key}
        """
    )
    counts = dict(sql.fetch(connection, "select change, count(*) from changes group by change").rows)
    first = f"from changes qualify row_number() over (partition by change order by old_row, new_row) <= {SAMPLES}"
    samples = [_sample(key, *row) for row in sql.fetch(connection, f"{first} order by all").rows]
    return Difference(mart, columns, samples=tuple(samples), **counts) if columns or counts else Difference(mart)


def _sample(key: Sequence[str], change: str, old: dict[str, Any], new: dict[str, Any]) -> Sample:
    values = {name: (old[name], new[name]) for name in new if old[name] != new[name]} if change == "changed" else {}
    return Sample(change, {name: (new or old)[name] for name in key}, values)


def _count(connection: sql.Connection, table: str) -> int:
    return int(sql.scalar(connection, f"select count(*) from {table}"))
