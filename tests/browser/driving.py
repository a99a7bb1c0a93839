"""Finding Chromium, and the moves that an analyst makes in it."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

PATIENCE_MS = 90_000
NO_CHROMIUM = (
    "Chromium was not found. Set PLANEXEC_CHROMIUM, put chromium on PATH, or run "
    "`playwright install chromium`."
)

expect.set_options(timeout=PATIENCE_MS)


def find_chromium(playwright):
    names = ("chromium", "chromium-browser", "google-chrome")
    places = (
        os.environ.get("PLANEXEC_CHROMIUM"),
        *map(shutil.which, names),
        playwright.chromium.executable_path,
    )
    return next((place for place in places if place and Path(place).is_file()), None)


def part(page, key):
    return page.locator(f".st-key-{key}")


def card(page, step):
    return page.locator(f"[class*=st-key-card-]:has(.st-key-select-{step})")


def button(scope, name):
    """By its words, whatever icon it has."""
    page = getattr(scope, "page", scope)
    return scope.get_by_role("button").filter(has=page.get_by_text(name, exact=True))


def field(scope, label):
    return scope.get_by_role("textbox", name=label, exact=True)


def shows(scope, text):
    expect(scope.get_by_text(text).filter(visible=True).first).to_be_visible()


def unfold(page, title):
    """While a section opens, its content can slide from under the pointer between down and up."""
    summary = page.locator("summary", has_text=title)
    summary.click()
    page.wait_for_function(
        """({ parentElement: box }) => !box.isConnected || (
            box.open && !box.getAnimations().length && box.scrollHeight <= box.clientHeight + 2
        )""",
        arg=summary.element_handle(),
    )


def go(page, name):
    page.get_by_test_id("stTopNavLink").filter(has_text=name).click()


def edit(page, step, label, text):
    """Open a step's editor and type into one field, up to the diff."""
    part(page, f"edit-{step}").get_by_role("button").click()
    retype(page, label, text)


def retype(page, label, text):
    field(page, label).fill(text)
    field(page, label).blur()
    expect(part(page, "apply")).to_be_visible()


def apply(page):
    part(page, "apply").get_by_role("button").click()
    expect(part(page, "editor")).to_have_count(0)


def settled(page):
    """Wait until the page is drawn in full and has stopped fading in."""
    page.wait_for_selector("[data-testid=stMain] [data-testid=stHeading]")
    page.wait_for_timeout(300)
    page.wait_for_selector("[data-test-script-state=notRunning]")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    page.wait_for_timeout(700)


def choose(page, label, option):
    """Scrolling closes a list, even the scroll that brought it into view, so it may need opening
    again."""
    box = page.get_by_role("combobox", name=label)
    for tries_left in reversed(range(20)):
        box.click()
        box.fill(option)
        try:
            page.get_by_role("option", name=option).first.click(timeout=3000)
            return
        except PlaywrightTimeout:
            if not tries_left:
                raise
            box.blur()
