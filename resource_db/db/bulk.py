"""Bulk loading: COPY on PostgreSQL, multi-row INSERT statements on SQLite."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, Connection, Double, Integer, Table

ROWS_PER_STATEMENT = 200
_WIRE_TYPES: dict[type, str] = {Integer: ">i4", BigInteger: ">i8", Double: ">f8"}
_COPY_SIGNATURE = b"PGCOPY\n\xff\r\n\0" + bytes(8)
_COPY_TRAILER = b"\xff\xff"


def _format_insert_target(table: Table) -> str:
    columns = ", ".join(f'"{column.name}"' for column in table.columns)
    return f'"{table.name}" ({columns})'


def get_driver_connection(connection: Connection) -> Any:
    """Return the sqlite3 or psycopg connection that `connection` wraps."""
    return connection.connection.driver_connection


def insert_rows(connection: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
    """Insert `rows`, each with a value for every column of `table` in order."""
    if connection.dialect.name == "sqlite":
        _insert_values(connection, table, list(chain.from_iterable(rows)))
        return
    statement = f"COPY {_format_insert_target(table)} FROM STDIN"
    with get_driver_connection(connection).cursor().copy(statement) as copy:
        for row in rows:
            copy.write_row(row)


def insert_arrays(connection: Connection, table: Table, columns: Sequence[NDArray[Any]]) -> None:
    """Insert `columns`, an array (n_rows,) for each column of the all-numeric `table`."""
    row_count = len(columns[0])
    column_count = len(columns)
    if connection.dialect.name == "sqlite":
        values: list[Any] = [None] * (row_count * column_count)
        for index, column in enumerate(columns):
            values[index::column_count] = column.tolist()
        _insert_values(connection, table, values)
        return
    # COPY's binary row: the number of fields, then each field's length and big-endian bytes.
    wire_types = [_WIRE_TYPES[type(column.type)] for column in table.columns]
    row_dtype = ">i2," + ",".join(f">i4,{wire_type}" for wire_type in wire_types)
    packed = np.empty(row_count, row_dtype)
    packed["f0"] = column_count
    for index, column in enumerate(columns):
        packed[f"f{2 * index + 1}"] = np.dtype(wire_types[index]).itemsize
        packed[f"f{2 * index + 2}"] = column
    statement = f"COPY {_format_insert_target(table)} FROM STDIN (FORMAT BINARY)"
    with get_driver_connection(connection).cursor().copy(statement) as copy:
        copy.write(_COPY_SIGNATURE + packed.tobytes() + _COPY_TRAILER)


def _insert_values(connection: Connection, table: Table, values: list[Any]) -> None:
    column_count = len(table.columns)
    placeholders = f"({','.join('?' * column_count)})"
    values_per_statement = column_count * ROWS_PER_STATEMENT
    remainder_start = len(values) - len(values) % values_per_statement
    # OR FAIL avoids a statement journal; the caller's transaction is rolled back anyway.
    prefix = f"INSERT OR FAIL INTO {_format_insert_target(table)} VALUES "
    driver = get_driver_connection(connection)
    driver.executemany(
        prefix + ",".join([placeholders] * ROWS_PER_STATEMENT),
        (
            values[start : start + values_per_statement]
            for start in range(0, remainder_start, values_per_statement)
        ),
    )
    if remainder := values[remainder_start:]:
        driver.execute(
            prefix + ",".join([placeholders] * (len(remainder) // column_count)), remainder
        )
