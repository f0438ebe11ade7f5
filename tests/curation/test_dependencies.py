"""Undos that others depend on, moves, second opinions and curators' names."""

from contextlib import closing

import pytest

import resource_db
from resource_db import NotFoundError, StoreError, UsageError
from resource_db.db.engine import Store
from resource_db.framenet.overlay.records import StaleStateError
from tests.db.contents import read_all_rows
from tests.samples.wordnet import write_wordnet

FIRST, SECOND = {"curator": "first"}, {"curator": "second"}


def test_undo_is_refused_while_dependents_exist(db, location):
    def assert_refused(row, message):
        expected = read_all_rows(location)
        with pytest.raises(UsageError, match=message):
            db.undo(row.id, **FIRST)
        assert read_all_rows(location) == expected

    (created,) = db.define_frame("Trapping", "First.", ["Agent"], **FIRST)
    db.reject("Trapping", "nap.v", **SECOND)
    db.define_frame("Snaring", "A child.", parent="Trapping", **SECOND)
    assert_refused(created, r"Trapping: second's decision on nap\.v, the child frame Snaring")

    (extended,) = db.define_frame("Trapping", "Second.", ["Agent", "Prey"], **FIRST)
    db.accept("Trapping", "trap.v", examples=["*trap* [rats]Prey"], **SECOND)
    assert_refused(extended, r"an example of trap\.v that marks Prey")

    (relabelled,) = db.accept("Trapping", "trap.v", examples=["*trap* [rats]Agent"], **FIRST)
    db.undo(extended.id, **FIRST)
    assert_refused(relabelled, r"an example of trap\.v that marks Prey")

    (detached,) = db.define_frame("Snaring", "No child.", parent=[], **FIRST)
    db.define_frame("Trapping", "Now the child.", parent="Snaring", **SECOND)
    assert_refused(detached, "Snaring: inheritance from itself through Trapping")


def test_round_trip_move_duplicates_no_sentence(db):
    db.define_frame("Culling", "Thinning.", parent="Killing", **FIRST)
    db.accept("Killing", "kill.v", examples=["[Frost]Cause *kills*."], **FIRST)
    expected = db.sentences("Killing", "kill.v")
    for _ in range(2):
        db.move("kill.v", "Killing", "Culling", **FIRST)
        assert len(db.sentences("Culling")) == len(expected)
        db.move("kill.v", "Culling", "Killing", **FIRST)
        assert db.sentences("Killing", "kill.v") == expected


def test_a_move_needs_an_lu_or_a_candidate_of_its_source(db, tmp_path):
    with pytest.raises(NotFoundError, match=r"of Giving\. The lexicon has murder\.v in Killing"):
        db.move("murder.v", "Giving", "Arrest")
    db.import_wordnet(write_wordnet(tmp_path / "wn"))
    db.train()
    db.move("murder.v", "Killing", "Arrest")
    db.accept("Giving", "frobnicate.v")
    with pytest.raises(NotFoundError, match="neither an LU nor a candidate of Killing"):
        db.move("frobnicate.v", "Killing", "Arrest")
    word = db.propose("Killing", 1)[0].word
    db.accept("Giving", word)
    assert [row.verdict for row in db.move(word, "Killing", "Arrest")] == ["reject", "accept"]


def test_a_move_to_a_frame_that_has_the_word_keeps_its_entry(db, notes):
    db.accept("Killing", "nab.v", definition="from the source")
    db.accept("Arrest", "nab.v", definition="the target's own")
    db.move("nab.v", "Killing", "Arrest")
    assert [(unit.frame, unit.definition) for unit in db.lu("nab.v")] == [
        ("Arrest", "the target's own")
    ]
    (retraction,) = db.move("kill.v", "Process_stop", "Killing")
    assert (retraction.frame, retraction.verdict) == ("Process_stop", "retract")
    assert notes.messages[-1] == "kill.v is already an LU of Killing."


@pytest.mark.parametrize("word", ["murder.v", "slay.v"])
def test_a_definition_is_replaced_and_cleared(db, word):
    db.accept("Killing", word, definition="new")
    assert db.accept("Killing", word) == []
    assert db.lu(word)[0].definition == "new"
    db.accept("Killing", word, definition="")
    assert db.accept("Killing", word, definition="") == []
    assert db.lu(word)[0].definition == ""
    db.undo()
    assert db.lu(word)[0].definition == "new"


def test_a_settled_word_needs_no_second_opinion(db):
    db.accept("Killing", "slay.v", **FIRST)
    db.reject("Killing", "slay.v", **SECOND)
    db.settle("Killing", "slay.v", "accept", **FIRST)
    assert db.second_opinions("Killing", "second") == db.second_opinions("Killing", "third") == []


def test_a_deferred_second_opinion_is_listed_as_deferred(db):
    db.accept("Killing", "slay.v", **FIRST)
    db.defer("Killing", "slay.v", **SECOND)
    assert db.second_opinions("Killing", "second") == db.deferred("Killing", "first") == []
    assert [item.lu for item in db.deferred("Killing", "Second")] == ["slay.v"]
    assert [record.word for record in db.second_opinions("Killing", "second", deferred=True)] == [
        "slay.v"
    ]


def test_curator_names_ignore_case(db):
    db.accept("Killing", "slay.v", curator="Évaluateur")
    token = db.get_state_token()
    db.reject("Killing", "slay.v", curator="évaluateur")
    assert [item.verdicts for item in db.items()] == [{"Évaluateur": "reject"}]
    assert len(db.history(curator="ÉVALUATEUR")) == 2
    with pytest.raises(StaleStateError):
        db.settle("Killing", "slay.v", "defer", curator="other", state_token=token)
    assert len(db.undo(curator="évaluateuR", state_token=token)) == 1


def test_postgresql_refuses_to_truncate_the_log(postgresql_location):
    with resource_db.open(postgresql_location, create=True):
        pass
    with closing(Store(postgresql_location)) as store:
        for table in "decision", "item":
            with pytest.raises(StoreError, match="append-only"), store.write() as connection:
                connection.exec_driver_sql(f"TRUNCATE {table} CASCADE")
