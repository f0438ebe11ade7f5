"""The workbench over HTTP: one curator's latencies, and twenty curators at once."""

import random
import statistics
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http import HTTPStatus
from urllib.error import HTTPError
from urllib.parse import quote, urlencode, urlsplit

import psutil
import psycopg

import resource_db
from resource_db.framenet.overlay.records import Choice
from tests.benchmarks.harness import Timing
from tests.web.http_client import PASSWORD, HttpSession, Page, run_server

CURATORS = [f"curator{number}" for number in range(1, 21)]
VERDICTS = "accept", "reject", "reject", "defer"
ROUNDS, DECISIONS_EACH, USUAL_LOG = 25, 15, 1000


class TimedSession(HttpSession):
    """Keeps the seconds of each request, with its redirect, by kind."""

    def __init__(self, url, name):
        super().__init__(url)
        self.name, self.seconds = name, defaultdict(list)
        self.sign_in(name)

    def open(self, kind, path, fields=None):
        start = time.perf_counter()
        markup = self.fetch(path, fields)
        self.seconds[kind].append(time.perf_counter() - start)
        page = Page(markup)
        for part in page.parts:
            self.open(f"part: {part.split('/')[2]}", part)
        return page

    def decide(self, frame, page, verdict):
        fields = {name: page.get_value(name) for name in ("csrf_token", "state_token", "word")}
        verdict = "retract" if page.tree.xpath("//*[@value='retract']") else verdict
        return self.open("decision", f"/review/{frame}", {**fields, "verdict": verdict})


def visit_every_page(session, frame, word, pair):
    """Every kind of page once, with four decisions and an undo."""
    session.open("Home", "/")
    session.open("Search", "/search?" + urlencode({"q": word.rpartition(".")[0]}))
    session.open("Frame", f"/frame/{frame}")
    session.open("Sentences", f"/sentences/{frame}")
    session.open("Word", f"/word/{quote(word)}")
    session.open("Roles", "/roles?" + urlencode({"verb": pair.verb, "noun": pair.noun}))
    page = session.open("Review", f"/review/{frame}")
    for verdict in VERDICTS:
        page = session.decide(frame, page, verdict)
    session.open("Word, of a candidate", f"/word/{quote(page.get_value('word'))}")
    undo_fields = {name: page.get_value(name) for name in ("csrf_token", "state_token", "undone")}
    session.open("undo", "/undo", undo_fields)
    session.open("History", "/history")
    session.open("Conflicts", "/history/conflicts")


def compute_percentile(seconds, percent):
    return Timing(statistics.quantiles(seconds, n=100, method="inclusive")[percent - 1])


def time_one_curator(bench, db, server, engine, by_kind):
    """Frames, words and pairs are drawn at random, and none is asked for twice."""
    generator, session = random.Random(engine), TimedSession(server.url, CURATORS[0])
    frames = [item.frame for item in db.prospects() if len(item.words) == 10]
    frames = [db.frame(name) for name in generator.sample(frames, 3 * ROUNDS)]
    frames = [frame for frame in frames if frame.lexical_units][: ROUNDS + 1]
    pairs = generator.sample(db.exemplars(limit=20_000), len(frames))
    for number, (frame, pair) in enumerate(zip(frames, pairs, strict=True)):
        visit_every_page(session, frame.frame, generator.choice(frame.lexical_units).lu, pair)
        if not number:
            first = Timing(sum(map(sum, session.seconds.values())))
            bench.print_row(f"{engine}: the first visit to every page, in all", first)
            session.seconds.clear()
    latencies = [seconds for batch in session.seconds.values() for seconds in batch]
    p95 = compute_percentile(latencies, 95)
    p95 = Timing(p95.seconds, psutil.Process(server.pid).memory_info().rss / 1e6)
    bench.print_row(
        f"{engine}: median of {len(latencies)} requests", compute_percentile(latencies, 50)
    )
    bench.print_row(f"{engine}: 95th percentile", p95, "NLTK look-up", bench.nltk_lookup, 20)
    bench.print_row(f"{engine}: 99th percentile", compute_percentile(latencies, 99))
    for kind, seconds in session.seconds.items():
        if by_kind or kind == "decision":
            bench.print_row(f"{engine}: {kind}, 95th percentile", compute_percentile(seconds, 95))


