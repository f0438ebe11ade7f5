"""The neural network: a tuned encoder, with heads for targets, frames, FE spans and syntax.

Frames and FEs are represented by the encodings of their names and definitions plus learned
feature vectors, so one that training never saw is scored from its text and its ancestors.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batches import DISTANCE_BUCKET_COUNT, ElementBatch, pad_rows
from .config import NetworkConfig
from .inventory import Inventory, list_candidate_features
from .layers import FeatureEmbedding, TransformerLayer, create_zero_linear
from .records import TargetCandidate

MASKED_LOGIT = -1e4
INITIAL_SPAN_LOGIT = -5.0

# All heads share one learning rate, so these factors set how fast each input's effect grows.
EMBEDDING_GAIN = 3.0
RESIDUAL_GAIN = 0.3
TEXT_VECTOR_GAIN = 10.0
POINTER_GAIN = 0.25


class LabelSets(NamedTuple):
    """The classes of the three classifiers."""

    tags: list[str]
    phrase_types: list[str]
    grammatical_functions: list[str]


class TextVectors(NamedTuple):
    """The untuned encoder's unit vectors, in the inventory's order."""

    frames: Tensor  # (n_frames, hidden_size)
    element_names: Tensor  # (n_elements, hidden_size)
    element_definitions: Tensor  # (n_elements, hidden_size)


class ElementScores(NamedTuple):
    span_logits: Tensor  # (n, e, t, t): target, FE, first token, last token
    states: Tensor  # (n, t, hidden_size)
    queries: Tensor  # (n, e, hidden_size)


class AnnotatorNetwork(nn.Module):  # type: ignore[misc]
    """Takes ownership of `encoder`. Call `set_inventory` before scoring."""

    def __init__(self, encoder: Any, config: NetworkConfig, labels: LabelSets) -> None:
        super().__init__()
        self.config, self.labels, self.encoder = config, labels, encoder
        size = encoder.config.hidden_size
        self.target_layers = _split_encoder(encoder, config)
        self.dropout = nn.Dropout(config.dropout)

        self.tag_head = nn.Linear(size, len(labels.tags))
        self.candidate_features = FeatureEmbedding(config.feature_size)
        self.candidate_input = nn.Linear(size, config.feature_size)
        self.candidate_head = nn.Sequential(nn.GELU(), nn.Linear(config.feature_size, 1))

        self.frame_features = FeatureEmbedding(size)
        self.frame_projection = create_zero_linear(size, size)

        self.distance_embedding = nn.Embedding(DISTANCE_BUCKET_COUNT, size)
        nn.init.zeros_(self.distance_embedding.weight)
        self.target_input = create_zero_linear(size, size)
        self.frame_input = create_zero_linear(size, size)

        self.element_features = FeatureEmbedding(config.feature_size)
        self.query_from_features = nn.Linear(config.feature_size, size, bias=False)
        self.query_from_text = nn.Linear(2 * size, size)
        self.query_from_target = nn.Linear(size, size)
        self.query_head = nn.Linear(size, 2 * config.pointer_size + 1)
        key_size = 2 * (config.pointer_size + config.boundary_size)
        self.key_head = nn.Sequential(nn.Linear(size, size), nn.GELU(), nn.Linear(size, key_size))
        syntax_size = len(labels.phrase_types) + len(labels.grammatical_functions)
        self.syntax_head = nn.Sequential(
            nn.Linear(3 * size, size), nn.GELU(), nn.Linear(size, syntax_size)
        )

    @property
    def device(self) -> Any:
        return self.tag_head.weight.device

    def get_tuned_parameters(self) -> dict[str, Tensor]:
        """Return the parameters that training changes, by name."""
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def get_feature_embeddings(self) -> dict[str, FeatureEmbedding]:
        children = self.named_children()
        return {name: child for name, child in children if isinstance(child, FeatureEmbedding)}

    def set_inventory(self, inventory: Inventory, text_vectors: TextVectors) -> None:
        """Score the frames and FEs of `inventory` from now on. Call it after moving devices."""
        self.inventory = inventory
        self.text_vectors = TextVectors(*(vectors.to(self.device) for vectors in text_vectors))
        self.frame_rows = self.frame_features.index_features(inventory.list_frame_features())
        self.element_rows = self.element_features.index_features(inventory.list_element_features())

    def encode_windows(self, token_ids: Sequence[Sequence[int]]) -> Tensor:
        """Return the states (n_windows, max_length, hidden_size) of the windows' `token_ids`."""
        padded, mask = pad_rows(token_ids, self.device, self.encoder.config.pad_token_id or 0)
        output = self.encoder(input_ids=padded, attention_mask=mask.long())
        return self.dropout(output.last_hidden_state)

    def score_candidates(self, pooled: Tensor, candidates: Sequence[TargetCandidate]) -> Tensor:
        """Return the logit (n,) that each candidate, with its mean state, is a target."""
        feature_lists = [list_candidate_features(candidate) for candidate in candidates]
        features = self.candidate_features(self.candidate_features.index_features(feature_lists))
        return self.candidate_head(self.candidate_input(pooled) + EMBEDDING_GAIN * features)[:, 0]

    def embed_targets(self, pooled: Tensor) -> Tensor:
        """Return unit vectors in the space of `embed_frames` for the targets' mean states."""
        return functional.normalize(pooled + RESIDUAL_GAIN * self.frame_projection(pooled), dim=-1)

    def embed_frames(self) -> Tensor:
        """Return the frames' unit vectors (n_frames, hidden_size)."""
        features = self.frame_features(self.frame_rows)
        return functional.normalize(self.text_vectors.frames + RESIDUAL_GAIN * features, dim=-1)

    def score_frames(self, pooled: Tensor) -> Tensor:
        """Return logits (n, n_frames) for the targets' mean states, whatever the lexicon says."""
        return self.config.frame_logit_scale * self.embed_targets(pooled) @ self.embed_frames().T

    def score_elements(self, states: Tensor, batch: ElementBatch) -> ElementScores:
        """Score each FE of each target's frame on every span. `states` is (n_tokens, size)."""
        states = states[batch.state_rows]
        target_weights = batch.target_weights[:, None, :]
        states = (
            states
            + EMBEDDING_GAIN * self.distance_embedding(batch.distance_buckets)
            + EMBEDDING_GAIN * self.frame_input(self.text_vectors.frames[batch.frames])[:, None]
            + RESIDUAL_GAIN * self.target_input(target_weights @ states)
        )
        for layer in self.target_layers:
            states = layer(states, batch.token_mask)
        states = self.dropout(states)
        queries = self._embed_elements(batch.elements)
        queries = functional.gelu(queries + self.query_from_target(target_weights @ states))

        pointer_size, boundary_size = self.config.pointer_size, self.config.boundary_size
        start_queries, end_queries, biases = self.query_head(queries).split(pointer_size, -1)
        start_keys, end_keys, left_keys, right_keys = self.key_head(states).split(
            [pointer_size, pointer_size, boundary_size, boundary_size], -1
        )
        start_logits = POINTER_GAIN * start_queries @ start_keys.mT + biases
        start_logits = start_logits.masked_fill(~batch.element_mask[..., None], MASKED_LOGIT)
        end_logits = POINTER_GAIN * end_queries @ end_keys.mT
        phrase_logits = POINTER_GAIN * left_keys @ right_keys.mT + INITIAL_SPAN_LOGIT
        phrase_logits = phrase_logits.masked_fill(~batch.span_mask, MASKED_LOGIT)
        span_logits = start_logits[..., None] + end_logits[..., None, :] + phrase_logits[:, None]
        return ElementScores(span_logits, states, queries)

    def score_syntax(self, scores: ElementScores, spans: Tensor) -> tuple[Tensor, Tensor]:
        """Return the PT and GF logits of `spans` (k, 4): indexes into `scores.span_logits`."""
        targets, elements, first_tokens, last_tokens = spans.T
        inputs = [
            scores.states[targets, first_tokens],
            scores.states[targets, last_tokens],
            scores.queries[targets, elements],
        ]
        logits = self.syntax_head(torch.cat(inputs, -1))
        phrase_type_count = len(self.labels.phrase_types)
        return logits[:, :phrase_type_count], logits[:, phrase_type_count:]

    def _embed_elements(self, elements: Tensor) -> Tensor:
        rows = self.element_rows[elements]
        if self.training:
            # Hiding an FE's own vector trains the inputs on which a new frame's FEs depend.
            is_kept = torch.rand(len(rows), 1, device=rows.device) >= self.config.feature_dropout
            rows[..., 0] *= is_kept
        features = self.query_from_features(self.element_features(rows))
        names, definitions = self.text_vectors.element_names, self.text_vectors.element_definitions
        text = self.query_from_text(torch.cat([names[elements], definitions[elements]], -1))
        return TEXT_VECTOR_GAIN * (features + text) / 2


