"""Exporting the whole of FrameNet 1.7, and backing its database up."""

import shutil

from tests.benchmarks.imports import time_import


def run_benchmarks(bench):
    peer, output_directory = time_import(bench, "framenet"), bench.temp_directory / "exports"
    output_directory.mkdir()
    for kind in "framenet", "conll", "ontolex":
        timing = bench.time_command("export", kind, output_directory / kind)
        max_ratio = 2 if kind == "framenet" else None
        bench.print_row(f"`export {kind}`", timing, "`import framenet`", peer, max_ratio=max_ratio)
    copy_timing = bench.time_process("cp", bench.db, output_directory / "plain.db")
    bench.print_row(
        "`backup`",
        bench.time_command("backup", output_directory / "backup.db"),
        "`cp`",
        copy_timing,
    )
    shutil.rmtree(output_directory)
