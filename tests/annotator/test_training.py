"""Training, storing, resuming and updating the annotator."""

import re
from contextlib import closing

import numpy as np
import pytest

import resource_db
from resource_db import NotFoundError, UsageError
from resource_db.annotator import runs
from resource_db.annotator.records import TargetQuery
from resource_db.db.arrays import read_arrays
from resource_db.db.engine import Store
from resource_db.db.resources import get_resource
from tests.samples.annotator import DEVELOPMENT_DOCUMENT, TEST_DOCUMENT

SENTENCE = "The hunter killed a wolf."


def read_run_arrays(location):
    with closing(Store(location)) as store:
        return read_arrays(store, get_resource(store, "framenet-annotator"))


def list_element_texts(annotation):
    return [(element.fe, element.text) for element in annotation.elements]


def test_scores_on_test_documents(trained):
    scores = {score.measure: score for score in trained.evaluate_annotator()}
    assert {score.split for score in scores.values()} == {"test"}
    assert scores["frame, accuracy given the span"].count == 24
    assert scores["FE spans, exact F1"].count == 48
    assert len(scores) == 9
    assert all(score.score > 0.9 for score in scores.values()), scores
    assert trained.evaluate_annotator(development=True)[0].count == 20


def test_no_held_out_sentence_reaches_training(
    empty_db, annotated_release, encoder, tiny_training, monkeypatch
):
    from lxml import etree

    from resource_db.annotator import optimization

    def normalize_text(text):
        return re.sub(r"\W", "", text.lower())

    def read_texts(paths):
        nodes = (node for path in paths for node in etree.parse(path).iter("{*}text"))
        return {normalize_text(node.text) for node in nodes}

    trained_texts, compute_loss = set(), optimization.compute_loss

    def record_batch(network, batch, *arguments):
        trained_texts.update(normalize_text(sentence.text) for sentence, _ in batch)
        return compute_loss(network, batch, *arguments)

    held_out_texts = read_texts(
        annotated_release / "fulltext" / f"{name}.xml"
        for name in (TEST_DOCUMENT, DEVELOPMENT_DOCUMENT)
    )
    exemplar_texts = read_texts((annotated_release / "lu").iterdir())
    assert held_out_texts < exemplar_texts
    monkeypatch.setattr(optimization, "compute_loss", record_batch)
    empty_db.import_framenet(annotated_release)
    [repeat] = empty_db.sql(
        "SELECT sentence FROM annotations WHERE frame = 'Arrest' AND sentence LIKE '% arrested a %'"
        " ORDER BY annotation_id DESC LIMIT 1"
    ).rows
    empty_db.accept("Arrest", "arrest.v", examples=repeat[0].replace("arrested", "*arrested*"))
    empty_db.train_annotator(encoder, budget=0.1)
    assert trained_texts == exemplar_texts - held_out_texts
    # The run is also readable on this engine.
    assert empty_db.load_annotator().frame_names == ["Arrest", "Giving", "Killing", "Process_stop"]


def test_interrupted_training_resumes_to_identical_weights(
    sqlite_location, annotated_release, encoder, trained_path, tiny_training, monkeypatch, tmp_path
):
    from resource_db.annotator import optimization

    class InterruptingReporter(resource_db.Reporter):
        def __init__(self):
            self.first_steps = []

        def track(self, steps, task, total=None):
            if task != "Training the annotator":
                return steps
            self.first_steps.append(steps[0])
            return steps if steps[0] else self.interrupt(steps)

        def interrupt(self, steps):
            yield from steps[:29]
            with monkeypatch.context() as patch:
                patch.setattr(optimization, "CHECKPOINT_INTERVAL_SECONDS", 0)
                yield steps[29]
            yield steps[30]
            raise KeyboardInterrupt

    reporter = InterruptingReporter()
    with resource_db.open(sqlite_location, create=True, report=reporter) as db:
        db.import_framenet(annotated_release)
        with pytest.raises(KeyboardInterrupt):
            db.train_annotator(encoder)
        with pytest.raises(NotFoundError, match="no annotator"):
            db.annotate(SENTENCE)
        db.train_annotator(encoder)
    assert reporter.first_steps == [0, 30]
    actual, expected = read_run_arrays(sqlite_location), read_run_arrays(trained_path)
    assert actual.keys() == expected.keys()
    assert all(np.array_equal(actual[name], expected[name]) for name in expected)
    assert not list((tmp_path / "cache").iterdir())


