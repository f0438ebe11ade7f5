"""Selection of the reader for a FrameNet release."""

from contextlib import AbstractContextManager
from pathlib import Path

from .berkeley_reader import BerkeleyReader
from .release_reader import ReleaseReader

RELEASE_READERS: list[type[ReleaseReader]] = [BerkeleyReader]
"""The supported formats, most specific first."""


def open_release(path: Path) -> AbstractContextManager[ReleaseReader]:
    """Open the release at `path` with the first reader that accepts it.

    If none does, Berkeley's reader is used, whose error says what a release must contain.
    """
    matching_readers = (reader for reader in RELEASE_READERS if reader.can_read(path))
    return next(matching_readers, BerkeleyReader).open(path)
