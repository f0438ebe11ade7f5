"""Linear discriminants that separate a frame's uses from the uses of arbitrary words."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ..ml.arrays import Vectors
from ..text.words import Word
from .config import CONTEXT, DISCRIMINANT


class BackgroundDistribution(NamedTuple):
    """The distribution of the context features of arbitrary words.

    Attributes:
        mean: Shape (n_features,).
        covariance: Shape (n_features, n_features), with a ridge that shrinks with the sample size.
        precision: The inverse of the shrunk covariance, of the same shape.
    """

    mean: Vectors
    covariance: Vectors
    precision: Vectors

    @classmethod
    def from_samples(cls, features: Vectors) -> Self:
        """Estimate the distribution from `features` (n_samples, n_features), which may be empty."""
        sample_count = len(features)
        mean = features.sum(axis=0) / max(sample_count, 1)
        covariance = (features - mean).T @ (features - mean) / max(sample_count, 1)
        mean_variance = max(covariance.diagonal().mean(), DISCRIMINANT.min_variance)
        ridge = mean_variance * np.eye(len(mean), dtype=np.float32)
        return cls(
            mean=mean,
            covariance=covariance + ridge / np.sqrt(sample_count + 1),
            precision=np.linalg.inv(covariance + DISCRIMINANT.shrinkage * ridge),
        )

    @classmethod
    def from_array(cls, array: Vectors) -> Self:
        """Return the distribution that `to_array` converted to `array`."""
        covariance, precision = np.split(array[1:], 2)
        return cls(mean=array[0], covariance=covariance, precision=precision)

    def to_array(self) -> Vectors:
        """Return the three fields stacked as one array (1 + 2 * n_features, n_features)."""
        return np.vstack([self.mean, self.covariance, self.precision]).astype(np.float32)


def fit_discriminant(
    background: BackgroundDistribution,
    word: Word,
    features: Vectors,
    annotated_words: Sequence[Word],
    topic: Vectors,
) -> Vectors:
    """Return the direction (n_features,) that separates a frame's uses from `background`.

    `features` (n_uses, n_features) are of the frame's annotations, and `annotated_words` their
    targets. Annotations of the query `word` weigh most. `topic` (dimensions,) embeds the frame's
    LUs and definition. The background has a standard deviation of 1 along the direction.
    """
    has_same_pos = np.array([word.pos in ("", other.pos) for other in annotated_words], bool)
    is_same_word = np.array([other == word for other in annotated_words], bool)
    weights = np.where(has_same_pos, 1, DISCRIMINANT.other_pos_weight).astype(np.float32)
    weights[is_same_word] = DISCRIMINANT.same_word_weight

    weight_rows = np.array([weights, weights * has_same_pos])
    total_weights = weight_rows.sum(axis=1, keepdims=True)
    centered_sums = weight_rows @ features - total_weights * background.mean
    mean_shift, same_pos_shift = centered_sums / (total_weights + DISCRIMINANT.pseudo_count)
    # The hashed features encode valence, which does not transfer between parts of speech.
    hashed_columns = slice(-CONTEXT.hash_bucket_count, None)
    mean_shift[hashed_columns] = same_pos_shift[hashed_columns]
    mean_shift[: len(topic)] += DISCRIMINANT.topic_weight * topic

    direction: Vectors = background.precision @ mean_shift
    standard_deviation = np.sqrt(direction @ background.covariance @ direction)
    return direction / np.float32(standard_deviation or 1)


def score_typicality(
    background: BackgroundDistribution, features: Vectors, directions: Vectors
) -> Vectors:
    """Return how typical of a frame each row of `features` (n_uses, n_features) is, as (n_uses,).

    `directions` (n_frames, n_features) has that frame first, then its rivals. The score is the
    first projection minus the weighted log-mean-exp of the others.
    """
    projections = directions @ features.T - (directions @ background.mean)[:, None]
    scores: Vectors = projections[0]
    rival_scores = projections[1:]
    if len(rival_scores):
        log_mean_exp = np.logaddexp.reduce(rival_scores) - np.log(len(rival_scores))
        scores -= DISCRIMINANT.rival_weight * log_mean_exp
    return scores
