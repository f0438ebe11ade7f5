"""Heads and roles for the fillers of curators' examples. `framelex upgrade` derives the rows."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

ADDED_HEAD_VIEW = """
    SELECT x.resource_id, x.resource, x.id, x.position, x.frame, x.lemma, x.pos, x.text, x.fe,
        x.gf, h.head, h.role
    FROM added_filler x JOIN example_head h ON h.example_id = x.id AND h.position = x.position"""

REPLACED_VIEWS = {
    "fillers": """
        SELECT r.name AS resource, a.source_id AS annotation_id, f.name AS frame, a.lu, x.fe,
            substr(s.text, x.start + 1, x.stop - x.start) AS text, x.head, x.gf, x.pt,
            x.null_instantiation, x.role, x.rank, x.start, x.stop, 0 AS added
        FROM filler x
        JOIN annotation a ON a.id = x.annotation_id
        JOIN frame f ON f.id = a.frame_id
        JOIN sentence s ON s.id = a.sentence_id
        JOIN resource r ON r.id = f.resource_id
        WHERE r.name IS NOT NULL
            AND coalesce(a.unit_id, 0) NOT IN (SELECT unit_id FROM retracted_unit)
        UNION ALL
        SELECT x.resource, x.source_id, x.frame, x.lu, x.fe,
            substr(x.text, x.start + 1, x.stop - x.start), h.head, x.gf, x.pt,
            x.null_instantiation, h.role, 1, x.start, x.stop, 1
        FROM added_filler x
        LEFT JOIN example_head h ON h.example_id = x.id AND h.position = x.position""",
    "exemplars": """
        SELECT resource, verb, role, noun, CAST(sum(count) AS BIGINT) AS count,
            coalesce(min(release_fe), min(added_fe)) AS fe
        FROM (
            SELECT r.name AS resource, v.form AS verb, e.role, n.form AS noun, e.count,
                e.fe AS release_fe, NULL AS added_fe
            FROM exemplar e
            JOIN lemma v ON v.id = e.verb_id
            JOIN lemma n ON n.id = e.noun_id
            JOIN resource r ON r.id = e.resource_id
            WHERE r.name IS NOT NULL
            UNION ALL
            SELECT resource, lemma, role, head, 1, NULL, fe FROM added_head WHERE role IS NOT NULL
        ) mention
        GROUP BY resource, verb, role, noun""",
}


def upgrade() -> None:
    op.create_table(
        "example_head",
        sa.Column("example_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("head", TEXT, nullable=False),
        sa.Column("role", TEXT, nullable=True),
        sa.ForeignKeyConstraint(
            ["example_id"], ["example.id"], name="fk_example_head_example_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("example_id", "position", name="pk_example_head"),
    )
    op.execute(f"CREATE VIEW added_head AS {ADDED_HEAD_VIEW}")
    for name, query in REPLACED_VIEWS.items():
        if op.get_context().dialect.name == "sqlite":
            op.execute(f"DROP VIEW {name}")
            op.execute(f"CREATE VIEW {name} AS {query}")
        else:
            # Replacing keeps the view's grants.
            op.execute(f"CREATE OR REPLACE VIEW {name} AS {query}")
