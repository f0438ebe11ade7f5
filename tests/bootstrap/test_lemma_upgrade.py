"""`upgrade` corrects the lemmas and wordnets that an earlier method stored."""

import pytest

from resource_db.bootstrap.upgrade import upgrade_database
from resource_db.corpora import encoding as corpus_reading
from resource_db.corpora.queries import load_corpus
from resource_db.db import derivations
from resource_db.text.lemmatizer import get_simplemma_lemma
from resource_db.wordnet.formats import princeton as wordnet
from tests.samples.corpus import write_corpus

GAPS_TABLE = "".join(
    f"0000000{number}-n\tita:lemma\t{word}\n"
    for number, word in enumerate(["GAP!", "latte", "PSEUDOGAP!"])
)


@pytest.fixture
def earlier_methods(monkeypatch):
    """Import as the first release did, until `undo` is called."""
    monkeypatch.setattr(derivations, "METHODS", ())
    monkeypatch.setattr(wordnet, "LEXICAL_GAP_MARKERS", ())
    monkeypatch.setattr(
        corpus_reading, "lemmatize", lambda form, _, language: get_simplemma_lemma(form, language)
    )
    return monkeypatch


def get_resource(db, name):
    return next(resource for resource in db.info() if resource.name == name)


def test_upgrade_corrects_lemmas_and_reports_outdated_resources(
    db, store, tmp_path, notes, earlier_methods
):
    path = tmp_path / "news.txt"
    path.write_text("They fixed the price and mixed the grain.\n", encoding="utf-8")
    db.import_corpus(path)
    db.import_corpus(write_corpus(tmp_path / "stories.txt"), "stories")
    db.build_space("words", ["news", "stories"])
    db.train()
    assert db.examples("Killing", "fix.v") == []
    earlier_methods.undo()
    notes.messages.clear()
    upgrade_database(store, notes)
    assert any("The space 'words' was built from older lemmas" in note for note in notes.messages)
    assert "The model is older than its resources (news, stories)" in notes.messages[-1]
    assert len(db.examples("Killing", "fix.v")) == 1
    db.import_corpus(path.rename(tmp_path / "again.md"), "again", documents="file")
    upgraded, imported = (load_corpus(store, get_resource(db, name)) for name in ("news", "again"))
    assert upgraded.types == imported.types


def test_upgrade_keeps_the_lemmas_of_a_source(empty_db, store, notes, tmp_path, earlier_methods):
    path = tmp_path / "parsed.conllu"
    path.write_text(
        "1\tSavings\tsavings\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tgrew\tgrow\tVERB\t_\t_\t0\troot\t_\t_\n"
    )
    empty_db.import_corpus(path)
    earlier_methods.undo()
    upgrade_database(store, notes)
    types = load_corpus(store, get_resource(empty_db, "parsed")).types
    assert [record.lemma for record in types] == ["savings", "grow"]


@pytest.mark.parametrize("is_stored", [True, False])
def test_omw_gap_markers_are_excluded_from_words(
    empty_db, store, notes, tmp_path, earlier_methods, is_stored
):
    path = tmp_path / "wn-data-ita.tab"
    path.write_text(GAPS_TABLE, encoding="utf-8")
    if not is_stored:
        earlier_methods.undo()
    imported = empty_db.import_wordnet(path, "ita", "it").resource
    assert imported.details["words"] == (3 if is_stored else 1)
    earlier_methods.undo()
    upgrade_database(store, notes)
    assert get_resource(empty_db, "ita").details["words"] == 1
    assert empty_db.sql("SELECT count(*) FROM sense").rows == [(1,)]
