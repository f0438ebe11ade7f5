"""The vectors of frames, and the frameness experiment."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from resource_db import NotFoundError, UsageError
from resource_db.corpora.encoding import build_corpus
from resource_db.corpora.records import CorpusSentence
from resource_db.corpora.token_index import TokenIndex
from resource_db.spaces.evaluation import metrics
from resource_db.spaces.records import Cohesion
from resource_db.text.words import Word

# `kamikaze` is closer to Giving, and `waste` is a Problem LU.
VECTORS = """\
kill 1 0 0
murder 1 0 0
kamikaze 3 4 0
waste 0 0 1
give 0 1 0
donate 0 1 0
arrest 0 0 1
"""
SCORES = st.lists(st.integers(0, 5), min_size=1, max_size=12)


@pytest.fixture
def vector_db(sqlite_db, release, write_file):
    sqlite_db.import_framenet(release)
    sqlite_db.import_vectors(write_file("v.txt", VECTORS))
    return sqlite_db


def test_centroids_give_nearest_frames_cohesion_and_outliers(db, write_file):
    db.import_vectors(write_file("v.txt", VECTORS))
    length = (3.6**2 + 0.8**2) ** 0.5
    assert [(near.frame, near.similarity) for near in db.nearest_frames("killing", limit=2)] == [
        ("Process_stop", pytest.approx(3.6 / length, abs=1e-5)),
        ("Giving", pytest.approx(0.8 / length, abs=1e-5)),
    ]
    assert db.cohesion(["Killing", "Transitive_action"]) == [
        Cohesion("Killing", 5, 4, 0.8),
        Cohesion("Transitive_action", 0, 0, None),
    ]
    assert [result.frame for result in db.cohesion()] == [
        "Killing",
        "Arrest",
        "Giving",
        "Process_stop",
    ]
    first = db.outliers("Killing")[0]
    assert (first.lu, first.similarity, first.rival) == ("kamikaze.n", 0.6, "Giving")
    assert db.sentence_frames("They donated it.", limit=1)[0].frame == "Giving"


def test_outliers_include_accepted_lus(vector_db):
    vector_db.accept("Arrest", "donate.v")
    assert vector_db.outliers("Arrest")[0].lu == "donate.v"


def test_missing_vectors_raise_descriptive_errors(vector_db, write_file):
    with pytest.raises(NotFoundError, match="vectors for 1 of the LUs of Process_stop"):
        vector_db.outliers("Process_stop")
    with pytest.raises(NotFoundError, match="Did you mean Killing"):
        vector_db.nearest_frames("Kiling")
    with pytest.raises(NotFoundError, match="any word of the text"):
        vector_db.sentence_frames("Zebras!")
    vector_db.import_vectors(write_file("nl.txt", "kill 1 2"), language="nl")
    with pytest.raises(UsageError, match="language 'nl'"):
        vector_db.cohesion(space="nl")


def test_map_preserves_relative_distances(vector_db, tmp_path):
    points = vector_db.frame_map(["Killing", "Giving"], words=["murder.a"], plot=tmp_path / "m.svg")
    coordinates = {point.lu: np.array([point.x, point.y]) for point in points}
    far, near = (
        np.linalg.norm(coordinates["kill.v"] - coordinates[other])
        for other in ("give.v", "kamikaze.n")
    )
    assert near / far == pytest.approx((0.8 / 2) ** 0.5, abs=1e-4)
    assert np.abs(list(coordinates.values())).max() == 1
    assert (points[-1].frame, points[-1].lu) == ("", "murder.a")
    assert "kamikaze.n" in (tmp_path / "m.svg").read_text()
    assert [(point.x, point.y) for point in vector_db.frame_map("Process_stop")] == [(0, 0)]


@given(SCORES, SCORES)
def test_roc_metrics_match_brute_force(positives, controls):
    roc = metrics.compute_roc(np.array(positives), np.array(controls), 1)
    wins = [
        (positive > control) + (positive == control) / 2
        for positive, control in product(positives, controls)
    ]
    assert roc.area == pytest.approx(np.mean(wins))
    accuracies = [
        np.mean(np.array(positives) >= threshold) + np.mean(np.array(controls) < threshold)
        for threshold in range(7)
    ]
    assert roc.best_accuracy == pytest.approx(max(accuracies) / 2)
    best = max(positives + controls)
    assert roc.precision == pytest.approx(
        positives.count(best) / (positives + controls).count(best)
    )


def test_roc_accepts_infinite_scores():
    roc = metrics.compute_roc(np.array([1, -np.inf]), np.array([-np.inf, -np.inf]), 1)
    assert (roc.area, roc.best_accuracy, roc.precision) == (0.75, 0.75, 1)


@pytest.mark.parametrize("max_enumerated_words", [0, 1000])
def test_control_pairs_share_no_frame_including_unscored_frames(max_enumerated_words, monkeypatch):
    monkeypatch.setattr(metrics, "MAX_ENUMERATED_WORDS", max_enumerated_words)
    words = [Word(f"w{index:02}", "n") for index in range(40)]
    frames = [words[index : index + 4] for index in range(0, 40, 4)] + [words[:2], words[::2]]
    gold = metrics.GoldPairs(frames, [True] * 11 + [False])
    positives, controls = gold.sample_pairs(np.arange(40) >= 4, 0)
    assert (len(gold), len(positives), len(set(map(tuple, controls)))) == (60, 54, 54)
    assert all(left // 4 == right // 4 for left, right in positives)
    assert all(
        4 <= left < right and left // 4 != right // 4 and (left % 2 or right % 2)
        for left, right in controls
    )


def test_hard_baseline_is_document_pmi():
    texts = ["a b a", "a b", "a c", "d"]
    index = TokenIndex(build_corpus([CorpusSentence("", text) for text in texts], "xx"))
    pmi = metrics.DocumentPmi(index, [Word(lemma, "n") for lemma in "abcz"])
    assert pmi.score_pairs(np.array([[0, 1], [1, 2]])).tolist() == pytest.approx(
        [np.log(4 / 3), -np.inf]
    )
    assert pmi.is_covered.tolist() == [True, True, True, False]


def test_evaluation_compares_several_spaces(vector_db, write_file, tmp_path):
    vector_db.import_vectors(write_file("flat.txt", "kill 1\nmurder 1\ngive 1\ndonate 1\n"))
    vector_db.import_vectors(write_file("ideal.txt", VECTORS.replace("3 4", "1 0")))
    evaluation = vector_db.evaluate_frameness(["ideal", "flat"], plot=tmp_path / "roc.png")
    ideal, flat, random_baseline = evaluation.results
    # Killing gives 5 pairs, Giving 3 and Arrest 2: `murder.n` and `murder.v` are no pair.
    assert (ideal.aroc, ideal.best_accuracy, ideal.pairs, ideal.coverage) == (1, 1, 6, 0.6)
    assert (flat.aroc, flat.pairs, random_baseline.system) == (0.5, 3, "SB")
    assert [pair.same_frame for pair in evaluation.best_pairs[:12]] == [True] * 6 + [False] * 6
    assert evaluation.correlations[0].spearman is None
    assert (tmp_path / "roc.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(UsageError, match=r"\.png"):
        vector_db.evaluate_frameness(plot=tmp_path / "roc.txt")


def test_paper_evaluation_builds_every_row_of_table_2(vector_db, text_path):
    vector_db.import_corpus(text_path)
    evaluation = vector_db.evaluate_frameness(paper=True)
    expected_systems = ["OrgWord"] * 6 + ["LsaWord"] * 10 + ["LsaDoc", "SB", "HB"]
    assert [result.system for result in evaluation.results] == expected_systems
    assert (evaluation.results[6].paper_aroc, evaluation.results[6].paper_accuracy) == (0.68, 0.64)
    assert min(result.aroc for result in evaluation.results if result.system != "SB") > 0.7
    assert list(evaluation.curves) == ["OrgWord", "LsaWord", "LsaDoc", "SB", "HB"]


def test_default_space_meets_thresholds_on_real_framenet(real):
    for frames in "all", "held-out":
        space_result, random_baseline, pmi_baseline = real.evaluate_frameness(
            frames=frames, corpora=["brown"]
        ).results
        assert space_result.aroc >= 0.8
        assert space_result.coverage >= 0.7
        assert 0.49 < random_baseline.aroc < 0.51
        assert pmi_baseline.aroc < 0.7
    assert (
        real.similarity("give up.v", "abandon.v").similarity
        > real.similarity("give up.v", "fry.v").similarity
    )
