"""Reading and writing Excel workbooks. Text is never written as a formula."""

import errno
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from io import BytesIO
from math import isfinite
from pathlib import Path
from typing import Any, BinaryIO

from lxml.etree import SerialisationError
from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.worksheet._reader import WorkSheetParser

from ..errors import InputError, UsageError
from . import limits
from .archives import open_zip

type NumberedRow = tuple[int, list[str]]

# A workbook stores a character that XML forbids as `_xHHHH_`.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ESCAPED = re.compile(r"_x(?!0000)(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)


def read_sheets(stream: BinaryIO, path: Path) -> dict[str, list[NumberedRow]]:
    """Return the non-empty rows of each visible sheet, as trimmed text, by sheet name."""
    with open_zip(path, stream) as archive:
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise InputError.from_location(
                path, "it is not an Excel workbook; save it as .xlsx or CSV"
            )
    try:
        # openpyxl warns of features that it would not write back, such as data validation.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(stream, read_only=True, keep_links=False)) as workbook,
        ):
            return _read_visible_sheets(workbook, path)
    except InputError, MemoryError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise InputError.from_location(
            path, f"it cannot be read as a workbook ({error})"
        ) from error


def _read_visible_sheets(workbook: Workbook, path: Path) -> dict[str, list[NumberedRow]]:
    sheets: dict[str, list[NumberedRow]] = {}
    cell_count = 0
    for sheet in workbook.worksheets:
        if sheet.sheet_state != "visible":
            continue
        rows = sheets[sheet.title] = []
        for row_number, cells in _read_rows(workbook, sheet):
            cell_count += len(cells)
            if cell_count > limits.MAX_WORKBOOK_CELLS:
                problem = (
                    f"its rows span more than the limit of {limits.MAX_WORKBOOK_CELLS:,} cells"
                )
                raise InputError.from_location(
                    path, f"{problem}; delete unused columns, or save it as CSV"
                )
            rows.append((row_number, cells))
    return sheets


def _read_rows(workbook: Workbook, sheet: Any) -> Iterator[NumberedRow]:
    # `iter_rows` pads a row up to its last formatted cell, which may be 16,384 columns away.
    # The parser behind it yields only the cells that the file has.
    with sheet._get_source() as source:
        parser = WorkSheetParser(
            source,
            sheet._shared_strings,
            data_only=True,
            epoch=workbook.epoch,
            date_formats=workbook._date_formats,
        )
        for row_number, cells in parser.parse():
            texts = {
                cell["column"]: text for cell in cells if (text := _format_cell(cell["value"]))
            }
            if texts:
                row = [""] * max(texts)
                for column, text in texts.items():
                    row[column - 1] = text
                yield row_number, row


def _format_cell(value: object) -> str:
    if value is None:
        return ""
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), str(value)).strip()


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a workbook of one sheet. Raise UsageError for data that Excel would truncate."""
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    sheet.freeze_panes = "A2"
    # After a failed write to a file, openpyxl prints a traceback from a finalizer.
    content = BytesIO()
    try:
        sheet.append([_make_cell(sheet, column, 1) for column in columns])
        for row_number, row in enumerate(rows, 2):
            if row_number > limits.MAX_EXCEL_ROWS:
                raise UsageError(
                    f"An Excel sheet holds {limits.MAX_EXCEL_ROWS:,} rows, and this table has more."
                    " Export it as CSV, TSV or JSON."
                )
            sheet.append([_make_cell(sheet, value, row_number) for value in row])
        workbook.save(content)
    except SerialisationError as error:
        # lxml reports a failed write to its temporary file by name, such as IO_ENOSPC.
        code = getattr(errno, str(error).removeprefix("IO_"), errno.EIO)
        raise OSError(code, os.strerror(code)) from error
    finally:
        with suppress(Exception):  # already closed, or the write error again
            sheet.close()
    path.write_bytes(content.getbuffer())


def count_cell_characters(text: str) -> int:
    """Return the length of `text` as it counts against EXCEL_CELL_CHARACTERS."""
    return len(_escape_text(text).encode("utf-16-le")) // 2


def _escape_text(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _make_cell(sheet: Any, value: object, row_number: int) -> object:
    if isinstance(value, float) and not isfinite(value):
        value = str(value)
    if not isinstance(value, str):
        return value
    if (length := count_cell_characters(value)) > limits.MAX_EXCEL_CELL_CHARACTERS:
        raise UsageError(
            f"Row {row_number} has a cell of {length:,} characters, and an Excel cell holds"
            f" {limits.MAX_EXCEL_CELL_CHARACTERS:,}. Export it as CSV, TSV or JSON."
        )
    cell = WriteOnlyCell(sheet, _escape_text(value))
    cell.data_type = "s"  # or `=1+1` becomes a formula
    return cell
