"""The model of whether a word belongs in a frame, which serves `propose` and `assign` alike.

It is trained by cross-validation: each fold hides its words with their definitions and fillers,
so that the training examples have the distribution of the later queries.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import UsageError
from ...messages import Command, Remedy
from ...ml.boosting import BoostedClassifier, stack_features, train_classifier
from ...ml.sparse import DenseMatrix, IndexArray, compute_logit, get_row_indexes, to_dense
from ...progress import Reporter
from ...text.words import Word
from .alignment import SenseAligner
from .config import RANKER_CONFIG, RankerConfig
from .features.names import list_feature_names
from .features.store import FeatureStore
from .profiles import FrameProfiles
from .retrieval import Shortlist, retrieve_frames

WORD_BATCH_SIZE = 2000
RETRIEVED_WORD_COUNT = 1000
# The names of a run's rows in the table `booster`.
TREES_KEY = "fit"
FEATURE_NAMES_KEY = "feature_names"


class Ranking(NamedTuple):
    """The frames of `words`, best first. The other arrays are (n_words, shortlist_size)."""

    words: IndexArray
    frames: IndexArray
    probability: DenseMatrix
    """0 for the frames of which the word is already an LU."""
    senses: IndexArray
    nearest_units: IndexArray
    """The frame's LU that is most similar to the word, or -1."""
    same_sense_units: IndexArray
    """The word's LU in another frame that is aligned with the same sense, or -1."""

    def sort_frames(self) -> Ranking:
        """Return the ranking with each word's frames by descending probability."""
        order = np.argsort(-self.probability, axis=1, kind="stable")
        sorted_arrays = [np.take_along_axis(array, order, 1) for array in self[1:]]
        return Ranking._make([self.words, *sorted_arrays])


