"""Checkpointing SQLite's write-ahead log without the race of its WAL-reset bug.

In the affected versions, a checkpoint that starts while another connection's commit resets the
log can lose pages (https://sqlite.org/wal.html#walresetbug). There, automatic checkpoints are off,
and ours run while a second connection holds the write lock, so that nothing can reset the log.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

MAX_WAL_BYTES = 16 * 2**20
_FIRST_FIXED_VERSION = (3, 51, 3)
_FIRST_FIXED_PATCHES = {(3, 44): 6, (3, 50): 7}

type Connect = Callable[[], sqlite3.Connection]


def has_wal_reset_bug() -> bool:
    major, minor, patch = sqlite3.sqlite_version_info
    if (major, minor) in _FIRST_FIXED_PATCHES:
        return patch < _FIRST_FIXED_PATCHES[major, minor]
    return (major, minor, patch) < _FIRST_FIXED_VERSION


def configure_checkpoints(connection: sqlite3.Connection) -> None:
    if has_wal_reset_bug():
        connection.execute("PRAGMA wal_autocheckpoint = 0")
        # A reset then truncates the file, so its size tells when a checkpoint is due.
        connection.execute(f"PRAGMA journal_size_limit = {MAX_WAL_BYTES}")


def run_checkpoint(connect: Connect) -> None:
    """Copy the log's committed pages into the database file, waiting for no other connection."""
    with closing(connect()) as checkpointer, closing(connect()) as lock_holder:
        if has_wal_reset_bug():
            lock_holder.execute("PRAGMA busy_timeout = 0")
            try:
                lock_holder.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                    return
                raise
        checkpointer.execute("PRAGMA wal_checkpoint(PASSIVE)")


def run_checkpoint_if_due(path: Path, connect: Connect) -> None:
    """Replace the automatic checkpoint after a commit. A failure does not undo that commit."""
    if has_wal_reset_bug():
        with suppress(OSError, sqlite3.Error):
            if Path(f"{path}-wal").stat().st_size > MAX_WAL_BYTES:
                run_checkpoint(connect)
