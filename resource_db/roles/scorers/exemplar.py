"""`knnf`, `dd` and `kgcm`: the exemplar models of Vandekerckhove, Sandra and Daelemans (2009)."""

from concurrent.futures import ThreadPoolExecutor
from os import cpu_count

import numpy as np

from ...ml.arrays import Float64Array, sum_rows_by_group
from ..exemplar_matrix import PairQueries, RoleScores
from ..similarity import load_similarity, select_similarity_source
from .base import Scorer
from .factory import ScorerRequest
from .neighbor_search import Neighborhood

QUERY_BATCH_SIZE = 500
THREAD_COUNT = min(cpu_count() or 1, 4)
DEFAULT_PARAMETERS = {"knnf": (9, 0.0), "dd": (5, 12.0), "kgcm": (9, 12.0)}
"""Each model's k and alpha."""


class ExemplarScorer(Scorer):
    """Scores a pair by the role counts of its k nearest pairs in the memory."""

    def score_queries(self, queries: PairQueries) -> RoleScores:
        scoring = self.scoring
        default_k, default_alpha = DEFAULT_PARAMETERS[scoring.model]
        k = scoring.k or default_k
        alpha = default_alpha if scoring.alpha is None else scoring.alpha

        scores, radii = [], []
        for neighborhood in self.find_neighborhoods(queries, k):
            tie_weights = neighborhood.compute_tie_weights(k, all_ties=scoring.ties == "all")
            batch_scores = compute_preference(scoring.model, neighborhood, tie_weights, alpha)
            batch_radii = np.zeros(len(batch_scores))
            included_distances = neighborhood.distances * (tie_weights > 0)
            np.maximum.at(batch_radii, neighborhood.query_indexes, included_distances)
            scores.append(batch_scores)
            radii.append(batch_radii)
        return RoleScores(np.concatenate(scores), radii=np.concatenate(radii))

    def find_neighborhoods(self, queries: PairQueries, k: int) -> list[Neighborhood]:
        """Return the `k` nearest neighbors of each consecutive batch of `queries`."""
        index = self.index
        neighbors = self.rank_neighbors(queries)

        def search_batch(start: int) -> Neighborhood:
            batch = slice(start, start + QUERY_BATCH_SIZE)
            return index.find_neighborhood(
                neighbors,
                verb_rows=queries.verb_indexes[batch],
                noun_rows=queries.noun_indexes[batch],
                k=k,
                all_ties=self.scoring.ties == "all",
            )

        batch_starts = range(0, len(queries.verb_indexes), QUERY_BATCH_SIZE)
        with ThreadPoolExecutor(THREAD_COUNT) as executor:
            return list(executor.map(search_batch, batch_starts))


def compute_preference(
    model: str, neighborhood: Neighborhood, tie_weights: Float64Array, alpha: float
) -> Float64Array:
    """Return the preference strengths (n_queries, n_roles) of `model`: equations 4, 5 and 7.

    `tie_weights` (n_rows,) weight the rows of `neighborhood`, and `alpha` is the decay rate.
    """
    distances = neighborhood.distances
    if model == "kgcm":
        # The nearest distance cancels out in the normalization; subtracting it avoids underflow.
        distances = distances - distances[neighborhood.first_rows]
    weights = tie_weights if model == "knnf" else tie_weights * np.exp(-alpha * distances)
    query_indexes = neighborhood.query_indexes
    weighted_counts = neighborhood.role_counts * weights[:, None]
    strengths = sum_rows_by_group(query_indexes, weighted_counts, query_indexes[-1] + 1)
    return strengths if model == "dd" else strengths / strengths.sum(1, keepdims=True)


def create_scorer(request: ScorerRequest) -> Scorer:
    """Create the exemplar model of `request`."""
    memory = request.load_memory()
    source = select_similarity_source(request.store, request.scoring, memory.language)
    return ExemplarScorer(request.scoring, memory, load_similarity(request.store, source))
