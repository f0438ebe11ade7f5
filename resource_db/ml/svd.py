"""Randomized truncated SVD of a matrix stored as row slices, which are processed in threads."""

from collections.abc import Sequence
from functools import partial
from operator import methodcaller
from typing import Any

import numpy as np
from scipy import sparse

from ..parallel import map_in_threads
from .arrays import Matrix, Vectors

OVERSAMPLING = 10
ITERATION_COUNT = 2
ROWS_PER_SLICE = 50_000
MAX_BATCH_VALUES = 2**26
EIGENVALUE_TOLERANCE = 1e-6
"""Relative to the largest eigenvalue. Smaller ones are float32 rounding error."""


def reduce_dimensions(
    slices: Sequence[Matrix],
    dimension_count: int,
    scaling: float,
    sample: Sequence[Matrix] | None = None,
) -> Vectors:
    """Return U S^`scaling` (n_rows, dimension_count) of the matrix whose row slices are `slices`.

    Columns beyond the matrix's rank are zero. The singular vectors are estimated from the row
    slices `sample`, which default to `slices`.
    """
    sample = sample or slices
    column_count = slices[0].shape[1]
    transposed = None
    # With more columns than rows, as in a word-document matrix, the transpose needs less memory.
    if column_count > _count_rows(sample):
        transposed = sparse.vstack(sample, "csr").T.tocsr()
        starts = range(0, column_count, ROWS_PER_SLICE)
        sample = [transposed[start : start + ROWS_PER_SLICE] for start in starts]
    axes, singular_values = compute_principal_axes(sample, dimension_count)
    # Projecting multiplies by S once, or twice through the transpose.
    axes *= singular_values ** (scaling - (1 if transposed is None else 2))

    vectors = np.zeros((_count_rows(slices), dimension_count), np.float32)
    batch_size = max(MAX_BATCH_VALUES // column_count, 1)
    for first_axis in range(0, len(singular_values), batch_size):
        batch = np.ascontiguousarray(axes[:, first_axis : first_axis + batch_size])
        projection = batch if transposed is None else transposed @ batch
        columns = slice(first_axis, first_axis + batch.shape[1])
        first_row = 0
        for block in map_in_threads(methodcaller("dot", projection), slices):
            vectors[first_row : first_row + len(block), columns] = block
            first_row += len(block)
    return vectors


def compute_principal_axes(
    slices: Sequence[Matrix], dimension_count: int
) -> tuple[Vectors, Vectors]:
    """Return the leading right singular vectors (n_columns, k) and singular values (k,).

    k is `dimension_count`, or the rank of the stacked `slices` if that is lower. The method is
    subspace iteration on the Gram matrix, then a Nyström approximation, which needs no extra pass.
    """
    column_count = slices[0].shape[1]
    subspace_size = min(dimension_count + OVERSAMPLING, column_count)
    image = np.random.default_rng(0).standard_normal((column_count, subspace_size), np.float32)
    for _ in range(ITERATION_COUNT):
        basis = _orthonormalize_columns(image)[0]
        image = np.zeros_like(basis)
        for product in map_in_threads(partial(_multiply_by_gram_matrix, basis), slices):
            image += product
    eigenvalues, eigenvectors = _compute_eigenpairs(basis.T @ image, EIGENVALUE_TOLERANCE)
    whitening = (eigenvectors / np.sqrt(eigenvalues)).astype(np.float32)
    axes, singular_values = _orthonormalize_columns(image @ whitening)
    return axes[:, :dimension_count], singular_values[:dimension_count]


def _count_rows(slices: Sequence[Matrix]) -> int:
    return sum(rows.shape[0] for rows in slices)


def _multiply_by_gram_matrix(basis: Vectors, rows: Matrix) -> Vectors:
    return np.asarray(rows.T @ (rows @ basis))


def _compute_eigenpairs(symmetric_matrix: Any, tolerance: float) -> tuple[Any, Any]:
    """Return the eigenvalues above the relative `tolerance`, descending, and their vectors."""
    eigenvalues, eigenvectors = np.linalg.eigh(symmetric_matrix.astype(np.float64))
    indexes = np.flatnonzero(eigenvalues > tolerance * eigenvalues.max(initial=0))[::-1]
    return eigenvalues[indexes], eigenvectors[:, indexes]


def _orthonormalize_columns(tall_matrix: Vectors) -> tuple[Vectors, Vectors]:
    """Return the left singular vectors and singular values, several times faster than QR."""
    matrix = tall_matrix.astype(np.float64)
    eigenvalues, eigenvectors = _compute_eigenpairs(matrix.T @ matrix, EIGENVALUE_TOLERANCE**2)
    singular_values = np.sqrt(eigenvalues)
    left_vectors = matrix @ (eigenvectors / singular_values)
    return left_vectors.astype(np.float32), singular_values.astype(np.float32)
