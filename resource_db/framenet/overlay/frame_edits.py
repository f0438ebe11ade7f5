"""Edit events on frames: their stored JSON, and the state that replaying them produces."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from .records import NewElement

INHERITANCE = "Inheritance"
# Stored as the `type` of the event's JSON.
DEFINE_FRAME = "define_frame"


class ParentRelation(NamedTuple):
    """A frame relation of `type`, seen from its child."""

    type: str
    parent: str


@dataclass(frozen=True)
class FrameState:
    """A frame after some edits. `definition` is None while no edit has defined it."""

    definition: str | None = None
    relations: tuple[ParentRelation, ...] = ()
    elements: tuple[NewElement, ...] = ()


@dataclass(frozen=True)
class DefineFrame:
    """Set a frame's definition, Inheritance parents and elements, replacing earlier ones."""

    definition: str
    parents: tuple[str, ...]
    elements: tuple[NewElement, ...]

    def apply_to(self, state: FrameState) -> FrameState:
        """Return the frame's state after this event, given the `state` before it."""
        relations = tuple(ParentRelation(INHERITANCE, parent) for parent in self.parents)
        return FrameState(definition=self.definition, relations=relations, elements=self.elements)


type FrameEdit = DefineFrame
"""The union of the event types. Each has `apply_to`, and is handled by `encode_edit`."""


def replay_edits(edits: Iterable[FrameEdit]) -> FrameState:
    """Return the state after applying `edits`, oldest first, to an undefined frame."""
    state = FrameState()
    for edit in edits:
        state = edit.apply_to(state)
    return state


def encode_edit(edit: FrameEdit, frame_ids: Mapping[str, int]) -> str:
    """Serialize `edit`. `frame_ids` maps each frame name in it to its `curated_frame.id`.

    The ids let a reference follow a frame that a later release renames. The definition is
    stored in `decision.definition`.
    """
    elements = [
        {"name": element.name, "core_type": element.core_type, "definition": element.definition}
        for element in edit.elements
    ]
    return json.dumps(
        {
            "type": DEFINE_FRAME,
            "parents": list(edit.parents),
            "elements": elements,
            "frame_ids": {parent: frame_ids[parent] for parent in edit.parents},
        }
    )


def decode_edit(details: str, definition: str) -> FrameEdit:
    """Return the event of a log row with these `details` and `definition` columns."""
    payload = _parse_payload(details)
    elements = tuple(
        NewElement(name=fe["name"], core_type=fe["core_type"], definition=fe["definition"])
        for fe in payload["elements"]
    )
    return DefineFrame(definition=definition, parents=tuple(payload["parents"]), elements=elements)


def decode_frame_ids(details: str) -> dict[str, int]:
    """Return the `frame_ids` that were passed to `encode_edit`."""
    return dict(_parse_payload(details)["frame_ids"])


def _parse_payload(details: str) -> dict[str, Any]:
    payload: dict[str, Any] = json.loads(details)
    if "type" in payload:
        return payload
    # Schema 0006 stored one parent and positional elements, and the log is append-only.
    frame_ids = {payload["parent"]: payload["parent_id"]} if payload["parent"] else {}
    elements = [
        {"name": name, "core_type": core_type, "definition": definition}
        for name, core_type, definition in payload["elements"]
    ]
    return {
        "type": DEFINE_FRAME,
        "parents": list(frame_ids),
        "elements": elements,
        "frame_ids": frame_ids,
    }
