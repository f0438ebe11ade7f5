"""`evaluate induction`, on a made-up language that is large enough to grow trees from."""

from statistics import fmean

import pytest

import resource_db
from resource_db import UsageError
from resource_db.bootstrap import steps
from resource_db.ml.hashing import compute_stable_hash
from resource_db.proposals.evaluation import experiment, metrics, splits
from resource_db.proposals.ranker import vocabulary
from resource_db.proposals.records import RunMetadata
from resource_db.proposals.training_data import TrainingData
from resource_db.text.words import Word
from tests.conftest import CommandRunner
from tests.samples.lexicon import FIELDS, UNITS, UNITS_PER_FIELD, import_sources, write_framenet

HELD_OUT_WORDS = {
    word for words in UNITS.values() for word in words if compute_stable_hash(f"{word}.v") % 10 == 0
}
TRAINING_UNITS = {
    frame: [word for word in words if word not in HELD_OUT_WORDS] for frame, words in UNITS.items()
}


def create_database(directory, units, secret=()):
    db = resource_db.open(directory / "test.db", create=True)
    db.import_framenet(write_framenet(directory / "release", units, secret))
    import_sources(db, directory)
    return db


@pytest.fixture(scope="module")
def full_db(tmp_path_factory):
    with create_database(tmp_path_factory.mktemp("full_db"), UNITS, HELD_OUT_WORDS) as db:
        yield db


@pytest.fixture(scope="module")
def reduced_db(tmp_path_factory):
    """Trained on a FrameNet whose files never had the hidden words."""
    with create_database(tmp_path_factory.mktemp("reduced_db"), TRAINING_UNITS) as db:
        db.train()
        yield db


def test_held_out_words_do_not_leak_into_training(full_db, reduced_db, monkeypatch):
    calls = []
    fit_and_rank = experiment.fit_and_rank

    def record_call(data, *arguments):
        calls.append((data, *fit_and_rank(data, *arguments)))
        return calls[-1][1:]

    monkeypatch.setattr(experiment, "fit_and_rank", record_call)
    full_db.evaluate_induction()
    [(data, trees, predictions)] = calls
    lexicon_text = repr((data.frames, data.units, data.relations))
    assert len(HELD_OUT_WORDS) > 20
    assert [word for word in (*HELD_OUT_WORDS, "secret") if word in lexicon_text] == []
    assert "Tree=" in trees["fit"]
    assert dict(reduced_db.sql("SELECT name, trees FROM booster").rows) == trees
    stored = [
        (candidate.frame, candidate.word, candidate.probability)
        for candidate in reduced_db.propose()
    ]
    assert [
        (candidate.frame, str(candidate.word), candidate.probability)
        for candidate in predictions.rank_candidates()
    ] == stored


def test_resources_derived_from_framenet_sentences_are_not_inputs(tmp_path, notes):
    with create_database(tmp_path, UNITS) as db:
        steps.set_up_spaces(db._store, notes, tmp_path, False)
        assert "framenet-text" in [resource.name for resource in db.info()]
        inputs = RunMetadata.from_resource(db.train().resource).input_checksums
    assert list(inputs) == ["release", "wordnet", "thesaurus", "vectors"]


def test_scores_match_assign_and_propose(full_db, reduced_db):
    score = full_db.evaluate_induction().scores[0]
    gold = {
        (frame, word) for frame, words in UNITS.items() for word in words if word in HELD_OUT_WORDS
    }
    top_frames = reduced_db.assign([f"{word}.v" for word in HELD_OUT_WORDS], 1)
    proposed = {(candidate.frame, candidate.lemma) for candidate in reduced_db.propose(limit=20)}
    assert (score.words, score.units) == (len(HELD_OUT_WORDS), len(gold))
    assert (
        score.first
        == fmean((candidate.frame, candidate.lemma) in gold for candidate in top_frames)
        > 0.8
    )
    assert score.found == fmean(unit in proposed for unit in gold) > 0.8


def test_on_demand_prediction_matches_stored_prediction(reduced_db, tmp_path, monkeypatch):
    monkeypatch.setattr(vocabulary, "MAX_VOCABULARY_SIZE", 0)
    query_words = [f"{word}.v" for word in sorted(HELD_OUT_WORDS)]
    with create_database(tmp_path, TRAINING_UNITS) as db:
        db.train()
        assert db.propose(new_only=True) == []
        on_demand = db.assign(query_words, 1)
        stored = reduced_db.assign(query_words, 1)
    assert [candidate.frame for candidate in on_demand] == [candidate.frame for candidate in stored]
    assert [candidate.probability for candidate in on_demand] == pytest.approx(
        [candidate.probability for candidate in stored], abs=2e-3
    )


def test_all_protocols_run_with_ablations_and_plot(full_db, tmp_path):
    with pytest.raises(UsageError, match="earlier release"):
        full_db.evaluate_induction("next-release")
    older = {frame.replace("Field_00", "Old_name"): words[:-3] for frame, words in UNITS.items()}
    full_db.import_framenet(write_framenet(tmp_path / "older", older))
    result = full_db.evaluate_induction("all", tenth=1, ablation=True, plot=tmp_path / "plot.svg")
    scores = {(score.protocol, score.model): score for score in result.scores if score.pos == "all"}
    added = scores["next-release", "framelex"]
    assert (added.words, added.units) == (2 * len(UNITS), 3 * len(UNITS))
    assert scores["no-frame", "framelex"].no_frame > scores["held-out", "framelex"].no_frame
    errors = {
        model: score.calibration_error
        for (protocol, model), score in scores.items()
        if protocol == "held-out"
    }
    assert errors["without wordnet"] > 2 * errors["framelex"]
    assert "without thesaurus" in errors
    assert "without classes" not in errors
    assert scores["held-out", "centroid"].first > 0.3
    assert scores["seeds", "framelex"].found > 0.5
    assert scores["new-senses", "framelex"].words
    assert scores["review", "lists that learn"].found > 0.5
    assert "next-release" in (tmp_path / "plot.svg").read_text()


def test_unlisted_words_of_a_field_rank_first_in_its_frame(reduced_db):
    for frame, words in FIELDS.items():
        assert set(words[UNITS_PER_FIELD:]) <= {
            candidate.lemma for candidate in reduced_db.propose(frame, 15)
        }


def test_metrics_include_words_without_predictions():
    top, second, unsure, missing = (Word(lemma, "v") for lemma in "abcd")
    split = splits.EvaluationSplit(
        TrainingData([], []),
        {word: {"F"} for word in (top, second, unsure, missing)},
        [("F", top), ("F", second)],
    )
    frames = {top: ["F"], second: ["G", "F"], unsure: ["F"]}
    confidence = {top: 0.95, second: 0.95, unsure: 0.5}
    predictions = metrics.SplitPredictions(frames, {"F": [unsure] * 19 + [top, second]}, confidence)
    score = next(
        metrics.compute_induction_scores(split, predictions, protocol="held-out", model="")
    )
    assert (score.first, score.within_10, score.no_frame, score.found) == (0.5, 0.75, 0.25, 0.5)
    assert score.calibration_error == pytest.approx((2 * 0.45 + 0.5) / 4)


def test_evaluate_induction_command(full_db):
    framelex = CommandRunner(full_db.name)
    assert "within_10" in framelex("evaluate", "induction", "--protocol", "new-senses").stdout
    assert "no protocol 'heldin'" in framelex.error("evaluate", "induction", "--protocol", "heldin")
