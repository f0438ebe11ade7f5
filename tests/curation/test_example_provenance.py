"""An example's origin, run, corpus and document through edits, moves and merges."""

from dataclasses import replace

import pytest

import resource_db
from resource_db import UsageError
from resource_db.framenet.annotation_markup import parse_example
from resource_db.framenet.overlay.records import ExampleProvenance

MARKUP = "[The fox]Killer *slew* a hen."
EDITED_MARKUP = "[The fox]Killer *slew* [a hen]Victim."
SUGGESTED = ExampleProvenance("confirmed", "run-1", "fables", "fox.txt")
ORIGINS_QUERY = "SELECT origin, run, corpus, document FROM annotation_origins"


def accept_example(db, markup=MARKUP, provenance=SUGGESTED):
    example = replace(parse_example(markup), provenance=provenance)
    return db.accept("Killing", "slay.v", examples=[example], curator="first")


def test_typed_example_has_no_run(db):
    db.accept("Killing", "slay.v", examples=[MARKUP])
    assert db.sql(ORIGINS_QUERY).rows == [("typed", None, None, None)]


def test_edit_corrects_and_undo_restores(db):
    accept_example(db)
    db.accept("Killing", "slay.v", examples=[MARKUP], curator="first")
    assert db.sql(ORIGINS_QUERY).rows == [("confirmed", "run-1", "fables", "fox.txt")]
    db.accept("Killing", "slay.v", examples=[EDITED_MARKUP], curator="first")
    assert db.sql(ORIGINS_QUERY).rows == [("corrected", "run-1", "fables", "fox.txt")]
    db.undo(curator="first")
    assert db.sql(ORIGINS_QUERY).rows == [("confirmed", "run-1", "fables", "fox.txt")]


def test_move_keeps_provenance(db):
    accept_example(db)
    db.move("slay.v", "Killing", "Giving", elements={"Killer": "Donor"}, curator="first")
    assert db.sql(ORIGINS_QUERY).rows == [("confirmed", "run-1", "fables", "fox.txt")]


@pytest.mark.parametrize(
    ("suffix", "as_curator"), [("csv", False), ("json", False), ("xlsx", False), ("csv", True)]
)
def test_log_carries_provenance(db, release, tmp_path, suffix, as_curator):
    accept_example(db)
    log_path = tmp_path / f"log.{suffix}"
    db.export_decisions(log_path)
    with resource_db.open(tmp_path / "replica.db", create=True) as replica:
        replica.import_framenet(release)
        replica.import_decisions(log_path, "first", as_curator=as_curator)
        assert replica.sql(ORIGINS_QUERY).rows == [("confirmed", "run-1", "fables", "fox.txt")]
        assert replica.import_decisions(log_path, "first", as_curator=as_curator) == []


@pytest.mark.parametrize(
    "provenance",
    [ExampleProvenance("guessed"), ExampleProvenance("confirmed"), ExampleProvenance(run="run-1")],
)
def test_inconsistent_provenance_is_refused(db, provenance):
    with pytest.raises(UsageError, match="origin"):
        accept_example(db, provenance=provenance)
