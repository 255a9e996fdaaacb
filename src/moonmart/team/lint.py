"""Runs sqlfluff, and checks the dbt conventions against the manifest, most of them with dbt-bouncer."""

import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from moonmart.errors import BuildFailed, Refused
from moonmart.transform import extensions, folders, managed
from moonmart.transform.manifest import BUNDLED, tested_model
from moonmart.transform.runner import NO_TELEMETRY, Dbt

_STORED = ("table", "by_city", "incremental")
_NOTHING_TO_CHECK = 4
"""dbt-bouncer's exit status for a package that is still empty."""


def problems(dbt: Dbt, scratch: Path, project: Path, paths: Sequence[Path] = (), *, fix: bool = False) -> list[str]:
    """Without paths, it looks at the user's projects, and at the files that they changed or added in moonmart's."""
    if not all(map(importlib.util.find_spec, ("dbt_bouncer", "sqlfluff", "sqlfluff_templater_dbt"))):
        raise Refused('Linting needs an extra. In moonmart\'s folder: pip install ".[lint]"')
    if not (chosen := _chosen(project, paths)):
        dbt.out.say(f"{project.name} has no files of your own, so there is nothing to lint.")
        return []
    try:
        manifest = dbt.manifest().document
    except BuildFailed as failure:
        return [str(failure)]
    dbt.close()
    # A model's SQL and its YAML stand for each other.
    places = tuple(f"{folder.name}/{name.rpartition('.')[0]}." for folder, names in chosen.items() for name in names)
    broken = broken_conventions(manifest, {folder.name for folder in chosen})
    found = [problem for problem in broken if problem.startswith(places) or "dbt-bouncer failed" in problem]
    for folder, names in chosen.items():
        if queries := [name for name in names if re.fullmatch(r"(models|tests|analyses)/.*\.sql", name)]:
            with dbt.out.step(f"Running sqlfluff on {folder.name}"):
                found += _sqlfluff(dbt, folder, queries, scratch, fix=fix)
    return found


def _chosen(project: Path, paths: Sequence[Path]) -> dict[Path, list[str]]:
    """The files to look at, by the folder of their project."""
    own = extensions.of(project)
    every = {folder: sorted(folders.contents(folder)) for folder in (project, *own)}
    if not paths:
        every |= {} if project in own else {project: sorted(managed.edits(project)[0])}
        return {folder: names for folder, names in every.items() if names}
    chosen: dict[Path, list[str]] = {}
    for path in map(Path.resolve, paths):
        within = [(f, name) for f in every for name in every[f] if (f.resolve() / name).is_relative_to(path)]
        if not within:
            raise Refused(f"{path} holds no file of {' or '.join(map(str, every))}.")
        for folder, name in within:
            chosen[folder] = sorted({*chosen.get(folder, ()), name})
    return chosen


def broken_conventions(manifest: Mapping[str, Any], packages: set[str]) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "manifest.json").write_text(json.dumps(_with_inherited_tests(manifest)), encoding="utf-8")
        for package in sorted(packages):
            yield from _bouncer(package, Path(folder), _without_key(manifest, package))
    for node in manifest["nodes"].values():
        if node["package_name"] in packages and node["resource_type"] == "model":
            place = f"{node['package_name']}/{node['original_file_path']}: {node['name']}"
            yield from (f"{place}: {fault}" for fault, is_broken in _code_rules(node).items() if is_broken)


def _with_inherited_tests(manifest: Mapping[str, Any]) -> dict[str, Any]:
    """A replaced model keeps the original's tests, but dbt-bouncer sees only the tests of the model's own package."""
    nodes = manifest["nodes"]
    moved = {
        id_: node | {"attached_node": model, "package_name": nodes[model]["package_name"]}
        for id_, node in nodes.items()
        if (model := tested_model(node)) in nodes
    }
    return {**manifest, "nodes": nodes | moved}


