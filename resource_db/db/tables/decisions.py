"""The decision log and its projections, which each write updates.

No table here references a resource or a lemma, so imports and removals cannot affect them. Each
`source_id` is the id that the record has, or will have, in Berkeley's XML.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    Table,
    UniqueConstraint,
    false,
)

from . import (
    TEXT,
    define_foreign_key,
    define_id_column,
    define_source_id_column,
    define_text_columns,
    metadata,
)

# A frame that has decisions, as it was at the first one. The view `followed_frame` finds it in each
# release. With a definition, it is the team's own.
curated_frame = Table(
    "curated_frame",
    metadata,
    define_id_column(),
    *define_text_columns("lexicon", "name", "folded_name", "created"),
    define_source_id_column(),
    *define_text_columns("definition", nullable=True),
    UniqueConstraint("lexicon", "source_id", "name"),
)

curated_element = Table(
    "curated_element",
    metadata,
    Column("frame_id", Integer, ForeignKey("curated_frame.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    define_source_id_column(),
    *define_text_columns("name", "core_type", "definition"),
)

item = Table(
    "item",
    metadata,
    define_id_column(),
    define_foreign_key("frame_id", "curated_frame"),
    *define_text_columns("lemma", "pos", "sense"),
    define_source_id_column(),
    *define_text_columns("lu"),
    Column("status", TEXT, nullable=False, index=True),
    *define_text_columns("definition"),
    UniqueConstraint("lemma", "pos", "sense", "frame_id"),
    UniqueConstraint("source_id"),
)

# Append-only: triggers refuse an update or a deletion.
decision = Table(
    "decision",
    metadata,
    define_id_column(),
    Column("action", Integer, nullable=False),
    define_foreign_key("frame_id", "curated_frame"),
    define_foreign_key("item_id", "item", nullable=True),
    *define_text_columns("release", "frame", "lu", "verdict", "reason", "definition"),
    # The log has one spelling of each name.
    Column("curator", TEXT, nullable=False, index=True),
    *define_text_columns("decided_at"),
    *define_text_columns("run", nullable=True),
    Column("probability", Double),
    Column("settles", Boolean, nullable=False),
    # The LU's id in the release, if that had it at the time.
    Column("lu_id", BigInteger),
    define_foreign_key("undoes", "decision", nullable=True),
    # Of a frame edit: see `framenet.overlay.frame_edits`.
    *define_text_columns("details", nullable=True),
    # The row's identity in every database. Undo rows and rows from schema 0006 have none.
    Column("uid", TEXT, index=True),
    Column("clears_definition", Boolean, nullable=False, server_default=false()),
)

# The order in which the rows of one word or frame count, which is the same in every database.
# It is apart from `decision` because a merge may move a row to an earlier time.
decision_order = Table(
    "decision_order",
    metadata,
    Column(
        "decision_id", Integer, ForeignKey("decision.id"), primary_key=True, autoincrement=False
    ),
    *define_text_columns("ordered_at"),
)

# Sheet rows that changed nothing when they were loaded, and must not act later.
skipped_sheet_row = Table("skipped_sheet_row", metadata, Column("uid", TEXT, primary_key=True))

# An example is `shown` unless its decision is undone or a later one marks it anew.
example = Table(
    "example",
    metadata,
    define_id_column(),
    define_foreign_key("decision_id", "decision"),
    define_foreign_key("item_id", "item"),
    define_source_id_column(),
    *define_text_columns("text", "target"),
    Column("shown", Boolean, nullable=False),
    # See `framenet.overlay.records.ExampleProvenance`.
    Column("origin", TEXT, nullable=False, server_default="typed"),
    *define_text_columns("run", "corpus", "document", nullable=True),
    UniqueConstraint("source_id"),
)

example_filler = Table(
    "example_filler",
    metadata,
    Column("example_id", Integer, ForeignKey("example.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    *define_text_columns("fe"),
    # The FE's id, by which the label follows it to a new name.
    define_source_id_column(),
    Column("start", Integer),
    Column("stop", Integer),
    *define_text_columns("null_instantiation", "pt", "gf", nullable=True),
)
