"""Writes the proposed `dashboard.yml`, or carries a change in the proposal over to the user's edited one."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import yaml

from moonmart.dashboards.definition import in_words
from moonmart.declared.dashboard import deliveries, roles
from moonmart.declared.dashboard.proposing import Document, propose
from moonmart.declared.proposing import Proposal
from moonmart.team import merging
from moonmart.team.codegen import contract_type

_INTRODUCTION = """\
# The charts of the report and of Superset. moonmart proposed them from the columns, so check that each sum and mean
# makes sense. `moonmart report {}` shows your edits, and `codegen` keeps them. See docs/reference/report.md.
"""


def updated(
    subject: str, proposals: Sequence[Proposal], record: Mapping[str, dict[str, Any]], read: Callable[[str], str | None]
) -> str | None:
    """The new text of `dashboard.yml`. Each table's entry in the record gains what was proposed for it.

    `read` gives a file of the project as it will be.
    """
    text, before = read("dashboard.yml"), _joined(subject, record)
    theirs = (merging.parsed(text) or {}) if text is not None else None
    for proposal in proposals:
        table, entry = proposal.table, record[proposal.table.name]
        last = entry.get("dashboard", {}) if theirs is not None else {}
        if not last and (
            not proposal.rows or (isinstance(theirs, dict) and table.name in (theirs.get("datasets") or ()))
        ):
            entry.pop("dashboard", None)
            continue
        judged = roles.judged(table, proposal.rows, last.get("roles", {}))
        # The user may have renamed or dropped a column on its way to the mart, or the mart itself.
        contracts = {name: _contract(read(f"models/marts/{name}.yml")) for name in (table.name, deliveries.name(table))}
        kept = [c.name for c in table.columns if contracts[table.name].get(c.name) == contract_type(c.data_type)]
        usable = {name: about for name, about in judged.items() if name in kept}
        is_alone = last.get("is_alone", len(record) == 1)
        part = propose(table, usable, [name for name in contracts if contracts[name]], is_alone=is_alone)
        size = last.get("size") or (proposal.rows.count() if proposal.rows else 0)
        entry["dashboard"] = {"roles": judged, "is_alone": is_alone, "size": size, "proposed": part}
    now = _joined(subject, record)
    if (now == before and text is not None) or (not now["rows"] and text is None):
        return text
    if text is None or text == _as_text(subject, before):
        return _as_text(subject, now)
    return merging.rewritten(text, _merged(before, theirs or {}, now)) if _is_in_shape(theirs) else text


def _contract(text: str | None) -> dict[str, str]:
    models = (merging.parsed(text or "") or {}).get("models") or ()
    return {column.get("name"): column.get("data_type") for model in models for column in model.get("columns") or ()}


def _joined(subject: str, record: Mapping[str, Mapping[str, Any]]) -> Document:
    """The parts of all tables, the largest first."""
    entries = sorted(
        (entry["dashboard"] for entry in record.values() if "dashboard" in entry), key=lambda e: -e["size"]
    )
    parts = [entry["proposed"] for entry in entries]
    return {
        "title": in_words(subject),
        "datasets": {name: dataset for part in parts for name, dataset in part["datasets"].items()},
        "filters": [one for part in parts for one in part["filters"]],
        "rows": [row for part in parts for row in part["rows"]],
    }


def _as_text(subject: str, document: Document) -> str:
    body = yaml.safe_dump(_unshared(document), sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
    return _INTRODUCTION.format(subject) + body


def _unshared(value: Any) -> Any:
    """A copy in which no object occurs twice, since YAML would write an anchor for it."""
    if isinstance(value, dict):
        return {name: _unshared(part) for name, part in value.items()}
    return list(map(_unshared, value)) if isinstance(value, list) else value


def _is_in_shape(document: Any) -> bool:
    """A file with mistakes is left for the report to name them."""
    rows = document.get("rows") or [] if isinstance(document, dict) else None
    return isinstance(rows, list) and all(
        isinstance(row, dict)
        and isinstance(row.get("charts"), list)
        and all(isinstance(c, dict) for c in row["charts"])
        for row in rows
    )


def _merged(base: Document, theirs: Document, ours: Document) -> Document:
    """A chart that the user has not edited changes or goes with the proposal. A new one comes at the end."""
    old, new = ({chart["key"]: chart for row in one["rows"] for chart in row["charts"]} for one in (base, ours))
    rows, heading = [], None
    for row in theirs.get("rows") or ():
        charts = [new.get(c["key"]) if c == old.get(c.get("key")) else c for c in row["charts"]]
        heading = row.get("heading", heading)
        if kept := list(filter(None, charts)):
            rows.append(({"heading": heading} if heading else {}) | row | {"charts": kept})
            heading = None
    present = old.keys() | {chart.get("key") for row in rows for chart in row["charts"]}
    for row in ours["rows"]:
        heading = row.get("heading", heading)
        if added := [chart for chart in row["charts"] if chart["key"] not in present]:
            rows.append(({"heading": heading} if heading else {}) | {"charts": added})
            heading = None
    settings = [
        {name: one.get(name) or type(ours[name])() for name in ("datasets", "filters")} for one in (base, theirs, ours)
    ]
    merged: Document = theirs | {"filters": []} | merging.merged(*settings) | {"rows": _unshared(rows)}
    # A metric stays for as long as a chart of the user's shows it.
    for chart in (chart for row in rows for chart in row["charts"]):
        had = (theirs.get("datasets") or {}).get(chart.get("dataset"), {}).get("metrics", {})
        for metric in (name for name in chart.get("metrics") or () if name in had):
            merged["datasets"].setdefault(chart["dataset"], {}).setdefault("metrics", {}).setdefault(
                metric, had[metric]
            )
    return merged