def time_concurrent_curators(bench, db, server, engine):
    """Four curators a frame, without pauses, so that they meet on the same words."""
    frames = [item.frame for item in db.prospects(5)] * 4
    sessions, last_id = (
        [TimedSession(server.url, name) for name in CURATORS],
        db.history(limit=1)[0].id,
    )

    def make_decisions(session, frame):
        page, sent = session.open("Review", f"/review/{frame}"), []
        for verdict in random.Random(session.name).choices(VERDICTS, k=DECISIONS_EACH):
            while True:
                word = page.get_value("word")
                try:
                    page = session.decide(frame, page, verdict)
                    break
                except HTTPError as error:
                    with error:
                        if error.code != HTTPStatus.CONFLICT:
                            raise
                    # Another curator decided the word first: reload, as the page's script does.
                    page = session.open("Review", f"/review/{frame}")
            sent.append((session.name, frame, word, verdict))
        return sent

    start = time.perf_counter()
    with ThreadPoolExecutor(len(sessions)) as pool:
        sent = [item for batch in pool.map(make_decisions, sessions, frames) for item in batch]
    total_timing = Timing(time.perf_counter() - start)
    logged = [
        (decision.curator, decision.frame, decision.lu.lower(), decision.verdict)
        for decision in db.history()
        if decision.id > last_id
    ]
    if sorted(logged) != sorted(sent) or "Traceback" in server.log():
        raise RuntimeError(f"{len(sent)} decisions sent, {len(logged)} logged.\n{server.log()}")
    bench.print_row(
        f"{engine}: 20 curators at once, {len(sent)} decisions, no error, none lost", total_timing
    )
    latencies = [seconds for session in sessions for seconds in session.seconds["decision"]]
    bench.print_row(
        f"{engine}: their decisions, 95th percentile", compute_percentile(latencies, 95)
    )


def time_transfers(bench, db, server, engine):
    session = TimedSession(server.url, CURATORS[0])
    fields = {"csrf_token": session.get("/roles").get_value("csrf_token")}
    for size in 1000, 10_000:
        rows = "".join(f"{item.verb}\t{item.noun}\n" for item in db.exemplars(limit=size))
        upload = {**fields, "download": "csv"}, f"verb\tnoun\n{rows}"
        timing = bench.time_call(partial(session.upload, "/roles", *upload), runs=1)
        bench.print_row(
            f"{engine}: an uploaded list of {size:,} pairs, scored and downloaded", timing
        )
    timing = bench.time_call(
        lambda: session.fetch("/history/downloads/decisions?suffix=csv", fields), 3
    )
    bench.print_row(f"{engine}: downloading the log", timing)


def fill_log(db, size):
    """Decide on the 20 best open candidates of frame after frame, until the log has this size."""
    generator, missing_count = random.Random(size), size - len(db.history())
    candidates = db.propose(generator.sample(db.frames(), missing_count // 15), 20)
    new_candidates = [item for item in candidates if item.frame not in item.evidence.known_in][
        :missing_count
    ]
    choices = [Choice(item.frame, item.word, generator.choice(VERDICTS)) for item in new_candidates]
    for number, name in enumerate(CURATORS):
        db.decide(choices[number :: len(CURATORS)], name)


def run_benchmarks(bench):
    sqlite_path = bench.temp_directory / "workbench.db"
    with resource_db.open(bench.db) as db:
        db.backup(sqlite_path)
    template_name = urlsplit(bench.postgresql_db).path.lstrip("/")
    with psycopg.connect(bench.server.url("postgres"), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE workbench TEMPLATE {template_name} STRATEGY FILE_COPY")
    with psycopg.connect(bench.server.url("workbench"), autocommit=True) as connection:
        connection.execute("VACUUM ANALYZE")  # autovacuum does not know that a clone needs it
    for engine, location in ("SQLite", sqlite_path), ("PostgreSQL", bench.server.url("workbench")):
        with resource_db.open(location) as db, run_server(location) as server:
            for name in CURATORS:
                db.add_account(name, PASSWORD)
            fill_log(db, USUAL_LOG)
            time_one_curator(
                bench, db, server, f"{engine}, {USUAL_LOG:,} decisions", engine == "SQLite"
            )
            time_concurrent_curators(bench, db, server, engine)
            time_transfers(bench, db, server, engine)
            if bench.large:
                fill_log(db, 10 * USUAL_LOG)
                time_one_curator(bench, db, server, f"{engine}, {10 * USUAL_LOG:,} decisions", True)
    sqlite_path.unlink()
