"""Times whole processes beside their peers, and prints each ratio as a Markdown row."""

import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import psutil

import resource_db
from tests import gensim_peer
from tests.postgresql import Server

NLTK = "import nltk; nltk.data.path[:] = [{data!r}]\n"
NLTK_LOOKUP = r"""
from nltk.corpus import framenet
print([(lu.frame.name, lu.definition) for lu in framenet.lus(r"^kill\.v$")])
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float | None = None
    """The peak resident memory of the process and its children together."""

    def __str__(self):
        memory = f", {self.megabytes:,.0f} MB" if self.megabytes else ""
        return (
            f"{self.seconds:.3g} s{memory}"
            if self.seconds < 100
            else f"{self.seconds:.0f} s{memory}"
        )


def _measure_resident_bytes(process):
    try:
        return sum(
            member.memory_info().rss for member in [process, *process.children(recursive=True)]
        )
    except psutil.Error:
        return 0


def _time_command(command, cwd):
    with tempfile.TemporaryFile() as errors, ThreadPoolExecutor(1) as pool:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, cwd=cwd)
        monitored_process = psutil.Process(process.pid)
        exit_future = pool.submit(lambda: (process.wait(), time.perf_counter()))
        while not wait([exit_future], 0.02 if time.perf_counter() - start < 1 else 0.1).done:
            peak = max(peak, _measure_resident_bytes(monitored_process))
        status, end = exit_future.result()
        if status:
            errors.seek(0)
            raise RuntimeError(f"{command} failed: {errors.read().decode()[-2000:]}")
    return Timing(end - start, peak / 1e6)


class Bench:
    """`db` is a database as `quickstart` leaves it, and `full_db` one after `--full`, or None.

    Benchmarks write only under `temp_directory`. `large` adds the slow cases.
    """

    def __init__(self, temp_directory, db, full_db=None, large=False):
        self.temp_directory, self.db, self.full_db, self.large = (
            Path(temp_directory),
            db,
            full_db,
            large,
        )
        self.data = resource_db.fetch("nltk_data")

    def time_process(self, *command, runs=1):
        """Return the median time of `command`. If `runs` is above 1, a warm-up run comes first."""
        command = [str(part) for part in command]
        timings = [_time_command(command, self.temp_directory) for _ in range(runs + (runs > 1))][
            -runs:
        ]
        peak = max(timing.megabytes for timing in timings)
        return Timing(statistics.median(timing.seconds for timing in timings), peak)

    def time_command(self, *arguments, db=None, runs=1):
        program = Path(sys.executable).with_name("framelex")
        return self.time_process(program, "--db", db or self.db, *arguments, runs=runs)

    def time_python(self, code, runs=1):
        return self.time_process(sys.executable, "-c", code, runs=runs)

    def time_gensim(self, code, runs=1):
        return self.time_process(gensim_peer.PYTHON, "-c", code, runs=runs)

    def time_nltk(self, code, runs=1):
        return self.time_python(NLTK.format(data=str(self.data)) + code, runs)

    def time_call(self, function, runs=5):
        """Return the median time of `runs` calls of `function` in this process."""
        return Timing(statistics.median(timeit.repeat(function, number=1, repeat=runs)))

    @cached_property
    def nltk_lookup(self):
        return self.time_nltk(NLTK_LOOKUP, runs=3)

    @cached_property
    def lu(self):
        return self.time_command("lu", "kill.v", runs=7)

    @cached_property
    def server(self):
        return Server(durable=True)

    @cached_property
    def postgresql_db(self):
        """A copy of `db` on PostgreSQL."""
        url = self.server.create_database()
        self.print_row("`copy` to PostgreSQL", self.time_command("copy", url))
        return url

    def print_row(self, label, timing, peer_name="", peer=None, min_speedup=None, max_ratio=None):
        """Print `timing` beside `peer`, with a target of `min_speedup` or of `max_ratio`."""
        ratio = target = ""
        if peer:
            time_ratio = timing.seconds / peer.seconds
            ratio = f"{time_ratio:.2f}x its time" if max_ratio else f"{1 / time_ratio:,.1f}x faster"
            peer_name = f"{peer_name}: {peer}"
            if min_speedup or max_ratio:
                target = f"at most {max_ratio:g}x" if max_ratio else f"{min_speedup:g}x"
                target += "" if time_ratio <= (max_ratio or 1 / min_speedup) else ", **missed**"
        print(f"| {label} | {timing} | {peer_name} | {ratio} | {target} |", flush=True)

    def close(self):
        if "server" in vars(self):
            self.server.close()
