"""Appending to the log of decisions. One action is one transaction, and actions are serialized."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple
from uuid import uuid4

from sqlalchemy import Connection, Table, func, insert, select

from ...db import views
from ...db.batches import batch_parameters
from ...db.engine import Store
from ...db.records import Resource
from ...db.tables import framenet as framenet_tables
from ...db.tables.decisions import (
    curated_frame,
    decision,
    decision_order,
    example,
    example_filler,
    item,
)
from ...errors import NotFoundError
from ...text.words import normalize
from ..records import generate_id
from .edit_events import SetDefinition, describe_edit, deserialize_edit, serialize_edit
from .edit_log import read_element_ids
from .example_heads import derive_example_heads
from .frame_edits import DefineFrame, decode_edit, encode_edit
from .log_reader import (
    IS_EFFECTIVE,
    LOG_ORDER,
    ORDERED_LOG,
    read_examples,
    read_votes,
    resolve_curator,
)
from .log_rows import LogRow, RowContent, RowIdentity, Subject
from .projections import get_element_id, refresh_frame, refresh_items
from .records import (
    DEFINE,
    EDIT,
    OPEN,
    UNDO,
    DecisionEvent,
    Definition,
    EditEvent,
    Example,
    StaleStateError,
    changes_state,
    compute_order_time,
    fold_curator,
    format_utc_time,
)

_ADVISORY_LOCK_KEY = 0x46524C44
_MAX_LISTED_CHANGES = 5


class _ItemKey(NamedTuple):
    lemma: str
    pos: str
    sense: str
    frame_id: int


@contextmanager
def begin_action(store: Store, release: Resource) -> Iterator[DecisionLogWriter]:
    """Yield a writer whose rows are committed together or not at all."""
    with store.write() as connection:
        if not store.is_sqlite:
            connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK_KEY)))
        yield DecisionLogWriter(connection, release)


class DecisionLogWriter:
    """Writes rows to the log of `release`'s lexicon and refreshes the tables derived from it."""

    def __init__(self, connection: Connection, release: Resource) -> None:
        self.connection = connection
        self.release = release
        self.written_ids: list[int] = []
        """The ids of the rows that this writer has added to the log."""
        self._first_id = self._get_next_id(decision)
        self._action_ids: dict[str, int] = {}
        self._curators: dict[str, str] = {}
        self._now = format_utc_time()

    def append(
        self, events: Sequence[DecisionEvent], is_sheet: bool = False
    ) -> list[DecisionEvent]:
        """Log and return the `events` that change the state of their words.

        With `is_sheet`, an event is compared with its own curator's votes only, so that repeating
        an overruled verdict does not reopen a conflict.
        """
        logged_events = []
        for batch in batch_parameters(events):
            logged_events += self._append_batch(batch, is_sheet)
        return logged_events

    def _append_batch(self, events: Sequence[DecisionEvent], is_sheet: bool) -> list[DecisionEvent]:
        subjects = self.resolve_items(events)
        item_ids = [subject.item_id or 0 for subject in subjects]
        votes = read_votes(self.connection, item_ids)
        shown_examples = self._read_shown_examples(
            [item_id for item_id, event in zip(item_ids, events, strict=True) if event.examples]
        )
        rows = []
        logged_events = []
        for subject, item_id, event in zip(subjects, item_ids, events, strict=True):
            curator = self.resolve_curator(event.curator)
            self.check_state([item_id], curator, event.state_token)
            item_votes = votes[item_id]
            compared_votes = [
                vote for vote in item_votes if not is_sheet or vote.curator == curator
            ]
            new_examples = [
                new_example
                for new_example in event.examples
                if new_example not in shown_examples[item_id]
            ]
            if not new_examples and not changes_state(event, curator, compared_votes):
                continue
            previous_time = item_votes[-1].ordered_at if item_votes else None
            identity = RowIdentity(
                uid=event.uid or str(uuid4()), ordered_at=compute_order_time(previous_time)
            )
            row = self.build_decision_row(event, subject, identity)
            # A sheet's row has the same uid in every database, so it keeps all of its examples.
            if event.examples and not is_sheet:
                row = row._replace(content=row.content._replace(examples=new_examples))
            rows.append(row)
            item_votes.append(row.to_vote())
            logged_events.append(event)
        self.insert_rows(rows)
        return logged_events

    def _read_shown_examples(self, item_ids: Sequence[int]) -> dict[int, list[Example]]:
        examples = defaultdict(list)
        if item_ids:
            is_shown = example.c.item_id.in_(item_ids) & example.c.shown
            for row, shown_example in read_examples(self.connection, self.release, is_shown):
                examples[row.item_id].append(shown_example)
        return examples

    def append_definition(self, definition: Definition) -> bool:
        """Log the `definition` of a team's frame. Return False if it equals the current one."""
        subject = self.resolve_team_frame(definition.frame)
        query = (
            select(decision.c.details, decision.c.definition, decision_order.c.ordered_at)
            .select_from(ORDERED_LOG)
            .where(
                decision.c.frame_id == subject.frame_id, decision.c.verdict == DEFINE, IS_EFFECTIVE
            )
            .order_by(*LOG_ORDER)
        )
        stored_rows = self.connection.execute(query).all()
        last_row = stored_rows[-1] if stored_rows else None
        if last_row and decode_edit(last_row.details, last_row.definition) == build_edit(
            definition
        ):
            return False
        ordered_at = compute_order_time(last_row.ordered_at if last_row else None)
        identity = RowIdentity(uid=definition.uid or str(uuid4()), ordered_at=ordered_at)
        parent_ids = self.resolve_frames(definition.parents)
        row = self.build_definition_row(
            definition, subject=subject, parent_ids=parent_ids, identity=identity
        )
        self.insert_rows([row])
        return True

    def check_state(self, item_ids: Sequence[int], curator: str, state_token: int | None) -> None:
        """Raise StaleStateError if others logged rows on `item_ids` after `state_token`."""
        if state_token is None:
            return
        changes = [
            _describe_change(row)
            for batch in batch_parameters(item_ids)
            for row in self.connection.execute(
                select(decision).where(decision.c.item_id.in_(batch)).order_by(decision.c.id)
            )
            if row.id > state_token and row.curator != curator
        ]
        _refuse_changes(changes)

    def resolve_curator(self, name: str) -> str:
        """Return the spelling under which the log has `name`, or will have it."""
        key = fold_curator(name)
        if key not in self._curators:
            self._curators[key] = resolve_curator(self.connection, name)
        return self._curators[key]

    def resolve_frames(self, names: Sequence[str], allow_absent: bool = False) -> dict[str, int]:
        """Map `names` to `curated_frame` ids, and insert a row for a frame's first decision.

        With `allow_absent`, a frame may be one that is undone or that the release has lost.
        """
        followed_frame = views.followed_frame.c
        frame = framenet_tables.frame.c
        unique_names = dict.fromkeys(names)
        query = select(followed_frame.frame, followed_frame.id).order_by(followed_frame.id.desc())
        query = query.where(followed_frame.resource_id == self.release.id)
        query = query.where(followed_frame.frame.in_(unique_names))
        ids: dict[str, int] = dict(
            self.connection.execute(query.where(followed_frame.present)).all()
        )
        if new_names := unique_names.keys() - ids:
            release_query = select(frame.name, frame.source_id, frame.attributes).order_by(frame.id)
            release_query = release_query.where(
                frame.resource_id == self.release.id, frame.name.in_(new_names)
            )
            for name, source_id, attributes in self.connection.execute(release_query).all():
                created = json.loads(attributes).get("cDate", "")
                ids[name] = self._insert_frame(name, source_id, created)
        if allow_absent and unique_names.keys() - ids:
            ids = dict(self.connection.execute(query).all()) | ids
        for name in unique_names.keys() - ids:
            raise NotFoundError(f"The frame '{name}' has just been removed.")
        return ids

    def resolve_team_frame(self, name: str) -> Subject:
        """Return the subject of the team's frame `name`, and insert its row if it has none."""
        frame = curated_frame.c
        lexicon = self.release.lexicon
        source_id = generate_id(lexicon, name)
        query = select(frame.id).where(
            frame.lexicon == lexicon, frame.source_id == source_id, frame.name == name
        )
        return Subject(self.connection.scalar(query) or self._insert_frame(name, source_id, ""))

    def _insert_frame(self, name: str, source_id: int, created: str) -> int:
        frame_id = self._get_next_id(curated_frame)
        self.connection.execute(
            insert(curated_frame).values(
                id=frame_id,
                lexicon=self.release.lexicon,
                source_id=source_id,
                name=name,
                folded_name=normalize(name),
                created=created,
            )
        )
        return frame_id

    def resolve_items(
        self, events: Sequence[DecisionEvent], allow_absent: bool = False
    ) -> list[Subject]:
        """Return the subject of each of a batch of `events`, and insert the missing items."""
        frame_ids = self.resolve_frames([event.frame for event in events], allow_absent)
        keys = [
            _ItemKey(
                lemma=event.word.lemma,
                pos=event.word.pos,
                sense=event.sense,
                frame_id=frame_ids[event.frame],
            )
            for event in events
        ]
        query = select(item.c.id, item.c.lemma, item.c.pos, item.c.sense, item.c.frame_id)
        query = query.where(item.c.lemma.in_({key.lemma for key in keys}))
        item_ids = {
            _ItemKey._make(key): item_id for item_id, *key in self.connection.execute(query)
        }
        new_events = {
            key: event for key, event in zip(keys, events, strict=True) if key not in item_ids
        }
        if new_events:
            item_ids |= self._insert_items(new_events)
        return [Subject(frame_id=key.frame_id, item_id=item_ids[key]) for key in keys]

    def _insert_items(self, events: dict[_ItemKey, DecisionEvent]) -> dict[_ItemKey, int]:
        """Insert an open item for each key of `events`, and return their ids."""
        source_keys = [
            (self.release.lexicon, event.frame, key.lemma, key.pos, key.sense)
            for key, event in events.items()
        ]
        source_ids = self._allocate_source_ids(item, source_keys)
        item_ids = {key: item_id for item_id, key in enumerate(events, self._get_next_id(item))}
        rows = [
            {
                "id": item_ids[key],
                "source_id": source_id,
                "frame_id": key.frame_id,
                "lemma": key.lemma,
                "pos": key.pos,
                "sense": key.sense,
                "lu": event.lu,
            }
            for (key, event), source_id in zip(events.items(), source_ids, strict=True)
        ]
        self.connection.execute(insert(item).values(status=OPEN, definition=""), rows)
        return item_ids

    def build_decision_row(
        self, event: DecisionEvent, subject: Subject, identity: RowIdentity
    ) -> LogRow:
        """Allocate the next id to `event`, and return its row for `insert_rows`."""
        content = RowContent(
            frame=event.frame,
            lu=event.lu,
            lu_id=event.lu_id,
            verdict=event.verdict,
            reason=event.reason,
            definition=event.definition,
            clears_definition=event.clears_definition,
            curator=self.resolve_curator(event.curator),
            settles=event.settles,
            run=event.run,
            probability=event.probability,
            examples=event.examples,
        )
        return self._build_row(subject, identity, content)

    def build_definition_row(
        self,
        definition: Definition,
        subject: Subject,
        parent_ids: dict[str, int],
        identity: RowIdentity,
    ) -> LogRow:
        """Allocate the next id to `definition`, and return its row for `insert_rows`."""
        content = RowContent(
            frame=definition.frame,
            verdict=DEFINE,
            definition=definition.definition,
            details=encode_edit(build_edit(definition), parent_ids),
            curator=self.resolve_curator(definition.curator),
        )
        return self._build_row(subject, identity, content)

    def build_edit_row(self, event: EditEvent, subject: Subject, identity: RowIdentity) -> LogRow:
        """Allocate the next id to `event`, and return its row for `insert_rows`."""
        edit, parent = event.resolved.edit, event.resolved.parent
        parent_id = self.resolve_frames([parent], allow_absent=True)[parent] if parent else None
        content = RowContent(
            frame=event.frame,
            verdict=EDIT,
            reason=event.reason,
            definition=edit.definition if isinstance(edit, SetDefinition) else "",
            details=serialize_edit(event.resolved, parent_id),
            curator=self.resolve_curator(event.curator),
        )
        return self._build_row(subject, identity, content)

    def build_undo_row(
        self, undone_row: Any, decided_at: str | None = None, action_key: str = ""
    ) -> LogRow:
        """Allocate the next id to the undo of the stored `undone_row`, and return its row."""
        identity = RowIdentity(
            uid=None, ordered_at="", decided_at=decided_at, action_key=action_key
        )
        content = RowContent(
            frame=undone_row.frame,
            lu=undone_row.lu,
            lu_id=undone_row.lu_id,
            verdict=UNDO,
            undoes=undone_row.id,
            curator=undone_row.curator,
        )
        return self._build_row(Subject(undone_row.frame_id, undone_row.item_id), identity, content)

    def _build_row(self, subject: Subject, identity: RowIdentity, content: RowContent) -> LogRow:
        row_id = self._first_id + len(self.written_ids)
        self.written_ids.append(row_id)
        return LogRow(
            id=row_id,
            action_id=self._action_ids.setdefault(identity.action_key, row_id),
            release=self.release.name,
            uid=identity.uid,
            ordered_at=identity.ordered_at,
            decided_at=identity.decided_at or self._now,
            subject=subject,
            content=content,
        )

    def insert_rows(self, rows: Sequence[LogRow]) -> None:
        """Insert `rows` with their order and examples, and refresh their subjects."""
        if not rows:
            return
        self.connection.execute(insert(decision), [row.to_columns() for row in rows])
        order_rows = [
            {"decision_id": row.id, "ordered_at": row.ordered_at}
            for row in rows
            if row.content.verdict != UNDO
        ]
        if order_rows:
            self.connection.execute(insert(decision_order), order_rows)
        for row in rows:
            for new_example in row.content.examples:
                self._insert_example(row, new_example)
        self.refresh_subjects([row.subject for row in rows])

    def refresh_subjects(self, subjects: Sequence[Subject]) -> None:
        """Derive the state of `subjects` from their rows."""
        unique_subjects = dict.fromkeys(subjects)
        for frame_id, item_id in unique_subjects:
            if item_id is None:
                refresh_frame(self.connection, frame_id)
        refresh_items(self.connection, [item_id for _, item_id in unique_subjects if item_id])

    def _insert_example(self, row: LogRow, new_example: Example) -> None:
        example_id = self._get_next_id(example)
        source_key = row.content.frame, row.content.lu, new_example.sentence, new_example.target
        self.connection.execute(
            insert(example),
            {
                "id": example_id,
                "decision_id": row.id,
                "item_id": row.subject.item_id,
                "source_id": self._allocate_source_ids(example, [source_key])[0],
                "shown": True,
                "text": new_example.sentence,
                "target": json.dumps(new_example.target),
                **vars(new_example.provenance),
            },
        )
        if not new_example.fillers:
            return
        element_ids = read_element_ids(self.connection, self.release, row.content.frame)
        fillers = [
            {
                "example_id": example_id,
                "position": position,
                "fe": span.fe,
                "source_id": element_ids.get(span.fe) or get_element_id(row.content.frame, span.fe),
                "start": span.start,
                "stop": span.stop,
                "null_instantiation": span.null_instantiation,
                "pt": span.pt,
                "gf": span.gf,
            }
            for position, span in enumerate(new_example.fillers)
        ]
        self.connection.execute(insert(example_filler), fillers)
        derive_example_heads(self.connection, self.release, example_id)

    def _get_next_id(self, table: Table) -> int:
        return (self.connection.scalar(select(func.max(table.c.id))) or 0) + 1

    def _allocate_source_ids(self, table: Table, keys: Sequence[Sequence[object]]) -> list[int]:
        """Return an id for each of `keys` that no row of `table` has as its `source_id`."""
        column = table.c.source_id
        taken_ids: set[int] = set()
        ids: dict[int, None] = {}

        def is_taken(source_id: int) -> bool:
            return source_id in taken_ids or source_id in ids

        while True:
            ids.clear()
            for key in keys:
                ids[generate_id(*key, taken=is_taken)] = None
            collisions = set(self.connection.scalars(select(column).where(column.in_(ids))))
            if not collisions:
                return list(ids)
            taken_ids |= collisions


