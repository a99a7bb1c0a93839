import http.client

import psutil
import pytest
from playwright.sync_api import expect

from planexec.ui.tables import number_format
from planexec.ui.text import WORD_JOINER, plain
from tests.browser.driving import button, go, part, shows
from tests.harness import step

MARKUP = "[data-testid=stMarkdownContainer] :is(a, img, b, .katex), article :is(a, img, b)"


def test_outside_text_stays_text_on_every_page(visit, server, helped, tmp_path):
    texts = [
        "![i](/seen.png) [l](/seen) <b>b</b> $a$ :smile: :100: :red[r] a -> b ~= c <img>",
        f"{server.url}/seen www.a.invalid a@b.invalid :material/home: :material_home:",
    ]
    text, name = " ".join(texts), "![i](seen) $a$ <b>.csv"
    (tmp_path / name).write_text(f"{texts[0]},n\n{texts[1]},1\n")
    check = {"title": text, "sql": "SELECT n > 1 FROM result"}
    steps = [
        step("checked", "SELECT * FROM t", ["t"], title=text, instruction=text, checks=[check]),
        step("broken", f"SELECT error('{text}') FROM t", ["t"]),
    ]
    helped.start(steps, goal=text, assumptions=[text], inputs={"t": name.replace("[", "[[]")})
    page = visit(f"run?id={helped.run}")

    def as_typed(scope, typed=text):
        expect(scope).to_contain_text(typed[:6])
        assert typed in scope.inner_text().replace(WORD_JOINER, "")
        assert page.locator(MARKUP).count() == 0

    for key in ("header", "gate", "card-1", "step-facts"):
        as_typed(part(page, key))
    helped.answer("approve")
    page = visit(f"run?id={helped.run}&gate={helped.gate('broken').id}")
    as_typed(part(page, "gate"), texts[0])
    helped.answer("skip", text, "broken")
    shows(part(page, "gate"), "failed a check")
    as_typed(part(page, "gate"))
    go(page, "Inbox")
    as_typed(page.get_by_test_id("stPageLink-NavLink"), texts[0])
    page.get_by_test_id("stPageLink-NavLink").click()
    part(page, "gate").get_by_role("textbox").fill(text)
    button(page, "Accept with this reason").click()
    as_typed(part(page, "slot-report-notices"))
    page.locator("article [data-id]").last.click()
    shows(part(page, "lineage"), "SHA-256")
    as_typed(part(page, "lineage"), name)
    for tab, typed in (("Files", name), ("Record", text)):
        page.get_by_text(tab, exact=True).click()
        as_typed(part(page, f"panel-{tab}"), typed)
    go(page, "History")
    as_typed(page.get_by_test_id("stPageLink-NavLink"), texts[0])


def test_the_server_answers_only_its_own_pages_on_loopback(server):
    def status(path="/", **headers):
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        connection.request("GET", path, headers=headers)
        with connection.getresponse() as response:
            return response.status

    sockets = psutil.Process(server.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    assert status() == status(Origin=server.url) == 200
    assert status(Host="other.invalid") in (400, 403)
    assert status(Origin="http://other.invalid") == 403
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade["Sec-WebSocket-Key"] = "A" * 22 + "=="
    assert status("/_stcore/stream", Origin=server.url, **upgrade) == 101
    assert status("/_stcore/stream", Origin="http://other.invalid", **upgrade) == 403


@pytest.mark.parametrize("text", ["At 12:30:45", "注:含税", "Q1:sales", "3 @ 5", "x>=1", "a--b"])
def test_ordinary_text_gains_no_hidden_character(text):
    assert plain(text).replace("\\", "") == text


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0.1 + 0.2, 1.5], "%.1f"),
        ([691843.9999999999, 12.25], "%,.2f"),
        ([2024.0, 2025.0], "%.0f"),
        ([0.00001, 5.0], "%.5f"),
        ([1 / 3], "%.4f"),
        ([1e-30, 1.0], "scientific"),
    ],
)
def test_a_column_of_numbers_is_readable_and_hides_no_small_value(values, expected):
    assert number_format(values) == expected
