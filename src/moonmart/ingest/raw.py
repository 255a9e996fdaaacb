"""The description of a table in the `raw` schema."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class RawTable:
    """With a `load_id` column, each row belongs to the load that brought it and goes when that is forgotten."""

    name: str
    columns: Mapping[str, str]
    """DuckDB types by column name."""
    is_overwritten: bool = False
    """A load replaces all rows, and other tools may write here too."""
    identified_by: tuple[str, ...] = ()
    """Columns that determine the rest of a row. A load, or a transfer to an engine, adds only the rows that are new."""
    long_texts: tuple[str, ...] = ()

    @property
    def relation(self) -> str:
        return f"raw.{self.name}"
