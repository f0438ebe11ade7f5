"""Undoing decisions, unless that would leave others with a dangling reference."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from sqlalchemy import Connection, Select, exists, select

from ...db import views
from ...db.records import Resource
from ...db.tables.decisions import (
    curated_element,
    curated_frame,
    decision,
    example,
    example_filler,
    item,
)
from ...db.tables.frame_edits import curated_relation
from ...errors import NotFoundError, UsageError
from ...messages import Command, Remedy
from .edit_faults import DanglingReference, find_edit_faults, select_edited_frame_ids
from .log_reader import IS_EFFECTIVE
from .log_writer import DecisionLogWriter, check_frame_rows
from .records import DEFINE

MAX_ROW_ID = 2**31 - 1
MAX_LISTED_DEPENDENTS = 10


def undo_rows(
    log: DecisionLogWriter,
    curator: str,
    decision_id: int | None,
    action_id: int | None,
    state_token: int | None,
) -> list[int]:
    """Undo `decision_id`, else `action_id`, else `curator`'s last action. Return the undone ids.

    Raise StaleStateError if another curator changed one of the words after `state_token`.
    """
    curator = log.resolve_curator(curator)
    rows = _select_undoable_rows(log, curator, decision_id=decision_id, action_id=action_id)
    log.check_state([row.item_id for row in rows if row.item_id], curator, state_token)
    frame_ids = list({row.frame_id for row in rows if not row.item_id})
    check_frame_rows(log.connection, frame_ids, curator, state_token)
    # A merge may have left some already, and those must not block every undo.
    existing_references = find_dangling_references(log.connection, log.release)
    log.insert_rows([log.build_undo_row(row) for row in rows])
    if references := find_dangling_references(log.connection, log.release) - existing_references:
        raise UsageError(
            f"Nothing was undone, because of what depends on {describe_references(references)}.",
            Remedy("Undo or change that first."),
        )
    return [row.id for row in rows]


def _select_undoable_rows(
    log: DecisionLogWriter, curator: str, decision_id: int | None, action_id: int | None
) -> Sequence[Any]:
    """Return `curator`'s effective rows of the decision or action, in order of id."""
    columns = decision.c
    execute = log.connection.execute
    lexicon_rows = select(decision).join(curated_frame)
    lexicon_rows = lexicon_rows.where(curated_frame.c.lexicon == log.release.lexicon)
    if decision_id is None and action_id is None:
        query = lexicon_rows.where(IS_EFFECTIVE, columns.curator == curator).order_by(
            columns.id.desc()
        )
        if not (last_row := execute(query.limit(1)).first()):
            raise UsageError(f"{curator} has nothing to undo.")
        action_id = last_row.action
    if decision_id is None:
        kind, row_id = "action", action_id or 0
        # An action has the id of its first row, so the primary key bounds the scan.
        row_query = lexicon_rows.where(columns.id >= row_id, columns.action == row_id)
    else:
        kind, row_id = "decision", decision_id
        row_query = lexicon_rows.where(columns.id == row_id)
    if not 0 < row_id <= MAX_ROW_ID or not execute(row_query.limit(1)).first():
        raise NotFoundError(f"There is no {kind} {row_id}.", Remedy(t"See {Command('history')}."))
    rows = execute(row_query.where(IS_EFFECTIVE).order_by(columns.id)).all()
    if not rows:
        raise UsageError(f"The {kind} {row_id} is an undo, or is undone. Decide anew instead.")
    if curator_rows := [row for row in rows if row.curator == curator]:
        return curator_rows
    raise UsageError(
        f"The {kind} {row_id} is {rows[0].curator}'s.",
        Remedy(t"Overrule it with {Command('settle')}."),
    )


def find_dangling_references(connection: Connection, release: Resource) -> set[DanglingReference]:
    """Return what refers to a missing frame or element, and any inheritance cycle."""
    return _find_team_frame_references(connection, release) | find_edit_faults(connection, release)


def _find_team_frame_references(
    connection: Connection, release: Resource
) -> set[DanglingReference]:
    followed_frame = views.followed_frame.c
    has_definitions = exists().where(
        decision.c.frame_id == followed_frame.id,
        decision.c.item_id.is_(None),
        decision.c.verdict == DEFINE,
    )
    query = select(followed_frame.id, followed_frame.frame, followed_frame.present).where(
        followed_frame.resource_id == release.id, followed_frame.frame_id.is_(None), has_definitions
    )
    frames = connection.execute(query).all()
    if not frames:
        return set()
    names = {frame.id: frame.frame for frame in frames}
    undefined_ids = {frame.id for frame in frames if not frame.present}
    references = set()

    query = select(decision.c.frame_id, decision.c.curator, decision.c.lu)
    query = query.where(decision.c.frame_id.in_(undefined_ids), IS_EFFECTIVE)
    query = query.where(decision.c.item_id.is_not(None))
    for frame_id, curator, lu in connection.execute(query):
        references.add(DanglingReference(names[frame_id], f"{curator}'s decision on {lu}"))

    is_defined = exists().where(
        curated_element.c.frame_id == item.c.frame_id, curated_element.c.name == example_filler.c.fe
    )
    query = select(item.c.frame_id, item.c.lu, example_filler.c.fe)
    query = query.select_from(example_filler.join(example).join(item))
    query = query.where(item.c.frame_id.in_(names.keys() - undefined_ids), example.c.shown)
    query = query.where(item.c.frame_id.not_in(select_edited_frame_ids()))
    for frame_id, lu, element in connection.execute(query.where(~is_defined)):
        dependent = f"an example of {lu} that marks {element}"
        references.add(DanglingReference(names[frame_id], dependent))

    relation = curated_relation.c
    relation_query: Select[int, int] = select(relation.child_id, relation.parent_id)
    relation_query = relation_query.where(relation.child_id.in_(names)).order_by(
        *curated_relation.primary_key
    )
    hierarchy: TopologicalSorter[int] = TopologicalSorter()
    for child_id, parent_id in connection.execute(relation_query):
        hierarchy.add(child_id, parent_id)
        if parent_id in undefined_ids:
            dependent = f"the child frame {names[child_id]}"
            references.add(DanglingReference(names[parent_id], dependent))
    try:
        hierarchy.prepare()
    except CycleError as error:
        first_frame, *other_frames = sorted({names[frame_id] for frame_id in error.args[1]})
        dependent = f"inheritance from itself through {', '.join(other_frames) or first_frame}"
        references.add(DanglingReference(first_frame, dependent))
    return references


def describe_references(references: set[DanglingReference]) -> str:
    """Return `Frame: dependent, dependent; Frame: ...` for the first few `references`."""
    dependents: dict[str, list[str]] = {}
    for frame, dependent in sorted(references)[:MAX_LISTED_DEPENDENTS]:
        dependents.setdefault(frame, []).append(dependent)
    text = "; ".join(
        f"{frame}: {', '.join(descriptions)}" for frame, descriptions in dependents.items()
    )
    omitted_count = len(references) - MAX_LISTED_DEPENDENTS
    return f"{text}, and {omitted_count:,} more" if omitted_count > 0 else text
