"""The log-linear model that combines the ranker's probabilities with evidence from text."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from ..ml.arrays import Vectors
from .config import CombinationWeights

_MIN_PROBABILITY = 1e-4


def combine_evidence(
    weights: CombinationWeights,
    *,
    ranker_probabilities: Vectors,
    base_rates: Vectors,
    is_lu: NDArray[np.bool_],
    log_ratios: Vectors,
) -> Vectors:
    """Return the probability (n_frames,) that a word evokes each frame. No frame has the rest.

    All arguments are (n_frames,). `ranker_probabilities` are 0 for a frame that the ranker has not
    stored, `base_rates` sum to 1, and `is_lu` marks the word's own frames. `log_ratios` are the
    log-likelihood ratios of the uses and the definition, each frame against none.
    """
    if is_lu.any() or ranker_probabilities.any():
        priors = ranker_probabilities + weights.base_rate * base_rates
        logits = weights.ranker * np.log(priors) + log_ratios
        if is_lu.any():
            logits[is_lu] = weights.lu_bias - np.log(is_lu.sum()) + log_ratios[is_lu]
            no_frame_logit = weights.lu_no_frame_bias
        else:
            no_frame_prior = float(np.prod(1 - ranker_probabilities)) + _MIN_PROBABILITY
            no_frame_logit = weights.no_frame_bias + weights.no_frame * np.log(no_frame_prior)
    else:
        logits = np.log(base_rates) + weights.unranked_evidence * log_ratios
        no_frame_logit = weights.unranked_no_frame_bias
    all_logits = np.concatenate([logits, [no_frame_logit]], dtype=np.float32)
    probabilities: Vectors = special.softmax(all_logits)[:-1]
    return probabilities


def pool_scores(weights: CombinationWeights, mean_scores: Vectors, use_count: int) -> Vectors:
    """Return the log-likelihood ratios (n_frames,) of `use_count` uses with these `mean_scores`.

    The uses of one word are correlated, so the evidence grows more slowly than their number.
    """
    log_ratios: Vectors = mean_scores * np.float32(use_count**weights.pooling_exponent)
    return log_ratios
