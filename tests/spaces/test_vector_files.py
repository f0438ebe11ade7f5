import gzip
import json
import struct
import subprocess
from contextlib import suppress
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import resource_db
from resource_db import InputError, UsageError
from resource_db.spaces import loading
from resource_db.spaces.formats import vectors
from tests import gensim_peer
from tests.conftest import skip_or_fail

ROWS = {"cat": (3, 4, 0), "dog": (4, 3, 0), "null": (0, 0, 2)}
GLOVE = "cat 3 4 0\ndog 4 3 0\nnull 0 0 2\n"
ALLOW_SHARED_FIXTURES = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def encode_binary(end=b"\n", rows=ROWS):
    body = (word.encode() + b" " + struct.pack("<3f", *row) + end for word, row in rows.items())
    return b"%d 3\n" % len(rows) + b"".join(body)


def read_stored_vectors(db):
    rows = db.sql("SELECT spelling, components FROM vectors ORDER BY position").rows
    return {spelling: struct.unpack("<3f", blob) for spelling, blob in rows}


def read_batches(path):
    header = vectors.read_vector_header(path)
    if header.is_binary:
        return list(vectors.read_binary_vectors(path, header))
    return [vectors.parse_text_vectors(*chunk) for chunk in vectors.read_text_chunks(path, header)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE),
        ("word2vec.txt", "3 3\n" + GLOVE),
        ("wrong-count.txt", "7 3\n" + GLOVE),
        ("fasttext.vec", "3 3\n" + GLOVE.replace("\n", " \n")),
        ("windows.txt", "\ufeff3 3\r\n" + GLOVE.replace("\n", "\r\n") + "\r\n"),
        ("tabs.tsv", GLOVE.replace(" ", "\t").strip()),
        ("exponents.txt", GLOVE.replace("3", "0.3E+1")),
        ("packed.vec.gz", gzip.compress(GLOVE.encode())),
        ("c.bin", encode_binary()),
        ("gensim.bin", encode_binary(b"")),
        ("packed.bin.gz", gzip.compress(encode_binary())),
    ],
)
def test_every_format_gives_the_same_vectors(sqlite_db, write_file, name, content):
    sqlite_db.import_vectors(write_file(name, content))
    assert read_stored_vectors(sqlite_db) == ROWS


def test_import_keeps_unusual_words_and_skips_invalid_vectors(empty_db, write_file, notes):
    truncated_word = "naïveté".encode()[:-1]
    lines = [". . . 1 0 0", "a\u00a0b 0 1 0", "cat 3 4 0", "cat 9 9 9", "void 0 0 0", "12 1 1 1"]
    empty_db.import_vectors(
        write_file("v.txt", "\n".join(lines).encode() + b"\n" + truncated_word + b" 1 2 3")
    )
    assert read_stored_vectors(empty_db) == {
        ". . .": (1, 0, 0),
        "a\u00a0b": (0, 1, 0),
        "cat": (3, 4, 0),
        "12": (1, 1, 1),
    }
    assert empty_db.similarity("a b", "cat").similarity == 0.8
    assert empty_db.similarity("void", "cat").similarity is None
    assert "Skipped 1 vectors of zeros." in notes.messages
    assert "Skipped 1 words that are not UTF-8." in notes.messages


def test_lower_case_and_exact_part_of_speech_are_preferred(sqlite_db, write_file):
    lines = "Bank 1 0\nbank 0 1\nbank.v 3 4\nParis 4 3\nrun.v 1 0\naxis 1 0\n"
    sqlite_db.import_vectors(write_file("v.txt", lines))
    words = "BANK", "bank.n", "bank.v", "paris", "run", "run.n"
    similarities = sqlite_db.similarities((word, "axis") for word in words)
    assert [pair.similarity for pair in similarities] == [0, 0, 0.6, 0.8, 1, None]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: the file is empty"),
        ("just some words\n", "line 1: expected a word and its numbers"),
        (GLOVE + "eel 1 2\n", "line 4: expected a word and 3 numbers, found 2"),
        (
            "3 3\n" + GLOVE + "eel 1 2 3 4\n",
            "line 5: expected a word and 3 numbers, found 4",
        ),
        ("3 4\n" + GLOVE, "line 2: expected a word and 4 numbers, found 3"),
        (GLOVE + "eel 1 x 3\n", "line 4: 'x' is not one of 3 numbers"),
        (GLOVE + "eel 1 nan 3\n", "line 4: a number is not finite"),
        (GLOVE + "\neel 1e99 1 3\n", "line 5: a number is not finite"),
        (GLOVE.encode("utf-16"), "line 1: this is not UTF-8"),
        (encode_binary()[:-5], "line 4: this vector is incomplete"),
        (
            encode_binary(rows={"a": (1, 2, 3), "b": (1, np.inf, 1)}),
            "line 3: a number is not finite",
        ),
        ("void 0 0\n", "no vectors, or only zeros"),
    ],
)
def test_invalid_file_reports_location_and_stores_nothing(sqlite_db, write_file, content, message):
    with pytest.raises(InputError, match=f"bad.vec.*{message}"):
        sqlite_db.import_vectors(write_file("bad.vec", content))
    assert sqlite_db.sql("SELECT count(*) FROM lemma UNION SELECT count(*) FROM resource").rows == [
        (0,)
    ]


