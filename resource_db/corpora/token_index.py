"""An inverted index of the words and phrases in a corpus."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.pos_tags import UPOS_SUFFIXES
from ..text.tokenization import tokenize
from ..text.words import UNSPECIFIED_POS, Word
from .records import Corpus

INDEXED_PARTS_OF_SPEECH = (UNSPECIFIED_POS, *dict.fromkeys(UPOS_SUFFIXES.values()))
POS_COUNT = len(INDEXED_PARTS_OF_SPEECH)
PARTICLE_RELATIONS = ("prt", "compound:prt")
# Below this size, NumPy sorts in less time than it takes to import SciPy.
_MIN_COUNTING_SORT_TOKENS = 500_000
_UNTAGGED_POS_ID = 0
_POS_IDS = {pos: pos_id for pos_id, pos in enumerate(INDEXED_PARTS_OF_SPEECH)}
_UPOS_IDS = {upos: _POS_IDS[pos] for upos, pos in UPOS_SUFFIXES.items()}

type Positions = NDArray[np.int32]
"""Indexes into `Corpus.tokens`."""
type Spans = tuple[Positions, Positions]
"""The first and the last token of each occurrence: two arrays of shape (n_occurrences,)."""


class _FormTable(NamedTuple):
    """Lower-cased forms, in the same id space as the lemmas."""

    string_ids: dict[str, int]
    type_forms: NDArray[np.int32]
    lemmas_by_form: dict[int, set[int]]


class TokenIndex:
    """An inverted index from (lemma, part of speech) to token positions in `corpus`.

    Attributes:
        lemmas: The distinct lemmas. `lemma_indexes` maps each to its index.
        type_lemmas: Indexes into `lemmas`, of shape (n_types,).
        type_parts_of_speech: Indexes into `INDEXED_PARTS_OF_SPEECH`, of shape (n_types,).
        counts: Token frequencies, of shape (n_lemmas, POS_COUNT).
    """

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        lemma_ids: dict[str, int] = {}
        self.type_lemmas = np.fromiter(
            (lemma_ids.setdefault(token.lemma, len(lemma_ids)) for token in corpus.types), np.int32
        )
        self.type_parts_of_speech = np.fromiter(
            (_UPOS_IDS.get(token.upos, _UNTAGGED_POS_ID) for token in corpus.types), np.int32
        )
        self.lemma_indexes = lemma_ids
        self.lemmas = list(lemma_ids)

        type_words = self.type_lemmas * POS_COUNT + self.type_parts_of_speech
        self._word_starts, self._positions = _build_postings(
            type_words[corpus.tokens], word_count=len(self.lemmas) * POS_COUNT
        )
        self.counts = np.diff(self._word_starts).reshape(-1, POS_COUNT)

    def count_words(self, words: Iterable[Word]) -> NDArray[np.int64]:
        """Return the number of occurrences of each of `words`, of shape (n_words,)."""
        return np.fromiter((len(self.find_spans(word)[0]) for word in words), np.int64)

    def find_sentences(self, word: Word) -> NDArray[np.int64]:
        """Return the sorted indexes of the sentences that contain `word`."""
        first_tokens, _ = self.find_spans(word)
        return np.unique(self.get_sentence_indexes(first_tokens))

    def get_sentence_indexes(self, positions: Positions) -> NDArray[np.int64]:
        """Return the index of the sentence that contains each of the token `positions`."""
        return np.searchsorted(self.corpus.starts, positions, "right") - 1

    def get_positions(self, lemma_id: int, pos_id: int | None = None) -> Positions:
        """Return the token positions of `lemma_id` tagged as `pos_id`, or with any tag if None."""
        start = lemma_id * POS_COUNT + (pos_id or 0)
        stop = start + (POS_COUNT if pos_id is None else 1)
        positions: Positions = self._positions[self._word_starts[start] : self._word_starts[stop]]
        return positions

    def find_spans(self, word: Word) -> Spans:
        """Return the occurrences of `word`, which may be a phrase. Untagged tokens always match."""
        positions = self._positions[:0]
        if (lemma_id := self.lemma_indexes.get(word.lemma)) is not None:
            pos_id = _POS_IDS.get(word.pos)
            pos_ids = [_UNTAGGED_POS_ID, pos_id] if pos_id else [None]
            positions = np.concatenate([self.get_positions(lemma_id, pos) for pos in pos_ids])
        if word.lemma.isalpha():
            return positions, positions
        # Tokenisers differ on whether a hyphen is a token.
        spellings = [word.lemma, word.lemma.replace("-", " - ")]
        phrases = dict.fromkeys(tuple(tokenize(spelling)) for spelling in spellings)
        matches = [(positions, positions)]
        matches += [self._find_phrase(phrase) for phrase in phrases if len(phrase) > 1]
        first_tokens, last_tokens = zip(*matches, strict=True)
        return np.concatenate(first_tokens), np.concatenate(last_tokens)

    def _find_phrase(self, phrase: tuple[str, ...]) -> Spans:
        """Match each word of `phrase` by lemma or by form, so that `give up` matches `gave up`."""
        string_ids, type_forms, _ = self._form_table
        if not all(word in string_ids for word in phrase):
            return self._positions[:0], self._positions[:0]
        phrase_ids = tuple(string_ids[word] for word in phrase)
        tokens = self.corpus.tokens

        starts = self._find_candidate_starts(phrase_ids)
        starts = starts[(starts >= 0) & (starts + len(phrase) <= len(tokens))]
        for offset, string_id in enumerate(phrase_ids):
            types = tokens[starts + offset]
            is_match = (self.type_lemmas[types] == string_id) | (type_forms[types] == string_id)
            starts = starts[is_match]
        ends = starts + len(phrase) - 1
        in_one_sentence = self.get_sentence_indexes(starts) == self.get_sentence_indexes(ends)

        separated_spans = self._separated_particle_verbs.get(phrase_ids, [])
        separated_starts, separated_ends = np.array(separated_spans, np.int32).reshape(-1, 2).T
        return (
            np.append(starts[in_one_sentence], separated_starts),
            np.append(ends[in_one_sentence], separated_ends),
        )

    def _find_candidate_starts(self, phrase_ids: tuple[int, ...]) -> Positions:
        """Return where the phrase would start, given each occurrence of its rarest word."""
        word_lemmas = [self._get_possible_lemmas(string_id) for string_id in phrase_ids]
        frequencies = [
            sum(self._lemma_frequencies[lemma_id] for lemma_id in lemma_ids)
            for lemma_ids in word_lemmas
        ]
        rarest_offset = frequencies.index(min(frequencies))
        rarest_lemmas = sorted(word_lemmas[rarest_offset])
        return np.concatenate(list(map(self.get_positions, rarest_lemmas))) - rarest_offset

    def _get_possible_lemmas(self, string_id: int) -> set[int]:
        lemma_ids = self._form_table.lemmas_by_form.get(string_id, set())
        is_lemma = string_id < len(self.lemmas)
        return lemma_ids | {string_id} if is_lemma else lemma_ids

    @cached_property
    def _form_table(self) -> _FormTable:
        string_ids = dict(self.lemma_indexes)
        type_forms = [
            string_ids.setdefault(token.form.lower(), len(string_ids))
            for token in self.corpus.types
        ]
        lemmas_by_form = defaultdict(set)
        for form_id, lemma_id in zip(type_forms, self.type_lemmas.tolist(), strict=True):
            if form_id != lemma_id:
                lemmas_by_form[form_id].add(lemma_id)
        return _FormTable(string_ids, np.array(type_forms, np.int32), dict(lemmas_by_form))

    @cached_property
    def _lemma_frequencies(self) -> list[int]:
        frequencies: list[int] = self.counts.sum(axis=1).tolist()
        return frequencies

    @cached_property
    def _separated_particle_verbs(self) -> dict[tuple[int, ...], list[tuple[int, int]]]:
        """The spans of verbs with a non-adjacent particle (`gave it up`), by their lemma ids."""
        corpus = self.corpus
        if not corpus.is_parsed:
            return {}
        is_particle_relation = np.isin(corpus.relation_names, PARTICLE_RELATIONS)
        particles = np.flatnonzero(is_particle_relation[corpus.relations])
        verbs = corpus.heads[particles]
        pairs = np.column_stack([verbs, particles])[verbs != particles - 1]
        pair_lemmas = self.type_lemmas[corpus.tokens[pairs]].tolist()
        spans = defaultdict(list)
        for lemma_ids, pair in zip(pair_lemmas, pairs.tolist(), strict=True):
            spans[tuple(lemma_ids)].append((min(pair), max(pair)))
        return dict(spans)


def _build_postings(token_words: NDArray[np.int32], word_count: int) -> tuple[Positions, Positions]:
    """Return each word's offset, of shape (word_count + 1,), and the positions sorted by word."""
    token_count = len(token_words)
    if token_count < _MIN_COUNTING_SORT_TOKENS:
        offsets = np.append(0, np.cumsum(np.bincount(token_words, minlength=word_count)))
        return offsets.astype(np.int32), np.argsort(token_words, kind="stable").astype(np.int32)
    from scipy import sparse

    # Converting a CSR matrix with one entry per row to CSC is a counting sort.
    row_starts = np.arange(token_count + 1, dtype=np.int32)
    postings = sparse.csr_array(
        (np.ones(token_count, bool), token_words, row_starts), shape=(token_count, word_count)
    ).tocsc()
    return postings.indptr, postings.indices
