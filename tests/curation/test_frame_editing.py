import json

import pytest

import resource_db
from resource_db import FramelexError, StaleStateError, UsageError
from resource_db.edits import (
    AddConstraint,
    AddCoreSet,
    AddElement,
    AddMappings,
    AddRelation,
    AddSemanticType,
    RemoveConstraint,
    RemoveCoreSet,
    RemoveElement,
    RemoveMappings,
    RemoveRelation,
    RemoveSemanticType,
    RenameElement,
    SetCoreType,
    SetDefinition,
    SetUnitStatus,
)
from resource_db.framenet.entries import ElementEntry
from resource_db.framenet.mapping_suggestions import suggest_mappings
from tests.samples.framenet import FRAMES, write_release

pytestmark = pytest.mark.usefixtures("default_curator")

KILLING_EDITS = [
    SetDefinition("A Slayer & a <Victim>."),
    RenameElement("killer", "Slayer"),
    AddElement("Killer", "peripheral", "Reuses a name."),
    SetCoreType("Instrument", "Core"),
    SetDefinition("The deceased.", fe="Victim"),
    RemoveElement("Place"),
    RemoveCoreSet(["Cause", "Slayer"]),
    AddCoreSet(["Slayer", "Instrument"]),
    AddConstraint("requires", "Instrument", "Slayer"),
    AddConstraint("Excludes", "Cause", "Slayer"),
    RemoveSemanticType("Sentient", fe="Slayer"),
    AddSemanticType("Sentient", fe="Victim"),
    AddRelation("Using", "Giving", [("Donor", "Slayer"), ("Theme", "Killer")]),
    RemoveMappings("Using", "Giving", [("Theme", "Killer")]),
    AddMappings("Using", "Giving", [("Recipient", "Victim")]),
    RemoveRelation("Inheritance", "Transitive_action"),
    SetUnitStatus("murder.v", "Created"),
]
VIEW_QUERIES = [
    "SELECT frame, definition FROM frames",
    "SELECT frame, fe, core_type, definition FROM frame_elements",
    "SELECT type, parent, child FROM frame_relations",
    "SELECT frame, lu, status FROM lexical_units",
    "SELECT frame, lu, fe, coalesce(text, '') FROM fillers",
]


@pytest.fixture
def default_curator(monkeypatch):
    monkeypatch.setenv("FRAMELEX_CURATOR", "first")


@pytest.fixture
def replica(sqlite_template, tmp_path):
    with resource_db.open(sqlite_template.copy(tmp_path / "replica.db")) as database:
        yield database


def read_views(db):
    return [sorted(map(tuple, db.sql(query).rows)) for query in VIEW_QUERIES]


def read_frame_state(db, name):
    frame = db.frame(name)
    return (
        (frame.definition, frame.examples, frame.elements, frame.core_sets, frame.relations),
        [(unit.lu, unit.status) for unit in frame.lexical_units],
        db.list_mappings(name),
    )


def get_mapped_pairs(db, frame):
    return [(mapping.parent_fe, mapping.fe) for mapping in db.list_mappings(frame)]


def test_edits_reach_lookups_views_and_exports_until_undone(db, tmp_path):
    original_views, original_state = read_views(db), read_frame_state(db, "Killing")
    assert len(db.edit_frame("killing", *KILLING_EDITS)) == len(KILLING_EDITS)
    db.accept("Killing", "slay.v", examples=["[Foxes]Slayer *slay* [at will]Killer"])
    db.edit_frame("Killing", SetUnitStatus("slay.v", "Finished_Initial"))

    frame = db.frame("Killing")
    assert (frame.definition, frame.examples) == ("A Slayer & a <Victim>.", ["The fox slew a hen."])
    assert [
        (fe.fe, fe.core_type, fe.semantic_types, fe.requires, fe.excludes) for fe in frame.elements
    ] == [
        ("Slayer", "Core", [], [], ["Cause"]),
        ("Victim", "Core", ["Sentient"], [], []),
        ("Cause", "Core", [], [], ["Slayer"]),
        ("Instrument", "Core", [], ["Slayer"], []),
        ("Killer", "Peripheral", [], [], []),
    ]
    assert frame.core_sets == [["Slayer", "Instrument"]]
    assert [(relation.type, relation.parent) for relation in frame.relations] == [
        ("Using", "Giving")
    ]
    assert get_mapped_pairs(db, "Killing") == [("Donor", "Slayer"), ("Recipient", "Victim")]
    statuses = {unit.lu: unit.status for unit in frame.lexical_units}
    assert (statuses["murder.v"], statuses["slay.v"]) == ("Created", "Finished_Initial")
    for fe, expected_count in ("Slayer", 6), ("Killer", 1):
        assert len(db.sentences("Killing", fe=fe)) == expected_count
        assert db.count_sentences("Killing", fe=fe) == expected_count
    assert [hit.name for hit in db.search("deceased")] == ["Victim"]
    assert not db.search('"ends the life"')

    db.export_framenet(tmp_path / "export")
    with resource_db.open(tmp_path / "copy.db", create=True) as copy:
        copy.import_framenet(tmp_path / "export")
        assert read_views(copy) == read_views(db)
        assert read_frame_state(copy, "Killing") == read_frame_state(db, "Killing")

    for _ in range(3):
        db.undo()
    assert (read_views(db), read_frame_state(db, "Killing")) == (original_views, original_state)


