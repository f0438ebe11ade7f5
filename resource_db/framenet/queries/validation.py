"""Queries on a release as it was imported, against which the team's changes are validated."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import exists, select

from ...db.engine import Store
from ...db.records import Resource
from ...db.tables import framenet as tables


class RelationKey(NamedTuple):
    """A frame relation's content. `element_pairs` holds parent and child FE source ids."""

    type: str
    parent_id: int
    child_id: int
    element_pairs: frozenset[tuple[int, int]]


def read_release_relation_keys(store: Store, release: Resource) -> set[RelationKey]:
    """Return the frame relations of `release`, without the team's changes."""
    relation, mapping = tables.frame_relation.c, tables.element_relation.c
    parent_element, child_element = tables.frame_element.alias(), tables.frame_element.alias()
    pair_query = (
        select(mapping.relation_id, parent_element.c.source_id, child_element.c.source_id)
        .join_from(
            tables.element_relation, parent_element, parent_element.c.id == mapping.parent_id
        )
        .join(child_element, child_element.c.id == mapping.child_id)
        .where(mapping.resource_id == release.id)
    )
    pairs = defaultdict(set)
    for relation_id, parent_id, child_id in store.fetch_rows(pair_query):
        pairs[relation_id].add((parent_id, child_id))
    parent, child = tables.frame.alias(), tables.frame.alias()
    relation_query = (
        select(relation.id, tables.relation_type.c.name, parent.c.source_id, child.c.source_id)
        .join_from(tables.frame_relation, tables.relation_type)
        .join(parent, parent.c.id == relation.parent_id)
        .join(child, child.c.id == relation.child_id)
        .where(relation.resource_id == release.id)
    )
    return {
        RelationKey(type_name, parent_id, child_id, frozenset(pairs[relation_id]))
        for relation_id, type_name, parent_id, child_id in store.fetch_rows(relation_query)
    }


def read_annotated_unit_ids(store: Store, release: Resource) -> set[int]:
    """Return the source ids of the LUs that have an annotated sentence in `release`."""
    unit, annotation = tables.lexical_unit.c, tables.annotation.c
    is_annotated = exists().where(annotation.unit_id == unit.id, annotation.status != "UNANN")
    query = select(unit.source_id).where(unit.resource_id == release.id, is_annotated)
    return {unit_id for (unit_id,) in store.fetch_rows(query)}


def read_syntax_labels(store: Store, release: Resource) -> tuple[set[str], set[str]]:
    """Return the phrase types and the grammatical functions that `release` uses."""
    filler = tables.filler.c
    query = select(filler.pt, filler.gf).distinct().where(filler.resource_id == release.id)
    rows = store.fetch_rows(query)
    return {pt for pt, _ in rows if pt}, {gf for _, gf in rows if gf}