def build_edit(definition: Definition) -> DefineFrame:
    """Return the event that `definition` logs."""
    return DefineFrame(
        definition=definition.definition,
        parents=tuple(definition.parents),
        elements=tuple(definition.elements),
    )


def check_frame_rows(
    connection: Connection, frame_ids: Sequence[int], curator: str, state_token: int | None
) -> None:
    """Raise StaleStateError if others changed the frames `frame_ids` after `state_token`."""
    if state_token is None or not frame_ids:
        return
    query = select(decision).where(decision.c.frame_id.in_(frame_ids), decision.c.item_id.is_(None))
    _refuse_changes(
        [
            _describe_change(row)
            for row in connection.execute(query.order_by(decision.c.id))
            if row.id > state_token and fold_curator(row.curator) != fold_curator(curator)
        ]
    )


def _refuse_changes(changes: Sequence[str]) -> None:
    if changes:
        summary = "; ".join(changes[-_MAX_LISTED_CHANGES:])
        raise StaleStateError(f"Meanwhile {summary}. Nothing was logged.")


def _describe_change(row: Any) -> str:
    if row.verdict == EDIT:
        return f"{row.curator} {describe_edit(deserialize_edit(row.details).edit)} in {row.frame}"
    if row.item_id is None:
        verb = "defined" if row.verdict == DEFINE else "undid a change to"
        return f"{row.curator} {verb} {row.frame}"
    word = f"{row.lu} in {row.frame}"
    if row.verdict == UNDO:
        return f"{row.curator} undid a decision on {word}"
    if row.settles:
        return f"{row.curator} settled {word} with the verdict {row.verdict}"
    return f"{row.curator} gave {word} the verdict {row.verdict}"
