"""Looking up a word in a stored thesaurus."""

from sqlalchemy import select

from ...db.engine import Store
from ...db.records import Resource
from ...db.tables.resources import lemma
from ...db.tables.thesauri import neighbor, thesaurus_word
from ...text.words import UNSPECIFIED_POS, Word
from ..records import Neighbor


def get_thesaurus_pos_keys(pos: str) -> list[str]:
    """Return the tags under which a thesaurus may store `pos`, in order of preference.

    Lin's thesaurus stores adverbs as adjectives.
    """
    return [pos, "a", UNSPECIFIED_POS] if pos == "adv" else [pos, UNSPECIFIED_POS]


def read_neighbors(store: Store, thesaurus: Resource, word: Word) -> list[Neighbor]:
    """Return the neighbours of `word` by descending similarity. An empty `word.pos` matches all."""
    head_lemma = lemma.alias()
    neighbor_lemma = lemma.alias()
    lemma_ids = select(lemma.c.id).where(lemma.c.form == word.lemma)
    query = (
        select(head_lemma.c.form, head_lemma.c.pos, neighbor_lemma.c.form)
        .add_columns(neighbor.c.similarity, neighbor.c.rank)
        .where(neighbor.c.resource_id == thesaurus.id, neighbor.c.lemma_id.in_(lemma_ids))
        .where(head_lemma.c.id == neighbor.c.lemma_id)
        .where(neighbor_lemma.c.id == neighbor.c.neighbor_id)
        .order_by(neighbor.c.similarity.desc(), head_lemma.c.pos, neighbor.c.rank)
    )
    rows = [Neighbor(*row) for row in store.fetch_rows(query)]
    if not word.pos:
        return rows
    for pos in get_thesaurus_pos_keys(word.pos):
        if matching_rows := [row for row in rows if row.pos == pos]:
            return matching_rows
    return []


def read_headwords(store: Store, thesaurus: Resource) -> list[Word]:
    """Return the sorted words that have neighbours in `thesaurus`."""
    query = (
        select(lemma.c.form, lemma.c.pos)
        .join(thesaurus_word)
        .where(thesaurus_word.c.resource_id == thesaurus.id, thesaurus_word.c.neighbor_ids != b"")
    )
    return sorted(map(Word._make, store.fetch_rows(query)))
