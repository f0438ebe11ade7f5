"""Locating a word's tokens in a sentence index."""

from typing import NamedTuple

import numpy as np

from ..corpora.records import TokenType
from ..corpora.sentence_index import Int32Array, SentenceIndex
from ..corpora.token_index import TokenIndex
from ..errors import UsageError
from ..ml.arrays import Int64Array
from ..text.words import UNSPECIFIED_POS, Word, parse_word


class Matches(NamedTuple):
    """A word's occurrences in corpus order. Each array has the shape (n_occurrences,).

    `first` and `last` are indexes into `SentenceIndex.tokens`.
    """

    sentences: Int64Array
    first: Int64Array
    last: Int64Array


def parse_keyword(text: str) -> Word:
    """Return the word that `text` names, or raise UsageError if it names none."""
    word = parse_word(text)
    if not word.lemma or not word.lemma.isprintable():
        raise UsageError(f"Name a word, such as slay.v, not {text!r}.")
    return word


def find_matches(index: SentenceIndex, word: Word, sentences: Int32Array) -> Matches:
    """Return the occurrences of `word` in the `sentences` of `index`, which are sorted."""
    positions = index.get_token_positions(sentences)
    type_ids = index.find_type_ids(word.lemma)
    is_match = [_matches_token(word, token) for token in index.decode_types(type_ids)]
    is_matching_type = np.zeros(len(index.type_starts), bool)
    is_matching_type[type_ids[np.array(is_match, bool)]] = True
    first = last = positions[is_matching_type[index.tokens[positions]]]
    if not word.lemma.isalpha() and len(sentences):
        phrase_spans = TokenIndex(index.extract_subcorpus(sentences)).find_spans(word)
        spans = np.hstack([np.array([first, last]), positions[np.array(phrase_spans)]])
        first, last = np.unique(spans, axis=1)
    # Keys of another dtype would make NumPy convert all of `starts`.
    sentence_numbers = index.starts.searchsorted(first.astype(np.int32), "right") - 1
    return Matches(sentences=sentence_numbers, first=first, last=last)


def _matches_token(word: Word, token: TokenType) -> bool:
    """A word with a part of speech is a lemma. One without may also be an inflected form."""
    if word.pos:
        return token.lemma == word.lemma and token.word.pos in (word.pos, UNSPECIFIED_POS)
    return word.lemma in (token.lemma, token.form.lower())
