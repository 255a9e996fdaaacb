"""Writes a report as one HTML file that needs no network."""

import base64
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import altair as alt
import jinja2

from moonmart import files, sql
from moonmart.report import theme, vega
from moonmart.report.model import ALL, Report, Table
from moonmart.sql import Rows
from moonmart.targets.protocol import Marts

_FRAME = Path(__file__).parent / "frame"
_PART = re.compile(r'<script type="application/gzip" data-part="(\w+)-(\w+)">([^<]*)</script>')


def write_report(compose: Callable[[], Report], path: Path) -> None:
    with alt.utils.schemapi.debug_mode(False):
        report = compose()
    template = jinja2.Environment(loader=jinja2.FileSystemLoader(_FRAME), autoescape=True).get_template("page.html")
    files.write_text(
        path, template.render(report=report, payloads=_payloads(report, _parts_in(path)), vega=vega.script())
    )


def fill_gaps(marts: sql.Connection, expected: Marts) -> None:
    """Give each mart all the expected columns. Those that it lacks are null."""
    present = {name for (name,) in sql.fetch(marts, "show tables").rows}
    database = sql.scalar(marts, "select current_database()")
    for name, mart in expected.items():
        rows = f" union all by name from {sql.qualified(database, 'marts', name)}" if name in present else ""
        marts.execute(f"create temporary view {sql.identifier(name)} as {sql.values(mart.types, [])}{rows}")


def _parts_in(path: Path) -> dict[str, str]:
    """The packed parts of an earlier page that are undamaged, by their digests."""
    try:
        found = _PART.findall(path.read_text(encoding="utf-8", errors="replace"))
    except OSError:
        return {}
    return {digest: packed for digest, checksum, packed in found if files.digest(packed) == checksum}


def _payloads(report: Report, earlier: Mapping[str, str]) -> list[tuple[str, str]]:
    """What every view needs, and then the rows of each value of the first control, which the page unpacks in turn.

    Each comes after its label, by which the next page finds a part again.
    """
    shown = {
        name: getattr(report, name) for name in ("title", "credit", "notice", "controls", "sections", "methods", "name")
    }
    shown |= {"all": ALL, "style": theme.STYLE, "dark": theme.DARK}
    digests, kept = _digests(report), {}
    if report.parts:
        kept = {value: earlier[digest] for value, digest in digests.items() if digest in earlier}
        due = report.parts.tables([value for value in report.parts.digests if value not in kept])
        report = replace(report, tables={**report.tables, **due})
    divided = _divided(report)
    values = list(dict.fromkeys([*digests, *(value for groups in divided.values() for value in groups)]))

    def part(value: object) -> dict[str, Table]:
        tables = ((name, report.tables[name], groups.get(value, [])) for name, groups in divided.items())
        return {name: replace(table, rows=Rows(table.rows.columns, rows)) for name, table, rows in tables}

    head = shown | {"tables": {**report.tables, **part(None)}, "parts": values}
    parts = [(digests.get(value, ""), kept.get(value) or _packed(part(value))) for value in values]
    return [("", _packed(head)), *((f"{digest}-{files.digest(packed)}", packed) for digest, packed in parts)]


def _digests(report: Report) -> dict[object, str]:
    """A digest of all that goes into each value's part. There are none if the page is not divided."""
    if not (report.parts and (divided := _divided(report))):
        return {}
    shapes = [(name, report.tables[name].rows.columns, report.tables[name].has_totals) for name in divided]
    return {
        value: files.digest(digest, shapes, [groups.get(value) for groups in divided.values()])
        for value, digest in report.parts.digests.items()
    }


def _divided(report: Report) -> dict[str, dict[object, list[tuple[Any, ...]]]]:
    """Each table's rows by the first control's value, if the page never shows the rows of two values together."""
    first = next(iter(report.controls), None)
    panels = [panel for section in report.sections for panel in (*section.panels, *section.more)]
    if not first or first.all_label or any(first.name in (*panel.across, panel.up_to) for panel in panels):
        return {}
    divided: dict[str, dict[object, list[tuple[Any, ...]]]] = {}
    for name, table in report.tables.items():
        if name != first.table and first.name in table.rows.columns:
            divided[name], place = defaultdict(list), table.rows.columns.index(first.name)
            for row in table.rows.rows:
                divided[name][row[place]].append(row)
    return divided


def _packed(value: object) -> str:
    """Compressed JSON in base64: a fifth of the size, and no text in it can end a script element."""
    text = json.dumps(value, default=_plain, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=5, mtime=0)).decode()


def _plain(value: Any) -> object:
    if isinstance(value, Table):
        cells = list(map(_plain_column, zip(*value.rows.rows, strict=True))) or [()] * len(value.rows.columns)
        return {"columns": dict(zip(value.rows.columns, cells, strict=True)), "has_totals": value.has_totals}
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return float(value) if isinstance(value, Decimal) else str(value)


def _plain_column(cells: Sequence[Any]) -> Sequence[Any]:
    """Converts each distinct date or decimal once. A large city's tables repeat them a million times."""
    if not isinstance(next((cell for cell in cells if cell is not None), None), date | Decimal):
        return cells
    return list(map({cell: _plain(cell) for cell in set(cells) - {None}}.get, cells))
