"""In-memory records of wordnets and verb classes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..text.words import Word

HYPERNYM, INSTANCE_OF = "@", "@i"
OMW_OFFSET_VERSION = "3.0"
"""The Princeton WordNet whose offsets are the synset keys in OMW's tables."""
LEXICAL_GAP_MARKERS = frozenset({"gap!", "pseudogap!"})
"""The normalized placeholder lemmas of OMW synsets that have no word."""


class Sense(NamedTuple):
    """A word in a synset: the word's `rank`-th sense, with the SemCor count `tagged`."""

    word: Word
    spelling: str
    key: str = ""
    rank: int = 1
    tag_count: int = 0


class Synset(NamedTuple):
    """A set of synonyms. `pointers` maps a pointer symbol to the target synsets' indexes."""

    key: str
    topic: str
    gloss: str
    examples: list[str]
    pointers: dict[str, list[int]]
    senses: list[Sense]

    @property
    def hypernyms(self) -> list[int]:
        return self.pointers.get(HYPERNYM, []) + self.pointers.get(INSTANCE_OF, [])


@dataclass(frozen=True)
class WordNet:
    """A wordnet. `irregular` pairs an inflected form, such as `slew.v`, with its lemma."""

    synsets: list[Synset] = field(default_factory=list)
    irregular_forms: list[tuple[Word, str]] = field(default_factory=list)


class ClassMember(NamedTuple):
    """A verb in a class of VerbNet or PropBank, in the WordNet sense that the source names."""

    class_name: str
    word: Word
    sense_key: str = ""
