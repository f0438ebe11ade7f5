"""The cross-lingual model: a word's frames from its translations and from similar words."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit

from ...ml.arrays import normalize_l2, scale_rows
from ...ml.sparse import (
    DenseMatrix,
    SparseMatrix,
    build_count_matrix,
    build_one_hot,
    clip_to_one,
    filter_entries,
    get_row_indexes,
    normalize_l1,
    prune_below,
    replace_values,
    select_top_k,
    to_dense,
)
from ...progress import Reporter
from ...text.words import Word
from ..candidate_lists import MAX_FRAMES_PER_WORD
from .config import CROSSLINGUAL_CONFIG, CrosslingualConfig
from .synset_projection import EnglishProjection, build_membership_matrix, build_probability_matrix
from .training_data import CrosslingualTrainingData
from .translation import Translations
from .vocabulary import select_crosslingual_vocabulary
from .word_similarity import (
    center_vectors,
    compute_compound_head_similarity,
    compute_ngram_similarity,
    compute_translation_similarity,
    compute_vector_similarity,
)

EvidenceMatrices = dict[str, SparseMatrix]
"""Matrices of shape (n_words, n_frames), by field of `EvidenceWeights`."""


class CrosslingualModel:
    """Predict the frames of `query_words`, or by default of the whole vocabulary."""

    def __init__(
        self,
        training_data: CrosslingualTrainingData,
        query_words: Sequence[Word] = (),
        config: CrosslingualConfig = CROSSLINGUAL_CONFIG,
    ) -> None:
        self.training_data = training_data
        self.config = config
        lexicon = training_data.lexicon
        self.frame_index = {frame.name: index for index, frame in enumerate(lexicon.frames)}
        self.english = EnglishProjection(
            training_data.english,
            training_data.english_probabilities,
            self.frame_index,
            config=config.projection,
        )
        self.translations = Translations(training_data, self.english, config.translation)
        translated_words = [*self.translations.synsets, *self.translations.english_words]
        vocabulary = select_crosslingual_vocabulary(training_data, translated_words)
        stored_words = training_data.stored_probabilities
        self.words = list(dict.fromkeys([*vocabulary, *stored_words, *query_words]))
        self.word_index = {word: index for index, word in enumerate(self.words)}
        self.lu_frames = build_membership_matrix(lexicon.units, self.word_index, self.frame_index)
        self.is_lu = np.diff(self.lu_frames.indptr) > 0
        self.word_synsets = self.translations.compute_sense_distribution(self.words)
        self.dictionary_translations = self.translations.build_dictionary_matrix(self.words)
        self._query_words = query_words or self.words
        self.query_rows = np.array([self.word_index[word] for word in self._query_words], np.intp)
        self.similarities: dict[str, SparseMatrix] = {}
        """Matrices (n_words, n_words) that `predict_probabilities` fills in, by evidence."""
        self.english_similarities: dict[str, SparseMatrix] = {}
        """Likewise, of shape (n_words, n_english_lu_words)."""

    def predict_probabilities(self, reporter: Reporter) -> SparseMatrix:
        """Return each word's most probable frames, best first, as (n_words, n_frames)."""
        steps = (
            self._compute_translation_evidence,
            self._compute_spelling_evidence,
            self._compute_space_evidence,
            self._compute_encoder_evidence,
        )
        evidence: EvidenceMatrices = {}
        for compute_evidence in reporter.track(steps, "Transferring frames"):
            evidence |= compute_evidence()
        return self._combine_evidence(evidence)

    def compute_word_similarity(self) -> SparseMatrix:
        """Return similarities in [0, 1] (n_words, n_words). Call `predict_probabilities` first."""
        config = self.config.similarity
        synsets = normalize_l2(self.word_synsets)
        hypernyms = synsets @ self.english.synsets.adjacency_matrices["hypernym"]
        by_synonymy = synsets @ synsets.T
        by_hypernymy = config.hypernym_weight * (hypernyms @ synsets.T + synsets @ hypernyms.T)
        by_neighbors = sum(
            config.form_and_space_weight * self.similarities[name]
            for name in ("ngrams", "space")
            if name in self.similarities
        )
        heads = self.similarities["head"]
        total = by_synonymy + by_hypernymy + by_neighbors + config.head_weight * (heads + heads.T)
        return clip_to_one(_remove_diagonal(total))

    def _combine_evidence(self, evidence: EvidenceMatrices) -> SparseMatrix:
        """Calibrate each frame's weighted sum of `evidence` against the word's other frames."""
        config = self.config.calibration
        weights = vars(self.config.weights)
        totals: SparseMatrix = sum(weights[name] * matrix for name, matrix in evidence.items())
        totals = totals.tocsr()
        pos_factors = self._compute_pos_compatibility(totals) ** config.pos_exponent
        totals = prune_below(replace_values(totals, totals.data * pos_factors), config.min_evidence)
        rows = get_row_indexes(totals)
        competition = totals.sum(axis=1)[rows] - totals.data
        # A local frame overlaps with English ones, so they hardly compete with it.
        is_local = self.english.is_local_frame[totals.indices]
        competition *= np.where(is_local, config.local_frame_competition, 1)
        logits = (
            config.bias
            + config.total_weight * np.log(totals.data)
            - config.competition_weight * np.log1p(competition / totals.data)
        )
        # A word's senses divide its evidence, although each of them may be an LU.
        sense_counts = np.diff(self.word_synsets.indptr)[rows]
        polysemy = config.sense_count_weight * np.log1p(sense_counts)
        logits += np.where(sense_counts, polysemy, config.untranslated_bias)
        return select_top_k(replace_values(totals, expit(logits)), MAX_FRAMES_PER_WORD)

    def _compute_pos_compatibility(self, pairs: SparseMatrix) -> DenseMatrix:
        """Return for each entry of `pairs` the fraction of the frame's LUs with the word's tag."""
        english = self.english
        word_tags = build_count_matrix([word.pos] for word in [*self.words, *english.lu_words])[0]
        lu_frames = sparse.vstack([self.lu_frames, english.lu_frames[: len(english.lu_words)]])
        smoothing = 1 / word_tags.shape[1] ** 0.5
        fractions: DenseMatrix = normalize_l1((lu_frames.T @ word_tags).toarray() + smoothing)
        return np.asarray(fractions[pairs.indices, word_tags.indices[get_row_indexes(pairs)]])

    def _compute_translation_evidence(self) -> EvidenceMatrices:
        """Also set `propagated_frames`: the frames that each word passes on to similar words."""
        english = self.english
        evidence = {
            name: self.word_synsets @ synset_frames
            for name, synset_frames in english.synset_evidence.items()
        }
        smoothing = self.config.translation.dictionary_smoothing
        translations = normalize_l1(self.dictionary_translations, smoothing)
        evidence["dictionary"] = translations @ normalize_l1(english.word_frames, smoothing)
        local_frames = english.project_local_units(self.word_synsets, self.lu_frames)
        evidence["local_units"] = self.word_synsets @ local_frames
        self.similarities["local_units"] = self._compute_similarity_to_units()
        probabilities = self._combine_evidence(evidence) + build_probability_matrix(
            self.training_data.stored_probabilities, self.words, self.frame_index
        )
        probabilities = prune_below(probabilities, self.config.propagation.min_source_probability)
        self.propagated_frames = clip_to_one(probabilities + self.lu_frames)
        return evidence

    def _compute_similarity_to_units(self) -> SparseMatrix:
        """Return the squared cosines of the words' wordnet neighborhoods to those of the LUs."""
        config = self.config.similarity
        neighborhoods = self.word_synsets @ self.english.synsets.neighborhoods
        vectors = normalize_l2(prune_below(neighborhoods, config.min_neighborhood_value))
        unit_vectors = scale_rows(vectors, self.is_lu)
        unit_vectors.eliminate_zeros()
        cosines = prune_below(vectors @ unit_vectors.T, config.min_similarity)
        return _remove_diagonal(cosines.power(2))

    def _compute_spelling_evidence(self) -> EvidenceMatrices:
        config = self.config.propagation
        words = self._query_words
        source_rows = np.flatnonzero(np.diff(self.propagated_frames.indptr))
        source_words = [self.words[row] for row in source_rows]
        expand_rows = build_one_hot(self.query_rows, len(self.words)).T
        expand_columns = build_one_hot(source_rows, len(self.words))
        ngrams = compute_ngram_similarity(words, source_words, config.ngrams)
        ngrams = _remove_diagonal(expand_rows @ ngrams @ expand_columns)
        ngrams = ngrams.power(config.ngrams.exponent)
        heads = expand_rows @ compute_compound_head_similarity(words, source_words) @ expand_columns
        cognates = compute_ngram_similarity(words, list(self.english.lu_words), config.cognates)
        cognates = (expand_rows @ cognates).power(config.cognates.exponent)
        self.similarities |= {"ngrams": ngrams, "head": heads}
        self.english_similarities["cognates"] = cognates
        return {
            "ngrams": normalize_l1(ngrams, config.ngrams.smoothing) @ self.propagated_frames,
            "head": heads @ self.propagated_frames,
            "cognates": self._transfer_english_frames(cognates, config.cognates.smoothing),
        }

    def _compute_space_evidence(self) -> EvidenceMatrices:
        if not (spaces := self.training_data.spaces):
            return {}
        config = self.config.propagation
        vectors = normalize_l2(np.hstack([center_vectors(embed(self.words)) for embed in spaces]))
        has_vector = vectors.any(axis=1)
        rows = self.query_rows[has_vector[self.query_rows]]
        # Only the most confident words are searched, which bounds the time in a large space.
        confidence = has_vector * to_dense(self.propagated_frames.max(axis=1))
        confident_count = (confidence > config.min_space_source_probability).sum()
        source_count = min(confident_count, config.max_space_sources)
        sources = {
            "space": (
                self.propagated_frames,
                np.argsort(-confidence, kind="stable")[:source_count],
            ),
            "units_in_space": (self.lu_frames, np.flatnonzero(has_vector & self.is_lu)),
        }
        expand_rows = build_one_hot(rows, len(vectors)).T
        evidence = {}
        for name, (frames, source_rows) in sources.items():
            cosines = compute_vector_similarity(vectors[rows], vectors[source_rows])
            cosines = expand_rows @ cosines @ build_one_hot(source_rows, len(vectors))
            self.similarities[name] = _remove_diagonal(cosines).power(config.space.exponent)
            evidence[name] = normalize_l1(self.similarities[name], config.space.smoothing) @ frames
        return evidence

    def _compute_encoder_evidence(self) -> EvidenceMatrices:
        if not (encode := self.training_data.encode) or not self.english.units:
            return {}
        english_words = list(self.english.lu_words)
        similarities = compute_translation_similarity(encode, self._query_words, english_words)
        similarities = (build_one_hot(self.query_rows, len(self.words)).T @ similarities).tocsr()
        self.english_similarities["encoder"] = similarities
        smoothing = self.config.propagation.encoder_smoothing
        return {"encoder": self._transfer_english_frames(similarities, smoothing)}

    def _transfer_english_frames(
        self, similarities: SparseMatrix, smoothing: float
    ) -> SparseMatrix:
        """Average the English LUs' frames by `similarities` (n_words, n_english_lu_words)."""
        lu_frames = self.english.lu_frames[: len(self.english.lu_words)]
        return normalize_l1(similarities, smoothing) @ normalize_l1(lu_frames)


def _remove_diagonal(matrix: SparseMatrix) -> SparseMatrix:
    matrix = matrix.tocsr()
    return filter_entries(matrix, matrix.indices != get_row_indexes(matrix))
