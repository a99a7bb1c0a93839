import copy
from concurrent.futures import ThreadPoolExecutor

import pytest

from planexec import runs
from planexec.errors import Conflict, Refused
from planexec.plan import edits
from planexec.plan.model import Step
from tests.harness import sql, step

BY_REGION = "SELECT region, sum({}) AS v FROM sales GROUP BY region ORDER BY region"
STEPS = [
    step("totals", BY_REGION.format("net_sales"), ["sales"]),
    step("top", "SELECT max(v) AS v FROM totals", ["totals"]),
    step("orders", "SELECT count(*) AS n FROM sales", ["sales"]),
]
REPORT = "The best sold {{ top.v }}, of {{ orders.n }} orders."
ONCE = {"totals": 1, "top": 1, "orders": 1}
GROSS = BY_REGION.format("gross_sales")


@pytest.fixture
def done(ann):
    assert ann.execute(STEPS, report=REPORT) == "done"
    return ann


def change(analyst, step_id, wait=True, **fields):
    return analyst.edit(edits.change_step(analyst.plan, step_id, **fields), wait=wait)


def effects(analyst, plan):
    found = runs.preview(analyst.who, analyst.run, plan).effects
    return {effect: [s.id for s in steps] for effect, steps in found.items() if steps}


def test_an_edit_runs_only_the_step_and_its_dependents_as_its_preview_said(done):
    plan = edits.change_step(done.plan, "totals", code=GROSS)
    assert effects(done, plan) == {"runs": ["totals"], "may_run": ["top"]}
    assert done.edit(plan) == "done"
    assert done.executions == {"totals": 2, "top": 2, "orders": 1}
    moves = runs.moved_figures(done.who, done.view.progress)
    assert [(move.old, move.new) for move in moves] == [("150", "180")]


def test_a_stale_report_is_never_shown(done):
    change(done, "totals", code=GROSS, wait=False)
    assert done.report is None
    assert done.statuses == {"totals": "pending", "top": "pending", "orders": "done"}


def test_dependents_stay_when_a_result_comes_out_the_same(done):
    change(done, "totals", code=BY_REGION.format("net_sales") + " ASC")
    assert done.executions == ONCE | {"totals": 2}


def test_a_title_runs_nothing_and_a_check_only_checks_again(done):
    assert change(done, "totals", title="By region") == "done"
    plan = edits.change_step(done.plan, "totals", checks=["SELECT count(*) = 9 FROM result"])
    assert effects(done, plan) == {"checks": ["totals"]}
    assert done.edit(plan) == "waiting"
    assert (done.gate().question.kind, done.report) == ("failed_check", None)
    assert change(done, "totals", checks=["SELECT count(*) = 3 FROM result"]) == "done"
    assert done.executions == ONCE


def test_undo_brings_back_the_earlier_results_at_no_cost(done):
    before = done.report.text
    change(done, "totals", code=GROSS)
    spent = done.executions
    assert effects(done, runs.undo_target(done.who, done.run)) == {"restores": ["totals", "top"]}
    assert done.do(runs.undo, 2) == "done"
    assert (done.report.text, done.executions) == (before, spent)
    with pytest.raises(Refused, match="no edit to undo"):
        done.do(runs.undo, 3)


def test_undo_never_runs_a_plan_that_was_edited_away_before_approval(ann):
    ann.start(STEPS)
    change(ann, "totals", code=GROSS)
    ann.answer("approve")
    assert ann.do(runs.undo, 2) == "waiting"
    assert (ann.gate().question.kind, ann.executions) == ("plan", ONCE)


def test_steps_can_be_added_rewired_and_deleted_after_the_end(done):
    low = Step(**step("low", "SELECT min(v) AS v FROM totals", ["totals"]))
    done.edit(edits.put_step(done.plan, low))
    assert done.value("low") == 20
    change(done, "low", needs=["top"], code="SELECT min(v) AS v FROM top")
    assert done.value("low") == 150
    assert done.edit(edits.delete_step(done.plan, "orders")) == "done"
    assert "orders" not in done.report.text
    assert done.executions == ONCE | {"low": 2}


