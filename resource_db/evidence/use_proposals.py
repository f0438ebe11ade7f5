"""Proposing LUs for a domain: the candidates that a corpus uses in the frame's sense."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from ..db.engine import Store
from ..progress import Reporter
from ..proposals.inference import propose_candidates, validate_request
from ..proposals.records import Candidate, CandidateFilters
from ..text.words import Word
from .corpus_uses import CorpusUses, load_corpus_uses
from .use_ranking import UseRanker


def propose_for_corpus(
    store: Store,
    reporter: Reporter,
    frames: Sequence[str] | None,
    *,
    corpus: str,
    limit: int | None,
    filters: CandidateFilters,
    sentence_count: int,
) -> list[Candidate]:
    """Return the best `limit` candidates of each of `frames` (None: all) that occur in `corpus`.

    Probabilities are judged on the uses in `corpus`, frequencies are counted there, and `filters`
    applies to those values. Up to `sentence_count` of the sampled sentences are attached to each.
    """
    validate_request(limit, filters)
    ranker = UseRanker(store, reporter)
    uses = load_corpus_uses(store, reporter, ranker.release, corpus)
    word_filters = replace(filters, min_probability=0, min_frequency=0)
    listed = propose_candidates(store, reporter, frames, None, word_filters)
    listed_words = sorted({_get_word(candidate) for candidate in listed})
    counts = dict(zip(listed_words, uses.index.count_words(listed_words).tolist(), strict=True))
    words = [word for word in listed_words if counts[word] >= max(filters.min_frequency, 1)]
    if not words:
        return []
    candidates = ranker.read_candidates(words)
    _, log_ratios = ranker.score_corpus(uses, words)
    reranked = {
        (candidate.frame, word): replace(candidate, frequency=counts[word])
        for word, ratios in log_ratios.items()
        for candidate in ranker.rerank(word, candidates[word], ratios, None)
        if (candidate.probability or 0) >= filters.min_probability
    }
    selected = []
    for frame, group in groupby(listed, lambda candidate: candidate.frame):
        rows = [
            replace(row, status=candidate.status)
            for candidate in group
            if (row := reranked.get((frame, _get_word(candidate))))
        ]
        selected += sorted(rows, key=lambda row: -(row.score or 0))[: limit or None]
    if not sentence_count:
        return selected
    return [
        _attach_sentences(ranker, uses, candidate, sentence_count)
        for candidate in reporter.track(selected, "Finding sentences")
    ]


def _get_word(candidate: Candidate) -> Word:
    return Word(candidate.lemma, candidate.pos)


def _attach_sentences(
    ranker: UseRanker, uses: CorpusUses, candidate: Candidate, count: int
) -> Candidate:
    """Return a copy of `candidate` with the `count` sampled sentences that best fit its frame."""
    sample = list(uses.sample_uses([_get_word(candidate)])[0].values())
    scores = ranker.scorer.score_uses(sample)[:, ranker.frame_indexes[candidate.frame or ""]]
    sentences = dict.fromkeys(sample[row].sentence for row in np.argsort(-scores, kind="stable"))
    evidence = replace(candidate.evidence, sentences=list(sentences)[:count])
    return replace(candidate, evidence=evidence)
