"""Tells a `run` from which date on it must build again, given what the run before it built.

The note of that run counts only while the working file is as it left it. After plain dbt, a user's statement, a failure
or any other write, everything is built.
"""

import json
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from moonmart import files
from moonmart.engines import LOCAL
from moonmart.session import Session

Inputs = Mapping[str, str]
"""For each ISO date, a fingerprint of what the rows of that date are built from."""


def recall(session: Session[Any]) -> Inputs:
    """What the working warehouse is known to be built from. Call it before anything is written."""
    if session.site.target != LOCAL or not _path(session).exists():
        return {}
    noted = json.loads(_path(session).read_bytes())
    return dict(noted["inputs"]) if noted["file"] == _state(session) else {}


def first_unsettled(before: Inputs, now: Inputs) -> date | None:
    """None where there is nothing to go by."""
    changed = [day for day, _ in before.items() ^ now.items()]
    return date.fromisoformat(min(changed)) if before and now and changed else None


def note(session: Session[Any], inputs: Inputs) -> None:
    """Call it after the last write."""
    if session.site.target == LOCAL:
        session.warehouse.close()
        files.write_json(_path(session), {"file": _state(session), "inputs": inputs})


def _state(session: Session[Any]) -> list[list[int]]:
    """The size and time of the working file, and of any write-ahead log beside it."""
    working = session.workspace.working(session.subject.name)
    return [[path.stat().st_size, path.stat().st_mtime_ns] for path in sorted(working.parent.glob(f"{working.name}*"))]


def _path(session: Session[Any]) -> Path:
    return session.workspace.working(session.subject.name).with_suffix(".settled.json")
