"""Reading, encoding and importing corpora."""

import gzip
import unicodedata
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resource_db import InputError, UsageError, fetch
from resource_db.corpora import importers
from resource_db.corpora.encoding import build_corpus, encode_passages
from resource_db.corpora.formats.conllu import parse_conllu
from resource_db.corpora.formats.text import read_corpus_file
from resource_db.corpora.queries import load_corpus, read_sentence_texts
from resource_db.corpora.records import CorpusSentence, Paragraph
from resource_db.corpora.token_index import TokenIndex
from resource_db.text.lemmatizer import lemmatize, singularize
from resource_db.text.tokenization import split_sentences, tokenize
from resource_db.text.words import Word
from tests.conftest import skip_or_fail
from tests.samples.corpus import CONLLU

SENTENCES_QUERY = "SELECT document, sentence FROM corpus_sentences ORDER BY resource, position"


def list_words(corpus):
    return [str(corpus.types[token].word) for token in corpus.tokens]


def format_row(word_id, form, head="_"):
    return f"{word_id}\t{form}\t_\tNOUN\t_\t_\t{head}\tdep\t_\t_"


def test_directory_import_preserves_documents_and_sentences(empty_db, store, write_file):
    write_file("c/b.txt.gz", gzip.compress("Mr. Åke ran. Did he?\n".encode()))
    write_file("c/README", "About this corpus.")
    directory = write_file("c/a.txt", "\ufeffDogs barked.\r\n").parent
    corpus = empty_db.import_corpus(directory).resource
    assert empty_db.sql(SENTENCES_QUERY).rows == [
        ("a.txt", "Dogs barked."),
        ("b.txt.gz", "Mr. Åke ran."),
        ("b.txt.gz", "Did he?"),
    ]
    assert list_words(load_corpus(store, corpus))[:3] == ["dog", "bark", "."]
    assert load_corpus(store, corpus).documents.tolist() == [0, 1, 1]
    assert read_sentence_texts(store, corpus, [2, 0]) == ["Did he?", "Dogs barked."]
    assert not empty_db.import_corpus(directory).changed


@pytest.mark.parametrize(
    ("content", "documents", "count"),
    [
        ("One here.\nTwo here.\nThree here.\n", None, 3),
        ("One here.\nTwo here.\n\nThree here.\n", None, 2),
        ("One here.\nTwo here.\n\nThree here.\n", "line", 3),
        ("One here.\nTwo here.\n\nThree here.\n", "file", 1),
    ],
)
def test_single_file_is_split_by_document_unit(sqlite_db, write_file, content, documents, count):
    details = sqlite_db.import_corpus(
        write_file("c.txt", content), documents=documents
    ).resource.details
    assert (details["documents"], details["sentences"]) == (count, 3)


def test_wrapped_lines_are_joined():
    lines = [
        "It was a long and winding road that led",
        "to the door of the old house. It",
        "was shut.",
    ]
    assert split_sentences(lines) == [
        "It was a long and winding road that led to the door of the old house.",
        "It was shut.",
    ]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("didn’t pan-fry 1,000 (eggs)", "did n't pan-fry 1,000 ( eggs )"),
        ("Собака, кошка.", "Собака , кошка ."),
        ("किताब पढ़ी।", "किताब पढ़ी ।"),
    ],
)
def test_tokenize_splits_punctuation_and_clitics(text, tokens):
    assert tokenize(text) == tokens.split()


@pytest.mark.parametrize(
    ("form", "pos", "language", "lemma"),
    [
        ("left", "v", "en", "leave"),
        ("building", "v", "en", "build"),
        ("building", "n", "en", "building"),
        ("leaves", "n", "en", "leaf"),
        ("s", "n", "en", "s"),
        ("gave up", "v", "en", "give up"),
        ("Huizen", "", "nl", "huis"),
        ("Dogs", "", "xx", "dogs"),
    ],
)
def test_lemmatize_uses_pos_and_language(form, pos, language, lemma):
    assert lemmatize(form, pos, language) == lemma


def test_singularize_handles_plurals_that_are_also_lemmas():
    plurals = ["sales", "arms", "troops", "bonds", "news", "series", "species", "people"]
    assert list(map(singularize, plurals)) == [
        "sale",
        "arm",
        "troop",
        "bond",
        "news",
        "series",
        "species",
        "people",
    ]


def test_lemmas_are_unicode_normalized():
    corpus = build_corpus(
        [CorpusSentence("", "café " + unicodedata.normalize("NFD", "CAFÉ"))], "xx"
    )
    assert list_words(corpus) == ["café", "café"]


def test_tagged_text_is_lemmatized_by_tag(sqlite_db, sqlite_store, write_file):
    path = write_file("t.txt", "The/at dogs/nns left/vbd 1/2/cd ./.\nWe/PRP saw/VBD saws/NNS\n")
    assert list_words(load_corpus(sqlite_store, sqlite_db.import_corpus(path).resource)) == [
        "the.art",
        "dog.n",
        "leave.v",
        "1/2.num",
        ".",
        "we.pron",
        "see.v",
        "saw.n",
    ]


