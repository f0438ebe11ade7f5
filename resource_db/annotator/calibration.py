"""Log-linear models that turn the network's scores into probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

type FloatArray = NDArray[np.float64]

PRIOR_STRENGTH = 5.0
"""The L2 penalty on a weight's distance from its default. It dominates on a small data set."""


@dataclass(frozen=True)
class Calibration:
    """The weights of each model, in the order of its features.

    target: the network's logit, 1.
    frame: the network's logit, and the LU's log counts in full texts and in exemplars.
    open_frame: the network's logit, for a word that is no LU.
    element: the logits of the segmentation model and of the pointer model, 1.
    """

    target: Sequence[float] = (1.0, 0.0)
    frame: Sequence[float] = (1.0, 0.3, 0.0)
    open_frame: Sequence[float] = (1.0,)
    element: Sequence[float] = (1.0, 0.0, 0.0)


def apply_logistic(features: FloatArray, weights: Sequence[float]) -> FloatArray:
    """Return probabilities (n,) for `features` (n, n_weights - 1). The last weight is the bias."""
    return np.asarray(special.expit(features @ weights[:-1] + weights[-1]))


def fit_logistic(
    features: FloatArray, is_positive: Sequence[bool], defaults: Sequence[float]
) -> tuple[float, ...]:
    """Return the weights for `apply_logistic`, regularised towards `defaults`."""
    choices = np.zeros((len(features), 2, len(defaults)))
    choices[:, 1] = np.column_stack([features, np.ones(len(features))])
    is_allowed = np.ones(choices.shape[:2], bool)
    return fit_softmax(choices, is_allowed, np.array(is_positive, np.int64), defaults)


def fit_softmax(
    features: FloatArray,
    is_allowed: NDArray[np.bool_],
    labels: NDArray[np.int64],
    defaults: Sequence[float],
) -> tuple[float, ...]:
    """Fit a conditional logit model, regularised towards the weights `defaults`.

    `features` is (n, n_choices, n_weights), `is_allowed` (n, n_choices) and `labels` (n,).
    """
    if not len(labels):
        return tuple(defaults)
    rows = np.arange(len(labels))
    label_features = features[rows, labels].sum(0)

    def compute_loss(weights: FloatArray) -> tuple[float, FloatArray]:
        log_probabilities = special.log_softmax(
            np.where(is_allowed, features @ weights, -np.inf), axis=1
        )
        expected_features = np.einsum("nc,ncw->w", np.exp(log_probabilities), features)
        deviation = weights - defaults
        loss = PRIOR_STRENGTH * deviation @ deviation / 2 - log_probabilities[rows, labels].sum()
        return float(loss), PRIOR_STRENGTH * deviation + expected_features - label_features

    solution = optimize.minimize(compute_loss, np.array(defaults), jac=True, method="L-BFGS-B")
    return tuple(solution.x.tolist())