class Ranker:
    """Retrieve frames for the words of `feature_store`, and rerank them with boosted trees.

    `stored_model` is the result of `serialize_model`. Without it, call `fit` first.
    """

    def __init__(
        self,
        feature_store: FeatureStore,
        stored_model: Mapping[str, str] | None = None,
        config: RankerConfig = RANKER_CONFIG,
    ) -> None:
        self.feature_store = feature_store
        self._config = config
        self._aligner = SenseAligner(feature_store, config.alignment)
        self.profiles = self._build_profiles(np.ones(len(feature_store.unit_word), bool))
        self.feature_names = list_feature_names(feature_store)
        self._classifier = BoostedClassifier()
        if stored_model:
            self._load_model(stored_model)

    def serialize_model(self) -> dict[str, str]:
        """Return the trees in LightGBM's text format, and their columns' names as JSON."""
        return {TREES_KEY: self._classifier.text, FEATURE_NAMES_KEY: json.dumps(self.feature_names)}

    def _load_model(self, stored_model: Mapping[str, str]) -> None:
        """Load the trees. Those stored without names read their columns in the declared order."""
        if FEATURE_NAMES_KEY in stored_model:
            stored_names = json.loads(stored_model[FEATURE_NAMES_KEY])
            if mismatches := sorted(set(stored_names) ^ set(self.feature_names)):
                raise UsageError(
                    f"The model was trained on other features: {', '.join(mismatches)} differ.",
                    Remedy(t"Run {Command('train')}."),
                )
            self.feature_names = stored_names
        self._classifier = BoostedClassifier(stored_model[TREES_KEY])

    def fit(self, reporter: Reporter) -> Ranking:
        """Train the trees, and return the ranking of further frames for the LUs' words."""
        store = self.feature_store
        config = self._config
        lu_words = np.unique(store.unit_word)
        word_folds = np.random.default_rng(0).permutation(len(lu_words)) % config.fold_count
        fold_count = min(config.fold_count, len(lu_words))
        folds = [lu_words[word_folds == fold] for fold in range(fold_count)]
        shortlists = [
            self._retrieve_as_unseen(fold) for fold in reporter.track(folds, "Cross-validating")
        ]
        words = np.concatenate(folds)
        frames = np.vstack([shortlist.frames for shortlist in shortlists])
        senses = np.vstack([shortlist.senses for shortlist in shortlists])
        nearest_units = np.vstack([shortlist.nearest_units for shortlist in shortlists])
        word_frames = (store.build_word_units()[words] @ store.membership).toarray() > 0
        is_lu = np.take_along_axis(word_frames, frames, axis=1)

        shortlists += self._retrieve_negative_examples()
        features = np.vstack([self._stack_features(shortlist) for shortlist in shortlists])
        priors = np.concatenate([shortlist.prior_logits.ravel() for shortlist in shortlists])
        labels = np.pad(is_lu.ravel(), (0, len(priors) - is_lu.size))
        for boosting in reporter.track([config.frame_boosting], "Fitting the ranker"):
            offset_priors = priors - config.logit_offset
            self._classifier = train_classifier(features, offset_priors, labels, boosting)

        probability = self._classifier.predict(features[: is_lu.size], priors[: is_lu.size])
        ranking = Ranking(
            words=words,
            frames=frames,
            probability=probability.reshape(frames.shape),
            senses=senses,
            nearest_units=nearest_units,
            same_sense_units=np.full(frames.shape, -1),
        )
        return self._rescore_new_senses(ranking, is_lu).sort_frames()

    def rank_words(self, words: Sequence[Word], reporter: Reporter) -> Iterator[Ranking]:
        """Yield the rankings of `words`, which are not LUs, in batches."""
        rows = np.array([self.feature_store.word_index[word] for word in words], np.intp)
        batch_starts = range(0, len(rows), WORD_BATCH_SIZE)
        for start in reporter.track(batch_starts, "Ranking frames for words"):
            batch = rows[start : start + WORD_BATCH_SIZE]
            shortlist = retrieve_frames(self.profiles, batch, self._config.retrieval)
            yield self._score_shortlist(batch, shortlist)

    def rank_words_near_frames(self, frames: Sequence[int]) -> Iterator[Ranking]:
        """Yield for each of `frames` the ranking of its nearest words, as if none were an LU."""
        store = self.feature_store
        similarities = np.zeros((len(store.words), len(frames)), np.float32)
        for name, profile in self.profiles.word_profiles.items():
            centroids = to_dense(profile.centroids[:, frames])
            similarities += profile.project_vectors(store.word_views[name].items) @ centroids
        sense_starts = store.sense_priors.indptr[:-1]
        for name, profile in self.profiles.sense_profiles.items():
            centroids = to_dense(profile.centroids[:, frames])
            cosines = profile.project_vectors(store.sense_views[name].items) @ centroids
            similarities += np.maximum.reduceat(store.sense_mixtures @ cosines, sense_starts)
        for frame, scores in zip(frames, similarities.T, strict=True):
            scores[store.unit_word[store.unit_frame == frame]] = -np.inf
            word_count = np.clip((scores > 0).sum(), 1, RETRIEVED_WORD_COUNT)
            words = np.argsort(-scores, kind="stable")[:word_count]
            yield self._score_shortlist(words, self._retrieve_as_unseen(words))

    def _build_profiles(
        self, unit_mask: NDArray[np.bool_], excluded_frames: Sequence[int] = ()
    ) -> FrameProfiles:
        return FrameProfiles(
            self.feature_store,
            alignment=self._aligner.align_units(unit_mask),
            unit_mask=unit_mask,
            excluded_frames=excluded_frames,
            config=self._config.profiles,
        )

    def _retrieve_as_unseen(self, words: IndexArray) -> Shortlist:
        """Retrieve frames for `words` from profiles that exclude their LUs."""
        profiles = self._build_profiles(~np.isin(self.feature_store.unit_word, words))
        return retrieve_frames(profiles, words, self._config.retrieval)

    def _retrieve_negative_examples(self) -> list[Shortlist]:
        """Exclude one fold of the frames, and retrieve for the words that then have no frame.

        Otherwise every training word has a frame, and the best of poor frames scores too high.
        """
        store = self.feature_store
        frames = np.random.default_rng(0).permutation(np.unique(store.unit_frame)).tolist()
        excluded_frames = frames[: len(frames) // self._config.fold_count]
        unit_mask = ~np.isin(store.unit_frame, excluded_frames)
        words = np.setdiff1d(store.unit_word, store.unit_word[unit_mask])
        if not len(words):
            return []
        profiles = self._build_profiles(unit_mask, excluded_frames)
        return [retrieve_frames(profiles, words, self._config.retrieval)]

    def _stack_features(self, shortlist: Shortlist) -> DenseMatrix:
        return stack_features({name: shortlist.features[name] for name in self.feature_names})

    def _score_shortlist(self, words: IndexArray, shortlist: Shortlist) -> Ranking:
        features = self._stack_features(shortlist)
        probability = self._classifier.predict(features, shortlist.prior_logits.ravel())
        ranking = Ranking(
            words=words,
            frames=shortlist.frames,
            probability=probability.reshape(shortlist.frames.shape),
            senses=shortlist.senses,
            nearest_units=shortlist.nearest_units,
            same_sense_units=np.full(shortlist.frames.shape, -1),
        )
        return ranking.sort_frames()

    def _compute_frame_similarity(self) -> DenseMatrix:
        """Return the centroid cosines summed over all views, of shape (n_frames, n_frames)."""
        profiles = self.profiles.sense_profiles | self.profiles.word_profiles
        cosines = sum(
            to_dense(profile.centroids.T @ profile.centroids) for profile in profiles.values()
        )
        adjacency = to_dense(self.feature_store.related_frames)
        return cosines + self._config.related_frame_similarity * adjacency

    def _rescore_new_senses(self, ranking: Ranking, is_lu: NDArray[np.bool_]) -> Ranking:
        """Train and apply a model of whether a word is in a frame, given its other frames.

        A word may fit a frame only in a sense that one of its LUs already covers.
        """
        store = self.feature_store
        word_units = store.build_word_units()[ranking.words]
        rows = get_row_indexes(word_units)
        units = word_units.indices

        def reduce_units(values: NDArray[np.generic], ufunc: np.ufunc = np.maximum) -> DenseMatrix:
            return ufunc.reduceat(values.astype(np.float32), word_units.indptr[:-1])

        unit_frames = store.unit_frame[units][:, None]
        is_other_frame = ranking.frames[rows] != unit_frames
        senses = ranking.senses[rows]
        alignment = self.profiles.alignment[np.repeat(units, senses.shape[1]), senses.ravel()]
        sense_overlap = is_other_frame * alignment.reshape(senses.shape)
        frame_similarity = self._compute_frame_similarity()[unit_frames, ranking.frames[rows]]
        other_frame_counts = reduce_units(is_other_frame, np.add)
        base_probability = ranking.probability
        lu_probability = base_probability * is_lu
        sense_counts = np.diff(store.sense_priors.indptr)[ranking.words, None]
        features = stack_features(
            {
                "probability": base_probability,
                "other frame count": other_frame_counts,
                "other frames' sum": lu_probability.sum(axis=1, keepdims=True) - lu_probability,
                "sense overlap": reduce_units(sense_overlap),
                "frame similarity": reduce_units(is_other_frame * frame_similarity),
                "sense prior": store.sense_priors.data[ranking.senses],
                "sense count": np.broadcast_to(sense_counts, base_probability.shape),
            }
        )
        priors = compute_logit(base_probability).ravel()
        # A word's only LU has no other frame, which would reveal its label.
        mask = other_frame_counts.ravel() > 0
        classifier = train_classifier(
            features[mask], priors[mask], is_lu.ravel()[mask], self._config.new_sense_boosting
        )
        probability = classifier.predict(features, priors).reshape(base_probability.shape)
        is_same_sense = sense_overlap > self._config.min_same_sense_probability
        same_sense_units = reduce_units(np.where(is_same_sense, units[:, None], -1))
        return ranking._replace(
            probability=np.where(is_lu, 0, np.minimum(probability, base_probability)),
            same_sense_units=same_sense_units.astype(np.intp),
        )
