"""Search finds the same hits in any script, on either engine, in any locale, and after upgrade."""

import random
import string
from importlib import import_module

import psycopg
import pytest
from hypothesis import given
from hypothesis import strategies as st

import resource_db
from resource_db import StoreError
from resource_db.text.search_terms import find_match_spans, join_tokens, parse_search
from tests.samples.framenet import write_release

# Random, because PostgreSQL would compress a repeated letter to below its index's limit.
LONG_TOKEN = "".join(random.Random(0).choices(string.ascii_lowercase, k=4000))
SENTENCES = [
    "ÜBER “quoted” it’s",
    "यह किताब है",
    "वह कातिब है",
    "İstanbul and ISPARTA",
    "add ½ cup",
    "x² grows",
    "a nai\u0308ve view",
    "私は東京に行きます",
    "ﬁne Straße co\u00adoperate Acme™",
    f"long {LONG_TOKEN} end",
    "ผมชอบกินข้าว",
]
EXPECTED_INDEXES = {
    "über": [0],
    "uber": [],
    "quoted": [0],
    "“quoted it's”": [0],
    "किताब": [1],
    "कातिब": [2],
    "है": [1, 2],
    "istanbul": [3],
    "İSTANBUL": [3],
    "ısparta": [3],
    "½": [4],
    "x²": [5],
    "naïve": [6],
    "NAI\u0308*": [6],
    "nai": [],
    "東京": [7],
    "行き": [7],
    "京東": [],
    "fine STRASSE cooperate acme": [8],
    f'"{LONG_TOKEN} end"': [9],
    "กิน": [10],
}


def create_database(server, options):
    name = f"{server.create_database().split('/')[3].partition('?')[0]}_custom"
    with psycopg.connect(server.url("postgres"), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE template0 {options}")
    return server.url(name)


@pytest.fixture(params=["sqlite", "postgresql", "postgresql-locale-c"])
def location(request):
    if request.param == "postgresql-locale-c":
        return create_database(request.getfixturevalue("server"), "LOCALE 'C'")
    return request.getfixturevalue(f"{request.param}_location")


def test_hits_in_every_script(empty_db, tmp_path):
    annotated = ["*" + " ".join(f"{token}/X" for token in text.split()) for text in SENTENCES]
    units = {"a.v": annotated, "Straße.n": []}
    frames = {"Text": {"definition": "x", "fes": "A", "lus": units}}
    empty_db.import_framenet(write_release(tmp_path / "texts", frames, []))
    actual = {
        query: [SENTENCES.index(hit.text) for hit in empty_db.search(query, "sentence")]
        for query in EXPECTED_INDEXES
    }
    assert actual == EXPECTED_INDEXES
    assert [hit.name for hit in empty_db.search("strasse", "lu")] == ["Straße.n"]
    assert empty_db.count_hits("है", "sentence") == 2
    assert empty_db.count_hits("strasse") == 2


@given(st.text() | st.text(st.characters(max_codepoint=127)) | st.sampled_from(SENTENCES))
def test_migration_tokenizes_as_an_import_does(text):
    migration = import_module("resource_db.migrations.versions.0010_search")
    assert migration._join_tokens(text) == join_tokens(text)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"gave up"', ["gave up"]),
        ("car", ["Car"]),
        ("car*", ["Car", "cart"]),
        ("東京 naïve", ["東京", "nai\u0308ve"]),
    ],
)
def test_match_spans(query, expected):
    text = "Car gave up, gave a cart up: 私は東京に nai\u0308ve"
    spans = find_match_spans(text, parse_search(query))
    assert [text[start:stop] for start, stop in spans] == expected


def test_long_token_is_imported_found_and_copied(empty_db, server, tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text(f"3 2\n{LONG_TOKEN} 1 0\ncat 1 0.1\ndog 0 1\n")
    empty_db.import_vectors(path)
    target = server.create_database()
    empty_db.copy(target)
    with resource_db.open(target) as copy:
        for database in empty_db, copy:
            assert database.similarity(LONG_TOKEN, "cat").similarity > 0.99


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_postgresql_database_must_be_utf8(server, encoding):
    location = create_database(server, f"LOCALE 'C' ENCODING '{encoding}'")
    with pytest.raises(StoreError, match=f"{encoding}.*createdb"):
        resource_db.open(location, create=True)
