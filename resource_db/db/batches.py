"""Splitting the values of an `IN` list into statements that both engines accept."""

from collections.abc import Iterable, Iterator
from itertools import batched

SQL_BATCH_SIZE = 2000
"""Values per statement. SQLite binds at most 32,766 parameters, and PostgreSQL 65,535."""


def batch_parameters[T](values: Iterable[T]) -> Iterator[tuple[T, ...]]:
    """Yield `values` in tuples of up to SQL_BATCH_SIZE items."""
    return batched(values, SQL_BATCH_SIZE, strict=False)
