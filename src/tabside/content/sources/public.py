"""Blocks requests to private addresses, for URLs that come from untrusted users (SSRF)."""

import ipaddress
import socket
from collections.abc import Sequence

import httpx

from tabside.errors import TabsideError

_GLOBAL_IPV6 = ipaddress.ip_network("2000::/3")
# 6to4 and Teredo, which carry an IPv4 address inside.
_TUNNELS = (ipaddress.ip_network("2002::/16"), ipaddress.ip_network("2001::/32"))


class PrivateAddressError(TabsideError):
    def __init__(self) -> None:
        super().__init__("That address is not a public one")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if ip.version == 6 and (ip not in _GLOBAL_IPV6 or any(ip in tunnel for tunnel in _TUNNELS)):
        return False
    return ip.is_global and not ip.is_multicast


def resolve(host: str) -> list[str]:
    return [str(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def pinned(request: httpx.Request, addresses: Sequence[str]) -> httpx.Request:
    """The request, sent to the checked IP address, since a second DNS look-up could differ."""
    if not addresses or not all(map(is_public, addresses)):
        raise PrivateAddressError
    extensions = {**request.extensions, "sni_hostname": request.url.raw_host.decode()}
    url = request.url.copy_with(host=addresses[0])
    return httpx.Request(request.method, url, headers=request.headers, extensions=extensions)


class PublicTransport(httpx.HTTPTransport):
    def __init__(self) -> None:
        # No keep-alive: a connection's TLS is for one host name, and another may share its address.
        super().__init__(limits=httpx.Limits(max_keepalive_connections=0))

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        try:
            addresses = resolve(request.url.raw_host.decode())
        except (OSError, UnicodeError) as error:
            raise httpx.ConnectError(str(error)) from None
        return super().handle_request(pinned(request, addresses))
