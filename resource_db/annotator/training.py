"""Training and updating the model from annotated sentences. Nothing here reads a database."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch

from ..progress import Reporter
from ..text.words import Word
from .calibration import Calibration, fit_logistic, fit_softmax
from .config import NetworkConfig, TrainingConfig
from .gold_scoring import ScoredAnnotation, score_gold_sentences
from .inventory import Inventory, list_candidate_features
from .losses import label_candidates
from .model import AnnotatorModel, get_unit_key
from .network import AnnotatorNetwork, LabelSets
from .optimization import TensorStore, optimize_network
from .records import GoldSentence
from .sampling import plan_training, plan_update
from .text_vectors import encode_inventory, select_text_vectors

UPDATE_RATE_FACTOR = 0.3
"""An update's learning rates, relative to those of the first training."""


class TrainingData(NamedTuple):
    """`development` and `hidden_word_sentences` calibrate the probabilities.

    `hidden_words` occur as targets in neither `sentences` nor the frames' text vectors.
    """

    inventory: Inventory
    sentences: Sequence[GoldSentence]
    development: Sequence[GoldSentence]
    hidden_word_sentences: Sequence[GoldSentence]
    hidden_words: Collection[Word]


def select_device() -> Any:
    """Return a CUDA device if there is one, else the CPU. Apple's GPUs lack float64."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def create_model(
    tokenizer: Any,
    encoder: Any,
    data: TrainingData,
    config: NetworkConfig,
    checkpoint: TensorStore,
    reporter: Reporter,
) -> AnnotatorModel:
    """Return an untrained model, which takes ownership of `encoder`.

    `checkpoint` keeps the encoded definitions, which take minutes on a CPU.
    """
    encoder.to(select_device())
    vectors = encode_inventory(
        tokenizer, encoder, data.inventory, checkpoint.load(), data.hidden_words, reporter
    )
    checkpoint.save(vectors)
    # RoBERTa's first two position embeddings are reserved.
    max_length = getattr(encoder.config, "max_position_embeddings", config.window_size + 2) - 2
    config = replace(config, window_size=min(config.window_size, max_length))
    torch.manual_seed(0)
    network = AnnotatorNetwork(encoder, config, _collect_labels(data.sentences))
    return AnnotatorModel(network.to(select_device()), tokenizer, vectors, unit_counts={})


def train_model(
    model: AnnotatorModel,
    data: TrainingData,
    config: TrainingConfig,
    checkpoint: TensorStore,
    reporter: Reporter,
    new_indexes: Sequence[int] | None = None,
) -> int:
    """Train and calibrate `model` in place, and return the step count.

    With `new_indexes` into `data.sentences`, update a trained model with those sentences.
    """
    phases: Sequence[Sequence[int]]
    if new_indexes is None:
        phases = plan_training(data.sentences, config)
    else:
        phases = plan_update(data.sentences, new_indexes, config)
        config = replace(
            config,
            encoder_learning_rate=UPDATE_RATE_FACTOR * config.encoder_learning_rate,
            head_learning_rate=UPDATE_RATE_FACTOR * config.head_learning_rate,
        )
    _register_features(model, data)
    step_count = optimize_network(
        model.network, model.tokenizer, data.sentences, phases, config, checkpoint, reporter
    )
    # Weights are stored as float16, and the calibration must describe the stored model.
    for parameter in model.network.get_tuned_parameters().values():
        parameter.data.copy_(parameter.data.half())
    model.unit_counts = _count_unit_annotations(data.sentences)
    model.calibration = _fit_calibration(model, data, reporter)
    return step_count


def _collect_labels(sentences: Sequence[GoldSentence]) -> LabelSets:
    """Return the observed classes. The empty string stands for no label."""
    annotations = [annotation for sentence in sentences for annotation in sentence.annotations]
    elements = [element for annotation in annotations for element in annotation.elements]
    tags = {tag for sentence in sentences for _, _, tag in sentence.tags}
    phrase_types = {element.pt for element in elements} - {""}
    return LabelSets(
        tags=sorted(tags | {annotation.word.pos for annotation in annotations}),
        phrase_types=sorted(phrase_types) or [""],
        grammatical_functions=sorted(
            {element.gf for element in elements if element.pt or element.gf} or {""}
        ),
    )


def _register_features(model: AnnotatorModel, data: TrainingData) -> None:
    network, inventory = model.network, data.inventory
    candidates = (candidate for sentence in data.sentences for candidate in sentence.candidates)
    for embedding, feature_lists in [
        (network.frame_features, inventory.list_frame_features()),
        (network.element_features, inventory.list_element_features()),
        (network.candidate_features, map(list_candidate_features, candidates)),
    ]:
        embedding.add_features(feature for features in feature_lists for feature in features)
    network.set_inventory(inventory, select_text_vectors(inventory, model.text_vectors))


def _count_unit_annotations(sentences: Sequence[GoldSentence]) -> dict[str, list[int]]:
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for sentence in sentences:
        # The team's examples come from the text that it annotates, as the full texts do.
        column = 0 if sentence.document or sentence.is_team_example else 1
        for annotation in sentence.annotations:
            counts[get_unit_key(annotation.frame, annotation.word)][column] += 1
    return dict(counts)


def _fit_calibration(model: AnnotatorModel, data: TrainingData, reporter: Reporter) -> Calibration:
    defaults = Calibration()
    sentences = score_gold_sentences(model, data.development, reporter)
    annotations = [annotation for sentence in sentences for annotation in sentence.annotations]
    hidden_word_annotations = [
        annotation
        for sentence in score_gold_sentences(model, data.hidden_word_sentences, reporter)
        for annotation in sentence.annotations
    ]
    target_features = [np.empty((0, 1)), *(sentence.candidate_features for sentence in sentences)]
    is_target = [label for sentence in sentences for label in label_candidates(sentence.gold)]
    return Calibration(
        target=fit_logistic(np.concatenate(target_features), is_target, defaults.target),
        frame=_fit_frame_weights(model, annotations, defaults.frame),
        open_frame=_fit_open_frame_weights(model, hidden_word_annotations, defaults.open_frame),
        element=_fit_element_weights(annotations, defaults.element),
    )


def _fit_frame_weights(
    model: AnnotatorModel, annotations: list[ScoredAnnotation], defaults: Sequence[float]
) -> tuple[float, ...]:
    inventory = model.inventory
    blocks, labels = [], []
    for gold, logits, _ in annotations:
        frames = inventory.frames_by_word.get(gold.word, [])
        if inventory.frame_indexes[gold.frame] in frames:
            blocks.append(model.build_frame_features(gold.word, logits))
            labels.append(frames.index(inventory.frame_indexes[gold.frame]))
    features = np.zeros((len(blocks), max(map(len, blocks), default=0), len(defaults)))
    is_allowed = np.zeros(features.shape[:2], bool)
    for row, block in enumerate(blocks):
        features[row, : len(block)], is_allowed[row, : len(block)] = block, True
    return fit_softmax(features, is_allowed, np.array(labels), defaults)


def _fit_open_frame_weights(
    model: AnnotatorModel, annotations: list[ScoredAnnotation], defaults: Sequence[float]
) -> tuple[float, ...]:
    logits = np.array([annotation.frame_logits for annotation in annotations], np.float64)
    labels = [model.inventory.frame_indexes[annotation.gold.frame] for annotation in annotations]
    return fit_softmax(logits[..., None], np.ones(logits.shape, bool), np.array(labels), defaults)


def _fit_element_weights(
    annotations: list[ScoredAnnotation], defaults: Sequence[float]
) -> tuple[float, ...]:
    features, is_correct = [], []
    for gold, _, candidates in annotations:
        if gold.has_elements:
            expected = {(element.fe, element.start, element.stop) for element in gold.elements}
            features += [candidate.logits for candidate in candidates]
            is_correct += [(fe, start, stop) in expected for fe, start, stop, *_ in candidates]
    return fit_logistic(np.array(features).reshape(-1, 2), is_correct, defaults)
