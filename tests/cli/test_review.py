"""The `review` command, run in a pseudo-terminal."""

import os
import pty
import re
import select
import subprocess
import termios
from contextlib import ExitStack

import pytest

import resource_db
from tests.conftest import CommandRunner
from tests.samples.framenet import write_release
from tests.samples.wordnet import write_wordnet

CLEAR_SCREEN = "\x1b[H\x1b[2J"
LEAVE_FULL_SCREEN = "\x1b[?1049l"
TIMEOUT_SECONDS = 60


class Terminal:
    def __init__(self, command, size):
        self.controller, self.device = pty.openpty()
        termios.tcsetwinsize(self.device, size)
        self.initial_attributes = termios.tcgetattr(self.device)
        self.output = b""
        environment = {
            name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")
        }
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.device)
        # `setsid` makes it the controlling terminal, without which Ctrl-C sends no signal.
        self.process = subprocess.Popen(["setsid", "-c", *command], env=environment, **streams)

    def wait_for_output(self, pattern):
        while not re.search(pattern, text := self.output.decode(errors="ignore"), re.S):
            assert select.select([self.controller], [], [], TIMEOUT_SECONDS)[0], text
            self.output += os.read(self.controller, 65_536)
        return text

    def press_keys(self, keys="", screens=1):
        """Type `keys`, wait for `screens` redraws, and return the last screen."""
        self.output = b""
        os.write(self.controller, keys.encode())
        text = self.wait_for_output(rf"\A(?>.*?\d\s+skipped\.\r\n){{{screens}}}")
        return text.rpartition(CLEAR_SCREEN)[2]

    def quit(self, key="q"):
        """Type `key`, check that the terminal's attributes are restored, and return the summary."""
        os.write(self.controller, key.encode())
        text = self.wait_for_output(re.escape(LEAVE_FULL_SCREEN) + r".*\n")
        assert self.process.wait(TIMEOUT_SECONDS) == 0
        assert termios.tcgetattr(self.device) == self.initial_attributes
        return text.rpartition(LEAVE_FULL_SCREEN)[2].strip()

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.controller)
        os.close(self.device)


def get_displayed_word(screen):
    return re.search(r"\x1b\[1m(.*?)\x1b\[0m", screen)[1]


def get_log(db):
    return [(decision.verdict, decision.frame, decision.lu) for decision in db.history()[::-1]]


@pytest.fixture
def trained(sqlite_location, tmp_path):
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_framenet(write_release(tmp_path / "sample"))
        db.import_wordnet(write_wordnet(tmp_path / "wn"))
        db.train()
        yield db


@pytest.fixture
def review(trained, sqlite_location):
    def start_review(*options, frame="killing", size=(24, 80), location=sqlite_location):
        command = [
            *CommandRunner(location).command_prefix,
            "review",
            frame,
            "--curator",
            "first",
            *options,
        ]
        stack.callback((terminal := Terminal(command, size)).close)
        return terminal

    with ExitStack() as stack:
        yield start_review


def test_keys_log_decisions_and_undo_restores_candidate(trained, review):
    best = trained.propose("Killing", 1)[0]
    terminal = review()
    screen = terminal.press_keys()
    assert get_displayed_word(screen) == best.word
    assert "Killing: A Killer ends the life" in screen
    assert f"probability {best.probability:.2f}" in screen
    assert best.evidence.gloss in screen
    assert best.evidence.nearest[0] in screen
    words = [best.word, *(get_displayed_word(terminal.press_keys(key)) for key in "ards")]
    assert len(set(words)) == 5
    expected_log = [
        (verdict, "Killing", word)
        for verdict, word in zip(["accept", "reject", "defer"], words, strict=False)
    ]
    assert get_log(trained) == expected_log
    assert {(decision.curator, decision.run) for decision in trained.history()} == {
        ("first", best.run)
    }
    assert [get_displayed_word(terminal.press_keys("u")) for _ in range(2)] == [words[3], words[2]]
    assert get_log(trained) == [*expected_log, ("undo", "Killing", words[2])]
    assert terminal.quit() == "Killing: 1 accepted, 1 rejected, 0 deferred, 0 moved, 0 skipped."


