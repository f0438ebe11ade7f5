"""Frequencies by part of speech and without names, and the lemmas of stored corpora."""

from resource_db.corpora.encoding import build_corpus
from resource_db.corpora.frequency import WordFrequencies
from resource_db.corpora.records import CorpusSentence
from resource_db.text.words import parse_word
from resource_db.wordnet.records import Sense, Synset, WordNet
from tests.samples.wordnet import write_wordnet


def build_wordnet(*names):
    senses = [Sense(parse_word(name), name.rpartition(".")[0]) for name in names]
    return WordNet([Synset(str(sense.word), "", "", [], {}, [sense]) for sense in senses])


def build_sample_corpus(*texts):
    return build_corpus([CorpusSentence("", text) for text in texts], "en")


def count_words(corpora, wordnet, *names):
    return WordFrequencies(corpora, "en", wordnet).count_words(list(map(parse_word, names)))


def test_untagged_noun_is_not_counted_as_a_verb_that_is_never_inflected():
    corpus = build_sample_corpus(*["We saw the swan."] * 30, *["We saw two swans."] * 10)
    wordnet = build_wordnet("swan.n", "swan.v")
    assert count_words([corpus], wordnet, "swan.n", "swan.v", "swan") == [40, 0, 40]


def test_untagged_form_is_divided_as_its_tagged_occurrences_are():
    tagged = [
        CorpusSentence("", "water", [("water", "", "", tag)]) for tag in ["NN"] * 75 + ["VB"] * 25
    ]
    corpora = [build_corpus(tagged, "en"), build_sample_corpus(*["They water it."] * 100)]
    assert count_words(corpora, WordNet(), "water.n", "water.v") == [150, 50]


def test_names_are_not_counted_even_in_a_lower_cased_corpus():
    cased = build_sample_corpus(
        *["We met Charlotte.", "Charlotte left."] * 20, "We ate a charlotte."
    )
    lower_cased = build_sample_corpus(*["we met charlotte ."] * 5)
    assert count_words([cased], build_wordnet("charlotte.n"), "charlotte.n") == [2]
    assert count_words([cased, lower_cased], build_wordnet("charlotte.n"), "charlotte.n") == [2]


def test_capitalised_common_noun_and_phrases_are_counted():
    corpus = build_sample_corpus("We gave up on Monday.", "We read Give Up on Monday.")
    assert count_words([corpus], build_wordnet("Monday.n"), "monday.n", "give up.v") == [2, 1]


def test_candidate_frequency_excludes_names_and_other_parts_of_speech(db, tmp_path):
    path = tmp_path / "news.txt"
    path.write_text("They granted it to Grant.\n" * 7, encoding="utf-8")
    db.import_corpus(path)
    db.import_wordnet(write_wordnet(tmp_path / "wn"))
    db.train()
    frequencies = {
        assignment.word: assignment.frequency for assignment in db.assign(["grant.v", "grant.n"])
    }
    assert frequencies == {"grant.v": 7, "grant.n": 0}
