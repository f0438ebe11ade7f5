"""Encoding the names and definitions of frames and FEs with the untuned encoder."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ..progress import Reporter
from ..text.words import Word
from .batches import group_by_length, pad_rows
from .inventory import Inventory
from .network import TextVectors

MAX_DEFINITION_TOKENS = 40
BATCH_TOKEN_COUNT = 2048


def encode_inventory(
    tokenizer: Any,
    encoder: Any,
    inventory: Inventory,
    stored_vectors: Mapping[str, Tensor],
    hidden_words: Collection[Word],
    reporter: Reporter,
) -> dict[str, Tensor]:
    """Return `stored_vectors` and a float16 vector for each key of `inventory` that they lack.

    A frame's vector averages its definition with its LUs', except those of `hidden_words`.
    """
    groups_by_key: dict[str, list[list[str]]] = {}
    for frame in inventory.frames:
        unit_texts = [
            f"{word.lemma}: {definition}"
            for word, definition in frame.units.items()
            if word not in hidden_words
        ]
        groups_by_key[f"frame:{frame.name}"] = [[f"{frame.name}: {frame.definition}"], unit_texts]
    for key, element in zip(inventory.element_keys, inventory.elements, strict=True):
        groups_by_key[f"name:{element.name}"] = [[element.name]]
        groups_by_key[f"fe:{key}"] = [[f"{element.name}: {element.definition}"]]
    missing = {key: groups for key, groups in groups_by_key.items() if key not in stored_vectors}
    texts = sorted({text for groups in missing.values() for group in groups for text in group})
    encodings = _encode_texts(tokenizer, encoder, texts, reporter)
    vectors = dict(stored_vectors)
    for key, groups in missing.items():
        means = [_average([encodings[text] for text in group]) for group in groups if group]
        vectors[key] = _average(means).half()
    return vectors


def has_text_vectors(inventory: Inventory, vectors: Mapping[str, Tensor]) -> bool:
    """Return whether `vectors` covers every frame and FE of `inventory`."""
    return all(f"frame:{frame.name}" in vectors for frame in inventory.frames) and all(
        f"fe:{key}" in vectors for key in inventory.element_keys
    )


def select_text_vectors(inventory: Inventory, vectors: Mapping[str, Tensor]) -> TextVectors:
    """Arrange the result of `encode_inventory` in the order of `inventory`."""
    frames = torch.stack([vectors[f"frame:{frame.name}"] for frame in inventory.frames]).float()

    def stack_elements(keys: list[str]) -> Tensor:
        # Padding indexes row 0, which must exist even if no frame has an FE.
        return torch.stack([vectors[key] for key in keys] or [frames[0]]).float()

    return TextVectors(
        frames=frames,
        element_names=stack_elements([f"name:{element.name}" for element in inventory.elements]),
        element_definitions=stack_elements([f"fe:{key}" for key in inventory.element_keys]),
    )


def _average(vectors: list[Tensor]) -> Tensor:
    if len(vectors) == 1:
        return vectors[0]
    return functional.normalize(torch.stack(vectors).sum(0), dim=0)


@torch.no_grad()  # type: ignore[untyped-decorator]
def _encode_texts(
    tokenizer: Any, encoder: Any, texts: Sequence[str], reporter: Reporter
) -> dict[str, Tensor]:
    if not texts:
        return {}
    spaced = [text.replace("_", " ") for text in texts]
    token_ids = tokenizer(spaced, truncation=True, max_length=MAX_DEFINITION_TOKENS)["input_ids"]
    # Threads share the tokenizer later, and it is not thread-safe while its settings change.
    tokenizer.backend_tokenizer.no_truncation()
    batches = list(group_by_length([len(ids) for ids in token_ids], BATCH_TOKEN_COUNT))
    vectors: dict[str, Tensor] = {}
    for batch in reporter.track(batches, "Encoding definitions"):
        rows = [token_ids[index] for index in batch]
        padded, mask = pad_rows(rows, encoder.device, encoder.config.pad_token_id or 0)
        states = encoder(input_ids=padded, attention_mask=mask.long()).last_hidden_state
        means = functional.normalize((states * mask[..., None]).sum(1), dim=-1).cpu()
        vectors.update(zip([texts[index] for index in batch], means, strict=True))
    return vectors
