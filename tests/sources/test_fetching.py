import gzip
import random
import select
import socket
import ssl
import threading
import time
from ipaddress import IPv6Address, ip_network

import httpx2
import pytest
import trustme

from planexec.settings import Settings
from planexec.sources import fetch, search
from planexec.sources.fetch_guard import Forbidden, check_addresses, is_public, trusted_hosts
from planexec.sources.web import search_web
from tests.web_server import Page, WebServer

CHINESE = "朱镕基说，基金的合格投资者净资产不得低于一千万元，并且应当具备相应的风险识别能力。"
PRIVATE = (
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 "
    "192.168.0.0/16 198.18.0.0/15 224.0.0.0/4 240.0.0.0/4 ::/96 fc00::/7 fe80::/10 fec0::/10 "
    "ff00::/8 2001::/32 2002::/16 64:ff9b:1::/48"
)


@pytest.fixture
def web(monkeypatch):
    monkeypatch.setattr(search, "RETRY_SECONDS", 0)
    with WebServer() as server:
        yield server


@pytest.fixture
def inner():
    """A loopback server that is not among the allowed hosts."""
    with WebServer([Page("/", "The payroll.")]) as server:
        yield server


@pytest.fixture
def read(web, tmp_path):
    def run(path="/page", read_pdf=None, allow="", **fields):
        web.pages.append(Page(path, keywords="tea", **fields))
        variables = web.variables | {"PLANEXEC_FETCH_ALLOW": f"{web.host}, {allow}"}
        return search_web(Settings(tmp_path, variables, {}), ["tea"], threading.Event(), read_pdf)

    return run


@pytest.mark.parametrize("network", [*map(ip_network, PRIVATE.split())], ids=str)
def test_no_spelling_of_a_private_address_counts_as_public(network):
    chance = random.Random(1)
    for index in (0, -1, *(chance.randrange(network.num_addresses) for _ in range(30))):
        address = network[index]
        forms = [str(address)]
        if address.version == 4:
            forms += [f"{prefix}{address}" for prefix in ("::ffff:", "64:ff9b::", "::ffff:0:")]
            forms.append(str(IPv6Address(0x2002 << 112 | int(address) << 80)))
        assert not any(map(is_public, forms)), forms


def test_a_name_is_public_only_if_all_its_addresses_are():
    public = ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"]
    check_addresses(public)
    with pytest.raises(Forbidden):
        check_addresses([*public, "10.0.0.1"])


def test_an_allowed_host_is_one_host_and_one_port():
    allowed = trusted_hosts("Wiki.example:443, [::1]:80 *:80 bare x:99999 a@b:1")
    assert allowed == {("wiki.example", 443), ("::1", 80)}


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
@pytest.mark.parametrize("redirected", [False, True])
def test_a_private_address_is_never_contacted(read, inner, host, redirected):
    address = f"http://{host}:{inner.port}/"
    moved = {"status": 302, "headers": {"Location": address}}
    found = read(text="tea", **(moved if redirected else {"path": address}))
    assert (found.pages, inner.visits) == ([], [])
    assert "private address" in found.failures[0]


def test_only_web_addresses_are_followed(read, tmp_path):
    (tmp_path / "secret").write_text("The payroll.")
    found = read(status=302, headers={"Location": (tmp_path / "secret").as_uri()})
    assert found.pages == [] and "not an http" in found.failures[0]


