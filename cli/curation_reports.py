"""Commands that report on the decision log and compare releases."""

from collections import Counter
from dataclasses import replace
from typing import Annotated

import typer

from resource_db.curation.records import Agreement, Change, CuratorProgress, Fate
from resource_db.files.table_writer import to_mapping
from resource_db.framenet.overlay.records import Decision, Item

from .context import (
    open_database,
)
from .output import (
    FormatOption,
    LimitOption,
    OutputFormat,
    get_query_limit,
    print_records,
)
from .progress import print_note

HISTORY_COLUMNS = (
    "id",
    "action",
    "decided_at",
    "curator",
    "verdict",
    "frame",
    "lu",
    "run",
    "reason",
)

FrameFilter = Annotated[str | None, typer.Option(help="Filter by frame.")]
WordFilter = Annotated[str | None, typer.Option(help="Filter by word.")]

app = typer.Typer()


@app.command("history")
def list_decisions(
    ctx: typer.Context,
    frame: FrameFilter = None,
    word: WordFilter = None,
    curator: Annotated[str | None, typer.Option(help="Filter by curator.")] = None,
    verdict: Annotated[str | None, typer.Option(help="Filter by verdict.")] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Earliest date or time to include, in UTC.")
    ] = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List the decision log, newest first."""
    decisions = open_database(ctx).history(
        frame=frame,
        word=word,
        curator=curator,
        verdict=verdict,
        since=since,
        limit=get_query_limit(output_format, limit),
    )
    rows = map(_format_decision, decisions) if output_format is OutputFormat.table else decisions
    print_records(rows, Decision, output_format, limit, HISTORY_COLUMNS)


def _format_decision(decision: Decision) -> Decision:
    """Return `decision` with its flags in the verdict, and its time truncated to the minute."""
    verdict = decision.verdict
    if decision.settles:
        verdict += " (settles)"
    if decision.undone:
        verdict += " (undone)"
    if decision.undoes:
        verdict = f"undo {decision.undoes}"
    return replace(
        decision,
        verdict=verdict,
        decided_at=decision.decided_at[:16].replace("T", " "),
        reason=": ".join(filter(None, (decision.summary, decision.reason))),
    )


@app.command("decided")
def list_decided_words(
    ctx: typer.Context,
    frame: FrameFilter = None,
    word: WordFilter = None,
    status: Annotated[
        str | None,
        typer.Option(help="Filter by status: accepted, rejected, deferred, retracted or conflict."),
    ] = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List the decided words with their current status."""
    _print_items(open_database(ctx).items(frame, word, status), output_format, limit)


@app.command("conflicts")
def list_conflicts(
    ctx: typer.Context,
    frame: FrameFilter = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List the words on which curators disagree. Exports leave them unchanged until settled."""
    _print_items(open_database(ctx).conflicts(frame), output_format, limit)


def _print_items(items: list[Item], output_format: OutputFormat, limit: int | None) -> None:
    rows = ({**to_mapping(item), "curators": _format_verdicts(item)} for item in items)
    table_columns = ("frame", "lu", "status", "curators")
    print_records(rows, Item, output_format, limit, table_columns)


def _format_verdicts(item: Item) -> str:
    return "; ".join(
        f"{curator}: {verdict}" + (f" ({item.reasons[curator]})" if curator in item.reasons else "")
        for curator, verdict in item.verdicts.items()
    )


@app.command("agreement")
def show_agreement(
    ctx: typer.Context, output_format: FormatOption = OutputFormat.table, limit: LimitOption = None
) -> None:
    """Show Cohen's kappa and the disputed words for each pair of curators."""
    pairs = open_database(ctx).agreement()
    if not pairs:
        print_note("No two curators have yet accepted or rejected the same word.")
    if output_format is not OutputFormat.table:
        print_records(pairs, Agreement, output_format, limit)
    elif pairs:
        columns = ("curator_a", "curator_b", "items", "agreed", "kappa")
        print_records(pairs, columns, output_format, limit)
        for pair in pairs:
            if pair.disputed:
                _print_disputes(pair, limit)


def _print_disputes(pair: Agreement, limit: int | None) -> None:
    heading_a = f"{pair.curator_a} says"
    heading_b = f"{pair.curator_b} says"
    rows = (
        {**to_mapping(dispute), heading_a: dispute.verdict_a, heading_b: dispute.verdict_b}
        for dispute in pair.disputed
    )
    print()
    print_records(rows, ("frame", "lu", heading_a, heading_b), OutputFormat.table, limit)


@app.command("progress")
def show_progress(
    ctx: typer.Context, output_format: FormatOption = OutputFormat.table, limit: LimitOption = None
) -> None:
    """Count the decisions of each curator and of the team."""
    progress = open_database(ctx).progress()
    print_records(progress.curators, CuratorProgress, output_format, limit)
    summary = ", ".join(f"{count:,} {status}" for status, count in progress.statuses.items())
    print_note(f"Words: {summary.replace('conflict', 'in conflict')}. Frames: {progress.frames:,}.")


@app.command("diff")
def compare_releases(
    ctx: typer.Context,
    old: Annotated[str, typer.Argument(help="Name of the earlier release.")],
    new: Annotated[str, typer.Argument(help="Name of the later release.")],
    kind: Annotated[
        str | None, typer.Option(help="Filter by kind: frame, fe, lu or relation.")
    ] = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List the differences between two imported FrameNet releases."""
    changes = open_database(ctx).diff(old, new, kind)
    print_records(changes, Change, output_format, limit)
    counts = Counter(f"{change.kind} {change.change}" for change in changes)
    if counts:
        print_note("; ".join(f"{label}: {count:,}" for label, count in counts.items()) + ".")


@app.command("reconcile")
def reconcile_decisions(
    ctx: typer.Context,
    release: Annotated[
        str | None, typer.Argument(help="Release name. Default: the default FrameNet.")
    ] = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List the decisions that a release has absorbed, contradicted, orphaned or renamed."""
    outcomes = open_database(ctx).reconcile(release)
    if outcomes or output_format is not OutputFormat.table:
        print_records(outcomes, Fate, output_format, limit)
    counts = Counter(outcome.fate for outcome in outcomes)
    summary = ", ".join(f"{count:,} {label}" for label, count in counts.items())
    print_note(f"Decisions: {summary}." if outcomes else "Every decision holds as it was made.")
