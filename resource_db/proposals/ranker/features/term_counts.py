"""Bag-of-lemmas matrices of the glosses, definitions and names."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....ml.arrays import Matrix, normalize_l2
from ....ml.sparse import IndexArray, SparseMatrix, apply_tfidf, build_count_matrix
from ....text.lemmatizer import lemmatize
from ....text.stemming import extract_content_tokens, split_lemma, stem_token
from ....text.words import Word
from ....wordnet.synset_graph import SynsetGraph
from ...training_data import TrainingData

FRAME_NAME_REPEATS = 3


class TextVectors(NamedTuple):
    """The vectors of the synsets', the LUs' and the frames' texts."""

    synsets: Matrix
    units: Matrix
    frames: Matrix


class TermCounts:
    """`counts` maps each kind of text to a matrix of shape (n_texts, n_lemmas)."""

    def __init__(
        self,
        training_data: TrainingData,
        synsets: SynsetGraph,
        words: Sequence[Word],
        unit_word: IndexArray,
    ) -> None:
        frames = training_data.frames
        texts = {
            "glosses": [synset.gloss for synset in synsets.synsets],
            "synonyms": [
                " ".join(sense.word.lemma for sense in synset.senses) for synset in synsets.synsets
            ],
            "unit definitions": [unit.definition for unit in training_data.units],
            "frame names": [frame.name.replace("_", " ") for frame in frames],
            "frame definitions": [frame.definition.replace("_", " ") for frame in frames],
            "elements": [" ".join(frame.elements).replace("_", " ") for frame in frames],
            "words": [" ".join(split_lemma(word)) for word in words],
        }
        token_counts, tokens = build_count_matrix(
            extract_content_tokens(text) for group in texts.values() for text in group
        )
        token_lemmas, self.lemmas = build_count_matrix(
            [lemmatize(token, "", training_data.language)] for token in tokens
        )
        self.lemma_stems = build_count_matrix([stem_token(lemma)] for lemma in self.lemmas)[0]
        """Shape (n_lemmas, n_stems)."""
        lemma_counts = token_counts @ token_lemmas
        ends = np.cumsum([len(group) for group in texts.values()])
        self.counts = {
            name: lemma_counts[end - len(group) : end]
            for (name, group), end in zip(texts.items(), ends, strict=True)
        }
        self._documents = self.counts["glosses" if synsets.synsets else "frame definitions"]
        self._unit_word = unit_word

    def compute_tfidf(self, counts: SparseMatrix, lemma_terms: SparseMatrix) -> SparseMatrix:
        """Return L2-normalized tf-idf rows of `counts` over `lemma_terms` (n_lemmas, n_terms)."""
        documents = self._documents @ lemma_terms
        return normalize_l2(apply_tfidf(counts @ lemma_terms, documents))

    def build_text_vectors(self, lemma_terms: SparseMatrix) -> TextVectors:
        """Return the tf-idf vectors of all definitions over `lemma_terms` (n_lemmas, n_terms)."""
        counts = self.counts
        synset_counts = counts["glosses"] + counts["synonyms"]
        unit_counts = counts["unit definitions"] + counts["words"][self._unit_word]
        frame_counts = FRAME_NAME_REPEATS * counts["frame names"] + counts["frame definitions"]
        return TextVectors(
            synsets=self.compute_tfidf(synset_counts, lemma_terms),
            units=self.compute_tfidf(unit_counts, lemma_terms),
            frames=self.compute_tfidf(frame_counts, lemma_terms),
        )
