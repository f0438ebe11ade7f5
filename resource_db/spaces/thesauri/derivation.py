"""Deriving a thesaurus from a space: each word's nearest neighbours in its part of speech."""

from collections import defaultdict
from itertools import batched

import numpy as np
from numpy.typing import NDArray

from ...db.engine import Store
from ...db.importing import import_resource
from ...db.records import Imported, Resource, ResourceKind, ResourceSpec
from ...db.staging import StagedImport
from ...errors import UsageError
from ...files.cache import compute_digest
from ...ml.arrays import Matrix
from ...progress import Reporter
from ...text.words import Word
from ..building.contexts import has_letters
from ..building.pipeline import check_name_available
from ..loading import load_space
from ..metadata import ThesaurusMetadata
from ..queries.thesauri import insert_thesaurus
from ..space import Space, compute_cosines, round_cosines
from .records import Thesaurus

WORD_BATCH_SIZE = 500


def derive_thesaurus(
    store: Store,
    reporter: Reporter,
    name: str,
    space: Resource,
    max_words: int,
    max_neighbors: int,
    force: bool,
) -> Imported:
    """Store the result of `compute_thesaurus` for `space` as the thesaurus `name`.

    `force` replaces another thesaurus of that name.
    """
    config = {"words": max_words, "neighbors": max_neighbors}
    for parameter, value in config.items():
        if value < 1:
            raise UsageError(f"{parameter} must be at least 1, got {value}.")
    spec = ResourceSpec(
        name=name,
        kind=ResourceKind.THESAURUS,
        language=space.language,
        checksum=compute_digest(name.lower(), space.checksum, max_words, max_neighbors),
        licence=f"Derived from {space.name}: see its terms",
        details=ThesaurusMetadata(inputs={space.name: space.checksum}, config=config).to_details(),
    )

    def load_rows(stage: StagedImport, resource_id: int) -> None:
        thesaurus = compute_thesaurus(
            load_space(store, space), reporter, max_words=max_words, max_neighbors=max_neighbors
        )
        if not len(thesaurus.neighbors):
            raise UsageError(f"No two words of '{space.name}' have a positive similarity.")
        insert_thesaurus(stage, resource_id, space.language, thesaurus, reporter)

    check_name_available(store, spec, force)
    return import_resource(store, reporter, spec, load_rows, force)


def compute_thesaurus(
    space: Space, reporter: Reporter, *, max_words: int, max_neighbors: int
) -> Thesaurus:
    """Return up to `max_neighbors` neighbours with a positive cosine for each word of `space`.

    Only the `max_words` most frequent words of each part of speech are used. A lemma that has a
    tagged entry gets no untagged one.
    """
    # The inner dictionaries are ordered sets.
    words_by_pos: dict[str, dict[Word, None]] = defaultdict(dict)
    for word in space.words:
        if len(words_by_pos[word.pos]) < max_words and has_letters(word.lemma):
            words_by_pos[word.pos][word] = None
    words = [word for group in words_by_pos.values() for word in group]
    tagged_lemmas = {word.lemma for word in words if word.pos}

    neighbor_counts = np.zeros(len(words), np.int64)
    neighbors = [np.empty(0, np.int32)]
    similarities = [np.empty(0)]
    group_offset = 0
    for pos, group in words_by_pos.items():
        matrix = space.matrix[space.find_rows(group)]
        top_count = min(max_neighbors, len(group) - 1)
        head_rows = [
            row for row, word in enumerate(group) if pos or word.lemma not in tagged_lemmas
        ]
        batches = list(batched(head_rows, WORD_BATCH_SIZE, strict=False)) if top_count > 0 else []
        for batch in reporter.track(batches, f"Finding neighbours ({pos or 'untagged'})"):
            rows = np.array(batch)
            nearest_rows, cosines = _find_nearest_rows(matrix, rows, top_count)
            is_positive = cosines > 0
            neighbor_counts[group_offset + rows] = is_positive.sum(axis=1)
            neighbors.append(nearest_rows[is_positive].astype(np.int32) + group_offset)
            similarities.append(cosines[is_positive])
        group_offset += len(group)
    return Thesaurus(
        words=words,
        spellings=[word.lemma for word in words],
        starts=np.append(0, neighbor_counts.cumsum()),
        neighbors=np.concatenate(neighbors),
        similarities=np.concatenate(similarities),
    )


def _find_nearest_rows(
    matrix: Matrix, rows: NDArray[np.int64], top_count: int
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Return the nearest other rows to `rows` and their cosines, both (n_rows, top_count)."""
    cosines = compute_cosines(matrix[rows], matrix)
    cosines[np.arange(len(rows)), rows] = -np.inf
    # Sorting the row indexes first makes the stable sort break ties by frequency.
    top_rows = np.sort(np.argpartition(cosines, -top_count)[:, -top_count:])
    top_cosines = round_cosines(np.take_along_axis(cosines, top_rows, axis=1))
    order = np.argsort(-top_cosines, kind="stable")
    return (
        np.take_along_axis(top_rows, order, axis=1),
        np.take_along_axis(top_cosines, order, axis=1),
    )