def test_conllu_import_handles_ranges_empty_nodes_and_crlf(sqlite_db, sqlite_store, write_file):
    first = [
        "1-2\tdel" + "\t_" * 8,
        format_row(1, "de", 2),
        format_row(2, "el", 0),
        format_row("2.1", "gap"),
    ]
    second = ["1-1\tx" + "\t_" * 8, format_row(1, "New York", 0), format_row(2, "#", 1)]
    path = write_file("odd.txt", "\r\n".join([*first, "", "", *second]))
    corpus = load_corpus(sqlite_store, sqlite_db.import_corpus(path, language="xx").resource)
    assert list_words(corpus) == ["de.n", "el.n", "new york.n", "#.n"]
    assert corpus.heads.tolist() == [1, 1, 2, 2]


def test_parse_matches_verb_with_separated_particle(sqlite_db, sqlite_store, write_file):
    corpus = sqlite_db.import_corpus(write_file("a.conllu", CONLLU)).resource
    first_tokens, last_tokens = TokenIndex(load_corpus(sqlite_store, corpus)).find_spans(
        Word("give up", "v")
    )
    assert (first_tokens.tolist(), last_tokens.tolist()) == ([2], [4])
    assert sqlite_db.sql(SENTENCES_QUERY).rows == [("hunt", "The hunters gave it up.")]


def test_phrase_does_not_cross_sentence_boundary():
    texts = ["They gave up.", "What he gave", "Up we go", "Giving up is easy"]
    index = TokenIndex(build_corpus([CorpusSentence("", text) for text in texts], "en"))
    assert index.find_sentences(Word("give up", "v")).tolist() == [0, 3]


def test_batch_size_does_not_affect_the_corpus(sqlite_db, sqlite_store, conllu_path, monkeypatch):
    single_batch = load_corpus(sqlite_store, sqlite_db.import_corpus(conllu_path).resource)
    sqlite_db.remove("parsed")
    monkeypatch.setattr(importers, "IMPORT_BATCH_CHARACTERS", 500)
    many_batches = load_corpus(sqlite_store, sqlite_db.import_corpus(conllu_path).resource)
    assert list_words(many_batches) == list_words(single_batch)
    assert many_batches.documents.tolist() == single_batch.documents.tolist()
    assert many_batches.heads.tolist() == single_batch.heads.tolist()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.txt", "", "c.txt: the corpus is empty"),
        ("c.txt", " \n\n", "c.txt: the corpus is empty"),
        ("c.txt", b"Caf\xc3\xa9.\ncaf\xe9\n", "c.txt, line 2: this is not UTF-8"),
        ("c.txt", "Fine.\n".encode("utf-16-le"), "c.txt, line 1: this is not UTF-8"),
        ("c.txt.gz", gzip.compress(b"Fine. " * 99)[:-9], "c.txt.gz: "),
        ("c.txt", "a/DT b/NN\n" * 20 + "a/DT b\n", "line 21: 'b' has no tag"),
        ("c.conllu", format_row(1, "a") + "\n2\tb\t_\n", "line 2: expected 10 columns"),
        ("c.conllu", format_row(1, "a") + "\n" + format_row(3, "b"), "line 2: expected word 2"),
        ("c.conllu", format_row(1, "a", 0) + "\n" + format_row(2, "b", 7), "line 2: the head '7'"),
    ],
)
def test_invalid_corpus_reports_location_and_stores_nothing(
    sqlite_db, write_file, name, content, message
):
    with pytest.raises(InputError, match=message):
        sqlite_db.import_corpus(write_file(name, content))
    assert sqlite_db.info() == []
    assert sqlite_db.sql("SELECT count(*) FROM corpus_sentence").rows == [(0,)]


FRAGMENTS = ["1", "2", "0", "_", "\t", "\t_" * 9, "\n", "#", "-", ".", " ", "a/b", "é", "\u2028"]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join))
def test_readers_raise_only_input_errors(content):
    lines = content.split("\n")
    for passages in (
        read_corpus_file(lines, Path("c"), "c", None, None),
        (sentence.to_corpus_sentence() for sentence in parse_conllu(lines, Path("c"), "c")),
    ):
        with suppress(InputError):
            batch = encode_passages(passages)
            assert batch.lengths.sum() == len(batch.tokens)


@given(st.text(st.characters(exclude_categories=["Cs"]), max_size=60))
def test_sentence_splitting_preserves_all_characters(line):
    sentences = encode_passages([Paragraph("", [line])]).texts
    assert "".join("".join(sentences).split()) == "".join(line.split())


def test_parsing_requires_a_model_for_the_language(sqlite_db, text_path):
    with pytest.raises(UsageError, match="spaCy"):
        sqlite_db.import_corpus(text_path, language="nl", parse=True)


def test_parse_is_cached_between_imports(sqlite_db, sqlite_store, write_file, nltk_data, request):
    if not find_spec("spacy"):
        skip_or_fail("spaCy")
    model = str(fetch("en_core_web_sm"))
    path = write_file("c.txt", "The hunters killed two wolves.")
    cache = request.getfixturevalue("cache_directory")
    corpus = load_corpus(sqlite_store, sqlite_db.import_corpus(path, model=model).resource)
    assert list_words(corpus)[1:5] == ["hunter.n", "kill.v", "two.num", "wolf.n"]
    assert [corpus.relation_names[corpus.relations[index]] for index in (1, 4)] == ["nsubj", "dobj"]
    (cache_file,) = cache.glob("*.json.gz")
    inode = cache_file.stat().st_ino  # a rebuilt file replaces this one
    sqlite_db.remove("c")
    reimported = load_corpus(sqlite_store, sqlite_db.import_corpus(path, model=model).resource)
    assert list_words(reimported) == list_words(corpus)
    assert cache_file.stat().st_ino == inode
