"""The arguments and options that several commands share."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from types import GenericAlias
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moonmart import subjects
from moonmart.cli.terminal import Terminal
from moonmart.subjects.options import OF_EVERY_LOAD, Option

if TYPE_CHECKING:
    from moonmart.api import Mart
    from moonmart.workspace import folders


def _latest_given(context: typer.Context, workspace: Path | None) -> Path | None:
    """`--workspace` may stand before or after the command's name. If it stands in both places, the later one counts."""
    chosen: Path | None = workspace or context.meta.get("workspace")
    context.meta["workspace"] = chosen
    return chosen


Subject = Annotated[str, typer.Argument(metavar="SUBJECT", help=f"{', '.join(subjects.names())}, or one of your own.")]
AnySubject = Annotated[str | None, typer.Argument(metavar="SUBJECT", help="By default, every subject that has data.")]
Inputs = Annotated[list[str] | None, typer.Argument(metavar="INPUT", help="Files, folders or URLs.")]
Workspace = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        "-w",
        metavar="DIR",
        callback=_latest_given,
        help="The folder that holds everything. By default it is MOONMART_WORKSPACE, or else ./warehouse.",
    ),
]
Target = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="A shared database, by its name in moonmart.toml. By default, DuckDB."),
]
TakeOver = Annotated[
    bool,
    typer.Option("--take-over", help="With --target, replace another workspace's settings, dbt projects and files."),
]
Deploy = Annotated[bool, typer.Option("--deploy", help="With --target, replace only another workspace's dbt projects.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show how each file would be taken, and store nothing.")]


def of_subjects(is_wanted: Callable[[Option], object]) -> list[Option]:
    """The subjects' own options. Those that share a name become one, whose help says what it means to each subject."""
    found: dict[str, Option] = {}
    for subject in (*subjects.names(), "yours"):
        for option in filter(is_wanted, subjects.options_of(subject)):
            first = found.get(option.name, replace(option, help=""))
            whose = "your own tables" if subject == "yours" else subject
            found[option.name] = replace(first, help=f"{first.help} For {whose}, {option.help}".lstrip())
    return list(found.values())


OF_A_LOAD = (*OF_EVERY_LOAD, *of_subjects(lambda option: option.command == "load"))
OF_FORGET = of_subjects(lambda option: option.selects)


def with_options(options: Iterable[Option]) -> Callable[[Any], Any]:
    """Give a command these options. It receives their values in its `**options`, with None for any not given."""

    def parameter(option: Option) -> inspect.Parameter:
        shown = typer.Option(option.flag, help=option.help, metavar=option.metavar, rich_help_panel=option.help_panel)
        type_: Any = GenericAlias(list, option.type) if option.is_repeatable else option.type
        annotation = Annotated[type_ | None, shown]
        return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)

    def decorate(command: Any) -> Any:
        *own, _ = inspect.signature(command).parameters.values()
        command.__signature__ = inspect.Signature([*own, *map(parameter, options)])
        return command

    return decorate


def located(workspace: Path | None) -> "folders.Workspace":
    from moonmart.workspace import folders

    return folders.Workspace.locate(workspace)


def subject_names(workspace: Path | None) -> list[str]:
    from moonmart.declared import subject_names

    return subject_names(located(workspace))


def mart(subject: str, workspace: Path | None, target: str | None = None) -> "Mart":
    from moonmart.api import Mart

    return Mart(subject, workspace, target=target, messages=Terminal())
