"""The ranker's hyperparameters. Those of a feature source are the fields of its class."""

from dataclasses import asdict, dataclass
from typing import Any

from ...ml.boosting import BoostingConfig
from .features.store import FEATURE_SOURCES

FRAME_BOOSTING = BoostingConfig(trees=220, num_leaves=40, learning_rate=0.07, feature_fraction=0.25)
NEW_SENSE_BOOSTING = BoostingConfig(
    trees=60, num_leaves=12, learning_rate=0.15, feature_fraction=1.0
)
LU_PRIOR_BOOSTING = BoostingConfig(
    trees=80, num_leaves=24, learning_rate=0.15, feature_fraction=0.7
)


@dataclass(frozen=True)
class AlignmentConfig:
    """Aligning LUs with senses."""

    prior_weight: float = 0.6
    frame_text_weight: float = 0.4
    support_weight: float = 1.5
    support_smoothing: float = 0.1
    iteration_count: int = 2
    min_probability: float = 0.02


@dataclass(frozen=True)
class ProfileConfig:
    """Frame centroids. A weight of 1 is that of one LU."""

    frame_text_weight: float = 0.7
    related_frame_weight: float = 0.4
    shrinkage: float = 0.5
    term_smoothing: float = 0.3
    min_term_fraction: float = 0.01
    min_related_value: float = 0.05
    min_centroid_value: float = 0.004


@dataclass(frozen=True)
class RetrievalConfig:
    """The linear score that selects the shortlist, and ranks it if no trees can be trained."""

    shortlist_size: int = 30
    sense_prior_weight: float = 0.1
    max_link_score: float = 0.6
    inverse_temperature: float = 6.0
    score_offset: float = 0.25
    max_probability: float = 0.9
    nearest_inverse_temperature: float = 10
    link_smoothing: float = 0.3


@dataclass(frozen=True)
class SimilarityConfig:
    """The word similarity along which decisions propagate."""

    max_similar_words: int = 30
    min_similarity: float = 0.08
    neighbor_count: int = 25
    neighbor_weight: float = 0.6
    stem_weight: float = 0.5
    synonym_weight: float = 1.3
    sister_weight: float = 0.8
    hyponym_count_exponent: float = -0.4
    max_hyponym_count: int = 100
    relation_weights: tuple[tuple[str, float], ...] = (
        ("hypernym", 0.7),
        ("hyponym", 0.7),
        ("derivation", 1.0),
        ("similar", 0.7),
        ("antonym", 0.6),
    )


@dataclass(frozen=True)
class LuPriorConfig:
    """A word's weight in the lists, from its odds of being an LU at all."""

    # Damping and a base weight keep a frequent word that fits badly below a rare one that fits.
    damping: float = 0.8
    base_weight: float = 0.12
    new_sense_weight: float = 0.8
    tag_count_smoothing: float = 0.5
    fraction_smoothing: float = 0.3
    ridge_penalty: float = 10
    neighbor_count: int = 20
    boosting: BoostingConfig = LU_PRIOR_BOOSTING


@dataclass(frozen=True)
class RankerConfig:
    fold_count: int = 10
    # In training, frames lack a tenth of their LUs and some words have no frame, which lowers
    # the logits by about this much.
    logit_offset: float = 0.2
    related_frame_similarity: float = 0.2
    min_same_sense_probability: float = 0.5
    min_capitalized_fraction: float = 0.15
    frame_boosting: BoostingConfig = FRAME_BOOSTING
    new_sense_boosting: BoostingConfig = NEW_SENSE_BOOSTING
    alignment: AlignmentConfig = AlignmentConfig()
    profiles: ProfileConfig = ProfileConfig()
    retrieval: RetrievalConfig = RetrievalConfig()
    similarity: SimilarityConfig = SimilarityConfig()
    lu_prior: LuPriorConfig = LuPriorConfig()

    def to_dict(self) -> dict[str, Any]:
        """Return all hyperparameters, with those of the feature sources, for storing as JSON."""
        sources = {type(source).__name__: asdict(source) for source in FEATURE_SOURCES}
        return asdict(self) | {"sources": sources}


RANKER_CONFIG = RankerConfig()
