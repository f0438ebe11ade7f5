"""Projections of frame edits: any number of relations, and definitions of a release's LUs."""

import html
import re

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

PRIVATE_VIEWS = {
    "added_frame": """
        SELECT x.resource_id, x.resource, c.id, c.source_id, c.name AS frame, c.folded_name,
            c.definition
        FROM curated_frame c JOIN followed_frame x ON x.id = c.id
        WHERE c.definition IS NOT NULL AND x.frame_id IS NULL""",
    "added_element": """
        SELECT f.resource_id, f.resource, f.id AS curated_frame_id, f.frame, e.position,
            e.source_id, e.name AS fe, e.core_type, e.definition
        FROM curated_element e JOIN added_frame f ON f.id = e.frame_id""",
    # `present` is false where the release lacks the parent.
    "followed_relation": """
        SELECT c.resource_id, c.resource, x.child_id, x.position, x.type, c.frame AS child,
            c.source_id AS child_source_id, x.parent_id, p.frame_id AS parent_frame_id,
            p.frame AS parent, p.source_id AS parent_source_id, p.present
        FROM curated_relation x
        JOIN added_frame c ON c.id = x.child_id
        JOIN followed_frame p ON p.id = x.parent_id AND p.resource_id = c.resource_id""",
    "added_relation": "SELECT * FROM followed_relation WHERE present",
    # An FE is mapped to the parent's FE of the same name.
    "added_element_relation": """
        SELECT r.resource_id, r.child_id, r.position AS relation_position, e.position,
            p.source_id AS parent_source_id, e.source_id AS child_source_id
        FROM added_relation r
        JOIN curated_element e ON e.frame_id = r.child_id
        JOIN frame_element p ON p.frame_id = r.parent_frame_id AND p.name = e.name
        UNION ALL
        SELECT r.resource_id, r.child_id, r.position, e.position, p.source_id, e.source_id
        FROM added_relation r
        JOIN curated_element e ON e.frame_id = r.child_id
        JOIN curated_element p ON p.frame_id = r.parent_id AND p.name = e.name
        WHERE r.parent_frame_id IS NULL""",
    # Grouped, because two items can follow to one LU. `|| ''` and the IN make the planner start
    # from `curated_unit`, and not from every accepted item.
    "redefined_unit": """
        SELECT x.resource_id, x.unit_id, d.definition
        FROM (SELECT i.resource_id, i.unit_id, max(c.definition_decision_id) AS decision_id
            FROM followed_item i JOIN curated_unit c ON c.item_id = i.id
            WHERE i.id IN (SELECT item_id FROM curated_unit) AND i.unit_id IS NOT NULL
                AND i.status || '' = 'accepted'
            GROUP BY i.resource_id, i.unit_id) x
        JOIN decision d ON d.id = x.decision_id""",
    # A release's LUs without the retracted ones, and with curators' definitions.
    "retained_unit": """
        SELECT u.resource_id, u.id, u.source_id, u.frame_id, u.lemma_id, u.name, u.status,
            coalesce(x.definition, u.definition) AS definition
        FROM lexical_unit u LEFT JOIN redefined_unit x ON x.unit_id = u.id
        WHERE u.id NOT IN (SELECT unit_id FROM retracted_unit)""",
}

PUBLIC_VIEWS = {
    "frames": """
        SELECT r.name AS resource, f.name AS frame, f.definition, f.source_id AS frame_id,
            0 AS added
        FROM frame f JOIN resource r ON r.id = f.resource_id
        WHERE r.name IS NOT NULL
        UNION ALL
        SELECT resource, frame, definition, source_id, 1 FROM added_frame""",
    "frame_elements": """
        SELECT r.name AS resource, f.name AS frame, e.name AS fe, e.core_type, e.definition
        FROM frame_element e
        JOIN frame f ON f.id = e.frame_id
        JOIN resource r ON r.id = f.resource_id
        WHERE r.name IS NOT NULL
        UNION ALL
        SELECT resource, frame, fe, core_type, definition FROM added_element""",
    "frame_relations": """
        SELECT r.name AS resource, t.name AS type, p.name AS parent, c.name AS child
        FROM frame_relation x
        JOIN relation_type t ON t.id = x.type_id
        JOIN frame p ON p.id = x.parent_id
        JOIN frame c ON c.id = x.child_id
        JOIN resource r ON r.id = x.resource_id
        WHERE r.name IS NOT NULL
        UNION ALL
        SELECT resource, type, parent, child FROM added_relation""",
    "lexical_units": """
        SELECT r.name AS resource, f.name AS frame, u.name AS lu, l.form AS lemma, l.pos,
            u.status, u.definition, u.source_id AS lu_id, 0 AS added
        FROM retained_unit u
        JOIN frame f ON f.id = u.frame_id
        JOIN lemma l ON l.id = u.lemma_id
        JOIN resource r ON r.id = u.resource_id
        WHERE r.name IS NOT NULL
        UNION ALL
        SELECT resource, frame, lu, lemma, pos, 'Added', definition, source_id, 1
        FROM added_unit""",
}

