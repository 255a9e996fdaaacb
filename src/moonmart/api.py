"""The Python API. The command line is a thin layer over `Mart`."""

import datetime as dt
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from moonmart import engines, recovery, subjects
from moonmart.engines import LOCAL
from moonmart.engines.checks import Check, check_target
from moonmart.engines.duckdb import query_published
from moonmart.engines.shared import SharedWarehouse
from moonmart.engines.transfer import transfer
from moonmart.errors import MoonmartError, Refused
from moonmart.ingest.layout import ReadOptions
from moonmart.ingest.ledger import Entry, Ledger
from moonmart.messages import Messages, counted
from moonmart.names import fold
from moonmart.report import vega
from moonmart.report.model import ReportOptions
from moonmart.session import Session
from moonmart.sql import Rows
from moonmart.subjects.base import Freshness, Request
from moonmart.transform import project, runner, settled
from moonmart.transform.build import (
    Build,
    BuildOptions,
    Publication,
    build_and_publish,
    build_if_changed,
    last_build,
    publication,
)
from moonmart.workspace.folders import Workspace
from moonmart.workspace.lock import Busy
from moonmart.workspace.settings import read_general

if TYPE_CHECKING:
    from moonmart.team.diff import Difference

StrPath = str | os.PathLike[str]


class LoadOptions(TypedDict, total=False):
    """The options of `moonmart load`, by their Python names."""

    city: str | None
    date: dt.date | str | None
    listener: str | None
    scale: float | None
    encoding: str | None
    date_order: str | None
    decimal_mark: str | None


@dataclass(frozen=True)
class Status:
    loads: Sequence[Entry]
    freshness: Sequence[Freshness]
    last_build: Build | None
    published: Publication | None
    is_busy: bool
    """Another command is writing, so freshness could not be read."""


