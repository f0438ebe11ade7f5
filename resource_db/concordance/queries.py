"""Selecting corpora and reading their sentences. This module does not import NumPy."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import select

from ..corpora.metadata import CorpusMetadata
from ..db.batches import batch_parameters
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import find_resource, get_resource, list_resources, require_resource
from ..db.tables.spaces import corpus_sentence

TEXT_BATCH_SIZE = 20_000


class StoredSentence(NamedTuple):
    document: str
    text: str


def select_searched_corpora(store: Store, names: Sequence[str] = ()) -> list[Resource]:
    """Return the corpora `names`, else the selected ones, else the running text of one language.

    That language is the FrameNet's, or the default corpus's if the database has no FrameNet.
    """
    if names:
        named_corpora = (get_resource(store, name, ResourceKind.CORPUS) for name in names)
        return list({corpus.id: corpus for corpus in named_corpora}.values())
    corpora = list_resources(store, ResourceKind.CORPUS)
    if selected_corpora := store.selection.filter_resources(corpora):
        return selected_corpora
    release = find_resource(store, ResourceKind.FRAMENET)
    language = release.language if release else None
    default = require_resource(store, ResourceKind.CORPUS, language=language)
    text_corpora = [
        corpus
        for corpus in corpora
        if corpus.has_language((release or default).language)
        and CorpusMetadata.from_resource(corpus).is_running_text
    ]
    return text_corpora or [default]


def read_sentences(
    store: Store, corpus: Resource, positions: Iterable[int]
) -> dict[int, StoredSentence]:
    """Return the sentences of `corpus` at `positions`, by position. Missing ones are omitted."""
    columns = corpus_sentence.c
    query = select(columns.position, columns.document, columns.text)
    query = query.where(columns.resource_id == corpus.id)
    return {
        position: StoredSentence(document, text)
        for batch in batch_parameters(sorted(set(positions)))
        for position, document, text in store.fetch_rows(query.where(columns.position.in_(batch)))
    }


def iter_sentence_texts(store: Store, corpus: Resource) -> Iterator[tuple[int, str]]:
    """Yield the position and text of each sentence of `corpus`, in order."""
    columns = corpus_sentence.c
    query = select(columns.position, columns.text).where(columns.resource_id == corpus.id)
    query = query.order_by(columns.position).limit(TEXT_BATCH_SIZE)
    next_position = 0
    while rows := store.fetch_rows(query.where(columns.position >= next_position)):
        yield from ((position, text) for position, text in rows)
        next_position = rows[-1].position + 1
