"""The training objective for one batch of sentences."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .batches import LocatedTarget, build_element_batch, pool_targets
from .config import TrainingConfig
from .network import MASKED_LOGIT, AnnotatorNetwork
from .records import GoldAnnotation, GoldSentence, Spans, TargetCandidate
from .span_model import SpanModel
from .windows import Window, select_window

IGNORED_LABEL = -100


class TokenizedSentence(NamedTuple):
    sentence: GoldSentence
    windows: list[Window]


class _LocatedLabels(NamedTuple):
    """A batch's supervision, each item with its location in the state matrix."""

    annotations: list[tuple[LocatedTarget, GoldAnnotation]]
    candidates: list[tuple[LocatedTarget, TargetCandidate, bool]]
    tags: list[tuple[LocatedTarget, str]]


def compute_loss(
    network: AnnotatorNetwork,
    batch: Sequence[TokenizedSentence],
    config: TrainingConfig,
    mask_token_id: int | None,
    generator: random.Random,
) -> Tensor:
    """Return the weighted sum of all heads' negative log-likelihoods on `batch`."""
    token_ids = []
    for sentence, windows in batch:
        # Hiding an exemplar's target trains the use of context, on which unseen words depend.
        is_masked = not sentence.document and generator.random() < config.target_mask_probability
        for window in windows:
            token_ids.append(list(window.token_ids))
            if is_masked and mask_token_id is not None:
                for token in window.find_tokens(sentence.annotations[0].spans):
                    token_ids[-1][token] = mask_token_id
    padded_states = network.encode_windows(token_ids)
    states = padded_states.flatten(0, 1)
    labels = _locate_labels(batch, padded_length=padded_states.shape[1])
    loss = 0 * states[0, 0]
    if labels.annotations:
        loss = loss + _compute_frame_loss(network, states, labels, config)
    if any(annotation.has_elements for _, annotation in labels.annotations):
        loss = loss + _compute_element_loss(network, states, labels, config)
    if labels.candidates:
        loss = loss + config.target_loss_weight * _compute_target_loss(network, states, labels)
    if labels.tags:
        loss = loss + config.tag_loss_weight * _compute_tag_loss(network, states, labels)
    return loss


def label_candidates(sentence: GoldSentence) -> list[bool]:
    """Return whether each of `sentence.candidates` is annotated."""
    targets = {(annotation.spans, annotation.word) for annotation in sentence.annotations}
    return [candidate in targets for candidate in sentence.candidates]


def _locate_labels(batch: Sequence[TokenizedSentence], padded_length: int) -> _LocatedLabels:
    labels = _LocatedLabels([], [], [])

    def locate(windows: list[Window], first_row: int, spans: Spans) -> LocatedTarget:
        index = select_window(windows, spans)
        offset = (first_row + index) * padded_length
        return LocatedTarget(windows[index], offset, windows[index].find_tokens(spans))

    first_row = 0
    for sentence, windows in batch:
        tags: dict[Spans, str] = {((start, stop),): tag for start, stop, tag in sentence.tags}
        for annotation in sentence.annotations:
            if (target := locate(windows, first_row, annotation.spans)).tokens:
                labels.annotations.append((target, annotation))
                tags[annotation.spans] = annotation.word.pos
        for candidate, is_target in zip(
            sentence.candidates, label_candidates(sentence), strict=True
        ):
            target = locate(windows, first_row, candidate.spans)
            labels.candidates.append((target, candidate, is_target))
        labels.tags.extend((locate(windows, first_row, spans), tag) for spans, tag in tags.items())
        first_row += len(windows)
    return labels


def _compute_frame_loss(
    network: AnnotatorNetwork, states: Tensor, labels: _LocatedLabels, config: TrainingConfig
) -> Tensor:
    """Cross-entropy over all frames, and over those that the lexicon gives the word."""
    inventory = network.inventory
    logits = network.score_frames(pool_targets(states, [pair[0] for pair in labels.annotations]))
    frames = [inventory.frame_indexes[annotation.frame] for _, annotation in labels.annotations]
    is_excluded = np.ones(logits.shape, bool)
    for row, (_, annotation) in enumerate(labels.annotations):
        is_excluded[row, [frames[row], *inventory.frames_by_word.get(annotation.word, ())]] = False
    lexicon_logits = logits.masked_fill(
        torch.from_numpy(is_excluded).to(states.device), MASKED_LOGIT
    )
    open_loss = _sum_cross_entropy(logits, frames)
    lexicon_loss = _sum_cross_entropy(lexicon_logits, frames)
    return (
        config.open_frame_loss_weight * open_loss + config.lexicon_frame_loss_weight * lexicon_loss
    )


