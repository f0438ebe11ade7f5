"""Finding where frame edits contradict each other, the examples or the release."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, Select, select

from ...db import views
from ...db.records import Resource
from ...db.tables import framenet as tables
from ...db.tables.decisions import decision, example_filler
from ...db.tables.frame_edits import edited_frame
from ...text.words import normalize
from ..ancestry import collect_ancestors
from .edit_events import AddElement, AddMappings, AddRelation, describe_edit
from .edit_log import read_patches
from .frame_patches import FramePatch
from .records import EDIT

ACYCLIC_RELATION_TYPES = "Inheritance", "Subframe"


class DanglingReference(NamedTuple):
    """A `dependent`, described for users, that needs a missing part of `frame`."""

    frame: str
    dependent: str


class _Element(NamedTuple):
    name: str
    is_removed: bool


def select_edited_frame_ids() -> Select[int]:
    """Select the `curated_frame` ids of the frames that have edits, undone or not."""
    log = decision.alias("edit_row").c
    return select(log.frame_id).where(log.item_id.is_(None), log.verdict == EDIT)


def find_edit_faults(connection: Connection, release: Resource) -> set[DanglingReference]:
    """Return the faults of the edited frames under `release`."""
    followed = views.followed_frame.c
    has_edits = followed.id.in_(select(edited_frame.c.frame_id))
    edited_query = select(followed.frame, followed.present, has_edits).where(
        followed.resource_id == release.id, followed.id.in_(select_edited_frame_ids())
    )
    edited_frames = connection.execute(edited_query).all()
    if not edited_frames:
        return set()
    faults = {
        DanglingReference(frame, "the edits of the frame")
        for frame, is_present, is_edited in edited_frames
        if is_edited and not is_present
    }
    edited_names = {frame for frame, is_present, _ in edited_frames if is_present}
    patches = read_patches(connection, release)
    name_query = select(followed.source_id, followed.frame).where(
        followed.resource_id == release.id, followed.present
    )
    frame_names: dict[int, str] = dict(connection.execute(name_query).all())
    parent_names = {
        frame_names[parent_id]
        for patch in patches.values()
        for _, parent_id in patch.relations
        if parent_id in frame_names
    }
    elements = _read_elements(connection, release, parent_names | edited_names)
    faults.update(_find_orphaned_examples(connection, release, edited_names, elements))
    parents = _read_parents(connection, release) if parent_names else {}
    for frame, patch in patches.items():
        descriptions = [
            *_find_duplicate_names(elements[frame]),
            *_find_orphaned_edits(frame, patch, elements, frame_names),
            *_find_relation_faults(frame, patch, parents, frame_names),
            *_find_unknown_labels(connection, release, frame, elements[frame]),
        ]
        faults.update(DanglingReference(frame, description) for description in descriptions)
    return faults


def _find_orphaned_examples(
    connection: Connection,
    release: Resource,
    frames: set[str],
    elements: Mapping[str, Mapping[int, _Element]],
) -> Iterator[DanglingReference]:
    """Yield the curators' examples in `frames` that mark an FE which their frame lacks."""
    filler = views.added_filler.c
    query = select(filler.frame, filler.lu, filler.fe).distinct()
    query = query.where(filler.resource_id == release.id, filler.frame.in_(frames))
    for frame, lu, fe in connection.execute(query):
        if all(element.name != fe for element in elements[frame].values()):
            yield DanglingReference(frame, f"an example of {lu} that marks {fe}")


def _read_elements(
    connection: Connection, release: Resource, frames: set[str]
) -> dict[str, dict[int, _Element]]:
    """Return the FEs of `frames` by frame name and source id, the removed ones included."""
    element = views.expanded_element.c
    query = select(element.frame, element.source_id, element.fe, element.is_removed)
    query = query.where(element.resource_id == release.id, element.frame.in_(frames))
    elements: dict[str, dict[int, _Element]] = defaultdict(dict)
    for frame, source_id, name, is_removed in connection.execute(query):
        elements[frame][source_id] = _Element(name, bool(is_removed))
    return elements


