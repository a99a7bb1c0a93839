from playwright.sync_api import expect

from tests.browser.driving import apply, button, card, edit, field, go, part, shows, unfold
from tests.harness import SALES, drafted, sql
from tests.model_server import Reply

WHICH = {"question": {"text": "Which sales figure?", "options": ["gross_sales", "net_sales"]}}
RECONCILES = {
    "title": "The regions add up to the file",
    "sql": "SELECT (SELECT sum(amount) FROM result) = (SELECT sum(net_sales) FROM sales)",
}
PLAN = {
    "goal": "Net sales by region",
    "assumptions": ["Returns are already deducted."],
    "steps": [drafted("totals", "Add up net sales by region.", checks=[RECONCILES])],
}


def upload(page, **files):
    page.locator("input[type=file]").set_input_files(
        [
            {"name": name.replace("_", "."), "mimeType": "text/plain", "buffer": content}
            for name, content in files.items()
        ]
    )


def test_a_task_goes_from_upload_to_a_report_that_outlasts_a_restart(visit, server, script):
    def code(prompt):
        where = "WHERE channel = 'Online'" * ("online sales only" in prompt)
        return sql(f"SELECT region, sum(net_sales) AS amount FROM sales {where} GROUP BY region")

    script.replies |= {
        "plan": [WHICH, PLAN],
        "code": code,
        "change": {"reason": "The check does not fit the instruction."},
        "report": 'North sold {{ totals[region="North"].amount }} online.',
    }
    page = visit()
    upload(page, sales_csv=SALES.encode())
    shows(page, "5 rows, 4 columns")
    field(page, "Task").fill("Which region sold most?")
    button(page, "Start").click()

    gate = part(page, "gate")
    shows(gate, "Which sales figure?")
    gate.get_by_text("net_sales").click()
    button(gate, "Answer").click()
    shows(gate, "Returns are already deducted.")
    edit(page, "totals", "Instruction", "Add up net sales by region, online sales only.")
    expect(button(gate, "Approve and run")).to_be_disabled()
    apply(page)
    shows(page, "Drafted code")
    assert not script.asked("judge")
    button(gate, "Approve and run").click()

    shows(gate, "The regions add up to the file")
    shows(part(page, "slot-panel"), "3 rows")
    gate.get_by_role("textbox").fill("Stores are left out on purpose")
    button(gate, "Accept with this reason").click()
    shows(page, "North sold 100 online.")
    shows(part(page, "slot-report-notices"), "Stores are left out on purpose")

    page.close()
    server.restart()
    page = visit("history")
    page.get_by_role("link", name="Net sales by region").click()
    shows(page, "North sold 100 online.")
    page.get_by_text("Record", exact=True).click()
    for decision in ("answered “net_sales”", "approved revision 2", "overrode a check"):
        shows(page, decision)


def test_the_growth_example_asks_both_questions_and_traces_a_figure_to_its_file(visit):
    page = visit()
    button(page, "Ready-made plans").click()
    page.get_by_role("button", name="Where did growth").click()
    gate = part(page, "gate")
    shows(gate, "looks imported twice")
    expect(card(page, "chart")).to_be_in_viewport()
    gate.get_by_role("radiogroup").get_by_text("net_sales").click()
    button(gate, "Approve and run").click()
    shows(page, "Answer the questions above the button first.")
    gate.get_by_text("They are copies").click()
    button(gate, "Approve and run").click()

    shows(page, "The largest source of growth was")
    page.locator("table.placed:visible [data-id]").last.click()
    lineage = part(page, "lineage")
    expect(lineage.get_by_text("Row 8 of 8")).to_be_in_viewport()
    shows(lineage, "GROUP BY region, channel")
    shows(lineage, "File sales.csv")
    button(lineage, "Close").click()
    expect(lineage).to_have_count(0)


def test_files_are_stacked_and_their_reading_is_corrected(visit):
    page = visit()
    upload(
        page,
        may_csv="地区,金额\n华东,1\n华北,2\n".encode("gbk"),
        june_csv="地区,金额\n华南,3\n".encode(),
    )
    unfold(page, "may.csv")
    page.get_by_role("tab", name="Correct it").click()
    page.get_by_role("spinbutton", name="Last row of data").fill("2")
    button(page, "Read it again").click()
    shows(page, "1 row, 2 columns, 1 row set aside")
    shows(page, "How I read your file")
    page.get_by_text("Stack these files").click()
    shows(page, "3 rows, 3 columns")


def test_bad_input_is_explained_and_what_was_typed_is_kept(visit, script):
    script.replies["plan"] = [Reply("Incorrect API key", status=401), WHICH, PLAN]
    page = visit()
    button(page, "Start").click()
    expect(part(page, "slot-refusal-task").get_by_role("alert")).to_be_visible()
    field(page, "Task").fill("哪个地区卖得最多？")
    upload(page, sales_csv=SALES.encode(), broken_xlsx=b"PK\x03\x04\x00\x00 cut short")
    expect(button(page, "Remove this file")).to_be_visible()
    button(page, "Start").click()
    shows(page, "A file above cannot be read")
    button(page, "Remove this file").click()
    expect(button(page, "Remove this file")).to_have_count(0)
    button(page, "Start").click()

    gate = part(page, "gate")
    expect(gate).to_contain_text("key")
    shows(page, "哪个地区卖得最多？")
    go(page, "Inbox (1)")
    page.get_by_test_id("stPageLink-NavLink").filter(has_text="哪个地区").click()
    button(gate, "Retry").click()
    field(gate, "Or in your own words").fill("净销售额，不含税")
    button(gate, "Answer").click()
    shows(gate, "Run this plan?")
    assert "净销售额，不含税" in script.asked("plan")[-1]

    page.goto(page.url.split("?")[0] + "?id=missing")
    expect(page.get_by_role("alert")).to_contain_text("missing")
