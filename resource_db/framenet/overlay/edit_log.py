"""Storing and reading the projections of frame edits."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from ...db import views
from ...db.engine import Store
from ...db.records import Resource
from ...db.tables.frame_edits import (
    edited_element,
    edited_element_name,
    edited_frame,
    edited_relation,
    edited_unit,
)
from ...db.tables.framenet import frame as frame_table
from ...db.tables.framenet import frame_element
from .edit_events import AddElement, RenameElement, deserialize_edit
from .frame_patches import FramePatch, LoggedEdit
from .team_frames import build_provenance


def store_edits(connection: Connection, frame_id: int, rows: Sequence[Any]) -> None:
    """Replace the projections of `frame_id` with those of its effective edit `rows`, in order."""
    for table in edited_frame, edited_element, edited_element_name, edited_relation, edited_unit:
        connection.execute(delete(table).where(table.c.frame_id == frame_id))
    if not rows:
        return
    edits = json.dumps(
        [
            {"details": row.details, "curator": row.curator, "decided_at": row.decided_at}
            for row in rows
        ]
    )
    patch = FramePatch(_parse_edits(edits))
    element_rows = [
        {
            "source_id": source_id,
            "name": element.name,
            "core_type": element.core_type,
            "definition": element.definition,
            "is_added": element.provenance is not None,
            "is_removed": element.is_removed,
        }
        for source_id, element in patch.elements.items()
    ]
    relation_rows = [
        {"type": relation_type, "parent_id": parent_id, "is_removed": not relation.is_present}
        for (relation_type, parent_id), relation in patch.relations.items()
        if relation.is_present is not None
    ]
    unit_rows = [{"lu": lu, "status": status} for lu, status in patch.unit_statuses.items()]
    connection.execute(
        insert(edited_frame).values(frame_id=frame_id, definition=patch.definition, edits=edits)
    )
    if element_rows:
        connection.execute(insert(edited_element).values(frame_id=frame_id), element_rows)
    if name_rows := _build_name_rows(patch):
        connection.execute(insert(edited_element_name).values(frame_id=frame_id), name_rows)
    if relation_rows:
        connection.execute(insert(edited_relation).values(frame_id=frame_id), relation_rows)
    if unit_rows:
        connection.execute(insert(edited_unit).values(frame_id=frame_id), unit_rows)


def _build_name_rows(patch: FramePatch) -> list[dict[str, object]]:
    source_ids = {}
    for resolved, _, _ in patch.edits:
        if isinstance(edit := resolved.edit, AddElement | RenameElement):
            name = edit.new_name if isinstance(edit, RenameElement) else edit.fe
            source_ids[name] = resolved.element_ids[edit.fe]
    return [{"name": name, "source_id": source_id} for name, source_id in source_ids.items()]


def _parse_edits(text: str, parent_ids: dict[int, int] | None = None) -> Iterable[LoggedEdit]:
    """Parse `edited_frame.edits`. `parent_ids` translates the ids of the related frames."""
    for row in json.loads(text):
        parent_id = json.loads(row["details"]).get("parent_id")
        yield LoggedEdit(
            resolved=deserialize_edit(row["details"]),
            parent_id=parent_id if parent_ids is None else parent_ids.get(parent_id),
            provenance=build_provenance(row["curator"], row["decided_at"]),
        )


def read_patches(
    connection: Connection, release: Resource, frame: str | None = None
) -> dict[str, FramePatch]:
    """Return the patches of the edited frames, or only of `frame`, by their names in `release`.

    An edit's `parent_id` is the source id in `release`, or None if that lacks the related frame.
    """
    edited, followed = views.followed_edit.c, views.followed_frame.c
    query = select(edited.frame, edited.edits).where(edited.resource_id == release.id)
    if frame is not None:
        query = query.where(edited.frame == frame)
    rows = connection.execute(query.order_by(edited.curated_frame_id)).all()
    if not rows:
        return {}
    id_query = select(followed.id, followed.source_id).where(
        followed.resource_id == release.id, followed.present
    )
    source_ids: dict[int, int] = dict(connection.execute(id_query).all())
    edits: dict[str, list[LoggedEdit]] = defaultdict(list)
    for name, text in rows:
        edits[name] += _parse_edits(text, source_ids)
    return {name: FramePatch(frame_edits) for name, frame_edits in edits.items()}


def read_element_renames(store: Store, release: Resource) -> dict[str, dict[str, str]]:
    """Return the new names of the renamed FEs of `release`, by frame and imported FE name."""
    renamed = views.renamed_element.c
    query = select(frame_table.c.name, renamed.old_name, renamed.new_name).where(
        renamed.resource_id == release.id, frame_table.c.id == renamed.frame_id
    )
    new_names: dict[str, dict[str, str]] = {}
    for frame, old_name, new_name in store.fetch_rows(query):
        new_names.setdefault(frame, {})[old_name] = new_name
    return new_names


def read_element_ids(connection: Connection, release: Resource, frame: str) -> dict[str, int]:
    """Map the FE names of `frame` to their source ids, except for a team's unedited FEs.

    Former names are included, because a merged example may predate a rename.
    """
    followed, given_name = views.followed_frame.c, edited_element_name.c
    is_frame = followed.resource_id == release.id, followed.frame == frame
    imported_query = select(frame_element.c.name, frame_element.c.source_id).where(
        frame_element.c.frame_id == followed.frame_id, *is_frame
    )
    given_query = select(given_name.name, given_name.source_id).where(
        given_name.frame_id == followed.id, *is_frame
    )
    imported_ids: dict[str, int] = dict(connection.execute(imported_query).all())
    if not (given_ids := dict(connection.execute(given_query).all())):
        return imported_ids
    element = views.expanded_element.c
    current_query = select(element.fe, element.source_id).where(
        element.resource_id == release.id, element.frame == frame, ~element.is_removed
    )
    return imported_ids | given_ids | dict(connection.execute(current_query).all())
