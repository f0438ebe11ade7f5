"""The parts of the annotator that need no network: matching, reading input and splitting data."""

import pytest

from resource_db.annotator.inputs import is_sentence_table, read_text_sentences
from resource_db.annotator.language_check import is_foreign_sentence
from resource_db.annotator.matching import LexiconMatcher, merge_spans
from resource_db.annotator.records import GoldAnnotation, GoldSentence
from resource_db.annotator.splits import get_sentence_key, split_sentences
from resource_db.text.words import Word, parse_word

UNITS = "give.v|give up.v|leaf.n|leave.v|hit man.n|war.n|fly-over.n|lose one's temper.idio"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("She gave up.", {("give.v", "gave"), ("give up.v", "gave up")}),
        ("Give the old habit up", {("give.v", "Give"), ("give up.v", "Give|up")}),
        ("Give it to me, and then go up", {("give.v", "Give")}),
        ("It’s İ leaves", {("leaf.n", "leaves"), ("leave.v", "leaves")}),
        ("Two hit men hit a man", {("hit man.n", "hit men")}),
        ("An anti-war fly over", {("war.n", "war"), ("fly-over.n", "fly over")}),
        ("He lost his temper", {("lose one's temper.idio", "lost|temper")}),
    ],
)
def test_lexicon_matches(sentence, expected):
    matcher = LexiconMatcher(map(parse_word, UNITS.split("|")), "en")
    assert expected == {
        (str(word), "|".join(sentence[start:stop] for start, stop in spans))
        for spans, word in matcher.find_candidates(sentence)
    }


def test_adjacent_target_spans_are_merged():
    assert merge_spans("give up on it", [(5, 7), (0, 4), (11, 13)]) == ((0, 7), (11, 13))


@pytest.mark.parametrize(
    ("sentence", "language", "expected"),
    [
        ("She glorped the blicket.", "en", False),
        ("Xiaoping Zhou, Jeroen Dijsselbloem and Ngozi Okonjo met.", "en", False),
        ("Shr 12 cts vs 9 cts, net 1.2 mln vs 0.9 mln", "en", False),
        ("Het parlement heeft de wet gisteren aangenomen.", "en-GB", True),
        ("El gobierno anunció una nueva ley sobre los impuestos.", "en", True),
        ("猎人昨天杀死了两只狼。", "en", True),
        ("Het parlement heeft de wet gisteren aangenomen.", "nl", False),
        ("Any words whatsoever will pass.", "tlh", False),
    ],
)
def test_foreign_sentences(sentence, language, expected):
    assert is_foreign_sentence(sentence, language) == expected


def test_sentences_have_their_first_line():
    lines = [
        "",
        "The first sentence is long enough to be",
        "wrapped. The second one also runs over the",
        "margin of this page, as this text shows.",
        "The third",
        "",
        "A new paragraph.",
    ]
    assert [sentence.line for sentence in read_text_sentences(lines)] == [2, 3, 5, 7]


@pytest.mark.parametrize(
    ("first_line", "expected"),
    [('"id","Sentence"', True), ("sentence", True), ("In this sentence, we begin.", False)],
)
def test_table_detection(tmp_path, first_line, expected):
    path = tmp_path / "input.txt"
    path.write_text(f"\n{first_line}\n")
    assert is_sentence_table(path) == expected


def build_exemplars(word_count, sentence_count):
    return [
        GoldSentence(f"Use {use} of w{word}", (GoldAnnotation(((0, 3),), Word(f"w{word}"), "F"),))
        for word in range(word_count)
        for use in range(sentence_count)
    ]


def test_hashed_split_is_disjoint_from_training():
    exemplars = build_exemplars(word_count=100, sentence_count=10)
    split = split_sentences(exemplars + [s._replace(text=s.text.upper()) for s in exemplars])
    training_keys = {get_sentence_key(sentence.text) for sentence in split.training}
    for part in (
        split.development,
        split.test,
        split.hidden_word_development,
        split.hidden_word_test,
    ):
        assert part
        assert training_keys.isdisjoint(get_sentence_key(sentence.text) for sentence in part)
    assert split.hidden_words.isdisjoint(s.annotations[0].word for s in split.training)
    development_words = {s.annotations[0].word for s in split.hidden_word_development}
    assert development_words.isdisjoint(s.annotations[0].word for s in split.hidden_word_test)


def test_team_example_unhides_its_word_and_keeps_the_split():
    exemplars = build_exemplars(word_count=100, sentence_count=10)
    split = split_sentences(exemplars)
    example = split.hidden_word_test[0]._replace(text="A new use", is_team_example=True)
    extended = split_sentences([*exemplars, example])
    assert example in extended.training
    assert extended.hidden_words == split.hidden_words - {example.annotations[0].word}
    assert extended.test == split.test
