"""The exemplar memory."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

VIEWS: dict[str, str] = {
    "exemplars": """
        SELECT r.name AS resource, v.form AS verb, e.role, n.form AS noun, e.count, e.fe
        FROM exemplar e
        JOIN lemma v ON v.id = e.verb_id
        JOIN lemma n ON n.id = e.noun_id
        JOIN resource r ON r.id = e.resource_id
        WHERE r.name IS NOT NULL""",
}


def upgrade() -> None:
    _create_tables()
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")


def _create_tables() -> None:
    op.create_table(
        "exemplar",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("verb_id", sa.Integer(), nullable=False),
        sa.Column("role", TEXT, nullable=False),
        sa.Column("noun_id", sa.Integer(), nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.Column("fe", TEXT, nullable=True),
        sa.CheckConstraint(
            "role IN ('A0', 'A1', 'A2', 'AM-MNR', 'AM-LOC')", name="ck_exemplar_role"
        ),
        sa.CheckConstraint("count > 0", name="ck_exemplar_count"),
        sa.ForeignKeyConstraint(["noun_id"], ["lemma.id"], name="fk_exemplar_noun_id"),
        sa.ForeignKeyConstraint(["resource_id"], ["resource.id"], name="fk_exemplar_resource_id"),
        sa.ForeignKeyConstraint(["verb_id"], ["lemma.id"], name="fk_exemplar_verb_id"),
        sa.PrimaryKeyConstraint("resource_id", "verb_id", "role", "noun_id", name="pk_exemplar"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_exemplar_noun_id", "exemplar", ["noun_id"])
    op.create_index("ix_exemplar_verb_id", "exemplar", ["verb_id"])
    op.create_table(
        "judgement",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("verb", TEXT, nullable=False),
        sa.Column("noun", TEXT, nullable=False),
        sa.Column("role", TEXT, nullable=False),
        sa.Column("likelihood", sa.Double(), nullable=False),
        sa.Column("assent", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["resource_id"], ["resource.id"], name="fk_judgement_resource_id"),
        sa.PrimaryKeyConstraint("resource_id", "verb", "noun", "role", name="pk_judgement"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "mention_pack",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("verbs", TEXT, nullable=False),
        sa.Column("nouns", TEXT, nullable=False),
        sa.Column("mentions", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resource.id"], name="fk_mention_pack_resource_id"
        ),
        sa.PrimaryKeyConstraint("resource_id", "part", name="pk_mention_pack"),
    )