def test_line_numbers_are_counted_across_chunks(write_file, monkeypatch):
    monkeypatch.setattr(vectors, "CHUNK_BYTES", 64)
    with pytest.raises(InputError, match="line 92: "):
        read_batches(write_file("v.txt", "90 3\n" + GLOVE * 30 + "eel 1\n"))


GENSIM_SCRIPT = """
import json, sys
from gensim.models import KeyedVectors
vectors = KeyedVectors.load_word2vec_format(sys.argv[1], binary=sys.argv[1].endswith(".bin"))
print(json.dumps({word: vectors[word].tolist() for word in vectors.index_to_key}))
"""


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.txt.gz"])
def test_gensim_loads_the_export(sqlite_db, write_file, tmp_path, name):
    if not gensim_peer.PYTHON.exists():
        skip_or_fail("gensim: run `make .venv/peers`")
    sqlite_db.import_vectors(write_file("in.txt", "give up.v 0.1 -2.5e-8 3\ncafé 1 2 3\n"))
    assert sqlite_db.export_vectors(tmp_path / name) == 2
    loaded = json.loads(
        subprocess.check_output([gensim_peer.PYTHON, "-c", GENSIM_SCRIPT, tmp_path / name])
    )
    assert list(loaded) == ["give_up.v", "café"]
    assert loaded["give_up.v"] == np.float32([0.1, -2.5e-8, 3]).tolist()
    with pytest.raises(UsageError, match="--force"):
        sqlite_db.export_vectors(tmp_path / name)


@ALLOW_SHARED_FIXTURES
@given(
    st.lists(
        st.text(st.characters(categories=["L", "N", "P"]), min_size=1), min_size=4, max_size=4
    ),
    arrays(np.float32, (4, 3), elements=st.floats(-1e6, 1e6, width=32)),
    st.booleans(),
)
def test_write_and_read_round_trip(tmp_path, words, matrix, is_binary):
    batches = [vectors.VectorBatch(words, matrix)]
    vectors.write_vectors(tmp_path / "v", batches, shape=matrix.shape, binary=is_binary)
    (rows,) = read_batches(tmp_path / "v")
    assert (rows.spellings, rows.matrix.tolist()) == (words, matrix.tolist())


FRAGMENTS = [
    b"1",
    b"2 2\n",
    b" ",
    b"\n",
    b"\t",
    b"a",
    b"-",
    b"e",
    b"nan",
    b"\xff",
    b"\0",
    b"\r",
    b"1_0",
]


@ALLOW_SHARED_FIXTURES
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map(b"".join))
def test_reader_raises_only_input_errors(write_file, content):
    with suppress(InputError):
        assert all(
            len(words) == len(matrix) for words, matrix in read_batches(write_file("v", content))
        )


def test_spacy_vectors_are_imported_in_key_order(sqlite_db, tmp_path):
    if not find_spec("spacy"):
        skip_or_fail("spaCy")
    from spacy.vocab import Vocab

    vocabulary = Vocab()
    for word, row in ROWS.items():
        vocabulary.set_vector(word, np.float32(row))
    # As in spaCy's own models, the keys are in frequency order and the rows are not.
    vocabulary.vectors.key2row = dict(reversed(vocabulary.vectors.key2row.items()))
    (tmp_path / "model").mkdir()
    vocabulary.to_disk(tmp_path / "model" / "vocab")
    sqlite_db.import_vectors(tmp_path / "model")
    assert list(read_stored_vectors(sqlite_db).items()) == list(ROWS.items())[::-1]


def test_corrupt_cache_file_is_rebuilt(
    sqlite_db, sqlite_location, write_file, cache_directory, monkeypatch
):
    monkeypatch.setattr(loading, "MIN_CACHED_VALUES", 1)
    sqlite_db.import_vectors(write_file("v.txt", GLOVE))
    expected = sqlite_db.neighbors("cat")
    assert [(row.neighbor, row.similarity) for row in expected] == [("dog", 0.96), ("null", 0)]
    (matrix,) = cache_directory.glob("*.npy")
    sqlite_db.close()
    for damaged in matrix.read_bytes()[:-8], b"", b"junk":
        matrix.unlink()
        matrix.write_bytes(damaged)
        with resource_db.open(sqlite_location) as db:
            assert db.neighbors("cat") == expected
