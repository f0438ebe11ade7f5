"""Export of the annotations as training data for frame-semantic parsers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...db.engine import Store
from ...errors import NotFoundError
from ...files.streams import write_atomically
from ...parallel import map_in_processes, pause_garbage_collection
from ...progress import Reporter
from ...text.lemmatizer import lemmatize
from ..formats.bios import SentenceBlocks, find_tokens, format_bios_block, write_blocks
from ..layers import has_tags
from ..queries.annotation_sets import (
    PackedAnnotationSet,
    read_document_annotation_sets,
    read_shared_sets,
)
from ..records import PROBLEM_STATUS, AnnotationSet, ReleaseSentence
from .contents import (
    MAX_SERIAL_BATCHES,
    MAX_SERIAL_DOCUMENTS,
    ExportContext,
    UnitBatch,
    begin_export,
    read_unit_batches,
    unpack_document_sentences,
)
from .selection import ExportSelection

CONLL_PARTS = "all", "fulltext", "exemplars"


class _SentenceFormatter(NamedTuple):
    """Formats the annotations of the LUs in `names`, which maps an id to its frame and LU names."""

    names: dict[int, tuple[str, str]]
    language: str

    def select_units(self, unit_ids: Iterable[int | None]) -> _SentenceFormatter:
        """Return a formatter for `unit_ids` alone, which is cheaper to send to a worker."""
        names = {unit_id: self.names[unit_id] for unit_id in unit_ids if unit_id in self.names}
        return _SentenceFormatter(names, self.language)

    def format_blocks(
        self, sentence: ReleaseSentence, other_annotations: Iterable[AnnotationSet] = ()
    ) -> SentenceBlocks:
        """Return the blocks of `sentence`. `other_annotations` only add token boundaries."""
        tokens = find_tokens(
            sentence.text,
            chain(sentence.annotations, other_annotations),
            is_tokenized=has_tags(annotation.layers for annotation in sentence.annotations),
        )
        blocks = []
        for annotation in sentence.annotations:
            # An unannotated target would teach a parser that its roles are absent.
            if annotation.lu_id not in self.names or annotation.status == "UNANN":
                continue
            frame, lu = self.names[annotation.lu_id]
            block = format_bios_block(
                sentence=sentence,
                tokens=tokens,
                annotation=annotation,
                frame=frame,
                lu=lu,
                lemma=partial(lemmatize, language=self.language),
            )
            if block:
                blocks.append(block)
        return blocks


@pause_garbage_collection()
def export_conll(
    store: Store, reporter: Reporter, path: Path, force: bool, part: str, selection: ExportSelection
) -> None:
    """Write the annotations of `selection` in `part`, one of `CONLL_PARTS`, to the file `path`.

    Parsers' readers allow no comments, so the credits go in `<path>.credits.txt`. `force` allows
    existing files to be replaced.
    """
    if part not in CONLL_PARTS:
        raise NotFoundError(f"There is no part '{part}'. Choose one of: {', '.join(CONLL_PARTS)}.")
    with (
        write_atomically(path.with_name(f"{path.name}.credits.txt"), force) as credits_path,
        begin_export(store, reporter, write_atomically(path, force), selection) as export,
        export.draft_path.open("w", encoding="utf-8", newline="\n") as stream,
    ):
        export.write_credits(credits_path)
        names = {
            unit.id: (frame.name, unit.name)
            for frame in export.lexicon.frames
            for unit in frame.lexical_units
            if unit.status != PROBLEM_STATUS
        }
        formatter = _SentenceFormatter(names, export.release.language)
        parts = []
        if part != "exemplars":
            parts.append(_iter_full_text_blocks(store, reporter, export, formatter=formatter))
        if part != "fulltext":
            parts.append(_iter_exemplar_blocks(store, reporter, export, formatter=formatter))
        write_blocks(stream, chain.from_iterable(parts))


def _iter_full_text_blocks(
    store: Store, reporter: Reporter, export: ExportContext, formatter: _SentenceFormatter
) -> Iterator[SentenceBlocks]:
    documents = export.lexicon.documents
    document_sets = (
        read_document_annotation_sets(store, export.release, document.name)
        for document in documents
    )
    tasks = (
        (annotation_sets, formatter.select_units(packed.lu_id for packed in annotation_sets))
        for annotation_sets in document_sets
    )
    results = map_in_processes(_format_full_text, tasks, len(documents) > MAX_SERIAL_DOCUMENTS)
    yield from chain.from_iterable(reporter.track(results, "Writing full texts", len(documents)))


def _iter_exemplar_blocks(
    store: Store, reporter: Reporter, export: ExportContext, formatter: _SentenceFormatter
) -> Iterator[SentenceBlocks]:
    batches, batch_count = read_unit_batches(store, export)
    tasks = (
        (
            batch,
            read_shared_sets(store, export.release, batch.unit_ids),
            formatter.select_units(batch.unit_ids),
        )
        for batch in batches
    )
    results = map_in_processes(_format_exemplars, tasks, batch_count > MAX_SERIAL_BATCHES)
    yield from chain.from_iterable(reporter.track(results, "Writing exemplars", batch_count))


@pause_garbage_collection()
def _format_full_text(
    annotation_sets: list[PackedAnnotationSet], formatter: _SentenceFormatter
) -> list[SentenceBlocks]:
    return list(map(formatter.format_blocks, unpack_document_sentences(annotation_sets)))


@pause_garbage_collection()
def _format_exemplars(
    batch: UnitBatch, shared_sets: list[PackedAnnotationSet], formatter: _SentenceFormatter
) -> list[SentenceBlocks]:
    """Format `batch`. `shared_sets` are all annotations of its sentences that have several."""
    shared_annotations = defaultdict(list)
    for packed in shared_sets:
        shared_annotations[packed.sentence_id, packed.text].append(packed.to_annotation_set())
    # LU files repeat the full texts, which contain parsers' test sets.
    exemplar_sets = [packed for packed in batch.annotation_sets if not packed.in_document]
    return [
        formatter.format_blocks(sentence, shared_annotations[sentence.id, sentence.text])
        for _, sentences in batch._replace(annotation_sets=exemplar_sets).iter_sentences()
        for sentence in sentences
    ]
