"""Queries for the words, annotated uses and fillers of frames, which the models read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import orjson
from sqlalchemy import func, select

from ...db import views
from ...db.engine import Store
from ...db.records import Resource
from ...db.tables import framenet as tables
from ...db.tables.resources import lemma
from ...text.words import Word
from ..layers import get_target_spans
from ..records import PROBLEM_STATUS, AnnotatedUse
from .frames import find_units, match_frame, match_word

_UNITS_WITH_LEMMAS = tables.frame.join(tables.lexical_unit).join(lemma)
# Multiples of this number, modulo 1, cover the unit interval evenly.
_INVERSE_GOLDEN_RATIO = 0.618034


def sample_frame_uses(
    store: Store, release: Resource, frame: str, max_count: int, word: Word | None = None
) -> list[AnnotatedUse]:
    """Return up to `max_count` annotations of `frame`, or of `word` in it, spread over its LUs."""
    unit, annotation = tables.lexical_unit.c, tables.annotation.c
    unit_query = (
        select(unit.id, lemma.c.form, lemma.c.pos)
        .select_from(_UNITS_WITH_LEMMAS)
        .where(match_frame(release, frame), unit.status != PROBLEM_STATUS)
    )
    if word:
        unit_query = unit_query.where(match_word(word))
    words = {unit_id: Word(form, pos) for unit_id, form, pos in store.fetch_rows(unit_query)}
    id_query = select(annotation.id, annotation.unit_id).where(annotation.unit_id.in_(words))
    sampled_ids = _sample_evenly(store.fetch_rows(id_query.order_by(annotation.id)), max_count)
    sample_query = (
        select(annotation.unit_id, tables.sentence.c.text, annotation.layers)
        .join_from(tables.annotation, tables.sentence)
        .where(annotation.id.in_(sampled_ids))
        .order_by(annotation.id)
    )
    return [
        AnnotatedUse(word=words[unit_id], text=text, start=target[0][0], stop=target[-1][1])
        for unit_id, text, layers in store.fetch_rows(sample_query)
        if (target := get_target_spans(orjson.loads(layers), text))
    ]


def _sample_evenly(rows: Sequence[Sequence[int]], max_count: int) -> list[int]:
    """Return up to `max_count` annotation ids from `rows` of (annotation id, LU id).

    An LU's annotations are grouped by valence, so they are drawn from across its whole file.
    """
    annotation_counts = Counter(unit_id for _, unit_id in rows)
    positions: Counter[int] = Counter()
    sort_keys = []
    for annotation_id, unit_id in rows:
        positions[unit_id] += 1
        fraction = positions[unit_id] * _INVERSE_GOLDEN_RATIO % 1
        sort_keys.append((fraction * annotation_counts[unit_id], annotation_id))
    return [annotation_id for _, annotation_id in sorted(sort_keys)[:max_count]]


def read_frame_definition(store: Store, release: Resource, frame: str) -> str:
    """Return the definition of `frame`, the release's or the team's, without its examples."""
    view = views.frames.c
    query = select(view.definition).where(view.resource == release.name, view.frame == frame)
    rows = store.fetch_rows(query)
    return str(rows[0].definition)


def count_annotations(store: Store, release: Resource) -> dict[Word, dict[str, int]]:
    """Return the number of annotations in `release` by word and then by frame name."""
    unit = tables.lexical_unit.c
    keys = lemma.c.form, lemma.c.pos, tables.frame.c.name
    source = _UNITS_WITH_LEMMAS.join(tables.annotation, tables.annotation.c.unit_id == unit.id)
    query = (
        select(*keys, func.count())
        .select_from(source)
        .where(unit.resource_id == release.id, unit.status != PROBLEM_STATUS)
        .group_by(*keys)
    )
    counts: dict[Word, dict[str, int]] = {}
    for form, pos, frame, count in sorted(map(tuple, store.fetch_rows(query))):
        counts.setdefault(Word(form, pos), {})[frame] = count
    return counts


def read_unit_words(store: Store, release: Resource) -> set[Word]:
    """Return the words of the expanded lexicon of `release`, including those of Problem LUs."""
    unit = views.lexical_units.c
    query = select(unit.lemma, unit.pos).where(unit.resource == release.name, unit.lemma != "")
    return set(map(Word._make, store.fetch_rows(query)))


def read_frame_members(
    store: Store, release: Resource, frames: Sequence[str] = ()
) -> dict[str, list[Word]]:
    """Return the sorted words of `frames`, or of all, in the expanded lexicon less Problem LUs."""
    units: Iterable[Any]
    if frames:
        # The view would evaluate the whole log before it filtered by frame.
        units = (unit for frame in frames for unit in find_units(store, release, frame))
    else:
        view = views.lexical_units.c
        query = select(view.frame, view.lemma, view.pos, view.status)
        units = store.fetch_rows(query.where(view.resource == release.name))
    memberships = {
        (unit.frame, unit.lemma, unit.pos)
        for unit in units
        if unit.lemma and unit.status != PROBLEM_STATUS
    }
    members: dict[str, list[Word]] = {}
    for frame, form, pos in sorted(memberships):
        members.setdefault(frame, []).append(Word(form, pos))
    return members


def count_unit_fillers(store: Store, release: Resource) -> dict[int, dict[tuple[str, str], float]]:
    """Return the filler counts of `release` by LU source id, and then by (role or "", head)."""
    filler, unit = tables.filler.c, tables.lexical_unit.c
    keys = unit.source_id, filler.role, filler.head
    query = (
        select(*keys, func.count())
        .select_from(tables.filler.join(tables.annotation).join(tables.lexical_unit))
        .where(unit.resource_id == release.id, filler.head.is_not(None))
        .group_by(*keys)
    )
    rows = sorted(
        (source_id, role or "", head, count)
        for source_id, role, head, count in store.fetch_rows(query)
    )
    counts: dict[int, dict[tuple[str, str], float]] = {}
    for source_id, role, head, count in rows:
        counts.setdefault(source_id, {})[role, head] = count
    return counts
