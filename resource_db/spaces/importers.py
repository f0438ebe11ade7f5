"""Importing word vectors from files, and storing the vectors of any space."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ..db.engine import Store
from ..db.importing import get_default_name, import_resource
from ..db.records import Imported, ResourceKind, ResourceSpec
from ..db.staging import StagedImport
from ..errors import InputError
from ..files.streams import compute_checksum
from ..ml.arrays import Matrix, Vectors, compute_row_norms
from ..parallel import map_in_processes, pause_garbage_collection
from ..progress import Reporter
from ..text.words import normalize, split_pos
from .formats.vectors import (
    VectorBatch,
    VectorFileHeader,
    list_spacy_files,
    parse_text_vectors,
    read_binary_vectors,
    read_spacy_vectors,
    read_text_chunks,
    read_vector_header,
)
from .metadata import SpaceMethod, SpaceProvenance, SpaceStatistics
from .queries.vectors import insert_vectors
from .space import SpaceVocabulary

MIN_PARALLEL_BYTES = 2**24
MIN_TAGGED_FRACTION = 0.02
"""In an untagged file a few words, such as `u.n`, only appear to have a part of speech."""


def import_vectors(
    store: Store, reporter: Reporter, path: Path, name: str | None, language: str, licence: str = ""
) -> Imported:
    """Import the space `name` from `path`: a vector file, or a spaCy model's directory or name."""
    if not path.exists() and str(path).isidentifier():
        from ..corpora.parsing import find_spacy_model

        name = name or str(path)
        path = find_spacy_model(str(path), reporter) or path
    declared_count = None
    batches: Iterable[VectorBatch]
    if path.is_dir():
        checksum = compute_checksum(list_spacy_files(path))
        batches = read_spacy_vectors(path)
    else:
        header = read_vector_header(path)
        checksum = compute_checksum([path])
        declared_count = header.vector_count
        batches = _read_vector_file(path, header)
    spec = ResourceSpec(
        name=name or get_default_name(path),
        kind=ResourceKind.SPACE,
        language=language,
        checksum=checksum,
        licence=licence,
        details=SpaceProvenance(method=SpaceMethod.IMPORTED.value).to_details(),
    )

    def load_rows(stage: StagedImport, resource_id: int) -> None:
        skipped_counts: Counter[str] = Counter()
        tracked_batches = reporter.track(batches, f"Reading {spec.name}, batch")
        valid_batches = _filter_valid_vectors(tracked_batches, skipped_counts)
        stored_count = store_vectors(stage, resource_id, language, valid_batches)
        if not stored_count:
            raise InputError.from_location(path, "it has no vectors, or only zeros")
        actual_count = stored_count + skipped_counts.total()
        if declared_count not in (None, actual_count):
            reporter.note(
                f"The header counts {declared_count:,} vectors, but the file has {actual_count:,}."
            )
        for reason, count in skipped_counts.items():
            reporter.note(f"Skipped {count:,} {reason}.")

    with pause_garbage_collection():
        return import_resource(store, reporter, spec, load_rows)


def store_vectors(
    stage: StagedImport,
    resource_id: int,
    language: str,
    batches: Iterable[tuple[SpaceVocabulary, Matrix]],
) -> int:
    """Insert `batches` as the rows of the space `resource_id`, and return the row count."""
    content_hash = hashlib.sha256()
    vector_count = tagged_count = dimensions = 0
    is_sparse = False
    for vocabulary, matrix in batches:
        insert_vectors(
            stage, resource_id, vocabulary, matrix, language=language, first_position=vector_count
        )
        is_sparse = not isinstance(matrix, np.ndarray)
        content_hash.update(json.dumps(vocabulary).encode())
        for array in [matrix.data, matrix.indices, matrix.indptr] if is_sparse else [matrix]:
            content_hash.update(array.tobytes())
        vector_count += matrix.shape[0]
        dimensions = int(matrix.shape[1])
        tagged_count += sum(map(bool, vocabulary.parts_of_speech))
    statistics = SpaceStatistics(
        vector_count=vector_count,
        dimensions=dimensions,
        is_sparse=is_sparse,
        is_tagged=tagged_count > MIN_TAGGED_FRACTION * vector_count,
        content_digest=content_hash.hexdigest(),
    )
    stage.update_details(resource_id, **statistics.to_details())
    return vector_count


def _read_vector_file(path: Path, header: VectorFileHeader) -> Iterable[VectorBatch]:
    if header.is_binary:
        return read_binary_vectors(path, header)
    use_workers = path.stat().st_size > MIN_PARALLEL_BYTES
    return map_in_processes(parse_text_vectors, read_text_chunks(path, header), use_workers)


def _filter_valid_vectors(
    batches: Iterable[VectorBatch], skipped_counts: Counter[str]
) -> Iterator[tuple[SpaceVocabulary, Vectors]]:
    """Yield the first nonzero vector of each spelling, and count the rest in `skipped_counts`."""
    seen_spellings = set()
    for spellings, matrix in batches:
        rows = []
        vocabulary = SpaceVocabulary([], [], [])
        for row, norm in enumerate(compute_row_norms(matrix).tolist()):
            spelling = spellings[row]
            if not spelling:
                skipped_counts["words that are not UTF-8"] += 1
            elif spelling in seen_spellings:
                skipped_counts["repeated words, keeping the first of each"] += 1
            elif not norm:
                skipped_counts["vectors of zeros"] += 1
            else:
                seen_spellings.add(spelling)
                rows.append(row)
                form, pos = split_pos(spelling)
                vocabulary.lemmas.append(normalize(form) or form)
                vocabulary.parts_of_speech.append(pos)
                vocabulary.spellings.append(spelling)
        yield vocabulary, matrix[rows]
