"""The commands."""

import shlex
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moonmart import __version__
from moonmart.cli import options as o
from moonmart.cli import superset, team
from moonmart.cli.dagster import dagster
from moonmart.cli.terminal import Terminal
from moonmart.messages import counted

if TYPE_CHECKING:
    from moonmart.api import Mart

app = typer.Typer(
    no_args_is_help=True, pretty_exceptions_enable=False, add_completion=False, rich_markup_mode="markdown"
)
_LOADING, _READING, _MENDING, _SHARED = "Load and build", "Read", "Undo and mend", "Shared databases"
app.add_typer(team.app)
app.add_typer(superset.app, name="superset", rich_help_panel="Services")


class QueryFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"moonmart {__version__}")
        raise typer.Exit


@app.callback()
def root(
    workspace: o.Workspace = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Turn data files into a tested, documented dbt warehouse with history and a report.

    Most commands take a subject, which is a kind of data: airbnb, lastfm, tpch, or one that you make with `new`. To see
    one at work, run `moonmart demo`.

    Example: moonmart run airbnb scrapes/berlin/2024-06-22
    """


@app.command(rich_help_panel=_LOADING)
def demo(subject: o.Subject = "airbnb", workspace: o.Workspace = None) -> None:
    """Try moonmart on invented data, without a network.

    The demo uses the folder ./warehouse-demo, whatever MOONMART_WORKSPACE says. Real data is refused in that folder.

    Example: moonmart demo
    """
    from moonmart.api import Mart

    mart = Mart.demo(subject, workspace, messages=Terminal())
    folder = shlex.quote(str(mart.workspace.root))
    typer.echo(f'Try: moonmart query {subject} "show tables" --workspace {folder}', err=True)
    _show_report(mart.workspace.report(subject))


@app.command(rich_help_panel=_LOADING)
@o.with_options(o.OF_A_LOAD)
def run(
    subject: o.Subject,
    inputs: o.Inputs = None,
    dry_run: o.DryRun = False,
    target: o.Target = None,
    take_over: o.TakeOver = False,
    deploy: o.Deploy = False,
    workspace: o.Workspace = None,
    **options: Any,
) -> None:
    """Load files, build and test the tables, publish them and write the report.

    This is `load` followed by `build`. Files that are already loaded are skipped, and if nothing is new, nothing is
    built.

    Example: moonmart run airbnb listings.csv.gz reviews.csv.gz --city berlin
    """
    mart = o.mart(subject, workspace, target)
    if dry_run:
        mart.load(*inputs or (), dry_run=True, **options)
    else:
        _show_report(mart.run(*inputs or (), take_over=take_over, deploy=deploy, **options).report)


@app.command(rich_help_panel=_LOADING)
@o.with_options(o.OF_A_LOAD)
def load(
    subject: o.Subject,
    inputs: o.Inputs = None,
    dry_run: o.DryRun = False,
    target: o.Target = None,
    take_over: o.TakeOver = False,
    workspace: o.Workspace = None,
    **options: Any,
) -> None:
    """Store files without building. Readers see no change until the next build.

    Each file is copied into the workspace's archive, and its rows are added to the raw tables that dbt reads.

    Example: moonmart load airbnb scrapes/
    """
    o.mart(subject, workspace, target).load(*inputs or (), take_over=take_over, dry_run=dry_run, **options)


@app.command(rich_help_panel=_LOADING)
def build(
    subject: o.Subject,
    full_refresh: Annotated[
        bool, typer.Option("--full-refresh", help="Build everything anew, even your own incremental models.")
    ] = False,
    select: Annotated[
        list[str] | None,
        typer.Option(
            "--select",
            "-s",
            metavar="SELECTOR",
            help="Build this dbt selection and whatever is outdated. All tests run.",
        ),
    ] = None,
    variables: Annotated[
        str | None, typer.Option("--vars", metavar="YAML", help="dbt variables, as a YAML mapping.")
    ] = None,
    target: o.Target = None,
    take_over: o.TakeOver = False,
    deploy: o.Deploy = False,
    workspace: o.Workspace = None,
) -> None:
    """Build and test the tables from what is loaded, and publish them if the tests pass.

    It then writes the report, and prints the report's path.

    Example: moonmart build airbnb --vars '{start_date: 2024-01-01, end_date: 2024-01-31}'
    """
    mart = o.mart(subject, workspace, target)
    published = mart.build(
        full_refresh=full_refresh, select=select or (), variables=variables, take_over=take_over, deploy=deploy
    )
    _show_report(published.report)


@app.command(rich_help_panel=_READING)
def query(
    subject: o.Subject,
    sql: Annotated[str, typer.Argument(metavar="SQL", help="A query, in which tables need no schema.")],
    output_format: Annotated[
        QueryFormat, typer.Option("--format", metavar="table|csv|json", help="How to print the rows.")
    ] = QueryFormat.TABLE,
    working: Annotated[
        bool, typer.Option("--working", help="Run any statement, in the database where dbt builds.")
    ] = False,
    as_loader: Annotated[bool, typer.Option("--as-loader", help="With --target, write to the raw tables.")] = False,
    target: o.Target = None,
    workspace: o.Workspace = None,
) -> None:
    """Run SQL on the published tables.

    The query cannot write, or read other files. Values are printed as they are, and only `order by` fixes the order of
    the rows. CSV passes through the system's temporary folder.

    Example: moonmart query airbnb "select * from dim_scrapes" --format csv
    """
    from moonmart.cli import output

    mart = o.mart(subject, workspace, target)
    if output_format is QueryFormat.TABLE:
        return output.as_table(mart.query(sql, working=working, as_loader=as_loader))
    if output_format is QueryFormat.CSV:
        return mart.write_csv(sql, sys.stdout.buffer, working=working, as_loader=as_loader)
    # A statement that may write ends before its rows are printed, so that no slow reader holds the lock.
    may_write = working or as_loader
    return output.as_json([mart.query(sql, working=working, as_loader=as_loader)] if may_write else mart.stream(sql))


@app.command(rich_help_panel=_READING)
def status(subject: o.AnySubject = None, target: o.Target = None, workspace: o.Workspace = None) -> None:
    """List the loaded files, the age of the data, and the last build with its warnings.

    Example: moonmart status airbnb
    """
    from moonmart.cli.status import print_status

    for mart in _marts(subject, workspace, target):
        print_status(mart.subject.name, mart.status())


@app.command(rich_help_panel=_READING)
@o.with_options(o.of_subjects(lambda option: option.command == "report"))
def report(
    subject: o.Subject,
    target: o.Target = None,
    workspace: o.Workspace = None,
    **options: Any,
) -> None:
    """Write the report again. It is one HTML file that works offline and can be mailed.

    Example: moonmart report airbnb
    """
    typer.echo(o.mart(subject, workspace, target).report(**options))


@app.command(rich_help_panel=_READING)
def export(
    subject: o.Subject,
    table: Annotated[str, typer.Argument(metavar="TABLE", help="A published table, or a query in DuckDB's SQL.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Its name ends in .csv, .parquet, .xlsx or .geojson.")],
    verbatim: Annotated[
        bool, typer.Option("--verbatim", help="In CSV, put no apostrophe before texts that look like formulas.")
    ] = False,
    target: o.Target = None,
    workspace: o.Workspace = None,
) -> None:
    """Write a published table, or the result of a query, to a file.

    Example: moonmart export airbnb mart_supply supply.xlsx
    """
    o.mart(subject, workspace, target).export(table, file, verbatim=verbatim)
    typer.echo(file)


@app.command(rich_help_panel=_READING)
def docs(
    subject: o.Subject,
    serve: Annotated[bool, typer.Option("--serve", help="Serve the site on 127.0.0.1 until Ctrl-C.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port for --serve. 0 takes a free one.")] = 8080,
    target: o.Target = None,
    workspace: o.Workspace = None,
) -> None:
    """Write dbt's documentation site, which describes every table and column.

    Example: moonmart docs airbnb --serve
    """
    from moonmart.transform import docs as site

    page = o.mart(subject, workspace, target).docs()
    typer.echo(page)
    if serve:
        site.serve(page.parent, port, typer.echo)


@app.command(rich_help_panel=_MENDING)
@o.with_options(o.OF_FORGET)
def forget(
    subject: o.Subject,
    kind: Annotated[str | None, typer.Option(help="The kind of file, as `status` shows it.")] = None,
    load_ids: Annotated[
        list[str] | None, typer.Option("--load", metavar="ID", help="A file's id, as `status` shows it.")
    ] = None,
    file: Annotated[
        str | None, typer.Option(metavar="NAME", help="A file's name, as `status` shows it, or the end of its path.")
    ] = None,
    erase: Annotated[
        bool, typer.Option("--erase", help="Also delete every copy of the files and rows. This cannot be undone.")
    ] = False,
    target: o.Target = None,
    take_over: o.TakeOver = False,
    workspace: o.Workspace = None,
    **options: Any,
) -> None:
    """Take files back out, and publish the tables without their rows.

    It takes out the files that meet all the conditions that you give. The archive keeps its copies unless you add
    `--erase`.

    Example: moonmart forget airbnb --city berlin --date 2024-06-22
    """
    given = [option for option in o.OF_FORGET if options[option.name] is not None]
    conditions = {str(option.selects): options[option.name] for option in given}
    mart = o.mart(subject, workspace, target)
    _show_report(
        mart.forget(
            **conditions, kind=kind, load_ids=load_ids or (), file=file, erase=erase, take_over=take_over
        ).report
    )


@app.command(rich_help_panel=_MENDING)
def rollback(subject: o.Subject, target: o.Target = None, workspace: o.Workspace = None) -> None:
    """Publish the build before the last one again.

    A second rollback undoes the first. The loaded files do not change, so the next `run` brings their rows back.

    Example: moonmart rollback airbnb
    """
    _show_report(o.mart(subject, workspace, target).rollback().report)


@app.command(rich_help_panel=_MENDING)
def rebuild(subject: o.AnySubject = None, target: o.Target = None, workspace: o.Workspace = None) -> None:
    """Restore a deleted, damaged or outdated database from the archive, then build and publish.

    Example: moonmart rebuild airbnb
    """
    for mart in _marts(subject, workspace, target):
        _show_report(mart.rebuild().report)


@app.command(rich_help_panel=_MENDING)
def verify(subject: o.AnySubject = None, workspace: o.Workspace = None) -> None:
    """Check the archived files and the published file against their checksums, and mend what can be mended.

    Example: moonmart verify
    """
    for mart in _marts(subject, workspace):
        typer.echo(f"{mart.subject.name}: {counted(mart.verify(), 'archived file')}, all intact.")


@app.command(rich_help_panel=_SHARED)
def provision(
    target: Annotated[str, typer.Option(metavar="NAME", help="A shared database, by its name in moonmart.toml.")],
    apply: Annotated[
        bool, typer.Option("--apply", help="Carry the statements out. It is safe to do so again.")
    ] = False,
    workspace: o.Workspace = None,
) -> None:
    """Print the statements that set up a shared database for moonmart, or carry them out.

    They create the database, the schemas, the roles and the users.

    Example: moonmart provision --target team --apply
    """
    from moonmart import api

    typer.echo("\n".join(api.provision(target, workspace, apply=apply)))
    typer.echo("Applied." if apply else "Nothing was changed. --apply carries this out.", err=True)


@app.command(rich_help_panel=_SHARED)
def debug(subject: o.AnySubject = None, target: o.Target = None, workspace: o.Workspace = None) -> None:
    """Check that each role on a shared database can connect, can do its job, and can do no more.

    Example: moonmart debug --target team
    """
    checks = {
        check: None
        for name in ([subject] if subject else o.subject_names(workspace))
        for check in o.mart(name, workspace, target).debug()
    }
    for check in checks:
        typer.echo(f"FAILED  {check.claim}: {check.problem}" if check.problem else f"ok      {check.claim}")
    raise typer.Exit(any(check.problem for check in checks))


@app.command(rich_help_panel="Your own models", context_settings={"ignore_unknown_options": True})
def dbt(
    subject: o.Subject,
    arguments: Annotated[list[str], typer.Argument(metavar="-- ARGS...", help="What to pass to dbt.")],
    target: o.Target = None,
    take_over: o.TakeOver = False,
    workspace: o.Workspace = None,
) -> None:
    """Run a plain dbt command on the workspace's project. Nothing is published.

    Example: moonmart dbt airbnb -- source freshness
    """
    raise typer.Exit(o.mart(subject, workspace, target).dbt(*arguments, take_over=take_over))


def _show_report(path: Path) -> None:
    """Standard output gets the path alone, for scripts."""
    typer.echo("Open the report in a browser:", err=True)
    typer.echo(path)


def _marts(subject: str | None, workspace: Path | None, target: str | None = None) -> "list[Mart]":
    """The subject that was named, else each that the workspace has."""
    folder = o.located(workspace)
    used = [name for name in o.subject_names(workspace) if folder.has(name)]
    if not subject and not used:
        typer.echo(f"Nothing is loaded in {folder.root}. Start with `moonmart run` or `moonmart demo`.")
    return [o.mart(name, workspace, target) for name in ([subject] if subject else used)]


app.command(rich_help_panel="Services")(dagster)
