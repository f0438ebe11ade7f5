"""Backups, and copies between the engines."""

import sqlite3
from contextlib import closing

import pytest

import resource_db
from resource_db.db import backup
from tests.db.contents import read_all_rows
from tests.samples.curation import make_sample_decisions


@pytest.fixture
def curated_db(db):
    make_sample_decisions(db)
    return db


@pytest.fixture(params=["to-sqlite", "to-postgresql"])
def target(request, tmp_path):
    if request.param == "to-sqlite":
        return str(tmp_path / "target.db")
    return request.getfixturevalue("server").create_database()


def test_copy_has_all_rows_and_is_writable(curated_db, location, target):
    counts = curated_db.copy(target)
    rows = read_all_rows(location)
    assert read_all_rows(target) == rows
    assert counts == {table: len(table_rows) for table, table_rows in rows.items()}
    with resource_db.open(target) as copy:
        assert copy.search("wolves") == curated_db.search("wolves") != []
        copy.accept("Giving", "grant.v")
        assert len(copy.history()) == len(curated_db.history()) + 1


def test_copy_rejects_nonempty_target(curated_db, location, target):
    curated_db.copy(target)
    before = read_all_rows(target)
    curated_db.accept("Giving", "grant.v")
    for destination in target, location:
        with pytest.raises(resource_db.FramelexError, match=r"not empty|itself"):
            curated_db.copy(destination)
    assert read_all_rows(target) == before


def test_copy_rolls_back_if_verification_fails(curated_db, target, monkeypatch):
    insert = backup.insert_rows

    def insert_all_but_first_filler(connection, table, rows):
        insert(connection, table, list(rows)[table.name == "filler" :])

    monkeypatch.setattr(backup, "insert_rows", insert_all_but_first_filler)
    with pytest.raises(resource_db.StoreError, match="filler differs"):
        curated_db.copy(target)
    assert not any(read_all_rows(target).values())


def test_backup_overwrites_only_with_force(curated_db, location, framelex, tmp_path):
    path = tmp_path / "backup.db"
    framelex("backup", path)
    assert read_all_rows(path) == read_all_rows(location)
    curated_db.accept("Giving", "grant.v")
    assert "--force" in framelex.error("backup", path)
    framelex("backup", path, "--force")
    assert read_all_rows(path) == read_all_rows(location)


def test_backup_excludes_uncommitted_changes(sqlite_location, release, tmp_path):
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_framenet(release)
        before = read_all_rows(sqlite_location)
        with closing(sqlite3.connect(sqlite_location)) as writer:
            writer.execute("DELETE FROM filler")
            db.backup(tmp_path / "backup.db")
    assert read_all_rows(tmp_path / "backup.db") == before
