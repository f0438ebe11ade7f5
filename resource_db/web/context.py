"""Request-scoped access to the database, the curator, form fields and flashed messages."""

from collections.abc import Callable
from typing import Any

from flask import Response, current_app, flash, g, has_request_context, request

from ..api import Database
from ..errors import NotFoundError
from ..progress import Reporter
from .messages import render_message

MAX_INTEGER_FIELD = 2**31 - 1


class PageReporter(Reporter):
    """Collects the API's notes in `g.notes`, for the page of the request that caused them."""

    def note(self, text: str) -> None:
        if not has_request_context():
            return
        warning = render_message(text, g.get("file_names"))
        if warning and warning not in g.setdefault("notes", []):
            g.notes.append(warning)


def get_db() -> Database:
    """Return the database of the current application."""
    db: Database = current_app.config["DATABASE"]
    return db


def get_curator() -> str:
    """Return the name recorded with this request's decisions. No request field can set it."""
    return str(g.curator)


def flash_success(message: str) -> None:
    """Queue `message` as a confirmation on the next page."""
    flash(message, "saved")


def flash_pending_notes(response: Response) -> Response:
    """Flash the notes of a POST whose `response`, a redirect or a file, cannot show them."""
    is_rendered_page = not response.location and "Content-Disposition" not in response.headers
    if request.method == "POST" and not is_rendered_page:
        for note in g.get("notes", []):
            flash(note, "warning")
    return response


def get_field(name: str) -> str:
    """Return the stripped form or query field `name`, or "" if it is missing."""
    return request.values.get(name, "").strip()


def get_nonempty_fields(*names: str) -> dict[str, Any]:
    """Return the nonempty fields among `names`, as keyword arguments for a URL or an API call."""
    return {name: value for name in names if (value := get_field(name))}


def get_integer_field(name: str) -> int:
    """Return the field `name` clamped to [0, MAX_INTEGER_FIELD], or 0 if it is no integer."""
    return min(max(request.values.get(name, 0, type=int), 0), MAX_INTEGER_FIELD)


def query_or_empty[T](query: Callable[..., list[T]], *args: Any, **kwargs: Any) -> list[T]:
    """Return `query(*args, **kwargs)`, or an empty list if it raises NotFoundError."""
    try:
        return query(*args, **kwargs)
    except NotFoundError:
        return []
