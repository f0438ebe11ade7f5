"""The frame pages: the index, a frame, its sentences, and the form for a new frame."""

from collections.abc import Callable, Iterable

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ..errors import UsageError
from ..framenet.overlay.records import CORE_TYPES, NewElement
from ..text.words import Word, normalize
from . import diagrams, frame_editing
from .context import (
    flash_success,
    get_curator,
    get_db,
    get_field,
    get_integer_field,
    get_nonempty_fields,
    query_or_empty,
)
from .highlighting import POS_LABELS

DEFAULT_SENTENCE_LIMIT = 25
MAP_CANDIDATE_COUNT = 25

blueprint = Blueprint("frames", __name__)
blueprint.register_blueprint(frame_editing.blueprint)


@blueprint.get("/frames", endpoint="index")
def list_frames() -> str:
    names = sorted(get_db().frames(), key=str.casefold)
    names_by_initial = _group_items(names, key=lambda name: name[0].upper())
    return render_template("frames.html", names=names, names_by_initial=names_by_initial)


@blueprint.get("/frames/new", endpoint="new")
def show_new_frame_form() -> str:
    return render_template("new_frame.html")


@blueprint.get("/parts/frame-names", endpoint="names")
def list_frame_names() -> str:
    return render_template("part_names.html", names=get_db().frames())


@blueprint.post("/frames", endpoint="define")
def define_frame() -> ResponseReturnValue:
    db = get_db()
    name = get_field("name")
    # The API would redefine an existing team frame, overwriting another curator's definition.
    existing_names = {normalize(frame): frame for frame in db.frames()}
    if existing_name := existing_names.get(normalize(name)):
        raise UsageError(f"There is already a frame {existing_name}. Choose another name.")
    elements = [NewElement(fe) for fe in _get_list_field("core")]
    elements += [NewElement(fe, "Peripheral") for fe in _get_list_field("peripheral")]
    decisions = db.define_frame(
        name,
        definition=get_field("definition"),
        elements=elements,
        parent=_get_list_field("parent"),
        seeds=_get_list_field("seeds"),
        curator=get_curator(),
    )
    flash_success(f"Defined the frame {decisions[0].frame}.")
    return redirect(url_for(".frame", name=decisions[0].frame), 303)


@blueprint.get("/frame/<path:name>", endpoint="frame")
def show_frame(name: str) -> str:
    frame = get_db().frame(name)
    elements_by_type = _group_items(
        frame.elements, key=lambda element: element.core_type, key_order=CORE_TYPES
    )
    units_by_pos = _group_items(
        frame.lexical_units,
        key=lambda unit: POS_LABELS.get(unit.pos, "Others"),
        key_order=POS_LABELS.values(),
    )
    return render_template(
        "frame.html",
        frame=frame,
        elements_by_type=elements_by_type,
        units_by_pos=units_by_pos,
        graph=diagrams.build_graph_layout(frame.frame, frame.relations),
    )


@blueprint.get("/parts/map/<path:name>", endpoint="frame_map")
def show_map(name: str) -> str:
    db = get_db()
    frame = db.frame(name)
    candidates = query_or_empty(db.propose, [frame.frame], MAP_CANDIDATE_COUNT)
    candidate_words = [candidate.word for candidate in candidates]
    points = query_or_empty(db.frame_map, [frame.frame], words=candidate_words)
    added_words = {str(Word(unit.lemma, unit.pos)) for unit in frame.lexical_units if unit.added}
    layouts = diagrams.build_map_layouts(points, added_words)
    return render_template("part_map.html", name=name, layouts=layouts)


@blueprint.get("/sentences/<path:name>", endpoint="sentences")
def list_sentences(name: str) -> str:
    db = get_db()
    frame = db.frame(name)
    limit = get_integer_field("limit") or DEFAULT_SENTENCE_LIMIT
    filters = get_nonempty_fields("fe", "pattern")
    return render_template(
        "sentences.html",
        frame=frame,
        elements=[(element.fe, element.fe) for element in frame.elements],
        sentences=db.sentences(frame.frame, limit=limit + 1, **filters),
        sentence_count=db.count_sentences(frame.frame, **filters),
        filters=filters,
        limit=limit,
    )


def _group_items[T](
    items: Iterable[T], key: Callable[[T], str], key_order: Iterable[str] = ()
) -> dict[str, list[T]]:
    """Group `items` by `key`. Groups named in `key_order` come first, and none is empty."""
    groups: dict[str, list[T]] = {name: [] for name in key_order}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return {name: group for name, group in groups.items() if group}


def _get_list_field(name: str) -> list[str]:
    """Return the nonblank values of the comma-separated field `name`."""
    return [value.strip() for value in get_field(name).split(",") if value.strip()]
