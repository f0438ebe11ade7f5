import shutil
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from resource_db import InputError, UsageError
from resource_db.text.words import Word
from resource_db.wordnet import queries
from resource_db.wordnet.formats.princeton import read_omw, read_wordnet
from resource_db.wordnet.formats.verb_classes import read_class_members
from tests.samples.wordnet import SYNSETS, write_verbnet, write_wordnet

OMW = (
    "# Sample\tnld\tnone\tCC0\n00000001-v\tnld:lemma\tdoden\n00000001-v\tnld:def\t0\tdood maken\n"
    "00000001-v\teng:def\t0\tkill\n00000014-s\tlemma\tDodelijk\n"
)


@pytest.fixture
def wordnet_directory(tmp_path):
    return write_wordnet(tmp_path / "wn")


def test_synsets_have_senses_glosses_and_pointers(wordnet_directory):
    wordnet = read_wordnet(wordnet_directory)
    by_gloss = {synset.gloss: synset for synset in wordnet.synsets}
    kill, stop = by_gloss["cause to die"], by_gloss["bring a process to an end"]
    assert [sense.word for sense in kill.senses] == [Word("kill", "v"), Word("do in", "v")]
    assert kill.examples == ["they killed a wolf"]
    assert wordnet.synsets[kill.pointers["+"][0]].gloss == "one who ends a life"
    assert (stop.senses[1].rank, stop.senses[1].tag_count) == (2, 1)
    assert by_gloss["able to kill"].senses[0].word == Word("deadly", "a")
    assert wordnet.irregular_forms == [(Word("slew", "v"), "slay")]


def test_wordnet_round_trips_through_database(empty_db, store, wordnet_directory, tmp_path):
    imported = empty_db.import_wordnet(shutil.make_archive(tmp_path / "wn", "zip", tmp_path, "wn"))
    assert (imported.resource.version, imported.resource.details["synsets"]) == (
        "3.0",
        len(SYNSETS),
    )
    assert queries.load_wordnet(store, imported.resource) == read_wordnet(wordnet_directory)
    assert not empty_db.import_wordnet(wordnet_directory).changed


@pytest.mark.parametrize(
    ("name", "corrupt", "message"),
    [
        ("data.verb", lambda text: text + "00000099 01 v\n", "data.verb, line 9: this is not"),
        ("data.noun", lambda text: text[: text.index("00000009")], "is a file cut short"),
        ("index.sense", lambda text: "kill\n" + text, "index.sense, line 1"),
    ],
)
def test_corrupt_wordnet_reports_line_and_stores_nothing(
    empty_db, wordnet_directory, name, corrupt, message
):
    (wordnet_directory / name).write_text(corrupt((wordnet_directory / name).read_text()))
    with pytest.raises(InputError, match=message):
        empty_db.import_wordnet(wordnet_directory)
    assert empty_db.info() == []


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 600), st.integers(0, 30), st.text("01 |@nv\t-\n", max_size=6))
def test_readers_raise_only_input_error(tmp_path, start, length, text):
    verbs, table = write_wordnet(tmp_path / "wn") / "data.verb", tmp_path / "wn.tab"
    for path, content, offset in (verbs, verbs.read_text(), start), (table, OMW, start % len(OMW)):
        path.write_text(content[:offset] + text + content[offset + length :])
    with suppress(InputError):
        assert len(read_wordnet(verbs.parent).synsets) <= len(SYNSETS)
    with suppress(InputError):
        assert read_omw(table).synsets


def test_omw_table_requires_language(empty_db, store, tmp_path):
    (path := tmp_path / "wn-data-nld.tab").write_text(OMW)
    with pytest.raises(UsageError, match="--language"):
        empty_db.import_wordnet(path)
    resource = empty_db.import_wordnet(tmp_path, "dutch", "nl").resource
    synsets = [
        (synset.key, synset.gloss, synset.senses[0].word)
        for synset in queries.load_wordnet(store, resource).synsets
    ]
    assert resource.licence == "Sample: CC0"
    assert synsets == [
        ("00000001-v", "dood maken", Word("doden", "v")),
        ("00000014-a", "", Word("dodelijk", "a")),
    ]


def test_verbnet_import_stores_classes_and_sense_keys(empty_db, store, tmp_path):
    resource = empty_db.import_classes(write_verbnet(tmp_path / "verbnet")).resource
    assert [
        (class_name, str(word), key)
        for class_name, word, key in queries.load_verb_classes(store, resource)
    ] == [
        ("murder-42.1", "do in.v", ""),
        ("murder-42.1", "murder.v", "murder%2:01:01::"),
        ("murder-42.1", "slay.v", "slay%2:01:01::"),
        ("murder-42.1-1", "slay.v", "slay%2:01:01::"),
    ]


def test_propbank_frameset_yields_classes_and_role_descriptions(tmp_path):
    (path := tmp_path / "slay.xml").write_text(
        '<frameset><predicate lemma="slay"><roleset vncls="42.1-1"><roles>'
        '<role n="0" descr="Killer"/></roles></roleset></predicate></frameset>'
    )
    assert [member.class_name for member in read_class_members(path)] == ["42.1", "A0 killer"]
    path.write_text("<frameset>")
    with pytest.raises(InputError, match="not well-formed"):
        read_class_members(path)


def test_dictionary_import_accepts_spreadsheet_csv(empty_db, store, tmp_path):
    (path := tmp_path / "words.csv").write_text(
        "\ufeffPOS;NL;English\r\nVerb; Doden ;kill\r\n;gift;gift.n\r\n"
    )
    resource = empty_db.import_dictionary(path, "nl").resource
    assert queries.load_translations(store, resource) == [
        (Word("doden", "v"), Word("kill", "v")),
        (Word("gift", "n"), Word("gift", "n")),
    ]
    path.write_text("word,english,pos\ndoden,kill,werkwoord\n")
    with pytest.raises(InputError, match="line 2: 'werkwoord' is not a part of speech"):
        empty_db.import_dictionary(path, "nl", "other")


def test_real_wordnet_has_all_synsets(real):
    wordnet = next(resource for resource in real.info() if resource.kind == "wordnet")
    assert (wordnet.version, wordnet.details["synsets"]) == ("3.0", 117_659)
