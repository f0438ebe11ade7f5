"""Decisions, examples, conflicts and the team's frames, on the sample FrameNet."""

import pytest

from resource_db import NotFoundError, StoreError, UsageError
from resource_db.framenet.overlay.records import Choice
from tests.db.contents import read_all_rows
from tests.samples.curation import EXAMPLE, SPECIAL_CHARACTER_TEXT, make_sample_decisions

FIRST, SECOND = {"curator": "first"}, {"curator": "second"}


def get_units(db, frame):
    return {unit.lu: unit for unit in db.frame(frame).lexical_units}


def fetch_rows(db, query):
    return db.sql(query).rows


def test_accepted_word_is_marked_added_in_all_lookups(db):
    (decisions,) = db.accept(
        "killing",
        "Slay.V",
        definition=SPECIAL_CHARACTER_TEXT,
        examples=[EXAMPLE],
        reason="why",
        **FIRST,
    )
    assert (decisions.frame, decisions.lu, decisions.reason, decisions.curator) == (
        "Killing",
        "slay.v",
        "why",
        "first",
    )
    (unit,) = db.lu("slay")
    assert (unit.status, unit.added, unit.annotations) == ("Added", True, 1)
    assert unit == get_units(db, "Killing")["slay.v"]
    (sentence,) = db.sentences(lu="slay.v")
    assert sentence.marked == "[The fox]Killer *slew* [a <hen>]Victim, sadly. [DNI]Place"
    assert sentence in db.sentences("Killing", pattern="Killer.NP.Ext Place.DNI")
    assert db.valence("slay.v")[0].pattern == "Killer.NP.Ext Place.DNI Victim.NP.Obj"
    assert fetch_rows(db, "SELECT lu, definition FROM lexical_units WHERE added = 1") == [
        ("slay.v", SPECIAL_CHARACTER_TEXT)
    ]
    assert fetch_rows(db, "SELECT fe, text FROM fillers WHERE lu = 'slay.v' ORDER BY fe") == [
        ("Killer", "The fox"),
        ("Place", None),
        ("Victim", "a <hen>"),
    ]
    assert fetch_rows(
        db, "SELECT lexicon, frame, lemma, pos, verdict, decided_at FROM decisions"
    ) == [("framenet", "Killing", "slay", "v", "accept", decisions.decided_at)]


def test_repeating_a_decision_logs_nothing(db, notes):
    db.accept("Killing", "slay.v", examples=[EXAMPLE], **FIRST)
    assert db.accept("Killing", "slay.v", "kill.v", **FIRST) == []
    assert db.accept("Killing", "slay.v", examples=[EXAMPLE], **FIRST) == []
    assert "kill.v is already an LU of Killing." in notes.messages
    assert len(db.accept("Killing", "slay.v", definition="new", **FIRST)) == 1


def test_reannotated_example_replaces_previous_until_undone(db):
    db.accept("Killing", "slay.v", examples=["[Foxes]Cause *slay*."], **FIRST)
    db.accept("Killing", "slay.v", examples=["[Foxes]killer *slay*."], **FIRST)
    assert [sentence.marked for sentence in db.sentences(lu="slay.v")] == ["[Foxes]Killer *slay*."]
    db.undo(**FIRST)
    assert [sentence.marked for sentence in db.sentences(lu="slay.v")] == ["[Foxes]Cause *slay*."]


def test_a_retraction_hides_the_lu_and_its_sentences_and_undo_appends(db):
    before = db.frame("Killing"), db.sentences("Killing")
    db.retract("Killing", "kill.v", **FIRST)
    assert [unit.frame for unit in db.lu("kill.v")] == ["Process_stop"]
    assert "kill.v" not in {sentence.lu for sentence in db.sentences("Killing")}
    for view in "lexical_units", "annotations", "fillers":
        assert not fetch_rows(db, f"SELECT 1 FROM {view} WHERE frame = 'Killing' AND lu = 'kill.v'")
    db.undo(**FIRST)
    assert (db.frame("Killing"), db.sentences("Killing")) == before
    assert [(decision.verdict, decision.undoes, decision.undone) for decision in db.history()] == [
        ("undo", 1, False),
        ("retract", None, True),
    ]


def test_senses_of_one_lemma_are_decided_independently(db):
    with pytest.raises(UsageError, match="Name one of them"):
        db.retract("Killing", "kamikaze.n")
    db.retract("Killing", "Kamikaze [person].n")
    db.accept("Killing", "kamikaze [plane].n", examples=["A *kamikaze* flew."])
    assert [unit.lu for unit in db.lu("kamikaze.n")] == [
        "kamikaze [attack].n",
        "kamikaze [plane].n",
    ]
    assert db.sentences(lu="kamikaze [attack].n") == []
    assert len(db.sentences(lu="kamikaze [plane].n")) == 1


