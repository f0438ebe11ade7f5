"""Backups, and copies between SQLite and PostgreSQL, each of one snapshot."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, nullcontext, suppress
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, LargeBinary, Table, select

from ..errors import StoreError, UsageError
from ..files.streams import write_atomically
from ..messages import Command, Remedy
from ..parallel import pause_garbage_collection
from ..progress import Reporter
from .bulk import get_driver_connection, insert_rows
from .engine import Store
from .schema import create_schema
from .staging import ROW_BATCH_SIZE
from .tables import list_tables
from .urls import is_connection_string

# A copy contains the database's password hashes and session key.
OWNER_ONLY_MODE = 0o600
BLOB_ROW_BATCH_SIZE = 200


def copy_pages(store: Store, path: Path) -> None:
    """Copy the SQLite database `store` to `path` with SQLite's online backup API."""
    with (
        store.translate_errors(),
        closing(store.connect_sqlite()) as source,
        closing(sqlite3.connect(path)) as target,
    ):
        source.backup(target)


def copy_rows(source: Store, target: Store, reporter: Reporter) -> dict[str, int]:
    """Copy `source` into the empty `target`, and return the row count of each table.

    The transaction commits only after every table has been read back and compared.
    """
    create_schema(target)
    tables = list_tables()
    row_counts = {}
    with source.read() as reader, target.write() as writer:
        if any(writer.execute(select(table).limit(1)).first() for table in tables):
            raise StoreError(f"{target.name} is not empty. Copy to a new database.")
        for table in reporter.track(tables, "Copying tables"):
            batches = _read_batches(reader, table)
            if target.is_sqlite:
                for batch in batches:
                    insert_rows(writer, table, batch)
            else:  # one COPY streams the whole table
                insert_rows(writer, table, chain.from_iterable(batches))
        for table in reporter.track(tables, "Comparing rows"):
            row_counts[table.name] = _verify_table(reader, writer, table)
        writer.exec_driver_sql("ANALYZE")
    return row_counts


def _verify_table(source: Connection, target: Connection, table: Table) -> int:
    """Return the row count of `table`, or raise StoreError if its two copies differ."""
    row_count = 0
    for source_batch, target_batch in zip_longest(
        _read_batches(source, table), _read_batches(target, table)
    ):
        if source_batch != target_batch:
            raise StoreError(f"The copy of table {table.name} differs, so nothing was kept.")
        row_count += len(source_batch)
    return row_count


def _read_batches(connection: Connection, table: Table) -> Iterator[list[tuple[Any, ...]]]:
    """Yield the rows of `table` in primary key order, as batches of plain tuples."""
    has_blobs = any(isinstance(column.type, LargeBinary) for column in table.columns)
    query = str(select(table).order_by(*table.primary_key).compile(connection))
    driver = get_driver_connection(connection)
    is_sqlite = connection.dialect.name == "sqlite"
    # After a failure this may outlive its connection, and SQLite would then refuse to close it.
    cursor_context = (
        nullcontext(driver.cursor()) if is_sqlite else driver.cursor(table.name, binary=True)
    )
    with cursor_context as cursor:
        cursor.execute(query)
        while rows := cursor.fetchmany(BLOB_ROW_BATCH_SIZE if has_blobs else ROW_BATCH_SIZE):
            yield rows


def back_up_database(store: Store, reporter: Reporter, path: Path, force: bool) -> None:
    """Write a SQLite copy of `store` to `path`. `force` allows replacing a file."""
    if is_connection_string(str(path)):
        raise UsageError(
            "A backup is written to a file's path, not to a database URL.",
            Remedy(t"To fill another database, run {Command('copy', 'URL')}."),
        )
    with write_atomically(path, force) as temporary_path:
        temporary_path.touch(OWNER_ONLY_MODE)
        if store.is_sqlite:
            copy_pages(store, temporary_path)
        else:
            copy_database(store, reporter, str(temporary_path))


@pause_garbage_collection()
def copy_database(store: Store, reporter: Reporter, location: str) -> dict[str, int]:
    """Copy `store` to a new database at `location`. Return the row count of each table."""
    with closing(Store(location)) as target:
        if target.path and target.path == store.path:
            raise UsageError(f"{target.name} is the database itself. Copy to a new one.")
        if target.path:
            # An existing file keeps its mode. `copy_rows` reports one that cannot be created.
            with suppress(OSError):
                target.path.touch(OWNER_ONLY_MODE, exist_ok=False)
        return copy_rows(store, target, reporter)
