"""Compares the columns of two deliveries of a table. `docs/reference/own-tables.md` explains the thresholds."""

from collections.abc import Collection, Iterator, Sequence

from moonmart import sql
from moonmart.declared.tables import DeclaredTable

FEWEST_VALUES = 30
"""A column with fewer values is not judged, and nor are fewer common rows."""
FEWEST_CHANGES = 10

# These hold among the rows whose key is in both deliveries.
SHARE_OF_COMMON_ROWS = 0.1
RATIO_OF_COMMON_ROWS = 3

# These hold between deliveries that share no keys, where a change of mix moves every figure.
RISE_OF_SHARE = 0.5
RATIO_OF_MEDIANS = 10

_WEEKS = 53
_NUMBERS = ("bigint", "decimal", "double")


def faults(
    connection: sql.Connection, table: DeclaredTable, old: str, new: str, left_out: Collection[str]
) -> list[str]:
    """A clause for each column that broke between two queries' rows, such as `price went blank in 40 of 50 rows`."""
    judged = [c for c in table.columns if not (c.varies or c.name in table.key or c.name in left_out)]
    names = [column.name for column in judged]
    numbers = [c.name for c in judged if table.sql_types[c.name].startswith(_NUMBERS) and not _is_id(c.name, c.is_id)]
    if not names:
        return []
    if table.key:
        common = f"({old}) as old join ({new}) as new using ({', '.join(map(sql.identifier, table.key))})"
        if sql.scalar(connection, f"select count(*) from {common}") >= FEWEST_VALUES:
            return list(_among_common_rows(connection, common, names, numbers))
    return list(_by_shares_and_medians(connection, old, new, names, numbers))


def value_counts(connection: sql.Connection, rows: str, names: Sequence[str]) -> dict[str, int]:
    """How many values each of these columns has."""
    counts = ", ".join(f"count({sql.identifier(name)})" for name in names)
    return dict(zip(names, sql.scalar(connection, f"select [{counts}] from ({rows})"), strict=True)) if names else {}


def is_many(changed: int, values: int) -> bool:
    return values >= FEWEST_VALUES and changed >= max(FEWEST_CHANGES, SHARE_OF_COMMON_ROWS * values)


def _is_id(name: str, is_declared_id: bool) -> bool:
    """An id is a number whose size means nothing."""
    return is_declared_id or name == "id" or name.endswith("_id")


def _among_common_rows(
    connection: sql.Connection, common: str, names: Sequence[str], numbers: Collection[str]
) -> Iterator[str]:
    def figures(name: str) -> str:
        old, new = (f"{side}.{sql.identifier(name)}" for side in ("old", "new"))
        was, now = (_number(column, name in numbers) for column in (old, new))
        ratio = f"nullif({now}, 0) / nullif({was}, 0)"
        blanked, zeroed = f"{old} is not null and {new} is null", f"{was} > 0 and {now} = 0"
        return f"(count({old}), countif({blanked}), countif({zeroed}), count({ratio}), median({ratio}))"

    (row,) = sql.fetch(connection, f"select {', '.join(map(figures, names))} from {common}").rows
    for name, (values, blanked, zeroed, ratios, ratio) in zip(names, row, strict=True):
        if is_many(blanked, values):
            yield f"{name} went blank in {blanked:,} of the {values:,} common rows that had a value"
        elif is_many(zeroed or 0, values):
            yield f"{name} went to zero in {zeroed:,} of the {values:,} common rows that had a value"
        elif values >= FEWEST_VALUES and ratios >= FEWEST_CHANGES and _is_far(ratio, RATIO_OF_COMMON_ROWS):
            yield f"{name} is typically {_figure(ratio)} times what it was in the same row"


def _by_shares_and_medians(
    connection: sql.Connection, old: str, new: str, names: Sequence[str], numbers: Collection[str]
) -> Iterator[str]:
    def figures(name: str) -> str:
        column = sql.identifier(name)
        size = f"abs({_number(column, name in numbers)})"
        return f"(count({column}), count(nullif({size}, 0)), median(nullif({size}, 0)), min({size}) = max({size}))"

    select = f"select count(*), {', '.join(map(figures, names))}"
    (old_rows, *before), (new_rows, *after) = (
        sql.fetch(connection, f"{select} from ({q})").rows[0] for q in (old, new)
    )
    for name, (had, had_sizes, was, was_fixed), (has, has_sizes, now, is_fixed) in zip(
        names, before, after, strict=True
    ):
        if had < FEWEST_VALUES or new_rows < FEWEST_CHANGES:
            continue
        if _has_fallen(had, old_rows, has, new_rows):
            yield f"{name} is blank in {1 - has / new_rows:.0%} of the rows, up from {1 - had / old_rows:.0%}"
        elif has >= FEWEST_CHANGES and _has_fallen(had_sizes, had, has_sizes, has):
            yield f"{name} is zero in {1 - has_sizes / has:.0%} of its values, up from {1 - had_sizes / had:.0%}"
        elif had_sizes >= FEWEST_VALUES and has_sizes >= FEWEST_CHANGES and _is_far(now / was, RATIO_OF_MEDIANS):
            # The number of the file's day, week or month starts again at 1.
            is_calendar = was_fixed and is_fixed and min(was, now) == 1 and max(was, now) <= _WEEKS
            if not is_calendar:
                yield f"the median size of {name} went from {_figure(was)} to {_figure(now)}"


def _has_fallen(had: int, of_old: int, has: int, of_new: int) -> bool:
    """Whether a share fell by half of all rows, or to nothing where many were to be expected."""
    has_vanished = has == 0 and had / of_old * of_new >= FEWEST_VALUES and had / of_old >= SHARE_OF_COMMON_ROWS
    return has_vanished or had / of_old - has / of_new >= RISE_OF_SHARE


def _number(column: str, is_number: bool) -> str:
    return f"try_cast({column} as double)" if is_number else "null::double"


def _is_far(ratio: float, limit: float) -> bool:
    return not 1 / limit <= ratio <= limit


def _figure(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
