"""Searching names, definitions and sentences: both engines' indexes against a full scan."""

import re

import pytest

from resource_db import NotFoundError, UsageError
from tests.samples.curation import make_sample_decisions
from tests.samples.framenet import write_release

EDGE_CASE_SENTENCES = [
    "A well-known man of letters",
    "the man is well and known",
    "Write to man@example.org or see http://example.org/a_b?c=1",
    "It costs 1,000.50 € or 3e5 yen , up 5%",
    "ÅLAND and Ørsted and Straße and 東京 and ΟΔΟΣ in İzmir",
    "don't <b>shout</b> &amp; run ~fast",
    "cats AND dogs NOT mice NEAR rats",
    "résumé is not resume",
    "B2B in the 1990s , 10km off v1.2.3 -7",
    "ο δρόμος हिन्दी",
]


def search_names(db, text, kind=None, limit=None):
    return [(hit.kind, hit.frame, hit.name) for hit in db.search(text, kind, limit)]


def test_names_come_before_definitions_and_sentences(db):
    assert search_names(db, "VICTIM") == [
        ("frame", "Killing", "Killing"),
        ("fe", "Killing", "Victim"),
    ]
    hits = search_names(db, "kill*")
    assert hits[0] == ("frame", "Killing", "Killing")
    assert hits[1:3] == [("lu", "Killing", "kill.v"), ("lu", "Process_stop", "kill.v")]
    assert [hit[0] for hit in hits[-4:]] == ["fe", "sentence", "sentence", "sentence"]
    assert all(
        search_names(db, "kill*", limit=limit) == hits[:limit] for limit in range(1, len(hits) + 2)
    )
    assert search_names(db, "give", "LU")[:2] == [
        ("lu", "Giving", "give.v"),
        ("lu", "Giving", "give up.v"),
    ]
    assert search_names(db, "process stop", "frame") == [("frame", "Process_stop", "Process_stop")]


def test_index_matches_a_full_scan(empty_db, tmp_path):
    # The sample's notation takes the last slash of a token for the start of its tag.
    sentences = [" ".join(f"{token}/X" for token in text.split()) for text in EDGE_CASE_SENTENCES]
    frames = {
        "Text": {"definition": "x", "fes": "A", "lus": {"a.v": ["*" + text for text in sentences]}}
    }
    empty_db.import_framenet(write_release(tmp_path / "texts", frames, []))

    def search_indexes(text):
        return [EDGE_CASE_SENTENCES.index(hit.text) for hit in empty_db.search(text, "sentence")]

    words = [re.findall(r"[^\W_]+", text) for text in EDGE_CASE_SENTENCES[:-1]]
    for word in {word for sentence_words in words for word in sentence_words}:
        expected = [
            index
            for index, sentence_words in enumerate(words)
            if word.lower() in map(str.lower, sentence_words)
        ]
        assert search_indexes(word) == expected, word
    for index, text in enumerate(EDGE_CASE_SENTENCES):
        assert search_indexes(f'"{text}"') == [index]
    assert search_indexes("known well") == [0, 1]
    assert (
        search_indexes('"well known"')
        == search_indexes("well-known")
        == search_indexes('"a well kn"*')
        == [0]
    )
    assert search_indexes("åland") == search_indexes("οδος") == [4]
    assert search_indexes("ΔΡΌΜΟΣ") == search_indexes("हिन्दी") == [9]
    assert search_indexes("re\u0301sume\u0301") == [7]
    assert search_indexes("cats NOT mice") == search_indexes("(cats) & !mice:") == [6]
    assert search_indexes("cat") == search_indexes("cats OR unicorns") == []


def test_search_covers_the_expanded_lexicon(db):
    assert ("lu", "Giving", "gift.n") in search_names(db, "gift")
    make_sample_decisions(db)
    assert search_names(db, "gift") == []
    assert search_names(db, "bold É") == [("lu", "Killing", "slay.v")]
    assert search_names(db, "sadly") == [("sentence", "Killing", "slay.v")]
    assert search_names(db, "herd") == [("frame", "Culling", "Culling")]
    assert search_names(db, "instrument", "fe") == [
        ("fe", "Culling", "Instrument"),
        ("fe", "Killing", "Instrument"),
    ]


def test_each_release_is_searched_alone_and_leaves_the_index_when_removed(db, tmp_path):
    before = db.search("wolf")
    db.import_framenet(write_release(tmp_path / "other", first_id=500))
    assert db.search("wolf") == before != []
    db.remove("sample")
    assert db.search("wolf") == before


def test_invalid_search_raises_an_error_that_names_the_cause(db):
    for text in "", '"*"', "a " * 101:
        with pytest.raises(UsageError, match="1 to 100 words"):
            db.search(text)
    with pytest.raises(NotFoundError, match="Did you mean sentence"):
        db.search("wolf", "sentences")


def test_real_sentence_hits_match_a_full_scan(real):
    texts = [text for (text,) in real.sql("SELECT text FROM sentence ORDER BY id").rows]
    for query, pattern in [
        ("bank", "bank"),
        ('"gave up"', r"gave[\W_]+up"),
        ("assassin*", r"assassin\w*"),
        ("café", "café"),
    ]:
        find_match = re.compile(rf"(?<![^\W_]){pattern}(?![^\W_])", re.IGNORECASE).search
        candidates = (text for text in texts if query.strip('"*')[:3] in text.lower())
        assert (
            [hit.text for hit in real.search(query, "sentence")]
            == list(filter(find_match, candidates))
            != []
        )
