"""The 2009 paper's experiment: correlating models' scores with any file of human ratings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...db.engine import Store
from ...errors import NotFoundError, UsageError
from ...messages import Message, Option
from ...ml.arrays import BoolArray, Float64Array
from ...ml.statistics import (
    compute_bootstrap_interval,
    compute_p_value,
    compute_spearman,
    cross_validate,
    fit_least_squares,
    run_coverage_test,
    run_paired_bootstrap,
    run_q_test,
)
from ...progress import Reporter
from ..exemplar_matrix import PairQueries
from ..records import MODELS, Scoring
from ..scorers.base import Scorer
from ..scorers.exemplar import DEFAULT_PARAMETERS, ExemplarScorer, compute_preference
from ..scorers.factory import create_scorer
from ..scorers.registry import MODEL_SPECS
from ..scoring import ScoringBatch
from .ratings import ModelEvaluation, RatingSet, read_ratings
from .records import PAPER_RESULTS, FitResult

K_GRID = (1, 2, 3, 5, 8, 12, 20, 35, 50)
ALPHA_GRID = (0.37, 1.5, 3.0, 6.0, 12.0, 18.0, 25.0)
REFERENCE_MODEL = "dd"

type _Hyperparameters = tuple[int, float | None]
"""The values of k and alpha."""
type _ItemSelector = Callable[[Float64Array], Float64Array]
"""Maps an array (n_pairs, n_roles, ...) to (n_items, ...), with NaN for uncovered items."""


@dataclass(frozen=True, kw_only=True)
class _Predictions:
    """A model's scores (n_items,) under each protocol, and the parameters that were fitted."""

    default: Float64Array
    tuned: Float64Array
    """With the hyperparameters that are best on the development set."""
    cross_validated: Float64Array
    k: int | None = None
    alpha: float | None = None
    weights: dict[str, float] | None = None


def evaluate_fit(
    store: Store,
    reporter: Reporter,
    files: Mapping[str, Path],
    models: Sequence[str],
    scoring: Scoring,
    development_fraction: float,
    plot_path: Path | None,
    force: bool = False,
) -> list[FitResult]:
    """Return a result for each of the rating `files` and each of `models` (default: all).

    A key of `files` is a key of `PAPER_RESULTS`, or empty. The hyperparameters that `scoring`
    leaves unset are tuned on `development_fraction` of the verbs. `plot_path` receives scatter
    plots, and `force` overwrites an existing file there.
    """
    if not files:
        raise UsageError(
            t"Give a FILE of ratings, or {Option('mcrae', 'FILE')} or {Option('pado', 'FILE')}."
        )
    if not 0 <= development_fraction < 1:
        raise UsageError(f"development must be at least 0 and below 1, got {development_fraction}.")

    def evaluate_files() -> list[ModelEvaluation]:
        scorers = _create_scorers(store, reporter, models=models, scoring=scoring)
        # Read every file first, so that a malformed one fails before the slow part.
        rating_sets = {
            key: read_ratings(
                path,
                name=key or path.name,
                scorer=next(iter(scorers.values())),
                development_fraction=development_fraction,
                reporter=reporter,
            )
            for key, path in files.items()
        }
        evaluations = []
        for key, ratings in rating_sets.items():
            for evaluation in _compare_models(scorers, ratings, reporter):
                _add_published_result(evaluation.result, key)
                evaluations.append(evaluation)
        return evaluations

    if plot_path:
        from ...files.plots import create_figure
        from .plots import draw_scatter

        with create_figure(plot_path, force) as figure:
            evaluations = evaluate_files()
            draw_scatter(figure, evaluations)
    else:
        evaluations = evaluate_files()
    return [evaluation.result for evaluation in evaluations]


def _create_scorers(
    store: Store, reporter: Reporter, *, models: Sequence[str], scoring: Scoring
) -> dict[str, Scorer]:
    """Create each of `models`, or else every model for which the database has the resources."""
    scorers = {}
    for model in map(str.lower, models or MODELS):
        try:
            model_scoring = replace(scoring, model=model)
            if not MODEL_SPECS[model].has_neighbor_parameters:
                model_scoring = replace(model_scoring, k=None, alpha=None)
            scorers[model] = create_scorer(store, reporter, model_scoring)
        except NotFoundError as error:
            if models or not scorers:
                raise
            reporter.note(Message(t"Leaving out {model}. {error}"))
    return scorers


def _compare_models(
    scorers: Mapping[str, Scorer], ratings: RatingSet, reporter: Reporter
) -> list[ModelEvaluation]:
    """Evaluate each of `scorers` on `ratings`, and test it against the reference model."""
    evaluations = {
        model: _evaluate_model(scorers[model], ratings)
        for model in reporter.track(scorers, f"Evaluating on {ratings.name}")
    }
    reference = evaluations.get(REFERENCE_MODEL) or next(iter(evaluations.values()))
    for evaluation in evaluations.values():
        if evaluation is not reference:
            _add_significance_tests(evaluation, reference, ratings)
    return list(evaluations.values())


def _evaluate_model(scorer: Scorer, ratings: RatingSet) -> ModelEvaluation:
    predictions = _predict_ratings(scorer, ratings)
    test_scores = predictions.tuned[ratings.test_mask]
    test_ratings = ratings.values[ratings.test_mask]
    test_verbs = ratings.verb_ids[ratings.test_mask]
    low, high = compute_bootstrap_interval(test_scores, test_ratings, test_verbs)
    result = FitResult(
        ratings=ratings.name,
        model=scorer.scoring.model,
        k=predictions.k,
        alpha=predictions.alpha,
        items=len(test_scores),
        coverage=float(np.isfinite(test_scores).mean()),
        rho=compute_spearman(test_scores, test_ratings),
        p=compute_p_value(test_scores, test_ratings),
        low=low,
        high=high,
        coverage_all=float(np.isfinite(predictions.default).mean()),
        rho_all=compute_spearman(predictions.default, ratings.values),
        rho_cv=compute_spearman(predictions.cross_validated, ratings.values),
        weights=predictions.weights,
    )
    return ModelEvaluation(result, test_scores, test_ratings)


