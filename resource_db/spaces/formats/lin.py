"""Lin's thesaurus format: `(word (desc N) (sims`, one neighbour per line, then `))`."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, UsageError
from ...files.streams import read_lines
from ...progress import Reporter
from ...text.words import PARTS_OF_SPEECH, UNSPECIFIED_POS
from ..thesauri.records import Thesaurus

LIN_FILE_PATTERN = "sim*.lsp"
_ENTRY_HEADER = re.compile(r"\((.+) \(desc [^)]*\) \(sims\s*")


class LinEntry(NamedTuple):
    """A headword and its neighbours as the file spells them, with phrases still quoted."""

    word: str
    neighbors: list[str]
    similarities: NDArray[np.float64]


def get_file_pos(path: Path) -> str:
    """Return the part of speech in the name of `path`, such as "n" for `simN.lsp`.

    `simA.lsp` holds both adjectives and adverbs.
    """
    match = re.fullmatch(r"sim([a-z]+)\.lsp(\.gz)?", path.name.lower())
    return match[1] if match and match[1] in PARTS_OF_SPEECH else UNSPECIFIED_POS


def strip_quotes(word: str) -> str:
    """Return `word` without the quotation marks that enclose a phrase."""
    return word[1:-1] if len(word) > 2 and word[0] == word[-1] == '"' else word


def read_lin_entries(path: Path) -> Iterator[LinEntry]:
    """Yield the entries of the file at `path`. Raise `InputError` at the first invalid line."""
    lines = read_lines(path)
    line_number = 0
    for line in lines:
        line_number += 1
        if line.isspace():
            continue
        header = _ENTRY_HEADER.fullmatch(line)
        if not header:
            message = "an entry should start `(word (desc N) (sims`"
            raise InputError.from_location(path, message, line_number)
        body = []
        for body_line in lines:
            if body_line.startswith("))"):
                break
            body.append(body_line)
        else:
            message = "this entry has no closing `))`: the file is truncated"
            raise InputError.from_location(path, message, line_number)
        entry = _parse_entry(header[1], body)
        if entry is None:
            offset = next(
                offset
                for offset, body_line in enumerate(body, 1)
                if _parse_entry(header[1], [body_line]) is None
            )
            message = "expected a word, a tab and a similarity from -1 to 1"
            raise InputError.from_location(path, message, line_number + offset)
        yield entry
        line_number += len(body) + 1


def write_lin(path: Path, thesaurus: Thesaurus, reporter: Reporter) -> None:
    """Write `thesaurus` into the new directory `path`, with one file per part of speech.

    If `path` ends in `.lsp`, write that single file, whose name must match the part of speech.
    """
    spellings = np.array([_quote_phrase(spelling) for spelling in thesaurus.spellings], object)

    def get_pos(word_index: int) -> str:
        return thesaurus.words[word_index].pos

    head_indexes = sorted(np.flatnonzero(np.diff(thesaurus.starts)).tolist(), key=get_pos)
    is_single_file = path.suffix.lower() == ".lsp"
    if not is_single_file:
        path.mkdir()
    for pos, word_indexes in groupby(head_indexes, get_pos):
        file_name = f"sim{pos.upper()}.lsp"
        if is_single_file and get_file_pos(path) != pos:
            raise UsageError(
                f"{path.name} cannot hold the entries of {file_name}. Name a directory."
            )
        file_path = path if is_single_file else path / file_name
        with file_path.open("w", encoding="utf-8", newline="") as stream:
            for word_index in reporter.track(list(word_indexes), f"Writing {file_name}"):
                span = thesaurus.get_neighbor_slice(word_index)
                neighbors = spellings[thesaurus.neighbors[span]]
                similarities = thesaurus.similarities[span].tolist()
                body = "".join(map("{}\t{!r}\n".format, neighbors, similarities, strict=True))
                stream.write(f"({spellings[word_index]} (desc 0) (sims\n{body}))\n")


def _parse_entry(word: str, body: list[str]) -> LinEntry | None:
    """Parse all lines of `body` in one pass. Return None if any line is invalid."""
    cells = "\t".join(body).split("\t") if body else []
    neighbors = cells[::2]
    try:
        similarities = np.array(list(map(float, cells[1::2])))
    except ValueError:
        return None
    has_two_cells_per_line = len(cells) == 2 * len(body) and "\n" not in "".join(neighbors)
    if has_two_cells_per_line and (np.abs(similarities) <= 1).all():
        return LinEntry(word, neighbors, similarities)
    return None


def _quote_phrase(spelling: str) -> str:
    return spelling if spelling.isalnum() else f'"{spelling}"'
