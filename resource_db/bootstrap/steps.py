"""The steps of `quickstart` after the FrameNet: spaces, exemplars, proposals and the annotator."""

from collections.abc import Sequence
from pathlib import Path

from ..corpora.importers import store_corpus
from ..corpora.metadata import CorpusMetadata
from ..corpora.parsing import require_spacy_model
from ..datasets import fetch_dataset, get_nltk_corpus_path
from ..db.derivations import get_outdated_methods
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import find_resource, list_resources, require_resource, set_default_resource
from ..errors import UsageError
from ..framenet.records import FrameNetMetadata
from ..messages import Message
from ..progress import Reporter
from ..proposals.records import RunMetadata
from ..proposals.runs import describe_staleness, find_stored_run
from ..proposals.training import train_model
from ..roles.importers import import_parses, import_propbank
from ..roles.scorers.language_model import import_language_models
from ..spaces.building.pipeline import build_space, combine_spaces, is_current
from ..spaces.importers import import_vectors
from ..spaces.records import AssociationMeasure, ContextType, SpaceConfig
from ..text.words import is_english
from ..wordnet.importers import import_classes, import_wordnet
from .corpora import (
    FRAMENET_TEXT,
    GLOSSES,
    NLTK_TEXT_CORPORA,
    CorpusSource,
    open_framenet_text,
    open_nltk_text,
    open_wordnet_glosses,
)

PROPBANK_LICENCE = (
    "PropBank 1, distributed with permission; the Penn Treebank sample: non-commercial use"
)
# The directory under `nltk_data/corpora` and the licence, by resource name.
VERB_CLASS_DATASETS = {
    "verbnet3": ("verbnet3", "VerbNet 3, University of Colorado"),
    "propbank-frames": ("propbank/frames", "PropBank 1's frame files, distributed with permission"),
}
WORD_SPACE = "quickstart-words"
GENERAL_SPACE = "quickstart-general"
SYNTAX_SPACE = "quickstart-syntax"
COMBINED_SPACE = "quickstart-combined"
SAMPLE_SPACE = "word2vec_sample"
PRETRAINED_SPACE = "en_core_web_lg"
PARSED_CORPORA = (FRAMENET_TEXT, "brown", "reuters")
COMBINATION_WEIGHTS = {WORD_SPACE: 1.0, SYNTAX_SPACE: 0.5, PRETRAINED_SPACE: 1.0, SAMPLE_SPACE: 1.0}


def set_up_spaces(store: Store, reporter: Reporter, data_directory: Path, full: bool) -> None:
    """Import the corpora in `data_directory`, an unpacked `nltk_data`, and build vector spaces.

    `full` adds a dependency-based space and pretrained vectors. Completed steps are skipped.
    """
    release = require_resource(store, ResourceKind.FRAMENET)
    is_english_release = is_english(release.language)
    parser_path = require_spacy_model(None, "en", reporter) if full and is_english_release else None
    corpora = _import_corpora(
        store, reporter, data_directory=data_directory, release=release, parser_path=parser_path
    )
    _update_space(store, reporter, name=WORD_SPACE, corpora=corpora, config=SpaceConfig())
    if not is_english_release:
        return
    general_corpora = [corpus for corpus in corpora if corpus.name != FRAMENET_TEXT]
    _update_space(
        store,
        reporter,
        name=GENERAL_SPACE,
        corpora=general_corpora,
        config=SpaceConfig(),
        multiword=False,
    )
    sample_path = data_directory / "models" / SAMPLE_SPACE / "pruned.word2vec.txt"
    if sample_path.is_file() and not _find_by_name(store, SAMPLE_SPACE):
        licence = "NLTK's sample of Google News vectors"
        import_vectors(store, reporter, sample_path, SAMPLE_SPACE, "en", licence)
    if full:
        parsed_corpora = [
            corpus for corpus in corpora if CorpusMetadata.from_resource(corpus).is_parsed
        ]
        config = SpaceConfig(ContextType.dependencies, AssociationMeasure.llr)
        _update_space(store, reporter, name=SYNTAX_SPACE, corpora=parsed_corpora, config=config)
        _update_combined_space(store, reporter)


def _find_by_name(store: Store, name: str) -> Resource | None:
    return next((resource for resource in list_resources(store) if resource.name == name), None)


def _import_corpora(
    store: Store,
    reporter: Reporter,
    data_directory: Path,
    release: Resource,
    parser_path: Path | None,
) -> list[Resource]:
    """Import the missing or outdated corpora in `release`'s language, and return them all.

    Those in `PARSED_CORPORA` are parsed with the spaCy model at `parser_path`, if it is given.
    """
    names = [*NLTK_TEXT_CORPORA, GLOSSES] if is_english(release.language) else []
    if FrameNetMetadata.from_resource(release).sentence_count:
        names.append(FRAMENET_TEXT)
    corpora = []
    for name in names:
        corpus = _find_by_name(store, name)
        if corpus and not CorpusMetadata.from_resource(corpus).is_from_quickstart:
            reporter.note(f"Leaving out the corpus '{name}': a resource of your own has its name.")
            continue
        parser = parser_path if name in PARSED_CORPORA else None
        needs_import = not corpus or _is_outdated(corpus, release, needs_parse=bool(parser))
        if needs_import and (source := _open_corpus(store, name, data_directory, release)):
            reporter.note(f"{'Parsing' if parser else 'Importing'} the corpus '{name}'.")
            imported = store_corpus(
                store, reporter, source.spec, source.passages, name, parser, True
            )
            corpus = imported.resource
        if corpus:
            corpora.append(corpus)
    return corpora


