"""Queries for annotated sentences: curators' examples first, then the release's in file order."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, FromClause, Select, exists, func, select

from ...db import views
from ...db.batches import batch_parameters
from ...db.engine import Store
from ...db.records import Resource
from ...db.tables import framenet as tables
from ...db.tables.resources import lemma
from ...text.words import Word, split_pos
from ..entries import AnnotatedSentence, format_annotation, get_sense_label
from ..layers import get_target_spans, select_tags
from ..overlay.edit_log import read_element_renames
from ..spans import FrameAnnotation, Span, TaggedToken
from ..valence import (
    DERIVED_PHRASE_TYPES,
    PREPOSITIONAL_PHRASE_TYPES,
    ValenceUnit,
    derive_valence_units,
    matches_literally,
    matches_pattern,
)
from .frames import match_frame, match_overlay_rows, match_word, select_retracted_units

PAGE_GROWTH_FACTOR = 8
MAX_RARE_WORD_SENTENCES = 6000

# The columns that `_build_fillers` reads, in its order. A rank follows them in a release.
_FILLER_COLUMNS = "fe", "start", "stop", "null_instantiation", "pt", "gf"


class AnnotationFilter(NamedTuple):
    """A filter for the annotations of `frame` and `word` that realize `pattern`.

    A `sense` of None selects every LU of `word`. `exact` forbids fillers that are not in
    `pattern`, and `literal` disables its wildcards.
    """

    frame: str | None = None
    word: Word | None = None
    sense: str | None = None
    pattern: Sequence[ValenceUnit] = ()
    exact: bool = False
    literal: bool = False


@dataclass(frozen=True, kw_only=True)
class StoredAnnotation(FrameAnnotation):
    """An annotation of a release or, if `added`, of a curator.

    `tags` are the sentence's, and are read only on request and where the pattern needs them.
    """

    source_id: int
    frame: str
    lu: str
    tags: Sequence[TaggedToken] = ()
    added: bool = False

    def derive_valence_units(self) -> list[ValenceUnit]:
        """Return the valence pattern, sorted by FE name."""
        _, pos = split_pos(self.lu)
        return derive_valence_units(self, pos=pos, tags=self.tags, added=self.added)

    def to_annotated_sentence(self) -> AnnotatedSentence:
        """Return the API record, without duplicate fillers."""
        fillers = list(dict.fromkeys(self.fillers))
        return AnnotatedSentence(
            annotation_id=self.source_id,
            frame=self.frame,
            lu=self.lu,
            sentence=self.sentence,
            marked=format_annotation(self.sentence, self.target, fillers),
            target=list(self.target),
            fillers=fillers,
            added=self.added,
        )


def find_annotated_sentences(
    store: Store, release: Resource, filters: AnnotationFilter, limit: int | None = None
) -> list[AnnotatedSentence]:
    """Return up to `limit` annotated sentences of `release` that match `filters`."""
    annotations = iter_annotations(
        store, release, filters, tagged=_needs_tags(filters), page_size=limit
    )
    return [annotation.to_annotated_sentence() for annotation in islice(annotations, limit or None)]


def count_sentences(store: Store, release: Resource, filters: AnnotationFilter) -> int:
    """Count the annotations that match `filters`, without reading them where SQL suffices."""
    needs_python_filter = (
        filters.sense is not None
        or filters.exact
        or filters.literal
        or len(filters.pattern) > 1
        or any(unit.pt or unit.gf for unit in filters.pattern)
        or _has_renamed_element(filters, read_element_renames(store, release))
    )
    if needs_python_filter:
        annotations = iter_annotations(store, release, filters, tagged=_needs_tags(filters))
        return sum(1 for _ in annotations)
    annotation_ids = _select_candidate_ids(store, release, filters).order_by(None).subquery()
    release_count: int = store.fetch_rows(select(func.count()).select_from(annotation_ids))[0][0]
    examples = find_curator_examples(store, release, filters)
    return release_count + sum(_is_match(filters, example) for example in examples)


def iter_annotations(
    store: Store,
    release: Resource,
    filters: AnnotationFilter,
    tagged: bool,
    page_size: int | None = None,
) -> Iterator[StoredAnnotation]:
    """Yield the annotations that match `filters`, reading them lazily.

    `tagged` also reads the sentences' tags. `page_size` is the number of candidates to fetch
    first, or None to fetch all at once.
    """
    renames = read_element_renames(store, release)
    sql_filters = filters
    if _has_renamed_element(filters, renames):
        # Stored fillers have the imported names, so only `_is_match` can compare FEs.
        sql_filters = filters._replace(pattern=[unit._replace(fe="") for unit in filters.pattern])
    id_batches = _iter_candidate_ids(store, release, sql_filters, page_size=page_size)
    release_annotations = (
        _rename_fillers(annotation, renames.get(annotation.frame))
        for annotation_ids in id_batches
        for annotation in _read_annotations(store, annotation_ids, tagged)
    )
    for annotation in chain(find_curator_examples(store, release, filters), release_annotations):
        if _is_match(filters, annotation):
            yield annotation


def find_curator_examples(
    store: Store, release: Resource, filters: AnnotationFilter
) -> list[StoredAnnotation]:
    """Return the curators' examples of `filters.frame` and `filters.word`, oldest first."""

    def match_view(view: FromClause) -> list[ColumnElement[bool]]:
        return match_overlay_rows(view, release, frame=filters.frame, word=filters.word)

    example, filler = views.added_annotation.c, views.added_filler.c
    example_query = (
        select(*example["id", "source_id", "frame", "lu", "text", "target"])
        .where(*match_view(views.added_annotation))
        .order_by(example.id)
    )
    example_rows = store.fetch_rows(example_query)
    if not example_rows:
        return []
    filler_query = (
        select(filler.id, *filler[_FILLER_COLUMNS])
        .where(*match_view(views.added_filler))
        .order_by(filler.id, filler.position)
    )
    filler_rows = _group_by_first_column(store.fetch_rows(filler_query))
    return [
        StoredAnnotation(
            sentence=text,
            target=[(start, stop) for start, stop in json.loads(target)],
            fillers=_build_fillers(filler_rows[example_id], text),
            source_id=source_id,
            frame=frame,
            lu=lu,
            added=True,
        )
        for example_id, source_id, frame, lu, text, target in example_rows
    ]


