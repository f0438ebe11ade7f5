"""Word sketches: a word's collocates by grammatical relation, ranked by logDice."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ..corpora.metadata import CorpusMetadata
from ..corpora.records import TokenType
from ..corpora.sentence_index import SentenceIndex, load_sentence_index
from ..db.engine import Store
from ..db.records import Resource
from ..errors import UsageError
from ..progress import Reporter
from ..text.words import Word
from .matching import find_matches, parse_keyword
from .queries import select_searched_corpora
from .records import ADJACENCY, DEPENDENCY, METHODS, TAGS, Collocate
from .relations import find_adjacent_tokens, find_dependencies, find_tag_relations

MAX_LOG_DICE = 14
SCORE_DECIMALS = 3
_RELATION_FINDERS = {
    DEPENDENCY: find_dependencies,
    TAGS: find_tag_relations,
    ADJACENCY: find_adjacent_tokens,
}


def compute_log_dice(pair_count: int, word_count: int, collocate_count: int) -> float:
    """Return 14 + log2 of the Dice coefficient of two words with these frequencies."""
    # One token may be in several pairs, as a verb is with each of its adverbs.
    return MAX_LOG_DICE + math.log2(min(2 * pair_count / (word_count + collocate_count), 1))


def build_sketch(
    store: Store,
    reporter: Reporter,
    word_text: str,
    corpus_names: Sequence[str],
    min_count: int,
    per_relation: int | None,
) -> list[Collocate]:
    """Return the `per_relation` best collocates of `word_text` in each relation, or all if falsy.

    Pairs with fewer than `min_count` instances are omitted. Corpora of one method are pooled.
    """
    if min_count < 1:
        raise UsageError(f"min_count must be 1 or more, got {min_count}.")
    if per_relation and per_relation < 0:
        raise UsageError(f"per_relation must not be negative, got {per_relation}.")
    word = parse_keyword(word_text)
    indexes = defaultdict(list)
    for corpus in select_searched_corpora(store, corpus_names):
        indexes[_select_method(corpus)].append(load_sentence_index(store, reporter, corpus))
    return [
        collocate
        for method in METHODS
        for collocates in _rank_collocates(method, indexes[method], word, min_count)
        for collocate in collocates[: per_relation or None]
    ]


def _select_method(corpus: Resource) -> str:
    metadata = CorpusMetadata.from_resource(corpus)
    if metadata.is_parsed:
        return DEPENDENCY
    return TAGS if metadata.is_tagged else ADJACENCY


def _rank_collocates(
    method: str, indexes: Sequence[SentenceIndex], word: Word, min_count: int
) -> Iterator[list[Collocate]]:
    """Yield each relation's collocates by descending logDice, the most frequent relation first."""
    word_count, pair_counts = _count_pairs(method, indexes, word)
    frequent_pairs = {pair: count for pair, count in pair_counts.items() if count >= min_count}
    lemmas = {collocate.lemma for _, collocate in frequent_pairs}
    frequencies = Counter[Word]()
    for index in indexes:
        for token, count in index.count_lemma_types(lemmas):
            frequencies[_get_collocate(token, method)] += count

    groups = defaultdict(list)
    for (relation, collocate), count in frequent_pairs.items():
        log_dice = compute_log_dice(count, word_count, frequencies[collocate])
        groups[relation].append(
            Collocate(
                method=method,
                relation=relation,
                lemma=collocate.lemma,
                pos=collocate.pos,
                count=count,
                log_dice=round(log_dice, SCORE_DECIMALS),
            )
        )
    totals = {relation: sum(row.count for row in rows) for relation, rows in groups.items()}
    for relation in sorted(groups, key=lambda name: (-totals[name], name)):
        yield sorted(groups[relation], key=lambda row: (-row.log_dice, row.lemma, row.pos))


def _count_pairs(
    method: str, indexes: Sequence[SentenceIndex], word: Word
) -> tuple[int, Counter[tuple[str, Word]]]:
    """Return the frequency of `word`, and that of each (relation, collocate) with it."""
    word_count = 0
    pair_counts = Counter[tuple[str, Word]]()
    for index in indexes:
        matches = find_matches(index, word, index.find_sentences(word))
        word_count += len(matches.first)
        for relation, positions in _RELATION_FINDERS[method](index, matches):
            type_ids, counts = np.unique(index.tokens[positions], return_counts=True)
            for token, count in zip(index.decode_types(type_ids), counts.tolist(), strict=True):
                if token.lemma[:1].isalpha():
                    pair_counts[relation, _get_collocate(token, method)] += count
    return word_count, pair_counts


def _get_collocate(token: TokenType, method: str) -> Word:
    return Word(token.lemma) if method == ADJACENCY else token.word
