"""Full-text search of names, definitions and sentences, on FTS5 or PostgreSQL's text search.

Hits are ordered by rule and not by an engine's relevance, so both engines answer alike.
"""

from typing import Any

from sqlalchemy import ColumnElement, Select, and_, func, or_, select

from ...db import views
from ...db.engine import Store
from ...db.records import Resource
from ...db.tables import framenet as tables
from ...text.search_terms import SearchTerm, matches_terms, tokenize
from ...text.words import split_pos
from ..entries import Hit
from .frames import select_retracted_units
from .search_index import select_matching_ids

_ENTRY_TABLES = {"frame": tables.frame, "lu": tables.lexical_unit, "fe": tables.frame_element}
_EXACT_NAME_RANK, _PARTIAL_NAME_RANK, _DEFINITION_RANK = range(3)


def search_entries(
    store: Store, release: Resource, kind: str, terms: list[SearchTerm]
) -> list[Hit]:
    """Return the entries of `kind` (`frame`, `lu` or `fe`) that match `terms`.

    Exact names come first, then names that contain the terms, then definitions that do.
    """
    table = _ENTRY_TABLES[kind]
    release_query = (
        select(tables.frame.c.name, table.c.name.label("entry_name"), table.c.definition)
        .select_from(table if kind == "frame" else table.join(tables.frame))
        .where(table.c.resource_id == release.id)
    )
    curated_rows = list(store.fetch_rows(_select_added_entries(store, release, kind, terms)))
    if kind == "lu":
        release_query = release_query.where(
            table.c.id.not_in(select_retracted_units(release)),
            table.c.id.not_in(select(views.redefined_unit.c.unit_id)),
        )
        curated_rows += store.fetch_rows(_select_redefined_units(release))
    elif edited_frames := _list_edited_frames(store, release):
        # The full-text index has only the imported definitions.
        release_query = release_query.where(tables.frame.c.name.not_in(edited_frames))
        curated_rows = [row for row in curated_rows if row.frame not in edited_frames]
        curated_rows += store.fetch_rows(_select_edited_entries(release, kind, edited_frames))
    has_definition = table.c.id.in_(select_matching_ids(store, table, terms))
    definition_rows = list(store.fetch_rows(release_query.where(has_definition)))
    definition_rows += [row for row in curated_rows if matches_terms(row.definition, terms)]
    may_have_name = _build_prefilter(store, table.c.name, terms)
    name_candidates = list(store.fetch_rows(release_query.where(may_have_name))) + curated_rows

    query_tokens = tuple(token for term in terms for token in term.tokens)
    ranks = {tuple(row): _DEFINITION_RANK for row in definition_rows}
    for frame, name, definition in name_candidates:
        if matches_terms(name, terms):
            bare_name = split_pos(name)[0] if kind == "lu" else name
            is_exact = query_tokens in (tokenize(name), tokenize(bare_name))
            ranks[frame, name, definition] = _EXACT_NAME_RANK if is_exact else _PARTIAL_NAME_RANK
    return [
        Hit(kind=kind, frame=frame, name=name, text=definition)
        for frame, name, definition in sorted(ranks, key=lambda row: (ranks[row], row))
    ]


def _select_added_entries(
    store: Store, release: Resource, kind: str, terms: list[SearchTerm]
) -> Select[Any, Any, Any]:
    """Select candidates among curators' entries, which are too few to need an index."""
    frame, unit, fe = views.added_frame.c, views.added_unit.c, views.added_element.c
    if kind == "lu":
        query = select(unit.frame, unit.lu, unit.definition).where(unit.resource_id == release.id)
        return query.where(
            _build_prefilter(store, unit.lu.concat(" ").concat(unit.definition), terms)
        )
    if kind == "fe":
        return select(fe.frame, fe.fe, fe.definition).where(fe.resource_id == release.id)
    query = select(frame.frame, frame.frame.label("entry_name"), frame.definition)
    return query.where(frame.resource_id == release.id)


def _list_edited_frames(store: Store, release: Resource) -> set[str]:
    edited = views.followed_edit.c
    query = select(edited.frame).where(edited.resource_id == release.id)
    return {name for (name,) in store.fetch_rows(query)}


