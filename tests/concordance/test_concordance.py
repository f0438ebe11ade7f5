"""`concordance`, `sketch`, corpus search and `accept --sentence`."""

import math

import pytest
from typer.testing import CliRunner

from resource_db import NotFoundError, UsageError
from resource_db.cli.root import app
from resource_db.concordance import lines
from resource_db.text.search_terms import matches_terms, parse_search
from tests.samples.corpus import CONLLU

NEWS = [
    "The hunter killed a wolf, and then killed a deer.",
    "Nobody gave up the ﬁght; they don't kill 42 hens.",
    "A fox killed a hen.",
]
TAGGED = [
    "The/DT old/JJ hunter/NN quickly/RB killed/VBD a/DT grey/JJ wolf/NN ./.",
    "The/DT deer/NN was/VBD killed/VBN by/IN hunters/NNS ./.",
    "Hunters/NNS have/VBP killed/VBN the/DT wolf/NN cub/NN ./.",
    "Wolves/NNS and/CC foxes/NNS watched/VBD the/DT kill/NN ./.",
]
ORIGINS_QUERY = "SELECT sentence, origin, run, corpus, document FROM annotation_origins"


@pytest.fixture
def corpus_db(empty_db, tmp_path):
    for name, text in [
        ("news.txt", "\n\n".join(NEWS)),
        ("tagged.txt", "\n".join(TAGGED)),
        ("parsed.conllu", CONLLU),
    ]:
        (tmp_path / name).write_text(text + "\n", encoding="utf-8")
        empty_db.import_corpus(tmp_path / name)
    return empty_db


def get_keywords(concordance):
    return [line.split_sentence()[1] for line in concordance]


def get_pairs(db, word, corpus):
    return {(row.relation, row.lemma) for row in db.sketch(word, corpora=[corpus], min_count=1)}


def test_lines_agree_with_the_view(corpus_db):
    concordance = corpus_db.concordance("kill.v")
    expected_ids = ["news:0", "news:0", "news:1", "news:2", "tagged:0", "tagged:1", "tagged:2"]
    assert [line.sentence_id for line in concordance] == expected_ids
    assert [line.start for line in concordance[:2]] == [11, 35]
    query = "SELECT sentence_id, resource, document, sentence FROM corpus_sentences"
    rows = {(line.sentence_id, line.corpus, line.document, line.sentence) for line in concordance}
    assert rows <= set(corpus_db.sql(query).rows)


def test_forms_phrases_and_paging(corpus_db, monkeypatch):
    assert get_keywords(corpus_db.concordance("kill.n", corpora=["tagged"])) == ["kill"]
    assert get_keywords(corpus_db.concordance("killed", corpora=["news"])) == ["killed"] * 3
    phrase_lines = corpus_db.concordance("give up.v")
    assert get_keywords(phrase_lines) == ["gave up", "gave it up"]
    assert phrase_lines[1].target == [(12, 16), (20, 22)]
    assert corpus_db.concordance("absent") == corpus_db.sketch("absent word") == []
    all_lines = corpus_db.concordance("kill")
    monkeypatch.setattr(lines, "SENTENCE_BATCH_SIZE", 2)
    for offset in range(len(all_lines) + 1):
        assert corpus_db.concordance("kill", 2, offset=offset) == all_lines[offset : offset + 2]
    with pytest.raises(UsageError, match="Name a word"):
        corpus_db.concordance(" ")


def test_table_aligns_keywords(corpus_db, location):
    arguments = ["--db", location, "concordance", "killed", "--corpus", "news"]
    rows = CliRunner().invoke(app, arguments, env={"COLUMNS": "60"}).stdout.splitlines()
    assert {row.index("  killed ") for row in rows[2:]} == {rows[0].index("  keyword")}
    assert len(rows) == 5
    assert max(map(len, rows)) <= 60


def test_sketch_relations_by_method(corpus_db):
    assert get_pairs(corpus_db, "kill.v", "tagged") == {
        ("subject", "hunter"),
        ("object", "wolf"),
        ("object", "deer"),
        ("object", "cub"),
        ("modifier", "quickly"),
        ("preposition", "by"),
    }
    assert get_pairs(corpus_db, "wolf.n", "tagged") == {
        ("object_of", "kill"),
        ("modifier", "grey"),
        ("modifies", "cub"),
        ("and_or", "fox"),
    }
    assert get_pairs(corpus_db, "give up.v", "parsed") == {("nsubj", "hunter"), ("obj", "it")}
    assert get_pairs(corpus_db, "hunter.n", "parsed") == {("nsubj_of", "give")}
    assert get_pairs(corpus_db, "nobody", "news") == {("right", "give")}
    rows = [
        (row.method, row.relation, row.lemma, row.count, row.log_dice)
        for row in corpus_db.sketch("kill.v")
    ]
    assert rows == [
        ("tags", "subject", "hunter", 2, round(14 + math.log2(2 * 2 / (3 + 3)), 3)),
        ("adjacency", "right", "a", 3, round(14 + math.log2(2 * 3 / (4 + 4)), 3)),
    ]


def test_corpus_search_matches_like_lexicon_search(corpus_db):
    sentences = dict(corpus_db.sql("SELECT sentence_id, sentence FROM corpus_sentences").rows)
    for query in ["killed", 'kill* "a hen"', "don't", "FIGHT", "42", "0", "1*", '"deer nobody"']:
        terms = parse_search(query)
        expected = {key: text for key, text in sentences.items() if matches_terms(text, terms)}
        assert {hit.name: hit.text for hit in corpus_db.search(query, "corpus")} == expected
        assert corpus_db.count_hits(query, "corpus") == len(expected)
    names = [hit.name for hit in corpus_db.search("killed", "corpus", limit=3)]
    assert names == ["news:0", "news:2", "tagged:0"]


def test_accept_sentence_without_annotator(corpus_db, release):
    corpus_db.import_framenet(release)
    [example] = corpus_db.examples("Killing", "fox.n", corpora=["news"])
    assert example.sentence_id == "news:2"
    [decision] = corpus_db.accept("Killing", "kill.v", sentence_ids=["news:2"])
    assert decision.examples == ["A fox *killed* a hen."]
    corpus_db.accept("Killing", "kill.v", examples=["[A fox]Killer *killed* a hen."])
    assert corpus_db.accept("Killing", "kill.v", sentence_ids="news:2") == []
    document = corpus_db.concordance("fox")[0].document or None
    assert corpus_db.sql(ORIGINS_QUERY).rows == [(NEWS[2], "typed", None, "news", document)]
    for sentence_id, error, message in [
        ("7", UsageError, "CORPUS:NUMBER"),
        ("news:99", NotFoundError, "no sentence 99"),
        ("parsed:0", NotFoundError, "does not contain kill.v"),
    ]:
        with pytest.raises(error, match=message):
            corpus_db.accept("Killing", "kill.v", sentence_ids=["news:0", sentence_id])
    assert len(corpus_db.sql(ORIGINS_QUERY).rows) == 1
