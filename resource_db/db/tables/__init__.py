"""Table definitions, one module per feature. A test checks them against the migrations.

Every table that an import fills has a `resource_id` column, by which its rows are deleted. Every
other foreign key is the first column of an index; otherwise deleting a parent would scan the child
table once per row.
"""

from importlib import import_module
from pkgutil import iter_modules

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, MetaData, Table, Text

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "pk": "pk_%(table_name)s",
    }
)

# Byte order, as in SQLite, so that both engines sort alike.
TEXT = Text().with_variant(Text(collation="C"), "postgresql")


def list_tables() -> list[Table]:
    """Import every table module, and return all tables with parents before children."""
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return metadata.sorted_tables


def define_id_column() -> Column[int]:
    """Return a primary key that importers assign, so that children can be bulk-loaded."""
    return Column("id", Integer, primary_key=True, autoincrement=False)


def define_resource_column(primary_key: bool = False) -> Column[int]:
    return Column(
        "resource_id", Integer, ForeignKey("resource.id"), nullable=False, primary_key=primary_key
    )


def define_foreign_key(
    name: str, table: str, nullable: bool = False, index: bool = True
) -> Column[int]:
    """Return an integer column `name` that references the `id` of `table`."""
    return Column(name, Integer, ForeignKey(f"{table}.id"), nullable=nullable, index=index)


def define_source_id_column(nullable: bool = False) -> Column[int]:
    """Return a column for a record's id in Berkeley's XML."""
    return Column("source_id", BigInteger, nullable=nullable)


def define_text_columns(*names: str, nullable: bool = False) -> list[Column[str]]:
    return [Column(name, TEXT, nullable=nullable) for name in names]
