"""Frames by use: `assign` with sentences, definitions or a corpus, `gaps`, and `propose`."""

import math

import numpy as np
import pytest

from resource_db import UsageError
from resource_db.evidence import use_scorers
from resource_db.evidence.keyness import compute_log_likelihood
from tests.samples.annotator import ANIMALS, PEOPLE, THINGS, write_annotated_release
from tests.samples.wordnet import write_wordnet

KILLING_SENTENCE = "The hunter killed a wolf."
STOPPING_SENTENCE = "The banker killed a project."


@pytest.fixture(scope="module")
def annotated_release(tmp_path_factory):
    return write_annotated_release(tmp_path_factory.mktemp("release") / "generated")


@pytest.fixture
def trained_db(empty_db, annotated_release, tmp_path):
    """`kill.v` takes animals in Killing, and plans in Process_stop."""
    empty_db.import_framenet(annotated_release)
    empty_db.import_wordnet(write_wordnet(tmp_path / "wn"))
    empty_db.train()
    return empty_db


def write_text(path, verb, objects):
    lines = [f"The {person} {verb} a {noun}." for person in PEOPLE for noun in objects]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def get_probabilities(candidates):
    return {candidate.frame: candidate.probability for candidate in candidates}


def test_sentence_selects_the_sense(trained_db):
    killing = trained_db.assign("kill.v", sentences=KILLING_SENTENCE)
    stopping = trained_db.assign("killed", 1, sentences=STOPPING_SENTENCE)
    assert (killing[0].frame, killing[0].status) == ("Killing", "lu")
    assert killing[0].evidence.sentences == [KILLING_SENTENCE]
    assert sum(get_probabilities(killing).values()) <= 1.001
    assert [(row.word, row.frame) for row in stopping] == [("kill.v", "Process_stop")]


def test_unknown_word_is_placed_by_sentences_or_definition(trained_db):
    assert trained_db.assign("zorble.v")[0].status == "unknown word"
    sentences = [f"The farmer zorbled a {thing}." for thing in THINGS]
    assert trained_db.assign("zorble.v", sentences=sentences)[0].frame == "Process_stop"
    defined = trained_db.assign("zorble.v", definition="of authorities, to seize a suspect")
    assert defined[0].frame == "Arrest"
    trained_db.reject("Process_stop", "zorble.v")
    assert "Process_stop" not in get_probabilities(
        trained_db.assign("zorble.v", sentences=sentences)
    )


def test_curator_examples_change_the_profiles_without_training(trained_db):
    def get_giving_probability():
        candidates = trained_db.assign("zorble.v", sentences="We zorbled blankets to refugees.")
        return get_probabilities(candidates)["Giving"]

    probability = get_giving_probability()
    trained_db.accept("Giving", "hand.v", examples=["They *handed* blankets to refugees."])
    assert get_giving_probability() > 1.2 * probability


def test_unusable_evidence_is_an_error_but_a_note_in_a_file(trained_db, tmp_path, notes):
    with pytest.raises(UsageError, match=r"lacks 'slay\.v'"):
        trained_db.assign("slay.v", sentences=KILLING_SENTENCE)
    with pytest.raises(UsageError, match="no content word"):
        trained_db.assign("slay.v", definition="of the")
    path = tmp_path / "words.csv"
    path.write_text(
        "word,sentence,definition\n"
        f"kill.v,{STOPPING_SENTENCE},\nkill.v,{KILLING_SENTENCE},\nslay.v,{KILLING_SENTENCE},\n"
        "zorble.v,,authorities seize a suspect\n"
        "nab.v,De jager heeft gisteren een oude nab geschoten,\n",
        encoding="utf-8",
    )
    rows = trained_db.assign_file(path, 1)
    assert [row.frame for row in rows[:2]] == ["Process_stop", "Killing"]
    assert [rows[2], rows[4]] == trained_db.assign(["slay.v", "nab.v"], 1)
    assert rows[3].frame == "Arrest"
    assert notes.messages[-2].startswith("Line 4: the sentence 'The hunter")
    assert notes.messages[-1].startswith("Line 6: the sentence is not in the language 'en'")


