"""The annotator's stored run: one resource for each lexicon."""

import hashlib
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from ..db.arrays import read_arrays
from ..db.engine import Store
from ..db.records import Resource, ResourceKind, ResourceMetadata
from ..db.resources import list_resources, require_resource
from ..errors import NotFoundError, UsageError
from ..framenet.queries.lexicon import read_expanded_lexicon
from ..messages import Command, Message, Option, Remedy
from ..ml.model_loader import ModelLoader, ModelReference
from ..progress import Reporter
from ..text.words import Word
from .inventory import Inventory
from .lexicon import build_inventory
from .queries import read_log_position, read_team_sentences
from .records import GoldSentence

if TYPE_CHECKING:
    from .inference import Annotator
    from .model import AnnotatorModel

PROVENANCE_ARRAY = "provenance"
TRAIN_COMMAND = "train-annotator"
ENCODER_LOADER = ModelLoader("annotator's encoder")


@dataclass(frozen=True, kw_only=True)
class AnnotatorMetadata(ResourceMetadata):
    """A run's settings and counts. `encoder` is `NAME@REVISION`; `training` a `TrainingConfig`."""

    lexicon: str
    method: str
    release_checksum: str
    encoder: str
    budget: float
    training: dict[str, float]
    sentence_count: int = field(default=0, metadata={"key": "sentences"})
    example_count: int = field(default=0, metadata={"key": "examples"})
    step_count: int = field(default=0, metadata={"key": "steps"})

    def has_same_settings(self, other: Self) -> bool:
        return all(
            getattr(self, name) == getattr(other, name)
            for name in ("method", "release_checksum", "encoder", "budget")
        )


@dataclass(frozen=True)
class Provenance:
    """The digests of the team's examples that a run has seen, and the words hidden from it."""

    example_digests: frozenset[str]
    hidden_words: frozenset[Word]

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        document = orjson.loads(arrays[PROVENANCE_ARRAY].tobytes())
        hidden_words = frozenset(Word(lemma, pos) for lemma, pos in document["hidden_words"])
        return cls(frozenset(document["example_digests"]), hidden_words)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        document = {
            "example_digests": sorted(self.example_digests),
            "hidden_words": sorted([word.lemma, word.pos] for word in self.hidden_words),
        }
        return {PROVENANCE_ARRAY: np.frombuffer(orjson.dumps(document), np.uint8)}

    def find_new_examples(self, sentences: Sequence[GoldSentence]) -> list[int]:
        """Return the indexes of the team's examples in `sentences` that the run has not seen."""
        return [
            index
            for index, sentence in enumerate(sentences)
            if sentence.is_team_example and compute_digest([sentence]) not in self.example_digests
        ]


def compute_digest(records: Iterable[Any]) -> str:
    """Return the SHA-256 of the values of `records`, whose field names do not affect it."""
    digest = hashlib.sha256()
    for record in records:
        digest.update(orjson.dumps(record, default=list, option=orjson.OPT_APPEND_NEWLINE))
    return digest.hexdigest()


def has_full_extra() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def check_full_extra() -> None:
    if not has_full_extra():
        raise UsageError.from_missing_extra("The annotator")


def find_annotator_run(store: Store, release: Resource) -> Resource | None:
    runs = list_resources(store, ResourceKind.ANNOTATOR)
    return next((run for run in runs if run.lexicon == release.lexicon), None)


def require_annotator_run(store: Store) -> tuple[Resource, Resource]:
    """Return the release in use and its lexicon's run."""
    check_full_extra()
    release = require_resource(store, ResourceKind.FRAMENET)
    if run := find_annotator_run(store, release):
        return release, run
    quickstart = Command("quickstart", options=(Option("full"),))
    raise NotFoundError(
        f"There is no annotator of '{release.name}' yet.",
        Remedy(t"Run {_get_train_command(release)}, or {quickstart}."),
    )


def read_provenance(store: Store, run: Resource) -> Provenance:
    return Provenance.from_arrays(read_arrays(store, run, [PROVENANCE_ARRAY]))


def load_encoder(encoder: str) -> tuple[Any, Any]:
    """Return the tokenizer and the untuned model of `encoder`, which is `NAME@REVISION`."""
    reference = ModelReference.parse(encoder)
    tokenizer, model = ENCODER_LOADER.load_model(reference, "AutoModel", full_precision=True)
    is_causal = not tokenizer("")["input_ids"] or getattr(model.config, "is_decoder", False)
    if not tokenizer.is_fast or model.config.is_encoder_decoder or is_causal:
        raise UsageError(
            f"The annotator needs a BERT-like encoder and a fast tokenizer, got '{reference.name}'."
        )
    return tokenizer, model


def load_model(
    store: Store, reporter: Reporter, run: Resource, inventory: Inventory
) -> AnnotatorModel:
    """Return a private copy of the model of `run`, which scores the frames of `inventory`."""
    from .serialization import restore_model

    arrays = read_arrays(store, run)
    tokenizer, encoder = load_encoder(AnnotatorMetadata.from_resource(run).encoder)
    return restore_model(arrays, tokenizer, encoder, inventory, reporter)


def load_annotator(store: Store, reporter: Reporter) -> Annotator:
    """Return the annotator for the current expanded lexicon. `store` keeps it between calls."""
    release, run = require_annotator_run(store)
    cache = store.cache.get_or_compute((ResourceKind.ANNOTATOR, release.lexicon), _AnnotatorCache)
    return cache.get_annotator(store, reporter, release, run)


class _AnnotatorCache:
    """Holds one annotator. After a decision it reloads the lexicon, and keeps the weights."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._annotator: Annotator | None = None
        self._run_checksum = ""
        self._lexicon_version: tuple[str, int] | None = None

    def get_annotator(
        self, store: Store, reporter: Reporter, release: Resource, run: Resource
    ) -> Annotator:
        from .inference import Annotator

        with self._lock:
            if run.checksum != self._run_checksum:
                self._annotator = None
            lexicon_version = release.content_key, read_log_position(store)
            if self._annotator and lexicon_version == self._lexicon_version:
                return self._annotator
            lexicon = read_expanded_lexicon(store, release)
            inventory = build_inventory(lexicon)
            model = (
                self._annotator.model.copy_with_inventory(inventory) if self._annotator else None
            )
            model = model or load_model(store, reporter, run, inventory)
            provenance = read_provenance(store, run)
            examples = read_team_sentences(store, release, lexicon)
            if new_count := len(provenance.find_new_examples(examples)):
                remedy = Remedy(t"Run {_get_train_command(release)} to update it.")
                problem = f"The annotator has not learnt {new_count:,} of the team's examples."
                reporter.note(Message(problem, remedy))
            self._annotator = Annotator(model, release.language, provenance.hidden_words)
            self._run_checksum, self._lexicon_version = run.checksum, lexicon_version
            return self._annotator


def _get_train_command(release: Resource) -> Command:
    return Command(TRAIN_COMMAND, use="" if release.is_default else release.name)
