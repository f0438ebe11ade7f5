"""The edits that a curator can make to any frame, and their JSON in the log."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from ...errors import UsageError

REQUIRES, EXCLUDES = CONSTRAINT_KINDS = "Requires", "Excludes"
MAX_DESCRIBED_MAPPINGS = 3
MAX_SOURCE_ID = 2**63 - 1

type ElementPair = tuple[str, str]
"""An FE of the parent frame, and the FE of the child frame that it is mapped to."""


@dataclass(frozen=True)
class SetDefinition:
    """Replace the definition of the frame, or of its element `fe`. Its examples are kept."""

    definition: str
    fe: str = ""


@dataclass(frozen=True)
class AddElement:
    """Add the frame element `fe`."""

    fe: str
    core_type: str = "Core"
    definition: str = ""


@dataclass(frozen=True)
class RenameElement:
    """Rename `fe` to `new_name`, in annotations, mappings and constraints too."""

    fe: str
    new_name: str


@dataclass(frozen=True)
class SetCoreType:
    """Change the core type of `fe`."""

    fe: str
    core_type: str


@dataclass(frozen=True)
class RemoveElement:
    """Remove `fe` with its mappings and constraints. No annotation may use it."""

    fe: str


@dataclass(frozen=True)
class AddCoreSet:
    """Add a core set of the core elements `fes`."""

    fes: Sequence[str]


@dataclass(frozen=True)
class RemoveCoreSet:
    """Remove the core set that consists of `fes`."""

    fes: Sequence[str]


@dataclass(frozen=True)
class AddConstraint:
    """State that `fe` Requires or Excludes (`kind`) `other_fe`. Excludes is symmetric."""

    kind: str
    fe: str
    other_fe: str


@dataclass(frozen=True)
class RemoveConstraint:
    """Remove the constraint of `kind` between `fe` and `other_fe`."""

    kind: str
    fe: str
    other_fe: str


@dataclass(frozen=True)
class AddSemanticType:
    """Give the frame, or its element `fe`, the release's `semantic_type`."""

    semantic_type: str
    fe: str = ""


@dataclass(frozen=True)
class RemoveSemanticType:
    """Remove `semantic_type` from the frame, or from its element `fe`."""

    semantic_type: str
    fe: str = ""


@dataclass(frozen=True)
class AddRelation:
    """Make the frame a child of `parent`. Each of `mappings` is (parent's FE, frame's FE)."""

    relation_type: str
    parent: str
    mappings: Sequence[ElementPair] = ()


@dataclass(frozen=True)
class RemoveRelation:
    """Remove the frame's relation to `parent`, with its mappings."""

    relation_type: str
    parent: str


@dataclass(frozen=True)
class AddMappings:
    """Add `mappings`, each (parent's FE, frame's FE), to an existing relation to `parent`."""

    relation_type: str
    parent: str
    mappings: Sequence[ElementPair]


@dataclass(frozen=True)
class RemoveMappings:
    """Remove `mappings`, each (parent's FE, frame's FE), from the relation to `parent`."""

    relation_type: str
    parent: str
    mappings: Sequence[ElementPair]


@dataclass(frozen=True)
class SetUnitStatus:
    """Change the status of the frame's LU `lu`, for example to `Finished_Initial`."""

    lu: str
    status: str


type Edit = (
    SetDefinition
    | AddElement
    | RenameElement
    | SetCoreType
    | RemoveElement
    | AddCoreSet
    | RemoveCoreSet
    | AddConstraint
    | RemoveConstraint
    | AddSemanticType
    | RemoveSemanticType
    | AddRelation
    | RemoveRelation
    | AddMappings
    | RemoveMappings
    | SetUnitStatus
)

# The keys are stored in the log. Each template is formatted with the edit's fields.
_EDIT_TYPES: dict[str, tuple[type[Edit], str]] = {
    "set_definition": (SetDefinition, "redefined {owner}"),
    "add_element": (AddElement, "added the {core_type} FE {fe}"),
    "rename_element": (RenameElement, "renamed {fe} to {new_name}"),
    "set_core_type": (SetCoreType, "made {fe} {core_type}"),
    "remove_element": (RemoveElement, "removed the FE {fe}"),
    "add_core_set": (AddCoreSet, "added the core set {fes}"),
    "remove_core_set": (RemoveCoreSet, "removed the core set {fes}"),
    "add_constraint": (AddConstraint, "added {fe} {kind} {other_fe}"),
    "remove_constraint": (RemoveConstraint, "removed {fe} {kind} {other_fe}"),
    "add_semantic_type": (AddSemanticType, "added the type {semantic_type} to {owner}"),
    "remove_semantic_type": (RemoveSemanticType, "removed the type {semantic_type} from {owner}"),
    "add_relation": (AddRelation, "added the {relation_type} parent {parent}{mappings}"),
    "remove_relation": (RemoveRelation, "removed the {relation_type} parent {parent}"),
    "add_mappings": (AddMappings, "mapped FEs of the {relation_type} parent {parent}{mappings}"),
    "remove_mappings": (
        RemoveMappings,
        "unmapped FEs of the {relation_type} parent {parent}{mappings}",
    ),
    "set_unit_status": (SetUnitStatus, "gave {lu} the status {status}"),
}
_TYPE_NAMES = {edit_class: name for name, (edit_class, _) in _EDIT_TYPES.items()}


