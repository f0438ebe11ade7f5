"""Queries for a release's frames, LUs and relations, with the decision log applied."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, FromClause, Select, Table, func, literal, select, true

from ...db import views
from ...db.engine import Store
from ...db.records import Resource
from ...db.tables import framenet as tables
from ...db.tables.frame_edits import edited_unit
from ...db.tables.resources import lemma
from ...errors import NotFoundError
from ...text.words import Word, normalize
from ..definition_markup import extract_definition_examples, extract_definition_text, format_markup
from ..entries import ADDED_STATUS, ElementEntry, FrameEntry, RelationEntry, UnitEntry
from ..overlay.edit_log import read_patches
from ..overlay.frame_patches import FramePatch
from ..overlay.team_frames import read_team_frames
from ..records import PROBLEM_STATUS, Frame, FrameElement, LexicalUnit

STANDARD_UNIT_STATUSES = ADDED_STATUS, PROBLEM_STATUS, "Created", "Finished_Initial"


def match_frame(release: Resource, name: str) -> ColumnElement[bool]:
    """Return a condition that selects the frame of `release` with the exact `name`."""
    frame = tables.frame.c
    is_in_release = frame.resource_id == release.id
    return is_in_release & (frame.folded_name == normalize(name)) & (frame.name == name)


def match_word(word: Word, form: Any = lemma.c.form, pos: Any = lemma.c.pos) -> ColumnElement[bool]:
    """Return a condition that the columns `form` and `pos` equal `word`.

    A `word` without a part of speech matches any.
    """
    has_lemma: ColumnElement[bool] = form == word.lemma
    return has_lemma & (pos == word.pos) if word.pos else has_lemma


def match_overlay_rows(
    view: FromClause, release: Resource, frame: str | None, word: Word | None
) -> list[ColumnElement[bool]]:
    """Return conditions that select the rows of `frame` and `word` from a `view` of the log."""
    conditions = [view.c.resource_id == release.id]
    if frame is not None:
        conditions.append(view.c.frame == frame)
    if frame is not None and "curated_frame_id" in view.c:
        # The frame name is a computed column: filtering by it alone evaluates the whole log.
        followed = views.followed_frame.c
        frame_ids = select(followed.id).where(
            followed.resource_id == release.id, followed.frame == frame
        )
        conditions.append(view.c.curated_frame_id.in_(frame_ids))
    if word:
        conditions.append(match_word(word, view.c.lemma, view.c.pos))
    return conditions


def select_retracted_units(release: Resource) -> Select[Any]:
    """Select the row ids of the LUs of `release` that curators have retracted."""
    retracted = views.retracted_unit.c
    return select(retracted.unit_id).where(retracted.resource_id == release.id)


def list_frame_names(store: Store, release: Resource) -> list[str]:
    """Return the sorted names of the frames of `release` and of the team's frames."""
    added = views.added_frame.c
    added_query = select(added.frame).where(added.resource_id == release.id)
    rows = store.fetch_rows(_select_release_frame_names(release).union(added_query))
    return sorted(name for (name,) in rows)


def find_frame_name(store: Store, release: Resource, name: str) -> str | None:
    """Return the stored spelling of the frame `name`, ignoring case, or None if there is none.

    An exact match is preferred, and a frame of `release` is preferred to one of the team's.
    """
    frame, added = tables.frame.c, views.added_frame.c
    release_query = select(frame.name).where(
        frame.resource_id == release.id, frame.folded_name == normalize(name)
    )
    spellings: list[str] = [spelling for (spelling,) in store.fetch_rows(release_query)]
    if spellings:
        return name if name in spellings else min(spellings)
    added_query = select(added.frame).where(
        added.resource_id == release.id, added.folded_name == normalize(name)
    )
    return next((spelling for (spelling,) in store.fetch_rows(added_query)), None)


