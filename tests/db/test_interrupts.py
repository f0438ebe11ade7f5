"""SIGINT inside critical sections."""

import signal
import sys
from contextlib import contextmanager

import pytest
from psycopg import Copy

import resource_db
from resource_db.db.sql import run_query
from resource_db.db.staging import StagedImport
from resource_db.interrupts import defer_interrupts
from tests.db.contents import read_all_rows


@contextmanager
def interrupt_when(predicate):
    """Raise SIGINT at the first profiler event for which `predicate(frame, event)` is true."""

    def profile_event(frame, event, _):
        if predicate(frame, event):
            sys.setprofile(None)
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        sys.setprofile(profile_event)
        try:
            yield
        finally:
            sys.setprofile(None)


def is_copy_starting(frame, _):
    return frame.f_code is Copy.__init__.__code__


def is_batch_ending(frame, _):
    return (
        frame.f_code.co_name == "__exit__"
        and frame.f_back.f_code is StagedImport.insert_arrays.__code__
    )


def is_progress_handler(frame, _):
    """Match a callback from SQLite without arguments: the authorizer, the other one, has some."""
    is_callback = frame.f_code.co_name == "<lambda>" and frame.f_back.f_code is run_query.__code__
    return is_callback and not frame.f_code.co_argcount


def test_sigint_at_start_of_postgresql_copy_rolls_back(postgresql_location, sqlite_location, lin):
    with resource_db.open(postgresql_location, create=True) as db, interrupt_when(is_copy_starting):
        db.import_thesaurus(lin)
    assert not any(read_all_rows(postgresql_location).values())
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_thesaurus(lin)
        with interrupt_when(is_copy_starting):
            db.copy(postgresql_location)
    assert not any(read_all_rows(postgresql_location).values())


def test_sigint_before_batch_commit_rolls_back(empty_db, location, lin):
    with interrupt_when(is_batch_ending):
        empty_db.import_thesaurus(lin)
    assert not any(read_all_rows(location).values())
    assert empty_db.import_thesaurus(lin).changed


def test_sigint_interrupts_user_query(sqlite_location):
    endless_query = (
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
    )
    with resource_db.open(sqlite_location, create=True) as db, interrupt_when(is_progress_handler):
        db.sql(endless_query, timeout=10)


@pytest.mark.parametrize("signal_count", [1, 3])
def test_first_sigint_is_deferred_and_second_is_immediate(signal_count):
    completed = []
    with pytest.raises(KeyboardInterrupt), defer_interrupts():
        for index in range(signal_count):
            signal.raise_signal(signal.SIGINT)
            completed.append(index)
    assert completed == [0]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
