"""Commands that show a word in the corpora: its concordance and its sketch."""

import shutil
import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from typing import Annotated

import typer

from resource_db.concordance.records import Collocate, ConcordanceLine

from .context import WordArgument, open_database
from .output import (
    COLUMN_SEPARATOR,
    FormatOption,
    LimitOption,
    OptionalLimitOption,
    OutputFormat,
    format_value,
    get_display_limit,
    get_query_limit,
    print_records,
    print_truncation_note,
)

DEFAULT_TERMINAL_SIZE = 120, 24
MIN_CONTEXT_WIDTH = 12
ELLIPSIS = "…"

CorporaOption = Annotated[
    list[str] | None,
    typer.Option("--corpus", metavar="NAME", help="Search this corpus. Repeatable. Default: all."),
]

app = typer.Typer()


@app.command("concordance")
def list_concordance(
    ctx: typer.Context,
    word: WordArgument,
    corpora: CorporaOption = None,
    output_format: FormatOption = OutputFormat.table,
    limit: LimitOption = None,
) -> None:
    """List a word's occurrences in the corpora, aligned on the word."""
    lines = open_database(ctx).concordance(
        word, limit=get_query_limit(output_format, limit), corpora=corpora or ()
    )
    if output_format is not OutputFormat.table or not lines:
        print_records(lines, ConcordanceLine, output_format, limit)
        return
    displayed_lines = lines[: get_display_limit(output_format, limit)]
    _print_aligned_lines(displayed_lines)
    if len(displayed_lines) < len(lines):
        print_truncation_note(len(displayed_lines))


@app.command("sketch")
def list_collocates(
    ctx: typer.Context,
    word: WordArgument,
    corpora: CorporaOption = None,
    min_count: Annotated[
        int, typer.Option(min=1, help="Minimum frequency of a collocate in a relation.")
    ] = 2,
    per_relation: Annotated[
        int, typer.Option(min=0, help="Maximum number of collocates in each relation; 0 for all.")
    ] = 10,
    output_format: FormatOption = OutputFormat.table,
    limit: OptionalLimitOption = None,
) -> None:
    """List a word's collocates by grammatical relation, ranked by logDice."""
    collocates = open_database(ctx).sketch(
        word, corpora=corpora or (), min_count=min_count, per_relation=per_relation
    )
    print_records(collocates, Collocate, output_format, limit or 0)


def _print_aligned_lines(lines: Sequence[ConcordanceLine]) -> None:
    """Print `lines` with their keywords in one column, and contexts cut to the terminal's width."""
    rows = [["sentence_id", "left", "keyword", "right"]]
    rows += [list(map(format_value, [line.sentence_id, *line.split_sentence()])) for line in lines]
    id_width, left_width, keyword_width, right_width = (
        max(map(_measure_text, column)) for column in zip(*rows, strict=True)
    )
    terminal_width = shutil.get_terminal_size(DEFAULT_TERMINAL_SIZE).columns
    free_width = terminal_width - id_width - keyword_width - 3 * len(COLUMN_SEPARATOR)
    context_width = max(free_width // 2, MIN_CONTEXT_WIDTH)
    left_width, right_width = min(left_width, context_width), min(right_width, context_width)
    rows.insert(1, ["-" * width for width in (id_width, left_width, keyword_width, right_width)])
    for sentence_id, left, keyword, right in rows:
        left = _truncate_text(left[::-1], left_width)[::-1]
        cells = [
            sentence_id + _get_padding(sentence_id, id_width),
            _get_padding(left, left_width) + left,
            keyword + _get_padding(keyword, keyword_width),
            _truncate_text(right, right_width),
        ]
        print(COLUMN_SEPARATOR.join(cells).rstrip())


def _measure_character(character: str) -> int:
    """Return the number of terminal columns that `character` occupies."""
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def _measure_text(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_measure_character, text))


def _get_padding(text: str, width: int) -> str:
    return " " * (width - _measure_text(text))


def _truncate_text(text: str, width: int) -> str:
    """Return `text`, or the prefix that fits `width` terminal columns with an ellipsis."""
    if _measure_text(text) <= width:
        return text
    prefix_widths = accumulate(map(_measure_character, text))
    return text[: sum(prefix_width < width for prefix_width in prefix_widths)] + ELLIPSIS
