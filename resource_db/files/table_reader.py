"""Reading CSV, TSV, xlsx and JSON tables, with detection of the header and the separator."""

import csv
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from string.templatelib import Template
from typing import NamedTuple

from ..errors import InputError, UsageError
from ..progress import Reporter
from ..text.words import check_single_word, join_pos, normalize
from . import limits
from .streams import decode_lines, has_signature, open_binary, read_lines

SEPARATORS = "\t,;|"
MAX_HEADER_LINE = 30
ZIP_SIGNATURE = b"PK\x03\x04"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_WORD_ALIASES = {"word": ["words", "lemma", "lu"], "pos": ["part of speech"]}
# What `table_writer` puts before text that a spreadsheet would run as a formula.
_ESCAPED_FORMULA = re.compile(r"'+[=+\-@]")
_CODE_FENCE = re.compile(r"```\w*")  # Markdown's, around a table that was pasted
_QUOTED_CELL = re.compile(r'"([^"]|"")*"')
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED_INTEGER = re.compile(r"[1-9]\d{0,2}([., \u00a0\u202f'])\d{3}(\1\d{3})*")
_INVALID_CHARACTER = re.compile(r"[\0\ud800-\udfff]")


class Record(NamedTuple):
    """The trimmed cells of a row. `has_stray_quotes` is set if they may be several rows merged."""

    line: int
    cells: list[str]
    has_stray_quotes: bool = False


@dataclass(frozen=True)
class Sheet:
    """A workbook's sheet, which has one parse, or a text file, with one per separator."""

    name: str
    parses: Iterable[Iterator[Record]]


def _format_location(path: Path, sheet_name: str) -> Template:
    return t"{path}, sheet '{sheet_name}'" if sheet_name else t"{path}"


@dataclass(slots=True)
class TableRow:
    """A row's trimmed cells, keyed by the schema's column name or else by the heading."""

    path: Path
    line: int
    cells: dict[str, str]
    sheet: str = ""  # set in a workbook of several sheets

    def make_error(self, problem: str | Template) -> InputError:
        """Return an InputError for `problem` that names this row's file, sheet and line."""
        return InputError.from_location(_format_location(self.path, self.sheet), problem, self.line)

    def get(self, column: str) -> str:
        """Return the cell in `column`, or an empty string if the table has no such column."""
        return self.cells.get(column, "")

    def require_text(self, column: str) -> str:
        """Return the cell in `column`, or raise InputError if it is blank."""
        if value := self.get(column):
            return value
        raise self.make_error(f"the {column} is missing")

    def parse_word(self) -> str:
        """Return the `word` cell, with the suffix that any `pos` cell gives."""
        try:
            check_single_word(self.require_text("word"))
            return join_pos(self.require_text("word"), self.get("pos"))
        except UsageError as error:
            raise self.make_error(t"{error}") from error

    def parse_number(self, column: str) -> float:
        """Return the finite number in `column`, which may have a decimal point or comma."""
        text = self.require_text(column).replace("\u2212", "-")
        if _NUMBER.fullmatch(text) and math.isfinite(value := float(text.replace(",", "."))):
            return value
        raise self.make_error(f"the {column} '{text}' is not a number")

    def parse_integer(self, column: str) -> int:
        """Return the integer in `column`, which may have unambiguous thousands separators."""
        text = self.require_text(column)
        if grouped := _GROUPED_INTEGER.fullmatch(text):
            if grouped[1] in ".," and not grouped[2] and text.endswith("000"):
                raise self.make_error(
                    f"the {column} '{text}' could be {text[:-4]} or {text[:-4]}000;"
                    " write it without a separator"
                )
            return int(text.replace(grouped[1], ""))
        value = self.parse_number(column)
        if not value.is_integer():
            raise self.make_error(f"the {column} '{text}' is not a whole number")
        return int(value)


