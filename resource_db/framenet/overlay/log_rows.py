"""A new row of the decision log, and the mapping of its fields to the `decision` table."""

from collections.abc import Sequence
from typing import NamedTuple

from .records import Example, Vote


class Subject(NamedTuple):
    """What a row decides on: an item of a frame, or the frame itself."""

    frame_id: int
    item_id: int | None = None


class RowIdentity(NamedTuple):
    """The uid and times of a new row. `decided_at` defaults to now.

    Rows with the same `action_key` form one action.
    """

    uid: str | None
    ordered_at: str
    decided_at: str | None = None
    action_key: str = ""


class RowContent(NamedTuple):
    """What a decision, a frame definition or an undo states."""

    frame: str
    verdict: str
    curator: str
    lu: str = ""
    lu_id: int | None = None
    reason: str = ""
    definition: str = ""
    clears_definition: bool = False
    settles: bool = False
    run: str | None = None
    probability: float | None = None
    details: str | None = None
    undoes: int | None = None
    examples: Sequence[Example] = ()


class LogRow(NamedTuple):
    """A row that has its id and is ready to be inserted."""

    id: int
    action_id: int
    release: str
    uid: str | None
    ordered_at: str
    decided_at: str
    subject: Subject
    content: RowContent

    def to_columns(self) -> dict[str, object]:
        """Map each column of `decision` to its value.

        `ordered_at` and `content.examples` are stored in other tables.
        """
        content = self.content
        return {
            "id": self.id,
            "action": self.action_id,
            "release": self.release,
            "uid": self.uid,
            "decided_at": self.decided_at,
            "frame_id": self.subject.frame_id,
            "item_id": self.subject.item_id,
            "frame": content.frame,
            "verdict": content.verdict,
            "curator": content.curator,
            "lu": content.lu,
            "lu_id": content.lu_id,
            "reason": content.reason,
            "definition": content.definition,
            "clears_definition": content.clears_definition,
            "settles": content.settles,
            "run": content.run,
            "probability": content.probability,
            "details": content.details,
            "undoes": content.undoes,
        }

    def to_vote(self) -> Vote:
        """Return the vote that `read_votes` will read once the row is inserted."""
        content = self.content
        return Vote(
            id=self.id,
            curator=content.curator,
            verdict=content.verdict,
            reason=content.reason,
            settles=content.settles,
            lu=content.lu,
            definition=content.definition,
            decided_at=self.decided_at,
            ordered_at=self.ordered_at,
            clears_definition=content.clears_definition,
            lu_id=content.lu_id,
            uid=self.uid,
        )
