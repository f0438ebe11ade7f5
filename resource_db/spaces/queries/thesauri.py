"""Storing and loading whole thesauri."""

from collections.abc import Collection

import numpy as np
from sqlalchemy import select

from ...db.engine import Store
from ...db.records import Resource
from ...db.staging import StagedImport
from ...db.tables.resources import lemma
from ...db.tables.thesauri import neighbor, thesaurus_word
from ...ml.arrays import concatenate_ranges
from ...progress import Reporter
from ...text.words import Word
from ..metadata import ThesaurusMetadata
from ..thesauri.records import Thesaurus

THESAURUS_WORD_BATCH_SIZE = 1000
_INT32_BYTES = 4


def insert_thesaurus(
    stage: StagedImport, resource_id: int, language: str, thesaurus: Thesaurus, reporter: Reporter
) -> None:
    """Insert `thesaurus` as one row per neighbour for SQL, and one row per word for loading."""
    lemma_ids = np.array(stage.get_or_create_lemma_ids(language, thesaurus.words), "<i4")
    neighbor_ids = lemma_ids[thesaurus.neighbors]
    similarities = thesaurus.similarities.astype("<f8", copy=False)
    starts = thesaurus.starts
    neighbor_counts = np.diff(starts)

    def encode_word_row(index: int) -> tuple[int, int, str, bytes, bytes]:
        span = thesaurus.get_neighbor_slice(index)
        return (
            resource_id,
            int(lemma_ids[index]),
            thesaurus.spellings[index],
            neighbor_ids[span].tobytes(),
            similarities[span].tobytes(),
        )

    # Rows that are inserted in key order only append to the index.
    word_order = np.argsort(lemma_ids)
    batch_starts = range(0, len(word_order), THESAURUS_WORD_BATCH_SIZE)
    for batch_start in reporter.track(batch_starts, "Storing neighbours"):
        batch = word_order[batch_start : batch_start + THESAURUS_WORD_BATCH_SIZE]
        stage.insert(thesaurus_word, map(encode_word_row, batch))
        entries = concatenate_ranges(starts[batch], neighbor_counts[batch])
        headwords = np.repeat(batch, neighbor_counts[batch])
        ranks = entries - starts[headwords] + 1
        columns = [
            np.full(len(entries), resource_id),
            lemma_ids[headwords],
            ranks,
            neighbor_ids[entries],
            similarities[entries],
        ]
        stage.insert_arrays(neighbor, columns)
    metadata = ThesaurusMetadata(
        entry_count=int(np.count_nonzero(neighbor_counts)), neighbor_count=len(neighbor_ids)
    )
    stage.update_details(resource_id, **metadata.to_details())


def load_thesaurus(store: Store, thesaurus: Resource, pos: Collection[str] = ()) -> Thesaurus:
    """Load `thesaurus` with its words sorted. A non-empty `pos` restricts the parts of speech."""
    query = (
        select(lemma.c.form, lemma.c.pos, lemma.c.id, thesaurus_word.c.spelling)
        .add_columns(thesaurus_word.c.neighbor_ids, thesaurus_word.c.similarities)
        .select_from(thesaurus_word.join(lemma))
        .where(thesaurus_word.c.resource_id == thesaurus.id)
    )
    if pos:
        query = query.where(lemma.c.pos.in_(pos))
    rows = sorted(store.fetch_rows(query), key=tuple)
    lemma_ids = np.array([row.id for row in rows], np.int32)
    neighbor_blobs = [row.neighbor_ids for row in rows]
    neighbor_ids = np.frombuffer(b"".join(neighbor_blobs), "<i4")
    similarities = np.frombuffer(b"".join(row.similarities for row in rows), "<f8")
    starts = np.cumsum([0] + [len(blob) // _INT32_BYTES for blob in neighbor_blobs])

    max_id = max(lemma_ids.max(initial=0), neighbor_ids.max(initial=0))
    word_indexes = np.full(max_id + 1, -1, np.int32)
    word_indexes[lemma_ids] = np.arange(len(lemma_ids))
    neighbors = word_indexes[neighbor_ids]
    is_loaded = neighbors >= 0
    if not is_loaded.all():
        starts = np.concatenate([[0], np.cumsum(is_loaded)])[starts]
        neighbors = neighbors[is_loaded]
        similarities = similarities[is_loaded]
    return Thesaurus(
        words=[Word(row.form, row.pos) for row in rows],
        spellings=[row.spelling for row in rows],
        starts=starts,
        neighbors=neighbors,
        similarities=similarities,
    )
