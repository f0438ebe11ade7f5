"""Relevance feedback: decisions shift the probabilities of similar words without retraining."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from ..text.words import Word
from .records import RankedCandidate, WordPrediction

# A decision shifts a word's logit by its weight, times the similarity, times the model's residual.
ACCEPT_WEIGHT = 3.0
REJECT_WEIGHT = 2.0
MIN_RESIDUAL = 0.2
SATURATION_SCALE = 3
UNRANKED_PROBABILITY = 0.01
LISTING_THRESHOLD = 1.0
MIN_REPORTED_SHIFT = 0.1
MAX_REPORTED_CAUSES = 3

PredictionReader = Callable[[Iterable[Word]], Mapping[Word, WordPrediction]]
LogitShifts = dict[str, float]
"""The shift of one word's logit by each decided word."""


class AdjustedProbability(NamedTuple):
    probability: float
    lifted_by: list[str]
    lowered_by: list[str]


def compute_logit_shifts(
    frame: str, labels: Mapping[Word, bool], predictions: Mapping[Word, WordPrediction]
) -> dict[Word, LogitShifts]:
    """Return the shifts in `frame` of the words similar to those in `labels` (True: accepted)."""
    shifts: dict[str, LogitShifts] = defaultdict(dict)
    for word in sorted(word for word in labels if word in predictions):
        residual = abs(labels[word] - get_frame_probability(predictions[word], frame))
        weight = ACCEPT_WEIGHT if labels[word] else -REJECT_WEIGHT
        step = weight * max(residual, MIN_RESIDUAL)
        decided_name = str(word)
        for name, similarity in predictions[word].similar_words.items():
            shifts[name][decided_name] = step * similarity
    return {Word(*name.rsplit(".", 1)): word_shifts for name, word_shifts in shifts.items()}


def get_frame_probability(prediction: WordPrediction, frame: str) -> float:
    """Return the probability of `frame` in `prediction`, or else `UNRANKED_PROBABILITY`."""
    matches = (item.probability for item in prediction.frame_predictions if item.frame == frame)
    return next(matches, UNRANKED_PROBABILITY)


def exceeds_listing_threshold(shifts: LogitShifts) -> bool:
    """Return whether `shifts` add a word to a list that did not have it."""
    return sum(shifts.values()) > LISTING_THRESHOLD


def apply_logit_shifts(probability: float, shifts: LogitShifts) -> AdjustedProbability:
    """Return `probability` after `shifts`, with the decided words that shifted it most."""
    if not shifts:
        return AdjustedProbability(probability, [], [])
    # The decided words are mostly similar to each other, so their shifts add up sublinearly.
    total = sum(shifts.values())
    magnitude = SATURATION_SCALE * math.log1p(abs(total) / SATURATION_SCALE)
    odds = probability * math.exp(math.copysign(magnitude, total))
    names = sorted(shifts, key=lambda name: -abs(shifts[name]))
    lifted_by = [name for name in names if shifts[name] > MIN_REPORTED_SHIFT]
    lowered_by = [name for name in names if shifts[name] < -MIN_REPORTED_SHIFT]
    return AdjustedProbability(
        probability=round(odds / (odds + 1 - probability), 4),
        lifted_by=lifted_by[:MAX_REPORTED_CAUSES],
        lowered_by=lowered_by[:MAX_REPORTED_CAUSES],
    )


def rerank_candidates(
    frame: str,
    candidates: list[RankedCandidate],
    shifts: Mapping[Word, LogitShifts],
    *,
    read_predictions: PredictionReader,
    find_lu_words: Callable[[Collection[Word]], Collection[Word]],
) -> list[RankedCandidate]:
    """Return the `candidates` of `frame` after `shifts`, with the words that those add.

    `find_lu_words` returns those of its words that are LUs of any frame.
    """
    by_word = {candidate.word: candidate for candidate in candidates}
    added_words = [
        word
        for word, word_shifts in shifts.items()
        if word not in by_word and exceeds_listing_threshold(word_shifts)
    ]
    lu_words = find_lu_words(added_words) if added_words else ()
    for word, prediction in sorted(read_predictions(added_words).items()):
        if probability := get_frame_probability(prediction, frame):
            by_word[word] = RankedCandidate(
                frame=frame,
                word=word,
                probability=probability,
                score=probability * prediction.weight,
                frequency=prediction.frequency,
                is_new=word not in lu_words,
            )
    for word in shifts.keys() & by_word.keys():
        candidate = by_word[word]
        probability = apply_logit_shifts(candidate.probability, shifts[word]).probability
        score = round(candidate.score * probability / candidate.probability, 6)
        by_word[word] = candidate._replace(probability=probability, score=score)
    return sorted(by_word.values(), key=lambda candidate: -candidate.score)
