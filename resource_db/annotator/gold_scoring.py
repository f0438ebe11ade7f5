"""The model's uncalibrated scores on annotated sentences, for calibration and evaluation."""

from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..progress import Reporter
from .calibration import FloatArray
from .model import AnnotatorModel, ElementCandidate
from .records import GoldAnnotation, GoldSentence

SENTENCE_BATCH_SIZE = 256


class ScoredAnnotation(NamedTuple):
    """`frame_logits` covers all frames, and `element_candidates` are for the gold frame."""

    gold: GoldAnnotation
    frame_logits: NDArray[np.float32]
    element_candidates: list[ElementCandidate]


class ScoredSentence(NamedTuple):
    """`candidate_features` has a row for each of `gold.candidates`."""

    gold: GoldSentence
    candidate_features: FloatArray
    annotations: list[ScoredAnnotation]


def score_gold_sentences(
    model: AnnotatorModel, sentences: Sequence[GoldSentence], reporter: Reporter
) -> list[ScoredSentence]:
    batches = list(batched(sentences, SENTENCE_BATCH_SIZE))  # noqa: B911
    return [
        scored
        for batch in reporter.track(batches, "Scoring held-out sentences")
        for scored in _score_batch(model, batch)
    ]


def _score_batch(model: AnnotatorModel, sentences: Sequence[GoldSentence]) -> list[ScoredSentence]:
    encoded = model.encode_sentences([sentence.text for sentence in sentences])
    annotations = [annotation for sentence in sentences for annotation in sentence.annotations]
    candidates = [candidate for sentence in sentences for candidate in sentence.candidates]
    targets = []
    candidate_targets = []
    for index, sentence in enumerate(sentences):
        targets += [encoded.locate_target(index, gold.spans) for gold in sentence.annotations]
        candidate_targets += [
            encoded.locate_target(index, spans) for spans, _ in sentence.candidates
        ]
    frames = [model.inventory.frame_indexes[annotation.frame] for annotation in annotations]
    scored_annotations = map(
        ScoredAnnotation,
        annotations,
        model.score_frames(model.pool_targets(encoded, targets)),
        model.propose_elements(encoded, targets, frames),
        strict=True,
    )
    features = model.score_candidates(model.pool_targets(encoded, candidate_targets), candidates)
    boundaries = np.cumsum([len(sentence.candidates) for sentence in sentences])[:-1]
    return [
        ScoredSentence(sentence, rows, [next(scored_annotations) for _ in sentence.annotations])
        for sentence, rows in zip(sentences, np.split(features, boundaries), strict=True)
    ]
