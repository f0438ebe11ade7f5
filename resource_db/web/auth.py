"""Authentication: identifying each request's curator, signing in and signing out."""

import re
from urllib.parse import urlsplit

from flask import Flask, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from ..accounts import MAX_ACCOUNT_NAME_LENGTH
from ..text.words import normalize
from .context import get_db, get_field
from .security import check_csrf_token
from .sessions import get_session
from .site import Site

NAME_AND_ADDRESS_LIMIT = parse("5 per 15 minutes")
NAME_LIMIT = parse("50 per 15 minutes")
ADDRESS_LIMIT = parse("50 per 15 minutes")


class SignInLimiter:
    """Limits sign-in attempts per name and address, per name, and per address."""

    def __init__(self) -> None:
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def begin_attempt(self, name: str, address: str) -> bool:
        """Count an attempt before it is checked, so that concurrent attempts count too."""
        return (
            self._limiter.test(ADDRESS_LIMIT, "address", address)
            and self._limiter.hit(NAME_AND_ADDRESS_LIMIT, address, name)
            and self._limiter.hit(NAME_LIMIT, "name", name)
        )

    def end_attempt(self, name: str, address: str, succeeded: bool) -> None:
        if succeeded:
            self._limiter.clear(NAME_AND_ADDRESS_LIMIT, address, name)
            self._limiter.clear(NAME_LIMIT, "name", name)
        else:
            self._limiter.hit(ADDRESS_LIMIT, "address", address)


def configure_authentication(app: Flask, site: Site) -> None:
    """Add the sign-in pages, and require a curator and a CSRF token of every other request."""
    limiter = SignInLimiter()

    @app.before_request
    def authorize_request() -> ResponseReturnValue | None:
        if request.endpoint == "static":
            return None
        _identify_curator(site)
        if request.endpoint in ("sign_in", "sign_out"):
            return None
        if "curator" in g:
            check_csrf_token()
            return None
        if request.method != "GET" or "X-Requested-With" in request.headers:
            abort(401, "You are signed out. Reload the page to sign in.")
        return redirect(url_for("sign_in", next=request.full_path.rstrip("?")))

    @app.route("/sign-in", methods=["GET", "POST"])
    def sign_in() -> ResponseReturnValue:
        if request.method != "POST":
            return _redirect_to_next_page() if "signed_in" in g else _render_form(site)
        # The form may predate a sign-in in another tab.
        if not (_has_csrf_token("") or _has_csrf_token(g.identity)):
            return _render_form(site, "This page has expired. Enter your password again."), 400
        name = normalize(get_field("name"))[:MAX_ACCOUNT_NAME_LENGTH]
        address = request.remote_addr or ""
        if not limiter.begin_attempt(name, address):
            return _render_form(site, "Too many attempts. Try again in 15 minutes."), 429
        account = get_db().authenticate(get_field("name"), request.form.get("password", ""))
        limiter.end_attempt(name, address, succeeded=account is not None)
        if account is None:
            return _render_form(site, "The name or password is wrong."), 401
        _end_session()
        get_session().session_token = get_db().create_session(account)
        return _redirect_to_next_page()

    @app.post("/sign-out")
    def sign_out() -> ResponseReturnValue:
        # A page of an earlier session ends nothing, and leads to the sign-in page or Home.
        if _has_csrf_token(g.identity):
            _end_session()
        return redirect(url_for("sign_in"), 303)


def _identify_curator(site: Site) -> None:
    """Set `g.curator` if there is one, and bind the CSRF tokens to that identity.

    A page that shows one name can therefore never submit a decision under another.
    """
    session = get_session()
    g.identity = ""
    if session.session_token and (account := get_db().find_session_account(session.session_token)):
        g.curator, g.signed_in = account.name, True
        g.identity = f"account:{account.name}"
    elif not site.is_shared and not get_db().requires_sign_in():
        g.curator = get_db().curator(site.curator)
        g.identity = f"local:{g.curator}"
    session.bind_csrf_token(g.identity)


def _has_csrf_token(identity: str) -> bool:
    """Whether the request has a CSRF token that was issued to this browser for `identity`."""
    session = get_session()
    session.bind_csrf_token(identity)
    try:
        check_csrf_token()
    except CSRFError:
        return False
    finally:
        session.bind_csrf_token(g.identity)
    return True


def _end_session() -> None:
    session = get_session()
    if session.session_token:
        get_db().revoke_session(session.session_token)
    session.session_token = ""
    session.clear()


def _render_form(site: Site, error_message: str = "") -> str:
    bypasses_proxy = (
        site.https
        and urlsplit(request.host_url).port == site.port
        and "X-Forwarded-For" not in request.headers
    )
    public_url = site.get_public_url() if bypasses_proxy else None
    return render_template("sign_in.html", error_message=error_message, public_url=public_url)


def _redirect_to_next_page() -> ResponseReturnValue:
    # Browsers interpret //host and /\host as other sites.
    is_local = re.fullmatch(r"/(?!/)[^\\\x00-\x1f]*", get_field("next"))
    return redirect(get_field("next") if is_local else url_for("home.home"), 303)
