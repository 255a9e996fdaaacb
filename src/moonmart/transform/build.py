"""Builds a subject with dbt, and publishes the build if its tests pass."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, cast

from moonmart import __version__, files
from moonmart.engines import LOCAL
from moonmart.errors import BuildFailed, Refused
from moonmart.messages import counted
from moonmart.session import Session
from moonmart.transform import extensions, findings, project, runner, settled

# Unit tests check the SQL against fixtures, not the user's data. They run in development and in plain `dbt build`.
DATA_ONLY = ("--exclude-resource-type", "unit_test")


@dataclass(frozen=True)
class BuildOptions:
    full_refresh: bool = False
    select: Sequence[str] = ()
    variables: str | None = None
    """dbt's `--vars`: a YAML or JSON mapping."""
    unsettled_from: date | None = None
    """Rows dated earlier may stay in the `settled_by` models."""


@dataclass(frozen=True)
class Build:
    """What is remembered of a build."""

    finished_at: str
    tests_passed: int
    warnings: Sequence[str]
    failures: Sequence[str]
    logic: str | None
    """The fingerprint of the dbt project with which every model was last built."""
    inputs: str | None
    """The fingerprint of all that went in, if the whole subject was built from it in the usual way."""


@dataclass(frozen=True)
class Publication:
    """A build that readers can see."""

    path: Path | None
    """The published DuckDB file. None on a shared engine."""
    report: Path
    build: Build


def last_build(session: Session[Any]) -> Build | None:
    path = session.workspace.last_build_file(session.subject.name, session.site.target)
    return Build(**json.loads(path.read_bytes())) if path.exists() else None


def publication(session: Session[Any]) -> Publication | None:
    workspace, name, target = session.workspace, session.subject.name, session.site.target
    record = session.site.published_build()
    path = workspace.published(name) if target == LOCAL else None
    return Publication(path, workspace.report(name, target), Build(**record)) if record else None


def build_if_changed(session: Session[Any], built_from: settled.Inputs) -> Publication:
    """On a shared engine, or with a user's own models, others may have written to the sources, so it always builds."""
    published = publication(session) if session.site.target == LOCAL and not extensions.of(session) else None
    if published and published.build.inputs == _inputs(session, _logic(session)):
        session.out.say(f"Nothing is new since the build of {published.build.finished_at}, which stays published.")
    else:
        now = session.subject.inputs_by_date(session)
        published = build_and_publish(session, BuildOptions(unsettled_from=settled.first_unsettled(built_from, now)))
        built_from = now
    settled.note(session, built_from)
    return published


def build_and_publish(session: Session[Any], options: BuildOptions) -> Publication:
    build, nodes = build_and_test(session, options)
    marts = marts_of(session, nodes)
    with session.out.step("Publishing"):
        session.site.publish(marts, asdict(build))
    session.out.say(f"Published {counted(len(marts), 'mart')}. {counted(build.tests_passed, 'test')} passed.")
    return cast("Publication", publication(session))


def build_and_test(session: Session[Any], options: BuildOptions) -> tuple[Build, dict[str, Any]]:
    """A build whose tests passed, out of the readers' sight, with the nodes of its manifest."""
    logic = _logic(session)
    before = last_build(session)
    # On a shared engine, another workspace may have built since this one did.
    shared = publication(session) if session.site.target != LOCAL else None
    builds = [build for build in (before, shared.build if shared else None) if build]
    latest = max(builds, key=lambda build: build.finished_at, default=None)
    built_with = latest.logic if latest else None
    if latest and built_with != logic:
        _remember(session, replace(latest, logic=None))  # If this build is cut off, the models are a mix of both.
    outcomes = _run_dbt(session, options, is_outdated=built_with != logic)
    nodes = runner.manifest(session)["nodes"] if outcomes[-1].results else {}
    failures = [text for outcome in outcomes for text in findings.failures(outcome, nodes, session.site)]
    warnings = findings.warnings(outcomes[-1], nodes, session.site)
    is_whole = not failures and not options.select
    build = Build(
        finished_at=f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC",
        tests_passed=sum(result["status"] == "pass" for result in outcomes[-1].results),
        warnings=warnings if failures else [*session.subject.notices(session), *warnings],
        failures=failures,
        logic=logic if is_whole or built_with == logic else None,
        inputs=_inputs(session, logic) if is_whole and not options.variables else None,
    )
    _remember(session, build)
    if failures:
        kept = "The published build is unchanged." if publication(session) else ""
        raise BuildFailed("\n".join([*failures, f"The build failed, so nothing was published. {kept}".rstrip()]))
    _tell_warnings(session, build, before)
    return build, nodes


def marts_of(session: Session[Any], nodes: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    """Each mart's columns and their declared types."""
    return {
        node["alias"]: {column: about["data_type"] or "varchar" for column, about in node["columns"].items()}
        for node in sorted(nodes.values(), key=lambda node: node["name"])
        if node["resource_type"] == "model" and node["relation_name"] and node["schema"] == session.site.marts_schema
    }


def _tell_warnings(session: Session[Any], build: Build, before: Build | None) -> None:
    told = before.warnings if before and not before.failures else ()
    for warning in build.warnings:
        if warning not in told:
            session.out.warn(warning)
    if standing := sum(warning in told for warning in build.warnings):
        session.out.say(f"Unchanged since the last build: {counted(standing, 'warning')}. `moonmart status` has all.")


def _run_dbt(session: Session[Any], options: BuildOptions, *, is_outdated: bool) -> list[runner.Outcome]:
    common = [*DATA_ONLY, *(["--vars", options.variables] if options.variables else [])]
    # Incremental models keep rows that other SQL made, so a changed project rebuilds them. A user's own may hold rows
    # that nothing else has, and are rebuilt only when the user asks.
    refresh = options.full_refresh or (is_outdated and not extensions.of(session))
    if is_outdated and not refresh:
        ours = [
            "build",
            *common,
            "--full-refresh",
            "--indirect-selection=empty",
            f"--select=package:{session.subject.name}",
        ]
        if not (refreshed := runner.run(session, ours, "Rebuilding moonmart's models")).succeeded:
            return [refreshed]
    arguments = ["build", *common, *(["--full-refresh"] if refresh else [])]
    if not options.select:
        return [runner.run(session, arguments, "Building and testing", unsettled_from=options.unsettled_from)]
    # The marts outside the selection may have failed their tests, or been changed since they passed. Test them all.
    selected = [f"--select={selector}" for selector in options.select]
    built = runner.run(session, [*arguments, *selected, "--indirect-selection=cautious"], "Building the selection")
    if built.succeeded and not any(not r["unique_id"].startswith("operation.") for r in built.results):
        raise Refused(f"--select {' '.join(options.select)} matches nothing. Nothing was built.")
    return [built, runner.run(session, ["test", *common], "Testing every mart")] if built.succeeded else [built]


def _remember(session: Session[Any], build: Build) -> None:
    files.write_json(session.workspace.last_build_file(session.subject.name, session.site.target), asdict(build))


def _logic(session: Session[Any]) -> str:
    return project.fingerprint(session.workspace.dbt_project(session.subject.name))


def _inputs(session: Session[Any], logic: str) -> str:
    written = [table.relation for table in session.tables.values() if table.is_overwritten]
    return files.digest(
        __version__,
        logic,
        sorted(entry.load_id for entry in session.ledger.current),
        session.settings.model_dump(mode="json"),
        session.subject.fingerprint(session),
        [folder.name for folder in extensions.of(session)],
        [session.warehouse.fingerprint(relation) for relation in written],
    )
