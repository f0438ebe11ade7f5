"""Storing and loading wordnets, verb classes and bilingual dictionaries."""

import json
from collections.abc import Sequence

import orjson
from sqlalchemy import select

from ..db.engine import Store
from ..db.records import Resource
from ..db.staging import StagedImport
from ..db.tables import wordnets as tables
from ..db.tables.resources import lemma
from ..text.words import Word
from .metadata import DictionaryMetadata, VerbClassMetadata, WordNetMetadata
from .records import ClassMember, Sense, Synset, WordNet

_encode_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def insert_wordnet(stage: StagedImport, resource_id: int, language: str, wordnet: WordNet) -> None:
    """Store the synsets, senses and irregular forms of `wordnet` under `resource_id`."""
    senses = [
        (synset_index, position, sense)
        for synset_index, synset in enumerate(wordnet.synsets)
        for position, sense in enumerate(synset.senses)
    ]
    lemma_ids = stage.get_or_create_lemma_ids(language, (sense.word for _, _, sense in senses))
    synset_rows = (
        (resource_id, index, key, topic, gloss, _encode_json(examples), _encode_json(pointers))
        for index, (key, topic, gloss, examples, pointers, _) in enumerate(wordnet.synsets)
    )
    stage.insert(tables.synset, synset_rows)
    sense_rows = (
        (
            resource_id,
            synset_index,
            position,
            lemma_id,
            sense.spelling,
            sense.key,
            sense.rank,
            sense.tag_count,
        )
        for (synset_index, position, sense), lemma_id in zip(senses, lemma_ids, strict=True)
    )
    stage.insert(tables.sense, sense_rows)
    irregular_rows = (
        (resource_id, word.lemma, word.pos, base) for word, base in wordnet.irregular_forms
    )
    stage.insert(tables.irregular_form, irregular_rows)
    metadata = WordNetMetadata(synset_count=len(wordnet.synsets), word_count=len(set(lemma_ids)))
    stage.update_details(resource_id, **metadata.to_details())


def load_wordnet(store: Store, wordnet: Resource) -> WordNet:
    """Load the whole of the resource `wordnet` into memory."""
    synsets = _load_synsets(store, wordnet)
    sense = tables.sense.c
    query = (
        select(
            sense.synset,
            lemma.c.form,
            lemma.c.pos,
            sense.spelling,
            sense.key,
            sense.rank,
            sense["count"],
        )
        .select_from(tables.sense.join(lemma))
        .where(sense.resource_id == wordnet.id)
        .order_by(sense.synset, sense.position)
    )
    for synset_index, form, pos, spelling, key, rank, count in store.fetch_rows(query):
        synsets[synset_index].senses.append(Sense(Word(form, pos), spelling, key, rank, count))
    return WordNet(synsets, _load_irregular_forms(store, wordnet))


def _load_synsets(store: Store, wordnet: Resource) -> list[Synset]:
    """Return the synsets of `wordnet` with empty lists of senses."""
    synset = tables.synset.c
    query = (
        select(synset.key, synset.topic, synset.gloss, synset.examples, synset.pointers)
        .where(synset.resource_id == wordnet.id)
        .order_by(synset.number)
    )
    rows = store.fetch_rows(query)
    # Parsing one JSON document per column is several times faster than one per row.
    all_examples = orjson.loads(f"[{','.join(examples for _, _, _, examples, _ in rows)}]")
    all_pointers = orjson.loads(f"[{','.join(pointers for _, _, _, _, pointers in rows)}]")
    return [
        Synset(key, topic, gloss, examples, pointers, senses=[])
        for (key, topic, gloss, _, _), examples, pointers in zip(
            rows, all_examples, all_pointers, strict=True
        )
    ]


def _load_irregular_forms(store: Store, wordnet: Resource) -> list[tuple[Word, str]]:
    columns = tables.irregular_form.c
    query = select(columns.form, columns.pos, columns.base).where(columns.resource_id == wordnet.id)
    return sorted((Word(form, pos), base) for form, pos, base in store.fetch_rows(query))


def insert_verb_classes(
    stage: StagedImport, resource_id: int, language: str, members: Sequence[ClassMember]
) -> None:
    """Store the class `members` under `resource_id`."""
    lemma_ids = stage.get_or_create_lemma_ids(language, (member.word for member in members))
    rows = (
        (resource_id, member.class_name, lemma_id, member.sense_key)
        for member, lemma_id in zip(members, lemma_ids, strict=True)
    )
    stage.insert(tables.class_member, rows)
    class_names = {member.class_name for member in members}
    metadata = VerbClassMetadata(class_count=len(class_names), word_count=len(set(lemma_ids)))
    stage.update_details(resource_id, **metadata.to_details())


def load_verb_classes(store: Store, classes: Resource) -> list[ClassMember]:
    """Return the sorted members of the resource `classes`."""
    member = tables.class_member.c
    query = (
        select(member.class_name, lemma.c.form, lemma.c.pos, member.sense_key)
        .select_from(tables.class_member.join(lemma))
        .where(member.resource_id == classes.id)
    )
    return sorted(
        ClassMember(class_name, Word(form, pos), sense_key)
        for class_name, form, pos, sense_key in store.fetch_rows(query)
    )


def insert_translations(
    stage: StagedImport, resource_id: int, language: str, pairs: Sequence[tuple[Word, Word]]
) -> None:
    """Store `pairs` of a word of `language` and its English translation under `resource_id`."""
    lemma_ids = stage.get_or_create_lemma_ids(language, (word for word, _ in pairs))
    english_ids = stage.get_or_create_lemma_ids("en", (word for _, word in pairs))
    rows = (
        (resource_id, lemma_id, english_id)
        for lemma_id, english_id in zip(lemma_ids, english_ids, strict=True)
    )
    stage.insert(tables.translation, rows)
    metadata = DictionaryMetadata(word_count=len(set(lemma_ids)), translation_count=len(pairs))
    stage.update_details(resource_id, **metadata.to_details())


def load_translations(store: Store, dictionary: Resource) -> list[tuple[Word, Word]]:
    """Return the sorted pairs of a word and its English translation in `dictionary`."""
    translation = tables.translation.c
    source = lemma.alias().c
    english = lemma.alias().c
    query = select(source.form, source.pos, english.form, english.pos).where(
        translation.resource_id == dictionary.id,
        translation.lemma_id == source.id,
        translation.english_id == english.id,
    )
    return sorted(
        (Word(form, pos), Word(english_form, english_pos))
        for form, pos, english_form, english_pos in store.fetch_rows(query)
    )
