"""Training the ranker, and applying it to words and frames that a run has not stored."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
from threadpoolctl import threadpool_limits

from ...progress import Reporter
from ...text.words import Word
from ...wordnet.synset_graph import SynsetGraph
from ..records import CandidateVocabulary, TrainingRun
from ..training_data import TrainingData
from .features.store import FeatureStore
from .model import Ranker, Ranking
from .predictions import RankerPredictions
from .vocabulary import select_vocabulary


@contextmanager
def _limit_blas_threads() -> Iterator[None]:
    """Use one thread: the products are small, and more threads stall on a busy machine."""
    with threadpool_limits(1, "blas"):
        yield


def train_run(training_data: TrainingData, reporter: Reporter) -> TrainingRun:
    """Train on `training_data`, and return the trees with all lists and predictions."""
    trees, predictions = fit_and_rank(training_data, reporter)
    candidates = predictions.rank_candidates()
    word_predictions = reporter.track(
        predictions.iter_word_predictions(candidates=candidates),
        "Gathering evidence",
        len(predictions.word_rows),
    )
    return TrainingRun(trees, candidates, list(word_predictions))


@_limit_blas_threads()
def fit_and_rank(
    training_data: TrainingData, reporter: Reporter, query_words: Sequence[Word] = ()
) -> tuple[dict[str, str], RankerPredictions]:
    """Return the trained trees, and the ranking of the vocabulary and of `query_words`.

    A query word that is outside the vocabulary enters no frame's list.
    """
    synsets = SynsetGraph(training_data.wordnet)
    vocabulary = select_vocabulary(training_data, synsets)
    feature_store = FeatureStore(training_data, synsets, [*vocabulary, *query_words])
    ranker = Ranker(feature_store)
    rankings = [ranker.fit(reporter)]
    rankings += ranker.rank_words(_select_rankable_words(feature_store), reporter)
    predictions = _build_predictions(feature_store, _concatenate_rankings(rankings), vocabulary)
    return ranker.serialize_model(), predictions


@_limit_blas_threads()
def fit_ranker(
    training_data: TrainingData, reporter: Reporter
) -> tuple[dict[str, str], CandidateVocabulary]:
    """Return the trees and the vocabulary of `fit_and_rank`, without ranking any word."""
    synsets = SynsetGraph(training_data.wordnet)
    ranker = Ranker(FeatureStore(training_data, synsets, []))
    ranker.fit(reporter)
    return ranker.serialize_model(), select_vocabulary(training_data, synsets)


@_limit_blas_threads()
def rank_new_words(
    training_data: TrainingData,
    reporter: Reporter,
    *,
    words: Sequence[Word],
    trees: Mapping[str, str] | None = None,
) -> RankerPredictions | None:
    """Rank `words` as `fit_and_rank` would, with `trees` or else with newly trained ones.

    LUs and words that no source covers are skipped. Return None if that leaves no word.
    """
    feature_store = FeatureStore(training_data, SynsetGraph(training_data.wordnet), words)
    if not (words := _select_rankable_words(feature_store)):
        return None
    ranker = Ranker(feature_store, trees)
    if trees is None:
        ranker.fit(reporter)
    frequencies = training_data.count(words)
    vocabulary = {word: (0.0, count) for word, count in zip(words, frequencies, strict=True)}
    ranking = _concatenate_rankings(ranker.rank_words(words, reporter))
    return _build_predictions(feature_store, ranking, vocabulary)


def rank_for_new_frames(
    training_data: TrainingData,
    frames: Iterable[str],
    *,
    trees: Mapping[str, str],
    vocabulary: CandidateVocabulary,
) -> Iterator[RankerPredictions]:
    """Yield a ranking of `vocabulary` for each of `frames`, which `trees` were not trained on."""
    with _limit_blas_threads():
        synsets = SynsetGraph(training_data.wordnet)
        feature_store = FeatureStore(training_data, synsets, list(vocabulary))
        frame_indexes = [feature_store.frame_index[frame] for frame in frames]
        for ranking in Ranker(feature_store, trees).rank_words_near_frames(frame_indexes):
            yield _build_predictions(feature_store, ranking, vocabulary)


def _build_predictions(
    feature_store: FeatureStore, ranking: Ranking, vocabulary: CandidateVocabulary
) -> RankerPredictions:
    weight, frequency = np.array([vocabulary.get(word, (0, 0)) for word in feature_store.words]).T
    return RankerPredictions(
        feature_store=feature_store,
        ranking=ranking,
        weight=weight,
        frequency=frequency.astype(np.int64),
    )


def _select_rankable_words(feature_store: FeatureStore) -> list[Word]:
    """Return the words that are not LUs and have a sense, a vector or a part of an LU."""
    is_rankable = np.diff(feature_store.word_synsets.indptr) > 0
    for view in feature_store.word_views.values():
        is_rankable |= abs(view.items).sum(axis=1) > 0
    if part_link := feature_store.unit_links.get("parts"):
        parts = part_link.word_terms
        is_rankable |= parts @ parts[feature_store.unit_word].sum(axis=0) > 0
    is_rankable[feature_store.unit_word] = False
    return [feature_store.words[index] for index in np.flatnonzero(is_rankable)]


def _concatenate_rankings(rankings: Iterable[Ranking]) -> Ranking:
    return Ranking._make(map(np.concatenate, zip(*rankings, strict=True)))
