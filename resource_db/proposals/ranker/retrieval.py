"""Retrieving a shortlist of frames for each word, and computing the features of each pair."""

from functools import reduce
from operator import matmul
from typing import NamedTuple

import numpy as np

from ...ml.arrays import Matrix
from ...ml.sparse import (
    DenseMatrix,
    IndexArray,
    SparseMatrix,
    compute_logit,
    get_row_indexes,
    normalize_l1,
    replace_values,
    to_dense,
)
from .config import RetrievalConfig
from .features.base import UnitLink
from .profiles import FrameProfile, FrameProfiles

_POS_CODES = {"n": 0, "a": 1, "v": 2}


class Shortlist(NamedTuple):
    """The retrieved frames of some words. Every array has the shape (n_words, shortlist_size)."""

    frames: IndexArray
    senses: IndexArray
    """The word's sense that fits the frame best."""
    nearest_units: IndexArray
    """The frame's LU that is most similar to the word, or -1."""
    prior_logits: DenseMatrix
    features: dict[str, DenseMatrix]


def retrieve_frames(
    profiles: FrameProfiles, words: IndexArray, config: RetrievalConfig
) -> Shortlist:
    """Return the best frames of `words`, which index the feature store of `profiles`."""
    return _WordBatch(profiles, words, config).build_shortlist()


