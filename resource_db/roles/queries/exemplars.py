"""Reading the inputs of role scoring: mentions, thesaurus entries and fillers."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, exists, func, select

from ...db.batches import batch_parameters
from ...db.engine import Store
from ...db.records import Resource, ResourceKind
from ...db.tables.exemplars import mention_pack
from ...db.tables.framenet import annotation, filler, frame, lexical_unit
from ...db.tables.resources import lemma
from ...db.tables.thesauri import thesaurus_word
from ...db.views import added_head
from ...framenet.overlay.edit_log import read_element_renames
from ...framenet.records import PROBLEM_STATUS
from ...ml.arrays import Float64Array
from ...text.words import UNSPECIFIED_POS
from ..exemplar_matrix import MENTION_DTYPE, MentionBatch
from ..records import Mention


class FillerCount(NamedTuple):
    """The frequency of a head word in an FE of an LU, in one grammatical function."""

    frame: str
    lemma: str
    pos: str
    fe: str
    gf: str | None
    role: str | None
    head: str
    frequency: int


def load_mention_batches(store: Store, source: Resource) -> list[MentionBatch]:
    """Return the stored mentions of `source`, in insertion order."""
    pack = mention_pack.c
    query = select(pack.verbs, pack.nouns, pack.mentions).where(pack.resource_id == source.id)
    return [
        MentionBatch(verbs.split("\n"), nouns.split("\n"), np.frombuffer(mentions, MENTION_DTYPE))
        for verbs, nouns, mentions in store.fetch_rows(query.order_by(pack.part))
    ]


def load_added_mentions(store: Store, source: Resource) -> tuple[Mention, ...]:
    """Return the mentions in the curators' examples of `source`, if it is a FrameNet."""
    if source.kind != ResourceKind.FRAMENET:
        return ()
    added = added_head.c
    query = (
        select(added.lemma, added.role, added.head, added.text, added.fe)
        .where(added.resource_id == source.id, added.role.is_not(None))
        .order_by(added.id, added.position)
    )
    rows = store.fetch_rows(query)
    return tuple(
        Mention(verb=verb, role=role, noun=noun, sentence=text, fe=fe)
        for verb, role, noun, text, fe in rows
    )


def load_added_fillers(store: Store, release: Resource) -> tuple[FillerCount, ...]:
    """Return each filler with a head in the curators' examples of `release`."""
    added = added_head.c
    query = (
        select(added.frame, added.lemma, added.pos, added.fe, added.gf, added.role, added.head)
        .where(added.resource_id == release.id)
        .order_by(added.id, added.position)
    )
    return tuple(FillerCount(**row._asdict(), frequency=1) for row in store.fetch_rows(query))


def read_thesaurus_words(
    store: Store, thesaurus: Resource, pos: str
) -> list[tuple[str, int, bool]]:
    """Return the form, lemma id and has-entry flag of each word of `pos` in `thesaurus`.

    Words without a part of speech are included, and come first.
    """
    entry = thesaurus_word.c
    query = (
        select(lemma.c.form, lemma.c.id, func.length(entry.neighbor_ids) > 0)
        .select_from(thesaurus_word.join(lemma))
        .where(entry.resource_id == thesaurus.id)
    )
    return [
        tuple(row)
        for stored_pos in (UNSPECIFIED_POS, pos)
        for row in store.fetch_rows(query.where(lemma.c.pos == stored_pos))
    ]


def read_thesaurus_entries(
    store: Store, thesaurus: Resource, lemma_ids: Sequence[int]
) -> Iterator[tuple[int, NDArray[np.int32], Float64Array]]:
    """Yield each of `lemma_ids` with its neighbors' ids and similarities in `thesaurus`."""
    entry = thesaurus_word.c
    query = select(entry.lemma_id, entry.neighbor_ids, entry.similarities)
    query = query.where(entry.resource_id == thesaurus.id)
    for batch in batch_parameters(lemma_ids):
        rows = store.fetch_rows(query.where(entry.lemma_id.in_(batch)))
        for lemma_id, neighbor_ids, similarities in rows:
            yield lemma_id, np.frombuffer(neighbor_ids, "<i4"), np.frombuffer(similarities, "<f8")


def count_fillers(
    store: Store, framenet: Resource, frames: Collection[str] | None = None
) -> list[FillerCount]:
    """Count the headed fillers of `frames` in `framenet`, or else all fillers that have a role."""
    keys = [
        frame.c.name,
        lemma.c.form,
        lemma.c.pos,
        filler.c.fe,
        filler.c.gf,
        filler.c.role,
        filler.c.head,
    ]
    units = frame.join(lexical_unit).join(lemma)
    query = (
        select(*keys, func.count())
        .select_from(units.join(annotation, annotation.c.unit_id == lexical_unit.c.id).join(filler))
        .where(frame.c.resource_id == framenet.id, lexical_unit.c.status != PROBLEM_STATUS)
        .where(filler.c.head.is_not(None))
        .where(filler.c.role.is_not(None) if frames is None else frame.c.name.in_(frames))
        .group_by(*keys)
        .order_by(*(key.nulls_first() for key in keys))
    )
    added = [
        count
        for count in load_added_fillers(store, framenet)
        if (count.role is not None if frames is None else count.frame in frames)
    ]
    renames = read_element_renames(store, framenet)
    counts = [
        count._replace(fe=renames[count.frame].get(count.fe, count.fe))
        if count.frame in renames
        else count
        for count in map(FillerCount._make, store.fetch_rows(query))
    ]
    return counts + added


def count_transitive_uses(store: Store, release: Resource, verb: str) -> tuple[int, int]:
    """Return how many annotations of `verb` are transitive or passive, and how many there are.

    Only annotations with grammatical functions count.
    """

    def has_filler(condition: ColumnElement[bool]) -> ColumnElement[bool]:
        return exists().where(filler.c.annotation_id == annotation.c.id, condition)

    has_complement = has_filler((filler.c.gf == "Obj") | (filler.c.pt == "Sfin"))
    is_passive = has_filler(filler.c.gf == "Ext") & has_filler(filler.c.null_instantiation == "CNI")
    query = (
        select(func.count().filter(has_complement | is_passive), func.count())
        .select_from(annotation.join(lexical_unit).join(lemma))
        .where(lexical_unit.c.resource_id == release.id, lemma.c.form == verb, lemma.c.pos == "v")
        .where(has_filler(filler.c.gf.is_not(None)))
    )
    transitive_count, annotation_count = store.fetch_rows(query)[0]
    return transitive_count, annotation_count
