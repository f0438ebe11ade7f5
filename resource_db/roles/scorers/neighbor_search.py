"""Exact nearest-neighbor search over verb-noun pairs, which exploits sparse similarities.

A pair's closeness to a query is `w_v sim(v, v') + w_n sim(n, n')`, which is 1 minus its distance.
A pair in which both words are similar to the query's is looked up individually. All other pairs of
a similar verb are equally close, as are those of a similar noun, and as is the rest of the memory.
Each of these is one group, whose counts are a total minus the individual pairs. The search collects
everything above a threshold, and lowers it for the queries that have fewer than k neighbors.
"""

from typing import NamedTuple

import numpy as np

from ...ml.arrays import BoolArray, Float64Array, Int64Array, concatenate_ranges, sum_rows_by_group
from ..exemplar_matrix import ExemplarMatrix, SimilarWords

CLOSENESS_SCALE = 10**12
"""Closeness is a fixed-point integer, so that ties are exact."""
# `row * _ROW_STRIDE - closeness` sorts by row, and then by descending closeness.
_ROW_STRIDE = 2 * CLOSENESS_SCALE
_THRESHOLDS = (0.8, 0.62, 0.4, 0.3, 0.25, 0.2, 0.16, 0.13, 0.1, 0.07, 0.04, 0.0)
_MIN_INFORMATION_GAIN = 1e-12
_COUNT_TOLERANCE = 1e-7
_BLOOM_BITS_PER_PAIR = 12


class Neighborhood(NamedTuple):
    """A row for each query and distinct neighbor distance, sorted by query and then distance.

    A query may have more than the requested k neighbors.
    """

    query_indexes: Int64Array
    distances: Float64Array
    pair_counts: Float64Array
    """(n_rows,): the number of pairs at the distance."""
    role_counts: Float64Array
    """(n_rows, n_roles): the summed counts of those pairs."""

    @property
    def first_rows(self) -> Int64Array:
        """For each row, the index of the first row of its query."""
        return np.searchsorted(self.query_indexes, self.query_indexes)

    def compute_tie_weights(self, k: int, all_ties: bool) -> Float64Array:
        """Return the fraction (n_rows,) of each row's counts that is among the `k` nearest.

        With `all_ties`, `k` counts distinct distances instead of pairs.
        """
        sizes = np.ones(len(self.query_indexes)) if all_ties else self.pair_counts
        nearer_counts = np.cumsum(sizes) - sizes
        nearer_counts -= nearer_counts[self.first_rows]
        weights: Float64Array = np.clip((k - nearer_counts) / sizes, 0, 1)
        return weights


class _Matches(NamedTuple):
    """Groups of pairs that are equally close to a query."""

    query_indexes: Int64Array
    closeness: Int64Array
    tallies: Float64Array
    """(n_groups, 1 + n_roles): the number of pairs, followed by their count in each role."""


class RankedNeighbors:
    """The neighbors of query words in CSR layout, with the closeness that each contributes."""

    def __init__(self, similar_words: SimilarWords, feature_weight: float) -> None:
        self.row_starts = similar_words.row_starts
        self.word_indexes = similar_words.word_indexes
        scale = feature_weight * CLOSENESS_SCALE
        self.closeness = np.rint(similar_words.similarities * scale).astype(np.int64)
        row_sizes = np.diff(self.row_starts)
        first_closeness = np.append(self.closeness, 0)[self.row_starts[:-1]]
        self.max_closeness = np.where(row_sizes > 0, first_closeness, 0)
        row_offsets = np.arange(len(row_sizes)) * _ROW_STRIDE
        self._sort_keys = np.repeat(row_offsets, row_sizes) - self.closeness

    def count_above(self, rows: Int64Array, min_closeness: Int64Array | int) -> Int64Array:
        """Return the number of neighbors in each of `rows` with at least `min_closeness`."""
        keys = rows * _ROW_STRIDE - np.maximum(min_closeness, 0)
        counts: Int64Array = np.searchsorted(self._sort_keys, keys, "right") - self.row_starts[rows]
        return counts

    def to_dense(self, row: int, word_count: int) -> Int64Array:
        """Return the closeness (`word_count`,) of every word of the memory to the query `row`."""
        entries = slice(self.row_starts[row], self.row_starts[row + 1])
        closeness = np.zeros(word_count, np.int64)
        closeness[self.word_indexes[entries]] = self.closeness[entries]
        return closeness