@dataclass(frozen=True)
class Table:
    """Column names in the file's order, and its rows, which can be read once."""

    columns: list[str]
    rows: Iterator[TableRow]


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
    reporter: Reporter | None = None,
) -> Table:
    """Read the table whose header is the first row that names every required column.

    Headings match in any case. `aliases` gives a column's other headings, used where the file
    lacks the first. Empty rows and repeats of the header are skipped. The visible sheets of a
    workbook are concatenated; `reporter` receives a note for each that has no header.
    """
    schema = Schema(required, optional, aliases or {})
    return _join_sheets(path, _read_sheets(path, reporter), schema, reporter)


def read_words(path: Path, reporter: Reporter | None = None) -> list[str]:
    """Read unnormalized words: one per line, or a `word` and an optional `pos` column."""
    return [row.parse_word() for row in read_word_rows(path, reporter)]


def read_word_rows(
    path: Path, reporter: Reporter | None = None, optional: Sequence[str] = ()
) -> Iterator[TableRow]:
    """Yield the rows that `read_words` parses, with the further `optional` columns of a table."""
    sheets = {
        sheet.name: [record for record in next(iter(sheet.parses)) if any(record.cells)]
        for sheet in _read_sheets(path, reporter)
    }
    if any(map(_has_word_header, sheets.values())):
        parsed_sheets = [Sheet(name, [iter(records)]) for name, records in sheets.items()]
        schema = Schema(["word"], ["pos", *optional], _WORD_ALIASES)
        yield from _join_sheets(path, parsed_sheets, schema, reporter).rows
        return
    for name, records in sheets.items():
        for record in records:
            word, *others = filter(None, record.cells)
            row = TableRow(path, record.line, {"word": word}, sheet=name)
            if others:
                raise row.make_error(
                    f"'{others[0]}' follows '{word}'; write one word a line,"
                    " or add a header that names the columns word and pos"
                )
            yield row


def _has_word_header(records: Sequence[Record]) -> bool:
    previous_line = None
    for line, cells, _ in records[:MAX_HEADER_LINE]:
        headings = [normalize_heading(cell) for cell in cells if cell]
        if len(headings) > 1 and not {"word", *_WORD_ALIASES["word"]}.isdisjoint(headings):
            return True
        # Further down a plain list, `word` is a word, unless a blank line sets it off from a title.
        if headings == ["word"] and (previous_line is None or line > previous_line + 1):
            return True
        previous_line = line
    return False


def normalize_heading(heading: str) -> str:
    """Return `heading` in lower case, without spaces, underscores or hyphens."""
    return normalize(heading).replace(" ", "").replace("-", "")


@dataclass(frozen=True)
class Schema:
    """The columns that a caller reads, and their alternative headings."""

    required: Sequence[str]
    optional: Sequence[str]
    aliases: Mapping[str, Sequence[str]]

    def match_columns(self, headings: Sequence[str]) -> dict[str, str]:
        """Map each column to the first of its headings that is among the normalized `headings`."""
        matched = {}
        for column in (*self.required, *self.optional):
            spellings = map(normalize_heading, (column, *self.aliases.get(column, ())))
            if heading := next((name for name in spellings if name in headings), None):
                matched[column] = heading
        return matched


class _MissingColumnsError(Exception):
    """No row names every required column. `columns` are those absent from the best match."""

    def __init__(self, columns: Sequence[str]) -> None:
        super().__init__(f"no column is headed {', '.join(columns)}")
        self.columns = columns


def _join_sheets(
    path: Path, sheets: Sequence[Sheet], schema: Schema, reporter: Reporter | None
) -> Table:
    tables = []
    skipped = {}
    for sheet in sheets:
        try:
            tables.append(_find_table(path, sheet, schema))
        except _MissingColumnsError as error:
            skipped[sheet.name] = error
    if not tables:
        errors = [*skipped.values(), _MissingColumnsError(schema.required)]
        problem = min(errors, key=lambda error: len(error.columns))
        raise InputError.from_location(
            path, f"{problem}; the header must name {', '.join(schema.required)}"
        )
    if reporter:
        for name, problem in skipped.items():
            reporter.note(f"The sheet '{name}' of {path.name} was skipped: {problem}.")
    if len(tables) == 1:
        return tables[0]
    blank_cells = {column: "" for table in tables for column in table.columns}
    rows = (replace(row, cells=blank_cells | row.cells) for table in tables for row in table.rows)
    return Table(list(blank_cells), rows)


