"""Turns a wish to build into dbt's commands, so that every model ends up built from the same rows and code.

The seal, in the warehouse, says what that was. dbt breaks it before it builds anything, whoever started dbt, and only
a build here sets it again. Whatever it does not vouch for is outdated.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any, Self

from moonmart import files
from moonmart.errors import Refused
from moonmart.messages import counted
from moonmart.targets.protocol import Build, Target
from moonmart.transform import findings
from moonmart.transform.manifest import BUNDLED, Manifest
from moonmart.transform.runner import Dbt, Outcome

# Unit tests check the SQL against fixtures, not the user's data. They run in plain `dbt build`, and so do the tests of
# inner steps whose outcome a mart's test guards.
_DATA_ONLY = (
    "--exclude-resource-type=unit_test",
    *(f"--exclude=tag:development,resource_type:test,package:{project.name}" for project in sorted(BUNDLED.iterdir())),
)
_CAUTIOUS = "--indirect-selection=cautious"


@dataclass(frozen=True)
class BuildOptions:
    full_refresh: bool = False
    select: Sequence[str] = ()
    variables: str | None = None
    """dbt's `--vars`: a JSON mapping."""
    republish: bool = True
    """Publish even if that changes nothing, or undoes a rollback."""


@dataclass(frozen=True)
class Seal:
    code: str | None = None
    """The fingerprint of the bundled project, with which its incremental models' rows were made."""
    inputs: str | None = None
    """The fingerprint of the raw tables, settings and variables, if every model was built from them."""
    own: Mapping[str, str] = field(default_factory=dict)
    """The fingerprints of the user's projects."""
    next_load: int = field(default=0, compare=False)
    """The ledger's next number, which tells the loads that came later."""

    @classmethod
    def on(cls, target: Target) -> Self:
        return cls(**target.seal() or {})

    @property
    def digest(self) -> str:
        return files.digest(self.code, self.inputs, self.own)


def build_and_test(
    dbt: Dbt, target: Target, wanted: Seal, options: BuildOptions, scopes: Sequence[str] | None = None
) -> Build:
    """Build the selection and whatever is outdated, and run every test, out of the readers' sight.

    With `scopes`, every other scope's rows are known to be current and tested.
    """
    manifest, refresh = dbt.manifest(), ["--full-refresh"] * options.full_refresh
    commands = _for_selection(dbt, target, wanted, options) if options.select else [refresh]
    if scopes is not None:
        commands = [["--vars", json.dumps({"moonmart_scopes": scopes}, ensure_ascii=False)]]
    for arguments in commands:
        outcome = _run(dbt, target, str(wanted.code), arguments, "Building and testing")
        if not outcome.succeeded:
            break
    if outcome.succeeded:
        target.set_seal(asdict(wanted))
    return Build(
        finished_at=f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC",
        tests_passed=sum(result["status"] == "pass" for result in outcome.results),
        warnings=findings.warnings(outcome, manifest, target.sample),
        failures=findings.failures(outcome, manifest, target.sample),
        inputs=wanted.digest,
    )


def run_tests(dbt: Dbt, target: Target, selectors: Sequence[str]) -> list[str]:
    """Test the models as they were last built. Returns the failures."""
    manifest = dbt.manifest()
    note_derived(manifest, target)
    target.close()
    outcome = dbt.run(["test", *_DATA_ONLY, *(f"--select={selector}" for selector in selectors)], "Testing")
    return findings.failures(outcome, manifest, target.sample)


def build_nodes(dbt: Dbt, target: Target, code: str, names: Collection[str]) -> set[str]:
    """Build these nodes and their parents. Returns the names of those that succeeded."""
    arguments = [_CAUTIOUS, *(f"--select=+{name}" for name in names)]
    outcome = _run(dbt, target, code, arguments, "Keeping the feed's present rows")
    return {result["unique_id"].split(".")[2] for result in outcome.results if result["status"] == "success"}


def note_derived(manifest: Manifest, target: Target) -> None:
    target.note_derived(manifest.derived(bundled=True), manifest.derived(bundled=False))


def _for_selection(dbt: Dbt, target: Target, wanted: Seal, options: BuildOptions) -> list[list[str]]:
    """The arguments of each `dbt build`, of which the last runs every test."""
    manifest, found = dbt.manifest(), Seal.on(target)
    if not (matched := dbt.select(options.select)):
        raise Refused(f"--select {' '.join(options.select)} matches nothing. Nothing was built.")
    # Others may have written to a shared target's sources.
    is_current = target.is_private and (found.code, found.inputs) == (wanted.code, wanted.inputs)
    outdated = manifest.unsure(has_own_code_changed=found.own != wanted.own) if is_current else set(manifest.nodes)
    if others := manifest.selectors(outdated - matched):
        dbt.out.say(f"Also building {counted(len(others), 'model')} that may be outdated.")

    def only(ids: set[str]) -> list[str]:
        return [f"--select={selector}" for selector in manifest.selectors(ids)]

    every_test = "--select=resource_type:test"
    if not options.full_refresh:
        return [[*only(matched | outdated), every_test]]
    # The selection alone is refreshed: a user's other incremental models keep their rows.
    after = manifest.descendants(matched)
    steps = [(only(outdated - after - matched), []), (only(matched), ["--full-refresh"])]
    return [*([*nodes, *more, _CAUTIOUS] for nodes, more in steps if nodes), [*only(outdated & after), every_test]]


def _run(dbt: Dbt, target: Target, code: str, arguments: Sequence[str], description: str) -> Outcome:
    """moonmart's incremental models start anew unless this very code made their rows. A user's own never do."""
    manifest = dbt.manifest()
    note_derived(manifest, target)
    if Seal.on(target).code != code:
        target.set_seal(None)
        target.drop(manifest.refreshable())
    target.close()
    outcome = dbt.run(["build", *_DATA_ONLY, *arguments], description)
    target.set_seal(asdict(Seal(code)))
    return outcome


def is_for_development(test: Mapping[str, Any]) -> bool:
    """Whether moonmart's builds leave this test out."""
    return "development" in test["tags"] and (BUNDLED / test["package_name"]).is_dir()
