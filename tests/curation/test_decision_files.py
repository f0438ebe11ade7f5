"""Review sheets and exported logs."""

import json
from dataclasses import replace

import pytest
from openpyxl import load_workbook

import resource_db
from resource_db import InputError, UsageError
from resource_db.files.table_reader import read_table
from resource_db.files.table_writer import save_records
from tests.db.contents import read_all_rows
from tests.samples.curation import SPECIAL_CHARACTER_TEXT, make_sample_decisions
from tests.samples.wordnet import write_wordnet

CLEAN = "frame,lemma,pos,verdict,reason\nKilling,null,v,accept,café\nGiving,rob,v,reject,\n"


def write_sheet(tmp_path, text):
    path = tmp_path / "sheet.csv"
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_candidate_sheet_round_trips(db, tmp_path, form):
    db.import_wordnet(write_wordnet(tmp_path / "wn"))
    db.train()
    path, top_candidate = tmp_path / f"review.{form}", db.propose("Killing", 4)
    db.export_candidates(path, "Killing", 4)
    table = read_table(path, ["verdict"])
    rows = [row.cells for row in table.rows]
    rows[0] |= {"verdict": "Yes", "reason": SPECIAL_CHARACTER_TEXT, "definition": "<b>-1</b>"}
    rows[1]["verdict"], rows[2]["verdict"] = "reject", "?"
    save_records(path, table.columns, rows, force=True)
    decisions = db.import_decisions(path, "first")
    assert [(decision.lu, decision.verdict, decision.run) for decision in decisions] == [
        (candidate.word, verdict, candidate.run)
        for candidate, verdict in zip(top_candidate, ["accept", "reject", "defer"], strict=False)
    ]
    assert (decisions[0].reason, decisions[0].definition) == (SPECIAL_CHARACTER_TEXT, "<b>-1</b>")
    assert decisions[0].probability == pytest.approx(top_candidate[0].probability, abs=1e-3)
    assert db.import_decisions(path, "first") == []
    assert not {decision.lu for decision in decisions} & {
        candidate.word for candidate in db.propose("Killing")
    }
    assert len(db.undo(curator="first")) == 3


def test_decision_records_run_from_propose_or_assign(db, notes, tmp_path):
    db.import_wordnet(write_wordnet(tmp_path / "wn"))
    db.train()
    candidates = [record for record in db.assign("halt.v") + db.assign("pebble.n") if record.frame]
    assert {(candidate.frame, candidate.word) for candidate in candidates} - {
        (candidate.frame, candidate.word) for candidate in db.propose(None, 3)
    }
    for candidate in candidates:
        (decisions,) = db.reject(candidate.frame, candidate.word)
        assert decisions.run == candidate.run
    assert [decisions.run for decisions in db.accept("Killing", "slayy.v", "put down.v")] == [
        None,
        None,
    ]
    assert notes.messages[-1].startswith("No resource knows slayy.v. ")


def test_spreadsheet_variants_are_imported(db, tmp_path):
    texts = [
        CLEAN,
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "My review\n\n" + CLEAN.replace(",", "\t") + "\n\t\t\t\t\nKilling\tzap\tv\t\t\n",
        " Verdict , LU , FRAME , Reason\nA, null.v ,killing,cafe\u0301\nNO,Rob.V,GIVING,\n",
        CLEAN.replace("null,", "null.v,") + "Giving,rob,V,rejected,\n",
    ]
    for index, text in enumerate(texts):
        decisions = db.import_decisions(write_sheet(tmp_path, text), f"curator{index}")
        assert [
            (decision.frame, decision.lu, decision.verdict, decision.reason)
            for decision in decisions
        ] == [
            ("Killing", "null.v", "accept", "café"),
            ("Giving", "rob.v", "reject", ""),
        ], text
        db.undo(curator=f"curator{index}")


