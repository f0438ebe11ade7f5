"""The records of a FrameNet release, in any file format. Ids are the release's source ids."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from ..db.records import ResourceMetadata
from ..text.words import Word, parse_word
from .layers import Layers

PROBLEM_STATUS = "Problem"
"""The status of an LU that its authors flag as doubtful. It is shown but never trained on."""

ROLES = AGENT, PATIENT, RECIPIENT, INSTRUMENT, LOCATION = "A0", "A1", "A2", "AM-MNR", "AM-LOC"
"""The PropBank-style roles that are derived for the fillers of verbs."""

MIN_GENERATED_ID = 1_000_000_000
MAX_GENERATED_ID = 2**31 - 2

# Not strftime's names, which depend on the locale.
_WEEKDAYS = "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"

type Attributes = dict[str, str]
"""Source attributes that have no field of their own, kept for export."""


@dataclass(frozen=True, kw_only=True)
class FrameNetMetadata(ResourceMetadata):
    """The details of a FrameNet resource. `lexicon` names the decision log that applies to it."""

    lexicon: str
    frame_count: int | None = field(default=None, metadata={"key": "frames"})
    sentence_count: int | None = field(default=None, metadata={"key": "sentences"})
    annotation_count: int | None = field(default=None, metadata={"key": "annotations"})


@dataclass(frozen=True)
class SemanticType:
    """A semantic type. `supertypes` are the ids of its parents."""

    id: int
    name: str
    abbrev: str
    definition: str
    supertypes: list[int]


@dataclass(frozen=True)
class FrameElement:
    """A frame element (FE). `markup` is its definition, and the lists hold source ids."""

    id: int
    name: str
    core_type: str
    markup: str
    semantic_types: list[int] = field(default_factory=list)
    requires: list[int] = field(default_factory=list)
    excludes: list[int] = field(default_factory=list)
    attributes: Attributes = field(default_factory=dict)


@dataclass(frozen=True)
class LexicalUnit:
    """A lexical unit (LU): a word in one frame. `name` has the form `kill.v`."""

    id: int
    name: str
    pos: str
    status: str
    definition: str
    lexemes: list[Attributes] = field(default_factory=list)
    semantic_types: list[int] = field(default_factory=list)
    attributes: Attributes = field(default_factory=dict)
    sentence_count: Attributes = field(default_factory=dict)

    @property
    def word(self) -> Word:
        """The lemma and part of speech, from `name` or else from `pos`."""
        lemma, suffix = parse_word(self.name)
        return Word(lemma, suffix or self.pos.lower())


@dataclass(frozen=True)
class Frame:
    """A frame. `markup` is its definition, and each of `core_sets` is a list of FE ids."""

    id: int
    name: str
    markup: str
    elements: list[FrameElement] = field(default_factory=list)
    core_sets: list[list[int]] = field(default_factory=list)
    lexical_units: list[LexicalUnit] = field(default_factory=list)
    semantic_types: list[int] = field(default_factory=list)
    attributes: Attributes = field(default_factory=dict)


@dataclass(frozen=True)
class RelationType:
    """A type of frame relation, with the names of its two ends."""

    id: int
    name: str
    parent_role: str
    child_role: str


class ElementRelation(NamedTuple):
    """A pair of FEs that a frame relation maps onto each other."""

    id: int
    parent_id: int
    child_id: int


@dataclass(frozen=True)
class FrameRelation:
    """A relation between two frames, with the FE pairs that it maps."""

    id: int
    type_id: int
    parent_id: int
    child_id: int
    elements: list[ElementRelation]


@dataclass(frozen=True)
class Document:
    """A full-text document. `name` is its file's stem, and the rest come from its header."""

    name: str
    corpus: Attributes
    attributes: Attributes


class AnnotationSet(NamedTuple):
    """An annotation set. One without an LU holds the sentence's tags, or a construction."""

    id: int | None
    lu_id: int | None
    status: str
    layers: Layers
    attributes: Attributes


class ReleaseSentence(NamedTuple):
    """An exemplar sentence, which has a `subcorpus`, or a sentence of a full-text document."""

    id: int | None
    text: str
    subcorpus: str | None
    annotations: list[AnnotationSet]
    attributes: Attributes


@dataclass(frozen=True)
class Lexicon:
    """A FrameNet without its sentences."""

    frames: list[Frame]
    semantic_types: list[SemanticType]
    relation_types: list[RelationType]
    relations: list[FrameRelation]
    documents: list[Document]


class AnnotatedUse(NamedTuple):
    """A sentence in which `text[start:stop]` evokes a frame."""

    word: Word
    text: str
    start: int
    stop: int


def generate_id(*identity: object, taken: Callable[[int], bool] = lambda _: False) -> int:
    """Return an even id hashed from `identity`, so that two teams' additions rarely collide.

    An id for which `taken` is true is rehashed. The odd id after the result is reserved for a
    companion record, such as a sentence's tag set.
    """
    digest = hashlib.sha256("\0".join(map(str, identity)).encode()).digest()
    slot_count = (MAX_GENERATED_ID - MIN_GENERATED_ID) // 2
    generated_id = MIN_GENERATED_ID + 2 * (int.from_bytes(digest[:8]) % slot_count)
    if taken(generated_id):
        return generate_id(*identity, generated_id, taken=taken)
    return generated_id


def format_berkeley_date(timestamp: datetime) -> str:
    """Format the UTC `timestamp` as in a `cDate` attribute: `01/31/2027 09:30:00 UTC Sun`."""
    return f"{timestamp:%m/%d/%Y %H:%M:%S} UTC {_WEEKDAYS[timestamp.weekday()]}"