def _is_outdated(corpus: Resource, release: Resource, needs_parse: bool) -> bool:
    metadata = CorpusMetadata.from_resource(corpus)
    is_from_other_release = metadata.framenet_checksum not in (None, release.checksum)
    return is_from_other_release or (needs_parse and not metadata.is_parsed)


def _open_corpus(
    store: Store, name: str, data_directory: Path, release: Resource
) -> CorpusSource | None:
    if name == FRAMENET_TEXT:
        return open_framenet_text(store, release)
    if name == GLOSSES:
        return open_wordnet_glosses(data_directory)
    return open_nltk_text(data_directory, name)


def _update_space(
    store: Store,
    reporter: Reporter,
    name: str,
    corpora: Sequence[Resource],
    config: SpaceConfig,
    multiword: bool = True,
) -> None:
    """Build the space `name` from `corpora`, unless it is up to date."""
    if corpora and not is_current(_find_by_name(store, name), corpora):
        reporter.note(f"Building the space '{name}'.")
        try:
            build_space(store, reporter, name, corpora, config, True, multiword)
        except UsageError as error:
            reporter.note(Message(t"There will be no space '{name}'. {error}"))


def _update_combined_space(store: Store, reporter: Reporter) -> None:
    """Combine the built spaces with pretrained vectors, replacing the word space as the default."""
    spaces = {name: _find_by_name(store, name) for name in COMBINATION_WEIGHTS}
    if not spaces[PRETRAINED_SPACE]:
        directory = fetch_dataset(PRETRAINED_SPACE, reporter)
        licence = "Explosion's vectors for spaCy: CC0"
        imported = import_vectors(store, reporter, directory, PRETRAINED_SPACE, "en", licence)
        spaces[PRETRAINED_SPACE] = imported.resource
    components = [space for space in spaces.values() if space]
    if len(components) > 1 and not is_current(_find_by_name(store, COMBINED_SPACE), components):
        reporter.note("Combining the spaces.")
        weights = [COMBINATION_WEIGHTS[name] for name, space in spaces.items() if space]
        combined = combine_spaces(
            store, reporter, COMBINED_SPACE, components, weights, None, force=True
        )
        word_space = spaces[WORD_SPACE]
        if word_space and word_space.is_default:
            set_default_resource(store, combined.resource)


def set_up_roles(store: Store, reporter: Reporter, data_directory: Path, full: bool) -> None:
    """Import PropBank's exemplars from `data_directory`, an unpacked `nltk_data`.

    `full` adds the parsed corpora's exemplars and language models. Completed steps are skipped.
    """
    if not is_english(require_resource(store, ResourceKind.FRAMENET).language):
        return
    propbank = get_nltk_corpus_path(data_directory, "propbank")
    treebank = get_nltk_corpus_path(data_directory, "treebank")
    stored_propbank = find_resource(store, ResourceKind.PROPBANK, language="en")
    is_outdated = (
        stored_propbank
        and stored_propbank.licence == PROPBANK_LICENCE
        and get_outdated_methods(stored_propbank)
    )
    if propbank.exists() and treebank.exists() and (not stored_propbank or is_outdated):
        import_propbank(store, reporter, propbank, treebank, "propbank", "en", PROPBANK_LICENCE)
    if not full:
        return
    imported_checksums = {parses.checksum for parses in list_resources(store, ResourceKind.PARSES)}
    for corpus in list_resources(store, ResourceKind.CORPUS):
        if (
            CorpusMetadata.from_resource(corpus).is_parsed
            and corpus.checksum not in imported_checksums
        ):
            import_parses(store, reporter, corpus, None)
    if not find_resource(store, ResourceKind.LANGUAGE_MODELS):
        import_language_models(store, reporter, None, None)


def set_up_proposals(store: Store, reporter: Reporter, data_directory: Path, full: bool) -> None:
    """Import WordNet and verb classes from `data_directory`, and train the proposal model.

    `full` trains it with a sentence encoder. Completed steps are skipped.
    """
    wordnet = get_nltk_corpus_path(data_directory, "wordnet")
    if wordnet.exists() and not find_resource(store, ResourceKind.WORDNET, language="en"):
        import_wordnet(store, reporter, wordnet, "wordnet", "en")
    existing_names = {resource.name for resource in list_resources(store)}
    for name, (directory, licence) in VERB_CLASS_DATASETS.items():
        if (
            name not in existing_names
            and (path := get_nltk_corpus_path(data_directory, directory)).exists()
        ):
            import_classes(store, reporter, path, name, "en", licence)
    release = require_resource(store, ResourceKind.FRAMENET)
    run = find_stored_run(store, release)
    if (
        not run
        or describe_staleness(store, release, run)
        or (full and not RunMetadata.from_resource(run).encoder)
    ):
        train_model(store, reporter, full or None)


def set_up_annotator(store: Store, reporter: Reporter) -> None:
    """Train or update the annotator, unless the FrameNet has no annotations."""
    from ..annotator.pipeline import NoAnnotationsError, train_annotator

    try:
        train_annotator(store, reporter)
    except NoAnnotationsError as error:
        reporter.note(error.message)
