"""Validation, and the refusal of clear mistakes."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import resource_db
from resource_db import Example, InputError, UsageError
from resource_db.framenet.queries.validation import RelationKey
from resource_db.framenet.records import Frame, FrameElement
from resource_db.framenet.spans import Span
from resource_db.framenet.validation.annotation_rules import find_missing_core_ids
from resource_db.framenet.validation.relation_rules import check_inheritance
from resource_db.text.word_forms import FormMatch, match_form
from resource_db.text.words import parse_word
from tests.conftest import CommandRunner
from tests.samples.framenet import write_release

VALID_EXAMPLE = "[The fox]Killer.NP.Ext *slew* [a hen]Victim.NP.Obj"
RELEASED_LOG = Path(__file__).parents[1] / "curation" / "logs_0006" / "log.csv"


@pytest.fixture
def sqlite_db(sqlite_location, release, notes):
    with resource_db.open(sqlite_location, create=True, report=notes) as db:
        db.import_framenet(release)
        yield db


def summarize(findings):
    return [(finding.severity, finding.rule, finding.frame, finding.lu) for finding in findings]


@pytest.mark.parametrize(
    ("text", "word", "language", "expected"),
    [
        ("Subsidised", "subsidize.v", "en", FormMatch.FORM),
        ("went", "go.v", "en-GB", FormMatch.FORM),
        ("people", "person.n", "en", FormMatch.FORM),
        ("gave up", "give up.v", "en", FormMatch.FORM),
        ("took", "take into account.v", "en", FormMatch.FORM),
        ("hitmen", "hit man.n", "en", FormMatch.FORM),
        ("zorbing", "zorb.v", "en", FormMatch.FORM),
        ("sauteed", "sauté.v", "en", FormMatch.FORM),
        ("gab auf", "aufgeben.v", "de", FormMatch.FORM),
        ("kine", "cow.n", "en", FormMatch.UNCERTAIN),
        ("labs", "laboratory.n", "en", FormMatch.UNCERTAIN),
        ("killer", "kill.v", "en", FormMatch.UNCERTAIN),
        ("$", "dollar.n", "en", FormMatch.UNCERTAIN),
        ("ate", "subsidize.v", "en", FormMatch.OTHER_WORD),
        ("supported", "subsidize.v", "en", FormMatch.OTHER_WORD),
        ("ate up", "give up.v", "en", FormMatch.OTHER_WORD),
    ],
)
def test_targets_are_matched_to_words(text, word, language, expected):
    assert match_form(text, parse_word(word), language) is expected


@pytest.mark.parametrize(
    ("text", "word", "language"), [("aß", "geben.v", "de"), ("食べた", "食べる.v", "ja")]
)
def test_forms_in_other_languages_are_never_other_words(text, word, language):
    assert match_form(text, parse_word(word), language) is not FormMatch.OTHER_WORD


def test_only_the_teams_findings_are_reported_by_default(db):
    assert db.validate() == []
    db.accept("Killing", "slay.v", definition="kill", examples=[VALID_EXAMPLE])
    db.accept("Killing", "kill.v", examples=["[Frost]Cause *kills* [DNI]Victim"])
    db.accept("Killing", "murder.n", examples=["[his]Victim *murder*"])
    assert db.validate() == []

    db.accept("Killing", "murdered.v", definition="killed")
    db.accept("Giving", "give.v", definition="", examples=["[We]Donor *gave* [it]Theme"])
    db.accept("Giving", "give-up.v", definition="cede", examples=["*gave up*"])
    db.define_frame("Jailing", "Locking up.", ["Authorities"], parent="Arrest")
    expected = [
        ("error", "unmapped-core-fe", "Jailing", None),
        *[("warning", "missing-core-fe", "Giving", "give-up.v")] * 3,
        ("warning", "duplicate-lu", "Giving", "give-up.v"),
        ("warning", "missing-core-fe", "Giving", "give.v"),
        ("warning", "no-definition", "Giving", "give.v"),
        ("warning", "inflected-lu", "Killing", "murdered.v"),
        ("warning", "no-sentences", "Killing", "murdered.v"),
    ]
    findings = db.validate()
    assert summarize(findings) == expected
    assert "Suspect of the parent Arrest" in findings[0].message
    assert ("Recipient" in findings[5].message, findings[5].sentence) == (True, "We gave it")
    assert summarize(db.validate("killing")) == expected[-2:]
    assert set(summarize(db.validate("Arrest", include_release=True))) == {
        ("error", "unmapped-core-fe", "Arrest", None),
        ("warning", "no-sentences", "Arrest", "arrest.n"),
        ("warning", "no-sentences", "Arrest", "(can't) hold.v"),
    }
    assert set(findings) < set(db.validate(include_release=True))


def test_crossing_spans_are_errors_and_nested_spans_warnings(sqlite_db):
    crossing = [Span("Killer", 0, 7, None), Span("Victim", 4, 11, None)]
    examples = [Example("one two six slew", [(12, 16)], crossing), "[[his]Killer dog]Victim *slew*"]
    sqlite_db.accept("Killing", "slay.v", definition="kill", examples=examples)
    assert [(finding.severity, finding.message) for finding in sqlite_db.validate()] == [
        ("error", "Killer and Victim overlap in 'two'."),
        ("warning", "Killer and Victim overlap in 'his'."),
    ]


def test_excludes_and_requires_account_for_core_fes():
    elements = [
        FrameElement(1, "Partners", "Core", ""),
        FrameElement(2, "Partner_1", "Core", "", excludes=[1]),
        FrameElement(3, "Partner_2", "Core", "", requires=[2]),
    ]
    frame = Frame(1, "Marrying", "", elements)
    assert find_missing_core_ids(frame, {1}) == set()
    assert find_missing_core_ids(frame, {2}) == {3}
    assert find_missing_core_ids(replace(frame, core_sets=[[2, 3]]), {2}) == set()


def test_each_frame_of_an_inheritance_cycle_is_reported():
    frames = {index: Frame(index, name, "") for index, name in enumerate("ABC")}
    pairs = [(0, 1), (1, 0), (1, 2)]
    relations = [RelationKey("Inheritance", parent, child, frozenset()) for parent, child in pairs]
    relations.append(RelationKey("Using", 2, 1, frozenset()))
    assert [violation.message for _, violation in check_inheritance(frames, relations)] == [
        "The frame inherits from itself: B → A → B.",
        "The frame inherits from itself: A → B → A.",
    ]


def test_clear_mistakes_are_refused_at_entry(sqlite_db, tmp_path):
    for example, message in [
        ("[Banks]Killer *ate*", "'ate' is not a form of slay.v"),
        ("[Banks]Killer.XYZ.Ext *slew*", "'XYZ' is not a phrase type"),
        ("[Banks]Killer.NP.Foo *slew*", "'Foo' is not a grammatical function"),
        (Example("We slew", [(3, 7)], [Span("Killer", 0, 2, None)], ranks=[2]), r"got \[2\]"),
    ]:
        with pytest.raises(UsageError, match=message):
            sqlite_db.accept("Killing", "slay.v", examples=[example])
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("frame,word,verdict,examples\nKilling,slay.v,accept,We *ate*\n")
    with pytest.raises(InputError, match=r"line 2.*not a form"):
        sqlite_db.import_decisions(sheet)
    assert sqlite_db.history() == []


def test_released_log_loads_and_its_faults_are_reported(sqlite_db, tmp_path):
    log = tmp_path / "log.csv"
    text = RELEASED_LOG.read_text("utf-8")
    log.write_text(text.replace("Killer.NP.Ext *slew*", "Killer.XYZ.Ext *ate*"), "utf-8")
    sqlite_db.import_decisions(log)
    sqlite_db.define_frame("Slaying", "Killing.", parent="Killing")
    sqlite_db.move("slay.v", "Killing", "Slaying")
    assert [row for row in summarize(sqlite_db.validate("Slaying")) if row[0] == "error"] == [
        ("error", "target-mismatch", "Slaying", "slay.v"),
        ("error", "unknown-label", "Slaying", "slay.v"),
    ]


def test_the_releases_own_labels_are_accepted(sqlite_location, tmp_path):
    units = {"eat.v": ["[Eater.DP.Subj We/PNP ] *ate/VVD"]}
    frames = {"Eating": {"definition": "Eating.", "fes": "Eater", "lus": units}}
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_framenet(write_release(tmp_path / "custom", frames, relations=[]))
        db.accept("Eating", "eat.v", examples=["[They]Eater.DP.Subj *eat*"])
        assert db.validate(include_release=True) == []


def test_command_exits_with_1_on_an_error(sqlite_db, sqlite_location):
    sqlite_db.define_frame("Jailing", "Locking up.", ["Authorities"], parent="Arrest")
    sqlite_db.accept("Giving", "lend.v")
    framelex = CommandRunner(sqlite_location)
    process = framelex.run("validate", "--format", "json", "--limit", "1")
    [finding] = json.loads(process.stdout)
    assert (process.returncode, finding["rule"]) == (1, "unmapped-core-fe")
    assert "1 error and 2 warnings" in process.stderr
    assert "lend.v" in framelex("validate", "--frame", "Giving").stdout