def test_prompts_read_definition_reason_and_target_frame(trained, review):
    terminal = review()
    first_word = get_displayed_word(terminal.press_keys())
    second_word = get_displayed_word(terminal.press_keys("Akill sx\x7flyly, naïvely\r"))
    third_word = get_displayed_word(terminal.press_keys("R\x1b[200~=1+1\nq <b>\x1b[201~\r"))
    assert get_displayed_word(terminal.press_keys("Rnever mind\x1b")) == third_word
    assert get_displayed_word(terminal.press_keys("mGivng\r")) == third_word
    terminal.wait_for_output("Did you mean Giving")
    terminal.press_keys("mgiving\r")
    assert get_log(trained) == [
        ("accept", "Killing", first_word),
        ("reject", "Killing", second_word),
        ("reject", "Killing", third_word),
        ("accept", "Giving", third_word),
    ]
    accepted, rejected = trained.history()[:1:-1]
    assert (accepted.definition, rejected.reason) == ("kill slyly, naïvely", "=1+1 q <b>")
    assert get_displayed_word(terminal.press_keys("u")) == third_word
    assert trained.items(word=third_word) == []


def test_digit_accepts_the_word_in_that_rival_frame(trained, review):
    terminal = review()
    screen = terminal.press_keys()
    while not (rival := re.search(r"Rivals +\(1\)\s(\w+)", screen)):
        screen = terminal.press_keys("s")
    terminal.press_keys("1")
    word = get_displayed_word(screen)
    assert get_log(trained) == [("reject", "Killing", word), ("accept", rival[1], word)]


def test_escape_sequences_and_pastes_log_no_decision(trained, review):
    terminal = review()
    first = get_displayed_word(terminal.press_keys())
    assert (
        get_displayed_word(terminal.press_keys("\x1b[A\x1bOA\x1b[200~radar\x1b[201~9u", screens=5))
        == first
    )
    terminal.wait_for_output("Nothing to undo")
    assert get_log(trained) == []


@pytest.mark.parametrize("exit_key", ["\x03", "\x04", "kill"], ids=["ctrl-c", "ctrl-d", "kill"])
def test_exit_during_prompt_preserves_decisions(trained, review, exit_key):
    terminal = review()
    word = get_displayed_word(terminal.press_keys())
    terminal.press_keys("a")
    os.write(terminal.controller, b"Rhalf a reas")
    terminal.wait_for_output("half a reas")
    if exit_key == "kill":
        terminal.process.kill()
    else:
        assert terminal.quit(exit_key).startswith("Killing: 1 accepted, 0 rejected")
    assert get_log(trained) == [("accept", "Killing", word)]


def test_exhausted_queue_lists_deferred_words_on_request(trained, review):
    count = len(trained.propose("Killing", pos="v"))
    terminal = review("--pos", "v")
    word = get_displayed_word(terminal.press_keys())
    assert "No candidates are left" in terminal.press_keys("d" + "r" * count, screens=count + 1)
    assert {decision.pos for decision in trained.history()} == {"v"}
    assert "nothing to review" in review("--pos", "v").wait_for_output(r"review\.")
    assert re.search(rf"{word}\S+ .* deferred", review("--pos", "v", "--deferred").press_keys())


def test_second_opinion_is_blind(trained, review):
    trained.accept("Killing", "slay.v", reason="a secret", curator="second")
    terminal = review("--second-opinion")
    screen = terminal.press_keys()
    assert get_displayed_word(screen) == "slay.v"
    assert not re.search("secret|second|LU of", screen)
    terminal.press_keys("r")
    assert [(pair.items, pair.agreed) for pair in trained.agreement()] == [(1, 0)]


def test_review_requires_a_terminal(trained, sqlite_location):
    message = CommandRunner(sqlite_location).run("review", "Killing", input="aaa").stderr
    assert "needs a terminal" in message
    assert get_log(trained) == []


@pytest.mark.parametrize("size", [(24, 80), (18, 50)], ids=str)
def test_real_evidence_fits_one_screen(review, real_location, size):
    terminal = review(frame="Self_motion", size=size, location=real_location)
    for screen in [terminal.press_keys(), *(terminal.press_keys("s") for _ in range(5))]:
        lines = re.sub(r"\x1b\[\d+m", "", screen).splitlines()
        assert len(lines) < size[0]
        assert max(map(len, lines)) < size[1]
        assert size != (24, 80) or re.search(r"Meaning.*Nearest.*In use.*\*\w+\*", screen, re.S)
    terminal.quit()
