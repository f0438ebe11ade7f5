"""Assigning frames to words as they are used in sentences or in a corpus, or as defined."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..annotator.language_check import is_foreign_sentence
from ..annotator.matching import LexiconMatcher, find_tokens
from ..annotator.records import TargetQuery
from ..db.engine import Store
from ..errors import UsageError
from ..ml.arrays import Vectors
from ..progress import Reporter
from ..proposals.assignment import resolve_words
from ..proposals.inference import validate_request
from ..proposals.records import Candidate, CandidateFilters
from ..text.spelling_variants import generate_base_forms
from ..text.words import Word, is_english
from .combination import pool_scores
from .config import COMBINATION
from .corpus_uses import load_corpus_uses
from .records import WordQuery
from .use_ranking import UseRanker
from .use_scorers import SpaceScorer


class _LocatedWord(NamedTuple):
    """One word that `query` may mean, with its uses in the query's sentences."""

    query: WordQuery
    word: Word
    uses: list[TargetQuery]


def assign_by_use(
    store: Store,
    reporter: Reporter,
    queries: Sequence[WordQuery],
    corpus: str | None,
    limit: int | None,
) -> list[Candidate]:
    """Return the `limit` best frames for each of `queries`, in order.

    The evidence of a query's sentences, of its definition and of the uses in `corpus`, a name or a
    path, is combined with the ranker's. A word with no such evidence is ranked as by `assign`.
    """
    validate_request(limit, CandidateFilters())
    ranker = UseRanker(store, reporter)
    release = ranker.release
    corpus_uses = None if corpus is None else load_corpus_uses(store, reporter, release, corpus)
    words_by_name = {
        name: resolve_words(store, reporter, release=release, run=ranker.run, names=[name])
        for name in dict.fromkeys(query.word for query in queries)
    }
    located_words = [
        located
        for query in queries
        for located in _locate_words(reporter, query, words_by_name[query.word], release.language)
    ]
    words = list(dict.fromkeys(located.word for located in located_words))
    candidates = ranker.read_candidates(words)
    corpus_ratios = ranker.score_corpus(corpus_uses, words)[1] if corpus_uses and words else {}
    if corpus_uses and (absent := [str(word) for word in words if word not in corpus_ratios]):
        reporter.note(f"Ranked without '{corpus}', which has no use of them: {', '.join(absent)}.")
    definition_scorer = (
        ranker.scorer
        if isinstance(ranker.scorer, SpaceScorer)
        else SpaceScorer(store, reporter, release)
    )
    rows = []
    for (query, word, uses), sentence_ratios in zip(
        located_words, _score_sentences(ranker, located_words), strict=True
    ):
        definition_ratios = _score_definition(reporter, definition_scorer, query)
        sources = sentence_ratios, definition_ratios, corpus_ratios.get(word)
        if log_ratios := [ratios for ratios in sources if ratios is not None]:
            ranked = ranker.rerank(word, candidates[word], np.sum(log_ratios, axis=0), limit)
        else:
            lu_count = sum(candidate.status == "lu" for candidate in candidates[word])
            ranked = candidates[word][: lu_count + limit if limit else None]
        sentences = [use.sentence for use in uses]
        rows += [
            replace(row, evidence=replace(row.evidence, sentences=sentences)) for row in ranked
        ]
    return rows


def find_use(sentence: str, word: Word, language: str) -> TargetQuery | None:
    """Return the first occurrence of `word` in `sentence`, in any inflected form."""
    if matches := LexiconMatcher([word], language).find_candidates(sentence):
        return TargetQuery(sentence, matches[0].spans, word)
    # The lemmatizer leaves a word that its dictionaries lack as it is.
    for form, start, stop in find_tokens(sentence) if is_english(language) else ():
        bases = (base for pos in word.pos or "nva" for base in generate_base_forms(Word(form, pos)))
        if any(base.lemma == word.lemma for base in bases):
            return TargetQuery(sentence, ((start, stop),), word)
    return None


def _locate_words(
    reporter: Reporter, query: WordQuery, words: Sequence[Word], language: str
) -> list[_LocatedWord]:
    """Return those of `words` that occur in the sentences of `query`, or all if none does."""
    located_words = [_LocatedWord(query, word, []) for word in words]
    for sentence in query.sentences:
        if is_foreign_sentence(sentence, language):
            _reject_evidence(reporter, query, f"the sentence is not in the language '{language}'")
            continue
        uses = [find_use(sentence, word, language) for word in words]
        if not any(uses):
            _reject_evidence(reporter, query, f"the sentence {sentence!r} lacks '{query.word}'")
        for located, use in zip(located_words, uses, strict=True):
            if use:
                located.uses.append(use)
    return [located for located in located_words if located.uses] or located_words


def _score_sentences(
    ranker: UseRanker, located_words: Sequence[_LocatedWord]
) -> list[Vectors | None]:
    """Return the pooled log ratios (n_frames,) of each word's uses, or None if it has none."""
    uses = [use for located in located_words for use in located.uses]
    if not uses:
        return [None] * len(located_words)
    offsets = np.cumsum([len(located.uses) for located in located_words])[:-1]
    return [
        pool_scores(COMBINATION, scores.mean(axis=0), len(scores)) if len(scores) else None
        for scores in np.split(ranker.scorer.score_uses(uses), offsets)
    ]


def _score_definition(reporter: Reporter, scorer: SpaceScorer, query: WordQuery) -> Vectors | None:
    if not query.definition:
        return None
    log_ratios = scorer.score_definition(query.definition)
    if log_ratios is None:
        _reject_evidence(reporter, query, "the definition has no content word that the space knows")
    return log_ratios


def _reject_evidence(reporter: Reporter, query: WordQuery, problem: str) -> None:
    """Report `problem` in a note if `query` is a file's row, and else raise `UsageError`."""
    if query.line is None:
        raise UsageError(f"Cannot rank '{query.word}': {problem}.")
    reporter.note(f"Line {query.line}: {problem}, so the word is ranked without it.")
