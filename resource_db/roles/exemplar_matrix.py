"""The exemplar memory as arrays, pooled from the mentions of several sources."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import chain, compress
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ..framenet.records import ROLES
from ..ml.arrays import BoolArray, Float64Array, Int64Array, sum_rows_by_group
from .records import Mention

MENTION_DTYPE = np.dtype(
    [
        ("fingerprint", "<i8"),
        ("frequency", "<i8"),
        ("verb", "<i4"),
        ("noun", "<i4"),
        ("role", "<i2"),
    ]
)
"""The stored layout of a mention. `fingerprint` hashes the sentence and the two words, so it is
equal in every source that has the filler."""
NO_FINGERPRINT = 0
"""The fingerprint of a count that has no sentence."""
_NON_ALPHANUMERIC = re.compile(r"[\W_]+")


class MentionBatch(NamedTuple):
    """Mentions of one source, as `MENTION_DTYPE` rows that index `verbs` and `nouns`."""

    verbs: list[str]
    nouns: list[str]
    mentions: NDArray[Any]


class Attestations(NamedTuple):
    """The deduplicated mentions, sorted by pair. Each array is (n_mentions,)."""

    pair_indexes: Int64Array
    role_indexes: Int64Array
    source_indexes: Int64Array
    frequencies: Int64Array


@dataclass(frozen=True, eq=False)
class ExemplarMatrix:
    """Distinct verb-noun pairs, in alphabetical order, with a weighted count in each role."""

    language: str
    sources: list[str]
    roles: Sequence[str]
    verbs: list[str]
    nouns: list[str]
    verb_indexes: Int64Array
    """(n_pairs,): each pair's index into `verbs`."""
    noun_indexes: Int64Array
    """(n_pairs,): each pair's index into `nouns`."""
    counts: Float64Array
    """(n_pairs, n_roles)."""
    attestations: Attestations
    background_weights: Float64Array | None = None
    """(n_nouns,): in a frame's memory, the `noun_weights` of the general memory."""

    @cached_property
    def index_by_verb(self) -> dict[str, int]:
        return {verb: index for index, verb in enumerate(self.verbs)}

    @cached_property
    def index_by_noun(self) -> dict[str, int]:
        return {noun: index for index, noun in enumerate(self.nouns)}

    @cached_property
    def verb_counts(self) -> Float64Array:
        """The count (n_verbs, n_roles) of each verb in each role."""
        return sum_rows_by_group(self.verb_indexes, self.counts, len(self.verbs))

    @cached_property
    def noun_counts(self) -> Float64Array:
        """The count (n_nouns, n_roles) of each noun in each role."""
        return sum_rows_by_group(self.noun_indexes, self.counts, len(self.nouns))

    @cached_property
    def noun_weights(self) -> Float64Array:
        """The sum (n_nouns,) of each noun's log counts as a filler."""
        weights = np.bincount(self.noun_indexes, np.log1p(self.counts).sum(1), len(self.nouns))
        if self.background_weights is None:
            return np.asarray(weights, float)
        return np.asarray(weights + self.background_weights, float)

    @property
    def has_propbank_roles(self) -> bool:
        """Whether the roles are PropBank's, and not the elements of a frame."""
        return self.roles == ROLES

    @cached_property
    def _cache(self) -> dict[object, Any]:
        return {}

    def get_or_compute[T](self, compute: Callable[[ExemplarMatrix], T]) -> T:
        """Return `compute(self)`, cached for the lifetime of this matrix."""
        if compute not in self._cache:
            self._cache[compute] = compute(self)
        return cast(T, self._cache[compute])

    def get_word_index(self, pos: str) -> dict[str, int]:
        """Return the index of each verb if `pos` is "v", else of each noun."""
        return self.index_by_verb if pos == "v" else self.index_by_noun

    def find_word_indexes(self, lemmas: Iterable[str], pos: str) -> Int64Array:
        """Return the index of each of `lemmas` among the words of `pos`, or -1."""
        word_index = self.get_word_index(pos)
        return np.array([word_index.get(lemma, -1) for lemma in lemmas], np.int64)

    def get_verb_slice(self, verb: str) -> slice:
        """Return the range of the pairs of `verb`, which is empty if it has none."""
        index = self.index_by_verb.get(verb, -1)
        start, stop = np.searchsorted(self.verb_indexes, [index, index + 1]).tolist()
        return slice(start, stop)


