"""The inputs of the ranker."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from ..ml.sparse import DenseMatrix
from ..spaces.thesauri.records import Thesaurus
from ..text.words import Word
from ..wordnet.records import ClassMember, WordNet

CORE_ROLES = "A0", "A1"

WordEmbedder = Callable[[Sequence[Word]], DenseMatrix]
TextEncoder = Callable[[Sequence[str]], DenseMatrix]
FillerCounts = dict[tuple[str, str], float]
"""Counts by (role, noun)."""


class FrameText(NamedTuple):
    """A frame's name, core FEs and definition, without the examples that would reveal its LUs."""

    name: str
    definition: str
    elements: list[str]


class TrainingUnit(NamedTuple):
    """An LU with all data that derives from it, so that holding it out leaks nothing."""

    frame: str
    word: Word
    definition: str
    fillers: FillerCounts


@dataclass(frozen=True)
class TrainingData:
    """A lexicon and its optional sources. Only `units` may derive from LUs or their sentences."""

    frames: list[FrameText]
    units: list[TrainingUnit]
    language: str = "en"
    relations: list[tuple[str, str]] = field(default_factory=list)
    wordnet: WordNet = field(default_factory=WordNet)
    thesaurus: Thesaurus | None = None
    classes: list[list[ClassMember]] = field(default_factory=list)
    spaces: list[WordEmbedder] = field(default_factory=list)
    arguments: dict[str, FillerCounts] = field(default_factory=dict)
    """The subjects and objects of each verb."""
    corpus_words: dict[Word, int] = field(default_factory=dict)
    """The counts of the corpora's lower-case words."""
    count: Callable[[Sequence[Word]], list[int]] = lambda words: [0] * len(words)
    """Return the corpus frequency of words or phrases, by part of speech and without names."""
    encode: TextEncoder | None = None
    morphology: bool = True

    def remove_words(self, words: Collection[Word]) -> Self:
        """Return a copy without the LUs of `words`."""
        return replace(self, units=[unit for unit in self.units if unit.word not in words])

    def add_seeded_frames(self, seeds: Mapping[str, Sequence[Word]]) -> Self:
        """Return a copy with a new frame for each key of `seeds`, to which its words move."""
        reduced = self.remove_words({word for words in seeds.values() for word in words})
        frames = [FrameText(name, definition="", elements=[]) for name in seeds]
        units = [
            TrainingUnit(frame=name, word=word, definition="", fillers={})
            for name, words in seeds.items()
            for word in dict.fromkeys(words)
        ]
        return replace(reduced, frames=[*reduced.frames, *frames], units=[*reduced.units, *units])

    def remove_frames(self, names: Collection[str]) -> Self:
        """Return a copy without the frames in `names`, their LUs and their relations."""
        return replace(
            self,
            frames=[frame for frame in self.frames if frame.name not in names],
            units=[unit for unit in self.units if unit.frame not in names],
            relations=[pair for pair in self.relations if not any(end in names for end in pair)],
        )
