"""Comparing two releases of a FrameNet."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ..arguments import resolve_name
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import get_resource
from ..framenet.definition_markup import extract_definition_text
from ..framenet.queries.frames import read_release_frames, read_release_relations
from ..framenet.records import Frame, FrameElement, LexicalUnit
from ..text.words import normalize
from .records import Change

CHANGE_KINDS = "frame", "fe", "lu", "relation"


class _FrameUnit(NamedTuple):
    """An LU with the name that its frame has in the new release."""

    frame: str
    unit: LexicalUnit


# As in the view `followed_frame`: a renamed frame or FE keeps its id and its creation date.
_IDENTITY_KEYS: Sequence[Callable[[Frame | FrameElement], Hashable]] = (
    lambda record: (record.id, record.name),
    lambda record: (record.id, record.attributes.get("cDate")),
    lambda record: record.name,
)
_UNIT_IDENTITY_KEYS: Sequence[Callable[[_FrameUnit], Hashable]] = (
    lambda member: (member.frame, member.unit.id, member.unit.name),
    lambda member: (member.frame, normalize(member.unit.name)),
    lambda member: (member.unit.id, member.unit.word),
    lambda member: (member.unit.id, member.frame, member.unit.attributes.get("cDate")),
)


def diff_releases(store: Store, old: str, new: str, kind: str | None) -> list[Change]:
    """Return the changes from the release named `old` to `new`, ignoring curators' decisions.

    `kind` is one of `CHANGE_KINDS`, or None for all. Frames have their names in `new`.
    """
    kinds = [resolve_name("kind", kind, CHANGE_KINDS)] if kind else list(CHANGE_KINDS)
    old_release = get_resource(store, old, ResourceKind.FRAMENET)
    new_release = get_resource(store, new, ResourceKind.FRAMENET)
    old_frames = read_release_frames(store, old_release)
    new_frames = read_release_frames(store, new_release)

    changes: list[Change] = []
    new_names = {}
    for old_frame, new_frame in _match_records(old_frames, new_frames, _IDENTITY_KEYS):
        changes += _diff_records("frame", old_frame, new_frame)
        if old_frame and new_frame:
            new_names[old_frame.name] = new_frame.name
            changes += _diff_elements(old_frame, new_frame)
    changes += _diff_units(_list_units(old_frames, new_names), _list_units(new_frames, {}))

    old_relations = _read_relations(store, old_release, new_names)
    new_relations = _read_relations(store, new_release, {})
    for relation in old_relations ^ new_relations:
        relation_type, parent, child = relation
        changes.append(
            Change(
                kind="relation",
                change="added" if relation in new_relations else "removed",
                frame=child,
                name=f"{relation_type} from {parent}",
            )
        )
    return sorted((change for change in changes if change.kind in kinds), key=_get_sort_key)


def _get_sort_key(change: Change) -> tuple[int, str, str, str, str]:
    return CHANGE_KINDS.index(change.kind), change.change, change.frame, change.name, change.was


def _list_units(frames: Sequence[Frame], new_names: Mapping[str, str]) -> list[_FrameUnit]:
    return [
        _FrameUnit(new_names.get(frame.name, frame.name), unit)
        for frame in frames
        for unit in frame.lexical_units
    ]


def _read_relations(
    store: Store, release: Resource, new_names: Mapping[str, str]
) -> set[tuple[str, str, str]]:
    """Return (type, parent, child) of each relation, with frames renamed by `new_names`."""
    return {
        (
            relation.type,
            new_names.get(relation.parent, relation.parent),
            new_names.get(relation.child, relation.child),
        )
        for relation in read_release_relations(store, release)
    }


def _match_records[T](
    old_records: Sequence[T],
    new_records: Sequence[T],
    key_functions: Sequence[Callable[[T], Hashable]],
) -> list[tuple[T | None, T | None]]:
    """Pair old and new records by the first key on which they agree, and the rest with None."""
    pairs: list[tuple[T | None, T | None]] = []
    unmatched_old = dict(enumerate(old_records))
    unmatched_new = dict(enumerate(new_records))
    for get_key in key_functions:
        new_indexes = {get_key(record): index for index, record in unmatched_new.items()}
        for old_index, record in list(unmatched_old.items()):
            new_index = new_indexes.pop(get_key(record), None)
            if new_index is not None:
                pairs.append((unmatched_old.pop(old_index), unmatched_new.pop(new_index)))
    pairs += [(record, None) for record in unmatched_old.values()]
    pairs += [(None, record) for record in unmatched_new.values()]
    return pairs


def _diff_elements(old_frame: Frame, new_frame: Frame) -> Iterator[Change]:
    for old, new in _match_records(old_frame.elements, new_frame.elements, _IDENTITY_KEYS):
        yield from _diff_records("fe", old, new, frame=new_frame.name)
        if old and new and old.core_type != new.core_type:
            yield Change(
                kind="fe",
                change=f"now {new.core_type}",
                frame=new_frame.name,
                name=new.name,
                was=old.core_type,
            )


def _diff_records(
    kind: str,
    old: Frame | FrameElement | None,
    new: Frame | FrameElement | None,
    frame: str | None = None,
) -> Iterator[Change]:
    """Yield the changes of a frame, or of an element of `frame`. None stands for absence."""
    record = new or old
    if record is None:
        return
    build_change = partial(Change, kind=kind, frame=frame or record.name, name=record.name)
    if old is None or new is None:
        yield build_change(change="added" if new else "removed")
        return
    if old.name != new.name:
        yield build_change(change="renamed", was=old.name)
    if old.markup != new.markup:
        old_definition = extract_definition_text(old.markup)
        if old_definition != extract_definition_text(new.markup):
            yield build_change(change="redefined", was=old_definition)


def _diff_units(
    old_units: Sequence[_FrameUnit], new_units: Sequence[_FrameUnit]
) -> Iterator[Change]:
    for old, new in _match_records(old_units, new_units, _UNIT_IDENTITY_KEYS):
        if old and new:
            build_change = partial(Change, kind="lu", frame=new.frame, name=new.unit.name)
            if old.frame != new.frame:
                yield build_change(change="moved", was=old.frame)
            if old.unit.name != new.unit.name:
                yield build_change(change="renamed", was=old.unit.name)
            if old.unit.definition.split() != new.unit.definition.split():
                yield build_change(change="redefined", was=old.unit.definition)
        elif member := old or new:
            yield Change(
                kind="lu",
                change="added" if new else "removed",
                frame=member.frame,
                name=member.unit.name,
            )
