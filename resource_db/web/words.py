"""The Word page: a word's LUs, valence, sentences, proposed frames and neighbours."""

from collections import defaultdict
from typing import Any

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ..errors import NotFoundError
from ..framenet.entries import Realization, UnitEntry, get_sense_label
from ..proposals.records import Candidate
from ..text.words import parse_word
from . import concordance
from .context import get_db, get_field, get_integer_field, get_nonempty_fields, query_or_empty
from .file_transfer import acquire_job_slot
from .messages import render_message

DEFAULT_SENTENCE_LIMIT = 15
NEIGHBOR_COUNT = 20
PROPOSED_FRAME_COUNT = 5

blueprint = Blueprint("words", __name__)
blueprint.register_blueprint(concordance.blueprint)


@blueprint.post("/word/<path:word>", endpoint="predict")
def predict_frames(word: str) -> ResponseReturnValue:
    """Run the model on `word`. Loading the model is slow, so no GET request does it."""
    with acquire_job_slot():
        return _render_page(word, has_predictions=True, candidates=_find_best_candidates([word]))


@blueprint.get("/word/<path:word>", endpoint="word")
def show_word(word: str) -> ResponseReturnValue:
    return _render_page(word)


def _render_page(word: str, **prediction_context: object) -> ResponseReturnValue:
    try:
        units = get_db().lu(word)
    except NotFoundError as error:
        return _render_unlisted_word(word, render_message(error.message), prediction_context)
    unit = _select_unit(units, word)
    limit = get_integer_field("limit") or DEFAULT_SENTENCE_LIMIT
    usage = _build_usage_context(unit, limit) if unit.annotations else {}
    return render_template(
        "word.html", word=word, units=units, unit=unit, limit=limit, **usage, **prediction_context
    )


def _build_usage_context(unit: UnitEntry, sentence_limit: int) -> dict[str, object]:
    """Return the template variables for the valence and the annotated sentences of `unit`."""
    db = get_db()
    pattern = get_field("pattern") or None
    filters: dict[str, Any] = {
        "pattern": pattern,
        "exact": bool(pattern and get_field("exact")),
        "literal": bool(pattern),
    }
    return {
        "pattern": pattern,
        "frame": db.frame(unit.frame),
        "realizations": _group_by_element(db.realizations(unit.lu, unit.frame)),
        "patterns": db.valence(unit.lu, unit.frame),
        "sentences": db.sentences(unit.frame, unit.lu, limit=sentence_limit + 1, **filters),
        "sentence_count": db.count_sentences(unit.frame, unit.lu, **filters),
    }


def _select_unit(units: list[UnitEntry], word: str) -> UnitEntry:
    """Return the LU that the URL names, or else the one with the most annotations."""
    name = get_field("lu") or word
    return max(
        units,
        key=lambda unit: (
            unit.frame == get_field("frame"),
            unit.lu == name,
            get_sense_label(unit.lu) == get_sense_label(name),
            unit.annotations,
        ),
    )


def _render_unlisted_word(
    word: str, hint: str, prediction_context: dict[str, object]
) -> ResponseReturnValue:
    """Render a word that has no LU, or redirect a purely inflected form to its lemma."""
    lemmas = [parse_word(lemma) for lemma in query_or_empty(get_db().find_lemmas, word)]
    base_forms = [lemma for lemma in lemmas if lemma.lemma != parse_word(word).lemma]
    # A redirect sets `form`, which prevents a loop between two words that inflect each other.
    if base_forms and base_forms == lemmas and not get_field("form"):
        first = base_forms[0]
        has_several_pos = sum(base.lemma == first.lemma for base in base_forms) > 1
        target = first.lemma if has_several_pos else str(first)
        return redirect(
            url_for(".word", word=target, form=word, **get_nonempty_fields("frame")), 303
        )
    return render_template(
        "word.html",
        word=word,
        hint=hint,
        base_forms=list(map(str, base_forms)),
        **prediction_context,
    )


@blueprint.get("/parts/proposed/<path:word>", endpoint="proposed")
def list_proposed_frames(word: str) -> str:
    try:
        ranked_words = get_db().ranked_words(word)
    except NotFoundError as error:
        return render_template(
            "part_proposed.html", missing_model_message=render_message(error.message)
        )
    candidates = _find_best_candidates(ranked_words) if ranked_words else []
    return render_template(
        "part_proposed.html", word=word, candidates=candidates, has_predictions=bool(ranked_words)
    )


@blueprint.get("/parts/neighbors/<path:word>", endpoint="neighbors")
def list_neighbors(word: str) -> str:
    neighbors = query_or_empty(get_db().similar_words, word, limit=NEIGHBOR_COUNT)
    return render_template("part_neighbors.html", neighbors=neighbors)


def _find_best_candidates(words: list[str]) -> list[Candidate]:
    """Return the most probable frames for `words`, excluding those in which they are LUs."""
    candidates = [
        candidate
        for candidate in get_db().assign(words)
        if candidate.frame and candidate.status != "lu"
    ]
    candidates.sort(key=lambda candidate: -(candidate.probability or 0))
    return candidates[:PROPOSED_FRAME_COUNT]


def _group_by_element(realizations: list[Realization]) -> list[tuple[str, int, list[Realization]]]:
    """Return (FE, total count, realizations) tuples, in descending order of count."""
    groups = defaultdict(list)
    for realization in sorted(realizations, key=lambda realization: -realization.count):
        groups[realization.fe].append(realization)
    rows = [
        (fe, sum(realization.count for realization in group), group) for fe, group in groups.items()
    ]
    return sorted(rows, key=lambda row: -row[1])
