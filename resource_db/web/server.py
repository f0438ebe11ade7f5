"""Running the workbench on waitress."""

import gc
import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from threading import Thread

import waitress

from ..api import Database
from ..errors import FramelexError, NotFoundError, UsageError
from ..messages import Command, Message, Option, Remedy
from ..roles.records import Scoring
from .app import create_app
from .security import MAX_UPLOAD_MEGABYTES
from .site import Site

THREAD_COUNT = 6
MAX_CONNECTIONS = 400


def serve(db: Database, site: Site, log: Callable[[str], None] = print) -> None:
    """Serve `db` at `site` until interrupted. `log` receives the URL and any warnings."""
    _check_access_options(db, site)
    with _create_listener(site) as listener:
        site = replace(site, port=listener.getsockname()[1])
        server = waitress.create_server(
            create_app(db, site),
            sockets=[listener],
            threads=THREAD_COUNT,
            connection_limit=MAX_CONNECTIONS,
            # Read oversized bodies up to this size, so that the browser shows the error page.
            max_request_body_size=10 * MAX_UPLOAD_MEGABYTES * 2**20,
            ident="Framelex",
            url_scheme="https" if site.https else "http",
            # `TrustedProxyMiddleware` decides whether to use X-Forwarded-For.
            clear_untrusted_proxy_headers=False,
        )
        # This logger warns whenever a request is queued, which is normal under load.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        log(f"The workbench is at {site.get_public_url()} (Ctrl-C stops it).")
        if site.https:
            log(f"The HTTPS proxy must forward requests to {site.get_listener_url()}")
        elif site.is_shared:
            remedy = Remedy(t"Put it behind a proxy: see {Option('https')}.")
            log(Message("Passwords cross the network unencrypted.", remedy))
        _report_missing_setup(db, log)
        Thread(target=_warm_caches, args=[db], daemon=True).start()
        server.run()


def _check_access_options(db: Database, site: Site) -> None:
    add_account = Remedy(t"Add one for each curator with {Command('account add', 'NAME')}.")
    if db.accounts():
        if site.curator:
            raise UsageError(
                "This database has accounts, which sign decisions.",
                Remedy(t"Leave out {Option('curator')}."),
            )
    elif site.is_shared:
        raise UsageError("A workbench that other machines can reach needs accounts.", add_account)
    elif db.requires_sign_in():
        raise UsageError(
            "This database requires sign-in, and its last account was removed.",
            add_account,
            Remedy(t"To work without accounts, run {Command('account disable-sign-in')}."),
        )


def _report_missing_setup(db: Database, log: Callable[[str], None]) -> None:
    """Name the command that adds a missing FrameNet or model, which the pages do not."""
    try:
        db.prospects(1)
    except NotFoundError as error:
        log(error.message)


def _create_listener(site: Site) -> socket.socket:
    family = socket.AF_INET6 if ":" in site.host else socket.AF_INET
    try:
        return socket.create_server((site.host, site.port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise UsageError(
            f"Cannot listen on {site.host}, port {site.port}: {cause}.",
            Remedy(t"Choose another {Option('port')} or {Option('host')}."),
        ) from error


def _warm_caches(db: Database) -> None:
    """Load the corpora, the space and the exemplars into the caches before the first request."""
    with suppress(FramelexError):
        for prospect in db.prospects(1):
            db.examples(prospect.frame, prospect.words[0], limit=1)
            db.frame_map([prospect.frame])
    with suppress(FramelexError):
        db.score("give", "gift", scoring=Scoring(language_models=False))
    # Exclude the caches from full collections, which would delay requests.
    gc.freeze()