class QueryNeighbors(NamedTuple):
    """The ranked neighbors of the verbs and of the nouns of some queries."""

    verbs: RankedNeighbors
    nouns: RankedNeighbors


class PairIndex:
    """A search index over the pairs of `memory`."""

    def __init__(self, memory: ExemplarMatrix) -> None:
        self._memory = memory
        self._verb_weight, self._noun_weight = compute_feature_weights(memory)
        self._pair_keys = memory.verb_indexes * len(memory.nouns) + memory.noun_indexes
        self._verb_tallies = np.column_stack([np.bincount(memory.verb_indexes), memory.verb_counts])
        pairs_per_noun = np.bincount(memory.noun_indexes, minlength=len(memory.nouns))
        self._noun_tallies = np.column_stack([pairs_per_noun, memory.noun_counts])

        # Most candidate pairs are not in the memory; a one-hash Bloom filter rejects them cheaply.
        filter_size = 1 << (_BLOOM_BITS_PER_PAIR * len(self._pair_keys)).bit_length()
        self._verb_hashes = _generate_hashes(len(memory.verbs), seed=0) % filter_size
        self._noun_hashes = _generate_hashes(len(memory.nouns), seed=1) % filter_size
        self._bloom_filter = np.zeros(filter_size, bool)
        self._bloom_filter[
            self._verb_hashes[memory.verb_indexes] ^ self._noun_hashes[memory.noun_indexes]
        ] = True

    def rank_neighbors(self, verbs: SimilarWords, nouns: SimilarWords) -> QueryNeighbors:
        """Convert the similarities of `verbs` and `nouns` to weighted closeness."""
        return QueryNeighbors(
            RankedNeighbors(verbs, self._verb_weight), RankedNeighbors(nouns, self._noun_weight)
        )

    def compute_distances(
        self, neighbors: QueryNeighbors, verb_row: int, noun_row: int
    ) -> Float64Array:
        """Return the distance (n_pairs,) to every pair from `verb_row` and `noun_row`."""
        memory = self._memory
        verb_closeness = neighbors.verbs.to_dense(verb_row, len(memory.verbs))[memory.verb_indexes]
        noun_closeness = neighbors.nouns.to_dense(noun_row, len(memory.nouns))[memory.noun_indexes]
        return _convert_to_distance(verb_closeness + noun_closeness)

    def find_neighborhood(
        self,
        neighbors: QueryNeighbors,
        verb_rows: Int64Array,
        noun_rows: Int64Array,
        k: int,
        all_ties: bool,
    ) -> Neighborhood:
        """Return at least the `k` nearest pairs of each query, or with `all_ties` distances.

        `verb_rows` and `noun_rows` (n_queries,) are the queries' rows in `neighbors`.
        """
        # A feature's weight admits every pair that shares the word, so most searches end there.
        fractions = {self._verb_weight, self._noun_weight}.union(_THRESHOLDS)
        thresholds = {int(np.rint(fraction * CLOSENESS_SCALE)) for fraction in fractions}
        pending = np.arange(len(verb_rows))
        completed = []
        for threshold in sorted(thresholds, reverse=True):
            query_indexes, closeness, tallies = self._find_matches(
                neighbors, verb_rows[pending], noun_rows[pending], threshold
            )
            sizes = None if all_ties else tallies[:, 0]
            is_complete = (np.bincount(query_indexes, sizes, len(pending)) >= k) | (threshold == 0)
            mask = is_complete[query_indexes]
            completed.append(_Matches(pending[query_indexes[mask]], closeness[mask], tallies[mask]))
            pending = pending[~is_complete]
            if not len(pending):
                break

        matches = _concatenate_matches(completed)
        order = np.argsort(matches.query_indexes, kind="stable")
        tallies = matches.tallies[order]
        return Neighborhood(
            query_indexes=matches.query_indexes[order],
            distances=_convert_to_distance(matches.closeness[order]),
            pair_counts=tallies[:, 0],
            role_counts=tallies[:, 1:],
        )

    def _find_matches(
        self,
        neighbors: QueryNeighbors,
        verb_rows: Int64Array,
        noun_rows: Int64Array,
        threshold: int,
    ) -> _Matches:
        """Return every group with a closeness of at least `threshold`, nearest first."""
        pairs, verb_entries, noun_entries = self._match_pairs(
            neighbors, verb_rows, noun_rows, threshold
        )
        verb_groups = _match_word_groups(
            neighbors.verbs,
            rows=verb_rows,
            word_tallies=self._verb_tallies,
            threshold=threshold,
            pairs=pairs,
            pair_entries=verb_entries,
        )
        noun_groups = _match_word_groups(
            neighbors.nouns,
            rows=noun_rows,
            word_tallies=self._noun_tallies,
            threshold=threshold,
            pairs=pairs,
            pair_entries=noun_entries,
        )
        matches = _concatenate_matches([pairs, verb_groups, noun_groups])
        if threshold == 0:
            query_count = len(verb_rows)
            matched_tallies = sum_rows_by_group(matches.query_indexes, matches.tallies, query_count)
            remainder = _Matches(
                query_indexes=np.arange(query_count),
                closeness=np.zeros(query_count, np.int64),
                tallies=self._verb_tallies.sum(0) - matched_tallies,
            )
            matches = _concatenate_matches([matches, remainder])
        return _merge_ties(matches)

    def _match_pairs(
        self,
        neighbors: QueryNeighbors,
        verb_rows: Int64Array,
        noun_rows: Int64Array,
        threshold: int,
    ) -> tuple[_Matches, Int64Array, Int64Array]:
        """Return the pairs of a similar verb and a similar noun that reach `threshold`.

        The two arrays hold each pair's entry in `neighbors.verbs` and in `neighbors.nouns`.
        """
        verbs, nouns = neighbors
        # Each query has a block for each verb that can reach the threshold, and each block has a
        # candidate for each noun with which it does.
        block_counts = verbs.count_above(verb_rows, threshold - nouns.max_closeness[noun_rows])
        block_queries = np.repeat(np.arange(len(verb_rows)), block_counts)
        block_verbs = concatenate_ranges(verbs.row_starts[verb_rows], block_counts)
        block_noun_rows = noun_rows[block_queries]
        block_sizes = nouns.count_above(block_noun_rows, threshold - verbs.closeness[block_verbs])
        candidate_nouns = concatenate_ranges(nouns.row_starts[block_noun_rows], block_sizes)

        verb_hashes = np.repeat(self._verb_hashes[verbs.word_indexes[block_verbs]], block_sizes)
        noun_hashes = self._noun_hashes[nouns.word_indexes[candidate_nouns]]
        candidates = np.flatnonzero(self._bloom_filter[verb_hashes ^ noun_hashes])
        blocks = np.searchsorted(np.cumsum(block_sizes), candidates, "right")
        pair_indexes, is_stored = self._find_pairs(
            verbs.word_indexes[block_verbs[blocks]], nouns.word_indexes[candidate_nouns[candidates]]
        )

        blocks = blocks[is_stored]
        verb_entries = block_verbs[blocks]
        noun_entries = candidate_nouns[candidates[is_stored]]
        counts = self._memory.counts[pair_indexes]
        pairs = _Matches(
            query_indexes=block_queries[blocks],
            closeness=verbs.closeness[verb_entries] + nouns.closeness[noun_entries],
            tallies=np.column_stack([np.ones(len(pair_indexes)), counts]),
        )
        return pairs, verb_entries, noun_entries

    def _find_pairs(
        self, verb_indexes: Int64Array, noun_indexes: Int64Array
    ) -> tuple[Int64Array, BoolArray]:
        """Return the indexes of the pairs that are in the memory, and a mask of those pairs."""
        keys = verb_indexes * len(self._memory.nouns) + noun_indexes
        pair_indexes = np.minimum(np.searchsorted(self._pair_keys, keys), len(self._pair_keys) - 1)
        is_stored = self._pair_keys[pair_indexes] == keys
        return pair_indexes[is_stored], is_stored


