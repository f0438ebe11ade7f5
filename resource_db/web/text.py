"""The Text page, which shows pasted text with its targets, frames, roles and gaps."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ..annotator.records import PredictedAnnotation, PredictedSentence
from ..db.records import ResourceKind
from ..errors import InputError, NotFoundError, UsageError
from ..framenet.entries import AnnotatedSentence
from ..framenet.spans import Span
from ..text.words import Word
from .context import get_db
from .file_transfer import acquire_job_slot
from .highlighting import assign_hues
from .messages import render_message

MAX_TEXT_CHARACTERS = 5000
MIN_CONFIDENT_PROBABILITY = 0.5

blueprint = Blueprint("text", __name__)


class TargetView(NamedTuple):
    """A predicted annotation, with the HTML id of its row and its form for `render_sentence`."""

    element_id: str
    prediction: PredictedAnnotation
    annotation: AnnotatedSentence


class SentenceView(NamedTuple):
    """A sentence as (text, target or None) `segments`, and its targets in order."""

    segments: list[tuple[str, TargetView | None]]
    targets: list[TargetView]


@blueprint.get("/text", endpoint="text")
def show_form() -> str:
    return _render_page("")


@blueprint.post("/text", endpoint="annotate")
def annotate_text() -> ResponseReturnValue:
    # Browsers send each line break as two characters.
    text = request.form.get("text", "").replace("\r\n", "\n")
    if len(text) > MAX_TEXT_CHARACTERS:
        message = (
            f"The text has {len(text):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}."
            " Annotate it in parts."
        )
        return _render_page(text, error_message=message)
    if not _has_annotator():
        return _render_page(text)
    try:
        with acquire_job_slot():
            sentences = list(get_db().annotate_sentences(text))
    except (InputError, NotFoundError, UsageError) as error:
        return _render_page(text, error_message=render_message(error.message))
    return _render_page(text, sentences)


def _has_annotator() -> bool:
    return any(resource.kind == ResourceKind.ANNOTATOR for resource in get_db().info())


def _render_page(
    text: str, sentences: Sequence[PredictedSentence] = (), error_message: str = ""
) -> str:
    predictions = [prediction for sentence in sentences for prediction in sentence.annotations]
    frames = {prediction.frame for prediction in predictions if prediction.frame}
    return render_template(
        "text.html",
        text=text,
        sentences=[_build_sentence_view(index, item) for index, item in enumerate(sentences)],
        lu_count=sum(prediction.is_lu for prediction in predictions),
        gap_count=sum(not prediction.is_lu for prediction in predictions),
        hues_by_frame={frame: assign_hues(get_db().frame(frame)) for frame in frames},
        has_annotator=_has_annotator(),
        error_message=error_message,
        max_characters=MAX_TEXT_CHARACTERS,
        min_confident_probability=MIN_CONFIDENT_PROBABILITY,
    )


def _build_sentence_view(sentence_index: int, sentence: PredictedSentence) -> SentenceView:
    targets = [
        TargetView(f"target-{sentence_index}-{index}", prediction, _convert_prediction(prediction))
        for index, prediction in enumerate(sentence.annotations)
    ]
    # Where targets overlap, a character links to the first one.
    target_indexes = {
        offset: index
        for index, target in reversed(list(enumerate(targets)))
        for start, stop in target.prediction.spans
        for offset in range(start, stop)
    }
    segments = [
        (
            "".join(sentence.sentence[offset] for offset in offsets),
            None if index is None else targets[index],
        )
        for index, offsets in groupby(range(len(sentence.sentence)), target_indexes.get)
    ]
    return SentenceView(segments, targets)


def _convert_prediction(prediction: PredictedAnnotation) -> AnnotatedSentence:
    return AnnotatedSentence(
        annotation_id=0,
        frame=prediction.frame or "",
        lu=str(Word(prediction.lemma, prediction.pos)),
        sentence=prediction.sentence,
        marked="",
        target=list(prediction.spans),
        fillers=[
            Span(fe=element.fe, start=element.start, stop=element.stop, text=element.text)
            for element in prediction.elements
        ],
    )
