"""Records of the decision log, and the rules that derive an item's state from its votes."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ...errors import UsageError
from ...text.words import Word
from ..spans import FrameAnnotation
from .edit_events import ResolvedEdit

ACCEPT, REJECT, DEFER, RETRACT = VERDICTS = "accept", "reject", "defer", "retract"
UNDO, DEFINE, EDIT = "undo", "define", "edit"
"""The log's other rows: an undo, the definition of a team's frame, and an edit of any frame."""

OPEN, ACCEPTED, REJECTED, DEFERRED = "open", "accepted", "rejected", "deferred"
RETRACTED, CONFLICT = "retracted", "conflict"
STATUSES = ACCEPTED, REJECTED, DEFERRED, RETRACTED, CONFLICT

CORE_TYPES = "Core", "Peripheral", "Extra-Thematic", "Core-Unexpressed"

TYPED, CORRECTED, CONFIRMED = ORIGINS = "typed", "corrected", "confirmed"


@dataclass(frozen=True)
class ExampleProvenance:
    """Where an example's labels and sentence came from.

    `origin` is `typed` for a curator's own labels. Labels that the annotator's `run` suggested
    are `confirmed` while unchanged, and then `corrected`.
    """

    origin: str = TYPED
    run: str | None = None
    corpus: str | None = None
    document: str | None = None


@dataclass(frozen=True)
class Example(FrameAnnotation):
    """A curator's sentence with its target and FEs. A span is `sentence[start:stop]`."""

    provenance: ExampleProvenance = field(default=ExampleProvenance(), compare=False)


@dataclass(frozen=True)
class Choice:
    """A decision to be made. An example may be written `[The fox]Killer *slew* [a hen]Victim`.

    With `state_token`, it is refused if another curator has changed the word since that token.
    An empty `definition` keeps the word's, unless `clears_definition` is set.
    """

    frame: str
    word: str
    verdict: str
    reason: str = ""
    definition: str = ""
    examples: Sequence[Example | str] = ()
    state_token: int | None = None
    clears_definition: bool = False


@dataclass(frozen=True)
class NewElement:
    """A frame element of a team's frame. `core_type` is one of `CORE_TYPES`."""

    name: str
    core_type: str = "Core"
    definition: str = ""


@dataclass(frozen=True)
class Decision:
    """A row of the log. Those of one `action` were made together, and are undone together.

    `run` and `probability` are the model's that proposed the word. `status` is the word's now.
    `parents` and `elements` belong to a frame's definition, and `parent` is the first parent.
    `uid` identifies the row in every database, and a word's rows count in order of `ordered_at`.
    `lu_id` is the LU's id in the release, if that had it at the time.
    `edit` is the JSON of a frame edit, and `summary` describes it.
    """

    id: int
    action: int
    lexicon: str
    frame: str
    lu: str
    lemma: str
    pos: str
    sense: str
    verdict: str
    reason: str
    curator: str
    decided_at: str
    run: str | None
    probability: float | None
    definition: str
    examples: list[str]
    settles: bool
    undoes: int | None
    undone: bool
    release: str
    status: str
    parent: str | None = None
    elements: list[NewElement] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    clears_definition: bool = False
    lu_id: int | None = None
    uid: str | None = None
    ordered_at: str | None = None
    summary: str = ""
    edit: str = ""


@dataclass(frozen=True)
class Item:
    """A word in a frame, with each curator's current verdict and reason."""

    frame: str
    lu: str
    lemma: str
    pos: str
    sense: str
    status: str
    definition: str
    verdicts: dict[str, str]
    reasons: dict[str, str]


class WordStatus(NamedTuple):
    """The status of a decided word in a frame."""

    frame: str
    lemma: str
    pos: str
    status: str


@dataclass(frozen=True)
class DecisionEvent:
    """A validated decision to be logged. A sheet row's `uid` is derived from its content."""

    frame: str
    lu: str
    word: Word
    sense: str
    verdict: str
    curator: str
    reason: str = ""
    definition: str = ""
    examples: Sequence[Example] = ()
    lu_id: int | None = None
    settles: bool = False
    run: str | None = None
    probability: float | None = None
    clears_definition: bool = False
    uid: str | None = None
    state_token: int | None = None

    @property
    def in_release(self) -> bool:
        return self.lu_id is not None


@dataclass(frozen=True)
class Definition:
    """A frame definition to be logged. A sheet row's `uid` is derived from its content."""

    frame: str
    definition: str
    parents: Sequence[str]
    elements: Sequence[NewElement]
    curator: str
    uid: str | None = None


@dataclass(frozen=True)
class EditEvent:
    """A validated edit of `frame` to be logged."""

    frame: str
    resolved: ResolvedEdit
    curator: str
    reason: str = ""


type Event = DecisionEvent | Definition


