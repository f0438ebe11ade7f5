"""Queries for the whole expanded lexicon, as the records of a release."""

import json
from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from sqlalchemy import Table, select

from ...db import views
from ...db.engine import Store
from ...db.records import Resource
from ...db.tables import framenet as tables
from ...text.words import split_pos
from ..entries import ADDED_STATUS
from ..overlay.edit_log import read_patches
from ..overlay.frame_patches import FramePatch
from ..overlay.log_reader import read_votes
from ..overlay.records import ACCEPT
from ..overlay.team_frames import build_provenance, read_team_frames
from ..records import (
    Attributes,
    Document,
    ElementRelation,
    Frame,
    FrameRelation,
    LexicalUnit,
    Lexicon,
    RelationType,
    SemanticType,
    generate_id,
)
from .frames import (
    read_patch,
    read_release_frames,
    read_release_rows,
    read_semantic_type_ids,
    read_unedited_frame,
)

# The roles of parent and child in Berkeley's relation types, for a release that lacks one.
STANDARD_RELATION_ROLES = {
    "Causative_of": ("Causative", "Inchoative/state"),
    "Inchoative_of": ("Inchoative", "Stative"),
    "Inheritance": ("Parent", "Child"),
    "Metaphor": ("Source", "Target"),
    "Perspective_on": ("Neutral", "Perspectivized"),
    "Precedes": ("Earlier", "Later"),
    "ReFraming_Mapping": ("Source", "Target"),
    "See_also": ("MainEntry", "ReferringEntry"),
    "Subframe": ("Complex", "Component"),
    "Using": ("Parent", "Child"),
}


def read_expanded_lexicon(store: Store, release: Resource) -> Lexicon:
    """Return `release` without its sentences, with the decision log applied."""
    frames = read_expanded_frames(store, release)
    semantic_types = [
        SemanticType(
            id=row.source_id,
            name=row.name,
            abbrev=row.abbrev,
            definition=row.definition,
            supertypes=json.loads(row.supertypes),
        )
        for row in read_release_rows(store, release, tables.semantic_type)
    ]
    documents = [
        Document(row.name, corpus=json.loads(row.corpus), attributes=json.loads(row.attributes))
        for row in read_release_rows(store, release, tables.document)
    ]
    relation_types, relations = _read_unedited_relations(store, release)
    with store.read() as connection:
        patches = read_patches(connection, release)
    if patches:
        patches_by_id = {frame.id: patches[frame.name] for frame in frames if frame.name in patches}
        relations = _apply_relation_edits(relation_types, relations, patches_by_id)
        relations = _drop_dangling_mappings(relations, frames)
    return Lexicon(
        frames=frames,
        semantic_types=semantic_types,
        relation_types=relation_types,
        relations=relations,
        documents=documents,
    )


def read_expanded_frames(store: Store, release: Resource) -> list[Frame]:
    """Return the frames of `release` and then the team's, with LUs added and retracted."""
    retained, added = views.retained_unit.c, views.added_unit.c
    example = views.added_annotation.c
    is_in_release = added.resource_id == release.id
    added_query = select(views.added_unit).where(is_in_release).order_by(added.id)
    definition_query = select(retained.source_id, retained.definition).where(
        retained.resource_id == release.id
    )
    example_query = select(example.frame, example.lu).where(example.resource_id == release.id)
    added_units = defaultdict(list)
    with store.read() as connection:
        retained_definitions: dict[int, str] = dict(connection.execute(definition_query).all())
        votes = read_votes(connection, select(added.id).where(is_in_release))
        patches = read_patches(connection, release)
        example_counts = Counter(map(tuple, connection.execute(example_query)))
        for row in connection.execute(added_query):
            first_vote = next(vote for vote in votes[row.id] if vote.verdict == ACCEPT)
            provenance = build_provenance(first_vote.curator, first_vote.decided_at)
            added_units[row.frame].append(_build_added_unit(row, provenance))

    def expand_frame(frame: Frame) -> Frame:
        retained_units = [
            replace(unit, definition=retained_definitions[unit.id])
            for unit in frame.lexical_units
            if unit.id in retained_definitions
        ]
        units = [
            _add_example_count(unit, example_counts[frame.name, unit.name])
            for unit in retained_units + added_units[frame.name]
        ]
        frame = replace(frame, lexical_units=units)
        return patches[frame.name].apply_to(frame, type_ids) if frame.name in patches else frame

    type_ids = read_semantic_type_ids(store, release)
    frames = read_release_frames(store, release)
    frames += [team_frame.to_frame() for team_frame in read_team_frames(store, release)]
    return list(map(expand_frame, frames))


