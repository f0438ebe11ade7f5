"""Deriving the heads and roles of the fillers in curators' examples."""

import json
from collections import defaultdict

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from ...db.records import Resource
from ...db.tables.decisions import curated_frame, example, example_filler, item
from ...db.tables.exemplars import example_head
from ...text.heads import guess_tokens
from ...text.words import is_english
from ..filler_extraction import derive_heads_and_roles
from ..spans import FrameAnnotation, Span

_EXAMPLES = example.join(item, item.c.id == example.c.item_id).join(
    curated_frame, curated_frame.c.id == item.c.frame_id
)


def derive_example_heads(
    connection: Connection, release: Resource, example_id: int | None = None
) -> bool:
    """Store the heads of `example_id`, or of all in `release`'s lexicon. Return if any changed."""
    if not is_english(release.language):
        return False
    is_selected = curated_frame.c.lexicon == release.lexicon
    if example_id is not None:
        is_selected &= example.c.id == example_id
    selected_ids = select(example.c.id).select_from(_EXAMPLES).where(is_selected)
    is_replaced = example_head.c.example_id.in_(selected_ids)
    old_rows = set(map(tuple, connection.execute(select(example_head).where(is_replaced))))
    new_rows = _compute_rows(connection, is_selected)
    if set(new_rows) == old_rows:
        return False
    connection.execute(delete(example_head).where(is_replaced))
    if new_rows:
        values = [
            {"example_id": owner_id, "position": position, "head": head, "role": role}
            for owner_id, position, head, role in new_rows
        ]
        connection.execute(insert(example_head), values)
    return True


def _compute_rows(
    connection: Connection, is_selected: ColumnElement[bool]
) -> list[tuple[int, int, str, str | None]]:
    """Return (example_id, position, head, role) for each filler that has a head."""
    query = (
        select(example.c.text, example.c.target, item.c.pos, example_filler)
        .select_from(_EXAMPLES.join(example_filler, example_filler.c.example_id == example.c.id))
        .where(is_selected)
        .order_by(example_filler.c.example_id, example_filler.c.position)
    )
    labels_by_example = defaultdict(list)
    for label in connection.execute(query):
        labels_by_example[label.example_id].append(label)
    rows = []
    for example_id, labels in labels_by_example.items():
        fillers = [
            Span(
                fe=label.fe,
                start=label.start,
                stop=label.stop,
                text=None,
                gf=label.gf,
                pt=label.pt,
                null_instantiation=label.null_instantiation,
            )
            for label in labels
        ]
        first_label = labels[0]
        target = [(start, stop) for start, stop in json.loads(first_label.target)]
        heads = derive_heads_and_roles(
            FrameAnnotation(first_label.text, target, fillers),
            tokens=guess_tokens(first_label.text),
            is_verb=first_label.pos == "v",
        )
        for label, (head, role) in zip(labels, heads, strict=True):
            if head:
                rows.append((example_id, label.position, head, role))
    return rows
