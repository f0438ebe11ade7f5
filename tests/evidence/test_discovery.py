"""`suggest-frames`: grouping, naming, the `new-frame` command, and the evaluation."""

import shlex

import numpy as np
import pytest
from typer.testing import CliRunner

from resource_db import NotFoundError, UsageError
from resource_db.cli.root import app
from resource_db.evidence.discovery import evaluation
from resource_db.evidence.discovery.clustering import cluster_words
from resource_db.evidence.discovery.features import FeatureBlock, WordFeatures
from resource_db.evidence.discovery.naming import format_command, make_unique_identifier
from resource_db.evidence.discovery.parents import predict_parents
from resource_db.evidence.discovery.seeds import is_seed_word
from resource_db.text.words import Word, parse_word
from tests.samples.wordnet import SYNSETS, write_wordnet

GLOSS = "a smith's $ubstance `mined` from ore"
METALS = ["copper.n", "iron.n", "metal.n", "tin.n"]
FRAMELESS_SYNSETS = {
    "metal.n": ("metal", GLOSS, "~copper.n ~iron.n ~tin.n"),
    "copper.n": ("copper", "reddish element", "@metal.n"),
    "iron.n": ("iron", "magnetic element", "@metal.n"),
    "tin.n": ("tin", "silvery element", "@metal.n"),
    "sing.v": ("sing chant croon vocalize vocalise", "produce tones", ""),
}
SENTENCES = [
    "The smith melts the copper with some tin in his old forge.",
    "The gate of the castle was made of iron long ago.",
]


@pytest.fixture
def trained_db(db, tmp_path):
    db.import_wordnet(write_wordnet(tmp_path / "wn", SYNSETS | FRAMELESS_SYNSETS))
    db.train()
    return db


def find_group(suggestions, word):
    return next((suggestion for suggestion in suggestions if word in suggestion.words), None)


def test_suggested_command_defines_the_frame(trained_db, location):
    suggestions = trained_db.suggest_frames(max_probability=1)
    metal = find_group(suggestions, "iron.n")
    assert (metal.name, sorted(metal.words), metal.seeds[0]) == ("Metal", METALS, "metal.n")
    assert sorted(find_group(suggestions, "sing.v").words)[:3] == ["chant.v", "croon.v", "sing.v"]
    assert len(find_group(suggestions, "sing.v").words) == 4  # one spelling of `vocalize`
    assert find_group(suggestions, "slay.v").parent in ("Killing", "Transitive_action")
    assert find_group(suggestions, "kill.v") is None
    assert trained_db.suggest_frames(limit=1, max_probability=1) == suggestions[:1]
    assert trained_db.history() == []

    runner, prefix = CliRunner(), ["--db", location]
    arguments = ["suggest-frames", "--max-probability", "1"]
    assert f"  {metal.command}\n" in runner.invoke(app, prefix + arguments).stdout
    arguments = [*shlex.split(metal.command)[1:], "--curator", "first"]
    assert runner.invoke(app, prefix + arguments).exit_code == 0
    frame = trained_db.frame("Metal")
    assert frame.definition == "A smith's $ubstance `mined` from ore."
    assert sorted(unit.lu for unit in frame.lexical_units) == METALS
    assert find_group(trained_db.suggest_frames(max_probability=1), "iron.n") is None


def test_corpus_restricts_words_and_gives_sentences(trained_db, tmp_path):
    path = tmp_path / "forge.txt"
    path.write_text("\n".join(SENTENCES), encoding="utf-8")
    trained_db.import_corpus(path)
    [suggestion] = trained_db.suggest_frames("forge", max_probability=1)
    assert (sorted(suggestion.words), suggestion.count) == (["copper.n", "iron.n", "tin.n"], 3)
    assert sorted(suggestion.sentences) == sorted(SENTENCES)
    with pytest.raises(NotFoundError):
        trained_db.suggest_frames("smithy")


def test_word_with_probable_frame_is_grouped_only_after_rejection(trained_db):
    best, second = trained_db.assign("slay.v")[:2]
    threshold = (best.probability + second.probability) / 2
    words = ["slay.v", "assassinate.v", "slaying.n", "slayer.n", "killer.n"]
    assert find_group(trained_db.suggest_frames(max_probability=threshold), "slay.v") is None
    for word in words:
        trained_db.reject(best.frame, word, curator="first")
    assert find_group(trained_db.suggest_frames(max_probability=threshold), "slay.v")


def test_invalid_requests_are_refused(db):
    with pytest.raises(UsageError, match=r"max_probability .* got 1\.5"):
        db.suggest_frames(max_probability=1.5)
    with pytest.raises(NotFoundError, match="no model"):
        db.suggest_frames()


def test_evaluation_hides_frames(trained_db, monkeypatch):
    hidden_frames = {"Giving", "Arrest"}
    monkeypatch.setattr(evaluation, "compute_stable_hash", lambda name: name not in hidden_frames)
    singletons, _, model = trained_db.evaluate_frame_suggestions()
    assert (model.frames, model.words) == (2, 7)
    assert (singletons.precision, singletons.recall) == (1, pytest.approx(2 / 7))
    assert model.f1 > singletons.f1
    monkeypatch.setattr(evaluation, "compute_stable_hash", lambda name: 5)
    with pytest.raises(UsageError, match="has 0 words"):
        trained_db.evaluate_frame_suggestions()


def test_b_cubed_matches_hand_computation():
    score = evaluation.score_clusters("", [[0, 1, 2], [3]], [{"A"}, {"A"}, {"B"}, {"B"}])
    assert (score.precision, score.recall) == pytest.approx((2 / 3, 3 / 4))
    assert score.f1 == pytest.approx(12 / 17)


def test_clusters_merge_by_mean_similarity():
    similarities = np.array([[1, 0.8, 0], [0.8, 1, 0.4], [0, 0.4, 1]], np.float32)
    assert [cluster.rows for cluster in cluster_words(similarities, 0.3)] == [[0, 1], [2]]
    assert cluster_words(similarities, 0.1) == [([0, 1, 2], pytest.approx([0.4, 0.6, 0.2]))]


def test_parent_is_shared_by_the_nearest_frames():
    words = [Word(lemma, "v") for lemma in ("new", "unrelated", "kill", "arrest")]
    vectors = np.array([[1, 0], [0, 1], [1, 0], [1, 0]], np.float32)
    parents = predict_parents(
        WordFeatures(words, [FeatureBlock(vectors, weight=1)]),
        [[0], [1]],
        word_frames={words[2]: ["Killing"], words[3]: ["Arrest"]},
        frame_parents={"Killing": ["Action"], "Arrest": ["Action"]},
    )
    assert parents == ["Action", None]


@pytest.mark.parametrize(
    ("text", "expected_name"),
    [("café au-lait", "Cafe_au_lait"), ("killing", "Killing_3"), ("金属", "New_frame")],
)
def test_name_is_valid_and_unused(text, expected_name):
    assert make_unique_identifier(text, {"killing", "killing_2"}) == expected_name


def test_function_words_and_idioms_are_no_seeds():
    names = "tariff.n, trade gap.n, doesn't.v, go back to.v, in fact.adv, the city.n"
    words = [parse_word(name) for name in names.split(", ")]
    assert [word for word in words if is_seed_word(word, "en", None)] == words[:2]


def test_command_names_another_release():
    command = format_command("A", definition="B.", parent="C", seeds=["d e.v"], release_name="f")
    assert command == "framelex --use f new-frame A --parent C --seeds 'd e.v' --definition B."
