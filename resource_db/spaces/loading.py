"""Selecting spaces, and loading them through a memory-mapped cache."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import numpy as np
import orjson

from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import find_resource, list_resources
from ..files.cache import load_or_compute
from ..ml.arrays import Matrix, normalize_l2
from .metadata import SpaceMetadata, SpaceMethod
from .queries.vectors import find_entries_by_lemma, read_space_vocabulary, read_vector_blobs
from .records import ContextType
from .space import Space, SpaceVocabulary

MAX_PARTIAL_LOAD_LEMMAS = 2000
MIN_CACHED_VALUES = 2**18
"""A matrix with fewer values loads from the database as fast as from the disk cache."""
_FLOAT32_BYTES = 4


def find_default_space(store: Store, language: str) -> Resource | None:
    """Return the selected or default space in `language`, if there is one."""
    return find_resource(store, ResourceKind.SPACE, language=language)


def find_pretrained_space(store: Store, language: str) -> Resource | None:
    """Return the selected imported space in `language`, or else the largest one."""
    return find_largest_space(
        store, language, lambda metadata: metadata.method == SpaceMethod.IMPORTED
    )


def find_syntax_space(store: Store, language: str) -> Resource | None:
    """Return the selected dependency-context space in `language`, or else the largest one."""

    def has_dependency_contexts(metadata: SpaceMetadata) -> bool:
        return (metadata.config or {}).get("contexts") == ContextType.dependencies

    return find_largest_space(store, language, has_dependency_contexts)


def find_largest_space(
    store: Store, language: str, predicate: Callable[[SpaceMetadata], bool]
) -> Resource | None:
    """Return the largest space in `language` that satisfies `predicate`, selected ones first."""
    spaces = [
        space
        for space in list_resources(store, ResourceKind.SPACE)
        if space.has_language(language) and predicate(SpaceMetadata.from_resource(space))
    ]
    return max(
        store.selection.filter_resources(spaces) or spaces,
        key=lambda space: SpaceMetadata.from_resource(space).vector_count,
        default=None,
    )


def load_space(store: Store, space: Resource) -> Space:
    """Return the vocabulary and normalized matrix of `space`, cached in `store`."""
    content_digest = SpaceMetadata.from_resource(space).content_digest
    return store.cache.get_or_compute(("space", content_digest), lambda: _read_space(store, space))


def load_partial_space(store: Store, space: Resource, lemmas: Collection[str]) -> Space:
    """Return a subset of `space` that contains at least the rows of `lemmas`."""
    if len(lemmas) > MAX_PARTIAL_LOAD_LEMMAS:
        return load_space(store, space)
    entries = find_entries_by_lemma(store, space, lemmas)
    vocabulary = SpaceVocabulary(
        lemmas=[entry.lemma for entry in entries],
        parts_of_speech=[entry.pos for entry in entries],
        spellings=[entry.spelling for entry in entries],
    )
    matrix = read_stored_matrix(store, space, [entry.position for entry in entries])
    return Space(vocabulary, normalize_l2(matrix, in_place=True))


def load_matrix(store: Store, space: Resource) -> Matrix:
    """Return the L2-normalized matrix of `space`, (n_words, n_dimensions), cached in `store`."""
    content_digest = SpaceMetadata.from_resource(space).content_digest
    return store.cache.get_or_compute(
        ("matrix", content_digest), lambda: _read_normalized_matrix(store, space)
    )


def read_stored_matrix(
    store: Store, space: Resource, positions: Sequence[int] | None = None
) -> Matrix:
    """Return the unnormalized rows of `space`: all, or those at the ascending `positions`."""
    metadata = SpaceMetadata.from_resource(space)
    row_count = metadata.vector_count if positions is None else len(positions)
    shape = (row_count, metadata.dimensions)
    batches = read_vector_blobs(store, space, positions)
    if metadata.is_sparse:
        from scipy import sparse

        rows = [row for batch in batches for row in batch]
        values = np.frombuffer(bytearray().join(components for components, _ in rows), "<f4")
        columns = np.frombuffer(bytearray().join(contexts for _, contexts in rows), "<i4")
        row_sizes = [len(components) // _FLOAT32_BYTES for components, _ in rows]
        return sparse.csr_array((values, columns, np.cumsum([0, *row_sizes])), shape)
    matrix = np.empty(shape, np.float32)
    start = 0
    for batch in batches:
        values = np.frombuffer(b"".join(components for components, _ in batch), "<f4")
        matrix[start : start + len(batch)] = values.reshape(-1, metadata.dimensions)
        start += len(batch)
    return matrix


def _read_space(store: Store, space: Resource) -> Space:
    metadata = SpaceMetadata.from_resource(space)
    matrix = load_matrix(store, space)
    if not _uses_disk_cache(metadata):
        return Space(read_space_vocabulary(store, space), matrix)
    vocabulary = load_or_compute(
        f"{metadata.content_digest}.json",
        lambda path: SpaceVocabulary._make(orjson.loads(path.read_bytes())),
        lambda: read_space_vocabulary(store, space),
        lambda path, columns: path.write_bytes(orjson.dumps(tuple(columns))),
    )
    return Space(vocabulary, matrix)


def _read_normalized_matrix(store: Store, space: Resource) -> Matrix:
    metadata = SpaceMetadata.from_resource(space)

    def read_from_database() -> Matrix:
        return normalize_l2(read_stored_matrix(store, space), in_place=True)

    def read_from_cache(path: Path) -> Matrix:
        matrix = np.asarray(np.load(path, mmap_mode="r"))
        expected_shape = (metadata.vector_count, metadata.dimensions)
        if matrix.shape != expected_shape:
            raise ValueError(f"Expected a matrix of shape {expected_shape}, got {matrix.shape}.")
        return matrix

    if not _uses_disk_cache(metadata):
        return read_from_database()
    file_name = f"{metadata.content_digest}.npy"
    return load_or_compute(file_name, read_from_cache, read_from_database, np.save)


def _uses_disk_cache(metadata: SpaceMetadata) -> bool:
    value_count = metadata.vector_count * metadata.dimensions
    return value_count >= MIN_CACHED_VALUES and not metadata.is_sparse