def _has_renamed_element(filters: AnnotationFilter, renames: dict[str, dict[str, str]]) -> bool:
    """Return whether the pattern of `filters` has the old or new name of one of `renames`."""
    return any(
        unit.fe in new_names or unit.fe in new_names.values()
        for frame, new_names in renames.items()
        for unit in filters.pattern
        if filters.frame in (None, frame)
    )


def _rename_fillers(
    annotation: StoredAnnotation, new_names: dict[str, str] | None
) -> StoredAnnotation:
    if not new_names:
        return annotation
    fillers = [replace(span, fe=new_names.get(span.fe, span.fe)) for span in annotation.fillers]
    return replace(annotation, fillers=fillers)


def _needs_tags(filters: AnnotationFilter) -> bool:
    """Return whether `filters` depend on prepositions, which part-of-speech tags decide."""
    return filters.exact or filters.literal or any("[" in unit.pt for unit in filters.pattern)


def _is_match(filters: AnnotationFilter, annotation: StoredAnnotation) -> bool:
    if filters.sense is not None and filters.sense != get_sense_label(annotation.lu):
        return False
    if not filters.pattern:
        return True
    match_pattern = matches_literally if filters.literal else matches_pattern
    return match_pattern(filters.pattern, annotation.derive_valence_units(), filters.exact)


