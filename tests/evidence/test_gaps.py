"""`gaps`: coverage counts on a short text, and the missing words with their frames."""

import pytest

from resource_db import InputError, NotFoundError, UsageError
from tests.samples.corpus import CONLLU
from tests.samples.wordnet import write_wordnet

TEXT = """\
They slay the wolves, and then he slays a wolf in Paris.
Soldiers killed 12 soldiers and gave up. It was slain by them.
"""


@pytest.fixture
def text_path(tmp_path):
    path = tmp_path / "story.txt"
    path.write_text(TEXT, encoding="utf-8")
    return path


@pytest.fixture
def trained_db(db, tmp_path):
    db.import_wordnet(write_wordnet(tmp_path / "wn"))
    db.train()
    return db


def get_gap_counts(survey):
    return {gap.lemma: gap.count for gap in survey.gaps}


def test_content_words_are_counted_by_lemma_and_phrases_once(db, text_path, notes):
    survey = db.gaps(text_path)
    assert list(get_gap_counts(survey).items()) == [("slay", 3), ("soldier", 2), ("wolf", 2)]
    total = survey.coverage[0]
    assert (total.tokens, total.covered_tokens, total.words, total.covered_words) == (9, 2, 5, 2)
    assert "Run `framelex train`" in notes.messages[-1]
    db.import_corpus(text_path)
    assert db.gaps("Story") == survey


def test_gap_frame_matches_assign(trained_db, text_path, framelex):
    gap, candidate = trained_db.gaps(text_path, 1).gaps[0], trained_db.assign("slay.v")[0]
    assert (gap.pos, gap.frame, gap.probability) == ("v", "Killing", candidate.probability)
    assert framelex.json("gaps", text_path)[0]["frame"] == "Killing"
    result = framelex("gaps", text_path)
    assert "22.2% of its 9 content tokens" in result.stderr
    assert "Killing" in result.stdout.splitlines()[2]
    assert framelex.json("gaps", text_path, "--coverage")[0]["covered_tokens"] == 2


def test_decisions_change_the_gaps(trained_db, text_path):
    trained_db.accept("Killing", "assassinate.v")
    gap, candidate = trained_db.gaps(text_path, 1).gaps[0], trained_db.assign("slay.v")[0]
    assert (gap.frame, gap.probability) == (candidate.frame, candidate.probability)
    trained_db.reject("Killing", "slay.v")
    assert trained_db.gaps(text_path, 1).gaps[0].frame != "Killing"
    trained_db.accept("Arrest", "slay.v")
    assert "slay" not in get_gap_counts(trained_db.gaps(text_path))
    trained_db.retract("Giving", "give up.v")
    trained_db.retract("Giving", "give.v")
    assert get_gap_counts(trained_db.gaps(text_path))["give"] == 1


def test_pos_tags_distinguish_word_from_lu_with_same_lemma(db, tmp_path):
    path = tmp_path / "tagged.conllu"
    path.write_text(CONLLU.replace("hunters", "kills").replace("hunter", "kill"), encoding="utf-8")
    survey = db.gaps(path)
    assert [(gap.lemma, gap.pos, gap.known_as) for gap in survey.gaps] == [
        ("kill", "n", ["kill.v"])
    ]
    assert [(row.pos, row.tokens, row.covered_tokens) for row in survey.coverage] == [
        ("all", 2, 1),
        ("n", 1, 0),
        ("v", 1, 1),
    ]


def test_untagged_forms_match_lus_and_function_words_are_excluded(db, text_path):
    db.accept("Killing", "slay.v", "sale.n", "large.a", "after.prep")
    text_path.write_text(
        "After larger sales they slew or wasted anyone via the wolf.", encoding="utf-8"
    )
    survey = db.gaps(text_path)
    assert (get_gap_counts(survey), survey.coverage[0].covered_words) == ({"wolf": 1}, 4)


def test_min_count_pos_and_ignore_filter_gaps(trained_db, text_path, tmp_path):
    assert get_gap_counts(trained_db.gaps(text_path, min_count=3)) == {"slay": 3}
    assert get_gap_counts(trained_db.gaps(text_path, pos="v")) == {"slay": 3}
    (tmp_path / "stop.txt").write_text("Wolf\nslay.v\n", encoding="utf-8")
    assert get_gap_counts(trained_db.gaps(text_path, ignore=tmp_path / "stop.txt")) == {
        "soldier": 2
    }


def test_invalid_arguments_raise_specific_errors(db, text_path, tmp_path):
    db.import_corpus(text_path)
    with pytest.raises(NotFoundError, match="story"):
        db.gaps("storry")
    with pytest.raises(InputError, match=r"absent\.txt"):
        db.gaps(tmp_path / "absent.txt")
    with pytest.raises(UsageError, match="not a part of speech"):
        db.gaps(text_path, pos="noun")
    with pytest.raises(UsageError, match="negative"):
        db.gaps(text_path, -1)
    text_path.write_text("\n", encoding="utf-8")
    with pytest.raises(InputError, match="empty"):
        db.gaps(text_path)
    text_path.write_text("12 + 7, or 19.\n", encoding="utf-8")
    assert db.gaps(text_path).coverage[0].tokens == 0


def test_inflected_lus_are_covered(db, text_path):
    db.accept("Killing", "fix.v", "mix.v", "price.n", "grain.n")
    text_path.write_text("They fixed the price and mixed the grain.", encoding="utf-8")
    assert get_gap_counts(db.gaps(text_path)) == {}


def test_abbreviations_markup_and_names_are_excluded(db, text_path):
    lines = [
        "Profit was 5 mln dlrs or 3 cts at &lt;Acme&gt; &amp; avg div 2 for an app.",
        *["Profit pleased Azpurua."] * 9,
        "Profit pleased azpurua.",
    ]
    text_path.write_text("\n".join([*lines, "A profit."]), encoding="utf-8")
    assert set(get_gap_counts(db.gaps(text_path))) == {"profit", "please", "app"}