class Mart:
    """One subject in one workspace.

    Methods raise `Refused` for wrong usage or bad input, and `BuildFailed` when a model or a test fails.
    """

    def __init__(
        self,
        subject: str,
        workspace: StrPath | None = None,
        *,
        target: str | None = None,
        messages: Messages | None = None,
    ) -> None:
        self.target = target or LOCAL
        self.subject = subjects.get(subject)
        self.workspace = Workspace.locate(workspace)
        self._out = messages or Messages()

    @classmethod
    def demo(
        cls, subject: str = "airbnb", workspace: StrPath | None = None, *, messages: Messages | None = None
    ) -> Self:
        """Run on a generated sample, in `./warehouse-demo` unless another workspace is given."""
        mart = cls(subject, workspace or "warehouse-demo", messages=messages)
        with mart._writing() as session:
            folder = mart.workspace.root / "sample" / subject
            if session.ledger.current and not folder.exists():
                raise Refused(f"{mart.workspace.root} holds real data. Give the demo a workspace of its own.")
            session.out.say("Generating a synthetic sample. Nothing in it is real.")
            mart._run(session, mart.subject.write_sample(folder))
        return mart

    def run(self, *inputs: StrPath, **options: Unpack[LoadOptions]) -> Publication:
        """Load the inputs, then publish a build whose tests pass. With nothing new, dbt is not started."""
        request = self._request(inputs, options)
        with self._writing() as session:
            return self._run(session, request)

    def load(self, *inputs: StrPath, **options: Unpack[LoadOptions]) -> None:
        """Archive the inputs and land them in the raw tables. Readers see no change until a build."""
        request = self._request(inputs, options)
        if request == Request():
            raise Refused("There is nothing to load. Give a file, a folder or a URL.")
        with self._writing() as session:
            self._prepare(session, request)

    def build(
        self,
        *,
        full_refresh: bool = False,
        select: str | Sequence[str] = (),
        variables: str | Mapping[str, object] | None = None,
    ) -> Publication:
        """Run dbt and publish if every mart passes its tests, selected or not."""
        selectors = [select] if isinstance(select, str) else select
        with self._writing() as session:
            return self._build(session, BuildOptions(full_refresh, selectors, _variables(variables)))

    def query(self, sql: str, *, working: bool = False, as_loader: bool = False) -> Rows:
        """Read the published marts or, with `working`, run any statement in the working warehouse.

        On a shared engine these run as the reporter and the transformer. Writing to raw tables needs `as_loader`.
        """
        if self.target != LOCAL:
            with self._shared() as site:
                return site.run_for_user(sql, "loader" if as_loader else "transformer" if working else "reporter")
        if not (working or as_loader):
            return query_published(self.workspace, self.subject.name, sql)
        with self._writing() as session:
            try:
                return session.warehouse.run_for_user(sql)
            finally:
                session.warehouse.close()  # Ends any transaction or setting that the statements left behind.

    def debug(self) -> list[Check]:
        """Check the target's connections and rights."""
        with self._shared() as site:
            return list(check_target(site))

    def report(self, *, host_names: bool = False) -> Path:
        """Write the offline report of the published marts, and return its path."""
        from moonmart.report.page import write_report

        session = self._session()
        with self._out.step("Writing the report"), closing(session.site):
            return write_report(session, ReportOptions(host_names=host_names))

    def export(self, table: str, path: StrPath, *, verbatim: bool = False) -> int:
        """Write a published mart as CSV, Parquet, xlsx or GeoJSON, by the path's ending. Returns the number of rows."""
        from moonmart.report.export import export

        with closing(self._session().site) as site, site.open_published([table]) as marts:
            return export(marts, table, Path(path).expanduser(), self._out, verbatim=verbatim)

    def status(self) -> Status:
        name = self.subject.name
        freshness: Sequence[Freshness] = ()
        is_busy = False
        session = self._session()
        if self.workspace.working(name).exists():
            try:
                with session.locked(wait=False):
                    session.open_ledger()
                    freshness = self.subject.freshness(session)
            except Busy:
                is_busy = True
        entries = Ledger.read_copy(session.archive).entries
        dates = self.subject.dates(entries)
        loads = [replace(entry, load_date=dates[entry.load_id]) for entry in entries]
        return Status(loads, freshness, last_build(session), publication(session), is_busy)

    def forget(
        self,
        *,
        scope: str | None = None,
        date: dt.date | str | None = None,
        kind: str | None = None,
        load_ids: Iterable[str] = (),
    ) -> Publication:
        """Take out the loads that meet all the conditions, and publish the marts without them."""
        wanted, day = set(load_ids), _date(date)
        if not (scope or wanted):
            raise Refused("Say what to forget: --city or --listener, or a --load id from `moonmart status`.")
        with self._writing() as session:
            entries = [entry for entry in session.ledger.entries if entry.status != "forgotten"]
            dates = self.subject.dates(entries)
            chosen = [
                entry
                for entry in entries
                if (scope is None or fold(entry.scope) == fold(scope))
                and day in (None, dates[entry.load_id])
                and kind in (None, entry.kind)
                and (not wanted or entry.load_id in wanted)
            ]
            if not chosen or wanted - {entry.load_id for entry in chosen}:
                raise Refused(f"No such load is there. `moonmart status {self.subject.name}` lists them.")
            self.subject.forget(session, chosen)
            session.out.say(f"Forgot {counted(len(chosen), 'file')}. The archive keeps its copies.")
            return self._build(session, BuildOptions())

    def rollback(self) -> Publication:
        """Publish the previous build again. The two change places, so a second rollback undoes the first."""
        session = self._session()
        with session.locked():
            session.site.rollback()
            published = publication(session)
        if published is None:
            raise MoonmartError("The previous build is damaged. Roll back again to return to the later one.")
        self._out.say(f"Published the build of {published.build.finished_at} again. The loads are unchanged.")
        self.report()
        return published

    def rebuild(self) -> Publication:
        """Restore the working warehouse from the archive, then build and publish."""
        session = self._session()
        with session.locked():
            recovery.rebuild(session)
            return self._build(session, BuildOptions())

    def verify(self) -> int:
        """Check each archived file against its checksum, and return how many there are."""
        count, problems = recovery.verify(self.workspace.archive(self.subject.name))
        if problems:
            raise MoonmartError("\n".join([*problems, "Put the files back from a backup."]))
        return count

    def docs(self) -> Path:
        """Write dbt's documentation site, and return its page."""
        from moonmart.transform.docs import write_site

        with self._writing() as session:
            return write_site(session)

    def dbt(self, *arguments: str) -> int:
        """Run plain dbt with the workspace's profile, and return its exit status. Publishes nothing."""
        with self._writing() as session:
            self._prepare(session)
            return runner.pass_through(session, arguments)

    def new_project(self, name: str) -> Path:
        """Make a dbt project of the user's own that builds on this subject's marts, and return its folder."""
        from moonmart.team.scaffold import scaffold

        with self._writing() as session:
            return scaffold(session, name)

    def codegen(self, project_name: str, tables: Sequence[str]) -> list[Path]:
        """Write source YAML and staging models for tables named `schema.table`, and return the new files."""
        from moonmart.team.codegen import generate

        with self._writing() as session:
            return generate(session, project_name, tables)

    def diff(self) -> "list[Difference]":
        """Build and test without publishing, and compare each mart with the published one."""
        from moonmart.team.diff import differences

        with self._writing() as session:
            self._prepare(session)
            return differences(session)

    def lint(self) -> list[str]:
        """What sqlfluff and the dbt conventions find wrong in the subject's project and the user's own."""
        from moonmart.team.lint import problems

        with self._writing() as session:
            return problems(session)

    @contextmanager
    def _writing(self) -> Iterator[Session[Any]]:
        session = self._session()
        with session.locked(), recovery.naming_the_cure(session):
            session.open_ledger()
            try:
                yield session
            except MoonmartError:
                recovery.save_irreplaceable(session)
                raise
            recovery.save_irreplaceable(session)

    def _session(self) -> Session[Any]:
        return Session(self.workspace, self.subject, self._out, self.target)

    def _shared(self) -> closing[SharedWarehouse]:
        site = self._session().site
        if not isinstance(site, SharedWarehouse):
            raise Refused("This is for a shared engine. Name one of moonmart.toml's targets with --target.")
        return closing(site)

    def _run(self, session: Session[Any], request: Request) -> Publication:
        built_from = settled.recall(session)
        runner.expect_build(session)
        self._prepare(session, request)
        return self._with_report(lambda: build_if_changed(session, built_from))

    def _build(self, session: Session[Any], options: BuildOptions) -> Publication:
        self._prepare(session)
        return self._with_report(lambda: build_and_publish(session, options))

    def _prepare(self, session: Session[Any], request: Request | None = None) -> None:
        """Load what is asked for, and bring the dbt project and the target's raw tables up to date."""
        project.sync(session)
        if request is not None:
            self.subject.load(session, request)
        self.subject.prepare(session)
        if isinstance(session.site, SharedWarehouse):
            transfer(session, session.site)

    def _with_report(self, build: Callable[[], Publication]) -> Publication:
        with vega.bundling(self.workspace.cache):
            published = build()
        report, marts = published.report, published.path
        if not (marts and report.exists() and report.stat().st_mtime_ns > marts.stat().st_mtime_ns):
            self.report()
        return published

    def _request(self, inputs: Sequence[StrPath], options: LoadOptions) -> Request:
        given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
        reading = {name: given.pop(name) for name in ("encoding", "date_order", "decimal_mark") if name in given}
        if foreign := sorted(given.keys() - self.subject.options):
            raise Refused(f"--{foreign[0]} is not an option of {self.subject.name}.")
        given["date"] = _date(given.get("date"))
        return Request(tuple(os.fspath(path) for path in inputs), reading=ReadOptions(**reading), **given)