def test_move_copies_definition_and_compatible_sentences(db, notes):
    db.define_frame("Culling", "Thinning.", ["Killer", "Victim"], **FIRST)
    moved = db.move("kill.v", "Killing", "Culling", **FIRST)
    assert [decision.verdict for decision in moved] == ["retract", "accept"]
    assert get_units(db, "Culling")["kill.v"].definition == "FN: the killing sense of kill"
    assert [sentence.sentence.split()[1] for sentence in db.sentences("Culling")] == [
        "king",
        "wolf",
    ]
    assert (
        "1 of 3 annotated sentences stay behind. The new frame lacks Instrument."
        in notes.messages[-1]
    )
    assert len(db.undo(**FIRST)) == 2
    assert "kill.v" in get_units(db, "Killing")
    assert not get_units(db, "Culling")


def test_a_move_can_relabel_the_sentences(db):
    with pytest.raises(NotFoundError, match="no frame element of Arrest 'Victim'"):
        db.move("murder.v", "Killing", "Arrest", elements={"Killer": "Victim"})
    db.move(
        "murder.v", "Killing", "Arrest", elements={"killer": "authorities", "Victim": "Suspect"}
    )
    assert [(record.frame, record.pattern) for record in db.valence("murder.v")] == [
        ("Arrest", "Authorities.NP.Ext Suspect.NP.Obj")
    ]


def test_moved_candidate_is_rejected_in_source_frame(db):
    db.move("nab.v", "Killing", "Arrest")
    assert [(item.frame, item.status) for item in db.items()] == [
        ("Arrest", "accepted"),
        ("Killing", "rejected"),
    ]


def test_undo_refuses_decisions_of_other_curators(db):
    one, two = db.accept("Killing", "slay.v", "zap.v", **FIRST)
    db.reject("Giving", "rob.v", **FIRST)
    with pytest.raises(UsageError, match="second has nothing to undo"):
        db.undo(**SECOND)
    with pytest.raises(UsageError, match="is first's"):
        db.undo(one.id, **SECOND)
    assert [decision.lu for decision in db.undo(one.id, **FIRST)] == ["slay.v"]
    assert [decision.lu for decision in db.undo(action=two.action, **FIRST)] == ["zap.v"]
    with pytest.raises(UsageError, match="is undone"):
        db.undo(one.id, **FIRST)
    for absent in 99, 0, 2**70:
        with pytest.raises(NotFoundError, match="no decision"):
            db.undo(absent, **FIRST)
    assert [item.lu for item in db.items()] == ["rob.v"]


def test_a_conflict_changes_nothing_until_it_is_settled(db, notes):
    db.accept("Killing", "slay.v", **FIRST)
    db.reject("Killing", "slay.v", reason="archaic", **SECOND)
    assert "disagree on slay.v in Killing" in notes.messages[-1]
    (conflict,) = db.conflicts()
    assert conflict.verdicts == {"first": "accept", "second": "reject"}
    assert conflict.reasons == {"second": "archaic"}
    with pytest.raises(NotFoundError, match="Killing: conflict"):
        db.lu("slay.v")
    db.settle("Killing", "slay.v", "accept", curator="third")
    assert db.conflicts() == []
    assert "slay.v" in get_units(db, "Killing")
    assert [dispute.lu for dispute in db.agreement()[0].disputed] == ["slay.v"]


def test_kappa_matches_expected_value(db):
    # Both accept 20 and reject 15 of 50; chance agreement is 0.5, so kappa is 0.4.
    pairs = ["aa"] * 20 + ["ar"] * 5 + ["ra"] * 10 + ["rr"] * 15 + ["ad"] * 3
    verdicts = {"a": "accept", "r": "reject", "d": "defer"}
    for side, curator in enumerate(["first", "second"]):
        choices = [
            Choice("Killing", f"w{number}.v", verdicts[pair[side]])
            for number, pair in enumerate(pairs)
        ]
        db.decide(choices, curator)
    (pair,) = db.agreement()
    assert (pair.items, pair.agreed, pair.kappa, len(pair.disputed)) == (50, 35, 0.4, 15)
    first, second = db.progress().curators
    assert (first.accepted, first.rejected, second.deferred) == (28, 25, 3)
    assert db.progress().statuses["conflict"] == 15


def test_kappa_is_undefined_where_both_accept_everything(db):
    for curator in FIRST, SECOND:
        db.accept("Killing", "slay.v", **curator)
    assert [(pair.agreed, pair.kappa) for pair in db.agreement()] == [(1, None)]


def test_second_opinions_list_words_judged_only_by_others(db):
    db.accept("Killing", "zap.v", "slay.v", **FIRST)
    db.reject("Killing", "nap.v", **FIRST)
    db.defer("Killing", "doze.v", **FIRST)
    db.accept("Killing", "slay.v", **SECOND)
    assert [
        (candidate.word, candidate.status) for candidate in db.second_opinions("Killing", **SECOND)
    ] == [
        ("nap.v", "open"),
        ("zap.v", "open"),
    ]


