"""Creating and upgrading the schema with Alembic."""

from contextlib import closing
from importlib.resources import files

from alembic import command
from alembic.config import Config
from sqlalchemy import inspect, text

from ..errors import StoreError
from ..messages import Remedy, ShellCommand
from .engine import Store


def create_schema(store: Store) -> bool:
    """Create the schema in `store`. Return False if it already exists."""
    if store.get_revision():
        store.check_schema()
        return False
    if store.path:
        if not store.path.parent.is_dir():
            raise StoreError(f"Cannot create {store.name}: its directory does not exist.")
        with store.translate_errors(), closing(store.connect_sqlite("rwc")) as connection:
            with store.read() as reader:
                if inspect(reader).get_table_names():
                    raise StoreError(f"{store.name} holds another program's tables.")
            connection.execute("PRAGMA page_size = 16384")
            connection.execute("PRAGMA journal_mode = WAL")
    else:
        _check_encoding(store)
    migrate_schema(store)
    return True


def _check_encoding(store: Store) -> None:
    """Require UTF8: other encodings count offsets in bytes or reject most scripts."""
    encoding = store.fetch_rows(text("SHOW server_encoding"))[0][0]
    if encoding != "UTF8":
        createdb = ShellCommand("createdb --encoding=UTF8 --template=template0 NAME")
        raise StoreError(
            f"{store.name} has the encoding {encoding}, and Framelex needs UTF8.",
            Remedy(t"Create a database with {createdb}."),
        )


def migrate_schema(store: Store, revision: str = "head") -> None:
    """Apply the pending migrations up to `revision`, in one transaction."""
    config = Config()
    config.set_main_option(
        "script_location", str(files("resource_db.migrations")).replace("%", "%%")
    )
    with store.write() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, revision)