def _select_edited_entries(release: Resource, kind: str, frames: set[str]) -> Select[Any, Any, Any]:
    """Select the entries of `kind` (`frame` or `fe`) in `frames`, with their edits."""
    view = views.frame_elements.c if kind == "fe" else views.frames.c
    query = select(view.frame, view[kind].label("entry_name"), view.definition)
    return query.where(view.resource == release.name, view.frame.in_(frames))


def _select_redefined_units(release: Resource) -> Select[Any, Any, Any]:
    """Select the redefined LUs, whose new definitions are not in the full-text index."""
    redefined, unit = views.redefined_unit.c, tables.lexical_unit.c
    query = select(tables.frame.c.name, unit.name, redefined.definition).join_from(
        tables.lexical_unit, tables.frame
    )
    return query.where(unit.id == redefined.unit_id, redefined.resource_id == release.id)


def search_sentences(
    store: Store, release: Resource, terms: list[SearchTerm], limit: int | None
) -> list[Hit]:
    """Return up to `limit` sentences that match `terms`, each with its first annotated LU.

    Curators' examples come before the release's sentences.
    """
    sentence, annotation = tables.sentence.c, tables.annotation.alias("first").c
    rows = _find_curated_sentences(store, release, terms)
    first_id = select(func.min(annotation.id)).where(
        annotation.sentence_id == sentence.id,
        annotation.lu.is_not(None),
        func.coalesce(annotation.unit_id, 0).not_in(select_retracted_units(release)),
    )
    is_first = tables.annotation.c.id == first_id.correlate(tables.sentence).scalar_subquery()
    # The limit precedes the join, or the join's cost would make the planner skip the index.
    sentence_ids = _select_sentence_ids(store, release, terms).order_by(sentence.id).limit(limit)
    query = (
        select(func.coalesce(tables.frame.c.name, ""), func.coalesce(tables.annotation.c.lu, ""))
        .add_columns(sentence.text)
        .select_from(tables.sentence.outerjoin(tables.annotation, is_first).outerjoin(tables.frame))
        .where(sentence.id.in_(sentence_ids.correlate(None)))
    )
    rows += store.fetch_rows(query.order_by(sentence.id))
    return [Hit("sentence", *row) for row in rows[:limit]]


def count_sentences(store: Store, release: Resource, terms: list[SearchTerm]) -> int:
    """Count the hits of `search_sentences` for `terms` without a limit."""
    query = _select_sentence_ids(store, release, terms).with_only_columns(
        func.count(tables.sentence.c.id)
    )
    release_count: int = store.fetch_rows(query)[0][0]
    return release_count + len(_find_curated_sentences(store, release, terms))


def _select_sentence_ids(store: Store, release: Resource, terms: list[SearchTerm]) -> Select[Any]:
    is_match = tables.sentence.c.id.in_(select_matching_ids(store, tables.sentence, terms))
    return select(tables.sentence.c.id).where(tables.sentence.c.resource_id == release.id, is_match)


def _find_curated_sentences(store: Store, release: Resource, terms: list[SearchTerm]) -> list[Any]:
    example = views.added_annotation.c
    query = select(example.frame, example.lu, example.text).order_by(example.id)
    query = query.where(
        example.resource_id == release.id, _build_prefilter(store, example.text, terms)
    )
    return [row for row in store.fetch_rows(query) if matches_terms(row.text, terms)]


def list_syntax_labels(store: Store, release: Resource) -> tuple[list[str], list[str]]:
    """Return the phrase types of `release`, with its null instantiations, and its functions."""
    filler = tables.filler.c
    query = select(func.coalesce(filler.null_instantiation, filler.pt), filler.gf).distinct()
    rows = store.fetch_rows(query.where(filler.resource_id == release.id))
    phrase_types = {pt.partition("[")[0] for pt, _ in rows if pt}
    return sorted(phrase_types), sorted({gf for _, gf in rows if gf})


def _build_prefilter(store: Store, text: Any, terms: list[SearchTerm]) -> ColumnElement[bool]:
    """Return a condition that every match of `terms` meets. SQL can fold only ASCII text."""
    tokens = [token for term in terms for token in term.tokens]
    has_tokens = and_(*(func.lower(text).contains(token) for token in tokens))
    if store.is_sqlite:
        is_not_ascii = text.bool_op("GLOB")("*[^ -~]*")
    else:
        is_not_ascii = text.bool_op("~")("[^ -~]")
    return or_(has_tokens, is_not_ascii)