def _predict_ratings(scorer: Scorer, ratings: RatingSet) -> _Predictions:
    batch = ScoringBatch(scorer, ratings.items)
    is_covered = batch.pair_indexes >= 0
    pair_indexes = batch.pair_indexes[is_covered]
    role_indexes = np.array([item.role_index for item in ratings.items])[is_covered]

    def select_items(pair_values: Float64Array) -> Float64Array:
        item_values = np.full((len(ratings.items), *pair_values.shape[2:]), np.nan)
        item_values[is_covered] = pair_values[pair_indexes, role_indexes]
        return item_values

    output = scorer.score_queries(batch.queries) if is_covered.any() else None
    scores = select_items(output.scores) if output else np.full(len(ratings.items), np.nan)
    if output and isinstance(scorer, ExemplarScorer):
        return _tune_exemplar_model(
            scores, _score_grid(scorer, batch.queries, select_items), ratings
        )
    if output and output.features and output.offsets is not None:
        return _refit_linear_model(
            scores,
            features={name: select_items(values) for name, values in output.features.items()},
            offsets=select_items(output.offsets),
            ratings=ratings,
            is_covered=is_covered,
        )
    return _Predictions(default=scores, tuned=scores, cross_validated=scores)


def _score_grid(
    scorer: ExemplarScorer, queries: PairQueries, select_items: _ItemSelector
) -> dict[_Hyperparameters, Float64Array]:
    """Return the item scores at each k and alpha that the user left unset, defaults first."""
    scoring = scorer.scoring
    default_k, default_alpha = DEFAULT_PARAMETERS[scoring.model]
    k_values = [scoring.k] if scoring.k else [default_k, *K_GRID]
    alphas: list[float | None]
    if scoring.model == "knnf":
        alphas = [None]
    else:
        alphas = [default_alpha, *ALPHA_GRID] if scoring.alpha is None else [scoring.alpha]

    neighborhoods = scorer.find_neighborhoods(queries, max(k_values))
    grid: dict[_Hyperparameters, Float64Array] = {}
    for k in k_values:
        tie_weights = [
            neighborhood.compute_tie_weights(k, all_ties=scoring.ties == "all")
            for neighborhood in neighborhoods
        ]
        for alpha in alphas:
            batch_scores = [
                compute_preference(scoring.model, neighborhood, weights, alpha=alpha or 0)
                for neighborhood, weights in zip(neighborhoods, tie_weights, strict=True)
            ]
            grid[k, alpha] = select_items(np.concatenate(batch_scores))
    return grid


def _tune_exemplar_model(
    default_scores: Float64Array, grid: Mapping[_Hyperparameters, Float64Array], ratings: RatingSet
) -> _Predictions:
    def select_hyperparameters(training_mask: BoolArray) -> _Hyperparameters:
        targets = ratings.values[training_mask]
        return max(grid, key=lambda key: compute_spearman(grid[key][training_mask], targets) or -1)

    def fit_and_predict(training_mask: BoolArray) -> Float64Array:
        return grid[select_hyperparameters(training_mask)]

    k, alpha = select_hyperparameters(~ratings.test_mask)
    return _Predictions(
        default=default_scores,
        tuned=grid[k, alpha],
        cross_validated=cross_validate(fit_and_predict, ratings.verb_ids),
        k=k,
        alpha=alpha,
    )


def _refit_linear_model(
    default_scores: Float64Array,
    *,
    features: Mapping[str, Float64Array],
    offsets: Float64Array,
    ratings: RatingSet,
    is_covered: BoolArray,
) -> _Predictions:
    design_matrix = np.stack(list(features.values()), -1)
    targets = ratings.values - offsets

    def fit_and_predict(training_mask: BoolArray) -> Float64Array:
        weights = fit_least_squares(design_matrix, targets, training_mask)
        return np.asarray(offsets + design_matrix @ weights)

    overall_weights = fit_least_squares(design_matrix, targets, is_covered)
    return _Predictions(
        default=default_scores,
        tuned=default_scores,
        cross_validated=cross_validate(fit_and_predict, ratings.verb_ids),
        weights=dict(zip(features, overall_weights.round(3).tolist(), strict=True)),
    )


def _add_significance_tests(
    evaluation: ModelEvaluation, reference: ModelEvaluation, ratings: RatingSet
) -> None:
    result, scores, test_ratings = evaluation
    result.against = reference.result.model
    if q_test := run_q_test(scores, reference.test_scores, test_ratings):
        result.q, result.q_df, result.q_p = q_test
    test_verbs = ratings.verb_ids[ratings.test_mask]
    result.bootstrap_p = run_paired_bootstrap(
        scores, reference.test_scores, test_ratings, test_verbs
    )
    result.chi_squared, result.chi_squared_p = run_coverage_test(scores, reference.test_scores)


def _add_published_result(result: FitResult, dataset: str) -> None:
    if published := PAPER_RESULTS.get(dataset, {}).get(result.model):
        result.paper_k = published.k
        result.paper_alpha = published.alpha
        result.paper_coverage = published.coverage
        result.paper_rho = published.rho
