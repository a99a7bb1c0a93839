from playwright.sync_api import expect

from tests.browser.conftest import browser, server, visit  # noqa: F401
from tests.browser.driving import button, field, go, shows, unfold
from tests.documents.making import PICTURE, RULES, pdf


def upload(page, files):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    with page.expect_file_chooser() as opened:
        button(page, "Upload").click()
    opened.value.set_files(
        [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    )


def test_an_analyst_adds_labels_searches_and_removes_documents(visit):  # noqa: F811
    page = visit()
    upload(page, {"mixed.pdf": pdf(["See ![x](http://127.0.0.1:9/x.png)."], PICTURE)})
    shows(page, "1 page scanned and not searched")
    shows(page, "See ![x](http://127.0.0.1:9/x.png).")

    go(page, "Library")
    shows(page, "Your library is empty")
    upload(page, {"scan.pdf": pdf(PICTURE), "rules.md": RULES.encode()})
    shows(page, "It is a scanned PDF")
    field(page, "Try a search").fill("谁是合格投资者")
    page.keyboard.press("Enter")
    shows(page, "rules.md · 第一章 合格投资者 · effective 2023-07-01")

    unfold(page, "4 passages")
    page.get_by_role("combobox", name="Category", exact=True).fill("Funds")
    page.keyboard.press("Enter")
    button(page, "Save").click()
    shows(page, "category Funds, effective 2023-07-01")
    button(page, "Remove from the library").click()
    button(page, "Remove it").click()
    expect(page.get_by_text("rules.md")).to_have_count(0)
