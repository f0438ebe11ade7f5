"""The records of the database layer: resources, accounts and SQL results."""

from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, Self

from ..text.words import is_same_language

SQL_TIMEOUT_SECONDS = 300.0


class ResourceKind(StrEnum):
    """The values of the column `resource.kind`."""

    FRAMENET = "framenet"
    WORDNET = "wordnet"
    CLASSES = "classes"
    DICTIONARY = "dictionary"
    CORPUS = "corpus"
    SPACE = "space"
    THESAURUS = "thesaurus"
    TRIPLES = "triples"
    PROPBANK = "propbank"
    CONLLU = "conllu"
    PARSES = "parses"
    LANGUAGE_MODELS = "language-models"
    MODEL = "model"
    ANNOTATOR = "annotator"

    def __repr__(self) -> str:
        # Checksums and cache keys are computed from representations.
        return repr(self.value)


@dataclass(frozen=True)
class ResourceSpec:
    """The description of a resource to import. `kind` is a `ResourceKind` value."""

    name: str
    kind: str
    language: str
    checksum: str
    version: str = ""
    licence: str = ""
    details: dict[str, Any] = field(default_factory=dict)

    def has_name(self, name: str) -> bool:
        """Return whether `name` is this resource's name, ignoring case."""
        return self.name.lower() == name.lower()

    def has_language(self, language: str) -> bool:
        """Return whether this resource is compatible with the language tag `language`."""
        return is_same_language(self.language, language)

    @property
    def method_versions(self) -> dict[str, int]:
        """The version of each method that derived its data: see `db.derivations`."""
        return dict(self.details.get("methods", {}))

    @property
    def content_key(self) -> str:
        """The checksum and method versions, which identify data derived from its rows."""
        versions = (f"{name}{version}" for name, version in sorted(self.method_versions.items()))
        return "-".join([self.checksum, *versions])


@dataclass(frozen=True, kw_only=True)
class Resource(ResourceSpec):
    """A stored resource. `details` holds its counts and kind-specific metadata."""

    id: int
    is_default: bool

    @property
    def lexicon(self) -> str:
        """For a FrameNet, the name that its releases share and that decisions refer to."""
        return str(self.details["lexicon"])


@dataclass(frozen=True)
class ResourceMetadata:
    """The base of the typed views of `ResourceSpec.details`, one frozen dataclass per kind.

    A field is stored under its name, or under the key given as `field(metadata={"key": ...})`.
    """

    @classmethod
    def from_resource(cls, resource: ResourceSpec) -> Self:
        """Read the details of `resource`. Missing keys get defaults; others are ignored."""
        values = {
            name: resource.details[key]
            for name, key in cls._get_stored_keys().items()
            if key in resource.details
        }
        return cls(**values)

    def to_details(self) -> dict[str, Any]:
        """Return the fields that are not None under their stored keys, in declaration order."""
        values = {key: getattr(self, name) for name, key in self._get_stored_keys().items()}
        return {key: value for key, value in values.items() if value is not None}

    @classmethod
    def _get_stored_keys(cls) -> dict[str, str]:
        return {item.name: item.metadata.get("key", item.name) for item in fields(cls)}


@dataclass(frozen=True)
class Imported:
    """The result of an import. `changed` is false if the data was already stored."""

    resource: Resource
    changed: bool


@dataclass(frozen=True)
class QueryResult:
    """The column names and rows that a SQL query returned."""

    columns: list[str]
    rows: list[tuple[Any, ...]]


@dataclass(frozen=True)
class Account:
    """A workbench account. `stamp` changes with the password, which invalidates sessions."""

    name: str
    created_at: str
    stamp: str
