"""Import of a FrameNet release, and derivation of its fillers' heads and roles."""

from collections.abc import Callable
from pathlib import Path

from ..db.engine import Store
from ..db.importing import get_default_name, import_resource
from ..db.records import Imported, Resource, ResourceKind, ResourceSpec
from ..db.resources import list_resources
from ..db.staging import StagedImport
from ..db.tables import framenet as tables
from ..files.streams import compute_checksum
from ..messages import Command, Message, Remedy
from ..parallel import map_in_processes, pause_garbage_collection
from ..progress import Reporter
from ..text.heads import Token
from ..text.words import is_english
from .filler_extraction import build_tokens, derive_heads_and_roles
from .formats.registry import open_release
from .formats.release_reader import ReleaseReader, SentenceTask
from .layers import Layers, count_invalid_labels, parse_annotation, select_tags
from .overlay.log_reader import read_word_statuses
from .queries.loading import FillerValues, PackedAnnotation, PackedSentence, ReleaseLoader, to_json
from .queries.stored_annotations import read_stored_sentences
from .records import PROBLEM_STATUS, Document, FrameNetMetadata, ReleaseSentence

MAX_SERIAL_TASKS = 4
"""Up to this many sentence tasks, starting worker processes costs more than it saves."""


def import_framenet(
    store: Store,
    reporter: Reporter,
    path: Path,
    name: str | None,
    language: str,
    lexicon: str | None,
    insert_exemplars: Callable[[StagedImport, int, str], None],
) -> Imported:
    """Import the release at `path` as the resource `name`, in any supported format.

    `lexicon` names the decision log that applies to it, and by default depends on `language`.
    `insert_exemplars` is called with the import, the resource's id and `language` once the
    annotations are stored. It is a parameter because the roles package depends on this one.
    """
    with open_release(path) as reader:
        metadata = FrameNetMetadata(lexicon=lexicon or _get_default_lexicon(store, language))
        spec = ResourceSpec(
            name=name or get_default_name(path),
            kind=ResourceKind.FRAMENET,
            language=language,
            checksum=compute_checksum(reader.list_source_files()),
            version=reader.read_version(),
            licence=reader.read_licence(language),
            details=metadata.to_details(),
        )

        def load_rows(stage: StagedImport, resource_id: int) -> None:
            loader = ReleaseLoader(stage, resource_id, language)
            _load_release(reader, loader, reporter, derives_heads=is_english(language))
            stage.update_details(resource_id, **loader.counts)
            for problem, count in loader.problems.items():
                if count:
                    reporter.note(f"{count:,} {problem}.")
            insert_exemplars(stage, resource_id, language)

        imported = import_resource(store, reporter, spec, load_rows)
    if imported.changed and read_word_statuses(store, imported.resource):
        command = Command("reconcile", imported.resource.name)
        remedy = Remedy(t"Run {command} to see what it makes of your decisions.")
        reporter.note(Message(t"{remedy}"))
    return imported


@pause_garbage_collection()
def derive_heads(stage: StagedImport, release: Resource, reporter: Reporter) -> bool:
    """Insert the filler rows of the stored `release` into `stage`, derived from its annotations.

    Return True: unlike some derived data, these never need the source files.
    """
    if not is_english(release.language):
        return True
    sentences = reporter.track(
        read_stored_sentences(stage.store, release),
        f"Finding heads in {release.name}",
        FrameNetMetadata.from_resource(release).sentence_count,
    )
    for text, tags, annotations in sentences:
        tokens = build_tokens(text, tags) if annotations else []
        for annotation_id, layers, is_verb in annotations:
            fillers = _derive_filler_values(layers, text=text, tokens=tokens, is_verb=is_verb)
            rows = [
                (annotation_id, position, release.id, *values)
                for position, values in enumerate(fillers)
            ]
            stage.insert(tables.filler, rows)
    return True


def _get_default_lexicon(store: Store, language: str) -> str:
    """Return the default lexicon. English variants share one, unless one has its own."""
    language_lexicon = f"framenet-{language}"
    lexicons = {release.lexicon for release in list_resources(store, ResourceKind.FRAMENET)}
    has_regional_lexicon = language != "en" and language_lexicon in lexicons
    return "framenet" if is_english(language) and not has_regional_lexicon else language_lexicon


@pause_garbage_collection()
def _load_release(
    reader: ReleaseReader, loader: ReleaseLoader, reporter: Reporter, derives_heads: bool
) -> None:
    lexicon = reader.read_lexicon(reporter)
    loader.add_frames(lexicon.frames, lexicon.semantic_types)
    loader.add_relations(lexicon.relation_types, lexicon.relations)

    verb_ids = frozenset(
        unit.id
        for frame in lexicon.frames
        for unit in frame.lexical_units
        if unit.word.pos == "v" and unit.status != PROBLEM_STATUS
    )
    tasks = [(task, verb_ids, derives_heads) for task in reader.list_sentence_tasks()]
    results = map_in_processes(_read_packed_groups, tasks, len(tasks) > MAX_SERIAL_TASKS)
    for groups in reporter.track(results, "Reading annotations", len(tasks)):
        for document, sentences in groups:
            if document:
                loader.add_full_text(document, sentences)
            else:
                loader.add_unit_sentences(sentences)
    loader.flush_annotations()


@pause_garbage_collection()
def _read_packed_groups(
    read_groups: SentenceTask, verb_ids: frozenset[int], derives_heads: bool
) -> list[tuple[Document | None, list[PackedSentence]]]:
    return [
        (document, [_pack_sentence(sentence, verb_ids, derives_heads) for sentence in sentences])
        for document, sentences in read_groups()
    ]


def _pack_sentence(
    sentence: ReleaseSentence, verb_ids: frozenset[int], derives_heads: bool
) -> PackedSentence:
    text = sentence.text
    tokens = []
    if derives_heads:
        tags = select_tags(annotation.layers for annotation in sentence.annotations)
        tokens = build_tokens(text, tags)
    annotations: list[PackedAnnotation] = []
    for source_id, lu_id, status, layers, attributes in sentence.annotations:
        fillers = []
        invalid_count = 0
        if lu_id is not None:
            is_verb = lu_id in verb_ids
            fillers = _derive_filler_values(layers, text=text, tokens=tokens, is_verb=is_verb)
            invalid_count = count_invalid_labels(layers, text)
        annotations.append(
            (source_id, lu_id, status, to_json(attributes), to_json(layers), fillers, invalid_count)
        )
    return sentence.id, text, sentence.subcorpus, to_json(sentence.attributes), annotations


def _derive_filler_values(
    layers: Layers, text: str, tokens: list[Token], is_verb: bool
) -> list[FillerValues]:
    annotation = parse_annotation(layers, text)
    heads = derive_heads_and_roles(annotation, tokens, is_verb)
    return [
        (span.fe, rank, span.start, span.stop, span.gf, span.pt, span.null_instantiation, *head)
        for span, rank, head in zip(annotation.fillers, annotation.ranks, heads, strict=True)
    ]
