"""Loading sheets and logs is idempotent, and every exported log reads back."""

import json
import shutil
from contextlib import closing
from itertools import permutations
from pathlib import Path

import pytest
from openpyxl import load_workbook

import resource_db
from resource_db import InputError, UsageError
from resource_db.db.engine import Store
from resource_db.framenet.entries import Span
from resource_db.framenet.overlay.records import Example, NewElement
from tests.db.test_stored import restore_database
from tests.samples.curation import read_lexicon
from tests.samples.framenet import write_release

FORMATS = ["csv", "tsv", "xlsx", "json"]
LEGACY_LOGS = Path(__file__).with_name("logs_0006")
FIRST, SECOND = {"curator": "first"}, {"curator": "second"}


@pytest.fixture
def db(empty_db, release):
    empty_db.import_framenet(release)
    return empty_db


@pytest.fixture
def open_replica(sqlite_template, tmp_path):
    """Return a function that opens a new SQLite database with the sample release."""
    replicas = []

    def open_new():
        path = shutil.copy(sqlite_template, tmp_path / f"replica{len(replicas)}.db")
        replicas.append(resource_db.open(path))
        return replicas[-1]

    yield open_new
    for replica in replicas:
        replica.close()


def write_sheet(path, *rows):
    path.write_text("\n".join(["frame,word,verdict", *rows]))
    return path


def export_log(db, path):
    db.export_decisions(path, force=True)
    return path


def get_statuses(db):
    return {item.lu: item.status for item in db.items()}


def test_a_loaded_row_never_acts_again(db, notes, tmp_path):
    db.accept("Killing", "fry.v", **FIRST)
    words = "slay.v", "zap.v", "fry.v", "kill.v"  # the last two change nothing
    path = write_sheet(tmp_path / "sheet.csv", *(f"Killing,{word},accept" for word in words))
    _, zap = db.import_decisions(path, "first")
    db.undo(zap.id, **FIRST)
    db.reject("Killing", "slay.v", "fry.v", **FIRST)
    db.retract("Killing", "kill.v", **FIRST)
    assert db.import_decisions(path, "FIRST") == []
    assert get_statuses(db) == {"slay.v": "rejected", "fry.v": "rejected", "kill.v": "retracted"}
    assert "did not act again (4): slay.v, zap.v, fry.v, kill.v" in notes.messages[-1]


def test_a_new_row_acts_even_if_its_verdict_was_given_before(db, tmp_path):
    db.accept("Killing", "slay.v", **FIRST)
    db.reject("Killing", "slay.v", **FIRST)
    db.import_decisions(write_sheet(tmp_path / "sheet.csv", "Killing,slay.v,accept"), "first")
    assert get_statuses(db) == {"slay.v": "accepted"}


def test_a_sheet_loaded_in_two_databases_counts_once(db, open_replica, tmp_path):
    path, replica = write_sheet(tmp_path / "sheet.csv", "Killing,slay.v,accept"), open_replica()
    db.import_decisions(path, "first")
    db.reject("Killing", "slay.v", **FIRST)
    replica.import_decisions(path, "first")
    assert db.import_decisions(export_log(replica, tmp_path / "replica.csv")) == []
    replica.import_decisions(export_log(db, tmp_path / "db.csv"))
    assert get_statuses(replica) == get_statuses(db) == {"slay.v": "rejected"}


@pytest.mark.parametrize("as_curator", [False, True])
def test_snapshots_of_a_log_converge_in_any_order(open_replica, tmp_path, as_curator):
    source = open_replica()
    _, zap = source.accept("Killing", "slay.v", "zap.v", **FIRST)
    paths = [export_log(source, tmp_path / "1.csv")]
    source.reject("Killing", "slay.v", **FIRST)
    paths.append(export_log(source, tmp_path / "2.csv"))
    source.undo(zap.id, **FIRST)
    paths.append(export_log(source, tmp_path / "3.csv"))
    for order in permutations(paths):
        replica = open_replica()
        for path in order:
            replica.import_decisions(path, "first", as_curator=as_curator)
        assert get_statuses(replica) == {"slay.v": "rejected"}
        assert len(replica.history()) == 4


