"""What an analyst relies on to sign a report: routing of failures, questions and limits."""

import pytest

from planexec import runs
from planexec.errors import Refused
from planexec.runs.bundled import EXAMPLES
from tests.harness import drafted, sql, step, verdict

TOTAL = "SELECT sum(net_sales) AS v FROM sales"
GIVEN = step("total", TOTAL, ["sales"])
BY_REGION = step("totals", "SELECT region, sum(net_sales) AS v FROM sales GROUP BY 1", ["sales"])


def test_a_code_error_retries_that_step_with_the_error(ann, script):
    script.replies["code"] = [sql("SELECT CAST(region AS INT) FROM sales"), sql(TOTAL)]
    assert ann.execute([BY_REGION, drafted("total", "Add up")]) == "done"
    assert ann.executions == {"totals": 1, "total": 2}
    assert "convert" in script.asked("code")[1].lower()


def test_a_wrong_metric_goes_back_to_planning_without_retries(ann, script):
    script.replies |= {
        "plan": {"steps": [drafted("total", "Add up net")]},
        "code": sql(TOTAL),
        "judge": verdict("wrong_instruction", "The task is about gross."),
        "change": {"reason": "Use gross.", "edit": [{"id": "total", "instruction": "Add gross"}]},
    }
    ann.ask("Total gross sales")
    ann.answer("approve")
    assert ann.gate("plan").question.change and ann.executions == {"total": 1}
    assert "The task is about gross." in script.asked("change")[0]


def test_a_bad_chart_redraws_only_the_chart(ann, script):
    script.replies["code"] = [f"```yaml\n{{type: bar, x: region, y: {y}}}\n```" for y in "wv"]
    assert ann.execute([BY_REGION, drafted("chart", "Draw it", ["totals"], "chart")]) == "done"
    assert ann.executions == {"totals": 1, "chart": 2}


def test_a_missing_column_asks_rather_than_guesses(ann, script):
    script.replies["code"] = [sql("SELECT sum(revenue) FROM sales"), sql(TOTAL)]
    ann.execute([drafted("total", 'Add up "revenue"')])
    assert "net_sales" in ann.gate("clarify").question.choice.options
    assert ann.executions == {"total": 1}
    assert (ann.answer("net_sales"), ann.value("total")) == ("done", 240)


def test_a_forecast_from_six_months_warns_before_it_runs(ann):
    months = "".join(f"2026-{month:02}-15,{100 + month}\n" for month in range(1, 7))
    (ann.folder / "short.csv").write_text(f"month,units\n{months}")
    guess = step("guess", "SELECT avg(units) FROM short", ["short"], title="Forecast next year")
    ann.execute([guess], inputs={"short": "short.csv"})
    assert ann.gate("action").question.evidence and ann.executions == {}
    assert ann.answer("approve") == "done"


def test_readings_are_asked_about_with_the_plan_and_only_for_columns_in_use(ann):
    rows = "01/02/2026,03/04/2026,5\n05/06/2026,07/08/2026,7\n"
    (ann.folder / "d.csv").write_text(f"ordered,shipped,units\n{rows}")
    ann.start([step("units", "SELECT sum(units) FROM d", ["d"])], inputs={"d": "d.csv"})
    assert ann.gate().question.together == ()
    assert ann.answer("approve") == "done"
    ann.start([step("first", "SELECT month(min(ordered)) FROM d", ["d"])], inputs={"d": "d.csv"})
    assert [choice.id for choice in ann.gate().question.together] == ["d.ordered"]
    assert ann.answer("approve", together={"d.ordered": "day-first"}) == "done"
    assert ann.value("first") == 2
    assert ann.plan.inputs["d"].reading.columns["ordered"].date_order == "day-first"


def test_the_growth_example_stops_for_the_measure_and_the_month_imported_twice(ann):
    ann.run = runs.start_plan(ann.who, runs.load_plan(ann.who, EXAMPLES["growth"]), runs.Options())
    ann.settle()
    assert len(ann.gate().question.together) == 2
    for choice in ("approve", "net_sales"):
        assert (ann.answer(choice), ann.executions) == ("waiting", {})
    assert ann.answer("drop") == "done"
    assert ann.report.document.unverified == []
    assert "Rows set aside" in ann.report.text


@pytest.mark.parametrize(
    ("second", "unverified"), [("It is {{ total.v }}.", []), ("It is 987.", ["987"])]
)
def test_a_figure_with_no_source_gets_one_rewrite_and_then_stays_marked(
    ann, script, second, unverified
):
    script.replies["report"] = ["It is 999.", second]
    assert ann.execute([GIVEN]) == "done"
    assert (script.calls["report"], ann.report.document.unverified) == (2, unverified)


def test_a_persons_own_report_is_marked_but_not_rewritten(ann, script):
    ann.execute([GIVEN], report="It is {{ total.v }}, up 12%.")
    assert (script.prompts, ann.report.document.unverified) == ([], ["12%"])


def test_the_report_lists_its_limits(ann, script):
    script.replies["criteria"] = {"criteria": [{"reason": "It is there.", "met": True}]}
    script.replies["think"] = "Sales usually rise."
    steps = [
        GIVEN | {"checks": [{"title": "Over 1000", "sql": "SELECT v > 1000 FROM result"}]},
        step("broken", "SELECT no_such_function() FROM sales", ["sales"]),
        step("view", kind="think", instruction="Give a view"),
    ]
    ann.execute(steps, assumptions=["Net of returns"], criteria=["Gives a total"])
    with pytest.raises(Refused, match="Say why"):
        ann.answer("accept", kind="total")
    ann.answer("accept", "A slow month", kind="total")
    assert ann.answer("skip", "Not needed") == "done"
    limits = {limit.heading: limit.text for limit in ann.report.limits}
    assert "Over 1000" in limits["Overridden check"]
    assert "A slow month" in limits["Overridden check"]
    assert "Not needed" in limits["Skipped"] and "Gives a total" in limits["Met"]
    assert limits["Assumed"] == "Net of returns"
    assert "own knowledge" in ann.report.text
