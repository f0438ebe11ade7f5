"""Concordance lines: a word's occurrences in their sentences."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ..corpora.alignment import find_character_spans
from ..corpora.sentence_ids import format_sentence_id, parse_sentence_id
from ..corpora.sentence_index import SentenceIndex, load_sentence_index
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import get_resource
from ..errors import NotFoundError
from ..progress import Reporter
from ..text.words import Word
from .matching import Matches, find_matches, parse_keyword
from .queries import read_sentences, select_searched_corpora
from .records import ConcordanceLine

SENTENCE_BATCH_SIZE = 200


def find_lines(
    store: Store,
    reporter: Reporter,
    word_text: str,
    corpus_names: Sequence[str],
    limit: int | None,
    offset: int,
) -> list[ConcordanceLine]:
    """Return up to `limit` occurrences of `word_text` in corpus order, skipping `offset`."""
    word = parse_keyword(word_text)
    corpora = select_searched_corpora(store, corpus_names)

    def generate_lines() -> Iterator[ConcordanceLine]:
        skip_count = offset
        for corpus in corpora:
            index = load_sentence_index(store, reporter, corpus)
            sentences = index.find_sentences(word)
            for start in range(0, len(sentences), SENTENCE_BATCH_SIZE):
                matches = find_matches(index, word, sentences[start : start + SENTENCE_BATCH_SIZE])
                remaining_matches = Matches._make(column[skip_count:] for column in matches)
                skip_count = max(skip_count - len(matches.first), 0)
                yield from _build_lines(store, corpus, index, word, remaining_matches)

    return list(islice(generate_lines(), limit or None))


def find_sentence_lines(
    store: Store, reporter: Reporter, word_text: str, sentence_id: str
) -> list[ConcordanceLine]:
    """Return the occurrences of `word_text` that have offsets in the sentence `sentence_id`.

    Raise NotFoundError if there is no such sentence, or no such occurrence.
    """
    word = parse_keyword(word_text)
    corpus_name, position = parse_sentence_id(sentence_id)
    corpus = get_resource(store, corpus_name, ResourceKind.CORPUS)
    sentence = read_sentences(store, corpus, [position]).get(position)
    if sentence is None:
        raise NotFoundError(f"The corpus '{corpus.name}' has no sentence {position}.")
    index = load_sentence_index(store, reporter, corpus)
    matches = find_matches(index, word, np.array([position], np.int32))
    if lines := [line for line in _build_lines(store, corpus, index, word, matches) if line.target]:
        return lines
    raise NotFoundError(f"The sentence {sentence_id} does not contain {word}: {sentence.text}")


def _build_lines(
    store: Store, corpus: Resource, index: SentenceIndex, word: Word, matches: Matches
) -> Iterator[ConcordanceLine]:
    sentences = read_sentences(store, corpus, matches.sentences.tolist())
    for position, first, last in zip(*(column.tolist() for column in matches), strict=True):
        document, text = sentences[position]
        sentence_start = int(index.starts[position])
        target = find_character_spans(
            text,
            index.decode_types(index.tokens[sentence_start : last + 1]),
            word,
            first_index=first - sentence_start,
            last_index=last - sentence_start,
        )
        yield ConcordanceLine(
            sentence_id=format_sentence_id(corpus.name, position),
            corpus=corpus.name,
            document=document,
            sentence=text,
            start=target[0][0] if target else None,
            stop=target[-1][1] if target else None,
            target=target,
        )
