"""Construction of and row-wise operations on float32 SciPy CSR matrices."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Sized
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from .arrays import BoolArray, Matrix, scale_rows

DenseMatrix = NDArray[np.float32]
IndexArray = NDArray[np.intp]
SparseMatrix = Any
"""A `csr_array`. SciPy ships no type annotations."""

PROBABILITY_EPSILON = 1e-6


def build_from_entries(
    rows: ArrayLike, columns: ArrayLike, values: ArrayLike, shape: tuple[int, ...]
) -> SparseMatrix:
    """Build a matrix of `shape` from coordinates (n_entries,). Duplicate entries are summed.

    `values` may be a scalar.
    """
    rows = np.asarray(rows, np.int32)
    columns = np.asarray(columns, np.int32)
    values = np.broadcast_to(np.asarray(values, np.float32), rows.shape)
    return sparse.csr_array((values, (rows, columns)), shape)


def build_one_hot(columns: ArrayLike, column_count: int) -> SparseMatrix:
    """One-hot encode `columns` (n_rows,). A negative index gives an empty row."""
    columns = np.asarray(columns, np.intp)
    rows = np.flatnonzero(columns >= 0)
    return build_from_entries(rows, columns[rows], 1, shape=(len(columns), column_count))


def build_count_matrix(rows: Iterable[Iterable[Hashable]]) -> tuple[SparseMatrix, list[Any]]:
    """Return the count of each key in each of `rows` (n_rows, n_keys), and the column keys."""
    key_lists = [list(row) for row in rows]
    columns, keys = _encode_keys(key_lists)
    shape = len(key_lists), len(keys)
    return build_from_entries(_repeat_row_indexes(key_lists), columns, 1, shape=shape), keys


def build_weight_matrix(rows: Sequence[Mapping[Any, float]]) -> tuple[SparseMatrix, list[Any]]:
    """Return the weight of each key in each of `rows` (n_rows, n_keys), and the column keys."""
    columns, keys = _encode_keys(rows)
    weights = [weight for row in rows for weight in row.values()]
    shape = len(rows), len(keys)
    return build_from_entries(_repeat_row_indexes(rows), columns, weights, shape=shape), keys


def build_from_row_mappings(rows: Iterable[Mapping[int, float]], column_count: int) -> SparseMatrix:
    """Build a matrix (n_rows, column_count) from `rows` that map column indexes to values."""
    rows = list(rows)
    columns = list(chain.from_iterable(rows))
    values = [value for row in rows for value in row.values()]
    shape = len(rows), column_count
    return build_from_entries(_repeat_row_indexes(rows), columns, values, shape=shape)


def _encode_keys(rows: Iterable[Iterable[Hashable]]) -> tuple[list[int], list[Any]]:
    """Return the column of each key of `rows`, and the distinct keys by first occurrence."""
    keys = list(chain.from_iterable(rows))
    column_by_key = {key: column for column, key in enumerate(dict.fromkeys(keys))}
    return [column_by_key[key] for key in keys], list(column_by_key)


def _repeat_row_indexes(rows: Sequence[Sized]) -> IndexArray:
    """Return each row's index, repeated once per item of that row."""
    return np.repeat(np.arange(len(rows)), np.array([len(row) for row in rows], np.intp))


def to_dense(matrix: Matrix) -> DenseMatrix:
    """Return `matrix` as a NumPy array. A dense one is not copied."""
    dense: DenseMatrix = matrix.toarray() if sparse.issparse(matrix) else matrix
    return dense


def get_row_indexes(matrix: SparseMatrix) -> IndexArray:
    """Return the row index of each stored entry of `matrix`, shape (nnz,)."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def get_row_positions(matrix: SparseMatrix) -> IndexArray:
    """Return the 0-based position of each stored entry within its row, shape (nnz,)."""
    row_starts: IndexArray = matrix.indptr[get_row_indexes(matrix)]
    return np.arange(len(row_starts)) - row_starts


def replace_values(matrix: SparseMatrix, values: ArrayLike) -> SparseMatrix:
    """Return a matrix with the sparsity pattern of `matrix` and the data `values` (nnz,)."""
    data = np.asarray(values, np.float32)
    return sparse.csr_array((data, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)


def filter_entries(matrix: SparseMatrix, mask: BoolArray) -> SparseMatrix:
    """Return the stored entries of `matrix` for which `mask` (nnz,) is true."""
    cumulative_counts = np.concatenate([[0], np.cumsum(mask)])
    indptr = cumulative_counts[matrix.indptr].astype(matrix.indptr.dtype)
    return sparse.csr_array((matrix.data[mask], matrix.indices[mask], indptr), matrix.shape)


def prune_below(matrix: SparseMatrix, threshold: float) -> SparseMatrix:
    """Return `matrix` without the stored entries that are less than `threshold`."""
    matrix = matrix.tocsr()
    return filter_entries(matrix, matrix.data >= threshold)


def select_top_k(matrix: SparseMatrix, count: int) -> SparseMatrix:
    """Keep the `count` largest entries of each row, stored in descending order.

    Ties are broken by column index.
    """
    matrix = matrix.tocsr().sorted_indices()
    order = np.lexsort((-matrix.data, get_row_indexes(matrix)))
    ranked = sparse.csr_array(
        (matrix.data[order], matrix.indices[order], matrix.indptr), matrix.shape
    )
    return filter_entries(ranked, get_row_positions(ranked) < count)


def clip_to_one(matrix: SparseMatrix) -> SparseMatrix:
    """Return `matrix` with its values capped at 1."""
    matrix = matrix.tocsr()
    return replace_values(matrix, np.minimum(matrix.data, 1))


def normalize_l1(matrix: Matrix, smoothing: float = 1e-9) -> Matrix:
    """L1-normalize the rows of the non-negative `matrix`, adding `smoothing` to each row sum."""
    return scale_rows(matrix, 1 / (matrix.sum(axis=1) + smoothing))


def apply_tfidf(counts: SparseMatrix, documents: SparseMatrix) -> SparseMatrix:
    """Weight `counts` (n_rows, n_terms) by TF-IDF, with square-root term frequencies.

    The smoothed document frequencies come from `documents` (n_documents, n_terms).
    """
    document_frequencies = np.bincount(documents.indices, minlength=counts.shape[1])
    idf = np.log((documents.shape[0] + 2) / (document_frequencies + 1))
    counts = counts.tocsr()
    return replace_values(counts, np.sqrt(counts.data) * idf[counts.indices])


def compute_logit(probability: Any) -> Any:
    """Return the log-odds of `probability`, a scalar or an array, clipped to be finite."""
    probability = np.clip(probability, PROBABILITY_EPSILON, 1 - PROBABILITY_EPSILON)
    return np.log(probability / (1 - probability))
