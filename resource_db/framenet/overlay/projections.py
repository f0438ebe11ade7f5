"""Projections: the tables derived from the log, recomputed for the subjects of an action."""

from collections.abc import Mapping, Sequence

from sqlalchemy import (
    Connection,
    bindparam,
    delete,
    insert,
    select,
    update,
)

from ...db.batches import batch_parameters
from ...db.tables.decisions import curated_element, curated_frame, decision, example, item
from ...db.tables.frame_edits import curated_relation, curated_unit
from ..records import generate_id
from .edit_log import store_edits
from .frame_edits import FrameState, decode_edit, decode_frame_ids, replay_edits
from .log_reader import IS_EFFECTIVE, LOG_ORDER, ORDERED_LOG, read_votes
from .records import (
    DEFINE,
    EDIT,
    Vote,
    compute_status,
    find_defining_vote,
    get_current_definition,
    get_current_spelling,
)


def get_element_id(frame: str, element: str) -> int:
    """Return the `source_id` of an `element` of the team's `frame`."""
    return generate_id("FE", frame, element)


def refresh_items(connection: Connection, item_ids: Sequence[int]) -> None:
    """Derive the status, spelling, definition and shown examples of `item_ids` from their votes."""
    for batch in batch_parameters(item_ids):
        votes = read_votes(connection, batch)
        spelling_query = select(item.c.id, item.c.lu).where(item.c.id.in_(batch))
        rows = [
            {
                "key": item_id,
                "status": compute_status(votes[item_id]),
                "definition": get_current_definition(votes[item_id]),
                "lu": get_current_spelling(votes[item_id]) if votes[item_id] else lu,
            }
            for item_id, lu in connection.execute(spelling_query).all()
        ]
        connection.execute(update(item).where(item.c.id == bindparam("key")), rows)
        _refresh_examples(connection, batch, votes)
        _refresh_unit_definitions(connection, batch, votes)


def _refresh_examples(
    connection: Connection, item_ids: Sequence[int], votes: Mapping[int, Sequence[Vote]]
) -> None:
    """Show, for each sentence and target, the example of the last vote that has one."""
    rows = connection.execute(select(example).where(example.c.item_id.in_(item_ids))).all()
    ranks = {vote.id: rank for item_id in item_ids for rank, vote in enumerate(votes[item_id])}
    ranked_rows = sorted(
        (row for row in rows if row.decision_id in ranks),
        key=lambda row: (ranks[row.decision_id], row.id),
    )
    last_ids = {(row.item_id, row.text, row.target): row.id for row in ranked_rows}
    shown_ids = set(last_ids.values())
    changes = [
        {"key": row.id, "shown": row.id in shown_ids}
        for row in rows
        if row.shown != (row.id in shown_ids)
    ]
    if changes:
        connection.execute(update(example).where(example.c.id == bindparam("key")), changes)


def _refresh_unit_definitions(
    connection: Connection, item_ids: Sequence[int], votes: Mapping[int, Sequence[Vote]]
) -> None:
    """Project the definitions that replace those of the release's LUs."""
    connection.execute(delete(curated_unit).where(curated_unit.c.item_id.in_(item_ids)))
    rows = [
        {"item_id": item_id, "definition_decision_id": vote.id}
        for item_id in item_ids
        if (vote := find_defining_vote(votes[item_id], in_release=True))
    ]
    if rows:
        connection.execute(insert(curated_unit), rows)


def refresh_frame(connection: Connection, frame_id: int) -> None:
    """Replay the edits of `frame_id` that are not undone, and store the resulting state."""
    log = decision.c
    query = select(log.details, log.definition, log.curator, log.decided_at)
    query = query.select_from(ORDERED_LOG).where(log.frame_id == frame_id, IS_EFFECTIVE)
    query = query.order_by(*LOG_ORDER)
    store_edits(connection, frame_id, connection.execute(query.where(log.verdict == EDIT)).all())
    rows = connection.execute(query.where(log.verdict == DEFINE)).all()
    state = replay_edits(decode_edit(row.details, row.definition) for row in rows)
    frame_ids: dict[str, int] = {}
    for row in rows:
        frame_ids |= decode_frame_ids(row.details)
    name = connection.scalar(select(curated_frame.c.name).where(curated_frame.c.id == frame_id))
    _store_frame_state(
        connection, frame_id=frame_id, name=str(name), state=state, frame_ids=frame_ids
    )


def _store_frame_state(
    connection: Connection, frame_id: int, name: str, state: FrameState, frame_ids: dict[str, int]
) -> None:
    connection.execute(
        update(curated_frame).where(curated_frame.c.id == frame_id),
        {"definition": state.definition},
    )
    connection.execute(delete(curated_element).where(curated_element.c.frame_id == frame_id))
    for position, element in enumerate(state.elements):
        connection.execute(
            insert(curated_element).values(
                frame_id=frame_id,
                position=position,
                source_id=get_element_id(name, element.name),
                name=element.name,
                core_type=element.core_type,
                definition=element.definition,
            )
        )
    connection.execute(delete(curated_relation).where(curated_relation.c.child_id == frame_id))
    for position, relation in enumerate(state.relations):
        connection.execute(
            insert(curated_relation).values(
                child_id=frame_id,
                position=position,
                type=relation.type,
                parent_id=frame_ids[relation.parent],
            )
        )
