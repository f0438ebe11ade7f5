"""The results of evaluating proposals."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ...text.words import Word, parse_word


class InductionProtocol(StrEnum):
    """The ways to split a lexicon into training and test data."""

    held_out = "held-out"
    new_senses = "new-senses"
    no_frame = "no-frame"
    next_release = "next-release"
    seeds = "seeds"
    review = "review"


@dataclass(frozen=True)
class InductionScore:
    """One model's scores on one protocol. A metric is a fraction, or None if it does not apply."""

    protocol: str
    model: str
    pos: str = "all"
    words: int | None = None
    """The number of test words, including those that the model does not cover."""
    first: float | None = None
    """The fraction of `words` whose first frame is correct."""
    within_10: float | None = None
    shortlisted: float | None = None
    """The fraction of `words` with a correct frame in the ranker's shortlist."""
    no_frame: float | None = None
    """The fraction of `words` for which no frame is predicted to fit."""
    calibration_error: float | None = None
    """The expected calibration error of each word's first frame."""
    units: int | None = None
    """The number of test LUs."""
    depth: int | None = None
    found: float | None = None
    """The fraction of `units` among the first `depth` candidates of their frames."""


@dataclass(frozen=True)
class CalibrationBin:
    """The mean `probability` and the accuracy (`right`) of the first frames of some words."""

    protocol: str
    words: int
    probability: float
    right: float


@dataclass(frozen=True)
class Induction:
    scores: list[InductionScore]
    calibration: list[CalibrationBin]


class ListedUnit(NamedTuple):
    """A row of a table of LUs. `name` has its original spelling and a part of speech."""

    frame: str
    name: str
    group: str

    @property
    def word(self) -> Word:
        return parse_word(self.name)


@dataclass(frozen=True)
class LanguageQuality:
    """A method's scores on a group of test LUs. All but `lus` and `words` are fractions.

    Of the words, `answered` get any frame, `first` a correct first frame, and `within_5` a correct
    one among five. Of the LUs, `listed_20` are among their frame's first 20 candidates.
    """

    group: str
    method: str
    lus: int
    words: int
    answered: float
    first: float
    within_5: float
    listed_20: float
