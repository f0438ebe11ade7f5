"""The net effect of a frame's edits, which applies to that frame in any release.

Of two edits to one value, the later one counts. A change to something that the frame lacks has no
effect, and `reconcile` reports it.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..definition_markup import format_markup, rename_example_labels, replace_definition_text
from ..records import Attributes, ElementRelation, Frame, FrameElement, LexicalUnit, generate_id
from . import edit_events as events
from .edit_events import EXCLUDES, REQUIRES, ResolvedEdit
from .team_frames import ELEMENT_COLORS, build_element_attributes

type Memberships[T] = dict[T, bool]
"""The values that edits have added to a collection (True) or removed from it (False)."""


class LoggedEdit(NamedTuple):
    """An edit with its author's `provenance`. `parent_id` identifies a related frame."""

    resolved: ResolvedEdit
    parent_id: int | None
    provenance: Attributes


@dataclass
class ElementPatch:
    """The changes to one FE. None keeps a value. `provenance` is set if an edit added the FE."""

    name: str | None = None
    core_type: str | None = None
    definition: str | None = None
    is_removed: bool = False
    provenance: Attributes | None = None
    semantic_types: Memberships[str] = field(default_factory=dict)
    constraints: dict[str, Memberships[int]] = field(
        default_factory=lambda: {REQUIRES: {}, EXCLUDES: {}}
    )


@dataclass
class RelationPatch:
    """The changes to one relation. `is_present` is None if only its mappings were edited."""

    is_present: bool | None = None
    drops_base_mappings: bool = False
    mappings: Memberships[tuple[int, int]] = field(default_factory=dict)

    def apply_to(
        self, relation_type: str, mappings: Sequence[ElementRelation]
    ) -> list[ElementRelation]:
        """Return the unedited `mappings` of a relation of `relation_type`, with these changes."""
        base_ids = {(pair.parent_id, pair.child_id): pair.id for pair in mappings}
        return [
            ElementRelation(base_ids.get(pair) or generate_id(relation_type, *pair), *pair)
            for pair in _apply_memberships(
                () if self.drops_base_mappings else base_ids, self.mappings
            )
        ]