def resolve_frame_name(store: Store, release: Resource, name: str) -> str:
    """Return `find_frame_name` of `name`, or raise `NotFoundError` with suggestions."""
    if spelling := find_frame_name(store, release, name):
        return spelling
    raise NotFoundError.from_suggestions("frame", name, list_frame_names(store, release))


def read_frame_entry(store: Store, release: Resource, name: str) -> FrameEntry:
    """Return the frame with the exact `name`, which is in `release` or is the team's."""
    unedited_frame, plain_texts = _read_frame_with_texts(store, release, name)
    type_ids = read_semantic_type_ids(store, release)
    frame = unedited_frame
    if (patch := read_patch(store, release, name)).edits:
        frame = patch.apply_to(unedited_frame, type_ids)
    fe_names = {element.id: element.name for element in frame.elements}
    type_names = {type_id: type_name for type_name, type_id in type_ids.items()}

    def get_definition(markup: str) -> str:
        return plain_texts.get(markup) or extract_definition_text(markup)

    elements = [
        ElementEntry(
            fe=element.name,
            core_type=element.core_type,
            definition=get_definition(element.markup),
            semantic_types=_resolve_names(element.semantic_types, type_names),
            color=element.attributes.get("bgColor", ""),
            examples=extract_definition_examples(element.markup),
            requires=_resolve_names(element.requires, fe_names),
            excludes=_resolve_names(element.excludes, fe_names),
        )
        for element in frame.elements
    ]
    return FrameEntry(
        frame=frame.name,
        definition=get_definition(frame.markup),
        examples=extract_definition_examples(frame.markup),
        elements=elements,
        core_sets=[_resolve_names(members, fe_names) for members in frame.core_sets],
        relations=read_frame_relations(store, release, name),
        lexical_units=find_units(store, release, name),
        added=bool(plain_texts),
        semantic_types=_resolve_names(frame.semantic_types, type_names),
    )


def _read_frame_with_texts(
    store: Store, release: Resource, name: str
) -> tuple[Frame, dict[str, str]]:
    """Return the unedited frame `name` and, if it is the team's, its definitions by markup.

    Those keep their line breaks, which extraction from the markup would remove.
    """
    if frame_rows := store.fetch_rows(select(tables.frame).where(match_frame(release, name))):
        (row,) = frame_rows
        query = select(tables.frame_element).where(tables.frame_element.c.frame_id == row.id)
        element_rows = store.fetch_rows(query.order_by(tables.frame_element.c.id))
        return _build_frame(row, list(map(_build_element, element_rows)), units=[]), {}
    (team_frame,) = read_team_frames(store, release, name)
    texts = [team_frame.definition] + [fe.definition for fe in team_frame.elements.values()]
    return team_frame.to_frame(), {format_markup(text): text for text in texts}


def read_unedited_frame(store: Store, release: Resource, name: str) -> Frame:
    """Return the frame `name` as it was imported or defined, without its LUs."""
    frame, _ = _read_frame_with_texts(store, release, name)
    return frame


def read_patch(store: Store, release: Resource, name: str) -> FramePatch:
    """Return the edits of the frame `name`, which may be none."""
    with store.read() as connection:
        return read_patches(connection, release, name).get(name, FramePatch())


def read_frame(store: Store, release: Resource, name: str) -> Frame:
    """Return the frame `name` with its edits, without its LUs."""
    frame = read_unedited_frame(store, release, name)
    return read_patch(store, release, name).apply_to(frame, read_semantic_type_ids(store, release))


def read_semantic_type_ids(store: Store, release: Resource) -> dict[str, int]:
    """Return the source ids of the semantic types of `release`, by name."""
    semantic_type = tables.semantic_type.c
    query = select(semantic_type.name, semantic_type.source_id).order_by(semantic_type.id)
    return dict(map(tuple, store.fetch_rows(query.where(semantic_type.resource_id == release.id))))


