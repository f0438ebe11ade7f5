"""A FrameNet release. `attributes`, `layers` and the plural columns hold JSON, with source ids."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, UniqueConstraint

from . import (
    define_foreign_key,
    define_id_column,
    define_resource_column,
    define_source_id_column,
    define_text_columns,
    metadata,
)
from . import resources as resources  # defines the tables that foreign keys refer to

semantic_type = Table(
    "semantic_type",
    metadata,
    define_id_column(),
    define_resource_column(),
    define_source_id_column(),
    *define_text_columns("name", "abbrev", "definition", "supertypes"),
)

frame = Table(
    "frame",
    metadata,
    define_id_column(),
    define_resource_column(),
    define_source_id_column(),
    *define_text_columns("name", "folded_name", "definition", "markup"),
    *define_text_columns("core_sets", "semantic_types", "attributes"),
    UniqueConstraint("resource_id", "source_id"),
    UniqueConstraint("resource_id", "folded_name", "name"),
)

frame_element = Table(
    "frame_element",
    metadata,
    define_id_column(),
    define_resource_column(),
    define_source_id_column(),
    define_foreign_key("frame_id", "frame"),
    *define_text_columns("name", "core_type", "definition", "markup"),
    *define_text_columns("semantic_types", "requires", "excludes", "attributes"),
)

relation_type = Table(
    "relation_type",
    metadata,
    define_id_column(),
    define_resource_column(),
    define_source_id_column(),
    *define_text_columns("name", "parent_role", "child_role"),
)

frame_relation = Table(
    "frame_relation",
    metadata,
    define_id_column(),
    define_resource_column(),
    define_source_id_column(),
    define_foreign_key("type_id", "relation_type"),
    define_foreign_key("parent_id", "frame"),
    define_foreign_key("child_id", "frame"),
)

element_relation = Table(
    "element_relation",
    metadata,
    define_id_column(),
    define_resource_column(),
    define_source_id_column(),
    define_foreign_key("relation_id", "frame_relation"),
    define_foreign_key("parent_id", "frame_element"),
    define_foreign_key("child_id", "frame_element"),
)

lexical_unit = Table(
    "lexical_unit",
    metadata,
    define_id_column(),
    define_resource_column(),
    define_source_id_column(),
    define_foreign_key("frame_id", "frame"),
    define_foreign_key("lemma_id", "lemma"),
    *define_text_columns("name", "source_pos", "status", "definition"),
    *define_text_columns("lexemes", "semantic_types", "attributes", "sentence_count"),
    UniqueConstraint("resource_id", "source_id"),
)

document = Table(
    "document",
    metadata,
    define_id_column(),
    define_resource_column(),
    *define_text_columns("name", "corpus", "attributes"),
)

# In reading order: full texts first, then the LUs' files.
sentence = Table(
    "sentence",
    metadata,
    define_id_column(),
    define_resource_column(),
    define_source_id_column(nullable=True),
    define_foreign_key("document_id", "document", nullable=True),
    *define_text_columns("text", "attributes"),
)

# Every annotation set. Those with a frame are frame annotations; the rest hold a sentence's tags
# or a construction. A full text can name an LU that its frame lacks: `lu` without `unit_id`.
annotation = Table(
    "annotation",
    metadata,
    define_id_column(),
    Column("resource_id", Integer, nullable=False),
    define_source_id_column(nullable=True),
    define_foreign_key("sentence_id", "sentence"),
    define_foreign_key("frame_id", "frame", nullable=True),
    define_foreign_key("unit_id", "lexical_unit", nullable=True),
    *define_text_columns("lu", "subcorpus", nullable=True),
    Column("in_document", Boolean, nullable=False),
    *define_text_columns("status", "attributes", "layers"),
)

# An annotation's FE labels again, as rows that can be queried.
filler = Table(
    "filler",
    metadata,
    Column("annotation_id", Integer, ForeignKey("annotation.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("resource_id", Integer, nullable=False),
    *define_text_columns("fe"),
    Column("rank", Integer, nullable=False),
    Column("start", Integer),
    Column("stop", Integer),
    *define_text_columns("gf", "pt", "null_instantiation", "head", "role", nullable=True),
    sqlite_with_rowid=False,
)