def _compute_element_loss(
    network: AnnotatorNetwork, states: Tensor, labels: _LocatedLabels, config: TrainingConfig
) -> Tensor:
    inventory = network.inventory
    annotated = [pair for pair in labels.annotations if pair[1].has_elements]
    frames = [inventory.frame_indexes[annotation.frame] for _, annotation in annotated]
    batch = build_element_batch([pair[0] for pair in annotated], frames, inventory, states.device)
    scores = network.score_elements(states, batch)

    gold_spans, gold_elements = [], []
    span_counts = np.zeros(batch.elements.shape, np.float32)
    for row, (target, annotation) in enumerate(annotated):
        names = [element.name for element in inventory.frames[frames[row]].elements]
        previous_token = -1
        for element in sorted(annotation.elements, key=lambda element: element.start):
            tokens = target.window.find_whole_words(element.start, element.stop)
            # The segmentation model gives overlapping spans no probability.
            if tokens and tokens[0] > previous_token and element.fe in names:
                previous_token = tokens[-1]
                gold_spans.append((row, names.index(element.fe), tokens[0], tokens[-1]))
                gold_elements.append(element)
                span_counts[row, names.index(element.fe)] += 1
    spans = torch.tensor(gold_spans, dtype=torch.long, device=states.device).reshape(-1, 4)
    span_model = SpanModel(scores.span_logits)
    gold_score = span_model.logits[tuple(spans.T)].sum()
    choice_counts = torch.from_numpy(np.maximum(span_counts, 1)).to(states.device)
    pointer_loss = (choice_counts * span_model.compute_pointer_partition().log()).sum() - gold_score
    segmentation_loss = span_model.compute_log_partition().sum() - gold_score

    phrase_type_logits, function_logits = network.score_syntax(scores, spans)
    phrase_types = _index_labels([gold.pt for gold in gold_elements], network.labels.phrase_types)
    functions = _index_labels(
        # A span with a phrase type but no function is a labelled case of having none.
        [gold.gf if gold.pt or gold.gf else None for gold in gold_elements],
        network.labels.grammatical_functions,
    )
    syntax_loss = _sum_cross_entropy(phrase_type_logits, phrase_types)
    syntax_loss = syntax_loss + _sum_cross_entropy(function_logits, functions)
    return (
        segmentation_loss
        + config.pointer_loss_weight * pointer_loss
        + config.syntax_loss_weight * syntax_loss
    )


def _compute_target_loss(
    network: AnnotatorNetwork, states: Tensor, labels: _LocatedLabels
) -> Tensor:
    targets, candidates, is_target = zip(*labels.candidates, strict=True)
    logits = network.score_candidates(pool_targets(states, targets), candidates)
    expected = torch.tensor(is_target, dtype=logits.dtype, device=logits.device)
    return functional.binary_cross_entropy_with_logits(logits, expected, reduction="sum")


def _compute_tag_loss(network: AnnotatorNetwork, states: Tensor, labels: _LocatedLabels) -> Tensor:
    targets, tags = zip(*labels.tags, strict=True)
    logits = network.tag_head(pool_targets(states, targets))
    return _sum_cross_entropy(logits, _index_labels(tags, network.labels.tags))


def _index_labels(labels: Sequence[str | None], classes: list[str]) -> list[int]:
    indexes: dict[str | None, int] = {label: index for index, label in enumerate(classes)}
    return [indexes.get(label, IGNORED_LABEL) for label in labels]


def _sum_cross_entropy(logits: Tensor, labels: list[int]) -> Tensor:
    expected = torch.tensor(labels, dtype=torch.long, device=logits.device)
    return functional.cross_entropy(logits, expected, ignore_index=IGNORED_LABEL, reduction="sum")
