"""Word vector formats: word2vec text and binary, GloVe, fastText `.vec`, and spaCy models."""

import gzip
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import batched, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, UsageError
from ...files import limits
from ...files.streams import translate_read_errors
from ...text.words import normalize

CHUNK_BYTES = 2**22
MAX_DIMENSIONS = 1_000_000
SPACY_BATCH_SIZE = 10_000
_FLOAT32_BYTES = 4
_HEADER_LINE = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,12})[ \t\r]*\n")
_NUMBER = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf|infinity)", re.I)
_NON_TEXT_BYTE = re.compile(rb"[^\t\r\n -~]")
_WHITESPACE = re.compile(rb"\s")
_UTF8_BOM = b"\xef\xbb\xbf"
_UTF16_BOMS = (b"\xff\xfe", b"\xfe\xff")


class VectorBatch(NamedTuple):
    """A `matrix` of shape (n_words, n_dimensions). A spelling that is not UTF-8 is empty."""

    spellings: list[str]
    matrix: NDArray[np.float32]


class VectorFileHeader(NamedTuple):
    """A vector file's format. `vector_count` is None if there is no header line.

    `data_offset` is the byte offset of the first vector.
    """

    dimensions: int
    vector_count: int | None
    data_offset: int
    is_binary: bool


def read_vector_header(path: Path) -> VectorFileHeader:
    """Detect the format of the file at `path` from its first bytes."""
    with translate_read_errors(path), _open_file(path) as stream:
        sample = stream.read(CHUNK_BYTES)
    if sample.startswith(_UTF16_BOMS):
        raise InputError.from_location(path, "this is not UTF-8 text; save it as UTF-8", 1)
    bom_size = len(_UTF8_BOM) if sample.startswith(_UTF8_BOM) else 0
    if match := _HEADER_LINE.match(sample, bom_size):
        dimensions = int(match[2])
        header = VectorFileHeader(
            dimensions=dimensions,
            vector_count=int(match[1]),
            data_offset=match.end(),
            is_binary=_is_binary_data(sample[match.end() :], dimensions),
        )
    else:
        fields_after_word = sample.lstrip().partition(b"\n")[0].split()[1:]
        trailing_numbers = list(takewhile(_NUMBER.fullmatch, reversed(fields_after_word)))
        header = VectorFileHeader(
            dimensions=len(trailing_numbers),
            vector_count=None,
            data_offset=bom_size,
            is_binary=False,
        )
    if not 0 < header.dimensions <= MAX_DIMENSIONS:
        message = "expected a word and its numbers, as word2vec, GloVe and fastText's .vec have"
        raise InputError.from_location(path, message if sample.strip() else "the file is empty", 1)
    return header


def read_text_chunks(
    path: Path, header: VectorFileHeader
) -> Iterator[tuple[Path, bytes, int, int]]:
    """Yield arguments for `parse_text_vectors`, so that workers can parse `path` in parallel."""
    with translate_read_errors(path), _open_file(path) as stream:
        line_number = stream.read(header.data_offset).count(b"\n") + 1
        while chunk := stream.read(CHUNK_BYTES):
            last_line_number = line_number + chunk.count(b"\n")
            line_remainder = stream.readline(limits.MAX_LINE_CHARACTERS)
            if len(line_remainder) == limits.MAX_LINE_CHARACTERS:
                message = f"the line is longer than {limits.MAX_LINE_CHARACTERS:,} characters"
                raise InputError.from_location(path, message, last_line_number)
            yield path, chunk + line_remainder, line_number, header.dimensions
            line_number = last_line_number + 1


def parse_text_vectors(
    path: Path, chunk: bytes, first_line_number: int, dimensions: int
) -> VectorBatch:
    """Parse the whole lines in `chunk`, each a word and `dimensions` numbers.

    `path` and `first_line_number` locate the chunk in error messages.
    """
    lines = {
        line_number: stripped_line
        for line_number, line in enumerate(chunk.split(b"\n"), first_line_number)
        if (stripped_line := line.rstrip())
    }
    words: tuple[bytes, ...] = ()
    matrix = np.empty((0, dimensions), np.float32)
    # Fast path: a word almost always ends at the first space, so NumPy can parse all the rest.
    if lines and all(b" " in line for line in lines.values()):
        words, numbers = zip(*(line.split(b" ", 1) for line in lines.values()), strict=True)
        with suppress(ValueError):
            matrix = np.loadtxt(numbers, np.float32, comments=None, delimiter=" ", ndmin=2)
    if matrix.shape != (len(lines), dimensions):
        split_lines = [
            _split_line(line, dimensions, path=path, line_number=line_number)
            for line_number, line in lines.items()
        ]
        words, numbers = zip(*split_lines, strict=True)
        matrix = np.loadtxt(numbers, np.float32, comments=None, ndmin=2)
    return _create_batch(words, matrix, path=path, line_numbers=list(lines))


def read_binary_vectors(path: Path, header: VectorFileHeader) -> Iterator[VectorBatch]:
    """Yield the vectors of the word2vec binary file `path`. Errors count each vector as a line."""
    vector_bytes = _FLOAT32_BYTES * header.dimensions
    line_number = 2
    remainder = b""
    with translate_read_errors(path), _open_file(path) as stream:
        stream.read(header.data_offset)
        while len(remainder) <= limits.MAX_LINE_CHARACTERS and (chunk := stream.read(CHUNK_BYTES)):
            buffer = remainder + chunk
            offset = 0
            words = []
            blobs = []
            while 0 <= (separator := buffer.find(b" ", offset)) < len(buffer) - vector_bytes:
                words.append(buffer[offset:separator].lstrip(b"\r\n"))
                offset = separator + 1 + vector_bytes
                blobs.append(buffer[separator + 1 : offset])
            matrix = np.frombuffer(b"".join(blobs), "<f4").reshape(-1, header.dimensions)
            line_numbers = range(line_number, line_number + len(words))
            yield _create_batch(words, matrix, path=path, line_numbers=line_numbers)
            remainder = buffer[offset:]
            line_number += len(words)
    if remainder.strip():
        message = "this vector is incomplete: the file is truncated"
        raise InputError.from_location(path, message, line_number)


