"""Annotating text with targets, frames and frame elements."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from ..db.records import Imported
from ..errors import UsageError
from .base import ApiMixin, Location

if TYPE_CHECKING:
    from ..annotator.inference import Annotator
    from ..annotator.records import AnnotatorScore, PredictedAnnotation, PredictedSentence


class AnnotatorMethods(ApiMixin):
    def train_annotator(
        self, encoder: str | None = None, *, budget: float | None = None, from_scratch: bool = False
    ) -> Imported:
        """Train the annotator on the expanded lexicon's annotations, and store its run.

        A stored run is updated with the team's new examples, unless `from_scratch` is set.
        `encoder` is a model's name or directory, and `budget` multiplies the training time. Both
        default to the stored run's. An interrupted training resumes.
        """
        from ..annotator.runs import check_full_extra

        check_full_extra()
        from ..annotator.pipeline import train_annotator

        return train_annotator(self._store, self._reporter, encoder, budget, from_scratch)

    def annotate(self, text: str) -> list[PredictedAnnotation]:
        """Return each target in `text`, with its frame and FEs. Offsets are within its sentence."""
        sentences = self.annotate_sentences(text)
        return [annotation for sentence in sentences for annotation in sentence.annotations]

    def annotate_sentences(
        self, text: str | None = None, *, path: Location | None = None, corpus: str | None = None
    ) -> Iterator[PredictedSentence]:
        """Stream the sentences of `text`, the file at `path` or `corpus`, with their annotations.

        The file is running text, or a table with the column sentence and, optionally, a target's
        start, stop and frame. A row with a target gets exactly one annotation.
        """
        from ..annotator.annotation import annotate_corpus, annotate_file, annotate_text

        match text, path, corpus:
            case str(), None, None:
                return annotate_text(self._store, self._reporter, text)
            case None, _, None if path is not None:
                return annotate_file(self._store, self._reporter, Path(path))
            case None, None, str():
                return annotate_corpus(self._store, self._reporter, corpus)
        raise UsageError("Give exactly one of a text, a file and a corpus.")

    def write_annotations(
        self, stream: TextIO, sentences: Iterable[PredictedSentence], output_format: str
    ) -> None:
        """Write `sentences` to `stream`. `output_format` is conll, or xml for a full text."""
        from ..annotator.annotation import write_sentences

        write_sentences(self._store, stream, sentences, output_format)

    def load_annotator(self) -> Annotator:
        """Return the annotator itself, which scores batches of given targets."""
        from ..annotator.runs import load_annotator

        return load_annotator(self._store, self._reporter)

    def evaluate_annotator(self, *, development: bool = False) -> list[AnnotatorScore]:
        """Score the annotator on the test documents, and on words that its training never saw.

        `development` selects the data on which its probabilities were calibrated instead.
        """
        from ..annotator.runs import check_full_extra

        check_full_extra()
        from ..annotator.evaluation import evaluate_annotator

        return evaluate_annotator(self._store, self._reporter, development)
