"""Notes and progress indicators, written to standard error."""

import re
import sys
import time
from collections.abc import Generator, Iterable, Sized
from typing import Any

from resource_db import Reporter

FIRST_LOG_DELAY_SECONDS = 0.3
LOG_INTERVAL_SECONDS = 10
# C0 and C1 controls except tab and newline, and the overrides of text direction.
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e]")


def escape_controls(text: str) -> str:
    """Return `text` with each terminal control character replaced by a backslash escape."""
    return _CONTROL_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def print_note(text: str) -> None:
    """Write `text` to standard error, after flushing standard output to keep their order."""
    sys.stdout.flush()
    print(escape_controls(text), file=sys.stderr)


class TerminalReporter(Reporter):
    """Shows a progress bar on a terminal, and periodic log lines when redirected."""

    def __init__(self) -> None:
        self._trackers: list[Generator[Any]] = []

    def note(self, text: str) -> None:
        print_note(text)

    def track[T](self, steps: Iterable[T], task: str, total: int | None = None) -> Iterable[T]:
        if total is None and isinstance(steps, Sized):
            total = len(steps)
        track_steps = _track_with_bar if sys.stderr.isatty() else _track_with_log
        tracker = track_steps(steps, task, total)
        self._trackers.append(tracker)
        return tracker

    def close(self) -> None:
        """Remove the progress bars of tasks that an exception interrupted."""
        for tracker in self._trackers:
            tracker.close()


def _track_with_bar[T](steps: Iterable[T], task: str, total: int | None) -> Generator[T]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        yield from bar.track(steps, total, description=escape(escape_controls(task)))


def _track_with_log[T](steps: Iterable[T], task: str, total: int | None) -> Generator[T]:
    next_log_time = time.monotonic() + FIRST_LOG_DELAY_SECONDS
    for completed_count, step in enumerate(steps):
        if time.monotonic() > next_log_time:
            progress = f"{completed_count / total:.0%}" if total else f"{completed_count:,}"
            print_note(f"{task}: {progress}")
            next_log_time = time.monotonic() + LOG_INTERVAL_SECONDS
        yield step
