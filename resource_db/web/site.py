"""The workbench's listening address, allowed host names and trusted proxies."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from urllib.parse import SplitResult, urlsplit

from ..errors import UsageError
from ..messages import Option

LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
LOOPBACK_NETWORKS = "127.0.0.0/8", "::1"
WILDCARD_ADDRESSES = "0.0.0.0", "::"


@dataclass(frozen=True)
class Site:
    """The options of `framelex serve`."""

    host: str = "127.0.0.1"
    port: int = 8765
    allowed_hosts: Sequence[str] = ()
    https: bool = False
    curator: str | None = None
    trusted_proxies: Sequence[str] = ()

    @property
    def is_shared(self) -> bool:
        """Whether other machines can reach it, directly or through a proxy."""
        return self.has_proxy or not all(map(_is_loopback, self.host_names))

    @property
    def has_proxy(self) -> bool:
        return self.https or bool(self.trusted_proxies)

    @property
    def host_names(self) -> set[str]:
        """The accepted values of the Host header. Rejecting others prevents DNS rebinding."""
        local_name = socket.gethostname() if self.host in WILDCARD_ADDRESSES else self.host
        return {*LOOPBACK_NAMES, *map(parse_host_name, [local_name, *self.allowed_hosts])}

    def get_listener_url(self) -> str:
        host = {"0.0.0.0": "localhost", "::": "::1"}.get(self.host, self.host)
        return f"http://{_bracket_ipv6(host)}:{self.port}/"

    def get_public_url(self) -> str:
        """Return the URL for browsers: with `https`, the proxy's, at the first allowed host."""
        if not self.https:
            return self.get_listener_url()
        host = self.allowed_hosts[0] if self.allowed_hosts else "localhost"
        return f"https://{_parse_address(host).netloc}/"

    def get_proxy_networks(self) -> list[IPv4Network | IPv6Network]:
        """Return the peers whose X-Forwarded-For is trusted. The default is this machine."""
        if not self.trusted_proxies:
            networks = [ip_network(network) for network in LOOPBACK_NETWORKS]
            # A local connection to one of this machine's addresses comes from that address.
            with suppress(ValueError):
                networks.append(ip_network(self.host))
            return networks
        try:
            return [ip_network(proxy, strict=False) for proxy in self.trusted_proxies]
        except ValueError as error:
            raise UsageError(
                t"{Option('trusted-proxy')} must be an IP address or a network such as"
                t" 172.17.0.0/16: {error}."
            ) from error


def parse_host_name(address: str) -> str:
    """Return the host of `address`: a URL, or a name or IP address with an optional port."""
    return _parse_address(address).hostname or ""


def _parse_address(address: str) -> SplitResult:
    return urlsplit(address if "//" in address else f"//{_bracket_ipv6(address)}")


def _bracket_ipv6(address: str) -> str:
    return f"[{address}]" if address.count(":") > 1 and "[" not in address else address


def _is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"
