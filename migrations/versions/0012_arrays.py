"""Named arrays of a resource, such as the annotator's weights."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "array_chunk",
        sa.Column("resource_id", sa.Integer, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("resource_id", "name", "position", name="pk_array_chunk"),
        sa.ForeignKeyConstraint(
            ["resource_id"], ["resource.id"], name="fk_array_chunk_resource_id"
        ),
    )
