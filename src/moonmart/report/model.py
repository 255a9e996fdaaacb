"""What a subject declares in order to get a report. The page filters and draws it in the browser.

A report is a few sections, each a question. A section opens with the panel that answers it, and folds the rest away:

    answer = Panel(
        "Trips by month", "Whole months only.", "months", "No trips are loaded.",
        charts.trend([MONTH], {"Trips": "datum.trips"}, "Trips"),
        headline=[Sentence("changes", ["Trips are {change:rise} on a year before"])], period=MONTH, is_wide=True,
    )
    ReportSection("Is cycling growing?", [answer], more=[by_station, by_hour], label="Trips")

The page picks rows and puts them into words. A change, or any other comparison, must be a column of its table.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from moonmart.sql import Rows

ALL = "(all)"

Format = Literal["text", "count", "number", "money", "percent", "date", "month"]


@dataclass(frozen=True)
class Table:
    """Rows for the page. A control filters each table that has a column of its name."""

    rows: Rows
    has_totals: bool = False
    """The table has its totals as rows marked `ALL`, which medians need. If not, choosing `ALL` keeps every row."""


@dataclass(frozen=True)
class Control:
    """A drop-down list of a column's values, among the rows that the controls before it leave."""

    name: str
    label: str
    table: str
    all_label: str | None = None
    """If given, the list starts with this choice, which filters nothing."""
    label_column: str | None = None
    preferred_column: str | None = None
    """The first value for which this column is true is chosen at the start."""
    key: str | None = None
    """Its name in the page's address, if that is not `name`."""
    is_period: bool = False
    """It chooses a time. A panel with a `period` of its own is dated by that instead."""


@dataclass(frozen=True)
class Value:
    """A headline figure, a column of a list, or what a mark of a chart stands for."""

    label: str
    column: str
    format: Format = "count"
    note: str = ""
    """A line below a figure. `{column}` and `{column:percent}` stand for values of the row."""
    missing: str = "no data"
    """Why a figure is null. It may hold placeholders too."""


@dataclass(frozen=True)
class Sentence:
    """Words about the rows that the reader has chosen, said once for each row.

    Besides the placeholders of `Value.note` there are `{a/b:percent}`, `{column:rough}` for a whole percentage,
    `{column:signed}` for "+3.1%", `{column:rise}` for "up 3.1%", and `{column|home is|homes are}`.
    """

    table: str
    parts: Sequence[str | Sequence[str]]
    """Of a part's wordings, the first that has all its values is used. Without the first part there is no sentence.
    Words between `**` are bold."""
    where: Mapping[str, object] = field(default_factory=dict)
    needs: str | None = None
    across: Sequence[str] = ()


@dataclass(frozen=True)
class Panel:
    title: str
    """The measure. Under a headline it begins the subtitle, to which the page adds the place and the period.

    A list of findings needs no title.
    """
    definition: str
    """One line under the content. A longer account belongs in `Report.methods`."""
    table: str
    empty: str
    """The reason to show when the panel has no data. Without a reason, an empty panel is left out."""
    chart: Mapping[str, Any] | None = None
    """A Vega-Lite specification, whose data is the dataset `rows`."""
    figures: Sequence[Value] = ()
    columns: Sequence[Value] = ()
    headline: Sequence[Sentence] = ()
    """The finding, in about ten words. The first of these that says something is the panel's heading."""
    period: Value | Sequence[Value] = ()
    """Columns of dates or months. The panel and its downloads are dated from the earliest to the latest in its rows."""
    method: str | None = None
    """The entry of `Report.methods` to link to."""
    lead: str = ""
    """A sentence above the content, with placeholders as in `Value.note`, filled from the last row."""
    sentences: Sequence[Sentence] = ()
    """These sentences follow the lead. In a panel with no other content, they are shown as a list of findings."""
    why: str = ""
    """A more exact reason than `empty`, with placeholders.

    The first row that has their values fills them in, even a row that `needs` leaves out.
    """
    per: Sequence[str] = ()
    """The panel is repeated for each value of these columns, which its title names in placeholders."""
    across: Sequence[str] = ()
    """Controls whose values the panel sets side by side, instead of following them."""
    up_to: str | None = None
    """A control of dates. The panel has the rows of the chosen date and of all earlier ones."""
    where: Mapping[str, object] = field(default_factory=dict)
    needs: str | None = None
    """Rows in which this column is null are left out."""
    min_rows: int = 1
    other_tables: Sequence[str] = ()
    """Further datasets of the chart, by table name. The panel has no data unless each has rows."""
    otherwise: "Panel | None" = None
    """The panel to show in this one's place when this one has no data."""
    is_wide: bool = False


@dataclass(frozen=True)
class ReportSection:
    title: str
    panels: Sequence[Panel]
    more: Sequence[Panel] = ()
    """Panels that are folded away until the reader asks for them. One that is already shown is left out."""
    label: str = ""
    """A word or two for the section's link, if the title is long. In lower case, it is the section's address."""


@dataclass(frozen=True)
class Parts:
    """Large tables that have a column for the first control, such as the city.

    A value's rows are asked for only if its digest differs from the one in the last page. Otherwise that page has them.
    """

    digests: Mapping[object, str]
    tables: Callable[[Collection[object]], Mapping[str, Table]]


@dataclass(frozen=True)
class Report:
    title: str
    """May hold `{control}` placeholders. The page adds the filters that it does not name."""
    name: str
    credit: str
    controls: Sequence[Control]
    tables: Mapping[str, Table]
    sections: Sequence[ReportSection]
    summary: Rows
    """A few figures for mail programs and previews that run no script."""
    notice: str | None = None
    methods: Mapping[str, str] = field(default_factory=dict)
    """Paragraphs by their headings, for the section of methods at the end."""
    parts: Parts | None = None
