import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from resource_db.db.object_cache import ObjectCache


def test_concurrent_requests_share_one_computation():
    cache = ObjectCache()
    barrier = threading.Barrier(4)

    def compute_slowly():
        threading.Event().wait(0.05)
        return object()

    def request_value(_):
        barrier.wait()
        return cache.get_or_compute("key", compute_slowly)

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(request_value, range(4)))) == 1


def test_least_recently_used_entry_is_evicted():
    cache = ObjectCache(max_size=2)
    for key in "a", "b", "a", "c":
        cache.get_or_compute(key, lambda: "old")
    assert [cache.get_or_compute(key, lambda: "new") for key in "ab"] == ["old", "new"]


def test_failed_computation_is_not_cached():
    cache = ObjectCache()
    with pytest.raises(ZeroDivisionError):
        cache.get_or_compute("key", lambda: 1 / 0)
    assert cache.get_or_compute("key", lambda: 1) == 1
