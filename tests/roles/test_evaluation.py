import random
from itertools import product

import numpy as np
import pytest
from scipy.stats import spearmanr

from resource_db import InputError, Scoring, UsageError
from resource_db.ml import statistics
from resource_db.roles.scorers.linear import MEMORY_CONFIG
from tests.samples.roles import write_rows

VERBS = ["arrest", "kill", "murder", "give", "slay", "detain"]
NOUNS = ["cop", "wolf", "king", "zzz"]
RATINGS = [
    (*item, 1 + index * 5 % 7) for index, item in enumerate(product(VERBS, NOUNS, ["A0", "A1"]))
]


@pytest.fixture(autouse=True)
def reduce_resample_count(monkeypatch):
    monkeypatch.setattr(statistics, "RESAMPLE_COUNT", 40)


def write_ratings(path, rows=RATINGS):
    return write_rows(path, "verb,noun,role,rating", rows)


def test_metrics_match_independently_computed_scores(memory, notes, tmp_path):
    results = memory.evaluate_fit(write_ratings(tmp_path / "r.csv"), plot=tmp_path / "fit.png")
    assert [item.model for item in results] == ["best", "knnf", "dd", "kgcm", "pado07"]
    assert any(note.startswith("Leaving out resnik.") for note in notes.messages)
    assert (tmp_path / "fit.png").read_bytes().startswith(b"\x89PNG")
    for result in results:
        scores = memory.score_pairs([row[:3] for row in RATINGS], Scoring(result.model))
        covered_pairs = [
            (score.score, row[3])
            for score, row in zip(scores, RATINGS, strict=True)
            if not score.reason
        ]
        assert result.coverage_all == len(covered_pairs) / len(RATINGS) <= 0.75
        assert result.rho_all == pytest.approx(spearmanr(covered_pairs).statistic)
        assert result.items == 32
        assert result.against == (None if result.model == "dd" else "dd")


def test_tuning_uses_only_development_verbs_in_any_row_order(memory, tmp_path):
    def evaluate_rows(rows):
        return memory.evaluate_fit(write_ratings(tmp_path / "r.csv", rows), ["dd"])[0]

    baseline = evaluate_rows(RATINGS)
    changed_count = 0
    shuffled = evaluate_rows(random.Random(0).sample(RATINGS, len(RATINGS)))
    assert vars(shuffled) == pytest.approx(vars(baseline))
    for verb in VERBS:
        perturbed = evaluate_rows(
            [(*row[:3], -row[3] if row[0] == verb else row[3]) for row in RATINGS]
        )
        changed_count += (perturbed.k, perturbed.alpha) != (baseline.k, baseline.alpha)
    assert 1 <= changed_count <= 2


@pytest.mark.parametrize("sign", [1, -1])
def test_best_correlates_with_ratings_derived_from_its_scores(memory, tmp_path, sign):
    items = list(product(VERBS, ["cop", "wolf", "king", "soldier", "thief"], ["A0", "A1"]))
    rows = []
    for item, score in zip(items, memory.score_pairs(items), strict=True):
        # Inverting the tanh gives the weighted sum of the features.
        rows.append([*item, sign * (4 + 3 * np.arctanh((score.score - 4) / 3))])
    (result,) = memory.evaluate_fit(write_ratings(tmp_path / "r.csv", rows), ["best"])
    assert result.coverage == result.coverage_all == 1
    assert [result.rho, result.rho_all, result.low, result.high] == pytest.approx([sign] * 4)
    # Refitting recovers the weights, with their sign, so it predicts unseen verbs either way.
    expected = {name: sign * weight for name, weight in MEMORY_CONFIG.feature_weights.items()}
    assert result.weights == pytest.approx(expected, abs=0.05)
    assert result.rho_cv > 0.99


