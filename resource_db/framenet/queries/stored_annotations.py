"""Queries that stream a stored release's annotations, so that fillers can be derived again."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import orjson
from sqlalchemy import func, select

from ...db.engine import Store
from ...db.records import Resource
from ...db.tables.framenet import annotation, lexical_unit, sentence
from ...db.tables.resources import lemma
from ..layers import Layers, select_tags
from ..records import PROBLEM_STATUS
from ..spans import TaggedToken

SENTENCE_BATCH_SIZE = 5000


class StoredLayers(NamedTuple):
    """The layers of one frame annotation, with its row id and whether its LU is a verb."""

    annotation_id: int
    layers: Layers
    is_verb: bool


class StoredSentence(NamedTuple):
    """A sentence with its part-of-speech tags and its frame annotations."""

    text: str
    tags: list[TaggedToken]
    annotations: list[StoredLayers]


def read_stored_sentences(store: Store, release: Resource) -> Iterator[StoredSentence]:
    """Yield the sentences of `release` that have annotation sets, in row order."""
    is_verb = (lemma.c.pos == "v") & (lexical_unit.c.status != PROBLEM_STATUS)
    query = (
        select(*annotation.c["id", "sentence_id", "frame_id", "layers"], sentence.c.text)
        .add_columns(is_verb.label("is_verb"))
        .select_from(sentence.join(annotation).outerjoin(lexical_unit).outerjoin(lemma))
        .where(sentence.c.resource_id == release.id)
        .order_by(annotation.c.sentence_id, annotation.c.id)
    )
    for first_id in get_sentence_id_range(store, release)[::SENTENCE_BATCH_SIZE]:
        in_batch = annotation.c.sentence_id.between(first_id, first_id + SENTENCE_BATCH_SIZE - 1)
        batch_rows = store.fetch_rows(query.where(in_batch))
        for _, group in groupby(batch_rows, lambda row: row.sentence_id):
            rows = list(group)
            layer_sets = [orjson.loads(row.layers) for row in rows]
            annotations = [
                StoredLayers(row.id, layers, bool(row.is_verb))
                for row, layers in zip(rows, layer_sets, strict=True)
                if row.frame_id is not None
            ]
            yield StoredSentence(rows[0].text, select_tags(layer_sets), annotations)


def get_sentence_id_range(store: Store, release: Resource) -> range:
    """Return the range of the row ids of the sentences of `release`."""
    query = select(func.min(sentence.c.id), func.max(sentence.c.id))
    min_id, max_id = store.fetch_rows(query.where(sentence.c.resource_id == release.id))[0]
    return range(0) if min_id is None else range(min_id, max_id + 1)
