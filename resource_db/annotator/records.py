"""The annotator's inputs and results. Offsets count characters, and `stop` is exclusive."""

from dataclasses import dataclass
from typing import NamedTuple

from ..text.words import Word

type Spans = tuple[tuple[int, int], ...]
"""The `(start, stop)` of each contiguous part of a target, in order."""

PROPER_NOUN, OTHER_TAG = "propn", "other"
"""The tags that are no LU suffix."""


class ElementDescription(NamedTuple):
    """An FE. `ancestors` are the FEs that it is mapped to, as `Frame.FE`, nearest first."""

    name: str
    core_type: str
    definition: str
    ancestors: tuple[str, ...] = ()


class FrameDescription(NamedTuple):
    """A frame of the expanded lexicon. `units` maps each LU's word to its definition."""

    name: str
    definition: str
    elements: tuple[ElementDescription, ...]
    units: dict[Word, str]
    ancestors: tuple[str, ...] = ()


class GoldElement(NamedTuple):
    fe: str
    start: int
    stop: int
    pt: str = ""
    gf: str = ""


class GoldAnnotation(NamedTuple):
    """A stored annotation. `has_elements` is false if its FEs were never annotated."""

    spans: Spans
    word: Word
    frame: str
    elements: tuple[GoldElement, ...] = ()
    has_elements: bool = True


class TargetCandidate(NamedTuple):
    spans: Spans
    word: Word


class GoldSentence(NamedTuple):
    """An annotated sentence. Only in a full text is an unannotated word a non-target.

    `document` is empty for an exemplar. `tags` holds `(start, stop, part of speech)`, and
    `candidates` the lexicon's matches; both are needed for full texts only.
    """

    text: str
    annotations: tuple[GoldAnnotation, ...]
    document: str = ""
    is_team_example: bool = False
    tags: tuple[tuple[int, int, str], ...] = ()
    candidates: tuple[TargetCandidate, ...] = ()


class TargetQuery(NamedTuple):
    """A target in a sentence. The annotator predicts `word` and `frame` if they are None."""

    sentence: str
    spans: Spans
    word: Word | None = None
    frame: str | None = None


@dataclass(frozen=True)
class PredictedElement:
    """An FE's span, with its phrase type and grammatical function."""

    fe: str
    start: int
    stop: int
    text: str
    probability: float
    pt: str | None
    gf: str | None


@dataclass(frozen=True)
class PredictedAnnotation:
    """A target with its frame and FEs. `frame` is None if no frame fits.

    `start` and `stop` enclose the target, and `spans` lists its parts. `probability` is the
    frame's, given the target; `target_probability` is 1 for a target that the caller gave.
    """

    sentence: str
    start: int
    stop: int
    lemma: str
    pos: str
    frame: str | None
    probability: float
    is_lu: bool
    elements: list[PredictedElement]
    spans: Spans
    target_probability: float


@dataclass(frozen=True)
class PredictedSentence:
    sentence: str
    annotations: list[PredictedAnnotation]


@dataclass(frozen=True)
class AnnotatorScore:
    """One measure on `count` gold items. `calibration_error` is that of the probabilities."""

    split: str
    measure: str
    score: float
    count: int
    precision: float | None = None
    recall: float | None = None
    calibration_error: float | None = None
