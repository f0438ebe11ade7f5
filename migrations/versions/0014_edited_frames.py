"""Projections of edits to any frame, and the views that apply them to each release."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

# CROSS JOIN makes SQLite start from the few edits, and not from every curated frame.
NEW_VIEWS = {
    "followed_edit": """
        SELECT x.resource_id, x.resource, x.id AS curated_frame_id, x.frame_id, x.frame,
            e.definition, e.edits
        FROM edited_frame e CROSS JOIN followed_frame x
        WHERE x.id = e.frame_id AND x.present""",
    "followed_element_edit": """
        SELECT x.resource_id, x.resource, x.id AS curated_frame_id, x.frame_id, x.frame,
            e.source_id, e.name, e.core_type, e.definition, e.is_added, e.is_removed
        FROM edited_element e CROSS JOIN followed_frame x
        WHERE x.id = e.frame_id AND x.present""",
    "followed_relation_edit": """
        SELECT c.resource, e.type, p.frame AS parent, c.frame AS child, e.is_removed
        FROM edited_relation e CROSS JOIN followed_frame c CROSS JOIN followed_frame p
        WHERE c.id = e.frame_id AND c.present
            AND p.id = e.parent_id AND p.resource_id = c.resource_id AND p.present""",
    "followed_unit_edit": """
        SELECT x.frame_id, e.lu, max(e.status) AS status
        FROM edited_unit e CROSS JOIN followed_frame x
        WHERE x.id = e.frame_id AND x.frame_id IS NOT NULL
        GROUP BY x.frame_id, e.lu""",
    "renamed_element": """
        SELECT x.resource_id, x.frame_id, e.name AS old_name, max(x.name) AS new_name
        FROM followed_element_edit x CROSS JOIN frame_element e
        WHERE e.frame_id = x.frame_id AND e.source_id = x.source_id AND x.name <> e.name
        GROUP BY x.resource_id, x.frame_id, e.name""",
    # The FEs of a release, of the team's frames, and those that edits add unless the frame has
    # their id or name. `frame_patches.FramePatch.apply_to` has the same rule.
    "expanded_element": """
        SELECT r.id AS resource_id, r.name AS resource, f.name AS frame, e.source_id,
            coalesce(x.name, e.name) AS fe, coalesce(x.core_type, e.core_type) AS core_type,
            coalesce(x.definition, e.definition) AS definition,
            coalesce(x.is_removed, FALSE) AS is_removed
        FROM frame_element e
        JOIN frame f ON f.id = e.frame_id
        JOIN resource r ON r.id = f.resource_id
        LEFT JOIN followed_element_edit x ON x.frame_id = e.frame_id AND x.source_id = e.source_id
        WHERE r.name IS NOT NULL
        UNION ALL
        SELECT e.resource_id, e.resource, e.frame, e.source_id, coalesce(x.name, e.fe),
            coalesce(x.core_type, e.core_type), coalesce(x.definition, e.definition),
            coalesce(x.is_removed, FALSE)
        FROM added_element e
        LEFT JOIN edited_element x ON x.frame_id = e.curated_frame_id AND x.source_id = e.source_id
        UNION ALL
        SELECT x.resource_id, x.resource, x.frame, x.source_id, x.name, x.core_type, x.definition,
            x.is_removed
        FROM followed_element_edit x
        WHERE x.is_added AND NOT EXISTS (
            SELECT 1 FROM (
                SELECT source_id, name FROM frame_element WHERE frame_id = x.frame_id
                UNION ALL
                SELECT source_id, name FROM curated_element
                WHERE frame_id = x.curated_frame_id AND x.frame_id IS NULL) b
            WHERE b.source_id = x.source_id OR (b.name = x.name AND b.source_id NOT IN (
                SELECT source_id FROM edited_element
                WHERE frame_id = x.curated_frame_id AND (name IS NOT NULL OR is_removed))))""",
}

REPLACED_VIEWS = {
    # An FE is mapped to the parent's FE that has its name, or had it before an edit.
    "added_element_relation": """
        SELECT r.resource_id, r.child_id, r.position AS relation_position, e.position,
            p.source_id AS parent_source_id, e.source_id AS child_source_id
        FROM added_relation r
        JOIN curated_element e ON e.frame_id = r.child_id
        JOIN frame_element p ON p.frame_id = r.parent_frame_id AND p.name = e.name
        UNION
        SELECT r.resource_id, r.child_id, r.position, e.position, p.source_id, e.source_id
        FROM added_relation r
        JOIN curated_element e ON e.frame_id = r.child_id
        JOIN curated_element p ON p.frame_id = r.parent_id AND p.name = e.name
        WHERE r.parent_frame_id IS NULL
        UNION
        SELECT r.resource_id, r.child_id, r.position, e.position, p.source_id, e.source_id
        FROM added_relation r
        JOIN curated_element e ON e.frame_id = r.child_id
        JOIN edited_element_name p ON p.frame_id = r.parent_id AND p.name = e.name""",
    "added_filler": """
        SELECT a.*, x.position, x.start, x.stop, x.null_instantiation, x.pt, x.gf,
            coalesce(
                (SELECT e.name FROM edited_element e JOIN item i ON i.frame_id = e.frame_id
                    WHERE i.id = a.item_id AND e.source_id = x.source_id),
                (SELECT min(e.name) FROM frame_element e
                    WHERE e.frame_id = a.frame_id AND e.source_id = x.source_id),
                (SELECT min(e.name) FROM curated_element e JOIN item i ON i.frame_id = e.frame_id
                    WHERE i.id = a.item_id AND e.source_id = x.source_id),
                x.fe) AS fe
        FROM example_filler x JOIN added_annotation a ON a.id = x.example_id""",
    "retained_unit": """
        SELECT u.resource_id, u.id, u.source_id, u.frame_id, u.lemma_id, u.name,
            coalesce(s.status, u.status) AS status,
            coalesce(x.definition, u.definition) AS definition
        FROM lexical_unit u
        LEFT JOIN redefined_unit x ON x.unit_id = u.id
        LEFT JOIN followed_unit_edit s ON s.frame_id = u.frame_id AND s.lu = u.name
        WHERE u.id NOT IN (SELECT unit_id FROM retracted_unit)""",
    "frames": """
        SELECT r.name AS resource, f.name AS frame,
            coalesce(x.definition, f.definition) AS definition, f.source_id AS frame_id, 0 AS added
        FROM frame f
        JOIN resource r ON r.id = f.resource_id
        LEFT JOIN followed_edit x ON x.frame_id = f.id
        WHERE r.name IS NOT NULL
        UNION ALL
        SELECT f.resource, f.frame, coalesce(x.definition, f.definition), f.source_id, 1
        FROM added_frame f LEFT JOIN edited_frame x ON x.frame_id = f.id""",
    "frame_elements": """
        SELECT resource, frame, fe, core_type, definition FROM expanded_element
        WHERE NOT is_removed""",
    "frame_relations": """
        SELECT r.name AS resource, t.name AS type, p.name AS parent, c.name AS child
        FROM frame_relation x
        JOIN relation_type t ON t.id = x.type_id
        JOIN frame p ON p.id = x.parent_id
        JOIN frame c ON c.id = x.child_id
        JOIN resource r ON r.id = x.resource_id
        WHERE r.name IS NOT NULL AND (r.name, t.name, p.name, c.name) NOT IN (
            SELECT resource, type, parent, child FROM followed_relation_edit)
        UNION ALL
        SELECT resource, type, parent, child FROM added_relation
        WHERE (resource, type, parent, child) NOT IN (
            SELECT resource, type, parent, child FROM followed_relation_edit)
        UNION ALL
        SELECT resource, type, parent, child FROM followed_relation_edit WHERE NOT is_removed""",
    "lexical_units": """
        SELECT r.name AS resource, f.name AS frame, u.name AS lu, l.form AS lemma, l.pos,
            u.status, u.definition, u.source_id AS lu_id, 0 AS added
        FROM retained_unit u
        JOIN frame f ON f.id = u.frame_id
        JOIN lemma l ON l.id = u.lemma_id
        JOIN resource r ON r.id = u.resource_id
        WHERE r.name IS NOT NULL
        UNION ALL
        SELECT u.resource, u.frame, u.lu, u.lemma, u.pos, coalesce(s.status, 'Added'),
            u.definition, u.source_id, 1
        FROM added_unit u
        LEFT JOIN edited_unit s ON s.frame_id = u.curated_frame_id AND s.lu = u.lu""",
    "fillers": """
        SELECT r.name AS resource, a.source_id AS annotation_id, f.name AS frame, a.lu,
            coalesce(n.new_name, x.fe) AS fe,
            substr(s.text, x.start + 1, x.stop - x.start) AS text, x.head, x.gf, x.pt,
            x.null_instantiation, x.role, x.rank, x.start, x.stop, 0 AS added
        FROM filler x
        JOIN annotation a ON a.id = x.annotation_id
        JOIN frame f ON f.id = a.frame_id
        JOIN sentence s ON s.id = a.sentence_id
        JOIN resource r ON r.id = f.resource_id
        LEFT JOIN renamed_element n ON n.frame_id = a.frame_id AND n.old_name = x.fe
        WHERE r.name IS NOT NULL
            AND coalesce(a.unit_id, 0) NOT IN (SELECT unit_id FROM retracted_unit)
        UNION ALL
        SELECT x.resource, x.source_id, x.frame, x.lu, x.fe,
            substr(x.text, x.start + 1, x.stop - x.start), h.head, x.gf, x.pt,
            x.null_instantiation, h.role, 1, x.start, x.stop, 1
        FROM added_filler x
        LEFT JOIN example_head h ON h.example_id = x.id AND h.position = x.position""",
}


def upgrade() -> None:
    _create_tables()
    for name, query in NEW_VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
    for name, query in REPLACED_VIEWS.items():
        if op.get_context().dialect.name == "sqlite":
            op.execute(f"DROP VIEW {name}")
            op.execute(f"CREATE VIEW {name} AS {query}")
        else:
            # Replacing keeps the view's grants.
            op.execute(f"CREATE OR REPLACE VIEW {name} AS {query}")


def _create_tables() -> None:
    _create_frame_table(
        "edited_frame",
        [],
        sa.Column("definition", TEXT, nullable=True),
        sa.Column("edits", TEXT, nullable=False),
    )
    _create_frame_table(
        "edited_element",
        ["source_id"],
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("name", TEXT, nullable=True),
        sa.Column("core_type", TEXT, nullable=True),
        sa.Column("definition", TEXT, nullable=True),
        sa.Column("is_added", sa.Boolean(), nullable=False),
        sa.Column("is_removed", sa.Boolean(), nullable=False),
    )
    _create_frame_table(
        "edited_element_name",
        ["name"],
        sa.Column("name", TEXT, nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
    )
    _create_frame_table(
        "edited_relation",
        ["type", "parent_id"],
        sa.Column("type", TEXT, nullable=False),
        sa.Column("parent_id", sa.Integer(), nullable=False),
        sa.Column("is_removed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["parent_id"], ["curated_frame.id"], name="fk_edited_relation_parent_id"
        ),
    )
    op.create_index("ix_edited_relation_parent_id", "edited_relation", ["parent_id"])
    _create_frame_table(
        "edited_unit",
        ["lu"],
        sa.Column("lu", TEXT, nullable=False),
        sa.Column("status", TEXT, nullable=False),
    )


def _create_frame_table(name: str, key_columns: list[str], *items: sa.schema.SchemaItem) -> None:
    """Create a table whose primary key is `frame_id` followed by `key_columns`."""
    op.create_table(
        name,
        sa.Column("frame_id", sa.Integer(), autoincrement=False, nullable=False),
        *items,
        sa.ForeignKeyConstraint(["frame_id"], ["curated_frame.id"], name=f"fk_{name}_frame_id"),
        sa.PrimaryKeyConstraint("frame_id", *key_columns, name=f"pk_{name}"),
    )
