"""Feature vectors for the context of a word's use."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..framenet.records import AnnotatedUse
from ..ml.arrays import Vectors, normalize_l2
from ..spaces.space import Space
from ..text.pos_tags import get_stop_words
from ..text.spelling_variants import generate_base_forms
from ..text.tokenization import tokenize
from ..text.words import Word
from .config import CONTEXT

_SUFFIX_PATTERN = re.compile(r"(ed|ing|s)?\b(?<=\w)")
_NO_ROW = -1


class TokenContext(NamedTuple):
    """A target token and the tokens around it, in lower case."""

    before: Sequence[str]
    target: str
    after: Sequence[str]

    @classmethod
    def from_use(cls, use: AnnotatedUse) -> Self:
        """Tokenize the sentence of `use` around its target."""
        _, text, start, stop = use
        return cls(
            before=tokenize(text[:start].lower()),
            target=text[start:stop].lower(),
            after=tokenize(text[stop:].lower()),
        )

    def pad_tokens(self) -> list[str]:
        """Return `window_size` tokens from each side, padded with empty strings."""
        size = CONTEXT.window_size
        before = self.before[-size:]
        after = self.after[:size]
        left_padding = [""] * (size - len(before))
        right_padding = [""] * (size - len(after))
        return [*left_padding, *before, *after, *right_padding]


class ContextVectorizer:
    """Converts contexts to vectors with the word vectors of `space`.

    If `space` is None, words get one-hot hashed vectors. `language` selects the stop words.
    """

    def __init__(self, space: Space | None, language: str) -> None:
        self._space = space
        self._stop_words = get_stop_words(language)
        self._word_vectors = (
            space.vectors if space else np.eye(CONTEXT.hash_bucket_count, dtype=np.float32)
        )
        self._row_by_token: dict[str, int] = {}
        self._window_weights = _compute_window_weights()
        # A space lists its most frequent words first, and their mean is independent of the topic.
        is_centered = len(self._word_vectors) > CONTEXT.centering_word_count
        self._center = self._word_vectors[: CONTEXT.centering_word_count].mean(axis=0) * is_centered
        self.dimensions: int = self._word_vectors.shape[1]
        self.feature_count = len(self._window_weights) * self.dimensions + CONTEXT.hash_bucket_count

    def embed_text(self, text: str) -> Vectors:
        """Return the L2-normalized sum (dimensions,) of the word vectors of `text`, or zeros."""
        vectors, vector_indexes = self._embed_tokens(tokenize(text.replace("_", " ").lower()))
        total: Vectors = vectors[vector_indexes].sum(axis=0, keepdims=True)
        embedding: Vectors = normalize_l2(total, in_place=True)[0]
        return embedding

    def transform(self, contexts: Sequence[TokenContext]) -> Vectors:
        """Return the features (n_contexts, feature_count) of `contexts`.

        The columns are the weighted mean word vector of each window, then the hashed features.
        """
        context_count = len(contexts)
        padded_tokens = [context.pad_tokens() for context in contexts]
        vectors, vector_indexes = self._embed_tokens(list(chain.from_iterable(padded_tokens)))
        features = np.zeros((context_count, self.feature_count), np.float32)
        for window_index, weights in enumerate(self._window_weights):
            row_starts = np.arange(context_count + 1) * len(weights)
            weight_matrix = sparse.csr_array(
                (np.tile(weights, context_count), vector_indexes, row_starts),
                shape=(context_count, len(vectors)),
            )
            start = window_index * self.dimensions
            features[:, start : start + self.dimensions] = normalize_l2(
                weight_matrix @ vectors, in_place=True
            )

        # The adjacent tokens indicate the valence, as `on` does after `depend`.
        hashed_features = features[:, -CONTEXT.hash_bucket_count :]
        rows = np.arange(context_count)
        for position, side, weight in _enumerate_neighbors():
            buckets = [_hash_feature(side + tokens[position]) for tokens in padded_tokens]
            hashed_features[rows, buckets] += weight
        buckets = [_hash_feature(_extract_suffix(context.target)) for context in contexts]
        hashed_features[rows, buckets] += CONTEXT.suffix_weight
        return features

    def _find_row(self, token: str) -> int:
        """Return the row of the word vector for `token` or its base form, or `_NO_ROW`."""
        if not token[:1].isalpha() or token in self._stop_words:
            return _NO_ROW
        if not self._space:
            return _hash_feature(token[: CONTEXT.hash_prefix_length])
        base_forms = (base.lemma for pos in "nva" for base in generate_base_forms(Word(token, pos)))
        for lemma in chain([token], base_forms):
            row = self._space.find_rows([Word(lemma)])[0]
            if row >= 0:
                return int(row)
        return _NO_ROW

    def _embed_tokens(self, tokens: list[str]) -> tuple[Vectors, NDArray[np.intp]]:
        """Return unit vectors (n_distinct, dimensions) and the index (n_tokens,) of each token."""
        for token in set(tokens).difference(self._row_by_token):
            self._row_by_token[token] = self._find_row(token)
        rows = np.fromiter(map(self._row_by_token.__getitem__, tokens), np.intp, len(tokens))
        distinct_rows, vector_indexes = np.unique(rows, return_inverse=True)
        vectors = self._word_vectors[distinct_rows] - self._center
        vectors[distinct_rows == _NO_ROW] = 0
        return normalize_l2(vectors, in_place=True), vector_indexes


def _compute_window_weights() -> Vectors:
    """Return the token weights (3, 2 * window_size) of the two-sided, left and right windows."""
    size = CONTEXT.window_size
    distances = np.concatenate([np.arange(size, 0, -1), np.arange(1, size + 1)])
    is_after_target = np.arange(2 * size) >= size
    topic_weights = CONTEXT.topic_decay**distances
    side_weights = CONTEXT.side_decay ** (distances - 1.0)
    windows = [topic_weights, side_weights * ~is_after_target, side_weights * is_after_target]
    return np.array(windows, np.float32)


def _enumerate_neighbors() -> Iterator[tuple[int, str, float]]:
    """Yield (position in the padded tokens, side marker, weight) for each neighbor feature."""
    first_position = CONTEXT.window_size - len(CONTEXT.left_neighbor_weights)
    for position, weight in enumerate(CONTEXT.left_neighbor_weights, first_position):
        yield position, "<", weight
    for position, weight in enumerate(CONTEXT.right_neighbor_weights, CONTEXT.window_size):
        yield position, ">", weight


def _extract_suffix(token: str) -> str:
    match = _SUFFIX_PATTERN.search(token)
    return match[0] if match else ""


@lru_cache(2**16)
def _hash_feature(text: str) -> int:
    return crc32(text.encode()) % CONTEXT.hash_bucket_count
