"""Annotating a text, a file or a corpus, as a stream of sentences."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import batched, chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from ..db.engine import Store
from ..db.records import ResourceKind
from ..db.resources import get_resource, require_resource
from ..errors import InputError, UsageError
from ..files.streams import read_lines, spool_pipe
from ..framenet.queries.lexicon import read_expanded_lexicon
from ..progress import Reporter
from ..text.words import normalize
from .inputs import InputSentence, is_sentence_table, read_table_sentences, read_text_sentences
from .language_check import is_foreign_sentence
from .queries import iter_corpus_sentences
from .records import PredictedAnnotation, PredictedSentence, TargetQuery
from .runs import load_annotator, require_annotator_run

if TYPE_CHECKING:
    from .inference import Annotator

INPUT_BATCH_SIZE = 128
MAX_LANGUAGE_NOTES = 10


class _LanguageFilter:
    """Reports the sentences of `source` that are not in `language`, by their `unit` number."""

    def __init__(self, language: str, source: str, unit: str, reporter: Reporter) -> None:
        self._language, self._source, self._unit = language, source, unit
        self._reporter = reporter
        self._foreign_count = 0

    def is_accepted(self, sentence: InputSentence) -> bool:
        if not is_foreign_sentence(sentence.text, self._language):
            return True
        self._foreign_count += 1
        if self._foreign_count <= MAX_LANGUAGE_NOTES:
            self._reporter.note(
                f"{self._source}, {self._unit} {sentence.line}: the sentence is not in the"
                f" annotator's language, '{self._language}', and was not annotated."
            )
        return False

    def report_total(self) -> None:
        if self._foreign_count > MAX_LANGUAGE_NOTES:
            self._reporter.note(
                f"In all, {self._foreign_count:,} sentences were in another language."
            )


def annotate_text(store: Store, reporter: Reporter, text: str) -> Iterator[PredictedSentence]:
    """Annotate running text. Raise InputError if all of it is in another language."""
    _, run = require_annotator_run(store)
    sentences = list(read_text_sentences(text.splitlines()))
    if not sentences:
        raise UsageError("The text to annotate is empty.")
    if all(is_foreign_sentence(sentence.text, run.language) for sentence in sentences):
        problem = f"it is not in the annotator's language, '{run.language}'"
        raise InputError.from_location("The text", problem, sentences[0].line)
    language_filter = _LanguageFilter(run.language, "The text", "line", reporter)
    return _annotate_inputs(load_annotator(store, reporter), sentences, language_filter)


def annotate_file(store: Store, reporter: Reporter, path: Path) -> Iterator[PredictedSentence]:
    """Annotate running text or a table. A table is validated whole before this returns."""
    _, run = require_annotator_run(store)
    language_filter = _LanguageFilter(run.language, str(path), "line", reporter)

    def generate_results() -> Iterator[PredictedSentence]:
        with spool_pipe(path) as source:
            is_table = is_sentence_table(source)
            annotator = load_annotator(store, reporter)
            if is_table:
                frame_names = annotator.model.inventory.frame_indexes
                deque(read_table_sentences(source, frame_names, reporter), maxlen=0)
                sentences = read_table_sentences(source, frame_names, None)
            else:
                sentences = read_text_sentences(read_lines(source, reporter))
            yield from _annotate_inputs(annotator, sentences, language_filter)

    # Taking the first result raises any error now, before the caller has written a header.
    results = generate_results()
    return chain(list(islice(results, 1)), results)


def annotate_corpus(store: Store, reporter: Reporter, name: str) -> Iterator[PredictedSentence]:
    _, run = require_annotator_run(store)
    corpus = get_resource(store, name, ResourceKind.CORPUS)
    if not corpus.has_language(run.language):
        raise UsageError(
            f"The corpus '{corpus.name}' is in the language '{corpus.language}',"
            f" and the annotator's is '{run.language}'."
        )
    sentences = (
        InputSentence(position + 1, text) for position, text in iter_corpus_sentences(store, corpus)
    )
    language_filter = _LanguageFilter(run.language, corpus.name, "sentence", reporter)
    return _annotate_inputs(load_annotator(store, reporter), sentences, language_filter)


def write_sentences(
    store: Store, stream: TextIO, sentences: Iterable[PredictedSentence], output_format: str
) -> None:
    """Write `sentences` to `stream` in the `output_format` conll or xml."""
    from .formats import write_conll, write_full_text

    if output_format not in ("conll", "xml"):
        raise UsageError(f"output_format must be conll or xml, got '{output_format}'.")
    release = require_resource(store, ResourceKind.FRAMENET)
    lexicon = read_expanded_lexicon(store, release)
    if output_format == "conll":
        write_conll(stream, sentences, lexicon, release.language)
    else:
        write_full_text(stream, sentences, lexicon)


def _annotate_inputs(
    annotator: Annotator, sentences: Iterable[InputSentence], language_filter: _LanguageFilter
) -> Iterator[PredictedSentence]:
    """Yield one result for each of `sentences`, in order."""
    for batch in batched(sentences, INPUT_BATCH_SIZE, strict=False):
        is_accepted = [language_filter.is_accepted(sentence) for sentence in batch]
        accepted = [sentence for sentence, keep in zip(batch, is_accepted, strict=True) if keep]
        found_targets = annotator.annotate_sentences(
            sentence.text for sentence in accepted if not sentence.target
        )
        given_targets = annotator.annotate_targets(
            sentence.target for sentence in accepted if sentence.target
        )
        for (_, text, target), keep in zip(batch, is_accepted, strict=True):
            if target:
                annotations = [next(given_targets) if keep else _build_unannotated_row(target)]
            else:
                annotations = next(found_targets) if keep else []
            yield PredictedSentence(text, annotations)
    language_filter.report_total()


def _build_unannotated_row(target: TargetQuery) -> PredictedAnnotation:
    start, stop = target.spans[0]
    return PredictedAnnotation(
        sentence=target.sentence,
        start=start,
        stop=stop,
        lemma=normalize(target.sentence[start:stop]),
        pos="",
        frame=target.frame,
        probability=1.0 if target.frame else 0.0,
        is_lu=False,
        elements=[],
        spans=target.spans,
        target_probability=1.0,
    )
