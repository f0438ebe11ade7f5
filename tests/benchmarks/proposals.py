"""Proposing, assigning and training, as whole processes and as calls."""

import random
import shutil
from functools import partial

import resource_db
from tests.benchmarks.harness import Timing

RANKED = "SELECT lemma || '.' || pos FROM assessment ORDER BY 1"
IN_THESAURUS = "SELECT lemma || '.' || pos FROM neighbors WHERE rank = 1 ORDER BY 1"


def run_benchmarks(bench):
    for command in "propose Killing", "propose Self_motion --format json", "assign zap.v":
        timing = bench.time_command(*command.split(), runs=7)
        bench.print_row(f"`{command}`", timing, "`lu`", bench.lu, max_ratio=2)
    timing = bench.time_command("propose", "Killing", db=bench.postgresql_db, runs=5)
    bench.print_row("`propose Killing`, PostgreSQL", timing)
    bench.print_row(
        "`propose --all --limit 20`", bench.time_command("propose", "--all", "--limit", 20)
    )
    bench.print_row(
        "`export candidates`, CSV", bench.time_command("export", "candidates", "all.csv")
    )
    bench.print_row(
        "`propose --seeds`", bench.time_command("propose", "--seeds", "fry.v,boil.v,roast.v")
    )
    _time_assign(bench)
    _time_calls(bench)
    if bench.large:
        copy_path = shutil.copy(bench.db, bench.temp_directory / "training.db")
        bench.time_command("accept", "Killing", "strangle.v", db=copy_path)
        bench.print_row("`train`", bench.time_command("train", db=copy_path))
        bench.print_row("`evaluate induction`", bench.time_command("evaluate", "induction"))
        copy_path.unlink()


def _time_assign(bench):
    ten_lookups = Timing(10 * bench.nltk_lookup.seconds)
    cases = [(10_000, RANKED, "stored"), (10_000, IN_THESAURUS, "thesaurus")]
    for count, query, kind in cases + [(50_000, RANKED, "stored")] * bench.large:
        with resource_db.open(bench.db) as db:
            words = random.Random(0).sample([word for (word,) in db.sql(query).rows], count)
        (bench.temp_directory / "words.txt").write_text("\n".join(words), encoding="utf-8")
        timing = bench.time_command("assign", "--input", "words.txt", "--format", "json")
        label = f"`assign` of {count:,} {kind} words, JSON"
        bench.print_row(label, timing, "ten NLTK look-ups", ten_lookups, max_ratio=count / 10_000)


def _time_calls(bench):
    for engine, location in ("SQLite", bench.db), ("PostgreSQL", bench.postgresql_db):
        with resource_db.open(location) as db:
            for name, argument in ("propose", "Killing"), ("assign", "zap.v"):
                timing = bench.time_call(partial(getattr(db, name), argument, 20))
                bench.print_row(f'`db.{name}("{argument}", 20)`, {engine}', timing)