def test_explicit_hyperparameters_are_not_tuned(memory, tmp_path):
    path = write_ratings(tmp_path / "r.csv")
    knnf, dd, best = memory.evaluate_fit(path, ["knnf", "dd", "best"], Scoring(k=4, alpha=2))
    assert [(result.k, result.alpha) for result in (knnf, dd, best)] == [
        (4, None),
        (4, 2),
        (None, None),
    ]
    assert dd.rho_cv == dd.rho_all


@pytest.mark.parametrize(("development", "item_count"), [(0, 48), (0.5, 24), (0.9, 8)])
def test_development_fraction_holds_out_whole_verbs(memory, tmp_path, development, item_count):
    path = write_ratings(tmp_path / "r.csv")
    (result,) = memory.evaluate_fit(path, ["dd"], development=development)
    assert result.items == item_count


def test_development_fraction_of_one_is_rejected(memory, tmp_path):
    with pytest.raises(UsageError, match="development must be at least 0 and below 1, got 1"):
        memory.evaluate_fit(write_ratings(tmp_path / "r.csv"), development=1)


def test_unknown_words_give_zero_coverage_and_no_correlation(memory, tmp_path):
    rows = [(verb, "zzz", "A0", rating) for rating, verb in enumerate(VERBS)]
    for result in memory.evaluate_fit(write_ratings(tmp_path / "r.csv", rows), ["best", "dd"]):
        assert (result.coverage_all, result.rho, result.rho_all, result.rho_cv) == (
            0,
            None,
            None,
            None,
        )


def test_cross_validation_excludes_scored_verb_from_training():
    verbs = np.arange(60) % 23
    predictions = statistics.cross_validate(
        lambda training_mask: np.where(np.isin(verbs, verbs[training_mask]), np.nan, 1), verbs
    )
    assert np.isfinite(predictions).all()


def test_q_and_chi_squared_match_published_values():
    q = statistics.compute_q_statistic(np.array([0.488, 0.218]), np.array([96, 91]))
    assert q == pytest.approx(4.398, abs=0.02)
    scores = [np.where(np.arange(100) < count, 1, np.nan) for count in (97, 56)]
    assert statistics.run_coverage_test(*scores)[0] == pytest.approx(44.5, abs=0.05)


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_cli_prints_published_tables(memory, framelex, tmp_path):
    path = write_ratings(tmp_path / "r.csv")
    output = framelex("evaluate", "fit", "--mcrae", path, "--pado", path, "--model", "dd").stdout
    assert output.index("Table 2") < output.index("0.488") < output.index("Table 3")
    assert "0.523" in output


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("kill", "cop", "A0", "high")], "line 2: the rating 'high'"),
        (RATINGS[:2], "needs 4 ratings"),
    ],
)
def test_invalid_ratings_raise_input_error(memory, tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        memory.evaluate_fit(write_ratings(tmp_path / "r.csv", rows))


@pytest.mark.parametrize(("name", "min_rho"), [("pado", 0.36), ("mcrae", 0.40)])
def test_best_correlates_with_human_ratings(real, shared_data, name, min_rho):
    path = shared_data / "ratings" / f"{name}.csv"
    (result,) = real.evaluate_fit(path, ["best"], Scoring(language_models=False))
    assert min(result.rho_all, result.rho_cv) >= min_rho
    assert result.coverage_all >= 0.96


def test_real_scores_rank_typical_roles_first(real):
    for verb, noun, role in [("arrested", "police", "A0"), ("ate", "sandwiches", "A1")]:
        assert max(real.score(verb, noun), key=lambda item: item.score).role == role
    poison = [item.role for item in real.score("kill", "poison", frame="Killing")]
    assert poison.index("Cause") < poison.index("Victim")
    lemmatized = real.score_pairs([("saw", "children", "A0"), ("taught", "mice", "A0")])
    assert [(score.verb_lemma, score.noun_lemma) for score in lemmatized] == [
        ("saw", "child"),
        ("teach", "mouse"),
    ]
    assert real.ambiguity("evidence", "found")[0].verb == "find"
    assert "knife" in [item.noun for item in real.fillers("cut", "instrument", limit=5)]
