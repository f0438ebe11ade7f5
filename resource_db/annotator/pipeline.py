"""From the database's annotations to a stored annotator."""

import math
from dataclasses import asdict, replace
from itertools import chain
from typing import NamedTuple

from ..db.arrays import insert_arrays
from ..db.engine import Store
from ..db.importing import import_resource
from ..db.records import Imported, Resource, ResourceKind, ResourceSpec
from ..db.resources import list_resources, require_resource
from ..errors import UsageError
from ..framenet.queries.lexicon import read_expanded_lexicon
from ..messages import Command, Option, Remedy
from ..ml.sentence_encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER, pin_encoder
from ..parallel import pause_garbage_collection
from ..progress import Reporter
from ..text.words import is_english
from .checkpoints import CheckpointFile
from .config import NetworkConfig, TrainingConfig
from .inventory import Inventory
from .lexicon import build_inventory
from .matching import LexiconMatcher
from .model import AnnotatorModel
from .queries import read_release_sentences, read_team_sentences
from .records import GoldSentence
from .runs import (
    AnnotatorMetadata,
    Provenance,
    compute_digest,
    find_annotator_run,
    load_encoder,
    load_model,
    read_provenance,
)
from .serialization import export_arrays
from .splits import DataSplit, split_sentences
from .training import TrainingData, create_model, train_model

METHOD_VERSION = "1"
"""Increase this when a stored run can no longer be updated, or a checkpoint resumed."""
MAX_UPDATE_FRACTION = 0.5
"""If more of the training sentences than this are new, training starts from the encoder."""
VERSION_LENGTH = 12


class NoAnnotationsError(UsageError):
    """A FrameNet that has nothing to train the annotator on."""


class AnnotatedData(NamedTuple):
    inventory: Inventory
    split: DataSplit
    team_examples: list[GoldSentence]

    def to_training_data(self) -> TrainingData:
        return TrainingData(
            inventory=self.inventory,
            sentences=self.split.training,
            development=self.split.development,
            hidden_word_sentences=self.split.hidden_word_development,
            hidden_words=self.split.hidden_words,
        )


class _Update(NamedTuple):
    """The run to continue from, and the indexes of the training sentences that are new to it."""

    run: Resource
    provenance: Provenance
    new_indexes: list[int]


@pause_garbage_collection()
def load_annotated_data(store: Store, release: Resource) -> AnnotatedData:
    """Return the expanded lexicon of `release` and its annotations, the team's included."""
    lexicon = read_expanded_lexicon(store, release)
    inventory = build_inventory(lexicon)
    matcher = LexiconMatcher(inventory.frames_by_word, release.language)
    sentences = [
        sentence._replace(candidates=tuple(matcher.find_candidates(sentence.text)))
        if sentence.document and sentence.annotations
        else sentence
        for sentence in read_release_sentences(store, release, lexicon)
    ]
    team_examples = read_team_sentences(store, release, lexicon)
    return AnnotatedData(inventory, split_sentences(sentences + team_examples), team_examples)


def train_annotator(
    store: Store,
    reporter: Reporter,
    encoder: str | None = None,
    budget: float | None = None,
    from_scratch: bool = False,
) -> Imported:
    """Train the annotator, or update the stored one with the team's new examples.

    `budget` multiplies the default compute budget. It and `encoder` default to the stored run's.
    """
    release = require_resource(store, ResourceKind.FRAMENET)
    previous_run = find_annotator_run(store, release)
    previous = AnnotatorMetadata.from_resource(previous_run) if previous_run else None
    metadata = _resolve_settings(release, previous, encoder, budget)
    data = load_annotated_data(store, release)
    sentences = data.split.training
    if not sentences:
        example_command = Command("accept", options=(Option("example"),))
        raise NoAnnotationsError(
            f"'{release.name}' has no annotated sentence to train the annotator on.",
            Remedy(t"Add some with {example_command}."),
        )

    update = None
    if previous_run and previous and not from_scratch and metadata.has_same_settings(previous):
        provenance = read_provenance(store, previous_run)
        new_indexes = provenance.find_new_examples(sentences)
        if not new_indexes:
            reporter.note("Nothing changed: the annotator has learnt every example.")
            return Imported(previous_run, changed=False)
        if len(new_indexes) <= MAX_UPDATE_FRACTION * len(sentences):
            update = _Update(previous_run, provenance, new_indexes)
            metadata = replace(metadata, step_count=previous.step_count)
    return _run_training(store, reporter, release, metadata, data, update)