def list_spacy_files(model_directory: Path) -> list[Path]:
    """Return the files that hold the vectors of the spaCy model in `model_directory`."""
    files = [model_directory / "vocab" / name for name in ("vectors", "key2row", "strings.json")]
    if not all(file.is_file() for file in files):
        message = "this directory is not a spaCy model with vectors"
        raise InputError.from_location(model_directory, message)
    return files


def read_spacy_vectors(model_directory: Path) -> Iterator[VectorBatch]:
    """Yield the vectors of the spaCy model in `model_directory`, most frequent word first.

    Spellings that share a vector and differ only in case are yielded once, in lower case.
    """
    try:
        from spacy.vocab import Vocab
    except ImportError as error:
        raise UsageError.from_missing_extra("Reading a spaCy model") from error
    try:
        vocabulary = Vocab().from_disk(model_directory / "vocab")
    except (OSError, ValueError, EOFError) as error:
        message = f"spaCy cannot read its vectors ({error})"
        raise InputError.from_location(model_directory, message) from error
    # The keys are in descending order of frequency, but the rows are in no order.
    spellings: dict[tuple[int, str], str] = {}
    for string_hash, row in vocabulary.vectors.key2row.items():
        spelling = vocabulary.strings[string_hash]
        key = (row, normalize(spelling))
        if spelling.islower() or key not in spellings:
            spellings[key] = spelling
    for keys in batched(spellings, SPACY_BATCH_SIZE, strict=False):
        words = [spellings[key].encode() for key in keys]
        matrix = vocabulary.vectors.data[[row for row, _ in keys]]
        yield _create_batch(words, matrix, path=model_directory, line_numbers=[0] * len(keys))


def write_vectors(
    path: Path, batches: Iterable[VectorBatch], *, shape: tuple[int, int], binary: bool
) -> None:
    """Write `batches` to `path` in word2vec format, replacing whitespace in words with `_`.

    `shape` is (n_words, n_dimensions) over all batches.
    """
    # Nine significant digits represent any float32 exactly.
    row_format = b" ".join([b"%.9g"] * shape[1])
    with _open_file(path, "wb") as stream:
        stream.write(b"%d %d\n" % shape)
        for spellings, matrix in batches:
            rows = (
                map(bytes, matrix.astype("<f4"))
                if binary
                else (row_format % tuple(row) for row in matrix.tolist())
            )
            words = (_WHITESPACE.sub(b"_", spelling.encode()) for spelling in spellings)
            stream.write(b"".join(b"%b %b\n" % line for line in zip(words, rows, strict=True)))


def _open_file(path: Path, mode: str = "rb") -> Any:
    is_gzip = path.suffix.lower() == ".gz"
    return gzip.open(path, mode, compresslevel=1) if is_gzip else path.open(mode)


def _is_binary_data(data: bytes, dimensions: int) -> bool:
    """Return whether the first vector in `data` is packed float32 rather than text."""
    fields = data.partition(b"\n")[0].split()
    if len(fields) > min(dimensions, 2) and _NUMBER.fullmatch(fields[-1]):
        return False
    first_vector = data.partition(b" ")[2][: _FLOAT32_BYTES * dimensions]
    return _NON_TEXT_BYTE.search(first_vector) is not None


def _split_line(line: bytes, dimensions: int, path: Path, line_number: int) -> tuple[bytes, bytes]:
    """Split `line` into a word, which may contain spaces, and its `dimensions` numbers."""
    word, *numbers = line.rsplit(None, dimensions)
    extra_fields = word.split()[1:]
    if len(numbers) < dimensions or (extra_fields and _NUMBER.fullmatch(extra_fields[-1])):
        field_count = len(numbers) + len(extra_fields)
        message = f"expected a word and {dimensions} numbers, found {field_count}"
        raise InputError.from_location(path, message, line_number)
    for field in numbers:
        if not _NUMBER.fullmatch(field):
            message = f"'{field.decode(errors='replace')[:40]}' is not one of {dimensions} numbers"
            raise InputError.from_location(path, message, line_number)
    return word, b" ".join(numbers)


def _create_batch(
    words: Iterable[bytes], matrix: NDArray[np.float32], path: Path, line_numbers: Sequence[int]
) -> VectorBatch:
    """Decode `words`, and raise `InputError` if a row of `matrix` has no finite norm."""
    with np.errstate(over="ignore", invalid="ignore"):
        is_finite = np.isfinite(np.einsum("ij,ij->i", matrix, matrix))
    if not is_finite.all():
        message = "a number is not finite, or too large"
        raise InputError.from_location(path, message, line_numbers[int(is_finite.argmin())])
    return VectorBatch([_decode_word(word) for word in words], matrix)


def _decode_word(word: bytes) -> str:
    """Return `word` as text, or "" if it is not UTF-8: word2vec truncates words mid-character."""
    try:
        return "" if b"\0" in word else word.decode()
    except UnicodeDecodeError:
        return ""
