"""Simulating a curator, to measure the gain from relevance feedback."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from ...progress import Reporter
from ...text.words import Word
from ..feedback import PredictionReader, compute_logit_shifts, rerank_candidates
from ..ranker.predictions import RankerPredictions
from ..records import RankedCandidate, WordPrediction
from .records import InductionProtocol, InductionScore

DECISIONS_PER_FRAME = 50


def simulate_review(
    test_units: Sequence[tuple[str, Word]], predictions: RankerPredictions, reporter: Reporter
) -> list[InductionScore]:
    """Return the recall of `test_units` in `predictions`, without and with feedback."""
    candidates = predictions.rank_candidates()
    lists = defaultdict(list)
    for candidate in candidates:
        lists[candidate.frame].append(candidate)
    gold_words = defaultdict(set)
    for frame, word in test_units:
        gold_words[frame].add(word)
    by_word = {item.word: item for item in predictions.iter_word_predictions(candidates=candidates)}

    def read_predictions(words: Iterable[Word]) -> dict[Word, WordPrediction]:
        return {word: by_word[word] for word in words if word in by_word}

    fixed_hits = sum(
        candidate.word in words
        for frame, words in gold_words.items()
        for candidate in lists[frame][:DECISIONS_PER_FRAME]
    )
    feedback_hits = sum(
        _review_frame(
            frame, lists[frame], gold_words=gold_words[frame], read_predictions=read_predictions
        )
        for frame in reporter.track(gold_words, "Simulating a review")
    )
    return [
        InductionScore(
            InductionProtocol.review,
            model,
            units=len(test_units),
            depth=DECISIONS_PER_FRAME,
            found=hit_count / len(test_units),
        )
        for model, hit_count in (("fixed lists", fixed_hits), ("lists that learn", feedback_hits))
    ]


def _review_frame(
    frame: str,
    candidates: list[RankedCandidate],
    *,
    gold_words: Collection[Word],
    read_predictions: PredictionReader,
) -> int:
    """Decide on the top candidate and rerank, repeatedly. Return the number of accepted words."""
    labels: dict[Word, bool] = {}
    while len(labels) < DECISIONS_PER_FRAME and sum(labels.values()) < len(gold_words):
        shifts = compute_logit_shifts(frame, labels, read_predictions(labels))
        reranked = rerank_candidates(
            frame, candidates, shifts, read_predictions=read_predictions, find_lu_words=set
        )
        if not (word := next((item.word for item in reranked if item.word not in labels), None)):
            break
        labels[word] = word in gold_words
    return sum(labels.values())
