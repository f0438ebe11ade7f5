"""Starting a FrameNet of another language on the English frames."""

import hashlib
import json
import re
from dataclasses import astuple, replace
from pathlib import Path

from ..corpora.metadata import CorpusMetadata
from ..curation.decisions import record_decisions
from ..datasets import fetch_dataset
from ..db.engine import Store
from ..db.importing import import_resource
from ..db.records import Resource, ResourceKind, ResourceSpec
from ..db.resources import find_resource, list_resources, require_resource
from ..db.staging import StagedImport
from ..errors import NotFoundError, UsageError
from ..framenet.overlay.log_reader import read_word_statuses
from ..framenet.overlay.records import ACCEPT, Choice
from ..framenet.queries.lexicon import read_expanded_lexicon
from ..framenet.queries.loading import ReleaseLoader
from ..framenet.records import FrameNetMetadata
from ..messages import Command, Message, Option, Remedy
from ..progress import Reporter
from ..proposals.crosslingual.sources import format_missing_sources_hint
from ..proposals.evaluation.language import read_unit_table
from ..proposals.training import train_model
from ..spaces.building.pipeline import build_space, is_current
from ..spaces.metadata import SpaceMetadata
from ..spaces.records import SpaceConfig
from ..text.words import Word, get_base_language
from ..wordnet.importers import import_dictionary, import_wordnet

# Each language's directory in the Open Multilingual Wordnet 1.4, and its code if that differs.
OMW_TABLES = {
    "ar": "arb",
    "bg": "bul",
    "ca": "mcr/cat",
    "da": "dan",
    "el": "ell",
    "es": "mcr/spa",
    "eu": "mcr/eus",
    "fi": "fin",
    "fr": "fra",
    "gl": "mcr/glg",
    "he": "heb",
    "hr": "hrv",
    "id": "msa/ind",
    "is": "isl",
    "it": "ita",
    "ja": "jpn",
    "lt": "slk/lit",
    "ms": "msa/zsm",
    "nb": "nor/nob",
    "nl": "nld",
    "nn": "nor/nno",
    "pl": "pol",
    "pt": "por",
    "ro": "ron",
    "sk": "slk",
    "sl": "slv",
    "sq": "als",
    "sv": "swe",
    "th": "tha",
    "zh": "cow/cmn",
}
_SEMANTIC_KINDS = ResourceKind.WORDNET, ResourceKind.DICTIONARY, ResourceKind.SPACE


def start_language(
    store: Store,
    reporter: Reporter,
    language: str,
    seeds: Path | None,
    omw: bool,
    dictionary: Path | None,
    encoder: str | bool | None,
    curator: str | None,
) -> Resource:
    """Create or extend the FrameNet of `language`, train its model, and return it.

    `seeds` is a table of LUs that `curator` accepts, and `dictionary` a bilingual word list.
    `omw` imports the language's Open Multilingual Wordnet. `encoder` is as for `train_model`.
    Completed steps are skipped, so the call can be repeated with more inputs.
    """
    if not re.fullmatch(r"(?!en\b)[a-z]{2,3}(-[A-Za-z0-9]{2,8})*", language):
        raise UsageError(f"'{language}' is not the code of another language, such as nl or pt-BR.")
    english_release = require_resource(store, ResourceKind.FRAMENET, language="en")
    release = find_resource(store, ResourceKind.FRAMENET, language=language)
    units = read_unit_table(store, reporter, release or english_release, seeds) if seeds else []
    if omw:
        require_resource(store, ResourceKind.WORDNET, language="en")
        import_wordnet(
            store, reporter, fetch_omw_table(language, reporter), f"omw-{language}", language
        )
    if dictionary:
        import_dictionary(store, reporter, dictionary, None, language)
    _prepare_semantic_resources(store, reporter, language)
    release = release or _copy_frames(store, reporter, english_release, language)
    store = store.copy_with_selection(release.name)
    # An existing decision takes precedence over a seed.
    decided_words = {
        (status.frame, Word(status.lemma, status.pos))
        for status in read_word_statuses(store, release)
    }
    new_seeds = dict.fromkeys(
        (unit.frame, unit.name) for unit in units if (unit.frame, unit.word) not in decided_words
    )
    if new_seeds:
        choices = [
            Choice(frame=frame, word=name, verdict=ACCEPT, reason="seed")
            for frame, name in new_seeds
        ]
        record_decisions(store, reporter, choices, curator)
        reporter.note(f"Accepted {len(choices):,} seed LUs.")
    train_model(store, reporter, encoder)
    return release


def _prepare_semantic_resources(store: Store, reporter: Reporter, language: str) -> None:
    """Check that `language` has a source of word meanings, and build a space from its corpora."""
    resources = [resource for resource in list_resources(store) if resource.language == language]
    kinds = {resource.kind for resource in resources}
    corpora = [
        resource
        for resource in resources
        if resource.kind == ResourceKind.CORPUS
        and not CorpusMetadata.from_resource(resource).framenet_checksum
    ]
    if not corpora and kinds.isdisjoint(_SEMANTIC_KINDS):
        raise UsageError(
            f"Nothing tells what the words of '{language}' mean.",
            format_missing_sources_hint(language),
        )
    name = f"words-{language}"
    built_space = next(
        (
            resource
            for resource in resources
            if resource.name == name and SpaceMetadata.from_resource(resource).config is not None
        ),
        None,
    )
    needs_space = built_space or ResourceKind.SPACE not in kinds
    if corpora and needs_space and not is_current(built_space, corpora):
        try:
            build_space(
                store, reporter, name, corpora, SpaceConfig(), bool(built_space), multiword=False
            )
        except UsageError as error:
            reporter.note(Message(t"There will be no space '{name}'. {error}"))


def fetch_omw_table(language: str, reporter: Reporter) -> Path:
    """Download the Open Multilingual Wordnet if needed, and return the table of `language`."""
    if not (table := OMW_TABLES.get(get_base_language(language))):
        import_help = Command("import wordnet", options=(Option("help"),))
        raise NotFoundError(
            f"The Open Multilingual Wordnet has no '{language}', only {', '.join(OMW_TABLES)}.",
            Remedy(t"Give a word list with {Option('dictionary')}, or see {import_help}."),
        )
    directory, _, code = table.partition("/")
    return fetch_dataset("omw-1.4", reporter) / directory / f"wn-data-{code or directory}.tab"


def _copy_frames(
    store: Store, reporter: Reporter, english_release: Resource, language: str
) -> Resource:
    """Import the expanded English frames, FEs and relations, with their ids, as `language`'s."""
    lexicon = read_expanded_lexicon(store, english_release)
    frames = [replace(frame, lexical_units=[]) for frame in lexicon.frames]

    def load_release(stage: StagedImport, resource_id: int) -> None:
        loader = ReleaseLoader(stage, resource_id, language)
        loader.add_frames(frames, lexicon.semantic_types)
        loader.add_relations(lexicon.relation_types, lexicon.relations)
        stage.update_details(resource_id, **loader.counts)

    name = f"framenet-{language}"
    # Values only, so that the checksum does not depend on the names of classes and fields.
    content = [language, list(map(astuple, frames)), list(map(astuple, lexicon.relations))]
    digest = hashlib.sha256(json.dumps(content).encode()).hexdigest()
    licence = english_release.licence and f"Frames from {english_release.licence}"
    spec = ResourceSpec(
        name=name,
        kind=ResourceKind.FRAMENET,
        language=language,
        checksum=digest,
        licence=licence,
        details=FrameNetMetadata(lexicon=name).to_details(),
    )
    return import_resource(store, reporter, spec, load_release).resource
