"""`evaluate annotator`: the stored annotator on sentences and words that training never saw."""

from collections.abc import Iterable, Sequence

from ..db.engine import Store
from ..errors import UsageError
from ..progress import Reporter
from .gold_scoring import score_gold_sentences
from .inference import Annotator
from .metrics import Tally, measure_elements, measure_frames, measure_targets
from .pipeline import load_annotated_data
from .records import AnnotatorScore, GoldSentence, TargetQuery
from .runs import AnnotatorMetadata, load_annotator, require_annotator_run
from .splits import MIN_SPLIT_SENTENCES


def evaluate_annotator(store: Store, reporter: Reporter, development: bool) -> list[AnnotatorScore]:
    """Return the scores on the test data, or with `development` on the calibration data."""
    release, run = require_annotator_run(store)
    if AnnotatorMetadata.from_resource(run).release_checksum != release.checksum:
        raise UsageError(
            f"The annotator was trained on another release than '{release.name}',"
            " and may have seen its test sentences."
        )
    split = load_annotated_data(store, release).split
    sentences = split.development if development else split.test
    word_sentences = split.hidden_word_development if development else split.hidden_word_test
    if not sentences and not word_sentences:
        raise UsageError(
            f"No sentence was held out of training: '{release.name}' has neither the standard"
            f" documents nor {MIN_SPLIT_SENTENCES} annotated sentences."
        )
    annotator = load_annotator(store, reporter)
    model = annotator.model
    scored = score_gold_sentences(model, sentences, reporter)
    tallies = {
        **measure_targets(model, scored),
        **measure_frames(model, scored),
        "frame, accuracy given the span": _measure_span_frames(annotator, sentences),
        **measure_elements(model, scored),
    }
    word_sentences = [
        sentence
        for sentence in word_sentences
        if sentence.annotations[0].word in annotator.hidden_words
    ]
    scored = score_gold_sentences(model, word_sentences, reporter)
    word_tallies = measure_frames(model, scored) | measure_elements(model, scored)
    return [
        *_summarize("development" if development else "test", tallies),
        *_summarize("unseen words", word_tallies),
    ]


def _measure_span_frames(annotator: Annotator, sentences: Sequence[GoldSentence]) -> Tally:
    """Score frames as `annotate --input` chooses them, without the gold lemma or its class."""
    pairs = [(sentence.text, gold) for sentence in sentences for gold in sentence.annotations]
    predictions = annotator.annotate_targets(TargetQuery(text, gold.spans) for text, gold in pairs)
    tally = Tally()
    for (_, gold), predicted in zip(pairs, predictions, strict=True):
        tally.add_choice(predicted.frame == gold.frame, predicted.probability)
    return tally


def _summarize(split: str, tallies: dict[str, Tally]) -> Iterable[AnnotatorScore]:
    return (tally.summarize(split, name) for name, tally in tallies.items() if tally.gold_count)
