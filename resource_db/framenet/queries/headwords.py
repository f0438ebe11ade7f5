"""Queries for headwords, the lemmas of LUs and of wordnet senses, and their inflected forms."""

from collections.abc import Collection, Iterable, Iterator

from sqlalchemy import exists, select

from ...db import views
from ...db.batches import batch_parameters
from ...db.engine import Store
from ...db.records import Resource
from ...db.tables.framenet import lexical_unit
from ...db.tables.resources import lemma
from ...db.tables.wordnets import sense
from ...text.lemmatizer import lemmatize
from ...text.words import Word

INFLECTED_PARTS_OF_SPEECH = "v", "n", "a"


def find_headwords(store: Store, release: Resource, words: Collection[Word]) -> set[Word]:
    """Return the headwords among `words`. A word without a part of speech matches any."""
    is_headword = exists().where(sense.c.lemma_id == lemma.c.id) | exists().where(
        lexical_unit.c.lemma_id == lemma.c.id, lexical_unit.c.resource_id == release.id
    )
    added = views.added_unit.c
    headwords: set[Word] = set()
    for forms in batch_lemmas(words):
        imported_query = select(lemma.c.form, lemma.c.pos).where(
            lemma.c.language == release.language, lemma.c.form.in_(forms), is_headword
        )
        added_query = select(added.lemma, added.pos).where(
            added.resource_id == release.id, added.lemma.in_(forms)
        )
        headwords.update(map(Word._make, store.fetch_rows(imported_query.union(added_query))))
    query_words = set(words)
    return {word for word in headwords if word in query_words or Word(word.lemma) in query_words}


def find_base_forms(
    store: Store, release: Resource, words: Collection[Word]
) -> dict[Word, list[Word]]:
    """Map each inflected form in `words` to its headwords: `killed` to `kill.v`."""
    lemmas_by_word = {
        word: [
            Word(form, pos)
            for pos in ([word.pos] if word.pos else INFLECTED_PARTS_OF_SPEECH)
            if (form := lemmatize(word.lemma, pos, release.language)) != word.lemma
        ]
        for word in words
    }
    all_lemmas = [base for lemmas in lemmas_by_word.values() for base in lemmas]
    headwords = find_headwords(store, release, all_lemmas)
    return {
        word: base_forms
        for word, lemmas in lemmas_by_word.items()
        if (base_forms := [base for base in lemmas if base in headwords])
    }


def expand_inflected_words(store: Store, release: Resource, words: Collection[Word]) -> list[Word]:
    """Replace each of `words` that is untagged and not a headword by its base forms."""
    untagged = [word for word in words if not word.pos]
    headword_lemmas = {word.lemma for word in find_headwords(store, release, untagged)}
    unknown_words = [word for word in untagged if word.lemma not in headword_lemmas]
    base_forms = find_base_forms(store, release, unknown_words)
    return [base for word in words for base in base_forms.get(word, [word])]


def batch_lemmas(words: Iterable[Word]) -> Iterator[tuple[str, ...]]:
    """Yield the sorted, distinct lemmas of `words` in batches that fit one `IN` list."""
    lemmas = sorted({word.lemma for word in words if "\0" not in word.lemma})
    return batch_parameters(lemmas)
