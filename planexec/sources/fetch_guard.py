"""Which addresses a page may be fetched from. Nothing here opens a socket."""

import re
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx2

from planexec.sources.web import WebFailure

Host = tuple[str, int]
PORTS = {"http": 80, "https": 443}
_NAT64 = ip_network("64:ff9b::/96")
_UNICAST = ip_network("2000::/3")
# Older Pythons call these global. The last is a cloud's link from a machine to its host.
_SPECIAL = [
    ip_network(network)
    for network in (
        *("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20"),
        "168.63.129.16/32",
    )
]


class Forbidden(WebFailure):
    """The address is one that is never fetched."""


def is_public(text: str) -> bool:
    """An IPv6 address that stands for an IPv4 one is judged as that."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            address = IPv4Address(address.packed[-4:])
        elif address not in _UNICAST:
            return False
    special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not special


def web_address(text: str, base: httpx2.URL | None = None) -> httpx2.URL:
    try:
        url = base.join(text) if base else httpx2.URL(text)
        usable = url.scheme in PORTS and url.host and 0 < host_of(url)[1] < 1 << 16
    except (httpx2.InvalidURL, ValueError):
        usable = False
    if not usable:
        raise Forbidden("it leads to something that is not an http or https address")
    if url.userinfo:
        raise Forbidden("its address holds a name or a password")
    return url.copy_with(fragment=None)


def host_of(url: httpx2.URL) -> Host:
    return url.raw_host.decode().lower(), PORTS[url.scheme] if url.port is None else url.port


def check_addresses(addresses: Sequence[str]) -> None:
    if not all(map(is_public, addresses)):
        raise Forbidden("it leads to a private address, which is not among the allowed hosts")


def trusted_hosts(text: str) -> frozenset[Host]:
    """An entry that cannot be read allows nothing."""
    return frozenset(host for entry in _entries(text) if (host := _trusted(entry)))


def unreadable_hosts(text: str) -> list[str]:
    return [entry for entry in _entries(text) if not _trusted(entry)]


def _entries(text: str) -> list[str]:
    return re.findall(r"[^\s,，]+", text)


def _trusted(entry: str) -> Host | None:
    if not re.fullmatch(r"([\w.-]+|\[[\da-fA-F:.]+\]):\d+", entry):
        return None
    try:
        return host_of(web_address(f"http://{entry}"))
    except Forbidden:
        return None
