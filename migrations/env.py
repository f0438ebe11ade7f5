"""Runs migrations on the caller's connection or, from alembic's own command, on FRAMELEX_DB."""

import os

from alembic import context
from sqlalchemy import Connection, create_engine


def run(connection: Connection) -> None:
    context.configure(connection, version_table="framelex_version", transactional_ddl=True)
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    location = os.environ.get("FRAMELEX_DB", "framelex.db")
    with create_engine(location if "://" in location else f"sqlite:///{location}").begin() as own:
        run(own)
