"""Reading resources from directories and zip archives."""

import io
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError
from . import limits
from .streams import translate_read_errors


@contextmanager
def open_zip(path: Path, stream: BinaryIO | None = None) -> Iterator[zipfile.ZipFile]:
    """Open a zip or xlsx file within the expansion limit. `stream` is the file, if already open."""
    try:
        with translate_read_errors(path):
            archive = zipfile.ZipFile(stream or path)
            compressed_bytes = stream.seek(0, io.SEEK_END) if stream else path.stat().st_size
        with archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > limits.get_expansion_limit(compressed_bytes):
                raise InputError.from_location(
                    path, f"it expands to {size:,} bytes, which is past the limit"
                )
            yield archive
    except (zipfile.BadZipFile, NotImplementedError, RuntimeError) as error:
        raise InputError.from_location(
            path, f"it cannot be read as a zip archive ({error})"
        ) from error


@contextmanager
def open_resource_directory(path: Path, marker: str, description: str) -> Iterator[Path]:
    """Yield the directory, at or one level below `path`, that matches the glob `marker`.

    A zip archive is extracted to a temporary directory, and errors name its members in place of the
    extracted copies. `description` names the expected resource in errors.
    """
    if not path.exists():
        raise InputError.from_location(path, "no such file or directory")
    if path.is_dir():
        yield _find_marked_directory(path, path, marker, description)
        return
    with tempfile.TemporaryDirectory(prefix="framelex-") as directory:
        with open_zip(path) as archive, translate_read_errors(path):
            archive.extractall(directory)  # zipfile strips drives and `..` from names
        try:
            yield _find_marked_directory(Path(directory), path, marker, description)
        except InputError as error:
            raise InputError(str(error).replace(directory, str(path))) from error


def _find_marked_directory(root: Path, display_path: Path, marker: str, description: str) -> Path:
    if any(root.glob(marker)):
        return root
    matches = [directory for directory in sorted(root.iterdir()) if any(directory.glob(marker))]
    matches = [directory for directory in matches if directory.name != "__MACOSX"]
    if not matches:
        raise InputError.from_location(
            display_path, f"this is not {description}: it has no {marker}"
        )
    if len(matches) > 1:
        names = ", ".join(directory.name for directory in matches)
        raise InputError.from_location(
            display_path, f"it holds more than one ({names}); name the one to read"
        )
    return matches[0]
