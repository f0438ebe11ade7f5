"""The lock that serializes imports. It is released if the process that holds it dies."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, select

from ..errors import StoreError
from ..messages import Remedy
from ..progress import Reporter
from .engine import Store

_ADVISORY_LOCK_KEY = 0x46524C58
_WAITING_MESSAGE = "Waiting for another import to finish."


def acquire_import_lock(store: Store, reporter: Reporter) -> AbstractContextManager[None]:
    """Exclude other imports and removals. On PostgreSQL, sets `store.import_connection`."""
    return (
        _hold_file_lock(store, reporter)
        if store.is_sqlite
        else _hold_advisory_lock(store, reporter)
    )


@contextmanager
def _hold_file_lock(store: Store, reporter: Reporter) -> Iterator[None]:
    lock = FileLock(f"{store.path}-import")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        reporter.note(_WAITING_MESSAGE)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _hold_advisory_lock(store: Store, reporter: Reporter) -> Iterator[None]:
    with store.connect() as connection:
        try:
            if not connection.scalar(select(func.pg_try_advisory_lock(_ADVISORY_LOCK_KEY))):
                reporter.note(_WAITING_MESSAGE)
                connection.execute(select(func.pg_advisory_lock(_ADVISORY_LOCK_KEY)))
            connection.commit()
            store.import_connection = connection
            yield
        finally:
            if store.import_connection is connection:
                store.import_connection = None
            connection.invalidate()  # ends the server's session, and the lock with it


@contextmanager
def write_under_lock(store: Store, connection: Connection) -> Iterator[Connection]:
    """Run a transaction in the session that holds the lock, so none commits without the lock."""
    lock_lost_error = StoreError(
        f"Database {store.name}: the import lost its connection to the server.",
        Remedy("Run it again."),
    )
    # SQLAlchemy would reconnect, to a session that does not hold the lock.
    if connection.invalidated:
        raise lock_lost_error
    try:
        with store.translate_errors(), connection.begin():
            try:
                yield connection
            except KeyboardInterrupt:
                connection.invalidate()  # the driver may be inside a command, and refuse a ROLLBACK
                raise
    except StoreError as error:
        if connection.invalidated:
            raise lock_lost_error from error
        raise
