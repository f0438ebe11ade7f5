"""The Review page: one candidate with its evidence, and the decisions made on it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..db.records import ResourceKind
from ..errors import NotFoundError, UsageError
from ..framenet.annotation_markup import parse_example
from ..framenet.entries import UnitEntry, get_sense_label
from ..framenet.overlay.records import (
    ACCEPT,
    CONFLICT,
    DEFER,
    DEFINE,
    EDIT,
    REJECT,
    RETRACT,
    RETRACTED,
    Choice,
    Decision,
    Example,
    Item,
    is_same_curator,
)
from ..text.words import Word, normalize, parse_word, split_pos
from . import queues
from .concordance import attach_corpus_source
from .context import (
    flash_success,
    get_curator,
    get_db,
    get_field,
    get_integer_field,
    query_or_empty,
)
from .drafts import get_draft_attributes, get_draft_revision, get_latest_id, is_in_effect
from .example_marks import parse_marks, serialize_marks
from .history import get_lu_decisions, undo_requested_action
from .state_tokens import require_state_token

blueprint = Blueprint("review", __name__)
blueprint.add_app_template_global(get_draft_attributes)
blueprint.add_app_template_global(get_draft_revision)
blueprint.add_app_template_global(is_same_curator)
blueprint.add_app_template_global(serialize_marks)

PAST_TENSES = {ACCEPT: "Accepted", REJECT: "Rejected", DEFER: "Deferred", RETRACT: "Retracted"}
CORPUS_SENTENCE_COUNT = 4
HISTORY_BATCH_SIZE = 12


@blueprint.get("/review", endpoint="resume")
def resume_review() -> ResponseReturnValue:
    """Redirect to the requested frame, else the last one worked on, else the most promising."""
    frame = get_field("frame")
    if not frame and (last_action := _get_last_action()):
        frame = last_action[0].frame
    if not frame and (prospects := query_or_empty(get_db().prospects, 1)):
        frame = prospects[0].frame
    return redirect(url_for(".review", name=frame) if frame else url_for("home.home"))


@blueprint.get("/review/<path:name>", endpoint="review")
def show_review(name: str) -> str:
    db = get_db()
    # Read first: a decision logged while the page is assembled must make the token stale.
    state_token = db.get_state_token()
    frame = db.frame(name)
    items = db.items(frame.frame)
    length = get_integer_field("length") or queues.PAGE_SIZE
    queue = queues.get_queue(frame.frame, length + 1)
    next_length = length + queues.PAGE_SIZE if len(queue) > length else None
    queue = queue[:length]

    word = _get_requested_word(queue)
    members = frame.lexical_units
    matching_lus = _resolve_lu(word, members=members, items=items, queue=queue)
    word = matching_lus[0] if len(matching_lus) == 1 else word
    index = next(
        (position for position, entry in enumerate(queue) if _is_same_lu(entry.word, word)), None
    )
    candidate = None if index is None else queue[index].candidate
    if word and not candidate:
        with suppress(NotFoundError):
            candidate = db.candidate(frame.frame, word)

    decisions = get_lu_decisions(frame.frame, word) if word else []
    curator_decisions = [row for row in decisions if is_same_curator(row.curator, get_curator())]
    is_blind = index is not None and queue[index].is_blind
    if is_blind:
        items = []
        decisions = []
        members = [unit for unit in members if not unit.added]
    item = next((item for item in items if _is_same_lu(item.lu, word)), None)
    unit = next((unit for unit in members if _is_same_lu(unit.lu, word)), None)
    definition = unit.definition if unit else item.definition if item else ""
    last_action = _get_last_action()
    has_model = bool(queue) or any(resource.kind == ResourceKind.MODEL for resource in db.info())
    return render_template(
        "review.html",
        state_token=state_token,
        is_blind=is_blind,
        frame=frame,
        members=members,
        units_by_word=_index_units(members),
        word=word,
        senses=matching_lus if len(matching_lus) > 1 else [],
        candidate=candidate,
        item=item,
        unit=unit,
        # A single-line input drops line breaks, which would look like an edit.
        definition=" ".join(definition.split()),
        saved_examples=_get_saved_examples(decisions),
        decision_revision=get_latest_id(curator_decisions),
        accept_revision=get_latest_id(row for row in curator_decisions if row.verdict == ACCEPT),
        queue=queue,
        index=index,
        next_length=next_length,
        queue_labels=queues.QUEUE_LABELS,
        filter_labels=queues.FILTER_LABELS,
        options=queues.get_options(),
        items_in_frame=items,
        last_action=last_action,
        undo_label=last_action and _describe_action(last_action, frame.frame),
        has_model=has_model,
    )


@blueprint.get("/parts/examples/<path:name>", endpoint="examples")
def list_examples(name: str) -> str:
    """Render corpus sentences for the word. One that is already saved carries its saved marks."""
    word = get_field("word")
    corpus_examples = query_or_empty(get_db().examples, name, word, limit=CORPUS_SENTENCE_COUNT)
    saved_examples = _get_saved_examples(get_lu_decisions(name, word)) if corpus_examples else []
    marks = []
    for corpus_example in corpus_examples:
        unmarked = Example(corpus_example.sentence, corpus_example.target)
        same_sentence = [saved for saved in saved_examples if saved.sentence == unmarked.sentence]
        same_target = [
            saved for saved in same_sentence if list(saved.target) == list(unmarked.target)
        ]
        example = (same_target or same_sentence or [unmarked])[0]
        marks.append(serialize_marks(example.target, example.fillers))
    return render_template("part_examples.html", examples=corpus_examples, marks=marks)


@blueprint.post("/review/<path:name>", endpoint="decide")
def save_decision(name: str) -> ResponseReturnValue:
    word = get_field("word")
    verdict = get_field("verdict")
    if verdict and verdict not in PAST_TENSES:
        raise NotFoundError.from_suggestions("verdict", verdict, PAST_TENSES)
    with require_state_token(is_blind=bool(get_field("is_blind"))) as state_token:
        if verdict:
            _save_verdict(frame=name, word=word, verdict=verdict, state_token=state_token)
        else:
            _save_move(name, word, state_token)
    next_url = url_for(
        ".review", name=name, at=get_integer_field("at") or None, **queues.get_options()
    )
    return redirect(next_url, 303)


@blueprint.post("/undo", endpoint="undo")
def undo_action() -> ResponseReturnValue:
    undone = undo_requested_action()
    if any(decision.verdict in (DEFINE, EDIT) for decision in undone):
        return redirect(url_for("history.history"), 303)
    first = undone[0]
    next_url = url_for(".review", name=first.frame, word=first.lu, **queues.get_options())
    return redirect(next_url, 303)


def _get_requested_word(queue: Sequence[queues.QueueEntry]) -> str:
    """Return the field `word`, else the word of `queue` at index `at`, else an empty string."""
    word = get_field("word")
    if not word and queue:
        word = queue[min(get_integer_field("at"), len(queue) - 1)].word
    if word and not parse_word(word).pos:
        raise UsageError(f"Write '{word}' with its part of speech, as in {word}.v or {word}.n.")
    return word


def _save_verdict(frame: str, word: str, verdict: str, state_token: int) -> None:
    choice = Choice(frame, word, verdict, reason=get_field("reason"), state_token=state_token)
    if verdict == ACCEPT:
        choice = replace(
            choice,
            definition=_get_edited_definition(),
            clears_definition=bool(get_field("initial_definition")) and not get_field("definition"),
            examples=_parse_examples(),
        )
    decisions = get_db().decide([choice], curator=get_curator())
    _flash_result(decisions, f"{PAST_TENSES[verdict]} {word}.")


def _save_move(frame: str, word: str, state_token: int) -> None:
    # A rival frame's button follows the text field in the form, and takes precedence.
    target = next(filter(None, reversed(request.form.getlist("target"))), "").strip()
    if not target:
        raise UsageError("Name the frame in which to accept it.")
    if _parse_examples():
        raise UsageError("The example is marked with this frame's roles. Clear it to move.")
    decisions = get_db().move(
        word,
        frame,
        target,
        reason=get_field("reason"),
        curator=get_curator(),
        definition=_get_edited_definition(),
        state_token=state_token,
    )
    # `decisions` has no row for a target that already has the word.
    _flash_result(decisions, f"Moved {word} to {get_db().frame(target).frame}.")


def _get_edited_definition() -> str:
    """Return the form's definition, or "" if it is the one that the page was rendered with."""
    return (
        ""
        if get_field("definition") == get_field("initial_definition")
        else get_field("definition")
    )


