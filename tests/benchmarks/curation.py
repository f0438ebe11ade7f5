"""Queries beside `lu` and NLTK, and curation on a small log and on one ten times as long."""

import csv
import shutil
import subprocess
import sys
import time
from functools import partial
from itertools import count

import psycopg
from sqlalchemy import make_url

import resource_db
from tests.benchmarks.harness import Timing

QUERIES = [
    ("valence", "say.v"),
    ("sentences", "--pattern", "Donor.NP.Ext Theme.NP.Obj", "--limit", "0"),
    ("sentences", "--pattern", "*.PP[despite]"),
    ("search", "money"),
    ("search", "admix", "--kind", "sentence"),
    ("search", "the", "--kind", "sentence"),
    ("relations", "Event"),
    ("relations", "--format", "dot"),
]
NLTK_SCAN = r"""
import re
from nltk.corpus import framenet
holds = re.compile(r"\bmoney\b", re.IGNORECASE).search
for sentence in framenet.sents():
    if holds(sentence.text):
        print(sentence.text)
"""
TOP_CANDIDATES_QUERY = """
SELECT frame, lemma, pos FROM candidates WHERE rank <= 20
EXCEPT SELECT frame, lemma, pos FROM lexical_units ORDER BY lemma, pos, frame
"""
CURATOR_SCRIPT = """
import sys, time, resource_db
with resource_db.open(sys.argv[1]) as db:
    for at in range(200):
        start = time.perf_counter()
        db.reject("Giving", f"{sys.argv[2]}x{at}.v", curator=sys.argv[2])
        print(time.perf_counter() - start)
        time.sleep(float(sys.argv[3]))
"""


def run_benchmarks(bench):
    scan = bench.time_nltk(NLTK_SCAN)
    timing = bench.time_command("search", "money", "--kind", "sentence", "--limit", "0", runs=5)
    bench.print_row("`search money`, every sentence", timing, "NLTK's scan", scan, min_speedup=100)
    for engine, location in ("SQLite", bench.db), ("PostgreSQL", bench.postgresql_db):
        lu = bench.time_command("lu", "kill.v", db=location, runs=3)
        for query in QUERIES:
            timing = bench.time_command(*query, db=location, runs=3 if bench.large else 2)
            bench.print_row(f"`{' '.join(query)}`, {engine}", timing, "`lu`", lu, max_ratio=2)
        with resource_db.open(location) as db:
            timing = bench.time_call(partial(db.search, "money", "sentence"))
            bench.print_row(
                f'`db.search("money")`, {engine}', timing, "NLTK's scan", scan, min_speedup=100
            )
            bench.print_row(
                f'`db.valence("say.v")`, {engine}', bench.time_call(partial(db.valence, "say.v"))
            )
        if engine == "SQLite" or bench.large:
            time_curation(bench, engine, create_writable_copy(bench, location), lu)


def create_writable_copy(bench, location):
    if location == bench.db:
        return shutil.copy(location, bench.temp_directory / "curated.db")
    with psycopg.connect(bench.server.url("postgres"), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE curated TEMPLATE {make_url(location).database}")
    return bench.server.url("curated")


def time_curation(bench, engine, location, lu):
    command, sheet = partial(bench.time_command, db=location), bench.temp_directory / "sheet.csv"
    with resource_db.open(location) as db:
        top_candidates = db.sql(TOP_CANDIDATES_QUERY, 20_000).rows
        for size, curator in (2000, "first"), (20_000, "second"):
            with sheet.open("w", newline="", encoding="utf-8") as stream:
                verdicts = (
                    [*row, "no" if index % 3 else "yes"]
                    for index, row in enumerate(top_candidates[:size])
                )
                csv.writer(stream).writerows([["frame", "lemma", "pos", "verdict"], *verdicts])
            condition = f"{size:,} decided words, {engine}"
            timing = command("import", "decisions", sheet, "--curator", curator)
            bench.print_row(f"`import decisions`, {condition}", timing)
            for arguments in [
                ("accept", "Killing", f"w{size}.v"),
                ("undo",),
                ("history",),
                ("lu", "kill.v"),
                ("valence", "say.v"),
                ("search", "money"),
            ]:
                timing = command(*arguments)
                bench.print_row(
                    f"`{arguments[0]}`, {condition}", timing, "`lu`, no log", lu, max_ratio=2
                )
            for name in "agreement", "reconcile":
                bench.print_row(f"`{name}`, {condition}", command(name))
            timing = command("export", "decisions", "log.csv", "--force")
            bench.print_row(f"`export decisions`, {condition}", timing)
            words = (f"w{size}x{index}.v" for index in count())
            timing = bench.time_call(lambda words=words: db.accept("Killing", next(words)), 20)
            bench.print_row(f"`db.accept`, {condition}", timing)
            bench.print_row(
                f"A key of `review`, {condition}", bench.time_call(partial(run_review_step, db), 9)
            )
    if bench.large:
        time_concurrent_curators(bench, engine, location)


def run_review_step(db):
    """What `review` does between a key and the next screen."""
    (candidate,) = db.propose("Self_motion", 1)
    db.examples("Self_motion", candidate.word, 3)
    db.reject("Self_motion", candidate.word)


def time_concurrent_curators(bench, engine, location):
    """Eight curators decide while FrameNet 1.5 is imported. Their pauses make them last as long."""
    start, release = time.perf_counter(), bench.data / "corpora" / "framenet_v15"
    curators = [
        subprocess.Popen(
            [sys.executable, "-c", CURATOR_SCRIPT, str(location), f"c{number}", "0.1"],
            stdout=subprocess.PIPE,
        )
        for number in range(8)
    ]
    bench.time_command("import", "framenet", release, db=location)
    latencies = sorted(
        float(line) for process in curators for line in process.communicate()[0].split()
    )
    total_timing = Timing(time.perf_counter() - start)
    with resource_db.open(location) as db:
        assert [len(db.history(curator=f"c{number}")) for number in range(8)] == [200] * 8
    bench.print_row(f"Eight curators' 1,600 decisions and an import, {engine}", total_timing)
    bench.print_row(f"The median of those decisions, {engine}", Timing(latencies[800]))
    bench.print_row(f"The slowest of them, {engine}", Timing(latencies[-1]))
    timing = bench.time_command("diff", "framenet_v15", "framenet_v17", db=location)
    bench.print_row(f"`diff` of 1.5 and 1.7, {engine}", timing)
