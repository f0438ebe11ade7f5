"""Importing exemplar sources: triples, PropBank, CoNLL-U files and parsed corpora."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import groupby, pairwise
from operator import attrgetter
from pathlib import Path

from ..corpora.formats.conllu import read_conllu
from ..corpora.metadata import CorpusMetadata
from ..corpora.queries import load_corpus, read_sentence_texts
from ..corpora.records import CorpusSentence
from ..db.engine import Store
from ..db.importing import get_default_name, import_resource
from ..db.records import Imported, Resource, ResourceKind, ResourceSpec
from ..db.resources import list_resources
from ..db.staging import StagedImport
from ..errors import InputError, UsageError
from ..files.archives import open_resource_directory
from ..files.paths import PathType, detect_path_type
from ..files.streams import compute_checksum, report_encoding
from ..messages import Message, Option, Remedy
from ..parallel import pause_garbage_collection
from ..progress import Reporter
from ..text.words import is_english
from .dependency_roles import DependencyParse
from .formats.propbank import (
    Proposition,
    extract_column_mentions,
    extract_tree_mentions,
    find_predicates,
    infer_verb_linking,
    read_propositions,
)
from .formats.propbank_files import TreeIndex, list_proposition_files
from .formats.treebank import read_trees
from .formats.triples import read_triples
from .memory import load_verb_linking
from .metadata import ExemplarSourceMetadata, ParsesMetadata, PropBankMetadata, RoleOrigin
from .queries.loading import insert_framenet_exemplars, insert_mentions
from .records import Mention


def import_triples(
    store: Store, reporter: Reporter, path: Path, name: str | None, language: str
) -> Imported:
    """Import the table of verb, role, noun and count at `path` as the source `name`."""
    spec = ResourceSpec(
        name=name or get_default_name(path),
        kind=ResourceKind.TRIPLES,
        language=language,
        checksum=compute_checksum([path]),
    )
    mentions = reporter.track(read_triples(path, reporter), "Reading triples")
    return _import_mentions(store, reporter, spec, mentions=mentions, location=path)


def import_propbank(
    store: Store,
    reporter: Reporter,
    path: Path,
    treebank: Path | None,
    name: str | None,
    language: str,
    licence: str = "",
) -> Imported:
    """Import the PropBank file, directory or zip at `path` as the source `name`.

    `treebank` defaults to the trees among the `.prop` files, or to a treebank beside `path`.
    """
    with ExitStack() as stack, pause_garbage_collection():
        if detect_path_type(path) == PathType.FILE:
            root = path.parent
            files = [path]
        else:
            root = stack.enter_context(open_resource_directory(path, "*", "PropBank"))
            files = list_proposition_files(root)
        tree_index = TreeIndex(root) if treebank is None and files[0].suffix == ".prop" else None
        if not tree_index:
            treebank = treebank or _find_adjacent_treebank(path)
            tree_root = stack.enter_context(open_resource_directory(treebank, "*", "a treebank"))
            tree_index = TreeIndex(tree_root)

        propositions = [
            proposition for file in files for proposition in read_propositions(file, reporter)
        ]
        tree_files = tree_index.match_files({proposition.document for proposition in propositions})
        matched = [
            proposition for proposition in propositions if proposition.document in tree_files
        ]
        if not matched:
            problem = t"none of its propositions has a tree; check {Option('treebank')}"
            raise InputError.from_location(path, Message(problem))
        matched.sort(key=attrgetter("document"))
        for tree_file in sorted(set(tree_files.values())):
            report_encoding(tree_file, reporter)

        metadata = PropBankMetadata.from_verb_linking(
            infer_verb_linking(propositions), len(matched)
        )
        spec = ResourceSpec(
            name=name or get_default_name(path),
            kind=ResourceKind.PROPBANK,
            language=language,
            checksum=compute_checksum(files + sorted(tree_files.values())),
            licence=licence,
            details=metadata.to_details(),
        )
        tracked_propositions = reporter.track(matched, "Reading propositions")
        mentions = _extract_propbank_mentions(tracked_propositions, tree_files, language)
        imported = _import_mentions(store, reporter, spec, mentions=mentions, location=path)

    if imported.changed and (unmatched_count := len(propositions) - len(matched)):
        reporter.note(
            f"{unmatched_count:,} propositions have no tree in the treebank, and give no exemplar."
        )
    return imported


def _find_adjacent_treebank(path: Path) -> Path:
    """Return the treebank in `path` or in one of its two parents, as `nltk_data` has it."""
    resolved_path = path.resolve()
    for directory in [resolved_path, *resolved_path.parents[:2]]:
        for name in ("treebank", "treebank.zip"):
            if (directory / name).exists():
                return directory / name
    remedy = Remedy(t"Name its directory with {Option('treebank')}.")
    raise UsageError(t"There is no treebank beside {path}.", remedy)


def _extract_propbank_mentions(
    propositions: Iterable[Proposition], tree_files: dict[str, Path], language: str
) -> Iterator[Mention]:
    for document, document_propositions in groupby(propositions, attrgetter("document")):
        trees = list(read_trees(tree_files[document]))
        for proposition in document_propositions:
            if proposition.sentence_index >= len(trees):
                problem = f"{document} has no sentence {proposition.sentence_index}"
                raise InputError.from_location(proposition.path, problem, proposition.line_number)
            tree = trees[proposition.sentence_index]
            yield from extract_tree_mentions(proposition, tree, is_english(language))


def import_conllu(
    store: Store, reporter: Reporter, path: Path, name: str | None, language: str
) -> Imported:
    """Import the CoNLL-U file or directory at `path` as the source `name`.

    A file's roles come from its PropBank columns if it has them, else from its dependencies.
    """
    files = sorted(path.rglob("*.conllu*")) if path.is_dir() else [path]
    if not files:
        raise InputError.from_location(path, "it holds no .conllu file")
    labelled_files = {file for file in files if _has_predicates(file)}
    linking = load_verb_linking(store, language)

    def extract_mentions() -> Iterator[Mention]:
        for file in files:
            sentences = read_conllu(file, reporter)
            for sentence in reporter.track(sentences, f"Reading {file.name}, sentence"):
                parse = DependencyParse(sentence.to_corpus_sentence(), language)
                if file in labelled_files:
                    yield from extract_column_mentions(sentence, parse, file)
                else:
                    yield from parse.extract_mentions(linking)

    role_origin = RoleOrigin.PROPBANK if labelled_files else RoleOrigin.DEPENDENCIES
    spec = ResourceSpec(
        name=name or get_default_name(path),
        kind=ResourceKind.CONLLU,
        language=language,
        checksum=compute_checksum(files),
        details=ExemplarSourceMetadata(role_origin=role_origin.value).to_details(),
    )
    return _import_mentions(store, reporter, spec, mentions=extract_mentions(), location=path)


def _has_predicates(path: Path) -> bool:
    return any(find_predicates(sentence)[0] for sentence in read_conllu(path))


def import_parses(store: Store, reporter: Reporter, corpus: Resource, name: str | None) -> Imported:
    """Import the exemplars of the parsed `corpus` as the source `name`.

    Under the default name, they replace those of an earlier corpus of the same name.
    """
    corpus_metadata = CorpusMetadata.from_resource(corpus)
    if not corpus_metadata.is_parsed:
        raise UsageError(
            f"The corpus '{corpus.name}' has no parse.",
            Remedy(t"Import it with {Option('parse')}."),
        )
    metadata = ParsesMetadata(
        role_origin=RoleOrigin.DEPENDENCIES.value,
        corpus_name=corpus.name,
        framenet_checksum=corpus_metadata.framenet_checksum,
    )
    spec = ResourceSpec(
        name=name or f"{corpus.name}-roles",
        kind=ResourceKind.PARSES,
        language=corpus.language,
        checksum=corpus.checksum,
        version=corpus.version,
        licence=corpus.licence,
        details=metadata.to_details(),
    )
    mentions = _extract_corpus_mentions(store, reporter, corpus)
    return _import_mentions(
        store, reporter, spec, mentions=mentions, location=corpus.name, replace=name is None
    )


def _extract_corpus_mentions(
    store: Store, reporter: Reporter, corpus: Resource
) -> Iterator[Mention]:
    linking = load_verb_linking(store, corpus.language)
    sentences = _read_parsed_sentences(store, corpus)
    sentence_count = CorpusMetadata.from_resource(corpus).sentence_count
    for sentence in reporter.track(
        sentences, f"Extracting roles from {corpus.name}", sentence_count
    ):
        yield from DependencyParse(sentence, corpus.language).extract_mentions(linking)


def _read_parsed_sentences(store: Store, resource: Resource) -> Iterator[CorpusSentence]:
    corpus = load_corpus(store, resource)
    texts = read_sentence_texts(store, resource, range(len(corpus.lengths)))
    for text, (start, stop) in zip(texts, pairwise(corpus.starts.tolist()), strict=True):
        type_ids = corpus.tokens[start:stop].tolist()
        relation_ids = corpus.relations[start:stop].tolist()
        yield CorpusSentence(
            document="",
            text=text,
            tokens=[corpus.types[type_id] for type_id in type_ids],
            heads=corpus.head_numbers[start:stop].tolist(),
            relations=[corpus.relation_names[relation_id] for relation_id in relation_ids],
        )


def _import_mentions(
    store: Store,
    reporter: Reporter,
    spec: ResourceSpec,
    *,
    mentions: Iterable[Mention],
    location: Path | str,
    replace: bool = False,
) -> Imported:
    """Store `mentions` as the resource `spec`. If there are none, the error names `location`."""

    @pause_garbage_collection()
    def insert_rows(stage: StagedImport, resource_id: int) -> None:
        if not insert_mentions(stage, resource_id, spec.language, mentions):
            problem = "it holds no verb with a common noun in one of its roles"
            raise InputError.from_location(location, problem)

    return import_resource(store, reporter, spec, insert_rows, replace)


def derive_parsed_exemplars(stage: StagedImport, parses: Resource, reporter: Reporter) -> bool:
    """Extract the exemplars of `parses` again. Return False if its corpus has been removed."""
    for corpus in list_resources(stage.store, ResourceKind.CORPUS):
        if (corpus.checksum, corpus.language) == (parses.checksum, parses.language):
            mentions = _extract_corpus_mentions(stage.store, reporter, corpus)
            insert_mentions(stage, parses.id, parses.language, mentions)
            return True
    return False


def derive_annotated_exemplars(stage: StagedImport, release: Resource, reporter: Reporter) -> bool:
    """Derive the exemplars of the stored `release` from its fillers again, and return True."""
    insert_framenet_exemplars(stage, release.id, release.language)
    return True
