"""Avoiding SQLite's WAL-reset bug: no checkpoint may run while another connection can commit."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import insert

import resource_db
from resource_db.db import checkpoints
from resource_db.db.engine import Store
from resource_db.db.tables.resources import setting


@pytest.fixture
def affected_store(sqlite_location, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 46, 1))
    monkeypatch.setattr(checkpoints, "MAX_WAL_BYTES", 200_000)
    resource_db.open(sqlite_location, create=True).close()
    with closing(Store(sqlite_location)) as store:
        yield store


@pytest.mark.parametrize(
    ("affected", "fixed"),
    [((3, 44, 5), (3, 44, 6)), ((3, 50, 6), (3, 50, 7)), ((3, 51, 2), (3, 51, 3))],
)
def test_affected_versions(affected, fixed, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", affected)
    assert checkpoints.has_wal_reset_bug()
    monkeypatch.setattr(sqlite3, "sqlite_version_info", fixed)
    assert not checkpoints.has_wal_reset_bug()


def test_log_stays_bounded_without_automatic_checkpoints(affected_store):
    for index in range(60):
        with affected_store.write() as connection:
            assert connection.exec_driver_sql("PRAGMA wal_autocheckpoint").scalar() == 0
            connection.execute(insert(setting).values(name=str(index), value="x" * 30_000))
    assert Path(f"{affected_store.path}-wal").stat().st_size < 2 * checkpoints.MAX_WAL_BYTES


def test_writers_are_locked_out_during_a_checkpoint(affected_store):
    outcomes = []

    def attempt_write(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(affected_store.path, timeout=0)) as writer:
                try:
                    writer.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError as error:
                    outcomes.append(error.sqlite_errorname)

    def connect():
        connection = affected_store.connect_sqlite()
        connection.set_trace_callback(attempt_write)
        return connection

    checkpoints.run_checkpoint(connect)
    assert outcomes == ["SQLITE_BUSY"]
    with affected_store.write():
        checkpoints.run_checkpoint(connect)
    assert outcomes == ["SQLITE_BUSY"]
