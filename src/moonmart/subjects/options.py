"""The table of options that every load takes, and the class with which a subject declares options of its own.

The command line reads this module at each start, so it must import nothing that is slow to load.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from moonmart.errors import Refused


@dataclass(frozen=True)
class Option:
    name: str
    """The keyword in Python, such as `date_order`."""
    help: str
    type: type = str
    metavar: str | None = None
    parse: Callable[[Any], Any] = lambda value: value
    command: Literal["load", "report", "forget"] = "load"
    selects: Literal["scope", "date"] | None = None
    """If this is set, `forget` takes the option too, and picks the loads whose scope or date has its value."""
    is_repeatable: bool = False
    """The option may be given several times. Its name is then a plural: each `--column` adds to `columns`."""
    help_panel: str | None = None
    """The heading under which `--help` lists the option."""

    @property
    def flag(self) -> str:
        """The option as the command line spells it, such as `--date-order`."""
        return "--" + (self.name.removesuffix("s") if self.is_repeatable else self.name).replace("_", "-")


def iso_date(given: date | str) -> date:
    try:
        return date.fromisoformat(str(given))
    except ValueError:
        raise Refused(f"--date {given} is not a date. Write it like 2024-07-28.") from None


_AMBIGUOUS = "When a file is ambiguous"

OF_EVERY_LOAD = (
    Option("encoding", "The encoding of files that are not UTF-8, such as cp1252.", help_panel=_AMBIGUOUS),
    Option(
        "date_order",
        "Whether the day or the month comes first in 01/02/2024.",
        metavar="dmy|mdy",
        help_panel=_AMBIGUOUS,
    ),
    Option("decimal_mark", "Whether a point or a comma marks the decimals.", metavar=".|,", help_panel=_AMBIGUOUS),
    Option(
        "columns",
        "What the files call a column, such as price=Rate. It may be repeated.",
        metavar="OURS=THEIRS",
        is_repeatable=True,
        help_panel=_AMBIGUOUS,
    ),
    Option(
        "replace",
        "Let a file take the place of one that it corrects, even a larger one. A URL is downloaded again.",
        bool,
        parse=bool,
    ),
    Option(
        "accept",
        "Load a file of your own that was stopped, or accept an edit of its table's declaration.",
        bool,
        parse=bool,
    ),
)
"""An entry here is an option of `run` and `load`, of `Mart.run` and `Mart.load`, and of a drop's options file.

Its value arrives in the field of the same name, in `ReadOptions` if that has one and otherwise in `Request`.
"""

OF_DECLARED_TABLES = (
    Option("date", "the file's date.", metavar="YYYY-MM-DD", parse=iso_date, selects="date"),
    Option("table", "the table's name.", metavar="NAME", command="forget", selects="scope"),
)
