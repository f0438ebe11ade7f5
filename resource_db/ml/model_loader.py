"""Loading pretrained transformers at fixed revisions, without the network once cached."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..errors import FetchError, UsageError
from ..messages import Remedy

PINNED_REVISIONS = {
    "HuggingFaceTB/SmolLM2-360M": "f8027fd0eaeea54caa13c31d31b9fdc459c38b49",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}
_REVISION_LENGTH = 40
_MODEL_FILE_SUFFIXES = (".json", ".safetensors", ".bin", ".model", ".txt")


class ModelReference(NamedTuple):
    """A Hugging Face model and its commit, or a directory and the digest of its model files."""

    name: str
    revision: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse `NAME` or `NAME@REVISION`, which is what `str` returns."""
        match = re.fullmatch(rf"(.+)@([0-9a-f]{{{_REVISION_LENGTH}}})", text)
        return cls(match[1], match[2]) if match else cls(text)

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}" if self.revision else self.name

    @property
    def is_directory(self) -> bool:
        return Path(self.name).is_dir()

    @property
    def is_pinned(self) -> bool:
        return PINNED_REVISIONS.get(self.name) == self.revision


class ModelLoader:
    """Loads models for one `purpose`, such as "encoder". Its errors end with `alternative`."""

    def __init__(self, purpose: str, alternative: Remedy | None = None) -> None:
        self._purpose = purpose
        self._alternative = alternative

    def resolve_revision(self, reference: ModelReference) -> ModelReference:
        """Return `reference` with a revision: its own, else the pinned, cached or latest one."""
        if reference.revision:
            return reference
        with self._translate_errors(reference):
            if reference.is_directory:
                directory = Path(reference.name).resolve()
                return ModelReference(str(directory), _hash_model_files(directory))
            revision = PINNED_REVISIONS.get(reference.name)
            return reference._replace(revision=revision or _find_hub_revision(reference.name))

    def load_model(
        self, reference: ModelReference, class_name: str, *, full_precision: bool = False
    ) -> tuple[Any, Any]:
        """Return the tokenizer, and the frozen model that transformers' `class_name` builds.

        `full_precision` selects float32, which training needs, even where bfloat16 is faster.
        """
        load_pretrained = partial(
            _load_pretrained, class_name=class_name, full_precision=full_precision
        )
        with self._translate_errors(reference):
            if reference.is_directory:
                if reference.revision not in ("", _hash_model_files(Path(reference.name))):
                    raise ValueError("its files have changed since this database first used it")
                return load_pretrained(reference.name, local_files_only=True)
            revision = self.resolve_revision(reference).revision
            if config_path := _find_cached_file(reference.name, revision, "config.json"):
                # Given a name, transformers may query the hub even with local_files_only.
                with suppress(OSError, ValueError):  # an interrupted download is completed below
                    return load_pretrained(config_path.parent, local_files_only=True)
            return load_pretrained(reference.name, revision=revision)

    def read_json(self, reference: ModelReference, file_name: str) -> Any:
        """Return the content of the model's `file_name`, or None if it has no such file."""
        with self._translate_errors(reference):
            path: Path | None = Path(reference.name, file_name)
            if not reference.is_directory:
                path = _fetch_optional_file(reference.name, reference.revision, file_name)
            return json.loads(path.read_bytes()) if path and path.is_file() else None

    @contextmanager
    def _translate_errors(self, reference: ModelReference) -> Iterator[None]:
        remedies = [self._alternative] if self._alternative else []
        try:
            yield
        except ImportError as error:
            alternative = t"{self._alternative}" if self._alternative else ""
            raise UsageError.from_missing_extra(f"The {self._purpose}", alternative) from error
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            problem = f"Cannot load the {self._purpose} '{reference.name}': {cause}."
            raise FetchError(problem, *remedies) from error


def _load_pretrained(
    source: str | Path, class_name: str, full_precision: bool, **options: Any
) -> tuple[Any, Any]:
    import torch
    import transformers
    from safetensors import SafetensorError

    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    # bfloat16 is three times as fast with hardware support, and far slower without it.
    has_bfloat16 = torch.cpu.get_capabilities().get("avx512_bf16")
    dtype = torch.bfloat16 if has_bfloat16 and not full_precision else torch.float32
    try:
        model = getattr(transformers, class_name).from_pretrained(source, dtype=dtype, **options)
    except SafetensorError as error:
        raise ValueError(str(error)) from error
    tokenizer = transformers.AutoTokenizer.from_pretrained(source, **options)
    # Without its files, transformers builds a tokenizer that maps every word to one token.
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise ValueError("its tokenizer has no vocabulary")
    return tokenizer, model.requires_grad_(False)


def _hash_model_files(directory: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted([*directory.glob("*"), *directory.glob("*/config.json")]):
        if path.suffix in _MODEL_FILE_SUFFIXES and path.is_file():
            with path.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:_REVISION_LENGTH]


def _find_cached_file(name: str, revision: str, file_name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(name, file_name, revision=revision)
    return Path(path) if isinstance(path, str) else None


def _find_hub_revision(name: str) -> str:
    """Return the commit of the model's cached main branch, or else of the hub's."""
    from huggingface_hub import hf_hub_download

    path = _find_cached_file(name, "main", "config.json") or hf_hub_download(name, "config.json")
    return Path(path).parent.name


def _fetch_optional_file(name: str, revision: str, file_name: str) -> Path | None:
    """Return the path of `file_name`, or None. The cache also records missing files."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    if try_to_load_from_cache(name, file_name, revision=revision) is None:
        with suppress(RemoteEntryNotFoundError):
            hf_hub_download(name, file_name, revision=revision)
    return _find_cached_file(name, revision, file_name)
