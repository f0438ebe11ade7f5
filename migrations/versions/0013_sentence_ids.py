"""Ids of corpus sentences, and the provenance of curators' examples."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

CORPUS_SENTENCES_VIEW = """
    SELECT r.name AS resource, s.document, s.position, s.text AS sentence,
        r.name || ':' || CAST(s.position AS TEXT) AS sentence_id
    FROM corpus_sentence s
    JOIN resource r ON r.id = s.resource_id
    WHERE r.name IS NOT NULL"""

ANNOTATION_ORIGINS_VIEW = """
    SELECT a.resource, a.source_id AS annotation_id, a.frame, a.lu, a.text AS sentence,
        e.origin, e.run, e.corpus, e.document
    FROM added_annotation a JOIN example e ON e.id = a.id"""


def upgrade() -> None:
    op.add_column("example", sa.Column("origin", TEXT, nullable=False, server_default="typed"))
    for name in ("run", "corpus", "document"):
        op.add_column("example", sa.Column(name, TEXT, nullable=True))
    op.execute(f"CREATE VIEW annotation_origins AS {ANNOTATION_ORIGINS_VIEW}")
    if op.get_context().dialect.name == "sqlite":
        op.execute("DROP VIEW corpus_sentences")
        op.execute(f"CREATE VIEW corpus_sentences AS {CORPUS_SENTENCES_VIEW}")
    else:
        # Replacing keeps the view's grants.
        op.execute(f"CREATE OR REPLACE VIEW corpus_sentences AS {CORPUS_SENTENCES_VIEW}")
