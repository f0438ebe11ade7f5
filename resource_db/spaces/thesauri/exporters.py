"""Exporting a thesaurus as a table or in Lin's format."""

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path

from ...db.engine import Store
from ...db.records import Resource
from ...files.directories import write_directory_atomically
from ...files.paths import resolve_output_format
from ...files.table_writer import save_records
from ...progress import Reporter
from ..formats.lin import LIN_FILE_PATTERN, write_lin
from ..queries.thesauri import load_thesaurus
from ..records import Neighbor
from .records import Thesaurus

TABLE_FORMATS = ("csv", "tsv", "json", "xlsx")


def export_thesaurus(
    store: Store, reporter: Reporter, resource: Resource, path: Path, force: bool
) -> int:
    """Write the thesaurus `resource` to `path`, and return the number of neighbours.

    The output is a table if the suffix is one of TABLE_FORMATS, and otherwise in Lin's format.
    `force` overwrites an earlier export.
    """
    thesaurus = load_thesaurus(store, resource)
    neighbor_count = len(thesaurus.neighbors)
    if resolve_output_format(path) in TABLE_FORMATS:
        rows = reporter.track(_iter_neighbors(thesaurus), "Writing neighbours", neighbor_count)
        save_records(path, [field.name for field in fields(Neighbor)], rows, force=force)
    else:
        with write_directory_atomically(path, force, reporter, _has_lin_files) as temporary_path:
            write_lin(temporary_path, thesaurus, reporter)
    return neighbor_count


def _has_lin_files(directory: Path) -> bool:
    return any(directory.glob(LIN_FILE_PATTERN))


def _iter_neighbors(thesaurus: Thesaurus) -> Iterator[Neighbor]:
    for word_index, (lemma, pos) in enumerate(thesaurus.words):
        span = thesaurus.get_neighbor_slice(word_index)
        entries = zip(
            thesaurus.neighbors[span].tolist(), thesaurus.similarities[span].tolist(), strict=True
        )
        for rank, (neighbor_index, similarity) in enumerate(entries, 1):
            yield Neighbor(
                lemma=lemma,
                pos=pos,
                neighbor=thesaurus.words[neighbor_index].lemma,
                similarity=similarity,
                rank=rank,
            )