def list_unit_statuses(store: Store, release: Resource) -> list[str]:
    """Return the sorted LU statuses that `release` uses, and the standard ones."""
    unit = tables.lexical_unit.c
    rows = store.fetch_rows(select(unit.status).where(unit.resource_id == release.id).distinct())
    return sorted({status for (status,) in rows if status}.union(STANDARD_UNIT_STATUSES))


def list_element_names(store: Store, release: Resource, frame: str | None = None) -> list[str]:
    """Return the sorted, distinct FE names of `frame`, or of all frames."""
    element = views.frame_elements.c
    query = select(element.fe).where(element.resource == release.name).distinct()
    if frame is not None:
        query = query.where(element.frame == frame)
    return sorted(name for (name,) in store.fetch_rows(query))


def read_frame_relations(
    store: Store, release: Resource, frame: str | None = None
) -> list[RelationEntry]:
    """Return the sorted relations that have `frame` at either end, or all relations."""
    relation = views.frame_relations.c
    query = select(*relation["type", "parent", "child"]).where(relation.resource == release.name)
    if frame is not None:
        query = query.where((relation.parent == frame) | (relation.child == frame))
    return [RelationEntry(*row) for row in sorted(map(tuple, store.fetch_rows(query)))]


def read_release_relations(store: Store, release: Resource) -> list[RelationEntry]:
    """Return the sorted relations of `release` as they were imported."""
    relation = tables.frame_relation.c
    parent, child = tables.frame.alias("parent").c, tables.frame.alias("child").c
    query = select(tables.relation_type.c.name, parent.name, child.name).where(
        relation.resource_id == release.id,
        relation.type_id == tables.relation_type.c.id,
        relation.parent_id == parent.id,
        relation.child_id == child.id,
    )
    return [RelationEntry(*row) for row in sorted(map(tuple, store.fetch_rows(query)))]


def find_units(
    store: Store, release: Resource, frame: str | None = None, word: Word | None = None
) -> list[UnitEntry]:
    """Return the LUs of `frame` and `word` in the expanded lexicon, sorted by word."""
    retained, added = views.retained_unit.c, views.added_unit.c
    example = views.added_annotation.c
    count_query = (
        select(example.frame, example.lu, func.count())
        .where(*match_overlay_rows(views.added_annotation, release, frame=frame, word=word))
        .group_by(example.frame, example.lu)
    )
    example_counts = {
        (frame_name, lu): count for frame_name, lu, count in store.fetch_rows(count_query)
    }
    annotation_count = select(func.count()).where(tables.annotation.c.unit_id == retained.id)
    retained_query = _select_units(
        views.retained_unit,
        release,
        frame=frame,
        word=word,
        annotation_count=annotation_count.scalar_subquery(),
    )
    edited_status = select(edited_unit.c.status).where(
        edited_unit.c.frame_id == added.curated_frame_id, edited_unit.c.lu == added.lu
    )
    added_status = func.coalesce(edited_status.scalar_subquery(), ADDED_STATUS)
    added_query = (
        select(*added["frame", "lu", "lemma", "pos"], added_status, literal(0))
        .add_columns(added.definition, added.source_id)
        .where(*match_overlay_rows(views.added_unit, release, frame=frame, word=word))
    )
    units = [
        UnitEntry(
            frame=frame_name,
            lu=lu,
            lemma=form,
            pos=pos,
            status=status,
            annotations=count + example_counts.get((frame_name, lu), 0),
            definition=definition,
            lu_id=lu_id,
            added=query is added_query,
        )
        for query in (retained_query, added_query)
        for frame_name, lu, form, pos, status, count, definition, lu_id in store.fetch_rows(query)
    ]
    return sorted(units, key=lambda unit: (unit.lemma, unit.pos, unit.frame, unit.lu))


def list_unit_names(store: Store, release: Resource) -> list[str]:
    """Return the sorted, distinct LU names in the expanded lexicon of `release`."""
    unit = views.lexical_units.c
    rows = store.fetch_rows(select(unit.lu).where(unit.resource == release.name))
    return sorted({name for (name,) in rows})


