"""Converting a ranking to candidate lists and word predictions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...ml.sparse import DenseMatrix, IndexArray
from ...text.spelling_variants import VariantFilter, generate_verb_forms
from ...text.words import Word
from ..candidate_lists import (
    MAX_FRAMES_PER_WORD,
    MAX_LIST_LENGTH,
    MIN_LIST_LENGTH,
    MIN_LISTED_PROBABILITY,
    build_candidate_list,
)
from ..records import RankedCandidate, WordPrediction
from .config import RANKER_CONFIG, RankerConfig
from .explanations import Explainer
from .features.store import FeatureStore
from .model import Ranking
from .word_similarity import compute_word_similarity

MIN_CAPITALIZED_UNITS = 2


@dataclass(frozen=True, kw_only=True)
class RankerPredictions:
    """A ranking, with `weight` and `frequency` (n_words,). A word of weight 0 is in no list."""

    feature_store: FeatureStore
    ranking: Ranking
    weight: DenseMatrix
    frequency: NDArray[np.int64]
    config: RankerConfig = RANKER_CONFIG

    def rank_candidates(self, frames: Collection[str] | None = None) -> list[RankedCandidate]:
        """Return the lists of `frames` (default: all), without names or variants of their LUs."""
        store = self.feature_store
        data = store.training_data
        frame_words: dict[str, set[Word]] = defaultdict(set)
        for unit in data.units:
            frame_words[unit.frame].add(unit.word)
        lu_words = {unit.word for unit in data.units}
        cell_word = np.repeat(self.ranking.words, self.ranking.frames.shape[1])
        probability = self.ranking.probability.ravel().astype(np.float64).round(4)
        score = (probability * self.weight[cell_word]).round(6)
        variant_filter = VariantFilter(data.language, store.synsets.find_spelling_variants)
        frame_cells = self._group_cells_by_frame(score, frame_words)
        candidates = []
        for frame, cells in zip(data.frames, frame_cells, strict=True):
            if frames is not None and frame.name not in frames:
                continue
            # Twice the minimum length leaves room for the variants that are filtered out below.
            is_leading = np.arange(len(cells)) < 2 * MIN_LIST_LENGTH
            is_probable = probability[cells] >= MIN_LISTED_PROBABILITY
            cells = cells[is_leading | is_probable][:MAX_LIST_LENGTH]
            verb_forms = generate_verb_forms(frame_words[frame.name], data.language)
            lemmas = (store.words[index].lemma for index in cell_word[cells].tolist())
            cells = cells[np.array([lemma not in verb_forms for lemma in lemmas], bool)]
            words = [store.words[index] for index in cell_word[cells].tolist()]
            distinct = list(variant_filter.find_distinct_indexes(words, frame_words[frame.name]))
            cells = cells[distinct]
            candidates += build_candidate_list(
                frame.name,
                words=[words[index] for index in distinct],
                probabilities=probability[cells].tolist(),
                scores=score[cells].tolist(),
                frequencies=self.frequency[cell_word[cells]].tolist(),
                lu_words=lu_words,
            )
        return candidates

    def _group_cells_by_frame(
        self, score: NDArray[np.float64], frame_words: dict[str, set[Word]]
    ) -> list[IndexArray]:
        """Return each frame's indexes into the flattened ranking, by descending `score`."""
        frames = self.feature_store.training_data.frames
        allows_capitals = np.array(
            [self._allows_capitalized(frame_words[frame.name]) for frame in frames], bool
        )
        cell_frame = self.ranking.frames.ravel()
        is_capitalized = self.feature_store.is_capitalized_sense[self.ranking.senses.ravel()]
        cells = np.flatnonzero((score > 0) & (allows_capitals[cell_frame] | ~is_capitalized))
        cells = cells[np.lexsort((-score[cells], cell_frame[cells]))]
        return np.split(cells, np.searchsorted(cell_frame[cells], np.arange(1, len(frames))))

    def _allows_capitalized(self, lu_words: set[Word]) -> bool:
        """Return whether a frame has LUs such as `Irish`. Elsewhere a capital marks a name."""
        count = len(lu_words & self.feature_store.synsets.capitalized_words)
        min_count = self.config.min_capitalized_fraction * len(lu_words)
        return count >= max(MIN_CAPITALIZED_UNITS, min_count)

    def iter_word_predictions(
        self, words: Iterable[Word] | None = None, candidates: Iterable[RankedCandidate] = ()
    ) -> Iterator[WordPrediction]:
        """Yield for `words` (default: all) their best frames and their frames in `candidates`."""
        ranking = self.ranking
        word_rows = self.word_rows
        frame_index = self.feature_store.frame_index
        pairs = [(word_rows[item.word], frame_index[item.frame]) for item in candidates]
        is_candidate = np.zeros((len(word_rows), len(frame_index)), bool)
        is_candidate[tuple(np.array(pairs, np.intp).reshape(-1, 2).T)] = True
        mask = np.take_along_axis(is_candidate, ranking.frames, axis=1)
        mask[:, :MAX_FRAMES_PER_WORD] = True
        mask &= ranking.probability > 0
        for word in word_rows if words is None else words:
            if (row := word_rows.get(word)) is None:
                continue
            word_index = int(ranking.words[row])
            similar_words = self._explainer.get_similar_words(word_index)
            yield WordPrediction(
                word=word,
                frequency=int(self.frequency[word_index]),
                weight=round(float(self.weight[word_index]), 6),
                frame_predictions=self._explainer.explain_frames(
                    ranking, row=row, ranks=mask[row].nonzero()[0], similar_words=similar_words
                ),
                similar_words=similar_words,
            )

    @cached_property
    def word_rows(self) -> dict[Word, int]:
        """Each ranked word's row in `ranking`."""
        words = self.feature_store.words
        return {words[index]: row for row, index in enumerate(self.ranking.words.tolist())}

    @cached_property
    def _explainer(self) -> Explainer:
        similarity = compute_word_similarity(self.feature_store, self.config.similarity)
        return Explainer(self.feature_store, similarity)
