"""Combining several spaces into one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...errors import UsageError
from ...ml.arrays import Vectors, normalize_l2
from ..space import Space, SpaceVocabulary
from .contexts import has_letters

ROW_BATCH_SIZE = 20_000


@dataclass(frozen=True)
class CombinationConfig:
    """The fixed parameters of `concatenate_spaces`.

    Attributes:
        default_dimensions: The number of principal components to keep.
        max_secondary_words: The vocabulary limit for each space after the first.
        max_sample_rows: The number of shared words that estimate the means and covariance.
        ridge_penalty: The L2 penalty of the regression that imputes missing vectors.
    """

    default_dimensions: int = 300
    max_secondary_words: int = 100_000
    max_sample_rows: int = 30_000
    ridge_penalty: float = 1e-4


COMBINATION_CONFIG = CombinationConfig()


def concatenate_spaces(
    spaces: Sequence[Space], weights: Sequence[float], dims: int | None
) -> Space:
    """Concatenate each word's vectors in `spaces`, and keep `dims` principal components.

    Before that reduction, a cosine is the mean of the centred spaces' cosines under `weights`.
    Where a space lacks a word, ridge regression imputes its vector from the other spaces.
    """
    config = COMBINATION_CONFIG
    secondary_words = [
        word
        for space in spaces[1:]
        for word in space.words[: config.max_secondary_words]
        if has_letters(word.lemma)
    ]
    words = list(dict.fromkeys(spaces[0].words + secondary_words))
    rows = np.column_stack([space.find_rows(words) for space in spaces])  # (n_words, n_spaces)
    has_vector = rows >= 0
    shared_words = np.flatnonzero(has_vector.all(axis=1))[: config.max_sample_rows]
    if len(shared_words) < 2:
        raise UsageError("These spaces have too few words in common to be combined.")
    means = [
        space.vectors[rows[shared_words, index]].mean(axis=0) for index, space in enumerate(spaces)
    ]
    space_dimensions = list(map(len, means))
    if dims is not None and not 0 < dims <= sum(space_dimensions):
        raise UsageError(f"dims must be between 1 and {sum(space_dimensions)}, got {dims}.")

    def concatenate_vectors(
        word_indexes: NDArray[np.intp], space_mask: NDArray[np.bool_]
    ) -> Vectors:
        blocks = []
        for index in np.flatnonzero(space_mask).tolist():
            centered = spaces[index].vectors[rows[word_indexes, index]] - means[index]
            blocks.append(normalize_l2(centered, in_place=True) * weights[index] ** 0.5)
        return np.hstack(blocks)

    sample = concatenate_vectors(shared_words, np.ones(len(spaces), bool))
    covariance = (sample.T @ sample / len(sample)).astype(np.float64)
    descending_axes = np.linalg.eigh(covariance).eigenvectors[:, ::-1]
    principal_axes = descending_axes[:, : dims or config.default_dimensions]

    # Words that are in the same subset of the spaces share one projection.
    matrix = np.empty((len(words), principal_axes.shape[1]), np.float32)
    space_masks, mask_ids = np.unique(has_vector, axis=0, return_inverse=True)
    for mask_id, space_mask in enumerate(space_masks):
        is_observed = np.repeat(space_mask, space_dimensions)
        projection = _compute_projection(covariance, principal_axes, is_observed)
        word_indexes = np.flatnonzero(mask_ids == mask_id)
        for start in range(0, len(word_indexes), ROW_BATCH_SIZE):
            batch = word_indexes[start : start + ROW_BATCH_SIZE]
            matrix[batch] = concatenate_vectors(batch, space_mask) @ projection
    return Space(SpaceVocabulary.from_words(words), normalize_l2(matrix, in_place=True))


def _compute_projection(
    covariance: NDArray[np.float64],
    principal_axes: NDArray[np.float64],
    is_observed: NDArray[np.bool_],
) -> Vectors:
    """Return the map (n_observed, n_components) that imputes the other features and projects.

    `covariance` is (n_features, n_features), and `principal_axes` is (n_features, n_components).
    """
    observed_rows = covariance[is_observed]
    penalty = COMBINATION_CONFIG.ridge_penalty * np.eye(is_observed.sum())
    imputed_projection = np.linalg.solve(
        observed_rows[:, is_observed] + penalty,
        observed_rows[:, ~is_observed] @ principal_axes[~is_observed],
    )
    return np.asarray(principal_axes[is_observed] + imputed_projection, np.float32)
