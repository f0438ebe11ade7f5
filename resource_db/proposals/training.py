"""Training a release's proposal model, and storing the run."""

import hashlib
from dataclasses import replace
from functools import cache

from ..db.engine import Store
from ..db.importing import import_resource
from ..db.records import Imported, Resource, ResourceKind, ResourceSpec
from ..db.resources import require_resource
from ..db.staging import StagedImport
from ..ml.sentence_encoder import pin_encoder
from ..parallel import pause_garbage_collection
from ..progress import Reporter
from .data_loading import load_lexicon_data
from .predictor import select_predictor
from .queries import find_release_frames, insert_run
from .records import RunMetadata, TrainingRun
from .runs import (
    build_run_metadata,
    find_stored_run,
    get_run_name,
    select_model_inputs,
)
from .training_data import TrainingData
from .word_status import WordStatuses

RUN_VERSION_LENGTH = 8


def train_model(store: Store, reporter: Reporter, encoder: str | bool | None) -> Imported:
    """Train the selected release's model and store the run, unless its inputs are unchanged.

    See `resolve_encoder` for `encoder`.
    """
    release = require_resource(store, ResourceKind.FRAMENET)
    predictor = select_predictor(store, reporter, release)
    inputs = select_model_inputs(store, release)
    stored_run = find_stored_run(store, release)
    encoder_name = resolve_encoder(encoder, predictor.get_default_encoder(), stored_run)
    with pause_garbage_collection():
        lexicon = load_lexicon_data(store, release)
        metadata = replace(
            build_run_metadata(release, inputs, encoder_name),
            accepted_words=_read_accepted_words(store, release),
            config=predictor.get_config(),
        )
        checksum = compute_run_checksum(metadata, lexicon)
        version = checksum[:RUN_VERSION_LENGTH]
        spec = ResourceSpec(
            name=get_run_name(release),
            kind=ResourceKind.MODEL,
            language=release.language,
            checksum=checksum,
            version=version,
            details=replace(metadata, short_checksum=version).to_details(),
        )

        @cache
        def train_once() -> TrainingRun:
            reporter.note(f"Training on {', '.join(resource.name for resource in inputs)}.")
            run = predictor.train_run(lexicon, inputs, encoder_name)
            return _remove_release_units(store, release, run)

        def insert_rows(stage: StagedImport, resource_id: int) -> None:
            insert_run(stage, resource_id, release.lexicon, train_once(), reporter)

        # Train before taking the import lock, so that other imports need not wait for it.
        if not stored_run or stored_run.checksum != checksum:
            train_once()
        return import_resource(store, reporter, spec, insert_rows, replace=True)


def resolve_encoder(
    encoder: str | bool | None, default: str, stored_run: Resource | None
) -> str | None:
    """Return the pinned name of `encoder`, or None for no encoder.

    True means `default`, False means none, and None means that of `stored_run`.
    """
    if encoder is None and stored_run:
        encoder = RunMetadata.from_resource(stored_run).encoder
    elif encoder is True:
        encoder = default
    return pin_encoder(encoder) if isinstance(encoder, str) and encoder else None


def compute_run_checksum(metadata: RunMetadata, lexicon: TrainingData) -> str:
    """Return the SHA-256 of the inputs in `metadata` and of the training `lexicon`.

    The hashed text is a stored format: if it changed, every stored run would count as outdated.
    So its names are written out here, and not taken from the classes.
    """
    settings = {
        "lexicon": metadata.lexicon,
        "inputs": metadata.input_checksums,
        "input_methods": metadata.input_methods,
        "encoder": metadata.encoder,
        "method": metadata.method_version,
    }
    frames = ", ".join(
        f"FrameText(name={frame.name!r}, definition={frame.definition!r},"
        f" elements={frame.elements!r})"
        for frame in lexicon.frames
    )
    units = ", ".join(
        f"Unit(frame={unit.frame!r}, word=Word(lemma={unit.word.lemma!r}, pos={unit.word.pos!r}),"
        f" definition={unit.definition!r}, fillers={unit.fillers!r})"
        for unit in lexicon.units
    )
    content = f"({settings!r}, [{frames}], [{units}], {lexicon.relations!r})"
    return hashlib.sha256(content.encode()).hexdigest()


def _remove_release_units(store: Store, release: Resource, run: TrainingRun) -> TrainingRun:
    """Drop candidates that are LUs with the status Problem, which the training data omits."""
    words = {candidate.word for candidate in run.ranked_candidates}
    units = set(find_release_frames(store, release, words))
    candidates = [item for item in run.ranked_candidates if (item.word, item.frame) not in units]
    return replace(run, ranked_candidates=candidates)


def _read_accepted_words(store: Store, release: Resource) -> dict[str, list[str]]:
    return {
        frame: sorted(str(word) for word, status in statuses.items() if status == "accepted")
        for frame, statuses in WordStatuses(store, release).by_frame.items()
    }
