"""Counting the contexts in which words occur: windows, documents and dependencies."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import sparse

from ...corpora.token_index import POS_COUNT, Positions, TokenIndex
from ...ml.arrays import Matrix
from ...text.pos_tags import FUNCTION_TAGS
from ..records import WINDOW_CONTEXT_TYPES, ContextType, SpaceConfig

OCCURRENCE_BATCH_SIZE = 100_000
# These labels are spaCy's and those of Universal Dependencies, where `case` marks a preposition.
_IGNORED_RELATIONS = [
    "",
    "agent",
    "aux",
    "aux:pass",
    "auxpass",
    "case",
    "cc",
    "cop",
    "det",
    "mark",
    "prep",
    "punct",
]
_OBLIQUE_RELATIONS = ["obl", "nmod", "obl:agent"]
_CANONICAL_RELATIONS = {"nsubjpass": "obj", "nsubj:pass": "obj", "dobj": "obj"}

type ContextLists = tuple[NDArray[np.int32], NDArray[Any]]
"""The context ids of each occurrence, as the `indices` and `indptr` of a CSR matrix."""


@dataclass(frozen=True)
class ContextCounter:
    """Counts contexts with `list_contexts(first_tokens, last_tokens)`.

    Context ids are below `context_count`. That id itself is padding, as in a truncated window.
    """

    context_count: int
    list_contexts: Callable[[Positions, Positions], ContextLists]

    def count(
        self, first_tokens: Positions, last_tokens: Positions, word_starts: NDArray[np.int64]
    ) -> Matrix:
        """Return co-occurrence counts as a CSR matrix of shape (n_words, context_count).

        `first_tokens` and `last_tokens` are the occurrences, grouped by word. `word_starts`, of
        shape (n_words + 1,), has the offset of each group.
        """
        word_count = len(word_starts) - 1
        if word_count == 1 and len(first_tokens) > OCCURRENCE_BATCH_SIZE:
            # Counting a frequent word in halves bounds the memory use.
            halves = zip(
                np.array_split(first_tokens, 2), np.array_split(last_tokens, 2), strict=True
            )
            return sum(
                self.count(firsts, lasts, np.array([0, len(firsts)])) for firsts, lasts in halves
            )
        context_ids, occurrence_starts = self.list_contexts(first_tokens, last_tokens)
        row_starts = occurrence_starts[word_starts].astype(np.int32)
        counts = sparse.csr_array(
            (np.ones(len(context_ids), np.float32), context_ids, row_starts),
            shape=(word_count, self.context_count + 1),
        )
        # The product sums duplicates without sorting them, and drops the padding column.
        return counts @ sparse.eye_array(
            self.context_count + 1, self.context_count, dtype=np.float32, format="csr"
        )


def create_context_counter(index: TokenIndex, config: SpaceConfig) -> ContextCounter:
    """Return the counter for `config.contexts` over the corpus of `index`."""
    if config.contexts is ContextType.dependencies:
        return _create_dependency_counter(index, config)
    if config.contexts in WINDOW_CONTEXT_TYPES:
        return _create_window_counter(index, config)
    return _create_document_counter(index, config)


def has_letters(lemma: str) -> bool:
    """Return whether `lemma` contains a letter, unlike punctuation and numbers."""
    return lemma.isalpha() or any(map(str.isalpha, lemma))


def _create_document_counter(index: TokenIndex, config: SpaceConfig) -> ContextCounter:
    """Return a counter whose contexts are documents or sentences."""
    corpus = index.corpus
    unit_keys = corpus.documents if config.contexts is ContextType.documents else corpus.starts[:-1]
    _, sentence_units = np.unique(unit_keys, return_inverse=True)
    token_units = np.repeat(sentence_units.astype(np.int32), corpus.lengths)

    def list_contexts(first_tokens: Positions, _: Positions) -> ContextLists:
        return token_units[first_tokens], np.arange(len(first_tokens) + 1)

    return ContextCounter(int(sentence_units[-1]) + 1, list_contexts)


def _create_window_counter(index: TokenIndex, config: SpaceConfig) -> ContextCounter:
    """Return a counter of the nearest context words on each side, within the sentence."""
    corpus = index.corpus
    window = min(config.window, int(corpus.lengths.max()))
    type_columns, context_count = _assign_type_columns(index, config)
    token_columns = type_columns[corpus.tokens]
    is_context = token_columns < context_count

    # `sequence` holds only the context words, with a window of padding around each sentence.
    # `offsets` has each token's index in it, or for other tokens that of the next context word.
    offsets = np.zeros(len(is_context), np.int32)
    offsets[1:] = is_context[:-1]
    offsets[corpus.starts[:-1]] += window
    np.cumsum(offsets, out=offsets)
    sequence = np.full(offsets[-1] + 1 + window, context_count, type_columns.dtype)
    sequence[offsets] = token_columns  # Among tokens with one offset, the context word is last.
    # A window is copied several times faster as one void item than as a row of integers.
    windows = sliding_window_view(sequence, window).view(f"V{window * sequence.itemsize}")[:, 0]

    def list_contexts(first_tokens: Positions, last_tokens: Positions) -> ContextLists:
        left_starts = offsets[first_tokens] - window
        right_starts = offsets[last_tokens] + is_context[last_tokens]
        window_starts = np.column_stack([left_starts, right_starts]).ravel()
        context_ids = windows[window_starts].view(sequence.dtype).astype(np.int32)
        return context_ids, np.arange(len(first_tokens) + 1) * (2 * window)

    return ContextCounter(context_count, list_contexts)


def _create_dependency_counter(index: TokenIndex, config: SpaceConfig) -> ContextCounter:
    """Return a counter of (relation, direction, lemma) over a word's head and dependents."""
    corpus = index.corpus
    lemmas = index.type_lemmas[corpus.tokens]
    heads = corpus.heads.astype(np.int32)
    labels = np.array([_CANONICAL_RELATIONS.get(name, name) for name in corpus.relation_names])
    _, label_ids = np.unique(labels, return_inverse=True)
    relations = label_ids.astype(np.int32)[corpus.relations]

    def find_tokens(relation_names: list[str]) -> NDArray[np.int64]:
        return np.flatnonzero(np.isin(labels, relation_names)[corpus.relations])

    # A preposition becomes the relation between its object and the word that it modifies.
    case_markers = find_tokens(["case"])
    case_markers = case_markers[np.isin(heads[case_markers], find_tokens(_OBLIQUE_RELATIONS))]
    relations[heads[case_markers]] = len(labels) + lemmas[case_markers]
    objects = find_tokens(["pobj"])
    relations[objects] = len(labels) + lemmas[heads[objects]]
    heads[objects] = heads[heads[objects]]

    has_edge = heads != np.arange(len(heads))
    has_edge[find_tokens(_IGNORED_RELATIONS)] = False
    dependents = np.flatnonzero(has_edge).astype(np.int32)
    governors = heads[dependents]

    # Each edge is a context of both its tokens. The lowest bit of the relation is the direction.
    source_tokens = np.append(dependents, governors)
    target_tokens = np.append(governors, dependents)
    upward_relations = 2 * relations[dependents].astype(np.int64)
    directed_relations = np.append(upward_relations, upward_relations + 1)
    context_keys = directed_relations * len(index.lemmas) + lemmas[target_tokens]
    _, context_ids, frequencies = np.unique(context_keys, return_inverse=True, return_counts=True)
    columns, context_count = _assign_columns(frequencies, config)
    token_contexts = sparse.csr_array(
        (np.ones(len(source_tokens), bool), (source_tokens, columns[context_ids])),
        shape=(len(lemmas), context_count + 1),
    )

    def list_contexts(first_tokens: Positions, _: Positions) -> ContextLists:
        rows = token_contexts[first_tokens]
        return rows.indices, rows.indptr

    return ContextCounter(context_count, list_contexts)


