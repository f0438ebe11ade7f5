import json
from contextlib import closing

import pytest
from sqlalchemy import delete, update

import resource_db
from resource_db.db.engine import Store
from resource_db.db.tables.exemplars import example_head, exemplar, mention_pack
from resource_db.db.tables.framenet import filler
from resource_db.db.tables.resources import resource
from tests.samples.framenet import FRAMES, write_release
from tests.samples.roles import write_parses

EXAMPLE = "[The hunter]Killer *killed* [two hens]Victim."
CHASE = "Cats/cat/NOUN/2/nsubj chase//VERB/0/root mice/mouse/NOUN/2/obj"


def read_derived_views(db):
    return [
        sorted(db.sql(f"SELECT * FROM {view}").rows, key=str) for view in ("fillers", "exemplars")
    ]


def simulate_older_method(db, location):
    """Leave the database as a method without a version would have: with wrong derived rows."""
    stored_resources = db.info()
    with closing(Store(location)) as store, store.write() as connection:
        connection.execute(update(filler).where(filler.c.role == "A1").values(role="A0", head="x"))
        connection.execute(update(exemplar).values(count=99))
        connection.execute(update(mention_pack).values(nouns=mention_pack.c.nouns + "x"))
        connection.execute(delete(example_head))
        for stored in stored_resources:
            details = {key: value for key, value in stored.details.items() if key != "methods"}
            is_stored = resource.c.id == stored.id
            connection.execute(
                update(resource).where(is_stored).values(details=json.dumps(details))
            )


def test_curated_examples_add_exemplars_until_undone(db, count_exemplars):
    initial_counts = count_exemplars()
    db.accept("Killing", "kill.v", examples=[EXAMPLE])
    assert count_exemplars() == initial_counts | {
        ("kill", "A0", "hunter"): 2,
        ("kill", "A1", "hen"): 1,
    }
    heads = db.sql("SELECT head, role FROM fillers WHERE added = 1 ORDER BY 1").rows
    assert heads == [("hen", "A1"), ("hunter", "A0")]
    query = "SELECT noun, count, fe FROM exemplars WHERE noun IN ('hen', 'hunter') ORDER BY 1"
    assert db.sql(query).rows == [("hen", 1, "Victim"), ("hunter", 2, "Killer")]
    assert db.score("kill", "hen", "A1")[0].score is not None
    assert db.score("kill", "hen", frame="Killing")[0].role == "Victim"
    db.undo()
    assert count_exemplars() == initial_counts


def test_upgrade_rederives_exemplars_as_import_does(db, count_exemplars, location, notes, tmp_path):
    db.accept("Killing", "kill.v", examples=[EXAMPLE])
    db.import_corpus(write_parses(tmp_path / "tales.conllu", CHASE))
    db.import_parses("tales")
    expected_views, expected_counts = read_derived_views(db), count_exemplars()
    simulate_older_method(db, location)
    assert count_exemplars() != expected_counts

    assert resource_db.upgrade(location, report=notes)
    assert read_derived_views(db) == expected_views
    assert count_exemplars() == expected_counts
    assert not any("Repeat" in note for note in notes.messages)
    assert not resource_db.upgrade(location)


def test_upgrade_suggests_reimport_that_replaces_outdated_source(
    empty_db, count_exemplars, location, notes, tmp_path
):
    path = write_parses(tmp_path / "tales.conllu", CHASE)
    empty_db.import_conllu(path, "my tales")
    expected = count_exemplars()
    simulate_older_method(empty_db, location)
    resource_db.upgrade(location, report=notes)
    assert "`framelex import conllu PATH --language en --name 'my tales'`" in notes.messages[-1]
    assert empty_db.import_conllu(path).changed
    assert count_exemplars() == count_exemplars("my tales") == expected
    assert not empty_db.import_conllu(path).changed


def test_regional_english_release_yields_english_exemplars(db, count_exemplars, tmp_path):
    expected = count_exemplars()
    db.remove("sample")
    release = db.import_framenet(write_release(tmp_path / "british"), language="en-GB").resource
    assert (release.language, release.lexicon) == ("en-GB", "framenet")
    assert count_exemplars() == expected
    assert len(db.exemplars(language="en")) == len(expected)


@pytest.mark.parametrize(
    ("verb", "preferences", "reason"),
    [
        ("gave", [1, 0], "'gave' is not a past participle"),
        ("given", [0, 1], "'given' is not a past tense"),
        ("died", [1, 0], "'die' is intransitive, and has no passive"),
    ],
)
def test_ambiguity_excludes_ungrammatical_readings(empty_db, tmp_path, verb, preferences, reason):
    sentences = [f"[Entity.NP.Ext {count}/CRD kings/NN2 ] *died/VVD" for count in range(10)]
    death = {"definition": "A life ends.", "fes": "Entity", "lus": {"die.v": sentences}}
    empty_db.import_framenet(write_release(tmp_path / "release", FRAMES | {"Death": death}))
    readings = empty_db.ambiguity("king", verb)
    assert [reading.preference for reading in readings] == preferences
    assert readings[preferences.index(0)].reason == reason
