"""Exporting a space's vectors."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..db.engine import Store
from ..db.records import Resource
from ..files.streams import write_atomically
from ..ml.arrays import Matrix
from ..progress import Reporter
from .formats.vectors import VectorBatch, write_vectors
from .loading import read_stored_matrix
from .queries.vectors import read_space_vocabulary

MAX_BATCH_VALUES = 2**20


def export_vectors(
    store: Store, reporter: Reporter, space: Resource, path: Path, binary: bool, force: bool
) -> int:
    """Write `space` to `path` in word2vec format, and return the number of vectors.

    The suffix `.bin` implies `binary`. `force` overwrites an existing file.
    """
    binary = binary or path.name.lower().endswith((".bin", ".bin.gz"))
    with write_atomically(path, force) as temporary_path:
        spellings = read_space_vocabulary(store, space).spellings
        matrix = read_stored_matrix(store, space)
        batches = _iter_dense_batches(spellings, matrix, reporter)
        write_vectors(temporary_path, batches, shape=matrix.shape, binary=binary)
    return len(spellings)


def _iter_dense_batches(
    spellings: list[str], matrix: Matrix, reporter: Reporter
) -> Iterator[VectorBatch]:
    batch_size = MAX_BATCH_VALUES // matrix.shape[1] + 1
    for start in reporter.track(range(0, len(spellings), batch_size), "Writing vectors"):
        rows = matrix[start : start + batch_size]
        dense_rows = rows if isinstance(rows, np.ndarray) else rows.toarray()
        yield VectorBatch(spellings[start : start + batch_size], dense_rows)
