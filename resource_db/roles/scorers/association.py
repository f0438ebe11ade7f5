"""Features of a noun in a role, from a memory's counts smoothed over similar verbs and nouns.

Counts are log-scaled, and words are weighted by the inverse square root of their frequency, so
that neither a fixed expression nor a generic noun such as `thing` dominates.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ...ml.arrays import Float64Array, Int64Array, concatenate_ranges, sum_rows_by_group
from ..exemplar_matrix import ExemplarMatrix, PairQueries, SimilarWords

PAIR_BATCH_SIZE = 1024


@dataclass(frozen=True)
class AssociationConfig:
    """The parameters of the association features."""

    verb_neighbor_count: int = 100
    noun_neighbor_count: int = 200
    similarity_decay: float = 6.0
    """A neighbor's weight is `exp(similarity_decay * (similarity - 1))`."""
    max_mean_similarity: float = 0.1
    """The typical similarity of a word's neighbors in Lin's thesaurus."""
    min_same_frame_weight: float = 0.3
    """In a frame's memory, the minimum weight of any LU as a neighbor of another."""
    frequency_exponent: float = -0.5
    pseudocount: float = 0.0005
    """Added to both observed and expected weights."""
    resemblance_smoothing: float = 0.3
    """Added to a role's total weight, so that a role with few fillers has low resemblance."""


class SimilarityKernel(NamedTuple):
    """The weighted neighbors of query words. Both arrays are (n_words, n_neighbors)."""

    word_indexes: Int64Array
    weights: Float64Array

    @classmethod
    def from_similar_words(cls, similar_words: SimilarWords, neighbor_count: int) -> Self:
        """Take the `neighbor_count` nearest of `similar_words`, padding rows with zero weights."""
        row_sizes = np.minimum(np.diff(similar_words.row_starts), neighbor_count)
        entries = concatenate_ranges(similar_words.row_starts[:-1], row_sizes)
        mask = np.arange(neighbor_count) < row_sizes[:, None]
        word_indexes = np.zeros(mask.shape, np.int64)
        word_indexes[mask] = similar_words.word_indexes[entries]
        weights = np.zeros(mask.shape)
        weights[mask] = similar_words.similarities[entries]
        return cls(word_indexes, weights)

    def apply_decay(self, decay: float) -> SimilarityKernel:
        """Replace each nonzero weight with `exp(decay * (weight - 1))`."""
        weights = np.exp(decay * (self.weights - 1)) * (self.weights > 0)
        return SimilarityKernel(self.word_indexes, weights)

    def scale_by_word(self, factors: Float64Array) -> SimilarityKernel:
        """Multiply each neighbor's weight by its entry in `factors` (n_memory_words,)."""
        return SimilarityKernel(self.word_indexes, self.weights * factors[self.word_indexes])

    def limit_row_means(self, max_mean: float) -> SimilarityKernel:
        """Scale each row's nonzero weights below 1 down to a mean of at most `max_mean`."""
        neighbor_weights = self.weights * (self.weights < 1)
        means = neighbor_weights.sum(1) / np.maximum(np.count_nonzero(neighbor_weights, 1), 1)
        factors = max_mean / np.maximum(means, max_mean)
        weights = np.where(self.weights < 1, neighbor_weights * factors[:, None], 1)
        return SimilarityKernel(self.word_indexes, weights)

    def fill_empty_rows(self, fallback: SimilarityKernel) -> SimilarityKernel:
        """Take the row of `fallback` for each word that has no neighbor besides itself."""
        has_neighbors = self.weights[:, 1:2] > 0
        return SimilarityKernel(
            np.where(has_neighbors, self.word_indexes, fallback.word_indexes),
            np.where(has_neighbors, self.weights, fallback.weights),
        )

    def expand_to_vocabulary(self, word_count: int, min_weight: float) -> SimilarityKernel:
        """Make all `word_count` words of the memory neighbors, with at least `min_weight`."""
        weights = np.full((len(self.word_indexes), word_count), min_weight)
        rows = np.arange(len(weights))[:, None]
        np.maximum.at(weights, (rows, self.word_indexes), self.weights)
        return SimilarityKernel(np.broadcast_to(np.arange(word_count), weights.shape), weights)

    def compute_weighted_sums(
        self, table: Float64Array, rows: Int64Array | slice = slice(None)
    ) -> Float64Array:
        """Return for each of `rows` the weighted sum of its neighbors' rows in `table`.

        `table` is (n_memory_words, n_columns), and the result is (n_rows, n_columns).
        """
        return np.asarray((self.weights[rows, None] @ table.take(self.word_indexes[rows], 0))[:, 0])


class AssociationFeatures(NamedTuple):
    """Each array is (n_pairs, n_roles)."""

    association: Float64Array
    """Pointwise mutual information, shrunk toward 0 where counts are low."""
    resemblance: Float64Array
    """The square root of the noun's mean similarity to the role's fillers."""
    role_probability: Float64Array
    """P(role | verb)."""
    role_lift: Float64Array
    """P(role | noun) / P(role), over all verbs."""
    support: Float64Array
    """From 0 to 1. It is 0.5 where the observed or expected weight near the pair equals that of
    one occurrence of the pair itself."""


