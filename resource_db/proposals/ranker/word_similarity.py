"""The word similarity along which a decision raises or lowers other candidates."""

import numpy as np

from ...ml.arrays import scale_rows
from ...ml.sparse import (
    SparseMatrix,
    build_from_entries,
    filter_entries,
    get_row_indexes,
    prune_below,
    replace_values,
    select_top_k,
)
from .config import SimilarityConfig
from .features.store import FeatureStore


def compute_word_similarity(feature_store: FeatureStore, config: SimilarityConfig) -> SparseMatrix:
    """Return similarities in [0, 1] of shape (n_words, n_words), each row in descending order."""
    word_count = len(feature_store.words)
    scores = build_from_entries([], [], 1, (word_count, word_count))
    if feature_store.thesaurus:
        neighbors = feature_store.thesaurus.compute_word_neighbors(config.neighbor_count)
        scores = config.neighbor_weight * (neighbors + neighbors.T) / 2
    if stem_link := feature_store.unit_links.get("root"):
        stems = stem_link.word_terms
        scores = scores + config.stem_weight * (stems @ stems.T)
    if feature_store.synsets.synsets:
        scores = scores + _compute_wordnet_scores(feature_store, config)
    scores = prune_below(scores, config.min_similarity)
    scores = filter_entries(scores, get_row_indexes(scores) != scores.indices)
    scores = select_top_k(scores, config.max_similar_words)
    return replace_values(scores, 1 - np.exp(-scores.data))


def _compute_wordnet_scores(feature_store: FeatureStore, config: SimilarityConfig) -> SparseMatrix:
    relations = feature_store.synsets.adjacency_matrices
    word_synsets = feature_store.word_synsets.sqrt()
    hyponym_counts = relations["hyponym"].sum(axis=1)
    scales = np.maximum(hyponym_counts, 1) ** config.hyponym_count_exponent
    hyponyms = scale_rows(
        relations["hyponym"], scales * (hyponym_counts < config.max_hyponym_count)
    )
    sisters = word_synsets @ relations["hypernym"] @ hyponyms
    reached_synsets = config.synonym_weight * word_synsets + config.sister_weight * sisters
    steps = sum(weight * relations[name] for name, weight in config.relation_weights)
    reached_synsets += word_synsets @ steps
    return prune_below(reached_synsets, config.min_similarity) @ word_synsets.T
