"""The indexed words, senses and texts from which the feature sources are computed."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ....ml.sparse import SparseMatrix, build_from_entries, build_one_hot
from ....text.words import Word
from ....wordnet.synset_graph import SynsetGraph
from ...training_data import TrainingData
from .term_counts import TermCounts
from .thesaurus_index import ThesaurusIndex


class FeatureInputs:
    """Index the LUs' words followed by `words`, and their senses in `synsets`.

    Each word has at least one sense. A word that the wordnet lacks has a single pseudo-sense,
    which is a mixture of the synsets inferred for it.
    """

    def __init__(
        self, training_data: TrainingData, synsets: SynsetGraph, words: Sequence[Word]
    ) -> None:
        self.training_data = training_data
        self.synsets = synsets
        units = training_data.units
        self.words = list(dict.fromkeys([*(unit.word for unit in units), *words]))
        self.word_index = {word: index for index, word in enumerate(self.words)}
        self.frame_index = {frame.name: index for index, frame in enumerate(training_data.frames)}
        self.unit_word = np.array([self.word_index[unit.word] for unit in units], np.intp)
        self.unit_frame = np.array([self.frame_index[unit.frame] for unit in units], np.intp)
        self.membership = build_one_hot(self.unit_frame, len(self.frame_index))
        """Shape (n_units, n_frames)."""
        self.related_frames = self._build_frame_adjacency()
        """Shape (n_frames, n_frames), symmetric."""
        self.pos_codes = np.unique([word.pos for word in self.words], return_inverse=True)[1]
        self._index_senses()

    def _build_frame_adjacency(self) -> SparseMatrix:
        relations = self.training_data.relations
        parents = [self.frame_index[parent] for parent, _ in relations]
        children = [self.frame_index[child] for _, child in relations]
        frame_count = len(self.frame_index)
        adjacency = build_from_entries(parents, children, 1, (frame_count, frame_count))
        return (adjacency + adjacency.T).sign().tocsr()

    def _index_senses(self) -> None:
        sense_rows: list[int] = []
        synset_columns: list[int] = []
        mixture_weights: list[float] = []
        priors: list[float] = []
        sense_synset: list[int] = []
        word_starts = [0]
        for word in self.words:
            synset_priors = self.synsets.compute_sense_priors(word)
            mixtures = [{synset: 1.0} for synset in synset_priors]
            mixtures = mixtures or [self.synsets.infer_senses(word)]
            for row, mixture in enumerate(mixtures, word_starts[-1]):
                sense_rows += [row] * len(mixture)
                synset_columns += mixture
                mixture_weights += mixture.values()
            priors += synset_priors.values() or [1.0]
            sense_synset += synset_priors or [-1]
            word_starts.append(len(priors))
        sense_count = len(priors)
        self.sense_mixtures = build_from_entries(
            sense_rows, synset_columns, mixture_weights, (sense_count, len(self.synsets.synsets))
        )
        """Shape (n_senses, n_synsets)."""
        self.sense_synset = np.array(sense_synset, np.intp)
        """The synset of each sense, or -1 for a pseudo-sense."""
        self.sense_priors = sparse.csr_array(
            (np.array(priors, np.float32), np.arange(sense_count), word_starts),
            shape=(len(self.words), sense_count),
        )
        """Shape (n_words, n_senses)."""
        self.word_synsets = self.sense_priors @ self.sense_mixtures
        """Shape (n_words, n_synsets)."""

    @cached_property
    def is_capitalized_sense(self) -> NDArray[np.bool_]:
        """Whether each sense is spelled with a capital, as `Mar` and `Turkey` are."""
        flags: list[bool] = []
        for word in self.words:
            senses = self.synsets.senses.get(word, ())
            flags += [not sense.spelling.islower() for _, sense in senses] or [False]
        return np.array(flags)

    @cached_property
    def term_counts(self) -> TermCounts:
        return TermCounts(self.training_data, self.synsets, self.words, self.unit_word)

    @cached_property
    def thesaurus(self) -> ThesaurusIndex | None:
        thesaurus = self.training_data.thesaurus
        return ThesaurusIndex(thesaurus, self.words) if thesaurus else None

    def build_word_units(self) -> SparseMatrix:
        """Return the indicator matrix of each word's LUs, of shape (n_words, n_units)."""
        return build_one_hot(self.unit_word, len(self.words)).T.tocsr()

    def build_zero_vectors(self, row_count: int, dimension_count: int) -> SparseMatrix:
        """Return the vectors of LUs or frames in a view that cannot embed their definitions."""
        return build_from_entries([], [], 1, (row_count, dimension_count))
