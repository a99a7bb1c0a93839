import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import NO_CHROMIUM, PATIENCE_MS, find_chromium
from tests.harness import Command, Server, environment


@pytest.fixture(scope="module")
def browser():
    # Playwright holds an event loop while it is open, so it must not outlive these tests.
    with sync_playwright() as playwright:
        if not (path := find_chromium(playwright)):
            pytest.skip(NO_CHROMIUM)
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def server(browser, tmp_path, model):
    """On the same home as `helped`, with a model that follows `script`."""
    with Server(Command(tmp_path, environment(tmp_path / "home", model.url))) as started:
        yield started


@pytest.fixture
def visit(browser, server, tmp_path):
    """Opens a tab. No tab may ask another server for anything, or meet a page that fails."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(PATIENCE_MS)
    requested = []
    context.on("request", lambda request: requested.append(request.url))

    def open_tab(path="", prepare=lambda page: None):
        page = context.new_page()
        prepare(page)
        page.goto(f"{server.url}/{path}")
        return page

    yield open_tab
    for number, page in enumerate(context.pages):
        page.screenshot(path=tmp_path / f"tab-{number}.png")
    context.close()
    assert [url for url in requested if not url.startswith((server.url, "blob:", "data:"))] == []
    for log in (server.log, *(tmp_path / "home").glob("planexec.log")):
        assert "Traceback" not in log.read_text()
