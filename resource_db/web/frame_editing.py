"""The page that edits a frame. Each of its forms is one action in the log."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from .. import edits
from ..edits import Edit
from ..errors import UsageError
from ..framenet.overlay.edit_events import CONSTRAINT_KINDS
from ..framenet.overlay.records import CORE_TYPES
from .context import flash_success, get_curator, get_db, get_field
from .state_tokens import require_state_token

blueprint = Blueprint("editing", __name__)


@blueprint.get("/edit/<path:name>", endpoint="edit")
def show_editor(name: str) -> str:
    db = get_db()
    state_token = db.get_state_token()
    frame = db.frame(name)
    relation_type, parent = get_field("relation_type"), get_field("parent")
    mappings = db.list_mappings(frame.frame)
    parent_frame = db.frame(parent) if parent else None
    suggestions = db.suggest_mappings(frame.frame, parent, relation_type) if parent else []
    return render_template(
        "edit_frame.html",
        frame=frame,
        state_token=state_token,
        choices=db.list_edit_choices(),
        core_types=CORE_TYPES,
        constraint_kinds=CONSTRAINT_KINDS,
        mappings=mappings,
        relation_type=relation_type,
        parent_frame=parent_frame,
        suggestions={suggestion.parent_fe: suggestion for suggestion in suggestions},
    )


@blueprint.post("/edit/<path:name>", endpoint="save")
def save_edits(name: str) -> ResponseReturnValue:
    with require_state_token() as state_token:
        decisions = get_db().edit_frame(
            name, *_parse_edits(), curator=get_curator(), state_token=state_token
        )
    summary = "; ".join(decision.summary for decision in decisions)
    flash_success(f"Saved: {summary}." if decisions else "Nothing changed.")
    return redirect(url_for(".edit", name=name), 303)


def _parse_edits() -> list[Edit]:
    """Return the edits of the posted form, which its field `operation` identifies."""
    fe, definition = get_field("fe"), get_field("definition")
    relation_type, parent = get_field("relation_type"), get_field("parent")
    match operation := get_field("operation"):
        case "define":
            return [edits.SetDefinition(definition)]
        case "add_element":
            return [edits.AddElement(fe, get_field("core_type"), definition)]
        case "update_element":
            changes: list[Edit] = [
                edits.SetCoreType(fe, get_field("core_type")),
                edits.SetDefinition(definition, fe),
            ]
            # An imported name need not be valid as a new one.
            if (new_name := get_field("new_name")) != fe:
                changes.append(edits.RenameElement(fe, new_name))
            return changes
        case "remove_element":
            return [edits.RemoveElement(fe)]
        case "add_core_set":
            return [edits.AddCoreSet(request.form.getlist("member"))]
        case "remove_core_set":
            return [edits.RemoveCoreSet(request.form.getlist("member"))]
        case "add_constraint":
            return [edits.AddConstraint(get_field("kind"), fe, get_field("other_fe"))]
        case "remove_constraint":
            return [edits.RemoveConstraint(get_field("kind"), fe, get_field("other_fe"))]
        case "add_type":
            return [edits.AddSemanticType(get_field("semantic_type"), fe)]
        case "remove_type":
            return [edits.RemoveSemanticType(get_field("semantic_type"), fe)]
        case "relate":
            return _parse_relation_edits(relation_type, parent)
        case "unrelate":
            return [edits.RemoveRelation(relation_type, parent)]
        case "set_status":
            return [edits.SetUnitStatus(get_field("lu"), get_field("status"))]
    raise UsageError(f"operation must name a form of the page, got {operation!r}.")


def _parse_relation_edits(relation_type: str, parent: str) -> list[Edit]:
    """Return the edits for the mapping form, whose rows have a stored and a selected FE."""
    form = request.form
    columns = form.getlist("parent_fe"), form.getlist("stored_fe"), form.getlist("selected_fe")
    added_pairs, removed_pairs = [], []
    for parent_fe, stored_fe, selected_fe in zip(*columns, strict=False):
        if stored_fe and stored_fe != selected_fe:
            removed_pairs.append((parent_fe, stored_fe))
        if selected_fe:
            added_pairs.append((parent_fe, selected_fe))
    addition = edits.AddRelation(relation_type, parent, added_pairs)
    if not removed_pairs:
        return [addition]
    return [edits.RemoveMappings(relation_type, parent, removed_pairs), addition]
