"""Importing a thesaurus in Lin's format."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...db.engine import Store
from ...db.importing import get_default_name, import_resource
from ...db.records import Imported, ResourceKind, ResourceSpec
from ...db.staging import StagedImport
from ...errors import InputError
from ...files.archives import open_resource_directory
from ...files.paths import PathType, detect_path_type
from ...files.streams import compute_checksum, report_encoding
from ...parallel import map_in_processes
from ...progress import Reporter
from ...text.words import Word, normalize
from ..formats.lin import LIN_FILE_PATTERN, get_file_pos, read_lin_entries, strip_quotes
from ..queries.thesauri import insert_thesaurus
from .records import Thesaurus

LIN_CHECKSUM = "5000fa3a9c14726519cebad5c19df135ed333a1c07d42dc214c598f47c8924d6"
LIN_LICENCE = "Dekang Lin's dependency thesaurus: distributed with permission"
MIN_PARALLEL_BYTES = 2**24


def import_thesaurus(
    store: Store, reporter: Reporter, path: Path, name: str | None, language: str
) -> Imported:
    """Import the thesaurus `name` from `path`: a Lin file, or a directory or zip of them."""
    with _open_lin_files(path) as files:
        if len({get_file_pos(file) for file in files}) < len(files):
            raise InputError.from_location(path, "two of its files are for the same part of speech")
        checksum = compute_checksum(files)
        spec = ResourceSpec(
            name=name or get_default_name(path),
            kind=ResourceKind.THESAURUS,
            language=language,
            checksum=checksum,
            licence=LIN_LICENCE if checksum == LIN_CHECKSUM else "",
        )

        def load_rows(stage: StagedImport, resource_id: int) -> None:
            thesaurus = _read_lin_files(files, reporter)
            insert_thesaurus(stage, resource_id, language, thesaurus, reporter)

        return import_resource(store, reporter, spec, load_rows)


@contextmanager
def _open_lin_files(path: Path) -> Iterator[list[Path]]:
    if detect_path_type(path) is PathType.FILE:
        yield [path]
    else:
        with open_resource_directory(path, LIN_FILE_PATTERN, "a thesaurus") as directory:
            yield sorted(directory.glob(LIN_FILE_PATTERN))


def _read_lin_files(files: list[Path], reporter: Reporter) -> Thesaurus:
    for file in files:
        report_encoding(file, reporter)
    # The largest file starts first, so that the others are read concurrently with it.
    files = sorted(files, key=lambda file: -file.stat().st_size)
    use_workers = len(files) > 1 and files[0].stat().st_size > MIN_PARALLEL_BYTES
    thesauri = map_in_processes(_read_lin_file, [(file,) for file in files], use_workers)
    tracked_thesauri = reporter.track(thesauri, "Reading the thesaurus", len(files))
    return _concatenate_thesauri(list(tracked_thesauri))


def _read_lin_file(path: Path) -> Thesaurus:
    """Read one Lin file, merging the spellings that differ only in case."""
    spelling_ids: dict[str, int] = defaultdict(count().__next__)
    entry_heads = []
    entry_neighbors = []
    entry_similarities = []
    for entry in read_lin_entries(path):
        entry_heads.append(spelling_ids[entry.word])
        neighbor_ids = map(spelling_ids.__getitem__, entry.neighbors)
        entry_neighbors.append(np.fromiter(neighbor_ids, np.int32, len(entry.neighbors)))
        entry_similarities.append(entry.similarities)
    if not entry_heads:
        raise InputError.from_location(path, "it has no entries")

    spellings = [strip_quotes(spelling) for spelling in spelling_ids]
    forms = np.array([normalize(spelling) for spelling in spellings], object)
    lemmas, first_spellings, word_ids = np.unique(forms, return_index=True, return_inverse=True)
    entries_by_word: dict[int, list[int]] = defaultdict(list)
    for entry_index, word_id in enumerate(word_ids[entry_heads].tolist()):
        entries_by_word[word_id].append(entry_index)

    neighbor_counts = np.zeros(len(lemmas), np.int64)
    neighbors = []
    similarities = []
    for word_id, entry_indexes in sorted(entries_by_word.items()):
        candidates = word_ids[np.concatenate([entry_neighbors[index] for index in entry_indexes])]
        scores = np.concatenate([entry_similarities[index] for index in entry_indexes])
        order = _rank_distinct_neighbors(candidates, scores, word_id)
        neighbor_counts[word_id] = len(order)
        neighbors.append(candidates[order].astype(np.int32))
        similarities.append(scores[order])
    pos = get_file_pos(path)
    return Thesaurus(
        words=[Word(lemma, pos) for lemma in lemmas],
        spellings=[spellings[index] for index in first_spellings],
        starts=np.append(0, neighbor_counts.cumsum()),
        neighbors=np.concatenate(neighbors),
        similarities=np.concatenate(similarities),
    )


def _rank_distinct_neighbors(
    neighbor_ids: NDArray[np.intp], similarities: NDArray[np.float64], head_id: int
) -> NDArray[np.intp]:
    """Return the index of each neighbour's highest similarity, descending, without `head_id`."""
    order = np.argsort(-similarities, kind="stable")
    _, first_occurrences = np.unique(neighbor_ids[order], return_index=True)
    order = order[np.sort(first_occurrences)]
    return np.asarray(order[neighbor_ids[order] != head_id])


def _concatenate_thesauri(thesauri: list[Thesaurus]) -> Thesaurus:
    word_offset = 0
    neighbors = []
    for thesaurus in thesauri:
        neighbors.append(thesaurus.neighbors + word_offset)
        word_offset += len(thesaurus.words)
    neighbor_counts = np.concatenate([np.diff(thesaurus.starts) for thesaurus in thesauri])
    return Thesaurus(
        words=[word for thesaurus in thesauri for word in thesaurus.words],
        spellings=[spelling for thesaurus in thesauri for spelling in thesaurus.spellings],
        starts=np.append(0, neighbor_counts.cumsum()),
        neighbors=np.concatenate(neighbors),
        similarities=np.concatenate([thesaurus.similarities for thesaurus in thesauri]),
    )
