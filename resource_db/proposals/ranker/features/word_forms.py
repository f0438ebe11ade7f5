"""Features from a word's spelling and part of speech."""

from dataclasses import dataclass

from ....ml.arrays import normalize_l2
from ....ml.sparse import SparseMatrix, apply_tfidf, build_count_matrix
from ....text.stemming import (
    FUNCTION_WORDS,
    PARTICLES,
    extract_character_ngrams,
    split_lemma,
    stem_token,
)
from ....text.words import Word
from .base import FeatureSource, TagSet, UnitLink
from .inputs import FeatureInputs

SUFFIX_LENGTH = 3


@dataclass(frozen=True)
class WordFormSource(FeatureSource):
    """Links to the LUs with the same lemma, stem, head, phrase parts or character n-grams."""

    root_weight: float = 0.3
    head_weight: float = 0.15
    parts_weight: float = 0.15
    pos_weight: float = 0.06

    def build_unit_links(self, inputs: FeatureInputs) -> dict[str, UnitLink]:
        if not inputs.training_data.morphology:
            return {}
        words = inputs.words

        def build_link(word_terms: SparseMatrix, weight: float = 0, **options: bool) -> UnitLink:
            return UnitLink(word_terms, word_terms[inputs.unit_word].T.tocsr(), weight, **options)

        def compute_tfidf(counts: SparseMatrix) -> SparseMatrix:
            return normalize_l2(apply_tfidf(counts, counts[inputs.unit_word]))

        stemmed_parts = [[stem_token(part) for part in split_lemma(word)] for word in words]
        joined_lemmas = ([word.lemma.replace("-", "").replace(" ", "")] for word in words)
        lemmas = build_count_matrix(joined_lemmas)[0]
        stems = build_count_matrix([stem_token(word.lemma)] for word in words)[0]
        heads = build_count_matrix(parts[-1:] for parts in stemmed_parts)[0]
        part_counts = build_count_matrix(stemmed_parts)[0]
        ngram_counts = build_count_matrix(extract_character_ngrams(word.lemma) for word in words)[0]
        return {
            "lemma": build_link(lemmas),
            "root": build_link(stems, self.root_weight),
            "head": build_link(heads, self.head_weight, has_density=True),
            "parts": build_link(compute_tfidf(part_counts), self.parts_weight),
            "letters": build_link(compute_tfidf(ngram_counts), is_squared=True),
        }

    def build_tag_sets(self, inputs: FeatureInputs) -> dict[str, TagSet]:
        parts_of_speech = build_count_matrix([word.pos] for word in inputs.words)[0]
        shapes = build_count_matrix([_extract_shape(word)] for word in inputs.words)[0]
        return {
            "pos": TagSet(parts_of_speech, retrieval_weight=self.pos_weight),
            "shape": TagSet(shapes),
        }


def _extract_shape(word: Word) -> tuple[str, str]:
    """Return the part of speech with a word's suffix, or with a phrase's final particle."""
    *leading_tokens, last_token = word.lemma.split() or [""]
    if not leading_tokens:
        return word.pos, last_token[-SUFFIX_LENGTH:]
    is_particle = last_token in PARTICLES or last_token in FUNCTION_WORDS
    return word.pos, f" {last_token}" if is_particle else " "
