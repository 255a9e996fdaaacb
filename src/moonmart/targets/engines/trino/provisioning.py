"""Trino's set-up: the schemas, and file-based access rules for the users."""

import json
import re
import shutil
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moonmart import files
from moonmart.errors import Refused
from moonmart.targets.engine import OWNERS, PREVIEW
from moonmart.targets.protocol import Step
from moonmart.targets.settings import REVIEW_LABEL

if TYPE_CHECKING:
    from moonmart.targets.engines.trino import Trino

_WRITER = ["SELECT", "INSERT", "DELETE", "UPDATE", "OWNERSHIP", "GRANT_SELECT"]
_OPEN_TO_ALL: Mapping[str, Mapping[str, object]] = {
    "catalogs": {"allow": "all"},
    "schemas": {"owner": True},
    "tables": {"privileges": _WRITER},
    "catalog_session_properties": {"allow": True},
}


def steps(engine: "Trino", schemas: Mapping[str, str]) -> Sequence[Step]:
    raw = [schema for schema, layer in schemas.items() if layer == "raw"]
    statements = [*map(engine.schema_statement, schemas), *map(engine.inbox_statement, raw)]
    rules, path = _rules(engine, schemas, raw), engine.settings.rules_file
    users = ", ".join(map(engine.service_user, engine.roles))
    place = f"go first in {path}" if path else "must go first in the coordinator's rules file, by hand"
    return [
        *map(engine.as_admin, statements),
        Step(f"-- Trino has no users of its own. Add these to its password file or directory: {users}.", None),
        Step(
            f"-- These access rules {place}:\n{json.dumps(rules, indent=1)}",
            partial(_merge_rules, path, rules) if path else None,
        ),
    ]


def _rules(engine: "Trino", schemas: Mapping[str, str], raw: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
    """Trino takes the first rule that matches, so each user's end with one that denies the rest."""
    catalog, staging = re.escape(engine.settings.catalog), re.escape(engine.settings.staging_catalog)
    rules: dict[str, list[dict[str, Any]]] = {section: [] for section in _OPEN_TO_ALL}
    for role in engine.roles:
        user = {"user": engine.service_user(role)}
        previews = [f"{schema.removesuffix('_raw')}{PREVIEW}.*" for schema in raw if role == "transformer"]
        subjects = [schema.removesuffix(f"_{engine.settings.stage}_raw") for schema in raw]
        previews += [f"{subject}_{REVIEW_LABEL}(_.*)?" for subject in subjects if role == "reviewer"]
        inboxes = [inbox(schema) for schema in raw if role == "loader"]
        own = [schema for schema, layer in schemas.items() if OWNERS[layer] == role]
        owned = [
            {"catalog": catalog, "schema": "|".join([*own, *previews])},
            {"catalog": staging, "schema": "|".join([*inboxes, *previews])},
        ]
        owned = [place for place in owned if place["schema"]]
        read = "|".join(schema for schema, layer in schemas.items() if role in engine.readers(layer))
        rules["catalogs"] += [
            *(user | {"catalog": place["catalog"], "allow": "all"} for place in owned),
            user | {"catalog": f"{catalog}|system", "allow": "read-only"},
            user | {"allow": "none"},
        ]
        rules["schemas"] += [*(user | place | {"owner": True} for place in owned), user | {"owner": False}]
        rules["tables"] += [user | place | {"privileges": _WRITER} for place in owned]
        if read:
            rules["tables"].append(user | {"catalog": catalog, "schema": read, "privileges": ["SELECT"]})
        rules["tables"].append(user | {"catalog": "system", "schema": "metadata|jdbc", "privileges": ["SELECT"]})
        rules["tables"].append(user | {"privileges": []})
        needed = {"property": "timestamp_precision|(expire_snapshots|remove_orphan_files)_min_retention", "allow": True}
        rules["catalog_session_properties"].append(user | {"catalog": f"{catalog}|{staging}"} | needed)
    return rules


def inbox(schema: str) -> str:
    """Named apart from the raw schema, because both catalogs may share one metastore."""
    return f"{schema}_inbox"


def _merge_rules(path: Path, ours: Mapping[str, list[dict[str, Any]]]) -> None:
    """Put our rules before the others. An absent section allows everything, and must go on doing so for others."""
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise Refused(f"{path}: the coordinator's access rules cannot be read ({error}).") from None
    for section, rules in ours.items():
        users = {rule["user"] for rule in rules}
        document[section] = rules + [
            r for r in document.get(section, [_OPEN_TO_ALL[section]]) if r.get("user") not in users
        ]
    with files.replacing(path) as draft:
        draft.write_text(json.dumps(document, indent=1), encoding="utf-8")
        shutil.copymode(path, draft)
