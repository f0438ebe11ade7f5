"""Commands that suggest new frames, and evaluate the suggestions."""

from typing import Annotated

import typer

from resource_db.evidence.discovery.records import FrameSuggestion, GroupingScore

from .context import open_database
from .output import (
    FormatOption,
    LimitOption,
    OutputFormat,
    format_value,
    get_display_limit,
    get_query_limit,
    print_paragraph,
    print_records,
    print_truncation_note,
)

app = typer.Typer()
evaluate_app = typer.Typer()
app.add_typer(evaluate_app, name="evaluate")


@app.command("suggest-frames")
def suggest_frames(
    ctx: typer.Context,
    corpus: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Use this corpus's words and sentences. Default: all."),
    ] = None,
    max_probability: Annotated[
        float | None,
        typer.Option(help="Group the words whose best frame is less probable. Default: 0.2."),
    ] = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """Group the words that fit no frame into new frames, each with its `new-frame` command."""
    suggestions = open_database(ctx).suggest_frames(
        corpus, get_query_limit(output_format, limit), max_probability=max_probability
    )
    if output_format is not OutputFormat.table or not suggestions:
        print_records(suggestions, FrameSuggestion, output_format, limit)
        return
    displayed = suggestions[: get_display_limit(output_format, limit)]
    for suggestion in displayed:
        _print_suggestion(suggestion)
    if len(displayed) < len(suggestions):
        print_truncation_note(len(displayed))


def _print_suggestion(suggestion: FrameSuggestion) -> None:
    """Print a block of lines, since a table would wrap the command and make it uncopyable."""
    parent = f"likely parent {suggestion.parent}, " if suggestion.parent else ""
    print_paragraph(f"{suggestion.name} ({parent}{suggestion.count:,} uses)")
    print_paragraph(", ".join(suggestion.words))
    for sentence in suggestion.sentences:
        print(f"  > {format_value(sentence)}")
    print(f"  {format_value(suggestion.command)}\n")


@evaluate_app.command("suggest-frames")
def evaluate_suggestions(
    ctx: typer.Context,
    development: Annotated[
        bool,
        typer.Option("--development", help="Hide the frames on which the parameters were chosen."),
    ] = False,
    output_format: FormatOption = OutputFormat.table,
) -> None:
    """Hide a tenth of the frames, and score how their words are regrouped, against a baseline."""
    scores = open_database(ctx).evaluate_frame_suggestions(development=development)
    print_records(scores, GroupingScore, output_format)
