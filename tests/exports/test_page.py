from playwright.sync_api import expect

from planexec.runs.verifying import verify_bundle
from tests.browser.conftest import browser, server, visit  # noqa: F401
from tests.browser.driving import button, shows


def test_a_run_is_downloaded_from_its_page_and_waits_for_a_slow_browser(dana, visit):  # noqa: F811
    page = visit(f"run?id={dana.run}")
    button(page, "Export").press("Enter")
    shows(page, "Everything: your files")
    expect(button(page, "Web page")).to_be_visible()
    page.keyboard.press("Tab")
    expect(button(page, "Web page")).to_be_focused()
    with page.expect_download() as started:
        button(page, "Whole record").click()
    assert started.value.suggested_filename.endswith(f"{dana.run}-record.zip")
    with started.value.path().open("rb") as bundle:
        assert verify_bundle(dana.who, bundle, dana.view.run.head).ok
    page.wait_for_timeout(3000)
    assert page.request.get(started.value.url).ok, "redraws must not drop the file"
