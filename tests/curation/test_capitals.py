"""Candidates are in lower case; what enters the lexicon is spelled as the language has it."""

import pytest

from tests.samples.wordnet import SYNSETS, write_wordnet

NAMES = {
    "thug.n": ("Thug killer", "a killer of a sect", "@killer.n"),
    "gift2.n": ("Grant", "a name", ""),
}


@pytest.fixture
def trained(empty_db, release, tmp_path):
    def train(language):
        empty_db.import_framenet(release, language=language)
        empty_db.import_wordnet(write_wordnet(tmp_path / "wn", SYNSETS | NAMES), language=language)
        (tmp_path / "text.txt").write_text("A Thug came by.\n" * 5)
        empty_db.import_corpus(tmp_path / "text.txt", language=language)
        empty_db.train()
        return empty_db

    return train


def accept_words(db, frame, *words):
    db.accept(frame, *words, curator="first")
    return {unit.lu for unit in db.frame(frame).lexical_units if unit.added}


def test_accept_restores_dictionary_capitalization(trained):
    db = trained("en")
    assert accept_words(db, "Killing", "thug.n", "Slayer.n", "Zork.n") == {
        "Thug.n",
        "slayer.n",
        "Zork.n",
    }
    assert accept_words(db, "Giving", "grant.n") == {"grant.n"}


def test_accept_capitalizes_german_nouns(trained):
    db = trained("de")
    assert {"slayer.n", "slaying.n", "slay.v"} <= {
        candidate.word for candidate in db.propose("Killing")
    }
    lu_names = accept_words(db, "Killing", "Slayer.n", "slaying.n", "Slay.v")
    assert lu_names == {"Slayer.n", "Slaying.n", "slay.v"}
