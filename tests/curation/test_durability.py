"""Durability under concurrent curators and killed processes."""

import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, contextmanager

import pytest

from tests.samples.framenet import write_release
from tests.samples.wordnet import write_wordnet

CURATOR_SCRIPT = """
import itertools, os, sys, time, resource_db
location, name, size, stop_signal = sys.argv[1:]
with resource_db.open(location) as db:
    for action in itertools.count():
        if action >= 200:
            if os.path.exists(stop_signal):
                break
            time.sleep(0.1)  # leaves the cores to the work beside them
        words = [f"{name}x{action}x{index}.v" for index in range(int(size))]
        db.accept("Killing", *words, curator=name)
        print(f"{name}x{action}", flush=True)
"""
# Kills itself just before the commit with this number, when most changes are uncommitted.
KILLED_SCRIPT = """
import itertools, os, signal, sys, resource_db, sqlalchemy
location, fatal, call = sys.argv[1:]
commits = itertools.count(1)

@sqlalchemy.event.listens_for(sqlalchemy.Engine, "commit")
def on_commit(connection):
    if next(commits) == int(fatal):
        os.kill(os.getpid(), signal.SIGKILL)

with resource_db.open(location) as db:
    eval(call)
"""


@contextmanager
def run_process(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_eight_curators_lose_nothing_while_imports_and_training_run(db, location, tmp_path):
    other = write_release(tmp_path / "other", first_id=500)
    db.import_wordnet(write_wordnet(tmp_path / "wn"))
    db.train()
    stop_signal = tmp_path / "stop_signal"
    with ExitStack() as stack:
        started = (
            run_process(CURATOR_SCRIPT, location, f"c{number}", 1, stop_signal)
            for number in range(8)
        )
        curators = list(map(stack.enter_context, started))
        confirmed = [curator.stdout.readline().strip() for curator in curators]
        assert db.import_framenet(other, lexicon="other").changed
        assert db.train().changed
        db.remove("other")
        stop_signal.touch()
        confirmed += [action for curator in curators for action in curator.stdout.read().split()]
        assert [curator.wait() for curator in curators] == [0] * 8
    log = db.history()
    assert len(log) >= 1600
    decisions = Counter((decision.curator, decision.lemma) for decision in log)
    assert decisions == Counter((action.partition("x")[0], f"{action}x0") for action in confirmed)
    assert [decision.id for decision in log] == list(range(len(log), 0, -1))
    assert sum(unit.added for unit in db.frame("Killing").lexical_units) == len(log)


def test_kill_preserves_committed_actions_atomically(db, location, tmp_path):
    confirmed = set()
    for attempt, pause in enumerate([0, 0.013, 0.047, 0.11]):
        with run_process(
            CURATOR_SCRIPT, location, f"c{attempt}", 30, tmp_path / "never"
        ) as curator:
            confirmed.add(curator.stdout.readline().strip())
            time.sleep(pause)
            curator.kill()
            confirmed.update(curator.stdout.read().split())
    actions = Counter(decision.lemma.rpartition("x")[0] for decision in db.history())
    assert confirmed <= set(actions)
    assert set(actions.values()) == {30}
    assert len(db.items(status="accepted")) == actions.total()


@pytest.mark.parametrize("work", ["import", "train", "sheet"])
def test_killed_command_is_atomic_and_repeatable(db, location, tmp_path, work):
    other, sheet = write_release(tmp_path / "other", first_id=500), tmp_path / "sheet.csv"
    sheet.write_text(
        "frame,word,verdict\n" + "".join(f"Giving,w{number}.v,no\n" for number in range(2500))
    )
    call = {
        "import": f"db.import_framenet({str(other)!r})",
        "train": "db.train()",
        "sheet": f"db.import_decisions({str(sheet)!r})",
    }[work]
    if work == "train":
        db.import_wordnet(write_wordnet(tmp_path / "wn"))
        db.train()
    db.accept("Killing", "slay.v")

    def seen():
        views = "frames", "lexical_units", "fillers", "candidates", "decisions"
        return db.info(), [Counter(db.sql(f"SELECT * FROM {view}").rows) for view in views]

    before, kills = seen(), 0
    # Ever later, until the work shows: by then it must be whole.
    while seen() == before:
        with run_process(KILLED_SCRIPT, location, 4**kills, call) as process:
            kills += bool(process.wait())
            assert process.returncode in (0, -9)
            assert process.returncode or seen() != before
    assert kills
    additions = [new.total() - old.total() for old, new in zip(before[1], seen()[1], strict=True)]
    if work == "import":
        assert additions[:3] == [rows.total() for rows in before[1][:3]]  # with slay.v: one lexicon
    elif work == "sheet":
        assert additions[-1] == 2500
    else:
        assert "slay.v" in db.info()[-1].details["accepted"]["Killing"]
        assert db.propose("Killing")