class AssociationModel:
    """The log-scaled counts and marginals of `memory`."""

    def __init__(self, memory: ExemplarMatrix) -> None:
        self._memory = memory
        log_counts = np.log1p(memory.counts)
        # A CSR matrix with a row for each verb and a column for each noun and role.
        pair_indexes, role_indexes = np.nonzero(log_counts)
        self._columns = memory.noun_indexes[pair_indexes] * len(memory.roles) + role_indexes
        self._log_counts = log_counts[pair_indexes, role_indexes]
        self._row_starts = np.searchsorted(
            memory.verb_indexes[pair_indexes], np.arange(len(memory.verbs) + 1)
        )
        self._verb_totals = sum_rows_by_group(memory.verb_indexes, log_counts, len(memory.verbs))
        self._noun_totals = sum_rows_by_group(memory.noun_indexes, log_counts, len(memory.nouns))
        self._noun_priors = (memory.noun_weights / memory.noun_weights.sum())[:, None]
        self._verb_frequencies = memory.verb_counts.sum(1)

    def compute_features(
        self,
        queries: PairQueries,
        *,
        similar_verbs: SimilarWords,
        similar_nouns: SimilarWords,
        taxonomic_nouns: SimilarWords,
        config: AssociationConfig,
    ) -> AssociationFeatures:
        """Return the features of `queries`, which must be sorted by verb.

        The counts are smoothed over `similar_verbs` and `similar_nouns`. Resemblance is measured
        with `taxonomic_nouns`, or with `similar_nouns` for a noun that has no neighbor there.
        """
        memory = self._memory
        verb_kernel = SimilarityKernel.from_similar_words(
            similar_verbs, config.verb_neighbor_count
        ).apply_decay(config.similarity_decay)
        if not memory.has_propbank_roles:
            verb_kernel = verb_kernel.expand_to_vocabulary(
                len(memory.verbs), config.min_same_frame_weight
            )
        noun_similarities = SimilarityKernel.from_similar_words(
            similar_nouns, config.noun_neighbor_count
        )
        noun_kernel = noun_similarities.apply_decay(config.similarity_decay)
        resemblance_kernel = (
            SimilarityKernel.from_similar_words(taxonomic_nouns, config.noun_neighbor_count)
            .fill_empty_rows(noun_similarities)
            .limit_row_means(config.max_mean_similarity)
        )
        exponent = config.frequency_exponent
        damped_verbs = verb_kernel.scale_by_word((1 + self._verb_frequencies) ** exponent)
        damped_nouns = noun_kernel.scale_by_word((1 + memory.noun_weights) ** exponent)

        observed, similarity_sums = self._sum_filler_weights(
            queries, damped_verbs, [damped_nouns, resemblance_kernel]
        )
        expected = self._compute_expected_weights(queries, damped_verbs, damped_nouns)
        association = np.log((observed + config.pseudocount) / (expected + config.pseudocount))

        role_totals = damped_verbs.compute_weighted_sums(self._verb_totals)[queries.verb_indexes]
        smoothed_totals = role_totals + config.pseudocount

        noun_totals = damped_nouns.compute_weighted_sums(self._noun_totals)
        role_priors = self._noun_totals.sum(0) / self._noun_totals.sum()
        expected_totals = noun_totals.sum(1, keepdims=True) * role_priors
        role_lift = (noun_totals + config.pseudocount) / (expected_totals + config.pseudocount)

        undamped_expected = self._compute_expected_weights(queries, verb_kernel, noun_kernel)
        evidence_weight = undamped_expected * np.exp(association.clip(0))
        return AssociationFeatures(
            association=association,
            resemblance=np.sqrt(similarity_sums / (role_totals + config.resemblance_smoothing)),
            role_probability=smoothed_totals / smoothed_totals.sum(1, keepdims=True),
            role_lift=role_lift[queries.noun_indexes],
            support=evidence_weight / (evidence_weight + np.log(2)),
        )

    def _sum_filler_weights(
        self,
        queries: PairQueries,
        verb_kernel: SimilarityKernel,
        noun_kernels: list[SimilarityKernel],
    ) -> Float64Array:
        """Return the smoothed log counts (n_noun_kernels, n_pairs, n_roles) of `queries`."""
        sums = np.zeros((len(noun_kernels), len(queries.verb_indexes), len(self._memory.roles)))
        for row in np.unique(queries.verb_indexes):
            profile = self._compute_profile(verb_kernel.word_indexes[row], verb_kernel.weights[row])
            start, stop = np.searchsorted(queries.verb_indexes, [row, row + 1])
            for batch_start in range(start, stop, PAIR_BATCH_SIZE):
                batch = slice(batch_start, min(batch_start + PAIR_BATCH_SIZE, stop))
                noun_rows = queries.noun_indexes[batch]
                for index, noun_kernel in enumerate(noun_kernels):
                    sums[index, batch] = noun_kernel.compute_weighted_sums(profile, noun_rows)
        return sums

    def _compute_profile(self, verb_indexes: Int64Array, weights: Float64Array) -> Float64Array:
        """Return the weighted sum (n_nouns, n_roles) of the log counts of `verb_indexes`."""
        noun_count, role_count = self._noun_totals.shape
        starts = self._row_starts[verb_indexes]
        sizes = (self._row_starts[verb_indexes + 1] - starts) * (weights > 0)
        entries = concatenate_ranges(starts, sizes)
        entry_weights = self._log_counts[entries] * np.repeat(weights, sizes)
        sums = np.bincount(self._columns[entries], entry_weights, noun_count * role_count)
        return np.asarray(sums.reshape(noun_count, role_count), float)

    def _compute_expected_weights(
        self, queries: PairQueries, verb_kernel: SimilarityKernel, noun_kernel: SimilarityKernel
    ) -> Float64Array:
        """Return the weights (n_pairs, n_roles) if nouns were independent of verb and role."""
        role_totals = verb_kernel.compute_weighted_sums(self._verb_totals)
        noun_probabilities = noun_kernel.compute_weighted_sums(self._noun_priors)
        return role_totals[queries.verb_indexes] * noun_probabilities[queries.noun_indexes]
