"""The interactive review loop. Each decision is logged before the next candidate is shown."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from resource_db import Database, FramelexError, NotFoundError, Reporter, UsageError
from resource_db.framenet.overlay.records import ACCEPT, DEFER, REJECT, Choice, Decision
from resource_db.proposals.records import Candidate

from .keyboard import Keyboard, draw_screen, enter_full_screen
from .review_screen import render_screen

SENTENCE_COUNT = 3
OUTCOMES = ("accepted", "rejected", "deferred", "moved", "skipped")
_VERDICT_BY_KEY = {"a": ACCEPT, "r": REJECT, "d": DEFER}
_OUTCOME_BY_VERDICT = {ACCEPT: "accepted", REJECT: "rejected", DEFER: "deferred"}
_RIVAL_KEYS = ("1", "2", "3")


class ReviewStep(NamedTuple):
    """The effect of one key press. `outcome` is one of `OUTCOMES`; a skip has no `decisions`."""

    candidate: Candidate
    outcome: str
    decisions: list[Decision]


class BufferedReporter(Reporter):
    """Buffers notes for the next screen, since redrawing would erase printed ones."""

    def __init__(self) -> None:
        self.pending_notes: list[str] = []

    def note(self, text: str) -> None:
        self.pending_notes.append(text)


class ReviewSession:
    """One curator's pass over the candidates of `frame`, with an undo stack."""

    def __init__(
        self,
        *,
        db: Database,
        reporter: BufferedReporter,
        frame: str,
        pos: Sequence[str],
        include_deferred: bool,
        second_opinion: bool,
        curator: str | None,
    ) -> None:
        self._db = db
        self._reporter = reporter
        self._frame = db.frame(frame)
        self._pos = pos
        self._include_deferred = include_deferred
        self._second_opinion = second_opinion
        self._curator = curator
        self._steps: list[ReviewStep] = []
        self._candidate = self._find_next_candidate()

    def run(self) -> str:
        """Process keys until the curator quits, and return a summary of the outcomes."""
        notes = self._reporter.pending_notes
        if self._candidate is None:
            return " ".join([*notes, f"{self._frame.frame} has nothing to review."])
        with suppress(KeyboardInterrupt, EOFError), enter_full_screen() as keyboard:
            while True:
                status_lines = [self._format_outcome_counts(), " ".join(notes)]
                notes.clear()
                lines = render_screen(
                    frame=self._frame,
                    candidate=self._candidate,
                    sentences=self._find_sentences(),
                    status_lines=status_lines,
                )
                draw_screen(lines)
                key = keyboard.read_key()
                if key in ("q", "Q"):
                    break
                try:
                    self._handle_key(key, keyboard)
                except FramelexError as error:
                    notes.append(f"Error: {error}")
        return f"{self._frame.frame}: {self._format_outcome_counts()}"

    def _find_next_candidate(self) -> Candidate | None:
        """Query the best unseen candidate. Every decision can change the ranking."""
        candidates = (
            self._list_second_opinions() if self._second_opinion else self._list_proposals()
        )
        seen_words = {step.candidate.word for step in self._steps}
        return next(
            (candidate for candidate in candidates if candidate.word not in seen_words), None
        )

    def _list_proposals(self) -> list[Candidate]:
        frame = self._frame.frame
        # Skipped and deferred words can still be proposed, so request one more than their number.
        undecided_count = sum(step.outcome in ("skipped", "deferred") for step in self._steps)
        candidates = self._db.propose(
            frame, undecided_count + 1, pos=self._pos, deferred=self._include_deferred
        )
        if not self._include_deferred:
            return candidates
        # A deferred second opinion is on a decided word, which is not proposed.
        deferred_words = {
            (item.lemma, item.pos) for item in self._db.deferred(frame, self._curator)
        }
        deferred_opinions = [
            candidate
            for candidate in self._list_second_opinions()
            if (candidate.lemma, candidate.pos) in deferred_words
        ]
        return deferred_opinions + candidates

    def _list_second_opinions(self) -> list[Candidate]:
        candidates = self._db.second_opinions(
            self._frame.frame, self._curator, deferred=self._include_deferred
        )
        return [
            candidate for candidate in candidates if not self._pos or candidate.pos in self._pos
        ]

    def _find_sentences(self) -> list[str]:
        if self._candidate is None:
            return []
        try:
            examples = self._db.examples(self._frame.frame, self._candidate.word, SENTENCE_COUNT)
        except NotFoundError:  # the database has no corpus
            return []
        return [example.marked for example in examples]

    def _handle_key(self, key: str, keyboard: Keyboard) -> None:
        if key == "u":
            self._undo_last_step()
        elif self._candidate and (step := self._apply_key(self._candidate, key, keyboard)):
            self._steps.append(step)
            self._reporter.pending_notes.insert(0, _format_step(step))
            # Clear it first: if the query fails, the next key must not decide the same word.
            self._candidate = None
            self._candidate = self._find_next_candidate()

    def _apply_key(self, candidate: Candidate, key: str, keyboard: Keyboard) -> ReviewStep | None:
        """Log the decision that `key` selects. Return None if it is unbound or cancelled."""
        if key in ("s", " "):
            return ReviewStep(candidate, "skipped", [])
        if choice := self._read_choice(candidate, key, keyboard):
            decisions = self._db.decide([choice], self._curator)
            return ReviewStep(candidate, _OUTCOME_BY_VERDICT[choice.verdict], decisions)
        if target_frame := _read_target_frame(candidate, key, keyboard):
            decisions = self._db.move(
                candidate.word, source=self._frame.frame, target=target_frame, curator=self._curator
            )
            return ReviewStep(candidate, "moved", decisions)
        return None

    def _read_choice(self, candidate: Candidate, key: str, keyboard: Keyboard) -> Choice | None:
        frame = self._frame.frame
        if key in _VERDICT_BY_KEY:
            return Choice(frame, candidate.word, _VERDICT_BY_KEY[key])
        if key == "A" and (definition := keyboard.read_line("Definition")) is not None:
            return Choice(frame, candidate.word, ACCEPT, definition=definition)
        if key == "R" and (reason := keyboard.read_line("Reason")) is not None:
            return Choice(frame, candidate.word, REJECT, reason=reason)
        return None

    def _undo_last_step(self) -> None:
        """Undo this session's last step, never the curator's actions in another session."""
        if not self._steps:
            self._reporter.note("Nothing to undo in this review.")
            return
        candidate, outcome, decisions = self._steps[-1]
        if decisions:
            with suppress(UsageError):  # already undone in another session
                self._db.undo(curator=self._curator, action=decisions[0].action)
        self._steps.pop()
        self._candidate = candidate
        self._reporter.note(f"{candidate.word} is no longer {outcome}.")

    def _format_outcome_counts(self) -> str:
        counts = Counter(step.outcome for step in self._steps)
        return ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES) + "."


def _read_target_frame(candidate: Candidate, key: str, keyboard: Keyboard) -> str | None:
    """Return the frame to which `key` moves `candidate`, or None."""
    if key == "m":
        return keyboard.read_line("Accept it in the frame")
    rivals = candidate.evidence.rivals
    return rivals[int(key) - 1].frame if key in _RIVAL_KEYS[: len(rivals)] else None


def _format_step(step: ReviewStep) -> str:
    if step.outcome == "moved" and step.decisions and step.decisions[-1].verdict == ACCEPT:
        return f"{step.candidate.word}: moved to {step.decisions[-1].frame}."
    return f"{step.candidate.word}: {step.outcome}."
