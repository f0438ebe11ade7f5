"""Loading sheets and merging other databases' logs, idempotently.

A merge is the union of two sets of rows. A row is undone if either log has undone it, and its
`ordered_at` is the earlier of the two, so the result does not depend on the order of merges.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, groupby
from typing import NamedTuple, Self, cast

from sqlalchemy import ColumnElement, Connection, insert, select, union, update

from ...db.batches import SQL_BATCH_SIZE, batch_parameters
from ...db.tables.decisions import decision, decision_order, example, skipped_sheet_row
from ...errors import UsageError
from .edit_events import deserialize_edit
from .frame_edits import decode_edit
from .log_reader import IS_UNDONE, ORDERED_LOG, read_examples, read_votes
from .log_rows import LogRow, RowIdentity, Subject
from .log_writer import DecisionLogWriter, build_edit
from .records import (
    DEFINE,
    EDIT,
    DecisionEvent,
    Definition,
    EditEvent,
    Event,
    LogRecord,
    compute_order_time,
    is_same_curator,
)


def find_loaded_uids(connection: Connection, uids: Iterable[str]) -> set[str]:
    """Return those of the sheet rows' `uids` that were loaded before, with or without effect."""
    loaded_uids: set[str] = set()
    for batch in batch_parameters(uids):
        query = union(
            select(decision.c.uid).where(decision.c.uid.in_(batch)),
            select(skipped_sheet_row.c.uid).where(skipped_sheet_row.c.uid.in_(batch)),
        )
        loaded_uids.update(connection.scalars(query))
    return loaded_uids


def load_sheet_rows(
    log: DecisionLogWriter, events: Sequence[Event], no_op_uids: Iterable[str]
) -> list[DecisionEvent]:
    """Log the `events` that were never loaded, and record `no_op_uids` as loaded.

    Return the decisions that were loaded before and are no longer their curator's verdict.
    """
    uids = {event.uid for event in events if event.uid} | set(no_op_uids)
    loaded_uids = find_loaded_uids(log.connection, uids)
    superseded_events = []
    for batch in _batch_by_type(events):
        if isinstance(batch[0], DecisionEvent):
            superseded_events += _load_decisions(
                log, cast(Sequence[DecisionEvent], batch), loaded_uids
            )
        elif batch[0].uid not in loaded_uids:
            log.append_definition(batch[0])
    if skipped_uids := uids - find_loaded_uids(log.connection, uids):
        rows = [{"uid": uid} for uid in sorted(skipped_uids)]
        log.connection.execute(insert(skipped_sheet_row), rows)
    return superseded_events


def _load_decisions(
    log: DecisionLogWriter, events: Sequence[DecisionEvent], loaded_uids: set[str]
) -> list[DecisionEvent]:
    subjects = log.resolve_items(events)
    stored_rows = _read_stored_rows(log.connection, subjects)
    votes = read_votes(log.connection, [subject.item_id or 0 for subject in subjects])
    new_events = []
    superseded_events = []
    for event, subject in zip(events, subjects, strict=True):
        if event.uid in loaded_uids or _has_legacy_row(log, event, stored_rows[subject]):
            curator = log.resolve_curator(event.curator)
            verdicts = [
                vote.verdict for vote in votes[subject.item_id or 0] if vote.curator == curator
            ]
            if verdicts[-1:] != [event.verdict]:
                superseded_events.append(event)
        else:
            new_events.append(event)
    log.append(new_events, is_sheet=True)
    return superseded_events


def _has_legacy_row(
    log: DecisionLogWriter, event: DecisionEvent, stored_rows: Sequence[_StoredRow]
) -> bool:
    """Return whether a row without a uid, as schema 0006 stored them, may be `event`'s."""
    rows = [row for row in stored_rows if row.uid is None and _has_same_content(event, row)]
    if not rows or not event.examples:
        return bool(rows)
    is_item_example = example.c.item_id == rows[0].item_id
    stored_examples = [
        stored_example
        for _, stored_example in read_examples(log.connection, log.release, is_item_example)
    ]
    return all(event_example in stored_examples for event_example in event.examples)


class _StoredRow(NamedTuple):
    """The columns of a log row that identify it and that its undo repeats."""

    id: int
    frame_id: int
    item_id: int | None
    frame: str
    lu: str
    lu_id: int | None
    uid: str | None
    curator: str
    verdict: str
    reason: str
    definition: str
    details: str | None
    settles: bool
    decided_at: str
    ordered_at: str
    is_undone: bool

    @classmethod
    def from_log_row(cls, row: LogRow) -> Self:
        content = row.content
        return cls(
            id=row.id,
            frame_id=row.subject.frame_id,
            item_id=row.subject.item_id,
            frame=content.frame,
            lu=content.lu,
            lu_id=content.lu_id,
            uid=row.uid,
            curator=content.curator,
            verdict=content.verdict,
            reason=content.reason,
            definition=content.definition,
            details=content.details,
            settles=content.settles,
            decided_at=row.decided_at,
            ordered_at=row.ordered_at,
            is_undone=False,
        )


