import csv
import io
import random
import sys
from itertools import product
from types import ModuleType

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import resource_db
from resource_db import InputError, NotFoundError, Scoring, UsageError
from resource_db.framenet.records import ROLES
from resource_db.roles import scoring
from resource_db.roles.exemplar_matrix import RoleScores
from resource_db.roles.scorers.base import Scorer
from resource_db.roles.scorers.registry import MODEL_SPECS, ModelSpec
from resource_db.roles.similarity import WordSimilarity
from resource_db.text.lemmatizer import lemmatize, singularize
from tests.samples.roles import TRIPLES, write_rows, write_triples
from tests.samples.thesaurus import write_thesaurus

VECTORS = "cop 1 0 0\nconstable 0.9 0.3 0\nsoldier 0.7 0.6 0\nwolf 0 0.1 1\nthief 0.2 1 0\n"


def index_by_role(scores):
    return {score.role: score.score for score in scores}


def test_best_scores_each_role_and_lists_its_resources(memory):
    cop, thief = memory.score("arrest", "cop"), memory.score("arrest", "thief")
    assert [score.role for score in cop] == list(ROLES)
    assert all(1 < score.score < 7 and 0 <= score.support < 1 for score in cop + thief)
    assert max(cop, key=lambda score: score.score).role == "A0"
    assert max(thief, key=lambda score: score.score).role == "A1"
    assert cop[0].support > cop[2].support
    assert (cop[0].model, cop[0].used) == ("best", "triples, lin")


def test_best_generalizes_to_unseen_words(memory, tmp_path):
    detained = index_by_role(memory.score("detain", "thief"))
    assert detained["A1"] > detained["A0"]
    (tmp_path / "vectors.txt").write_text(VECTORS)
    memory.import_vectors(tmp_path / "vectors.txt")
    scores = memory.score("arrest", "constable")
    assert scores[0].score > memory.score("arrest", "wolf")[0].score
    assert scores[0].used == "triples, lin, vectors"
    assert memory.score("arrest", "cop", scoring=Scoring(exact=True))[0].used == "triples"


@settings(max_examples=6)
@given(st.randoms(use_true_random=False))
def test_scores_are_independent_of_row_order_and_batch(tmp_path_factory, rng):
    pairs = list(product(["arrest", "slay", "give"], ["cop", "constable", "cat", "king", "zzz"]))
    results = []
    for shuffle in list, lambda rows: rng.sample(rows, len(rows)):
        directory = tmp_path_factory.mktemp("order")
        (directory / "vectors.txt").write_text(VECTORS)
        with resource_db.open(directory / "test.db", create=True) as db:
            db.import_triples(write_triples(directory / "triples.csv", shuffle(TRIPLES)))
            db.import_thesaurus(write_thesaurus(directory / "lin"))
            db.import_vectors(directory / "vectors.txt")
            scores = {}
            for model in map(Scoring, ["best", "knnf", "dd", "kgcm", "pado07"]):
                batch_scores = list(db.score_pairs(shuffle(pairs), model))
                scores |= {
                    (score.model, score.verb, score.noun, score.role): score.score
                    for score in batch_scores
                }
                single_scores = db.score(*(pair := rng.choice(pairs)), scoring=model)
                pair_scores = (score for score in batch_scores if (score.verb, score.noun) == pair)
                assert index_by_role(single_scores) == pytest.approx(index_by_role(pair_scores))
            results.append(scores)
    assert results[0] == pytest.approx(results[1])


def test_batch_size_does_not_change_scores(memory, monkeypatch):
    pairs = random.Random(0).choices(list(product(["kill", "zzz"], ["cop", "cat", "qqq"])), k=20)
    expected = list(memory.score_pairs(pairs))
    monkeypatch.setattr(scoring, "ITEM_BATCH_SIZE", 1)
    assert list(memory.score_pairs(pairs)) == expected


