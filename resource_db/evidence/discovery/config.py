"""The parameters of frame discovery, chosen on the development split of `evaluation`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DiscoveryConfig:
    space_weight: float = 1
    space_exponent: float = 2
    """Suppresses the small cosines that dense vectors give to unrelated words."""
    similar_word_weight: float = 2
    wordnet_weight: float = 1
    ancestor_weight: float = 0.3
    """The weight of a sense's hypernyms, relative to its direct WordNet links."""
    min_similarity: float = 0.03
    """Two clusters merge while the mean similarity between their words is at least this.

    F1 peaks at 0.01, but groups of real frameless words then collect unrelated ones.
    """
    neighbor_count: int = 100
    """The number of LUs that vote for a cluster's parent frame."""
    own_frame_weight: float = 0.3
    """An LU's vote for its own frame. Its vote for that frame's parents has the weight 1."""


DISCOVERY_CONFIG = DiscoveryConfig()
