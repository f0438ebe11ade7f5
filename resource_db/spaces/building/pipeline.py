"""Building and combining spaces, and storing them with their provenance."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...corpora.metadata import CorpusMetadata
from ...corpora.queries import load_corpus
from ...corpora.records import Corpus
from ...db.engine import Store
from ...db.importing import import_resource
from ...db.records import Imported, Resource, ResourceKind, ResourceSpec
from ...db.resources import find_resource, list_resources
from ...db.staging import StagedImport
from ...errors import UsageError
from ...files.cache import compute_digest
from ...files.table_reader import read_words
from ...framenet.queries.frames import list_unit_names
from ...messages import Command, Message, Option, Remedy
from ...parallel import pause_garbage_collection
from ...progress import Reporter
from ...text.pos_tags import get_stop_words
from ...text.tokenization import tokenize
from ...text.words import is_english, normalize, parse_word
from ..importers import store_vectors
from ..loading import load_space
from ..metadata import SpaceMetadata, SpaceMethod, SpaceProvenance
from ..records import ContextType, SpaceConfig
from ..space import Space
from .combination import concatenate_spaces
from .embedding import compute_space


def build_space(
    store: Store,
    reporter: Reporter,
    name: str,
    corpora: Sequence[Resource],
    config: SpaceConfig,
    force: bool = False,
    multiword: bool = True,
) -> Imported:
    """Build the space `name` from `corpora` with `config`, unless it is already stored.

    `force` replaces another space of that name. If `multiword` is true, the FrameNet's multiword
    LUs get vectors too.
    """
    _validate_annotation(corpora, config.contexts)
    language = corpora[0].language
    phrases = list_multiword_lemmas(store, language) if multiword else []
    provenance = SpaceProvenance(
        method=SpaceMethod.BUILT.value,
        config=_serialize_config(config),
        uses_framenet_text=any(
            CorpusMetadata.from_resource(corpus).framenet_checksum is not None for corpus in corpora
        ),
    )

    def create_space() -> Space:
        function_words = () if config.function_words else tuple(get_stop_words(language))
        effective_config = replace(config, stop_words=config.stop_words + function_words)
        with pause_garbage_collection():
            corpus = load_joined_corpus(store, corpora)
            return compute_space(corpus, effective_config, frozenset(phrases), reporter)

    spec = _create_spec(name, provenance, inputs=corpora, phrases=phrases)
    return _store_space(store, reporter, spec, create_space, force=force)


def combine_spaces(
    store: Store,
    reporter: Reporter,
    name: str,
    spaces: Sequence[Resource],
    weights: Sequence[float],
    dims: int | None,
    force: bool = False,
) -> Imported:
    """Combine `spaces` into the space `name` with `dims` dimensions, unless it is already stored.

    `weights` has one positive number per space, or is empty for equal weights. `force` replaces
    another space of that name.
    """
    weights = [float(weight) for weight in weights] or [1.0] * len(spaces)
    if len({space.id for space in spaces}) < max(len(spaces), 2):
        raise UsageError("Name two or more different spaces to combine.")
    if len(weights) != len(spaces) or not all(0 < weight < math.inf for weight in weights):
        raise UsageError(
            f"Expected {len(spaces)} weights above 0, one for each space, got {weights}."
        )
    if len({space.language for space in spaces}) > 1:
        labels = ", ".join(f"{space.name} ({space.language})" for space in spaces)
        raise UsageError(f"The spaces are in different languages: {labels}.")
    provenance = SpaceProvenance(
        method=SpaceMethod.COMBINED.value,
        config={"weights": weights, "dims": dims},
        uses_framenet_text=any(
            SpaceMetadata.from_resource(space).uses_framenet_text for space in spaces
        ),
    )

    def create_space() -> Space:
        return concatenate_spaces([load_space(store, space) for space in spaces], weights, dims)

    spec = _create_spec(name, provenance, inputs=spaces, phrases=[])
    return _store_space(store, reporter, spec, create_space, force=force)


def load_joined_corpus(store: Store, corpora: Sequence[Resource]) -> Corpus:
    """Load `corpora` and concatenate them."""
    with pause_garbage_collection():
        return Corpus.concatenate([load_corpus(store, corpus) for corpus in corpora])


def list_multiword_lemmas(store: Store, language: str) -> list[str]:
    """Return the multi-token lemmas, such as `give up`, of the FrameNet in `language`."""
    release = find_resource(store, ResourceKind.FRAMENET, language=language)
    unit_names = list_unit_names(store, release) if release else []
    lemmas = {parse_word(name).lemma for name in unit_names}
    return sorted(lemma for lemma in lemmas if "-" in lemma or len(tokenize(lemma)) > 1)


def read_stop_words(path: Path, reporter: Reporter) -> tuple[str, ...]:
    """Return the distinct normalized words in the file at `path`, sorted."""
    return tuple(sorted(set(map(normalize, read_words(path, reporter)))))


def is_current(space: Resource | None, inputs: Sequence[Resource]) -> bool:
    """Return whether `space` was computed from exactly `inputs`, with their current content."""
    if space is None:
        return False
    return SpaceMetadata.from_resource(space).inputs == _get_content_keys(inputs)


def report_outdated_spaces(store: Store, reporter: Reporter) -> None:
    """Report each space that was built from a corpus whose lemmas have since been corrected."""
    corpora = {corpus.name: corpus for corpus in list_resources(store, ResourceKind.CORPUS)}
    for space in list_resources(store, ResourceKind.SPACE):
        inputs = SpaceMetadata.from_resource(space).inputs or {}
        is_outdated = any(
            content_key.startswith(corpora[name].checksum)
            and content_key != corpora[name].content_key
            for name, content_key in inputs.items()
            if name in corpora
        )
        if is_outdated and is_english(space.language):
            command = (
                Command("quickstart")
                if space.name.startswith("quickstart-")
                else Command("space build", space.name, (Option("force"),))
            )
            reporter.note(
                Message(
                    f"The space '{space.name}' was built from older lemmas.",
                    Remedy(t"Build it again with {command}."),
                )
            )


def check_name_available(store: Store, spec: ResourceSpec, force: bool) -> None:
    """Raise `UsageError` if a different resource has the name of `spec`.

    `force` permits replacing a resource of the same kind. An import has its own check, with a
    different remedy, because there the name is an option rather than an argument.
    """
    for resource in list_resources(store):
        is_conflict = resource.has_name(spec.name) and resource.checksum != spec.checksum
        is_replaceable = resource.kind == spec.kind
        if is_conflict and not (force and is_replaceable):
            alternative = t", or replace it with {Option('force')}" if is_replaceable else t""
            raise UsageError(
                f"Another {resource.kind} is named '{resource.name}'.",
                Remedy(t"Choose another name{alternative}."),
            )


def _validate_annotation(corpora: Sequence[Resource], context_type: ContextType) -> None:
    """Raise `UsageError` unless `corpora` have the parses or tags that `context_type` needs."""
    metadata = {corpus.name: CorpusMetadata.from_resource(corpus) for corpus in corpora}
    unparsed_names = [name for name in metadata if not metadata[name].is_parsed]
    if context_type is ContextType.dependencies and unparsed_names:
        raise UsageError(
            f"Dependency contexts need a parse, which {', '.join(unparsed_names)} lacks.",
            Remedy(
                t"Import CoNLL-U, or import with {Option('parse')};"
                t" for tagged text, use {Option('contexts', 'tagged')}."
            ),
        )
    if context_type is ContextType.tagged and not any(
        metadata[name].is_tagged for name in metadata
    ):
        raise UsageError(
            f"Tagged contexts need tags, which {', '.join(metadata)} lacks.",
            Remedy(t"Import tagged text or CoNLL-U, or import with {Option('parse')}."),
        )


def _serialize_config(config: SpaceConfig) -> dict[str, Any]:
    """Return the stored form of `config`. Its keys and their order are part of the checksum."""
    return {
        "contexts": config.contexts,
        "measure": config.measure,
        "window": config.window,
        "dims": config.dims,
        "min_count": config.min_count,
        "min_context_count": config.min_context_count,
        "max_contexts": config.max_contexts,
        "scaling": config.scaling,
        "function_words": config.function_words,
        "stop_words": config.stop_words,
        "plain": config.plain,
    }


def _get_content_keys(resources: Sequence[Resource]) -> dict[str, str]:
    return {resource.name: resource.content_key for resource in resources}


def _create_spec(
    name: str, provenance: SpaceProvenance, inputs: Sequence[Resource], phrases: list[str]
) -> ResourceSpec:
    """Return the spec of a derived space. The names of `inputs` are not part of its checksum."""
    input_keys = _get_content_keys(inputs)
    checksum = compute_digest(
        name.lower(),
        json.dumps(provenance.to_details()),
        [resource.content_key for resource in inputs],
        phrases,
    )
    return ResourceSpec(
        name=name,
        kind=ResourceKind.SPACE,
        language=inputs[0].language,
        checksum=checksum,
        licence=f"Derived from {', '.join(input_keys)}: see their terms",
        details=replace(provenance, inputs=input_keys).to_details(),
    )


def _store_space(
    store: Store,
    reporter: Reporter,
    spec: ResourceSpec,
    create_space: Callable[[], Space],
    force: bool,
) -> Imported:
    """Store the result of `create_space`, which is not called if `spec` is already stored."""

    def load_rows(stage: StagedImport, resource_id: int) -> None:
        space = create_space()
        with pause_garbage_collection():
            store_vectors(stage, resource_id, spec.language, [(space.vocabulary, space.matrix)])

    check_name_available(store, spec, force)
    return import_resource(store, reporter, spec, load_rows, force)