class LogMerger:
    """Merges the records of one exported log. With `redate`, new rows are dated now."""

    def __init__(self, log: DecisionLogWriter, redate: bool) -> None:
        self._log = log
        self._redate = redate
        self._matched_ids: set[int] = set()
        self._last_times: dict[Subject, str] = {}
        self._pending_undos: dict[int, tuple[_StoredRow, LogRecord]] = {}

    def merge(self, records: Sequence[LogRecord]) -> None:
        """Add the `records` that the log lacks, and then their undos."""
        start = 0
        for events in _batch_by_type([record.event for record in records]):
            self._merge_batch(records[start : start + len(events)])
            start += len(events)
        self._log.insert_rows(
            [
                self._log.build_undo_row(
                    row,
                    decided_at=None if self._redate else record.undone_at,
                    action_key=f"undo {record.undo_action}",
                )
                for row, record in self._pending_undos.values()
            ]
        )

    def _merge_batch(self, records: Sequence[LogRecord]) -> None:
        log = self._log
        first_event = records[0].event
        if isinstance(first_event, Definition):
            subjects = [log.resolve_team_frame(first_event.frame)]
        elif isinstance(first_event, EditEvent):
            frame_ids = log.resolve_frames([first_event.frame], allow_absent=True)
            subjects = [Subject(frame_ids[first_event.frame])]
        else:
            events = [cast(DecisionEvent, record.event) for record in records]
            subjects = log.resolve_items(events, allow_absent=True)
        stored_rows = _read_stored_rows(log.connection, subjects)
        new_rows = []
        reordered_subjects = []
        for record, subject in zip(records, subjects, strict=True):
            # A log of schema 0006 has only its row order, as migration 0007 found it.
            ordered_at = record.ordered_at or compute_order_time(
                self._last_times.get(subject), record.decided_at
            )
            self._last_times[subject] = ordered_at
            row = self._match_row(record, ordered_at, stored_rows[subject])
            if row is None:
                new_row = self._build_row(record, subject, ordered_at)
                new_rows.append(new_row)
                row = _StoredRow.from_log_row(new_row)
                stored_rows[subject].append(row)
            elif row.uid == record.uid and ordered_at < row.ordered_at:
                statement = update(decision_order).where(decision_order.c.decision_id == row.id)
                log.connection.execute(statement.values(ordered_at=ordered_at))
                reordered_subjects.append(subject)
            self._matched_ids.add(row.id)
            if record.is_undone and not row.is_undone:
                self._pending_undos[row.id] = row, record
        log.insert_rows(new_rows)
        log.refresh_subjects(reordered_subjects)

    def _match_row(
        self, record: LogRecord, ordered_at: str, stored_rows: Sequence[_StoredRow]
    ) -> _StoredRow | None:
        """Return the stored copy of `record`, if any."""
        event = record.event
        for row in stored_rows:
            if record.uid and row.uid == record.uid:
                if _has_same_content(event, row):
                    return row
                raise UsageError(
                    f"The row with the uid {record.uid} is an edited copy of decision {row.id}."
                    " To log it as a new decision, clear its decided_at. Nothing was imported."
                )
        # Without uids, equal rows of one second are paired in order.
        for row in stored_rows:
            if (
                not (row.uid and record.uid)
                and row.id not in self._matched_ids
                and (row.decided_at == record.decided_at or row.ordered_at == ordered_at)
                and _has_same_content(event, row)
            ):
                return row
        return None

    def _build_row(self, record: LogRecord, subject: Subject, ordered_at: str) -> LogRow:
        event = record.event
        identity = RowIdentity(
            uid=record.uid,
            ordered_at=ordered_at,
            decided_at=None if self._redate else record.decided_at,
            action_key=f"action {record.action}",
        )
        if isinstance(event, DecisionEvent):
            return self._log.build_decision_row(event, subject, identity)
        if isinstance(event, EditEvent):
            return self._log.build_edit_row(event, subject, identity)
        parent_ids = self._log.resolve_frames(event.parents, allow_absent=True)
        return self._log.build_definition_row(
            event, subject=subject, parent_ids=parent_ids, identity=identity
        )


def _batch_by_type[E](events: Sequence[E]) -> Iterator[Sequence[E]]:
    """Yield `events` in order: decisions in batches, and each other event alone."""
    for event_type, group in groupby(events, type):
        yield from batched(
            group, SQL_BATCH_SIZE if event_type is DecisionEvent else 1, strict=False
        )


def _read_stored_rows(
    connection: Connection, subjects: Sequence[Subject]
) -> dict[Subject, list[_StoredRow]]:
    """Read the rows of one batch of `subjects` by id, the undone ones included."""
    condition: ColumnElement[bool]
    if subjects[0].item_id is None:
        condition = (decision.c.frame_id == subjects[0].frame_id) & decision.c.item_id.is_(None)
    else:
        condition = decision.c.item_id.in_({subject.item_id for subject in subjects})
    # In the order of `_StoredRow`'s fields.
    query = select(
        decision.c.id,
        decision.c.frame_id,
        decision.c.item_id,
        decision.c.frame,
        decision.c.lu,
        decision.c.lu_id,
        decision.c.uid,
        decision.c.curator,
        decision.c.verdict,
        decision.c.reason,
        decision.c.definition,
        decision.c.details,
        decision.c.settles,
        decision.c.decided_at,
        decision_order.c.ordered_at,
        IS_UNDONE,
    ).select_from(ORDERED_LOG)
    stored_rows = defaultdict(list)
    for values in connection.execute(query.where(condition).order_by(decision.c.id)):
        row = _StoredRow._make(values)
        stored_rows[Subject(row.frame_id, row.item_id)].append(row)
    return stored_rows


def _has_same_content(event: Event | EditEvent, row: _StoredRow) -> bool:
    if not is_same_curator(event.curator, row.curator):
        return False
    if isinstance(event, Definition):
        is_definition = row.verdict == DEFINE
        return is_definition and decode_edit(row.details or "", row.definition) == build_edit(event)
    if isinstance(event, EditEvent):
        is_edit = row.verdict == EDIT and row.reason == event.reason
        return is_edit and deserialize_edit(row.details or "") == event.resolved
    return (
        event.verdict == row.verdict
        and event.reason == row.reason
        and event.definition == row.definition
        and event.settles == row.settles
    )
