"""`resnik`: selectional association with WordNet classes, a baseline of the 2009 paper."""

import numpy as np

from ...ml.arrays import Float64Array
from ..exemplar_matrix import PairQueries, RoleScores
from .base import Scorer
from .factory import ScorerRequest
from .taxonomy import TaxonomyScorer, load_taxonomy

_MIN_PREFERENCE_STRENGTH = 1e-12


class ResnikScorer(TaxonomyScorer):
    """Scores a noun by the highest association of the verb's role with one of its classes."""

    missing_score_reason = "the wordnet lacks the noun, or every filler of this role of the verb"

    def score_queries(self, queries: PairQueries) -> RoleScores:
        memory = self.memory
        scores = np.full(queries.role_mask.shape, np.nan)
        prior_counts = self.class_matrix.T @ memory.noun_counts
        for verb, pairs in queries.group_by_verb():
            fillers = memory.get_verb_slice(verb)
            filler_classes = self.class_matrix[memory.noun_indexes[fillers]]
            noun_classes = [
                self.taxonomy.get_classes(queries.nouns[index])
                for index in queries.noun_indexes[pairs]
            ]
            for role in np.flatnonzero(queries.role_mask[pairs].any(0)):
                class_counts = filler_classes.T @ memory.counts[fillers, role]
                if not class_counts.any():
                    continue
                association = compute_selectional_association(class_counts, prior_counts[:, role])
                scores[pairs, role] = [
                    association[classes].max() if classes else np.nan for classes in noun_classes
                ]
        return RoleScores(scores)


def compute_selectional_association(
    class_counts: Float64Array, prior_counts: Float64Array
) -> Float64Array:
    """Return each class's fraction of the KL divergence of `class_counts` from `prior_counts`.

    All three arrays are (n_classes,).
    """
    observed_classes = np.flatnonzero(class_counts)
    probabilities = class_counts[observed_classes] / class_counts.sum()
    ratios = probabilities * prior_counts.sum() / prior_counts[observed_classes]
    terms = probabilities * np.log(ratios)
    association = np.zeros(len(class_counts))
    if (preference_strength := terms.sum()) > _MIN_PREFERENCE_STRENGTH:
        association[observed_classes] = terms / preference_strength
    return association


def create_scorer(request: ScorerRequest) -> Scorer:
    """Create the model over the memory of `request` and the wordnet of its language."""
    memory = request.load_memory()
    return ResnikScorer(request.scoring, memory, load_taxonomy(request.store, memory.language))
