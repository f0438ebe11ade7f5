"""The `FramePredictor` that trains the ranker on a lexicon's own LUs.

The numerical modules are imported on use, because a word may turn out not to need them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..db.engine import Store
from ..db.records import Resource
from ..db.resources import list_resources
from ..errors import UsageError
from ..messages import Command, Remedy
from ..progress import Reporter
from ..text.spelling_variants import generate_lookup_lemmas
from ..text.words import Word
from .queries import find_parts_of_speech, read_boosters
from .records import CandidateVocabulary, RunMetadata, TrainingRun, WordPrediction
from .runs import has_current_method

if TYPE_CHECKING:
    from .training_data import TrainingData


@dataclass(frozen=True)
class MonolingualPredictor:
    store: Store
    reporter: Reporter
    release: Resource

    def get_default_encoder(self) -> str:
        from ..ml.sentence_encoder import DEFAULT_ENCODER

        return DEFAULT_ENCODER

    def get_config(self) -> dict[str, Any]:
        from .ranker.config import RANKER_CONFIG

        return RANKER_CONFIG.to_dict()

    def train_run(
        self, lexicon: TrainingData, inputs: Sequence[Resource], encoder: str | None
    ) -> TrainingRun:
        from .data_loading import load_feature_sources
        from .ranker.pipeline import train_run

        if not lexicon.units:
            raise UsageError(f"'{self.release.name}' has no LUs to learn from. Accept a few first.")
        sources = load_feature_sources(self.store, self.reporter, inputs=inputs, encoder=encoder)
        return train_run(replace(lexicon, **sources), self.reporter)

    def predict_new_words(self, run: Resource, words: Sequence[Word]) -> list[WordPrediction]:
        words = self._filter_attested(run, words)
        if not words or not (trees := read_boosters(self.store, run)):
            return []
        from .ranker.pipeline import rank_new_words

        self.reporter.note("Loading the model, for words that it has not ranked beforehand.")
        training_data = self._load_training_data(run)
        predictions = rank_new_words(training_data, self.reporter, words=words, trees=trees)
        return list(predictions.iter_word_predictions()) if predictions else []

    def propose_for_seeds(
        self, run: Resource, *, frame: str, seeds: Sequence[Word], vocabulary: CandidateVocabulary
    ) -> TrainingRun:
        from .ranker.pipeline import rank_for_new_frames

        training_data = self._load_training_data(run).add_seeded_frames({frame: seeds})
        trees = read_boosters(self.store, run)
        [predictions] = rank_for_new_frames(
            training_data, [frame], trees=trees, vocabulary=vocabulary
        )
        candidates = predictions.rank_candidates([frame])
        words = [candidate.word for candidate in candidates]
        word_predictions = list(predictions.iter_word_predictions(words, candidates))
        return TrainingRun(trees, candidates, word_predictions)

    def guess_parts_of_speech(self, run: Resource, words: Sequence[Word]) -> dict[Word, str]:
        # A word that only a vector file or a phrase's parts attest is most often a noun.
        return dict.fromkeys(self._filter_attested(run, words), "n")

    def _filter_attested(self, run: Resource, words: Sequence[Word]) -> list[Word]:
        """Return the `words` that some resource has, whole or in part."""
        lookup_words = (Word(lemma) for word in words for lemma in generate_lookup_lemmas(word))
        lemmas = find_parts_of_speech(self.store, run, lookup_words).keys()
        return [word for word in words if not lemmas.isdisjoint(generate_lookup_lemmas(word))]

    def _load_training_data(self, run: Resource) -> TrainingData:
        """Return the current lexicon with exactly the sources that `run` was trained on."""
        from .data_loading import load_feature_sources, load_lexicon_data

        remedy = Remedy(t"Run {Command('train')}.")
        if not has_current_method(run):
            raise UsageError("This needs a model of this version of Framelex.", remedy)
        metadata = RunMetadata.from_resource(run)
        resources = {(item.name, item.checksum): item for item in list_resources(self.store)}
        _, *source_keys = metadata.input_checksums.items()
        if changed := [name for name, checksum in source_keys if (name, checksum) not in resources]:
            raise UsageError(
                f"This needs the model's sources, of which {', '.join(changed)} changed.", remedy
            )
        inputs = [resources[key] for key in source_keys]
        sources = load_feature_sources(
            self.store, self.reporter, inputs=inputs, encoder=metadata.encoder
        )
        return replace(load_lexicon_data(self.store, self.release), **sources)