class FramePatch:
    """The result of replaying a frame's `edits`, oldest first.

    `elements` are keyed by source id, and `relations` by type and `LoggedEdit.parent_id`.
    """

    def __init__(self, edits: Iterable[LoggedEdit] = ()) -> None:
        self.edits: list[LoggedEdit] = []
        self.definition: str | None = None
        self.elements: dict[int, ElementPatch] = defaultdict(ElementPatch)
        self.core_sets: Memberships[frozenset[int]] = {}
        self.semantic_types: Memberships[str] = {}
        self.relations: dict[tuple[str, int], RelationPatch] = defaultdict(RelationPatch)
        self.unit_statuses: dict[str, str] = {}
        for edit in edits:
            self.append(edit)

    def append(self, logged: LoggedEdit) -> None:
        """Replay one more edit."""
        self.edits.append(logged)
        edit, ids = logged.resolved.edit, logged.resolved.element_ids
        match edit:
            case events.SetDefinition(fe=""):
                self.definition = edit.definition
            case events.SetDefinition():
                self.elements[ids[edit.fe]].definition = edit.definition
            case events.AddElement():
                self.elements[ids[edit.fe]] = ElementPatch(
                    name=edit.fe,
                    core_type=edit.core_type,
                    definition=edit.definition,
                    provenance=logged.provenance,
                )
            case events.RenameElement():
                self.elements[ids[edit.fe]].name = edit.new_name
            case events.SetCoreType():
                self.elements[ids[edit.fe]].core_type = edit.core_type
            case events.RemoveElement():
                self.elements[ids[edit.fe]].is_removed = True
            case events.AddCoreSet() | events.RemoveCoreSet():
                members = frozenset(ids[fe] for fe in edit.fes)
                self._set_core_set(members, isinstance(edit, events.AddCoreSet))
            case events.AddConstraint() | events.RemoveConstraint():
                is_added = isinstance(edit, events.AddConstraint)
                self.elements[ids[edit.fe]].constraints[edit.kind][ids[edit.other_fe]] = is_added
                if edit.kind == EXCLUDES:
                    self.elements[ids[edit.other_fe]].constraints[EXCLUDES][ids[edit.fe]] = is_added
            case events.AddSemanticType() | events.RemoveSemanticType():
                owner = self.elements[ids[edit.fe]] if edit.fe else self
                owner.semantic_types[edit.semantic_type] = isinstance(edit, events.AddSemanticType)
            case events.SetUnitStatus():
                self.unit_statuses[edit.lu] = edit.status
            case _:
                self._append_relation_edit(logged, edit.relation_type)

    def _set_core_set(self, members: frozenset[int], is_present: bool) -> None:
        # Inserted anew, because `_apply_core_sets` replays the sets in order.
        self.core_sets.pop(members, None)
        self.core_sets[members] = is_present

    def _append_relation_edit(self, logged: LoggedEdit, relation_type: str) -> None:
        edit, key = logged.resolved.edit, (relation_type, logged.parent_id or 0)
        if isinstance(edit, events.RemoveRelation):
            self.relations[key] = RelationPatch(is_present=False, drops_base_mappings=True)
            return
        relation = self.relations[key]
        if isinstance(edit, events.AddRelation):
            relation.is_present = True
        for pair in logged.resolved.get_mapping_ids():
            relation.mappings[pair] = not isinstance(edit, events.RemoveMappings)

    def apply_to(self, frame: Frame, type_ids: Mapping[str, int]) -> Frame:
        """Return the unedited `frame` with these changes. `type_ids` are the semantic types' ids.

        Relations are not part of a `Frame`: see `RelationPatch.apply_to`.
        """
        elements = [
            self._apply_to_element(element, type_ids)
            for element in frame.elements + self._build_added_elements(frame)
            if not self.elements.get(element.id, ElementPatch()).is_removed
        ]
        names = {element.id: element.name for element in elements}
        new_names = {
            element.name: names[element.id]
            for element in frame.elements
            if names.get(element.id, element.name) != element.name
        }
        return replace(
            frame,
            markup=rename_example_labels(_redefine(frame.markup, self.definition), new_names),
            elements=[
                replace(
                    element,
                    markup=rename_example_labels(element.markup, new_names),
                    requires=[other_id for other_id in element.requires if other_id in names],
                    excludes=[other_id for other_id in element.excludes if other_id in names],
                )
                for element in elements
            ],
            core_sets=self._apply_core_sets(frame.core_sets, list(names)),
            semantic_types=_apply_types(frame.semantic_types, self.semantic_types, type_ids),
            lexical_units=[self._apply_to_unit(unit, new_names) for unit in frame.lexical_units],
        )

    def _build_added_elements(self, frame: Frame) -> list[FrameElement]:
        """Return the added FEs, except those whose id or name the unedited `frame` has."""
        base_ids = {element.id for element in frame.elements}
        freed_ids = {key for key, patch in self.elements.items() if patch.name or patch.is_removed}
        base_names = {element.name for element in frame.elements if element.id not in freed_ids}
        return [
            FrameElement(
                id=source_id,
                name=patch.name,
                core_type=patch.core_type or "",
                markup=format_markup(""),
                attributes=build_element_attributes(
                    patch.name, ELEMENT_COLORS[position % len(ELEMENT_COLORS)], patch.provenance
                ),
            )
            for position, (source_id, patch) in enumerate(self.elements.items())
            if patch.provenance is not None
            and patch.name is not None
            and source_id not in base_ids
            and patch.name not in base_names
        ]

    def _apply_to_element(self, element: FrameElement, type_ids: Mapping[str, int]) -> FrameElement:
        if (patch := self.elements.get(element.id)) is None:
            return element
        return replace(
            element,
            name=patch.name or element.name,
            core_type=patch.core_type or element.core_type,
            markup=_redefine(element.markup, patch.definition),
            semantic_types=_apply_types(element.semantic_types, patch.semantic_types, type_ids),
            requires=_apply_memberships(element.requires, patch.constraints[REQUIRES]),
            excludes=_apply_memberships(element.excludes, patch.constraints[EXCLUDES]),
        )

    def _apply_core_sets(self, core_sets: list[list[int]], ids: list[int]) -> list[list[int]]:
        """Return the edited `core_sets`, restricted to the FEs `ids`."""
        results = {}
        for base_members in core_sets:
            members = [member for member in base_members if member in ids]
            if len(members) > 1 or members == base_members:
                results[frozenset(members)] = members
        for member_set, is_present in self.core_sets.items():
            members = [member for member in ids if member in member_set]
            if is_present and len(members) > 1:
                results[frozenset(members)] = members
            else:
                results.pop(frozenset(members), None)
        return list(results.values())

    def _apply_to_unit(self, unit: LexicalUnit, new_names: Mapping[str, str]) -> LexicalUnit:
        attributes = dict(unit.attributes)
        if new_name := new_names.get(attributes.get("incorporatedFE", "")):
            attributes["incorporatedFE"] = new_name
        status = self.unit_statuses.get(unit.name, unit.status)
        return replace(unit, status=status, attributes=attributes)


def _apply_memberships[T: Hashable](values: Iterable[T], changes: Memberships[T]) -> list[T]:
    memberships = dict.fromkeys(values, True) | changes
    return [value for value, is_member in memberships.items() if is_member]


def _apply_types(
    base_ids: list[int], changes: Memberships[str], type_ids: Mapping[str, int]
) -> list[int]:
    known_changes = {type_ids[name]: value for name, value in changes.items() if name in type_ids}
    return _apply_memberships(base_ids, known_changes)


def _redefine(markup: str, definition: str | None) -> str:
    return markup if definition is None else replace_definition_text(markup, definition)
