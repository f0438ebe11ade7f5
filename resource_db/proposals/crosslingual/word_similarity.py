"""Nearest neighbors of words: by character n-grams, by compound heads, and by vectors."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from ...ml.arrays import normalize_l2, scale_rows
from ...ml.sparse import (
    DenseMatrix,
    SparseMatrix,
    apply_tfidf,
    build_count_matrix,
    build_from_entries,
    build_from_row_mappings,
    filter_entries,
    normalize_l1,
    prune_below,
    replace_values,
    select_top_k,
)
from ...text.stemming import extract_character_ngrams
from ...text.words import Word
from ..training_data import TextEncoder
from .config import NeighborConfig

NEIGHBOR_COUNT = 12
WORD_BATCH_SIZE = 1000
# An n-gram that this many words share is an affix, and would only slow the search.
MAX_NGRAM_FREQUENCY = 400
MIN_COMPOUND_PART_LENGTH = 3
FULL_WEIGHT_HEAD_LENGTH = 6
MIN_COSINE = 1e-6
INVERSE_TEMPERATURE = 15
MEAN_SMOOTHING = 10


def compute_ngram_similarity(
    words: Sequence[Word], targets: Sequence[Word], config: NeighborConfig
) -> SparseMatrix:
    """Return the n-gram cosines of each word's nearest `targets`, as (n_words, n_targets)."""
    counts, _ = build_count_matrix(
        extract_character_ngrams(word.lemma, config.ngram_length) for word in [*targets, *words]
    )
    target_counts = counts[: len(targets)]
    vectors = normalize_l2(apply_tfidf(counts, target_counts))
    is_rare = np.bincount(target_counts.indices, minlength=counts.shape[1]) < MAX_NGRAM_FREQUENCY
    vectors = filter_entries(vectors, is_rare[vectors.indices])
    word_vectors = vectors[len(targets) :]
    target_columns = vectors[: len(targets)].T.tocsr()

    def compute_batch(rows: slice) -> SparseMatrix:
        cosines = prune_below(word_vectors[rows] @ target_columns, config.min_similarity)
        return select_top_k(cosines, NEIGHBOR_COUNT)

    return _stack_batches(compute_batch, len(words), len(targets))


def compute_compound_head_similarity(
    words: Sequence[Word], targets: Sequence[Word]
) -> SparseMatrix:
    """Link each word to the longest of `targets` that it ends in, as (n_words, n_targets).

    The weight grows linearly with that head's length, up to 1.
    """
    target_index = {word: index for index, word in enumerate(targets)}
    zero_weight_length = MIN_COMPOUND_PART_LENGTH - 1

    def find_head(word: Word) -> dict[int, float]:
        length = len(word.lemma)
        for start in range(MIN_COMPOUND_PART_LENGTH - 1, length - MIN_COMPOUND_PART_LENGTH + 1):
            if (index := target_index.get(Word(word.lemma[start:], word.pos))) is not None:
                excess = length - start - zero_weight_length
                return {index: min(excess / (FULL_WEIGHT_HEAD_LENGTH - zero_weight_length), 1)}
        return {}

    return build_from_row_mappings(map(find_head, words), len(targets))


def compute_vector_similarity(vectors: DenseMatrix, targets: DenseMatrix) -> SparseMatrix:
    """Return the cosines of each unit vector's nearest `targets`, as (n_vectors, n_targets)."""

    def compute_batch(rows: slice) -> SparseMatrix:
        return _select_top_entries(vectors[rows] @ targets.T)

    return _stack_batches(compute_batch, len(vectors), len(targets))


def compute_translation_similarity(
    encode: TextEncoder, words: Sequence[Word], english_words: Sequence[Word]
) -> SparseMatrix:
    """Return weights in [0, 1] of each word's nearest `english_words`, as (n_words, n_english)."""
    lemmas = [word.lemma for word in [*words, *english_words]]
    vectors, targets = np.split(encode(lemmas), [len(words)])
    mean = normalize_l1(np.ones((1, len(english_words)), np.float32)) @ targets
    cosines = compute_vector_similarity(normalize_l2(vectors - mean), normalize_l2(targets - mean))
    return replace_values(cosines, np.exp(INVERSE_TEMPERATURE * (cosines.data - 1)))


def center_vectors(vectors: DenseMatrix) -> DenseMatrix:
    """Subtract the mean from `vectors` (n_words, n_dims) and normalize. Zero rows stay zero."""
    has_vector = vectors.any(axis=1)
    mean = vectors.sum(axis=0) / (has_vector.sum() + MEAN_SMOOTHING)
    centered: DenseMatrix = normalize_l2(scale_rows(vectors - mean.astype(np.float32), has_vector))
    return centered


def _stack_batches(
    compute_batch: Callable[[slice], SparseMatrix], row_count: int, column_count: int
) -> SparseMatrix:
    starts = range(0, row_count, WORD_BATCH_SIZE)
    if batches := [compute_batch(slice(start, start + WORD_BATCH_SIZE)) for start in starts]:
        return sparse.vstack(batches, "csr")
    return build_from_entries([], [], 1, (0, column_count))


def _select_top_entries(scores: DenseMatrix) -> SparseMatrix:
    """Return the `NEIGHBOR_COUNT` largest positive entries of each row."""
    count = min(NEIGHBOR_COUNT, scores.shape[1])
    if not count:
        return build_from_entries([], [], 1, scores.shape)
    columns = np.argpartition(-scores, count - 1, axis=1)[:, :count]
    values = np.take_along_axis(scores, columns, axis=1)
    rows = np.repeat(np.arange(len(scores)), count)
    top_entries = build_from_entries(rows, columns.ravel(), values.ravel(), scores.shape)
    return prune_below(top_entries, MIN_COSINE)
