"""What people decided is neither overridden nor carried further than they meant."""

import pytest

from planexec import runs
from planexec.errors import Conflict
from planexec.plan import edits
from planexec.plan.file import parse_plan
from planexec.runs.unattended import plan_to_approve
from tests.harness import SALES, drafted, sql, step

NET = "SELECT sum(net_sales) AS total FROM sales"
NEVER = ["SELECT total < 0 FROM result"]


def test_a_replan_of_the_analysts_own_instruction_is_never_approved_unread(helped, script):
    rewrite = {"reason": "Use gross.", "edit": [{"id": "total", "instruction": "Sum gross"}]}
    script.replies |= {"code": sql(NET), "change": rewrite}
    helped.execute([drafted("total", "Sum net sales only", checks=NEVER)])
    assert helped.gate("plan").question.change
    assert plan_to_approve(helped.view.progress) is None


def test_accepting_a_check_says_that_the_result_went_unjudged(helped, script):
    script.replies |= {"code": sql(NET), "change": {"reason": "Nothing would help."}}
    helped.execute([drafted("total", "Sum net sales", checks=NEVER)])
    assert helped.answer("accept", "The check is wrong") == "done"
    assert script.calls["judge"] == 0 and "verdict, which was not given" in helped.report.text


def test_correcting_the_check_of_a_skipped_step_brings_it_back(analyst):
    analyst.execute([step("total", NET, ["sales"], checks=NEVER)])
    analyst.answer("skip")
    analyst.edit(edits.change_step(analyst.plan, "total", checks=["SELECT total > 0 FROM result"]))
    assert (analyst.value("total"), analyst.executions) == (240, {"total": 1})


def test_an_answer_is_listed_and_asked_again_of_new_data(analyst):
    steps = [
        step("kept", "result = ask('Drop East?', ['y', 'n']), len(sales)", ["sales"], "python")
    ]
    analyst.execute(steps)
    assert analyst.answer("y") == "done" and "Drop East? y" in analyst.report.text
    (analyst.folder / "more.csv").write_text(f"{SALES}East,Store,9000,8000\n")
    plan = analyst.load(steps, inputs={"sales": "more.csv"})
    assert analyst.edit(edits.carry_decisions(analyst.plan, plan)) == "waiting"


def test_a_newer_instruction_outranks_older_guidance_and_a_new_assumption_renews_the_report(
    helped, script
):
    script.replies["code"] = sql(NET)
    helped.execute([drafted("total", "Sum sales", guidance=["Use gross"])], assumptions=["In USD"])
    helped.edit(edits.change_step(helped.plan, "total", instruction="Sum net sales"))
    assert script.asked("code")[-1].index("Use gross") < script.asked("code")[-1].index(
        edits.REWRITTEN
    )
    helped.edit(helped.plan.replace(assumptions=["In EUR"]))
    assert "In EUR" in script.asked("report")[-1]


def test_a_printed_plan_file_conflicts_only_with_someone_elses_edit(analyst):
    analyst.execute([step("total", NET, ["sales"])])
    (file := analyst.folder / "printed.yaml").write_text(f"# Run {analyst.run}, revision 1\n")
    analyst.edit(analyst.plan.replace(goal="Mine"))
    assert runs.base_of(analyst.who, analyst.run, file) is None
    other = runs.Person("other", analyst.who.workspace)
    with pytest.raises(Conflict):
        runs.edit(other, analyst.run, analyst.plan, runs.base_of(other, analyst.run, file))


def test_in_strict_mode_values_that_became_column_names_reach_no_prompt(helped, script):
    by_name = "```python\nresult = sales.groupby('region').net_sales.sum().to_dict()\n```"
    script.replies["code"] = [by_name, by_name.replace(".to_dict()", "")]
    steps = [drafted("sums", "Add up by region", kind="python")]
    assert helped.execute(steps, runs.Options(strict=True)) == "done"
    assert helped.executions == {"sums": 2}
    assert not any("North" in prompt for _, prompt in script.prompts)


def test_a_count_that_happens_to_match_is_no_source_for_a_percentage(analyst):
    report = "Sales grew 12%, and tax is 20%."
    parameters = {"top": 12, "vat_rate": 20}
    analyst.execute([step("total", NET, ["sales"])], parameters=parameters, report=report)
    assert analyst.report.document.unverified == ["12%"]


def test_a_plan_file_keeps_its_values_as_written_and_its_report_over_a_deletion():
    plan = parse_plan(
        """
        parameters: {store: 00123, country: NO, at: 12:30, n: -12, x: 1.5e+3, on: true,
                     since: {options: [2024-01-01]}}
        steps: [{id: a, kind: sql, code: SELECT 1, checks: }, {id: b, kind: sql, code: SELECT 2}]
        report: "Intro\\n{{ a }} is A\\n{{ b }} is B"
        """
    )
    assert list(plan.values.values()) == ["00123", "NO", "12:30", -12, 1500.0, True]
    assert plan.parameters["since"].options == ("2024-01-01",)
    assert edits.delete_step(plan, "a").report == "Intro\n{{ b }} is B"
