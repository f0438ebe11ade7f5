"""The results of the frameness evaluation: same-frame LU pairs against control pairs."""

from dataclasses import dataclass, field
from enum import StrEnum


class FrameSplit(StrEnum):
    """A subset of the frames. The defaults were tuned on `tuning`, a third selected by hash."""

    all = "all"
    tuning = "tuning"
    held_out = "held-out"


@dataclass(frozen=True)
class RankedPair:
    """One of the word pairs that `system` scores highest."""

    system: str
    word1: str
    word2: str
    similarity: float
    same_frame: bool


@dataclass(frozen=True)
class Frameness:
    """The metrics of `system` on the `pairs` same-frame pairs it covers, and as many controls.

    `precision` is the fraction of same-frame pairs among the `top` highest scores.
    """

    system: str
    parameters: str
    aroc: float
    best_accuracy: float
    precision: float
    top: int
    pairs: int
    coverage: float
    paper_aroc: float | None = None
    paper_accuracy: float | None = None


@dataclass(frozen=True)
class Correlation:
    """Spearman's correlation between two systems' scores on the `pairs` that both cover."""

    system1: str
    system2: str
    spearman: float | None
    pairs: int
    paper_spearman: float | None = None


@dataclass(frozen=True)
class FramenessEvaluation:
    """All results. `curves` has each system's sensitivity at evenly spaced false-positive rates."""

    results: list[Frameness] = field(default_factory=list)
    best_pairs: list[RankedPair] = field(default_factory=list)
    correlations: list[Correlation] = field(default_factory=list)
    curves: dict[str, list[float]] = field(default_factory=dict)
