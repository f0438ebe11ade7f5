"""Scatter plots of models' scores against ratings."""

import math
from collections.abc import Sequence

from matplotlib.figure import Figure

from ..scorers.registry import MODEL_SPECS
from .ratings import ModelEvaluation

MAX_COLUMN_COUNT = 4
PANEL_WIDTH_INCHES = 3.6
PANEL_HEIGHT_INCHES = 3.3


def draw_scatter(figure: Figure, evaluations: Sequence[ModelEvaluation]) -> None:
    """Draw a panel in `figure` for each of `evaluations`, with a point for each test item."""
    column_count = min(len(evaluations), MAX_COLUMN_COUNT)
    row_count = math.ceil(len(evaluations) / MAX_COLUMN_COUNT)
    figure.set_size_inches(PANEL_WIDTH_INCHES * column_count, PANEL_HEIGHT_INCHES * row_count)
    for panel_number, (result, scores, ratings) in enumerate(evaluations, 1):
        axes = figure.add_subplot(row_count, column_count, panel_number)
        axes.scatter(scores, ratings, s=9, alpha=0.45, linewidths=0)
        positive_scores = scores[scores > 0]
        if MODEL_SPECS[result.model].has_log_scale and len(positive_scores):
            min_exponent = math.floor(math.log10(positive_scores.min()))
            axes.set_xscale("symlog", linthresh=10**min_exponent)
            axes.xaxis.get_major_locator().set_params(numticks=5)  # type: ignore[call-arg]
        rho = "no correlation" if result.rho is None else f"ρ = {result.rho:.3f}"
        axes.set_title(f"{result.model} on {result.ratings}: {rho}", size=10, parse_math=False)
        axes.set(xlabel="Score", ylabel="Rating")