def list_relation_types(store: Store, release: Resource) -> list[str]:
    """Return the sorted names of the relation types of `release`, and the standard ones."""
    rows = read_release_rows(store, release, tables.relation_type)
    return sorted({row.name for row in rows} | STANDARD_RELATION_ROLES.keys())


def read_parent_mappings(
    store: Store, release: Resource, frame: str
) -> dict[tuple[str, str], list[tuple[int, int]]]:
    """Return the (parent FE, FE) id pairs of the relations of the child `frame`.

    The keys are relation type and parent name. Pairs of removed FEs are included.
    """
    frame_id = read_unedited_frame(store, release, frame).id
    relation_types, relations = _read_unedited_relations(store, release)
    patches = {frame_id: read_patch(store, release, frame)}
    relations = _apply_relation_edits(relation_types, relations, patches)
    type_names = {relation_type.id: relation_type.name for relation_type in relation_types}
    query = select(views.frames.c.frame_id, views.frames.c.frame)
    rows = store.fetch_rows(query.where(views.frames.c.resource == release.name))
    frame_names: dict[int, str] = dict(map(tuple, rows))
    return {
        (type_names[relation.type_id], frame_names[relation.parent_id]): [
            (pair.parent_id, pair.child_id) for pair in relation.elements
        ]
        for relation in relations
        if relation.child_id == frame_id
    }


def _read_unedited_relations(
    store: Store, release: Resource
) -> tuple[list[RelationType], list[FrameRelation]]:
    """Return the relation types, and the relations of `release` and of the team's frames."""
    release_types, release_relations = _read_release_relations(store, release)
    relation_types, added_relations = _read_added_relations(store, release, release_types)
    return relation_types, release_relations + added_relations


def _get_or_append_type(relation_types: list[RelationType], name: str) -> RelationType:
    """Return the type `name`, and append it to `relation_types` if they lack it."""
    for relation_type in relation_types:
        if relation_type.name == name:
            return relation_type
    parent_role, child_role = STANDARD_RELATION_ROLES.get(name, ("Parent", "Child"))
    relation_type = RelationType(
        id=generate_id(name), name=name, parent_role=parent_role, child_role=child_role
    )
    relation_types.append(relation_type)
    return relation_type


def _apply_relation_edits(
    relation_types: list[RelationType],
    relations: list[FrameRelation],
    patches: dict[int, FramePatch],
) -> list[FrameRelation]:
    """Return `relations` after the `patches`, by child id. `relation_types` may be extended."""
    for child_id, patch in patches.items():
        for (type_name, parent_id), changes in patch.relations.items():
            if not parent_id:
                continue
            key = _get_or_append_type(relation_types, type_name).id, parent_id, child_id
            matching_ids = {
                relation.id
                for relation in relations
                if (relation.type_id, relation.parent_id, relation.child_id) == key
            }
            if changes.is_present and not matching_ids:
                relation_id = generate_id(type_name, parent_id, child_id)
                relations = [*relations, FrameRelation(relation_id, *key, elements=[])]
                matching_ids = {relation_id}
            relations = [
                replace(relation, elements=changes.apply_to(type_name, relation.elements))
                if relation.id in matching_ids
                else relation
                for relation in relations
                if relation.id not in matching_ids or changes.is_present is not False
            ]
    return relations


def _drop_dangling_mappings(
    relations: list[FrameRelation], frames: list[Frame]
) -> list[FrameRelation]:
    """Return `relations` without the mappings of FEs that `frames` lack."""
    ids = {element.id for frame in frames for element in frame.elements}
    return [
        replace(
            relation,
            elements=[pair for pair in relation.elements if {pair.parent_id, pair.child_id} <= ids],
        )
        for relation in relations
    ]


