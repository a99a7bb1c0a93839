"""Nothing that was true of last time's data passes for true of the new."""

from contextlib import closing

import pytest

from planexec import runs
from planexec.plan.file import parse_plan
from planexec.runs import forking, recipes
from tests.harness import Analyst, drafted, environment, sql, step
from tests.research.test_tool_steps import BEST, PAY, TOOLS

OLD = "region,revenue\nNorth,100\nSouth,40\nNorth,20\n"
NEW = "region,revenue\nNorth,10\nSouth,90\nSouth,5\n"
BY_REGION = "SELECT region, sum(revenue) AS revenue FROM sales GROUP BY 1 ORDER BY 2 DESC"


def begin(analyst, steps, old=OLD, inputs=None, **fields):
    (analyst.folder / "old.csv").write_text(old)
    return analyst.execute(steps, inputs={"sales": "old.csv"} | (inputs or {}), **fields)


def again(analyst, new=NEW, **changes):
    """Runs the recipe of the run in hand, and approves only its plan."""
    who = analyst.who
    plan = parse_plan(recipes.recipe_text(who, analyst.run))
    plan = plan.replace(recipe=plan.recipe.model_copy(update=changes))
    (analyst.folder / "new.csv").write_text(new)
    names = {n: "new.csv" if n == "sales" else given.file for n, given in plan.inputs.items()}
    given = {name: recipes.files_at(who, analyst.folder, file) for name, file in names.items()}
    analyst.run = runs.start_plan(who, recipes.with_files(who, plan, given), runs.Options())
    analyst.settle()
    return analyst.answer("approve")


@pytest.fixture
def tooled(tmp_path):
    (tools := tmp_path / "own_tools.py").write_text(TOOLS)
    variables = environment(tmp_path / "home", PLANEXEC_TOOLS=str(tools))
    with closing(Analyst(tmp_path, variables)) as analyst:
        yield analyst


def test_a_pick_that_a_model_typed_into_its_code_is_asked_about(helped, script):
    best = step("best", f"{BY_REGION} LIMIT 1", ["sales"])
    orders = drafted("orders", "Count the best region's orders", ["sales", "best"])
    script.replies["code"] = sql("SELECT count(*) AS n FROM sales, best WHERE sales.region='North'")
    assert begin(helped, [best, orders], report="{{ best.region }}: {{ orders.n }}") == "done"
    assert again(helped) == "waiting"
    assert "North" in helped.gate("orders").question.evidence[-1]


def test_a_models_chart_title_is_not_kept(helped, script):
    script.replies["code"] = "```yaml\n{type: bar, x: region, y: revenue, title: A weak spell}\n```"
    chart = drafted("drawn", "Draw it", ["totals"], "chart")
    assert begin(helped, [step("totals", BY_REGION, ["sales"]), chart]) == "done"
    assert again(helped) == "done"
    assert "Chart: Drawn" in helped.report.text and "weak" not in helped.report.text


def test_a_models_conversion_that_blanks_the_new_values_fails_its_check(helped, script):
    script.replies["code"] = sql("SELECT sum(TRY_CAST(size AS DOUBLE)) AS size FROM sales")
    old = "id,size\n" + "".join(f"a{n},{n + 1}\n" for n in range(6)) + "b,large\n"
    assert begin(helped, [drafted("sizes", "Add up size")], old) == "done"
    assert again(helped, "id,size\na,1\nb,large\nc,small\nd,huge\n") == "waiting"
    assert "blanks 3 of its 4" in helped.gate("sizes").question.evidence[0]


def test_a_change_about_the_old_data_is_asked_whichever_input_is_new(helped, script):
    (helped.folder / "shops.csv").write_text("shop,size\nA,1\nB,2\n")
    shops = step("shop_count", "SELECT count(*) AS n FROM shops", ["shops"])
    total = step(
        "total", "SELECT sum(revenue) AS n FROM sales, shop_count", ["sales", "shop_count"]
    )
    begin(helped, [shops, total], inputs={"shops": "shops.csv"})
    script.replies |= {
        "change": {"reason": "As asked", "add": [drafted("rest", "Sum revenue under 100")]},
        "code": sql("SELECT sum(revenue) AS n FROM sales WHERE revenue < 100"),
    }
    helped.do(runs.ask_for_change, "The order of 100 is a typo, leave it out")
    assert helped.answer("approve") == "done"
    assert again(helped) == "waiting"
    assert "is a typo" in helped.gate().question.evidence[-1]


