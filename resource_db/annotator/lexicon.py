"""The expanded lexicon as the annotator's inventory."""

import re
from collections import defaultdict
from collections.abc import Mapping

from ..framenet.definition_markup import extract_definition_text
from ..framenet.records import PROBLEM_STATUS, Lexicon
from .inventory import Inventory
from .records import ElementDescription, FrameDescription

MAX_ANCESTOR_COUNT = 4
FRAME_PARENT_RELATIONS = frozenset({"Inheritance", "Perspective_on"})
ELEMENT_PARENT_RELATIONS = FRAME_PARENT_RELATIONS | {
    "Using",
    "Causative_of",
    "Inchoative_of",
    "Subframe",
}
_DEFINITION_SOURCE = re.compile(r"^\w{2,3}:\s*")
"""The dictionary's abbreviation, as in `COD: amount to`."""


def build_inventory(lexicon: Lexicon) -> Inventory:
    """Describe each frame of `lexicon` by its text, its LUs and its ancestors."""
    type_names = {relation_type.id: relation_type.name for relation_type in lexicon.relation_types}
    frame_parents, element_parents = defaultdict(list), defaultdict(list)
    for relation in lexicon.relations:
        if type_names[relation.type_id] in FRAME_PARENT_RELATIONS:
            frame_parents[relation.child_id].append(relation.parent_id)
        if type_names[relation.type_id] in ELEMENT_PARENT_RELATIONS:
            for mapping in relation.elements:
                element_parents[mapping.child_id].append(mapping.parent_id)
    frame_names = {frame.id: frame.name for frame in lexicon.frames}
    element_keys = {
        element.id: f"{frame.name}.{element.name}"
        for frame in lexicon.frames
        for element in frame.elements
    }
    descriptions = []
    for frame in lexicon.frames:
        elements = tuple(
            ElementDescription(
                name=element.name,
                core_type=element.core_type,
                definition=extract_definition_text(element.markup),
                ancestors=_list_ancestors(element.id, element_parents, element_keys),
            )
            for element in frame.elements
        )
        description = FrameDescription(
            name=frame.name,
            definition=extract_definition_text(frame.markup),
            elements=elements,
            units={
                unit.word: _DEFINITION_SOURCE.sub("", unit.definition)
                for unit in frame.lexical_units
                if unit.status != PROBLEM_STATUS
            },
            ancestors=_list_ancestors(frame.id, frame_parents, frame_names),
        )
        descriptions.append(description)
    return Inventory(descriptions)


def _list_ancestors(
    node_id: int, parents: Mapping[int, list[int]], names: Mapping[int, str]
) -> tuple[str, ...]:
    """Return the names of the nearest ancestors, breadth first. The graph has cycles."""
    queue = [node_id]
    for current_id in queue:
        for parent_id in parents.get(current_id, ()):
            if parent_id not in queue and parent_id in names:
                queue.append(parent_id)
    return tuple(names[ancestor_id] for ancestor_id in queue[1 : MAX_ANCESTOR_COUNT + 1])
