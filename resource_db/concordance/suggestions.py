"""Turning corpus sentences into examples, with the annotator's labels where there is one."""

from collections.abc import Sequence
from dataclasses import replace

from ..annotator.records import TargetQuery
from ..annotator.runs import check_full_extra, find_annotator_run, load_annotator
from ..corpora.sentence_ids import parse_sentence_id
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import get_resource, require_resource
from ..errors import UsageError
from ..framenet.annotation_markup import validate_example
from ..framenet.entries import get_sense_label
from ..framenet.overlay.example_provenance import get_example_key, read_saved_examples
from ..framenet.overlay.records import CONFIRMED, Example, ExampleProvenance
from ..framenet.queries.frames import resolve_frame_name
from ..framenet.spans import Span
from ..progress import Reporter
from ..text.words import Word, parse_word
from .lines import find_sentence_lines

RUN_CHECKSUM_LENGTH = 12


def read_corpus_example(
    store: Store, reporter: Reporter, word: str, sentence_id: str, start: int | None = None
) -> Example:
    """Return the sentence `sentence_id` with `word` as its target, and no FEs.

    The target is the occurrence at the offset `start`, or the first if there is none there.
    """
    lines = find_sentence_lines(store, reporter, word, sentence_id)
    line = next((line for line in lines if line.start == start), lines[0])
    provenance = ExampleProvenance(corpus=line.corpus, document=line.document or None)
    example = Example(line.sentence, line.target, provenance=provenance)
    return validate_example(example, elements=None)


def suggest_examples(
    store: Store, reporter: Reporter, frame: str, word_text: str, sentence_ids: Sequence[str]
) -> list[Example]:
    """Return the sentences `sentence_ids` as examples of `word_text`, labelled for `frame`.

    A sentence that the LU already has with labels is omitted, so that they are not overwritten.
    """
    release = require_resource(store, ResourceKind.FRAMENET)
    frame = resolve_frame_name(store, release, frame)
    word = parse_word(word_text)
    if not word.pos:
        raise UsageError(f"Write '{word_text}' with its part of speech, as in {word_text}.v.")
    saved_examples = read_saved_examples(store, release, frame, word, get_sense_label(word_text))
    examples = []
    for sentence_id in dict.fromkeys(sentence_ids):
        _check_language(store, release, sentence_id)
        example = read_corpus_example(store, reporter, word_text, sentence_id)
        saved = saved_examples.get(get_example_key(example))
        if saved and saved.fillers:
            reporter.note(f"The sentence {sentence_id} keeps its saved labels.")
        else:
            examples.append(example)
    return _add_labels(store, reporter, release, frame, word, examples) if examples else []


def _check_language(store: Store, release: Resource, sentence_id: str) -> None:
    corpus_name, _ = parse_sentence_id(sentence_id)
    corpus = get_resource(store, corpus_name, ResourceKind.CORPUS)
    if not corpus.has_language(release.language):
        raise UsageError(
            f"'{corpus.name}' is in the language '{corpus.language}', and"
            f" '{release.name}' in '{release.language}'."
        )


def _add_labels(
    store: Store,
    reporter: Reporter,
    release: Resource,
    frame: str,
    word: Word,
    examples: list[Example],
) -> list[Example]:
    """Return `examples` with the annotator's FEs, or unchanged if no annotator can run."""
    run = find_annotator_run(store, release)
    if run is None:
        reporter.note(f"There is no annotator of '{release.name}', so only targets are marked.")
        return examples
    try:
        check_full_extra()
    except UsageError as error:
        reporter.note(f"Only targets are marked. {error}")
        return examples

    queries = [
        TargetQuery(example.sentence, tuple(example.target), word, frame) for example in examples
    ]
    predictions = load_annotator(store, reporter).annotate_targets(queries)
    run_id = f"{run.name}@{run.checksum[:RUN_CHECKSUM_LENGTH]}"
    labelled_examples = []
    for example, prediction in zip(examples, predictions, strict=True):
        fillers = [
            Span(
                element.fe, element.start, element.stop, element.text, pt=element.pt, gf=element.gf
            )
            for element in prediction.elements
        ]
        provenance = replace(example.provenance, origin=CONFIRMED, run=run_id)
        labelled_examples.append(replace(example, fillers=fillers, provenance=provenance))
    return labelled_examples
