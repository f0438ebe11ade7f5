"""Importing a corpus."""

import dataclasses
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from ..db.engine import Store
from ..db.importing import get_default_name, import_resource
from ..db.records import Imported, ResourceKind, ResourceSpec
from ..db.staging import StagedImport
from ..errors import InputError
from ..files.cache import compute_digest
from ..files.streams import compute_checksum, read_lines
from ..parallel import map_in_processes, pause_garbage_collection
from ..progress import Reporter
from .encoding import CorpusEncoder, TokenBatch, batch_passages, encode_passages
from .formats.text import list_corpus_files, read_corpus_file
from .metadata import CorpusProvenance, CorpusStatistics
from .options import CorpusLayout, DocumentUnit
from .parsing import PARSE_BATCH_CHARACTERS, parse_passages
from .queries import insert_corpus_block
from .records import Paragraph, Passage

IMPORT_BATCH_CHARACTERS = 4_000_000
MIN_PARALLEL_BATCHES = 3


def import_corpus(
    store: Store,
    reporter: Reporter,
    path: Path,
    name: str | None,
    language: str,
    layout: CorpusLayout | None,
    document_unit: DocumentUnit | None,
    model_directory: Path | None,
) -> Imported:
    """Import the file or directory at `path` as the corpus `name`.

    `layout` and `document_unit` are detected from the files if None. If `model_directory` is
    given, that spaCy model tags and parses the text.
    """
    files = list_corpus_files(path, reporter)
    if document_unit is None and len(files) > 1:
        document_unit = DocumentUnit.file
    spec = ResourceSpec(
        name=name or get_default_name(path),
        kind=ResourceKind.CORPUS,
        language=language,
        checksum=compute_digest(compute_checksum(files), layout, document_unit),
    )
    passages = read_corpus_files(
        path,
        reporter.track(files, "Reading the corpus"),
        layout=layout,
        document_unit=document_unit,
        reporter=reporter,
    )
    return store_corpus(
        store, reporter, spec, passages, location=path, model_directory=model_directory
    )


def read_corpus_files(
    root: Path,
    files: Iterable[Path],
    layout: CorpusLayout | None,
    document_unit: DocumentUnit | None,
    reporter: Reporter | None = None,
) -> Iterator[Passage]:
    """Yield the passages of `files`, naming documents by their paths relative to `root`."""
    for file in files:
        name = file.name if file == root else file.relative_to(root).as_posix()
        lines = read_lines(file, reporter)
        yield from read_corpus_file(lines, file, name, layout=layout, document_unit=document_unit)


def store_corpus(
    store: Store,
    reporter: Reporter,
    spec: ResourceSpec,
    passages: Iterable[Passage],
    location: object,
    model_directory: Path | None = None,
    replace: bool = False,
) -> Imported:
    """Store `passages` as the corpus `spec`, parsed if a spaCy `model_directory` is given.

    `location` names the input in error messages. `replace` overwrites a corpus of the same name.
    """
    model_checksum = ""
    if model_directory:
        model_files = [model_directory / "meta.json", model_directory / "config.cfg"]
        model_checksum = compute_checksum(model_files)
    spec = dataclasses.replace(
        spec,
        checksum=compute_digest(spec.checksum, model_checksum),
        details=CorpusProvenance().to_details() | spec.details,
    )

    def load_rows(stage: StagedImport, resource_id: int) -> None:
        batches = _encode_batches(passages, model_directory, model_checksum)
        task = f"{'Parsing' if model_directory else 'Storing'} {spec.name}, batch"
        statistics = _insert_batches(
            stage, resource_id, reporter.track(batches, task), language=spec.language
        )
        if not statistics.token_count:
            raise InputError.from_location(location, "the corpus is empty")
        stage.update_details(resource_id, **statistics.to_details())

    with pause_garbage_collection():
        return import_resource(store, reporter, spec, load_rows, replace)


def _encode_batches(
    passages: Iterable[Passage], model_directory: Path | None, model_checksum: str
) -> Iterable[TokenBatch]:
    """Encode `passages` in batches, using worker processes if the corpus is large."""
    batch_characters = PARSE_BATCH_CHARACTERS if model_directory else IMPORT_BATCH_CHARACTERS
    remaining_batches = batch_passages(passages, batch_characters)
    first_batches = list(islice(remaining_batches, MIN_PARALLEL_BATCHES))
    is_large = len(first_batches) == MIN_PARALLEL_BATCHES
    batches = chain(first_batches, remaining_batches)
    if model_directory:
        tasks = ((batch, model_directory, model_checksum) for batch in batches)
        return map_in_processes(parse_passages, tasks, is_large)
    # Sending tokenised sentences to a worker would cost more than encoding them.
    use_workers = is_large and isinstance(first_batches[0][0], Paragraph)
    return map_in_processes(encode_passages, ((batch,) for batch in batches), use_workers)


def _insert_batches(
    stage: StagedImport, resource_id: int, batches: Iterable[TokenBatch], language: str
) -> CorpusStatistics:
    encoder = CorpusEncoder(language)
    sentence_count = token_count = 0
    is_tagged = is_parsed = False
    for batch in batches:
        if not batch.texts:
            continue
        block = encoder.encode_block(batch)
        insert_corpus_block(
            stage,
            resource_id,
            block,
            first_position=sentence_count,
            documents=batch.documents,
            texts=batch.texts,
        )
        sentence_count += len(batch.texts)
        token_count += len(batch.tokens)
        is_tagged |= any(token_type.upos for token_type in block.types)
        is_parsed |= any(batch.relation_names)
    return CorpusStatistics(
        token_count=token_count,
        sentence_count=sentence_count,
        document_count=encoder.document_count,
        is_tagged=is_tagged,
        is_parsed=is_parsed,
    )
