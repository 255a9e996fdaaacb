"""Writes the generated parts of the manual: the commands from their help, and the marts from dbt's descriptions."""

import inspect
import re
import tempfile
from pathlib import Path

import typer.main

from moonmart import Mart
from moonmart.cli.commands import app

REFERENCE = Path(__file__).parent.parent / "docs/reference"
GENERATED = re.compile(r"(?<=<!-- generated -->\n).*(?=<!-- end -->)", re.S)
SUBJECTS = {"airbnb": "Airbnb", "lastfm": "Last.fm", "tpch": "TPC-H"}
SHARED = ("workspace", "target")
"""Most commands have these options, so they are described once."""


def commands(group=None, prefix="moonmart", heading=None):
    """Each command's heading, its name and itself."""
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}", command.rich_help_panel)
        else:
            yield heading or command.rich_help_panel, f"{prefix} {name}", command


def cell(text):
    return " ".join(text.split())


def row(parameter):
    if parameter.param_type_name == "argument":
        return f"| `{cell(parameter.metavar)}` | {cell(parameter.help)} |"
    value, *others = ("" if parameter.is_flag else parameter.metavar or parameter.name.upper()).split("|")
    names = ", ".join(f"`{cell(f'{name} {value}')}`" for name in (*parameter.opts, *parameter.secondary_opts))
    names += "".join(f" or `{other}`" for other in others)
    default = "" if parameter.default in (None, False, ()) else f" The default is {str(parameter.default).lower()}."
    return f"| {names} | {cell(parameter.help)}{default} |"


def table(parameters):
    return "\n".join(["| Argument or option | Means |", "|---|---|", *map(row, parameters)])


def of_commands():
    every, sections = list(commands()), {}
    shared = {p.name: p for _, name, command in every if name == "moonmart run" for p in command.params}
    sections["Options of most commands"] = [table(shared[name] for name in SHARED)]
    for heading, name, command in every:
        text, example = inspect.cleandoc(command.help).split("Example: ")
        own = [parameter for parameter in command.params if parameter.name not in SHARED]
        also = " and ".join(f"`--{p.name}`" for p in command.params if p.name in SHARED)
        parts = [
            f"### `{name}`",
            f"```sh\n{example}\n```",
            text.strip(),
            table(own) if own else "",
            f"It takes {also}.",
        ]
        sections.setdefault(heading, []).extend(filter(None, parts))
    return "".join(f"\n## {heading}\n\n" + "\n\n".join(parts) + "\n" for heading, parts in sections.items()) + "\n"


def of_marts(manifest_of):
    """`manifest_of` gives a subject's manifest, as dbt writes it."""
    lines = []
    for subject, title in SUBJECTS.items():
        nodes = manifest_of(subject)["nodes"].values()
        marts = {n["name"]: n["description"] for n in nodes if (n["resource_type"], n["schema"]) == ("model", "marts")}
        lines += ["", f"## {title}", "", "| Mart | Holds |", "|---|---|"]
        lines += [f"| `{name}` | {cell(description)} |" for name, description in sorted(marts.items())]
    return "\n".join([*lines, "", ""])


def generated_part(name):
    return GENERATED.search((REFERENCE / name).read_text(encoding="utf-8"))[0]


def write(name, text):
    page = REFERENCE / name
    page.write_text(GENERATED.sub(lambda _: text, page.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    write("commands.md", of_commands())
    with tempfile.TemporaryDirectory() as folder:
        write("marts.md", of_marts(lambda subject: Mart(subject, folder).manifest().document))
