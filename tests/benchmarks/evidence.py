"""`examples`, `gaps` and a new language, beside what an NLTK script makes of each."""

import shutil
from functools import partial

import resource_db

NLTK_CONCORDANCE = """
from nltk.corpus import brown
forms = {"strangle", "strangles", "strangled", "strangling"}
print([" ".join(words) for words in brown.sents() if not forms.isdisjoint(words)])
"""
NLTK_GAPS = """
from collections import Counter
from nltk.corpus import brown, framenet, wordnet
lus = {lu.name for lu in framenet.lus()}
parts = {"NN": "n", "VB": "v", "JJ": "a"}
counts = Counter()
for (form, tag), count in Counter(brown.tagged_words()).items():
    if pos := parts.get(tag[:2]):
        counts[f"{wordnet.morphy(form.lower(), pos) or form.lower()}.{pos}"] += count
print([pair for pair in counts.most_common() if pair[0] not in lus][:20])
"""


def run_benchmarks(bench):
    _time_examples(bench)
    _time_gaps(bench)
    _time_new_language(bench)
    for engine, location in ("SQLite", bench.db), ("PostgreSQL", bench.postgresql_db):
        with resource_db.open(location) as db:
            for method_name, arguments in [
                ("examples", ("Killing", "strangle.v", 5)),
                ("examples", ("Taking", "take.v", 5)),
                ("gaps", ("europarl", 20)),
            ]:
                timing = bench.time_call(partial(getattr(db, method_name), *arguments), runs=3)
                bench.print_row(f"`db.{method_name}{arguments}`, {engine}", timing)


def _time_examples(bench):
    command = "examples Killing strangle.v --corpus brown"
    timing, peer = bench.time_command(*command.split(), runs=3), bench.time_nltk(NLTK_CONCORDANCE)
    bench.print_row(f"`{command}`", timing, "NLTK, unranked", peer, 2)
    commands = ["examples Taking take.v", "propose Killing --sentences 2"]
    for command in commands:
        bench.print_row(f"`{command}`, all corpora", bench.time_command(*command.split(), runs=3))
    timing = bench.time_command(*commands[0].split(), db=bench.postgresql_db)
    bench.print_row(f"`{commands[0]}`, PostgreSQL", timing)
    if bench.large:
        for command in "examples Taking take.v --limit 0", "evaluate examples":
            bench.print_row(f"`{command}`", bench.time_command(*command.split()))


def _time_gaps(bench):
    peer = bench.time_nltk(NLTK_GAPS)
    bench.print_row(
        "`gaps brown`", bench.time_command("gaps", "brown", runs=3), "NLTK, no frames", peer, 2
    )
    bench.print_row(
        "`gaps brown`, PostgreSQL", bench.time_command("gaps", "brown", db=bench.postgresql_db)
    )
    bench.print_row(
        "`gaps brown`, all as JSON", bench.time_command("gaps", "brown", "--format", "json")
    )
    files = sorted((bench.data / "corpora" / "europarl_raw" / "english").glob("ep-*"))
    text = "".join(file.read_text("utf-8", "replace") for file in files)
    for size in 300_000, 3_000_000:
        (bench.temp_directory / "text.txt").write_text(text[:size], encoding="utf-8")
        bench.print_row(
            f"`gaps` of a file of {size / 1e6:g} MB", bench.time_command("gaps", "text.txt")
        )


def _time_new_language(bench):
    copy_path = shutil.copy(bench.db, bench.temp_directory / "dutch.db")
    bench.print_row("`start nl --omw`", bench.time_command("start", "nl", "--omw", db=copy_path))
    time_dutch_command = partial(bench.time_command, "--use", "framenet-nl", db=copy_path)
    for command in "propose Killing", "assign vermoorden.v":
        timing = time_dutch_command(*command.split(), runs=5)
        bench.print_row(f"`{command}`, Dutch", timing, "`lu`", bench.lu, max_ratio=2)
    bench.print_row(
        "`assign` of a Dutch compound that is not stored",
        time_dutch_command("assign", "reuzenmoord.n"),
    )
    bench.print_row(
        "`propose --seeds`, Dutch", time_dutch_command("propose", "--seeds", "bakken.v,koken.v")
    )
    copy_path.unlink()
    if bench.large:
        timing = bench.time_command("start", "nl", "--omw", db=_copy_to_postgresql(bench))
        bench.print_row("`start nl --omw`, PostgreSQL", timing)


def _copy_to_postgresql(bench):
    bench.time_command("copy", url := bench.server.create_database())
    return url
