"""Decisions across releases."""

import shutil
from collections import Counter
from copy import deepcopy
from dataclasses import astuple

import pytest

import resource_db
from tests.samples.framenet import FRAMES, write_release


@pytest.fixture
def releases(empty_db, tmp_path):
    """From `old` to `new`, Arrest is renamed, Process_stop goes, Culling comes and LUs change."""
    old = {
        name: deepcopy(spec) | {"id": 900 + index}
        for index, (name, spec) in enumerate(FRAMES.items())
    }
    # The renamed frame comes early, so that its members' ids stay as they are.
    old = {name: old[name] for name in ("Arrest", "Transitive_action", "Killing", "Giving")} | old
    new = {name.replace("Arrest", "Detaining"): deepcopy(spec) for name, spec in old.items()}
    new["Detaining"]["fes"] = "Officer Suspect"
    new["Detaining"]["lus"]["arrest.v"] = []
    new["Killing"]["definition"] = "Ending a life."
    del new["Process_stop"], new["Giving"]["lus"]["gift.n"]
    new["Culling"] = {"id": 990, "definition": "x", "fes": "A B C", "lus": {"cull.v": []}}
    new["Giving"]["lus"] |= {"lend.v": [], "rob.v": []}
    empty_db.import_framenet(write_release(tmp_path / "old", old))
    empty_db.import_framenet(
        write_release(tmp_path / "new", new, [("Transitive_action", "Detaining")])
    )
    return empty_db


def test_diff_lists_changes_between_releases(releases):
    changes = set(map(astuple, releases.diff("old", "new")))
    assert {change for change in changes if change[0] in ("frame", "relation")} == {
        ("frame", "added", "Culling", "Culling", ""),
        ("frame", "removed", "Process_stop", "Process_stop", ""),
        ("frame", "renamed", "Detaining", "Detaining", "Arrest"),
        ("frame", "redefined", "Killing", "Killing", "A Killer ends the life of a Victim."),
        ("relation", "removed", "Killing", "Inheritance from Transitive_action", ""),
    }
    assert ("fe", "renamed", "Detaining", "Officer", "Authorities") in changes
    assert ("lu", "added", "Giving", "rob.v", "") in changes
    assert releases.diff("old", "old") == []
    assert {change.kind for change in releases.diff("new", "old", "LU")} == {"lu"}


def test_decisions_follow_a_release_or_are_reported(releases):
    db = releases
    db.accept("Arrest", "nab.v", examples=["[Cops]Authorities *nab*."])
    db.accept("Giving", "lend.v")
    db.reject("Giving", "rob.v")
    db.accept("Process_stop", "halt.v")
    db.define_frame("Culling", "Thinning.", ["Killer"], seeds=["thin.v"])
    db.accept("Culling", "thin.v", examples=["[We]Killer *thin*."])
    db.define_frame("Halting", "Stopping.", parent="Process_stop")
    assert db.reconcile() == []
    before = len(db.history()), db.frame("Arrest")
    db.set_default("new")
    assert [(record.fate, record.frame, record.lu) for record in db.reconcile()] == [
        ("contradicted", "Giving", "rob.v"),
        ("orphaned", "Culling", "thin.v"),
        ("orphaned", "Halting", ""),
        ("orphaned", "Process_stop", "halt.v"),
        ("absorbed", "Culling", ""),
        ("absorbed", "Giving", "lend.v"),
        ("followed", "Detaining", "nab.v"),
    ]
    assert [sentence.marked for sentence in db.sentences("Detaining")] == ["[Cops]Officer *nab*."]
    assert [unit.added for unit in db.lu("lend.v")] == [False]
    assert [unit.lu for unit in db.frame("Culling").lexical_units] == ["cull.v", "thin.v"]
    assert [decision.frame for decision in db.history(frame="Arrest")] == ["Detaining"]
    assert db.sql("SELECT frame FROM decisions WHERE lemma = 'nab'").rows == [("Detaining",)]
    assert [decision.lu for decision in db.history(frame="Process_stop")] == ["halt.v"]
    assert db.history(frame="Arrest")[0].examples == ["[Cops]Officer *nab*."]
    assert db.accept("Detaining", "nab.v", examples=["[Cops]Officer *nab*."]) == []
    db.set_default("old")
    assert (len(db.history()), db.frame("Arrest")) == before


def test_another_lexicon_has_its_own_decisions(db, location, tmp_path):
    db.import_framenet(write_release(tmp_path / "nl", first_id=50), language="nl")
    db.accept("Killing", "slay.v")
    with resource_db.open(location, use=["nl"]) as dutch:
        assert dutch.history() == dutch.items() == []
        assert not any(unit.added for unit in dutch.frame("Killing").lexical_units)


def test_diff_and_reconcile_from_framenet_15_to_17(nltk_data, tmp_path):
    with resource_db.open(tmp_path / "both.db", create=True) as db:
        for name in "framenet_v15", "framenet_v17":
            # Sentences play no part in this, and are most of an import's time.
            source = nltk_data / "corpora" / name
            shutil.copytree(source / "frame", tmp_path / name / "frame")
            shutil.copy(source / "frRelation.xml", tmp_path / name)
            db.import_framenet(tmp_path / name)
        changes = db.diff("framenet_v15", "framenet_v17")
        frames = Counter(change.change for change in changes if change.kind == "frame")
        assert (frames["renamed"], frames["added"] - frames["removed"]) == (46, 1221 - 1019)
        units = Counter(change.change for change in changes if change.kind == "lu")
        assert units["added"] - units["removed"] == 13_631 - 11_942

        def filter_changes(kind, change):
            return [record for record in changes if (record.kind, record.change) == (kind, change)]

        old = set(db.frames())
        accepted_unit, rejected_unit = [
            record for record in filter_changes("lu", "added") if record.frame in old
        ][:2]
        renamed = filter_changes("frame", "renamed")
        for name in old:
            db.accept(name, "zorch.v")
        db.accept(accepted_unit.frame, accepted_unit.name)
        db.reject(rejected_unit.frame, rejected_unit.name)
        db.retract("Attempt_suasion", "coax.v")
        db.retract("Documents", "licence.n")
        db.retract("Giving", "hand over.v")
        db.retract("Assistance", "aid [entity].n")
        db.accept("Grooming", "brush [hair].v", examples=["She *brushed* it."])
        db.set_default("framenet_v17")

        outcomes = {(record.fate, record.frame, record.lu) for record in db.reconcile()}
        assert outcomes == {
            *(("followed", record.name, "zorch.v") for record in renamed),
            *(
                ("orphaned", record.name, "zorch.v")
                for record in filter_changes("frame", "removed")
            ),
            ("absorbed", accepted_unit.frame, accepted_unit.name),
            ("absorbed", "Attempt_suasion", "coax.v"),
            ("orphaned", "Documents", "licence.n"),
            ("contradicted", rejected_unit.frame, rejected_unit.name),
        }
        assert len(db.lu("zorch.v")) == 1019 - frames["removed"]
        assert len(db.history()) == 1019 + 7
        # These three are respelt in 1.7.
        assert "hand over.v" not in [unit.lu for unit in db.frame("Giving").lexical_units]
        assert [unit.lu for unit in db.lu("aid.n") if unit.frame == "Assistance"] == ["aid [act].n"]
        assert [record.lu for record in db.sentences("Grooming")] == ["brush [hair].v"]
