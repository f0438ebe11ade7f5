"""The Home page and search."""

from typing import NamedTuple

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ..db.records import ResourceKind
from ..errors import UsageError
from ..framenet.entries import Hit
from ..text.search_terms import CORPUS_KIND, SEARCH_KINDS, SearchTerm, matches_terms, parse_search
from ..text.words import split_pos
from .context import get_db, get_field, get_integer_field, query_or_empty
from .messages import render_message

blueprint = Blueprint("home", __name__)
HIT_KIND_LABELS = {
    "frame": "Frames",
    "lu": "Lexical units",
    "fe": "Frame elements",
    "sentence": "Sentences",
    CORPUS_KIND: "Corpus sentences",
}
DEFAULT_FRAME_LIMIT = 12
RECENT_DECISION_COUNT = 6
HIT_PREVIEW_SIZE = 8
HIT_PAGE_SIZE = 50


class HitGroup(NamedTuple):
    """The first hits of one kind, and their total count."""

    hits: list[Hit]
    total: int


@blueprint.get("/", endpoint="home")
def show_home() -> str:
    if not any(resource.kind == ResourceKind.FRAMENET for resource in get_db().info()):
        return render_template("empty.html")
    limit = get_integer_field("limit") or DEFAULT_FRAME_LIMIT
    return render_template(
        "home.html",
        prospects=query_or_empty(get_db().prospects, limit + 1),
        limit=limit,
        progress=get_db().progress(),
        recent_decisions=get_db().history(limit=RECENT_DECISION_COUNT),
    )


@blueprint.get("/search", endpoint="search")
def search_lexicon() -> ResponseReturnValue:
    text = get_field("q")
    kind = get_field("kind")
    if not text:
        return redirect(url_for(".home"))
    if split_pos(text)[1]:
        return redirect(url_for("words.word", word=text))
    limit = get_integer_field("limit") or (HIT_PAGE_SIZE if kind else HIT_PREVIEW_SIZE)
    terms: list[SearchTerm] = []
    error_message = ""
    try:
        terms = parse_search(text)
    except UsageError as error:
        error_message = render_message(error.message)
    searched_kinds = [kind] if kind in HIT_KIND_LABELS else list(SEARCH_KINDS)
    groups = {name: _find_hits(text, name, limit) for name in searched_kinds if terms}
    return render_template(
        "search.html",
        text=text,
        terms=terms,
        error_message=error_message,
        groups={name: group for name, group in groups.items() if group.total},
        kind_labels=HIT_KIND_LABELS,
        next_limit=limit + HIT_PAGE_SIZE,
    )


def _find_hits(text: str, kind: str, limit: int) -> HitGroup:
    if kind in ("sentence", CORPUS_KIND):
        hits = get_db().search(text, kind, limit)
        return HitGroup(hits, len(hits) if len(hits) < limit else get_db().count_hits(text, kind))
    hits = get_db().search(text, kind)
    if kind == "frame" and not text.endswith(("*", '"')):
        # Match frame names by prefix, so that `kill` finds Killing. Definitions match exactly.
        prefix_terms = parse_search(f"{text}*")
        prefix_hits = get_db().search(f"{text}*", kind)
        name_hits = [hit for hit in prefix_hits if matches_terms(hit.name, prefix_terms)]
        hits = list(dict.fromkeys(name_hits + hits))
    return HitGroup(hits[:limit], len(hits))