def _read_parents(connection: Connection, release: Resource) -> dict[tuple[str, str], set[str]]:
    """Return the parents in the expanded lexicon by relation type and child."""
    relation = views.frame_relations.c
    query = select(relation.type, relation.child, relation.parent)
    parents = defaultdict(set)
    for relation_type, child, parent in connection.execute(
        query.where(relation.resource == release.name)
    ):
        parents[relation_type, child].add(parent)
    return parents


def describe_duplicate_name(name: str) -> str:
    """Return the `dependent` of the fault that two FEs of a frame have `name`."""
    return f"two FEs named {name}"


def _find_duplicate_names(elements: Mapping[int, _Element]) -> Iterator[str]:
    names = [element.name for element in elements.values() if not element.is_removed]
    counts = Counter(map(normalize, names))
    return (describe_duplicate_name(name) for name in names if counts[normalize(name)] > 1)


def _find_orphaned_edits(
    frame: str,
    patch: FramePatch,
    elements: Mapping[str, Mapping[int, _Element]],
    frame_names: Mapping[int, str],
) -> Iterator[str]:
    """Yield the edits that name a missing FE or a missing related frame."""
    for resolved, parent_id, _ in patch.edits:
        missing_names = [
            name
            for name, source_id in resolved.element_ids.items()
            if source_id not in elements[frame]
        ]
        if parent_id is not None:
            missing_names += [
                name
                for name, source_id in resolved.parent_element_ids.items()
                if source_id not in elements[frame_names[parent_id]]
            ]
        elif resolved.parent:
            missing_names.append(resolved.parent)
        if missing_names and isinstance(resolved.edit, AddElement):
            # An added FE is left out only where its frame has another of the same name.
            yield describe_duplicate_name(resolved.edit.fe)
        elif missing_names:
            yield f"the edit '{describe_edit(resolved.edit)}', which needs {missing_names[0]}"


def _find_relation_faults(
    frame: str,
    patch: FramePatch,
    parents: Mapping[tuple[str, str], set[str]],
    frame_names: Mapping[int, str],
) -> Iterator[str]:
    """Yield the cycles that added relations close, and the mappings of missing relations."""
    for resolved, parent_id, _ in patch.edits:
        edit = resolved.edit
        if parent_id is None or not isinstance(edit, AddRelation | AddMappings):
            continue
        relation_type, parent = edit.relation_type, frame_names[parent_id]
        if patch.relations[relation_type, parent_id].is_present is False:
            continue
        if parent not in parents.get((relation_type, frame), ()):
            yield f"the edit '{describe_edit(edit)}', which needs that relation"
        elif relation_type in ACYCLIC_RELATION_TYPES and frame in _collect_relation_ancestors(
            parent, relation_type, parents
        ):
            yield f"a cycle of {relation_type} relations through {parent}"


def _collect_relation_ancestors(
    frame: str, relation_type: str, parents: Mapping[tuple[str, str], set[str]]
) -> set[str]:
    return collect_ancestors([frame], lambda name: parents.get((relation_type, name), ()))


def _find_unknown_labels(
    connection: Connection, release: Resource, frame: str, elements: Mapping[int, _Element]
) -> Iterator[str]:
    """Yield the removed FEs of `frame` that annotations use."""
    if not (removed_ids := [key for key, element in elements.items() if element.is_removed]):
        return
    example_query = (
        select(example_filler.c.source_id)
        .join(views.added_annotation, views.added_annotation.c.id == example_filler.c.example_id)
        .where(views.added_annotation.c.resource_id == release.id)
        .where(example_filler.c.source_id.in_(removed_ids))
    )
    element, annotation, filler = tables.frame_element.c, tables.annotation.c, tables.filler.c
    retracted_ids = select(views.retracted_unit.c.unit_id)
    is_used = select(filler.fe).where(
        annotation.frame_id == element.frame_id,
        annotation.unit_id.is_(None) | annotation.unit_id.not_in(retracted_ids),
        filler.annotation_id == annotation.id,
        filler.fe == element.name,
    )
    query = select(element.source_id).where(
        element.resource_id == release.id, element.source_id.in_(removed_ids), is_used.exists()
    )
    for source_id in connection.scalars(query.union(example_query)):
        yield f"annotations that mark {elements[source_id].name}"