def _assign_type_columns(index: TokenIndex, config: SpaceConfig) -> tuple[NDArray[Any], int]:
    """Return each token type's window context column, (n_types,), and the column count."""
    frequencies: NDArray[np.integer]
    if config.contexts is ContextType.tagged:
        type_contexts = index.type_lemmas * POS_COUNT + index.type_parts_of_speech
        frequencies = index.counts.ravel()
    else:
        type_contexts = index.type_lemmas
        frequencies = index.counts.sum(axis=1)
    is_allowed_type = _compute_context_mask(index, config)
    is_allowed_context = np.zeros(len(frequencies), bool)
    is_allowed_context[type_contexts[is_allowed_type]] = True
    columns, column_count = _assign_columns(frequencies * is_allowed_context, config)
    type_columns = np.where(is_allowed_type, columns[type_contexts], column_count)
    return type_columns.astype(np.min_scalar_type(column_count)), column_count


def _compute_context_mask(index: TokenIndex, config: SpaceConfig) -> NDArray[np.bool_]:
    """Return a mask (n_types,) that excludes punctuation, numbers and stop words."""
    stop_words = frozenset(config.stop_words)
    excluded_tags = () if config.function_words else FUNCTION_TAGS
    lemma_mask = np.fromiter(
        (has_letters(lemma) and lemma not in stop_words for lemma in index.lemmas), bool
    )
    type_mask = np.fromiter(
        (
            token.upos not in excluded_tags and token.form not in stop_words
            for token in index.corpus.types
        ),
        bool,
    )
    return np.asarray(lemma_mask[index.type_lemmas] & type_mask)


def _assign_columns(
    frequencies: NDArray[Any], config: SpaceConfig
) -> tuple[NDArray[np.int32], int]:
    """Return each context's column by descending `frequencies`, and the column count.

    A context that is too infrequent gets the padding column, whose index is the column count.
    """
    selected = np.argsort(-frequencies, kind="stable")[: config.max_contexts or None]
    selected = selected[frequencies[selected] >= max(config.min_context_count, 1)]
    columns = np.full(len(frequencies), len(selected), np.int32)
    columns[selected] = np.arange(len(selected))
    return columns, len(selected)