def provision(target: str, workspace: StrPath | None = None, *, apply: bool = False) -> list[str]:
    """The steps that set a target up for every subject. With `apply` they are carried out, which is safe to repeat."""
    folder = Workspace.locate(workspace)
    with closing(engines.target(folder, read_general(folder, subjects.names()), target)) as engine:
        sites = [SharedWarehouse(subject, engine) for subject in subjects.names()]
        if engine.settings.user:
            raise Refused(f"The target {target} has one login, user, so there are no roles to set up.")
        steps = engine.provisioning({schema: layer for site in sites for schema, layer in site.schemas().items()})
        for step in steps:
            if apply and step.apply:
                step.apply()
    return [step.shown for step in steps]


def _date(given: dt.date | str | None) -> dt.date | None:
    try:
        return None if given is None else dt.date.fromisoformat(str(given))
    except ValueError:
        raise Refused(f"--date {given} is not a date. Write it like 2024-07-28.") from None


def _variables(given: str | Mapping[str, object] | None) -> str | None:
    import yaml

    try:
        parsed = yaml.safe_load(given) if isinstance(given, str) else given
    except yaml.YAMLError:
        parsed = given
    if parsed is not None and not isinstance(parsed, Mapping):
        raise Refused("--vars takes a YAML mapping, such as '{start_date: 2024-01-01, end_date: 2024-01-31}'.")
    return json.dumps(dict(parsed), default=str) if parsed else None
