"""Exports of only the finished LUs, or only the team's additions."""

import nltk
import pytest
from nltk.corpus.reader import FramenetCorpusReader

import resource_db
from resource_db import Example, NotFoundError
from resource_db.framenet.spans import Span

VALID_EXAMPLE = "[The fox]Killer.NP.Ext *slew* [a hen]Victim.NP.Obj"


@pytest.fixture
def curated(sqlite_location, release, notes):
    crossing = [Span("Killer", 0, 7, None), Span("Victim", 4, 11, None)]
    invalid_example = Example("one two six murder", [(12, 18)], crossing)
    with resource_db.open(sqlite_location, create=True, report=notes) as db:
        db.import_framenet(release)
        db.accept("Killing", "slay.v", definition="kill", examples=[VALID_EXAMPLE])
        db.accept("Killing", "murder.v", examples=[invalid_example])
        db.accept("Giving", "lend.v")
        db.define_frame("Jailing", "Locking up.", parent="Arrest")
        yield db


@pytest.mark.parametrize(
    ("filters", "expected_frames", "expected_sentence_counts"),
    [
        (
            {"finished": True},
            {"Transitive_action", "Killing", "Giving", "Arrest", "Process_stop", "Jailing"},
            {"kill.v": 3, "waste.v": 1, "slay.v": 1, "give.v": 1, "donate.v": 1, "arrest.v": 1},
        ),
        (
            {"additions": True},
            {"Killing", "Giving", "Arrest", "Jailing"},
            {"slay.v": 1, "murder.v": 1, "lend.v": 0},
        ),
        ({"finished": True, "additions": True}, {"Killing", "Arrest", "Jailing"}, {"slay.v": 1}),
    ],
)
def test_filtered_exports_load(
    curated, tmp_path, monkeypatch, filters, expected_frames, expected_sentence_counts
):
    root = tmp_path / "export"
    curated.export_framenet(root, **filters)
    with resource_db.open(tmp_path / "copy.db", create=True) as copy:
        copy.import_framenet(root)
        assert {name for (name,) in copy.sql("SELECT frame FROM frames").rows} == expected_frames
        annotated_units = {lu for (lu,) in copy.sql("SELECT lu FROM annotations").rows}
        assert annotated_units == {lu for lu, count in expected_sentence_counts.items() if count}
    monkeypatch.setattr(nltk.data, "path", [str(root)])
    reader = FramenetCorpusReader(str(root), r".*\.xml")
    # NLTK skips an LU with the status Problem.
    expected = {lu: count for lu, count in expected_sentence_counts.items() if lu != "waste.v"}
    assert {unit.name: len(unit.exemplars) for unit in reader.lus()} == expected
    relations = reader.frame("Jailing").frameRelations
    assert [relation.superFrameName for relation in relations] == ["Arrest"]


def test_conll_and_ontolex_are_filtered_and_note_the_findings(curated, tmp_path, notes):
    with resource_db.open(tmp_path / "plain.db", create=True) as plain:
        plain.import_framenet(tmp_path / "sample")
        with pytest.raises(NotFoundError, match="no additions"):
            plain.export_ontolex(tmp_path / "none.ttl", additions=True)
    assert not (tmp_path / "none.ttl").exists()

    curated.export_conll(tmp_path / "ours.conll", additions=True)
    assert "1 error and 2 warnings" in notes.messages[-1]
    rows = [line.split("\t") for line in (tmp_path / "ours.conll").read_text().splitlines() if line]
    assert {row[12] for row in rows} == {"_", "slay.v", "murder.v"}
    assert "Soldiers" not in {row[1] for row in rows}

    notes.messages.clear()
    curated.export_ontolex(tmp_path / "finished.ttl", finished=True)
    turtle = (tmp_path / "finished.ttl").read_text()
    labels = ['"slay.v"', '"kill.v"', '"murder.v"', '"lend.v"', '"gift.n"']
    assert [label for label in labels if label in turtle] == labels[:2]
    assert notes.messages == []
