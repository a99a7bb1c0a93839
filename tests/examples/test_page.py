from playwright.sync_api import expect

from tests.browser.conftest import browser, server, visit  # noqa: F401
from tests.browser.driving import button, field, part, shows
from tests.examples import scripts


def test_a_cited_answer_is_opened_followed_up_and_turned_into_a_plan(visit, script):  # noqa: F811
    script.replies |= scripts.fund_rules()
    page = visit()
    field(page, "Task").fill("My own question")
    field(page, "Task").blur()
    button(page, "基金规则问答").click()
    shows(page, "would replace your own task")
    field(page, "Task").fill("")
    field(page, "Task").blur()
    button(page, "基金规则问答").click()
    shows(page, "rules.md")
    button(page, "Start").click()

    shows(page, "该机构为800万元")
    shows(page, "Not reviewed")
    page.locator("article [data-id]:visible", has_text="[1]").first.click()
    shows(part(page, "lineage"), "机构成为合格投资者，其净资产应当不低于1000万元")

    field(page, "Ask a follow-up question").fill("那净资产1200万元呢？")
    button(page, "Ask").click()
    shows(page, "该机构为1200万元")
    assert script.calls["facts"] == 1

    button(page, "Make a plan to review").click()
    button(page, "Approve and run").click()
    shows(page, "该机构为1200万元")
    expect(page.get_by_text("Not reviewed")).to_have_count(0)
