"""The command that validates the expanded lexicon."""

from dataclasses import replace
from typing import Annotated

import typer

from resource_db.framenet.validation.records import ERROR, Finding, format_finding_counts

from .context import open_database
from .output import FormatOption, LimitOption, OutputFormat, print_records
from .progress import print_note

TABLE_COLUMNS = "severity", "rule", "frame", "lu", "message"

app = typer.Typer()


@app.command("validate")
def validate_lexicon(
    ctx: typer.Context,
    frame: Annotated[str | None, typer.Option(help="Filter by frame.")] = None,
    include_release: Annotated[
        bool, typer.Option("--include-release", help="Report the release's own findings too.")
    ] = False,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """Check the team's changes to the lexicon. Exit with status 1 if there is an error."""
    findings = open_database(ctx).validate(frame, include_release)
    if output_format is not OutputFormat.table:
        print_records(findings, Finding, output_format, limit)
    elif findings:
        print_records(map(_append_sentence, findings), TABLE_COLUMNS, output_format, limit)
    print_note(f"Found {format_finding_counts(findings)}.")
    if any(finding.severity == ERROR for finding in findings):
        raise typer.Exit(1)


def _append_sentence(finding: Finding) -> Finding:
    if finding.sentence is None:
        return finding
    return replace(finding, message=f"{finding.message} In: {finding.sentence}")
