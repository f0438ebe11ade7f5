"""The inputs of the cross-lingual model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ...text.words import Word
from ...wordnet.records import WordNet
from ..records import FrameProbabilities
from ..training_data import TextEncoder, TrainingData, WordEmbedder


@dataclass(frozen=True)
class CrosslingualTrainingData:
    """The target language's `lexicon`, the `english` one with its wordnet, and optional sources."""

    lexicon: TrainingData
    english: TrainingData
    english_probabilities: FrameProbabilities = field(default_factory=dict)
    wordnet: WordNet = field(default_factory=WordNet)
    translations: list[tuple[Word, Word]] = field(default_factory=list)
    """The (word, English word) pairs of the dictionaries."""
    spaces: list[WordEmbedder] = field(default_factory=list)
    attested: dict[Word, int] = field(default_factory=dict)
    """The lemmas of the corpora and spaces, with their corpus counts."""
    count: Callable[[Sequence[Word]], list[int]] = lambda words: [0] * len(words)
    encode: TextEncoder | None = None
    """A multilingual encoder."""
    stored_probabilities: FrameProbabilities = field(default_factory=dict)
    """The language's own run, which replaces its wordnet and dictionaries for new words."""
