from pathlib import Path

from playwright.sync_api import expect

from tests.browser.conftest import browser, server, visit  # noqa: F401
from tests.browser.driving import button, go, part, shows, unfold


def test_an_auditor_finds_a_run_looks_back_and_deletes_it(visit, analyst, total, failing):  # noqa: F811
    analyst.execute([total], goal="Something else", report="{{ total.net }}")
    analyst.execute([failing], goal="华东销售额", report="Net: {{ total.net }}")
    analyst.answer("accept", "A slow month")
    page = visit("history?status=done&since=2020-01-01&until=never")
    shows(page, "Something else")
    page.get_by_placeholder("Search tasks").fill("else")
    page.keyboard.press("Enter")
    expect(part(page, "runs").get_by_role("link")).to_have_count(1)
    assert "q=else" in page.url and "status=done" in page.url
    with page.expect_download() as download:
        button(page, "Download this list").click()
    listed = Path(download.value.path()).read_text("utf-8-sig")
    assert "Something else" in listed and "华东" not in listed

    go(page, "Overview")
    page.get_by_role("link", name="See the runs in which").click()
    page.get_by_role("link", name="华东销售额").click()
    page.get_by_text("Record", exact=True).click()
    button(page, "Verify the record").click()
    shows(page, "Nothing was altered")
    unfold(page, "failed a check")
    page.get_by_role("link", name="See the run as it stood").click()
    shows(page, "There was no report yet")
    expect(button(page, "Accept with this reason")).to_have_count(0)

    button(page, "Back to now").click()
    part(page, "header").get_by_text("More", exact=True).click()
    unfold(page, "Delete this run")
    button(page, "Delete for good").click()
    shows(page, "This run was deleted")
