"""Connections and transactions on SQLite and PostgreSQL."""

import copy
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from sqlalchemy import Connection, Engine, Executable, Row, create_engine, exc
from sqlalchemy.pool import QueuePool

from ..errors import StoreError
from ..messages import Command, Option, Remedy
from .checkpoints import configure_checkpoints, run_checkpoint, run_checkpoint_if_due
from .object_cache import ObjectCache
from .selection import ResourceSelection
from .urls import build_sqlite_uri, parse_location

REVISION = "0014"
VERSION_TABLE = "framelex_version"
BUSY_TIMEOUT_SECONDS = 60
CONNECT_TIMEOUT_SECONDS = 10
POSTGRESQL_POOL_SIZE = 20
_UNDEFINED_TABLE_SQLSTATE = "42P01"


class Store:
    """The connection pool of the database at `location`, a file path or a URL.

    It is thread-safe and connects lazily. `selection` holds `selected_names`, the resources to use
    in place of the defaults, and `cache` holds objects loaded from this database.
    """

    def __init__(self, location: str | Path, selected_names: Sequence[str] = ()) -> None:
        self.selection = ResourceSelection(tuple(selected_names))
        self.cache = ObjectCache()
        self.path: Path | None = None
        """The SQLite file, or None on PostgreSQL."""
        self.import_connection: Connection | None = None
        """The PostgreSQL session that holds the import lock, while an import runs."""
        url = parse_location(str(location))
        self.is_sqlite = url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            self.name = url.database or ""
            self.path = Path(url.database or "").expanduser().resolve()
            self.engine: Engine = create_engine(
                "sqlite://", creator=self.connect_sqlite, poolclass=QueuePool, max_overflow=-1
            )
        else:
            self.name = url.set(drivername="postgresql", query={}).render_as_string()
            self.engine = create_engine(
                url.update_query_dict(
                    {"connect_timeout": str(CONNECT_TIMEOUT_SECONDS), **url.query}
                ),
                pool_pre_ping=True,
                pool_size=POSTGRESQL_POOL_SIZE,
                client_encoding="utf8",
            )

    def copy_with_selection(self, name: str) -> Self:
        """Return a store that prefers the resource `name`, and shares this engine and cache."""
        store = copy.copy(self)
        store.selection = ResourceSelection((name, *self.selection.names))
        return store

    def connect_sqlite(self, mode: str = "rw") -> sqlite3.Connection:
        """Open an unpooled connection in the URI `mode` "ro", "rw" or "rwc"."""
        assert self.path
        connection = sqlite3.connect(
            build_sqlite_uri(self.path, mode),
            uri=True,
            timeout=BUSY_TIMEOUT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        connection.execute("PRAGMA foreign_keys = ON")
        configure_checkpoints(connection)
        return connection

    @contextmanager
    def translate_errors(self) -> Iterator[None]:
        """Re-raise driver errors as StoreError."""
        try:
            yield
        except (exc.DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            cause = " ".join(str(getattr(error, "orig", error)).split())
            if self.is_sqlite and ("unable to open" in cause or "readonly" in cause):
                cause += ". SQLite must be able to write to the file and to its directory"
            elif cause.startswith("permission denied"):
                cause += ". The database's owner must grant this role access: see docs/database.md"
            raise StoreError(f"Database {self.name}: {cause.rstrip('.')}.") from error

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """Yield a pooled connection. Uncommitted changes are rolled back on exit."""
        with self.translate_errors(), self.engine.connect() as connection:
            try:
                yield connection
            except KeyboardInterrupt:
                # The driver may be inside a command, and would then refuse a ROLLBACK.
                connection.invalidate()
                raise

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Yield a connection whose queries all see one snapshot."""
        with self.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Yield a transaction that commits on exit. Keep it short: SQLite allows one writer."""
        with self.connect() as connection:
            transaction = connection.begin()
            if self.path:
                # Upgrading a read transaction fails immediately, ignoring the busy timeout.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            transaction.commit()
        if self.path:
            run_checkpoint_if_due(self.path, self.connect_sqlite)

    def checkpoint(self) -> None:
        """Checkpoint SQLite's write-ahead log, so that a copy of the main file is complete."""
        if self.path:
            with self.translate_errors():
                run_checkpoint(self.connect_sqlite)

    def fetch_rows(self, query: Executable) -> Sequence[Row[*tuple[Any, ...]]]:
        """Execute `query` on a pooled connection and return all its rows."""
        with self.connect() as connection:
            return connection.execute(query).all()

    def get_revision(self) -> str | None:
        """Return the schema revision, or None if the database has no Framelex schema."""
        if self.path and not self.path.is_file():
            return None
        with self.connect() as connection:
            try:
                result = connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}")
            except exc.DBAPIError as error:
                sqlstate = getattr(error.orig, "sqlstate", None)
                if sqlstate == _UNDEFINED_TABLE_SQLSTATE or "no such table" in str(error.orig):
                    return None
                raise
            return result.scalar()

    def check_schema(self, upgrading: bool = False) -> None:
        """Raise StoreError unless the schema is current, or is older and `upgrading` is set."""
        revision = self.get_revision()
        if revision is None:
            if self.path and not self.path.exists():
                raise StoreError(
                    f"There is no database at {self.name}.",
                    Remedy(
                        t"Check the path, or create one with {Command('quickstart')}"
                        t" or {Command('init')}."
                    ),
                )
            raise StoreError(
                f"{self.name} is not a Framelex database.",
                Remedy(t"Check {Option('db')}, or run {Command('init')}."),
            )
        if revision > REVISION:
            raise StoreError(
                f"{self.name} has schema {revision}, newer than this program's {REVISION}."
                " Install a newer Framelex."
            )
        if revision < REVISION and not upgrading:
            raise StoreError(
                f"{self.name} has the older schema {revision}.",
                Remedy(t"Run {Command('upgrade')}."),
            )

    def close(self) -> None:
        """Clear the object cache and close the pooled connections."""
        self.cache.clear()
        self.engine.dispose()
