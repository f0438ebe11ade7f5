"""The span and annotation types that releases, curators and the annotator share.

Offsets count characters from 0, and `stop` is exclusive.
"""

from collections.abc import Sequence
from dataclasses import dataclass

NULL_INSTANTIATIONS = "CNI", "DNI", "INI", "INC"

type Offsets = tuple[int, int]
"""The `(start, stop)` of a target or a token."""

type TaggedToken = tuple[int, int, str]
"""The `(start, stop, tag)` of a token. A plain tuple, because a release has millions."""


@dataclass(frozen=True)
class Span:
    """A filler of the frame element `fe`: `text` is `sentence[start:stop]`.

    `pt` is the phrase type and `gf` the grammatical function. A filler that is not expressed has
    no offsets, and its type, such as `DNI`, in `null_instantiation`.
    """

    fe: str
    start: int | None
    stop: int | None
    text: str | None
    null_instantiation: str | None = None
    pt: str | None = None
    gf: str | None = None


@dataclass(frozen=True)
class FrameAnnotation:
    """A sentence with one target and the fillers of its frame elements.

    `target` has several parts if it is discontinuous. `ranks` gives the FE layer of each filler,
    counted from 1, and is empty if all are on the first.
    """

    sentence: str
    target: Sequence[Offsets]
    fillers: Sequence[Span] = ()
    ranks: Sequence[int] = ()

    def get_ranks(self) -> Sequence[int]:
        """Return the rank of each filler. Only rank 1 has syntax."""
        return self.ranks or [1] * len(self.fillers)