def test_the_address_that_was_looked_up_is_the_one_connected_to(read, inner, monkeypatch):
    real, asked = socket.getaddrinfo, []

    def look_up(host, *rest, **named):
        asked.append(host)
        return real("127.0.0.1", *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    host = f"wiki.test:{inner.port}"
    assert read(f"http://{host}/", allow=host).pages[0].text == "The payroll."
    assert sum("wiki.test" in str(name) for name in asked) == 1
    assert inner.headers[0]["Host"] == host


def test_behind_a_proxy_a_public_page_is_always_tunnelled(monkeypatch):
    monkeypatch.setenv("https_proxy", "proxy.test:3128")
    monkeypatch.setenv("no_proxy", "near.test")
    far, near = httpx2.URL("http://far.test/a"), httpx2.URL("http://near.test/a")
    assert fetch.route(far, False) == ("https://far.test/a", "http://proxy.test:3128")
    assert fetch.route(near, False) == (near, None)
    assert fetch.route(far, True) == (far, None)


@pytest.mark.parametrize("proxied", [False, True])
@pytest.mark.parametrize("certified", ["localhost", "127.0.0.1"])
def test_the_certificate_must_be_for_the_name_though_the_number_is_dialled(
    read, web, monkeypatch, certified, proxied
):
    authority, tunnels = trustme.CA(), []
    serving, trusting = (
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
    )
    authority.issue_cert(certified).configure_cert(serving)
    authority.configure_trust(trusting)
    monkeypatch.setattr(fetch, "tls", lambda: trusting)

    def tunnel(handler):
        tunnels.append(handler.path)
        with socket.create_connection(("127.0.0.1", site.port)) as far:
            handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
            other = {far: handler.connection, handler.connection: far}
            while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    monkeypatch.setattr("tests.web_server._Handler.do_CONNECT", tunnel, raising=False)
    monkeypatch.setenv("https_proxy", web.url if proxied else "")
    monkeypatch.setenv("no_proxy", "none.test")
    with WebServer([Page("/", "Sealed.")], tls=serving) as site:
        found = read(f"https://localhost:{site.port}/", allow=f"localhost:{site.port}")
    assert tunnels == [site.host] * proxied
    if certified == "localhost":
        assert found.pages[0].text == "Sealed."
    else:
        assert "certificate" in found.failures[0] and site.visits == []


def test_a_redirect_loop_ends(read):
    assert "redirects too many" in read(status=302, headers={"Location": "/page"}).failures[0]


def test_the_size_limit_counts_unpacked_bytes(read):
    packed = gzip.compress(b"a" * (fetch.MAX_PAGE_BYTES + 1), 1)
    assert "larger than" in read(body=packed, headers={"Content-Encoding": "gzip"}).failures[0]


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_page_that_drips_for_ever_is_given_up(web, opening, monkeypatch):
    def drip(handler):
        handler.wfile.write(opening)
        while True:
            handler.wfile.write(b"a")
            time.sleep(0.01)

    async def hit(*_):
        return [search.Passage("", f"{web.url}/drip")]

    # The engine is left out so that the short limit cannot fall on the query instead.
    monkeypatch.setitem(search.search_engines.ENGINES, "Tavily", (hit, 1))
    monkeypatch.setattr(search, "SECONDS", 0.2)
    web.pages.append(Page("/drip", serve=drip))
    found = search_web(Settings(None, web.variables, {}), ["tea"], threading.Event())
    assert "took more than" in found.failures[0]


@pytest.mark.parametrize(
    ("content_type", "head", "text", "encoding"),
    [
        ("text/html; charset=gb2312", "", CHINESE, "gbk"),
        ("text/html", "<meta charset='gb2312'>", CHINESE, "gbk"),
        ("text/html", "<meta charset='big5'>", "合格投資者的淨資產不得低於一千萬元。", "big5"),
        ("text/html", "", CHINESE, "gb18030"),
        ("text/html", "", CHINESE, "utf-8"),
        ("text/plain", None, CHINESE, "gbk"),
    ],
)
def test_chinese_pages_are_read_as_written(read, content_type, head, text, encoding):
    page = text if head is None else f"<html><head>{head}</head><body><p>{text}</p></body></html>"
    found = read(body=page.encode(encoding), headers={"Content-Type": content_type})
    assert found.pages[0].text == text


def test_a_pdf_is_read_by_the_reader_given_or_else_reported(read):
    pdf = {"body": b"%PDF-1.7 tea", "headers": {"Content-Type": "application/octet-stream"}}
    assert "is a PDF" in read(**pdf).failures[0]
    assert read(read_pdf=lambda data: data[9:].decode(), **pdf).pages[0].text == "tea"


@pytest.mark.parametrize("kind", ["image/png", "text/html"])
def test_a_page_without_text_is_reported(read, kind):
    found = read(body=b"<html><script>draw()</script></html>", headers={"Content-Type": kind})
    assert found.pages == [] and "was not read" in found.failures[0]
