"""The configuration of a vector space, and the results of queries on one."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from ..arguments import parse_enum
from ..db.records import Resource
from ..errors import UsageError
from .metadata import SpaceMetadata, SpaceMethod


class SpaceKind(StrEnum):
    """A family of spaces, which determines the default contexts and association measure."""

    word = "word"
    document = "document"
    syntax = "syntax"


class ContextType(StrEnum):
    """What the columns of a co-occurrence matrix represent."""

    words = "words"
    documents = "documents"
    sentences = "sentences"
    dependencies = "dependencies"
    tagged = "tagged"


class AssociationMeasure(StrEnum):
    """The function that converts co-occurrence counts to weights."""

    ppmi = "ppmi"
    pmi = "pmi"
    cpmi = "cpmi"
    prob = "prob"
    tfidf = "tfidf"
    llr = "llr"


WINDOW_CONTEXT_TYPES = (ContextType.words, ContextType.tagged)
_DEFAULT_MEASURES = {
    SpaceKind.word: AssociationMeasure.llr,
    SpaceKind.document: AssociationMeasure.tfidf,
    SpaceKind.syntax: AssociationMeasure.llr,
}
# The first context type of each kind is its default.
_ALLOWED_CONTEXT_TYPES = {
    SpaceKind.word: [ContextType.words],
    SpaceKind.document: [ContextType.documents, ContextType.sentences],
    SpaceKind.syntax: [ContextType.dependencies, ContextType.tagged],
}
_MIN_VALUES = {"window": 1, "dims": 0, "min_count": 1, "min_context_count": 1, "max_contexts": 0}


@dataclass(frozen=True)
class SpaceConfig:
    """The parameters for building a space from a corpus. docs/spaces.md explains each one.

    `dims` is 0 for no reduction, or None for the default, limited to what the corpus allows.
    """

    contexts: ContextType = ContextType.words
    measure: AssociationMeasure = AssociationMeasure.llr
    window: int = 4
    dims: int | None = None
    min_count: int | None = None
    min_context_count: int = 1
    max_contexts: int = 10_000
    scaling: float = 0.7
    function_words: bool = True
    stop_words: tuple[str, ...] = ()
    plain: bool = False

    def __post_init__(self) -> None:
        for name, min_value in _MIN_VALUES.items():
            if (value := getattr(self, name)) is not None and value < min_value:
                raise UsageError(f"{name} must be at least {min_value}, got {value}.")
        if not 0 <= self.scaling <= 1:
            raise UsageError(f"scaling must be between 0 and 1, got {self.scaling}.")

    @classmethod
    def from_kind(
        cls, kind: str, contexts: str | None = None, measure: str | None = None, **settings: Any
    ) -> Self:
        """Return the defaults of `kind`, overridden by `contexts`, `measure` and `settings`.

        Arguments that are None keep their defaults.
        """
        space_kind = parse_enum(SpaceKind, kind)
        allowed_types = _ALLOWED_CONTEXT_TYPES[space_kind]
        context_type = parse_enum(ContextType, contexts or allowed_types[0])
        if context_type not in allowed_types:
            raise UsageError(
                f"The contexts of a {kind} space must be {' or '.join(allowed_types)},"
                f" got '{context_type}'."
            )
        overrides = {name: value for name, value in settings.items() if value is not None}
        if "window" in overrides and context_type not in WINDOW_CONTEXT_TYPES:
            raise UsageError(f"window does not apply when contexts is '{context_type}'.")
        association = parse_enum(AssociationMeasure, measure or _DEFAULT_MEASURES[space_kind])
        # Prepositions are informative of frames, but they dominate under the other measures.
        overrides.setdefault("function_words", association is AssociationMeasure.llr)
        return cls(contexts=context_type, measure=association, **overrides)


@dataclass(frozen=True)
class Similarity:
    """The cosine of two words. `similarity` is None if either has no vector."""

    word1: str
    word2: str
    similarity: float | None


@dataclass(frozen=True)
class ComparedFile:
    """The `rows` of a file of word pairs, in order, with an added similarity column."""

    columns: list[str]
    rows: list[dict[str, Any]]


@dataclass(frozen=True)
class NearFrame:
    """A frame, and the cosine of its LUs' centroid with the query vector."""

    frame: str
    similarity: float


@dataclass(frozen=True)
class Cohesion:
    """The mean pairwise cosine of a frame's `covered` LUs, or None if fewer than two are."""

    frame: str
    lus: int
    covered: int
    cohesion: float | None


@dataclass(frozen=True)
class Outlier:
    """An LU's cosine with the rest of its frame, and with `rival`, the nearest other frame."""

    frame: str
    lu: str
    similarity: float
    rival: str | None
    rival_similarity: float | None


@dataclass(frozen=True)
class MapPoint:
    """A word's coordinates, each from -1 to 1. `frame` is empty for an additional word."""

    frame: str
    lu: str
    x: float
    y: float


@dataclass(frozen=True)
class Neighbor:
    """One nearest neighbour of `lemma`. `rank` starts at 1."""

    lemma: str
    pos: str
    neighbor: str
    similarity: float
    rank: int


def describe_space(space: Resource) -> str:
    """Return a summary of the parameters of `space`, such as "words, llr, window 4, 150 dims"."""
    metadata = SpaceMetadata.from_resource(space)
    size = "no SVD" if metadata.is_sparse else f"{metadata.dimensions} dims"
    if metadata.method != SpaceMethod.BUILT or metadata.config is None:
        return f"{metadata.method}, {size}"
    config = metadata.config
    window = f", window {config['window']}" if config["contexts"] in WINDOW_CONTEXT_TYPES else ""
    return f"{config['contexts']}, {config['measure']}{window}, {size}"