def test_damaged_checkpoint_is_ignored(tiny_training, torch, notes):
    from resource_db.annotator.checkpoints import CheckpointFile

    checkpoint = CheckpointFile("abc", notes)
    checkpoint.save({"next_step": torch.tensor(3)})
    assert checkpoint.load() == {"next_step": 3}
    checkpoint.path.write_bytes(checkpoint.path.read_bytes()[:-2])
    assert checkpoint.load() == {}


def test_training_without_new_examples_changes_nothing(trained):
    assert not trained.train_annotator().changed
    assert not trained.train_annotator(from_scratch=True).changed


def test_team_frame_is_annotated_before_and_after_an_update(trained, notes):
    sentence = "The doctor sold a hen."
    assert "Selling" not in [annotation.frame for annotation in trained.annotate(sentence)]
    trained.define_frame("Selling", "A Seller parts with Goods.", ["Seller", "Goods"], "Giving")
    trained.accept("Selling", "sell.v")
    [annotation] = trained.load_annotator().annotate_targets([TargetQuery(sentence, ((11, 15),))])
    assert (annotation.frame, annotation.lemma, annotation.is_lu) == ("Selling", "sell", True)

    examples = [
        f"[The {seller}]Seller *sold* [a {goods}]Goods."
        for seller in ("hunter", "banker", "farmer")
        for goods in ("wolf", "fox", "plan")
    ]
    trained.accept("Selling", "sell.v", examples=examples)
    trained.load_annotator()
    assert "has not learnt 9 of the team's examples" in notes.messages[-1]
    run = trained.train_annotator().resource
    assert "Updating the annotator with 9 new examples." in notes.messages
    assert run.details["examples"] == 9
    [annotation] = trained.load_annotator().annotate_targets([TargetQuery(sentence, ((11, 15),))])
    assert list_element_texts(annotation) == [("Seller", "The doctor"), ("Goods", "a hen")]
    assert all(score.score > 0.85 for score in trained.evaluate_annotator())
    assert not trained.train_annotator().changed


def test_decision_takes_effect_without_reloading_weights(trained, monkeypatch):
    previous = trained.load_annotator()
    assert trained.load_annotator() is previous
    monkeypatch.delattr(runs, "load_model")
    trained.retract("Killing", "kill.v")
    query = TargetQuery(SENTENCE, ((11, 17),))
    assert next(trained.load_annotator().annotate_targets([query])).frame == "Process_stop"
    assert next(previous.annotate_targets([query])).frame == "Killing"


def test_lexicon_without_full_texts_takes_matches_as_targets(
    sqlite_location, release, encoder, tiny_training
):
    (release / "fulltext" / "Tales__tale.xml").unlink()
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_framenet(release)
        db.train_annotator(encoder)
        annotations = db.annotate("A banker donated money and gave it up.")
        assert [a.lemma for a in annotations if a.is_lu] == ["donate", "give up"]
        with pytest.raises(UsageError, match="No sentence was held out"):
            db.evaluate_annotator()


def test_training_errors(sqlite_location, release, encoder, monkeypatch):
    for path in [*(release / "fulltext").iterdir(), *(release / "lu").iterdir()]:
        path.unlink()
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_framenet(release)
        with pytest.raises(UsageError, match="no annotated sentence"):
            db.train_annotator(encoder)
        with pytest.raises(UsageError, match="budget must be a positive number, got 0"):
            db.train_annotator(encoder, budget=0)
        monkeypatch.setattr(runs, "find_spec", lambda name: None)
        for call in (db.train_annotator, db.evaluate_annotator, lambda: db.annotate(SENTENCE)):
            with pytest.raises(UsageError, match=r"needs the extra `full`.*pip install"):
                call()


@pytest.mark.parametrize("has_annotations", [True, False])
def test_full_quickstart_trains_the_annotator(
    sqlite_location, release, encoder, tiny_training, monkeypatch, tmp_path, notes, has_annotations
):
    from resource_db.annotator import pipeline
    from resource_db.bootstrap import steps

    for name in ("set_up_spaces", "set_up_roles", "set_up_proposals"):
        monkeypatch.setattr(steps, name, lambda *_: None)
    monkeypatch.setattr(pipeline, "DEFAULT_ENCODER", encoder)
    (tmp_path / "corpora").mkdir()
    if not has_annotations:
        for path in [*(release / "fulltext").iterdir(), *(release / "lu").iterdir()]:
            path.unlink()
    with resource_db.open(sqlite_location, create=True, report=notes) as db:
        db.quickstart(data=tmp_path, framenet=release)
        assert [resource.kind for resource in db.info()] == ["framenet"]
        db.quickstart(full=True, data=tmp_path)
        assert ("annotator" in [resource.kind for resource in db.info()]) == has_annotations
    assert ("no annotated sentence" in notes.messages[-1]) != has_annotations
