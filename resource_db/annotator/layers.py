"""The network's building blocks."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batches import pad_rows

_BERT_MODULE_NAMES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "attention_output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "intermediate": "intermediate.dense",
    "output": "output.dense",
    "output_norm": "output.LayerNorm",
}


class TransformerLayer(nn.Module):  # type: ignore[misc]
    """BERT's layer. The libraries' own differ in signature between architectures and releases."""

    def __init__(self, hidden_size: int, head_count: int, intermediate_size: int) -> None:
        super().__init__()
        self.head_count = head_count
        self.query = nn.Linear(hidden_size, hidden_size)
        self.key = nn.Linear(hidden_size, hidden_size)
        self.value = nn.Linear(hidden_size, hidden_size)
        self.attention_output = nn.Linear(hidden_size, hidden_size)
        self.attention_norm = nn.LayerNorm(hidden_size)
        self.intermediate = nn.Linear(hidden_size, intermediate_size)
        self.output = nn.Linear(intermediate_size, hidden_size)
        self.output_norm = nn.LayerNorm(hidden_size)

    def copy_weights(self, source: nn.Module) -> None:
        """Copy the weights of those modules of `source` that have BERT's names."""
        source_modules = dict(source.named_modules())
        for name, source_name in _BERT_MODULE_NAMES.items():
            if source_name in source_modules:
                getattr(self, name).load_state_dict(source_modules[source_name].state_dict())

    def forward(self, states: Tensor, token_mask: Tensor) -> Tensor:
        """Transform `states` (n, t, hidden_size), attending where `token_mask` (n, t) is true."""
        query, key, value = (
            projection(states).unflatten(-1, (self.head_count, -1)).transpose(1, 2)
            for projection in (self.query, self.key, self.value)
        )
        context = functional.scaled_dot_product_attention(
            query, key, value, attn_mask=token_mask[:, None, None, :]
        )
        attended = self.attention_output(context.transpose(1, 2).flatten(2))
        states = self.attention_norm(states + attended)
        return self.output_norm(states + self.output(functional.gelu(self.intermediate(states))))


class FeatureEmbedding(nn.Module):  # type: ignore[misc]
    """Sums the vectors of named features. A vector starts at zero, as an unknown feature's is."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.indexes = {"": 0}
        self.weight = nn.Parameter(torch.zeros(1, size))

    @property
    def has_features(self) -> bool:
        return len(self.indexes) > 1

    def add_features(self, features: Iterable[str]) -> None:
        for feature in features:
            self.indexes.setdefault(feature, len(self.indexes))
        added_count = len(self.indexes) - len(self.weight)
        self.weight = nn.Parameter(functional.pad(self.weight.data, (0, 0, 0, added_count)))

    def index_features(self, feature_lists: Sequence[Sequence[str]]) -> Tensor:
        """Return the input of `forward`: a row of indexes for each of `feature_lists`."""
        rows = [[self.indexes.get(feature, 0) for feature in row] for row in feature_lists]
        return pad_rows(rows, self.weight.device)[0]

    def forward(self, indexes: Tensor) -> Tensor:
        """Return (..., size) for `indexes` (..., n_features)."""
        rows = indexes.flatten(0, -2)
        sums = functional.embedding_bag(rows, self.weight, mode="sum", padding_idx=0)
        return sums.unflatten(0, indexes.shape[:-1])


def create_zero_linear(input_size: int, output_size: int) -> Any:
    """Return a linear layer that outputs zero, so that adding it keeps pretrained states intact."""
    layer = nn.Linear(input_size, output_size, bias=False)
    nn.init.zeros_(layer.weight)
    return layer
