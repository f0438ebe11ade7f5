"""Commands that write to the decision log."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from resource_db import UsageError
from resource_db.framenet.overlay.records import DEFINE, EDIT, UNDO, Choice, Decision

from .context import (
    CuratorOption,
    FileFormatOption,
    ForceOption,
    FrameArgument,
    OutputFileArgument,
    WordArgument,
    WordFileOption,
    open_database,
)
from .output import (
    format_value,
)
from .progress import TerminalReporter, print_note

PAST_TENSES = {
    "accept": "Accepted",
    "reject": "Rejected",
    "defer": "Deferred",
    "retract": "Retracted",
}
MAX_PRINTED_DECISIONS = 10

WordsArgument = Annotated[
    list[str] | None, typer.Argument(help="Words, such as slay.v or 'do in.v'.")
]
ReasonOption = Annotated[str, typer.Option(help="Reason to record in the decision log.")]

app = typer.Typer()
import_app = typer.Typer()
export_app = typer.Typer()
app.add_typer(import_app, name="import")
app.add_typer(export_app, name="export")


def _format_decision(decision: Decision) -> str:
    if decision.verdict == DEFINE:
        return f"Defined the frame {decision.frame}"
    if decision.verdict == EDIT:
        return format_value(f"Edited {decision.frame}: {decision.summary}")
    if decision.verdict == UNDO:
        return format_value(f"Undid decision {decision.undoes} on {decision.lu or decision.frame}")
    return format_value(f"{PAST_TENSES[decision.verdict]} {decision.lu} in {decision.frame}")


def print_decisions(decisions: Sequence[Decision], prefix: str = "") -> None:
    """Print a line for each of the first `decisions`, starting with `prefix`."""
    for decision in decisions[:MAX_PRINTED_DECISIONS]:
        print(f"{prefix}{_format_decision(decision)} (decision {decision.id}).")
    if len(decisions) > MAX_PRINTED_DECISIONS:
        print(f"And {len(decisions) - MAX_PRINTED_DECISIONS:,} more: see `framelex history`.")
    if not decisions:
        print_note("Nothing changed: there is nothing new to log.")


def _collect_words(arguments: list[str] | None, input_path: Path | None) -> list[str]:
    """Return the words in `arguments`, followed by those in the file `input_path`."""
    from resource_db.files.table_reader import read_words

    words = list(arguments or ())
    if input_path:
        words += read_words(input_path, TerminalReporter())
    if not words:
        raise UsageError("Give a word such as slay.v, or --input with a nonempty file.")
    return words


@app.command("accept")
def accept_words(
    ctx: typer.Context,
    frame: FrameArgument,
    words: WordsArgument = None,
    input_path: WordFileOption = None,
    reason: ReasonOption = "",
    definition: Annotated[
        str | None, typer.Option(help="Definition of the LU. An empty string clears it.")
    ] = None,
    examples: Annotated[
        list[str] | None,
        typer.Option(
            "--example",
            help=r"Annotated sentence: '\[The fox]Killer *slew* \[a hen]Victim'. Repeatable.",
        ),
    ] = None,
    sentence_ids: Annotated[
        list[str] | None,
        typer.Option(
            "--sentence",
            metavar="ID",
            help="Add this sentence of `examples` or `concordance`, with suggested labels."
            " Repeatable.",
        ),
    ] = None,
    curator: CuratorOption = None,
) -> None:
    """Add words to a frame as LUs, whether or not they were proposed."""
    decisions = open_database(ctx).accept(
        frame,
        *_collect_words(words, input_path),
        reason=reason,
        curator=curator,
        definition=definition,
        examples=examples or (),
        sentence_ids=sentence_ids or (),
    )
    print_decisions(decisions)
    if sentence_ids:
        for decision in decisions:
            for example in decision.examples:
                print(f"  {format_value(example)}")


def _register_verdict_command(verdict: str, help_text: str) -> None:
    @app.command(verdict, help=help_text)
    def record_verdict(
        ctx: typer.Context,
        frame: FrameArgument,
        words: WordsArgument = None,
        input_path: WordFileOption = None,
        reason: ReasonOption = "",
        curator: CuratorOption = None,
    ) -> None:
        choices = [
            Choice(frame=frame, word=word, verdict=verdict, reason=reason)
            for word in _collect_words(words, input_path)
        ]
        print_decisions(open_database(ctx).decide(choices, curator))


_register_verdict_command("reject", "Reject words for a frame, excluding them from its proposals.")
_register_verdict_command("defer", "Postpone the decision on words until `review --deferred`.")
_register_verdict_command(
    "retract", "Remove LUs from the expanded lexicon. The imported release is unchanged."
)


@app.command("move")
def move_word(
    ctx: typer.Context,
    word: WordArgument,
    source: Annotated[str, typer.Argument(help="Frame to move it from.")],
    target: Annotated[str, typer.Argument(help="Frame to move it to.")],
    reason: ReasonOption = "",
    definition: Annotated[str, typer.Option(help="Definition of the LU in the target frame.")] = "",
    fe_pairs: Annotated[
        list[str] | None,
        typer.Option(
            "--fe",
            metavar="OLD=NEW",
            help="Rename a frame element in the LU's sentences. Repeatable.",
        ),
    ] = None,
    curator: CuratorOption = None,
) -> None:
    """Move an LU or a candidate from one frame to another."""
    element_mapping = dict(map(_parse_fe_pair, fe_pairs or ()))
    decisions = open_database(ctx).move(
        word,
        source=source,
        target=target,
        reason=reason,
        curator=curator,
        definition=definition,
        elements=element_mapping,
    )
    print_decisions(decisions)


def _parse_fe_pair(text: str) -> tuple[str, str]:
    if text.count("=") != 1:
        raise UsageError(f"--fe must have the form OLD=NEW, as in Item=Theme, got '{text}'.")
    old_name, new_name = text.split("=")
    return old_name, new_name


@app.command("settle")
def settle_conflict(
    ctx: typer.Context,
    frame: FrameArgument,
    word: WordArgument,
    verdict: Annotated[str, typer.Argument(help="accept, reject, defer or retract.")],
    reason: ReasonOption = "",
    curator: CuratorOption = None,
) -> None:
    """Resolve a conflict with a verdict that overrides all earlier ones."""
    print_decisions(open_database(ctx).settle(frame, word, verdict, reason=reason, curator=curator))


@app.command("undo")
def undo_decisions(
    ctx: typer.Context,
    decision: Annotated[
        int | None, typer.Argument(help="Decision id from `history`. Default: your last action.")
    ] = None,
    action: Annotated[
        int | None, typer.Option(help="Undo every decision with this `action` id in `history`.")
    ] = None,
    curator: CuratorOption = None,
) -> None:
    """Undo an action or a single decision. The log keeps the decision and the undo."""
    if decision is not None and action is not None:
        raise UsageError("Give a decision's id or --action, not both.")
    decisions = open_database(ctx).undo(decision, curator, action=action)
    print_decisions(decisions, prefix="Undone: ")


@app.command("new-frame")
def define_frame(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(help="Name of the frame.")],
    definition: Annotated[str, typer.Option(help="Definition of the frame.")],
    elements: Annotated[
        list[str] | None,
        typer.Option(
            "--fe",
            help="Frame element, as NAME[:TYPE[:DEFINITION]]. Repeatable."
            " Default: the frame's current elements, else its parents'.",
        ),
    ] = None,
    parents: Annotated[
        list[str] | None, typer.Option("--parent", help="Frame to inherit from. Repeatable.")
    ] = None,
    seeds: Annotated[str, typer.Option(metavar="WORD,WORD", help="Initial LUs of the frame.")] = "",
    curator: CuratorOption = None,
) -> None:
    """Define a new frame, or redefine one that the team added."""
    seed_words = [word for word in seeds.split(",") if word.strip()]
    decisions = open_database(ctx).define_frame(
        name,
        definition=definition,
        elements=elements or (),
        parent=parents,
        seeds=seed_words,
        curator=curator,
    )
    print_decisions(decisions)


@app.command("review")
def review_candidates(
    ctx: typer.Context,
    frame: FrameArgument,
    include_deferred: Annotated[
        bool, typer.Option("--deferred", help="Include deferred words.")
    ] = False,
    second_opinion: Annotated[
        bool,
        typer.Option(
            "--second-opinion",
            help="Review words that other curators decided, with their verdicts hidden.",
        ),
    ] = False,
    pos: Annotated[
        list[str] | None, typer.Option(help="Filter by part of speech. Repeatable.")
    ] = None,
    curator: CuratorOption = None,
) -> None:
    """Review a frame's candidates interactively. Each decision is one key, saved immediately."""
    from .review import BufferedReporter, ReviewSession

    reporter = BufferedReporter()
    session = ReviewSession(
        db=open_database(ctx, reporter=reporter),
        reporter=reporter,
        frame=frame,
        pos=pos or [],
        include_deferred=include_deferred,
        second_opinion=second_opinion,
        curator=curator,
    )
    print_note(session.run())


@export_app.command("decisions")
def export_decisions(
    ctx: typer.Context,
    path: OutputFileArgument,
    file_format: FileFormatOption = None,
    force: ForceOption = False,
) -> None:
    """Export the decision log in a format that `import decisions` reads."""
    count = open_database(ctx).export_decisions(path, file_format and file_format.lower(), force)
    print_note(f"Wrote {count:,} decisions to {path}.")


@import_app.command("decisions")
def import_decisions(
    ctx: typer.Context,
    path: Annotated[Path, typer.Argument(help="A .csv, .tsv, .xlsx or .json file.")],
    curator: CuratorOption = None,
) -> None:
    """Import a review sheet with a verdict column, or an exported decision log."""
    print_decisions(open_database(ctx).import_decisions(path, curator))
