"""Resources, and the lemmas that join them."""

from sqlalchemy import Boolean, Column, Integer, Table, UniqueConstraint

from . import TEXT, define_id_column, define_text_columns, metadata

resource = Table(
    "resource",
    metadata,
    define_id_column(),
    # Without a name a resource is hidden: it is being loaded or removed.
    Column("name", TEXT, unique=True),
    *define_text_columns("kind", "language", "version", "licence", "checksum", "details"),
    Column("is_default", Boolean, nullable=False),
    # During an import: the largest earlier lemma id. A rollback deletes the lemmas after it.
    Column("last_lemma_id", Integer),
)

lemma = Table(
    "lemma",
    metadata,
    define_id_column(),
    *define_text_columns("language", "form", "pos"),
    # PostgreSQL's b-tree cannot hold a long form, so there migration 0010 indexes its hash.
    UniqueConstraint("form", "pos", "language").ddl_if(dialect="sqlite"),
)

setting = Table(
    "setting", metadata, Column("name", TEXT, primary_key=True), *define_text_columns("value")
)
