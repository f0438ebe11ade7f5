"""Corpora and vector spaces. Every blob is a little-endian array of 32-bit numbers."""

from sqlalchemy import Column, Integer, LargeBinary, PrimaryKeyConstraint, Table

from . import (
    define_foreign_key,
    define_resource_column,
    define_text_columns,
    metadata,
)
from . import resources as resources  # defines the tables that foreign keys refer to

corpus_sentence = Table(
    "corpus_sentence",
    metadata,
    define_resource_column(),
    Column("position", Integer, nullable=False),
    *define_text_columns("document", "text"),
    PrimaryKeyConstraint("resource_id", "position"),
)

# The same sentences as token arrays: see `corpora.records`. The text columns hold JSON.
corpus_block = Table(
    "corpus_block",
    metadata,
    define_resource_column(),
    Column("position", Integer, nullable=False),
    *define_text_columns("types", "relation_names"),
    *(
        Column(name, LargeBinary, nullable=False)
        for name in ("tokens", "lengths", "documents", "origins", "heads", "relations")
    ),
    PrimaryKeyConstraint("resource_id", "position"),
)

# A space's words, commonest first. In an unreduced space `components` holds only those that are
# not zero, and `contexts` their dimensions.
vector = Table(
    "vector",
    metadata,
    define_resource_column(),
    Column("position", Integer, nullable=False),
    define_foreign_key("lemma_id", "lemma"),
    *define_text_columns("spelling"),
    Column("components", LargeBinary, nullable=False),
    Column("contexts", LargeBinary),
    PrimaryKeyConstraint("resource_id", "position"),
)
