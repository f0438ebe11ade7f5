"""Word features that do not depend on any frame: vectors, similar words and WordNet links."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...db.engine import Store
from ...db.records import Resource, ResourceKind
from ...ml.arrays import Matrix, normalize_l2
from ...ml.sparse import DenseMatrix, build_from_row_mappings, build_weight_matrix, to_dense
from ...proposals.queries import read_word_predictions
from ...proposals.runs import filter_by_kind, select_model_inputs
from ...spaces.loading import load_space
from ...text.words import Word
from ...wordnet.queries import load_wordnet
from ...wordnet.synset_graph import SynsetGraph
from .config import DISCOVERY_CONFIG, DiscoveryConfig


class FeatureBlock(NamedTuple):
    """Unit rows (n_words, n_features). Their positive cosines are raised to `exponent`."""

    matrix: Matrix
    weight: float
    exponent: float = 1


@dataclass(frozen=True)
class WordFeatures:
    """The features of `words`, as one block for each source."""

    words: Sequence[Word]
    blocks: list[FeatureBlock]

    def compute_similarities(self, rows: Sequence[int], other_rows: Sequence[int]) -> DenseMatrix:
        """Return the weighted mean of the blocks' cosines, of shape (n_rows, n_other_rows)."""
        total_weight = sum(block.weight for block in self.blocks)
        similarities = np.zeros((len(rows), len(other_rows)), np.float32)
        for matrix, weight, exponent in self.blocks:
            cosines = to_dense(matrix[list(rows)] @ matrix[list(other_rows)].T)
            similarities += weight / total_weight * cosines.clip(0) ** exponent
        return similarities


def load_synset_graph(store: Store, release: Resource) -> SynsetGraph | None:
    """Return the graph of the wordnet that the model of `release` reads, if there is one."""
    wordnets = filter_by_kind(_select_inputs(store, release), ResourceKind.WORDNET)
    return SynsetGraph(load_wordnet(store, wordnets[0])) if wordnets else None


def load_word_features(
    store: Store,
    words: Sequence[Word],
    *,
    release: Resource,
    run: Resource,
    graph: SynsetGraph | None,
    config: DiscoveryConfig = DISCOVERY_CONFIG,
) -> WordFeatures:
    """Return the features of `words`: the similar words in `run`, `graph`, then each space."""
    predictions = read_word_predictions(store, run, words)
    similar_words, _ = build_weight_matrix(
        [
            (predictions[word].similar_words if word in predictions else {}) | {str(word): 1.0}
            for word in words
        ]
    )
    blocks = [FeatureBlock(normalize_l2(similar_words), config.similar_word_weight)]
    if graph:
        senses = build_from_row_mappings(map(graph.compute_sense_priors, words), len(graph.synsets))
        links = senses + senses @ graph.transition_matrix
        links += config.ancestor_weight * (senses @ graph.ancestors)
        blocks.append(FeatureBlock(normalize_l2(links), config.wordnet_weight))
    spaces = filter_by_kind(_select_inputs(store, release), ResourceKind.SPACE)
    blocks += [
        FeatureBlock(
            load_space(store, space).embed(words),
            weight=config.space_weight / len(spaces),
            exponent=config.space_exponent,
        )
        for space in spaces
    ]
    return WordFeatures(words, blocks)


def _select_inputs(store: Store, release: Resource) -> list[Resource]:
    """Return the model's inputs without the English ones of a cross-lingual model."""
    inputs = select_model_inputs(store, release)
    return [resource for resource in inputs if resource.has_language(release.language)]
