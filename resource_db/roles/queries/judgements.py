"""Reading and writing the cache of language model judgements."""

from collections.abc import Collection, Mapping
from itertools import batched

from sqlalchemy import select
from sqlalchemy.dialects import postgresql, sqlite

from ...db.engine import Store
from ...db.records import Resource
from ...db.tables.exemplars import judgement

PAIR_BATCH_SIZE = 400
"""Small, because a query matches the cross product of a batch's verbs and nouns."""
MAX_KEY_BYTES = 2000
"""A judgement with a longer key is not stored, because PostgreSQL cannot index it."""

type JudgementKey = tuple[str, str, str]
"""A verb, a noun and a role."""
type Judgement = tuple[float, float]
"""The predictor's likelihood and the judge's assent."""


def read_judgements(
    store: Store, models: Resource, keys: Collection[JudgementKey]
) -> dict[JudgementKey, Judgement]:
    """Return the stored judgements by `models` of `keys`, and possibly of other keys."""
    columns = judgement.c
    query = select(columns.verb, columns.noun, columns.role, columns.likelihood, columns.assent)
    pairs = sorted({(verb, noun) for verb, noun, _ in keys})
    judgements = {}
    for batch in batched(pairs, PAIR_BATCH_SIZE, strict=False):
        batch_query = query.where(
            columns.resource_id == models.id,
            columns.verb.in_({verb for verb, _ in batch}),
            columns.noun.in_({noun for _, noun in batch}),
        )
        for verb, noun, role, likelihood, assent in store.fetch_rows(batch_query):
            judgements[verb, noun, role] = (likelihood, assent)
    return judgements


def insert_judgements(
    store: Store, models: Resource, judgements: Mapping[JudgementKey, Judgement]
) -> None:
    """Store the `judgements` of `models`, except those that another process has stored since."""
    rows = [
        {
            "resource_id": models.id,
            "verb": verb,
            "noun": noun,
            "role": role,
            "likelihood": likelihood,
            "assent": assent,
        }
        for (verb, noun, role), (likelihood, assent) in sorted(judgements.items())
        if len(f"{verb}{noun}{role}".encode()) <= MAX_KEY_BYTES
    ]
    if not rows:
        return
    statement = (sqlite.insert if store.is_sqlite else postgresql.insert)(judgement)
    with store.write() as connection:
        connection.execute(statement.on_conflict_do_nothing(), rows)