def _parse_examples() -> list[Example | str]:
    """Return the form's sentence with its marks, or without any as text in the CLI's notation."""
    sentence = request.form.get("sentence", "")
    if not sentence.strip():
        return []
    if not get_field("marks"):
        return [sentence]
    return [attach_corpus_source(parse_marks(sentence, get_field("marks")))]


def _flash_result(decisions: list[Decision], message: str) -> None:
    if not decisions:
        flash_success("That was so already. Nothing has changed.")
    elif any(decision.status == CONFLICT for decision in decisions):
        flash(f"{message} Another curator disagrees: settle the conflict in History.", "warning")
    else:
        flash_success(message)


def _is_same_lu(lu: str, other_lu: str) -> bool:
    """Compare names with their senses: `kamikaze [attack].n` is not `kamikaze [person].n`."""
    spelling, pos = split_pos(lu)
    other_spelling, other_pos = split_pos(other_lu)
    return (normalize(spelling), pos) == (normalize(other_spelling), other_pos)


def _resolve_lu(
    word: str,
    members: Sequence[UnitEntry],
    items: Sequence[Item],
    queue: Sequence[queues.QueueEntry],
) -> list[str]:
    """Return the existing LUs that `word` may name: its exact match, else each of its senses."""
    lus = [unit.lu for unit in members]
    lus += [item.lu for item in items if item.status == RETRACTED]
    for lu in [*lus, *(item.lu for item in items), *(entry.word for entry in queue)]:
        if _is_same_lu(lu, word):
            return [lu]
    added_lus = {unit.lu for unit in members if unit.added}
    return [
        lu
        for lu in lus
        if lu not in added_lus
        and parse_word(lu) == parse_word(word)
        and get_sense_label(word) in ("", get_sense_label(lu))
    ]


