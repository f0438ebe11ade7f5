"""The typed details of space and thesaurus resources."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from ..db.records import ResourceMetadata


class SpaceMethod(StrEnum):
    """How a space was created. Stored values are read back as plain strings: compare with `==`."""

    IMPORTED = "imported"
    BUILT = "built"
    COMBINED = "combined"


@dataclass(frozen=True, kw_only=True)
class SpaceProvenance(ResourceMetadata):
    """The details that are known before a space's vectors are computed.

    Attributes:
        method: A `SpaceMethod` value.
        config: The parameters of a built or combined space.
        uses_framenet_text: Whether any input contains FrameNet's own sentences.
        inputs: The content key of each input resource, by name. None for an imported space.
    """

    method: str = SpaceMethod.IMPORTED.value
    config: dict[str, Any] | None = field(default=None, metadata={"key": "recipe"})
    uses_framenet_text: bool | None = field(default=None, metadata={"key": "framenet"})
    inputs: dict[str, str] | None = None


@dataclass(frozen=True, kw_only=True)
class SpaceStatistics(ResourceMetadata):
    """The details that are computed while vectors are stored. `content_digest` is a cache key."""

    vector_count: int = field(default=0, metadata={"key": "vectors"})
    dimensions: int = 0
    is_sparse: bool = field(default=False, metadata={"key": "sparse"})
    is_tagged: bool = field(default=False, metadata={"key": "tagged"})
    content_digest: str = field(default="", metadata={"key": "content"})


@dataclass(frozen=True, kw_only=True)
class SpaceMetadata(SpaceStatistics, SpaceProvenance):
    """All details of a stored space."""


@dataclass(frozen=True, kw_only=True)
class ThesaurusMetadata(ResourceMetadata):
    """The details of a thesaurus. Only one derived from a space has `inputs` and `config`."""

    inputs: dict[str, str] | None = None
    config: dict[str, int] | None = field(default=None, metadata={"key": "recipe"})
    entry_count: int | None = field(default=None, metadata={"key": "entries"})
    neighbor_count: int | None = field(default=None, metadata={"key": "neighbors"})
