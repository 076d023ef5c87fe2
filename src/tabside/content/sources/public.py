"""Keeps a request that a stranger chose away from this machine and its network."""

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
    """Aimed at the address that was checked, since a second look-up could give another."""
    if not addresses or not all(map(is_public, addresses)):
        raise PrivateAddressError
    extensions = {**request.extensions, "sni_hostname": request.url.raw_host.decode()}
    url = request.url.copy_with(host=addresses[0])
    return httpx.Request(request.method, url, headers=request.headers, extensions=extensions)


class PublicTransport(httpx.HTTPTransport):
    def __init__(self) -> None:
        # A kept connection was made for one name, and another may have the same address.
        super().__init__(limits=httpx.Limits(max_keepalive_connections=0))

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        try:
            addresses = resolve(request.url.raw_host.decode())
        except (OSError, UnicodeError) as error:
            raise httpx.ConnectError(str(error)) from None
        return super().handle_request(pinned(request, addresses))
