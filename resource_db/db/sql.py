"""Read-only execution of user-supplied SQL."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from decimal import Decimal
from typing import Any

from ..errors import UsageError
from ..messages import Message, Option, Remedy
from .engine import Store
from .records import QueryResult

_READ_ONLY_MESSAGE = "`sql` only reads: give it one SELECT."
_WRITE_ERROR_MARKERS = (
    "readonly",
    "not authorized",
    "authorization denied",
    "read-only",
    "one statement",
)
_INSTRUCTIONS_PER_DEADLINE_CHECK = 100_000


def run_query(store: Store, query: str, limit: int | None, timeout: float) -> QueryResult:
    """Return up to `limit` rows of `query`, a single SELECT statement.

    Raises UsageError if it fails, attempts to write, or runs for more than `timeout` seconds.
    """
    open_cursor = _open_sqlite_cursor if store.is_sqlite else _open_postgresql_cursor
    deadline = time.monotonic() + timeout
    with store.translate_errors(), open_cursor(store, timeout) as cursor:
        try:
            cursor.execute(query)
            if not cursor.description:
                raise UsageError(_READ_ONLY_MESSAGE)
            rows = cursor.fetchmany(limit) if limit else cursor.fetchall()
        except store.engine.dialect.loaded_dbapi.Error as error:
            if str(error) == "interrupted" and time.monotonic() < deadline:
                # sqlite3 discards a KeyboardInterrupt that is raised in the progress handler.
                raise KeyboardInterrupt from None
            raise UsageError(_describe_error(error, timeout)) from error
        columns = _deduplicate_names(column[0] for column in cursor.description)
    if not store.is_sqlite:
        rows = [tuple(map(_convert_decimal, row)) for row in rows]
    return QueryResult(columns, rows)


def _deduplicate_names(names: Iterable[str]) -> list[str]:
    unique_names: list[str] = []
    for name in names:
        while name in unique_names:
            name += "_"
        unique_names.append(name)
    return unique_names


def _describe_error(error: Exception, timeout: float) -> str:
    cause = str(error).splitlines()[0]
    if cause == "interrupted" or "statement timeout" in cause:
        return Message(
            f"The query was stopped after {timeout:g} seconds.",
            Remedy(t"Allow more with {Option('timeout')}."),
        )
    is_rejected = any(marker in cause for marker in _WRITE_ERROR_MARKERS) or "syntax error" in cause
    return f"The query failed: {cause.rstrip('.')}." + (
        f" {_READ_ONLY_MESSAGE}" if is_rejected else ""
    )


def _convert_decimal(value: Any) -> Any:
    """Convert PostgreSQL's decimal sums and averages to the types that SQLite returns."""
    if isinstance(value, Decimal):
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    return value


@contextmanager
def _open_sqlite_cursor(store: Store, timeout: float) -> Iterator[Any]:
    with closing(store.connect_sqlite("ro")) as connection:
        connection.execute("PRAGMA query_only = ON")
        # ATTACH, which VACUUM INTO uses too, could create a file beside a read-only database.
        connection.set_authorizer(
            lambda action, *_: (
                sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK
            )
        )
        deadline = time.monotonic() + timeout
        connection.set_progress_handler(
            lambda: time.monotonic() > deadline, _INSTRUCTIONS_PER_DEADLINE_CHECK
        )
        yield connection.cursor()


@contextmanager
def _open_postgresql_cursor(store: Store, timeout: float) -> Iterator[Any]:
    with store.connect() as connection:
        connection.exec_driver_sql("SET TRANSACTION READ ONLY")
        connection.exec_driver_sql(f"SET LOCAL statement_timeout = {max(int(timeout * 1000), 1)}")
        driver: Any = connection.connection.driver_connection
        try:
            # A server-side cursor takes one SELECT: no COPY, and no COMMIT to leave read-only mode.
            with driver.cursor("query") as cursor:
                yield cursor
        finally:
            connection.invalidate()  # a function may have changed the session
