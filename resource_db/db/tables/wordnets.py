"""Wordnets, classes of verbs, and bilingual word lists."""

from sqlalchemy import Column, Integer, PrimaryKeyConstraint, Table

from . import (
    define_foreign_key,
    define_resource_column,
    define_text_columns,
    metadata,
)
from . import resources as resources  # defines the tables that foreign keys refer to

# `key` is Princeton's offset and part of speech, which wordnets of other languages share.
# `examples` and `pointers` hold JSON: see `wordnet.records.Synset`.
synset = Table(
    "synset",
    metadata,
    define_resource_column(),
    Column("number", Integer, nullable=False),
    *define_text_columns("key", "topic", "gloss", "examples", "pointers"),
    PrimaryKeyConstraint("resource_id", "number"),
)

sense = Table(
    "sense",
    metadata,
    define_resource_column(),
    Column("synset", Integer, nullable=False),
    Column("position", Integer, nullable=False),
    define_foreign_key("lemma_id", "lemma"),
    *define_text_columns("spelling", "key"),
    Column("rank", Integer, nullable=False),
    Column("count", Integer, nullable=False),
    PrimaryKeyConstraint("resource_id", "synset", "position"),
    sqlite_with_rowid=False,
)

irregular_form = Table(
    "irregular_form",
    metadata,
    define_resource_column(),
    *define_text_columns("form", "pos", "base"),
    PrimaryKeyConstraint("resource_id", "form", "pos", "base"),
    sqlite_with_rowid=False,
)

class_member = Table(
    "class_member",
    metadata,
    define_resource_column(),
    *define_text_columns("class_name"),
    define_foreign_key("lemma_id", "lemma"),
    *define_text_columns("sense_key"),
    PrimaryKeyConstraint("resource_id", "class_name", "lemma_id", "sense_key"),
    sqlite_with_rowid=False,
)

translation = Table(
    "translation",
    metadata,
    define_resource_column(),
    define_foreign_key("lemma_id", "lemma"),
    define_foreign_key("english_id", "lemma"),
    PrimaryKeyConstraint("resource_id", "lemma_id", "english_id"),
    sqlite_with_rowid=False,
)
