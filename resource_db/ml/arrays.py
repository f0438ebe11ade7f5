"""Array types and row operations that import only NumPy."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Float64Array = NDArray[np.float64]
Float32Array = NDArray[np.float32]
Int64Array = NDArray[np.int64]
BoolArray = NDArray[np.bool_]
Vectors = NDArray[np.float32]
Matrix = Any
"""A float32 NumPy array or a SciPy CSR array."""

MIN_NORM = 1e-9


def sum_rows_by_group(groups: Int64Array, rows: Float64Array, group_count: int) -> Float64Array:
    """Sum `rows` (n_rows, n_columns) by `groups` (n_rows,) into (group_count, n_columns)."""
    column_count = rows.shape[1]
    flat_indexes = (groups[:, None] * column_count + np.arange(column_count)).ravel()
    sums = np.bincount(flat_indexes, weights=rows.ravel(), minlength=group_count * column_count)
    return sums.reshape(group_count, column_count).astype(float)


def concatenate_ranges(starts: Int64Array, sizes: Int64Array) -> Int64Array:
    """Concatenate `range(start, start + size)` for each pair of `starts` and `sizes`."""
    ends = np.cumsum(sizes)
    offsets: Int64Array = np.repeat(starts - ends + sizes, sizes)
    return offsets + np.arange(len(offsets))


def compute_row_norms(matrix: Matrix, *, keep_order: bool = False) -> Float32Array:
    """Return the L2 norm of each row of `matrix` (n_rows, n_columns), shape (n_rows,).

    The norms of a dense matrix have its dtype; those of a sparse matrix are float32. SciPy sorts
    a sparse matrix's entries in place, unless `keep_order` is true. A stored space's digest
    depends on their order.
    """
    dtype = None if isinstance(matrix, np.ndarray) else np.float32
    norms: Float32Array = np.sqrt(_sum_row_squares(matrix, keep_order), dtype=dtype)
    return norms


def _sum_row_squares(matrix: Matrix, keep_order: bool) -> Any:
    if isinstance(matrix, np.ndarray):
        return np.einsum("ij,ij->i", matrix, matrix)
    squares = matrix * matrix if keep_order else matrix.power(2)
    return squares.sum(axis=1)


def scale_rows(matrix: Matrix, factors: ArrayLike) -> Matrix:
    """Return a copy of `matrix` with each row multiplied by its item of `factors` (n_rows,)."""
    factors = np.asarray(factors, np.float32)
    if isinstance(matrix, np.ndarray):
        return matrix * factors[:, None]
    scaled = matrix.tocsr(copy=True)
    scaled.data = np.asarray(scaled.data * np.repeat(factors, np.diff(scaled.indptr)), np.float32)
    return scaled


def normalize_l2(matrix: Matrix, *, in_place: bool = False) -> Matrix:
    """L2-normalize the rows of `matrix` (n_rows, n_columns). Zero rows stay zero.

    `in_place` overwrites `matrix`, and divides by the norms where a copy is multiplied by their
    reciprocals. The two differ in the last bit, on which stored spaces and models depend.
    """
    if not in_place:
        return scale_rows(matrix, 1 / np.maximum(compute_row_norms(matrix), MIN_NORM))
    norms = np.asarray(np.sqrt(_sum_row_squares(matrix, keep_order=True)), np.float32)
    norms[norms == 0] = 1
    if isinstance(matrix, np.ndarray):
        matrix /= norms[:, None]
    else:
        matrix.data /= np.repeat(norms, np.diff(matrix.indptr))
    return matrix
