"""The Flask application: blueprints, request checks and error handlers."""

from threading import Semaphore

from flask import Flask, current_app, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from ..api import Database
from ..errors import FramelexError, NotFoundError, StoreError
from ..text.words import split_pos
from . import downloads, frames, highlighting, history, home, review, roles, text, validation, words
from .auth import configure_authentication
from .context import flash_pending_notes
from .file_transfer import MAX_CONCURRENT_JOBS
from .messages import render_message
from .proxy import TrustedProxyMiddleware
from .security import MAX_UPLOAD_MEGABYTES, configure_security
from .site import Site
from .suggestions import build_suggestion_links


def create_app(db: Database, site: Site | None = None) -> Flask:
    """Return the workbench for `db` as a WSGI application, with the access options of `site`."""
    app = Flask(__name__)
    site = site or Site()
    app.config.update(DATABASE=db, JOB_SEMAPHORE=Semaphore(MAX_CONCURRENT_JOBS))
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(
        upload_megabytes=MAX_UPLOAD_MEGABYTES, highlighting=highlighting, split_pos=split_pos
    )
    configure_security(app, site)
    configure_authentication(app, site)
    for module in home, review, frames, words, text, roles, history, validation, downloads:
        app.register_blueprint(module.blueprint)
    app.after_request(flash_pending_notes)
    if site.has_proxy:
        app.wsgi_app = TrustedProxyMiddleware(app.wsgi_app, site)  # type: ignore[method-assign]
    app.register_error_handler(FramelexError, _handle_library_error)
    app.register_error_handler(HTTPException, _handle_http_error)
    return app


def _handle_library_error(error: FramelexError) -> ResponseReturnValue:
    message = render_message(error.message)
    if isinstance(error, StoreError):
        if error.__cause__:
            # A driver's error names the database's file, or its host and role.
            current_app.logger.error("%s", error)
            message = "The database is unavailable. The server’s log has the cause."
        return _render_error("The database did not answer", f"{message} Try again shortly.", 503)
    if isinstance(error, NotFoundError):
        return _render_error("Not found", message, 404, suggestions=build_suggestion_links(error))
    return _render_error("That cannot be done", message, 400)


def _handle_http_error(error: HTTPException) -> ResponseReturnValue:
    message = str(error.description)
    if isinstance(error, CSRFError):
        message = "This page has expired, or was opened by another curator. Reload it."
    elif isinstance(error, RequestEntityTooLarge):
        message = f"An upload may be {MAX_UPLOAD_MEGABYTES} MB at most. Split the file."
    elif error.code == 404:
        message = "There is no page at this address."
    elif error.code == 500:
        message = "Framelex has failed. The server’s log has the cause."
    return _render_error(error.name.capitalize(), message, error.code or 500)


def _render_error(
    title: str, message: str, status: int, suggestions: dict[str, str] | None = None
) -> ResponseReturnValue:
    """Return an error page, or the message as JSON if a script sent the request."""
    if "X-Requested-With" in request.headers:
        return {"problem": message}, status
    return render_template(
        "error.html",
        title=title,
        message=message,
        suggestions=suggestions,
        is_client_error=status < 500,
    ), status
