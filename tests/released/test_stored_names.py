"""Names that are stored data. Renaming a class or a field must change none of them."""

import json
import sqlite3
from contextlib import closing

import pytest

import resource_db
from tests.samples import whole

# Each sample resource's kind, the start of its checksum, and the keys of its details.
EXPECTED_RESOURCES = {
    "sample": (
        "framenet",
        "30e5600a8861",
        "annotations documents exemplars fe_labels fe_relations frame_elements"
        " frame_relations frames lexical_units lexicon methods relation_types semantic_types"
        " sentences",
    ),
    "lin": ("thesaurus", "1faa15054ade", "entries neighbors"),
    "wordnet": ("wordnet", "9931f59e0e40", "methods synsets words"),
    "verbnet": ("classes", "0239786f5a3d", "classes words"),
    "triples": ("triples", "1ae3085b2aae", "exemplars"),
    "stories": (
        "corpus",
        "d7fe9baa2dac",
        "documents methods parsed running_text sentences tagged tokens",
    ),
    "words": (
        "space",
        "2174340eecb4",
        "content dimensions framenet inputs method recipe sparse tagged vectors",
    ),
    "framenet-model": (
        "model",
        "1fde102b8af6",
        "accepted candidates config encoder input_methods inputs lexicon method run words",
    ),
}


@pytest.fixture(scope="module")
def database_path(tmp_path_factory):
    directory = tmp_path_factory.mktemp("stored_names")
    with resource_db.open(directory / "test.db", create=True) as db:
        whole.populate_database(db, directory)
    return directory / "test.db"


def read_column(database_path, query):
    with closing(sqlite3.connect(database_path)) as connection:
        return [value for (value,) in connection.execute(query)]


def test_resource_checksums_and_detail_keys_are_stable(database_path):
    with resource_db.open(database_path) as db:
        actual = {
            item.name: (item.kind, item.checksum[:12], " ".join(sorted(item.details)))
            for item in db.info()
        }
    assert actual == EXPECTED_RESOURCES


def test_space_config_keys_are_stable(database_path):
    (details,) = read_column(database_path, "SELECT details FROM resource WHERE kind = 'space'")
    assert " ".join(json.loads(details)["recipe"]) == (
        "contexts measure window dims min_count min_context_count max_contexts scaling"
        " function_words stop_words plain"
    )


def test_booster_name_is_stable(database_path):
    assert read_column(database_path, "SELECT name FROM booster ORDER BY name") == [
        "feature_names",
        "fit",
    ]


def test_frame_prediction_field_order_is_stable(database_path):
    query = "SELECT fits FROM assessment WHERE lemma = 'grant' AND pos = 'v'"
    (stored,) = read_column(database_path, query)
    with resource_db.open(database_path) as db:
        frame, probability, nearest, sense, gloss, links, same_sense_in = json.loads(stored)[0]
        candidate = db.candidate(frame, "grant.v")
    evidence = candidate.evidence
    assert (probability, nearest, links) == (
        candidate.probability,
        evidence.nearest,
        evidence.links,
    )
    assert (sense, gloss, same_sense_in) == (evidence.sense, evidence.gloss, evidence.same_sense_in)
