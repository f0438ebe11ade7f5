"""Features from a wordnet's relations, glosses and topics."""

from dataclasses import dataclass

import numpy as np

from ....ml.arrays import normalize_l2, scale_rows
from ....ml.sparse import prune_below
from .base import EmbeddingView, FeatureSource, SynsetLink, TagSet
from .inputs import FeatureInputs


@dataclass(frozen=True)
class WordNetSource(FeatureSource):
    """Synsets as graph neighborhoods and as glosses, and the relations between them."""

    graph_weight: float = 1.0
    gloss_weight: float = 1.5
    gloss_alignment_weight: float = 7.0
    synonym_weight: float = 0.2
    min_context_value: float = 0.03
    hyponym_count_exponent: float = -0.5

    def build_sense_views(self, inputs: FeatureInputs) -> dict[str, EmbeddingView]:
        synsets = inputs.synsets
        if not synsets.synsets:
            return {}
        texts = inputs.term_counts.build_text_vectors(inputs.term_counts.lemma_stems)
        context = prune_below(synsets.context_matrix @ texts.synsets, self.min_context_value)
        dimension_count = synsets.neighborhoods.shape[1]
        return {
            "graph": EmbeddingView(
                items=synsets.neighborhoods,
                units=inputs.build_zero_vectors(len(inputs.unit_word), dimension_count),
                frames=inputs.build_zero_vectors(len(inputs.frame_index), dimension_count),
                retrieval_weight=self.graph_weight,
            ),
            "gloss": EmbeddingView(
                items=normalize_l2(texts.synsets + context),
                units=texts.units,
                frames=texts.frames,
                retrieval_weight=self.gloss_weight,
                alignment_weight=self.gloss_alignment_weight,
            ),
        }

    def build_synset_links(self, inputs: FeatureInputs) -> dict[str, SynsetLink]:
        synsets = inputs.synsets
        if not synsets.synsets:
            return {}
        relations = synsets.adjacency_matrices
        hyponym_counts = np.maximum(relations["hyponym"].sum(axis=1), 1)
        hyponyms = scale_rows(relations["hyponym"], hyponym_counts**self.hyponym_count_exponent)
        return {
            "synonym": SynsetLink((), retrieval_weight=self.synonym_weight),
            **{name: SynsetLink((relation,)) for name, relation in relations.items()},
            "sister": SynsetLink((relations["hypernym"], hyponyms), has_density=True),
            "cousin": SynsetLink((relations["derivation"], synsets.transition_matrix)),
        }

    def build_tag_sets(self, inputs: FeatureInputs) -> dict[str, TagSet]:
        synsets = inputs.synsets
        if not synsets.synsets:
            return {}
        word_topics = inputs.word_synsets @ synsets.topics
        word_ancestors = inputs.word_synsets @ synsets.ancestors
        return {
            "topic": TagSet(word_topics, synsets.topics),
            "ancestor": TagSet(word_ancestors, synsets.ancestors, has_density=False),
        }
