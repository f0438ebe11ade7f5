"""Process and thread pools, and control of the garbage collector."""

import gc
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import loky

from .errors import UsageError
from .interrupts import defer_interrupts

MAX_WORKERS = 8  # with more, the process that stores the results is the bottleneck
MAX_THREADS = 8


def map_in_processes[T](
    function: Callable[..., T], tasks: Iterable[tuple[Any, ...]], use_processes: bool = True
) -> Iterator[T]:
    """Yield `function(*task)` for each of `tasks` in order, with bounded buffering.

    If `use_processes` is false, the tasks run in this process. Unlike multiprocessing, loky neither
    forks a threaded process nor re-executes the user's script.
    """
    worker_count = min(loky.cpu_count(), MAX_WORKERS)
    if not use_processes or worker_count == 1:
        yield from (function(*task) for task in tasks)
        return
    pool = loky.ProcessPoolExecutor(worker_count, initializer=_initialize_worker)
    try:
        pending: deque[Future[T]] = deque()
        for task in tasks:
            with defer_interrupts(), _block_sigint():
                pending.append(pool.submit(function, *task))
            if len(pending) > 2 * worker_count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except loky.BrokenProcessPool as error:
        raise UsageError(
            "A worker process was killed, most likely because the system ran out of memory."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _block_sigint() -> Iterator[None]:
    """Block SIGINT. Child processes inherit the mask, which protects their startup."""
    if sys.platform == "win32":
        yield
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _initialize_worker() -> None:
    # The parent handles SIGINT. The thread ends the worker if the parent is killed.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=[os.getppid()], daemon=True).start()


def _exit_with_parent(parent_pid: int) -> None:
    while os.getppid() == parent_pid:
        time.sleep(1)
    os._exit(1)


@contextmanager
def pause_garbage_collection() -> Iterator[None]:
    """Disable the cycle collector, which would repeatedly scan millions of new acyclic rows.

    The setting is process-wide, so only the main thread changes it: in a server's request
    threads and in background jobs this does nothing.
    """
    if threading.current_thread() is not threading.main_thread() or not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def map_in_threads[T](function: Callable[[Any], T], tasks: Sequence[Any]) -> Iterator[T]:
    """Yield `function(task)` for each of `tasks`, computed in a thread pool.

    Results are in task order, so floating-point sums of them do not depend on the core count.
    """
    thread_count = min(loky.cpu_count(), MAX_THREADS)
    with ThreadPoolExecutor(thread_count) as pool:
        yield from pool.map(function, tasks, buffersize=4 * thread_count)