def test_an_imported_move_is_undone_whole_and_alone(db, open_replica, tmp_path):
    source = open_replica()
    source.accept("Killing", "slay.v", **FIRST)
    source.move("murder.v", "Killing", "Arrest", **FIRST)
    db.import_decisions(export_log(source, tmp_path / "log.csv"))
    assert [decision.verdict for decision in db.undo(**FIRST)] == ["retract", "accept"]
    assert get_statuses(db) == {"slay.v": "accepted"}


def test_an_edited_copy_of_a_row_is_refused(db, tmp_path):
    db.accept("Killing", "slay.v", **FIRST)
    path = export_log(db, tmp_path / "log.csv")
    path.write_bytes(path.read_bytes().replace(b",accept,", b",reject,"))
    with pytest.raises(UsageError, match="edited copy of decision 1"):
        db.import_decisions(path)


def test_a_merged_undo_of_a_frame_keeps_and_names_its_dependents(db, notes, open_replica, tmp_path):
    source = open_replica()
    source.define_frame("Trapping", "Catching.", ["Agent"], **FIRST)
    db.import_decisions(export_log(source, tmp_path / "log.csv"))
    db.accept("Trapping", "trap.v", **SECOND)
    source.undo(**FIRST)
    db.import_decisions(export_log(source, tmp_path / "log.csv"))
    assert "Trapping: second's decision on trap.v" in notes.messages[-1]
    db.define_frame("Trapping", "Catching.", ["Agent"], **SECOND)
    assert [unit.lu for unit in db.frame("Trapping").lexical_units] == ["trap.v"]


@pytest.mark.parametrize("output_format", FORMATS)
def test_difficult_logs_round_trip(db, open_replica, tmp_path, output_format):
    long_examples = [f"=[Fox {number}]Killer *slew* {'😀 | ' * 1800}it" for number in range(20)]
    assert sum(map(len, long_examples)) > 131_072
    crossing_spans = [Span("Killer", 0, 7, None, None, "NP"), Span("Victim", 4, 11, None)]
    db.accept("Killing", "slay.v", examples=long_examples, reason="a\tb\n'-c " * 2400, **FIRST)
    db.accept(
        "Killing",
        "killer.n",
        examples=[
            "a [rat]Victim*killer* came",
            r"[rat]Victim[fox]Killer\*3 *killer*",
            '{"sentence": *killer*',
            Example("INC killer", [(4, 10)], [Span("Victim", 0, 3, None)]),
            Example("one two six killer", [(12, 18)], crossing_spans),
        ],
        **FIRST,
    )
    elements = [NewElement(name, "Core", "x " * 9000) for name in ("Agent", "Prey")]
    db.define_frame("Trapping", "First.", elements, parent=["Killing", "Arrest"], **FIRST)
    db.define_frame("Trapping", "Second.", ["Agent", "Bait"], **FIRST)
    db.accept("Trapping", "trap.v", examples=["*trap* with [cheese]Bait"], **FIRST)
    db.define_frame("Draft", "Undone.", ["Agent"], seeds=["draft.v"], **FIRST)
    for _ in range(3):
        db.undo(**FIRST)
    db.accept("Killing", "kill.v", definition="", **SECOND)
    db.accept("Killing", "murder.v", definition="1/2", **SECOND)
    path, replica = export_log(db, tmp_path / f"log.{output_format}"), open_replica()
    replica.import_decisions(path)
    assert read_lexicon(replica) == read_lexicon(db)
    assert replica.import_decisions(path) == db.import_decisions(path) == []