# `lexicon.markup.definition_text` as of this revision.
EXAMPLE = re.compile(
    r"<ex\s*>.*?(?:</ex\s*>|$)(?:(?:\s*\.)+(?:\s*<fex[^<>]*>[^<>]*</fex>)*)?", re.DOTALL
)
TAG = re.compile(r"</?[A-Za-z][^<>]*>")


def upgrade() -> None:
    is_sqlite = op.get_context().dialect.name == "sqlite"
    parent_links = op.get_bind().execute(
        sa.text("SELECT id, parent_id FROM curated_frame WHERE parent_id IS NOT NULL")
    )
    relations = [
        {"child_id": child_id, "position": 0, "type": "Inheritance", "parent_id": parent_id}
        for child_id, parent_id in parent_links
    ]
    if is_sqlite:
        for name in *PUBLIC_VIEWS, "added_frame":
            op.execute(f"DROP VIEW {name}")
        _rebuild_sqlite_curated_frame()
    else:
        op.execute("ALTER VIEW added_frame RENAME TO obsolete_added_frame")
    op.bulk_insert(_create_curated_relation(), relations)
    _create_curated_unit()
    for name, query in PRIVATE_VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
    # On PostgreSQL, replacing a view keeps its grants and the users' views that read it.
    create_view = "CREATE VIEW" if is_sqlite else "CREATE OR REPLACE VIEW"
    for name, query in PUBLIC_VIEWS.items():
        op.execute(f"{create_view} {name} AS {query}")
    if not is_sqlite:
        op.execute("DROP VIEW obsolete_added_frame")
        op.drop_column("curated_frame", "parent_id")
    for table in "frame", "frame_element":
        if _remove_example_residue(table) and is_sqlite:
            op.execute(f"INSERT INTO {table}_search ({table}_search) VALUES ('rebuild')")


def _rebuild_sqlite_curated_frame() -> None:
    """Drop `parent_id`, which SQLite's DROP COLUMN refuses because of its foreign key."""
    columns = "id, lexicon, name, folded_name, created, source_id, definition"
    op.execute("PRAGMA defer_foreign_keys = ON")
    op.execute(f"CREATE TABLE curated_frame_copy AS SELECT {columns} FROM curated_frame")
    op.drop_table("curated_frame")
    op.create_table(
        "curated_frame",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("lexicon", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("folded_name", TEXT, nullable=False),
        sa.Column("created", TEXT, nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("definition", TEXT, nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_curated_frame"),
        sa.UniqueConstraint(
            "lexicon", "source_id", "name", name="uq_curated_frame_lexicon_source_id_name"
        ),
    )
    op.execute(f"INSERT INTO curated_frame ({columns}) SELECT {columns} FROM curated_frame_copy")
    op.drop_table("curated_frame_copy")


def _create_curated_relation() -> sa.Table:
    table = op.create_table(
        "curated_relation",
        sa.Column("child_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("type", TEXT, nullable=False),
        sa.Column("parent_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["child_id"], ["curated_frame.id"], name="fk_curated_relation_child_id"
        ),
        sa.ForeignKeyConstraint(
            ["parent_id"], ["curated_frame.id"], name="fk_curated_relation_parent_id"
        ),
        sa.PrimaryKeyConstraint("child_id", "position", name="pk_curated_relation"),
    )
    op.create_index("ix_curated_relation_parent_id", "curated_relation", ["parent_id"])
    return table


def _create_curated_unit() -> None:
    op.create_table(
        "curated_unit",
        sa.Column("item_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("definition_decision_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["item.id"], name="fk_curated_unit_item_id"),
        sa.ForeignKeyConstraint(
            ["definition_decision_id"],
            ["decision.id"],
            name="fk_curated_unit_definition_decision_id",
        ),
        sa.PrimaryKeyConstraint("item_id", name="pk_curated_unit"),
    )
    op.create_index(
        "ix_curated_unit_definition_decision_id", "curated_unit", ["definition_decision_id"]
    )


def _remove_example_residue(table: str) -> bool:
    """Derive `definition` again where dots follow an example. Return whether a row changed."""
    connection = op.get_bind()
    query = sa.text(f"SELECT id, markup, definition FROM {table} WHERE markup LIKE :pattern")
    updates = []
    for row_id, markup, definition in connection.execute(query, {"pattern": "%</ex%.%"}).all():
        text = " ".join(html.unescape(TAG.sub("", EXAMPLE.sub(" ", markup))).split())
        if text != definition:
            updates.append({"id": row_id, "definition": text})
    if updates:
        update = sa.text(f"UPDATE {table} SET definition = :definition WHERE id = :id")
        connection.execute(update, updates)
    return bool(updates)
