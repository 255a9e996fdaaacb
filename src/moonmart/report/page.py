"""Writes a report as one HTML file that needs no network."""

import base64
import gzip
import json
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import altair as alt
import jinja2
import yaml

from moonmart import files
from moonmart.report import vega
from moonmart.report.model import ALL, Report, ReportOptions, Table
from moonmart.session import Session
from moonmart.transform.project import BUNDLED

_FRAME = Path(__file__).parent / "frame"


def write_report(session: Session[Any], options: ReportOptions) -> Path:
    workspace, subject = session.workspace, session.subject
    with session.site.open_published(_marts_read(subject.name)) as marts, alt.utils.schemapi.debug_mode(False):
        report = subject.report(marts, options)
    template = jinja2.Environment(loader=jinja2.FileSystemLoader(_FRAME), autoescape=True).get_template("page.html")
    page = template.render(report=report, payload=_payload(report), vega=vega.script(workspace.cache))
    files.write_text(workspace.report(subject.name, session.site.target), page)
    return workspace.report(subject.name, session.site.target)


def _marts_read(subject: str) -> list[str]:
    """The parents of the report's exposure."""
    exposures = yaml.safe_load((BUNDLED / subject / "models" / "exposures.yml").read_bytes())["exposures"]
    return [ref.split("'")[1] for e in exposures if e["name"] == f"{subject}_report" for ref in e["depends_on"]]


def _payload(report: Report) -> str:
    """The report as compressed JSON in base64: a fifth of the size, and no text in it can end a script element."""
    shown = {name: getattr(report, name) for name in ("title", "controls", "tables", "sections")} | {"all": ALL}
    text = json.dumps(shown, default=_plain, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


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
