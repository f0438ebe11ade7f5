"""Role scoring beside TiMBL, on the same memory."""

import random
import shutil
from functools import partial

import resource_db
from resource_db import Scoring
from tests.benchmarks.harness import Timing
from tests.samples.roles import write_rows, write_triples

PAIRS, TIMBL_PAIRS, JUDGED_PAIRS = 20_000, 200, 1000
DD, PLAIN = ("--model", "dd"), "--no-language-models"


class Workload:
    """One database's memory, pairs drawn from its words, and TiMBL's times on them."""

    def __init__(self, bench, db, name):
        self.bench, self.db, self.directory = bench, db, bench.temp_directory / f"roles-{name}"
        self.directory.mkdir()
        with resource_db.open(db) as database:
            self.exemplars = database.exemplars()
            database.export_exemplars(self.directory / "memory.timbl")
        self.title = f"{len(self.exemplars):,} exemplars"
        self.timbl_one, self._timbl_batch = self._time_timbl(1), self._time_timbl(TIMBL_PAIRS)

    def sample_pairs(self, count):
        """Return `count` random pairs, of words as frequent as in the memory."""
        sample_exemplars = partial(random.Random(count).choices, self.exemplars, k=count)
        return [
            (first.verb, second.noun)
            for first, second in zip(sample_exemplars(), sample_exemplars(), strict=True)
        ]

    def write_pairs(self, count, *roles):
        rows = [(*pair, role) for pair in self.sample_pairs(count) for role in roles or [""]]
        quoted = ([f'"{cell.replace(chr(34), "")}"' for cell in row] for row in rows)
        return write_rows(self.directory / f"{count}{''.join(roles)}.csv", "verb,noun,role", quoted)

    def _time_timbl(self, count):
        lines = (
            " ".join(word.replace(" ", "_") for word in pair) + " A0\n"
            for pair in self.sample_pairs(count)
        )
        (self.directory / "test").write_text("".join(lines), encoding="utf-8")
        memory, test, output_path = (
            self.directory / name for name in ("memory.timbl", "test", "out")
        )
        options = ["-F", "Columns", "-k", "5", "-d", "ED:12", "+v", "db"]
        return self.bench.time_process(
            "timbl", "-f", memory, "-t", test, "-o", output_path, *options
        )

    def estimate_timbl_time(self, count):
        """Extrapolate TiMBL's time for `count` pairs from its start-up and its rate."""
        seconds_per_pair = (self._timbl_batch.seconds - self.timbl_one.seconds) / (TIMBL_PAIRS - 1)
        return Timing(self.timbl_one.seconds + seconds_per_pair * (count - 1))

    def score(self, file, *options, db=None):
        arguments = "score", "--input", file, "--format", "csv", *options
        return self.bench.time_command(*arguments, db=db or self.db)

    def print_timbl_row(self, label, count, timing, min_speedup):
        peer = "TiMBL, extrapolated", self.estimate_timbl_time(count)
        self.bench.print_row(f"{label}, {count:,} pairs, {self.title}", timing, *peer, min_speedup)


def run_benchmarks(bench):
    quick = Workload(bench, bench.db, "quick")
    workloads = [quick, Workload(bench, bench.full_db, "full")] if bench.full_db else [quick]
    for workload in workloads:
        _time_against_timbl(bench, workload)
    _time_commands(bench, quick)
    if bench.large:
        _time_scaling(bench, quick)
        if bench.full_db:
            _time_language_models(bench, workloads[1])


def _time_against_timbl(bench, workload):
    one_pair_timing = bench.time_command("score", "arrest", "cop", *DD, db=workload.db, runs=5)
    bench.print_row(
        f"`score` with `dd`, one pair, {workload.title}",
        one_pair_timing,
        "TiMBL",
        workload.timbl_one,
        1,
    )
    file = workload.write_pairs(PAIRS)
    workload.print_timbl_row("`dd`", PAIRS, workload.score(file, *DD), 100)
    bench.time_command("score", "arrest", "cop", PLAIN, db=workload.db)  # fills the spaces' cache
    workload.print_timbl_row(
        "`best` without language models", PAIRS, workload.score(file, PLAIN), 20
    )


