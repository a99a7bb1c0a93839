import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import (
    NO_CHROMIUM,
    PATIENCE_MS,
    button,
    choose,
    field,
    find_chromium,
    shows,
)
from tests.harness import Command, Server, environment


def test_a_chinese_browser_gets_chinese_and_a_switch_outlasts_reloads_and_links(tmp_path):
    with sync_playwright() as playwright:
        if not (path := find_chromium(playwright)):
            pytest.skip(NO_CHROMIUM)
        with Server(Command(tmp_path, environment(tmp_path / "home", None))) as server:
            page = playwright.chromium.launch(executable_path=path).new_page(locale="zh-CN")
            page.set_default_timeout(PATIENCE_MS)
            page.goto(server.url)
            expect(page.locator("html")).to_have_attribute("lang", "zh-CN")
            button(page, "开始").click()
            shows(page, "任务是空的。")
            field(page, "任务").fill("Half typed")
            choose(page, "回答方式", "先出计划，由我审核")
            shows(page, "制定计划")

            button(page, "English").click()
            shows(page, "The task is empty.")
            expect(field(page, "Task")).to_have_value("Half typed")
            expect(page.locator("html")).to_have_attribute("lang", "en")
            way = page.get_by_role("combobox", name="How to answer")
            expect(way).to_have_value("A plan that I review")

            page.reload()
            shows(page, "What do you want to find out?")
            page.goto(f"{server.url}/history")
            shows(page, "No runs yet.")
