"""`make bench`: python -m tests.benchmarks [AREA...] [--db FILE] [--full-db FILE] [--large]."""

import argparse
import tempfile
from contextlib import closing
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import Bench

AREAS = [
    "lookups",
    "imports",
    "spaces",
    "roles",
    "proposals",
    "evidence",
    "annotator",
    "curation",
    "exports",
    "workbench",
]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("areas", nargs="*", help=f"of {', '.join(AREAS)}; all by default")
parser.add_argument("--db", type=lambda path: Path(path).resolve(), help="else quickstart is timed")
parser.add_argument("--full-db", type=lambda path: Path(path).resolve(), help="after --full")
parser.add_argument("--large", action="store_true", help="add the cases that take minutes")
options = parser.parse_args()

with (
    tempfile.TemporaryDirectory(prefix="framelex-bench-") as temp_directory,
    closing(Bench(temp_directory, options.db, options.full_db, options.large)) as bench,
):
    for area in ([] if options.db else ["quickstart"]) + (options.areas or AREAS):
        print(f"\n### {area.capitalize()}\n\n| Work | Framelex | Against | Ratio | Target |")
        print("|---|---|---|---|---|")
        import_module(f"tests.benchmarks.{area}").run_benchmarks(bench)
