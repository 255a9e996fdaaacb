"""Shows what `codegen` found in the files, so that the user can check it before anything is loaded."""

from collections.abc import Iterator

from moonmart import sql
from moonmart.declared import readers
from moonmart.declared.proposing import Proposal
from moonmart.declared.samples import Sample
from moonmart.declared.tables import DeclaredTable, loads_table
from moonmart.errors import Refused
from moonmart.messages import counted, excerpt
from moonmart.reading.intake import Intake
from moonmart.reading.layout import ReadOptions
from moonmart.reading.reading import open_reader
from moonmart.reading.table import describe

_EFFECTS = {"add": "adds its rows", "replace": "replaces the last", "extract": "is the whole table on its date"}
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_MOST_LINES = 12


def show(proposal: Proposal, old: DeclaredTable | None, options: ReadOptions, intake: Intake) -> None:
    table, out = proposal.table, intake.out
    key = f"the key {', '.join(table.key)}" if table.key else "no key"
    lines = [f"{table.name}: {counted(len(table.columns), 'column')} and {key}. A new file {_EFFECTS[table.mode]}."]
    for sample in proposal.samples:
        lines += [f"  {sample.source.label}: {_layout(sample)}"] * (not table.unnest)
        lines += [f"  Left out: {part}" for part in sample.left_out[:_MOST_LINES]]
        if (more := len(sample.left_out) - _MOST_LINES) > 0:
            lines.append(f"  Left out: {more:,} more.")
    out.say("\n".join([*lines, *_changes(table, old)]))
    for sample in proposal.samples:
        if rejects := sample.texts.read.rejects:
            count = counted(len(rejects), "row")
            out.warn(f"{sample.source.label}: {count} would be left out ({describe(rejects[0])}).")
    if proposal.samples:
        try:
            out.say("\n".join(_first_rows(proposal.samples[0], table, options, intake)))
        except Refused as refusal:
            out.say("\n".join(f"  {column.name}  {column.data_type}" for column in table.columns))
            out.warn(f"As it is declared, the file cannot be loaded yet. {refusal}")


def _layout(sample: Sample) -> str:
    header, rows = sample.texts.header, sample.shape.header_row
    if header.is_parquet:
        return "a Parquet file, whose own types are kept."
    if sample.file.json and sample.file.json.is_named:
        return (
            f"JSON, with its records {f'in {excerpt(place)}' if (place := sample.file.json.place) else 'at the top'}."
        )
    where = f"the header is line {' and '.join(map(str, rows))}"
    if rows == (0,):
        where = "line 1 looks like data, so it has no header (--header-row 1 says otherwise)"
    labels = " Each row starts with a label that has no header." * sample.shape.row_labels
    if sample.source.sheet_count or sample.file.json:
        return f"{where}.{labels}"
    return f"{where}, and {_SEPARATORS.get(header.separator, repr(header.separator))} separate the cells.{labels}"


def _changes(table: DeclaredTable, old: DeclaredTable | None) -> Iterator[str]:
    before = {column.name: column.data_type for column in old.columns} if old else {}
    for column in table.columns if old else ():
        if column.name not in before:
            yield f"  The column {column.name} is new."
        elif before[column.name] != column.data_type:
            yield f"  The column {column.name} was a {before[column.name]}, and is now a {column.data_type}."


def _first_rows(sample: Sample, table: DeclaredTable, options: ReadOptions, intake: Intake) -> Iterator[str]:
    """The file is read as a load would read it."""
    with open_reader(intake.scratch, sample.source.fitted(options), intake.memory_limit) as reader:
        reading = readers.read(reader, sample.source, table)
        every = reading.queries[loads_table(table.name)]
        rows = sql.fetch(reader.connection, f"from ({every}) order by all limit 3").rows
    width = max(len(column.name) for column in table.columns)
    count = counted(reading.row_count, "row")
    yield f"  {sample.source.label} has {count}. Here is a sample, with a line for each column:"
    for place, column in enumerate(table.columns):
        values = "".join(f"{excerpt(row[place] or '', 20):22}" for row in rows)
        yield f"    {column.name:{width}}  {column.data_type:16}{values}".rstrip()
    if rows and not table.unnest:
        lists = [column.name for column, cell in zip(table.columns, rows[0], strict=True) if _is_list_of_objects(cell)]
        yield from (f"  {name} holds lists of objects. `--child {name}` makes a table of them." for name in lists)
    if absent := reading.details["absent_columns"]:
        yield f"  It lacks {', '.join(absent)}. If that was renamed, say so with --column {absent[0]}=HEADER."
    if extra := reading.details["extra_headers"]:
        yield f"  Left out, since you removed it from the declaration: {excerpt(', '.join(extra), 200)}"


def _is_list_of_objects(cell: str | None) -> bool:
    return (cell or "").startswith('[{"')
