"""The workbench's sessions, which are stored so that the server can revoke them."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "account_session",
        sa.Column("token_hash", TEXT, nullable=False),
        sa.Column("folded_name", TEXT, nullable=False),
        sa.Column("password_stamp", TEXT, nullable=False),
        sa.Column("expires_at", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("token_hash", name="pk_account_session"),
        sa.ForeignKeyConstraint(
            ["folded_name"],
            ["account.folded_name"],
            name="fk_account_session_folded_name",
            ondelete="CASCADE",
        ),
    )
    op.create_index("ix_account_session_folded_name", "account_session", ["folded_name"])
