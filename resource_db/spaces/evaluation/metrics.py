"""The frameness test of Pennacchiotti et al. (2008): same-frame word pairs against controls."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...corpora.token_index import TokenIndex
from ...text.words import Word

CURVE_POINTS = 201
MAX_ENUMERATED_WORDS = 3000
"""Up to this vocabulary size, controls are drawn from an enumeration of all pairs."""
CONTROL_OVERSAMPLING = 3

type Pairs = NDArray[np.int64]
"""Indexes into `GoldPairs.words`, of shape (n_pairs, 2)."""


class RocResult(NamedTuple):
    """`curve` has the true-positive rate at CURVE_POINTS evenly spaced false-positive rates."""

    area: float
    best_accuracy: float
    precision: float
    curve: list[float]


class GoldPairs:
    """The word pairs that share a frame. Two words with the same lemma never form a pair.

    `frames` lists each frame's words. Only the frames marked in `is_scored` supply words and
    positive pairs, but a control pair shares none of the frames. `len()` counts positive pairs.
    """

    def __init__(self, frames: Sequence[Sequence[Word]], is_scored: Sequence[bool]) -> None:
        scored_frames = list(compress(frames, is_scored))
        self.words = sorted({word for words in scored_frames for word in words})
        _, self._lemma_ids = np.unique([word.lemma for word in self.words], return_inverse=True)
        self._positive_keys = self._encode_same_frame_pairs(scored_frames)
        self._related_keys = self._encode_same_frame_pairs(frames)

    def __len__(self) -> int:
        return len(self._positive_keys)

    def sample_pairs(self, is_covered: NDArray[np.bool_], seed: int) -> tuple[Pairs, Pairs]:
        """Return the positive pairs within the mask `is_covered`, and up to as many controls."""
        positives = self._decode_pairs(self._positive_keys)
        positives = positives[is_covered[positives].all(axis=1)]
        word_ids = np.flatnonzero(is_covered)
        rng = np.random.default_rng(seed)
        if len(word_ids) <= MAX_ENUMERATED_WORDS:
            candidate_keys = self._encode_all_pairs(word_ids)
        else:
            left, right = rng.choice(word_ids, (2, CONTROL_OVERSAMPLING * len(positives)))
            candidate_keys = np.unique(self._encode_pairs(left, right))
        unrelated_keys = candidate_keys[~np.isin(candidate_keys, self._related_keys)]
        control_keys = rng.permutation(unrelated_keys)[: len(positives)]
        return positives, self._decode_pairs(control_keys)

    def _encode_same_frame_pairs(self, frames: Sequence[Sequence[Word]]) -> NDArray[np.int64]:
        word_ids = {word: index for index, word in enumerate(self.words)}
        keys = [np.empty(0, np.int64)]
        for words in frames:
            member_ids = sorted({word_ids[word] for word in words if word in word_ids})
            keys.append(self._encode_all_pairs(np.array(member_ids, np.int64)))
        return np.unique(np.concatenate(keys))

    def _encode_all_pairs(self, word_ids: NDArray[np.int64]) -> NDArray[np.int64]:
        left, right = np.triu_indices(len(word_ids), k=1)
        return self._encode_pairs(word_ids[left], word_ids[right])

    def _encode_pairs(self, left: NDArray[np.int64], right: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return one integer key per unordered pair, omitting the pairs with a single lemma."""
        keys = np.minimum(left, right) * len(self.words) + np.maximum(left, right)
        return np.asarray(keys[self._lemma_ids[left] != self._lemma_ids[right]])

    def _decode_pairs(self, keys: NDArray[np.int64]) -> Pairs:
        return np.column_stack(np.divmod(keys, len(self.words)))


class DocumentPmi:
    """The hard baseline: the PMI of pairs of `words` over the documents in `index`.

    `is_covered`, of shape (n_words,), marks the words that occur.
    """

    def __init__(self, index: TokenIndex, words: Sequence[Word]) -> None:
        corpus = index.corpus
        token_documents = np.repeat(corpus.documents, corpus.lengths)
        word_documents = [np.unique(token_documents[index.find_spans(word)[0]]) for word in words]
        self._document_frequencies = np.array(list(map(len, word_documents)))
        columns = np.concatenate(word_documents)
        row_starts = np.append(0, self._document_frequencies.cumsum())
        self._incidence = sparse.csr_array((np.ones(len(columns), np.float32), columns, row_starts))
        self._document_count = len(np.unique(corpus.documents))
        self.is_covered = self._document_frequencies > 0

    def score_pairs(self, pairs: Pairs) -> NDArray[np.float64]:
        """Return the PMI of each of `pairs`, or -inf if its words share no document."""
        cooccurrences = (self._incidence @ self._incidence.T).tocsr()
        cooccurrences.sort_indices()
        joint_counts = cooccurrences[pairs[:, 0], pairs[:, 1]].astype(np.float64)
        marginal_products = self._document_frequencies[pairs].prod(axis=1)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(joint_counts * self._document_count / marginal_products))


def compute_roc(
    positive_scores: NDArray[Any], control_scores: NDArray[Any], top_count: int
) -> RocResult:
    """Return the ROC metrics of `positive_scores` against `control_scores`, both 1-D.

    The accuracy is balanced, and the precision is over the `top_count` highest scores. Tied pairs
    count as if in random order.
    """
    from sklearn.metrics import auc, roc_curve

    positive_count = len(positive_scores)
    control_count = len(control_scores)
    labels = np.repeat([1, 0], [positive_count, control_count])
    # scikit-learn rejects infinite scores, and dense ranks have the same order and ties.
    _, ranks = np.unique(np.append(positive_scores, control_scores), return_inverse=True)
    false_positive_rates, true_positive_rates, _ = roc_curve(labels, ranks, drop_intermediate=False)

    true_positives = np.rint(true_positive_rates * positive_count)
    predicted_positives = true_positives + np.rint(false_positive_rates * control_count)
    grid = np.linspace(0, 1, CURVE_POINTS)
    return RocResult(
        area=float(auc(false_positive_rates, true_positive_rates)),
        best_accuracy=float((true_positive_rates + 1 - false_positive_rates).max() / 2),
        precision=float(np.interp(top_count, predicted_positives, true_positives) / top_count),
        curve=np.interp(grid, false_positive_rates, true_positive_rates).tolist(),
    )


def compute_spearman(first_scores: NDArray[Any], second_scores: NDArray[Any]) -> float | None:
    """Return Spearman's correlation of two 1-D score arrays, or None if either is constant."""
    from scipy.stats import spearmanr

    if min(len(np.unique(first_scores)), len(np.unique(second_scores))) < 2:
        return None
    return float(spearmanr(first_scores, second_scores).statistic)
