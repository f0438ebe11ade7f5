"""The History page: the log, conflicts to settle, and the curators' agreement."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ..errors import NotFoundError, UsageError
from ..framenet.entries import get_sense_label
from ..framenet.overlay.records import DEFINE, EDIT, UNDO, VERDICTS, Decision
from .context import (
    flash_success,
    get_curator,
    get_db,
    get_field,
    get_integer_field,
    get_nonempty_fields,
    query_or_empty,
)
from .drafts import get_latest_id
from .file_transfer import receive_upload
from .messages import render_message
from .state_tokens import require_state_token

blueprint = Blueprint("history", __name__)
FILTER_FIELDS = "frame", "word", "curator", "verdict", "since"
PAGE_SIZE = 50


@blueprint.get("/history", endpoint="history")
def show_history() -> str:
    state_token = get_db().get_state_token()
    filters = get_nonempty_fields(*FILTER_FIELDS)
    offset = get_integer_field("offset")
    decisions: list[Decision] = []
    error_message = ""
    try:
        decisions = get_db().history(**filters, limit=PAGE_SIZE + 1, offset=offset)
    except (NotFoundError, UsageError) as error:
        error_message = render_message(error.message)
    return render_template(
        "history.html",
        state_token=state_token,
        decisions=decisions,
        action_sizes=get_db().get_action_sizes(decision.action for decision in decisions),
        error_message=error_message,
        filters=filters,
        offset=offset,
        page_size=PAGE_SIZE,
        verdicts=[(verdict, verdict.capitalize()) for verdict in (*VERDICTS, UNDO, DEFINE, EDIT)],
        conflict_count=len(query_or_empty(get_db().conflicts)),
    )


@blueprint.post("/history/undo", endpoint="undo")
def undo_action() -> ResponseReturnValue:
    undo_requested_action()
    return redirect(url_for(".history", **get_nonempty_fields(*FILTER_FIELDS, "offset")), 303)


@blueprint.get("/history/conflicts", endpoint="conflicts")
def list_conflicts() -> ResponseReturnValue:
    state_token = get_db().get_state_token()
    offset = get_integer_field("offset")
    all_conflicts = get_db().conflicts()
    if offset and offset >= len(all_conflicts):
        last_page_offset = max(len(all_conflicts) - 1, 0) // PAGE_SIZE * PAGE_SIZE
        return redirect(url_for(".conflicts", offset=last_page_offset or None))
    page_conflicts = all_conflicts[offset : offset + PAGE_SIZE]
    return render_template(
        "conflicts.html",
        state_token=state_token,
        conflicts=page_conflicts,
        draft_revisions=[
            get_latest_id(get_lu_decisions(item.frame, item.lu, get_curator()))
            for item in page_conflicts
        ],
        offset=offset,
        page_size=PAGE_SIZE,
        has_more=len(all_conflicts) > offset + PAGE_SIZE,
    )


@blueprint.get("/history/agreement", endpoint="agreement")
def show_agreement() -> str:
    return render_template("agreement.html", pairs=get_db().agreement())


@blueprint.post("/history/conflicts", endpoint="settle")
def settle_conflict() -> ResponseReturnValue:
    word = get_field("word")
    verdict = get_field("verdict")
    with require_state_token() as state_token:
        decisions = get_db().settle(
            get_field("frame"),
            word,
            verdict,
            reason=get_field("reason"),
            curator=get_curator(),
            state_token=state_token,
        )
    flash_success(f"Settled {word}: {verdict}." if decisions else f"{word} is settled already.")
    return redirect(url_for(".conflicts", offset=get_integer_field("offset") or None), 303)


@blueprint.post("/history/sheet", endpoint="load_sheet")
def import_sheet() -> ResponseReturnValue:
    with receive_upload() as path:
        decisions = get_db().import_decisions(path, curator=get_curator(), as_curator=True)
    flash_success(f"New decisions in the sheet: {len(decisions):,}.")
    return redirect(url_for(".history"), 303)


def undo_requested_action() -> list[Decision]:
    """Undo the whole action that the form names, so that a repeated request undoes no other."""
    with require_state_token() as state_token:
        undone = get_db().undo(
            action=get_integer_field("undone"), curator=get_curator(), state_token=state_token
        )
    definitions = [decision for decision in undone if decision.verdict == DEFINE]
    if definitions and len({decision.frame for decision in undone}) == 1:
        flash_success(f"Took back your definition of {definitions[0].frame}.")
    elif all(decision.verdict == EDIT for decision in undone):
        flash_success(f"Took back your edit of {undone[0].frame}.")
    elif len({decision.lu for decision in undone}) == 1:
        flash_success(f"Took back your decision on {undone[0].lu}.")
    else:
        flash_success(f"Took back your {len(undone):,} decisions.")
    return undone


def get_lu_decisions(frame: str, lu: str, curator_name: str | None = None) -> list[Decision]:
    """Return the log's rows for `lu` in `frame`, newest first, without those of other senses."""
    decisions = get_db().history(frame, lu, curator_name)
    return [decision for decision in decisions if decision.sense == get_sense_label(lu)]