def read_release_units(store: Store, release: Resource, frame: str) -> list[UnitEntry]:
    """Return the LUs of `frame` as they were imported, with an annotation count of 0."""
    query = _select_units(
        tables.lexical_unit, release, frame=frame, word=None, annotation_count=literal(0)
    )
    return [UnitEntry(*row) for row in store.fetch_rows(query)]


def read_units_by_id(
    store: Store, release: Resource, source_ids: set[int]
) -> dict[int, tuple[str, str]]:
    """Return the frame and name of each LU of `release` that is in `source_ids`, by id."""
    if not source_ids:
        return {}
    unit = tables.lexical_unit.c
    query = select(unit.source_id, tables.frame.c.name, unit.name).join(tables.frame)
    rows = store.fetch_rows(query.where(unit.resource_id == release.id))
    return {source_id: (frame, name) for source_id, frame, name in rows if source_id in source_ids}


def read_release_rows(store: Store, release: Resource, table: Table) -> Sequence[Any]:
    """Return the rows of `table` that belong to `release`, in import order."""
    query = select(table).where(table.c.resource_id == release.id).order_by(table.c.id)
    return store.fetch_rows(query)


def read_release_frames(store: Store, release: Resource) -> list[Frame]:
    """Return the frames of `release` with their FEs and LUs, as they were imported."""
    elements = defaultdict(list)
    for row in read_release_rows(store, release, tables.frame_element):
        elements[row.frame_id].append(_build_element(row))
    units = defaultdict(list)
    for row in read_release_rows(store, release, tables.lexical_unit):
        unit = LexicalUnit(
            id=row.source_id,
            name=row.name,
            pos=row.source_pos,
            status=row.status,
            definition=row.definition,
            lexemes=json.loads(row.lexemes),
            semantic_types=json.loads(row.semantic_types),
            attributes=json.loads(row.attributes),
            sentence_count=json.loads(row.sentence_count),
        )
        units[row.frame_id].append(unit)
    return [
        _build_frame(row, elements[row.id], units[row.id])
        for row in read_release_rows(store, release, tables.frame)
    ]


def _build_element(row: Any) -> FrameElement:
    return FrameElement(
        id=row.source_id,
        name=row.name,
        core_type=row.core_type,
        markup=row.markup,
        semantic_types=json.loads(row.semantic_types),
        requires=json.loads(row.requires),
        excludes=json.loads(row.excludes),
        attributes=json.loads(row.attributes),
    )


def _build_frame(row: Any, elements: list[FrameElement], units: list[LexicalUnit]) -> Frame:
    return Frame(
        id=row.source_id,
        name=row.name,
        markup=row.markup,
        elements=elements,
        core_sets=json.loads(row.core_sets),
        lexical_units=units,
        semantic_types=json.loads(row.semantic_types),
        attributes=json.loads(row.attributes),
    )


def _select_release_frame_names(release: Resource) -> Select[Any]:
    return select(tables.frame.c.name).where(tables.frame.c.resource_id == release.id)


def _resolve_names(source_ids: list[int], names: dict[int, str]) -> list[str]:
    return [names[source_id] for source_id in source_ids if source_id in names]


def _select_units(
    source: FromClause,
    release: Resource,
    frame: str | None,
    word: Word | None,
    annotation_count: ColumnElement[int],
) -> Select[Any]:
    """Select `UnitEntry`'s fields from `source`, which is `lexical_unit` or a view of it."""
    unit = source.c
    is_in_release = tables.frame.c.resource_id == release.id
    return (
        select(tables.frame.c.name, unit.name, lemma.c.form, lemma.c.pos, unit.status)
        .add_columns(annotation_count, unit.definition, unit.source_id)
        .select_from(source)
        .join(tables.frame, tables.frame.c.id == unit.frame_id)
        .join(lemma, lemma.c.id == unit.lemma_id)
        .where(is_in_release if frame is None else match_frame(release, frame))
        .where(match_word(word) if word else true())
        .order_by(unit.id)
    )