def _iter_candidate_ids(
    store: Store, release: Resource, filters: AnnotationFilter, page_size: int | None
) -> Iterator[Sequence[int]]:
    """Yield batches of the ids that may match `filters`, from pages of growing size."""
    query = page_query = _select_candidate_ids(store, release, filters)
    while True:
        rows = store.fetch_rows(page_query.limit(page_size or None))
        annotation_ids = [annotation_id for (annotation_id,) in rows]
        yield from batch_parameters(annotation_ids)
        if not page_size or len(annotation_ids) < page_size:
            return
        page_query = query.where(query.selected_columns[0] > annotation_ids[-1])
        page_size *= PAGE_GROWTH_FACTOR


def _read_annotations(
    store: Store, annotation_ids: Sequence[int], tagged: bool
) -> Iterator[StoredAnnotation]:
    annotation, filler = tables.annotation.c, tables.filler.c
    annotation_query = (
        select(annotation.id, annotation.sentence_id, annotation.source_id, tables.frame.c.name)
        .add_columns(annotation.lu, tables.sentence.c.text, annotation.layers)
        .select_from(tables.annotation.join(tables.sentence).join(tables.frame))
        .where(annotation.id.in_(annotation_ids))
        .order_by(annotation.id)
    )
    filler_query = (
        select(filler.annotation_id, *filler[_FILLER_COLUMNS], filler.rank)
        .where(filler.annotation_id.in_(annotation_ids))
        .order_by(filler.annotation_id, filler.position)
    )
    rows = store.fetch_rows(annotation_query)
    filler_rows = _group_by_first_column(store.fetch_rows(filler_query))
    tags = {}
    if tagged:
        pt_index = _FILLER_COLUMNS.index("pt")
        sentence_ids = {
            row.sentence_id
            for row in rows
            if any(values[pt_index] in PREPOSITIONAL_PHRASE_TYPES for values in filler_rows[row.id])
        }
        tags = _read_tags(store, sentence_ids)
    for annotation_id, sentence_id, source_id, frame, lu, text, layers in rows:
        yield StoredAnnotation(
            sentence=text,
            target=get_target_spans(json.loads(layers), text),
            fillers=_build_fillers(filler_rows[annotation_id], text),
            ranks=[values[-1] for values in filler_rows[annotation_id]],
            source_id=source_id,
            frame=frame,
            lu=lu,
            tags=tags.get(sentence_id, ()),
        )


def _group_by_first_column(rows: Iterable[Any]) -> defaultdict[int, list[list[Any]]]:
    groups = defaultdict(list)
    for key, *values in rows:
        groups[key].append(values)
    return groups


def _build_fillers(rows: Iterable[Sequence[Any]], sentence: str) -> list[Span]:
    return [
        Span(
            fe=fe,
            start=start,
            stop=stop,
            text=None if start is None else sentence[start:stop],
            null_instantiation=null_instantiation,
            pt=pt,
            gf=gf,
        )
        for fe, start, stop, null_instantiation, pt, gf, *_ in rows
    ]


def _read_tags(store: Store, sentence_ids: set[int]) -> dict[int, list[TaggedToken]]:
    """Return the part-of-speech tags of the sentences with `sentence_ids`, by id."""
    annotation = tables.annotation.c
    query = (
        select(annotation.sentence_id, annotation.layers)
        .where(annotation.sentence_id.in_(sentence_ids), annotation.lu.is_(None))
        .order_by(annotation.id)
    )
    return {
        sentence_id: select_tags(json.loads(layers) for (layers,) in rows)
        for sentence_id, rows in _group_by_first_column(store.fetch_rows(query)).items()
    }


