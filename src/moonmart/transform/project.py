"""The workspace's managed copies of the dbt projects, in which plain dbt works too."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from moonmart import engines, files
from moonmart.engines import LOCAL
from moonmart.engines.shared import SharedWarehouse
from moonmart.errors import Refused
from moonmart.session import Session
from moonmart.transform import extensions
from moonmart.transform.folders import RECORD, contents

BUNDLED = Path(__file__).parent.parent / "dbt"


def sync(session: Session[Any]) -> Path:
    """Bring the subject's project up to date with this moonmart and the settings, and return its folder."""
    name = session.subject.name
    project, common = session.workspace.dbt_project(name), session.workspace.dbt_project("common")
    _refresh(common, contents(BUNDLED / "common"))
    wanted = contents(BUNDLED / name)
    if variables := session.subject.dbt_vars(session.settings):
        wanted["dbt_project.yml"] += _generated(
            {"vars": dict(variables)}, "Written from moonmart.toml: set them there."
        )
    shared = engines.targets(session.workspace, session.general)
    outputs = {LOCAL: session.warehouse.profile() | {"schema": "main"}}
    outputs |= {target: SharedWarehouse(name, engine).profile() for target, engine in shared.items()}
    profile = {name: {"target": LOCAL, "outputs": outputs}}
    wanted["profiles.yml"] = _generated(profile, "Written by moonmart.")
    _refresh(project, wanted)
    extensions.install_packages(session, wanted["profiles.yml"])
    _discard_outdated_parses(project)
    return project


def fingerprint(project: Path) -> str:
    """Changes when any file of the managed project or the shared package does."""
    folders = (project, project.with_name("common"))
    return files.digest([{name: _checksum(content) for name, content in contents(f).items()} for f in folders])


def _discard_outdated_parses(project: Path) -> None:
    """dbt's saved parse holds absolute paths, and updating it can lose a test, or what a YAML file says of one."""
    stamp, current = project / "target" / ".parsed-from", files.digest(project, fingerprint(project))
    if not stamp.exists() or stamp.read_text(encoding="utf-8") != current:
        for parse in stamp.parent.rglob("partial_parse.msgpack"):
            parse.unlink()
        files.write_text(stamp, current)


def _generated(document: Mapping[str, object], comment: str) -> bytes:
    return f"\n# {comment}\n{yaml.safe_dump(document, sort_keys=False)}".encode()


def _checksum(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()


def _refresh(folder: Path, wanted: Mapping[str, bytes]) -> None:
    """Write the files that moonmart has changed since it last wrote them. The user's additions and edits stay."""
    record = folder / RECORD
    written: dict[str, str | None] = json.loads(record.read_bytes()) if record.exists() else {}
    checksums = {name: _checksum(content) for name, content in wanted.items()}
    present = {
        name: (folder / name).read_bytes() for name in written.keys() | wanted.keys() if (folder / name).is_file()
    }
    due = [
        name
        for name in sorted(written.keys() | wanted.keys())
        if checksums.get(name) != written.get(name) or name not in present
    ]
    edited = [n for n in due if n in present and _checksum(present[n]) not in (written.get(n), checksums.get(n))]
    if edited:
        raise Refused(
            f"moonmart needs to update files that were edited in {folder}: {', '.join(edited)}.\n"
            "Move them out of that folder, run the command again, and then make your edits anew. Nothing was changed."
        )
    for name in due:
        if name in wanted:
            with files.replacing(folder / name, durable=False) as draft:
                draft.write_bytes(wanted[name])
        else:
            (folder / name).unlink(missing_ok=True)
    if due:
        files.write_json(record, checksums)
