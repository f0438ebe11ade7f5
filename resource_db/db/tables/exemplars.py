"""The exemplar memory: how often a noun filled a role of a verb."""

from sqlalchemy import (
    BigInteger,
    CheckConstraint,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    PrimaryKeyConstraint,
    Table,
)

from . import decisions as decisions
from . import (
    define_foreign_key,
    define_resource_column,
    define_text_columns,
    metadata,
)
from . import resources as resources  # defines the tables that foreign keys refer to

exemplar = Table(
    "exemplar",
    metadata,
    define_resource_column(),
    define_foreign_key("verb_id", "lemma"),
    *define_text_columns("role"),
    define_foreign_key("noun_id", "lemma"),
    Column("count", BigInteger, nullable=False),
    # In a FrameNet: the FE that the noun most often fills there.
    *define_text_columns("fe", nullable=True),
    PrimaryKeyConstraint("resource_id", "verb_id", "role", "noun_id"),
    CheckConstraint("count > 0", name="count"),
    CheckConstraint("role IN ('A0', 'A1', 'A2', 'AM-MNR', 'AM-LOC')", name="role"),
    sqlite_with_rowid=False,
)

# A source's exemplars again, as individual mentions (see `MentionBatch`; one word per
# line). Models load these in milliseconds, and can tell which fillers two sources share.
mention_pack = Table(
    "mention_pack",
    metadata,
    define_resource_column(),
    Column("part", Integer, nullable=False),
    *define_text_columns("verbs", "nouns"),
    Column("mentions", LargeBinary, nullable=False),
    PrimaryKeyConstraint("resource_id", "part"),
)

# The head and role of each filler of a curator's example that has a head.
example_head = Table(
    "example_head",
    metadata,
    Column("example_id", Integer, ForeignKey("example.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    *define_text_columns("head"),
    *define_text_columns("role", nullable=True),
)

# Cached language model scores of a noun in a role of a verb.
judgement = Table(
    "judgement",
    metadata,
    define_resource_column(),
    *define_text_columns("verb", "noun", "role"),
    Column("likelihood", Double, nullable=False),
    Column("assent", Double, nullable=False),
    PrimaryKeyConstraint("resource_id", "verb", "noun", "role"),
    sqlite_with_rowid=False,
)
