"""Features from dense vectors: of the word spaces, and of a sentence encoder."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ....ml.arrays import Matrix, normalize_l2, scale_rows
from ....ml.sparse import DenseMatrix, build_one_hot
from ....text.stemming import extract_content_tokens
from ....text.words import Word
from ....wordnet.synset_graph import format_synset_text
from .base import EmbeddingView, FeatureSource
from .inputs import FeatureInputs
from .term_counts import TextVectors


@dataclass(frozen=True)
class SpaceSource(FeatureSource):
    """Words in each space, and definitions as weighted sums of vectors of the first space."""

    word_weight: float = 0.6
    gloss_weight: float = 0.7
    gloss_alignment_weight: float = 4.0

    def build_sense_views(self, inputs: FeatureInputs) -> dict[str, EmbeddingView]:
        spaces = inputs.training_data.spaces
        if not (inputs.synsets.synsets and spaces):
            return {}
        lemmas = inputs.term_counts.lemmas
        identity = sparse.eye_array(len(lemmas), dtype=np.float32).tocsr()
        lemma_vectors = spaces[0]([Word(lemma) for lemma in lemmas])
        synsets, units, frames = (
            normalize_l2(tfidf @ lemma_vectors)
            for tfidf in inputs.term_counts.build_text_vectors(identity)
        )
        vectors = TextVectors(synsets + inputs.synsets.context_matrix @ synsets, units, frames)
        view = _build_centered_view(vectors, self.gloss_weight, self.gloss_alignment_weight)
        return {"gloss space": view}

    def build_word_views(self, inputs: FeatureInputs) -> dict[str, EmbeddingView]:
        frame_names = [
            Word(" ".join(extract_content_tokens(frame.name.replace("_", " "))))
            for frame in inputs.training_data.frames
        ]
        views = {}
        for index, embed in enumerate(inputs.training_data.spaces):
            vectors = embed(inputs.words)
            views[f"space {index}"] = EmbeddingView(
                items=vectors,
                units=vectors[inputs.unit_word],
                frames=embed(frame_names),
                retrieval_weight=self.word_weight,
                has_nearest_unit=True,
            )
        return views


@dataclass(frozen=True)
class EncoderSource(FeatureSource):
    """Glosses and definitions as a sentence encoder embeds them."""

    retrieval_weight: float = 1.2
    alignment_weight: float = 8.0
    context_weight: float = 0.7

    def build_sense_views(self, inputs: FeatureInputs) -> dict[str, EmbeddingView]:
        data = inputs.training_data
        graph = inputs.synsets
        if not (graph.synsets and data.encode):
            return {}
        # Half of a wordnet is rare terms, which get only their neighbors' vectors to save time.
        attested_words = data.thesaurus.words if data.thesaurus else data.corpus_words
        encoded_synsets = graph.find_attested_synsets({word.lemma for word in attested_words})
        texts = [format_synset_text(graph.synsets[index]) for index in encoded_synsets]
        texts += [f"{unit.word.lemma}: {unit.definition}" for unit in data.units]
        texts += [f"{frame.name}: {frame.definition}".replace("_", " ") for frame in data.frames]
        boundaries = len(encoded_synsets), len(encoded_synsets) + len(data.units)
        synsets, units, frames = np.split(data.encode(texts), boundaries)
        synsets = build_one_hot(encoded_synsets, len(graph.synsets)).T @ synsets
        context = self.context_weight * graph.context_matrix @ synsets
        vectors = TextVectors(synsets + context, units, frames)
        view = _build_centered_view(vectors, self.retrieval_weight, self.alignment_weight)
        return {"encoder": view}


def _build_centered_view(
    vectors: TextVectors, retrieval_weight: float, alignment_weight: float
) -> EmbeddingView:
    """Subtract the mean synset vector, which all definitions share. Zero rows stay zero."""
    synsets = normalize_l2(vectors.synsets)
    mean = synsets.mean(axis=0)

    def center_rows(rows: DenseMatrix) -> Matrix:
        return normalize_l2(scale_rows(rows - mean, rows.any(axis=1)))

    return EmbeddingView(
        items=center_rows(synsets),
        units=center_rows(vectors.units),
        frames=center_rows(vectors.frames),
        retrieval_weight=retrieval_weight,
        alignment_weight=alignment_weight,
        has_nearest_unit=True,
    )
