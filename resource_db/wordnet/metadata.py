"""The typed details of wordnets, verb classes and bilingual dictionaries."""

from dataclasses import dataclass, field

from ..db.records import ResourceMetadata


@dataclass(frozen=True, kw_only=True)
class WordNetMetadata(ResourceMetadata):
    synset_count: int = field(metadata={"key": "synsets"})
    word_count: int = field(metadata={"key": "words"})


@dataclass(frozen=True, kw_only=True)
class VerbClassMetadata(ResourceMetadata):
    class_count: int = field(metadata={"key": "classes"})
    word_count: int = field(metadata={"key": "words"})


@dataclass(frozen=True, kw_only=True)
class DictionaryMetadata(ResourceMetadata):
    word_count: int = field(metadata={"key": "words"})
    translation_count: int = field(metadata={"key": "translations"})
