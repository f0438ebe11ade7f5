"""The Downloads page, which sends each export as a file."""

from collections.abc import Callable
from typing import NamedTuple

from flask import Blueprint, Response, abort, get_flashed_messages, render_template

from ..api import Database
from .context import get_db, get_field
from .file_transfer import acquire_job_slot, send_download

blueprint = Blueprint("downloads", __name__)
CANDIDATES_PER_FRAME = 20
FILTERS = {"finished": "Finished LUs only", "additions": "The team’s additions only"}


class Export(NamedTuple):
    title: str
    description: str
    suffixes: tuple[str, ...]
    write: Callable[..., object]
    """Takes the database and the output path, and with `has_filters` the keywords in FILTERS."""
    has_filters: bool = False


EXPORTS = {
    "framenet": Export(
        title="Expanded FrameNet",
        description="The release with the team’s decisions, in Berkeley’s XML. NLTK loads it.",
        suffixes=("zip",),
        write=Database.export_framenet,
        has_filters=True,
    ),
    "conll": Export(
        title="Annotated sentences",
        description="In CoNLL’s columns, for training a semantic parser.",
        suffixes=("conll",),
        write=Database.export_conll,
        has_filters=True,
    ),
    "ontolex": Export(
        title="Linked data",
        description="The expanded lexicon as OntoLex-Lemon, in Turtle.",
        suffixes=("ttl",),
        write=Database.export_ontolex,
        has_filters=True,
    ),
    "candidates": Export(
        title="Review sheet",
        description=f"Each frame’s {CANDIDATES_PER_FRAME} best open candidates,"
        " with a column for your verdicts.",
        suffixes=("xlsx", "csv"),
        write=lambda db, path: db.export_candidates(path, limit=CANDIDATES_PER_FRAME),
    ),
    "decisions": Export(
        title="Decisions",
        description="The whole log, with reasons, curators and times.",
        suffixes=("xlsx", "csv", "json"),
        write=lambda db, path: db.export_decisions(path),
    ),
    "exemplars": Export(
        title="Exemplars",
        description="Verbs, roles and nouns, with their counts.",
        suffixes=("csv", "json"),
        write=lambda db, path: db.export_exemplars(path),
    ),
    "vectors": Export(
        title="Vectors",
        description="The default space, in word2vec’s format.",
        suffixes=("bin", "txt"),
        write=lambda db, path: db.export_vectors(path, binary=path.suffix == ".bin"),
    ),
    "thesaurus": Export(
        title="Thesaurus",
        description="Each word’s neighbours in the default thesaurus.",
        suffixes=("csv",),
        write=lambda db, path: db.export_thesaurus(path),
    ),
}


@blueprint.get("/history/downloads", endpoint="downloads")
def list_exports() -> str:
    return render_template("downloads.html", exports=EXPORTS, filters=FILTERS)


@blueprint.get("/warnings")
def pop_warnings() -> list[str]:
    """Return the queued warnings, for the script to show beside a file that it has saved."""
    return [str(warning) for warning in get_flashed_messages(category_filter=["warning"])]


@blueprint.post("/history/downloads/<kind>", endpoint="send")
def download_export(kind: str) -> Response:
    """Send the export `kind`. This is a POST, so that the CSRF check guards the work."""
    export = EXPORTS.get(kind)
    suffix = get_field("suffix")
    if export is None or suffix not in export.suffixes:
        abort(404)
    filters = {name: True for name in FILTERS if export.has_filters and get_field(name)}
    with acquire_job_slot():
        return send_download(
            f"{kind}.{suffix}", lambda path: export.write(get_db(), path, **filters)
        )
