"""Export of the expanded lexicon as a release in Berkeley's XML."""

import zipfile
from collections import deque
from datetime import UTC, datetime
from pathlib import Path

from ...db.engine import Store
from ...files.directories import write_directory_atomically
from ...files.streams import write_atomically
from ...parallel import map_in_processes, pause_garbage_collection
from ...progress import Reporter
from ..formats.berkeley_sentence_writer import (
    UnitHeader,
    build_unit_header,
    write_full_text,
    write_unit_file,
)
from ..formats.berkeley_writer import RELEASE_DIRECTORIES, LexiconWriter
from ..layers import parse_annotation, select_tags
from ..queries.annotation_sets import (
    PackedAnnotationSet,
    read_document_annotation_sets,
    read_unit_documents,
)
from ..records import AnnotationSet, Document, ReleaseSentence, format_berkeley_date
from ..valence import ValenceUnit, derive_valence_units, has_prepositional_filler
from .contents import (
    ADDED_SUBCORPUS,
    CREDITS_PREFIX,
    MAX_SERIAL_BATCHES,
    MAX_SERIAL_DOCUMENTS,
    ExportContext,
    UnitBatch,
    begin_export,
    read_unit_batches,
    unpack_document_sentences,
)
from .selection import ExportSelection

CREDITS_FILE_NAME = "README.txt"


def export_framenet(
    store: Store, reporter: Reporter, path: Path, force: bool, selection: ExportSelection
) -> None:
    """Write `selection` of the expanded lexicon to the directory or `.zip` file `path`.

    `force` allows an earlier export at `path` to be replaced.
    """
    is_zip = path.suffix.lower() == ".zip"
    if is_zip:
        output = write_atomically(path, force)
    else:
        output = write_directory_atomically(path, force, reporter, _is_export)
    with begin_export(store, reporter, output, selection) as export:
        root = export.draft_path.with_suffix("") if is_zip else export.draft_path
        _write_release(store, reporter, export=export, root=root)
        entries = sorted(root.rglob("*"))
        # NLTK refuses files that are group-writable.
        for entry in root, *entries:
            entry.chmod(0o755 if entry.is_dir() else 0o644)
        if is_zip:
            with zipfile.ZipFile(
                export.draft_path, "x", zipfile.ZIP_DEFLATED, compresslevel=1
            ) as archive:
                for entry in reporter.track(entries, "Compressing"):
                    archive.write(entry, entry.relative_to(root.parent))


def _is_export(directory: Path) -> bool:
    path = directory / CREDITS_FILE_NAME
    return path.is_file() and path.read_bytes().startswith(CREDITS_PREFIX.encode())


@pause_garbage_collection()
def _write_release(store: Store, reporter: Reporter, export: ExportContext, root: Path) -> None:
    for directory_name in RELEASE_DIRECTORIES:
        (root / directory_name).mkdir(parents=True)
    export.write_credits(root / CREDITS_FILE_NAME)
    writer = LexiconWriter(export.lexicon)
    annotation_counts = _write_units(store, reporter, export=export, root=root, writer=writer)
    _write_documents(store, reporter, export=export, root=root)
    writer.write_files(root, annotation_counts, format_berkeley_date(datetime.now(UTC)))


def _write_units(
    store: Store, reporter: Reporter, export: ExportContext, root: Path, writer: LexiconWriter
) -> dict[int, int]:
    """Write the files in `lu/`, and return the number of annotations by LU id."""
    lexicon = export.lexicon
    documents = {document.name: document for document in lexicon.documents}
    document_names = read_unit_documents(store, export.release) if documents else {}
    units = {unit.id: (frame, unit) for frame in lexicon.frames for unit in frame.lexical_units}

    def build_header(unit_id: int) -> UnitHeader:
        frame, unit = units[unit_id]
        return build_unit_header(
            frame=frame,
            unit=unit,
            documents=[documents[name] for name in document_names.get(unit_id, [])],
            description=writer.format_unit_description(unit),
        )

    batches, batch_count = read_unit_batches(store, export)
    tasks = ((root, list(map(build_header, batch.unit_ids)), batch) for batch in batches)
    results = map_in_processes(_write_unit_batch, tasks, batch_count > MAX_SERIAL_BATCHES)
    annotation_counts: dict[int, int] = {}
    for batch_counts in reporter.track(results, "Writing LUs", batch_count):
        annotation_counts.update(batch_counts)
    return annotation_counts


@pause_garbage_collection()
def _write_unit_batch(root: Path, headers: list[UnitHeader], batch: UnitBatch) -> dict[int, int]:
    annotation_counts = {}
    for header, (unit_id, sentences) in zip(headers, batch.iter_sentences(), strict=True):
        unit_annotations = [
            (sentence, annotation_set)
            for sentence in sentences
            for annotation_set in sentence.annotations
            if annotation_set.lu_id == unit_id
        ]
        patterns = {
            annotation_set.id: _derive_pattern(sentence, annotation_set, header.pos)
            for sentence, annotation_set in unit_annotations
            if annotation_set.id is not None
        }
        write_unit_file(root, header=header, sentences=sentences, patterns=patterns)
        annotation_counts[unit_id] = len(unit_annotations)
    return annotation_counts


def _derive_pattern(
    sentence: ReleaseSentence, annotation_set: AnnotationSet, pos: str
) -> list[ValenceUnit]:
    annotation = parse_annotation(annotation_set.layers, sentence.text)
    tags = []
    if has_prepositional_filler(annotation):
        tags = select_tags(sibling.layers for sibling in sentence.annotations)
    is_added = sentence.subcorpus == ADDED_SUBCORPUS
    return derive_valence_units(annotation, pos=pos, tags=tags, added=is_added)


def _write_documents(store: Store, reporter: Reporter, export: ExportContext, root: Path) -> None:
    documents = export.lexicon.documents
    unit_ids = {unit.id for frame in export.lexicon.frames for unit in frame.lexical_units}

    def read_exported_sets(document: Document) -> list[PackedAnnotationSet]:
        annotation_sets = read_document_annotation_sets(store, export.release, document.name)
        # A set without layers is not written, but keeps its sentence in the document.
        return [
            packed
            if packed.lu_id is None or packed.lu_id in unit_ids
            else packed._replace(layers="")
            for packed in annotation_sets
        ]

    tasks = ((root, document, read_exported_sets(document)) for document in documents)
    results = map_in_processes(_write_document, tasks, len(documents) > MAX_SERIAL_DOCUMENTS)
    # The tasks run as their empty results are consumed.
    deque(reporter.track(results, "Writing full texts", len(documents)), maxlen=0)


@pause_garbage_collection()
def _write_document(
    root: Path, document: Document, annotation_sets: list[PackedAnnotationSet]
) -> None:
    write_full_text(root, document, unpack_document_sentences(annotation_sets))
