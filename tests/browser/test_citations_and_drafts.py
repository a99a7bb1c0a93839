from playwright.sync_api import expect

from tests.browser.driving import button, field, part, shows, unfold
from tests.harness import step


def test_a_citation_opens_its_quote_and_a_revision_can_be_taken_back(helped, script, visit):
    hostile = "![x](http://127.0.0.1:9/x.png)"
    (helped.folder / "rules.txt").write_text(f"The threshold is 10 million yuan. {hostile}")
    script.replies["report"] = ["It takes 10 million [1].", "Briefly: 10 million [1]."]
    lookup = step("found", "threshold", ["rules"], "lookup")
    helped.execute([lookup], inputs={"rules": "rules.txt"})
    page = visit(f"run?id={helped.run}")

    page.get_by_role("button", name="[1]").first.click()
    expect(part(page, "lineage")).to_contain_text("The threshold is 10 million yuan. ![x](")
    expect(part(page, "lineage")).to_contain_text("rules.txt")

    field(page, "Revise the wording").fill("Be brief")
    button(page, "Revise").click()
    shows(page, "Briefly:")
    unfold(page, "Drafts (2)")
    part(page, "view-draft-1").get_by_role("button").click()
    button(page, "Go back to this draft").click()
    shows(page, "Draft 1 · current")
    assert helped.report.text.startswith("It takes")
