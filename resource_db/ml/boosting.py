"""Gradient-boosted corrections to a prior."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from .arrays import BoolArray
from .lightgbm_loader import require_lightgbm
from .sparse import DenseMatrix

# Every command that trains imports this module before its work starts.
require_lightgbm()

import lightgbm  # noqa: E402

MIN_CLASS_SIZE = 50
# Tree indexes. After each stage, rows at or below EARLY_EXIT_LOGIT skip the remaining trees.
CASCADE_STAGES = (0, 15, 40, 90, 10_000)
EARLY_EXIT_LOGIT = -5.5
_FIXED_PARAMETERS = {
    "objective": "binary",
    "min_data_in_leaf": 100,
    "lambda_l2": 30,
    "max_bin": 63,
    "bin_construct_sample_cnt": 30_000,
    # LightGBM's threads synchronize at every split, which costs minutes on a busy machine.
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


class BoostingConfig(NamedTuple):
    """The number of `trees`, and the LightGBM parameters of the same names."""

    trees: int
    num_leaves: int
    learning_rate: float
    feature_fraction: float


class BoostedClassifier:
    """A LightGBM model, loaded from its `text` format. An empty one predicts the prior."""

    def __init__(self, text: str = "") -> None:
        self.text = text
        self._booster = lightgbm.Booster(model_str=text) if text else None

    def predict(self, features: DenseMatrix, prior: DenseMatrix) -> DenseMatrix:
        """Return probabilities for `features` (n_rows, n_features) and the logits `prior`."""
        logits = prior.astype(np.float64)
        active_rows = np.arange(len(prior))
        for start, stop in pairwise(CASCADE_STAGES):
            if not (self._booster and len(active_rows) and start < self._booster.num_trees()):
                break
            logits[active_rows] += self._booster.predict(
                features, start_iteration=start, num_iteration=stop - start, raw_score=True
            )
            mask = logits[active_rows] > EARLY_EXIT_LOGIT
            active_rows = active_rows[mask]
            features = features[mask]
        return np.asarray(expit(logits), np.float32)


def train_classifier(
    features: DenseMatrix, prior: DenseMatrix, labels: BoolArray, config: BoostingConfig
) -> BoostedClassifier:
    """Fit trees on `features` (n_rows, n_features) that correct the logits `prior` (n_rows,).

    If either class of `labels` has fewer than MIN_CLASS_SIZE rows, the classifier has no trees.
    """
    if min(labels.sum(), (~labels).sum()) < MIN_CLASS_SIZE:
        return BoostedClassifier()
    parameters = _FIXED_PARAMETERS | {
        "num_leaves": config.num_leaves,
        "learning_rate": config.learning_rate,
        "feature_fraction": config.feature_fraction,
    }
    dataset = lightgbm.Dataset(features, label=labels, init_score=prior, params=parameters)
    booster = lightgbm.train(parameters, dataset, num_boost_round=config.trees)
    return BoostedClassifier(booster.model_to_string())


def stack_features(features: Mapping[str, Any]) -> DenseMatrix:
    """Flatten the equally shaped arrays of `features` into columns (n_rows, n_features)."""
    columns = np.array([np.ravel(values) for values in features.values()], np.float32)
    return np.ascontiguousarray(columns.T)