def test_history_filters(db):
    make_sample_decisions(db)
    assert [decision.lu for decision in db.history(frame="arrest", curator="second")] == ["nab.v"]
    assert [decision.verdict for decision in db.history(word="steal")] == ["undo", "accept"]
    assert [decision.parent for decision in db.history(verdict="define")] == ["Killing"]
    assert db.history(limit=2, offset=1) == db.history()[1:3]
    assert db.history(since="2000-01-01T00:00+02:00") == db.history()
    assert db.history(since="2999-01-01") == []


def test_a_teams_frame_is_looked_up_like_any_other(db):
    db.define_frame("pest control", "Against <pests>.", parent="killing", seeds=["cull.v"], **FIRST)
    entry = db.frame("PEST_CONTROL")
    assert (entry.frame, entry.added, entry.definition) == (
        "Pest_control",
        True,
        "Against <pests>.",
    )
    assert [element.fe for element in entry.elements] == [
        element.fe for element in db.frame("Killing").elements
    ]
    assert [unit.lu for unit in entry.lexical_units] == ["cull.v"]
    assert "Pest_control" in [relation.frame for relation in db.relations("Transitive_action")]
    db.define_frame("Pest_control", "Anew.", ["Agent", "Tool:peripheral:A trap: any."], **FIRST)
    assert [
        (element.fe, element.core_type, element.definition)
        for element in db.frame("Pest_control").elements
    ] == [
        ("Agent", "Core", ""),
        ("Tool", "Peripheral", "A trap: any."),
    ]
    db.undo(**FIRST)
    assert db.frame("Pest_control") == entry
    db.accept("Pest_control", "trap.v", **SECOND)
    with pytest.raises(UsageError, match=r"second's decision on trap\.v"):
        db.undo(**FIRST)
    db.undo(**SECOND)
    db.undo(**FIRST)
    assert "Pest_control" not in db.frames()


def test_invalid_request_raises_and_changes_nothing(db, location):
    make_sample_decisions(db)
    before = read_all_rows(location)
    for attempt, message in [
        (lambda: db.accept("Kiling", "zap.v"), "Did you mean Killing"),
        (lambda: db.accept("Killing", "zap.v", "zap"), "part of speech"),
        (lambda: db.accept("Killing", "a\0b.v"), "unprintable"),
        (lambda: db.accept("Killing", "x" * 300 + ".v"), "1 to 200"),
        (lambda: db.accept("Killing", "a.v", "b.v", definition="x"), "one word"),
        (lambda: db.accept("Killing", "zap.v", examples=["No target."]), "between stars"),
        (lambda: db.accept("Killing", "zap.v", examples=["[I]Kiler *zap*"]), "Did you mean Killer"),
        (lambda: db.accept("Killing", "zap.v", examples=["[I *zap*"]), "do not pair up"),
        (lambda: db.reject("Killing", "kill.v"), "retract it"),
        (lambda: db.retract("Killing", "kil.v"), r"Did you mean kill\.v"),
        (lambda: db.move("kill.v", "Killing", "killing"), "two different frames"),
        (lambda: db.settle("Arrest", "nab.v", "acept"), "Did you mean accept"),
        (lambda: db.define_frame("killing", "x", ["A"]), "already has"),
        (lambda: db.define_frame("../x", "x", ["A"]), "cannot name a frame"),
        (lambda: db.define_frame("New", "x"), "frame element"),
        (lambda: db.define_frame("New", "x", ["A", "a"]), "same name"),
        (lambda: db.define_frame("New", "x", ["A:Central"]), "none of Core"),
        (lambda: db.define_frame("New", "x", ["A"], seeds=["bad"]), "part of speech"),
        (lambda: db.define_frame("Culling", "x", parent="Culling"), "from itself"),
        (lambda: db.history(since="yesterday"), "no date"),
    ]:
        with pytest.raises((UsageError, NotFoundError), match=message):
            attempt()
    assert read_all_rows(location) == before


def test_the_database_refuses_to_rewrite_the_log(db, store):
    db.accept("Killing", "slay.v")
    for statement in "DELETE FROM decision", "UPDATE decision SET reason = 'x'":
        with pytest.raises(StoreError, match="append-only"), store.write() as connection:
            connection.exec_driver_sql(statement)


def test_decisions_persist_after_release_removal(db, release):
    make_sample_decisions(db)
    before = db.history(), db.frame("Killing"), db.frame("Culling")
    db.remove("sample")
    assert db.history() == before[0]
    db.import_framenet(release)
    assert (db.history(), db.frame("Killing"), db.frame("Culling")) == before
