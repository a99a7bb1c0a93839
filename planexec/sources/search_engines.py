"""Asking a search engine. A hit is a passage that holds the engine's excerpt of the page."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from planexec.plan.facts import Passage
from planexec.settings import Settings
from planexec.sources.fetch import is_transient, tls
from planexec.sources.web import TAVILY, TAVILY_ADDRESS, WebFailure, tavily_account

HITS = 5
_USED_UP = "the Tavily account has used up its allowance. Raise it, or switch to DuckDuckGo"
_TAVILY_REASONS = {
    401: "Tavily did not accept the key. Enter it again on the Settings page",
    429: "Tavily is getting too many searches. Try again in a minute",
    432: _USED_UP,
    433: _USED_UP,
}


async def tavily(
    settings: Settings, query: str, recent: str, sending: Callable[[str], None]
) -> list[Passage]:
    # Tavily's own client would send a key from the environment to any address that it is given.
    address, key = tavily_account(settings)
    if not re.match(r"https?://[^\s/]", address):
        raise WebFailure(f"{TAVILY_ADDRESS} is not a web address. Write it like {TAVILY}")
    if not re.fullmatch(r"[!-~]+", key) and (key or address == TAVILY):
        raise WebFailure("Tavily has no usable key. Enter one on the Settings page")
    body: dict[str, object] = {"query": query, "max_results": HITS}
    if recent:
        body |= {"time_range": recent, "topic": "news" if recent in ("day", "week") else "general"}
    sending(f"{address}/search")
    async with httpx2.AsyncClient(verify=tls(), timeout=None) as client:
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        reply = await client.post(f"{address}/search", json=body, headers=headers)
    if (status := reply.status_code) != 200:
        reason = _TAVILY_REASONS.get(status, f"Tavily answered with error {status}")
        raise WebFailure(reason, is_transient(status))
    return [
        Passage(
            str(hit.get("content") or ""),
            str(hit["url"]),
            str(hit.get("title") or ""),
            published=_day(str(hit.get("published_date"))),
        )
        for hit in reply.json()["results"][:HITS]
        if hit.get("url")
    ]


def _day(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text[:10])
    with suppress(ValueError):
        return parsedate_to_datetime(text).date()
    return None


async def duckduckgo(
    settings: Settings, query: str, recent: str, sending: Callable[[str], None]
) -> list[Passage]:
    # `DDGS().text` turns to other engines if this one is disabled, and reports a refusal to
    # answer as "no results". So the one engine is driven directly.
    from ddgs.engines.duckduckgo import Duckduckgo
    from ddgs.exceptions import DDGSException

    engine = Duckduckgo(timeout=15)
    region = "cn-zh" if re.search("[\u4e00-\u9fff]", query) else "wt-wt"
    asked = engine.build_payload(query, region, "moderate", recent[:1] or None)
    fields: dict[str, Any] = {"params" if engine.search_method == "GET" else "data": asked}
    sending(engine.search_url)
    try:
        reply = await asyncio.to_thread(
            engine.http_client.request, engine.search_method, engine.search_url, **fields
        )
    except DDGSException:
        raise WebFailure("DuckDuckGo could not be reached", transient=True) from None
    if reply.status_code != 200:
        raise WebFailure(
            "DuckDuckGo turned it away, as it does when it gets many searches. "
            "Try again in a minute, or enter a Tavily key on the Settings page",
            transient=True,
        )
    hits = [
        Passage(
            hit.body, re.sub(r"^//duckduckgo\.com/l/\?uddg=|&rut=\w+$", "", hit.href), hit.title
        )
        for hit in engine.extract_results(reply.text)
    ]
    adverts = "https://duckduckgo.com/y.js"
    return [hit for hit in hits if hit.source and not hit.source.startswith(adverts)][:HITS]


ENGINES = {"Tavily": (tavily, 8), "DuckDuckGo": (duckduckgo, 2)}
"""Each with the number of queries that it is sent at a time."""