class _WordBatch:
    def __init__(self, profiles: FrameProfiles, words: IndexArray, config: RetrievalConfig) -> None:
        self.profiles = profiles
        self.words = words
        self.config = config
        self.feature_store = store = profiles.feature_store
        priors = store.sense_priors[words]
        self.senses = priors.indices
        self.sense_priors = priors.data
        self.sense_starts = priors.indptr[:-1]
        self.sense_word = get_row_indexes(priors)
        mixtures = store.sense_mixtures[self.senses]
        self.sense_vectors = {
            name: profile.project_vectors(mixtures @ store.sense_views[name].items)
            for name, profile in profiles.sense_profiles.items()
        }
        self.word_vectors = {
            name: profile.project_vectors(store.word_views[name].items[words])
            for name, profile in profiles.word_profiles.items()
        }
        self.links = store.unit_links | store.synset_links
        self.unit_affinities = {
            name: link.word_terms[words] @ link.term_units
            for name, link in store.unit_links.items()
        }
        word_synsets = store.word_synsets[words].sqrt()
        for name, link in store.synset_links.items():
            reached_synsets = reduce(matmul, link.path, word_synsets)
            self.unit_affinities[name] = reached_synsets @ profiles.synset_units
        self.frame_affinities = {
            name: link.word_terms[words] @ link.term_frames
            for name, link in store.frame_links.items()
        }
        self.tags = {name: tag_set.word_tags[words] for name, tag_set in store.tag_sets.items()}
        self.features: dict[str, DenseMatrix] = {}

    def build_shortlist(self) -> Shortlist:
        profiles = self.profiles
        store = self.feature_store
        sense_cosines = {
            name: to_dense(vectors @ profiles.sense_profiles[name].centroids)
            for name, vectors in self.sense_vectors.items()
        }
        word_cosines = {
            name: to_dense(vectors @ profiles.word_profiles[name].centroids)
            for name, vectors in self.word_vectors.items()
        }
        sense_scores = np.zeros((len(self.senses), len(profiles.frame_sizes)), np.float32)
        for name, cosines in sense_cosines.items():
            sense_scores += store.sense_views[name].retrieval_weight * cosines
        scores = self._compute_retrieval_scores(sense_scores, word_cosines)
        self._select_frames(scores)

        self._add_with_margin("retrieval", self._take_shortlisted(scores))
        related_scores = normalize_l1(store.related_frames) @ scores.T
        self._add_with_margin("related frames", self._take_shortlisted(related_scores.T))
        best_senses = self._add_sense_features(sense_scores, sense_cosines)
        nearest_units = self._add_view_features(word_cosines, best_senses)
        self._add_link_features()
        self._add_tag_features()
        self._add_frame_and_word_features()
        return Shortlist(
            frames=self.frames,
            senses=self.senses[best_senses],
            nearest_units=nearest_units,
            prior_logits=self._compute_prior_logits(scores),
            features=self.features,
        )

    def _compute_retrieval_scores(
        self, sense_scores: DenseMatrix, word_cosines: dict[str, DenseMatrix]
    ) -> DenseMatrix:
        """Return the weighted sum of all sources' scores, of shape (n_words, n_frames)."""
        store = self.feature_store
        log_priors = self.config.sense_prior_weight * np.log(self.sense_priors)
        scores = self._compute_max_over_senses(sense_scores + log_priors[:, None])
        for name, cosines in word_cosines.items():
            scores += store.word_views[name].retrieval_weight * cosines
        unit_scores = sum(
            link.retrieval_weight * self.unit_affinities[name]
            for name, link in self.links.items()
            if link.retrieval_weight
        )
        link_scores = unit_scores @ self.profiles.membership
        link_scores += sum(
            link.retrieval_weight * self.frame_affinities[name]
            for name, link in store.frame_links.items()
        )
        limit = self.config.max_link_score
        scores += to_dense(replace_values(link_scores, limit * np.tanh(link_scores.data / limit)))
        for name, tag_set in store.tag_sets.items():
            if tag_set.retrieval_weight:
                match_counts = to_dense(self.tags[name] @ self.profiles.tag_counts[name])
                scores += tag_set.retrieval_weight * np.log1p(match_counts)
        scores[:, ~self.profiles.frame_mask] = 0
        return scores

    def _select_frames(self, scores: DenseMatrix) -> None:
        """Set `frames` to the shortlist, and `frame_ranks` to each frame's rank in it or -1."""
        size = min(self.config.shortlist_size, scores.shape[1])
        top_frames = np.argpartition(-scores, size - 1, axis=1)[:, :size]
        order = np.argsort(-np.take_along_axis(scores, top_frames, axis=1))
        self.frames = np.take_along_axis(top_frames, order, axis=1)
        self.frame_ranks = np.full(scores.shape, -1, np.int8)
        ranks = np.arange(size, dtype=np.int8)[None]
        np.put_along_axis(self.frame_ranks, self.frames, ranks, axis=1)

    def _compute_prior_logits(self, scores: DenseMatrix) -> DenseMatrix:
        config = self.config
        shifted_scores = self._take_shortlisted(scores) - config.score_offset
        odds = np.exp(config.inverse_temperature * shifted_scores, dtype=np.float64)
        probabilities = config.max_probability * normalize_l1(odds, 1)
        logits: DenseMatrix = compute_logit(probabilities).astype(np.float32)
        return logits

    def _compute_max_over_senses(self, values: DenseMatrix) -> DenseMatrix:
        """Reduce sense rows to word rows. `np.maximum.reduceat` is far slower."""
        maxima: DenseMatrix = values[self.sense_starts]
        sense_counts = np.diff(self.sense_starts, append=len(values))
        for offset in range(1, sense_counts.max()):
            rows = np.flatnonzero(sense_counts > offset)
            maxima[rows] = np.maximum(maxima[rows], values[self.sense_starts[rows] + offset])
        return maxima

    def _take_shortlisted(self, values: Matrix) -> DenseMatrix:
        return np.take_along_axis(to_dense(values), self.frames, axis=1)

    def _add_with_margin(self, name: str, values: DenseMatrix) -> None:
        """Add a feature, and its margin over the best of the word's other frames."""
        top_two = np.sort(values, axis=1)[:, -2:]
        best_other = np.where(values < top_two[:, -1:], top_two[:, -1:], top_two[:, :1])
        self.features[name] = values
        self.features[f"{name} lead"] = values - best_other

    def _add_sense_features(
        self, sense_scores: DenseMatrix, sense_cosines: dict[str, DenseMatrix]
    ) -> IndexArray:
        """Add the features of the word's senses, and return each frame's best sense row."""
        frames = self.frames[self.sense_word]
        priors = self.sense_priors[:, None]
        scores = np.take_along_axis(sense_scores, frames, axis=1)
        # Each sense distributes one vote over all frames, by a softmax.
        votes = np.exp(self.config.inverse_temperature * sense_scores)
        votes = np.take_along_axis(votes, frames, axis=1) / votes.sum(axis=1, keepdims=True)
        posteriors = scores + self.config.sense_prior_weight * np.log(priors)
        is_best = posteriors == self._compute_max_over_senses(posteriors)[self.sense_word]
        sense_rows = np.arange(len(sense_scores))[:, None]
        best_senses: IndexArray = np.maximum.reduceat(is_best * sense_rows, self.sense_starts)
        self._add_with_margin("sense", self._compute_max_over_senses(scores))
        self._add_with_margin("votes", np.add.reduceat(votes * priors, self.sense_starts))
        self._add_with_margin("best vote", self._compute_max_over_senses(votes))
        self.features["sense prior"] = self.sense_priors[best_senses]
        self.features["sense vote"] = np.take_along_axis(votes, best_senses, axis=0)
        term_scores = {
            f"{name} told": to_dense(self.sense_vectors[name] @ profile.term_fractions)
            for name, profile in self.profiles.sense_profiles.items()
            if profile.term_fractions is not None
        }
        for name, all_values in (sense_cosines | term_scores).items():
            values = np.take_along_axis(all_values, frames, axis=1)
            means = np.add.reduceat(values * priors, self.sense_starts)
            self._add_with_margin(name, np.take_along_axis(values, best_senses, axis=0))
            self._add_with_margin(f"{name} mean", means)
        return best_senses

    def _add_view_features(
        self, word_cosines: dict[str, DenseMatrix], best_senses: IndexArray
    ) -> IndexArray:
        """Add the word views' cosines and all nearest-LU features.

        Return the nearest LUs in the last sense view that has them, or else the first word view.
        """
        nearest_units = np.full(self.frames.shape, -1, np.intp)
        word_rows = np.arange(self.frames.size) // self.frames.shape[1]
        for name, cosines in reversed(word_cosines.items()):
            self._add_with_margin(name, self._take_shortlisted(cosines))
            if self.feature_store.word_views[name].has_nearest_unit:
                nearest_units = self._add_nearest_unit_features(
                    name,
                    vectors=self.word_vectors[name],
                    vector_rows=word_rows,
                    profile=self.profiles.word_profiles[name],
                )
        for name, vectors in self.sense_vectors.items():
            if self.feature_store.sense_views[name].has_nearest_unit:
                nearest_units = self._add_nearest_unit_features(
                    name,
                    vectors=vectors,
                    vector_rows=best_senses.ravel(),
                    profile=self.profiles.sense_profiles[name],
                )
        return nearest_units

    def _add_nearest_unit_features(
        self, name: str, *, vectors: DenseMatrix, vector_rows: IndexArray, profile: FrameProfile
    ) -> IndexArray:
        """Add the cosines to each frame's nearest LUs, and return the nearest LU."""
        shape = self.frames.shape
        frames = self.frames.ravel()
        maxima, same_pos_maxima, soft_maxima = np.zeros((3, len(frames)), np.float32)
        pair_pos = np.repeat(self.feature_store.pos_codes[self.words], shape[1])
        unit_pos = self.feature_store.pos_codes[self.feature_store.unit_word]
        nearest_units = np.full(len(frames), -1, np.intp)
        order = np.argsort(frames, kind="stable")
        distinct_frames, starts = np.unique(frames[order], return_index=True)
        inverse_temperature = self.config.nearest_inverse_temperature
        for frame, pairs in zip(distinct_frames, np.split(order, starts[1:]), strict=True):
            if len(units := self.profiles.frame_units[frame]):
                cosines = vectors[vector_rows[pairs]] @ profile.units[units].T
                nearest_units[pairs] = units[cosines.argmax(axis=1)]
                maxima[pairs] = cosines.max(axis=1)
                has_same_pos = pair_pos[pairs, None] == unit_pos[units]
                same_pos_maxima[pairs] = (cosines * has_same_pos).max(axis=1)
                soft_maxima[pairs] = np.log(np.exp(inverse_temperature * cosines).sum(axis=1))
        self._add_with_margin(f"{name} nearest", maxima.reshape(shape))
        self._add_with_margin(f"{name} nearest alike", same_pos_maxima.reshape(shape))
        self._add_with_margin(f"{name} near", soft_maxima.reshape(shape))
        return nearest_units.reshape(shape)

    def _add_link_features(self) -> None:
        frame_sizes = np.maximum(self.profiles.frame_sizes, 1)[self.frames]
        for name, link in self.links.items():
            is_squared = isinstance(link, UnitLink) and link.is_squared
            sums, maxima, totals = self._aggregate_by_frame(self.unit_affinities[name], is_squared)
            self.features[f"{name} most"] = maxima
            self.features[f"{name} share"] = sums / (totals[:, None] + self.config.link_smoothing)
            if link.has_density:
                self.features[f"{name} density"] = sums / frame_sizes
        for name, affinities in self.frame_affinities.items():
            self.features[name] = self._take_shortlisted(affinities)

    def _aggregate_by_frame(
        self, affinities: SparseMatrix, is_squared: bool
    ) -> tuple[DenseMatrix, DenseMatrix, DenseMatrix]:
        """Return the sum and maximum of `affinities` per shortlisted frame, and each word's sum."""
        values = affinities.data * self.profiles.unit_mask[affinities.indices]
        if is_squared:
            values = values * values
        words = get_row_indexes(affinities)
        ranks = self.frame_ranks[words, self.feature_store.unit_frame[affinities.indices]]
        is_shortlisted = ranks >= 0
        cells = words[is_shortlisted] * self.frames.shape[1] + ranks[is_shortlisted]
        sums, maxima = np.zeros((2, self.frames.size), np.float32)
        np.add.at(sums, cells, values[is_shortlisted])
        np.maximum.at(maxima, cells, values[is_shortlisted])
        totals = np.bincount(words, values, len(self.words)).astype(np.float32)
        return sums.reshape(self.frames.shape), maxima.reshape(self.frames.shape), totals

    def _add_tag_features(self) -> None:
        frame_sizes = np.maximum(self.profiles.frame_sizes, 1)[self.frames]
        for name, tags in self.tags.items():
            counts = self.profiles.tag_counts[name]
            self.features[f"{name} share"] = self._take_shortlisted(tags @ normalize_l1(counts, 1))
            if self.feature_store.tag_sets[name].has_density:
                match_counts = self._take_shortlisted(tags @ counts)
                self.features[f"{name} density"] = match_counts / frame_sizes

    def _add_frame_and_word_features(self) -> None:
        """Add the features that depend on the frame alone or on the word alone."""
        self.features["frame size"] = self.profiles.frame_sizes[self.frames]
        for name, profile in list(self.profiles.sense_profiles.items())[-1:]:
            self.features[f"{name} coherence"] = profile.coherence[self.frames]
        words = [self.feature_store.words[index] for index in self.words]
        is_wordnet_sense = self.feature_store.sense_synset[self.senses] >= 0
        word_features = {
            "senses": np.add.reduceat(is_wordnet_sense, self.sense_starts),
            "part of speech": [_POS_CODES.get(word.pos, len(_POS_CODES)) for word in words],
            "length": [word.lemma.count(" ") for word in words],
        }
        for name, values in word_features.items():
            column = np.asarray(values, np.float32)[:, None]
            self.features[name] = np.repeat(column, self.frames.shape[1], axis=1)
