"""The commands for users' own models."""

import re
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moonmart.cli import options as o
from moonmart.cli.output import as_table, printable
from moonmart.errors import Refused
from moonmart.messages import counted, excerpt
from moonmart.subjects.options import Option

if TYPE_CHECKING:
    from moonmart.sql import Rows
    from moonmart.team.diff import Difference, Sample

app = typer.Typer()
_PANEL = "Your own models"


class DiffFormat(StrEnum):
    TABLE = "table"
    MARKDOWN = "markdown"


_OF_CODEGEN = (
    Option(
        "mode",
        "Whether a new file adds rows, replaces them, or is a dated copy of the whole table.",
        metavar="add|replace|extract",
    ),
    Option("key", "The columns that tell rows apart, with commas between them.", metavar="COLUMNS"),
    Option("header_row", "The header's line. Give 1,2 for two rows, or 0 if there is none.", metavar="N"),
    Option("separator", "What separates the cells: one character, or tab.", metavar="C"),
    Option(
        "child", "JSON or Parquet lists that become tables of their own, with commas between them.", metavar="COLUMNS"
    ),
    *(option for option in o.OF_A_LOAD if option.name in ("encoding", "date_order", "decimal_mark", "columns")),
)


@app.command(rich_help_panel=_PANEL)
@o.with_options(_OF_CODEGEN)
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The project's name, in small letters and underscores.")],
    inputs: Annotated[
        list[str] | None, typer.Argument(metavar="FILE", help="Files or folders to declare, as `codegen` does.")
    ] = None,
    extends: Annotated[
        str | None, typer.Option(metavar="SUBJECT", help="The subject whose tables it builds on.")
    ] = None,
    workspace: o.Workspace = None,
    **options: Any,
) -> None:
    """Make a dbt project of your own, for your own files or on top of one of moonmart's subjects.

    If you give files, it also does what `codegen` does with them.

    Example: moonmart new bikes trips.csv
    """
    from moonmart.api import Mart

    if not inputs and any(value is not None for value in options.values()):
        raise Refused(f"These options are for files. Name them: moonmart new {name} FILE...")
    if extends:
        typer.echo(o.mart(extends, workspace).new_project(name))
    else:
        typer.echo(Mart.new(name, workspace).workspace.dbt_project(name))
    if inputs:
        try:
            written = o.mart(extends or name, workspace).declare(
                *inputs, project=name, children=options.pop("child"), **options
            )
        except Refused as refusal:
            raise Refused(f"{refusal}\nThe project was made. Go on with: moonmart codegen {name} FILE...") from None
        typer.echo("\n".join(map(str, written)))
        typer.echo(f"Next, load the files and build: moonmart run {extends or name} FILE...", err=True)
    elif extends:
        typer.echo(f"Next, write your models in that folder, and build: moonmart build {extends}", err=True)
    else:
        typer.echo(f"Next, declare your files: moonmart codegen {name} FILE...", err=True)


@app.command(rich_help_panel=_PANEL)
@o.with_options(_OF_CODEGEN)
def codegen(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Your project, or the subject that it extends.")],
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="Files or folders, or SCHEMA.TABLE for a table that is there."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="MODEL", help="Write or update this model's YAML, with its columns' types."),
    ] = None,
    project: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which project, if the subject has several.")
    ] = None,
    target: o.Target = None,
    workspace: o.Workspace = None,
    **options: Any,
) -> None:
    """Read your files, and write the dbt sources, models and tests for them.

    Run it again when a file gains a column. It then updates what it wrote, and keeps your edits. Given SCHEMA.TABLE
    instead of a file, it writes a source and a staging model for a table that is already in the database.

    Example: moonmart codegen bikes trips.csv
    """
    from moonmart.declared import subject_of_project
    from moonmart.reading.containers import is_data

    if subject := subject_of_project(o.located(workspace), name):
        name, project = subject, name
    mart, inputs = o.mart(name, workspace, target), inputs or []
    if model:
        if inputs or any(value is not None for option, value in options.items() if option != "key"):
            raise Refused("--model takes no files, and no option for files but --key.")
        written = mart.describe_model(model, project=project, key=options["key"])
    elif inputs and all(re.fullmatch(r"\w+\.\w+", it) and not (is_data(it) or Path(it).exists()) for it in inputs):
        written = mart.codegen(project, inputs)
    else:
        written = mart.declare(*inputs, project=project, children=options.pop("child"), **options)
    for path in written:
        typer.echo(path)
    if not written:
        typer.echo("The project is up to date.", err=True)