def _find_table(path: Path, sheet: Sheet, schema: Schema) -> Table:
    fewest_missing = list(schema.required)
    for records in sheet.parses:
        for record in records:
            headings = [normalize_heading(cell) for cell in record.cells]
            matched = schema.match_columns(headings)
            if missing := [column for column in schema.required if column not in matched]:
                fewest_missing = min(fewest_missing, missing, key=len)
                if record.line >= MAX_HEADER_LINE:
                    break
                continue
            for heading in matched.values():
                if headings.count(heading) > 1:
                    problem = f"two columns are headed '{heading}'"
                    raise InputError.from_location(
                        _format_location(path, sheet.name), problem, record.line
                    )
            columns_by_index = {
                headings.index(heading): column for column, heading in matched.items()
            }
            columns = _name_columns(record.cells, columns_by_index)
            rows = _build_rows(path, sheet.name, records, header=record.cells, columns=columns)
            return Table(list(columns.values()), rows)
    raise _MissingColumnsError(fewest_missing)


def _name_columns(header: list[str], columns_by_index: dict[int, str]) -> dict[int, str]:
    """Return a unique name for each column that has a heading, by index."""
    indexes: dict[str, int] = {}
    for index, heading in enumerate(header):
        if name := columns_by_index.get(index, heading):
            while name in indexes:
                name += "_"
            indexes[name] = index
    return {index: name for name, index in indexes.items()}


def _build_rows(
    path: Path,
    sheet_name: str,
    records: Iterator[Record],
    header: list[str],
    columns: dict[int, str],
) -> Iterator[TableRow]:
    width = max(columns) + 1
    # R and pandas leave their row numbers, in column 0, without a heading.
    unnamed_indexes = [index for index in range(1, width) if index not in columns]
    for line, cells, has_stray_quotes in records:
        if not any(cells) or cells == header:
            continue
        cells += [""] * (width - len(cells))
        row = TableRow(
            path, line, {name: cells[index] for index, name in columns.items()}, sheet=sheet_name
        )
        if has_stray_quotes:
            raise row.make_error(
                "a quotation mark opens a cell that runs into the following rows; remove it,"
                " or quote every cell of this row if the line breaks are intended"
            )
        if any(cells[width:]) or (
            unnamed_indexes and any(cells[index] for index in unnamed_indexes)
        ):
            raise row.make_error(
                "a cell has no heading above it; add one, or quote the separator in the text"
            )
        yield row


def _read_sheets(path: Path, reporter: Reporter | None) -> list[Sheet]:
    stream = open_binary(path)
    if has_signature(stream, OLE_SIGNATURE):
        stream.close()
        problem = "it is an Excel 97-2003 (.xls) or password-protected workbook"
        raise InputError.from_location(
            path, f"{problem}; save it as .xlsx or CSV, without a password"
        )
    if has_signature(stream, ZIP_SIGNATURE) or path.suffix.lower() == ".xlsx":
        from .xlsx import read_sheets

        with stream:
            sheets = read_sheets(stream, path)
        return [
            Sheet(name if len(sheets) > 1 else "", [(Record(*row) for row in rows)])
            for name, rows in sheets.items()
            if rows
        ]
    # The first lines are buffered, so that each separator can be tried on them.
    lines = decode_lines(stream, path, reporter)
    first_lines = list(islice(lines, MAX_HEADER_LINE))
    separators = sorted(
        SEPARATORS, key=lambda separator: -sum(separator in line for line in first_lines)
    )
    parses = (
        _split_records(
            path, chain(first_lines, lines), separator, _is_spaced(first_lines, separator)
        )
        for separator in separators
    )
    return [Sheet("", parses)]


def _is_spaced(lines: Sequence[str], separator: str) -> bool:
    """Return whether a space follows each `separator` that does not end one of `lines`."""
    return not any(re.search(rf"{re.escape(separator)}\S", line) for line in lines)


