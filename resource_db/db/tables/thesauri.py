"""Thesauri: each word's nearest neighbours."""

from sqlalchemy import Column, Double, Integer, LargeBinary, PrimaryKeyConstraint, Table

from . import (
    define_foreign_key,
    define_resource_column,
    define_text_columns,
    metadata,
)
from . import resources as resources  # defines the tables that foreign keys refer to

# Every word of a thesaurus, as its source spells it. The blobs repeat its `neighbor` rows as
# little-endian int32 lemma ids and float64s, which models load some fifty times faster.
thesaurus_word = Table(
    "thesaurus_word",
    metadata,
    define_resource_column(),
    define_foreign_key("lemma_id", "lemma"),
    *define_text_columns("spelling"),
    Column("neighbor_ids", LargeBinary, nullable=False),
    Column("similarities", LargeBinary, nullable=False),
    PrimaryKeyConstraint("resource_id", "lemma_id"),
)

# No foreign keys: checking ten million rows would cost several times the whole import, and
# `thesaurus_word` already holds each lemma in place.
neighbor = Table(
    "neighbor",
    metadata,
    Column("resource_id", Integer, primary_key=True),
    Column("lemma_id", Integer, primary_key=True),
    Column("rank", Integer, primary_key=True),
    Column("neighbor_id", Integer, nullable=False),
    Column("similarity", Double, nullable=False),
    sqlite_with_rowid=False,
)
