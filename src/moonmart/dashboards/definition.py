"""What a `dashboard.yml` may say. docs/reference/report.md explains it to users."""

import re
from datetime import date
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from moonmart.workspace.section import Section

COLUMNS = 12
"""The width of a row, as in Superset's grid."""
ONE_ROW = ("card", "title", "notice")
"""The kinds of chart that show the texts of one row."""
WITH_AXIS = ("bar", "ranking", "shares", "line", "map")
"""The kinds of chart that need an `x`."""

Format = Literal["count", "number", "money", "percent"]
Period = Literal["day", "week", "month", "year"]


def in_words(name: str) -> str:
    """`ship_mode` becomes `Ship mode`."""
    return name.replace("_", " ").strip().capitalize()


class Metric(Section):
    label: str | None = None
    sql: str | None = None
    single: str | None = None
    """A column that cannot be added up. The metric is its value where one row is left, and null otherwise."""
    description: str | None = None
    """For `single`, the column's description is the default."""
    format: Format = "number"

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.sql) == bool(self.single):
            raise ValueError("a metric needs either `sql` or `single`")
        return self

    @property
    def expression(self) -> str:
        return self.sql or f"case when count(*) = 1 then max({self.single}) end"

    @property
    def is_total(self) -> bool:
        """Whether it is one count or sum, and so is 0 for a period without rows."""
        return bool(re.fullmatch(r"(count|sum)\(([^()]|\([^()]*\))*\)", self.expression.strip(), re.IGNORECASE))


class Column(Section):
    sql: str | None = None
    """The column's expression. It is None if the dataset's query adds the column."""
    type: Literal["string", "bigint", "double", "boolean", "date", "timestamp"] = "string"
    description: str = ""


class Dataset(Section):
    """The mart of the same name or, if there is none, a query."""

    description: str | None = None
    query: Path | None = None
    """A file in `dashboard_queries`, named without `.sql`. For a mart, it adds columns."""
    metrics: dict[str, Metric] = Field(default_factory=dict)
    columns: dict[str, Column] = Field(default_factory=dict)
    borrowed: dict[str, str] = Field(default_factory=dict)
    """The columns that the query passes on unchanged, each with its mart."""

    def label(self, metric: str) -> str:
        return self.metrics[metric].label or in_words(metric)


class Addition(Section):
    """Columns that a query adds to every mart that has the columns it `needs`, so that the filters reach that mart."""

    needs: list[str]
    query: Path
    columns: dict[str, Column]


class Chart(Section):
    key: str = Field(pattern=r"^\w+$")
    """Identifies the chart in Superset, whatever its title becomes. By default it is made from the title."""
    title: str = Field(min_length=1)
    kind: Literal["figure", "line", "ranking", "bar", "shares", "table", "card", "title", "notice", "map"]
    dataset: str
    metrics: list[str] = Field(default_factory=list)
    x: str | None = None
    by: list[str] = Field(default_factory=list)
    where: dict[str, bool | int | float | date | str] = Field(default_factory=dict)
    every: Period | None = None
    """For a line: the period that one point stands for. Without it, each value of `x` is a point."""
    limit: int | None = Field(default=None, ge=1, le=10_000)
    fewest_rows: int = Field(default=1, ge=1)
    """A bar, point or row that rests on fewer rows of the dataset is left out."""
    from_zero: bool = True
    """For a line: whether its axis starts at zero."""
    first: str | None = None
    """A column of numbers. Where the filters leave several values of `by`, only the lowest in this column is shown."""
    caption: str = ""
    width: int | None = Field(default=None, ge=1, le=COLUMNS)
    """By default, a row's charts share the width equally."""

    @model_validator(mode="before")
    @classmethod
    def _has_key(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        words = "".join(c if c.isalnum() else " " for c in str(given.get("title")).lower()).split()
        return {"key": "_".join(words) or "chart", **given}

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.kind in WITH_AXIS) != bool(self.x):
            raise ValueError(f"a {self.kind} {'takes no' if self.x else 'needs an'} `x`")
        if not self.metrics and self.kind not in ("map", *ONE_ROW):
            raise ValueError(f"a {self.kind} needs `metrics`")
        if self.kind == "figure" and (len(self.metrics) > 1 or self.by):
            raise ValueError("a figure takes one metric, and no `by`")
        if self.kind in ONE_ROW and not self.by:
            raise ValueError(f"a {self.kind} needs the columns to show, under `by`")
        if self.every and self.kind != "line":
            raise ValueError("only a line takes `every`")
        return self

    @property
    def most_rows(self) -> int:
        return self.limit or {"ranking": 10, "table": 100}.get(self.kind, 10_000)


class Row(Section):
    heading: str | None = None
    note: str | None = None
    """Plain text, shown under the charts."""
    height: int | None = Field(default=None, ge=5)
    """In Superset, the height in units of 8 pixels."""
    charts: list[Chart] = Field(min_length=1, max_length=COLUMNS)


class Filter(Section):
    dataset: str
    column: str
    title: str | None = None
    description: str = ""
    key: str | None = Field(default=None, pattern=r"^\w+$")
    """Its name in the report's address, if that is not the column's."""
    starts_with_most: str | None = None
    """A metric. With it, one value is always chosen: at first the one for which the metric is highest."""
    stands_for: str | None = None
    """The column that this one names in words. A chart that sets its values side by side ignores the filter."""
    within: list[str] = Field(default_factory=list)
    """The columns of the filters that narrow its choices."""

    def is_ignored_by(self, chart: Chart) -> bool:
        return self.stands_for in (chart.x, *chart.by) if self.stands_for else False


class Dashboard(Section):
    title: str | None = None
    description: str = ""
    credit: str = ""
    """Whose data it is."""
    labels: dict[str, str] = Field(default_factory=dict)
    """The label of each column, which holds in every dataset."""
    additions: list[Addition] = Field(default_factory=list)
    datasets: dict[str, Dataset] = Field(default_factory=dict)
    filters: list[Filter] = Field(default_factory=list)
    rows: list[Row] = Field(default_factory=list)

    @property
    def charts(self) -> list[Chart]:
        return [chart for row in self.rows for chart in row.charts]

    def label(self, column: str) -> str:
        return self.labels.get(column) or in_words(column)
