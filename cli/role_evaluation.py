"""The command that evaluates the thematic fit models, as in the 2009 paper."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from resource_db import Scoring
from resource_db.roles.evaluation.records import FitResult
from resource_db.roles.records import DEVELOPMENT_FRACTION

from .context import (
    ForceOption,
    PlotOption,
    open_database,
)
from .output import (
    FormatOption,
    LimitOption,
    OutputFormat,
    format_value,
    print_paragraph,
    print_records,
)
from .scoring_options import add_scoring_options

TABLE_TITLES = {"mcrae": "Table 2: the McRae data", "pado": "Table 3: the Padó data"}
TEST_SET_COLUMNS = ["model", "k", "alpha", "coverage", "rho", "low", "high", "p"]
PAPER_COLUMNS = ["paper_k", "paper_alpha", "paper_coverage", "paper_rho"]
SIGNIFICANCE_COLUMNS = [
    "model",
    "against",
    "q",
    "q_df",
    "q_p",
    "bootstrap_p",
    "chi_squared",
    "chi_squared_p",
]
FULL_SET_COLUMNS = ["model", "coverage_all", "rho_all", "rho_cv"]

app = typer.Typer()
evaluate_app = typer.Typer()
app.add_typer(evaluate_app, name="evaluate")


@evaluate_app.command("fit")
@add_scoring_options(exclude=["model"])
def evaluate_fit(
    ctx: typer.Context,
    *,
    file: Annotated[
        Path | None, typer.Argument(help="Table with the columns verb, noun, role and rating.")
    ] = None,
    mcrae: Annotated[
        Path | None, typer.Option(help="McRae's ratings, to compare with the paper's Table 2.")
    ] = None,
    pado: Annotated[
        Path | None, typer.Option(help="Padó's ratings, to compare with the paper's Table 3.")
    ] = None,
    models: Annotated[
        list[str] | None,
        typer.Option("--model", help="Model to evaluate. Repeatable. Default: all."),
    ] = None,
    development: Annotated[
        float,
        typer.Option(help="Fraction of the verbs in the development set.", show_default="1/3"),
    ] = DEVELOPMENT_FRACTION,
    scoring: Scoring,
    plot: PlotOption = None,
    force: ForceOption = False,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """Correlate the thematic fit models' scores with human ratings."""
    results = open_database(ctx).evaluate_fit(
        file,
        models=models or (),
        scoring=scoring,
        development=development,
        plot=plot,
        mcrae=mcrae,
        pado=pado,
        force=force,
    )
    if output_format is not OutputFormat.table:
        print_records(results, FitResult, output_format, limit)
        return
    for dataset_name, dataset_results in groupby(results, lambda result: result.ratings):
        _print_dataset_results(dataset_name, list(dataset_results), limit)
    if mcrae or pado:
        print_paragraph(
            "The paper's test items were not published, so its figures are of other items."
            " Its alpha times 0.0735 is on our scale."
        )


def _print_dataset_results(dataset_name: str, results: list[FitResult], limit: int | None) -> None:
    title = TABLE_TITLES.get(dataset_name, dataset_name)
    print(format_value(f"{title}. The test part, {results[0].items:,} items:"))
    has_paper_results = any(result.paper_rho for result in results)
    columns = TEST_SET_COLUMNS + PAPER_COLUMNS if has_paper_results else TEST_SET_COLUMNS
    print_records(results, columns, OutputFormat.table, limit)
    if comparisons := [result for result in results if result.against]:
        print("\nDifferences on the test part:")
        print_records(comparisons, SIGNIFICANCE_COLUMNS, OutputFormat.table, limit)
    print("\nThe whole file, with the usual settings and cross-validated by verb:")
    print_records(results, FULL_SET_COLUMNS, OutputFormat.table, limit)
    print()
