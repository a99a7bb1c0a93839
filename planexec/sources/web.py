"""Searching the web and reading the pages found. Slow libraries load on the first search."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from planexec.errors import Refused
from planexec.plan.facts import Passage
from planexec.settings import Settings

SEARCH = "PLANEXEC_SEARCH"
ALLOW = "PLANEXEC_FETCH_ALLOW"
TAVILY_KEY, TAVILY_ADDRESS = "TAVILY_API_KEY", "TAVILY_BASE_URL"
TAVILY = "https://api.tavily.com"
PROVIDERS = {"tavily": "Tavily", "duckduckgo": "DuckDuckGo"}

ReadPdf = Callable[[bytes], str]
Request = dict[str, str]
"""`kind` (search or page), `to` (a host), `address` and `at`; a search adds `query`, `recent`."""


@dataclass(frozen=True)
class Found:
    pages: list[Passage] = field(default_factory=list)
    """The best page of each query first, then each one's second best. No address is here twice."""
    failures: list[str] = field(default_factory=list)
    """A sentence for each query or page that failed. Finding nothing is not a failure."""
    failed_queries: list[str] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    """Everything that was sent, retries and redirects included. Never a key."""


class WebFailure(Exception):
    """Why a query or a page failed, as the second half of a sentence."""

    def __init__(self, reason: str, transient: bool = False) -> None:
        super().__init__(reason)
        self.transient = transient


def provider_name(settings: Settings) -> str:
    """Tavily, DuckDuckGo, or "" if search is off. A misspelt choice counts as off."""
    if chosen := settings.get(SEARCH).strip().lower():
        return PROVIDERS.get(chosen, "")
    return "DuckDuckGo" if tavily_account(settings) == (TAVILY, "") else "Tavily"


def tavily_account(settings: Settings) -> tuple[str, str]:
    """The address, and the key that was set beside that address, if any."""
    accounts = [
        (place.get(TAVILY_ADDRESS, TAVILY).strip().rstrip("/"), place.get(TAVILY_KEY, "").strip())
        for place in (settings.outside, settings.saved)
        if TAVILY_ADDRESS in place or TAVILY_KEY in place
    ]
    address = accounts[0][0] if accounts else TAVILY
    return address, next((key for set_for, key in accounts if key and set_for == address), "")


def read_queries(lines: Sequence[str]) -> tuple[list[str], str]:
    """The distinct queries, and the period of a `recent: day|week|month|year` line, or ""."""
    queries, recent = [], ""
    for line in (" ".join(line.split()) for line in lines):
        if period := re.fullmatch(r"recent ?[:：] ?(day|week|month|year)", line.lower()):
            recent = period[1]
        elif line:
            queries.append(line)
    return list(dict.fromkeys(queries)), recent


def search_web(
    settings: Settings,
    queries: Sequence[str],
    stop: threading.Event,
    read_pdf: ReadPdf | None = None,
    on_request: Callable[[Request], object] = lambda request: None,
) -> Found:
    """Run the queries and read their pages. Raises only `Stopped`, or `Refused` if search is off.

    `on_request` is told of each request before it leaves, so a search that is stopped can still
    be put on the record.
    """
    if not provider_name(settings):
        raise Refused(
            "Web search is switched off. Switch it on on the Settings page, "
            f"or set {SEARCH} to tavily or duckduckgo."
        )
    from planexec.sources.search import Search
    from planexec.sources.waiting import finish

    return finish(Search(settings, read_pdf, on_request).run(*read_queries(queries)), stop)
