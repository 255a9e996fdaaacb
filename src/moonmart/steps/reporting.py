"""Tells what became of a build: its warnings, and the offline report."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

import duckdb

from moonmart import subjects
from moonmart.errors import MoonmartError
from moonmart.messages import Messages, counted
from moonmart.report.model import Report
from moonmart.sql import Connection
from moonmart.steps import dashboards
from moonmart.steps.context import Context
from moonmart.targets.protocol import Build, Marts
from moonmart.workspace.folders import DEFAULT_TARGET, Workspace

Outcome = Literal["published", "unchanged", "rolled back"]


@dataclass(frozen=True)
class Publication:
    """A build that readers can see."""

    path: Path | None
    """The published DuckDB file. None on a shared engine."""
    report: Path
    build: Build
    outcome: Outcome = field(default="published", compare=False)
    """Whether the command published this build, or left it because nothing is new or because a rollback holds."""


def publication(context: Context, build: Build, outcome: Outcome = "published") -> Publication:
    report = context.workspace.report(context.subject.name, context.target.name)
    return Publication(context.target.publisher.path, report, build, outcome)


def reported(context: Context, build: Build) -> Publication:
    """Write the report of a build that was just published."""
    try:
        write_report(context)
    except (OSError, duckdb.Error, MoonmartError) as error:
        raise MoonmartError(
            f"{error}\nThe build of {build.finished_at} is published, but its report could not be written. "
            f"Once this is mended, run {context.command('report')}."
        ) from None
    return publication(context, build)


def unchanged(context: Context, published: Build) -> Publication:
    context.out.say(f"Nothing is new since the build of {published.finished_at}, which stays published.")
    found = publication(context, published, "unchanged")
    if not (found.path and found.report.exists() and found.report.stat().st_mtime_ns > found.path.stat().st_mtime_ns):
        write_report(context)
    return found


def rolled_back(context: Context, published: Build) -> Publication:
    context.out.warn(
        f"The rollback to the build of {published.finished_at} holds until a load, a setting or a model changes. "
        f"{context.command('build')} ends it."
    )
    return publication(context, published, "rolled back")


def write_report(context: Context, options: Mapping[str, Any] | None = None) -> Path:
    from moonmart.dashboards.files import Outdated
    from moonmart.dashboards.resolved import marts_read, resolve
    from moonmart.report import page
    from moonmart.report.dashboard.page import drawn

    name, publisher = context.subject.name, context.target.publisher
    path, files = context.workspace.report(name, context.target.name), dashboards.read(context.workspace, name)
    own = [file for file in files if not file.is_bundled]
    needed = set(build.reported) if (build := publisher.build()) else set()
    if build and own:
        needed |= marts_read(files) & publisher.marts().keys()

    def compose(marts: Connection, expected: Marts) -> Report:
        report = context.subject.report(marts, options or {})
        if report and not own:
            return report
        return drawn(name, report, resolve(files, {**publisher.marts(), **expected}), marts)

    with context.out.step("Writing the report"), publisher.opened(sorted(needed)) as marts:
        try:
            page.write_report(partial(compose, marts, {}), path)
        except (duckdb.BinderException, duckdb.CatalogException, Outdated):
            if name not in subjects.names():
                raise
            # The marts are of an older moonmart, or disabled.
            page.fill_gaps(marts, bundled_marts(name))
            page.write_report(partial(compose, marts, bundled_marts(name)), path)
            context.out.warn("The published marts lack some figures, which the report shows as unknown.")
    return path


def notices(context: Context) -> list[str]:
    """What the user should know about a finished build, besides what dbt says."""
    ledger = context.store.ledger
    of_subject = context.subject.notices(ledger.of_subject.current, context.settings, context.target)
    return [*of_subject, *context.declared.notices(ledger)]


def tell_warnings(out: Messages, build: Build, before: Build | None, command: str | None = None) -> None:
    """Print the warnings that are new, and count the others. Details are left to the command, if one shows them."""
    told = before.warnings if before and not before.failures else ()
    new = [warning for warning in build.warnings if warning not in told]
    for warning in new:
        out.warn(warning.partition("\n")[0] if command else warning)
    if repeated := len(build.warnings) - len(new):
        out.say(f"The last build gave {counted(repeated, 'warning')} that this one gives too.")
    if command and (repeated or any("\n" in warning for warning in new)):
        out.say(f"{command} shows each warning with its details.")


@cache
def bundled_marts(subject: str) -> Marts:
    """A subject's marts as dbt's manifest describes them. This takes no build, and no workspace of the user's."""
    with tempfile.TemporaryDirectory() as folder:
        context = Context(Workspace(Path(folder)), subjects.get(subject), DEFAULT_TARGET, Messages())
        with context.locked():
            return context.dbt().manifest().marts(context.target.schema("marts"))
