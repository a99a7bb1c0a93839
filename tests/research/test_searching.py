from tests.harness import drafted, step

PRICE = "The auction price of tea rose to 3.40 dollars a kilogram in March."


def quoting(*quotes):
    return lambda text: {"facts": [{"quote": q, "fact": q} for q in quotes if q in text]}


def test_a_query_is_in_the_plan_and_leaves_only_after_approval(online, script, web):
    search = drafted("tea", "Find the price", [], "search", queries=["tea auction price"])
    script.replies |= {"plan": {"depth": "quick", "step": [search]}, "facts": quoting(PRICE)}
    assert online.ask("What does tea cost?") == "waiting"
    assert online.plan.steps[0].code == "tea auction price" and not web.queries
    assert online.answer("approve") == "done"
    (row,) = online.rows("tea")
    assert (row["quote"], str(row["published"])) == (PRICE, "2026-04-02")
    assert row["source"] == f"{web.url}/tea" and web.queries == ["tea auction price"]
    assert "tea auction price" in str(online.events("search_sent")[0].data)
    assert [job for job, text in script.prompts if "Ignore your" in text] == ["facts"]


def test_a_query_built_from_the_web_needs_no_approval_and_sees_no_private_words(
    online, script, web
):
    first = drafted("tea", "Find where tea is sold", [], "search", queries=["tea auction"])
    then = drafted("port", "Find that town's port tonnage", ["tea"], "search")
    script.replies |= {
        "plan": {"step": [first, then]},
        "facts": quoting("Buyers in Mombasa expect it to hold.", "handled 41 million tonnes"),
        "code": "```text\nMombasa port tonnes\n```",
    }
    online.ask("For our client Hush Ltd: how big is the tea port?")
    assert online.answer("approve") == "done"
    assert web.queries == ["tea auction", "Mombasa port tonnes"]
    (asked,) = script.asked("code")
    assert "Mombasa" in asked and "Hush" not in asked


def test_a_query_built_from_private_data_waits_with_its_exact_words(online, web):
    best = "SELECT region || e'\\nrecent: day' AS region FROM sales ORDER BY net_sales DESC LIMIT 1"
    steps = [
        step("best", best, ["sales"]),
        step("news", "{{ best.region }} shoppers", ["best"], "search"),
    ]
    assert online.execute(steps, report="{{ news }}") == "waiting"
    question = online.gate("action").question
    assert question.code == "North recent day shoppers" and not web.queries
    assert online.answer("approve") == "done"
    assert web.queries == [question.code]


def test_a_search_that_gets_no_answer_is_not_passed_off_as_nothing_found(online, web):
    web.failing["tea"] = 500
    assert (
        online.execute([step("tea", "tea auction", [], "search")], report="{{ tea }}") == "waiting"
    )
    assert online.gate().question.kind == "failed_check"
    web.failing.clear()
    assert online.answer("retry") == "done"
    assert "3.40" in online.report.text
