"""Commands that evaluate the proposal models."""

from pathlib import Path
from typing import Annotated

import typer

from resource_db.files.table_writer import to_mapping
from resource_db.proposals.evaluation.records import (
    InductionProtocol,
    InductionScore,
    LanguageQuality,
)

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
from .proposals import EncoderOption, FullOption

app = typer.Typer()
evaluate_app = typer.Typer()
app.add_typer(evaluate_app, name="evaluate")


@evaluate_app.command("induction")
def evaluate_induction(
    ctx: typer.Context,
    protocols: Annotated[
        list[str] | None,
        typer.Option(
            "--protocol",
            help=f"{', '.join(InductionProtocol)} or all. Repeatable."
            f" Default: {InductionProtocol.held_out}.",
        ),
    ] = None,
    tenth: Annotated[
        int, typer.Option(min=0, max=9, help="Index of the hashed tenth to hold out.")
    ] = 0,
    ablation: Annotated[
        bool,
        typer.Option("--ablation", help="Repeat held-out without each feature source in turn."),
    ] = False,
    earlier: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Release on which the next-release protocol trains."),
    ] = None,
    encoder: EncoderOption = None,
    full: FullOption = None,
    plot: PlotOption = None,
    force: ForceOption = False,
    output_format: FormatOption = OutputFormat.table,
    limit: OptionalLimitOption = None,
) -> None:
    """Evaluate LU induction on held-out LUs. Each protocol takes as long as `train`."""
    protocol_names = [
        name for value in protocols or [InductionProtocol.held_out] for name in value.split(",")
    ]
    report = open_database(ctx).evaluate_induction(
        protocol_names,
        tenth=tenth,
        ablation=ablation,
        earlier=earlier,
        encoder=encoder or full,
        plot=plot,
        force=force,
    )
    rows = [to_mapping(score) for score in report.scores]
    nonempty_columns = [
        column
        for column in get_field_names(InductionScore)
        if any(row[column] is not None for row in rows)
    ]
    print_records(rows, InductionScore, output_format, limit or 0, nonempty_columns)


@evaluate_app.command("language")
def evaluate_language(
    ctx: typer.Context,
    path: Annotated[
        Path, typer.Argument(help="Table of reference LUs, with the columns frame and word.")
    ],
    output_format: FormatOption = OutputFormat.table,
) -> None:
    """Evaluate a new language's proposals on reference LUs, against a translation baseline."""
    print_records(open_database(ctx).evaluate_language(path), LanguageQuality, output_format)
