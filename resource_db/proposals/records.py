"""The records of training runs, predictions and candidates."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..db.records import ResourceMetadata
from ..text.words import Word

WEAK_PROBABILITY = 0.2
"""A candidate below this probability is weak. A word with only weak candidates has no frame."""
MAX_NEAREST_UNITS = 3
MAX_LINKS = 3

CandidateVocabulary = dict[Word, tuple[float, int]]
"""Each word's weight in the lists, and its corpus frequency."""
FrameProbabilities = dict[Word, list[tuple[str, float, str]]]
"""Each word's (frame, probability, sense) triples in a run."""


@dataclass(frozen=True, kw_only=True)
class RunMetadata(ResourceMetadata):
    """The details of a resource of the kind `model`."""

    lexicon: str
    input_checksums: dict[str, str] = field(metadata={"key": "inputs"})
    """By resource name. The FrameNet release comes first."""
    input_methods: dict[str, dict[str, int]] = field(default_factory=dict)
    """The method versions of each input, by resource name."""
    encoder: str | None = None
    method_version: str | None = field(default=None, metadata={"key": "method"})
    short_checksum: str | None = field(default=None, metadata={"key": "run"})
    accepted_words: dict[str, list[str]] = field(default_factory=dict, metadata={"key": "accepted"})
    """By frame, the accepted words that the run was trained on."""
    config: dict[str, Any] | None = None
    """The model's hyperparameters, for reference. They are not part of the checksum."""

    def to_details(self) -> dict[str, Any]:
        """Return the stored form, in which a run without an encoder has a null for it."""
        details = super().to_details()
        leading_keys = "lexicon", "inputs", "input_methods", "encoder"
        return dict.fromkeys(leading_keys) | details


@dataclass(frozen=True, kw_only=True)
class InputMetadata(ResourceMetadata):
    """The details that decide how a run uses a resource, whatever its kind."""

    framenet_origin: str | bool = field(default=False, metadata={"key": "framenet"})
    """Truthy if the resource derives from FrameNet's own sentences."""
    exemplar_count: int = field(default=0, metadata={"key": "exemplars"})
    lexical_unit_count: int = field(default=0, metadata={"key": "lexical_units"})


class FramePrediction(NamedTuple):
    """A word's probability in one frame, with its `Evidence`. Runs store the fields in order."""

    frame: str
    probability: float = 0
    nearest: Sequence[str] = ()
    sense: str = ""
    gloss: str = ""
    links: Sequence[str] = ()
    same_sense_in: str = ""


class WordPrediction(NamedTuple):
    """A word's most probable frames, best first. A score is a probability times `weight`."""

    word: Word
    frequency: int
    weight: float
    frame_predictions: list[FramePrediction]
    similar_words: dict[str, float]
    """The words most likely to share its frames, each with a similarity in [0, 1]."""


class RankedCandidate(NamedTuple):
    """A word in a frame's list. `is_new` is true if the word is not an LU of any frame."""

    frame: str
    word: Word
    probability: float
    score: float
    frequency: int
    is_new: bool


@dataclass(frozen=True)
class TrainingRun:
    """The result of training. `ranked_candidates` are grouped by frame, best first."""

    trees: dict[str, str]
    ranked_candidates: list[RankedCandidate]
    word_predictions: list[WordPrediction]


@dataclass(frozen=True)
class CandidateFilters:
    """The conditions that a listed candidate must meet."""

    pos: Sequence[str] = ()
    min_probability: float = 0
    min_frequency: int = 0
    new_only: bool = False
    deferred: bool = False

    def accepts(self, candidate: RankedCandidate) -> bool:
        return (
            (not self.pos or candidate.word.pos in self.pos)
            and candidate.probability >= self.min_probability
            and candidate.frequency >= self.min_frequency
            and (candidate.is_new or not self.new_only)
        )


@dataclass(frozen=True)
class Rival:
    """Another frame that a candidate's word may belong in."""

    frame: str
    probability: float

    def __str__(self) -> str:
        return f"{self.frame} {self.probability:.2f}"


@dataclass(frozen=True)
class Evidence:
    """The evidence that a word belongs in a frame."""

    nearest: list[str] = field(default_factory=list)
    """The frame's LUs that are most similar to the word."""
    sense: str = ""
    """The WordNet sense that fits, such as `slay.v.01`."""
    gloss: str = ""
    links: list[str] = field(default_factory=list)
    """Relations to the frame's LUs, such as `synonym of murder.v` or `same root as killer.n`."""
    rivals: list[Rival] = field(default_factory=list)
    """Other frames that the word may belong in."""
    known_in: list[str] = field(default_factory=list)
    """The frames of which the word is already an LU."""
    same_sense_in: str = ""
    """The frame in `known_in` that appears to cover the same sense."""
    lifted_by: list[str] = field(default_factory=list)
    """Similar words that were accepted in this frame since the model was trained."""
    lowered_by: list[str] = field(default_factory=list)
    """Similar words that were rejected in this frame."""
    sentences: list[str] = field(default_factory=list)
    """Corpus sentences, if they were requested."""


@dataclass(frozen=True)
class Candidate:
    """A word for a frame. Lists are ordered by `score`: the probability times the LU prior.

    `status` is `open` or `deferred`. From `assign` it may also be `lu` (the frame has the word),
    `no frame fits` (the best candidate is weak) or `unknown word` (`frame` is None).
    """

    frame: str | None
    lemma: str
    pos: str
    probability: float | None
    score: float | None
    status: str
    frequency: int
    run: str
    evidence: Evidence

    @property
    def word(self) -> str:
        return str(Word(self.lemma, self.pos))


@dataclass(frozen=True)
class Prospect:
    """A frame's best open candidates. `expected` is the expected number of LUs among them."""

    frame: str
    expected: float
    words: list[str]
