"""Resources, lemmas, FrameNet releases and thesauri."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

VIEWS: dict[str, str] = {
    "neighbors": """
        SELECT r.name AS resource, l.form AS lemma, l.pos, o.form AS neighbor, n.similarity, n.rank
        FROM neighbor n
        JOIN lemma l ON l.id = n.lemma_id
        JOIN lemma o ON o.id = n.neighbor_id
        JOIN resource r ON r.id = n.resource_id
        WHERE r.name IS NOT NULL""",
}


def upgrade() -> None:
    _create_tables()
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")


def _create_tables() -> None:
    op.create_table(
        "lemma",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("language", TEXT, nullable=False),
        sa.Column("form", TEXT, nullable=False),
        sa.Column("pos", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_lemma"),
        sa.UniqueConstraint("form", "pos", "language", name="uq_lemma_form_pos_language"),
    )
    op.create_table(
        "neighbor",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("lemma_id", sa.Integer(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("neighbor_id", sa.Integer(), nullable=False),
        sa.Column("similarity", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("resource_id", "lemma_id", "rank", name="pk_neighbor"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "resource",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", TEXT, nullable=True),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("language", TEXT, nullable=False),
        sa.Column("version", TEXT, nullable=False),
        sa.Column("licence", TEXT, nullable=False),
        sa.Column("checksum", TEXT, nullable=False),
        sa.Column("details", TEXT, nullable=False),
        sa.Column("is_default", sa.Boolean(), nullable=False),
        sa.Column("last_lemma_id", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_resource"),
        sa.UniqueConstraint("name", name="uq_resource_name"),
    )
    op.create_table(
        "setting",
        sa.Column("name", TEXT, nullable=False),
        sa.Column("value", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_setting"),
    )
    op.create_table(
        "document",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("corpus", TEXT, nullable=False),
        sa.Column("attributes", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["resource_id"], ["resource.id"], name="fk_document_resource_id"),
        sa.PrimaryKeyConstraint("id", name="pk_document"),
    )
    op.create_table(
        "frame",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("folded_name", TEXT, nullable=False),
        sa.Column("definition", TEXT, nullable=False),
        sa.Column("markup", TEXT, nullable=False),
        sa.Column("core_sets", TEXT, nullable=False),
        sa.Column("semantic_types", TEXT, nullable=False),
        sa.Column("attributes", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["resource_id"], ["resource.id"], name="fk_frame_resource_id"),
        sa.PrimaryKeyConstraint("id", name="pk_frame"),
        sa.UniqueConstraint(
            "resource_id", "folded_name", "name", name="uq_frame_resource_id_folded_name_name"
        ),
        sa.UniqueConstraint("resource_id", "source_id", name="uq_frame_resource_id_source_id"),
    )
    op.create_table(
        "relation_type",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("parent_role", TEXT, nullable=False),
        sa.Column("child_role", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resource.id"], name="fk_relation_type_resource_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_relation_type"),
    )
    op.create_table(
        "semantic_type",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("abbrev", TEXT, nullable=False),
        sa.Column("definition", TEXT, nullable=False),
        sa.Column("supertypes", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resource.id"], name="fk_semantic_type_resource_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_semantic_type"),
    )
    op.create_table(
        "thesaurus_word",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("lemma_id", sa.Integer(), nullable=False),
        sa.Column("spelling", TEXT, nullable=False),
        sa.Column("neighbor_ids", sa.LargeBinary(), nullable=False),
        sa.Column("similarities", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["lemma_id"], ["lemma.id"], name="fk_thesaurus_word_lemma_id"),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resource.id"], name="fk_thesaurus_word_resource_id"
        ),
        sa.PrimaryKeyConstraint("resource_id", "lemma_id", name="pk_thesaurus_word"),
    )
    op.create_index("ix_thesaurus_word_lemma_id", "thesaurus_word", ["lemma_id"])
    op.create_table(
        "frame_element",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("frame_id", sa.Integer(), nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("core_type", TEXT, nullable=False),
        sa.Column("definition", TEXT, nullable=False),
        sa.Column("markup", TEXT, nullable=False),
        sa.Column("semantic_types", TEXT, nullable=False),
        sa.Column("requires", TEXT, nullable=False),
        sa.Column("excludes", TEXT, nullable=False),
        sa.Column("attributes", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["frame_id"], ["frame.id"], name="fk_frame_element_frame_id"),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resource.id"], name="fk_frame_element_resource_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_frame_element"),
    )
    op.create_index("ix_frame_element_frame_id", "frame_element", ["frame_id"])
    op.create_table(
        "frame_relation",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("type_id", sa.Integer(), nullable=False),
        sa.Column("parent_id", sa.Integer(), nullable=False),
        sa.Column("child_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["child_id"], ["frame.id"], name="fk_frame_relation_child_id"),
        sa.ForeignKeyConstraint(["parent_id"], ["frame.id"], name="fk_frame_relation_parent_id"),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resource.id"], name="fk_frame_relation_resource_id"
        ),
        sa.ForeignKeyConstraint(
            ["type_id"], ["relation_type.id"], name="fk_frame_relation_type_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_frame_relation"),
    )
    op.create_index("ix_frame_relation_child_id", "frame_relation", ["child_id"])
    op.create_index("ix_frame_relation_parent_id", "frame_relation", ["parent_id"])
    op.create_index("ix_frame_relation_type_id", "frame_relation", ["type_id"])
    op.create_table(
        "lexical_unit",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("frame_id", sa.Integer(), nullable=False),
        sa.Column("lemma_id", sa.Integer(), nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("source_pos", TEXT, nullable=False),
        sa.Column("status", TEXT, nullable=False),
        sa.Column("definition", TEXT, nullable=False),
        sa.Column("lexemes", TEXT, nullable=False),
        sa.Column("semantic_types", TEXT, nullable=False),
        sa.Column("attributes", TEXT, nullable=False),
        sa.Column("sentence_count", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["frame_id"], ["frame.id"], name="fk_lexical_unit_frame_id"),
        sa.ForeignKeyConstraint(["lemma_id"], ["lemma.id"], name="fk_lexical_unit_lemma_id"),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resource.id"], name="fk_lexical_unit_resource_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_lexical_unit"),
        sa.UniqueConstraint(
            "resource_id", "source_id", name="uq_lexical_unit_resource_id_source_id"
        ),
    )
    op.create_index("ix_lexical_unit_frame_id", "lexical_unit", ["frame_id"])
    op.create_index("ix_lexical_unit_lemma_id", "lexical_unit", ["lemma_id"])
    op.create_table(
        "sentence",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=True),
        sa.Column("document_id", sa.Integer(), nullable=True),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("attributes", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["document.id"], name="fk_sentence_document_id"),
        sa.ForeignKeyConstraint(["resource_id"], ["resource.id"], name="fk_sentence_resource_id"),
        sa.PrimaryKeyConstraint("id", name="pk_sentence"),
    )
    op.create_index("ix_sentence_document_id", "sentence", ["document_id"])
    op.create_table(
        "annotation",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=True),
        sa.Column("sentence_id", sa.Integer(), nullable=False),
        sa.Column("frame_id", sa.Integer(), nullable=True),
        sa.Column("unit_id", sa.Integer(), nullable=True),
        sa.Column("lu", TEXT, nullable=True),
        sa.Column("subcorpus", TEXT, nullable=True),
        sa.Column("in_document", sa.Boolean(), nullable=False),
        sa.Column("status", TEXT, nullable=False),
        sa.Column("attributes", TEXT, nullable=False),
        sa.Column("layers", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["frame_id"], ["frame.id"], name="fk_annotation_frame_id"),
        sa.ForeignKeyConstraint(["sentence_id"], ["sentence.id"], name="fk_annotation_sentence_id"),
        sa.ForeignKeyConstraint(["unit_id"], ["lexical_unit.id"], name="fk_annotation_unit_id"),
        sa.PrimaryKeyConstraint("id", name="pk_annotation"),
    )
    op.create_index("ix_annotation_frame_id", "annotation", ["frame_id"])
    op.create_index("ix_annotation_sentence_id", "annotation", ["sentence_id"])
    op.create_index("ix_annotation_unit_id", "annotation", ["unit_id"])
    op.create_table(
        "element_relation",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("relation_id", sa.Integer(), nullable=False),
        sa.Column("parent_id", sa.Integer(), nullable=False),
        sa.Column("child_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["child_id"], ["frame_element.id"], name="fk_element_relation_child_id"
        ),
        sa.ForeignKeyConstraint(
            ["parent_id"], ["frame_element.id"], name="fk_element_relation_parent_id"
        ),
        sa.ForeignKeyConstraint(
            ["relation_id"], ["frame_relation.id"], name="fk_element_relation_relation_id"
        ),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resource.id"], name="fk_element_relation_resource_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_element_relation"),
    )
    op.create_index("ix_element_relation_child_id", "element_relation", ["child_id"])
    op.create_index("ix_element_relation_parent_id", "element_relation", ["parent_id"])
    op.create_index("ix_element_relation_relation_id", "element_relation", ["relation_id"])
    op.create_table(
        "filler",
        sa.Column("annotation_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("fe", TEXT, nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=True),
        sa.Column("stop", sa.Integer(), nullable=True),
        sa.Column("gf", TEXT, nullable=True),
        sa.Column("pt", TEXT, nullable=True),
        sa.Column("null_instantiation", TEXT, nullable=True),
        sa.Column("head", TEXT, nullable=True),
        sa.Column("role", TEXT, nullable=True),
        sa.ForeignKeyConstraint(
            ["annotation_id"], ["annotation.id"], name="fk_filler_annotation_id"
        ),
        sa.PrimaryKeyConstraint("annotation_id", "position", name="pk_filler"),
        sqlite_with_rowid=False,
    )
