"""An in-memory cache of objects that are expensive to load from the database."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, cast

from cachetools import LRUCache, cached

MAX_CACHED_OBJECTS = 32


class ObjectCache:
    """A thread-safe LRU cache. Concurrent requests for one key share one computation."""

    def __init__(self, max_size: int = MAX_CACHED_OBJECTS) -> None:
        @cached(LRUCache(max_size), key=lambda key, _: key, condition=threading.Condition())
        def call_once(key: Hashable, compute: Callable[[], Any]) -> Any:
            return compute()

        self._call_once = call_once

    def get_or_compute[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the object cached under `key`, calling `compute` on a cache miss.

        Entries are never invalidated, so `key` must include the checksums of the inputs.
        """
        return cast(T, self._call_once(key, compute))

    def clear(self) -> None:
        self._call_once.cache_clear()
