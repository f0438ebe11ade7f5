"""The base class of the thematic fit models."""

from abc import ABC, abstractmethod

import numpy as np

from ...ml.arrays import Float64Array
from ..exemplar_matrix import ExemplarMatrix, PairQueries, RoleScores
from ..memory import list_attestations
from ..records import NearExemplar, Scoring
from ..similarity import WordSimilarity
from .neighbor_search import PairIndex, QueryNeighbors

MAX_EXPLAINED_PAIRS = 10
MIN_LEMMA_COUNT = 20
"""A form with this count in the memory is taken to be a lemma."""
LEMMA_COUNT_RATIO = 20
"""A form that is this many times rarer in the memory than its lemma is a tagging error."""


class Scorer(ABC):
    """A thematic fit model with the options `scoring`, over `memory` and `similarity`."""

    resource_names: str | None = None
    """The resources that the model uses, for `Score.used`."""
    missing_score_reason = "the memory has no filler of this role of the verb"
    """The `Score.reason` of a pair of in-vocabulary words that has no score."""

    def __init__(
        self, scoring: Scoring, memory: ExemplarMatrix, similarity: WordSimilarity
    ) -> None:
        self.scoring = scoring
        self.memory = memory
        self.similarity = similarity

    @abstractmethod
    def score_queries(self, queries: PairQueries) -> RoleScores:
        """Return the scores (n_pairs, n_roles) of `queries`, whose words are in the vocabulary."""

    @property
    def index(self) -> PairIndex:
        return self.memory.get_or_compute(PairIndex)

    def has_word(self, lemma: str, pos: str) -> bool:
        """Return whether the model's vocabulary has `lemma` with the part of speech `pos`."""
        return lemma in self.memory.get_word_index(pos) or self.similarity.has_word(lemma, pos)

    def count_word(self, lemma: str, pos: str) -> float:
        """Return the weighted count in the memory of `lemma` with `pos`, over all roles."""
        counts = self.memory.verb_counts if pos == "v" else self.memory.noun_counts
        index = self.memory.get_word_index(pos).get(lemma)
        return 0 if index is None else float(counts[index].sum())

    def resolve_lemma(self, form: str, pos: str, is_inflected: bool = False) -> str:
        """Return the word under which to score the normalized `form` of part of speech `pos`.

        A form that is also a lemma, such as `found` or `saw`, is kept unless `is_inflected`.
        """
        form_count = self.count_word(form, pos)
        is_lemma = form_count >= MIN_LEMMA_COUNT or (
            pos == "v" and self.similarity.is_lemma(form, pos)
        )
        if not form or (is_lemma and not is_inflected):
            return form
        from ...text.lemmatizer import lemmatize

        lemma = lemmatize(form, pos, self.memory.language)
        use_lemma = is_inflected or self.count_word(lemma, pos) >= LEMMA_COUNT_RATIO * form_count
        return lemma if use_lemma and self.has_word(lemma, pos) else form

    def rank_neighbors(self, queries: PairQueries) -> QueryNeighbors:
        """Return the neighbors in the memory of the verbs and nouns of `queries`."""
        return self.index.rank_neighbors(
            self.similarity.find_similar_words(queries.verbs, "v", self.memory),
            self.similarity.find_similar_words(queries.nouns, "n", self.memory),
        )

    def find_nearest_exemplars(
        self, distances: Float64Array, role_index: int, radius: float | None
    ) -> list[NearExemplar]:
        """Return the exemplars of `role_index` by ascending `distances` (n_pairs,), up to `radius`.

        Ties are ordered by descending count.
        """
        memory = self.memory
        counts = memory.counts[:, role_index]
        pairs = np.flatnonzero(distances < 1 if radius is None else distances <= radius)
        pairs = pairs[counts[pairs] > 0]
        if len(pairs) > MAX_EXPLAINED_PAIRS:
            cutoff = np.partition(distances[pairs], MAX_EXPLAINED_PAIRS)[MAX_EXPLAINED_PAIRS]
            pairs = pairs[distances[pairs] <= cutoff]
        pairs = pairs[np.lexsort((-counts[pairs], distances[pairs]))[:MAX_EXPLAINED_PAIRS]]

        rank_by_pair = {pair: rank for rank, pair in enumerate(pairs.tolist())}
        attestations = list_attestations(memory, pairs)
        attestations.sort(key=lambda attestation: rank_by_pair[attestation[0]])
        return [
            NearExemplar(
                verb=memory.verbs[memory.verb_indexes[pair]],
                role=memory.roles[role_index],
                noun=memory.nouns[memory.noun_indexes[pair]],
                distance=float(distances[pair]),
                count=count,
                source=memory.sources[source_index],
            )
            for pair, attested_role, source_index, count in attestations
            if attested_role == role_index
        ]
