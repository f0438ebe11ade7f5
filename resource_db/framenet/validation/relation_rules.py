"""The rules for Inheritance relations."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping

from ..queries.validation import RelationKey
from ..records import Frame
from .annotation_rules import find_missing_core_ids
from .records import ERROR, WARNING, Rule, Violation


def check_inheritance(
    frames: Mapping[int, Frame], relations: Iterable[RelationKey]
) -> Iterator[tuple[Frame, Violation]]:
    """Yield each child frame whose Inheritance is in a cycle or leaves a core FE unmapped.

    `frames` is keyed by id.
    """
    inheritances = [relation for relation in relations if relation.type == "Inheritance"]
    parent_ids = defaultdict(list)
    for relation in inheritances:
        parent_ids[relation.child_id].append(relation.parent_id)
    for relation in inheritances:
        child = frames[relation.child_id]
        if path := _find_ancestor_path(parent_ids, relation.parent_id, ancestor_id=child.id):
            names = " → ".join(frames[frame_id].name for frame_id in [child.id, *path])
            message = f"The frame inherits from itself: {names}."
            yield child, Violation(ERROR, Rule.INHERITANCE_CYCLE, message)
        for violation in _check_mappings(frames[relation.parent_id], relation):
            yield child, violation


def _find_ancestor_path(
    parent_ids: Mapping[int, list[int]], frame_id: int, ancestor_id: int
) -> list[int]:
    """Return the shortest path from `frame_id` up to `ancestor_id`, or an empty list."""
    paths = deque([[frame_id]])
    visited_ids = {frame_id}
    while paths:
        path = paths.popleft()
        if path[-1] == ancestor_id:
            return path
        for parent_id in sorted(set(parent_ids.get(path[-1], ())) - visited_ids):
            visited_ids.add(parent_id)
            paths.append([*path, parent_id])
    return []


def _check_mappings(parent: Frame, relation: RelationKey) -> Iterator[Violation]:
    """Yield the unmapped core FEs of `parent`: as warnings if an alternative FE is mapped."""
    mapped_ids = {parent_id for parent_id, _ in relation.element_pairs}
    missing_ids = find_missing_core_ids(parent, mapped_ids)
    for element in parent.elements:
        if element.core_type == "Core" and element.id not in mapped_ids:
            severity = ERROR if element.id in missing_ids else WARNING
            message = f"No FE is mapped to the core FE {element.name} of the parent {parent.name}."
            yield Violation(severity, Rule.UNMAPPED_CORE_FE, message)
