"""Editing any frame of the expanded lexicon."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..arguments import resolve_name
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import require_resource
from ..framenet import mapping_suggestions
from ..framenet.annotation_markup import validate_text
from ..framenet.mapping_suggestions import ElementMapping, MappingSuggestion
from ..framenet.overlay.edit_events import Edit
from ..framenet.overlay.edit_writer import append_edits, check_frame_state, has_frame_changes
from ..framenet.overlay.log_reader import get_last_id
from ..framenet.overlay.log_writer import begin_action
from ..framenet.overlay.records import Decision, EditEvent
from ..framenet.queries.frames import (
    list_unit_statuses,
    read_frame,
    read_frame_entry,
    read_semantic_type_ids,
    resolve_frame_name,
)
from ..framenet.queries.lexicon import list_relation_types, read_parent_mappings
from ..progress import Reporter
from .decisions import read_logged_decisions
from .edit_validation import EditValidator
from .validation import resolve_curator, validate_name


@dataclass(frozen=True)
class EditChoices:
    """The values that edits may use under a release, each sorted."""

    relation_types: list[str]
    semantic_types: list[str]
    unit_statuses: list[str]


def edit_frame(
    store: Store,
    reporter: Reporter,
    frame: str,
    edits: Iterable[Edit],
    reason: str,
    curator: str | None,
    state_token: int | None,
) -> list[Decision]:
    """Validate `edits` of `frame` in order, log them as one action, and return the new rows.

    Raise StaleStateError if another curator has changed `frame` since `state_token`.
    """
    release = require_resource(store, ResourceKind.FRAMENET)
    curator = resolve_curator(curator)
    reason = validate_text(reason, "reason")
    edits = list(edits)
    while True:
        validated_id = get_last_id(store)
        name = _resolve_frame(store, release, frame)
        with store.read() as connection:
            check_frame_state(connection, release, name, curator, state_token)
        validator = EditValidator(store, release, name)
        events = [
            EditEvent(frame=name, resolved=resolved, curator=curator, reason=reason)
            for resolved in map(validator.resolve, edits)
            if resolved
        ]
        with begin_action(store, release) as log:
            # The validation ran outside of the lock, and is repeated if any frame has changed.
            if has_frame_changes(log.connection, validated_id):
                continue
            append_edits(log, events)
        return read_logged_decisions(store, reporter, release, log.written_ids)


def list_mappings(store: Store, frame: str) -> list[ElementMapping]:
    """Return the FE mappings of the relations whose child is `frame`, by type and parent."""
    release = require_resource(store, ResourceKind.FRAMENET)
    name = _resolve_frame(store, release, frame)
    child_names = _read_element_names(store, release, name)
    mappings = []
    for (relation_type, parent), pairs in sorted(
        read_parent_mappings(store, release, name).items()
    ):
        parent_names = _read_element_names(store, release, parent)
        mappings += [
            ElementMapping(relation_type, parent, parent_names[parent_id], child_names[child_id])
            for parent_id, child_id in pairs
            if parent_id in parent_names and child_id in child_names
        ]
    return mappings


def suggest_mappings(
    store: Store, frame: str, parent: str, relation_type: str
) -> list[MappingSuggestion]:
    """Suggest the FE pairs that the relation of `relation_type` to `parent` does not yet map."""
    release = require_resource(store, ResourceKind.FRAMENET)
    frame, parent = _resolve_frame(store, release, frame), _resolve_frame(store, release, parent)
    relation_type = resolve_name(
        "relation type", relation_type, list_relation_types(store, release)
    )
    mapped_pairs = [
        (mapping.parent_fe, mapping.fe)
        for mapping in list_mappings(store, frame)
        if (mapping.type, mapping.parent) == (relation_type, parent)
    ]
    suggestions = mapping_suggestions.suggest_mappings(
        parent_elements=read_frame_entry(store, release, parent).elements,
        child_elements=read_frame_entry(store, release, frame).elements,
        mapped_pairs=mapped_pairs,
    )
    return list(suggestions)


def list_edit_choices(store: Store) -> EditChoices:
    """Return the relation types, semantic types and LU statuses of the release in use."""
    release = require_resource(store, ResourceKind.FRAMENET)
    return EditChoices(
        relation_types=list_relation_types(store, release),
        semantic_types=sorted(read_semantic_type_ids(store, release)),
        unit_statuses=list_unit_statuses(store, release),
    )


def _resolve_frame(store: Store, release: Resource, name: str) -> str:
    return resolve_frame_name(store, release, validate_name(name, "frame's name"))


def _read_element_names(store: Store, release: Resource, frame: str) -> dict[int, str]:
    return {element.id: element.name for element in read_frame(store, release, frame).elements}
