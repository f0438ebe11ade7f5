"""The result records of look-ups. Their field names are JSON keys."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..text.words import normalize
from .spans import Offsets, Span

ADDED_STATUS = "Added"
"""The LU status, alongside FrameNet's own, of an LU that curators have added."""


@dataclass(frozen=True)
class ElementEntry:
    """A frame element. `requires` and `excludes` name other FEs of its frame."""

    fe: str
    core_type: str
    definition: str
    semantic_types: list[str]
    color: str = ""
    examples: list[str] = field(default_factory=list)
    requires: list[str] = field(default_factory=list)
    excludes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class RelationEntry:
    """A relation between the frames `parent` and `child`."""

    type: str
    parent: str
    child: str


@dataclass(frozen=True)
class UnitEntry:
    """A lexical unit. `annotations` is a count, and `added` is true of a curator's LU."""

    frame: str
    lu: str
    lemma: str
    pos: str
    status: str
    annotations: int
    definition: str
    lu_id: int
    added: bool = False


@dataclass(frozen=True)
class FrameEntry:
    """A frame with its FEs, relations and LUs. `added` is true of a team's frame."""

    frame: str
    definition: str
    examples: list[str]
    elements: list[ElementEntry]
    core_sets: list[list[str]]
    relations: list[RelationEntry]
    lexical_units: list[UnitEntry]
    added: bool = False
    semantic_types: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class AnnotatedSentence:
    """An annotation. `marked` is its sentence with `*target*` and `[filler]FE` markup."""

    annotation_id: int
    frame: str
    lu: str
    sentence: str
    marked: str
    target: list[tuple[int, int]] = field(default_factory=list)
    fillers: list[Span] = field(default_factory=list)
    added: bool = False


@dataclass(frozen=True)
class Valence:
    """The number of an LU's annotations that have exactly the valence `pattern`."""

    frame: str
    lu: str
    pattern: str
    count: int


@dataclass(frozen=True)
class Realization:
    """The number of annotations where `fe` has `pt` and `gf`. `pt` may be a null instantiation."""

    frame: str
    lu: str
    fe: str
    pt: str
    gf: str
    count: int


@dataclass(frozen=True)
class Hit:
    """A search hit: a `frame`, `lu` or `fe` with its definition, or a `sentence` with an LU."""

    kind: str
    frame: str
    name: str
    text: str


@dataclass(frozen=True)
class Branch:
    """A relation in a tree, `depth` steps `up` or `down` from the root, where it reaches `frame`.

    With `repeated`, that frame is expanded elsewhere in the tree.
    """

    direction: str
    depth: int
    frame: str
    type: str
    parent: str
    child: str
    repeated: bool


def get_sense_label(lu: str) -> str:
    """Return the sense label in the LU name `lu`: `person` in `kamikaze [person].n`."""
    labels = re.findall(r"\[([^\]]*)\]|\(+([^)]*)\)", lu)
    return normalize(" ".join(bracketed + parenthesized for bracketed, parenthesized in labels))


def format_annotation(sentence: str, target: Sequence[Offsets], fillers: Sequence[Span]) -> str:
    """Return `sentence` with its `target` and `fillers` marked, then the null instantiations.

    For example: `[John]Killer *drowned* [Martha]Victim [DNI]Place`.
    """
    # Marks sort by offset, closing before opening, and so that inner spans are nested in outer
    # ones: (offset, is opening, negated other end, tie-break between target and filler, text).
    marks: list[tuple[int, bool, int, int, str]] = []
    for start, stop in target:
        marks.append((start, True, -stop, 1, "*"))
        marks.append((stop, False, -start, 0, "*"))
    null_marks = []
    for span in fillers:
        if span.start is not None and span.stop is not None:
            marks.append((span.start, True, -span.stop, 0, "["))
            marks.append((span.stop, False, -span.start, 1, f"]{span.fe}"))
        elif span.null_instantiation:
            null_marks.append(f" [{span.null_instantiation}]{span.fe}")
    parts = []
    position = 0
    for offset, _, _, _, mark in sorted(marks):
        parts += [sentence[position:offset], mark]
        position = offset
    parts.append(sentence[position:])
    return "".join(parts).strip() + "".join(null_marks)
