from contextlib import closing

from sqlalchemy import select

from resource_db.db.engine import Store
from resource_db.db.tables import list_tables


def read_all_rows(location):
    """Return all rows of the database at `location`, by table name."""
    with closing(Store(location)) as store:
        return {
            table.name: list(
                map(tuple, store.fetch_rows(select(table).order_by(*table.primary_key)))
            )
            for table in list_tables()
        }
