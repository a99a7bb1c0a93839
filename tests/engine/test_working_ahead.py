import threading
import time

from planexec import runs
from planexec.engine import ahead, drafting
from tests.harness import drafted, sql, step, until, verdict

TOTAL = drafted("total", "Sum net_sales")
DOUBLE = drafted("double", "Twice the total", ["total"])
RIGHT, WRONG = (sql(f"SELECT sum({c}_sales) AS total FROM sales") for c in ("net", "gross"))


def writing(*totals):
    totals = list(totals)
    double = sql("SELECT total * 2 AS doubled FROM total")
    return lambda text: double if "Twice the total" in text else totals.pop(0)


def slow_judge(release, first="pass"):
    verdicts = [first]

    def judge(text):
        if "Sum net_sales" not in text or not verdicts:
            return verdict("pass")
        assert release.wait(60)
        return verdict(verdicts.pop())

    return judge


def test_dependents_and_the_report_start_under_a_verdict_but_nothing_is_final(helped, script):
    release = threading.Event()
    script.replies |= {"code": writing(RIGHT), "judge": slow_judge(release)}
    script.replies["report"] = "It is {{ double.doubled }}."
    helped.start([TOTAL, DOUBLE])
    helped.serve()
    helped.answer("approve", wait=False)
    until(lambda: script.calls["report"] and helped.events("result_accepted"))
    assert "done" not in helped.statuses.values() and helped.report is None
    release.set()
    assert helped.settle() == "done" and helped.report.text == "It is 480."
    assert script.calls == {"code": 2, "judge": 2, "report": 1}


def test_a_rejection_discards_what_was_built_on_the_result(helped, script):
    release = threading.Event()
    script.replies |= {"code": writing(WRONG, RIGHT), "judge": slow_judge(release, "fail")}
    script.replies["report"] = ["Stale {{ double.doubled }}.", "It is {{ double.doubled }}."]
    helped.start([TOTAL, DOUBLE])
    helped.serve()
    helped.answer("approve", wait=False)
    until(lambda: script.calls["report"])
    release.set()
    assert helped.settle() == "done" and helped.report.text == "It is 480."
    assert len(helped.events("report_made")) == 1


def test_nothing_starts_from_a_result_that_awaits_a_person(helped, script):
    script.replies["code"] = writing(RIGHT)
    assert helped.execute([TOTAL | {"review": "results"}, DOUBLE]) == "waiting"
    assert helped.executions == {"total": 1} and script.calls["code"] == 1


def test_no_search_or_tool_starts_under_a_verdict(helped, script):
    release = threading.Event()
    script.replies |= {"code": writing(RIGHT), "judge": slow_judge(release)}
    outward = [step(kind, "words", ["total"], kind) for kind in ("search", "tool")]
    helped.start([TOTAL, DOUBLE, *outward])
    helped.serve()
    helped.answer("approve", wait=False)
    until(lambda: helped.events("result_accepted"))
    assert set(helped.executions) == {"total", "double"} and not helped.gates
    release.set()


def test_code_is_drafted_while_the_plan_is_read_and_runs_only_after_approval(helped, script):
    script.replies["code"] = writing(RIGHT)
    helped.serve()
    helped.start([TOTAL, DOUBLE])
    gate = helped.gate("plan").id
    assert "net_sales" in until(lambda: helped.view.progress.steps["total"].draft)
    assert helped.view.status == "waiting" and helped.gate("plan").id == gate
    assert not helped.executions and script.calls == {"code": 1}
    assert helped.answer("approve") == "done" and script.calls["code"] == 2
    late = {e.step: e.data["written_after_approval"] for e in helped.events("step_started")}
    assert late == {"total": False, "double": True}


def test_approval_waits_for_a_draft_under_way_and_an_edit_drops_it(helped, script):
    release = threading.Event()
    script.replies["code"] = lambda text: (
        release.wait(60) and (WRONG if "gross" in text.split("The step")[-1] else RIGHT)
    )
    helped.serve()
    helped.start([drafted("total", "Sum the gross")])
    until(lambda: script.calls["code"])
    helped.do(runs.edit, helped.load([TOTAL]), 1)
    until(lambda: script.calls["code"] == 2)
    helped.answer("approve", wait=False)
    release.set()
    assert helped.settle() == "done" and helped.value("total") == 240
    assert script.calls["code"] == 2


def test_drafting_stops_at_its_limit(helped, script, monkeypatch):
    monkeypatch.setattr(ahead, "MOST_DRAFTS", 1)
    script.replies["code"] = RIGHT
    helped.serve()
    helped.start([TOTAL, drafted("again", "Sum them again")])
    until(lambda: helped.view.progress.steps["total"].draft)
    assert ahead.to_draft(helped.view.progress) == [] and script.calls["code"] == 1


def test_an_unexpected_error_in_a_draft_is_logged_and_holds_nothing_up(
    helped, script, monkeypatch, caplog
):
    monkeypatch.setattr(ahead, "write", lambda *_: 1 / 0)
    script.replies["code"] = RIGHT
    helped.serve()
    helped.execute([TOTAL])
    assert helped.view.status == "done" and helped.value("total") == 240
    (logged,) = [record for record in caplog.records if record.exc_info]
    assert (logged.exc_info[0], logged.run) == (ZeroDivisionError, helped.run)


def test_a_skip_goes_with_the_rejected_result_that_it_was_about(helped, script):
    release = threading.Event()
    script.replies |= {"code": writing(WRONG, RIGHT), "judge": slow_judge(release, "fail")}
    checked = step("net", "FROM total", ["total"], checks=["SELECT total = 240 FROM result"])
    helped.start([TOTAL, checked, step("double", "SELECT total * 2 FROM net", ["net"])])
    helped.serve()
    helped.answer("approve", wait=False)
    until(lambda: helped.gates)
    helped.answer("skip", wait=False)
    time.sleep(0.5)  # For the scheduler to see the skip.
    release.set()
    assert helped.settle() == "done" and helped.value("double") == 480


def test_a_model_is_still_shown_a_need_whose_checks_are_being_edited(helped, script):
    release = threading.Event()
    script.replies["code"] = lambda text: (
        release.wait(60) and writing()(text) if "Twice the total" in text else RIGHT
    )
    total = step("total", "SELECT sum(net_sales) AS total FROM sales", ["sales"])
    helped.start([total, DOUBLE])
    helped.serve()
    helped.answer("approve", wait=False)
    until(lambda: script.calls["code"])
    helped.edit(helped.load([total | {"checks": ["SELECT false"]}, DOUBLE]), wait=False)
    release.set()
    helped.settle()
    assert "240" in script.asked("judge")[0]


def test_a_report_begun_on_a_rejected_result_is_not_left_on_show(helped, script, monkeypatch):
    monkeypatch.setattr(drafting, "STREAM_SECONDS", 0)
    release, rewritten = threading.Event(), threading.Event()
    script.replies["code"] = [WRONG, lambda _: rewritten.wait(60) and RIGHT]
    script.replies |= {"judge": slow_judge(release, "fail"), "report": "It is {{ total.total }}."}
    helped.start([TOTAL])
    helped.serve()
    helped.answer("approve", wait=False)
    until(lambda: helped.view.run.draft and len(helped.events("model_call")) == 2)
    release.set()
    until(lambda: script.calls["code"] == 2)
    left = helped.view.run.draft
    rewritten.set()
    assert left is None and helped.settle() == "done"
