"""Keeps a subject's manifest current without the writer's lock, by parsing a private copy of the dbt projects."""

import json
import logging
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from moonmart import __version__, declared, files
from moonmart.api import Mart
from moonmart.errors import MoonmartError
from moonmart.orchestration.deployment import Deployment, home
from moonmart.transform import extensions, folders, parses
from moonmart.workspace.folders import Workspace

_log = logging.getLogger("moonmart")


def last_manifest(deployment: Deployment) -> Mapping[str, Any]:
    """As it was when the definitions were last loaded, if they ever were."""
    return _known(deployment).get("manifest") or current_manifest(deployment)


def current_manifest(deployment: Deployment) -> Mapping[str, Any]:
    """The manifest that a build would have now. If the project is broken, the last good one, so that runs say why."""
    known = _known(deployment)
    with tempfile.TemporaryDirectory() as folder:
        try:
            mart = Mart(deployment.name, _copied(deployment, Path(folder)), target=deployment.target)
            digest = parses.Names.of(extensions.root(mart.write_project())).exact
            if known.get("digest") != digest:
                # Every run reads this, and the graph needs neither macros nor docs.
                manifest = {**mart.manifest().document, "macros": {}, "docs": {}}
                known = {"version": __version__, "digest": digest, "manifest": manifest}
                files.write_text(_cache(deployment), json.dumps(known))
        except MoonmartError as error:
            problem = str(error).replace(folder, str(deployment.workspace.root))
            if not known:
                raise type(error)(problem) from None
            _log.warning("The graph of %s is the last that could be parsed.\n%s", deployment.name, problem)
    return dict(known["manifest"])


def _cache(deployment: Deployment) -> Path:
    return home(deployment.workspace, deployment.target) / "graphs" / f"{deployment.name}.json"


def _known(deployment: Deployment) -> dict[str, Any]:
    known: dict[str, Any] = json.loads(_cache(deployment).read_bytes()) if _cache(deployment).exists() else {}
    return known if known.get("version") == __version__ else {}


def _copied(deployment: Deployment, root: Path) -> Path:
    """Make a workspace with the settings, and with every dbt project but the other subjects'."""
    workspace, copy = deployment.workspace, Workspace(root)
    if workspace.settings_file.exists():
        shutil.copyfile(workspace.settings_file, copy.settings_file)
    others = set(declared.subject_names(workspace)) - {deployment.name}
    for project in workspace.dbt_project(deployment.name).parent.glob("*/"):
        if project.name not in others:
            folders.copy(project, copy.dbt_project(project.name))
    return root