@app.command(rich_help_panel=_PANEL)
def discard(subject: o.Subject, target: o.Target = None, workspace: o.Workspace = None) -> None:
    """Drop the schemas that were built to review a pull request. No other target's can be dropped.

    Example: moonmart discard airbnb --target review
    """
    typer.echo("\n".join(o.mart(subject, workspace, target).discard_review()))


@app.command(rich_help_panel=_PANEL)
def diff(
    subject: o.Subject,
    output_format: Annotated[
        DiffFormat, typer.Option("--format", metavar="table|markdown", help="Markdown suits a pull request.")
    ] = DiffFormat.TABLE,
    samples: Annotated[bool, typer.Option(help="Show some of the rows that would change.")] = True,
    target: o.Target = None,
    workspace: o.Workspace = None,
) -> None:
    """Show what a build would change in the published tables. Nothing is published.

    Example: moonmart diff airbnb --format markdown
    """
    differences = o.mart(subject, workspace, target).diff()
    if not differences:
        typer.echo("No published mart would change.")
        return
    for rows in _tables(differences)[: 1 + samples]:
        if rows.rows:
            (as_table if output_format is DiffFormat.TABLE else _as_markdown)(rows)
            typer.echo()


@app.command(rich_help_panel=_PANEL)
def lint(
    subject: Annotated[str | None, typer.Argument(metavar="SUBJECT", help="By default, every subject.")] = None,
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH", help="Files or folders. By default, all of your own.")
    ] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Let sqlfluff rewrite the files to mend what it can.")] = False,
    workspace: o.Workspace = None,
) -> None:
    """Check your dbt files with sqlfluff and against moonmart's conventions.

    It exits with 1 if it finds a problem. It needs the extra `lint`.

    Example: moonmart lint airbnb warehouse/dbt/mine/models/marts --fix
    """
    names = [subject] if subject else o.subject_names(workspace)
    problems = [problem for name in names for problem in o.mart(name, workspace).lint(*paths or (), fix=fix)]
    for problem in problems:
        typer.echo(printable(problem))
    typer.echo(f"{counted(len(problems), 'problem')} found.", err=True)
    raise typer.Exit(bool(problems))


def _tables(differences: "Sequence[Difference]") -> "tuple[Rows, Rows]":
    from moonmart.sql import Rows

    counts = [(d.mart, d.added, d.removed, d.changed, "; ".join(d.columns)) for d in differences]
    samples = [(d.mart, sample.change, *_described(sample)) for d in differences for sample in d.samples]
    return (
        Rows(("mart", "added", "removed", "changed", "columns"), list(counts)),
        Rows(("mart", "sample", "key", "values"), list(samples)),
    )


def _described(sample: "Sample") -> tuple[str, str]:
    key = ", ".join(f"{name}={excerpt(value, 40)}" for name, value in sample.key.items())
    return key, "; ".join(
        f"{name}: {excerpt(old, 40)} → {excerpt(new, 40)}" for name, (old, new) in sample.values.items()
    )


def _as_markdown(rows: "Rows") -> None:
    def cell(value: object) -> str:
        """In a code span, so that data makes no link, mention or markup."""
        text = printable(str(value)).replace("|", "\\|")
        fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
        return f"{fence} {text} {fence}" if isinstance(value, str) and text else text

    lines = [rows.columns, ["---"] * len(rows.columns), *(list(map(cell, row)) for row in rows.rows)]
    typer.echo("\n".join(f"| {' | '.join(line)} |" for line in lines))
