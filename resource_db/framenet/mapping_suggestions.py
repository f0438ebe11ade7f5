"""Suggesting the FE mappings of a frame relation."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from ..text.words import normalize
from .entries import ElementEntry

CORE_ELEMENT_TYPES = "Core", "Core-Unexpressed"


@dataclass(frozen=True)
class ElementMapping:
    """An FE of the frame `parent` that a relation of `type` maps to `fe`."""

    type: str
    parent: str
    parent_fe: str
    fe: str


@dataclass(frozen=True)
class MappingSuggestion:
    """An FE pair to confirm. `reason` is what the two FEs have in common."""

    parent_fe: str
    fe: str
    reason: str


def _has_same_name(parent: ElementEntry, child: ElementEntry) -> bool:
    return normalize(parent.fe) == normalize(child.fe)


def _are_both_core(parent: ElementEntry, child: ElementEntry) -> bool:
    return parent.core_type in CORE_ELEMENT_TYPES and child.core_type in CORE_ELEMENT_TYPES


def _has_same_semantic_type(parent: ElementEntry, child: ElementEntry) -> bool:
    shares_type = not set(parent.semantic_types).isdisjoint(child.semantic_types)
    return shares_type and (parent.core_type == child.core_type or _are_both_core(parent, child))


_RULES: dict[str, Callable[[ElementEntry, ElementEntry], bool]] = {
    "name": _has_same_name,
    "semantic type": _has_same_semantic_type,
    "core type": _are_both_core,
}


def suggest_mappings(
    parent_elements: Sequence[ElementEntry],
    child_elements: Sequence[ElementEntry],
    mapped_pairs: Collection[tuple[str, str]] = (),
) -> Iterator[MappingSuggestion]:
    """Yield one-to-one pairs of the FEs that are in none of `mapped_pairs`, the surest first.

    Each rule pairs the FEs that earlier rules left, and only where it allows a single partner.
    """
    pairs = list(mapped_pairs)
    for reason, is_match in _RULES.items():
        parent_names = {parent_fe for parent_fe, _ in pairs}
        child_names = {fe for _, fe in pairs}
        matches = [
            (parent.fe, child.fe)
            for parent in parent_elements
            for child in child_elements
            if parent.fe not in parent_names
            and child.fe not in child_names
            and is_match(parent, child)
        ]
        for parent_fe, fe in matches:
            if sum(parent_fe == other[0] or fe == other[1] for other in matches) == 1:
                pairs.append((parent_fe, fe))
                yield MappingSuggestion(parent_fe=parent_fe, fe=fe, reason=reason)
