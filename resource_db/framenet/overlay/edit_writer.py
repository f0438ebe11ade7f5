"""Appending frame edits to the log, unless they are stale or break a dependency."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import uuid4

from sqlalchemy import Connection, exists, func, select

from ...db import views
from ...db.records import Resource
from ...db.tables.decisions import decision, decision_order
from ...errors import UsageError
from .edit_faults import find_edit_faults
from .log_reader import ORDERED_LOG
from .log_rows import RowIdentity, Subject
from .log_undo import describe_references
from .log_writer import DecisionLogWriter, check_frame_rows
from .records import EditEvent, compute_order_time

_IS_FRAME_ROW = decision.c.item_id.is_(None)


def append_edits(log: DecisionLogWriter, events: Sequence[EditEvent]) -> None:
    """Log `events`, which edit one frame. Raise UsageError if they introduce a fault."""
    if not events:
        return
    frame = events[0].frame
    subject = Subject(log.resolve_frames([frame])[frame])
    query = select(func.max(decision_order.c.ordered_at)).select_from(ORDERED_LOG)
    query = query.where(decision.c.frame_id == subject.frame_id, _IS_FRAME_ROW)
    ordered_at = log.connection.scalar(query)
    rows = []
    for event in events:
        ordered_at = compute_order_time(ordered_at)
        identity = RowIdentity(uid=str(uuid4()), ordered_at=ordered_at)
        rows.append(log.build_edit_row(event, subject, identity))
    with refuse_new_faults(log):
        log.insert_rows(rows)


@contextmanager
def refuse_new_faults(log: DecisionLogWriter) -> Iterator[None]:
    """Raise UsageError on exit if the rows written meanwhile gave an edited frame a fault."""
    existing_faults = find_edit_faults(log.connection, log.release)
    yield
    if faults := find_edit_faults(log.connection, log.release) - existing_faults:
        raise UsageError(f"Nothing was logged, because of {describe_references(faults)}.")


def has_frame_changes(connection: Connection, last_id: int) -> bool:
    """Return whether any frame was defined or edited, or that undone, after the row `last_id`."""
    return bool(connection.scalar(select(exists().where(decision.c.id > last_id, _IS_FRAME_ROW))))


def check_frame_state(
    connection: Connection, release: Resource, frame: str, curator: str, state_token: int | None
) -> None:
    """Raise StaleStateError if anyone but `curator` has changed `frame` since `state_token`."""
    followed = views.followed_frame.c
    query = select(followed.id).where(followed.resource_id == release.id, followed.frame == frame)
    check_frame_rows(connection, connection.scalars(query).all(), curator, state_token)
