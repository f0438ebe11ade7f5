"""The differences between the expanded lexicon and its release."""

from collections import defaultdict
from dataclasses import replace

from ..db.engine import Store
from ..db.records import Resource
from .queries.annotations import AnnotationFilter, StoredAnnotation, find_curator_examples
from .queries.frames import read_release_frames
from .queries.validation import RelationKey, read_annotated_unit_ids, read_release_relation_keys
from .records import Frame, LexicalUnit, Lexicon


class LexiconChanges:
    """Compares the expanded `lexicon` with `release`. All ids are source ids."""

    def __init__(self, store: Store, release: Resource, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.release_frames = {frame.id: frame for frame in read_release_frames(store, release)}
        self.release_relations = read_release_relation_keys(store, release)
        self.relations = _build_relation_keys(lexicon)
        self._release_units = {
            unit.id: unit for frame in self.release_frames.values() for unit in frame.lexical_units
        }
        self._annotated_unit_ids = read_annotated_unit_ids(store, release)
        self._examples = defaultdict(list)
        for example in find_curator_examples(store, release, AnnotationFilter()):
            self._examples[example.frame, example.lu].append(example)

    def get_examples(self, frame: Frame, unit: LexicalUnit) -> list[StoredAnnotation]:
        """Return the curators' examples of `unit` in `frame`."""
        return self._examples.get((frame.name, unit.name), [])

    def has_sentences(self, frame: Frame, unit: LexicalUnit) -> bool:
        """Return whether the release or a curator has annotated a sentence for `unit`."""
        return unit.id in self._annotated_unit_ids or bool(self.get_examples(frame, unit))

    def is_unit_added(self, unit: LexicalUnit) -> bool:
        """Return whether the release lacks `unit`."""
        return unit.id not in self._release_units

    def is_unit_changed(self, unit: LexicalUnit) -> bool:
        """Return whether the team added `unit`, edited it or gave it an example."""
        return unit != self._release_units.get(unit.id)

    def is_frame_changed(self, frame: Frame) -> bool:
        """Return whether the team added `frame`, or edited anything in it but its LUs."""
        original = self.release_frames.get(frame.id)
        return original is None or frame != replace(original, lexical_units=frame.lexical_units)


def _build_relation_keys(lexicon: Lexicon) -> set[RelationKey]:
    type_names = {relation_type.id: relation_type.name for relation_type in lexicon.relation_types}
    return {
        RelationKey(
            type=type_names[relation.type_id],
            parent_id=relation.parent_id,
            child_id=relation.child_id,
            element_pairs=frozenset((pair.parent_id, pair.child_id) for pair in relation.elements),
        )
        for relation in lexicon.relations
    }
