"""The command that evaluates the frameness of vector spaces, as in the 2008 paper."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated

import typer

from resource_db.spaces.evaluation.records import Correlation, Frameness, FrameSplit, RankedPair

from .context import (
    ForceOption,
    PlotOption,
    open_database,
)
from .output import (
    FormatOption,
    OptionalLimitOption,
    OutputFormat,
    get_field_names,
    print_records,
)
from .space_building import CorporaOption

app = typer.Typer()
evaluate_app = typer.Typer()
app.add_typer(evaluate_app, name="evaluate")


class ReportSection(StrEnum):
    results = "results"
    pairs = "pairs"
    correlations = "correlations"


@evaluate_app.command("frameness")
def evaluate_frameness(
    ctx: typer.Context,
    spaces: Annotated[
        list[str] | None, typer.Option("--space", help="Vector space to evaluate. Repeatable.")
    ] = None,
    corpora: CorporaOption = None,
    paper: Annotated[
        bool, typer.Option("--paper", help="Build and evaluate the spaces of the paper's Table 2.")
    ] = False,
    frames: Annotated[
        FrameSplit, typer.Option(help="Split of the frames to evaluate on.")
    ] = FrameSplit.all,
    seed: Annotated[int, typer.Option(help="Random seed for sampling the control pairs.")] = 0,
    section: Annotated[
        ReportSection | None,
        typer.Option("--show", help="Section to print. Default: all in a table, else results."),
    ] = None,
    plot: PlotOption = None,
    force: ForceOption = False,
    output_format: FormatOption = OutputFormat.table,
    limit: OptionalLimitOption = None,
) -> None:
    """Evaluate how well vector spaces separate LU pairs that share a frame from other pairs."""
    report = open_database(ctx).evaluate_frameness(
        spaces=spaces or (),
        corpora=corpora or (),
        paper=paper,
        frames=frames,
        seed=seed,
        plot=plot,
        force=force,
    )
    tables: dict[ReportSection, tuple[Sequence[object], type]] = {
        ReportSection.results: (report.results, Frameness),
        ReportSection.correlations: (report.correlations, Correlation),
        ReportSection.pairs: (report.best_pairs, RankedPair),
    }
    if section is None and output_format is OutputFormat.table:
        selected_tables = list(tables.values())
    else:
        selected_tables = [tables[section or ReportSection.results]]
    for index, (rows, record_type) in enumerate(selected_tables):
        if index:
            if not rows:
                continue
            print()
        table_columns = [
            name for name in get_field_names(record_type) if paper or "paper" not in name
        ]
        print_records(rows, record_type, output_format, limit or 0, table_columns)