def test_invalid_row_is_reported_and_nothing_is_logged(db, location, tmp_path):
    before = read_all_rows(location)
    for row, message in [
        ("Kiling,zap,v,accept,", "Did you mean Killing"),
        ("Killing,zap,v,x,", "'x' is no verdict"),
        ("Killing,zap,,accept,", "part of speech"),
        ("Killing,zap,vreb,accept,", "'vreb' is no(t a)? part of speech"),
        ("Killing,,v,accept,", "word is missing"),
        ("Killing,kill,v,reject,", "retract it"),
        ("Giving,rob,v,accept,", "Line 3 says otherwise"),
        ("New,,,define,", "definition"),
    ]:
        with pytest.raises(InputError, match=rf"sheet\.csv, line 4: .*{message}"):
            db.import_decisions(write_sheet(tmp_path, CLEAN + row + "\n"))
    assert read_all_rows(location) == before


def test_json_without_log_rows_is_refused(db, tmp_path):
    for text, message in [
        ("[{", "not JSON"),
        ('{"frame": 1}', "not an array of objects"),
        ('[\n{"frame": "Killing", "verdict": "accept"}\n]', "line 2: the word is missing"),
    ]:
        (tmp_path / "log.json").write_text(text)
        with pytest.raises(InputError, match=message):
            db.import_decisions(tmp_path / "log.json")


def test_loading_again_does_not_reopen_a_settled_conflict(db, tmp_path):
    path = write_sheet(tmp_path, CLEAN)
    db.import_decisions(path, "first")
    db.settle("Killing", "null.v", "reject", curator="second")
    assert db.import_decisions(path, "first") == []


def test_a_signed_in_curator_cannot_sign_for_another_or_backdate(db, tmp_path):
    text = "frame,word,verdict,curator,decided_at\nKilling,zap.v,accept,second,2001-01-01\n"
    with pytest.raises(InputError, match="line 2: The row is second's"):
        db.import_decisions(write_sheet(tmp_path, text), "first", as_curator=True)
    (decisions,) = db.import_decisions(write_sheet(tmp_path, text), "second", as_curator=True)
    assert decisions.decided_at > "2002"


@pytest.mark.parametrize("form", ["csv", "xlsx", "json"])
def test_an_exported_log_rebuilds_the_lexicon(db, release, tmp_path, form):
    make_sample_decisions(db)
    for decide in db.accept, db.reject, db.accept:
        decide("Giving", "hand.v", curator="first")
    db.accept("Killing", "slay.v", examples=["I, *slay*", "[I]Cause, *slay*"], curator="second")
    db.accept("Killing", "slay.v", examples=["[I]Killer, *slay*", "We *slay*"], curator="second")
    db.define_frame("Thinning", "Gently.", parent="Culling", curator="second")
    db.settle("Arrest", "nab.v", "accept", curator="second")
    path = tmp_path / f"log.{form}"
    assert db.export_decisions(path) == len(db.history())
    assert db.import_decisions(path) == []

    def state(of):
        log = [decision for decision in of.history() if not decision.undone and not decision.undoes]
        log = [replace(decision, id=0, action=0) for decision in log]
        return log, of.items(), [of.frame(name) for name in of.frames()], of.sentences()

    with resource_db.open(tmp_path / "other.db", create=True) as other:
        other.import_framenet(release)
        other.import_decisions(path)
        assert state(other) == state(db)
        assert other.import_decisions(path) == []


def test_log_export_escapes_text_and_preserves_existing_files(db, tmp_path):
    db.reject("Killing", "nap.v", reason="=1+1")
    for output_format in "xlsx", "json", "csv":
        db.export_decisions(tmp_path / f"log.{output_format}")
    cells = load_workbook(tmp_path / "log.xlsx").active[2]
    assert [cell.data_type for cell in cells if cell.value == "=1+1"] == ["s"]
    assert json.loads((tmp_path / "log.json").read_text())[0]["reason"] == "=1+1"
    assert ",'=1+1," in (tmp_path / "log.csv").read_text()
    with pytest.raises(UsageError, match="--force"):
        db.export_decisions(tmp_path / "log.csv")
