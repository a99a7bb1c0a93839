"""Faults of approval, editing and state that similar products have had."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from planexec import runs
from planexec.errors import Refused
from planexec.plan import edits
from tests.harness import drafted, sql, step, until, verdict
from tests.model_server import Reply

NET, GROSS = (f"SELECT sum({name}_sales) AS v FROM sales" for name in ("net", "gross"))
GIVEN = step("given", NET, ["sales"])
WRITTEN = step("total", needs=["sales"], instruction="Add up sales")


@pytest.fixture(autouse=True)
def writes_code(script):
    script.replies |= {"code": sql(NET), "change": {"reason": "Nothing would help."}}


@pytest.mark.parametrize("words", ["technology", "I cannot confirm this", "do not approve", ""])
def test_free_text_never_approves_a_plan(ann, words):
    ann.start([GIVEN])
    with pytest.raises(Refused, match="not an answer"):
        ann.answer(words, "approve")
    assert (ann.settle(), ann.executions) == ("waiting", {})


@pytest.mark.parametrize("reply", [Reply("down", status=503), "Looks fine to me!"])
def test_a_judges_outage_is_not_a_pass(helped, script, reply):
    script.replies["judge"] = reply
    assert helped.execute([WRITTEN]) == "waiting"
    assert (helped.statuses, helped.report) == ({"total": "waiting"}, None)


def test_asking_for_two_more_steps_keeps_the_plan(ann, script):
    script.replies["change"] = {"reason": "More.", "add": [drafted("a", "A"), drafted("b", "B")]}
    ann.execute([GIVEN])
    ann.do(runs.ask_for_change, "two more steps")
    ann.answer("approve")
    assert ann.executions == {"given": 1, "a": 1, "b": 1}


def test_new_feedback_keeps_earlier_feedback(ann, script):
    script.replies["code"] = [sql(f"{NET} WHERE net_sales > {n}") for n in (0, 20, 30)]
    ann.execute([WRITTEN | {"review": "results"}])
    ann.answer("reject", "Leave out East")
    ann.answer("reject", "Leave out small orders")
    last = script.asked("code")[-1]
    assert "Leave out East" in last and "Leave out small orders" in last


def test_after_an_edit_the_original_is_not_retried(ann):
    ann.execute([GIVEN | {"code": "SELECT no_such_function() FROM sales"}])
    assert ann.edit(edits.change_step(ann.plan, "given", code=GROSS)) == "done"
    assert [event.data["code"] for event in ann.events("step_started")][1:] == [GROSS]


def test_a_rejection_does_not_loop_for_ever(ann, script):
    script.replies["judge"] = verdict("fail", "Wrong column.")
    assert ann.execute([WRITTEN]) == "waiting"
    assert (ann.gate().question.kind, ann.executions) == ("failed_check", {"total": 3})


def test_a_result_that_a_person_rejected_does_not_pass_by_coming_out_again(ann):
    ann.execute([WRITTEN])
    assert ann.do(runs.review_result, ann.view.progress.results["total"].id, False, "No") != "done"
    assert "rejected" in ann.gate("failed_check").question.evidence[0]


def test_a_small_correction_starts_from_the_present_code_and_runs_nothing_else(ann, script):
    script.replies["code"] = [sql(NET), sql(GROSS)]
    ann.execute([GIVEN, WRITTEN])
    ann.edit(edits.guide(ann.plan, "total", "Use gross"))
    assert NET in script.asked("code")[1]
    assert ann.executions == {"given": 1, "total": 2}


def test_a_run_goes_on_with_nobody_watching_and_answered_gates_do_not_fire_again(
    helped, script, held
):
    script.replies["judge"] = held
    held.reply = verdict("pass")
    helped.execute([WRITTEN | {"review": "code"}])
    helped.serve()
    helped.answer("approve", wait=False)
    assert held.asked.wait(60)
    helped.restart()
    held.released.set()
    helped.serve()
    until(lambda: helped.view.status == "done")
    assert (len(helped.events("gate_opened")), helped.executions) == (2, {"total": 1})


def test_stopping_keeps_the_output(ann, script, held):
    script.replies["code"] = held
    ann.start([GIVEN, WRITTEN | {"needs": ["given"]}])
    with ThreadPoolExecutor() as pool:
        running = pool.submit(ann.answer, "approve")
        assert held.asked.wait(60)
        ann.do(runs.cancel, wait=False)
        assert running.result(60) == "cancelled"
    assert ann.value("given") == 240


def test_one_malformed_reply_does_not_kill_a_half_finished_run(ann, script):
    script.replies |= {"code": ["{]", sql(NET)], "judge": ['{"verdict": ', verdict("pass")]}
    assert ann.execute([GIVEN, WRITTEN]) == "done"
