"""Security for every request: the Host check, CSRF tokens, size limits and response headers."""

from itertools import chain
from urllib.parse import urlsplit

from flask import Flask, Response, abort, current_app, request
from flask_wtf.csrf import CSRFError, CSRFProtect

from .sessions import BrowserSessionInterface
from .site import Site, parse_host_name

MAX_UPLOAD_MEGABYTES = 10
SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none';"
    " frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def configure_security(app: Flask, site: Site) -> None:
    """Install the session interface, request checks and headers on `app`, for `site`."""
    app.session_interface = BrowserSessionInterface(is_secure=site.https)
    app.config.update(
        # Not a secret: a token's entropy comes from the browser cookie. See `BrowserSession`.
        WTF_CSRF_SECRET_KEY="framelex",
        # `check_csrf_token` runs once the curator is known.
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=MAX_UPLOAD_MEGABYTES * 2**20,
    )
    host_names = site.host_names

    @app.before_request
    def check_request() -> None:
        # Flask's TRUSTED_HOSTS cannot hold an IPv6 address.
        if parse_host_name(request.host) not in host_names:
            message = "The workbench does not answer to this name. Start it with --allow-host NAME."
            abort(Response(message, 400, mimetype="text/plain"))
        if any("\0" in text for text in chain([request.path], request.values.values())):
            abort(400, "The request holds a NUL character, which no name or text may have.")

    CSRFProtect(app)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(SECURITY_HEADERS)
        if request.endpoint != "static":
            response.cache_control.no_store = True
        return response


def check_csrf_token() -> None:
    """Raise `CSRFError` if a write comes from another origin or lacks the session's token."""
    # Another port or subdomain could set the browser cookie, and so compute the token.
    if request.method == "POST" and request.origin:
        origin_host = urlsplit(request.origin).netloc
        if origin_host != request.host:
            raise CSRFError(f"The origin {origin_host} does not match the host {request.host}.")
    current_app.extensions["csrf"].protect()
