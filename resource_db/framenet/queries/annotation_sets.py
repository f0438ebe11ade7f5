"""Queries for a release's annotation sets with all their layers, as exports need them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import orjson
from sqlalchemy import ColumnElement, Join, Select, func, select

from ...db.engine import Store
from ...db.records import Resource
from ...db.tables.framenet import annotation, document, frame, lexical_unit, sentence
from ..layers import rename_element_labels
from ..overlay.edit_log import read_element_renames
from ..records import AnnotationSet, ReleaseSentence
from .frames import select_retracted_units


class PackedAnnotationSet(NamedTuple):
    """An annotation set and its sentence, with the JSON unparsed so that it is cheap to pickle.

    `sentence_key` is the sentence's row id. The other ids are source ids.
    """

    sentence_key: int
    sentence_id: int | None
    text: str
    sentence_attributes: str
    id: int | None
    lu_id: int | None
    subcorpus: str | None
    in_document: bool
    status: str
    attributes: str
    layers: str

    def to_annotation_set(self) -> AnnotationSet:
        """Return the annotation set with its JSON parsed."""
        return AnnotationSet(
            id=self.id,
            lu_id=self.lu_id,
            status=self.status,
            layers=orjson.loads(self.layers),
            attributes=orjson.loads(self.attributes),
        )

    def to_sentence(self, annotation_sets: Iterable[PackedAnnotationSet]) -> ReleaseSentence:
        """Return this row's sentence with `annotation_sets` as its annotations."""
        return ReleaseSentence(
            id=self.sentence_id,
            text=self.text,
            subcorpus=self.subcorpus,
            annotations=[packed.to_annotation_set() for packed in annotation_sets],
            attributes=orjson.loads(self.sentence_attributes),
        )


def read_unit_documents(store: Store, release: Resource) -> dict[int, list[str]]:
    """Return the names of the documents of `release` in which each LU is annotated, by LU id."""
    query = (
        select(lexical_unit.c.source_id, document.c.name)
        .select_from(document.join(sentence).join(annotation).join(lexical_unit))
        .where(document.c.resource_id == release.id)
    )
    document_names = defaultdict(list)
    for unit_id, name in sorted(set(map(tuple, store.fetch_rows(query)))):
        document_names[unit_id].append(name)
    return document_names


def read_unit_annotation_sets(
    store: Store, release: Resource, unit_ids: Sequence[int]
) -> list[PackedAnnotationSet]:
    """Return the annotation sets in the files of the LUs `unit_ids`, including the tag sets."""
    is_of_unit = annotation.c.unit_id.in_(_select_unit_row_ids(release, unit_ids))
    sentence_ids = select(annotation.c.sentence_id).where(is_of_unit).correlate(None)
    is_in_unit_file = annotation.c.subcorpus.is_not(None) & (
        is_of_unit | annotation.c.frame_id.is_(None)
    )
    condition = annotation.c.sentence_id.in_(sentence_ids) & is_in_unit_file
    return _read_packed_sets(store, release, sentence.join(annotation), condition)


def read_shared_sets(
    store: Store, release: Resource, unit_ids: Sequence[int]
) -> list[PackedAnnotationSet]:
    """Return every LU's annotation sets on those exemplars of `unit_ids` that have several."""
    exemplar, sibling = annotation.alias(), annotation.alias()
    sentence_ids = select(exemplar.c.sentence_id).where(
        exemplar.c.unit_id.in_(_select_unit_row_ids(release, unit_ids)),
        ~exemplar.c.in_document,
        sibling.c.sentence_id == exemplar.c.sentence_id,
        sibling.c.id != exemplar.c.id,
        sibling.c.unit_id.is_not(None),
    )
    is_shared = annotation.c.sentence_id.in_(sentence_ids) & annotation.c.unit_id.is_not(None)
    return _read_packed_sets(store, release, sentence.join(annotation), is_shared)


def read_document_annotation_sets(
    store: Store, release: Resource, name: str
) -> list[PackedAnnotationSet]:
    """Return the annotation sets of the document `name`, except those of retracted LUs.

    A sentence without any has one row, whose annotation fields are None.
    """
    document_ids = select(document.c.id).where(
        document.c.resource_id == release.id, document.c.name == name
    )
    is_retained = func.coalesce(annotation.c.unit_id, 0).not_in(select_retracted_units(release))
    source = sentence.outerjoin(
        annotation,
        (annotation.c.sentence_id == sentence.c.id) & annotation.c.in_document & is_retained,
    )
    return _read_packed_sets(store, release, source, sentence.c.document_id.in_(document_ids))


def _select_unit_row_ids(release: Resource, source_ids: Sequence[int]) -> Select[Any]:
    unit = lexical_unit.c
    query = select(unit.id).where(unit.resource_id == release.id, unit.source_id.in_(source_ids))
    return query.correlate(None)


def _read_packed_sets(
    store: Store, release: Resource, source: Join, condition: ColumnElement[bool]
) -> list[PackedAnnotationSet]:
    query = (
        select(*sentence.c["id", "source_id", "text", "attributes"])
        .add_columns(annotation.c.source_id, lexical_unit.c.source_id)
        .add_columns(*annotation.c["subcorpus", "in_document", "status", "attributes", "layers"])
        .select_from(source.outerjoin(lexical_unit, lexical_unit.c.id == annotation.c.unit_id))
        .where(condition)
        .order_by(sentence.c.id, annotation.c.id)
    )
    if not (renames := read_element_renames(store, release)):
        return list(map(PackedAnnotationSet._make, store.fetch_rows(query)))
    frame_name = select(frame.c.name).where(frame.c.id == annotation.c.frame_id).scalar_subquery()
    return [
        _rename_labels(PackedAnnotationSet._make(values), renames.get(name))
        for *values, name in store.fetch_rows(query.add_columns(frame_name))
    ]


def _rename_labels(
    packed: PackedAnnotationSet, new_names: dict[str, str] | None
) -> PackedAnnotationSet:
    if not new_names:
        return packed
    layers = rename_element_labels(orjson.loads(packed.layers), new_names)
    return packed._replace(layers=orjson.dumps(layers).decode())
