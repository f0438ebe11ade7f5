"""Reading corpus files: plain text, `word/TAG` text and CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from ...errors import InputError
from ...files.streams import read_lines
from ...progress import Reporter
from ...text.tokenization import is_wrapped
from ..options import CorpusLayout, DocumentUnit
from ..records import CorpusSentence, Paragraph, Passage
from .conllu import parse_conllu

SAMPLE_LINE_COUNT = 200
SAMPLE_CHARACTER_COUNT = 5000
MIN_TAGGED_FRACTION = 0.9
MAX_PARAGRAPH_LINES = 1000
# `license.txt` and `contents.txt` may be documents; by convention, metadata is in capitals.
_METADATA_NAME = re.compile(
    r"(?i:readme(\.\w+)?|licen[cs]e(\.md)?|citation\.(bib|cff))"
    r"|(LICEN[CS]E|CITATION)(\.\w+)?|CONTENTS"
)
_TAGGED_TOKEN = re.compile(r"(\S+)[/_]([^\s/_]+)")
_CONLLU_ROW = re.compile(r"[\d.-]+(\t[^\t]*){7}")


def list_corpus_files(path: Path, reporter: Reporter | None = None) -> list[Path]:
    """Return `path`, or the files at any depth below it, except hidden files and metadata.

    `reporter` receives a note that names the metadata files.
    """
    if not path.exists():
        raise InputError.from_location(path, "no such file or directory")
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file()
        and file.name.lower() not in ("thumbs.db", "desktop.ini")
        and not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(path).parts)
    )
    metadata_files = {file for file in files if _is_metadata(file)}
    if reporter and metadata_files:
        names = sorted(file.relative_to(path).as_posix() for file in metadata_files)
        reporter.note(f"Skipped as the corpus's metadata: {', '.join(names)}.")
    return [file for file in files if file not in metadata_files]


def read_corpus_file(
    lines: Iterable[str],
    path: Path,
    name: str,
    layout: CorpusLayout | None,
    document_unit: DocumentUnit | None,
) -> Iterator[Passage]:
    """Yield the passages in `lines`, in documents whose names start with `name`.

    `layout` and `document_unit` are detected from the first lines if None. `path` supplies the
    file suffix, and the location in error messages.
    """
    remaining_lines = iter(lines)
    sample = list(islice(remaining_lines, SAMPLE_LINE_COUNT))
    lines = chain(sample, remaining_lines)
    layout = layout or _detect_layout(path, sample)
    if layout is CorpusLayout.conllu:
        yield from (sentence.to_corpus_sentence() for sentence in parse_conllu(lines, path, name))
        return
    document_unit = document_unit or _detect_document_unit(sample)
    for first_line_number, document, paragraph in iter_paragraphs(lines, name, document_unit):
        if layout is CorpusLayout.text:
            yield Paragraph(document, paragraph)
        else:
            for line_number, line in enumerate(paragraph, first_line_number):
                yield _parse_tagged_line(line, document, path=path, line_number=line_number)


def iter_paragraphs(
    lines: Iterable[str], name: str, document_unit: DocumentUnit
) -> Iterator[tuple[int, str, list[str]]]:
    """Yield (first line number, document name, stripped lines) for each run of non-blank `lines`.

    Documents are named `name`, with a line number unless `document_unit` is the file.
    """
    max_lines = 1 if document_unit is DocumentUnit.line else MAX_PARAGRAPH_LINES
    document = name
    starts_document = True
    paragraph: list[str] = []
    for line_number, line in enumerate(chain(lines, [""]), 1):
        if text := line.strip():
            if starts_document and document_unit is not DocumentUnit.file:
                document = f"{name}:{line_number}"
            paragraph.append(text)
        starts_document = not text or document_unit is DocumentUnit.line
        if paragraph and (not text or len(paragraph) == max_lines):
            last_line_number = line_number if text else line_number - 1
            yield last_line_number - len(paragraph) + 1, document, paragraph
            paragraph = []


def _is_metadata(file: Path) -> bool:
    if file.name != "cats.txt":
        return _METADATA_NAME.fullmatch(file.name) is not None
    # In NLTK's corpora this is an index: each line names a file, then its categories.
    fields = next(read_lines(file), "").split()
    return len(fields) > 1 and (file.parent / fields[0]).is_file()


def _detect_layout(path: Path, sample: list[str]) -> CorpusLayout:
    lines = [line for line in sample if line.strip()]
    first_row = next((line for line in lines if not line.startswith("#")), "")
    if {".conllu", ".conllup"} & set(path.suffixes) or _CONLLU_ROW.match(first_row):
        return CorpusLayout.conllu
    tokens = " ".join(lines)[:SAMPLE_CHARACTER_COUNT].split()
    tagged_count = sum(_TAGGED_TOKEN.fullmatch(token) is not None for token in tokens)
    is_tagged = tagged_count > MIN_TAGGED_FRACTION * len(tokens)
    return CorpusLayout.tagged if is_tagged else CorpusLayout.text


def _detect_document_unit(sample: list[str]) -> DocumentUnit:
    has_blank_line = "\n\n" in "".join(line.lstrip(" \t") for line in sample).strip()
    if has_blank_line or is_wrapped([line for line in sample if line.strip()]):
        return DocumentUnit.paragraph
    return DocumentUnit.line


def _parse_tagged_line(line: str, document: str, path: Path, line_number: int) -> CorpusSentence:
    tagged_forms = _TAGGED_TOKEN.findall(line)
    if len(tagged_forms) < len(line.split()):
        untagged = next(token for token in line.split() if not _TAGGED_TOKEN.fullmatch(token))
        message = f"'{untagged}' has no tag; tagged text is word/TAG"
        raise InputError.from_location(path, message, line_number)
    text = " ".join(form for form, _ in tagged_forms)
    return CorpusSentence(document, text, [(form, "", "", tag) for form, tag in tagged_forms])
