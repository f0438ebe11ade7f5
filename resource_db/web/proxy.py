"""Taking the client's address from X-Forwarded-For, on requests from a trusted proxy only."""

import logging
from collections.abc import Iterable
from ipaddress import ip_address
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix

from .site import Site

logger = logging.getLogger(__name__)


class TrustedProxyMiddleware:
    """Unlike waitress's `trusted_proxy`, this accepts several addresses and networks."""

    def __init__(self, app: WSGIApplication, site: Site) -> None:
        self._app = app
        self._proxied_app = ProxyFix(app, x_for=1, x_proto=0)
        self._networks = site.get_proxy_networks()
        self._has_warned = False

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if "HTTP_X_FORWARDED_FOR" not in environ:
            return self._app(environ, start_response)
        peer = ip_address(environ["REMOTE_ADDR"])
        if any(peer in network for network in self._networks):
            return self._proxied_app(environ, start_response)
        if not self._has_warned:
            self._has_warned = True
            logger.warning(
                "Ignoring X-Forwarded-For from %s, so its clients share one limit on wrong"
                " passwords. If it is your proxy, add --trusted-proxy %s.",
                peer,
                peer,
            )
        return self._app(environ, start_response)
