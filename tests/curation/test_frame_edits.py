import json
from contextlib import closing

import pytest

import resource_db
from resource_db import UsageError
from resource_db.db.engine import Store
from resource_db.db.resources import require_resource
from resource_db.framenet.overlay.frame_edits import (
    DefineFrame,
    decode_edit,
    decode_frame_ids,
    encode_edit,
)
from resource_db.framenet.overlay.records import NewElement
from resource_db.framenet.queries.lexicon import read_expanded_lexicon
from tests.db.test_stored import restore_database

pytestmark = pytest.mark.usefixtures("default_curator")


@pytest.fixture
def default_curator(monkeypatch):
    monkeypatch.setenv("FRAMELEX_CURATOR", "first")


def get_parents(db, frame):
    return [relation.parent for relation in db.frame(frame).relations if relation.child == frame]


def get_elements(db, frame):
    return [(element.fe, element.core_type) for element in db.frame(frame).elements]


def open_reimported_export(db, tmp_path):
    db.export_framenet(tmp_path / "export")
    copy = resource_db.open(tmp_path / "copy.db", create=True)
    copy.import_framenet(tmp_path / "export")
    return copy


def test_edit_json_has_stable_named_fields():
    edit = DefineFrame("Text.", ("A", "B"), (NewElement("Agent", "Core", "Acts."),))
    details = encode_edit(edit, {"A": 1, "B": 2})
    assert json.loads(details) == {
        "type": "define_frame",
        "parents": ["A", "B"],
        "elements": [{"name": "Agent", "core_type": "Core", "definition": "Acts."}],
        "frame_ids": {"A": 1, "B": 2},
    }
    assert decode_edit(details, "Text.") == edit


@pytest.mark.parametrize(("parent", "frame_ids"), [("A", {"A": 7}), (None, {})])
def test_positional_json_of_schema_0006_decodes(parent, frame_ids):
    elements = [["Agent", "Core", "Acts."]]
    details = json.dumps({"parent": parent, "parent_id": parent and 7, "elements": elements})
    expected = DefineFrame("Text.", tuple(frame_ids), (NewElement("Agent", "Core", "Acts."),))
    assert decode_edit(details, "Text.") == expected
    assert decode_frame_ids(details) == frame_ids


def test_every_parent_reaches_views_and_exports(db, store, tmp_path):
    db.define_frame("Ransom", "Text.", ["Victim", "Price"])
    parents = ["Arrest", "Killing", "Ransom"]
    (decision,) = db.define_frame("Lynching", "Text.", parent=[*parents, "killing"])
    assert (decision.parent, decision.parents) == ("Arrest", parents)
    names = "Authorities Suspect Killer Victim Cause Instrument Place Price".split()  # noqa: SIM905
    assert [fe for fe, _ in get_elements(db, "Lynching")] == names
    view = db.sql("SELECT parent FROM frame_relations WHERE child = 'Lynching' ORDER BY parent")
    assert [parent for (parent,) in view.rows] == parents
    lexicon = read_expanded_lexicon(store, require_resource(store, "framenet"))
    assert [len(relation.elements) for relation in lexicon.relations[-3:]] == [2, 5, 2]
    with open_reimported_export(db, tmp_path) as copy:
        assert get_parents(copy, "Lynching") == parents


@pytest.mark.parametrize("suffix", ["csv", "json", "xlsx"])
def test_every_parent_survives_a_log_round_trip(db, release, tmp_path, suffix):
    db.define_frame("Lynching", "Text.", parent=["Killing", "Arrest"])
    db.export_decisions(tmp_path / f"log.{suffix}")
    with resource_db.open(tmp_path / "copy.db", create=True) as copy:
        copy.import_framenet(release)
        copy.import_decisions(tmp_path / f"log.{suffix}")
        assert copy.frame("Lynching") == db.frame("Lynching")


def test_parent_option_is_repeatable(db, framelex):
    arguments = "new-frame Lynching --definition Text --parent Killing --parent Arrest"
    assert framelex.run(*arguments.split()).returncode == 0
    assert get_parents(db, "Lynching") == ["Arrest", "Killing"]


def test_redefinition_keeps_omitted_elements_and_parents(db):
    db.define_frame("Culling", "First.", ["Herd", "Quota:Peripheral"])
    expected_elements = get_elements(db, "Culling")
    db.define_frame("Culling", "Second.", parent="Killing")
    db.define_frame("culling", "Third.")
    assert get_elements(db, "Culling") == expected_elements
    assert get_parents(db, "Culling") == ["Killing"]
    db.define_frame("Culling", "Fourth.", parent=[""])
    assert get_parents(db, "Culling") == []
    db.undo()
    assert get_parents(db, "Culling") == ["Killing"]


def test_frame_without_core_elements_inherits_core_elements(db):
    db.define_frame("Culling", "Text.", ["Season:Peripheral", "cause:Peripheral"], "Killing")
    assert get_elements(db, "Culling") == [
        ("Killer", "Core"),
        ("Victim", "Core"),
        ("Season", "Peripheral"),
        ("Cause", "Peripheral"),
    ]


def test_cycle_through_second_parent_is_refused(db):
    db.define_frame("Upper", "Text.", ["Agent"])
    db.define_frame("Lower", "Text.", parent=["Killing", "Upper"])
    with pytest.raises(UsageError, match="cannot inherit"):
        db.define_frame("Upper", "Text.", parent=["Arrest", "Lower"])


def test_definition_of_release_unit_is_applied_and_undone(db, tmp_path):
    original = db.lu("murder.v")
    db.accept("Killing", "murder.v", definition="slaughter unlawfully")
    query = "SELECT definition, added FROM lexical_units WHERE lu = 'murder.v'"
    assert list(map(tuple, db.sql(query).rows)) == [("slaughter unlawfully", 0)]
    assert db.lu("murder.v")[0].definition == "slaughter unlawfully"
    assert [hit.name for hit in db.search("unlawfully", "lu")] == ["murder.v"]
    assert [hit.name for hit in db.search("sense murder", "lu")] == ["murder.n"]
    with open_reimported_export(db, tmp_path) as copy:
        assert copy.lu("murder.v")[0].definition == "slaughter unlawfully"
    db.undo()
    assert db.lu("murder.v") == original


@pytest.mark.parametrize("word", ["murder.v", "slay.v"])
def test_emptied_definition_is_applied(db, tmp_path, word):
    db.accept("Killing", word, definition="put to death")
    db.accept("Killing", word, reason="checked")
    assert db.lu(word)[0].definition == "put to death"
    db.accept("Killing", word, definition="")
    assert db.lu(word)[0].definition == ""
    with open_reimported_export(db, tmp_path) as copy:
        assert copy.lu(word)[0].definition == ""
    db.undo()
    assert db.lu(word)[0].definition == "put to death"


def test_upgrade_projects_stored_frames_and_removes_example_residue(location, tmp_path):
    restore_database("0006", location, tmp_path)
    with closing(Store(location)) as store, store.write() as connection:
        connection.exec_driver_sql(
            "UPDATE frame SET markup = 'Text. <ex>It ran.</ex> . . .', definition = 'Text. . . .'"
            " WHERE name = 'Giving'"
        )
    resource_db.upgrade(location)
    with resource_db.open(location) as db:
        assert db.frame("Giving").definition == "Text."
        stored_frame = db.frame("Culling")
        assert get_parents(db, "Culling") == ["Killing"]
        db.define_frame("Culling", "Anew.", ["Herd"], parent="Arrest")
        db.undo()
        assert db.frame("Culling") == stored_frame