def _time_commands(bench, workload):
    for command in [
        "score arrest cop",
        "score arrest cop --explain",
        "score kill poison --frame Killing",
        "fillers arrest agent",
        "ambiguity judge sentenced",
        "exemplars --verb arrest",
        *(f"score arrest cop --model {model}" for model in ("pado06", "pado07", "resnik")),
        "export exemplars exemplars.csv --force",
    ]:
        bench.print_row(f"`{command}`", bench.time_command(*command.split()))
    rated = [
        (*pair, "A1", 1 + index % 7)
        for index, pair in enumerate(workload.sample_pairs(400))
        if pair[1].isalpha()
    ]
    ratings = write_rows(workload.directory / "ratings.csv", "verb,noun,role,rating", rated)
    bench.print_row(
        "`evaluate fit`, every model, 400 ratings", bench.time_command("evaluate", "fit", ratings)
    )
    timing = workload.score(workload.write_pairs(PAIRS), *DD, db=bench.postgresql_db)
    workload.print_timbl_row("`dd` on PostgreSQL", PAIRS, timing, None)
    for engine, location in ("SQLite", bench.db), ("PostgreSQL", bench.postgresql_db):
        with resource_db.open(location) as db:
            for model in "dd", "best":
                timing = bench.time_call(partial(db.score, "arrest", "cop", scoring=Scoring(model)))
                bench.print_row(f"`db.score` with `{model}`, {engine}", timing)
    empty_path = workload.directory / "empty.db"
    bench.time_command("init", db=empty_path)
    for kind, path in [
        ("propbank", bench.data / "corpora" / "propbank"),
        ("triples", bench.temp_directory / "exemplars.csv"),
    ]:
        bench.print_row(f"`import {kind}`", bench.time_command("import", kind, path, db=empty_path))


def _time_scaling(bench, workload):
    sample_exemplars = partial(
        random.Random(0).choices, workload.exemplars, k=9 * len(workload.exemplars)
    )
    triples = [
        (first.verb, first.role, second.noun, 1)
        for first, second in zip(sample_exemplars(), sample_exemplars(), strict=True)
        if second.noun.isalpha()
    ]
    large_path = shutil.copy(workload.db, workload.directory / "large.db")
    triples_path = write_triples(workload.directory / "more.csv", triples)
    bench.print_row(
        f"`import triples`, {len(triples):,} rows",
        bench.time_command("import", "triples", triples_path, db=large_path),
    )
    file = workload.write_pairs(PAIRS)
    small_timing, timing = workload.score(file, *DD), workload.score(file, *DD, db=large_path)
    bench.print_row(
        "`dd`, ten times the memory", timing, workload.title, small_timing, max_ratio=10
    )
    bench.print_row(
        "`dd`, a million pairs (under 2,000 MB)",
        workload.score(workload.write_pairs(50 * PAIRS), *DD),
    )


def _time_language_models(bench, workload):
    db = shutil.copy(workload.db, workload.directory / "judged.db")
    file = workload.write_pairs(JUDGED_PAIRS, "A0", "A1")
    label = "`best` with language models"
    workload.print_timbl_row(
        f"{label}, agent and patient", JUDGED_PAIRS, workload.score(file, db=db), 1
    )
    workload.print_timbl_row(
        f"{label}, the same again", JUDGED_PAIRS, workload.score(file, db=db), 20
    )
    count = JUDGED_PAIRS // 2
    workload.print_timbl_row(
        f"{label}, five roles", count, workload.score(workload.write_pairs(count), db=db), 1
    )
    for when in "new", "scored before":
        bench.print_row(
            f"{label}, one pair, {when}", bench.time_command("score", "tickle", "yak", db=db)
        )
