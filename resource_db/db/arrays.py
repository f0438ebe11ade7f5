"""Storing and reading a resource's named arrays."""

import io
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from .engine import Store
from .records import Resource
from .staging import StagedImport
from .tables.arrays import array_chunk

CHUNK_BYTES = 2**18
"""Small, because `copy` and imports batch by row count."""
CHUNK_BATCH_SIZE = 32


def insert_arrays(
    stage: StagedImport, resource_id: int, arrays: Mapping[str, NDArray[Any]]
) -> None:
    """Store `arrays` by name under `resource_id`. Arrays of Python objects are refused."""

    def generate_rows() -> Iterator[tuple[int, str, int, bytes]]:
        for name, array in arrays.items():
            stream = io.BytesIO()
            np.save(stream, array, allow_pickle=False)
            content = stream.getvalue()
            for position, start in enumerate(range(0, len(content), CHUNK_BYTES)):
                yield resource_id, name, position, content[start : start + CHUNK_BYTES]

    stage.insert(array_chunk, generate_rows(), CHUNK_BATCH_SIZE)


def read_arrays(
    store: Store, resource: Resource, names: Collection[str] | None = None
) -> dict[str, NDArray[Any]]:
    """Return the arrays of `resource` by name: all of them, or those in `names`."""
    columns = array_chunk.c
    query = select(columns.name, columns.content).where(columns.resource_id == resource.id)
    if names is not None:
        query = query.where(columns.name.in_(names))
    rows = store.fetch_rows(query.order_by(columns.name, columns.position))
    return {
        name: np.load(io.BytesIO(b"".join(row.content for row in chunks)), allow_pickle=False)
        for name, chunks in groupby(rows, lambda row: row.name)
    }
