"""Prints rows on standard output."""

import json
import math
import re
import sys
from collections.abc import Iterable
from decimal import Decimal
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from moonmart.sql import Rows

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text without the control characters by which data could drive a terminal."""
    return _CONTROL.sub(" ", text)


def as_table(result: "Rows") -> None:
    """Aligned columns. Nothing is cut short: half an id is worse than a long line."""
    from rich.cells import cell_len

    if not result.columns:
        return
    lines = [[" ".join(printable(cell).split("\n")) for cell in row] for row in result.texts()]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    is_number = [any(type(row[i]) in (int, float, Decimal) for row in result.rows) for i in range(len(widths))]
    lines.insert(1, ["─" * width for width in widths])
    for line in lines:
        padded = (
            " " * (width - cell_len(cell)) + cell if to_right else cell + " " * (width - cell_len(cell))
            for cell, width, to_right in zip(line, widths, is_number, strict=True)
        )
        print("  ".join(padded).rstrip())


def as_json(parts: "Iterable[Rows]") -> None:
    records = (_json(record) for part in parts for record in part.records())
    sys.stdout.write("[" + next(records, ""))
    sys.stdout.writelines(",\n " + record for record in records)
    print("]")


def _json(value: object) -> str:
    """Like `json.dumps`, but a decimal stays a number with all its digits."""
    match value:
        case Decimal():
            return f"{value:f}"
        case float() if not math.isfinite(value):
            return "null"
        case dict():
            return "{" + ", ".join(f"{_json(str(key))}: {_json(item)}" for key, item in value.items()) + "}"
        case list() | tuple():
            return "[" + ", ".join(map(_json, value)) + "]"
    return json.dumps(value, ensure_ascii=False, default=str)
