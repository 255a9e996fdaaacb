"""Carries a plan out as dbt commands, and keeps the target's fingerprint true."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

from moonmart import files
from moonmart.targets.protocol import Build, Target
from moonmart.transform import findings, leftovers
from moonmart.transform.manifest import BUNDLED, Manifest
from moonmart.transform.plan import Fingerprint, Plan
from moonmart.transform.runner import Dbt, Outcome

# Unit tests check the SQL against fixtures, not the user's data. They run in plain `dbt build`, and so do the tests of
# inner steps whose outcome a mart's test guards.
_DATA_ONLY = (
    "--exclude-resource-type=unit_test",
    *(f"--exclude=tag:development,resource_type:test,package:{project.name}" for project in sorted(BUNDLED.iterdir())),
)
_SEMANTIC_MANIFEST = "semantic_manifest.json"
_CAUTIOUS = "--indirect-selection=cautious"


def fingerprint_on(target: Target) -> Fingerprint:
    return Fingerprint(**target.fingerprint() or {})


def disown_publication(target: Target) -> None:
    """The published marts are about to change, so the next build must not take any of them for its own."""
    if (fingerprint := fingerprint_on(target)).finished_at:
        target.set_fingerprint(asdict(replace(fingerprint, finished_at=None)))


def build_and_test(dbt: Dbt, target: Target, plan: Plan, wanted: Fingerprint) -> Build:
    """Readers see nothing of this until it is published."""
    manifest = dbt.manifest()
    _prepare(dbt, target, afresh=plan.starts_afresh)
    if not target.shared:  # `mf` looks for this in the root project, which may be a user's.
        metrics = (dbt.artefacts / _SEMANTIC_MANIFEST).read_text(encoding="utf-8")
        files.write_text(dbt.project / "target" / _SEMANTIC_MANIFEST, metrics)
    for step in plan.steps:
        arguments = ["--full-refresh"] * step.full_refresh
        if step.nodes is not None:
            arguments += [f"--select={selector}" for selector in manifest.selectors(step.nodes)]
            arguments += _tests(plan, manifest) if step is plan.steps[-1] else [_CAUTIOUS]
        if plan.scopes is not None:
            arguments += ["--vars", json.dumps({"moonmart_scopes": plan.scopes}, ensure_ascii=False)]
        if not (outcome := _run(dbt, target, arguments, "Building and testing")).succeeded:
            break
    passed = sorted(plan.skipped_tests.union(r["unique_id"] for r in outcome.results if r["status"] == "pass"))
    now = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"
    # However the build ends, the rows of moonmart's incremental models were made by this code, and may stay.
    kept = replace(wanted, graph=manifest.digest, passed=passed, finished_at=now) if outcome.succeeded else None
    target.set_fingerprint(asdict(kept or Fingerprint(wanted.code)))
    return Build(
        finished_at=now,
        tests_passed=len(passed),
        warnings=findings.warnings(outcome, manifest, target.sample),
        failures=findings.failures(outcome, manifest, target.sample),
        inputs=wanted.digest,
    )


def run_tests(dbt: Dbt, target: Target, selectors: Sequence[str]) -> list[str]:
    """Test the models as they were last built, and return the failures."""
    _prepare(dbt, target, afresh=False)
    target.close()
    outcome = dbt.run(["test", *_DATA_ONLY, *(f"--select={selector}" for selector in selectors)], "Testing")
    return findings.failures(outcome, dbt.manifest(), target.sample)


def build_nodes(dbt: Dbt, target: Target, code: str, names: Collection[str]) -> set[str]:
    """Build these nodes and their parents, and return the names of those that succeeded."""
    _prepare(dbt, target, afresh=fingerprint_on(target).code != code)
    arguments = [_CAUTIOUS, *(f"--select=+{name}" for name in names)]
    outcome = _run(dbt, target, arguments, "Keeping the feed's present rows")
    target.set_fingerprint(asdict(Fingerprint(code)))
    return {result["unique_id"].split(".")[2] for result in outcome.results if result["status"] == "success"}


def is_for_development(test: Mapping[str, Any]) -> bool:
    """Whether moonmart's builds leave this test out."""
    return "development" in test["tags"] and (BUNDLED / test["package_name"]).is_dir()


def _tests(plan: Plan, manifest: Manifest) -> list[str]:
    if not plan.skipped_tests:
        return ["--select=resource_type:test"]
    return [f"--select={test}" for test in manifest.selectors(manifest.nodes.keys() - plan.skipped_tests, ["test"])]


def _prepare(dbt: Dbt, target: Target, *, afresh: bool) -> None:
    leftovers.note_derived(dbt.manifest(), target)
    if afresh:
        target.set_fingerprint(None)
        target.drop([*dbt.manifest().refreshable(), *leftovers.retired(dbt.manifest(), target)])


def _run(dbt: Dbt, target: Target, arguments: Sequence[str], description: str) -> Outcome:
    target.close()
    return dbt.run(["build", *_DATA_ONLY, *arguments], description)