def compute_feature_weights(memory: ExemplarMatrix) -> tuple[float, float]:
    """Return the gain ratios of the verb and the noun in `memory`, normalized to sum to 1."""
    verb_ratio = compute_gain_ratio(memory.verb_counts)
    noun_ratio = compute_gain_ratio(memory.noun_counts)
    total = verb_ratio + noun_ratio
    return (verb_ratio / total, noun_ratio / total) if total else (0.5, 0.5)


def compute_gain_ratio(counts: Float64Array) -> float:
    """Return a feature's gain ratio for predicting the role, from `counts` (n_values, n_roles)."""
    value_entropy = _compute_entropy(counts.sum(1))
    gain = value_entropy + _compute_entropy(counts.sum(0)) - _compute_entropy(counts)
    return gain / value_entropy if gain > _MIN_INFORMATION_GAIN else 0.0


def _compute_entropy(counts: Float64Array) -> float:
    probabilities = counts[counts > 0] / counts.sum()
    return float(-probabilities @ np.log2(probabilities))


def _match_word_groups(
    neighbors: RankedNeighbors,
    *,
    rows: Int64Array,
    word_tallies: Float64Array,
    threshold: int,
    pairs: _Matches,
    pair_entries: Int64Array,
) -> _Matches:
    """Return a group for each word that reaches `threshold` alone: its pairs except `pairs`."""
    group_counts = neighbors.count_above(rows, threshold)
    entries = concatenate_ranges(neighbors.row_starts[rows], group_counts)
    pair_ranks = pair_entries - neighbors.row_starts[rows][pairs.query_indexes]
    is_in_group = pair_ranks < group_counts[pairs.query_indexes]
    first_groups = np.cumsum(group_counts) - group_counts
    pair_groups = (first_groups[pairs.query_indexes] + pair_ranks)[is_in_group]
    matched_tallies = sum_rows_by_group(pair_groups, pairs.tallies[is_in_group], len(entries))
    return _Matches(
        query_indexes=np.repeat(np.arange(len(rows)), group_counts),
        closeness=neighbors.closeness[entries],
        tallies=word_tallies[neighbors.word_indexes[entries]] - matched_tallies,
    )


def _concatenate_matches(parts: list[_Matches]) -> _Matches:
    return _Matches._make(map(np.concatenate, zip(*parts, strict=True)))


def _merge_ties(matches: _Matches) -> _Matches:
    """Sum the groups of equal query and closeness, drop the empty ones, and sort nearest first."""
    sort_keys = matches.query_indexes * _ROW_STRIDE - matches.closeness
    unique_keys, groups = np.unique(sort_keys, return_inverse=True)
    tallies = sum_rows_by_group(groups, matches.tallies, len(unique_keys))
    # Subtracting weighted counts leaves rounding errors.
    tallies[tallies < _COUNT_TOLERANCE] = 0
    has_pairs = tallies[:, 0] > 0
    negated_queries, closeness = np.divmod(-unique_keys[has_pairs], _ROW_STRIDE)
    return _Matches(-negated_queries, closeness, tallies[has_pairs])


def _convert_to_distance(closeness: Int64Array) -> Float64Array:
    return np.maximum(CLOSENESS_SCALE - closeness, 0) / CLOSENESS_SCALE


def _generate_hashes(count: int, seed: int) -> Int64Array:
    return np.random.default_rng(seed).integers(2**62, size=count)
