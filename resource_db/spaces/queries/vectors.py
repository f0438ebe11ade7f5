"""Storing and reading the vectors of spaces."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count, pairwise, repeat
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, select

from ...db.engine import Store
from ...db.records import Resource
from ...db.tables.resources import lemma
from ...db.tables.spaces import vector
from ...ml.arrays import Matrix
from ...text.words import Word
from ..metadata import SpaceMetadata
from ..space import SpaceVocabulary

if TYPE_CHECKING:
    from ...db.staging import StagedImport

VECTOR_BATCH_SIZE = 5000


class VectorEntry(NamedTuple):
    """The word of the matrix row at `position`."""

    position: int
    lemma: str
    pos: str
    spelling: str


def insert_vectors(
    stage: StagedImport,
    resource_id: int,
    vocabulary: SpaceVocabulary,
    matrix: Matrix,
    *,
    language: str,
    first_position: int,
) -> None:
    """Insert the rows of a dense or CSR `matrix`, numbering them from `first_position`."""
    words = map(Word, vocabulary.lemmas, vocabulary.parts_of_speech, strict=True)
    lemma_ids = stage.get_or_create_lemma_ids(language, words)
    keys = zip(repeat(resource_id), count(first_position), lemma_ids, vocabulary.spellings)
    rows = (key + blobs for key, blobs in zip(keys, _encode_rows(matrix), strict=True))
    stage.insert(vector, rows, VECTOR_BATCH_SIZE)


def read_vector_blobs(
    store: Store, space: Resource, positions: Sequence[int] | None = None
) -> Iterator[Sequence[Any]]:
    """Yield batches of (components, contexts) in row order: for all rows, or for `positions`."""
    query = (
        select(vector.c.components, vector.c.contexts)
        .where(vector.c.resource_id == space.id)
        .order_by(vector.c.position)
    )
    if positions is not None:
        yield store.fetch_rows(query.where(vector.c.position.in_(positions)))
        return
    for start in range(0, SpaceMetadata.from_resource(space).vector_count, VECTOR_BATCH_SIZE):
        in_batch = vector.c.position.between(start, start + VECTOR_BATCH_SIZE - 1)
        yield store.fetch_rows(query.where(in_batch))


def read_space_vocabulary(store: Store, space: Resource) -> SpaceVocabulary:
    """Return the words of all rows of `space`."""
    rows = _fetch_entry_rows(store, vector.c.resource_id == space.id)
    _, lemmas, parts_of_speech, spellings = map(list, zip(*rows, strict=True))
    return SpaceVocabulary(lemmas, parts_of_speech, spellings)


def find_entries_by_lemma(
    store: Store, space: Resource, lemmas: Collection[str]
) -> list[VectorEntry]:
    """Return the entries of `lemmas` in row order. `lemmas` must fit in one SQL statement."""
    storable_lemmas = [form for form in lemmas if "\0" not in form]
    # Adding 0 stops SQLite from scanning the whole space by primary key to avoid a sort.
    in_space = vector.c.resource_id + 0 == space.id
    rows = _fetch_entry_rows(store, in_space, lemma.c.form.in_(storable_lemmas))
    return list(map(VectorEntry._make, rows))


def find_entries_by_position(
    store: Store, space: Resource, positions: Sequence[int]
) -> list[VectorEntry]:
    """Return the entry at each of `positions`, which must fit in one SQL statement."""
    in_space = vector.c.resource_id == space.id
    rows = _fetch_entry_rows(store, in_space, vector.c.position.in_(positions))
    entries = {entry.position: entry for entry in map(VectorEntry._make, rows)}
    return [entries[position] for position in positions]


def _fetch_entry_rows(store: Store, *conditions: ColumnElement[bool]) -> Sequence[Any]:
    query = (
        select(vector.c.position, lemma.c.form, lemma.c.pos, vector.c.spelling)
        .join_from(vector, lemma)
        .where(*conditions)
        .order_by(vector.c.position)
    )
    return store.fetch_rows(query)


def _encode_rows(matrix: Matrix) -> Iterator[tuple[bytes, bytes | None]]:
    """Yield the `components` and `contexts` blobs of each row. A dense row has no contexts."""
    if isinstance(matrix, np.ndarray):
        for row in matrix.astype("<f4", copy=False):
            yield row.tobytes(), None
        return
    components = matrix.data.astype("<f4")
    contexts = matrix.indices.astype("<i4")
    for start, stop in pairwise(matrix.indptr.tolist()):
        yield components[start:stop].tobytes(), contexts[start:stop].tobytes()
