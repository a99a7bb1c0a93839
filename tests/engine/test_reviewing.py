import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from planexec import runs
from planexec.errors import Refused
from planexec.plan import edits
from tests.harness import drafted, sql, step

TOTAL = "SELECT sum(net_sales) AS v FROM sales"
GIVEN = step("total", TOTAL, ["sales"])
WRITTEN = step("total", needs=["sales"], instruction="Add up net sales")
DOUBLE = step("double", "SELECT v * 2 AS v FROM total", ["total"])
BROKEN = sql("SELECT no_such_function(net_sales) FROM sales")
OTHER_WAY = {"reason": "Try another way.", "edit": [{"id": "total", "instruction": "Second way"}]}


def test_nothing_runs_before_approval_or_after_rejection(ann):
    assert ann.start([GIVEN]) == "waiting"
    assert ann.answer("reject") == "cancelled"
    assert ann.executions == {}


def test_an_edit_before_approval_replaces_the_gate_and_approves_nothing(ann):
    ann.start([GIVEN])
    old = ann.gate().id
    assert ann.edit(edits.change_step(ann.plan, "total", title="New")) == "waiting"
    with pytest.raises(Refused, match="no longer stands: analyst"):
        ann.do(runs.answer, old, "approve")
    assert (ann.gate().question.revision, ann.executions) == (2, {})


def test_of_many_answers_at_once_exactly_one_counts(ann):
    ann.start([GIVEN])
    gate = ann.gate().id
    with ThreadPoolExecutor(8) as pool:
        clicks = [pool.submit(runs.answer, ann.who, ann.run, gate, "approve") for _ in range(8)]
    refusals = [str(click.exception()) for click in clicks if click.exception()]
    assert len(refusals) == 7 and all("already answered" in text for text in refusals)
    assert (ann.settle(), ann.executions) == ("done", {"total": 1})


def test_answers_to_different_gates_at_once_all_count(ann, script):
    script.replies["code"] = sql(TOTAL)
    ann.execute([WRITTEN | {"id": f"s{n}"} for n in range(4)], runs.Options(review="code"))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda g: runs.answer(ann.who, ann.run, g.id, "reject", "Hm"), ann.gates))
    assert [s.guidance for s in ann.plan.steps] == [("Hm",)] * 4


def test_a_result_under_review_holds_up_its_dependents(ann):
    ann.execute([GIVEN | {"review": "results"}, DOUBLE])
    assert ann.statuses == {"total": "waiting", "double": "pending"}
    with pytest.raises(Refused, match="Say what is wrong"):
        ann.answer("reject")
    assert (ann.answer("approve"), ann.value("double")) == ("done", 480)


def test_code_under_review_does_not_run_and_each_rewrite_is_shown(ann, script):
    script.replies["code"] = [BROKEN, sql(TOTAL)]
    ann.execute([WRITTEN], runs.Options(review="code"))
    assert ann.executions == {}
    ann.answer("approve")
    assert (ann.gate("action").question.code, ann.executions) == (TOTAL, {"total": 1})
    assert ann.answer("approve") == "done"


def test_a_failing_step_holds_up_only_its_dependents_and_given_code_is_not_rewritten(ann, script):
    failing = GIVEN | {"code": "SELECT no_such_function(net_sales) FROM sales"}
    ann.execute([failing, DOUBLE, GIVEN | {"id": "other"}])
    assert ann.statuses == {"total": "waiting", "double": "pending", "other": "done"}
    assert "no_such_function" in ann.gate("error").question.evidence[0]
    assert not script.prompts
    assert ann.answer("skip") == "done"
    assert ann.statuses == {"total": "skipped", "double": "skipped", "other": "done"}


def test_a_step_can_stop_to_ask(ann):
    code = 'result = len(sales) - (ask("Drop East?", ["yes", "no"]) == "yes")'
    ann.execute([step("rows", code, ["sales"], "python")])
    assert ann.gate("clarify").question.choice.options == ("yes", "no")
    assert (ann.answer("yes"), ann.value("rows")) == ("done", 4)


def test_an_ambiguous_task_is_asked_about_first_with_room_for_own_words(ann, script):
    question = {"text": "Gross or net?", "options": ["gross", "net"]}
    script.replies["plan"] = [{"question": question}, {"steps": [drafted("total", "Add up")]}]
    ann.ask("Total sales")
    assert ann.gate().question.kind == "clarify"
    ann.answer("other", "the mean of both")
    assert "the mean of both" in script.asked("plan")[1]
    assert ann.gate().question.kind == "plan"


def test_a_plan_with_a_cycle_is_repaired_before_anyone_sees_it(ann, script):
    cycle = [drafted("a", "First", ["b"]), drafted("b", "Second", ["a"])]
    script.replies["plan"] = [{"steps": cycle}, {"steps": [drafted("total", "Add up")]}]
    ann.ask("Total sales")
    assert (list(ann.plan.by_id), ann.view.run.revision) == (["total"], 1)


