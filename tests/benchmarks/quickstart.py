"""Times `quickstart`, whose database the other benchmarks then use."""

from tests.benchmarks.imports import time_lxml_parse


def run_benchmarks(bench):
    bench.db = bench.temp_directory / "framelex.db"
    timing = bench.time_command("quickstart")
    bench.print_row(
        "`quickstart`, data fetched", timing, "lxml parse", time_lxml_parse(bench), max_ratio=50
    )
