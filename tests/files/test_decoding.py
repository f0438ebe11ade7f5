"""Encodings, gzip and pipes."""

import gzip
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resource_db import InputError
from resource_db.corpora.formats.text import list_corpus_files
from resource_db.files.streams import CHUNK_BYTES, read_lines
from tests.conftest import RecordingReporter

TEXT = "purée\nthe chef’s word – rare\n"
TRIPLES = "verb,role,noun,count\nwhip,A1,crème,3\n"


@pytest.fixture
def make_pipe():
    descriptors = []

    def make(content):
        read_descriptor, write_descriptor = os.pipe()
        os.write(write_descriptor, content)
        os.close(write_descriptor)
        descriptors.append(read_descriptor)
        return Path(f"/dev/fd/{read_descriptor}")

    yield make
    for descriptor in descriptors:
        os.close(descriptor)


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("content", "encoding_name"),
    [
        (TEXT.encode(), None),
        (TEXT.encode("utf-8-sig"), None),
        (TEXT.encode("cp1252"), "Windows-1252"),
        (f"\ufeff{TEXT}".encode("utf-16-le"), "UTF-16"),
        (f"\ufeff{TEXT}".encode("utf-16-be"), "UTF-16"),
    ],
)
def test_encodings_give_the_same_text(tmp_path, notes, compress, content, encoding_name):
    path = tmp_path / "input.txt"
    path.write_bytes(compress(content))
    assert "".join(read_lines(path, notes)) == TEXT
    expected_note = f"input.txt is not UTF-8, and was read as {encoding_name}."
    assert notes.messages == ([expected_note] if encoding_name else [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("offset", [CHUNK_BYTES - 1, 40 * CHUNK_BYTES])
def test_late_non_ascii_text_is_decoded(tmp_path, encoding, offset):
    text = "a" * offset + "€ " + "é" * CHUNK_BYTES + "\n"
    (tmp_path / "input.txt").write_bytes(text.encode(encoding))
    assert list(read_lines(tmp_path / "input.txt")) == [text]


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")),
    st.sampled_from([1, 700]),
)
def test_valid_utf8_is_never_misread(tmp_path_factory, text, repeat_count):
    path, notes = tmp_path_factory.getbasetemp() / "utf8.txt", RecordingReporter()
    path.write_bytes(text.encode() * repeat_count)
    assert "".join(read_lines(path, notes)) == text * repeat_count
    assert notes.messages == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT.encode() + b"caf\xe9\n", "line 3: this is not UTF-8"),
        (TEXT.encode("cp1252") + b"\x81\n", "line 3: this is not Windows-1252"),
        (TEXT.encode("utf-16")[:-1], "this is not UTF-16"),
        ("殺す、食べる".encode("shift_jis"), "not UTF-8, UTF-16 or Windows-1252"),
    ],
)
def test_undecodable_bytes_are_refused(tmp_path, content, message):
    (tmp_path / "input.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(read_lines(tmp_path / "input.txt"))


def test_imports_read_pipes(empty_db, notes, make_pipe):
    empty_db.import_triples(make_pipe(TRIPLES.encode("cp1252")), "triples")
    assert [(row.noun, row.count) for row in empty_db.exemplars()] == [("crème", 3)]
    assert any("Windows-1252" in note for note in notes.messages)
    corpus = empty_db.import_corpus(make_pipe(gzip.compress(b"The cook whips cream.")), "corpus")
    assert corpus.resource.details["tokens"] == 5
    vectors = empty_db.import_vectors(make_pipe(b"cat 1 0\ndog 0 1\n"), "vectors")
    assert empty_db.similarity("cat", "dog", vectors.resource.name).similarity == 0


def test_error_names_the_pipe(empty_db, make_pipe):
    pipe = make_pipe(b"verb,role,noun\nwhip,A1,\n")
    with pytest.raises(InputError, match=f"^{pipe}, line 2: the noun is missing"):
        empty_db.import_triples(pipe)


def test_documents_named_like_metadata_are_read(tmp_path):
    names = ["cats.txt", "citation.txt", "contents.txt", "dogs.txt", "license.txt"]
    for name in names:
        (tmp_path / name).write_text("Cats sleep all day.\n")
    assert [path.name for path in list_corpus_files(tmp_path)] == names


def test_corpus_metadata_is_skipped_with_a_note(tmp_path, notes):
    (tmp_path / "test").mkdir()
    for name in "test/1", "README", "CONTENTS", "LICENSE.txt":
        (tmp_path / name).write_text("Some text.\n")
    (tmp_path / "cats.txt").write_text("test/1 grain wheat\n")
    assert list_corpus_files(tmp_path, notes) == [tmp_path / "test" / "1"]
    assert notes.messages == [
        "Skipped as the corpus's metadata: CONTENTS, LICENSE.txt, README, cats.txt."
    ]
