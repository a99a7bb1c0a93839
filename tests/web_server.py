"""A small web on loopback: pages, and a search over them that speaks Tavily's protocol.

with WebServer([Page("/tea", "Tea prices rose.", "Tea", date(2025, 3, 1))]) as web:
    web.failing["coffee"] = 500
    variables = environment(home, **web.variables)
"""

import json
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

KEY = "tvly-only-for-tests"


@dataclass
class Page:
    path: str
    """Or a whole address, for a hit that lies elsewhere."""
    text: str = ""
    """One paragraph a line. Its first 200 characters are the search engine's excerpt."""
    title: str = ""
    published: date | None = None
    keywords: str = ""
    """If given, the page is found by these words instead of those in its title and text."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    body: bytes | None = None
    """Served in place of the HTML made from the text."""
    serve: Callable | None = None
    """Called with the request's handler before the answer; a true value means it has answered."""

    def html(self):
        day = f'<meta property="article:published_time" content="{self.published}">'
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in self.text.splitlines())
        return (
            f"<!doctype html><html><head><title>{escape(self.title)}</title>"
            f"{day if self.published else ''}</head><body><nav><a href='/'>Home</a></nav>"
            f"<article>{paragraphs}</article><footer>Copyright 2019</footer></body></html>"
        )


def terms(text):
    """Words, and pairs of Chinese characters."""
    return {*re.findall(r"[a-z0-9]{3,}", text.lower()), *re.findall(r"(?=([一-鿿]{2}))", text)}


class WebServer:
    """A query finds the pages that share words with it, those that share most first."""

    def __init__(self, pages=(), tls=None):
        self.pages = list(pages)
        self.failing = {}
        """A query that holds one of these texts gets that status, or each of a list in turn."""
        self.searches = []
        """The body of each search received."""
        self.visits = []
        """The path of each page asked for."""
        self.headers = []
        """Of every request."""
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.web = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.host}"
        self.variables = {
            "PLANEXEC_SEARCH": "tavily",
            "TAVILY_API_KEY": KEY,
            "TAVILY_BASE_URL": self.url,
            "PLANEXEC_FETCH_ALLOW": self.host,
        }

    @property
    def queries(self):
        return [search["query"] for search in self.searches]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def status_for(self, query):
        status = next((s for text, s in self.failing.items() if text in query), 200)
        if isinstance(status, list):
            return status.pop(0) if status else 200
        return status

    def results(self, query, most):
        def score(page):
            return len(terms(query) & terms(page.keywords or f"{page.title} {page.text}"))

        return [
            {
                "url": self.url + page.path if page.path.startswith("/") else page.path,
                "title": page.title,
                "content": page.text[:200],
                "published_date": page.published and f"{page.published:%a, %d %b %Y} 09:00:00 GMT",
            }
            for page in sorted(filter(score, self.pages), key=score, reverse=True)[:most]
        ]


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(OSError):
            super().handle()

    def do_POST(self):
        web = self.server.web
        search = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        web.searches.append(search)
        web.headers.append(self.headers)
        known = self.headers["Authorization"] == f"Bearer {KEY}"
        status = web.status_for(search["query"]) if known else 401
        found = {"results": web.results(search["query"], search.get("max_results", 5))}
        answer = found if status == 200 else {"detail": {"error": "The search failed."}}
        self.answer(status, {"Content-Type": "application/json"}, json.dumps(answer).encode())

    def do_GET(self):
        web, path = self.server.web, unquote(self.path)
        web.visits.append(path)
        web.headers.append(self.headers)
        pages = (page for page in web.pages if page.path in (path, path.partition("?")[0]))
        page = next(pages, Page(path, status=404))
        if not (page.serve and page.serve(self)):
            body = page.html().encode() if page.body is None else page.body
            headers = {"Content-Type": "text/html; charset=utf-8"} | page.headers
            self.answer(page.status, headers, body)

    def answer(self, status, headers, body):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
