"""What a feature source can declare. The ranker derives its features from these declarations."""

from dataclasses import dataclass

from ....ml.arrays import Matrix
from ....ml.sparse import SparseMatrix
from .inputs import FeatureInputs


@dataclass(frozen=True, kw_only=True)
class EmbeddingView:
    """Synsets or words, LUs and frames in one vector space, dense or sparse."""

    items: Matrix
    """Shape (n_synsets, n_dims) in a sense view, and (n_words, n_dims) in a word view."""
    units: Matrix
    """Shape (n_units, n_dims)."""
    frames: Matrix
    """Shape (n_frames, n_dims): the frames' names and definitions."""
    retrieval_weight: float
    alignment_weight: float = 0
    """In a sense view, the weight of gloss similarity in aligning LUs with senses."""
    has_nearest_unit: bool = False
    """Whether to add the cosines to each frame's nearest LUs. It requires dense vectors."""


@dataclass(frozen=True)
class UnitLink:
    """A word-to-LU affinity, as the factors (n_words, n_terms) and (n_terms, n_units)."""

    word_terms: SparseMatrix
    term_units: SparseMatrix
    retrieval_weight: float = 0
    has_density: bool = False
    """Whether to add the mean affinity to a frame's LUs."""
    is_squared: bool = False
    """Whether to square the affinities, which suppresses weak ones."""


@dataclass(frozen=True)
class SynsetLink:
    """A word-to-LU affinity by a path from the word's senses to the LU's aligned senses."""

    path: tuple[SparseMatrix, ...]
    """The steps, each of shape (n_synsets, n_synsets)."""
    retrieval_weight: float = 0
    has_density: bool = False


@dataclass(frozen=True)
class FrameLink:
    """A word-to-frame affinity, as the factors (n_words, n_terms) and (n_terms, n_frames)."""

    word_terms: SparseMatrix
    term_frames: SparseMatrix
    retrieval_weight: float = 0


@dataclass(frozen=True)
class TagSet:
    """Categories that a word may have in common with a frame's LUs."""

    word_tags: SparseMatrix
    """Shape (n_words, n_tags)."""
    synset_tags: SparseMatrix | None = None
    """Shape (n_synsets, n_tags). If given, an LU has the tags of its aligned senses only."""
    retrieval_weight: float = 0
    has_density: bool = True


@dataclass(frozen=True)
class FeatureSource:
    """The base of the feature extractors. A subclass's fields are its parameters.

    Each method returns its declarations by name, and none if `inputs` lacks the source's data.
    """

    def build_sense_views(self, inputs: FeatureInputs) -> dict[str, EmbeddingView]:
        return {}

    def build_word_views(self, inputs: FeatureInputs) -> dict[str, EmbeddingView]:
        return {}

    def build_unit_links(self, inputs: FeatureInputs) -> dict[str, UnitLink]:
        return {}

    def build_synset_links(self, inputs: FeatureInputs) -> dict[str, SynsetLink]:
        return {}

    def build_frame_links(self, inputs: FeatureInputs) -> dict[str, FrameLink]:
        return {}

    def build_tag_sets(self, inputs: FeatureInputs) -> dict[str, TagSet]:
        return {}
