"""Commands that report corpus evidence: example sentences and coverage gaps."""

from pathlib import Path
from typing import Annotated

import typer

from resource_db import UsageError
from resource_db.evidence.records import Coverage, ExampleQuality, Gap, GapOrder, SenseGap

from .context import (
    FrameArgument,
    PosOption,
    WordArgument,
    open_database,
    parse_pos_filter,
)
from .output import (
    FormatOption,
    LimitOption,
    OutputFormat,
    get_query_limit,
    print_records,
)
from .progress import print_note

MAX_TABLE_RIVALS = 2

app = typer.Typer()
evaluate_app = typer.Typer()
app.add_typer(evaluate_app, name="evaluate")


@app.command("examples")
def list_examples(
    ctx: typer.Context,
    frame: FrameArgument,
    word: WordArgument,
    corpora: Annotated[
        list[str] | None,
        typer.Option(
            "--corpus", metavar="NAME", help="Search this corpus. Repeatable. Default: all."
        ),
    ] = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List corpus sentences that contain a word, ranked by their score for a frame."""
    examples = open_database(ctx).examples(
        frame, word, limit=get_query_limit(output_format, limit), corpora=corpora or ()
    )
    is_table = output_format is OutputFormat.table
    rows = (
        {**vars(example), "sentence": example.marked if is_table else example.sentence}
        for example in examples
    )
    columns = ["score", "corpus", "sentence", "target", "sentence_id"]
    print_records(rows, columns, output_format, limit, ["score", "sentence_id", "sentence"])


@app.command("gaps")
def list_gaps(
    ctx: typer.Context,
    corpus: Annotated[str, typer.Argument(help="Corpus name, or the path of a text.")],
    pos: PosOption = None,
    min_count: Annotated[
        int, typer.Option(min=1, help="Minimum frequency of a word in the corpus.")
    ] = 1,
    ignore: Annotated[
        Path | None, typer.Option(metavar="FILE", help="File of words to exclude, one per line.")
    ] = None,
    show_coverage: Annotated[
        bool, typer.Option("--coverage", help="List the coverage by part of speech instead.")
    ] = False,
    show_senses: Annotated[
        bool, typer.Option("--senses", help="List LUs that are used in a sense they lack instead.")
    ] = False,
    sort: Annotated[
        GapOrder, typer.Option(help="Sort by frequency, or by keyness against the other corpora.")
    ] = GapOrder.COUNT,
    by_use: Annotated[
        bool,
        typer.Option(
            "--by-use/--by-word", help="Judge frames on the corpus's uses, or on the word alone."
        ),
    ] = False,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List a corpus's most frequent words that have no LU, with their most probable frames."""
    if show_senses and show_coverage:
        raise UsageError("Give --senses or --coverage, not both.")
    db = open_database(ctx)
    gap_limit = 1 if show_coverage else get_query_limit(output_format, limit)
    parts_of_speech = parse_pos_filter(pos)
    if show_senses:
        senses = db.find_sense_gaps(
            corpus, gap_limit, pos=parts_of_speech, min_count=min_count, ignore=ignore, sort=sort
        )
        is_table = output_format is OutputFormat.table
        sense_rows = map(_format_sense_gap, senses) if is_table else senses
        print_records(sense_rows, SenseGap, output_format, limit)
        return
    report = db.gaps(
        corpus,
        gap_limit,
        pos=parts_of_speech,
        min_count=min_count,
        ignore=ignore,
        sort=sort,
        by_use=by_use and not show_coverage,
    )
    if show_coverage:
        print_records(report.coverage, Coverage, output_format)
        return
    total = report.coverage[0]
    print_note(
        f"LUs cover {total.covered_tokens / max(total.tokens, 1):.1%} of its {total.tokens:,}"
        f" content tokens, and {total.covered_words:,} of its {total.words:,} distinct words."
    )
    rows = map(_format_gap, report.gaps) if output_format is OutputFormat.table else report.gaps
    print_records(rows, Gap, output_format, limit)


def _format_sense_gap(gap: SenseGap) -> dict[str, object]:
    return {**vars(gap), "sentences": gap.sentences[:1]}


def _format_gap(gap: Gap) -> dict[str, object]:
    return {**vars(gap), "rivals": [str(rival) for rival in gap.rivals[:MAX_TABLE_RIVALS]]}


@evaluate_app.command("examples")
def evaluate_examples(
    ctx: typer.Context,
    max_words: Annotated[
        int | None, typer.Option("--words", min=1, help="Maximum number of words to evaluate.")
    ] = None,
    output_format: FormatOption = OutputFormat.table,
) -> None:
    """Evaluate how `examples` ranks annotated sentences of ambiguous words, against chance."""
    print_records(open_database(ctx).evaluate_examples(max_words), ExampleQuality, output_format)
