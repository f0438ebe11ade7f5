"""Deferring SIGINT during critical sections."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def defer_interrupts() -> Iterator[None]:
    """Delay a SIGINT until exit. A second one is delivered at once, in case of a hang."""
    previous_handler = signal.getsignal(signal.SIGINT)
    if not callable(previous_handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    is_pending = False

    def record_interrupt(*_: object) -> None:
        nonlocal is_pending
        is_pending = True
        signal.signal(signal.SIGINT, previous_handler)

    try:
        signal.signal(signal.SIGINT, record_interrupt)
        yield
    finally:
        signal.signal(signal.SIGINT, previous_handler)
        if is_pending:
            signal.raise_signal(signal.SIGINT)