def _read_source_ids(store: Store, release: Resource, table: Table) -> dict[int, int]:
    """Return the source ids of the rows of `table` in `release`, by row id."""
    query = select(table.c.id, table.c.source_id).where(table.c.resource_id == release.id)
    return dict(map(tuple, store.fetch_rows(query)))


def _read_release_relations(
    store: Store, release: Resource
) -> tuple[list[RelationType], list[FrameRelation]]:
    frame_ids = _read_source_ids(store, release, tables.frame)
    element_ids = _read_source_ids(store, release, tables.frame_element)
    relation_types = {
        row.id: RelationType(
            id=row.source_id, name=row.name, parent_role=row.parent_role, child_role=row.child_role
        )
        for row in read_release_rows(store, release, tables.relation_type)
    }
    element_relations = defaultdict(list)
    for row in read_release_rows(store, release, tables.element_relation):
        element_relations[row.relation_id].append(
            ElementRelation(row.source_id, element_ids[row.parent_id], element_ids[row.child_id])
        )
    relations = [
        FrameRelation(
            id=row.source_id,
            type_id=relation_types[row.type_id].id,
            parent_id=frame_ids[row.parent_id],
            child_id=frame_ids[row.child_id],
            elements=element_relations[row.id],
        )
        for row in read_release_rows(store, release, tables.frame_relation)
    ]
    return list(relation_types.values()), relations


def _read_added_relations(
    store: Store, release: Resource, release_types: list[RelationType]
) -> tuple[list[RelationType], list[FrameRelation]]:
    """Return `release_types` with any that it lacks appended, and the team's relations."""
    relation, mapping = views.added_relation.c, views.added_element_relation.c
    mapping_query = select(views.added_element_relation).where(mapping.resource_id == release.id)
    mappings = defaultdict(list)
    for row in store.fetch_rows(mapping_query.order_by(mapping.position, mapping.parent_source_id)):
        mappings[row.child_id, row.relation_position].append(
            (row.parent_source_id, row.child_source_id)
        )
    relation_types = list(release_types)
    relations = []
    relation_query = select(views.added_relation).where(relation.resource_id == release.id)
    for row in store.fetch_rows(relation_query.order_by(relation.child_id, relation.position)):
        relation_type = _get_or_append_type(relation_types, row.type)
        element_relations = [
            ElementRelation(generate_id(row.type, parent_id, child_id), parent_id, child_id)
            for parent_id, child_id in mappings[row.child_id, row.position]
        ]
        relations.append(
            FrameRelation(
                id=generate_id(row.type, row.parent_source_id, row.child_source_id),
                type_id=relation_type.id,
                parent_id=row.parent_source_id,
                child_id=row.child_source_id,
                elements=element_relations,
            )
        )
    return relation_types, relations


def _build_added_unit(row: Any, provenance: Attributes) -> LexicalUnit:
    spellings = {word.lower(): word for word in split_pos(row.lu)[0].split()}
    words = [spellings.get(word, word) for word in row.lemma.split()]
    pos = row.pos.upper()
    # `give up` and `in debt` start with their head; `hit man` ends with it.
    head_order = len(words) if pos == "N" else 1
    lexemes = [
        {
            "order": str(order),
            "headword": str(order == head_order).lower(),
            "POS": pos,
            "name": word,
        }
        for order, word in enumerate(words, 1)
    ]
    return LexicalUnit(
        id=row.source_id,
        name=row.lu,
        pos=pos,
        status=ADDED_STATUS,
        definition=row.definition,
        lexemes=lexemes,
        attributes={"lemmaID": str(generate_id("lemma", row.lemma, row.pos))} | provenance,
        sentence_count={"annotated": "0", "total": "0"},
    )


def _add_example_count(unit: LexicalUnit, example_count: int) -> LexicalUnit:
    if not example_count:
        return unit
    sentence_count = {}
    for name in "annotated", "total":
        value = unit.sentence_count.get(name, "")
        sentence_count[name] = str(example_count + (int(value) if value.isdecimal() else 0))
    return replace(unit, sentence_count=sentence_count)
