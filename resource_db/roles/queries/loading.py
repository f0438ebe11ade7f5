"""Storing exemplars."""

from collections import Counter
from collections.abc import Iterable
from itertools import batched

from sqlalchemy import select

from ...db.staging import StagedImport
from ...db.tables.exemplars import exemplar, mention_pack
from ...db.tables.framenet import annotation, filler, lexical_unit, sentence
from ...db.tables.resources import lemma
from ...text.words import Word
from ..exemplar_matrix import pack_mentions
from ..metadata import ExemplarSourceMetadata
from ..records import Mention

MENTION_BATCH_SIZE = 250_000

Triple = tuple[str, str, str]
"""A normalized verb, its role and the noun."""


def insert_mentions(
    stage: StagedImport, resource_id: int, language: str, mentions: Iterable[Mention]
) -> int:
    """Store `mentions` and their aggregated exemplars under `resource_id`.

    Return the number of exemplars.
    """
    counts: Counter[Triple] = Counter()
    element_counts: Counter[tuple[Triple, str]] = Counter()
    # An empty insert makes a replacement clear the old packs, even if there are no mentions.
    stage.insert(mention_pack, [])
    for part, batch in enumerate(batched(mentions, MENTION_BATCH_SIZE, strict=False)):
        verbs, nouns, packed = pack_mentions(batch)
        row = resource_id, part, "\n".join(verbs), "\n".join(nouns), packed.tobytes()
        stage.insert(mention_pack, [row])
        for verb, role, noun, _, frequency, fe in batch:
            counts[verb, role, noun] += frequency
            if fe:
                element_counts[(verb, role, noun), fe] += frequency
    # In ascending order, the last FE of each triple is its most frequent one.
    top_elements = dict(sorted(element_counts, key=lambda key: (element_counts[key], key[1])))
    verb_ids = stage.get_or_create_lemma_ids(language, (Word(verb, "v") for verb, _, _ in counts))
    noun_ids = stage.get_or_create_lemma_ids(language, (Word(noun, "n") for _, _, noun in counts))
    rows = [
        (resource_id, verb_id, triple[1], noun_id, count, top_elements.get(triple))
        for verb_id, noun_id, (triple, count) in zip(
            verb_ids, noun_ids, counts.items(), strict=True
        )
    ]
    stage.insert(exemplar, sorted(rows))
    stage.update_details(
        resource_id, **ExemplarSourceMetadata(exemplar_count=len(rows)).to_details()
    )
    return len(rows)


def insert_framenet_exemplars(stage: StagedImport, resource_id: int, language: str) -> None:
    """Store the exemplars of the FrameNet `resource_id`, whose fillers must already be staged."""
    query = (
        select(
            lemma.c.form, sentence.c.text, filler.c.start, filler.c.role, filler.c.head, filler.c.fe
        )
        .select_from(filler.join(annotation).join(sentence).join(lexical_unit).join(lemma))
        .where(filler.c.resource_id == resource_id, filler.c.role.is_not(None))
        .order_by(filler.c.annotation_id, filler.c.position)
    )
    # A label may be duplicated, and a sentence annotated twice: in a full text and for its LU.
    mentions: dict[tuple[str, str, int], Mention] = {}
    for verb, text, start, role, noun, fe in stage.store.fetch_rows(query):
        mention = Mention(verb=verb, role=role, noun=noun, sentence=text, fe=fe)
        mentions.setdefault((verb, text, start), mention)
    insert_mentions(stage, resource_id, language, mentions.values())
