"""The typed details of exemplar sources and language models."""

from dataclasses import dataclass, field
from enum import StrEnum

from ..db.records import ResourceMetadata
from .records import VerbLinking


class RoleOrigin(StrEnum):
    """How a source's roles were assigned."""

    PROPBANK = "propbank"
    DEPENDENCIES = "dependencies"


@dataclass(frozen=True, kw_only=True)
class ExemplarSourceMetadata(ResourceMetadata):
    """The details of any resource that can hold exemplars."""

    role_origin: str | None = field(default=None, metadata={"key": "roles"})
    """A `RoleOrigin`, or None for a FrameNet or a table of triples."""
    exemplar_count: int | None = field(default=None, metadata={"key": "exemplars"})


@dataclass(frozen=True, kw_only=True)
class ParsesMetadata(ExemplarSourceMetadata):
    """The details of the exemplars of a parsed corpus."""

    corpus_name: str = field(metadata={"key": "corpus"})
    framenet_checksum: str | None = field(default=None, metadata={"key": "framenet"})
    """The checksum of the release whose sentences the corpus holds, if any."""


@dataclass(frozen=True, kw_only=True)
class PropBankMetadata(ExemplarSourceMetadata):
    """The details of a PropBank."""

    proposition_count: int = field(default=0, metadata={"key": "propositions"})
    linking: dict[str, list[str]] = field(default_factory=dict)
    """The stored form of `verb_linking`."""

    @classmethod
    def from_verb_linking(cls, linking: VerbLinking, proposition_count: int) -> PropBankMetadata:
        """Describe a PropBank with `linking` and `proposition_count` propositions with trees."""
        return cls(
            role_origin=RoleOrigin.PROPBANK.value,
            proposition_count=proposition_count,
            linking={
                "unaccusative": list(linking.unaccusative),
                "addressing": list(linking.addressing),
            },
        )

    @property
    def verb_linking(self) -> VerbLinking:
        return VerbLinking(
            unaccusative=set(self.linking.get("unaccusative", ())),
            addressing=set(self.linking.get("addressing", ())),
        )


@dataclass(frozen=True, kw_only=True)
class LanguageModelMetadata(ResourceMetadata):
    """The names of the two language models. The field order is part of the resource's checksum."""

    predictor: str
    judge: str
    predictor_revision: str | None = None
    """None if the resource was imported before revisions were recorded."""
    judge_revision: str | None = None
