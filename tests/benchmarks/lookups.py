"""Look-ups beside NLTK's, as whole processes and as calls."""

from functools import partial

import resource_db
from tests.benchmarks.imports import time_nltk_thesaurus

NLTK_FRAME = """
from nltk.corpus import framenet
print(framenet.frame("Killing"))
"""
NLTK_SENTENCES = """
from nltk.corpus import framenet
for sentence in framenet.exemplars(frame="Killing", fe="Victim"):
    print(sentence.text, sentence.FE)
"""
FILLER_QUERY = (
    "SELECT head, count(*) FROM fillers WHERE frame = 'Killing' AND fe = 'Victim' GROUP BY head"
)


def run_benchmarks(bench):
    for command, peer, min_speedup in [
        ("lu kill.v", bench.nltk_lookup, 4),
        ("frame Killing", bench.time_nltk(NLTK_FRAME, runs=3), 4),
        (
            "sentences --frame Killing --fe Victim --limit 0",
            bench.time_nltk(NLTK_SENTENCES, runs=3),
            6,
        ),
        ("neighbors kill.v", time_nltk_thesaurus(bench), 12),
    ]:
        bench.print_row(
            f"`{command}`", bench.time_command(*command.split(), runs=7), "NLTK", peer, min_speedup
        )
        timing = bench.time_command(*command.split(), db=bench.postgresql_db, runs=5)
        bench.print_row(f"`{command.split()[0]}`, PostgreSQL", timing, "NLTK", peer)
    bench.print_row(
        "`quickstart` again",
        bench.time_command("quickstart", runs=5),
        "`lu`",
        bench.lu,
        max_ratio=2,
    )
    bench.print_row(
        "`sql` on `fillers`",
        bench.time_command("sql", FILLER_QUERY, runs=5),
        "`lu`",
        bench.lu,
        max_ratio=2,
    )
    for engine, location in ("SQLite", bench.db), ("PostgreSQL", bench.postgresql_db):
        with resource_db.open(location) as db:
            for name, *arguments in [
                ("lu", "run.v"),
                ("frame", "Self_motion"),
                ("sentences", "Killing"),
                ("neighbors", "run.v"),
            ]:
                timing = bench.time_call(partial(getattr(db, name), *arguments))
                bench.print_row(f'`db.{name}("{arguments[0]}")`, {engine}', timing)