def test_a_log_has_every_lexicon_unless_one_is_chosen(db, location, notes, open_replica, tmp_path):
    replica = open_replica()
    db.import_framenet(write_release(tmp_path / "other", first_id=500), lexicon="other")
    db.accept("Killing", "slay.v", **FIRST)
    with resource_db.open(location, use=["other"], report=notes) as other:
        other.accept("Killing", "zap.v", **FIRST)
        assert other.export_decisions(tmp_path / "other.csv") == 1
        assert "not those of framenet" in notes.messages[-1]
    with pytest.raises(InputError, match="no release of the lexicon other"):
        replica.import_decisions(tmp_path / "other.csv")
    path = export_log(db, tmp_path / "all.csv")
    assert [decision.lu for decision in replica.import_decisions(path)] == ["slay.v"]
    replica.import_framenet(tmp_path / "other", lexicon="other")
    assert [decision.lu for decision in replica.import_decisions(path)] == ["zap.v"]
    assert read_lexicon(replica) == read_lexicon(db)


@pytest.mark.parametrize("input_format", FORMATS)
def test_a_log_of_schema_0006_loads_to_its_lexicon(db, open_replica, tmp_path, input_format):
    path, replica = LEGACY_LOGS / f"log.{input_format}", open_replica()
    db.import_decisions(path)
    replica.import_decisions(export_log(db, tmp_path / "again.csv"))
    for database in db, replica:
        assert database.import_decisions(path) == []
        for query, expected in json.loads((LEGACY_LOGS / "expected.json").read_bytes()).items():
            assert sorted(map(list, database.sql(query).rows), key=str) == sorted(expected, key=str)
        assert database.import_decisions(LEGACY_LOGS / "sheet.csv", "second") == []


def test_a_merged_label_of_a_removed_element_does_not_break_the_export(db, tmp_path):
    db.import_decisions(LEGACY_LOGS / "log.csv")
    db.export_framenet(tmp_path / "exported")
    with resource_db.open(tmp_path / "imported.db", create=True) as imported:
        imported.import_framenet(tmp_path / "exported")
        assert [sentence.sentence for sentence in imported.sentences("Trapping")] == [
            "We trap rats"
        ]


def test_a_truncated_workbook_of_schema_0006_is_refused(db, tmp_path):
    workbook = load_workbook(LEGACY_LOGS / "log.xlsx")
    column = [cell.value for cell in workbook.active[1]].index("examples") + 1
    workbook.active.cell(2, column).value = ("We *slay* it.\n" * 3000)[:32_767]
    workbook.save(tmp_path / "log.xlsx")
    with pytest.raises(InputError, match="line 2: the examples cell was cut off"):
        db.import_decisions(tmp_path / "log.xlsx")


def test_an_upgrade_unifies_curators_and_keeps_the_order(location, tmp_path):
    restore_database("0006", location, tmp_path)
    with closing(Store(location)) as store, store.write() as connection:
        # `second` has rejected nab.v. The backdated row is last, so it counts.
        connection.exec_driver_sql("""
            INSERT INTO decision (id, action, frame_id, item_id, release, frame, lu, verdict,
                reason, definition, curator, decided_at, settles)
            SELECT 900, 900, frame_id, item_id, release, frame, lu, 'accept', '', '', 'SECOND',
                '2001-01-01T00:00:00Z', settles
            FROM decision WHERE lu = 'nab.v' AND verdict = 'reject'""")
    resource_db.upgrade(location)
    with resource_db.open(location) as db:
        (item,) = db.items(word="nab.v")
        assert (item.status, item.verdicts) == ("accepted", {"first": "accept", "second": "accept"})
        assert db.import_decisions(export_log(db, tmp_path / "log.csv")) == []
    with closing(Store(location)) as store:
        refusal = pytest.raises(resource_db.StoreError, match="append-only")
        with refusal, store.write() as connection:
            connection.exec_driver_sql("UPDATE decision SET reason = 'x'")
