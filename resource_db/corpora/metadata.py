"""The typed details of a corpus resource. Unlike `records`, this module does not import NumPy."""

from dataclasses import dataclass, field

from ..db.records import ResourceMetadata


@dataclass(frozen=True, kw_only=True)
class CorpusProvenance(ResourceMetadata):
    """The details that are known before a corpus is read.

    Attributes:
        is_running_text: False for text such as dictionary glosses.
        framenet_checksum: The checksum of the FrameNet release that the sentences came from.
        is_from_quickstart: True if `quickstart` imported the corpus, and so may replace it.
    """

    is_running_text: bool = field(default=True, metadata={"key": "running_text"})
    framenet_checksum: str | None = field(default=None, metadata={"key": "framenet"})
    is_from_quickstart: bool | None = field(default=None, metadata={"key": "quickstart"})


@dataclass(frozen=True, kw_only=True)
class CorpusStatistics(ResourceMetadata):
    """The details that are computed while a corpus is stored."""

    token_count: int = field(default=0, metadata={"key": "tokens"})
    sentence_count: int = field(default=0, metadata={"key": "sentences"})
    document_count: int = field(default=0, metadata={"key": "documents"})
    is_tagged: bool = field(default=True, metadata={"key": "tagged"})
    is_parsed: bool = field(default=False, metadata={"key": "parsed"})


@dataclass(frozen=True, kw_only=True)
class CorpusMetadata(CorpusStatistics, CorpusProvenance):
    """All details of a stored corpus."""
