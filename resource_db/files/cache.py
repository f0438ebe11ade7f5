"""Derived files in the user's cache: keyed by content, and safe to delete at any time."""

import hashlib
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from ..errors import FramelexError

MAX_AGE_SECONDS = 30 * 86_400
FINGERPRINT_SUFFIX = ".fingerprint"
SAMPLE_COUNT = 256
SAMPLE_BYTES = 16_384


def compute_digest(*values: object) -> str:
    """Return the hexadecimal SHA-256 of the string forms of `values`."""
    return hashlib.sha256("\n".join(map(str, values)).encode()).hexdigest()


def get_cache_directory() -> Path:
    return user_cache_path("framelex")


def get_cache_path(name: str) -> Path:
    return get_cache_directory() / "derived" / name


def load_or_compute[T](
    name: str,
    read: Callable[[Path], T],
    compute: Callable[[], T],
    write: Callable[[Path, T], object],
) -> T:
    """Return `read(path)` for the cache file `name`, or `compute()` if it is missing or corrupt.

    A computed value is saved with `write(path, value)`. A failure to save it is ignored.
    """
    path = get_cache_path(name)
    fingerprint_path = _get_fingerprint_path(path)
    with suppress(OSError, ValueError, EOFError):
        if fingerprint_path.read_bytes() == _compute_fingerprint(path):
            value = read(path)
            with suppress(OSError):
                fingerprint_path.touch()
            return value
    from .streams import write_atomically

    value = compute()
    with suppress(OSError, FramelexError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with write_atomically(path, force=True) as temporary_path:
            write(temporary_path, value)
            fingerprint = _compute_fingerprint(temporary_path)
        fingerprint_path.write_bytes(fingerprint)
        _delete_unused_files(path.parent)
    return value


def _get_fingerprint_path(path: Path) -> Path:
    return path.with_name(path.name + FINGERPRINT_SUFFIX)


def _compute_fingerprint(path: Path) -> bytes:
    """Return the size, modification time and CRC of `path`, reading about 4 MiB at most.

    The time reveals any write. The CRC reveals blocks lost in a crash: it covers a small file
    whole and evenly spaced samples of a large one, which look-ups only memory-map.
    """
    status = path.stat()
    crc = 0
    stride = max(status.st_size // SAMPLE_COUNT, SAMPLE_BYTES)
    offsets = [*range(0, status.st_size, stride), max(status.st_size - SAMPLE_BYTES, 0)]
    with path.open("rb") as stream:
        for offset in offsets:
            stream.seek(offset)
            crc = zlib.crc32(stream.read(SAMPLE_BYTES), crc)
    return f"{status.st_size} {status.st_mtime_ns} {crc}".encode()


def _delete_unused_files(directory: Path) -> None:
    """Delete the files last used over MAX_AGE_SECONDS ago. Reads touch the fingerprint file."""
    cutoff_time = time.time() - MAX_AGE_SECONDS
    for path in directory.iterdir():
        pair = (file for file in (path, _get_fingerprint_path(path)) if file.is_file())
        if path.is_file() and max(file.stat().st_mtime for file in pair) < cutoff_time:
            path.unlink()
