import gc
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import active_children

import pytest

from resource_db import UsageError, parallel


def test_killed_worker_raises_usage_error(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    assert list(parallel.map_in_processes(pow, [(2, exponent) for exponent in range(9)])) == [
        2**exponent for exponent in range(9)
    ]
    with pytest.raises(UsageError, match="worker process"):
        list(parallel.map_in_processes(os._exit, [(9,)]))


def test_workers_ignore_sigint_during_startup(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    existing_children = set(active_children())

    def generate_tasks():
        yield 2, 3
        workers = set(active_children()) - existing_children
        assert len(workers) == 2
        for worker in workers:
            os.kill(worker.pid, signal.SIGINT)
        yield 2, 4

    assert list(parallel.map_in_processes(pow, generate_tasks())) == [8, 16]


def test_only_main_thread_pauses_garbage_collection():
    @parallel.pause_garbage_collection()
    def is_enabled_during_pause():
        return gc.isenabled()

    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(is_enabled_during_pause).result()
    with parallel.pause_garbage_collection():
        assert not is_enabled_during_pause()
        assert not gc.isenabled()
    assert gc.isenabled()
