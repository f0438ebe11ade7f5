import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import resource_db
from resource_db import NotFoundError, UsageError
from resource_db.db.records import ResourceSpec
from resource_db.db.staging import begin_import
from resource_db.errors import CancelledError
from resource_db.progress import CancellableReporter
from resource_db.roles.queries.loading import insert_mentions
from resource_db.roles.records import Mention
from tests.db.contents import read_all_rows
from tests.samples.thesaurus import write_thesaurus

CRASH_BEFORE_PUBLISH_SCRIPT = """
import os, sys
import resource_db
from resource_db.db.staging import StagedImport
StagedImport.publish = lambda stage: os._exit(9)
resource_db.open(sys.argv[1]).import_framenet(sys.argv[2])
"""


def test_staged_resource_is_hidden_and_rolled_back(db, store, location, notes):
    before = read_all_rows(location)
    with pytest.raises(KeyboardInterrupt), begin_import(store, notes) as stage:
        resource_id = stage.add_resource(ResourceSpec("half", "triples", "en", "0"))
        insert_mentions(stage, resource_id, "en", [Mention("zap", "A0", "robot", "", 1, None)])
        assert db.sql("SELECT count(*) FROM lemma WHERE form = 'zap'").rows == [(1,)]
        assert db.sql("SELECT * FROM exemplars WHERE verb = 'zap'").rows == []
        assert [resource.name for resource in db.info()] == ["sample", "lin"]
        raise KeyboardInterrupt
    assert read_all_rows(location) == before


def test_next_import_deletes_rows_of_crashed_import(empty_db, location, release, lin, tmp_path):
    assert (
        subprocess.run(
            [sys.executable, "-c", CRASH_BEFORE_PUBLISH_SCRIPT, location, release]
        ).returncode
        == 9
    )
    assert read_all_rows(location)["frame"]
    assert empty_db.info() == empty_db.sql("SELECT * FROM frames").rows == []
    empty_db.import_thesaurus(lin)
    with resource_db.open(tmp_path / "clean.db", create=True) as clean:
        clean.import_thesaurus(lin)
    assert read_all_rows(location) == read_all_rows(tmp_path / "clean.db")


def test_import_is_idempotent(db, location, release, lin, notes):
    before = read_all_rows(location)
    assert not db.import_framenet(release, name="again").changed
    assert not db.import_thesaurus(lin).changed
    assert "already in as 'lin'" in notes.messages[-1]
    assert read_all_rows(location) == before


def test_duplicate_name_is_rejected(db, tmp_path):
    other = write_thesaurus(tmp_path / "other", {"N": {"a": {"b": 0.5}}})
    with pytest.raises(UsageError, match="framelex remove lin"):
        db.import_thesaurus(other, name="LIN")


def test_concurrent_imports_are_serialized(empty_db, tmp_path):
    directories = [
        write_thesaurus(tmp_path / f"t{index}", {"N": {"a": {f"b{index}": 0.5}}})
        for index in range(4)
    ]
    with ThreadPoolExecutor(4) as pool:
        assert all(
            imported.changed for imported in pool.map(empty_db.import_thesaurus, directories)
        )
    rows = empty_db.sql("SELECT resource, neighbor FROM neighbors ORDER BY 1").rows
    assert rows == [(f"t{index}", f"b{index}") for index in range(4)]


def test_removal_leaves_the_other_resources(db, location):
    db.remove("sample")
    assert db.neighbors("kill.v")[0].neighbor == "murder"
    db.remove("lin")
    assert [table for table, rows in read_all_rows(location).items() if rows] == ["lemma"]
    with pytest.raises(NotFoundError):
        db.remove("lin")


def test_selection_and_set_default_override_first_resource(db, location, tmp_path):
    db.import_thesaurus(write_thesaurus(tmp_path / "other", {"V": {"kill": {"zap": 0.5}}}))
    assert db.neighbors("kill.v")[0].neighbor == "murder"
    with resource_db.open(location, use=["other"]) as selected_db:
        assert selected_db.neighbors("kill.v")[0].neighbor == "zap"
    db.set_default("other")
    assert db.neighbors("kill.v")[0].neighbor == "zap"


def test_import_checkpoints_the_write_ahead_log(sqlite_location, lin, tmp_path):
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_thesaurus(lin)
        subprocess.run(["cp", sqlite_location, tmp_path / "copy.db"], check=True)
    with resource_db.open(tmp_path / "copy.db") as copy:
        assert [resource.name for resource in copy.info()] == ["lin"]


def test_cancelled_import_stops_at_next_step_and_rolls_back(db, store, location):
    expected = read_all_rows(location)
    reporter = CancellableReporter()
    imported_verbs = []
    with pytest.raises(CancelledError, match="Importing"), begin_import(store, reporter) as stage:
        resource_id = stage.add_resource(ResourceSpec("partial", "triples", "en", "0"))
        for verb in reporter.track(["zap", "zing"], "Importing"):
            insert_mentions(stage, resource_id, "en", [Mention(verb, "A0", "robot", "", 1, None)])
            imported_verbs.append(verb)
            reporter.cancel()
    assert imported_verbs == ["zap"]
    assert read_all_rows(location) == expected


def test_import_api_uses_cancellable_reporter(location, release):
    reporter = CancellableReporter()
    reporter.cancel()
    with resource_db.open(location, create=True, report=reporter) as db:
        with pytest.raises(CancelledError):
            db.import_framenet(release)
        assert db.info() == []
