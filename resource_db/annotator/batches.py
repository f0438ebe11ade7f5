"""Padded tensors that describe a batch of windows or targets to the network."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .inventory import Inventory
from .windows import Window

EXACT_DISTANCE_LIMIT = 9
DISTANCE_BUCKET_WIDTH = 4
MAX_DISTANCE_BUCKET = 15
GAP_BUCKET = 2 * MAX_DISTANCE_BUCKET + 1
"""The bucket of the tokens between the parts of a discontinuous target."""
DISTANCE_BUCKET_COUNT = GAP_BUCKET + 1


class LocatedTarget(NamedTuple):
    """A target's `tokens` in `window`, whose states start at row `offset` of the state matrix."""

    window: Window
    offset: int
    tokens: list[int]


class ElementBatch(NamedTuple):
    """Targets whose FEs are to be scored: n targets, up to t tokens and up to e FEs each."""

    state_rows: Tensor  # (n, t)
    token_mask: Tensor  # (n, t)
    target_weights: Tensor  # (n, t), each row sums to 1
    distance_buckets: Tensor  # (n, t)
    span_mask: Tensor  # (n, t, t): whether the tokens from i to j are whole words
    frames: Tensor  # (n,)
    elements: Tensor  # (n, e)
    element_mask: Tensor  # (n, e)


def pad_rows(rows: Sequence[Sequence[int]], device: Any, padding: int = 0) -> tuple[Tensor, Tensor]:
    """Return `rows` as a matrix of at least one column, and the mask of its real entries."""
    lengths = np.array([len(row) for row in rows], np.int64)
    mask = np.arange(lengths.max(initial=1)) < lengths[:, None]
    matrix = np.full(mask.shape, padding, np.int64)
    matrix[mask] = [value for row in rows for value in row]
    return torch.from_numpy(matrix).to(device), torch.from_numpy(mask).to(device)


def group_by_cost(
    order: Sequence[int], costs: Sequence[float], limit: float
) -> Iterator[list[int]]:
    """Split the indexes `order` into consecutive batches, each closed once it costs `limit`."""
    batch: list[int] = []
    batch_cost = 0.0
    for index in order:
        batch.append(index)
        batch_cost += costs[index]
        if batch_cost >= limit:
            yield batch
            batch, batch_cost = [], 0.0
    if batch:
        yield batch


def group_by_length(lengths: Sequence[int], token_limit: int) -> Iterator[list[int]]:
    """Yield batches of indexes into `lengths`, with similar lengths to minimise padding."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return group_by_cost(order, lengths, token_limit)


def pool_targets(states: Tensor, targets: Sequence[LocatedTarget]) -> Tensor:
    """Return the mean of each target's rows of `states` (n_tokens, hidden_size)."""
    rows = [[target.offset + token for token in target.tokens] for target in targets]
    indexes, mask = pad_rows(rows, states.device)
    return (states[indexes] * mask[..., None]).sum(1) / mask.sum(1, keepdim=True).clamp(min=1)


def build_element_batch(
    targets: Sequence[LocatedTarget], frames: Sequence[int], inventory: Inventory, device: Any
) -> ElementBatch:
    """Return the batch for `targets`, each with its index into `inventory.frames`."""
    state_rows, token_mask = pad_rows(
        [range(target.offset, target.offset + len(target.window.token_ids)) for target in targets],
        device,
    )
    is_target, is_start, is_end = np.zeros((3, *state_rows.shape), bool)
    for row, (window, _, tokens) in enumerate(targets):
        content = slice(window.prefix_length, window.prefix_length + len(window.starts))
        is_target[row, tokens] = True
        is_start[row, content] = window.is_word_start
        is_end[row, content] = window.is_word_end
    span_mask = np.triu(is_start[:, :, None] & is_end[:, None, :])
    target_weights = is_target / np.maximum(is_target.sum(1, keepdims=True), 1)
    elements, element_mask = pad_rows([inventory.element_ranges[frame] for frame in frames], device)
    return ElementBatch(
        state_rows=state_rows,
        token_mask=token_mask,
        target_weights=torch.from_numpy(target_weights.astype(np.float32)).to(device),
        distance_buckets=torch.from_numpy(_bucket_distances(is_target)).to(device),
        span_mask=torch.from_numpy(span_mask).to(device),
        frames=torch.tensor(frames, device=device),
        elements=elements,
        element_mask=element_mask,
    )


def _bucket_distances(is_target: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Return the bucket of each token's signed distance to the target, for `is_target` (n, t)."""
    positions = np.arange(is_target.shape[1])
    first = is_target.argmax(1)[:, None]
    last = positions[-1] - is_target[:, ::-1].argmax(1)[:, None]
    distances = np.minimum(positions - first, 0) + np.maximum(positions - last, 0)
    excess = np.maximum(np.abs(distances) - EXACT_DISTANCE_LIMIT, 0)
    magnitudes = np.abs(distances) - excess + excess // DISTANCE_BUCKET_WIDTH
    buckets = MAX_DISTANCE_BUCKET + np.sign(distances) * np.minimum(magnitudes, MAX_DISTANCE_BUCKET)
    return np.asarray(np.where((distances == 0) & ~is_target, GAP_BUCKET, buckets), np.int64)
