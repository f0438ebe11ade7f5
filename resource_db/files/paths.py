"""What a path says about its contents."""

from enum import Enum, auto
from pathlib import Path


class PathType(Enum):
    DIRECTORY = auto()
    ZIP = auto()
    FILE = auto()
    """A regular file whose suffix is not .zip."""
    OTHER = auto()
    """A missing path, a pipe or a device."""


def detect_path_type(path: Path) -> PathType:
    """Return the type of the input at `path`. A zip archive is recognized by its suffix."""
    if path.is_dir():
        return PathType.DIRECTORY
    if not path.is_file():
        return PathType.OTHER
    return PathType.ZIP if path.suffix.lower() == ".zip" else PathType.FILE


def resolve_output_format(path: Path, output_format: str | None = None) -> str:
    """Return `output_format`, or else the suffix of `path` without its dot, in lower case."""
    return (output_format or path.suffix.removeprefix(".")).lower()