def _resolve_settings(
    release: Resource,
    previous: AnnotatorMetadata | None,
    encoder: str | None,
    budget: float | None,
) -> AnnotatorMetadata:
    if budget is None:
        budget = previous.budget if previous else 1.0
    if not (math.isfinite(budget) and budget > 0):
        raise UsageError(f"budget must be a positive number, got {budget}.")
    default_encoder = DEFAULT_ENCODER if is_english(release.language) else MULTILINGUAL_ENCODER
    return AnnotatorMetadata(
        lexicon=release.lexicon,
        method=METHOD_VERSION,
        release_checksum=release.checksum,
        encoder=previous.encoder
        if previous and not encoder
        else pin_encoder(encoder or default_encoder),
        budget=float(budget),
        training=asdict(scale_budget(TrainingConfig(), budget)),
    )


def _run_training(
    store: Store,
    reporter: Reporter,
    release: Resource,
    metadata: AnnotatorMetadata,
    data: AnnotatedData,
    update: _Update | None,
) -> Imported:
    """Train outside the import lock, and then replace the stored run."""
    checksum = _compute_checksum(metadata, data, update)
    for run in list_resources(store, ResourceKind.ANNOTATOR):
        if run.checksum == checksum:
            reporter.note(f"Nothing changed: the same training is stored as '{run.name}'.")
            return Imported(run, changed=False)
    training_data = data.to_training_data()
    hidden_words = frozenset(data.split.hidden_words)
    text_checkpoint = CheckpointFile(f"{checksum}-text", reporter)
    if update:
        reporter.note(f"Updating the annotator with {len(update.new_indexes):,} new examples.")
        model = load_model(store, reporter, update.run, data.inventory)
        hidden_words &= update.provenance.hidden_words
    else:
        tokenizer, encoder = load_encoder(metadata.encoder)
        model = create_model(
            tokenizer, encoder, training_data, NetworkConfig(), text_checkpoint, reporter
        )
    checkpoint = CheckpointFile(checksum, reporter)
    step_count = train_model(
        model,
        training_data,
        config=scale_budget(TrainingConfig(), metadata.budget),
        checkpoint=checkpoint,
        reporter=reporter,
        new_indexes=update.new_indexes if update else None,
    )
    metadata = replace(
        metadata,
        sentence_count=len(training_data.sentences),
        example_count=len(data.team_examples),
        step_count=metadata.step_count + step_count,
    )
    spec = ResourceSpec(
        name=f"{release.lexicon}-annotator",
        kind=ResourceKind.ANNOTATOR,
        language=release.language,
        checksum=checksum,
        version=checksum[:VERSION_LENGTH],
        licence=release.licence,
        details=metadata.to_details(),
    )
    digests = frozenset(compute_digest([example]) for example in data.team_examples)
    imported = _store_model(store, reporter, spec, model, Provenance(digests, hidden_words))
    checkpoint.delete()
    text_checkpoint.delete()
    return imported


def scale_budget(config: TrainingConfig, budget: float) -> TrainingConfig:
    """Return `config` with `budget` times the compute. Epochs grow with its square root."""
    epoch_count = max(round(config.epoch_count * math.sqrt(budget)), config.final_epoch_count)
    return replace(config, total_cost=round(config.total_cost * budget), epoch_count=epoch_count)


def _compute_checksum(
    metadata: AnnotatorMetadata, data: AnnotatedData, update: _Update | None
) -> str:
    """Identify a training by all that affects its result, so that only it resumes a checkpoint."""
    frames = [
        [frame.name, frame.definition, frame.elements, list(frame.units.items()), frame.ancestors]
        for frame in data.inventory.frames
    ]
    settings = [metadata.to_details(), NetworkConfig(), update.run.checksum if update else None]
    return compute_digest(chain(settings, frames, data.split.training, data.team_examples))


def _store_model(
    store: Store,
    reporter: Reporter,
    spec: ResourceSpec,
    model: AnnotatorModel,
    provenance: Provenance,
) -> Imported:
    arrays = export_arrays(model) | provenance.to_arrays()
    return import_resource(
        store,
        reporter,
        spec,
        lambda stage, resource_id: insert_arrays(stage, resource_id, arrays),
        replace=True,
    )
