import pytest

from tests.conftest import CommandRunner


@pytest.fixture
def framelex(sqlite_db, sqlite_location, release):
    sqlite_db.import_framenet(release)
    return CommandRunner(sqlite_location)


def test_commands_build_evaluate_and_export_a_space(framelex, text_path, tmp_path):
    assert "90 documents" in framelex("import", "corpus", text_path).stderr
    framelex("space", "build", "w", "--corpus", "stories", "--kind", "word", "--dims", 3)
    framelex("space", "build", "d", "--kind", "document", "--dims", 3)
    framelex("space", "combine", "both", "w", "d", "--weight", 2, "--weight", 1)
    framelex("space", "thesaurus", "t", "--space", "both", "--neighbors", 2)
    assert [row["inputs"] for row in framelex.json("space", "list")][1:] == [
        ["stories"],
        ["w", "d"],
    ]
    assert len(framelex.json("neighbors", "kill.v")) == 2
    assert len(framelex.json("neighbors", "kill.v", "--space", "d", "--limit", 5)) == 5
    results = framelex.json("evaluate", "frameness", "--space", "both")
    assert [(row["system"], row["aroc"] == 1) for row in results[::2]] == [
        ("both", True),
        ("HB", True),
    ]
    assert "spearman" in framelex("evaluate", "frameness", "--space", "w", "--space", "d").stdout
    framelex("export", "thesaurus", tmp_path / "t")
    framelex("export", "vectors", tmp_path / "w.bin")
    assert "3 dimensions" in framelex("import", "vectors", tmp_path / "w.bin", "--name", "x").stderr


def test_commands_query_similarity_and_frame_vectors(framelex, sqlite_db, write_file):
    sqlite_db.import_vectors(write_file("v.txt", "kill 1 0\nmurder 4 3\ngive 0 1\ndonate 0 1"))
    assert framelex.json("similarity", "kill.v", "murder") == [
        {"word1": "kill.v", "word2": "murder", "similarity": 0.8}
    ]
    pairs = write_file("pairs.tsv", "word1\tword2\n" + "kill\tnan\n" * 30)
    assert len(framelex("similarity", "--input", pairs).stdout.splitlines()) == 32
    assert "two words or --input" in framelex.error("similarity", "kill")
    assert framelex.json("space", "nearest", "Killing")[0]["frame"] == "Process_stop"
    assert framelex.json("space", "sentence", "We gave.")[0]["frame"] == "Giving"
    assert framelex.json("space", "cohesion", "Giving")[0]["cohesion"] == 1
    assert framelex.json("space", "outliers", "Killing")[0]["lu"] == "kill.v"
    assert len(framelex.json("space", "map", "Killing", "Giving", "--word", "give")) == 6
