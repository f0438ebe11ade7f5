import json
import shutil
import sys
from contextlib import closing
from hashlib import sha256
from importlib.util import find_spec

import pytest

import resource_db
from resource_db import FetchError, Reporter, Scoring, UsageError
from resource_db.db.engine import Store
from resource_db.db.importing import import_resource
from resource_db.db.records import ResourceSpec
from resource_db.ml import language_models
from resource_db.ml.model_loader import ModelReference
from resource_db.roles.scorers import language_model, prompts
from tests.conftest import CommandRunner, skip_or_fail

WORDS = "</s> ? yes no the they he a was by cop cops thief thieves arrest arrested often are"


@pytest.fixture(scope="module", autouse=True)
def require_extras():
    if not all(map(find_spec, ["torch", "transformers", "lemminflect"])):
        skip_or_fail("the extra `full`")


@pytest.fixture(scope="module")
def tiny_models(tmp_path_factory):
    """The directories of a predictor and a judge with random weights."""
    import tokenizers
    import transformers

    vocabulary = {word: index for index, word in enumerate(WORDS.split())}
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "?"))
    words.normalizer = tokenizers.normalizers.Lowercase()
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    transformers.set_seed(0)
    dimensions = {
        "vocab_size": len(vocabulary),
        "hidden_size": 16,
        "num_attention_heads": 2,
        "num_hidden_layers": 2,
    }
    models = (
        transformers.LlamaForCausalLM(
            transformers.LlamaConfig(**dimensions, intermediate_size=16, initializer_range=0.3)
        ),
        transformers.T5ForConditionalGeneration(
            transformers.T5Config(**dimensions, d_ff=16, decoder_start_token_id=0)
        ),
    )
    directories = [str(tmp_path_factory.mktemp("model")) for _ in models]
    for model, directory in zip(models, directories, strict=True):
        model.save_pretrained(directory)
        transformers.TokenizersBackend(tokenizer_object=words, eos_token="</s>").save_pretrained(
            directory
        )
    return directories


def test_prefix_trie_matches_separate_forward_passes(tiny_models, monkeypatch):
    import torch

    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)  # so that it computes in float32
    monkeypatch.setattr(language_models, "MAX_TRIE_NODES", 9)
    predictor = language_models.CausalLanguageModel(ModelReference(tiny_models[0]))
    texts = [
        text
        for noun in ("cop", "thief")
        for role in ("A0", "A1")
        for text in prompts.format_sentences("arrest", noun, role)
    ]
    expected = []
    for text in texts:
        prefix, continuation = predictor._tokenizer(list(text))["input_ids"]
        logits = (
            predictor._model(torch.tensor([[0, *prefix, *continuation]])).logits[0].log_softmax(-1)
        )
        expected.append(
            sum(
                float(logits[index, token]) for index, token in enumerate(continuation, len(prefix))
            )
        )
    assert predictor.compute_log_probabilities(texts, Reporter()) == pytest.approx(
        expected, abs=1e-4
    )


def test_prompts_inflect_verbs_and_nouns():
    assert ("It was given up by", " an heir") in prompts.format_sentences("give up", "heir", "A0")
    assert ("Police men are often", " eaten") in prompts.format_sentences("eat", "police man", "A1")
    assert prompts.format_question("hide", "{key}", "A1").endswith("They hid the {key}.")


def test_judgements_are_cached_and_missing_torch_is_reported(
    memory, location, tiny_models, monkeypatch
):
    memory_scores = memory.score("arrest", "cop")
    assert memory.import_language_models(*tiny_models).changed
    assert not memory.import_language_models(*tiny_models).changed
    model_scores = memory.score("arrest", "cop")
    assert model_scores[0].used.startswith(f"{memory_scores[0].used}, model")
    assert model_scores[0].score != memory_scores[0].score
    assert memory.score("arrest", "blorf")[0].score is None
    monkeypatch.setitem(sys.modules, "torch", None)
    with resource_db.open(location) as reopened:
        assert reopened.score("arrested", "cops", "agent")[0].score == model_scores[0].score
        with pytest.raises(UsageError, match="--no-language-models"):
            reopened.score("arrest", "thief")
        assert (
            reopened.score("arrest", "cop", scoring=Scoring(language_models=False)) == memory_scores
        )
        reopened.remove("language-models")
        assert reopened.score("arrest", "cop") == memory_scores


def test_invalid_model_directory_raises_fetch_error(memory, tiny_models, tmp_path):
    initial_resources = memory.info()
    truncated = shutil.copytree(tiny_models[0], tmp_path / "cut")
    (truncated / "model.safetensors").write_bytes(b"half a download")
    for directory in tmp_path, truncated:
        with pytest.raises(FetchError, match=f"Cannot load the language model '{directory}'"):
            memory.import_language_models(str(directory), tiny_models[1])
    assert memory.info() == initial_resources


def test_judgements_are_keyed_by_revision(memory, location, tiny_models, tmp_path):
    directory = shutil.copytree(tiny_models[0], tmp_path / "predictor")
    memory.import_language_models(str(directory), tiny_models[1])
    expected = memory.score("arrest", "cop")
    with (directory / "config.json").open("a") as config:
        config.write("\n")
    with resource_db.open(location) as db:
        assert db.score("arrest", "cop") == expected
        with pytest.raises(FetchError, match="files have changed"):
            db.score("arrest", "thief")
        assert db.import_language_models(str(directory), tiny_models[1]).changed
        assert db.sql("SELECT count(*) FROM judgement").rows == [(0,)]


def test_judgements_stored_without_revisions_are_kept(memory, location, monkeypatch):
    names = {"predictor": language_model.DEFAULT_PREDICTOR, "judge": language_model.DEFAULT_JUDGE}
    released_inputs = json.dumps((names, prompts.PROMPT_TEMPLATES, prompts.QUESTION_TEMPLATE))
    checksum = sha256(released_inputs.encode()).hexdigest()
    spec = ResourceSpec("language-models", "language-models", "en", checksum, details=names)
    with closing(Store(location)) as store:
        import_resource(store, Reporter(), spec, lambda *_: None)
    monkeypatch.setattr(language_model, "_compute_judgements", lambda *_, **__: {})
    assert not memory.import_language_models().changed


def test_real_models_prefer_typical_fillers(real_location, tmp_path):
    with resource_db.open(shutil.copy(real_location, tmp_path / "copy.db")) as db:
        db.import_language_models()
        for verb, role, typical, atypical in [
            ("bake", "agent", "chef", "cake"),
            ("bake", "patient", "cake", "chef"),
            ("tell", "recipient", "child", "truth"),
            ("lend", "recipient", "friend", "cloud"),
            ("sweep", "instrument", "broom", "fork"),
            ("skate", "location", "rink", "oven"),
        ]:
            high, low = db.score_pairs([(verb, typical, role), (verb, atypical, role)])
            assert high.score > max(4.5, low.score + 1.5), (high, low)
        assert db.ambiguity("cop", "arrested")[0].preference > 0.55
        assert db.ambiguity("thief", "arrested")[1].preference > 0.55
    stderr = CommandRunner(tmp_path / "copy.db")("score", "tickle", "yak", "--role", "agent").stderr
    assert stderr.splitlines()[-1].startswith("From 1 (implausible)")
    shutil.rmtree(tmp_path)
