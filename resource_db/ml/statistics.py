"""Statistics that compare model predictions with human ratings.

All arrays have the shape (n_items,) unless stated. A prediction is NaN for an uncovered item.
`verbs` holds the verb id of each item: the items of one verb are not independent.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import stats

from .arrays import BoolArray, Float64Array, Int64Array, concatenate_ranges

RESAMPLE_COUNT = 1000
FOLD_COUNT = 10
MIN_ITEM_COUNT = 4
CONFIDENCE_QUANTILES = (0.025, 0.975)
MAX_CORRELATION = 1 - 1e-9
"""The Fisher transform diverges beyond this."""
ZERO_TOLERANCE = 1e-12


def compute_spearman(predictions: Float64Array, ratings: Float64Array) -> float | None:
    """Return Spearman's rho of `predictions` and `ratings` over the covered items.

    Returns None if there are fewer than MIN_ITEM_COUNT, or if either array is constant.
    """
    is_covered = ~np.isnan(predictions + ratings)
    if is_covered.sum() < MIN_ITEM_COUNT:
        return None
    ranks = stats.rankdata([predictions[is_covered], ratings[is_covered]], axis=1)
    return float(np.corrcoef(ranks)[0, 1]) if np.ptp(ranks, axis=1).all() else None


def compute_p_value(predictions: Float64Array, ratings: Float64Array) -> float | None:
    """Return the two-sided p-value of `compute_spearman`, or None if that is undefined."""
    if compute_spearman(predictions, ratings) is None:
        return None
    is_covered = ~np.isnan(predictions)
    return float(stats.spearmanr(predictions[is_covered], ratings[is_covered]).pvalue)


def _generate_resamples(verbs: Int64Array) -> Iterator[Int64Array]:
    """Yield the item indexes of each resample of a cluster bootstrap over `verbs`."""
    order = np.argsort(verbs, kind="stable")
    _, starts, sizes = np.unique(verbs[order], return_index=True, return_counts=True)
    verb_count = len(sizes)
    if verb_count < 2:
        return
    for draw in np.random.default_rng(0).integers(verb_count, size=(RESAMPLE_COUNT, verb_count)):
        yield order[concatenate_ranges(starts[draw], sizes[draw])]


def compute_bootstrap_interval(
    predictions: Float64Array, ratings: Float64Array, verbs: Int64Array
) -> tuple[float | None, float | None]:
    """Return the 95% percentile interval of Spearman's rho, resampling whole `verbs`."""
    rhos = [
        rho
        for indexes in _generate_resamples(verbs)
        if (rho := compute_spearman(predictions[indexes], ratings[indexes])) is not None
    ]
    if not rhos:
        return None, None
    low, high = np.quantile(rhos, CONFIDENCE_QUANTILES).tolist()
    return low, high


def run_paired_bootstrap(
    first: Float64Array, second: Float64Array, ratings: Float64Array, verbs: Int64Array
) -> float | None:
    """Return the two-sided p-value of the difference in rho of two models' predictions.

    Only the items that both `first` and `second` cover are used.
    """
    ratings = np.where(np.isnan(first + second), np.nan, ratings)
    differences = []
    for indexes in _generate_resamples(verbs):
        first_rho = compute_spearman(first[indexes], ratings[indexes])
        second_rho = compute_spearman(second[indexes], ratings[indexes])
        if first_rho is not None and second_rho is not None:
            differences.append(first_rho - second_rho)
    if not differences:
        return None
    signs = np.sign(differences)
    tail_count = int(min((signs <= 0).sum(), (signs >= 0).sum()))
    return min(2 * (tail_count + 1) / (len(differences) + 1), 1)


def compute_q_statistic(rhos: Float64Array, sizes: Float64Array) -> float:
    """Return Raghunathan's Q for correlations `rhos` from samples of `sizes`, both (n_models,).

    Q is the weighted sum of squared deviations of the Fisher transforms.
    """
    fisher_z = np.arctanh(rhos)
    weights = sizes - 3
    return float(weights @ (fisher_z - np.average(fisher_z, weights=weights)) ** 2)


def run_q_test(
    first: Float64Array, second: Float64Array, ratings: Float64Array
) -> tuple[float, float, float] | None:
    """Test whether the predictions `first` and `second` correlate equally with `ratings`.

    Returns Q, its degrees of freedom and the p-value, or None if a rho is undefined or perfect.
    The degrees of freedom are Q's expectation, which falls below 1 as the estimates covary.
    """
    first_rho = compute_spearman(first, ratings)
    second_rho = compute_spearman(second, ratings)
    if first_rho is None or second_rho is None:
        return None
    if max(abs(first_rho), abs(second_rho)) > MAX_CORRELATION:
        return None
    between_rho = compute_spearman(first, second) or 0
    sizes = np.array([(~np.isnan(first)).sum(), (~np.isnan(second)).sum()], float)
    shared_count = (~np.isnan(first + second)).sum()

    # Pearson and Filon's covariance of overlapping correlations, at their mean value.
    rho_squared = ((first_rho + second_rho) / 2) ** 2
    covariance = (
        between_rho * (1 - 2 * rho_squared)
        - rho_squared * (1 - 2 * rho_squared - between_rho**2) / 2
    )
    correlation = covariance / (1 - rho_squared) ** 2 * shared_count / np.sqrt(sizes.prod())
    weights = sizes - 3
    degrees_of_freedom = float(1 - correlation * 2 * np.sqrt(weights.prod()) / weights.sum())

    q_statistic = compute_q_statistic(np.array([first_rho, second_rho]), sizes)
    p_value = 1.0
    if q_statistic > ZERO_TOLERANCE and degrees_of_freedom > ZERO_TOLERANCE:
        p_value = float(stats.chi2.sf(q_statistic, degrees_of_freedom))
    return q_statistic, max(degrees_of_freedom, 0), p_value


def run_coverage_test(first: Float64Array, second: Float64Array) -> tuple[float, float]:
    """Return chi-squared, with Yates's correction, and its p-value for two models' coverage."""
    contingency_table = np.array(
        [np.bincount(np.isnan(predictions), minlength=2) for predictions in (first, second)]
    )
    if not contingency_table.sum(axis=0).all():
        return 0.0, 1.0
    result = stats.chi2_contingency(contingency_table)
    return float(result.statistic), float(result.pvalue)


def cross_validate(predict: Callable[[BoolArray], Float64Array], verbs: Int64Array) -> Float64Array:
    """Return out-of-fold predictions, with folds grouped by `verbs`.

    `predict(training_mask)` must predict all items. Each fold's predictions have their own
    scale, so they are returned as ranks among all items. With a single fold, all are NaN.
    """
    folds = verbs % FOLD_COUNT
    predictions = np.full(len(verbs), np.nan)
    distinct_folds = np.unique(folds)
    if len(distinct_folds) < 2:
        return predictions
    for fold in distinct_folds:
        test_mask = folds == fold
        ranks = stats.rankdata(predict(~test_mask), nan_policy="omit")
        predictions[test_mask] = ranks[test_mask]
    return predictions


def fit_least_squares(
    features: Float64Array, ratings: Float64Array, training_mask: BoolArray
) -> Float64Array:
    """Return the weights (n_features,) that best fit `ratings` from `features`.

    `features` is (n_items, n_features). Only its rows in `training_mask` without NaN are used.
    """
    mask = training_mask & ~np.isnan(features).any(axis=1)
    return np.asarray(np.linalg.lstsq(features[mask], ratings[mask])[0], float)
