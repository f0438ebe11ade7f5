"""The field's measures of an annotator, and of the calibration of its probabilities."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import special

from .calibration import apply_logistic
from .decoding import decode_elements, decode_targets
from .gold_scoring import ScoredSentence
from .model import AnnotatorModel
from .records import AnnotatorScore, Spans

NON_CORE_WEIGHT = 0.5
CALIBRATION_BIN_COUNT = 10
_CORE_TYPES = ("Core", "Core-Unexpressed")
_TOKEN = re.compile(r"\S+")


@dataclass
class Tally:
    """Accumulates predictions, for either F1 or accuracy."""

    gold_count: int = 0
    weights: Counter[str] = field(default_factory=Counter)
    outcomes: list[tuple[float, bool]] = field(default_factory=list)

    def add_sets[T: Hashable](
        self, predicted: Collection[T], expected: Collection[T], weight: float = 1
    ) -> None:
        self.gold_count += len(expected)
        correct_count = len(set(predicted) & set(expected))
        counts = {"correct": correct_count, "predicted": len(predicted), "expected": len(expected)}
        self.weights.update({name: weight * count for name, count in counts.items()})

    def add_choice(self, is_correct: bool, probability: float | None = None) -> None:
        self.add_sets([is_correct], [True])
        if probability is not None:
            self.outcomes.append((probability, is_correct))

    def summarize(self, split: str, measure: str) -> AnnotatorScore:
        correct, predicted = self.weights["correct"], self.weights["predicted"]
        expected = self.weights["expected"]
        is_f1 = "F1" in measure
        return AnnotatorScore(
            split=split,
            measure=measure,
            score=2 * correct / (predicted + expected),
            count=self.gold_count,
            precision=correct / predicted if is_f1 and predicted else None,
            recall=correct / expected if is_f1 else None,
            calibration_error=compute_calibration_error(self.outcomes) if self.outcomes else None,
        )


def compute_calibration_error(outcomes: Sequence[tuple[float, bool]]) -> float:
    """Return the expected calibration error of `(probability, is_correct)` pairs."""
    probabilities, is_correct = np.array(outcomes, np.float64).T
    bins = np.minimum(probabilities * CALIBRATION_BIN_COUNT, CALIBRATION_BIN_COUNT - 1).astype(int)
    return float(np.abs(np.bincount(bins, probabilities - is_correct)).sum() / len(outcomes))


def measure_targets(model: AnnotatorModel, sentences: Sequence[ScoredSentence]) -> dict[str, Tally]:
    """Score the LUs found in full texts, by token position and by whole target."""
    tokens, whole = Tally(), Tally()
    for gold, features, _ in sentences:
        if not gold.document:
            continue
        probabilities = apply_logistic(features, model.calibration.target).tolist()
        predicted = decode_targets(gold.candidates, probabilities)
        expected = {annotation.spans for annotation in gold.annotations}
        tokens.add_sets(_find_tokens(gold.text, predicted), _find_tokens(gold.text, expected))
        whole.add_sets(predicted, expected)
        whole.outcomes += [(value, spans in expected) for spans, value in predicted.items()]
    return {"targets, F1 on tokens": tokens, "targets, exact F1": whole}


def measure_frames(model: AnnotatorModel, sentences: Sequence[ScoredSentence]) -> dict[str, Tally]:
    """Score the frames of gold targets, given the LU's word and without the lexicon."""
    with_lexicon, without_lexicon = Tally(), Tally()
    inventory, calibration = model.inventory, model.calibration
    for sentence in sentences:
        for gold, logits, _ in sentence.annotations:
            expected = inventory.frame_indexes[gold.frame]
            probabilities = special.softmax(logits * calibration.open_frame[0])
            without_lexicon.add_choice(probabilities.argmax() == expected, probabilities.max())
            frames = inventory.frames_by_word.get(gold.word)
            if frames:
                features = model.build_frame_features(gold.word, logits)
                probabilities = special.softmax(features @ calibration.frame)
            best = int(probabilities.argmax())
            predicted = frames[best] if frames else best
            with_lexicon.add_choice(predicted == expected, probabilities[best])
    return {
        "frame, accuracy given the word": with_lexicon,
        "frame, accuracy without the lexicon": without_lexicon,
    }


def measure_elements(
    model: AnnotatorModel, sentences: Sequence[ScoredSentence]
) -> dict[str, Tally]:
    """Score the FEs of gold frames, and the syntax of the correct spans."""
    exact, weighted, phrase_types, functions = Tally(), Tally(), Tally(), Tally()
    for sentence in sentences:
        for gold, _, candidates in sentence.annotations:
            if not gold.has_elements:
                continue
            elements = decode_elements(sentence.gold.text, candidates, model.calibration)
            predicted = {(element.fe, element.start, element.stop): element for element in elements}
            expected = {(label.fe, label.start, label.stop): label for label in gold.elements}
            exact.add_sets(predicted, expected)
            frame = model.inventory.frames[model.inventory.frame_indexes[gold.frame]]
            core_names = {fe.name for fe in frame.elements if fe.core_type in _CORE_TYPES}
            for is_core, weight in [(True, 1), (False, NON_CORE_WEIGHT)]:
                weighted.add_sets(
                    [key for key in predicted if (key[0] in core_names) == is_core],
                    [key for key in expected if (key[0] in core_names) == is_core],
                    weight,
                )
            for key, element in predicted.items():
                exact.outcomes.append((element.probability, key in expected))
                if key in expected and expected[key].pt:
                    phrase_types.add_choice(element.pt == expected[key].pt)
                    functions.add_choice((element.gf or "") == expected[key].gf)
    return {
        "FE spans, exact F1": exact,
        "FE spans, F1 with non-core FEs at half weight": weighted,
        "phrase type, accuracy": phrase_types,
        "grammatical function, accuracy": functions,
    }


def _find_tokens(text: str, targets: Iterable[Spans]) -> set[int]:
    """Return the start offsets of the space-separated tokens that overlap `targets`."""
    spans = [span for target in targets for span in target]
    return {
        token.start()
        for token in _TOKEN.finditer(text)
        if any(start < token.end() and token.start() < stop for start, stop in spans)
    }
