import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import CheckConstraint, insert, inspect

import resource_db
from resource_db import StoreError
from resource_db.db import schema
from resource_db.db.engine import REVISION, VERSION_TABLE, Store
from resource_db.db.tables import list_tables, metadata
from resource_db.db.tables.thesauri import thesaurus_word

VIEWS = {
    "frames": "resource frame definition",
    "frame_elements": "resource frame fe core_type definition",
    "frame_relations": "resource type parent child",
    "lexical_units": "resource frame lu lemma pos status definition",
    "annotations": "resource annotation_id frame lu sentence",
    "fillers": "resource annotation_id frame lu fe text head gf pt null_instantiation",
    "annotation_origins": "resource annotation_id frame lu sentence origin run corpus document",
    "corpus_sentences": "resource sentence_id document sentence",
    "exemplars": "resource verb role noun count",
    "neighbors": "resource lemma pos neighbor similarity rank",
    "candidates": "lexicon frame lemma pos probability status",
    "decisions": "lexicon frame lemma pos verdict reason curator decided_at",
}


@pytest.mark.filterwarnings("ignore:.*expression-based index")
def test_migrations_match_table_definitions(store):
    tables = list_tables()

    def is_declared(name, kind, _):
        # Full-text indexes are each engine's own, and only the migrations know them.
        return kind not in ("table", "index") or "_search" not in name

    options = {"version_table": VERSION_TABLE, "include_name": is_declared}
    if not store.is_sqlite:
        # On PostgreSQL these index the hash of a form, which only the migrations declare.
        hashed_indexes = {"uq_lemma_form_pos_language", "ix_lemma_form"}
        options["include_object"] = lambda _, name, *__: name not in hashed_indexes
    with store.read() as connection:
        assert (
            compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []
        )
        inspector = inspect(connection)
        for table in tables:
            key = inspector.get_pk_constraint(table.name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()
            checks = {
                constraint.name
                for constraint in table.constraints
                if isinstance(constraint, CheckConstraint)
            }
            assert {
                constraint["name"] for constraint in inspector.get_check_constraints(table.name)
            } == checks
    assert store.get_revision() == REVISION


def test_every_foreign_key_is_an_index_prefix():
    for table in list_tables():
        keys = [
            *table.indexes,
            *(
                constraint
                for constraint in table.constraints
                if not hasattr(constraint, "elements")
            ),
        ]
        leading = {key.columns.keys()[0] for key in keys if len(key.columns)}
        references = {key.parent.name for key in table.foreign_keys} - {"resource_id"}
        assert references <= leading, table.name


@pytest.mark.parametrize("view", VIEWS)
def test_views_have_their_documented_columns(sqlite_location, view):
    with resource_db.open(sqlite_location, create=True) as db:
        assert set(VIEWS[view].split()) <= set(db.sql(f"SELECT * FROM {view}").columns)


def test_foreign_keys_are_enforced(store):
    orphan = insert(thesaurus_word).values((7, 7, "x", b"", b""))
    with pytest.raises(StoreError, match=r"(?i)foreign key"), store.write() as connection:
        connection.execute(orphan)


def test_open_does_not_create_missing_file(tmp_path):
    with pytest.raises(StoreError, match="framelex init"):
        resource_db.open(tmp_path / "typo.db")
    assert not list(tmp_path.iterdir())


def test_foreign_files_are_rejected_and_unchanged(tmp_path):
    text, other = tmp_path / "notes.txt", tmp_path / "other.db"
    text.write_text("not a database\n" * 100)
    with closing(sqlite3.connect(other)) as connection:
        connection.execute("CREATE TABLE theirs (x)")
    for path, cause in (text, "not a database"), (other, "another program|not a Framelex"):
        before = path.read_bytes()
        for create in False, True:
            with pytest.raises(StoreError, match=cause):
                resource_db.open(path, create=create)
        assert path.read_bytes() == before


def test_older_schema_requires_upgrade(location):
    if "://" not in location:
        sqlite3.connect(location).close()
    with closing(Store(location)) as store:
        schema.migrate_schema(store, "0001")
    with pytest.raises(StoreError, match="framelex upgrade"):
        resource_db.open(location)
    assert resource_db.upgrade(location)
    assert not resource_db.upgrade(location)
    with resource_db.open(location) as db:
        assert db.info() == []


def test_newer_schema_is_rejected(store, location):
    with store.write() as connection:
        connection.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    for open_database in resource_db.open, resource_db.upgrade:
        with pytest.raises(StoreError, match="newer"):
            open_database(location)
