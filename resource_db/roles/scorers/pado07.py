"""`pado07`: the similarity-based baseline of the 2009 paper, its equation 2."""

import numpy as np

from ...spaces.loading import find_syntax_space
from ..exemplar_matrix import PairQueries, RoleScores
from ..similarity import load_similarity, select_similarity_source
from .base import Scorer
from .factory import ScorerRequest

NOUN_BATCH_SIZE = 512


class Pado07Scorer(Scorer):
    """Scores a noun by its mean similarity to the observed fillers of the verb's role."""

    def score_queries(self, queries: PairQueries) -> RoleScores:
        memory = self.memory
        scores = np.full(queries.role_mask.shape, np.nan)
        for batch_pairs, batch in queries.batch_by_nouns(NOUN_BATCH_SIZE):
            similarities = self.similarity.compute_matrix(batch.nouns, "n", memory)
            for verb, pairs in batch.group_by_verb():
                fillers = memory.get_verb_slice(verb)
                counts = memory.counts[fillers]
                block = np.ix_(batch.noun_indexes[pairs], memory.noun_indexes[fillers])
                totals = counts.sum(0)
                weighted_sums = similarities[block] @ counts
                scores[batch_pairs[pairs]] = weighted_sums / np.where(totals > 0, totals, np.nan)
        return RoleScores(scores)


def create_scorer(request: ScorerRequest) -> Scorer:
    """Create the model, over a syntactic space unless `request` names a similarity source."""
    store, scoring = request.store, request.scoring
    memory = request.load_memory()
    source = None if scoring.names_similarity else find_syntax_space(store, memory.language)
    source = source or select_similarity_source(store, scoring, memory.language)
    return Pado07Scorer(scoring, memory, load_similarity(store, source))
