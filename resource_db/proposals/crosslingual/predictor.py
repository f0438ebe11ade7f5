"""The `FramePredictor` that transfers the English frames to another language."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from ...db.engine import Store
from ...db.records import Resource, ResourceKind
from ...errors import UsageError
from ...messages import Command, Option, Remedy
from ...ml.sentence_encoder import MULTILINGUAL_ENCODER
from ...progress import Reporter
from ...text.words import Word
from ..data_loading import load_lexicon_data
from ..queries import read_frame_probabilities, read_run_vocabulary
from ..records import CandidateVocabulary, RunMetadata, TrainingRun, WordPrediction
from ..runs import filter_by_kind, select_model_inputs
from ..training_data import TrainingData
from .config import CROSSLINGUAL_CONFIG
from .data_loading import load_crosslingual_data
from .pos_guesser import decode_parts_of_speech, predict_pos_by_suffix
from .predictions import build_crosslingual_run
from .sources import format_missing_sources_hint


@dataclass(frozen=True)
class CrosslingualPredictor:
    store: Store
    reporter: Reporter
    release: Resource

    def get_default_encoder(self) -> str:
        return MULTILINGUAL_ENCODER

    def get_config(self) -> dict[str, Any]:
        return asdict(CROSSLINGUAL_CONFIG)

    def train_run(
        self, lexicon: TrainingData, inputs: Sequence[Resource], encoder: str | None
    ) -> TrainingRun:
        languages = {wordnet.language for wordnet in filter_by_kind(inputs, ResourceKind.WORDNET)}
        if self.release.language in languages and "en" not in languages:
            import_help = Command("import wordnet", options=(Option("help"),))
            raise UsageError(
                "A wordnet of another language needs the English one.",
                Remedy(t"Run {Command('quickstart')}, or see {import_help}."),
            )
        training_data = load_crosslingual_data(
            self.store, self.reporter, lexicon=lexicon, inputs=inputs, encoder=encoder
        )
        run = build_crosslingual_run(training_data, self.reporter)
        if not run.ranked_candidates:
            raise UsageError(
                f"There is too little to propose anything for '{self.release.name}'.",
                format_missing_sources_hint(self.release.language),
            )
        return run

    def predict_new_words(self, run: Resource, words: Sequence[Word]) -> list[WordPrediction]:
        self.reporter.note("Loading the model, for words that it has not ranked beforehand.")
        # Words that the run lacks have no translation, so only their similarity to it is needed.
        inputs = [
            resource
            for resource in select_model_inputs(self.store, self.release)
            if resource.kind in (ResourceKind.FRAMENET, ResourceKind.SPACE)
        ]
        training_data = load_crosslingual_data(
            self.store,
            self.reporter,
            lexicon=load_lexicon_data(self.store, self.release),
            inputs=inputs,
            encoder=RunMetadata.from_resource(run).encoder,
        )
        probabilities = read_frame_probabilities(self.store, run)
        training_data = replace(training_data, attested={}, stored_probabilities=probabilities)
        return build_crosslingual_run(training_data, Reporter(), query_words=words).word_predictions

    def propose_for_seeds(
        self, run: Resource, *, frame: str, seeds: Sequence[Word], vocabulary: CandidateVocabulary
    ) -> TrainingRun:
        training_data = load_crosslingual_data(
            self.store,
            self.reporter,
            lexicon=load_lexicon_data(self.store, self.release).add_seeded_frames({frame: seeds}),
            inputs=select_model_inputs(self.store, self.release),
            encoder=RunMetadata.from_resource(run).encoder,
        )
        return build_crosslingual_run(training_data, self.reporter, only_frame=frame)

    def guess_parts_of_speech(self, run: Resource, words: Sequence[Word]) -> dict[Word, str]:
        scores = predict_pos_by_suffix(words, list(read_run_vocabulary(self.store, run)))
        return dict(zip(words, decode_parts_of_speech(scores), strict=True))
