"""WordNet, training runs and candidates."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

VIEWS: dict[str, str] = {}


def upgrade() -> None:
    _create_tables()
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")


def _create_tables() -> None:
    op.create_table(
        "assessment",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("lemma", TEXT, nullable=False),
        sa.Column("pos", TEXT, nullable=False),
        sa.Column("frequency", sa.Integer(), nullable=False),
        sa.Column("weight", sa.Double(), nullable=False),
        sa.Column("fits", TEXT, nullable=False),
        sa.Column("relatives", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["resource_id"], ["resource.id"], name="fk_assessment_resource_id"),
        sa.PrimaryKeyConstraint("resource_id", "lemma", "pos", name="pk_assessment"),
    )
    op.create_table(
        "booster",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("trees", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["resource_id"], ["resource.id"], name="fk_booster_resource_id"),
        sa.PrimaryKeyConstraint("resource_id", "name", name="pk_booster"),
    )
    op.create_table(
        "candidate",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("lexicon", TEXT, nullable=False),
        sa.Column("frame", TEXT, nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("lemma", TEXT, nullable=False),
        sa.Column("pos", TEXT, nullable=False),
        sa.Column("probability", sa.Double(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("frequency", sa.Integer(), nullable=False),
        sa.Column("is_new", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["resource_id"], ["resource.id"], name="fk_candidate_resource_id"),
        sa.PrimaryKeyConstraint("resource_id", "frame", "rank", name="pk_candidate"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "class_member",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("class_name", TEXT, nullable=False),
        sa.Column("lemma_id", sa.Integer(), nullable=False),
        sa.Column("sense_key", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["lemma_id"], ["lemma.id"], name="fk_class_member_lemma_id"),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resource.id"], name="fk_class_member_resource_id"
        ),
        sa.PrimaryKeyConstraint(
            "resource_id", "class_name", "lemma_id", "sense_key", name="pk_class_member"
        ),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_class_member_lemma_id", "class_member", ["lemma_id"])
    op.create_table(
        "irregular_form",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("form", TEXT, nullable=False),
        sa.Column("pos", TEXT, nullable=False),
        sa.Column("base", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resource.id"], name="fk_irregular_form_resource_id"
        ),
        sa.PrimaryKeyConstraint("resource_id", "form", "pos", "base", name="pk_irregular_form"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "sense",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("synset", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("lemma_id", sa.Integer(), nullable=False),
        sa.Column("spelling", TEXT, nullable=False),
        sa.Column("key", TEXT, nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["lemma_id"], ["lemma.id"], name="fk_sense_lemma_id"),
        sa.ForeignKeyConstraint(["resource_id"], ["resource.id"], name="fk_sense_resource_id"),
        sa.PrimaryKeyConstraint("resource_id", "synset", "position", name="pk_sense"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_sense_lemma_id", "sense", ["lemma_id"])
    op.create_table(
        "synset",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("key", TEXT, nullable=False),
        sa.Column("topic", TEXT, nullable=False),
        sa.Column("gloss", TEXT, nullable=False),
        sa.Column("examples", TEXT, nullable=False),
        sa.Column("pointers", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["resource_id"], ["resource.id"], name="fk_synset_resource_id"),
        sa.PrimaryKeyConstraint("resource_id", "number", name="pk_synset"),
    )
    op.create_table(
        "translation",
        sa.Column("resource_id", sa.Integer(), nullable=False),
        sa.Column("lemma_id", sa.Integer(), nullable=False),
        sa.Column("english_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["english_id"], ["lemma.id"], name="fk_translation_english_id"),
        sa.ForeignKeyConstraint(["lemma_id"], ["lemma.id"], name="fk_translation_lemma_id"),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resource.id"], name="fk_translation_resource_id"
        ),
        sa.PrimaryKeyConstraint("resource_id", "lemma_id", "english_id", name="pk_translation"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_translation_english_id", "translation", ["english_id"])
    op.create_index("ix_translation_lemma_id", "translation", ["lemma_id"])
