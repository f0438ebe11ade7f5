"""Keeping the provenance of a curator's example when it is edited or moved."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select

from ...db import views
from ...db.engine import Store
from ...db.records import Resource
from ...db.tables.decisions import example
from ...text.words import Word
from ..entries import get_sense_label
from ..spans import Offsets
from .log_reader import read_examples
from .records import CONFIRMED, CORRECTED, DecisionEvent, Example

type ExampleKey = tuple[str, tuple[Offsets, ...]]


def get_example_key(source: Example) -> ExampleKey:
    """Return the sentence and target of `source`, which identify it among an LU's examples."""
    return source.sentence, tuple(source.target)


def read_saved_examples(
    store: Store, release: Resource, frame: str, word: Word, sense: str
) -> dict[ExampleKey, Example]:
    """Return the curators' current examples of `word` with the label `sense` in `frame`."""
    added = views.added_annotation.c
    query = select(added.id, added.lu).where(
        added.resource_id == release.id,
        added.frame == frame,
        added.lemma == word.lemma,
        added.pos == word.pos,
    )
    with store.read() as connection:
        ids = [row.id for row in connection.execute(query) if get_sense_label(row.lu) == sense]
        rows = read_examples(connection, release, example.c.id.in_(ids)) if ids else []
    return {get_example_key(saved): saved for _, saved in rows}


def inherit_provenance(
    store: Store,
    release: Resource,
    event: DecisionEvent,
    examples: Sequence[Example],
    is_edit: bool,
) -> list[Example]:
    """Give each of `examples` the provenance of its saved version in the LU of `event`.

    With `is_edit`, a confirmed example whose labels differ becomes a corrected one. An example
    that has a suggesting run of its own is returned unchanged.
    """
    if not examples:
        return []
    saved_examples = read_saved_examples(store, release, event.frame, event.word, event.sense)
    results = []
    for new_example in examples:
        provenance = new_example.provenance
        saved = saved_examples.get(get_example_key(new_example))
        if saved and not provenance.run and (saved.provenance.run or not provenance.corpus):
            provenance = saved.provenance
            if is_edit and provenance.origin == CONFIRMED and new_example != saved:
                provenance = replace(provenance, origin=CORRECTED)
        results.append(replace(new_example, provenance=provenance))
    return results
