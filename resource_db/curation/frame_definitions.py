"""Defining a team's own frames."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import require_resource
from ..errors import NotFoundError, UsageError
from ..framenet.ancestry import collect_ancestors
from ..framenet.annotation_markup import validate_text
from ..framenet.mapping_suggestions import CORE_ELEMENT_TYPES
from ..framenet.overlay.edit_writer import refuse_new_faults
from ..framenet.overlay.log_writer import begin_action
from ..framenet.overlay.records import ACCEPT, CORE_TYPES, Choice, Decision, Definition, NewElement
from ..framenet.overlay.team_frames import read_team_frames
from ..framenet.queries.annotations import AnnotationFilter, find_curator_examples
from ..framenet.queries.frames import find_frame_name, read_frame_entry, read_patch
from ..messages import Command, Remedy
from ..progress import Reporter
from ..text.words import normalize
from .decisions import read_logged_decisions
from .validation import DecisionValidator, resolve_curator, validate_name

MAX_NAME_BYTES = 100


def define_frame(
    store: Store,
    reporter: Reporter,
    name: str,
    definition: str,
    elements: Sequence[NewElement | str],
    parents: Sequence[str] | str | None,
    seeds: Sequence[str],
    curator: str | None,
) -> list[Decision]:
    """Log the frame `name` and accept its `seeds` as LUs, as one action. Return the new rows.

    Each of `elements` is a NewElement or `NAME[:CORE_TYPE[:DEFINITION]]`. If none is core, the
    core elements of `parents` are added. A redefinition keeps the frame's elements if `elements`
    is empty, and its parents if `parents` is None.
    """
    release = require_resource(store, ResourceKind.FRAMENET)
    validator = DecisionValidator(store, release)
    curator = resolve_curator(curator)
    stored_name = find_frame_name(store, release, validate_identifier(name, "frame"))
    stored_frames = read_team_frames(store, release, stored_name) if stored_name else []
    stored_frame = stored_frames[0] if stored_frames else None
    if parents is None:
        parents = stored_frame.parents if stored_frame else []
    elif isinstance(parents, str):
        parents = [parents]
    parents = [validator.resolve_frame(parent) for parent in parents if parent.strip()]
    new_elements = [_validate_element(_parse_element(element)) for element in elements]
    if stored_frame and not new_elements:
        new_elements = list(stored_frame.elements.values())
    elif new_elements and not any(
        element.core_type in CORE_ELEMENT_TYPES for element in new_elements
    ):
        given_names = {normalize(element.name) for element in new_elements}
        new_elements[:0] = [
            element
            for element in _inherit_elements(store, release, parents)
            if element.core_type in CORE_ELEMENT_TYPES
            and normalize(element.name) not in given_names
        ]
    draft = Definition(
        frame=name, definition=definition, parents=parents, elements=new_elements, curator=curator
    )
    validated_definition = validate_frame(store, release, validator, draft)
    events = [
        validator.build_event(Choice(validated_definition.frame, seed, ACCEPT), curator)
        for seed in seeds
    ]
    with begin_action(store, release) as log, refuse_new_faults(log):
        log.append_definition(validated_definition)
        log.append(events)
    return read_logged_decisions(store, reporter, release, log.written_ids)


def validate_frame(
    store: Store, release: Resource, validator: DecisionValidator, draft: Definition
) -> Definition:
    """Validate and normalize `draft` for the log and for Berkeley's XML."""
    name = validate_identifier(draft.frame, "frame")
    team_frames = {frame.name: frame for frame in read_team_frames(store, release)}
    parents_by_frame = {frame.name: frame.parents for frame in team_frames.values()}
    parents_by_frame |= {frame: list(names) for frame, names in validator.pending_parents.items()}
    if stored_name := find_frame_name(store, release, name):
        if stored_name not in parents_by_frame:
            raise UsageError(f"{release.name} already has the frame {stored_name}.")
        if read_patch(store, release, stored_name).edits:
            raise UsageError(
                f"{stored_name} has edits, which a new definition would contradict.",
                Remedy(t"Change it with {Command('edit-frame')}."),
            )
        name = stored_name
    if not (definition := validate_text(draft.definition, "definition")):
        raise UsageError(f"Give {name} a definition.")
    parents = list(dict.fromkeys(map(validator.resolve_frame, draft.parents)))
    if name in collect_ancestors(parents, lambda frame: parents_by_frame.get(frame, ())):
        raise UsageError(f"{name} cannot inherit from itself or its descendants.")
    elements = [_validate_element(element) for element in draft.elements]
    elements = elements or _inherit_elements(store, release, parents)
    if not elements:
        raise UsageError(f"Give {name} a frame element, or a parent whose elements it takes.")
    element_names = [element.name for element in elements]
    if len(set(map(normalize, element_names))) < len(element_names):
        raise UsageError(f"Two frame elements of {name} have the same name.")
    examples = find_curator_examples(store, release, AnnotationFilter(name))
    labelled_names = {filler.fe for example in examples for filler in example.fillers}
    if removed_names := sorted(labelled_names - set(element_names)):
        raise UsageError(f"Examples of {name} mark {', '.join(removed_names)}. Keep that element.")
    validator.register_pending_frame(name, parents, element_names)
    return replace(draft, frame=name, definition=definition, parents=parents, elements=elements)


def _inherit_elements(store: Store, release: Resource, parents: Sequence[str]) -> list[NewElement]:
    """Return the union of the `parents`' elements. Of two with one name, a core one is kept."""
    elements: dict[str, NewElement] = {}
    for parent in parents:
        for entry in read_frame_entry(store, release, parent).elements:
            earlier_element = elements.get(normalize(entry.fe))
            if earlier_element is None or (
                entry.core_type in CORE_ELEMENT_TYPES
                and earlier_element.core_type not in CORE_ELEMENT_TYPES
            ):
                elements[normalize(entry.fe)] = NewElement(
                    name=entry.fe, core_type=entry.core_type, definition=entry.definition
                )
    return list(elements.values())


def validate_identifier(text: str, kind: str) -> str:
    """Return `text` as FrameNet writes names: `Online activity` is `Online_activity`."""
    name = validate_name(text, f"{kind}'s name").replace(" ", "_")
    if not re.fullmatch(r"[A-Za-z]([\w-]*\w)?", name) or len(name.encode()) > MAX_NAME_BYTES:
        raise UsageError(
            f"'{text}' cannot name a {kind}: start with a letter from A to Z, and use at most"
            f" {MAX_NAME_BYTES} letters, digits, hyphens and underscores."
        )
    return name[0].upper() + name[1:]


def _parse_element(element: NewElement | str) -> NewElement:
    return NewElement(*element.split(":", 2)) if isinstance(element, str) else element


def _validate_element(element: NewElement) -> NewElement:
    core_types = {core_type.lower(): core_type for core_type in CORE_TYPES} | {"": "Core"}
    if (key := element.core_type.strip().lower()) not in core_types:
        raise NotFoundError(f"'{element.core_type}' is none of {', '.join(CORE_TYPES)}.")
    return NewElement(
        name=validate_identifier(element.name, "frame element"),
        core_type=core_types[key],
        definition=validate_text(element.definition, "definition"),
    )