class SimilarWords(NamedTuple):
    """A CSR matrix of each query word's neighbors in a memory, nearest first.

    A query word that is in the memory is its own first neighbor, with similarity 1.
    """

    row_starts: Int64Array
    word_indexes: Int64Array
    similarities: Float64Array


class PairQueries(NamedTuple):
    """Verb-noun pairs to score, as indexes into the distinct lemmas `verbs` and `nouns`."""

    verbs: list[str]
    nouns: list[str]
    verb_indexes: Int64Array
    noun_indexes: Int64Array
    role_mask: BoolArray
    """(n_pairs, n_roles): the roles in which each pair must be scored."""

    def group_by_verb(self) -> Iterator[tuple[str, Int64Array]]:
        """Yield each verb with the indexes of its pairs."""
        order = np.argsort(self.verb_indexes, kind="stable")
        boundaries = np.flatnonzero(np.diff(self.verb_indexes[order])) + 1
        for pair_indexes in np.split(order, boundaries):
            yield self.verbs[self.verb_indexes[pair_indexes[0]]], pair_indexes

    def batch_by_nouns(self, batch_size: int) -> Iterator[tuple[Int64Array, PairQueries]]:
        """Yield the pair indexes and the queries of each batch of up to `batch_size` nouns."""
        for start in range(0, len(self.nouns), batch_size):
            stop = start + batch_size
            pair_indexes = np.flatnonzero((self.noun_indexes >= start) & (self.noun_indexes < stop))
            if len(pair_indexes):
                batch = PairQueries(
                    verbs=self.verbs,
                    nouns=self.nouns[start:stop],
                    verb_indexes=self.verb_indexes[pair_indexes],
                    noun_indexes=self.noun_indexes[pair_indexes] - start,
                    role_mask=self.role_mask[pair_indexes],
                )
                yield pair_indexes, batch


class RoleScores(NamedTuple):
    """A scorer's output. Arrays are (n_pairs, n_roles), except `radii`."""

    scores: Float64Array
    """NaN where the model has no score."""
    support: Float64Array | None = None
    radii: Float64Array | None = None
    """(n_pairs,): in an exemplar model, the distance of each pair's farthest neighbor."""
    features: dict[str, Float64Array] | None = None
    """In a linear model, the values of each feature."""
    offsets: Float64Array | None = None
    """In a linear model, the term that is added to the weighted features."""


def pack_mentions(mentions: Sequence[Mention]) -> MentionBatch:
    """Convert `mentions` to their stored layout."""
    index_by_verb: dict[str, int] = {}
    index_by_noun: dict[str, int] = {}
    rows = []
    previous_sentence = sentence_key = ""
    for verb, role, noun, sentence, frequency, _ in mentions:
        if sentence != previous_sentence:
            previous_sentence = sentence
            # Sources tokenize and punctuate the same sentence differently.
            sentence_key = _NON_ALPHANUMERIC.sub("", sentence.lower())
        fingerprint = NO_FINGERPRINT
        if sentence:
            key = f"{sentence_key} {verb.partition(' ')[0]} {noun}".encode()
            fingerprint = int.from_bytes(blake2b(key, digest_size=8).digest(), signed=True)
        verb_index = index_by_verb.setdefault(verb, len(index_by_verb))
        noun_index = index_by_noun.setdefault(noun, len(index_by_noun))
        rows.append((fingerprint, frequency, verb_index, noun_index, ROLES.index(role)))
    return MentionBatch(list(index_by_verb), list(index_by_noun), np.array(rows, MENTION_DTYPE))


