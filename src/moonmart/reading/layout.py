"""What a kind of file looks like: its columns, by name, and their types."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from enum import Enum
from functools import lru_cache
from typing import Any, Literal, Self

from moonmart.errors import Refused


class Type(Enum):
    """How a cell is read. Each value describes the type in a message."""

    TEXT = "text"
    """The cell is kept as written, because a guest may be called NA."""
    TRIMMED = "trimmed text"
    """The cell is trimmed. NA is still a value, such as Namibia's country code."""
    LABEL = "a label"
    """The cell is trimmed, and R's `NA` and similar markers become null."""
    ID = "an id"
    COUNT = "a whole number"
    MONEY = "an amount"
    MEASURE = "a number"
    """A small number, such as a coordinate or a rating, so a separator in it marks the decimals."""
    NUMBER = "a number with or without decimals"
    SHARE = "a percentage"
    """A fraction, written as 95% or as 0.95."""
    DATE = "a date"
    TIMESTAMP = "a date and time"
    BOOLEAN = "true or false"


SQL_TYPES = {
    Type.TEXT: "varchar",
    Type.TRIMMED: "varchar",
    Type.LABEL: "varchar",
    Type.ID: "bigint",
    Type.COUNT: "bigint",
    Type.MONEY: "decimal(18, 2)",
    Type.MEASURE: "double",
    Type.NUMBER: "double",
    Type.SHARE: "double",
    Type.DATE: "date",
    Type.TIMESTAMP: "timestamp",
    Type.BOOLEAN: "boolean",
}


@dataclass(frozen=True)
class Column:
    name: str
    type: Type
    headers: tuple[str, ...] = ()
    """The headers that a file may use for this column, best first. By default, that is the column's name."""
    is_required: bool = False
    """The file must have the column."""
    is_key: bool = False
    """The file must have the column, and a row without a value is rejected."""
    is_minor: bool = False
    """The file is useful without this column, so a bad cell in it is rejected alone and never gets the file refused."""
    is_signed: bool = False
    """An amount may be below zero."""
    limit: float = 1e15
    """A number's magnitude is at most this."""

    @property
    def spellings(self) -> tuple[str, ...]:
        return self.headers or (self.name,)


@dataclass(frozen=True)
class Layout:
    kind: str
    columns: tuple[Column, ...]

    @property
    def sql_types(self) -> dict[str, str]:
        return {column.name: SQL_TYPES[column.type] for column in self.columns}


@dataclass(frozen=True)
class ReadOptions:
    """Settles what a file leaves ambiguous."""

    encoding: str | None = None
    """The encoding of any files that are not UTF-8."""
    date_order: Literal["dmy", "mdy"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    columns: tuple[tuple[str, str], ...] = ()
    """Pairs of our name for a column and the file's name for it."""
    only: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Picks one part of a file: the rows in which each of these columns has one of these values."""

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise Refused(f"--encoding {self.encoding}: no such encoding. Try cp1252, latin-1 or utf-16.") from None
        if self.date_order not in (None, "dmy", "mdy"):
            raise Refused("--date-order takes dmy or mdy.")
        if self.decimal_mark not in (None, ".", ","):
            raise Refused("--decimal-mark takes a point or a comma.")

    def to_record(self) -> dict[str, Any]:
        """The options as the ledger stores them.

        A load's id is derived from this record. Options that were added after the ledger's format 1 are therefore left
        out unless they are set, so that old loads keep their ids.
        """
        return {name: value for name, value in asdict(self).items() if value != ()}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        only = tuple((name, tuple(values)) for name, values in record.get("only", ()))
        return cls(**{**record, "columns": tuple(map(tuple, record.get("columns", ()))), "only": only})


def column_pairs(given: Mapping[str, str] | Iterable[str] | None) -> tuple[tuple[str, str], ...]:
    """`ReadOptions.columns`, from a mapping or from texts such as `artist=Performer`."""
    texts = [given] if isinstance(given, str) else given or ()
    pairs = given.items() if isinstance(given, Mapping) else [text.partition("=")[::2] for text in texts]
    found = sorted({(ours.strip().lower(), theirs.strip()) for ours, theirs in pairs})
    if not all(ours and theirs for ours, theirs in found):
        raise Refused("--column takes OURS=THEIRS, such as --column 'price=Nightly rate'.")
    if len({folded(ours) for ours, _ in found}) < len(found) or len({theirs for _, theirs in found}) < len(found):
        raise Refused("--column names one column twice. Give each once.")
    return tuple(found)


@lru_cache(4096)
def folded(header: str) -> str:
    """A header without the case, spacing and punctuation that tools and people vary."""
    return re.sub(r"[\W_]+", "", header.casefold())
