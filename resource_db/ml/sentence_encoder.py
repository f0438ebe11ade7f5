"""Encoding texts with a pretrained sentence encoder, through a disk cache."""

import hashlib
import zipfile
from collections.abc import Callable, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import UsageError
from ..files.cache import get_cache_directory
from ..files.streams import write_atomically
from ..progress import Reporter
from .arrays import Float32Array
from .model_loader import ModelLoader, ModelReference

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TEXT_BATCH_SIZE = 64
TEXTS_PER_FILE = 64 * TEXT_BATCH_SIZE
MAX_TOKENS = 96

DEFAULT_MODES = ("mean",)
# Each takes the states of one text's tokens, (n_tokens, n_dimensions).
_POOLERS: dict[str, Callable[[Float32Array], Any]] = {
    "cls": lambda states: states[0],
    "max": lambda states: states.max(axis=0),
    "mean": lambda states: states.mean(axis=0),
    "mean_sqrt_len_tokens": lambda states: states.sum(axis=0) / np.sqrt(len(states)),
    "weightedmean": lambda states: np.average(states, axis=0, weights=np.arange(len(states)) + 1),
    "lasttoken": lambda states: states[-1],
}
_MODES_BY_FLAG = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
_LOADER = ModelLoader("encoder")


def pin_encoder(encoder: str) -> str:
    """Return `NAME@REVISION` for `encoder`. A directory is pinned to its current files."""
    reference = ModelReference.parse(encoder)
    if reference.is_directory:
        reference = ModelReference(reference.name)
    return str(_LOADER.resolve_revision(reference))


def encode_texts(encoder: str, texts: Sequence[str], reporter: Reporter) -> NDArray[np.float32]:
    """Return a unit vector for each of `texts`. `encoder` is a result of `pin_encoder`.

    A run that stored a name without a revision was trained on mean-pooled vectors, and gets those.
    """
    stored_reference = ModelReference.parse(encoder)
    reference = _LOADER.resolve_revision(stored_reference)
    # The pinned encoders pool by the mean, and a user's cache may lack the file that says so.
    uses_mean = reference.is_pinned or not stored_reference.revision
    cache_key = f"{reference} {'mean' if uses_mean else 'configured'}"
    cache_directory = get_cache_directory() / "encodings" / _hash_text(cache_key).hex()
    vectors_by_key = _read_cache_files(cache_directory)
    uncached_texts = {text for text in texts if _hash_text(text) not in vectors_by_key}
    if uncached_texts:
        cache_directory.mkdir(parents=True, exist_ok=True)
        modes = DEFAULT_MODES if uses_mean else read_pooling_modes(_LOADER, reference)
        model = _Encoder(reference, modes)
        sorted_texts = sorted(uncached_texts, key=lambda text: (len(text), text))
        batches = list(batched(sorted_texts, TEXTS_PER_FILE, strict=False))
        for batch in reporter.track(batches, "Encoding definitions"):
            keys = [_hash_text(text) for text in batch]
            vectors = model.compute_vectors(list(batch))
            vectors_by_key.update(zip(keys, vectors, strict=True))
            _write_cache_file(cache_directory, keys, vectors)
    return np.array([vectors_by_key[_hash_text(text)] for text in texts], np.float32)


def _write_cache_file(directory: Path, keys: list[bytes], vectors: NDArray[np.float16]) -> None:
    packed_keys = b"".join(keys)
    path = directory / f"{hashlib.sha256(packed_keys).hexdigest()}.npz"
    with write_atomically(path, force=True) as temporary_path:
        np.savez(temporary_path, keys=np.frombuffer(packed_keys, "V16"), vectors=vectors)


def _hash_text(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def _read_cache_files(directory: Path) -> dict[bytes, NDArray[np.float16]]:
    vectors_by_key: dict[bytes, NDArray[np.float16]] = {}
    for path in sorted(directory.glob("*.npz")):
        try:
            with np.load(path) as arrays:
                vectors_by_key.update(zip(arrays["keys"].tolist(), arrays["vectors"], strict=True))
        except ValueError, EOFError, KeyError, zipfile.BadZipFile:
            path.unlink()  # corrupt: its texts are encoded again
    return vectors_by_key


class _Encoder:
    def __init__(self, reference: ModelReference, pooling_modes: tuple[str, ...]) -> None:
        self.tokenizer, self.model = _LOADER.load_model(reference, "AutoModel")
        self.pooling_modes = pooling_modes

    def compute_vectors(self, texts: list[str]) -> NDArray[np.float16]:
        """Return a unit vector for each of `texts`, shape (n_texts, n_dimensions)."""
        tokens = self.tokenizer(texts, truncation=True, max_length=MAX_TOKENS)["input_ids"]
        order = np.argsort([len(ids) for ids in tokens], kind="stable")  # minimizes padding
        dimension_count = self.model.config.hidden_size * len(self.pooling_modes)
        vectors = np.empty((len(texts), dimension_count), np.float32)
        for start in range(0, len(texts), TEXT_BATCH_SIZE):
            rows = order[start : start + TEXT_BATCH_SIZE]
            batch = self.tokenizer.pad(
                {"input_ids": [tokens[row] for row in rows]}, return_tensors="pt"
            )
            states = self.model(**batch).last_hidden_state.float().numpy()
            masks = batch["attention_mask"].numpy().astype(bool)
            for row, text_states, mask in zip(rows, states, masks, strict=True):
                vectors[row] = pool_states(text_states[mask], self.pooling_modes)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors.astype(np.float16)


def read_pooling_modes(loader: ModelLoader, reference: ModelReference) -> tuple[str, ...]:
    """Return the modes in the model's pooling configuration, or the mean where it has none."""
    modules = loader.read_json(reference, "modules.json") or []
    directories = [module["path"] for module in modules if module["type"].endswith(".Pooling")]
    if not directories:
        return DEFAULT_MODES
    config = loader.read_json(reference, f"{directories[0]}/config.json") or {}
    configured_modes = config.get("pooling_mode") or [
        mode for flag, mode in _MODES_BY_FLAG.items() if config.get(flag)
    ]
    modes = (configured_modes,) if isinstance(configured_modes, str) else tuple(configured_modes)
    if not modes or not set(modes) <= _POOLERS.keys():
        raise UsageError(
            f"The pooling modes of the encoder '{reference.name}' must be among"
            f" {', '.join(_POOLERS)}, got {list(modes)}."
        )
    return modes


def pool_states(states: Float32Array, modes: tuple[str, ...]) -> Float32Array:
    """Concatenate the pooling of `states` (n_tokens, n_dimensions) by each of `modes`."""
    return np.concatenate([_POOLERS[mode](states) for mode in modes], dtype=np.float32)
