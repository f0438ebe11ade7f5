"""The metrics of all predictors and baselines."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from ...text.words import Word
from ..records import WEAK_PROBABILITY
from .records import CalibrationBin, InductionScore, LanguageQuality, ListedUnit
from .splits import EvaluationSplit, group_frames_by_word

RECALL_DEPTH = 20
CALIBRATION_BIN_COUNT = 10
REPORTED_PARTS_OF_SPEECH = "n", "v", "a"

GoldFrames = Mapping[Word, set[str]]


class SplitPredictions(NamedTuple):
    """Each word's `frames` and each frame's candidate `lists`, best first. Keys may be missing."""

    frames: Mapping[Word, Sequence[str]]
    lists: Mapping[str, Sequence[Word]]
    confidence: Mapping[Word, float] | None = None
    """The probability of each word's first frame."""


def compute_top_k_accuracy(gold: GoldFrames, predictions: SplitPredictions, k: int | None) -> float:
    """Return the fraction of `gold` words with a correct frame in their first `k` (None: all)."""
    return fmean(
        not frames.isdisjoint(predictions.frames.get(word, ())[:k]) for word, frames in gold.items()
    )


def compute_list_recall(units: Iterable[tuple[str, Word]], predictions: SplitPredictions) -> float:
    """Return the fraction of (frame, word) `units` in their list's first `RECALL_DEPTH`."""
    return fmean(word in predictions.lists.get(frame, ())[:RECALL_DEPTH] for frame, word in units)


def compute_calibration_bins(
    protocol: str, gold: GoldFrames, predictions: SplitPredictions
) -> list[CalibrationBin]:
    """Group the `gold` words into equal-width bins by the probability of their first frame."""
    bins: dict[int, list[tuple[float, bool]]] = defaultdict(list)
    for word, frames in gold.items():
        probability = (predictions.confidence or {}).get(word, 0)
        is_correct = not frames.isdisjoint(predictions.frames.get(word, ())[:1])
        index = min(int(probability * CALIBRATION_BIN_COUNT), CALIBRATION_BIN_COUNT - 1)
        bins[index].append((probability, is_correct))
    return [
        CalibrationBin(
            protocol=protocol,
            words=len(outcomes),
            probability=fmean(probability for probability, _ in outcomes),
            right=fmean(is_correct for _, is_correct in outcomes),
        )
        for _, outcomes in sorted(bins.items())
    ]


def compute_induction_scores(
    split: EvaluationSplit, predictions: SplitPredictions, *, protocol: str, model: str
) -> Iterator[InductionScore]:
    """Yield the scores of `predictions` on `split`: over all words, then by part of speech."""
    for group in "all", *REPORTED_PARTS_OF_SPEECH, "other":
        gold = {word: frames for word, frames in split.words.items() if _is_in_group(word, group)}
        units = [(frame, word) for frame, word in split.units if _is_in_group(word, group)]
        score = InductionScore(protocol, model, group)
        if gold:
            score = _add_word_metrics(score, gold, predictions)
        if units:
            recall = compute_list_recall(units, predictions)
            score = replace(score, units=len(units), depth=RECALL_DEPTH, found=recall)
        if gold or units:
            yield score


def compute_language_quality(
    units: Collection[ListedUnit], predictions: SplitPredictions, *, group: str, method: str
) -> LanguageQuality:
    """Return the scores of `predictions` on the distinct `units`, rounded to 4 decimals."""
    pairs = {(unit.frame, unit.word) for unit in units}
    gold = group_frames_by_word(pairs)
    return LanguageQuality(
        group=group,
        method=method,
        lus=len(pairs),
        words=len(gold),
        answered=round(fmean(bool(predictions.frames.get(word)) for word in gold), 4),
        first=round(compute_top_k_accuracy(gold, predictions, 1), 4),
        within_5=round(compute_top_k_accuracy(gold, predictions, 5), 4),
        listed_20=round(compute_list_recall(pairs, predictions), 4),
    )


def _is_in_group(word: Word, group: str) -> bool:
    return group in ("all", word.pos if word.pos in REPORTED_PARTS_OF_SPEECH else "other")


def _add_word_metrics(
    score: InductionScore, gold: GoldFrames, predictions: SplitPredictions
) -> InductionScore:
    score = replace(score, words=len(gold))
    if has_gold_frames := any(gold.values()):
        score = replace(
            score,
            first=compute_top_k_accuracy(gold, predictions, 1),
            within_10=compute_top_k_accuracy(gold, predictions, 10),
        )
    if (confidence := predictions.confidence) is None:
        return score
    abstention_rate = fmean(confidence.get(word, 0) < WEAK_PROBABILITY for word in gold)
    score = replace(score, no_frame=abstention_rate)
    if has_gold_frames:
        bins = compute_calibration_bins(score.protocol, gold, predictions)
        total_error = sum(item.words * abs(item.probability - item.right) for item in bins)
        score = replace(
            score,
            shortlisted=compute_top_k_accuracy(gold, predictions, None),
            calibration_error=total_error / len(gold),
        )
    return score
