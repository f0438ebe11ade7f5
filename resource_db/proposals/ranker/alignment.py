"""Aligning each LU with the senses of its word."""

import numpy as np
from numpy.typing import NDArray

from ...ml.sparse import (
    DenseMatrix,
    SparseMatrix,
    build_from_entries,
    filter_entries,
    get_row_indexes,
    prune_below,
    replace_values,
)
from .config import RANKER_CONFIG, AlignmentConfig
from .features.store import FeatureStore


class SenseAligner:
    """Score each (LU, sense) pair by its prior, its gloss, and support from the frame's LUs."""

    def __init__(
        self, feature_store: FeatureStore, config: AlignmentConfig = RANKER_CONFIG.alignment
    ) -> None:
        self._config = config
        self._pairs = feature_store.sense_priors[feature_store.unit_word]
        self._pair_units = units = get_row_indexes(self._pairs)
        frames = feature_store.unit_frame[units]
        mixtures = feature_store.sense_mixtures[self._pairs.indices]
        self._base_scores = config.prior_weight * np.log(self._pairs.data)
        for view in feature_store.sense_views.values():
            if view.alignment_weight:
                definitions = view.units[units] + config.frame_text_weight * view.frames[frames]
                similarities = ((mixtures @ view.items) * definitions).sum(axis=1)
                self._base_scores += view.alignment_weight * similarities
        # Each frame gets its own copy of the synset columns, so that only its LUs can overlap.
        neighborhoods = (mixtures @ feature_store.synsets.neighborhoods).tocoo()
        frame_offsets = frames[neighborhoods.row].astype(np.int64) * neighborhoods.shape[1]
        column_keys, columns = np.unique(frame_offsets + neighborhoods.col, return_inverse=True)
        neighborhoods = build_from_entries(
            neighborhoods.row, columns, neighborhoods.data, (len(units), len(column_keys))
        )
        support = (neighborhoods @ neighborhoods.T).tocsr()
        words = feature_store.unit_word[units]
        is_other_word = words[get_row_indexes(support)] != words[support.indices]
        self._support = filter_entries(support, is_other_word)

    def align_units(self, unit_mask: NDArray[np.bool_]) -> SparseMatrix:
        """Return each LU's distribution over senses, of shape (n_units, n_senses).

        LUs outside `unit_mask` get empty rows and support no other LU.
        """
        config = self._config
        probabilities = self._compute_softmax(self._base_scores, unit_mask)
        for _ in range(config.iteration_count):
            support = np.log(config.support_smoothing + self._support @ probabilities)
            scores = self._base_scores + config.support_weight * support
            probabilities = self._compute_softmax(scores, unit_mask)
        return prune_below(replace_values(self._pairs, probabilities), config.min_probability)

    def _compute_softmax(self, scores: DenseMatrix, unit_mask: NDArray[np.bool_]) -> DenseMatrix:
        odds = np.exp(scores, dtype=np.float64)
        totals = np.bincount(self._pair_units, odds, len(unit_mask))[self._pair_units]
        return (odds / totals * unit_mask[self._pair_units]).astype(np.float32)
