"""A memory-mapped corpus index, which retrieves a word's sentences without reading the others."""

from collections.abc import Collection, Iterable
from functools import reduce
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ..db.engine import Store
from ..db.records import Resource
from ..files.cache import load_or_compute
from ..ml.arrays import concatenate_ranges
from ..progress import Reporter
from ..text.tokenization import tokenize
from ..text.words import UNSPECIFIED_POS, Word
from .records import Corpus, TokenType

_FIELD_SEPARATOR = "\0"
_INT32_BYTES = 4

type Int32Array = NDArray[np.int32]


class SentenceIndex(NamedTuple):
    """A corpus and its inverted index as flat int32 arrays, in the order of the cache file.

    Attributes:
        tokens, starts, head_numbers, relations: As in `Corpus`.
        strings: UTF-8 records: the fields of each token type, then the relation names.
        string_starts: The byte offset of each record in `strings`, of shape (n_types + 2,).
        hashes: The sorted hashes of each type's form and lemma, of shape (2 * n_types,).
        hash_types: The type id of each of `hashes`.
        sentences: The sentence index of each token, sorted by type, of shape (n_tokens,).
        type_starts: The offset of each type in `sentences`, of shape (n_types + 1,).
    """

    tokens: Int32Array
    starts: Int32Array
    head_numbers: Int32Array
    relations: Int32Array
    strings: Int32Array
    string_starts: Int32Array
    hashes: Int32Array
    hash_types: Int32Array
    sentences: Int32Array
    type_starts: Int32Array

    @classmethod
    def from_corpus(cls, corpus: Corpus) -> Self:
        """Build the index of `corpus`."""
        records = [
            _FIELD_SEPARATOR.join(fields).encode()
            for fields in [*corpus.types, corpus.relation_names]
        ]
        string_bytes = b"".join(records)
        padding = bytes(-len(string_bytes) % _INT32_BYTES)

        hashes = np.array(
            [(_hash_text(token.form.lower()), _hash_text(token.lemma)) for token in corpus.types],
            np.int32,
        ).ravel()
        hash_order = np.argsort(hashes, kind="stable")

        # Each (type id, sentence index) pair is packed into an int64, so one sort orders both.
        token_sentences = np.repeat(np.arange(len(corpus.lengths)), corpus.lengths)
        postings = np.sort(corpus.tokens.astype(np.int64) << 32 | token_sentences)

        return cls(
            tokens=np.asarray(corpus.tokens, np.int32),
            starts=corpus.starts.astype(np.int32),
            head_numbers=np.asarray(corpus.head_numbers, np.int32),
            relations=np.asarray(corpus.relations, np.int32),
            strings=np.frombuffer(string_bytes + padding, np.int32),
            string_starts=_compute_offsets(map(len, records)),
            hashes=hashes[hash_order],
            hash_types=(hash_order // 2).astype(np.int32),
            sentences=(postings & 0xFFFFFFFF).astype(np.int32),
            type_starts=_compute_offsets(np.bincount(corpus.tokens, minlength=len(corpus.types))),
        )

    @classmethod
    def from_array(cls, array: Int32Array) -> Self:
        """Return views into an `array` from `to_array`. Raise `ValueError` if it is truncated."""
        field_ends, content = np.split(array, [len(cls._fields)])
        if len(field_ends) < len(cls._fields) or field_ends[-1] != len(content):
            raise ValueError("The array's size does not match its sentence index header.")
        return cls._make(np.split(content, field_ends[:-1]))

    def to_array(self) -> Int32Array:
        """Return one array that can be memory-mapped: the fields' end offsets, then the fields."""
        field_ends = _compute_offsets(map(len, self))[1:]
        return np.concatenate([field_ends, *self])

    def count_token_types(self, lemma: str) -> list[tuple[TokenType, int]]:
        """Return each token type of `lemma` with its frequency."""
        return self.count_lemma_types({lemma})

    def count_lemma_types(self, lemmas: Collection[str]) -> list[tuple[TokenType, int]]:
        """Return each token type of any of `lemmas` with its frequency."""
        hashes = np.fromiter(map(_hash_text, lemmas), np.int32)
        starts = self.hashes.searchsorted(hashes)
        lengths = self.hashes.searchsorted(hashes, "right") - starts
        type_ids = np.unique(self.hash_types[concatenate_ranges(starts, lengths)])
        counts = (self.type_starts[type_ids + 1] - self.type_starts[type_ids]).tolist()
        return [
            (token_type, count)
            for token_type, count in zip(self.decode_types(type_ids), counts, strict=True)
            if token_type.lemma in lemmas
        ]

    def find_sentences(self, word: Word) -> Int32Array:
        """Return the indexes of the sentences that contain `word`, or every word of a phrase."""
        type_ids = self.find_type_ids(word.lemma)
        matches_pos = [
            not word.pos or token_type.word.pos in (word.pos, UNSPECIFIED_POS)
            for token_type in self.decode_types(type_ids)
        ]
        mask = self._compute_sentence_mask(type_ids[np.array(matches_pos, bool)])
        for spelling in {word.lemma, word.lemma.replace("-", " ")}:
            if len(phrase := tokenize(spelling)) > 1:
                masks = (self._compute_sentence_mask(self.find_type_ids(form)) for form in phrase)
                mask |= reduce(np.logical_and, masks)
        return np.flatnonzero(mask).astype(np.int32)

    def get_token_positions(self, sentences: Int32Array) -> NDArray[np.int64]:
        """Return the indexes into `tokens` of each of `sentences` in turn."""
        return _get_row_positions(self.starts, sentences)

    def get_relation_names(self) -> list[str]:
        """Return the dependency labels that `relations` indexes."""
        last_record = len(self.string_starts) - 2
        return self._decode_records(np.array([last_record], np.int32))[0]

    def extract_subcorpus(self, sentences: Int32Array) -> Corpus:
        """Return the `sentences` with these indexes as a corpus, each as its own document."""
        positions = self.get_token_positions(sentences)
        type_ids, tokens = np.unique(self.tokens[positions], return_inverse=True)
        parse_positions = positions if len(self.relations) else positions[:0]
        return Corpus(
            types=self.decode_types(type_ids),
            relation_names=self.get_relation_names(),
            tokens=tokens.astype(np.int32),
            lengths=self.starts[sentences + 1] - self.starts[sentences],
            documents=sentences,
            origins=np.full(len(sentences), -1, np.int32),
            head_numbers=self.head_numbers[parse_positions],
            relations=self.relations[parse_positions],
        )

    def _decode_records(self, record_ids: Int32Array) -> list[list[str]]:
        buffer = self.strings.view(np.uint8).data
        starts = self.string_starts[record_ids].tolist()
        stops = self.string_starts[record_ids + 1].tolist()
        return [
            str(buffer[start:stop], "utf-8").split(_FIELD_SEPARATOR)
            for start, stop in zip(starts, stops, strict=True)
        ]

    def decode_types(self, type_ids: Int32Array) -> list[TokenType]:
        """Return the token type with each of `type_ids`."""
        return list(map(TokenType._make, self._decode_records(type_ids)))

    def find_type_ids(self, text: str) -> Int32Array:
        """Return the ids of the types whose form or lemma has the hash of `text`."""
        text_hash = np.int32(_hash_text(text))
        start = self.hashes.searchsorted(text_hash)
        stop = self.hashes.searchsorted(text_hash, "right")
        return np.unique(self.hash_types[start:stop])

    def _compute_sentence_mask(self, type_ids: Int32Array) -> NDArray[np.bool_]:
        """Return a mask, of shape (n_sentences,), of the sentences with any of `type_ids`."""
        mask = np.zeros(len(self.starts) - 1, bool)
        mask[self.sentences[_get_row_positions(self.type_starts, type_ids)]] = True
        return mask


def load_sentence_index(store: Store, reporter: Reporter, corpus: Resource) -> SentenceIndex:
    """Return the index of `corpus` from the disk cache, building it on first use."""

    def build_index() -> SentenceIndex:
        from .queries import load_corpus

        reporter.note(f"Indexing '{corpus.name}', once.")
        return SentenceIndex.from_corpus(load_corpus(store, corpus))

    return load_or_compute(
        f"{corpus.content_key}-{corpus.language.encode().hex()}-index.npy",
        lambda path: SentenceIndex.from_array(np.asarray(np.load(path, mmap_mode="r"))),
        build_index,
        lambda path, index: np.save(path, index.to_array()),
    )


def sample_evenly(values: Int32Array, max_count: int) -> Int32Array:
    """Return up to `max_count` evenly spaced items of `values`."""
    if len(values) <= max_count:
        return values
    return values[np.arange(max_count) * len(values) // max_count]


def _hash_text(text: str) -> int:
    """Return a 31-bit hash. A collision only adds sentences, which `TokenIndex` then rejects."""
    return crc32(text.encode()) >> 1


def _compute_offsets(sizes: Iterable[int]) -> Int32Array:
    return np.append(0, np.cumsum(np.fromiter(sizes, np.int64))).astype(np.int32)


def _get_row_positions(offsets: Int32Array, rows: Int32Array) -> NDArray[np.int64]:
    """Return the concatenation of `range(offsets[row], offsets[row + 1])` over `rows`."""
    starts = offsets[rows].astype(np.int64)
    return concatenate_ranges(starts, offsets[rows + 1] - starts)
