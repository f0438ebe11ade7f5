"""Insertion of a FrameNet release's records into a staged import."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import orjson
from sqlalchemy import Table

from ...db.staging import StagedImport
from ...db.tables import framenet as tables
from ...db.tables.search import TOKEN_TABLES
from ...text.words import normalize
from ..definition_markup import extract_definition_text
from ..records import Document, Frame, FrameRelation, RelationType, SemanticType
from .search_index import build_token_rows

# These are plain tuples with their JSON already serialized, which pass fastest between processes.
type FillerValues = tuple[Any, ...]
"""The columns of the table `filler`, from `fe` to `role`."""
type PackedAnnotation = tuple[int | None, int | None, str, str, str, list[FillerValues], int]
"""Source id, LU id, status, attributes, layers, fillers and the number of invalid labels."""
type PackedSentence = tuple[int | None, str, str | None, str, list[PackedAnnotation]]
"""Source id, text, subcorpus, attributes and annotation sets."""

_SUBCORPUS_INDEX = tables.annotation.c.keys().index("subcorpus")
_MISSING_FRAME = "relations name a missing frame and were left out"
_MISSING_ELEMENT = "FE relations name a missing FE and were left out"
_UNLISTED_UNIT = "annotations name an LU that no frame lists, and were kept"
_INVALID_LABEL = "labels are reversed or outside their sentence, and mark nothing"


@dataclass
class _AnnotationBuffer:
    """Rows of the tables `annotation` and `filler` that are not yet inserted."""

    annotations: list[list[Any]] = field(default_factory=list)
    fillers: list[tuple[Any, ...]] = field(default_factory=list)


def to_json(value: Any) -> str:
    """Return `value` as compact JSON."""
    return orjson.dumps(value).decode()


class ReleaseLoader:
    """Inserts one release into `stage` as the resource `resource_id`.

    Call `add_frames`, `add_relations`, `add_full_text`, `add_unit_sentences` and
    `flush_annotations` in that order. `counts` then has the number of rows of each kind, and
    `problems` the number of source faults by description.
    """

    def __init__(self, stage: StagedImport, resource_id: int, language: str) -> None:
        self.counts: Counter[str] = Counter()
        self.problems: Counter[str] = Counter()
        self._stage = stage
        self._resource_id = resource_id
        self._language = language
        # Row ids by source id. An LU has its frame's row id, its own and its name.
        self._frame_ids: dict[int, int] = {}
        self._element_ids: dict[int, int] = {}
        self._units: dict[int, tuple[int, int, str]] = {}
        # LU files repeat the sentences and annotations of full texts, so these detect duplicates.
        self._sentence_ids: dict[tuple[int | None, int], int] = {}
        self._seen_annotations: dict[tuple[int, int | None], list[Any] | None] = {}
        self._sentence_id_counter = count(stage.get_next_id(tables.sentence))
        self._annotation_id_counter = count(stage.get_next_id(tables.annotation))
        # Full-text annotations are buffered until the LU files have given their subcorpora.
        self._full_text_buffer = _AnnotationBuffer()

    def add_frames(self, frames: list[Frame], semantic_types: list[SemanticType]) -> None:
        """Insert `semantic_types`, and `frames` with their FEs and LUs."""
        type_rows = [
            (record.id, record.name, record.abbrev, record.definition, to_json(record.supertypes))
            for record in semantic_types
        ]
        self._insert_numbered(tables.semantic_type, "semantic_types", type_rows)
        frame_rows = [
            (
                frame.id,
                frame.name,
                normalize(frame.name),
                extract_definition_text(frame.markup),
                frame.markup,
                to_json(frame.core_sets),
                to_json(frame.semantic_types),
                to_json(frame.attributes),
            )
            for frame in frames
        ]
        self._frame_ids = self._insert_numbered(tables.frame, "frames", frame_rows)
        self._add_elements(frames)
        self._add_units(frames)

    def add_relations(
        self, relation_types: list[RelationType], relations: list[FrameRelation]
    ) -> None:
        """Insert `relation_types`, and the `relations` and FE pairs whose two ends exist."""
        frame_ids, element_ids = self._frame_ids, self._element_ids
        type_rows = [
            (record.id, record.name, record.parent_role, record.child_role)
            for record in relation_types
        ]
        type_ids = self._insert_numbered(tables.relation_type, "relation_types", type_rows)

        valid_relations = [
            relation
            for relation in relations
            if relation.parent_id in frame_ids and relation.child_id in frame_ids
        ]
        self.problems[_MISSING_FRAME] = len(relations) - len(valid_relations)
        relation_rows = [
            (
                relation.id,
                type_ids[relation.type_id],
                frame_ids[relation.parent_id],
                frame_ids[relation.child_id],
            )
            for relation in valid_relations
        ]
        relation_ids = self._insert_numbered(
            tables.frame_relation, "frame_relations", relation_rows
        )

        pair_rows = [
            (
                pair.id,
                relation_ids[relation.id],
                element_ids.get(pair.parent_id),
                element_ids.get(pair.child_id),
            )
            for relation in valid_relations
            for pair in relation.elements
        ]
        valid_pair_rows = [row for row in pair_rows if None not in row]
        self.problems[_MISSING_ELEMENT] = len(pair_rows) - len(valid_pair_rows)
        self._insert_numbered(tables.element_relation, "fe_relations", valid_pair_rows)

    def add_full_text(self, document: Document, sentences: list[PackedSentence]) -> None:
        """Insert `document` and its `sentences`, and buffer their annotations."""
        row = (document.name, to_json(document.corpus), to_json(document.attributes))
        document_id = self._insert_numbered(tables.document, "documents", [row])[document.name]
        self._add_sentences(sentences, document_id, self._full_text_buffer)

    def add_unit_sentences(self, sentences: list[PackedSentence]) -> None:
        """Insert the exemplar `sentences` and their annotations, skipping duplicates."""
        buffer = _AnnotationBuffer()
        self._add_sentences(sentences, None, buffer)
        self._insert_annotations(buffer)

    def flush_annotations(self) -> None:
        """Insert the buffered annotations of the full texts."""
        self._insert_annotations(self._full_text_buffer)

    def _add_elements(self, frames: list[Frame]) -> None:
        rows = [
            (
                element.id,
                self._frame_ids[frame.id],
                element.name,
                element.core_type,
                extract_definition_text(element.markup),
                element.markup,
                to_json(element.semantic_types),
                to_json(element.requires),
                to_json(element.excludes),
                to_json(element.attributes),
            )
            for frame in frames
            for element in frame.elements
        ]
        self._element_ids = self._insert_numbered(tables.frame_element, "frame_elements", rows)

    def _add_units(self, frames: list[Frame]) -> None:
        units = [
            (self._frame_ids[frame.id], unit) for frame in frames for unit in frame.lexical_units
        ]
        words = (unit.word for _, unit in units)
        lemma_ids = self._stage.get_or_create_lemma_ids(self._language, words)
        rows = [
            (
                unit.id,
                frame_id,
                lemma_id,
                unit.name,
                unit.pos,
                unit.status,
                unit.definition,
                to_json(unit.lexemes),
                to_json(unit.semantic_types),
                to_json(unit.attributes),
                to_json(unit.sentence_count),
            )
            for (frame_id, unit), lemma_id in zip(units, lemma_ids, strict=True)
        ]
        unit_ids = self._insert_numbered(tables.lexical_unit, "lexical_units", rows)
        self._units = {
            unit.id: (frame_id, unit_ids[unit.id], unit.name) for frame_id, unit in units
        }

    def _add_sentences(
        self, sentences: list[PackedSentence], document_id: int | None, buffer: _AnnotationBuffer
    ) -> None:
        rows = []
        for source_id, text, subcorpus, attributes, annotations in sentences:
            # In release 1.5 different sentences share ids, so the text is part of the key.
            sentence_key = source_id, hash(text)
            sentence_id = self._sentence_ids.get(sentence_key) if source_id is not None else None
            if sentence_id is None:
                sentence_id = self._sentence_ids[sentence_key] = next(self._sentence_id_counter)
                rows.append(
                    (sentence_id, self._resource_id, source_id, document_id, text, attributes)
                )
            for annotation in annotations:
                annotation_source_id = annotation[0]
                key = sentence_id, annotation_source_id
                if annotation_source_id is None or key not in self._seen_annotations:
                    row = self._buffer_annotation(
                        annotation, sentence_id=sentence_id, subcorpus=subcorpus, buffer=buffer
                    )
                    self._seen_annotations[key] = row if document_id else None
                elif (buffered_row := self._seen_annotations[key]) and subcorpus is not None:
                    buffered_row[_SUBCORPUS_INDEX] = subcorpus
        self._insert_indexed(tables.sentence, rows)
        self.counts["sentences"] += len(rows)

    def _buffer_annotation(
        self,
        annotation: PackedAnnotation,
        sentence_id: int,
        subcorpus: str | None,
        buffer: _AnnotationBuffer,
    ) -> list[Any]:
        """Append the rows of `annotation` to `buffer`, and return its mutable annotation row."""
        source_id, lu_id, status, attributes, layers, fillers, invalid_count = annotation
        row_id = next(self._annotation_id_counter)
        frame_id = unit_id = lu_name = None
        if lu_id in self._units:
            frame_id, unit_id, lu_name = self._units[lu_id]
        elif lu_id is not None:
            source_attributes = json.loads(attributes)
            attributes = to_json(source_attributes | {"luID": str(lu_id)})
            frame_source_id = source_attributes.get("frameID", "")
            if frame_source_id.isdecimal():
                frame_id = self._frame_ids.get(int(frame_source_id))
            lu_name = source_attributes.get("luName", "") if frame_id else None
            self.problems[_UNLISTED_UNIT] += 1
        if frame_id:
            self.counts["annotations"] += 1
            buffer.fillers += [
                (row_id, position, self._resource_id, *values)
                for position, values in enumerate(fillers)
            ]
        if invalid_count:
            self.problems[_INVALID_LABEL] += invalid_count
        in_document = subcorpus is None
        row = [
            row_id,
            self._resource_id,
            source_id,
            sentence_id,
            frame_id,
            unit_id,
            lu_name,
            subcorpus,
            in_document,
            status,
            attributes,
            layers,
        ]
        buffer.annotations.append(row)
        return row

    def _insert_annotations(self, buffer: _AnnotationBuffer) -> None:
        self._stage.insert(tables.annotation, buffer.annotations)
        self._stage.insert(tables.filler, buffer.fillers)
        self.counts["fe_labels"] += len(buffer.fillers)

    def _insert_numbered(
        self, table: Table, count_key: str, rows: Iterable[tuple[Any, ...]]
    ) -> dict[Any, int]:
        """Insert `rows` with new ids, and return the ids by each row's first value."""
        first_id = self._stage.get_next_id(table)
        numbered_rows = [
            (row_id, self._resource_id, *row) for row_id, row in enumerate(rows, first_id)
        ]
        self._insert_indexed(table, numbered_rows)
        self.counts[count_key] += len(numbered_rows)
        return {source_key: row_id for row_id, _, source_key, *_ in numbered_rows}

    def _insert_indexed(self, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
        """Insert `rows` and, if `table` is searchable, their tokens."""
        self._stage.insert(table, rows)
        if table in TOKEN_TABLES:
            self._stage.insert(TOKEN_TABLES[table], build_token_rows(table, rows))
