"""Training runs, each a resource of the kind `model`, and what they propose.

Frames and words are text, as in the decision log: a run outlives the resources that it read.
"""

from sqlalchemy import Boolean, Column, Double, Integer, PrimaryKeyConstraint, Table

from . import (
    define_resource_column,
    define_text_columns,
    metadata,
)
from . import resources as resources  # defines the tables that foreign keys refer to

# LightGBM's own text format.
booster = Table(
    "booster",
    metadata,
    define_resource_column(),
    *define_text_columns("name", "trees"),
    PrimaryKeyConstraint("resource_id", "name"),
)

# Each frame's list, best first by `rank`, which follows `score`. Decisions are not applied.
candidate = Table(
    "candidate",
    metadata,
    define_resource_column(),
    *define_text_columns("lexicon", "frame"),
    Column("rank", Integer, nullable=False),
    *define_text_columns("lemma", "pos"),
    Column("probability", Double, nullable=False),
    Column("score", Double, nullable=False),
    Column("frequency", Integer, nullable=False),
    Column("is_new", Boolean, nullable=False),
    PrimaryKeyConstraint("resource_id", "frame", "rank"),
    sqlite_with_rowid=False,
)

# Each word's likeliest frames with their evidence, and its closest relatives, as JSON.
assessment = Table(
    "assessment",
    metadata,
    define_resource_column(),
    *define_text_columns("lemma", "pos"),
    Column("frequency", Integer, nullable=False),
    Column("weight", Double, nullable=False),
    *define_text_columns("fits", "relatives"),
    PrimaryKeyConstraint("resource_id", "lemma", "pos"),
)
