"""Reading the sentences and targets to annotate, from running text or from a table."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..arguments import resolve_name
from ..corpora.formats.text import iter_paragraphs
from ..corpora.options import DocumentUnit
from ..errors import NotFoundError
from ..files.streams import read_lines
from ..files.table_reader import SEPARATORS, TableRow, normalize_heading, read_table
from ..progress import Reporter
from ..text.tokenization import split_sentences
from .records import TargetQuery

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_SEPARATOR = re.compile(f"[{re.escape(SEPARATORS)}]")


class InputSentence(NamedTuple):
    """A sentence that starts on `line`. Without a `target` the annotator finds the targets."""

    line: int
    text: str
    target: TargetQuery | None = None


def read_text_sentences(lines: Iterable[str]) -> Iterator[InputSentence]:
    """Yield the sentences of running text, with single spaces for any white space."""
    for first_line, _, paragraph in iter_paragraphs(lines, "", DocumentUnit.file):
        # Sentences keep every character but white space, so counting those gives their lines.
        line_index = character_count = 0
        line_stop = _count_visible(paragraph[0])
        for sentence in split_sentences(paragraph):
            while character_count >= line_stop:
                line_index += 1
                line_stop += _count_visible(paragraph[line_index])
            yield InputSentence(first_line + line_index, sentence)
            character_count += _count_visible(sentence)


def is_sentence_table(path: Path) -> bool:
    """Return whether `path` has a table's suffix, or a first line that heads a sentence column."""
    if path.suffix.lower() in TABLE_SUFFIXES:
        return True
    first_line = next((line for line in read_lines(path) if line.strip()), "")
    headings = (normalize_heading(cell.strip().strip('"')) for cell in _SEPARATOR.split(first_line))
    return "sentence" in headings


def read_table_sentences(
    path: Path, frame_names: Collection[str], reporter: Reporter | None
) -> Iterator[InputSentence]:
    """Yield the rows of a table with the column `sentence`, and perhaps start, stop and frame."""
    table = read_table(path, ["sentence"], ["start", "stop", "frame"], None, reporter)
    for row in table.rows:
        has_target = row.get("start") or row.get("stop") or row.get("frame")
        sentence = row.require_text("sentence")
        target = _parse_target(row, sentence, frame_names) if has_target else None
        yield InputSentence(row.line, sentence, target)


def _parse_target(row: TableRow, sentence: str, frame_names: Collection[str]) -> TargetQuery:
    start, stop = row.parse_integer("start"), row.parse_integer("stop")
    if not 0 <= start < stop <= len(sentence):
        raise row.make_error(
            f"the span from {start} to {stop} is outside the sentence of {len(sentence)} characters"
        )
    if sentence[start:stop].isspace():
        raise row.make_error(f"the span from {start} to {stop} is only white space")
    if _is_shifted(sentence, start, stop):
        raise row.make_error(
            f"the span from {start} to {stop} is '{sentence[start:stop]}', which cuts a word;"
            " count from 0 at the sentence's first character that is not white space"
        )
    frame = row.get("frame")
    if frame and frame not in frame_names:
        try:
            frame = resolve_name("frame", frame, frame_names)
        except NotFoundError as error:
            raise row.make_error(t"{error}") from error
    return TargetQuery(sentence, ((start, stop),), frame=frame or None)


def _is_shifted(sentence: str, start: int, stop: int) -> bool:
    """Return whether the span starts inside a word and runs past that word's end."""
    starts_inside_word = start > 0 and sentence[start - 1 : start + 1].isalnum()
    return starts_inside_word and not sentence[start:stop].isalnum()


def _count_visible(text: str) -> int:
    return sum(map(len, text.split()))
