from playwright.sync_api import expect

from tests.browser.driving import button, choose, field, part, shows, unfold
from tests.harness import step

JANUARY = "day,region,revenue\n2024-01-05,North,100\n2024-01-31,South,40\n"
FEBRUARY = b"day,region,takings\n2024-02-05,North,150\n2024-02-29,South,30\n"
CODE = "SELECT region, sum(revenue) AS revenue FROM sales WHERE day <= '2024-01-31' GROUP BY 1"


def test_a_run_is_saved_repeated_on_a_new_file_forked_and_compared(visit, helped, script, tmp_path):
    (tmp_path / "jan.csv").write_text(JANUARY)
    helped.execute([step("totals", CODE, ["sales"], title="Revenue")], inputs={"sales": "jan.csv"})
    script.prompts.clear()
    page = visit(f"run?id={helped.run}")
    button(part(page, "header"), "More").click()
    unfold(page, "Save as a recipe")
    field(page, "Name").fill("Monthly sales")
    button(page, "Save the recipe").click()

    shows(page, "New file for")
    file = {"name": "feb.csv", "mimeType": "text/csv", "buffer": FEBRUARY}
    page.locator("input[type=file]").set_input_files(file)
    shows(page, "has no column")
    expect(button(page, "Review and run")).to_be_disabled()
    choose(page, "has no column", "takings")
    choose(page, "Last time", "2024-02-29")
    button(page, "Review and run").click()
    shows(part(page, "gate"), "2024-02-29")
    button(page, "Approve and run").click()
    shows(page, "+50 (+50.0%)")

    button(part(page, "header"), "More").click()
    unfold(page, "Fork this run")
    button(page, "Fork").click()
    expect(button(page, "Approve and run")).to_be_visible()
    page.goto(page.url.replace("run?id=", f"compare?first={helped.run}&second="))
    page.get_by_role("tab", name="Tables").click()
    page.get_by_text("Step Revenue").click()
    shows(page, "Rows changed: 2.")
    assert script.prompts == []
