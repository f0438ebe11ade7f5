"""The errors that Framelex raises. Each message gives the cause and any remedy."""

from collections.abc import Iterable
from string.templatelib import Template
from typing import Self

from .messages import Message, Remedy, ShellCommand

MAX_SUGGESTIONS = 3
MIN_SUGGESTION_SCORE = 60
"""The minimum similarity of a suggested name, from 0 to 100."""


class FramelexError(Exception):
    """The base of every error that a user can correct. `message` has its problem and remedies."""

    def __init__(self, problem: str | Template, *remedies: Remedy) -> None:
        self.message = Message(problem, *remedies)
        super().__init__(self.message)


class UsageError(FramelexError):
    """An invalid argument, or an operation that the current state does not allow."""

    @classmethod
    def from_missing_extra(cls, feature: str, alternative: str | Template = "") -> Self:
        """Return the error for a `feature` whose optional dependencies are not installed."""
        install = ShellCommand('pip install ".[full]"')
        remedies = [Remedy(t"In a clone of Framelex, run {install}.")]
        if alternative:
            remedies.append(Remedy(alternative))
        return cls(f"{feature} needs the extra `full`.", *remedies)


class InputError(FramelexError):
    """An input file that is missing, unreadable or malformed."""

    @classmethod
    def from_location(cls, path: object, problem: str | Template, line: int | None = None) -> Self:
        """Return the error for `problem` in the file `path`, at the 1-based `line` if given."""
        return cls(t"{path}, line {line}: {problem}" if line else t"{path}: {problem}")


class NotFoundError(FramelexError):
    """A frame, word, role or resource that the database lacks."""

    suggestions: tuple[str, ...] = ()

    @classmethod
    def from_suggestions(cls, description: str, name: str, existing_names: Iterable[str]) -> Self:
        """Return the error for a missing `name`, suggesting the most similar `existing_names`.

        `description` is the type of the name, such as "frame".
        """
        from rapidfuzz import fuzz, process

        spellings = {spelling.lower(): spelling for spelling in existing_names}
        matches = process.extract_iter(
            name.lower(), list(spellings), scorer=fuzz.ratio, score_cutoff=MIN_SUGGESTION_SCORE
        )
        ranked_matches = sorted((-score, match) for match, score, _ in matches)
        suggestions = tuple(spellings[match] for _, match in ranked_matches[:MAX_SUGGESTIONS])
        hint = f" Did you mean {', '.join(suggestions)}?" if suggestions else ""
        error = cls(f"There is no {description} '{name}'.{hint}")
        error.suggestions = suggestions
        return error


class StoreError(FramelexError):
    """A database that cannot be opened, read or written."""


class CancelledError(FramelexError):
    """A job that was stopped by `CancellableReporter.cancel`."""


class FetchError(FramelexError):
    """A data set or model that could not be downloaded or loaded."""
