import json
import threading
from datetime import date

import pytest

from planexec.errors import Refused, Stopped
from planexec.settings import Settings
from planexec.sources import search
from planexec.sources.web import TAVILY, provider_name, search_web, tavily_account
from tests.web_server import KEY, Page, WebServer

TEA = Page("/tea", "Tea prices rose by 5%.\nExports fell.", "Tea", date(2025, 3, 1))
RICE = Page("/稻米", "稻米价格下跌了百分之三。", "稻米")


@pytest.fixture
def web(monkeypatch):
    monkeypatch.setattr(search, "RETRY_SECONDS", 0)
    with WebServer([TEA, RICE]) as server:
        yield server


@pytest.fixture
def ask(web, tmp_path):
    def run(*queries, stop=None, on_request=len, **variables):
        settings = Settings(tmp_path, web.variables | variables, {})
        return search_web(settings, queries, stop or threading.Event(), on_request=on_request)

    return run


def test_pages_come_whole_dated_and_once(ask, web):
    found = ask("tea prices", "稻米价格", "exports", "tea  prices", "")
    assert [(page.text, page.title, page.published) for page in found.pages] == [
        (TEA.text, "Tea", date(2025, 3, 1)),
        (RICE.text, "稻米", None),
    ]
    assert (found.failures, len(web.queries), sorted(web.visits)) == ([], 3, ["/tea", "/稻米"])


def test_two_addresses_of_one_page_give_it_once(ask, web):
    web.pages.append(Page("/old", "tea", status=301, headers={"Location": "/tea#top"}))
    assert [page.source for page in ask("tea").pages] == [f"{web.url}/tea"]


def test_finding_nothing_is_not_a_failure(ask):
    found = ask("unicorns")
    assert (found.pages, found.failures, found.failed_queries) == ([], [], [])


def test_a_failing_query_is_retried_once_and_sinks_no_other(ask, web):
    web.failing = {"coffee": 500, "tea": [429], "cocoa": 432}
    found = ask("coffee", "tea", "cocoa", "x" * 401)
    assert sorted(web.queries) == ["cocoa", "coffee", "coffee", "tea", "tea"]
    assert found.failed_queries == ["coffee", "cocoa", "x" * 401]
    assert "coffee" in found.failures[0] and "allowance" in found.failures[1]
    assert [page.title for page in found.pages] == ["Tea"]


def test_queries_past_the_limit_are_reported_and_not_sent(ask, web):
    queries = [f"q{number}" for number in range(search.MAX_QUERIES + 1)]
    assert ask(*queries).failed_queries == queries[-1:]
    assert set(web.queries) == set(queries[:-1])


def test_an_excerpt_that_stands_in_for_a_page_says_so(ask, web):
    web.pages = [Page("/gone", "Tea is dear.", "Tea", date(2024, 1, 2), status=403)]
    found = ask("tea")
    (page,) = found.pages
    assert (page.text, page.published) == ("Tea is dear.", date(2024, 1, 2))
    assert "excerpt" in page.title and "error 403" in found.failures[0]
    assert (found.failed_queries, web.visits) == ([], ["/gone"])


def test_pages_of_different_queries_are_read_side_by_side(ask, web):
    together = threading.Barrier(3, timeout=10)
    words = ["oats", "rye", "barley"]
    web.pages = [Page(f"/{w}", w, serve=lambda _: together.wait() < 0) for w in words]
    found = ask(*words)
    assert ([page.text for page in found.pages], found.failures) == (words, [])


def test_a_recent_line_limits_the_search_and_is_not_searched_for(ask, web):
    ask("Recent: day", "tea")
    assert web.searches == [
        {"query": "tea", "max_results": 5, "time_range": "day", "topic": "news"}
    ]


def test_the_record_lists_all_that_was_sent_and_the_key_goes_only_with_searches(ask, web):
    web.failing = {"tea": [503]}
    found = ask("tea")
    sent = [(request["kind"], request.get("query")) for request in found.requests]
    assert sent == [("search", "tea"), ("search", "tea"), ("page", None)]
    assert KEY not in json.dumps(found.requests)
    assert [KEY in str(headers) for headers in web.headers] == [True, True, False]


def test_a_stopped_search_ends_and_has_told_what_it_sent(ask, web):
    stop, release, sent = threading.Event(), threading.Event(), []
    web.pages = [Page("/slow", "tea", serve=lambda _: stop.set() or release.wait(30))]
    with pytest.raises(Stopped):
        ask("tea", stop=stop, on_request=sent.append)
    release.set()
    assert [request["kind"] for request in sent] == ["search", "page"]


@pytest.mark.parametrize("choice", ["off", "OFF", "tavilly"])
def test_nothing_is_sent_when_search_is_off_or_misspelt(ask, web, choice):
    with pytest.raises(Refused, match="switched off"):
        ask("tea", PLANEXEC_SEARCH=choice)
    assert web.headers == []


@pytest.mark.parametrize("key", ["wrong-key", "密钥 wrong-key"])
def test_a_bad_key_is_named_as_the_cause_and_not_repeated(ask, key):
    (failure,) = ask("tea", TAVILY_API_KEY=key).failures
    assert "Settings page" in failure and "wrong-key" not in failure


PROXY = {"TAVILY_BASE_URL": "https://proxy.example"}


@pytest.mark.parametrize(
    ("outside", "saved", "provider", "account"),
    [
        ({}, {}, "DuckDuckGo", (TAVILY, "")),
        ({}, {"TAVILY_API_KEY": "s"}, "Tavily", (TAVILY, "s")),
        ({"TAVILY_API_KEY": "e"}, PROXY, "Tavily", (TAVILY, "e")),
        (PROXY, {"TAVILY_API_KEY": "s"}, "Tavily", ("https://proxy.example", "")),
        (PROXY, PROXY | {"TAVILY_API_KEY": "s"}, "Tavily", ("https://proxy.example", "s")),
    ],
)
def test_a_key_goes_only_to_the_address_it_was_set_for(tmp_path, outside, saved, provider, account):
    settings = Settings(tmp_path, outside, saved)
    assert (provider_name(settings), tavily_account(settings)) == (provider, account)


@pytest.fixture
def duck(web, monkeypatch):
    """The results page of DuckDuckGo, which is served by the loopback web instead."""
    from ddgs.engines.duckduckgo import Duckduckgo

    monkeypatch.setattr(Duckduckgo, "search_url", f"{web.url}/html")
    web.pages.append(Page("/html", body=b"<div class='links_main result__body'>No results.</div>"))
    return web.pages[-1]


def test_duckduckgo_alone_is_asked_and_its_links_are_unwrapped(ask, web, duck):
    link = f"//duckduckgo.com/l/?uddg=http%3A%2F%2F{web.host}%2Ftea%3Fa%3D1%26b%3D2&amp;rut=ab12"
    duck.body = f"<div class='result__body'><h2>Tea</h2><a href='{link}'>Dear</a></div>".encode()
    found = ask("tea", "recent: week", PLANEXEC_SEARCH="duckduckgo")
    assert [(page.source, page.text) for page in found.pages] == [
        (f"{web.url}/tea?a=1&b=2", TEA.text)
    ]
    assert "q=tea" in web.visits[0] and "df=w" in web.visits[0]
    assert web.searches == [] and KEY not in str([str(headers) for headers in web.headers])


def test_duckduckgo_turning_a_query_away_is_not_taken_for_nothing_found(ask, duck):
    assert ask("tea", PLANEXEC_SEARCH="duckduckgo").failures == []
    duck.status = 202
    assert ask("tea", PLANEXEC_SEARCH="duckduckgo").failed_queries == ["tea"]
