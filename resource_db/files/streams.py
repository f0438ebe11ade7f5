"""Opening, decoding, checksumming and safely replacing files."""

import gzip
import hashlib
import io
import math
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, cast

from ..errors import InputError, UsageError
from ..messages import Option, Remedy
from ..progress import Reporter
from . import limits

CHUNK_BYTES = 2**16
GZIP_SIGNATURE = b"\x1f\x8b"
# Codec names and display names, in order of precedence.
ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
# A UTF-16 byte order mark, or up to 1 KB of a line. Neither ends inside a character.
_SAMPLE = re.compile(rb"\xff\xfe|\xfe\xff|[\x80-\xff][^\r\n]{0,1024}[\x80-\xbf]{0,3}")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


@contextmanager
def translate_read_errors(path: object) -> Iterator[None]:
    """Report a file that is missing, unreadable or badly compressed as an InputError."""
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        raise InputError.from_location(
            path, getattr(error, "strerror", None) or str(error)
        ) from error


def open_binary(path: Path) -> BinaryIO:
    """Open `path` as a seekable stream. A pipe is copied to a temporary file."""
    with translate_read_errors(path), ExitStack() as stack:
        stream: BinaryIO = stack.enter_context(path.open("rb"))
        if stream.seekable():
            stack.pop_all()
            return stream
        copy = tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        return copy


@contextmanager
def spool_pipe(path: Path) -> Iterator[Path]:
    """Yield a path that can be read repeatedly: `path`, or a temporary copy if it is a pipe."""
    if not (path.is_fifo() or path.is_char_device()):
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="framelex-") as directory:
        copy = Path(directory) / path.name
        with translate_read_errors(path), path.open("rb") as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target)
        try:
            yield copy
        except InputError as error:
            raise InputError(str(error).replace(str(copy), str(path))) from error


def has_signature(stream: BinaryIO, signature: bytes) -> bool:
    """Return whether `stream` starts with `signature`, and rewind it."""
    stream.seek(0)
    has_match = stream.read(len(signature)) == signature
    stream.seek(0)
    return has_match


def read_lines(path: Path, reporter: Reporter | None = None) -> Iterator[str]:
    """Yield the lines of a text file or pipe, as `decode_lines` does."""
    yield from decode_lines(open_binary(path), path, reporter)


def report_encoding(path: Path, reporter: Reporter) -> None:
    """Send `reporter` the note of `read_lines`, for a file that is read without a reporter."""
    next(read_lines(path, reporter), None)


def decode_lines(source: BinaryIO, path: Path, reporter: Reporter | None) -> Iterator[str]:
    """Yield the lines of `source`, which may be gzipped, with universal newlines; then close it.

    `reporter` receives a note if the encoding is not UTF-8.
    """
    with translate_read_errors(path), source, _decompress(source, path) as stream:
        encoding = _detect_encoding(stream, path)
        encoding_name = ENCODINGS[encoding]
        if reporter and encoding != "utf_8":
            reporter.note(f"{path.name} is not UTF-8, and was read as {encoding_name}.")
        stream.seek(0)
        codec = "utf_8_sig" if encoding == "utf_8" else encoding
        # Invalid bytes become surrogates, so that the error can name their line.
        text = io.TextIOWrapper(stream, codec, errors="surrogateescape")
        lines = iter(partial(text.readline, limits.MAX_LINE_CHARACTERS + 1), "")
        problem = f"this is not {encoding_name} text; save the file as UTF-8"
        try:
            for line_number, line in enumerate(lines, 1):
                if len(line) > limits.MAX_LINE_CHARACTERS:
                    problem = f"the line is longer than {limits.MAX_LINE_CHARACTERS:,} characters"
                    raise InputError.from_location(path, problem, line_number)
                if "\0" in line:
                    raise InputError.from_location(
                        path, f"{problem}, without NUL characters", line_number
                    )
                if not line.isascii() and _SURROGATE.search(line):
                    raise InputError.from_location(path, problem, line_number)
                yield line
        except UnicodeError as error:  # truncated UTF-16
            raise InputError.from_location(path, problem) from error


def _decompress(source: BinaryIO, path: Path) -> BinaryIO:
    """Return `source`, or its contents if it is gzipped and within the expansion limit."""
    if not has_signature(source, GZIP_SIGNATURE):
        return source
    max_bytes = limits.get_expansion_limit(source.seek(0, io.SEEK_END))
    source.seek(0)
    stream = gzip.GzipFile(fileobj=source)
    # The size in the gzip trailer is modulo 2**32 and covers only the last member.
    if stream.seek(max_bytes + 1) > max_bytes:
        problem = f"it expands past the limit of {max_bytes:,} bytes; decompress it first"
        raise InputError.from_location(path, problem)
    stream.seek(0)
    return cast(BinaryIO, stream)


def _detect_encoding(stream: BinaryIO, path: Path) -> str:
    """Return the first key of ENCODINGS that decodes the first non-ASCII line of `stream`."""
    if not (sample := _read_non_ascii_sample(stream)):
        return "utf_8"
    from charset_normalizer import from_bytes

    # The default threshold rejects valid text with many symbols, such as IPA transcriptions.
    matches = from_bytes(
        sample, cp_isolation=list(ENCODINGS), threshold=math.inf, preemptive_behaviour=False
    )
    candidates = {encoding for match in matches for encoding in match.could_be_from_charset}
    for encoding in ENCODINGS:
        if encoding in candidates:
            return encoding
    raise InputError.from_location(
        path, "this is not UTF-8, UTF-16 or Windows-1252 text; save it as UTF-8"
    )


def _read_non_ascii_sample(stream: BinaryIO) -> bytes:
    """Return the bytes from the first non-ASCII one to the end of its line; empty if none."""
    while chunk := stream.read(CHUNK_BYTES):
        if not chunk.isascii() and (first_match := _SAMPLE.search(chunk)):
            # The line may continue in the next chunk.
            sample = _SAMPLE.match(chunk[first_match.start() :] + stream.read(CHUNK_BYTES))
            return (sample or first_match)[0]
    return b""


def compute_checksum(paths: Iterable[Path]) -> str:
    """Return the SHA-256 of the concatenated SHA-256 digests of the files `paths`."""
    digest = hashlib.sha256()
    for path in paths:
        with translate_read_errors(path), path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


@contextmanager
def write_atomically(path: Path, force: bool = False) -> Iterator[Path]:
    """Yield a temporary path for a file or directory, and move it to `path` on success.

    Without `force`, `path` must be missing or an empty directory.
    """
    path = path.resolve()
    # SQLite keeps this file beside a database that is open, or was not closed cleanly.
    if Path(f"{path}-wal").exists():
        raise UsageError(t"{path} is a database in use, and is never replaced.")
    if path.exists() and not force and not (path.is_dir() and not any(path.iterdir())):
        raise UsageError(
            t"{path} exists.", Remedy(t"Choose another path, or replace it with {Option('force')}.")
        )
    try:
        staging_directory = Path(tempfile.mkdtemp(prefix=".framelex-", dir=path.parent))
        temporary_path = staging_directory / "new" / path.name
        backup_path = staging_directory / "old"
        try:
            temporary_path.parent.mkdir()
            yield temporary_path
            if path.is_dir() and temporary_path.is_dir():
                path.rename(backup_path)
            temporary_path.replace(path)
        finally:
            if backup_path.exists() and not path.exists():
                backup_path.rename(path)
            shutil.rmtree(staging_directory)
    except OSError as error:
        raise UsageError(t"Cannot write {path}: {error.strerror or error}.") from error
