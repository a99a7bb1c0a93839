"""Downloading one page, from the very address that was checked. The caller limits the time."""

import asyncio
import socket
import ssl
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from urllib.request import getproxies, proxy_bypass

import httpx2

from planexec.sources.fetch_guard import Host, check_addresses, host_of, web_address
from planexec.sources.web import WebFailure

MAX_REDIRECTS = 8
MAX_PAGE_BYTES = 5_000_000
MAX_PDF_BYTES = 30_000_000
CONNECT_SECONDS = 6
HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; planexec)",
    "Accept": "text/html, application/xhtml+xml, application/pdf, text/plain, */*;q=0.1",
    "Accept-Encoding": "gzip",
}


@dataclass(frozen=True)
class Download:
    address: str
    """After redirects."""
    content_type: str
    body: bytes


@cache
def tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def is_transient(status: int) -> bool:
    return status in (408, 429) or status >= 500


async def fetch(
    address: str, trusted: Collection[Host], sending: Callable[[str], None]
) -> Download:
    url = web_address(address)
    for _ in range(MAX_REDIRECTS + 1):
        addresses = await _look_up(host_of(url))
        allowed = host_of(url) in trusted
        if not allowed:
            check_addresses(addresses)
        url, proxy = route(url, allowed)
        sending(str(url))
        answer = await _from_any(addresses, url, proxy)
        if isinstance(answer, Download):
            return answer
        url = web_address(answer, url)
    raise WebFailure("it redirects too many times")


def route(url: httpx2.URL, allowed: bool) -> tuple[httpx2.URL, str | None]:
    """The address to ask for, and the proxy to tunnel through.

    Over plain http a proxy looks the name up again itself, and could reach another address than
    the one checked. So behind a proxy a public page is asked for over https.
    """
    proxies = getproxies()
    proxy = proxies.get("https") or proxies.get("all")
    if not proxy or proxy_bypass(url.netloc.decode()) or (allowed and url.scheme == "http"):
        return url, None
    return url.copy_with(scheme="https"), proxy if "://" in proxy else f"http://{proxy}"


async def _look_up(host: Host) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(*host, type=socket.SOCK_STREAM)
    # IPv4 first, because a broken IPv6 route shows itself only by a long silence.
    return sorted(dict.fromkeys(str(each[4][0]) for each in found), key=lambda ip: ":" in ip)


async def _from_any(addresses: list[str], url: httpx2.URL, proxy: str | None) -> Download | str:
    for address in addresses[:-1]:
        try:
            return await _get(address, url, proxy)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            if "certificate" in str(error).lower():
                raise
    return await _get(addresses[-1], url, proxy)


async def _get(address: str, url: httpx2.URL, proxy: str | None) -> Download | str:
    """The page, or where it redirects to."""
    request = httpx2.Request(
        "GET",
        url.copy_with(host=address),
        headers=HEADERS | {"Host": url.netloc.decode()},
        extensions={"sni_hostname": host_of(url)[0], "timeout": {"connect": CONNECT_SECONDS}},
    )
    # A bare transport has no cookies, stored passwords or redirects of its own.
    async with httpx2.AsyncHTTPTransport(verify=tls(), proxy=proxy) as transport:
        reply = await transport.handle_async_request(request)
        reply.request = request
        if reply.has_redirect_location:
            return reply.headers["location"]
        if (status := reply.status_code) != 200:
            raise WebFailure(f"its site answered with error {status}", is_transient(status))
        body = bytearray()
        async for chunk in reply.aiter_bytes():
            body += chunk
            limit = MAX_PDF_BYTES if body.startswith(b"%PDF-") else MAX_PAGE_BYTES
            if len(body) > limit:
                raise WebFailure(f"it is larger than {limit / 1e6:g} MB")
        return Download(str(url), reply.headers.get("content-type", ""), bytes(body))