def test_ten_steps_run_at_once_and_no_more(ann, script):
    ten, most = threading.Barrier(10, timeout=60), []

    def code(_):
        if script.calls["code"] <= 10:
            if ten.wait() == 0:
                most.append(list(ann.statuses.values()).count("running"))
            ten.wait()
        return sql(TOTAL)

    script.replies["code"] = code
    assert ann.execute([WRITTEN | {"id": f"s{n}"} for n in range(12)]) == "done"
    assert most == [10]


def test_a_steps_prompts_hold_only_its_needs(ann, script):
    script.replies["code"] = sql("SELECT v * 2 AS v FROM total")
    aside = step("aside", "SELECT max(region) AS unrelated FROM sales", ["sales"])
    ann.execute([GIVEN, aside, step("double", needs=["total"], instruction="Double it")])
    for prompt in (*script.asked("code"), *script.asked("judge")):
        assert "240" in prompt
        assert not any(word in prompt for word in ("unrelated", "South", "channel"))


def test_when_retries_run_out_a_replan_is_gated_and_keeps_finished_work(ann, script):
    script.replies["code"] = lambda prompt: sql(TOTAL) if "Second way" in prompt else BROKEN
    script.replies["change"] = OTHER_WAY
    ann.execute([WRITTEN, GIVEN | {"id": "other"}])
    assert {gate.question.kind for gate in ann.gates} == {"error", "plan"}
    assert ann.executions == {"total": 3, "other": 1}
    assert ann.answer("approve", kind="plan") == "done"
    assert ann.executions == {"total": 4, "other": 1}


def test_a_repeated_proposal_is_recognised_as_a_loop(ann, script):
    back = {"reason": "Go back.", "edit": [{"id": "total", "instruction": WRITTEN["instruction"]}]}
    script.replies |= {"code": BROKEN, "change": [OTHER_WAY, back]}
    ann.execute([WRITTEN])
    ann.answer("approve", kind="plan")
    assert ann.gate().question.kind == "error"
    assert "loop" in ann.view.change_note


def test_a_replan_may_finish_early_but_not_touch_finished_steps(ann, script):
    meddling = {"reason": "Redo it.", "edit": [{"id": "other", "instruction": "Again"}]}
    early = {"reason": "It is answered.", "finish_early": True}
    script.replies |= {"code": BROKEN, "change": [meddling, early]}
    ann.execute([GIVEN | {"id": "other"}, WRITTEN])
    assert ann.gate().question.kind == "error" and "is finished" in ann.view.change_note
    ann.execute([GIVEN | {"id": "other"}, WRITTEN])
    assert ann.gate("plan").question.weakens
    assert (ann.answer("approve", kind="plan"), ann.statuses) == ("done", {"other": "done"})


def test_unmet_criteria_call_for_a_replan_and_thin_evidence_is_reported(ann, script):
    unmet = [{"reason": "No split.", "met": False}]
    script.replies["criteria"] = {"criteria": unmet, "caveat": "Only five orders."}
    script.replies["change"] = {"reason": "Split it.", "add": [drafted("split", "By channel")]}
    assert ann.execute([GIVEN], criteria=["Split by channel"]) == "waiting"
    assert ann.answer("reject") == "done"
    assert [limit.heading for limit in ann.report.limits] == ["Thin evidence", "Not met"]


def test_pause_starts_nothing_new_and_resume_goes_on(ann, script, held):
    script.replies["code"] = held
    ann.start([WRITTEN])
    with ThreadPoolExecutor() as pool:
        running = pool.submit(ann.answer, "approve")
        assert held.asked.wait(60)
        ann.do(runs.pause, wait=False)
        held.released.set()
        assert (running.result(60), ann.executions) == ("paused", {})
    assert (ann.do(runs.resume), script.calls["code"]) == ("done", 1)


@pytest.mark.parametrize(
    "budget", [{"tokens": 1}, {"minutes": 0}, {"tool_calls": 1}, {"money": 0}], ids=str
)
def test_a_budget_opens_a_gate_to_finish_with_what_there_is(ann, script, budget):
    script.replies["code"] = sql(TOTAL)
    assert ann.execute([WRITTEN, DOUBLE], runs.Options(budget=budget)) == "waiting"
    assert ann.gate("budget").question.budget in budget
    spent = ann.view.run.calls, ann.executions
    assert ann.answer("finish") == "done"
    assert (ann.view.run.calls, ann.executions) == spent
    assert ann.statuses["double"] == "skipped"


def test_a_budget_for_replans_can_be_extended(ann, script):
    script.replies |= {"code": BROKEN, "change": OTHER_WAY}
    ann.execute([WRITTEN], runs.Options(budget={"replans": 0}))
    assert not script.asked("change")
    ann.answer("extend", kind="budget")
    assert ann.gate("plan").question.change


def test_the_inbox_holds_every_open_gate(ann):
    before = runs.inbox_count(ann.who)
    ann.execute([GIVEN, GIVEN | {"id": "other"}], runs.Options(review="results"))
    assert runs.inbox_count(ann.who) == before + 2
    assert {g.id for g, run in runs.inbox(ann.who) if run.id == ann.run} == {
        g.id for g in ann.gates
    }
    assert ann.do(runs.cancel) == "cancelled"
    assert runs.inbox_count(ann.who) == before
