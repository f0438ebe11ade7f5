"""Loading, listing and exporting the pooled exemplar memory."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path

import numpy as np

from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import (
    find_resource,
    get_cache_key,
    get_resource,
    list_resources,
    require_resource,
)
from ..errors import NotFoundError, UsageError
from ..files.paths import resolve_output_format
from ..files.streams import write_atomically
from ..files.table_writer import save_records
from ..framenet.queries.frames import list_element_names, resolve_frame_name
from ..framenet.records import ROLES
from ..messages import Command, Option, Remedy
from ..ml.arrays import Int64Array, concatenate_ranges
from .exemplar_matrix import (
    MENTION_DTYPE,
    NO_FINGERPRINT,
    ExemplarMatrix,
    MentionBatch,
    pack_mentions,
    pool_mentions,
)
from .metadata import ExemplarSourceMetadata, PropBankMetadata, RoleOrigin
from .queries.exemplars import (
    count_fillers,
    load_added_fillers,
    load_added_mentions,
    load_mention_batches,
)
from .records import Exemplar, VerbLinking, parse_lemma, parse_role

PAIR_BATCH_SIZE = 20_000
TIMBL_FORMATS = ("timbl", "train", "data")
TABLE_FORMATS = ("csv", "tsv", "json", "xlsx")
EXPORT_COLUMNS = ["verb", "role", "noun", "count", "sources"]


def list_exemplar_sources(store: Store, language: str | None = None) -> list[Resource]:
    """Return the resources of `language` that hold exemplars, by precedence for shared fillers.

    The selected FrameNet comes first, then other annotated sources, and then parsed ones.
    """
    framenet = find_resource(store, ResourceKind.FRAMENET, language=language)

    def has_exemplars(resource: Resource) -> bool:
        stored_count = ExemplarSourceMetadata.from_resource(resource).exemplar_count
        return bool(stored_count or load_added_mentions(store, resource))

    def get_precedence(source: Resource) -> tuple[bool, bool]:
        role_origin = ExemplarSourceMetadata.from_resource(source).role_origin
        return source != framenet, role_origin == RoleOrigin.DEPENDENCIES

    sources = [
        resource
        for resource in list_resources(store)
        if (language is None or resource.has_language(language)) and has_exemplars(resource)
    ]
    return sorted(sources, key=get_precedence)


def load_memory(
    store: Store,
    language: str | None = None,
    sources: Sequence[str] = (),
    weights: Mapping[str, float] | None = None,
) -> ExemplarMatrix:
    """Pool the resources named in `sources`, or else all sources of `language`.

    `language` defaults to that of the first source. `weights` multiplies counts, by source name.
    """
    weighted_sources = _select_sources(store, language, sources, weights or {})
    resources = [resource for resource, _ in weighted_sources]
    source_weights = tuple(weight for _, weight in weighted_sources)
    added_mentions = tuple(load_added_mentions(store, resource) for resource in resources)

    def build_memory() -> ExemplarMatrix:
        batches = {resource.name: load_mention_batches(store, resource) for resource in resources}
        for resource, mentions in zip(resources, added_mentions, strict=True):
            if mentions:
                batches[resource.name].append(pack_mentions(mentions))
        return pool_mentions(resources[0].language, batches, np.array(source_weights))

    cache_key = ("memory", tuple(map(get_cache_key, resources)), source_weights, added_mentions)
    return store.cache.get_or_compute(cache_key, build_memory)


def _select_sources(
    store: Store, language: str | None, names: Sequence[str], weights: Mapping[str, float]
) -> list[tuple[Resource, float]]:
    """Return the sources to pool, which share one language, with their nonzero weights."""
    available = list_exemplar_sources(store, language)
    weight_by_id = {
        _get_source(store, available, name).id: weight for name, weight in weights.items()
    }
    requested = [_get_source(store, available, name) for name in names]
    if not all(source.has_language(requested[0].language) for source in requested):
        languages = sorted({source.language for source in requested})
        raise UsageError(f"These sources are in different languages: {', '.join(languages)}.")
    if not available:
        raise NotFoundError(
            f"The exemplar memory{f' of language {language!r}' if language else ''} is empty.",
            Remedy(
                t"Run {Command('quickstart')}, or {Command('import')} triples, conllu or propbank."
            ),
        )
    selected = [
        source
        for source in available
        if (source in requested or not requested) and weight_by_id.get(source.id) != 0
    ]
    if not selected:
        raise NotFoundError("The exemplar memory is empty: every source has the weight 0.")
    return [
        (source, weight_by_id.get(source.id, 1.0))
        for source in selected
        if source.has_language(selected[0].language)
    ]


def _get_source(store: Store, available: list[Resource], name: str) -> Resource:
    resource = get_resource(store, name)
    if resource in available:
        return resource
    names = ", ".join(source.name for source in available) or "none"
    raise UsageError(
        f"'{resource.name}' is not among the sources of exemplars, which are: {names}."
    )


def load_frame_memory(store: Store, frame: str, language: str | None) -> ExemplarMatrix:
    """Return a memory whose roles are the elements of `frame`, in the FrameNet of `language`."""
    release = require_resource(store, ResourceKind.FRAMENET, language=language)
    frame_name = resolve_frame_name(store, release, frame)
    general_memory = load_memory(store, release.language)
    added_fillers = load_added_fillers(store, release)
    cache_key = ("frame memory", get_cache_key(release), frame_name, general_memory, added_fillers)
    return store.cache.get_or_compute(
        cache_key,
        lambda: _add_background(_pool_frame_fillers(store, release, frame_name), general_memory),
    )


def _pool_frame_fillers(store: Store, release: Resource, frame: str) -> ExemplarMatrix:
    fillers = count_fillers(store, release, [frame])
    if not fillers:
        raise NotFoundError(f"The frame {frame} has no annotated noun to score its elements by.")
    annotated_elements = {filler.fe for filler in fillers}
    roles = sorted(annotated_elements.union(list_element_names(store, release, frame)))
    rows = [
        (NO_FINGERPRINT, filler.frequency, index, index, roles.index(filler.fe))
        for index, filler in enumerate(fillers)
    ]
    batch = MentionBatch(
        verbs=[filler.lemma for filler in fillers],
        nouns=[filler.head for filler in fillers],
        mentions=np.array(rows, MENTION_DTYPE),
    )
    return pool_mentions(
        release.language, {release.name: [batch]}, source_weights=np.ones(1), roles=roles
    )


def _add_background(memory: ExemplarMatrix, general_memory: ExemplarMatrix) -> ExemplarMatrix:
    """Return `memory` with the nouns of `general_memory` as its background distribution."""
    extended = replace(memory, nouns=sorted(set(memory.nouns + general_memory.nouns)))
    weights = np.zeros(len(extended.nouns))
    weights[extended.find_word_indexes(general_memory.nouns, "n")] = general_memory.noun_weights
    noun_indexes = extended.find_word_indexes(memory.nouns, "n")[memory.noun_indexes]
    return replace(extended, noun_indexes=noun_indexes, background_weights=weights)


def load_verb_linking(store: Store, language: str) -> VerbLinking:
    """Return the verb linking of the selected PropBank of `language`; it is empty without one."""
    propbank = find_resource(store, ResourceKind.PROPBANK, language=language)
    return PropBankMetadata.from_resource(propbank).verb_linking if propbank else VerbLinking()


def list_attestations(
    memory: ExemplarMatrix, pair_indexes: Int64Array
) -> list[tuple[int, int, int, int]]:
    """Return the sorted (pair, role, source, unweighted count) rows of `pair_indexes`."""
    all_pairs, role_indexes, source_indexes, frequencies = memory.attestations
    starts = np.searchsorted(all_pairs, pair_indexes)
    rows = concatenate_ranges(starts, np.searchsorted(all_pairs, pair_indexes, "right") - starts)
    shape = (len(memory.verb_indexes), len(memory.roles), len(memory.sources))
    keys = np.ravel_multi_index((all_pairs[rows], role_indexes[rows], source_indexes[rows]), shape)
    unique_keys, groups = np.unique(keys, return_inverse=True)
    counts = np.bincount(groups, frequencies[rows]).astype(np.int64)
    pairs, roles, sources = np.unravel_index(unique_keys, shape)
    return list(zip(pairs.tolist(), roles.tolist(), sources.tolist(), counts.tolist(), strict=True))


def list_exemplars(
    memory: ExemplarMatrix,
    verb: str | None = None,
    role: str | None = None,
    noun: str | None = None,
) -> Iterator[Exemplar]:
    """Return the exemplars of `memory` matching `verb`, `role` and `noun`, by descending count."""
    mask = memory.counts > 0
    if role:
        mask &= np.array(ROLES) == parse_role(role)
    if verb:
        mask &= (memory.verb_indexes == _get_word_index(memory, verb, "v"))[:, None]
    if noun:
        mask &= (memory.noun_indexes == _get_word_index(memory, noun, "n"))[:, None]
    pair_indexes, role_indexes = np.nonzero(mask)
    order = np.argsort(-memory.counts[pair_indexes, role_indexes], kind="stable")
    return _generate_exemplars(memory, pair_indexes[order], role_indexes[order])


def _get_word_index(memory: ExemplarMatrix, word: str, pos: str) -> int:
    index_by_lemma = memory.get_word_index(pos)
    if (lemma := parse_lemma(word, pos)) not in index_by_lemma:
        raise NotFoundError.from_suggestions("exemplar of", word, index_by_lemma)
    return index_by_lemma[lemma]


def _generate_exemplars(
    memory: ExemplarMatrix, pair_indexes: Int64Array, role_indexes: Int64Array
) -> Iterator[Exemplar]:
    for start in range(0, len(pair_indexes), PAIR_BATCH_SIZE):
        pairs = pair_indexes[start : start + PAIR_BATCH_SIZE]
        roles = role_indexes[start : start + PAIR_BATCH_SIZE]
        source_counts: dict[tuple[int, int], dict[str, int]] = {}
        for pair, role, source, count in list_attestations(memory, np.unique(pairs)):
            source_counts.setdefault((pair, role), {})[memory.sources[source]] = count
        columns = (pairs, roles, memory.verb_indexes[pairs], memory.noun_indexes[pairs])
        for pair, role, verb, noun in zip(*(column.tolist() for column in columns), strict=True):
            counts = source_counts[pair, role]
            yield Exemplar(
                verb=memory.verbs[verb],
                role=ROLES[role],
                noun=memory.nouns[noun],
                count=sum(counts.values()),
                sources=list(counts),
            )


def export_exemplars(
    memory: ExemplarMatrix, path: Path, output_format: str | None, force: bool
) -> int:
    """Write the exemplars of `memory` to `path`, and return their number.

    `output_format` defaults to the suffix of `path`. `force` overwrites an existing file.
    """
    exemplars = list_exemplars(memory)
    output_format = resolve_output_format(path, output_format)
    if output_format in TIMBL_FORMATS:
        _save_timbl_instances(path, exemplars, force)
    elif output_format in TABLE_FORMATS:
        save_records(path, EXPORT_COLUMNS, exemplars, output_format, force)
    else:
        raise UsageError(
            t"The file suffix or {Option('format')} must be csv, tsv, json, xlsx or timbl,"
            t" got '{output_format}'."
        )
    return int(np.count_nonzero(memory.counts))


def _save_timbl_instances(path: Path, exemplars: Iterable[Exemplar], force: bool) -> None:
    """Write a line `verb noun role` for each occurrence, as `timbl -F Columns` expects."""
    with (
        write_atomically(path, force) as temporary_path,
        temporary_path.open("w", encoding="utf-8", newline="") as stream,
    ):
        for exemplar in exemplars:
            fields = (exemplar.verb, exemplar.noun, exemplar.role)
            line = " ".join(field.replace(" ", "_") for field in fields) + "\n"
            stream.writelines(repeat(line, exemplar.count))
