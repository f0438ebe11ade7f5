"""Reading tables of verb, role and noun, with an optional count."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ...errors import NotFoundError
from ...files.table_reader import TableRow, read_table
from ...progress import Reporter
from ..records import PAIR_COLUMN_ALIASES, Mention, parse_lemma, parse_role

MAX_TRIPLE_COUNT = 10**12
COUNT_HEADINGS = ["frequency", "freq", "counts", "n", "f", "occurrences"]
_REQUIRED_COLUMNS = ["verb", "role", "noun"]
_NUMERIC = re.compile(r"\d[\d.,'\s]*")
_IDENTIFIER_HEADING = re.compile(r"#|(.*[ _.-])?(id|index|item|line|row|no\.?)", re.IGNORECASE)


def read_triples(path: Path, reporter: Reporter) -> Iterator[Mention]:
    """Yield a mention for each row of the table at `path`."""
    for row, count in read_counted_rows(path, PAIR_COLUMN_ALIASES, reporter):
        if not 1 <= count <= MAX_TRIPLE_COUNT:
            raise row.make_error(f"the count {count} is not between 1 and {MAX_TRIPLE_COUNT:,}")
        try:
            role = parse_role(row.require_text("role"))
        except NotFoundError as error:
            raise row.make_error(error.message) from error
        verb = parse_lemma(row.get("verb"), "v")
        noun = parse_lemma(row.get("noun"), "n")
        if not (verb and noun):
            raise row.make_error(f"the {'noun' if verb else 'verb'} is missing")
        yield Mention(verb, role, noun, frequency=count)


def read_counted_rows(
    path: Path, aliases: Mapping[str, Sequence[str]], reporter: Reporter
) -> Iterator[tuple[TableRow, int]]:
    """Yield each row of the table at `path` with its count, or 1 without a count column.

    `aliases` gives the alternative headings of each column.
    """
    column_aliases = dict(aliases, count=COUNT_HEADINGS)
    table = read_table(path, _REQUIRED_COLUMNS, ["count"], column_aliases, reporter)
    if "count" in table.columns:
        yield from ((row, row.parse_integer("count")) for row in table.rows)
        return
    # A numeric column under an unknown heading may be the count, and must not be dropped.
    numeric_columns = [
        column
        for column in table.columns
        if column not in _REQUIRED_COLUMNS and not _IDENTIFIER_HEADING.fullmatch(column)
    ]
    first_numeric_rows: dict[str, TableRow] = {}
    for row in table.rows:
        for column in tuple(numeric_columns):
            if _NUMERIC.fullmatch(row.get(column)):
                first_numeric_rows.setdefault(column, row)
            elif row.get(column):
                numeric_columns.remove(column)
        yield row, 1
    for column in numeric_columns:
        if column in first_numeric_rows:
            raise first_numeric_rows[column].make_error(
                f"the column '{column}' holds numbers, and no column is headed count;"
                " rename it to count, or remove it if each row counts once"
            )
