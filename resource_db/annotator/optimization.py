"""The gradient descent loop, which resumes from a checkpoint."""

import random
import time
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import torch
from torch import Tensor

from ..progress import Reporter
from .config import TrainingConfig
from .losses import TokenizedSentence, compute_loss
from .network import AnnotatorNetwork
from .records import GoldSentence
from .sampling import build_schedule
from .windows import split_windows

CHECKPOINT_INTERVAL_SECONDS = 60.0
ADAM_BETAS = (0.9, 0.98)
_PRETRAINED_PREFIXES = ("encoder.", "target_layers.")


class TensorStore(Protocol):
    """Keeps one set of named tensors across processes."""

    def load(self) -> dict[str, Tensor]:
        """Return the saved tensors, or an empty dictionary."""

    def save(self, tensors: Mapping[str, Tensor]) -> None: ...


def optimize_network(
    network: AnnotatorNetwork,
    tokenizer: Any,
    sentences: Sequence[GoldSentence],
    phases: Sequence[Sequence[int]],
    config: TrainingConfig,
    checkpoint: TensorStore,
    reporter: Reporter,
) -> int:
    """Train on `phases`, lists of indexes into `sentences`, and return the step count.

    Each step's randomness depends on its number alone, so resuming does not change the result.
    """
    indexes = sorted({index for phase in phases for index in phase})
    texts = [sentences[index].text for index in indexes]
    windows = dict(
        zip(indexes, split_windows(tokenizer, texts, network.config.window_size), strict=True)
    )
    token_counts = {index: len(windows[index][0].token_ids) for index in indexes}
    schedule = build_schedule(sentences, phases, token_counts, config)
    parameters = network.get_tuned_parameters()
    optimizer = _create_optimizer(parameters, config)
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    first_step = _restore_checkpoint(checkpoint.load(), parameters, optimizer)
    if first_step:
        reporter.note(f"Resuming the annotator's training at step {first_step} of {len(schedule)}.")

    network.train()
    last_save_time = time.monotonic()
    for step in reporter.track(range(first_step, len(schedule)), "Training the annotator"):
        rate_factor = _compute_rate_factor(step, len(schedule), config.warmup_fraction)
        for group, peak_rate in zip(optimizer.param_groups, peak_rates, strict=True):
            group["lr"] = peak_rate * rate_factor
        generator = random.Random(f"{config.seed} {step}")
        torch.manual_seed(generator.getrandbits(32))
        batch = [TokenizedSentence(sentences[index], windows[index]) for index in schedule[step]]
        compute_loss(network, batch, config, tokenizer.mask_token_id, generator).backward()
        torch.nn.utils.clip_grad_norm_(parameters.values(), config.max_gradient_norm)
        optimizer.step()
        optimizer.zero_grad()
        if time.monotonic() - last_save_time >= CHECKPOINT_INTERVAL_SECONDS:
            checkpoint.save(_collect_checkpoint(step + 1, parameters, optimizer))
            last_save_time = time.monotonic()
    network.eval()
    return len(schedule)


def _create_optimizer(parameters: Mapping[str, Tensor], config: TrainingConfig) -> Any:
    pretrained, heads = [], []
    for name, parameter in parameters.items():
        if name.startswith(_PRETRAINED_PREFIXES):
            pretrained.append(parameter)
        else:
            heads.append(parameter)
    groups = [
        {"params": pretrained, "lr": config.encoder_learning_rate},
        {"params": heads, "lr": config.head_learning_rate},
    ]
    return torch.optim.AdamW(groups, betas=ADAM_BETAS, weight_decay=config.weight_decay, fused=True)


def _compute_rate_factor(step: int, step_count: int, warmup_fraction: float) -> float:
    """Return the learning rate's fraction of its peak: a linear warm-up, then a linear decay."""
    warmup_steps = max(warmup_fraction * step_count, 1)
    return min(
        (step + 1) / warmup_steps, (step_count - step) / max(step_count - warmup_steps, 1), 1
    )


def _collect_checkpoint(
    next_step: int, parameters: Mapping[str, Tensor], optimizer: Any
) -> dict[str, Tensor]:
    tensors = {"next_step": torch.tensor(next_step)}
    for name, parameter in parameters.items():
        tensors[f"value/{name}"] = parameter.data
        for key, state in optimizer.state[parameter].items():
            tensors[f"{key}/{name}"] = state
    return tensors


def _restore_checkpoint(
    tensors: Mapping[str, Tensor], parameters: Mapping[str, Tensor], optimizer: Any
) -> int:
    """Load the result of `_collect_checkpoint`, and return the next step: 0 without one."""
    for path, tensor in tensors.items():
        key, _, name = path.partition("/")
        if key == "value":
            parameters[name].data.copy_(tensor)
        elif name:
            optimizer.state[parameters[name]][key] = tensor.to(parameters[name].device, copy=True)
    return int(tensors.get("next_step", 0))
