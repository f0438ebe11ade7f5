"""Choosing non-overlapping targets and FE spans from calibrated probabilities."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from .calibration import Calibration, apply_logistic
from .model import ElementCandidate
from .records import PredictedElement, Spans, TargetCandidate

# With calibrated probabilities, F1 is highest at a threshold of about half that F1.
MIN_TARGET_PROBABILITY = 0.4
MIN_ELEMENT_PROBABILITY = 0.35


def decode_targets(
    candidates: Sequence[TargetCandidate], probabilities: Sequence[float]
) -> dict[Spans, float]:
    """Return a sentence's targets with their probabilities, summed over parts of speech."""
    totals: dict[Spans, float] = defaultdict(float)
    for candidate, probability in zip(candidates, probabilities, strict=True):
        totals[candidate.spans] = min(totals[candidate.spans] + probability, 1.0)
    spans = list(totals)
    selected = _select_disjoint(spans, list(totals.values()), MIN_TARGET_PROBABILITY)
    return {spans[index]: totals[spans[index]] for index in selected}


def decode_elements(
    sentence: str, candidates: Sequence[ElementCandidate], calibration: Calibration
) -> list[PredictedElement]:
    """Return one target's FEs, in the order of the sentence."""
    features = np.array([candidate.logits for candidate in candidates]).reshape(-1, 2)
    probabilities = apply_logistic(features, calibration.element).tolist()
    spans: list[Spans] = [((candidate.start, candidate.stop),) for candidate in candidates]
    return [
        PredictedElement(
            fe=candidates[index].fe,
            start=candidates[index].start,
            stop=candidates[index].stop,
            text=sentence[candidates[index].start : candidates[index].stop],
            probability=probabilities[index],
            pt=candidates[index].pt or None,
            gf=candidates[index].gf or None,
        )
        for index in _select_disjoint(spans, probabilities, MIN_ELEMENT_PROBABILITY)
    ]


def _select_disjoint(
    spans: Sequence[Spans], probabilities: Sequence[float], min_probability: float
) -> list[int]:
    """Select indexes greedily by probability, and return them by position."""
    selected = []
    occupied: set[int] = set()
    for index in sorted(range(len(spans)), key=lambda index: -probabilities[index]):
        if probabilities[index] < min_probability:
            break
        offsets = {offset for start, stop in spans[index] for offset in range(start, stop)}
        if occupied.isdisjoint(offsets):
            occupied |= offsets
            selected.append(index)
    return sorted(selected, key=spans.__getitem__)
