"""The output of the curation commands."""

import pytest

import resource_db
from tests.conftest import CommandRunner


@pytest.fixture
def framelex(sqlite_location, release, monkeypatch):
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_framenet(release)
    monkeypatch.setenv("FRAMELEX_CURATOR", "first")
    return CommandRunner(sqlite_location)


def test_conflict_is_reported_settled_and_undone(framelex, tmp_path):
    (words := tmp_path / "words.txt").write_text("slay.v\nput down.v\n")
    assert framelex("accept", "killing", "--input", words).stdout.splitlines() == [
        "Accepted slay.v in Killing (decision 1).",
        "Accepted put down.v in Killing (decision 2).",
    ]
    second = framelex("reject", "Killing", "slay.v", "--reason", "old", "--curator", "second")
    assert "Curators disagree on slay.v" in second.stderr
    assert "first: accept; second: reject (old)" in framelex("conflicts").stdout
    (pair,) = framelex.json("agreement")
    assert (pair["items"], pair["kappa"], pair["disputed"][0]["lu"]) == (1, 0, "slay.v")
    framelex("settle", "Killing", "slay.v", "accept")
    assert [(row["frame"], row["added"]) for row in framelex.json("lu", "slay.v")] == [
        ("Killing", True)
    ]
    assert framelex("undo").stdout == "Undone: Accepted slay.v in Killing (decision 4).\n"
    table = framelex("history", "--limit", "2").stdout
    assert "undo 4" in table
    assert "accept (settles) (undone)" in table


def test_move_to_new_frame_renames_elements(framelex):
    elements = "--fe", "Agent", "--fe", "Victim:Peripheral"
    framelex("new-frame", "Culling", "--definition", "Thinning.", *elements, "--seeds", "cull.v")
    move = "move", "murder.v", "Killing", "Culling", "--fe"
    assert "OLD=NEW" in framelex.error(*move, "Killer")
    framelex(*move, "Killer=Agent")
    assert [row["marked"] for row in framelex.json("sentences", "--frame", "culling")] == [
        "[Soldiers]Agent have *murdered* [him]Victim"
    ]
