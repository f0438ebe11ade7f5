"""Validating a curator's frame edits, and resolving their names to ids."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from ..arguments import resolve_name
from ..db.engine import Store
from ..db.records import Resource
from ..errors import UsageError
from ..framenet.annotation_markup import validate_text
from ..framenet.definition_markup import extract_definition_text
from ..framenet.mapping_suggestions import CORE_ELEMENT_TYPES
from ..framenet.overlay import edit_events as events
from ..framenet.overlay.edit_events import (
    CONSTRAINT_KINDS,
    REQUIRES,
    Edit,
    ElementPair,
    ResolvedEdit,
)
from ..framenet.overlay.frame_patches import LoggedEdit
from ..framenet.overlay.records import CORE_TYPES
from ..framenet.queries.frames import (
    find_units,
    list_unit_statuses,
    read_frame,
    read_patch,
    read_semantic_type_ids,
    read_unedited_frame,
    resolve_frame_name,
)
from ..framenet.queries.lexicon import list_relation_types, read_parent_mappings
from ..framenet.records import FrameElement, generate_id
from ..text.words import normalize
from .frame_definitions import validate_identifier
from .validation import validate_name

type _RelationEdit = (
    events.AddRelation | events.RemoveRelation | events.AddMappings | events.RemoveMappings
)


def check_logged_edit(resolved: ResolvedEdit) -> None:
    """Raise an error unless an edit from an exported log can be stored and exported."""
    for name, value in vars(resolved.edit).items():
        if name == "definition":
            validate_text(value, name)
        elif name == "core_type":
            _require_choice(name, value, CORE_TYPES)
        elif name == "kind":
            _require_choice(name, value, CONSTRAINT_KINDS)
        elif isinstance(value, str) and (value or name != "fe"):
            validate_name(value, name)


def _require_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, got '{value}'.")


class EditValidator:
    """Validates successive edits of the frame `name`, each against the result of the last.

    What involves other frames or annotations is checked by `edit_faults`, in the transaction.
    """

    def __init__(self, store: Store, release: Resource, name: str) -> None:
        self._store = store
        self._release = release
        self._name = name
        self._type_ids = read_semantic_type_ids(store, release)
        self._unedited_frame = read_unedited_frame(store, release, name)
        self._patch = read_patch(store, release, name)
        self._frame = self._patch.apply_to(self._unedited_frame, self._type_ids)
        self._element_ids: dict[str, int] = {}
        self._parent_element_ids: dict[str, int] = {}

    @cached_property
    def _mappings(self) -> dict[tuple[str, str], list[tuple[int, int]]]:
        """The FE id pairs of the frame's relations, by type and parent."""
        return read_parent_mappings(self._store, self._release, self._name)

    def resolve(self, edit: Edit) -> ResolvedEdit | None:
        """Return `edit` normalized and with its ids, or None if it would change nothing."""
        self._element_ids, self._parent_element_ids = {}, {}
        if (valid_edit := self._validate(edit)) is None:
            return None
        resolved = ResolvedEdit(valid_edit, self._element_ids, self._parent_element_ids)
        self._patch.append(LoggedEdit(resolved, parent_id=None, provenance={}))
        self._frame = self._patch.apply_to(self._unedited_frame, self._type_ids)
        return resolved

    def _validate(self, edit: Edit) -> Edit | None:
        match edit:
            case events.SetDefinition():
                return self._validate_definition(edit)
            case events.AddElement():
                return self._validate_new_element(edit)
            case events.RenameElement():
                element = self._resolve_element(edit.fe)
                new_name = self._validate_new_name(edit.new_name, element.id)
                is_changed = new_name != element.name
                return events.RenameElement(element.name, new_name) if is_changed else None
            case events.SetCoreType():
                return self._validate_core_type(edit)
            case events.RemoveElement():
                element = self._resolve_element(edit.fe)
                if len(self._frame.elements) == 1:
                    raise UsageError(f"{element.name} is the only FE of {self._name}.")
                return events.RemoveElement(element.name)
            case events.AddCoreSet() | events.RemoveCoreSet():
                return self._validate_core_set(edit)
            case events.AddConstraint() | events.RemoveConstraint():
                return self._validate_constraint(edit)
            case events.AddSemanticType() | events.RemoveSemanticType():
                return self._validate_semantic_type(edit)
            case events.SetUnitStatus():
                return self._validate_unit_status(edit)
            case (
                events.AddRelation()
                | events.RemoveRelation()
                | events.AddMappings()
                | events.RemoveMappings()
            ):
                return self._validate_relation(edit)
        raise UsageError(f"edits must be instances of the classes in resource_db.edits: {edit!r}.")

    def _resolve_element(self, name: str) -> FrameElement:
        """Return the frame's FE `name`, and record its id for the current edit."""
        elements = {element.name: element for element in self._frame.elements}
        element = elements[resolve_name(f"frame element of {self._name}", name, elements)]
        self._element_ids[element.name] = element.id
        return element

    def _validate_new_name(self, text: str, element_id: int | None = None) -> str:
        name = validate_identifier(text, "frame element")
        for element in self._frame.elements:
            if element.id != element_id and normalize(element.name) == normalize(name):
                raise UsageError(f"{self._name} already has the FE {element.name}.")
        return name

    def _validate_definition(self, edit: events.SetDefinition) -> Edit | None:
        definition = _normalize_definition(edit.definition)
        owner = self._resolve_element(edit.fe) if edit.fe else self._frame
        if not (definition or edit.fe):
            raise UsageError(f"Give {self._name} a definition.")
        if definition == extract_definition_text(owner.markup):
            return None
        return events.SetDefinition(definition, owner.name if edit.fe else "")

    def _validate_new_element(self, edit: events.AddElement) -> Edit:
        name = self._validate_new_name(edit.fe)
        used_ids = {element.id for element in self._unedited_frame.elements}
        used_ids |= self._patch.elements.keys()
        # Derived from the name, so that two databases that add the same FE agree on its id.
        self._element_ids[name] = generate_id("FE", self._name, name, taken=used_ids.__contains__)
        return events.AddElement(
            fe=name,
            core_type=resolve_name("core type", edit.core_type or "Core", CORE_TYPES),
            definition=_normalize_definition(edit.definition),
        )

    def _validate_core_type(self, edit: events.SetCoreType) -> Edit | None:
        element = self._resolve_element(edit.fe)
        core_type = resolve_name("core type", edit.core_type, CORE_TYPES)
        if core_type == element.core_type:
            return None
        is_in_core_set = any(element.id in members for members in self._frame.core_sets)
        if is_in_core_set and core_type not in CORE_ELEMENT_TYPES:
            raise UsageError(f"{element.name} is in a core set. Remove the core set first.")
        return events.SetCoreType(element.name, core_type)

    def _validate_core_set(self, edit: events.AddCoreSet | events.RemoveCoreSet) -> Edit | None:
        members = {element.id: element for element in map(self._resolve_element, edit.fes)}
        names = tuple(element.name for element in members.values())
        exists = set(members) in map(set, self._frame.core_sets)
        if isinstance(edit, events.RemoveCoreSet):
            if not exists:
                raise UsageError(f"{self._name} has no core set {', '.join(names)}.")
            return events.RemoveCoreSet(names)
        if len(members) < 2:
            raise UsageError(f"A core set needs at least two FEs, got {len(members)}.")
        for element in members.values():
            if element.core_type not in CORE_ELEMENT_TYPES:
                raise UsageError(
                    f"A core set has only core FEs, and {element.name} is {element.core_type}."
                )
        return None if exists else events.AddCoreSet(names)

    def _validate_constraint(
        self, edit: events.AddConstraint | events.RemoveConstraint
    ) -> Edit | None:
        kind = resolve_name("constraint", edit.kind, CONSTRAINT_KINDS)
        element, other = self._resolve_element(edit.fe), self._resolve_element(edit.other_fe)
        is_excluded = other.id in element.excludes or element.id in other.excludes
        is_required = other.id in element.requires or element.id in other.requires
        exists = other.id in element.requires if kind == REQUIRES else is_excluded
        valid_edit = replace(edit, kind=kind, fe=element.name, other_fe=other.name)
        if isinstance(edit, events.RemoveConstraint):
            if not exists:
                raise UsageError(f"There is no constraint {element.name} {kind} {other.name}.")
            return valid_edit
        if element is other:
            raise UsageError(f"{kind} needs two different FEs, got {element.name} twice.")
        if is_excluded if kind == REQUIRES else is_required:
            raise UsageError(
                f"{element.name} and {other.name} cannot have both Requires and Excludes."
            )
        return None if exists else valid_edit

    def _validate_semantic_type(
        self, edit: events.AddSemanticType | events.RemoveSemanticType
    ) -> Edit | None:
        name = resolve_name("semantic type", edit.semantic_type, self._type_ids)
        owner = self._resolve_element(edit.fe) if edit.fe else self._frame
        exists = self._type_ids[name] in owner.semantic_types
        if isinstance(edit, events.RemoveSemanticType) and not exists:
            raise UsageError(f"{owner.name} does not have the semantic type {name}.")
        if isinstance(edit, events.AddSemanticType) and exists:
            return None
        return replace(edit, semantic_type=name, fe=owner.name if edit.fe else "")

    def _validate_unit_status(self, edit: events.SetUnitStatus) -> Edit | None:
        units = find_units(self._store, self._release, self._name)
        statuses = {unit.lu: self._patch.unit_statuses.get(unit.lu, unit.status) for unit in units}
        lu = resolve_name(f"LU of {self._name} called", edit.lu, statuses)
        status = resolve_name(
            "LU status", edit.status, list_unit_statuses(self._store, self._release)
        )
        return None if status == statuses[lu] else events.SetUnitStatus(lu, status)

    def _validate_relation(self, edit: _RelationEdit) -> Edit | None:
        relation_types = list_relation_types(self._store, self._release)
        relation_type = resolve_name("relation type", edit.relation_type, relation_types)
        parent = resolve_frame_name(
            self._store, self._release, validate_name(edit.parent, "frame's name")
        )
        key = relation_type, parent
        if key not in self._mappings and not isinstance(edit, events.AddRelation):
            raise UsageError(f"{parent} is no {relation_type} parent of {self._name}.")
        if isinstance(edit, events.RemoveRelation):
            del self._mappings[key]
            return events.RemoveRelation(relation_type, parent)
        pairs = self._resolve_pairs(parent, edit.mappings)
        if key not in self._mappings:
            if parent == self._name:
                raise UsageError(f"{parent} cannot be related to itself.")
            self._mappings[key] = list(pairs)
            return events.AddRelation(relation_type, parent, tuple(pairs.values()))
        mapped_ids = self._mappings[key]
        new_pairs = {ids: names for ids, names in pairs.items() if ids not in mapped_ids}
        if isinstance(edit, events.RemoveMappings):
            for parent_fe, fe in new_pairs.values():
                raise UsageError(f"{parent_fe} of {parent} is not mapped to {fe}.")
            self._mappings[key] = [ids for ids in mapped_ids if ids not in pairs]
            removal = events.RemoveMappings(relation_type, parent, tuple(pairs.values()))
            return removal if pairs else None
        mapped_ids.extend(new_pairs)
        addition = events.AddMappings(relation_type, parent, tuple(new_pairs.values()))
        return addition if new_pairs else None

    def _resolve_pairs(
        self, parent: str, mappings: Iterable[ElementPair]
    ) -> dict[tuple[int, int], ElementPair]:
        """Return `mappings` in their stored spelling by their ids, and record those."""
        parent_frame = read_frame(self._store, self._release, parent)
        parent_ids = {element.name: element.id for element in parent_frame.elements}
        pairs = {}
        for parent_fe, fe in mappings:
            parent_fe = resolve_name(f"frame element of {parent}", parent_fe, parent_ids)
            element = self._resolve_element(fe)
            self._parent_element_ids[parent_fe] = parent_ids[parent_fe]
            pairs[parent_ids[parent_fe], element.id] = parent_fe, element.name
        return pairs


def _normalize_definition(text: str) -> str:
    """Return `text` on one line, as the definitions that are extracted from markup are."""
    return " ".join(validate_text(text, "definition").split())
