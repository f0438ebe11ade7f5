"""The interface of the proposal models, and the choice between them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from ..db.engine import Store
from ..db.records import Resource
from ..progress import Reporter
from ..text.words import Word
from .crosslingual.sources import is_crosslingual
from .records import CandidateVocabulary, TrainingRun, WordPrediction

if TYPE_CHECKING:
    from .training_data import TrainingData


class FramePredictor(Protocol):
    """A model of the frames of words, bound to one FrameNet release."""

    def get_default_encoder(self) -> str:
        """Return the name of the sentence encoder that suits the model."""

    def get_config(self) -> dict[str, Any]:
        """Return the hyperparameters as JSON-compatible values."""

    def train_run(
        self, lexicon: TrainingData, inputs: Sequence[Resource], encoder: str | None
    ) -> TrainingRun:
        """Train on `lexicon`, `inputs` and `encoder`, and predict the whole vocabulary."""

    def predict_new_words(self, run: Resource, words: Sequence[Word]) -> list[WordPrediction]:
        """Predict `words`, which `run` does not store. Words without evidence are omitted."""

    def propose_for_seeds(
        self, run: Resource, *, frame: str, seeds: Sequence[Word], vocabulary: CandidateVocabulary
    ) -> TrainingRun:
        """Return the list of a new `frame` whose LUs are `seeds`. `vocabulary` is that of `run`."""

    def guess_parts_of_speech(self, run: Resource, words: Sequence[Word]) -> dict[Word, str]:
        """Return a part of speech for those of the untagged `words` that the model can predict."""


def select_predictor(store: Store, reporter: Reporter, release: Resource) -> FramePredictor:
    """Return the cross-lingual model if `release` builds on the English frames, else the ranker."""
    if is_crosslingual(store, release):
        from .crosslingual.predictor import CrosslingualPredictor

        return CrosslingualPredictor(store, reporter, release)
    from .monolingual import MonolingualPredictor

    return MonolingualPredictor(store, reporter, release)
