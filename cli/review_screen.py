"""The layout of a candidate and its evidence on one terminal screen."""

import shutil
import textwrap
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from resource_db.framenet.entries import FrameEntry
from resource_db.framenet.overlay.records import DEFERRED
from resource_db.proposals.records import WEAK_PROBABILITY, Candidate

from .output import format_value

KEY_HELP_LINES = (
    "a accept   r reject   d defer   s skip   u undo   q quit",
    "A accept, define   R reject, say why   1-3 accept in rival   m in another frame",
)
NEAREST_LU_COUNT = 3
LABEL_WIDTH = 12
MIN_SCREEN_WIDTH = 20
MAX_LINES_PER_ROW = 4


class _EvidenceRow(NamedTuple):
    label: str
    text: str
    is_sentence: bool


def render_screen(
    frame: FrameEntry,
    candidate: Candidate | None,
    sentences: Sequence[str],
    status_lines: Sequence[str],
) -> list[str]:
    """Return the screen's lines: `frame`, the evidence for `candidate`, keys and `status_lines`.

    `sentences` are marked corpus examples. The terminal's last line is left free for a prompt.
    """
    terminal_size = shutil.get_terminal_size()
    width = max(terminal_size.columns - 1, MIN_SCREEN_WIDTH)
    header = [*_wrap_text(f"{frame.frame}: {frame.definition}", width, max_lines=2), ""]
    footer = [""]
    for text in [*KEY_HELP_LINES, *status_lines]:
        footer += _wrap_text(text, width, max_lines=2)
    if candidate is None:
        return [*header, "No candidates are left.", *footer]

    bold_word = f"\x1b[1m{format_value(candidate.word)}\x1b[0m"
    header.append(f"{bold_word}   {_format_statistics(candidate)}".rstrip())
    body_height = max(terminal_size.lines - 1 - len(header) - len(footer), 0)
    rows = _build_evidence_rows(frame, candidate, sentences)
    return header + _lay_out_rows(rows, width, body_height) + footer


def _lay_out_rows(rows: Sequence[_EvidenceRow], width: int, height: int) -> list[str]:
    """Give each of `rows` one line, then allocate the rest of `height` round-robin."""
    wrapped_rows = [_wrap_row(row, width, max_lines=1) for row in rows]
    for max_lines, index in product(range(2, MAX_LINES_PER_ROW + 1), range(len(rows))):
        if sum(map(len, wrapped_rows)) < height and len(wrapped_rows[index]) == max_lines - 1:
            wrapped_rows[index] = _wrap_row(rows[index], width, max_lines)
    return [line for lines in wrapped_rows for line in lines][:height]


def _wrap_row(row: _EvidenceRow, width: int, max_lines: int) -> list[str]:
    text = row.text
    if row.is_sentence:
        text = _trim_before_target(text, max_length=max_lines * (width - LABEL_WIDTH))
    return _wrap_text(text, width, max_lines, prefix=row.label.ljust(LABEL_WIDTH))


def _wrap_text(text: str, width: int, max_lines: int, prefix: str = "") -> list[str]:
    return textwrap.wrap(
        format_value(text),
        width,
        initial_indent=prefix,
        subsequent_indent=" " * len(prefix),
        max_lines=max_lines,
        placeholder=" …",
    )


def _trim_before_target(sentence: str, max_length: int) -> str:
    """Drop the start of `sentence` if truncation to `max_length` could hide its *target*."""
    excess_length = sentence.find("*") - max_length // 2
    if len(sentence) > max_length * 0.8 and excess_length > 0:
        return "…" + sentence[sentence.find(" ", excess_length) :]
    return sentence


def _format_statistics(candidate: Candidate) -> str:
    parts = []
    if (probability := candidate.probability) is not None:
        suffix = " (weak)" if probability < WEAK_PROBABILITY else ""
        parts.append(f"probability {probability:.2f}{suffix}")
    if candidate.frequency:
        parts.append(f"corpus frequency {candidate.frequency:,}")
    if candidate.status == DEFERRED:
        parts.append(DEFERRED)
    return "   ".join(parts)


def _build_evidence_rows(
    frame: FrameEntry, candidate: Candidate, sentences: Sequence[str]
) -> list[_EvidenceRow]:
    evidence = candidate.evidence
    definitions = {}
    for unit in frame.lexical_units:
        definitions[unit.lu] = definitions[f"{unit.lemma}.{unit.pos}"] = unit.definition
    existing_frames = [
        f"{name} (this sense)" if name == evidence.same_sense_in else name
        for name in evidence.known_in
    ]
    # No-break spaces keep each key on the same line as its frame.
    rivals = [
        f"({rank}) {rival}".replace(" ", "\xa0") for rank, rival in enumerate(evidence.rivals, 1)
    ]
    texts_by_label = {
        "Meaning": [evidence.gloss],
        "Rivals": ["   ".join(rivals)],
        "LU of": [", ".join(existing_frames)],
        "Links": ["; ".join(evidence.links)],
        "Nearest": [
            f"{lu}  {definitions.get(lu, '')}" for lu in evidence.nearest[:NEAREST_LU_COUNT]
        ],
        "Lifted by": [", ".join(evidence.lifted_by)],
        "Lowered by": [", ".join(evidence.lowered_by)],
        "In use": list(sentences),
    }
    return [
        _EvidenceRow(label="" if index else label, text=text, is_sentence=text in sentences)
        for label, texts in texts_by_label.items()
        for index, text in enumerate(filter(None, texts))
    ]
