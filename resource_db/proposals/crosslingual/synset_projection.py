"""Projecting the English LUs, and the target language's, onto the English wordnet's synsets."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from ...ml.arrays import scale_rows
from ...ml.sparse import (
    SparseMatrix,
    build_from_entries,
    build_from_row_mappings,
    build_one_hot,
    clip_to_one,
    get_row_indexes,
    normalize_l1,
    prune_below,
    replace_values,
)
from ...text.words import Word
from ...wordnet.synset_graph import SynsetGraph
from ..ranker.alignment import SenseAligner
from ..ranker.features.store import FeatureStore
from ..records import FrameProbabilities
from ..training_data import TrainingData, TrainingUnit
from .config import CROSSLINGUAL_CONFIG, ProjectionConfig


def build_membership_matrix(
    units: list[TrainingUnit], word_index: Mapping[Word, int], frame_index: Mapping[str, int]
) -> SparseMatrix:
    """Return the indicator matrix of `units`, of shape (n_words, n_frames)."""
    rows = [word_index[unit.word] for unit in units]
    columns = [frame_index[unit.frame] for unit in units]
    return clip_to_one(build_from_entries(rows, columns, 1, (len(word_index), len(frame_index))))


def build_probability_matrix(
    probabilities: FrameProbabilities, words: Iterable[Word], frame_index: Mapping[str, int]
) -> SparseMatrix:
    """Return the `probabilities` of `words` as a matrix of shape (n_words, n_frames)."""
    rows = (
        {
            frame_index[frame]: probability
            for frame, probability, _ in probabilities.get(word, ())
            if frame in frame_index
        }
        for word in words
    )
    return build_from_row_mappings(rows, len(frame_index))


class EnglishProjection:
    """The `english` lexicon and its run's `probabilities`, over the frames of `frame_index`."""

    def __init__(
        self,
        english: TrainingData,
        probabilities: FrameProbabilities,
        frame_index: Mapping[str, int],
        *,
        config: ProjectionConfig = CROSSLINGUAL_CONFIG.projection,
    ) -> None:
        self._english = english
        self._probabilities = probabilities
        self._frame_index = frame_index
        self._config = config
        self.units = [unit for unit in english.units if unit.frame in frame_index]
        self.synsets = SynsetGraph(english.wordnet)
        self.lu_words = dict.fromkeys(unit.word for unit in self.units)
        self.words = list(dict.fromkeys([*self.lu_words, *probabilities, *self.synsets.senses]))
        self.word_index = {word: index for index, word in enumerate(self.words)}
        self.lu_frames = build_membership_matrix(self.units, self.word_index, frame_index)
        """Shape (n_words, n_frames). The rows of `lu_words` come first."""
        self.sense_priors = build_from_row_mappings(
            map(self.synsets.compute_sense_priors, self.words), len(self.synsets.synsets)
        )
        """Shape (n_words, n_synsets)."""
        self.unit_word = np.array([self.word_index[unit.word] for unit in self.units], np.intp)
        self.unit_frame = [frame_index[unit.frame] for unit in self.units]
        self.is_local_frame = ~np.isin(list(frame_index), [frame.name for frame in english.frames])
        """Whether each frame exists only in the target language."""

    @cached_property
    def word_frames(self) -> SparseMatrix:
        """The LUs plus the English run's probabilities, of shape (n_words, n_frames)."""
        predicted = build_probability_matrix(self._probabilities, self.words, self._frame_index)
        return clip_to_one(self.lu_frames + predicted)

    @cached_property
    def unit_synsets(self) -> SparseMatrix:
        """Each LU's aligned senses, of shape (n_units, n_synsets)."""
        if not (self.synsets.synsets and self.units):
            return build_from_entries([], [], 1, (len(self.units), len(self.synsets.synsets)))
        feature_store = FeatureStore(replace(self._english, units=self.units), self.synsets, [])
        alignment = SenseAligner(feature_store).align_units(np.ones(len(self.units), bool))
        return alignment @ feature_store.sense_mixtures

    @cached_property
    def synset_evidence(self) -> dict[str, SparseMatrix]:
        """Matrices in [0, 1] of shape (n_synsets, n_frames), by field of `EvidenceWeights`."""
        config = self._config
        membership = build_one_hot(self.unit_frame, len(self._frame_index))
        aligned = clip_to_one(self.unit_synsets.T @ membership)
        synset_words = normalize_l1(self.sense_priors.T, config.member_smoothing)
        evidence = {"aligned": aligned, "members": synset_words @ self.lu_frames}
        predicted = synset_words @ (self.word_frames - self.lu_frames)
        evidence["predicted"] = prune_below(predicted, config.min_evidence)
        evidence["predicted_sense"] = self._project_predicted_senses()
        evidence["neighbors"] = self._propagate_to_neighbors(aligned)
        inherited = normalize_l1(self.synsets.ancestors @ aligned, config.ancestor_smoothing)
        evidence["ancestors"] = prune_below(inherited, config.min_evidence)
        return evidence

    def project_local_units(
        self, word_synsets: SparseMatrix, lu_frames: SparseMatrix
    ) -> SparseMatrix:
        """Return the evidence (n_synsets, n_frames) from the target language's own LUs.

        `word_synsets` has the shape (n_words, n_synsets), and `lu_frames` (n_words, n_frames).
        """
        config = self._config
        membership = build_one_hot(lu_frames.indices, lu_frames.shape[1])
        english_frames = sum(self.synset_evidence.values()) / config.english_evidence_divisor
        english_frames = clip_to_one(prune_below(english_frames, config.min_english_evidence))
        sense_options = word_synsets[get_row_indexes(lu_frames)]
        unit_synsets = self._align_local_units(sense_options, lu_frames, english_frames)
        aligned = clip_to_one(unit_synsets.T @ membership)
        # A local frame inherits the synsets of the English frames on which its LUs agree.
        agreement = normalize_l1(membership.T @ (unit_synsets @ english_frames), 1).power(2)
        agreement = prune_below(scale_rows(agreement, self.is_local_frame), config.min_evidence)
        inherited = english_frames @ agreement.T
        neighbors = config.neighbor_weight * self._propagate_to_neighbors(aligned)
        return clip_to_one(aligned + neighbors + inherited)

    def _align_local_units(
        self, sense_options: SparseMatrix, lu_frames: SparseMatrix, english_frames: SparseMatrix
    ) -> SparseMatrix:
        """Reweight `sense_options` (n_units, n_synsets) by support from English and other LUs."""
        if not sense_options.nnz:
            return sense_options
        units = get_row_indexes(sense_options)
        synsets = sense_options.indices
        frames = lu_frames.indices[units]
        vectors = sparse.hstack([self.synsets.neighborhoods[synsets], english_frames[synsets]])
        vectors = vectors.tocsr()
        support = english_frames[synsets, frames]
        # Add the overlap with all LUs of the frame, and subtract that with the LU itself.
        for groups, sign in (frames, 1), (units, -1):
            group_members = build_one_hot(groups, int(groups.max()) + 1).T
            totals = (group_members @ scale_rows(vectors, sense_options.data)).tocsr()
            overlap = totals[groups[get_row_indexes(vectors)], vectors.indices] * vectors.data
            support += sign * replace_values(vectors, overlap).sum(axis=1)
        weights = sense_options.data * (self._config.support_smoothing + support) ** 2
        probabilities = normalize_l1(replace_values(sense_options, weights))
        return prune_below(probabilities, self._config.min_sense_probability)

    def _propagate_to_neighbors(self, synset_frames: SparseMatrix) -> SparseMatrix:
        """Return the fractions of `synset_frames` in each synset's neighborhood."""
        config = self._config
        neighborhoods = prune_below(self.synsets.neighborhoods.power(2), config.min_neighbor_weight)
        fractions = normalize_l1(neighborhoods @ synset_frames, config.neighbor_smoothing)
        return prune_below(fractions, config.min_evidence)

    def _project_predicted_senses(self) -> SparseMatrix:
        """Return each synset's highest probability per frame in the English run."""
        rows: list[dict[int, float]] = [{} for _ in self.synsets.synsets]
        for word, predictions in self._probabilities.items():
            senses = self.synsets.senses.get(word, ())
            rows_by_rank = {sense.rank: rows[synset] for synset, sense in senses}
            for frame, probability, sense_name in predictions:
                row = rows_by_rank.get(int(sense_name.rpartition(".")[2] or 0))
                if row is not None and (column := self._frame_index.get(frame)) is not None:
                    row[column] = max(probability, row.get(column, 0))
        return build_from_row_mappings(rows, len(self._frame_index))