def test_a_superseded_running_step_is_stopped(ann, script, held):
    script.replies["code"] = held
    ann.start([step("total", needs=["sales"], instruction="Add up")])
    with ThreadPoolExecutor() as pool:
        running = pool.submit(ann.answer, "approve")
        assert held.asked.wait(60)
        assert ann.statuses == {"total": "running"}
        change(ann, "total", code="SELECT sum(gross_sales) FROM sales", wait=False)
        assert running.result(60) == "done"
    assert (ann.value("total"), ann.executions) == (385, {"total": 1})


def test_a_check_added_while_a_step_runs_applies_to_it(ann, script, held):
    script.replies["code"] = held
    ann.start([step("total", needs=["sales"], instruction="Add up", review="results")])
    with ThreadPoolExecutor() as pool:
        running = pool.submit(ann.answer, "approve")
        assert held.asked.wait(60)
        change(ann, "total", checks=["SELECT v > 0 FROM result"], wait=False)
        held.released.set()
        assert running.result(60) == "waiting"
    verdicts = runs.step_detail(ann.who, ann.view.progress, "total").verdicts
    assert [verdict.passed for verdict in verdicts if verdict.source == "plan"] == [True]


def test_review_asked_for_while_a_step_is_held_up_applies_to_it(ann):
    ann.execute(STEPS[:1], runs.Options(budget={"tool_calls": 0}))
    change(ann, "totals", review="code")
    assert ann.answer("extend") == "waiting"
    assert (ann.gate().question.kind, ann.executions) == ("action", {})


def test_two_people_editing_from_one_revision_get_a_conflict(done):
    bo = copy.copy(done)
    bo.who = runs.Person("bo", done.who.workspace)
    mine, theirs = (edits.change_step(done.plan, "top", title=t) for t in ("Mine", "Theirs"))
    bo.do(runs.edit, theirs, 1)
    with pytest.raises(Conflict, match="bo changed the plan"):
        done.do(runs.edit, mine, 1)
    assert done.plan.by_id["top"].title == "Theirs"


def test_a_change_in_words_comes_as_a_diff_and_keeps_the_analysts_own_edits(done, script):
    change(done, "totals", code=GROSS)
    script.replies["change"] = {
        "reason": "Adds the split.",
        "add": [step("split", needs=["sales"], title="Split", instruction="By channel")],
    }
    script.replies["code"] = sql(BY_REGION.format("net_sales").replace("region", "channel"))
    assert done.do(runs.ask_for_change, "add a split by channel") == "waiting"
    assert done.gate().question.differences[0].heading == "Add “Split”"
    assert "split" not in done.executions
    change(done, "top", title="Edited under the proposal")
    assert done.answer("approve") == "done"
    assert (done.plan.by_id["totals"].code, len(done.rows("split"))) == (GROSS, 2)
    assert done.plan.by_id["top"].title == "Edited under the proposal"


def test_a_rejected_result_is_not_brought_back_by_undo(ann, script):
    script.replies["code"] = [sql(GROSS), sql(BY_REGION.format("net_sales"))]
    ann.execute([step("totals", needs=["sales"], instruction="By region")])
    rejected = ann.view.progress.results["totals"]
    ann.do(runs.review_result, rejected.id, False, "Use net")
    assert "Use net" in script.asked("code")[-1]
    assert ann.do(runs.undo, 2) == "done"
    assert ann.view.progress.results["totals"].content != rejected.content


def test_only_a_person_lifts_a_pause(done):
    change(done, "totals", code=GROSS, wait=False)
    done.do(runs.pause)
    assert done.do(runs.undo, 2) == "paused"
    assert (change(done, "totals", code=GROSS), done.executions) == ("paused", ONCE)
    assert done.do(runs.resume) == "done"
