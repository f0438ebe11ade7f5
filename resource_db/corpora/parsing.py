"""Tagging and parsing with spaCy. Parses are cached per batch, so that an import can resume."""

import gzip
import hashlib
import json
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from ..datasets import fetch_dataset
from ..errors import UsageError
from ..files.cache import load_or_compute
from ..messages import Option
from ..progress import Reporter
from ..text.words import is_english
from .encoding import TokenBatch, encode_passages, split_passages
from .records import Passage

ENGLISH_PIPELINE = "en_core_web_sm"
ENGLISH_VECTORS = "en_core_web_lg"
PARSE_BATCH_CHARACTERS = 250_000
SENTENCE_BATCH_SIZE = 64


def require_spacy_model(model: str | None, language: str, reporter: Reporter) -> Path:
    """Return the directory of the spaCy `model`, which is a path or a package name.

    `model` may be None if `language` is English. Raise `UsageError` if there is no such model.
    """
    if not find_spec("spacy"):
        raise UsageError.from_missing_extra("Parsing with spaCy")
    if not model and not is_english(language):
        raise UsageError(
            t"Name a spaCy model for the language '{language}' with {Option('model')}."
        )
    if model_directory := find_spacy_model(model or ENGLISH_PIPELINE, reporter):
        return model_directory
    raise UsageError(f"model must be a spaCy model's directory or package name, got '{model}'.")


def find_spacy_model(model: str, reporter: Reporter) -> Path | None:
    """Return the directory of `model`: a path, a downloadable dataset or an installed package."""
    directories = [Path(model)]
    if not Path(model).exists() and model in (ENGLISH_PIPELINE, ENGLISH_VECTORS):
        directories = [fetch_dataset(model, reporter)]
    elif model.isidentifier() and (package := find_spec(model)) and package.origin:
        directories += sorted(Path(package.origin).parent.glob(f"{model}-*"))
    for directory in directories:
        if (directory / "config.cfg").is_file() and (directory / "meta.json").is_file():
            return directory.resolve()
    return None


def parse_passages(
    passages: list[Passage], model_directory: Path, model_checksum: str
) -> TokenBatch:
    """Parse `passages` with the spaCy model in `model_directory`, and encode them.

    `model_checksum` identifies the model in the cache key.
    """
    sentences = split_passages(passages)
    texts = [" ".join(sentence.text.split()) for sentence in sentences]
    cache_key = hashlib.sha256("\n".join([model_checksum, *texts]).encode()).hexdigest()
    parses = load_or_compute(
        f"{cache_key}.json.gz",
        _read_parses,
        lambda: _parse_texts(model_directory, texts),
        _write_parses,
    )
    return encode_passages(
        sentence._replace(tokens=list(map(tuple, tokens)), heads=heads, relations=relations)
        for sentence, (tokens, heads, relations) in zip(sentences, parses, strict=True)
    )


def _read_parses(path: Path) -> list[Any]:
    parses: list[Any] = json.loads(gzip.decompress(path.read_bytes()))
    return parses


def _write_parses(path: Path, parses: list[Any]) -> None:
    path.write_bytes(gzip.compress(json.dumps(parses).encode(), compresslevel=1))


@lru_cache(maxsize=1)
def _load_pipeline(model_directory: Path) -> Any:
    import spacy

    try:
        return spacy.load(model_directory, exclude=["ner", "senter"])
    except (OSError, ValueError, ImportError) as error:
        raise UsageError(f"spaCy cannot load {model_directory}: {error}") from error


def _parse_texts(model_directory: Path, texts: list[str]) -> list[Any]:
    """Return (tokens, heads, relations) for each of `texts`, as `CorpusSentence` defines them."""
    pipeline = _load_pipeline(model_directory)
    if max(map(len, texts), default=0) > pipeline.max_length:
        raise UsageError(f"A sentence has over {pipeline.max_length:,} characters: split it.")
    # There is already one worker process per core.
    with threadpool_limits(1):
        documents = list(pipeline.pipe(texts, batch_size=SENTENCE_BATCH_SIZE))
    return [
        (
            [(token.text, token.lemma_, token.pos_, token.tag_) for token in document],
            [0 if token.head.i == token.i else token.head.i + 1 for token in document],
            [token.dep_ for token in document],
        )
        for document in documents
    ]
