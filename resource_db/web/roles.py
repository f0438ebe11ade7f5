"""The Roles page, which scores the plausibility of a noun in each role of a verb."""

from collections import Counter
from itertools import islice
from typing import Any

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from ..db.records import ResourceKind
from ..errors import NotFoundError, UsageError
from ..files.table_writer import save_records
from ..framenet.records import ROLES
from ..roles.records import MAX_RATING, MIN_RATING, SCORE_FIELDS, Score, Scoring
from ..roles.scorers.registry import MODEL_SPECS
from .context import get_db, get_field
from .file_transfer import acquire_job_slot, receive_upload, send_download
from .messages import render_message

ROLE_LABELS = dict(
    zip(ROLES, ["Agent", "Patient", "Recipient", "Instrument", "Location"], strict=True)
)
MAX_DISPLAYED_SCORES = 500
MAX_DISPLAYED_EXEMPLARS = 6

blueprint = Blueprint("roles", __name__)


@blueprint.get("/roles", endpoint="roles")
def score_pair() -> str:
    verb = get_field("verb")
    noun = get_field("noun")
    if not (verb and noun):
        return _render_page([])
    try:
        scores = get_db().score(verb, noun, explain=True, **_get_scoring_arguments())
    except (NotFoundError, UsageError) as error:
        return _render_page([], error_message=render_message(error.message))
    return _render_page(scores)


@blueprint.post("/roles", endpoint="score_list")
def score_upload() -> ResponseReturnValue:
    with acquire_job_slot(), receive_upload() as input_path:
        result = get_db().score_file(input_path, **_get_scoring_arguments())
        if get_field("download"):
            columns = [name for name in SCORE_FIELDS if name != "exemplars"] + result.carried
            rows = (score.to_row() for score in result.scores)
            return send_download("scores.csv", lambda path: save_records(path, columns, rows))
        scores = list(islice(result.scores, MAX_DISPLAYED_SCORES + 1))
    is_truncated = len(scores) > MAX_DISPLAYED_SCORES
    return _render_page(scores[:MAX_DISPLAYED_SCORES], is_upload=True, is_truncated=is_truncated)


def _get_scoring_arguments() -> dict[str, Any]:
    scoring = Scoring(get_field("model") or "best", language_models=not get_field("quick"))
    return {"scoring": scoring, "frame": get_field("frame") or None}


def _count_nearest_exemplars(score: Score) -> list[tuple[tuple[str, str, str], int]]:
    """Return the nearest (verb, role, noun) triples, with their counts summed over sources."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for exemplar in score.exemplars or ():
        counts[exemplar.verb, exemplar.role, exemplar.noun] += exemplar.count
    return list(counts.items())[:MAX_DISPLAYED_EXEMPLARS]


def _render_page(
    scores: list[Score],
    *,
    is_upload: bool = False,
    is_truncated: bool = False,
    error_message: str = "",
) -> str:
    # Without a fixed rating scale, the bars are relative to the scores shown.
    has_rating_scale = all(MODEL_SPECS[score.model].has_rating_scale for score in scores)
    values = [0.0, *(score.score for score in scores if score.score is not None)]
    minimum = MIN_RATING if has_rating_scale else min(values)
    maximum = MAX_RATING if has_rating_scale else max(values)
    resource_kinds = {resource.kind for resource in get_db().info()}
    return render_template(
        "roles.html",
        scores=scores,
        normalize_score=lambda value: (value - minimum) / (maximum - minimum or 1),
        has_rating_scale=has_rating_scale,
        is_upload=is_upload,
        is_truncated=is_truncated,
        role_labels=ROLE_LABELS,
        count_nearest_exemplars=_count_nearest_exemplars,
        models=[(model, f"{model}: {spec.description}") for model, spec in MODEL_SPECS.items()],
        has_language_models=ResourceKind.LANGUAGE_MODELS in resource_kinds,
        error_message=error_message,
    )
