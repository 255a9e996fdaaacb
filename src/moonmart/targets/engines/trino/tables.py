"""Publishing and upkeep of Iceberg tables.

Replacing a table drops its columns' comments, and each comment that is then set again adds a version of the whole
schema to the table's metadata for good. So a mart is made once, with its comments, and then keeps its table.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from moonmart import sql
from moonmart.sql import Relation
from moonmart.targets.protocol import Marts, Role
from moonmart.targets.switching import Switch

if TYPE_CHECKING:
    from moonmart.targets.engines.trino import Trino


@dataclass(frozen=True)
class Definition:
    types: Mapping[str, str]
    partitioning: str
    """The `with` clause that gives another table the same partitions, or nothing."""


def definition(engine: "Trino", table: Relation) -> Definition:
    ((text,),) = engine.execute("transformer", f"show create table {engine.relation(*table)}").rows
    columns, _, properties = re.sub(r"COMMENT (U&)?'(?:[^']|'')*'| NOT NULL", "", text).partition("\n)")
    found = re.findall(r'^ +(?:"((?:[^"]|"")+)"|(\S+)) (.+?) *,?$', columns, re.MULTILINE)
    partitioning = re.search(r"^ +(partitioning = ARRAY\[.*\]),?$", properties, re.MULTILINE)
    return Definition(
        {bare or quoted.replace('""', '"'): type_ for quoted, bare, type_ in found},
        f"with ({partitioning[1]})" if partitioning else "",
    )


def create(engine: "Trino", switch: Switch, new: Definition) -> None:
    mart, table = switch.mart, engine.relation(*switch.destination)
    columns = ", ".join(_column(engine, switch, new, name) for name in new.types)
    engine.execute("transformer", f"create table {table} ({columns}){_comment(mart.description)} {new.partitioning}")
    engine.execute("transformer", f"insert into {table} select * from {engine.relation(*switch.source)}")


def refill(engine: "Trino", switch: Switch, old: Definition, new: Definition) -> None:
    """Change all rows in one commit. Trino has no `insert overwrite`, so a merge does it."""
    table, names = engine.relation(*switch.destination), ", ".join(map(engine.quote, new.types))
    # Before the merge, so that a query which is running now can still read its files.
    _expire(engine, "transformer", table)
    for name in (name for name in new.types if name not in old.types):
        engine.execute("transformer", f"alter table {table} add column {_column(engine, switch, new, name)}")
    # Every old row matches the one row whose key is 1. No new row matches, and their keys spread them over the workers.
    rows = (
        f"select -random(1000) as moonmart_key, {names} from {engine.relation(*switch.source)} "
        f"union all select 1{', null' * len(new.types)}"
    )
    values = ", ".join(f"incoming.{engine.quote(name)}" for name in new.types)
    engine.execute(
        "transformer",
        f"merge into {table} as outgoing using ({rows}) as incoming "
        'on sign(length(outgoing."$path")) = incoming.moonmart_key when matched then delete '
        f"when not matched and incoming.moonmart_key < 1 then insert ({names}) values ({values})",
    )
    for name in (name for name in old.types if name not in new.types):
        engine.execute("transformer", f"alter table {table} drop column {engine.quote(name)}")
    # A merge only marks the old rows as deleted, and every reader would go on scanning them.
    engine.execute("transformer", f"alter table {table} execute optimize")


def can_refill(old: Definition, new: Definition) -> bool:
    """Columns can be added and dropped, but a type or the partitions cannot simply be changed."""
    has_same_types = all(old.types[name] == new.types[name] for name in old.types.keys() & new.types.keys())
    return has_same_types and old.partitioning == new.partitioning


def describe(engine: "Trino", schema: str, marts: Marts) -> None:
    """Set only the comments that differ."""
    catalog = engine.settings.catalog
    asked = (
        f"select table_name, column_name, comment from {engine.quote(catalog)}.information_schema.columns "
        f"where table_schema = '{schema}' union all select table_name, null, comment "
        f"from system.metadata.table_comments where catalog_name = '{catalog}' and schema_name = '{schema}'"
    )
    for table, column, comment in engine.execute("transformer", asked).rows:
        if mart := marts.get(table):
            text = mart.descriptions.get(column, "") if column else mart.description
            if text != (comment or ""):
                relation = engine.relation(schema, table)
                place = f"column {relation}.{engine.quote(column)}" if column else f"table {relation}"
                engine.execute("transformer", f"comment on {place} is {sql.literal(text) if text else 'null'}")


def tidy(engine: "Trino", role: Role, table: str, age: str | None = None) -> None:
    """Rewrite the files that hold deleted rows, and remove all that the current snapshot does not need."""
    engine.execute(role, f"alter table {table} execute optimize")
    _expire(engine, role, table)
    # A young file may belong to a write that is under way. Without an age, Trino spares those of the last week.
    threshold = f"(retention_threshold => '{age}')" if age else ""
    engine.execute(role, f"alter table {table} execute remove_orphan_files{threshold}")


def _expire(engine: "Trino", role: Role, table: str) -> None:
    """Unless the session says otherwise, Trino refuses to remove a snapshot that is less than a week old."""
    engine.set_session(role, engine.settings.catalog, "expire_snapshots_min_retention", "0s")
    engine.execute(role, f"alter table {table} execute expire_snapshots(retention_threshold => '0s')")


def _column(engine: "Trino", switch: Switch, new: Definition, name: str) -> str:
    return f"{engine.quote(name)} {new.types[name]}{_comment(switch.mart.descriptions.get(name, ''))}"


def _comment(text: str) -> str:
    return f" comment {sql.literal(text)}" if text else ""
