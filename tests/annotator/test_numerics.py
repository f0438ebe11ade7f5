"""The span model, windows, calibration, sampling and metrics, against direct computations."""

from collections import Counter
from copy import deepcopy
from itertools import combinations, pairwise
from math import exp, log
from types import SimpleNamespace

import numpy as np
import pytest

from resource_db.annotator.calibration import apply_logistic, fit_logistic
from resource_db.annotator.config import NetworkConfig, TrainingConfig
from resource_db.annotator.inventory import Inventory
from resource_db.annotator.records import (
    ElementDescription,
    FrameDescription,
    GoldAnnotation,
    GoldElement,
    GoldSentence,
)
from resource_db.annotator.windows import select_window, split_windows
from resource_db.text.words import Word


def test_span_model_equals_enumeration(torch):
    from resource_db.annotator.span_model import SpanModel

    logits = torch.randn(1, 2, 4, 4, generator=torch.Generator().manual_seed(0))
    spans = [(fe, first, last) for fe in range(2) for first in range(4) for last in range(first, 4)]
    spans.sort(key=lambda span: span[1:])
    weights = {
        subset: exp(sum(logits[0][span].item() for span in subset))
        for size in range(5)
        for subset in combinations(spans, size)
        if all(left[2] < right[1] for left, right in pairwise(subset))
    }
    total = sum(weights.values())
    model = SpanModel(logits)
    assert model.compute_log_partition().item() == pytest.approx(log(total))
    marginals = model.compute_marginals()[0]
    assert not marginals.tril(-1).any()
    for span in spans:
        expected = sum(weight for subset, weight in weights.items() if span in subset) / total
        assert marginals[span].item() == pytest.approx(expected, rel=1e-5)


def test_windows_cover_each_token_with_context(encoder):
    from transformers import AutoTokenizer

    text = " ".join(["wolf"] * 50)
    [windows] = split_windows(AutoTokenizer.from_pretrained(encoder), [text], window_size=18)
    assert {len(window.token_ids) for window in windows} == {18}
    for index in range(50):
        spans = ((5 * index, 5 * index + 4),)
        window = windows[select_window(windows, spans)]
        [token] = window.find_tokens(spans)
        assert window.get_offsets(token, token) == spans[0]
        assert min(token - 1, 16 - token) >= min(index, 49 - index, 4)


def test_logistic_calibration_recovers_temperature():
    generator = np.random.default_rng(0)
    logits = generator.normal(0, 4, (20_000, 1))
    is_positive = generator.random(20_000) < apply_logistic(logits, (0.5, -1.0))
    assert fit_logistic(logits, is_positive, (1.0, 0.0)) == pytest.approx((0.5, -1.0), abs=0.05)
    assert fit_logistic(logits[:0], [], (1.0, 0.0)) == (1.0, 0.0)


def test_plan_fits_budget_and_favours_rare_units(torch):
    from resource_db.annotator.sampling import estimate_cost, plan_training

    def build_sentence(lemma, **fields):
        return GoldSentence("x" * 45, (GoldAnnotation(((0, 1),), Word(lemma), "F"),), **fields)

    sentences = [build_sentence("team", is_team_example=True)]
    sentences += [build_sentence("text", document="D")] * 10 + [build_sentence("common")] * 1000
    sentences += [build_sentence(f"rare{index}") for index in range(1000)]
    config = TrainingConfig(total_cost=5000, epoch_count=6)
    planned = [sentences[index] for phase in plan_training(sentences, config) for index in phase]
    counts = Counter(sentence.annotations[0].word.lemma[:4] for sentence in planned)
    assert (counts["team"], counts["text"]) == (6, 60)
    assert counts["rare"] > 10 * counts["comm"] > 0
    cost = sum(estimate_cost(s, config) for s in planned if not s.is_team_example)
    assert 4950 < cost <= 5000


def test_tally_computes_weighted_f1_and_calibration_error(torch):
    from resource_db.annotator.metrics import Tally

    tally = Tally()
    tally.add_sets({"a", "b"}, {"a"})
    tally.add_sets({"c"}, {"c", "d", "e"}, weight=0.5)
    tally.outcomes += [(0.95, True), (0.95, False), (0.25, False), (1.0, True)]
    score = tally.summarize("test", "F1")
    assert (score.score, score.precision, score.recall, score.count) == (0.6, 0.6, 0.6, 4)
    assert score.calibration_error == pytest.approx((0.9 + 0.25) / 4)


@pytest.mark.parametrize("architecture", ["roberta", "mpnet", "distilbert"])
def test_other_architectures_train_and_restore(architecture, encoder, single_thread, notes):
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    from resource_db.annotator.serialization import export_arrays, restore_model
    from resource_db.annotator.training import TrainingData, create_model, train_model

    tokenizer = AutoTokenizer.from_pretrained(encoder)
    config = AutoConfig.for_model(
        architecture,
        vocab_size=len(tokenizer),
        hidden_size=8,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=16,
    )
    pretrained = AutoModel.from_config(config).eval()
    inventory = Inventory([FrameDescription("F", "", (ElementDescription("E", "Core", ""),), {})])
    annotation = GoldAnnotation(((5, 9),), Word("wolf"), "F", (GoldElement("E", 0, 4),))
    text = "wolf " * 30
    data = TrainingData(inventory, [GoldSentence(text, (annotation,))], [], [], ())
    checkpoint = SimpleNamespace(load=dict, save=lambda tensors: None)
    model = create_model(tokenizer, deepcopy(pretrained), data, NetworkConfig(), checkpoint, notes)
    initial_states = model.encode_sentences([text]).states
    train_model(model, data, TrainingConfig(epoch_count=2), checkpoint, notes)
    restored = restore_model(export_arrays(model), tokenizer, pretrained, inventory, notes)
    assert restored.encode_sentences([text]).states.equal(model.encode_sentences([text]).states)
    assert not restored.encode_sentences([text]).states.equal(initial_states)
