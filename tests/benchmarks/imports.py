"""Importing FrameNet 1.7 and Lin's thesaurus, on both engines."""

from functools import cache

DATA_DIRECTORIES = {"framenet": "framenet_v17", "thesaurus": "lin_thesaurus"}
LXML_PARSE = """
from pathlib import Path
from lxml import etree
root = Path({root!r})
for folder in "frame", "lu", "fulltext":
    for path in (root / folder).glob("*.xml"):
        etree.parse(path)
etree.parse(root / "frRelation.xml"), etree.parse(root / "semTypes.xml")
"""
NLTK_NEIGHBORS = """
from nltk.corpus import lin_thesaurus
print(sorted(lin_thesaurus.scored_synonyms("kill", "simV.lsp"), key=lambda pair: -pair[1])[:20])
"""


@cache
def time_lxml_parse(bench):
    return bench.time_python(
        LXML_PARSE.format(root=str(bench.data / "corpora" / "framenet_v17")), runs=2
    )


@cache
def time_nltk_thesaurus(bench):
    return bench.time_nltk(NLTK_NEIGHBORS, runs=2)


@cache
def time_import(bench, kind, db=None):
    """Time the import of the real data of `kind`, by default into a new SQLite file."""
    db = db or bench.temp_directory / f"imported-{kind}.db"
    bench.time_command("init", db=db)
    return bench.time_command(
        "import", kind, bench.data / "corpora" / DATA_DIRECTORIES[kind], db=db
    )


def run_benchmarks(bench):
    for kind, peer_name, peer, max_ratio in [
        ("framenet", "lxml parse", time_lxml_parse(bench), 4),
        ("thesaurus", "NLTK loading it", time_nltk_thesaurus(bench), 3),
    ]:
        timing = time_import(bench, kind)
        bench.print_row(f"`import {kind}`", timing, peer_name, peer, max_ratio=max_ratio)
        postgresql_timing = time_import(bench, kind, bench.server.create_database())
        bench.print_row(
            f"`import {kind}`, PostgreSQL", postgresql_timing, "SQLite", timing, max_ratio=3
        )
