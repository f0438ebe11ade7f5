"""Encoders with random weights, in a directory or in a Hugging Face cache of the test's own."""

import json
import shutil
import socket
import sys
from importlib.util import find_spec

import numpy as np
import pytest

import resource_db
from resource_db import FetchError, Reporter, UsageError
from resource_db import datasets as fetching
from resource_db.ml import lightgbm_loader
from resource_db.ml import sentence_encoder as encoding
from tests.conftest import skip_or_fail

VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "cat", "dog", "bites"]
TEXTS = ["dog bites cat", "cat"]


@pytest.fixture(scope="module")
def saved_encoder(tmp_path_factory):
    if not all(map(find_spec, ["torch", "transformers"])):
        skip_or_fail("the extra `full`")
    import transformers

    transformers.set_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(VOCABULARY),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=8,
    )
    model = transformers.BertModel(config).eval()
    tokenizer = transformers.BertTokenizer({word: index for index, word in enumerate(VOCABULARY)})
    directory = tmp_path_factory.mktemp("encoder")
    model.save_pretrained(directory)
    tokenizer.save_pretrained(directory)
    inputs = [tokenizer(text, return_tensors="pt") for text in TEXTS]
    return directory, [model(**batch).last_hidden_state[0].detach().numpy() for batch in inputs]


@pytest.fixture
def connections(tmp_path, monkeypatch):
    """Use empty caches, and record each attempt to reach the network, which fails."""
    from huggingface_hub import constants

    attempts = []

    def refuse_connection(*arguments, **_):
        attempts.append(arguments)
        raise AssertionError("The network was used.")

    monkeypatch.setattr(socket, "getaddrinfo", refuse_connection)
    monkeypatch.setattr(socket.socket, "connect", refuse_connection)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(encoding, "get_cache_directory", lambda: tmp_path / "cache")
    return attempts


def copy_encoder(source, directory, pooling_config):
    shutil.copytree(source, directory)
    module = {"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}
    (directory / "modules.json").write_text(json.dumps([module]))
    (directory / "1_Pooling").mkdir()
    (directory / "1_Pooling" / "config.json").write_text(json.dumps(pooling_config))
    return str(directory)


def assert_vectors(encoder, expected):
    expected = np.array(expected) / np.linalg.norm(expected, axis=1, keepdims=True)
    assert encoding.encode_texts(encoder, TEXTS, Reporter()) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("config", "pool"),
    [
        ({"pooling_mode_cls_token": True}, lambda states: states[0]),
        ({"pooling_mode_max_tokens": True}, lambda states: states.max(axis=0)),
        ({"pooling_mode": "lasttoken"}, lambda states: states[-1]),
    ],
)
def test_pooling_follows_the_configuration(saved_encoder, connections, tmp_path, config, pool):
    source, text_states = saved_encoder
    directory = copy_encoder(source, tmp_path / "encoder", config)
    assert_vectors(encoding.pin_encoder(directory), [pool(states) for states in text_states])
    # As a run without a revision names it.
    assert_vectors(directory, [states.mean(axis=0) for states in text_states])


def test_cached_revisions_load_offline_and_share_no_vectors(saved_encoder, connections, tmp_path):
    source, text_states = saved_encoder
    repository = tmp_path / "hub" / "models--test--encoder"
    (repository / "refs").mkdir(parents=True)
    references = {}
    for revision, mode, token_index in ("a" * 40, "cls", 0), ("b" * 40, "lasttoken", -1):
        copy_encoder(source, repository / "snapshots" / revision, {"pooling_mode": mode})
        (repository / "refs" / "main").write_text(revision)
        references[encoding.pin_encoder("test/encoder")] = token_index
    assert list(references) == [f"test/encoder@{letter * 40}" for letter in "ab"]
    for reference, token_index in references.items():
        assert_vectors(reference, [states[token_index] for states in text_states])
    assert connections == []


def test_missing_tokenizer_is_an_error(saved_encoder, connections, tmp_path):
    ignored = shutil.ignore_patterns("tokenizer*", "vocab*")
    directory = shutil.copytree(saved_encoder[0], tmp_path / "encoder", ignore=ignored)
    with pytest.raises(FetchError, match="Cannot load the encoder"):
        encoding.encode_texts(encoding.pin_encoder(str(directory)), TEXTS, Reporter())


@pytest.mark.parametrize(("platform", "remedy"), [("linux", "libgomp1"), ("darwin", "libomp")])
def test_quickstart_names_missing_openmp_before_fetching(
    sqlite_location, monkeypatch, platform, remedy
):
    def fail_import(_):
        monkeypatch.setattr(sys, "platform", platform)
        raise OSError("cannot open shared object file")

    monkeypatch.setattr(fetching, "fetch_dataset", lambda *_: pytest.fail("The download started."))
    monkeypatch.setattr(lightgbm_loader, "import_module", fail_import)
    with (
        resource_db.open(sqlite_location, create=True) as db,
        pytest.raises(UsageError, match=f"OpenMP.*install {remedy}"),
    ):
        db.quickstart()
