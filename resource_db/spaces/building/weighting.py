"""Association measures, which convert co-occurrence counts to weights.

Each measure takes the same arguments: `pair_counts`, `word_counts` and `context_counts` are the
joint and marginal counts of each nonzero cell, of shape (n_cells,), and `total` is their sum over
the matrix. It returns weights of shape (n_cells,).
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...ml.arrays import Matrix
from ..records import AssociationMeasure

PPMI_CONTEXT_EXPONENT = 0.75
"""The exponent of context distribution smoothing."""
# These bounds keep the logarithm of an empty cell finite; its count of 0 then cancels it.
MIN_EXPECTED_COUNT = 1e-12
MIN_RELATIVE_DEVIATION = 1e-7 - 1

type Array = NDArray[Any]


def apply_weighting(
    blocks: Sequence[Matrix], marginal_masks: Sequence[Array], measure: AssociationMeasure
) -> None:
    """Replace the counts in `blocks`, the CSR row blocks of one matrix, with `measure`'s weights.

    `marginal_masks` selects each block's rows that contribute to the context totals. The other
    rows repeat a lemma's occurrences under a part of speech or in a phrase.
    """
    if measure is AssociationMeasure.tfidf:
        _apply_tfidf(blocks, marginal_masks)
        return
    context_totals = _sum_columns(blocks, marginal_masks)
    if measure is AssociationMeasure.ppmi:
        context_totals **= PPMI_CONTEXT_EXPONENT
    total = float(context_totals.sum())
    context_counts = context_totals.astype(np.float32)
    compute_weights = _MEASURE_FUNCTIONS[measure]
    for block in blocks:
        word_counts = np.repeat(block.sum(axis=1), np.diff(block.indptr))
        block.data[:] = compute_weights(
            block.data, word_counts, context_counts[block.indices], total
        )
        block.eliminate_zeros()


def compute_conditional_probability(
    pair_counts: Array, word_counts: Array, context_counts: Array, total: float
) -> Array:
    """Return P(context | word)."""
    return np.asarray(pair_counts / word_counts)


def compute_pmi(
    pair_counts: Array, word_counts: Array, context_counts: Array, total: float
) -> Array:
    """Return the pointwise mutual information (PMI), in nats."""
    return np.asarray(np.log(pair_counts / word_counts * (total / context_counts)))


def compute_positive_pmi(
    pair_counts: Array, word_counts: Array, context_counts: Array, total: float
) -> Array:
    """Return the PMI, with negative values clipped to 0."""
    return np.asarray(np.maximum(compute_pmi(pair_counts, word_counts, context_counts, total), 0))


def compute_corrected_pmi(
    pair_counts: Array, word_counts: Array, context_counts: Array, total: float
) -> Array:
    """Return the PMI with Pantel and Ravichandran's discount for rare events."""
    pmi = compute_pmi(pair_counts, word_counts, context_counts, total)
    min_counts = np.minimum(word_counts, context_counts)
    return np.asarray(pmi * pair_counts / (pair_counts + 1) * min_counts / (min_counts + 1))


def compute_log_likelihood(
    pair_counts: Array, word_counts: Array, context_counts: Array, total: float
) -> Array:
    """Return Dunning's G², or 0 for a pair that is no more frequent than expected."""
    expected = word_counts * (context_counts / total)
    excess = pair_counts - expected
    # Every cell of the 2x2 table deviates from its expectation by the same amount. Taking log1p
    # of the relative deviation keeps the large cells precise in float32.
    cells = [
        (expected, excess),
        (word_counts - expected, -excess),
        (context_counts - expected, -excess),
        (total - word_counts - context_counts + expected, excess),
    ]
    log_ratio = np.zeros_like(pair_counts)
    for cell_expected, deviation in cells:
        relative_deviation = deviation / np.maximum(cell_expected, MIN_EXPECTED_COUNT)
        log_quotient = np.log1p(np.maximum(relative_deviation, MIN_RELATIVE_DEVIATION))
        log_ratio += (cell_expected + deviation) * log_quotient
    return np.asarray(np.maximum(2 * log_ratio, 0) * (excess > 0))


def compute_damped_log_likelihood(
    pair_counts: Array, word_counts: Array, context_counts: Array, total: float
) -> Array:
    """Return log(1 + G²)."""
    return np.log1p(compute_log_likelihood(pair_counts, word_counts, context_counts, total))


_MEASURE_FUNCTIONS: dict[AssociationMeasure, Callable[[Array, Array, Array, float], Array]] = {
    AssociationMeasure.prob: compute_conditional_probability,
    AssociationMeasure.pmi: compute_pmi,
    AssociationMeasure.ppmi: compute_positive_pmi,
    AssociationMeasure.cpmi: compute_corrected_pmi,
    AssociationMeasure.llr: compute_damped_log_likelihood,
}


def _apply_tfidf(blocks: Sequence[Matrix], marginal_masks: Sequence[Array]) -> None:
    """Apply sublinear tf-idf to a word-by-document matrix, and L2-normalize its columns."""
    document_count = blocks[0].shape[1]
    for block in blocks:
        document_frequencies = np.diff(block.indptr)
        idf = np.log((document_count + 1) / np.maximum(document_frequencies, 1)).astype(np.float32)
        block.data = (1 + np.log(block.data)) * np.repeat(idf, document_frequencies)
    # Without the normalization, long documents would dominate.
    squared_norms = _sum_columns(blocks, marginal_masks, square=True)
    document_norms = np.sqrt(squared_norms).astype(np.float32)
    for block in blocks:
        block.data /= document_norms[block.indices]


def _sum_columns(
    blocks: Sequence[Matrix], row_masks: Sequence[Array], square: bool = False
) -> NDArray[np.float64]:
    """Return the column sums over the masked rows, with 1 in place of 0 to allow division."""
    totals = np.zeros(blocks[0].shape[1])
    for block, mask in zip(blocks, row_masks, strict=True):
        totals += mask.astype(np.float64) @ (block.power(2) if square else block)
    totals[totals == 0] = 1
    return totals
