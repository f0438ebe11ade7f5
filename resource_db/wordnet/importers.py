"""Importing wordnets, verb classes and bilingual dictionaries."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from ..db.engine import Store
from ..db.importing import get_default_name, import_resource
from ..db.records import Imported, Resource, ResourceKind, ResourceSpec
from ..db.staging import StagedImport
from ..errors import InputError, UsageError
from ..files.archives import open_resource_directory
from ..files.streams import compute_checksum, report_encoding
from ..files.table_reader import read_table
from ..messages import Option
from ..parallel import pause_garbage_collection
from ..progress import Reporter
from ..text.words import Word, parse_word
from .formats.princeton import (
    OMW_FILE_PATTERN,
    WORDNET_FILE_PATTERN,
    list_wordnet_files,
    read_omw,
    read_omw_licence,
    read_wordnet,
    read_wordnet_licence,
)
from .formats.verb_classes import CLASS_FILE_PATTERN, read_class_members
from .queries import insert_translations, insert_verb_classes, insert_wordnet, load_wordnet
from .records import LEXICAL_GAP_MARKERS, WordNet


def import_wordnet(
    store: Store, reporter: Reporter, path: Path, name: str | None, language: str | None
) -> Imported:
    """Import the Princeton WordNet or the OMW table at `path` as the resource `name`.

    `language` is required for an OMW table, and defaults to English otherwise.
    """
    omw_files = [path] if path.suffix.lower() == ".tab" else sorted(path.glob(OMW_FILE_PATTERN))
    if len(omw_files) > 1:
        names = ", ".join(file.name for file in omw_files)
        raise InputError.from_location(
            path, f"it holds more than one wordnet ({names}); name the one to read"
        )
    read_function: Callable[[Path], WordNet]
    with ExitStack() as stack, pause_garbage_collection():
        if omw_files:
            if not language:
                raise UsageError(
                    t"Say which language {path.name} is in, with {Option('language')}."
                )
            root = omw_files[0]
            read_function = read_omw
            files = omw_files
            version = ""
            licence = read_omw_licence(root)
        else:
            root = stack.enter_context(
                open_resource_directory(path, WORDNET_FILE_PATTERN, "a wordnet")
            )
            read_function = read_wordnet
            files = list_wordnet_files(root)
            version, licence = read_wordnet_licence(root)
        for file in files:
            report_encoding(file, reporter)
        spec = ResourceSpec(
            name=name or get_default_name(path),
            kind=ResourceKind.WORDNET,
            language=language or "en",
            checksum=compute_checksum(files),
            version=version,
            licence=licence,
        )

        def insert_rows(stage: StagedImport, resource_id: int) -> None:
            reporter.note("Reading the wordnet.")
            insert_wordnet(stage, resource_id, spec.language, read_function(root))

        return import_resource(store, reporter, spec, insert_rows)


def import_classes(
    store: Store, reporter: Reporter, path: Path, name: str | None, language: str, licence: str = ""
) -> Imported:
    """Import the VerbNet classes or PropBank frame files at `path` as the resource `name`."""
    with open_resource_directory(path, CLASS_FILE_PATTERN, "VerbNet or PropBank's frames") as root:
        files = sorted(root.glob(CLASS_FILE_PATTERN))

        def insert_rows(stage: StagedImport, resource_id: int) -> None:
            tracked_files = reporter.track(files, "Reading verb classes")
            members = {member for file in tracked_files for member in read_class_members(file)}
            insert_verb_classes(stage, resource_id, language, sorted(members))

        spec = ResourceSpec(
            name=name or get_default_name(path),
            kind=ResourceKind.CLASSES,
            language=language,
            checksum=compute_checksum(files),
            licence=licence,
        )
        return import_resource(store, reporter, spec, insert_rows)


def import_dictionary(
    store: Store, reporter: Reporter, path: Path, name: str | None, language: str
) -> Imported:
    """Import the table at `path` of words of `language` and their English translations."""
    aliases = {"word": ["lemma", language], "english": ["en", "translation"]}
    pairs = set()
    for row in read_table(path, ["word", "english"], ["pos"], aliases, reporter).rows:
        word = parse_word(row.parse_word())
        english = parse_word(row.require_text("english"))
        pos = word.pos or english.pos
        pairs.add((Word(word.lemma, pos), Word(english.lemma, english.pos or pos)))
    if not pairs:
        raise InputError.from_location(path, "it has no words")

    def insert_rows(stage: StagedImport, resource_id: int) -> None:
        insert_translations(stage, resource_id, language, sorted(pairs))

    spec = ResourceSpec(
        name=name or get_default_name(path),
        kind=ResourceKind.DICTIONARY,
        language=language,
        checksum=compute_checksum([path]),
    )
    return import_resource(store, reporter, spec, insert_rows)


def remove_lexical_gaps(stage: StagedImport, resource: Resource, reporter: Reporter) -> bool:
    """Rewrite the wordnet `resource` without the gap markers that older imports stored as words."""
    stored = load_wordnet(stage.store, resource)
    senses = (sense for synset in stored.synsets for sense in synset.senses)
    if any(sense.word.lemma in LEXICAL_GAP_MARKERS for sense in senses):
        synsets = []
        for synset in stored.synsets:
            word_senses = [
                sense for sense in synset.senses if sense.word.lemma not in LEXICAL_GAP_MARKERS
            ]
            if word_senses:
                synsets.append(synset._replace(senses=word_senses))
        # Markers occur only in OMW's tables, which have no pointers to renumber.
        insert_wordnet(stage, resource.id, resource.language, WordNet(synsets))
    return True