def _select_candidate_ids(
    store: Store, release: Resource, filters: AnnotationFilter
) -> Select[Any]:
    """Select, in ascending order, a superset of the ids of the annotations that match `filters`."""
    annotation = tables.annotation.c
    conditions: list[ColumnElement[bool]] = [
        annotation.lu.is_not(None),
        func.coalesce(annotation.unit_id, 0).not_in(select_retracted_units(release)),
    ]
    if filters.word:
        unit_ids = select(tables.lexical_unit.c.id).join(lemma).where(match_word(filters.word))
        conditions.append(annotation.unit_id.in_(unit_ids))
    if filters.frame:
        frame_ids = select(tables.frame.c.id).where(match_frame(release, filters.frame))
        conditions.append(annotation.frame_id.in_(frame_ids.correlate(None)))
    else:
        conditions.append(annotation.resource_id == release.id)
    if filters.word or filters.frame or not filters.pattern:
        conditions += _build_pattern_conditions(annotation.id, filters)
        return select(annotation.id).where(*conditions).order_by(annotation.id)

    # No index narrows a bare pattern, and fillers are much faster to scan than annotations.
    annotation_id = tables.filler.c.annotation_id
    most_specific_unit = max(filters.pattern, key=lambda unit: len(str(unit)))
    return (
        select(annotation_id)
        .distinct()
        .where(*_build_preposition_prefilter(store, most_specific_unit))
        .where(*_build_unit_conditions(tables.filler, most_specific_unit))
        .where(*_build_pattern_conditions(annotation_id, filters))
        .where(exists().where(annotation.id == annotation_id, *conditions))
        .order_by(annotation_id)
    )


def _build_preposition_prefilter(store: Store, unit: ValenceUnit) -> list[ColumnElement[bool]]:
    """Restrict fillers to the sentences that contain the preposition of `unit`, if it is rare.

    The full-text index finds those, which saves reading the sentence of every PP.
    """
    # Imported here so that look-ups without a pattern do not load the tokenizer.
    from ...text.search_terms import SearchTerm, tokenize
    from .search_index import select_matching_ids

    if not (tokens := tokenize(unit.pt.partition("[")[2])):
        return []
    sentence_ids = select_matching_ids(store, tables.sentence, [SearchTerm(tokens)])
    if store.fetch_rows(sentence_ids.limit(1).offset(MAX_RARE_WORD_SENTENCES)):
        return []
    annotation, filler = tables.annotation.c, tables.filler.c
    annotation_ids = select(annotation.id).where(annotation.sentence_id.in_(sentence_ids))
    return [filler.annotation_id.in_(annotation_ids) | filler.pt.contains("[")]


def _build_pattern_conditions(
    annotation_id: ColumnElement[int], filters: AnnotationFilter
) -> list[ColumnElement[bool]]:
    """Return necessary conditions for the annotation `annotation_id` to match the pattern."""
    fillers = tables.filler.alias("other")
    has_filler = exists().where(fillers.c.annotation_id == annotation_id)
    conditions: list[ColumnElement[bool]] = [
        has_filler.where(*_build_unit_conditions(fillers, unit))
        for unit in dict.fromkeys(filters.pattern)
    ]
    fe_names = [unit.fe for unit in filters.pattern]
    if filters.exact and all(fe_names):
        conditions.append(~has_filler.where(fillers.c.fe.not_in(fe_names)))
    return conditions


def _build_unit_conditions(fillers: FromClause, unit: ValenceUnit) -> list[ColumnElement[bool]]:
    """Return necessary conditions for a row of `fillers` to match `unit`."""
    filler, sentence = fillers.c, tables.sentence.c
    phrase_type, _, preposition = unit.pt.rstrip("]").partition("[")
    stored_type = func.coalesce(filler.null_instantiation, filler.pt)
    conditions = [filler.fe == unit.fe] if unit.fe else []
    if unit.gf:
        conditions.append(func.lower(filler.gf) == unit.gf)
    if phrase_type in DERIVED_PHRASE_TYPES:
        is_derived = stored_type.is_(None) | (filler.rank > 1)
        conditions.append(is_derived | (func.lower(stored_type) == unit.pt))
    elif phrase_type:
        conditions.append(stored_type.istartswith(phrase_type, autoescape=True))
    if preposition:
        annotation = tables.annotation.alias("parent").c
        filler_text = func.substr(sentence.text, filler.start + 1, filler.stop - filler.start)
        has_preposition = exists().where(
            annotation.id == filler.annotation_id,
            sentence.id == annotation.sentence_id,
            filler_text.icontains(preposition, autoescape=True) | filler.pt.contains("["),
        )
        conditions.append(has_preposition.correlate(fillers))
    return conditions