def _code_rules(model: Mapping[str, Any]) -> dict[str, bool]:
    """What dbt-bouncer cannot check.

    Its patterns match comments too, its lineage stops at the package, and it knows only dbt's own materializations.
    """
    code = re.sub(r"--.*|\{#(?s:.*?)#\}", "", model["raw_code"]).lower()
    is_staging = model["fqn"][1] == "staging"
    return {
        "no model mentions target.type; use a dispatched macro": "target.type" in code,
        "a mart is a table or incremental": model["fqn"][1] == "marts"
        and model["config"]["materialized"] not in _STORED,
        "staging never calls ref()": is_staging and bool(model["refs"]),
        "staging neither joins nor aggregates": is_staging and bool(re.search(r"\bjoin\b|\bgroup\s+by\b", code)),
    }


def _without_key(manifest: Mapping[str, Any], package: str) -> list[str]:
    """The files of the marts that say that nothing tells their rows apart, as in a log whose rows may repeat."""
    nodes = (node for node in manifest["nodes"].values() if node["package_name"] == package)
    return [node["original_file_path"] for node in nodes if (node["config"].get("meta") or {}).get("has_no_key")]


def _bouncer(package: str, folder: Path, without_key: list[str]) -> list[str]:
    """Check one package of the manifest in the folder."""
    rules, report = folder / "rules.yml", folder / f"{package}.report.json"
    checks = yaml.safe_load((BUNDLED / "common" / "dbt-bouncer.yml").read_bytes())
    for check in checks["manifest_checks"]:
        if check["name"] == "check_model_has_unique_test" and without_key:
            check["exclude"] = "|".join(re.escape(Path(path).as_posix()) for path in without_key)
    rules.write_text(yaml.safe_dump(checks | {"dbt_artifacts_dir": ".", "package_name": package}), encoding="utf-8")
    options = [f"--config-file={rules}", f"--output-file={report}", "--output-only-failures"]
    done = _python(["-c", "from dbt_bouncer.main import app; app()", "run", *options], folder, os.environ)
    if done.returncode == _NOTHING_TO_CHECK:
        return []
    if not report.exists():
        return [f"{package}: dbt-bouncer failed: {(done.stderr or done.stdout).strip()}"]
    return [
        f"{package}/{found['file_path']}: {found['failure_message']}"
        for found in json.loads(report.read_bytes())
        # A macro's variant for an engine is found by dispatch, and is described where it is dispatched.
        if not re.fullmatch(r"macro\.\w+\.\w+__\w+", found["unique_id"])
    ]


def _sqlfluff(dbt: Dbt, folder: Path, queries: Sequence[str], scratch: Path, *, fix: bool) -> list[str]:
    rules = folder / ".sqlfluff" if (folder / ".sqlfluff").exists() else folder.with_name("common") / ".sqlfluff"
    report, artefacts = scratch / "sqlfluff.json", scratch / folder.name
    if folder == dbt.project:  # sqlfluff starts a dbt of its own, which need not parse the project again.
        dbt.copy_parse(artefacts)
    ours = {"DBT_PROFILES_DIR": str(folder), "DBT_PROJECT_DIR": str(folder), "DBT_TARGET_PATH": str(artefacts)}
    variables, options = {**os.environ, **dbt.environment, **ours}, [f"--config={rules}", "--disable-progress-bar"]
    if fix:  # What it cannot mend is found again below.
        _python(["-m", "sqlfluff", "fix", *options, *queries], folder, variables)
    options += ["--format=json", f"--write-output={report}", "--nofail"]
    done = _python(["-m", "sqlfluff", "lint", *options, *queries], folder, variables)
    if done.returncode:
        return [f"{folder.name}: sqlfluff failed: {(done.stderr or done.stdout).strip()}"]
    return [
        f"{folder.name}/{file['filepath']}:{found['start_line_no']}: {found['code']} {found['description']}"
        for file in json.loads(report.read_bytes())
        for found in file["violations"]
    ]


def _python(arguments: list[str], folder: Path, variables: Mapping[str, str]) -> subprocess.CompletedProcess[str]:
    command, environment = [sys.executable, "-P", *arguments], {**variables, **NO_TELEMETRY}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=False)
