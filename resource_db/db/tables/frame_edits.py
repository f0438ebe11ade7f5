"""Projections of the log's edits to frames and to a release's LUs."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, Table

from . import (
    TEXT,
    define_foreign_key,
    define_source_id_column,
    define_text_columns,
    metadata,
)
from . import decisions as decisions  # defines the tables that foreign keys refer to

curated_relation = Table(
    "curated_relation",
    metadata,
    Column("child_id", Integer, ForeignKey("curated_frame.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    *define_text_columns("type"),
    define_foreign_key("parent_id", "curated_frame"),
)

# An LU of a release whose definition a decision replaces.
curated_unit = Table(
    "curated_unit",
    metadata,
    Column("item_id", Integer, ForeignKey("item.id"), primary_key=True, autoincrement=False),
    define_foreign_key("definition_decision_id", "decision"),
)


def _define_frame_key() -> Column[int]:
    return Column(
        "frame_id", Integer, ForeignKey("curated_frame.id"), primary_key=True, autoincrement=False
    )


# `edits` is the JSON of a frame's effective edits, in order. The other columns and tables hold
# what the views need of their result. A null keeps the unedited value.
edited_frame = Table(
    "edited_frame",
    metadata,
    _define_frame_key(),
    *define_text_columns("definition", nullable=True),
    *define_text_columns("edits"),
)

edited_element = Table(
    "edited_element",
    metadata,
    _define_frame_key(),
    Column("source_id", BigInteger, primary_key=True),
    *define_text_columns("name", "core_type", "definition", nullable=True),
    Column("is_added", Boolean, nullable=False),
    Column("is_removed", Boolean, nullable=False),
)

# Every name that an edit gave to an FE, the former ones included.
edited_element_name = Table(
    "edited_element_name",
    metadata,
    _define_frame_key(),
    Column("name", TEXT, primary_key=True),
    define_source_id_column(),
)

# A relation that an edit added or removed. `frame_id` is the child.
edited_relation = Table(
    "edited_relation",
    metadata,
    _define_frame_key(),
    Column("type", TEXT, primary_key=True),
    Column("parent_id", Integer, ForeignKey("curated_frame.id"), primary_key=True, index=True),
    Column("is_removed", Boolean, nullable=False),
)

edited_unit = Table(
    "edited_unit",
    metadata,
    _define_frame_key(),
    Column("lu", TEXT, primary_key=True),
    *define_text_columns("status"),
)