def test_score_file_preserves_rows_and_columns(memory, framelex, tmp_path):
    rows = [
        ("007", "Arrested", "cops", "Agent", "6.5"),
        ("2", "blorf", "cop", "ARG1", ""),
        ("3", "kill", "", "instrument", "x"),
        ("007", "arrest.v", "cop.", "a0", "6"),
    ]
    path = write_rows(tmp_path / "items.csv", "item,verb,noun,role,score", rows)
    first, unknown, blank, uninflected = framelex.json("score", "--input", path)
    assert (first["verb"], first["verb_lemma"], first["noun_lemma"]) == (
        "Arrested",
        "arrest",
        "cop",
    )
    assert (first["item"], first["role"], first["input_score"]) == ("007", "A0", "6.5")
    assert first["score"] == uninflected["score"] > 4
    assert (unknown["score"], unknown["reason"]) == (None, "unknown verb 'blorf'")
    assert (blank["score"], blank["role"], blank["reason"]) == (
        None,
        "AM-MNR",
        "the noun is missing",
    )
    output = framelex("score", "--input", path, "--model", "dd", "--format", "csv").stdout
    assert [row["score"] != "" for row in csv.DictReader(io.StringIO(output))] == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        ("verb,word", "kill,cop", "no column is headed noun"),
        (
            "verb,noun,role",
            "kill,cop,agnet",
            "line 2: There is no role 'agnet'. Did you mean agent",
        ),
    ],
)
def test_invalid_file_raises_input_error(memory, tmp_path, header, row, message):
    with pytest.raises(InputError, match=message):
        list(memory.score_file(write_rows(tmp_path / "items.csv", header, [[row]])).scores)


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_invalid_options_report_their_cause(empty_db, framelex, tmp_path):
    assert "The exemplar memory is empty" in framelex.error("score", "kill", "cop")
    empty_db.import_triples(write_triples(tmp_path / "triples.csv"))
    for options, message in [
        ("--model dd --k 0", "k is a number of neighbours, at least 1"),
        ("--model ddd", "Did you mean dd?"),
        ("--role victim", "There is no role 'victim'"),
        ("--weight triples", "NAME=NUMBER"),
        ("--model resnik", "The database has no wordnet"),
        ("--k 3", "best has no k"),
    ]:
        assert message in framelex.error("score", "kill", "cop", *options.split())


def test_registry_entry_and_module_add_a_model(memory, monkeypatch):
    class ConstantScorer(Scorer):
        def score_queries(self, queries):
            return RoleScores(np.full(queries.role_mask.shape, 2.5))

    def create_scorer(request):
        return ConstantScorer(request.scoring, request.load_memory(), WordSimilarity())

    module = ModuleType("resource_db.roles.scorers.constant")
    module.create_scorer = create_scorer
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(MODEL_SPECS, "constant", ModelSpec(module="constant", description=""))
    assert memory.score("kill", "wolf", "A1", Scoring("constant"))[0].score == 2.5


@pytest.mark.parametrize("model", ["best", "dd"])
def test_frame_option_scores_frame_elements(db, model):
    def get_top_score(verb, noun):
        return db.score(verb, noun, scoring=Scoring(model), frame="killing", explain=True)[0]

    assert get_top_score("kill", "spear").role == "Instrument"
    assert get_top_score("murder", "wolves").role == "Victim"
    assert get_top_score("kill", "hunter").exemplars[0].role == "Killer"
    with pytest.raises(NotFoundError, match="Did you mean Victim"):
        db.score("kill", "wolf", "victem", frame="Killing")
    with pytest.raises(NotFoundError, match="no annotated noun"):
        db.score("kill", "wolf", frame="Process_stop")
    with pytest.raises(UsageError, match="pado06 chooses the frame"):
        db.score("kill", "wolf", scoring=Scoring("pado06"), frame="Killing")


def test_frame_fillers_exclude_pronouns(db):
    assert [score.noun for score in db.fillers("kill", "Victim", frame="Killing")] == [
        "wolf",
        "king",
    ]


@pytest.mark.parametrize("model", ["best", "dd"])
def test_fillers_are_sorted_by_descending_score(memory, model):
    fillers = memory.fillers("arrested", "agent", Scoring(model))
    assert (fillers[0].verb, fillers[0].noun, fillers[0].count) == ("arrest", "cop", 9)
    assert [score.score for score in fillers] == sorted(
        (filler.score for filler in fillers), reverse=True
    )
    assert memory.fillers("detain", "A1", Scoring(model))[0].count == 0
    with pytest.raises(NotFoundError, match=r"no verb 'arest'\. Did you mean arrest"):
        memory.fillers("arest", "agent")


def test_typical_patient_favors_reduced_relative(memory, framelex):
    main, relative = memory.ambiguity("thief", "arrested")
    assert (main.reading, relative.reading) == ("main clause", "reduced relative")
    assert relative.preference > 0.5 > main.preference == pytest.approx(1 - relative.preference)
    assert framelex.json("ambiguity", "cops", "arrested")[0]["preference"] > 0.5
    unknown = memory.ambiguity("blorf", "arrested")
    assert [(score.preference, score.reason) for score in unknown] == [
        (None, "unknown noun 'blorf'")
    ] * 2


@given(
    st.text("sesid'- ng", max_size=6) | st.text(max_size=8), st.sampled_from(["n", "v", "a", ""])
)
def test_lemmatizer_accepts_any_text(text, pos):
    assert isinstance(lemmatize(text, pos) + singularize(text), str)


def test_bare_suffix_is_its_own_lemma():
    assert (singularize("s"), lemmatize("ed", "v"), lemmatize("ing", "v")) == ("s", "ed", "ing")
