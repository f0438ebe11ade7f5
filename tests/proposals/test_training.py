"""The stored form of a run, and the interfaces of the predictors and feature sources."""

import json
from dataclasses import dataclass

import numpy as np
import pytest
from scipy import sparse

import resource_db
from resource_db import Reporter, UsageError
from resource_db.db import importing
from resource_db.db.records import ResourceKind
from resource_db.db.resources import require_resource
from resource_db.proposals.data_loading import load_feature_sources, load_lexicon_data
from resource_db.proposals.monolingual import MonolingualPredictor
from resource_db.proposals.queries import read_boosters
from resource_db.proposals.ranker.config import RANKER_CONFIG
from resource_db.proposals.ranker.features.base import FeatureSource, TagSet
from resource_db.proposals.ranker.features.store import FEATURE_SOURCES, FeatureStore
from resource_db.proposals.ranker.model import Ranker
from resource_db.proposals.ranker.retrieval import retrieve_frames
from resource_db.proposals.records import RunMetadata
from resource_db.proposals.runs import find_stored_run, select_model_inputs
from resource_db.proposals.training_data import TrainingData
from resource_db.wordnet.synset_graph import SynsetGraph
from tests.samples.lexicon import import_sources, write_framenet


@pytest.fixture(scope="module")
def trained_model(tmp_path_factory):
    """Return a feature store of the made-up language, and the rows of its stored trees."""
    directory = tmp_path_factory.mktemp("trained_model")
    with resource_db.open(directory / "test.db", create=True) as db:
        db.import_framenet(write_framenet(directory / "release"))
        import_sources(db, directory)
        db.train()
        store = db._store
        release = require_resource(store, ResourceKind.FRAMENET)
        inputs = select_model_inputs(store, release)
        sources = load_feature_sources(store, Reporter(), inputs=inputs, encoder=None)
        data = TrainingData(**vars(load_lexicon_data(store, release)) | sources)
        feature_store = FeatureStore(data, SynsetGraph(data.wordnet), [])
        yield feature_store, read_boosters(store, find_stored_run(store, release))


def predict_probabilities(feature_store, stored_model):
    [ranking] = Ranker(feature_store, stored_model).rank_words(feature_store.words, Reporter())
    return ranking.probability.tolist()


def list_computed_features(ranker):
    return list(retrieve_frames(ranker.profiles, np.arange(3), RANKER_CONFIG.retrieval).features)


def test_stored_feature_names_are_the_computed_features(trained_model):
    feature_store, stored_model = trained_model
    names = json.loads(stored_model["feature_names"])
    assert names == list_computed_features(Ranker(feature_store))
    assert f"max_feature_idx={len(names) - 1}\n" in stored_model["fit"]


def test_trees_without_feature_names_load_in_declared_order(trained_model):
    feature_store, stored_model = trained_model
    expected = predict_probabilities(feature_store, stored_model)
    assert predict_probabilities(feature_store, {"fit": stored_model["fit"]}) == expected
    reversed_names = json.dumps(json.loads(stored_model["feature_names"])[::-1])
    reordered_model = stored_model | {"feature_names": reversed_names}
    assert predict_probabilities(feature_store, reordered_model) != expected


@dataclass(frozen=True)
class ConstantSource(FeatureSource):
    def build_tag_sets(self, inputs):
        return {"constant": TagSet(sparse.csr_array(np.ones((len(inputs.words), 1), np.float32)))}


def test_new_source_adds_features_and_invalidates_stored_trees(trained_model):
    original, stored_model = trained_model
    sources = (*FEATURE_SOURCES, ConstantSource())
    feature_store = FeatureStore(original.training_data, original.synsets, [], sources=sources)
    ranker = Ranker(feature_store)
    assert "constant share" in ranker.feature_names
    assert ranker.feature_names == list_computed_features(ranker)
    with pytest.raises(UsageError, match="constant density, constant share differ"):
        Ranker(feature_store, stored_model)


def test_training_precedes_the_import_lock_and_skips_unchanged_inputs(db, monkeypatch):
    calls = []

    def record_calls(owner, name):
        function = getattr(owner, name)

        def record_call(*arguments, **options):
            calls.append(name)
            return function(*arguments, **options)

        monkeypatch.setattr(owner, name, record_call)

    record_calls(MonolingualPredictor, "train_run")
    record_calls(importing, "begin_import")
    assert db.train().changed
    assert calls == ["train_run", "begin_import"]
    assert not db.train().changed
    assert calls.count("train_run") == 1


def test_config_is_stored_outside_the_checksum(db, monkeypatch):
    config = RunMetadata.from_resource(db.train().resource).config
    assert config["retrieval"]["shortlist_size"] == 30
    assert config["sources"]["WordNetSource"]["gloss_weight"] == 1.5
    monkeypatch.setattr(MonolingualPredictor, "get_config", lambda _: {})
    assert not db.train().changed
