"""A CoNLL-U reader that keeps the columns after the tenth, as in Universal Propositions.

The `conllu` package drops those columns, reports no line numbers, and is ten times slower.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...files.streams import read_lines
from ...progress import Reporter
from ..records import CorpusSentence

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL = range(8)
COLUMN_COUNT = 10


class ConlluSentence(NamedTuple):
    """A sentence that starts at `line`. `rows` excludes multiword ranges and empty nodes."""

    line: int
    document: str
    text: str
    rows: list[list[str]]

    def to_corpus_sentence(self) -> CorpusSentence:
        """Return the tokens, with the dependency parse if every token has a head."""
        columns = list(zip(*self.rows, strict=False))
        lemmas, universal_tags, tags, heads, relations = (
            ["" if cell == "_" else cell for cell in columns[column_index]]
            for column_index in (LEMMA, UPOS, XPOS, HEAD, DEPREL)
        )
        tokens = list(zip(columns[FORM], lemmas, universal_tags, tags, strict=True))
        if not all(heads):
            return CorpusSentence(self.document, self.text, tokens)
        return CorpusSentence(
            document=self.document,
            text=self.text,
            tokens=tokens,
            heads=list(map(int, heads)),
            relations=relations,
        )


def read_conllu(path: Path, reporter: Reporter | None = None) -> Iterator[ConlluSentence]:
    """Yield the sentences of the CoNLL-U file at `path`."""
    return parse_conllu(read_lines(path, reporter), path, path.name)


def parse_conllu(
    lines: Iterable[str], path: Path, default_document: str
) -> Iterator[ConlluSentence]:
    """Yield the sentences in `lines`. `path` is used in error messages.

    Sentences before the first `# newdoc` comment belong to `default_document`.
    """
    document = default_document
    text = ""
    rows: list[list[str]] = []
    line_numbers: list[int] = []
    for line_number, line in enumerate(chain(lines, [""]), 1):
        if line.startswith("#"):
            key, _, value = map(str.strip, line[1:].partition("="))
            if key in ("newdoc", "newdoc id"):
                document = value or f"{default_document}:{line_number}"
            elif key == "text":
                text = value
        elif line.strip():
            cells = line.rstrip("\t\n").split("\t")
            if len(cells) < COLUMN_COUNT:
                message = f"expected {COLUMN_COUNT} columns separated by tabs, found {len(cells)}"
                raise InputError.from_location(path, message, line_number)
            if cells[ID] == str(len(rows) + 1):
                rows.append(cells)
                line_numbers.append(line_number)
            elif "-" not in cells[ID] and "." not in cells[ID]:
                message = f"expected word {len(rows) + 1} of the sentence, found '{cells[ID]}'"
                raise InputError.from_location(path, message, line_number)
        elif rows:
            _validate_heads(rows, path, line_numbers)
            text = text or " ".join(row[FORM] for row in rows)
            yield ConlluSentence(line=line_numbers[0], document=document, text=text, rows=rows)
            text = ""
            rows = []
            line_numbers = []


def _validate_heads(rows: list[list[str]], path: Path, line_numbers: list[int]) -> None:
    valid_heads = {"_", "0"} | {row[ID] for row in rows}
    for row, line_number in zip(rows, line_numbers, strict=True):
        if row[HEAD] not in valid_heads:
            message = f"the head '{row[HEAD]}' is not a word ID in this sentence"
            raise InputError.from_location(path, message, line_number)
