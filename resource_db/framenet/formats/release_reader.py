"""The interface between the importer and the file formats of FrameNet releases."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol

from ...progress import Reporter
from ..records import Document, Lexicon, ReleaseSentence


class SentenceGroup(NamedTuple):
    """The sentences of a full-text `document` or, if that is None, some exemplar sentences."""

    document: Document | None
    sentences: Iterable[ReleaseSentence]


type SentenceTask = Callable[[], Iterable[SentenceGroup]]
"""A picklable function that reads part of a release's sentences, possibly in a worker process."""


class ReleaseReader(Protocol):
    """A reader of one release. It raises `InputError` on malformed input, and has no database."""

    @classmethod
    def can_read(cls, path: Path) -> bool:
        """Return whether the file or directory at `path` appears to be in this format."""

    @classmethod
    def open(cls, path: Path) -> AbstractContextManager[ReleaseReader]:
        """Return a context manager that yields a reader of the release at `path`."""

    def list_source_files(self) -> list[Path]:
        """Return the files that the release's checksum covers, in a stable order."""

    def read_version(self) -> str:
        """Return the release number, or an empty string if it is unknown."""

    def read_licence(self, language: str) -> str:
        """Return the terms of the release in `language`, or an empty string if they are unknown."""

    def read_lexicon(self, reporter: Reporter) -> Lexicon:
        """Return the frames, semantic types and relations. Documents come with their sentences."""

    def list_sentence_tasks(self) -> list[SentenceTask]:
        """Return the tasks that read all sentences, with those of full-text documents first."""