def _split_encoder(encoder: Any, config: NetworkConfig) -> Any:
    """Freeze and truncate `encoder` as `config` says, and return the per-target layers."""
    shape = encoder.config
    layers = next(
        (
            module
            for module in encoder.modules()
            if isinstance(module, nn.ModuleList) and len(module) == shape.num_hidden_layers
        ),
        nn.ModuleList(),
    )
    intermediate_size = getattr(shape, "intermediate_size", 4 * shape.hidden_size)
    target_layers = nn.ModuleList(
        TransformerLayer(shape.hidden_size, shape.num_attention_heads, intermediate_size)
        for _ in range(config.target_layer_count)
    )
    for target_layer, source in zip(reversed(target_layers), reversed(layers), strict=False):
        target_layer.copy_weights(source)
    del layers[max(len(layers) - config.removed_layer_count, 1) :]
    shape.num_hidden_layers = len(layers) or shape.num_hidden_layers
    if frozen_count := min(config.frozen_layer_count, len(layers) // 2):
        encoder.requires_grad_(False)
        layers[frozen_count:].requires_grad_(True)
    else:
        encoder.requires_grad_(True)
    # Frozen word embeddings keep unseen words comparable with seen ones, and need no storage.
    encoder.get_input_embeddings().requires_grad_(False)
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler.requires_grad_(False)
    for module in encoder.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0.0  # on a CPU, sampling the masks takes a large part of each step
    return target_layers
