"""The cross-lingual model's hyperparameters."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EvidenceWeights:
    """The weight of each kind of evidence for a word's frame."""

    aligned: float = 1.5
    members: float = 1.5
    predicted: float = 1.5
    predicted_sense: float = 1.2
    neighbors: float = 0.5
    ancestors: float = 0.5
    dictionary: float = 0.7
    local_units: float = 1.5
    ngrams: float = 0.4
    head: float = 0.3
    cognates: float = 0.25
    space: float = 0.2
    units_in_space: float = 0.3
    encoder: float = 0.7


@dataclass(frozen=True)
class CalibrationConfig:
    """The logistic model from summed evidence to a probability."""

    pos_exponent: float = 0.5
    min_evidence: float = 1e-3
    local_frame_competition: float = 0.1
    bias: float = 0.3
    total_weight: float = 0.9
    competition_weight: float = 0.85
    sense_count_weight: float = 0.45
    untranslated_bias: float = 1.0


@dataclass(frozen=True)
class TranslationConfig:
    """From wordnet and dictionary entries to a distribution over English synsets."""

    agreement_exponent: float = 2.0
    dictionary_weight: float = 0.7
    dictionary_smoothing: float = 0.5
    min_sense_probability: float = 0.02
    min_confident_pos_fraction: float = 0.85
    suffix_smoothing: float = 0.05


@dataclass(frozen=True)
class ProjectionConfig:
    """Projecting LUs onto synsets."""

    member_smoothing: float = 0.3
    ancestor_smoothing: float = 0.5
    neighbor_smoothing: float = 0.05
    support_smoothing: float = 0.05
    neighbor_weight: float = 0.4
    english_evidence_divisor: float = 3
    min_evidence: float = 0.01
    min_english_evidence: float = 0.03
    min_neighbor_weight: float = 0.002
    min_sense_probability: float = 0.02


@dataclass(frozen=True)
class NeighborConfig:
    """One kind of nearest-neighbor evidence: similarities are raised to `exponent`."""

    exponent: int
    smoothing: float
    min_similarity: float = 0
    ngram_length: int = 0


@dataclass(frozen=True)
class PropagationConfig:
    """Propagating frames to similar words."""

    ngrams: NeighborConfig = NeighborConfig(3, 0.2, min_similarity=0.3, ngram_length=4)
    cognates: NeighborConfig = NeighborConfig(4, 0.2, min_similarity=0.35, ngram_length=3)
    space: NeighborConfig = NeighborConfig(4, 0.1)
    encoder_smoothing: float = 0.05
    min_source_probability: float = 0.05
    min_space_source_probability: float = 0.3
    max_space_sources: int = 8000


@dataclass(frozen=True)
class SimilarityConfig:
    """The word similarity along which decisions propagate, and the evidence that is shown."""

    hypernym_weight: float = 0.3
    form_and_space_weight: float = 0.5
    head_weight: float = 0.3
    english_similarity_weight: float = 0.3
    min_neighborhood_value: float = 0.02
    min_similarity: float = 0.1
    min_shown_evidence: float = 0.05
    min_shown_source_probability: float = 0.15


@dataclass(frozen=True)
class LuPriorConfig:
    """A word's weight in the lists: a noisy-or of the signs that it is common."""

    corpus_weight: float = 0.95
    corpus_count_smoothing: float = 3
    dictionary_weight: float = 0.5
    polysemy_weight: float = 0.6
    tag_count_weight: float = 0.5
    tag_count_smoothing: float = 5
    suffix_agreement_scale: float = 3
    rare_word_weight: float = 0.35
    phrase_weight: float = 0.6
    atypical_suffix_weight: float = 0.5


@dataclass(frozen=True)
class CrosslingualConfig:
    """The weights and the calibration are rounded from a fit to 325 model-labelled Dutch words."""

    weights: EvidenceWeights = EvidenceWeights()
    calibration: CalibrationConfig = CalibrationConfig()
    translation: TranslationConfig = TranslationConfig()
    projection: ProjectionConfig = ProjectionConfig()
    propagation: PropagationConfig = PropagationConfig()
    similarity: SimilarityConfig = SimilarityConfig()
    lu_prior: LuPriorConfig = LuPriorConfig()


CROSSLINGUAL_CONFIG = CrosslingualConfig()
