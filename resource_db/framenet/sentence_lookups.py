"""Look-ups of annotated sentences and of their valence patterns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..arguments import resolve_name
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import require_resource
from ..errors import NotFoundError, UsageError
from ..messages import Option
from ..progress import Reporter
from ..text.words import parse_word
from .entries import AnnotatedSentence, Realization, Valence, get_sense_label
from .lookups import require_units
from .queries.annotations import (
    AnnotationFilter,
    StoredAnnotation,
    count_sentences,
    find_annotated_sentences,
    iter_annotations,
)
from .queries.frames import list_element_names, resolve_frame_name
from .valence import DERIVED_PHRASE_TYPES, ValenceUnit, parse_pattern


class SentenceFilter(NamedTuple):
    """The arguments of `Database.sentences`, before their names are resolved."""

    frame: str | None
    word: str | None
    fe: str | None
    pattern: str | None
    exact: bool
    literal: bool


def find_sentences(
    store: Store, reporter: Reporter, filters: SentenceFilter, limit: int | None
) -> list[AnnotatedSentence]:
    """Return up to `limit` annotated sentences that match `filters`.

    If there are none, `reporter` is told of any syntax label that the release does not use.
    """
    release = require_resource(store, ResourceKind.FRAMENET)
    resolved = _resolve_filter(store, release, filters)
    sentences = find_annotated_sentences(store, release, resolved, limit=limit)
    if not sentences and any(unit.pt or unit.gf for unit in resolved.pattern):
        for note in _describe_unknown_labels(store, release, resolved.pattern):
            reporter.note(note)
    return sentences


def count_matching_sentences(store: Store, filters: SentenceFilter) -> int:
    """Count the annotated sentences that match `filters`."""
    release = require_resource(store, ResourceKind.FRAMENET)
    return count_sentences(store, release, _resolve_filter(store, release, filters))


def count_valence_patterns(store: Store, word: str, frame: str | None) -> list[Valence]:
    """Return the valence patterns of `word`, in `frame` or in any, by descending count."""
    counts = Counter(
        (annotation.frame, annotation.lu, " ".join(map(str, annotation.derive_valence_units())))
        for annotation in _iter_labelled_annotations(store, word, frame)
    )
    valences = [
        Valence(frame=frame_name, lu=lu, pattern=pattern, count=count)
        for (frame_name, lu, pattern), count in counts.items()
    ]
    return sorted(valences, key=lambda row: (-row.count, row.frame, row.lu, row.pattern))


def count_realizations(store: Store, word: str, frame: str | None) -> list[Realization]:
    """Return the FE realizations of `word`, in `frame` or in any, by LU, FE and falling count."""
    counts = Counter(
        (annotation.frame, annotation.lu, unit)
        for annotation in _iter_labelled_annotations(store, word, frame)
        for unit in set(annotation.derive_valence_units())
    )
    realizations = [
        Realization(frame=frame_name, lu=lu, fe=unit.fe, pt=unit.pt, gf=unit.gf, count=count)
        for (frame_name, lu, unit), count in counts.items()
    ]
    return sorted(
        realizations, key=lambda row: (row.frame, row.lu, row.fe, -row.count, row.pt, row.gf)
    )


def _iter_labelled_annotations(
    store: Store, word: str, frame: str | None
) -> Iterator[StoredAnnotation]:
    release = require_resource(store, ResourceKind.FRAMENET)
    filters = _resolve_unit_filter(store, release, frame=frame, word=word)
    annotations = iter_annotations(store, release, filters, tagged=True)
    return (annotation for annotation in annotations if annotation.fillers)


def _resolve_unit_filter(
    store: Store, release: Resource, frame: str | None, word: str | None
) -> AnnotationFilter:
    """Return a filter for `frame` and `word`.

    A frame with an LU's full name selects that LU alone, without its word's other senses.
    """
    frame = resolve_frame_name(store, release, frame) if frame else None
    if not word:
        return AnnotationFilter(frame)
    units = require_units(store, release, word)
    sense = get_sense_label(word)
    parsed_word = parse_word(word)
    sense_units = [unit for unit in units if get_sense_label(unit.lu) == sense]
    if sense and not sense_units:
        raise NotFoundError.from_suggestions("LU", word, [unit.lu for unit in units])
    is_unit_name = bool(parsed_word.pos) and any(unit.frame == frame for unit in sense_units)
    return AnnotationFilter(frame, parsed_word, sense if sense or is_unit_name else None)


def _resolve_filter(store: Store, release: Resource, filters: SentenceFilter) -> AnnotationFilter:
    unit_filter = _resolve_unit_filter(store, release, frame=filters.frame, word=filters.word)
    units = parse_pattern(filters.pattern or "")
    if (filters.exact or filters.literal) and not units:
        option = Option("exact" if filters.exact else "literal")
        raise UsageError(t"{option} needs a {Option('pattern')}.")
    fe_names = list_element_names(store, release, unit_filter.frame) if filters.fe or units else []
    units = [
        unit._replace(fe=resolve_name("frame element", unit.fe, fe_names)) if unit.fe else unit
        for unit in units
    ]
    if filters.fe:
        fe = resolve_name("frame element", filters.fe, fe_names)
        if all(unit.fe != fe for unit in units):
            if filters.literal:
                raise UsageError(t"With {Option('literal')}, put {fe} in the {Option('pattern')}.")
            units.append(ValenceUnit(fe))
    return unit_filter._replace(pattern=units, exact=filters.exact, literal=filters.literal)


def _describe_unknown_labels(
    store: Store, release: Resource, pattern: Sequence[ValenceUnit]
) -> Iterator[str]:
    """Yield a note on each label of `pattern` that `release` lacks, such as `Subj` for `Ext`."""
    # Imported here so that other look-ups do not load the tokenizer.
    from .queries.search import list_syntax_labels

    phrase_types, functions = list_syntax_labels(store, release)
    query_types = {unit.pt.partition("[")[0] for unit in pattern} - DERIVED_PHRASE_TYPES
    query_functions = {unit.gf for unit in pattern}
    for description, query_labels, release_labels in [
        ("phrase type", query_types, phrase_types),
        ("grammatical function", query_functions, functions),
    ]:
        alternatives = ", ".join(release_labels) or "none"
        for label in sorted(query_labels - set(map(str.lower, release_labels)) - {""}):
            yield f"{release.name} has no {description} '{label}', only {alternatives}."