def test_invalid_edits_are_refused_and_log_nothing(replica):
    cases = [
        (RenameElement("Kiler", "Slayer"), "Killer"),
        (RenameElement("Killer", "victim"), "already has the FE Victim"),
        (AddElement("cause"), "already has the FE Cause"),
        (AddElement("Time", "Rare"), "core type"),
        (RemoveElement("Victim"), "annotations that mark Victim"),
        (SetCoreType("Cause", "Peripheral"), "in a core set"),
        (SetDefinition(" "), "Give Killing a definition"),
        (AddCoreSet(["Killer", "Place"]), "Place is Peripheral"),
        (AddConstraint("Requires", "Killer", "Killer"), "two different FEs"),
        (RemoveConstraint("Requires", "Killer", "Victim"), "no constraint"),
        (AddSemanticType("Edible"), "semantic type"),
        (AddRelation("Using", "Killing"), "itself"),
        (AddRelation("Using", "Giving", [("Killer", "Killer")]), "frame element of Giving"),
        (AddMappings("Using", "Giving", [("Donor", "Killer")]), "no Using parent"),
        (SetUnitStatus("kill.v", "Done"), "LU status"),
    ]
    for edit, message in cases:
        with pytest.raises(FramelexError, match=message):
            replica.edit_frame("Killing", AddElement("Manner"), edit)
    with pytest.raises(UsageError, match="cycle of Inheritance"):
        replica.edit_frame("Transitive_action", AddRelation("Inheritance", "Killing"))
    assert replica.edit_frame("Killing", SetCoreType("Killer", "Core")) == []
    assert replica.history() == []


def test_undo_is_refused_while_something_depends_on_the_edit(db):
    (addition,) = db.edit_frame("Giving", AddElement("Time"))
    for add_dependent, message in [
        (lambda: db.accept("Giving", "hand.v", examples=["*hand* it [now]Time"]), "marks Time"),
        (lambda: db.edit_frame("Giving", RenameElement("Time", "Date")), "renamed Time to Date"),
        (
            lambda: db.edit_frame("Arrest", AddRelation("Using", "Giving", [("Time", "Suspect")])),
            "needs Time",
        ),
    ]:
        add_dependent()
        with pytest.raises(UsageError, match=message):
            db.undo(addition.id)
        db.undo()
    db.undo(addition.id)
    assert [element.fe for element in db.frame("Giving").elements][-1] == "Theme"


def test_team_frame_examples_and_mappings_follow_a_rename(db):
    (definition,) = db.define_frame("Lynching", "Text.", parent="Killing")
    db.accept("Lynching", "lynch.v", examples=["[Mobs]Killer *lynch*"])
    db.edit_frame("Lynching", RenameElement("Killer", "Mob"), RemoveElement("Place"))
    db.accept("Lynching", "lynch.v", examples=["[Crowds]Mob *lynch*"])
    assert [row.fillers[0].fe for row in db.sentences("Lynching")] == ["Mob", "Mob"]
    assert get_mapped_pairs(db, "Lynching")[0] == ("Killer", "Mob")
    with pytest.raises(UsageError, match="annotations that mark Mob"):
        db.edit_frame("Lynching", RemoveElement("Mob"), AddElement("Mob"))
    with pytest.raises(UsageError, match="has edits"):
        db.define_frame("Lynching", "Other text.")
    with pytest.raises(UsageError, match="the edits of the frame"):
        db.undo(definition.id)
    db.undo(action=db.history(verdict="edit")[0].action)
    assert [row.fillers[0].fe for row in db.sentences("Lynching")] == ["Killer", "Killer"]


