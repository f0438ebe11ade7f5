import pytest

from resource_db import InputError, NotFoundError
from resource_db.spaces.queries.thesauri import load_thesaurus
from resource_db.text.words import Word
from tests.samples.thesaurus import write_thesaurus


def list_similarities(db, word):
    return [(neighbor.neighbor, neighbor.similarity) for neighbor in db.neighbors(word)]


def test_import_handles_phrases_case_and_null_like_words(db):
    assert list_similarities(db, "kill.v") == [
        ("murder", 0.4),
        ("slay", 0.3),
        ("arrest", 0.12),
        ("give up", 0.05),
    ]
    assert list_similarities(db, "Cat.n") == [("wolf", 0.2), ("null", 0.01)]
    assert list_similarities(db, "null") == [("nan", 0.1)]
    assert list_similarities(db, "quickly.adv") == [("rapidly", 0.3)]
    assert [neighbor.pos for neighbor in db.neighbors("murder")] == ["n", "v", "v", "v", "n"]
    with pytest.raises(NotFoundError, match=r"Did you mean kill\.v"):
        db.neighbors("kil.v")


def test_loaded_matrix_matches_neighbors_view(db, store):
    thesaurus = load_thesaurus(store, db.info()[1])
    loaded = [
        (*word, thesaurus.words[thesaurus.neighbors[index]].lemma, thesaurus.similarities[index])
        for row, word in enumerate(thesaurus.words)
        for index in range(*thesaurus.starts[row : row + 2])
    ]
    query = "SELECT lemma, pos, neighbor, similarity FROM neighbors ORDER BY lemma, pos, rank"
    assert loaded == db.sql(query).rows
    assert thesaurus.spellings[thesaurus.words.index(Word("cat", "n"))] == "CAT"


def test_case_variants_are_merged(empty_db, tmp_path):
    entries = {"N": {"Cook": {"chef": 0.1, "cook": 0.9}, "cook": {"Chef": 0.3, "baker": 0.2}}}
    empty_db.import_thesaurus(write_thesaurus(tmp_path / "cased", entries) / "simN.lsp")
    assert list_similarities(empty_db, "cook.n") == [("chef", 0.3), ("baker", 0.2)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"(a (desc 1) (sims\nb\t0.5\nc\tnear\n))\n", "line 3: expected a word"),
        (b"(a (desc 1) (sims\nb\tnan\n))\n", "line 2: expected a word"),
        (b"(a (desc 1) (sims\nb\t0.5\tc\n0.5\n))\n", "line 2: expected a word"),
        (b"(a (desc 1) (sims\nb\t0.5\n))\n(b (desc 1) (sims\na\t0.", "line 4: .* truncated"),
        (b"a,b,0.5\n", "line 1: an entry should start"),
        (b"(\xc3\xa9 (desc 1) (sims\ncaf\xe9\t0.5\n))\n", "line 2: this is not UTF-8"),
        (b"", "no entries"),
    ],
)
def test_invalid_file_reports_line_number(empty_db, tmp_path, content, message):
    (tmp_path / "simN.lsp").write_bytes(content)
    with pytest.raises(InputError, match=message):
        empty_db.import_thesaurus(tmp_path / "simN.lsp")
    assert empty_db.info() == []
