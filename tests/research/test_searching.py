from planexec import runs
from planexec.runs import tasks
from planexec.runs.unattended import plan_to_approve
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


def test_a_period_alone_is_no_query(online, script, web):
    assert online.execute([step("news", "recent: day", [], "search")]) == "waiting"
    assert online.gate("error") and not web.queries
    script.replies["plan"] = {"step": [drafted("n", "Tea", [], "search", queries=["recent: day"])]}
    online.ask("Any news?")
    assert online.plan.steps[0].code == "Tea\nrecent: day"


def test_a_model_cannot_send_a_parameter_that_its_step_does_not_name(online, script, web):
    script.replies |= {"code": ["{{ client }} tea", "tea auction"], "facts": quoting(PRICE)}
    search = drafted("tea", "Find the price", [], "search")
    assert online.execute([search], parameters={"client": "Hush Ltd"}) == "done"
    assert web.queries == ["tea auction"]


def falling_short(script, *added):
    script.replies |= {"claims": {"claims": [], "missing": ["More"]}, "facts": quoting(PRICE)}
    script.replies["change"] = {"reason": "More", "add": list(added)}


def test_a_replan_cannot_have_private_words_sent_unread_by_way_of_an_instruction(online, script):
    falling_short(script, drafted("more", "Find news of North, which sold 150", ["tea"], "search"))
    assert online.execute([step("tea", "tea auction", [], "search")]) == "waiting"
    assert "which sold 150" in " ".join(online.gate("plan").question.evidence)
    assert plan_to_approve(online.view.progress) is None


def test_a_quick_answer_that_finds_nothing_says_so_and_does_not_turn_to_the_web(online, script):
    falling_short(script, drafted("more", "Find it", [], "search", queries=["Hush Ltd mooring"]))
    lookup = drafted("found", "Find it", ["rules"], "lookup", queries=["yacht mooring"])
    script.replies["plan"] = {"depth": "quick", "step": [lookup]}
    (path := online.folder / "rules.md").write_text("Hush Ltd refunds dinners.")
    inputs = runs.tables_in(online.who, [runs.add_path(online.who, path)])
    online.run = tasks.start_task(online.who, "Is mooring refunded?", inputs, runs.Options())
    assert online.settle() == "done" and script.calls["change"] == 1
    assert online.report.document.weighing.unanswered