def pool_mentions(
    language: str,
    sources: Mapping[str, Sequence[MentionBatch]],
    source_weights: Float64Array,
    roles: Sequence[str] = ROLES,
) -> ExemplarMatrix:
    """Sum the mentions of `sources`, multiplied by `source_weights` (n_sources,), by pair and role.

    A filler that several sources have counts only in the first of them.
    """
    batches = list(chain.from_iterable(sources.values()))
    source_sizes = [sum(len(batch.mentions) for batch in source) for source in sources.values()]
    source_indexes = np.repeat(np.arange(len(sources)), source_sizes)
    fingerprints, frequencies, role_indexes = (
        np.concatenate([batch.mentions[field] for batch in batches], dtype=np.int64)
        for field in ("fingerprint", "frequency", "role")
    )
    if len(sources) > 1:
        mask = _mask_first_sources(fingerprints, source_indexes)
    else:
        mask = np.ones(len(fingerprints), bool)
    verbs, verb_indexes = _merge_vocabularies(
        [(batch.verbs, batch.mentions["verb"]) for batch in batches], mask
    )
    nouns, noun_indexes = _merge_vocabularies(
        [(batch.nouns, batch.mentions["noun"]) for batch in batches], mask
    )

    pair_keys = verb_indexes * len(nouns) + noun_indexes
    order = np.argsort(pair_keys)
    pair_keys = pair_keys[order]
    mention_indexes = np.flatnonzero(mask)[order]
    is_new_pair = np.diff(pair_keys, prepend=-1) > 0
    attestations = Attestations(
        pair_indexes=np.cumsum(is_new_pair) - 1,
        role_indexes=role_indexes[mention_indexes],
        source_indexes=source_indexes[mention_indexes],
        frequencies=frequencies[mention_indexes],
    )

    counts = np.bincount(
        attestations.pair_indexes * len(roles) + attestations.role_indexes,
        weights=attestations.frequencies * source_weights[attestations.source_indexes],
        minlength=int(is_new_pair.sum()) * len(roles),
    )
    pair_verbs, pair_nouns = np.divmod(pair_keys[is_new_pair], len(nouns))
    return ExemplarMatrix(
        language=language,
        sources=list(sources),
        roles=roles,
        verbs=verbs,
        nouns=nouns,
        verb_indexes=pair_verbs,
        noun_indexes=pair_nouns,
        counts=counts.astype(float, copy=False).reshape(-1, len(roles)),
        attestations=attestations,
    )


def _mask_first_sources(fingerprints: Int64Array, source_indexes: Int64Array) -> BoolArray:
    """Return which mentions are from the first source that has their fingerprint, or have none."""
    order = np.argsort(fingerprints)
    group_starts = np.flatnonzero(np.concatenate([[True], np.diff(fingerprints[order]) != 0]))
    group_sizes = np.diff(group_starts, append=len(fingerprints))
    first_sources = np.empty_like(source_indexes)
    first_sources[order] = np.repeat(
        np.minimum.reduceat(source_indexes[order], group_starts), group_sizes
    )
    mask: BoolArray = (source_indexes == first_sources) | (fingerprints == NO_FINGERPRINT)
    return mask


def _merge_vocabularies(
    batches: Sequence[tuple[list[str], Int64Array]], mask: BoolArray
) -> tuple[list[str], Int64Array]:
    """Return the sorted words of the mentions in `mask`, and each such mention's index into them.

    Each of `batches` is a vocabulary and its mentions' indexes into it.
    """
    words = sorted(set(chain.from_iterable(vocabulary for vocabulary, _ in batches)))
    index_by_word = {word: index for index, word in enumerate(words)}
    word_indexes = np.concatenate(
        [
            np.array([index_by_word[word] for word in vocabulary])[local_indexes]
            for vocabulary, local_indexes in batches
        ]
    )[mask]
    is_used = np.bincount(word_indexes, minlength=len(words)) > 0
    return list(compress(words, is_used.tolist())), (np.cumsum(is_used) - 1)[word_indexes]