def _split_records(
    path: Path, lines: Iterable[str], separator: str, is_spaced: bool
) -> Iterator[Record]:
    """Parse `lines` as CSV. `is_spaced` is set if the file has a space after each separator."""
    record_lines: list[str] = []
    line = 1

    def feed_lines() -> Iterator[str]:
        for text in lines:
            record_lines.append(text)
            yield text
        if record_lines:
            raise InputError.from_location(path, "a quotation mark is never closed", line)

    # In prose a space follows a comma or semicolon, which then separates no cells.
    lookahead = "" if is_spaced or separator == "\t" else "(?! )"
    cell_boundary = re.compile(re.escape(separator) + lookahead)
    # The default of 131,072 characters is less than a cell of an exported log may hold.
    csv.field_size_limit(limits.MAX_LINE_CHARACTERS)
    reader = csv.reader(feed_lines(), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            is_merged = False
            if len(record_lines) > 1:
                is_merged = _has_stray_quotes(record_lines, cells, cell_boundary)
            elif '"' in record_lines[0]:
                cells = _restore_typed_quotes(record_lines[0], cells, separator)
            is_fence = len(cells) == 1 and _CODE_FENCE.fullmatch(cells[0].strip())
            yield Record(line, [] if is_fence else _unescape_cells(cells), is_merged)
            record_lines.clear()
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError.from_location(
            path, f"{error}; is a quotation mark left open?", line
        ) from error


def _has_stray_quotes(
    lines: Sequence[str], cells: Sequence[str], cell_boundary: re.Pattern[str]
) -> bool:
    """Return whether a multi-line cell is likely the text between quotation marks in two rows.

    The cell's last line then starts a row, with a boundary for each preceding column.
    """
    if len(cells) > 1 and lines[0].startswith('"') and lines[-1].rstrip().endswith('"'):
        return False  # every cell is quoted, as `table_writer` writes a multi-line row
    for index, cell in enumerate(cells):
        if "\n" in cell:
            # In column 0 the last line has no preceding cells, so the other lines are the evidence.
            text = cell.rpartition("\n")[2] if index else cell
            if len(cell_boundary.findall(text)) >= max(1, index):
                return True
    return False


def _restore_typed_quotes(line: str, cells: list[str], separator: str) -> list[str]:
    """Return `cells` with the quotation marks that `csv` drops from `"kill" is too strong`."""
    raw_cells = line.split(separator)
    if len(raw_cells) != len(cells):
        return cells
    return [
        cell if _QUOTED_CELL.fullmatch(raw_cell.strip()) else raw_cell
        for raw_cell, cell in zip(raw_cells, cells, strict=True)
    ]


def _unescape_cells(cells: Iterable[str]) -> list[str]:
    stripped = [cell.strip() for cell in cells]
    return [
        cell[1:] if cell[:1] == "'" and _ESCAPED_FORMULA.match(cell) else cell for cell in stripped
    ]


def read_json_rows(
    path: Path, aliases: Mapping[str, Sequence[str]], reporter: Reporter | None = None
) -> list[TableRow]:
    """Read an array of objects as rows, with keys in lower case and `aliases` resolved.

    A list of texts becomes lines. A row's line is the one that `table_writer` puts it on.
    """
    try:
        records = json.loads("".join(read_lines(path, reporter)))
    except (ValueError, RecursionError) as error:
        raise InputError.from_location(path, f"it is not JSON ({error})") from error
    if not isinstance(records, list) or not all(isinstance(item, dict) for item in records):
        raise InputError.from_location(path, "it is not an array of objects")
    rows = []
    for line, record in enumerate(records, 2):
        row = TableRow(path, line, {})
        for key, value in record.items():
            if (column := _normalize_key(key)) in row.cells:
                raise row.make_error(f"two keys are named '{column}'")
            row.cells[column] = _format_json_cell(value)
            if _INVALID_CHARACTER.search(row.cells[column]):
                raise row.make_error(f"the {column} holds a NUL character or an unpaired surrogate")
        for column, others in aliases.items():
            keys = map(_normalize_key, (column, *others))
            row.cells[column] = next(filter(None, map(row.get, keys)), "")
        rows.append(row)
    return rows


def _normalize_key(key: str) -> str:
    return normalize(key).replace(" ", "_")


def _format_json_cell(value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    if value is None:
        return ""
    return value.strip() if isinstance(value, str) else json.dumps(value)