def test_stale_edits_and_undos_are_refused(replica):
    token = replica.get_state_token()
    replica.edit_frame("Killing", RenameElement("Killer", "Slayer"), curator="second")
    with pytest.raises(StaleStateError, match="second renamed Killer to Slayer in Killing"):
        replica.edit_frame("Killing", SetDefinition("Text.", "Killer"), state_token=token)
    assert replica.edit_frame("Giving", SetDefinition("Text."), state_token=token)
    replica.edit_frame("Giving", SetDefinition("Other text."), curator="second")
    with pytest.raises(StaleStateError):
        replica.undo(state_token=token)


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_merged_logs_converge(db, replica, tmp_path, suffix):
    db.accept("Killing", "slay.v", examples=["[Wolves]Killer *slay*"])
    db.edit_frame("Killing", *KILLING_EDITS, reason="Revised.")
    db.accept("Killing", "slay.v", examples=["[Foxes]Slayer *slay* [at will]Killer"])
    db.edit_frame("Giving", AddElement("Time"))
    db.undo()
    replica.edit_frame("Killing", RenameElement("Victim", "Deceased"), curator="second")
    paths = tmp_path / f"first.{suffix}", tmp_path / f"second.{suffix}"
    db.export_decisions(paths[0])
    replica.export_decisions(paths[1])
    replica.import_decisions(paths[0])
    db.import_decisions(paths[1])
    assert replica.import_decisions(paths[0]) == []
    assert read_views(replica) == read_views(db)
    assert read_frame_state(replica, "Killing") == read_frame_state(db, "Killing")
    assert get_mapped_pairs(db, "Killing") == [("Donor", "Slayer"), ("Recipient", "Deceased")]


def test_malformed_edit_in_a_log_is_refused(replica, tmp_path):
    path = tmp_path / "log.json"
    replica.edit_frame("Killing", SetCoreType("Place", "Core"))
    replica.export_decisions(path)
    (row,) = json.loads(path.read_text())
    for old_text, new_text in ('"Core"', '"Rare"'), ('"fe": "Place"', '"fe": ""'), ("{", "["):
        path.write_text(json.dumps([row | {"edit": row["edit"].replace(old_text, new_text)}]))
        with pytest.raises(FramelexError, match=r"core_type must be|not as an exported log"):
            replica.import_decisions(path)


def test_reconcile_reports_absorbed_and_orphaned_edits(replica, tmp_path):
    replica.edit_frame("Process_stop", AddElement("Time"), SetDefinition("It ends."))
    replica.edit_frame("Giving", AddRelation("Using", "Process_stop"))
    later_frames = FRAMES | {"Process_stop": {"definition": "Ends.", "fes": "Process Time"}}
    reduced_frames = {name: spec for name, spec in FRAMES.items() if name != "Process_stop"}
    for name, frames in ("later", later_frames), ("reduced", reduced_frames):
        replica.import_framenet(write_release(tmp_path / name, frames), name=name)
    assert [(row.fate, row.frame) for row in replica.reconcile("later")] == [
        ("absorbed", "Process_stop")
    ]
    assert [(row.fate, row.frame) for row in replica.reconcile("reduced")] == [
        ("orphaned", "Giving"),
        ("orphaned", "Process_stop"),
    ]
    query = "SELECT fe FROM frame_elements WHERE resource = 'later' AND frame = 'Process_stop'"
    assert sorted(fe for (fe,) in replica.sql(query).rows) == ["Process", "Time"]


def test_mappings_are_suggested_only_where_unambiguous():
    def build_elements(*rows):
        return [ElementEntry(fe, core_type, "", types) for fe, core_type, *types in rows]

    parent = build_elements(("Agent", "Core", "Sentient"), ("Patient", "Core"), ("Time", "Core"))
    child = build_elements(("Time", "Peripheral"), ("Item", "Core"), ("Cook", "Core", "Sentient"))
    assert [tuple(vars(row).values()) for row in suggest_mappings(parent, child)] == [
        ("Time", "Time", "name"),
        ("Agent", "Cook", "semantic type"),
        ("Patient", "Item", "core type"),
    ]
    child += build_elements(("Food", "Core"))
    assert [row.fe for row in suggest_mappings(parent, child, [("Time", "Time")])] == ["Cook"]
