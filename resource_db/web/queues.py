"""The queues that a curator works through."""

from typing import Any, NamedTuple

from ..framenet.overlay.records import DEFERRED
from ..proposals.records import Candidate
from ..text.words import split_pos
from .context import get_curator, get_db, get_field, get_nonempty_fields, query_or_empty
from .highlighting import POS_LABELS

QUEUE_LABELS = {"": "Open", "deferred": "Deferred", "second": "Second opinion"}
FILTER_LABELS = {"": "All words", **POS_LABELS, "new": "In no frame"}
PAGE_SIZE = 40


class QueueEntry(NamedTuple):
    """`is_blind` hides colleagues' verdicts, which would bias the curator's own."""

    word: str
    candidate: Candidate | None = None
    is_blind: bool = False


def get_options() -> dict[str, Any]:
    """Return the request's queue, filter and length, which the page's links and forms pass on."""
    return get_nonempty_fields("queue", "only", "length")


def get_queue(frame: str, limit: int) -> list[QueueEntry]:
    """Return up to `limit` entries of the requested queue."""
    pos = [get_field("only")] if get_field("only") in POS_LABELS else []
    if get_field("queue") == "deferred":
        # A deferred second opinion has the status of the colleague's verdict.
        items = get_db().deferred(frame, get_curator())
        entries = [QueueEntry(item.lu, is_blind=item.status != DEFERRED) for item in items]
    elif get_field("queue") == "second":
        candidates = get_db().second_opinions(frame, get_curator())
        entries = [QueueEntry(candidate.word, candidate, is_blind=True) for candidate in candidates]
    else:
        candidates = query_or_empty(
            get_db().propose, [frame], limit, pos=pos, new_only=get_field("only") == "new"
        )
        return [QueueEntry(candidate.word, candidate) for candidate in candidates]
    return [entry for entry in entries if not pos or split_pos(entry.word)[1] in pos][:limit]