@pytest.mark.parametrize(
    ("month", "fields"),
    [("'March'", {}), ("$period", {"parameters": {"period": "March"}})],
)
def test_a_month_is_asked_for_though_the_year_is_the_same(analyst, month, fields):
    old = "year,month,revenue\n2024,February,5\n2024,March,7\n"
    code = f"SELECT max(year) AS y, sum(revenue) AS n FROM sales WHERE month = {month}"
    assert begin(analyst, [step("total", code, ["sales"])], old, **fields) == "done"
    assert again(analyst, old + "2024,April,9\n") == "waiting"
    assert analyst.gate().question.choice.options[-1] == "March"


def test_a_date_that_only_the_report_names_is_asked_for(analyst):
    total = step("total", "SELECT sum(revenue) AS n FROM sales", ["sales"])
    begin(analyst, [total], parameters={"period": "2024-01"}, report="{{ period }}: {{ total.n }}")
    assert again(analyst) == "waiting"
    assert analyst.answer("2024-01") == "done"
    assert analyst.report.text.startswith("2024-01: 105")


def test_what_a_tool_fetches_is_new_data_of_the_day_of_the_run(tooled):
    call = step("fx", "tool: rate\narguments: {currency: EUR in January 2024}", [], "tool")
    code = "result = len(fx) + (ask('Count the odd rate?', ['yes', 'no']) == 'yes')"
    tooled.execute([call, step("rates", code, ["fx"], "python")], inputs={})
    assert tooled.answer("yes") == "done"
    first = tooled.run
    assert (again(tooled), tooled.gate("rates").question.kind) == ("waiting", "clarify")
    tooled.run = first
    assert again(tooled, made="2024-02-01") == "waiting"
    assert "January 2024" in tooled.gate("fx").question.evidence[-1]


def test_a_documents_date_is_not_given_to_its_successor(analyst):
    (analyst.folder / "rules.md").write_text("The fee is 3% of each order.")
    inputs = {"rules": {"file": "rules.md", "reading": {"effective": "2024-01-01"}}}
    analyst.execute([step("rule", "fee", ["rules"], "lookup")], inputs=inputs)
    first = analyst.run
    again(analyst)
    assert str(analyst.rows("rule")[0]["published"]) == "2024-01-01"
    analyst.run = first
    (analyst.folder / "rules.md").write_text("The fee is 4% of each order.")
    again(analyst)
    assert analyst.rows("rule")[0]["published"] is None


def test_revising_a_run_with_its_own_recipe_keeps_the_tables_bounds(analyst):
    total = step("total", "SELECT sum(revenue) AS n FROM sales", ["sales"])
    reading = {"last_row": 3, "separator": ","}
    begin(analyst, [total], inputs={"sales": {"file": "old.csv", "reading": reading}})
    (path := analyst.folder / "recipe.yaml").write_text(
        recipes.recipe_text(analyst.who, analyst.run)
    )
    analyst.edit(runs.load_plan(analyst.who, path, current=analyst.plan))
    assert (analyst.value("total"), analyst.executions) == (140, {"total": 1})


def test_repeating_an_action_that_a_fork_took_over_says_that_it_was_done(tooled):
    tooled.execute([BEST, step("send", PAY, ["best"], "tool")])
    tooled.answer("approve")
    parent, tooled.run = tooled.run, forking.fork(tooled.who, tooled.run)
    tooled.settle()
    tooled.answer("approve")
    tooled.do(runs.run_again, "send")
    assert f"already made a call in run {parent}" in tooled.gate().question.evidence[1]
