"""Reading the annotator's training data and corpora."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import orjson
from sqlalchemy import func, select

from ..db.engine import Store
from ..db.records import Resource
from ..db.tables import framenet as tables
from ..db.tables.decisions import decision
from ..db.tables.spaces import corpus_sentence
from ..framenet.layers import get_target_spans, select_tags
from ..framenet.overlay.edit_log import read_element_renames
from ..framenet.queries.annotations import AnnotationFilter, find_curator_examples
from ..framenet.records import PROBLEM_STATUS, Lexicon
from ..text.pos_tags import UNKNOWN_TAG, UPOS_SUFFIXES, to_universal_tag
from ..text.words import Word
from .matching import merge_spans
from .records import OTHER_TAG, PROPER_NOUN, GoldAnnotation, GoldElement, GoldSentence

UNANNOTATED_STATUS = "UNANN"
CORPUS_BATCH_SIZE = 2000


def read_log_position(store: Store) -> int:
    """Return the id of the last decision, which changes whenever an expanded lexicon does."""
    return int(store.fetch_rows(select(func.coalesce(func.max(decision.c.id), 0)))[0][0])


def read_release_sentences(store: Store, release: Resource, lexicon: Lexicon) -> list[GoldSentence]:
    """Return every sentence of `release`, with its annotations of the LUs of `lexicon`."""
    units = {
        unit.id: (unit.word, frame.name)
        for frame in lexicon.frames
        for unit in frame.lexical_units
        if unit.status != PROBLEM_STATUS
    }
    sentence, annotation = tables.sentence.c, tables.annotation.c
    sentence_query = (
        select(sentence.id, sentence.text, tables.document.c.name)
        .select_from(tables.sentence.outerjoin(tables.document))
        .where(sentence.resource_id == release.id)
        .order_by(sentence.id)
    )
    sentence_rows = store.fetch_rows(sentence_query)
    texts = {sentence_id: text for sentence_id, text, _ in sentence_rows}
    annotation_query = (
        select(annotation.id, annotation.sentence_id, annotation.status, annotation.layers)
        .add_columns(tables.lexical_unit.c.source_id)
        .select_from(tables.annotation.join(tables.lexical_unit))
        .where(annotation.resource_id == release.id)
        .order_by(annotation.id)
    )
    elements = _read_elements(store, release)
    renames = read_element_renames(store, release)
    annotations = defaultdict(list)
    for annotation_id, sentence_id, status, layers, unit_id in store.fetch_rows(annotation_query):
        text = texts[sentence_id]
        spans = merge_spans(text, get_target_spans(orjson.loads(layers), text))
        if spans and unit_id in units:
            word, frame = units[unit_id]
            gold = GoldAnnotation(
                spans=spans,
                word=word,
                frame=frame,
                elements=_rename_elements(elements.get(annotation_id, []), renames.get(frame, {})),
                has_elements=status != UNANNOTATED_STATUS,
            )
            annotations[sentence_id].append(gold)
    tags = _read_fulltext_tags(store, release, texts)
    return [
        GoldSentence(
            text=text,
            annotations=tuple(annotations.get(sentence_id, ())),
            document=document or "",
            tags=tags.get(sentence_id, ()),
        )
        for sentence_id, text, document in sentence_rows
    ]


def read_team_sentences(store: Store, release: Resource, lexicon: Lexicon) -> list[GoldSentence]:
    """Return the curators' examples of the LUs of `lexicon`, one annotation each."""
    words: dict[tuple[str, str], Word] = {
        (frame.name, unit.name): unit.word
        for frame in lexicon.frames
        for unit in frame.lexical_units
        if unit.status != PROBLEM_STATUS
    }
    sentences = []
    for example in find_curator_examples(store, release, AnnotationFilter()):
        if example.target and (word := words.get((example.frame, example.lu))):
            elements = tuple(
                GoldElement(label.fe, label.start, label.stop, label.pt or "", label.gf or "")
                for label in example.fillers
                if label.start is not None and label.stop is not None
            )
            annotation = GoldAnnotation(
                spans=merge_spans(example.sentence, example.target),
                word=word,
                frame=example.frame,
                elements=elements,
                # An example may mark only its target, which does not mean that it has no FEs.
                has_elements=bool(example.fillers),
            )
            sentences.append(GoldSentence(example.sentence, (annotation,), is_team_example=True))
    return sentences


def iter_corpus_sentences(store: Store, corpus: Resource) -> Iterator[tuple[int, str]]:
    """Yield the position and text of each sentence of `corpus`, a batch per query."""
    columns = corpus_sentence.c
    query = select(columns.position, columns.text).where(columns.resource_id == corpus.id)
    query = query.order_by(columns.position).limit(CORPUS_BATCH_SIZE)
    last_position = -1
    while rows := store.fetch_rows(query.where(columns.position > last_position)):
        yield from ((position, text) for position, text in rows)
        last_position = rows[-1].position


def _read_elements(store: Store, release: Resource) -> dict[int, list[GoldElement]]:
    """Return the FE spans of the first rank, by annotation id. The others overlap them."""
    filler = tables.filler.c
    query = (
        select(filler.annotation_id, filler.fe, filler.start, filler.stop, filler.pt, filler.gf)
        .where(filler.resource_id == release.id, filler.rank == 1, filler.start.is_not(None))
        .order_by(filler.annotation_id, filler.position)
    )
    elements = defaultdict(list)
    for annotation_id, fe, start, stop, pt, gf in store.fetch_rows(query):
        elements[annotation_id].append(GoldElement(fe, start, stop, pt or "", gf or ""))
    return elements


def _rename_elements(
    elements: list[GoldElement], new_names: Mapping[str, str]
) -> tuple[GoldElement, ...]:
    return tuple(
        element._replace(fe=new_names[element.fe]) if element.fe in new_names else element
        for element in elements
    )


def _read_fulltext_tags(
    store: Store, release: Resource, texts: Mapping[int, str]
) -> dict[int, tuple[tuple[int, int, str], ...]]:
    annotation = tables.annotation.c
    query = select(annotation.sentence_id, annotation.layers).where(
        annotation.resource_id == release.id, annotation.in_document, annotation.frame_id.is_(None)
    )
    tags = {}
    for sentence_id, packed in store.fetch_rows(query.order_by(annotation.id)):
        text = texts[sentence_id]
        if tagged_tokens := select_tags([orjson.loads(packed)]):
            tags[sentence_id] = tuple(
                (start, stop, _convert_tag(tag, text[start:stop]))
                for start, stop, tag in tagged_tokens
                if 0 <= start < stop <= len(text) and tag != UNKNOWN_TAG
            )
    return tags


def _convert_tag(tag: str, form: str) -> str:
    universal_tag = to_universal_tag(tag, form)
    return PROPER_NOUN if universal_tag == "PROPN" else UPOS_SUFFIXES.get(universal_tag, OTHER_TAG)
