"""The Concordance and Sketch pages: a word's occurrences and collocates in the corpora."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ..concordance.records import ADJACENCY, DEPENDENCY, TAGS, Collocate
from ..db.records import ResourceKind
from ..errors import NotFoundError, UsageError
from ..framenet.overlay.records import Example
from .context import get_db, get_field, get_integer_field, query_or_empty

PAGE_SIZE = 40
METHOD_LABELS = {
    DEPENDENCY: "From dependencies in parsed text",
    TAGS: "From patterns of tags in tagged text",
    ADJACENCY: "Adjacent words in untagged text, for any part of speech",
}

blueprint = Blueprint("concordance", __name__)


@blueprint.get("/concordance/<path:word>", endpoint="lines")
def show_concordance(word: str) -> str:
    offset = get_integer_field("offset")
    lines = get_db().concordance(word, PAGE_SIZE + 1, corpora=_get_corpus_names(), offset=offset)
    units = query_or_empty(get_db().lu, word)
    return render_template(
        "concordance.html",
        lines=lines[:PAGE_SIZE],
        has_more=len(lines) > PAGE_SIZE,
        offset=offset,
        page_size=PAGE_SIZE,
        main_unit=max(
            units,
            key=lambda unit: (unit.frame == get_field("frame"), unit.annotations),
            default=None,
        ),
        **_build_page_context(word),
    )


@blueprint.get("/sketch/<path:word>", endpoint="sketch")
def show_sketch(word: str) -> str:
    groups: dict[str, dict[str, list[Collocate]]] = defaultdict(lambda: defaultdict(list))
    for collocate in get_db().sketch(word, corpora=_get_corpus_names()):
        groups[METHOD_LABELS[collocate.method]][collocate.relation].append(collocate)
    return render_template("sketch.html", groups=groups, **_build_page_context(word))


@blueprint.get("/review-line", endpoint="review")
def send_to_review() -> ResponseReturnValue:
    """Redirect to Review with the concordance `line`, written `START SENTENCE_ID`, to mark."""
    start, _, sentence_id = get_field("line").partition(" ")
    if not (get_field("frame") and get_field("word")):
        raise UsageError("Name the frame and the LU of which this sentence is an example.")
    review_url = url_for(
        "review.review",
        name=get_field("frame"),
        word=get_field("word"),
        sentence_id=sentence_id,
        start=start,
    )
    return redirect(review_url, 303)


@blueprint.app_template_global()
def get_sent_example(word: str, saved_examples: Sequence[Example]) -> Example | None:
    """Return the line that Review's URL names, with its marks if it is in `saved_examples`."""
    if not (sentence_id := get_field("sentence_id")):
        return None
    example = get_db().get_corpus_example(word, sentence_id, get_integer_field("start"))
    for saved in saved_examples:
        if (saved.sentence, saved.target) == (example.sentence, example.target):
            return saved
    return example


def attach_corpus_source(example: Example) -> Example:
    """Give `example` the corpus and document of the form's `sentence_id`, unless it was edited."""
    if sentence_id := get_field("sentence_id"):
        # The corpus may have been removed since the page was rendered.
        with suppress(NotFoundError):
            source = get_db().get_corpus_example(get_field("word"), sentence_id)
            if source.sentence == example.sentence.strip():
                return replace(example, provenance=source.provenance)
    return example


def _get_corpus_names() -> list[str]:
    return [name] if (name := get_field("corpus")) else []


def _build_page_context(word: str) -> dict[str, Any]:
    corpora = [resource for resource in get_db().info() if resource.kind == ResourceKind.CORPUS]
    return {
        "word": word,
        "corpus_choices": [(corpus.name, corpus.name) for corpus in corpora],
        "link_arguments": {
            "word": word,
            "corpus": get_field("corpus") or None,
            "frame": get_field("frame") or None,
        },
    }
