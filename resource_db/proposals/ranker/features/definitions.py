"""Features from the mentions of words in definitions."""

from dataclasses import dataclass

from ....ml.sparse import SparseMatrix, normalize_l1
from .base import FeatureSource, FrameLink, UnitLink
from .inputs import FeatureInputs


@dataclass(frozen=True)
class DefinitionSource(FeatureSource):
    """Links to the LUs and frames whose texts mention a word, and to the LUs in its glosses."""

    unit_definition_weight: float = 0.2
    frame_name_weight: float = 0.3
    frame_definition_weight: float = 0.4

    def build_unit_links(self, inputs: FeatureInputs) -> dict[str, UnitLink]:
        word_stems = _build_word_stems(inputs)
        stem_units = _compute_stem_tfidf(inputs, "unit definitions").T.tocsr()
        links = {
            "mention": UnitLink(
                word_stems, stem_units, self.unit_definition_weight, has_density=True
            )
        }
        if inputs.synsets.synsets:
            gloss_stems = inputs.word_synsets.sqrt() @ _compute_stem_tfidf(inputs, "glosses")
            unit_stems = word_stems[inputs.unit_word]
            links["mentions"] = UnitLink(gloss_stems, unit_stems.T.tocsr(), has_density=True)
        return links

    def build_frame_links(self, inputs: FeatureInputs) -> dict[str, FrameLink]:
        word_stems = _build_word_stems(inputs)
        weights = {
            "frame names": self.frame_name_weight,
            "frame definitions": self.frame_definition_weight,
            "elements": 0,
        }
        return {
            text_kind: FrameLink(
                word_stems, _compute_stem_tfidf(inputs, text_kind).T.tocsr(), weight
            )
            for text_kind, weight in weights.items()
        }


def _build_word_stems(inputs: FeatureInputs) -> SparseMatrix:
    """Return the L1-normalized stems of each word's parts, of shape (n_words, n_stems)."""
    terms = inputs.term_counts
    return normalize_l1(terms.counts["words"] @ terms.lemma_stems)


def _compute_stem_tfidf(inputs: FeatureInputs, text_kind: str) -> SparseMatrix:
    terms = inputs.term_counts
    return terms.compute_tfidf(terms.counts[text_kind], terms.lemma_stems)
