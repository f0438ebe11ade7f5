"""The registry of feature sources, and their merged declarations.

To add a source, subclass `FeatureSource` in this directory and append it to `FEATURE_SOURCES`.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

from ....text.words import Word
from ....wordnet.synset_graph import SynsetGraph
from ...training_data import TrainingData
from .base import EmbeddingView, FeatureSource, FrameLink, SynsetLink, TagSet, UnitLink
from .definitions import DefinitionSource
from .embeddings import EncoderSource, SpaceSource
from .fillers import FillerSource
from .inputs import FeatureInputs
from .thesaurus import ThesaurusSource
from .verb_classes import VerbClassSource
from .word_forms import WordFormSource
from .wordnet import WordNetSource

# Trees that were stored without feature names depend on this order.
FEATURE_SOURCES: tuple[FeatureSource, ...] = (
    WordFormSource(),
    WordNetSource(),
    SpaceSource(),
    EncoderSource(),
    ThesaurusSource(),
    DefinitionSource(),
    FillerSource(),
    VerbClassSource(),
)


class FeatureStore(FeatureInputs):
    """The declarations of all `sources`, computed on first use.

    None of them depends on which frame an LU is in, so cross-validation folds share them.
    """

    def __init__(
        self,
        training_data: TrainingData,
        synsets: SynsetGraph,
        words: Sequence[Word],
        sources: Sequence[FeatureSource] = FEATURE_SOURCES,
    ) -> None:
        super().__init__(training_data, synsets, words)
        self._sources = sources

    def _merge_declarations[T](
        self, build: Callable[[FeatureSource], dict[str, T]]
    ) -> dict[str, T]:
        merged: dict[str, T] = {}
        for source in self._sources:
            declarations = build(source)
            if duplicates := merged.keys() & declarations.keys():
                raise ValueError(f"{source} declares {sorted(duplicates)} a second time.")
            merged |= declarations
        return merged

    @cached_property
    def sense_views(self) -> dict[str, EmbeddingView]:
        return self._merge_declarations(lambda source: source.build_sense_views(self))

    @cached_property
    def word_views(self) -> dict[str, EmbeddingView]:
        return self._merge_declarations(lambda source: source.build_word_views(self))

    @cached_property
    def unit_links(self) -> dict[str, UnitLink]:
        return self._merge_declarations(lambda source: source.build_unit_links(self))

    @cached_property
    def synset_links(self) -> dict[str, SynsetLink]:
        return self._merge_declarations(lambda source: source.build_synset_links(self))

    @cached_property
    def frame_links(self) -> dict[str, FrameLink]:
        return self._merge_declarations(lambda source: source.build_frame_links(self))

    @cached_property
    def tag_sets(self) -> dict[str, TagSet]:
        return self._merge_declarations(lambda source: source.build_tag_sets(self))
