"""Printing results to standard output as an aligned table, JSON, CSV or TSV."""

import dataclasses
import io
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import islice, zip_longest
from typing import Annotated, Any, TextIO

import typer

from resource_db.db.records import Imported, Resource
from resource_db.files.limits import MAX_RESULT_ROWS
from resource_db.files.table_writer import flatten_cell, to_mapping, write_records

from .progress import escape_controls, print_note

DEFAULT_TABLE_ROWS = 20
MIN_WRAPPED_COLUMN_WIDTH = 12
MAX_PARAGRAPH_WIDTH = 100
COLUMN_SEPARATOR = "  "
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


class OutputFormat(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    tsv = "tsv"


FormatOption = Annotated[
    OutputFormat, typer.Option("--format", case_sensitive=False, help="Output format.")
]
LimitOption = Annotated[
    int | None,
    typer.Option(
        min=0,
        help=f"Maximum number of rows; 0 for all. Default: {DEFAULT_TABLE_ROWS} in a table,"
        " otherwise all.",
    ),
]
# For commands that print every row by default, in a table too.
OptionalLimitOption = Annotated[
    int | None, typer.Option(min=0, help="Maximum number of rows. Default: all.")
]


class _EscapingStdout(io.StringIO):
    """Writes to standard output with control characters escaped, for CSV on a terminal."""

    def write(self, text: str) -> int:
        return sys.stdout.write(escape_controls(text))


def get_output_stream() -> TextIO:
    """Return standard output, with control characters escaped if it is a terminal."""
    return _EscapingStdout() if sys.stdout.isatty() else sys.stdout


def get_display_limit(output_format: OutputFormat, limit: int | None) -> int | None:
    """Return the number of rows to print for the `--limit` value `limit`, or None for all."""
    if limit is None:
        return DEFAULT_TABLE_ROWS if output_format is OutputFormat.table else None
    return min(limit, MAX_RESULT_ROWS) or None


def get_query_limit(output_format: OutputFormat, limit: int | None) -> int | None:
    """Return the number of rows to request: one more than is printed, to detect truncation."""
    display_limit = get_display_limit(output_format, limit)
    return None if display_limit is None else display_limit + 1


def get_field_names(record_type: type) -> list[str]:
    """Return the field names of the dataclass `record_type`."""
    return [field.name for field in dataclasses.fields(record_type)]


def print_records(
    records: Iterable[Any],
    columns: type | Sequence[str],
    output_format: OutputFormat,
    limit: int | None = 0,
    table_columns: Sequence[str] | None = None,
) -> None:
    """Print `records`, which are dataclass instances or mappings, in `output_format`.

    `columns` is a list of column names, or the dataclass whose fields they are. A table has only
    `table_columns`, if given. `limit` is the value of `--limit`: 0 prints every record.
    """
    column_names = get_field_names(columns) if isinstance(columns, type) else list(columns)
    display_limit = get_display_limit(output_format, limit)
    remaining_records = iter(records)
    displayed_records = islice(remaining_records, display_limit)
    if output_format is not OutputFormat.table:
        write_records(get_output_stream(), output_format, column_names, displayed_records)
        return

    headings = table_columns or column_names
    rows = [[record[name] for name in headings] for record in map(to_mapping, displayed_records)]
    if rows:
        print_table(headings, rows)
    else:
        print_note("Nothing found.")
    if display_limit and next(remaining_records, None) is not None:
        print_truncation_note(display_limit)


def print_truncation_note(row_count: int) -> None:
    """Report that the output was truncated to `row_count` rows."""
    print_note(f"These are the first {row_count}. Use --limit 0 for all.")


def format_value(value: Any) -> str:
    """Return `value` as one line of text without control characters."""
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.3f}" if value == 0 or abs(value) >= 0.001 else f"{value:.1e}"
    if isinstance(value, bool):
        return "yes" if value else ""
    return _CONTROL_CHARACTERS.sub(" ", str(flatten_cell(value))).strip()


def print_table(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Print `rows` in aligned columns under `headings`, wrapping the widest on a terminal.

    This avoids rich, whose import would slow a look-up by half.
    """
    text_rows = [[format_value(value) for value in row] for row in [headings, *rows]]
    widths = _compute_column_widths(text_rows)
    numeric_flags = [
        all(value is None or type(value) in (int, float) for value in column)
        for column in zip(*rows, strict=True)
    ] or [False] * len(widths)
    text_rows.insert(1, ["-" * width for width in widths])
    for row in text_rows:
        wrapped_cells = [
            [cell] if len(cell) <= width else textwrap.wrap(cell, width)
            for cell, width in zip(row, widths, strict=True)
        ]
        for line_cells in zip_longest(*wrapped_cells, fillvalue=""):
            padded_cells = (
                cell.rjust(width) if is_numeric else cell.ljust(width)
                for cell, width, is_numeric in zip(line_cells, widths, numeric_flags, strict=True)
            )
            print(COLUMN_SEPARATOR.join(padded_cells).rstrip())


def _compute_column_widths(text_rows: Sequence[Sequence[str]]) -> list[int]:
    """Return each column's width, narrowing the widest until the table fits a terminal."""
    widths = [max(map(len, column)) or 1 for column in zip(*text_rows, strict=True)]
    if sys.stdout.isatty():
        separator_width = len(COLUMN_SEPARATOR) * (len(widths) - 1)
        available_width = shutil.get_terminal_size().columns - separator_width
        while sum(widths) > available_width and max(widths) > MIN_WRAPPED_COLUMN_WIDTH:
            widths[widths.index(max(widths))] -= 1
    return widths


def print_paragraph(text: str) -> None:
    """Print `text` wrapped to the width of the terminal."""
    width = min(shutil.get_terminal_size().columns, MAX_PARAGRAPH_WIDTH)
    print(textwrap.fill(format_value(text), width))


def format_counts(resource: Resource) -> str:
    """Return the nonzero counts in the metadata of `resource`, as in "5 frames, 14 entries"."""
    return ", ".join(
        f"{value:,} {name.replace('_', ' ')}"
        for name, value in resource.details.items()
        if type(value) is int and value
    )


def print_import_summary(result: Imported, verb: str = "Imported") -> None:
    """Report the resource in `result` and its counts, unless it is unchanged."""
    if result.changed:
        resource = result.resource
        print_note(f"{verb} {resource.kind} '{resource.name}': {format_counts(resource)}.")
