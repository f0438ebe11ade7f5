"""Databases of every earlier schema upgrade without data loss.

After adding a migration, store its database with `python -m tests.db.test_stored`.
"""

import gzip
import json
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import MetaData, insert, select

import resource_db
from resource_db.db import schema
from resource_db.db.engine import REVISION, VERSION_TABLE, Store
from tests.samples import whole
from tests.samples.curation import SPECIAL_CHARACTER_TEXT

STORED_DIRECTORY = Path(__file__).with_name("stored")
REVISIONS = sorted(path.stem for path in STORED_DIRECTORY.glob("*.json"))


def restore_database(revision, location, directory):
    """Make `location` a database of an earlier schema, with that schema's rows."""
    path = directory / "stored.db" if "://" in location else Path(location)
    path.write_bytes(gzip.decompress((STORED_DIRECTORY / f"{revision}.db.gz").read_bytes()))
    if "://" in location:
        with closing(Store(path)) as source, closing(Store(location)) as target:
            schema.migrate_schema(target, revision)
            tables = MetaData()
            tables.reflect(target.engine, only=lambda name, _: name != VERSION_TABLE)
            with target.write() as connection:
                for table in tables.sorted_tables:
                    if rows := [row._asdict() for row in source.fetch_rows(select(table))]:
                        connection.execute(insert(table), rows)


def add_example_heads(view, rows):
    """Add what `upgrade` derives from the curators' examples, which schema 0006 left out."""
    heads = {"The fox": ("fox", "A0"), "a <hen>": ("hen", "A1"), "Frost": ("frost", None)}
    if view == "fillers":
        for row in rows:
            if row["added"] and row["text"]:
                row["head"], row["role"] = heads[row["text"]]
    elif view == "exemplars":
        for noun, role, fe in ("fox", "A0", "Killer"), ("hen", "A1", "Victim"):
            triple = {"verb": "slay", "role": role, "noun": noun}
            rows.append({"resource": "sample", **triple, "count": 1, "fe": fe})
    return rows


def test_the_current_schema_has_a_stored_database():
    assert REVISIONS[-1] == REVISION


@pytest.mark.parametrize("revision", REVISIONS)
def test_upgrade_preserves_all_data(revision, location, tmp_path):
    restore_database(revision, location, tmp_path)
    assert resource_db.upgrade(location) == (revision != REVISION)
    with resource_db.open(location) as db:
        actual_views = whole.read_views(db)
        for view, rows in json.loads((STORED_DIRECTORY / f"{revision}.json").read_bytes()).items():
            if revision == "0006":
                rows = add_example_heads(view, rows)
            actual_rows = [
                {column: row[column] for column in rows[0]} for row in actual_views[view]
            ]
            assert sorted(actual_rows, key=str) == sorted(rows, key=str), view
        assert db.lu("slay.v")[0].definition == SPECIAL_CHARACTER_TEXT
        assert [(item.frame, item.lemma) for item in db.conflicts()] == [("Arrest", "nab")]
        assert db.search("wolves")
        assert db.authenticate("first", whole.PASSWORD)
        assert db.similarity("deer", "sheep").similarity > db.similarity("deer", "coin").similarity
        assert db.propose("Giving", 1)[0].run == db.assign("grant.v", 1)[0].run
        assert db.examples("Killing", "slay.v")
        assert db.score("arrest", "cop")[0].score is not None
        db.undo(curator="second")
        assert [unit.frame for unit in db.lu("nab.v")] == ["Arrest"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        with resource_db.open(Path(directory, "new.db"), create=True) as db:
            whole.populate_database(db, Path(directory))
            text = json.dumps(whole.read_views(db), ensure_ascii=False)
        (STORED_DIRECTORY / f"{REVISION}.json").write_text(
            text.replace("}, {", "},\n{") + "\n", "utf-8"
        )
        compressed = gzip.compress(Path(directory, "new.db").read_bytes(), mtime=0)
        (STORED_DIRECTORY / f"{REVISION}.db.gz").write_bytes(compressed)
