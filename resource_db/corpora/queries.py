"""Storing, selecting and loading corpora."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice, repeat

import numpy as np
import orjson
from sqlalchemy import select

from ..db.batches import batch_parameters
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import get_resource, list_resources, require_resource
from ..db.staging import ROW_BATCH_SIZE, StagedImport
from ..db.tables.framenet import annotation, document, sentence
from ..db.tables.spaces import corpus_block, corpus_sentence
from ..errors import UsageError
from ..framenet.layers import select_tags
from ..framenet.queries.stored_annotations import get_sentence_id_range
from ..text.pos_tags import UNKNOWN_TAG
from .metadata import CorpusMetadata
from .records import Corpus, CorpusBlock, CorpusSentence, TokenType

_STORED_DTYPE = "<i4"


def select_corpora(store: Store, names: Sequence[str]) -> list[Resource]:
    """Return the distinct corpora in `names`, or the default corpus if `names` is empty."""
    named_corpora = [get_resource(store, name, ResourceKind.CORPUS) for name in names]
    corpora = list({corpus.id: corpus for corpus in named_corpora}.values())
    if len({corpus.language for corpus in corpora}) > 1:
        labels = ", ".join(f"{corpus.name} ({corpus.language})" for corpus in corpora)
        raise UsageError(f"The corpora are in different languages: {labels}.")
    return corpora or [require_resource(store, ResourceKind.CORPUS)]


def insert_corpus_block(
    stage: StagedImport,
    resource_id: int,
    block: CorpusBlock,
    *,
    first_position: int,
    documents: list[str],
    texts: list[str],
) -> None:
    """Insert `block` with its sentences' `documents` and `texts`, from `first_position` on."""
    stage.insert(corpus_sentence, zip(repeat(resource_id), count(first_position), documents, texts))
    types, relation_names, *arrays = block
    row = [
        resource_id,
        first_position,
        json.dumps(types, ensure_ascii=False),
        json.dumps(relation_names, ensure_ascii=False),
    ]
    row += [np.asarray(array, _STORED_DTYPE).tobytes() for array in arrays]
    stage.insert(corpus_block, [tuple(row)])


def replace_types(stage: StagedImport, corpus: Resource, types: Iterable[TokenType]) -> None:
    """Reinsert the blocks of `corpus`, replacing each stored type with the next of `types`."""
    remaining_types = iter(types)
    query = (
        select(corpus_block)
        .where(corpus_block.c.resource_id == corpus.id)
        .order_by(corpus_block.c.position)
    )
    for resource_id, position, stored_types, *other_columns in stage.store.fetch_rows(query):
        block_types = list(islice(remaining_types, len(orjson.loads(stored_types))))
        encoded_types = json.dumps(block_types, ensure_ascii=False)
        stage.insert(corpus_block, [(resource_id, position, encoded_types, *other_columns)])


def load_corpus(store: Store, corpus: Resource) -> Corpus:
    """Load all tokens of the resource `corpus` into memory."""
    query = (
        select(corpus_block)
        .where(corpus_block.c.resource_id == corpus.id)
        .order_by(corpus_block.c.position)
    )
    blocks = [
        CorpusBlock(
            list(map(TokenType._make, orjson.loads(types))),
            orjson.loads(relation_names),
            *(np.frombuffer(blob, _STORED_DTYPE) for blob in blobs),
        )
        for _, _, types, relation_names, *blobs in store.fetch_rows(query)
    ]
    loaded_corpus = Corpus.from_blocks(blocks)
    # Origins are stored as indexes into the release, so they stay valid if it is reimported.
    release_checksum = CorpusMetadata.from_resource(corpus).framenet_checksum
    for release in list_resources(store, ResourceKind.FRAMENET):
        if release.checksum == release_checksum:
            loaded_corpus.origins[:] += get_sentence_id_range(store, release).start
            break
    else:
        loaded_corpus.origins[:] = -1
    return loaded_corpus


def read_sentence_texts(store: Store, corpus: Resource, indexes: Iterable[int]) -> list[str]:
    """Return the text of each sentence of `corpus` in `indexes`, in that order."""
    columns = corpus_sentence.c
    positions = [int(index) for index in indexes]
    query = select(columns.position, columns.text).where(columns.resource_id == corpus.id)
    texts = {
        position: text
        for batch in batch_parameters(positions)
        for position, text in store.fetch_rows(query.where(columns.position.in_(batch)))
    }
    return [texts[position] for position in positions]


def read_framenet_sentences(store: Store, release: Resource) -> Iterator[CorpusSentence]:
    """Yield the sentences of `release` with their part-of-speech tags, but no frame annotation.

    Each exemplar is its own document, because grouping an LU's exemplars would leak its frame.
    """
    sentence_ids = get_sentence_id_range(store, release)
    for first_id in sentence_ids[::ROW_BATCH_SIZE]:
        last_id = min(first_id + ROW_BATCH_SIZE - 1, sentence_ids[-1])
        layers_query = (
            select(annotation.c.sentence_id, annotation.c.layers)
            .where(annotation.c.sentence_id.between(first_id, last_id))
            .where(annotation.c.frame_id.is_(None))
            .order_by(annotation.c.id)
        )
        stored_layers = defaultdict(list)
        for sentence_id, layers in store.fetch_rows(layers_query):
            stored_layers[sentence_id].append(layers)

        text_query = (
            select(sentence.c.id, document.c.name, sentence.c.text)
            .select_from(sentence.outerjoin(document))
            .where(sentence.c.id.between(first_id, last_id))
            .order_by(sentence.c.id)
        )
        for sentence_id, document_name, text in store.fetch_rows(text_query):
            tag_spans = select_tags(map(json.loads, stored_layers[sentence_id]))
            tags = {start: tag for start, _, tag in tag_spans if tag != UNKNOWN_TAG}
            yield CorpusSentence(
                document=document_name or "",
                text=text.strip(),
                tokens=_split_tagged_text(text, tags) if tags else [],
                origin=sentence_id - sentence_ids.start,
            )


def _split_tagged_text(text: str, tags: dict[int, str]) -> list[tuple[str, str, str, str]]:
    """Split `text` at spaces, and give each token the item of `tags` at its character offset."""
    tokens = []
    offset = 0
    for form in text.split(" "):
        if form:
            tokens.append((form, "", "", tags.get(offset, "")))
        offset += len(form) + 1
    return tokens
