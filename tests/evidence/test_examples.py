"""`examples`, the sentences of a candidate's evidence, and `evaluate examples`."""

import random
from itertools import permutations

import numpy as np
import pytest

from resource_db import NotFoundError, UsageError
from resource_db.evidence import evaluation
from tests.samples.corpus import CONLLU, write_corpus
from tests.samples.framenet import write_release

KILLING = "The hunter dispatched two wolves with a spear at dawn."
GIVING = "The teacher dispatched the child a book and some money."


def add_text(db, directory, name, *sentences, language="en"):
    path = directory / f"{name}.txt"
    path.write_text("\n\n".join(sentences) + "\n", encoding="utf-8")
    db.import_corpus(path, language=language)


def get_sentences(examples):
    return [example.sentence for example in examples]


@pytest.fixture
def corpus_db(db, tmp_path):
    db.import_corpus(write_corpus(tmp_path / "stories.txt"))
    add_text(db, tmp_path, "news", GIVING, KILLING)
    return db


def test_sentence_ranking_depends_on_frame(corpus_db, framelex):
    assert get_sentences(corpus_db.examples("killing", "dispatch.v")) == [KILLING, GIVING]
    assert get_sentences(corpus_db.examples("Giving", "dispatch")) == [GIVING, KILLING]
    [row] = framelex.json("examples", "Killing", "dispatch.v", "--limit", 1)
    assert (row["sentence"], row["corpus"], row["target"]) == (KILLING, "news", [[11, 21]])
    assert "hunter *dispatched* two" in framelex("examples", "Killing", "dispatch.v").stdout


def test_curator_example_changes_ranking(corpus_db, tmp_path):
    firm, storm = "The firm ended its project in May.", "The storm ended at last over the bay."
    add_text(corpus_db, tmp_path, "ends", firm, storm)
    for example_text, expected_sentence in [
        ("A storm *ceased* at last over a bay.", storm),
        ("A firm *ceased* its project in May.", firm),
    ]:
        corpus_db.accept("Process_stop", "cease.v", examples=example_text)
        assert corpus_db.examples("Process_stop", "end.v")[0].sentence == expected_sentence
        corpus_db.undo()


def test_inflected_and_discontinuous_phrases_match(corpus_db, tmp_path):
    (tmp_path / "parsed.conllu").write_text(CONLLU, encoding="utf-8")
    corpus_db.import_corpus(tmp_path / "parsed.conllu")
    assert {example.marked for example in corpus_db.examples("Giving", "give up.v")} == {
        "A banker *gave up* the book.",
        "The hunters *gave* it *up*.",
    }
    assert len(corpus_db.examples("Giving", "give up.v", corpora="parsed")) == 1
    assert corpus_db.examples("Giving", "hunter.v", corpora="parsed") == []


def test_duplicates_are_dropped_and_fragments_rank_last(corpus_db, tmp_path):
    news = [f"The bank remitted {count} dollars to the child last week." for count in (5, 70)]
    add_text(corpus_db, tmp_path, "wire", "REMITTED 5 / 7 %", *news)
    texts = get_sentences(corpus_db.examples("Giving", "remit.v"))
    assert (len(texts), texts[0] in news, texts[1]) == (2, True, "REMITTED 5 / 7 %")


def test_candidate_evidence_has_top_sentences(corpus_db):
    corpus_db.train()
    candidates = corpus_db.propose("Killing", sentences=2)
    assert any(len(candidate.evidence.sentences) == 2 for candidate in candidates)
    for candidate in candidates:
        assert candidate.evidence.sentences == get_sentences(
            corpus_db.examples("Killing", candidate.word, 2)
        )


def test_invalid_arguments_raise_specific_errors(db, tmp_path):
    with pytest.raises(NotFoundError, match="import corpus PATH"):
        db.examples("Killing", "slay.v")
    add_text(db, tmp_path, "news", KILLING)
    add_text(db, tmp_path, "krant", "De jager doodde de wolf.", language="nl")
    assert db.examples("Killing", "wolf.n")[0].corpus == "news"
    assert db.examples("Killing", "frobnicate.v") == []
    with pytest.raises(NotFoundError, match="Killing"):
        db.examples("Kiling", "slay.v")
    with pytest.raises(UsageError, match="Name a word"):
        db.examples("Killing", " ")
    with pytest.raises(UsageError, match="negative"):
        db.examples("Killing", "wolf.n", -1)
    with pytest.raises(UsageError, match="in the language 'nl'"):
        db.examples("Killing", "wolf.n", corpora="krant")
    with pytest.raises(UsageError, match="too few words"):
        db.evaluate_examples()


@pytest.mark.parametrize("shares_context", [True, False])
def test_evaluation_withholds_annotations_of_query_word(empty_db, tmp_path, shares_context):
    """Each sense of `dispatch` has its own context nouns, which the other LU may share."""
    rng = random.Random(0)
    context_nouns = ["wolf spear hunter deer knife", "book coin aunt gift ribbon"]
    context_nouns = [words.split() for words in context_nouns]

    def generate_annotations(verb, nouns):
        return [
            f"the/AT0 {first_noun}/NN1 *{verb}/VVD {second_noun}/NN1 near/PRP {third_noun}/NN1"
            for first_noun, second_noun, third_noun in rng.sample(list(permutations(nouns, 3)), 40)
        ]

    frames = {
        name: {
            "definition": "Something happens.",
            "fes": "Theme",
            "lus": {
                "dispatch.v": generate_annotations("dispatched", context_nouns[index]),
                f"{verb}.v": generate_annotations(
                    f"{verb}ed", context_nouns[index if shares_context else 1 - index]
                ),
            },
        }
        for index, (name, verb) in enumerate([("Killing", "kill"), ("Giving", "hand")])
    }
    empty_db.import_framenet(write_release(tmp_path / "release", frames, []))
    empty_db.import_corpus(write_corpus(tmp_path / "stories.txt"))
    rows = {row.method: row for row in empty_db.evaluate_examples() if row.pos == "all"}
    assert (rows["random"].lus, rows["random"].first) == (2, 0.5)
    assert rows["with rival frames"].first_five == shares_context
    assert rows["with own annotations"].first_five == 1


def test_chance_metrics_equal_mean_over_permutations():
    orders = np.array(list(permutations([True, True, False, False, False, False])))
    expected = np.mean([evaluation.compute_ranking_metrics(order) for order in orders], axis=0)
    assert evaluation.compute_chance_metrics(2, 6) == pytest.approx(expected)


def test_ranking_beats_random_baseline_on_real_annotations(real):
    rows = {row.method: row for row in real.evaluate_examples(40) if row.pos == "all"}
    assert rows["with rival frames"].first_five > rows["random"].first_five + 0.25
