"""Similarity, neighbours and thesauri."""

import numpy as np
import pytest

from resource_db import InputError, NotFoundError, UsageError
from resource_db.spaces import loading, similarity

NEIGHBORS_QUERY = "SELECT lemma, pos, neighbor, similarity, rank FROM neighbors ORDER BY 1, 2, 5"
TAGGED_VECTORS = (
    "kill 1 0\nkill.v 1 0\nkill.n 0 1\nslay.v 4 3\ngive.v -1 0\nprey.n 3 4\ndo_in 12 5\nhunt 3 4"
)


def list_similarities(neighbors):
    return [(neighbor.neighbor, neighbor.similarity) for neighbor in neighbors]


def test_neighbors_have_the_query_part_of_speech(empty_db, write_file):
    empty_db.import_vectors(write_file("v.txt", TAGGED_VECTORS))
    assert list_similarities(empty_db.neighbors("Kill.v", space="v")) == [
        ("slay", 0.8),
        ("give", -1),
    ]
    assert list_similarities(empty_db.neighbors("kill.n", space="v")) == [("prey", 0.8)]
    assert list_similarities(empty_db.neighbors("kill", limit=1)) == [("do in", 0.923077)]
    with pytest.raises(NotFoundError, match=r"Did you mean slay\.v"):
        empty_db.neighbors("slai.v", space="v")
    with pytest.raises(UsageError, match="not both"):
        empty_db.neighbors("kill", "lin", space="v")


def test_neighbors_are_exact_for_every_limit(sqlite_db, write_file, monkeypatch):
    monkeypatch.setattr(similarity, "INITIAL_ROW_COUNT", 4)
    monkeypatch.setattr(similarity, "MAX_ROWS_PER_QUERY", 20)
    matrix = np.random.default_rng(0).integers(1, 4, (80, 3))
    words = [f"w{index}" for index in range(78)] + ["W1", "u.n"]
    matrix[78] = 5, 0, 0
    lines = (f"{word} {x} {y} {z}\n" for word, (x, y, z) in zip(words, matrix, strict=True))
    sqlite_db.import_vectors(write_file("v.txt", "".join(lines)))
    similarities = sqlite_db.similarities(("w0", word) for word in words[1:] if word != "W1")
    expected = sorted(
        ((pair.word2, pair.similarity) for pair in similarities), key=lambda pair: -pair[1]
    )
    for limit in 3, 10, 50, None:
        assert list_similarities(sqlite_db.neighbors("w0", limit=limit)) == expected[:limit]


@pytest.mark.parametrize("max_partial_lemmas", [0, 100])
def test_compare_file_preserves_row_order_and_input_columns(
    empty_db, write_file, monkeypatch, notes, max_partial_lemmas
):
    monkeypatch.setattr(loading, "MAX_PARTIAL_LOAD_LEMMAS", max_partial_lemmas)
    empty_db.import_vectors(write_file("v.txt", TAGGED_VECTORS))
    table = "\ufeffRatings\r\nSimilarity;Word2;WORD1\r\n7,5;slay.v;kill.v\r\n1;null;kill\r\n2;;kill"
    compared = empty_db.compare_file(write_file("pairs.csv", table))
    assert compared.columns == ["word1", "word2", "similarity", "input_Similarity"]
    assert [[row[name] for name in compared.columns] for row in compared.rows] == [
        ["kill.v", "slay.v", 0.8, "7,5"],
        ["kill", "null", None, "1"],
        ["kill", "", None, "2"],
    ]
    assert "no vector for 'null'" in notes.messages[-1]
    assert empty_db.compare_file(write_file("none.csv", "word1,word2\n")).rows == []
    with pytest.raises(InputError, match="no column is headed word2"):
        empty_db.compare_file(write_file("bad.csv", "word1,other\na,b"))


def test_derived_thesaurus_supports_neighbor_lookup(empty_db, write_file):
    empty_db.import_vectors(write_file("v.txt", TAGGED_VECTORS))
    empty_db.derive_thesaurus("derived", neighbors=1)
    assert empty_db.sql(NEIGHBORS_QUERY).rows == [
        ("do in", "", "kill", 0.923077, 1),
        ("hunt", "", "do in", 0.861538, 1),
        ("kill", "n", "prey", 0.8, 1),
        ("kill", "v", "slay", 0.8, 1),
        ("prey", "n", "kill", 0.8, 1),
        ("slay", "v", "kill", 0.8, 1),
    ]
    assert list_similarities(empty_db.neighbors("do in.v")) == [("kill", 0.923077)]
    assert not empty_db.derive_thesaurus("derived", neighbors=1).changed


def test_thesaurus_export_round_trips(sqlite_db, write_file, lin, tmp_path):
    sqlite_db.import_vectors(write_file("v.txt", TAGGED_VECTORS + '\nfast.adv 1 1\n))"a.adv 1 2'))
    for create_thesaurus in (
        lambda: sqlite_db.derive_thesaurus("t"),
        lambda: sqlite_db.import_thesaurus(lin, "t"),
    ):
        create_thesaurus()
        expected_rows = sqlite_db.sql(NEIGHBORS_QUERY).rows
        assert sqlite_db.export_thesaurus(tmp_path / "out", force=True) == len(expected_rows)
        sqlite_db.remove("t")
        sqlite_db.import_thesaurus(tmp_path / "out")
        assert sqlite_db.sql(NEIGHBORS_QUERY).rows == expected_rows
        sqlite_db.remove("out")


def test_thesaurus_exports_as_table_and_never_overwrites_other_files(
    sqlite_db, write_file, tmp_path
):
    sqlite_db.import_vectors(write_file("v.txt", "a 1 0\n=b 3 4"))
    sqlite_db.derive_thesaurus("t")
    sqlite_db.export_thesaurus(tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text("utf-8-sig").splitlines() == [
        "lemma,pos,neighbor,similarity,rank",
        "'=b,,a,0.6,1",
        "a,,'=b,0.6,1",
    ]
    with pytest.raises(UsageError, match="not an export"):
        sqlite_db.export_thesaurus(tmp_path, force=True)
    with pytest.raises(UsageError, match="Name a directory"):
        sqlite_db.export_thesaurus(tmp_path / "simN.lsp")
