"""Progress reporting and cancellation of long-running work."""

import threading
from collections.abc import Iterable, Iterator, Sized

from .errors import CancelledError


class Reporter:
    """Receives notes and progress. This base class discards them."""

    def note(self, text: str) -> None:
        """Report `text`, which is not part of the result. It may be a structured `Message`."""

    def track[T](self, steps: Iterable[T], task: str, total: int | None = None) -> Iterable[T]:
        """Yield the items of `steps`, reporting progress out of `total` under the label `task`."""
        return steps


class CancellableReporter(Reporter):
    """Forwards notes and progress to `reporter`, and lets another thread cancel the job."""

    def __init__(self, reporter: Reporter | None = None) -> None:
        self._reporter = reporter or Reporter()
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        """Make the job raise CancelledError at its next step. An unfinished import is undone."""
        self._cancelled.set()

    def note(self, text: str) -> None:
        self._reporter.note(text)

    def track[T](self, steps: Iterable[T], task: str, total: int | None = None) -> Iterator[T]:
        if total is None and isinstance(steps, Sized):
            total = len(steps)
        self._raise_if_cancelled(task)
        for step in self._reporter.track(steps, task, total):
            yield step
            self._raise_if_cancelled(task)

    def _raise_if_cancelled(self, task: str) -> None:
        if self._cancelled.is_set():
            raise CancelledError(f"The task '{task}' was cancelled.")