@dataclass(frozen=True)
class ResolvedEdit:
    """An `edit` with the source ids of the FEs that it names, which outlast their names."""

    edit: Edit
    element_ids: Mapping[str, int] = field(default_factory=dict)
    parent_element_ids: Mapping[str, int] = field(default_factory=dict)

    @property
    def parent(self) -> str | None:
        """The name of the related frame, if `edit` is on a relation."""
        return getattr(self.edit, "parent", None)

    def get_mapping_ids(self) -> list[tuple[int, int]]:
        """Return the source ids of the FE pairs in the edit's `mappings`, if it has any."""
        return [
            (self.parent_element_ids[parent_fe], self.element_ids[fe])
            for parent_fe, fe in getattr(self.edit, "mappings", ())
        ]


def list_element_references(edit: Edit) -> list[str]:
    """Return the names by which `edit` refers to FEs of its own frame."""
    names = [getattr(edit, "fe", ""), getattr(edit, "other_fe", ""), *getattr(edit, "fes", ())]
    names += [fe for _, fe in getattr(edit, "mappings", ())]
    return [name for name in names if name]


def describe_edit(edit: Edit) -> str:
    """Return `edit` as a phrase in the past tense, such as `renamed Killer to Slayer`."""
    values = asdict(edit)
    mappings = values.get("mappings", ())
    pairs = ", ".join("=".join(pair) for pair in mappings[:MAX_DESCRIBED_MAPPINGS])
    if len(mappings) > MAX_DESCRIBED_MAPPINGS:
        pairs += f" and {len(mappings) - MAX_DESCRIBED_MAPPINGS} more"
    values["mappings"] = f" ({pairs})" if pairs else ""
    values["fes"] = ", ".join(values.get("fes", ()))
    values["owner"] = values.get("fe") or "the frame"
    _, template = _EDIT_TYPES[_TYPE_NAMES[type(edit)]]
    return template.format_map(values)


def serialize_edit(resolved: ResolvedEdit, parent_id: int | None = None) -> str:
    """Return `resolved` as JSON. Without `parent_id`, it is the same in every database.

    `parent_id` is the `curated_frame.id` by which the related frame is followed across releases.
    """
    payload = {
        "type": _TYPE_NAMES[type(resolved.edit)],
        **asdict(resolved.edit),
        "element_ids": dict(resolved.element_ids),
        "parent_element_ids": dict(resolved.parent_element_ids),
    }
    if parent_id is not None:
        payload["parent_id"] = parent_id
    return json.dumps(payload, ensure_ascii=False)


def deserialize_edit(text: str) -> ResolvedEdit:
    """Reverse `serialize_edit`, or raise UsageError if `text` is not its output."""
    try:
        payload = json.loads(text)
        edit_class, _ = _EDIT_TYPES[payload["type"]]
        values: dict[str, Any] = {
            edit_field.name: _parse_field(edit_field.name, payload[edit_field.name])
            for edit_field in fields(edit_class)
        }
        resolved = ResolvedEdit(
            edit=edit_class(**values),
            element_ids=_parse_ids(payload["element_ids"]),
            parent_element_ids=_parse_ids(payload["parent_element_ids"]),
        )
        resolved.get_mapping_ids()
        required_names = list_element_references(resolved.edit)
        if not isinstance(resolved.edit, SetDefinition | AddSemanticType | RemoveSemanticType):
            required_names += [values[key] for key in ("fe", "other_fe") if key in values]
        if missing_names := {*required_names, *values.get("fes", ())} - set(resolved.element_ids):
            raise KeyError(missing_names)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise UsageError("The edit is not as an exported log has it.") from error
    return resolved


def _parse_field(name: str, value: Any) -> Any:
    if name == "mappings":
        return tuple((_require_text(parent_fe), _require_text(fe)) for parent_fe, fe in value)
    return tuple(map(_require_text, value)) if name == "fes" else _require_text(value)


def _require_text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected a string, got {value!r}")
    return value


def _parse_ids(ids: dict[str, Any]) -> dict[str, int]:
    if not all(type(value) is int and abs(value) <= MAX_SOURCE_ID for value in ids.values()):
        raise ValueError(f"expected 64-bit ids, got {ids!r}")
    return ids
