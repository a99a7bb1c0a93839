"""One round of queries, and the pages that they lead to, all side by side."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain, zip_longest
from typing import TypeVar

import httpx2

from planexec.plan.facts import Passage
from planexec.settings import Settings
from planexec.sources import search_engines
from planexec.sources.fetch import fetch
from planexec.sources.fetch_guard import Forbidden, trusted_hosts
from planexec.sources.fetch_text import read_page
from planexec.sources.web import ALLOW, Found, ReadPdf, Request, WebFailure, provider_name

MAX_QUERIES = 20
MAX_QUERY_CHARACTERS = 400
PAGES_AT_ONCE = 12
SECONDS = 20.0
RETRY_SECONDS = 1.0
EXCERPT = "(search excerpt only)"
T = TypeVar("T")
log = logging.getLogger(__name__)


class Search:
    def __init__(
        self, settings: Settings, read_pdf: ReadPdf | None, on_request: Callable[[Request], object]
    ) -> None:
        self._settings, self._read_pdf, self._on_request = settings, read_pdf, on_request
        self._provider = provider_name(settings)
        self._engine, at_once = search_engines.ENGINES[self._provider]
        self._query_turns = asyncio.Semaphore(at_once)
        self._page_turns = asyncio.Semaphore(PAGES_AT_ONCE)
        self._trusted = trusted_hosts(settings.get(ALLOW))
        self._reading: dict[str, asyncio.Task[Passage | None]] = {}
        self._failed_queries: dict[str, str] = {}
        self._failed_pages: list[str] = []
        self._requests: list[Request] = []

    async def run(self, queries: list[str], recent: str) -> Found:
        for query in queries[MAX_QUERIES:]:
            self._failed_queries[query] = f"one step can make at most {MAX_QUERIES} searches"
        async with asyncio.TaskGroup() as tasks:
            asked = [tasks.create_task(self._ask(q, recent, tasks)) for q in queries[:MAX_QUERIES]]
        pages: dict[str, Passage] = {}
        for address in filter(None, chain(*zip_longest(*(task.result() for task in asked)))):
            page = self._reading[address].result()
            if page and (page.source not in pages or pages[page.source].title.endswith(EXCERPT)):
                pages[page.source] = page
        failed = [query for query in queries if query in self._failed_queries]
        failures = [f"The search for “{q}” failed: {self._failed_queries[q]}." for q in failed]
        failures += sorted(self._failed_pages)
        return Found(list(pages.values()), failures, failed, self._requests)

    async def _ask(self, query: str, recent: str, tasks: asyncio.TaskGroup) -> list[str]:
        """The addresses found, each of which is already being read."""

        def sending(address: str) -> None:
            self._record("search", address, query=query, recent=recent)

        try:
            if len(query) > MAX_QUERY_CHARACTERS:
                raise WebFailure(f"it is longer than {MAX_QUERY_CHARACTERS} characters")
            async with self._query_turns:
                hits = await _twice(
                    self._provider, lambda: self._engine(self._settings, query, recent, sending)
                )
        except WebFailure as failure:
            self._failed_queries[query] = str(failure)
            return []
        hits = [replace(hit, source=hit.source.partition("#")[0]) for hit in hits]
        for hit in hits:
            if hit.source not in self._reading:
                self._reading[hit.source] = tasks.create_task(self._read(hit))
        return [hit.source for hit in hits]

    async def _read(self, hit: Passage) -> Passage | None:
        async def attempt() -> Passage:
            page = await fetch(hit.source, self._trusted, lambda to: self._record("page", to))
            return await asyncio.to_thread(read_page, page, self._read_pdf)

        try:
            async with self._page_turns:
                page = await _twice("its site", attempt)
        except WebFailure as failure:
            sentence = f"The page {hit.source} was not read: {failure}."
            if isinstance(failure, Forbidden) or not hit.text.strip():
                self._failed_pages.append(sentence)
                return None
            self._failed_pages.append(f"{sentence} The search engine's excerpt is used instead.")
            return replace(hit, title=f"{hit.title} {EXCERPT}".strip())
        return replace(
            page, title=page.title or hit.title, published=page.published or hit.published
        )

    def _record(self, kind: str, address: str, **more: str) -> None:
        url = httpx2.URL(address).copy_with(userinfo=b"")
        now = datetime.now(UTC).isoformat(timespec="seconds")
        request = {"kind": kind, "to": url.host, "address": str(url), "at": now} | more
        self._on_request(request)
        self._requests.append(request)


async def _twice(who: str, attempt: Callable[[], Awaitable[T]]) -> T:
    try:
        return await _once(who, attempt)
    except WebFailure as failure:
        if not failure.transient:
            raise
    await asyncio.sleep(RETRY_SECONDS)
    return await _once(who, attempt)


async def _once(who: str, attempt: Callable[[], Awaitable[T]]) -> T:
    """The limit is on the whole attempt, so a server cannot stretch it by sending slowly."""
    try:
        async with asyncio.timeout(SECONDS):
            return await attempt()
    except WebFailure:
        raise
    except (TimeoutError, httpx2.TimeoutException):
        raise WebFailure(f"{who} took more than {SECONDS:g} seconds", transient=True) from None
    except (OSError, httpx2.TransportError) as error:
        if "certificate" in str(error).lower():
            raise WebFailure(f"{who} has a security certificate that is not valid") from None
        raise WebFailure(f"{who} could not be reached", transient=True) from None
    except Exception:
        log.exception("An answer from the web could not be read")
        raise WebFailure(f"{who} sent an answer that could not be understood") from None
