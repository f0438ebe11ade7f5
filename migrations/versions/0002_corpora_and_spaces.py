"""Corpora and vector spaces."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

VIEWS: dict[str, str] = {
    "corpus_sentences": """
        SELECT r.name AS resource, s.document, s.position, s.text AS sentence
        FROM corpus_sentence s
        JOIN resource r ON r.id = s.resource_id
        WHERE r.name IS NOT NULL""",
    "vectors": """
        SELECT r.name AS resource, l.form AS lemma, l.pos, v.spelling, v.position,
            v.components, v.contexts
        FROM vector v
        JOIN lemma l ON l.id = v.lemma_id
        JOIN resource r ON r.id = v.resource_id
        WHERE r.name IS NOT NULL""",
}


def upgrade() -> None:
    _create_tables()
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")


def _create_tables() -> None:
    op.create_table(
        "corpus_block",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("types", TEXT, nullable=False),
        sa.Column("relation_names", TEXT, nullable=False),
        sa.Column("tokens", sa.LargeBinary(), nullable=False),
        sa.Column("lengths", sa.LargeBinary(), nullable=False),
        sa.Column("documents", sa.LargeBinary(), nullable=False),
        sa.Column("origins", sa.LargeBinary(), nullable=False),
        sa.Column("heads", sa.LargeBinary(), nullable=False),
        sa.Column("relations", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resource.id"], name="fk_corpus_block_resource_id"
        ),
        sa.PrimaryKeyConstraint("resource_id", "position", name="pk_corpus_block"),
    )
    op.create_table(
        "corpus_sentence",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("document", TEXT, nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resource.id"], name="fk_corpus_sentence_resource_id"
        ),
        sa.PrimaryKeyConstraint("resource_id", "position", name="pk_corpus_sentence"),
    )
    op.create_table(
        "vector",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("lemma_id", sa.Integer(), nullable=False),
        sa.Column("spelling", TEXT, nullable=False),
        sa.Column("components", sa.LargeBinary(), nullable=False),
        sa.Column("contexts", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["lemma_id"], ["lemma.id"], name="fk_vector_lemma_id"),
        sa.ForeignKeyConstraint(["resource_id"], ["resource.id"], name="fk_vector_resource_id"),
        sa.PrimaryKeyConstraint("resource_id", "position", name="pk_vector"),
    )
    op.create_index("ix_vector_lemma_id", "vector", ["lemma_id"])
