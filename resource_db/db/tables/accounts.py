"""The workbench's accounts. Decisions name their curator as text, and so outlive an account."""

from sqlalchemy import Column, ForeignKey, Table

from . import TEXT, define_text_columns, metadata

account = Table(
    "account",
    metadata,
    Column("folded_name", TEXT, primary_key=True),
    *define_text_columns("name", "password_hash", "created_at"),
)

# Only a token's hash is stored, so a copy of the database does not yield a usable cookie.
account_session = Table(
    "account_session",
    metadata,
    Column("token_hash", TEXT, primary_key=True),
    Column(
        "folded_name",
        TEXT,
        ForeignKey("account.folded_name", ondelete="CASCADE"),
        nullable=False,
        index=True,
    ),
    *define_text_columns("password_stamp", "expires_at"),
)