@dataclass(frozen=True)
class LogRecord:
    """A row of an exported log. One from schema 0006 has no `uid` and no `ordered_at`.

    `action` and `undo_action` are the exporting database's ids, and only group the rows.
    """

    event: Event | EditEvent
    decided_at: str
    uid: str | None
    ordered_at: str | None
    action: str
    is_undone: bool
    undone_at: str | None
    undo_action: str


class Vote(NamedTuple):
    """The columns of a decision that determine its item's state."""

    id: int
    curator: str
    verdict: str
    reason: str
    settles: bool
    lu: str
    definition: str
    decided_at: str
    ordered_at: str
    clears_definition: bool
    lu_id: int | None
    uid: str | None


class StaleStateError(UsageError):
    """Another curator changed a word or a frame after the `state_token` that an action passes."""


def fold_curator(name: str) -> str:
    """Return the key under which spellings of a curator's `name` are equal."""
    return unicodedata.normalize("NFC", " ".join(name.casefold().split()))


def is_same_curator(name: str, other_name: str) -> bool:
    """Return whether two names differ at most in letter case and spacing."""
    return fold_curator(name) == fold_curator(other_name)


def get_current_votes(votes: Iterable[Vote]) -> dict[str, Vote]:
    """Map each curator to their last vote since the last settlement. `votes` are oldest first."""
    current_votes: dict[str, Vote] = {}
    for vote in votes:
        if vote.settles:
            current_votes.clear()
        current_votes[vote.curator] = vote
    return current_votes


def compute_status(votes: Iterable[Vote]) -> str:
    """Return the status of an item with `votes`, oldest first.

    Any other verdict overrides a deferral. Acceptance conflicts with rejection and retraction.
    """
    verdicts = {vote.verdict for vote in get_current_votes(votes).values()}
    if ACCEPT in verdicts:
        return CONFLICT if verdicts & {REJECT, RETRACT} else ACCEPTED
    if RETRACT in verdicts:
        return RETRACTED
    if REJECT in verdicts:
        return REJECTED
    return DEFERRED if DEFER in verdicts else OPEN


def find_defining_vote(votes: Sequence[Vote], in_release: bool = False) -> Vote | None:
    """Return the last of `votes` that sets or clears the definition.

    With `in_release`, only a vote that replaces the release's definition counts: one cast while
    the release had the LU, and not under schema 0006, which ignored it.
    """
    for vote in reversed(votes):
        replaces_release = vote.lu_id is not None and vote.uid is not None
        if (vote.definition or vote.clears_definition) and (replaces_release or not in_release):
            return vote
    return None


def get_current_definition(votes: Sequence[Vote]) -> str:
    """Return the definition that `votes` last set, or an empty string."""
    vote = find_defining_vote(votes)
    return vote.definition if vote else ""


def changes_state(event: DecisionEvent, curator: str, votes: Sequence[Vote]) -> bool:
    """Return whether `event`, examples aside, adds anything to `votes` when `curator` casts it."""
    current_votes = get_current_votes(votes)
    vote = current_votes.get(curator)
    if vote is None or vote.verdict != event.verdict or event.reason not in ("", vote.reason):
        return True
    if event.definition or event.clears_definition:
        defining_vote = find_defining_vote(votes, event.in_release)
        if defining_vote is None:
            if event.definition or event.in_release:
                return True
        elif defining_vote.definition != event.definition:
            return True
    return event.settles and len(current_votes) > 1


def get_current_spelling(votes: Sequence[Vote]) -> str:
    """Return the LU's name as last retracted, else as first accepted, else as in `votes[0]`.

    A rejection's spelling has the lowest priority, because its capitalization is not checked.
    """
    if compute_status(votes) == RETRACTED:
        return next(vote.lu for vote in reversed(votes) if vote.verdict == RETRACT)
    return next((vote.lu for vote in votes if vote.verdict == ACCEPT), votes[0].lu)


def format_utc_time(text: str | None = None) -> str:
    """Return the ISO date or time `text` (default: now) in UTC. A naive time is read as UTC."""
    try:
        timestamp = datetime.fromisoformat(text) if text else datetime.now(UTC)
        timestamp = (
            timestamp.astimezone(UTC).replace(tzinfo=None) if timestamp.tzinfo else timestamp
        )
    except (ValueError, OverflowError) as error:
        raise UsageError(f"'{text}' is no date. Write 2026-01-31 or 2026-01-31T14:00.") from error
    return timestamp.isoformat(timespec="seconds") + "Z"


def compute_order_time(previous: str | None, time: str | None = None) -> str:
    """Return the UTC `time`, by default now, in microseconds and later than `previous`.

    This hybrid logical clock keeps a row after those that its curator saw, even if the clocks of
    two machines differ.
    """
    try:
        timestamp = datetime.fromisoformat(time) if time else datetime.now(UTC)
        if previous:
            timestamp = max(timestamp, datetime.fromisoformat(previous) + timedelta(microseconds=1))
    except (ValueError, OverflowError) as error:
        raise UsageError(f"'{previous or time}' is not a usable time.") from error
    return timestamp.replace(tzinfo=None).isoformat(timespec="microseconds") + "Z"
