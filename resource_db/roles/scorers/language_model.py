"""Registering the language models of `best`, and computing and caching their judgements."""

import json
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import numpy as np

from ...db.engine import Store
from ...db.importing import import_resource
from ...db.records import Imported, Resource, ResourceKind, ResourceSpec
from ...db.resources import find_resource
from ...errors import StoreError
from ...framenet.records import PATIENT
from ...messages import Message
from ...ml.arrays import Float64Array
from ...ml.language_models import LOADER, CausalLanguageModel, YesNoLanguageModel
from ...ml.model_loader import ModelReference
from ...progress import Reporter
from ..metadata import LanguageModelMetadata
from ..queries.judgements import Judgement, JudgementKey, insert_judgements, read_judgements
from .prompts import (
    PROMPT_TEMPLATES,
    QUESTION_TEMPLATE,
    format_contrast_sentences,
    format_question,
    format_sentences,
)

RESOURCE_NAME = "language-models"
DEFAULT_PREDICTOR = "HuggingFaceTB/SmolLM2-360M"
DEFAULT_JUDGE = "google/flan-t5-base"
DEFAULT_LICENCE = "Apache 2.0: SmolLM2, Hugging Face; Flan-T5, Google"
JUDGEMENT_BATCH_SIZE = 4000
"""Judgements are stored after each batch, which bounds what an interrupt loses."""
_SMOKE_TEST_KEY = ("eat", "bread", PATIENT)


class JudgementCache:
    """The stored judgements of the language models `resource`, which are loaded only on a miss."""

    def __init__(self, store: Store, reporter: Reporter, resource: Resource) -> None:
        self._store = store
        self._reporter = reporter
        self._resource = resource
        self._models = LanguageModelMetadata.from_resource(resource)
        self.model_names = [Path(self._models.predictor).name, Path(self._models.judge).name]

    def get_or_compute(self, keys: Sequence[JudgementKey]) -> Float64Array:
        """Return the likelihood and the assent (n_keys, 2) of `keys`."""
        store, reporter = self._store, self._reporter
        judgements = read_judgements(store, self._resource, keys)
        missing_keys = sorted(set(keys) - judgements.keys())
        for start in range(0, len(missing_keys), JUDGEMENT_BATCH_SIZE):
            if len(missing_keys) > JUDGEMENT_BATCH_SIZE:
                reporter.note(
                    f"Running the language models: {start:,} of {len(missing_keys):,} done."
                )
            batch = missing_keys[start : start + JUDGEMENT_BATCH_SIZE]
            new_judgements = _compute_judgements(store, reporter, models=self._models, keys=batch)
            judgements |= new_judgements
            try:
                insert_judgements(store, self._resource, new_judgements)
            except StoreError as error:
                reporter.note(Message(t"The language models' judgements are not cached. {error}"))
        return np.array([judgements[key] for key in keys]).reshape(-1, 2)


def import_language_models(
    store: Store, reporter: Reporter, predictor: str | None, judge: str | None
) -> Imported:
    """Register the causal model `predictor` and the yes/no model `judge`; None is the default.

    They replace any earlier models, whose cached judgements are removed.
    """
    predictor_model = LOADER.resolve_revision(ModelReference.parse(predictor or DEFAULT_PREDICTOR))
    judge_model = LOADER.resolve_revision(ModelReference.parse(judge or DEFAULT_JUDGE))
    unversioned_models = LanguageModelMetadata(
        predictor=predictor_model.name, judge=judge_model.name
    )
    models = replace(
        unversioned_models,
        predictor_revision=predictor_model.revision,
        judge_revision=judge_model.revision,
    )
    reporter.note(f"Loading {models.predictor} and {models.judge}, downloading them if necessary.")
    _compute_judgements(store, Reporter(), models=models, keys=[_SMOKE_TEST_KEY])

    checksum = _compute_checksum(models)
    # Judgements that were stored without revisions are those of the pinned revisions: keep them.
    stored = find_resource(store, ResourceKind.LANGUAGE_MODELS)
    are_pinned = predictor_model.is_pinned and judge_model.is_pinned
    if stored and are_pinned and stored.checksum == _compute_checksum(unversioned_models):
        checksum = stored.checksum
    spec = ResourceSpec(
        name=RESOURCE_NAME,
        kind=ResourceKind.LANGUAGE_MODELS,
        language="en",
        checksum=checksum,
        licence="" if predictor or judge else DEFAULT_LICENCE,
        details=models.to_details(),
    )
    return import_resource(store, reporter, spec, lambda *_: None, replace=True)


def _compute_checksum(models: LanguageModelMetadata) -> str:
    inputs = (models.to_details(), PROMPT_TEMPLATES, QUESTION_TEMPLATE)
    return sha256(json.dumps(inputs).encode()).hexdigest()


def _compute_judgements(
    store: Store, reporter: Reporter, *, models: LanguageModelMetadata, keys: Sequence[JudgementKey]
) -> dict[JudgementKey, Judgement]:
    predictor_model = ModelReference(models.predictor, models.predictor_revision or "")
    predictor = store.cache.get_or_compute(
        ("predictor", predictor_model), lambda: CausalLanguageModel(predictor_model)
    )
    judge_model = ModelReference(models.judge, models.judge_revision or "")
    judge = store.cache.get_or_compute(
        ("judge", judge_model), lambda: YesNoLanguageModel(judge_model)
    )
    likelihoods = _compute_likelihoods(predictor, keys, reporter).tolist()
    assents = _compute_assents(judge, keys, reporter).tolist()
    return dict(zip(keys, zip(likelihoods, assents, strict=True), strict=True))


def _compute_likelihoods(
    predictor: CausalLanguageModel, keys: Sequence[JudgementKey], reporter: Reporter
) -> Float64Array:
    """Return each key's mean sentence log-probability, minus the weighted mean of its contrast."""
    groups = [format_sentences(*key) for key in keys]
    groups += [format_contrast_sentences(*key) for key in keys]
    sentences = sorted({sentence for group in groups for sentence in group})
    values = predictor.compute_log_probabilities(sentences, reporter).tolist()
    log_probabilities = dict(zip(sentences, values, strict=True))
    means = [
        sum(log_probabilities[sentence] for sentence in group) / len(group) for group in groups
    ]
    role_means, contrast_means = np.split(np.array(means), 2)
    contrast_weights = np.array([PROMPT_TEMPLATES[role].contrast_weight for _, _, role in keys])
    return np.asarray(role_means - contrast_weights * contrast_means)


def _compute_assents(
    judge: YesNoLanguageModel, keys: Sequence[JudgementKey], reporter: Reporter
) -> Float64Array:
    """Return the log-odds that each key's statement makes sense, or 0 if it has no statement."""
    assents = np.zeros(len(keys))
    indexes = [index for index, (_, _, role) in enumerate(keys) if PROMPT_TEMPLATES[role].statement]
    if indexes:
        questions = [format_question(*keys[index]) for index in indexes]
        assents[indexes] = judge.compute_yes_log_odds(questions, reporter)
    return assents
