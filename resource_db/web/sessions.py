"""Browser state: two cookies of random tokens, and the messages queued for the next page.

The browser cookie is the source of the CSRF tokens, and the session cookie names a session in the
database. Neither depends on a key in the server's memory, so open pages survive a restart.
"""

import hmac
import secrets
from threading import Lock
from typing import cast

import flask
from flask import Flask, Request, Response
from flask.sessions import SecureCookieSession, SessionInterface, SessionMixin

MAX_MESSAGE_QUEUES = 1000
FLASHES_KEY = "_flashes"  # where `flask.flash` queues its messages


class BrowserSession(SecureCookieSession):
    """The `flask.session` of one request."""

    def __init__(self, *, browser_token: str, session_token: str) -> None:
        super().__init__()
        self.browser_token = browser_token
        self.session_token = session_token
        self.initial_flashes: list[tuple[str, str]] = []
        self.bind_csrf_token("")

    def bind_csrf_token(self, identity: str) -> None:
        """Issue and accept only the CSRF tokens of this browser's pages for `identity`."""
        digest = hmac.new(self.browser_token.encode(), identity.encode(), "sha256")
        self["csrf_token"] = digest.hexdigest()


class BrowserSessionInterface(SessionInterface):
    """Keeps flashed messages in memory, since a cookie's 4 KB cannot hold every warning."""

    def __init__(self, *, is_secure: bool) -> None:
        self._is_secure = is_secure
        self._flashes_by_browser: dict[str, list[tuple[str, str]]] = {}
        self._lock = Lock()

    def open_session(self, app: Flask, request: Request) -> BrowserSession:
        session = BrowserSession(
            browser_token=_get_cookie(request, "browser") or secrets.token_urlsafe(),
            session_token=_get_cookie(request, "session"),
        )
        session.initial_flashes = self._flashes_by_browser.get(session.browser_token, [])
        session[FLASHES_KEY] = list(session.initial_flashes)
        return session

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        assert isinstance(session, BrowserSession)
        if flask.request.endpoint == "static":
            return
        self._save_flashes(session)
        self._update_cookie(response, "browser", session.browser_token)
        self._update_cookie(response, "session", session.session_token)

    def _save_flashes(self, session: BrowserSession) -> None:
        flashes = session.get(FLASHES_KEY, [])
        if flashes == session.initial_flashes:
            return  # a concurrent request may have changed the queue
        with self._lock:
            self._flashes_by_browser.pop(session.browser_token, None)
            if flashes:
                self._flashes_by_browser[session.browser_token] = flashes
            if len(self._flashes_by_browser) > MAX_MESSAGE_QUEUES:
                oldest_token = next(iter(self._flashes_by_browser))
                del self._flashes_by_browser[oldest_token]

    def _update_cookie(self, response: Response, kind: str, value: str) -> None:
        if value != _get_cookie(flask.request, kind):
            response.set_cookie(
                _get_cookie_name(flask.request, kind),
                value,
                max_age=None if value else 0,
                secure=self._is_secure,
                httponly=True,
                samesite="Lax",
            )


def _get_cookie_name(request: Request, kind: str) -> str:
    """Name the cookie by the server's port, since browsers share cookies between a host's ports."""
    return f"framelex-{request.environ['SERVER_PORT']}-{kind}"


def _get_cookie(request: Request, kind: str) -> str:
    return request.cookies.get(_get_cookie_name(request, kind), "")


def get_session() -> BrowserSession:
    return cast(BrowserSession, flask.session)