def test_corpus_decides_frames_of_assign_gaps_and_propose(trained_db, tmp_path, notes):
    plans = write_text(tmp_path / "plans.txt", "halted", THINGS)
    animals = write_text(tmp_path / "animals.txt", "halted", ANIMALS)
    trained_db.import_corpus(plans)
    on_plans = get_probabilities(trained_db.assign("halt.v", corpus="plans"))
    on_animals = get_probabilities(trained_db.assign("halt.v", corpus=animals))
    assert on_plans["Process_stop"] > 2 * on_animals["Process_stop"]

    [gap] = trained_db.gaps("plans", 1, pos="v", by_use=True).gaps
    assert (gap.frame, gap.probability) == ("Process_stop", on_plans["Process_stop"])
    [gap] = trained_db.gaps("plans", 1, pos="v", by_use=False).gaps
    assert gap.probability == trained_db.assign("halt.v")[0].probability

    [proposed] = trained_db.propose("Process_stop", corpus="plans", pos="v", sentences=2)
    assert (proposed.word, proposed.frequency) == ("halt.v", 24)
    assert proposed.probability == on_plans["Process_stop"]
    assert [" halted " in text for text in proposed.evidence.sentences] == [True, True]
    assert trained_db.propose("Process_stop", corpus="plans", min_frequency=25) == []

    assert trained_db.assign("slay.v", corpus="plans") == trained_db.assign("slay.v")
    assert any("no use of them: slay.v" in message for message in notes.messages)


def test_sense_gap_is_found_until_it_is_accepted(trained_db, tmp_path, monkeypatch):
    path = write_text(tmp_path / "news.txt", "arrested", THINGS)
    # Without a space the evidence is weak: Process_stop leads the other frames with about 0.14.
    assert [gap.frame for gap in trained_db.find_sense_gaps(path)] == [None]
    monkeypatch.setattr("resource_db.evidence.gaps.WEAK_PROBABILITY", 0.1)
    [gap] = trained_db.find_sense_gaps(path)
    assert (gap.lemma, gap.frame, gap.known_in) == ("arrest", "Process_stop", ["Arrest"])
    assert (gap.count, len(gap.sentences)) == (24, 3)
    with monkeypatch.context() as patch:
        patch.delattr(use_scorers.SpaceScorer, "score_uses")
        assert trained_db.find_sense_gaps(path) == [gap]
    assert trained_db.find_sense_gaps(write_text(tmp_path / "b.txt", "arrested", PEOPLE)) == []
    trained_db.accept("Process_stop", "arrest.v")
    assert trained_db.find_sense_gaps(path) == []


def test_keyness_compares_with_the_other_corpora(db, tmp_path):
    (tmp_path / "own.txt").write_text("The wolf met a wolf and a pebble.", encoding="utf-8")
    (tmp_path / "other.txt").write_text("A wolf.\n" * 3, encoding="utf-8")
    db.import_corpus(tmp_path / "own.txt")
    assert db.gaps("own").gaps[0].keyness is None
    with pytest.raises(UsageError, match="another corpus"):
        db.gaps("own", sort="keyness")
    with pytest.raises(UsageError, match="count or keyness"):
        db.gaps("own", sort="size")
    db.import_corpus(tmp_path / "other.txt")
    assert db.gaps("own", 1).gaps[0].lemma == "wolf"
    gaps = db.gaps("own", sort="keyness").gaps
    assert (gaps[-1].lemma, gaps[-1].keyness) == ("wolf", -0.2)
    assert gaps[0].keyness == round(2 * math.log(2), 1)


def test_log_likelihood_is_signed():
    values = compute_log_likelihood(np.array([[30, 10], [0, 30], [1, 3]]), np.array([100, 300]))
    expected = [2 * (30 * math.log(3) - 10 * math.log(3)), -60 * math.log(4 / 3), 0]
    assert values == pytest.approx(expected)


def test_commands_pass_their_options(trained_db, tmp_path, framelex):
    path = write_text(tmp_path / "news.txt", "arrested", THINGS)
    [gap_line] = framelex("gaps", path, "--senses").stdout.splitlines()[2:]
    assert gap_line.split()[:2] == ["arrest", "v"]
    assert "Arrest" in gap_line.split()
    rows = framelex.json("assign", "kill.v", "--sentence", STOPPING_SENTENCE, "--limit", 1)
    assert [row["frame"] for row in rows] == ["Process_stop"]
