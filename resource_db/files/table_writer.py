"""Writing rows as JSON, CSV, TSV or xlsx."""

import csv
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from itertools import groupby
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import Any, TextIO

from ..errors import UsageError
from .paths import resolve_output_format

TABLE_FORMATS = ("csv", "tsv", "json", "xlsx")
_SCALAR_TYPES = frozenset({str, int, float, bool, type(None)})
_FORMULA_PREFIX = re.compile(r"'*[=+\-@](?![\d.,]*$)|'+[=+\-@]")


def to_mapping(record: Any) -> Mapping[str, Any]:
    """Return the fields of the dataclass `record` by name. A mapping is returned as is."""
    if isinstance(record, Mapping):
        return record
    return {name: getattr(record, name) for name in record.__dataclass_fields__}


def _to_serializable(value: Any) -> Any:
    if is_dataclass(value):
        return to_mapping(value)
    return value.hex() if isinstance(value, bytes) else str(value)


_encode_json = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, default=_to_serializable
).encode


def _to_json(value: Any) -> str:
    try:
        return _encode_json(value)
    except ValueError:
        return _encode_json(_replace_non_finite(value))


def _replace_non_finite(value: Any) -> Any:
    """Return `value` with None for each NaN and infinity, for which JSON has no literal."""
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, list | tuple):
        return [_replace_non_finite(item) for item in value]
    if isinstance(value, dict) or is_dataclass(value):
        return {key: _replace_non_finite(item) for key, item in to_mapping(value).items()}
    return value


def flatten_cell(value: Any) -> Any:
    """Return `value` as a scalar: lists of strings are joined, other structures are JSON."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    if isinstance(value, list | tuple | dict) or is_dataclass(value):
        return _to_json(value)
    return _to_serializable(value)


def _escape_formulas(row: Iterable[Any]) -> list[Any]:
    """Prefix an apostrophe to cells that look like formulas. `table_reader` removes it."""
    cells = [cell if type(cell) in _SCALAR_TYPES else flatten_cell(cell) for cell in row]
    return [
        "'" + cell
        if isinstance(cell, str) and cell[:1] in "'=+-@" and _FORMULA_PREFIX.match(cell)
        else cell
        for cell in cells
    ]


def _extract_rows(columns: Sequence[str], records: Iterable[Any]) -> Iterator[Sequence[Any]]:
    for record_type, group in groupby(records, type):
        create_getter = itemgetter if issubclass(record_type, Mapping) else attrgetter
        rows = map(create_getter(*columns), group)
        yield from rows if len(columns) > 1 else zip(rows)


def write_records(
    stream: TextIO, output_format: str, columns: Sequence[str], records: Iterable[Any]
) -> None:
    """Write the `columns` of `records` (dataclasses or mappings) as JSON, CSV or TSV."""
    rows = _extract_rows(columns, records)
    if output_format == "json":
        separator = "[\n"
        for row in rows:
            stream.write(separator + _to_json(dict(zip(columns, row, strict=True))))
            separator = ",\n"
        stream.write("[]\n" if separator == "[\n" else "\n]\n")
        return
    delimiter = "\t" if output_format == "tsv" else ","
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    # Quoting every cell tells the table reader that a row's line breaks are intended.
    quoting_writer = csv.writer(stream, writer.dialect, quoting=csv.QUOTE_ALL)
    writer.writerow(_escape_formulas(columns))
    for cells in map(_escape_formulas, rows):
        is_multiline = any(type(cell) is str and ("\n" in cell or "\r" in cell) for cell in cells)
        (quoting_writer if is_multiline else writer).writerow(cells)


def save_records(
    path: Path,
    columns: Sequence[str],
    records: Iterable[Any],
    output_format: str | None = None,
    force: bool = False,
) -> None:
    """Write the `columns` of `records` to `path` atomically.

    `output_format` defaults to the suffix of `path`. `force` allows replacing a file.
    """
    from .streams import write_atomically

    output_format = resolve_output_format(path, output_format)
    if output_format not in TABLE_FORMATS:
        raise UsageError(f"Name the file .csv, .tsv, .json or .xlsx, not {path.name}.")
    with write_atomically(path, force) as temporary_path:
        if output_format == "xlsx":
            from .xlsx import write_sheet

            rows = (list(map(flatten_cell, row)) for row in _extract_rows(columns, records))
            write_sheet(temporary_path, columns, rows)
        else:
            # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
            encoding = "utf-8-sig" if output_format == "csv" else "utf-8"
            with temporary_path.open("w", encoding=encoding, newline="") as stream:
                write_records(stream, output_format, columns, records)