def _index_units(units: Sequence[UnitEntry]) -> dict[str, UnitEntry]:
    """Map each `lemma.pos` to its LU, preferring one without a sense label."""
    labelled_first = sorted(units, key=lambda unit: not get_sense_label(unit.lu))
    return {str(Word(unit.lemma, unit.pos)): unit for unit in labelled_first}


def _get_saved_examples(decisions: Sequence[Decision]) -> list[Example]:
    """Return the latest version of each example in `decisions`, which are newest first."""
    latest_versions = {}
    for decision in filter(is_in_effect, reversed(decisions)):
        for example in map(parse_example, decision.examples):
            latest_versions[example.sentence, tuple(example.target)] = example
    return list(latest_versions.values())


def _get_last_action() -> list[Decision]:
    """Return the curator's last action in effect, oldest row first. A long one is truncated."""
    limit = HISTORY_BATCH_SIZE
    while True:
        recent_decisions = get_db().history(curator=get_curator(), limit=limit)
        in_effect = list(filter(is_in_effect, recent_decisions))
        if len(in_effect) > 2 or len(recent_decisions) < limit:
            return [row for row in reversed(in_effect) if row.action == in_effect[0].action]
        limit *= 4


def _describe_action(action: list[Decision], current_frame: str) -> str:
    """Return the Undo button's label. It names the action's frame unless that is the current."""
    first, last = action[0], action[-1]
    if first.verdict in (DEFINE, EDIT):
        return f"{first.verdict} {first.frame}"
    if len({decision.lu for decision in action}) > 1:
        return f"all the decisions made with {last.lu}"
    verdict = "move" if first.frame != last.frame else first.verdict
    return f"{verdict} {first.lu}" + (f" in {first.frame}" if first.frame != current_frame else "")
