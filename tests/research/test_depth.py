import pytest

from planexec import runs
from planexec.errors import Refused
from planexec.plan import edits
from planexec.runs import notes, tasks
from tests.harness import drafted, sql

TOTAL = sql("SELECT sum(net_sales) AS total FROM sales")
QUICK = {"depth": "quick", "goal": "Total", "step": drafted("total", "Sum net_sales")}


def test_small_talk_gets_a_direct_reply_whose_figures_are_unverified(helped, script):
    script.replies["plan"] = {"depth": "reply", "reply": "Hello. Sales grew 37% somewhere."}
    assert helped.ask("Hello") == "done"
    assert helped.report.document.unverified == ["37%"] and script.calls == {"plan": 1}


def test_a_quick_answer_needs_no_approval_and_says_that_it_had_none(helped, script):
    script.replies |= {"plan": QUICK, "code": TOTAL, "report": "It is {{ total.total }}."}
    assert helped.ask("What are net sales?") == "done"
    assert "It is 240." in helped.report.text and "Not reviewed" in helped.report.text
    assert not helped.events("gate_opened") and script.calls["plan"] == 1
    assert runs.record(helped.who, helped.run)[1] is None


@pytest.mark.parametrize(
    "steps",
    [
        [drafted("total", "Sum it", kind="python")],
        [drafted("idea", "Muse", [], "think")],
        [drafted(f"part_{n}", f"Sum part {n}") for n in range(5)],
    ],
)
def test_more_than_a_few_queries_becomes_a_plan_before_anything_runs(helped, script, steps):
    script.replies["plan"] = {"depth": "quick", "step": steps}
    assert helped.ask("What are net sales?") == "waiting"
    assert helped.gate("plan").question.evidence and helped.view.run.depth == "plan"
    assert not helped.executions


def test_a_quick_answer_goes_round_by_itself_until_it_outgrows_its_budget(helped, script):
    unmet = {"criteria": [{"reason": "More is needed.", "met": False}]}
    more = [{"reason": "More", "add": [drafted(f"more_{n}", f"Sum {n} more")]} for n in range(4)]
    script.replies |= {"plan": QUICK | {"criteria": ["Enough"]}, "code": TOTAL}
    script.replies |= {"criteria": unmet, "change": more}
    assert helped.ask("What are net sales?") == "waiting"
    assert set(helped.executions) == {"total", "more_0", "more_1"}
    assert helped.gate("plan") and helped.view.run.depth == "plan"


def test_an_edit_cannot_slip_other_work_into_a_quick_answer(helped, script):
    script.replies |= {"plan": QUICK, "code": TOTAL}
    helped.ask("What are net sales?")
    python = edits.change_step(helped.plan, "total", kind="python", code="result = len(sales)")
    assert helped.edit(python) == "waiting" and helped.executions == {"total": 1}
    assert helped.answer("approve") == "done" and "Not reviewed" not in helped.report.text


def test_the_analyst_overrides_triage_before_or_after(helped, script):
    script.replies |= {"plan": QUICK, "code": TOTAL}
    assert helped.ask("What are net sales?", runs.Options(depth="plan")) == "waiting"
    assert helped.ask("What are net sales?", runs.Options(review="code")) == "waiting"
    assert helped.gate().question.kind == "plan"
    first, helped.run = helped.run, tasks.redo(helped.who, helped.run, "quick")
    assert runs.view(helped.who, first).status == "cancelled"


def test_a_follow_up_reuses_results_and_runs_only_what_is_new(helped, script):
    regions = drafted("regions", "Net by region", kind="python")
    top = drafted("top", "The best region", ["regions"])
    script.replies["plan"] = [
        {"step": [regions, drafted("total", "Sum net_sales")]},
        {"depth": "quick", "step": [top]},
    ]
    script.replies["code"] = lambda text: (
        sql("SELECT region FROM regions ORDER BY net_sales DESC LIMIT 1")
        if "The best region" in text
        else "result = sales.groupby('region', as_index=False).net_sales.sum()"
        if "Net by region" in text
        else TOTAL
    )
    helped.ask("Break down sales")
    with pytest.raises(Refused, match="finished"):
        tasks.follow_up(helped.who, helped.run, "And the best?")
    helped.answer("approve")
    helped.run = tasks.follow_up(helped.who, helped.run, "And the best?")
    assert helped.settle() == "done"
    assert helped.value("top") == "North" and helped.executions == {"top": 1}
    assert list(helped.plan.by_id) == ["regions", "top"]
    assert all(text in script.asked("plan")[1] for text in ("Break down sales", "North"))


def test_notes_and_remembered_answers_inform_planning_until_deleted(helped, script):
    question = {"text": "Gross or net?", "options": ["Gross", "Net"]}
    script.replies["plan"] = [{"question": question}, QUICK | {"depth": "plan"}]
    notes.add(helped.who, "Our year starts in April.")
    helped.ask("Total sales?")
    helped.answer("Net")
    helped.ask("Sales by region?")
    assert all(text in script.asked("plan")[-1] for text in ("starts in April", "Gross or net?"))
    other = runs.Person("colleague", helped.who.workspace)
    assert not notes.all_of(other)
    for note in notes.all_of(helped.who):
        with pytest.raises(Refused):
            notes.remove(other, note.id)
        notes.remove(helped.who, note.id)
    helped.ask("Sales by channel?")
    assert not any(text in script.asked("plan")[-1] for text in ("April", "Gross or net?"))


def test_a_playbook_in_the_home_is_offered_and_takes_the_tasks_file(helped, script):
    folder = helped.who.workspace.settings.home / "playbooks"
    folder.mkdir()
    (folder / "broken.yaml").write_text("steps: [")
    (folder / "close.yaml").write_text(
        "description: The monthly close\ninputs: {ledger: any.csv}\n"
        "steps: [{id: total, kind: sql, needs: [ledger], code: SELECT sum(net_sales) FROM ledger}]"
    )
    script.replies["plan"] = {"depth": "quick", "playbook": "close"}
    assert helped.ask("Do the close") == "waiting"
    assert "The monthly close" in script.asked("plan")[0]
    helped.answer("approve")
    assert helped.value("total") == 240
    for name, why in (
        ("broken", "not valid YAML"),
        ("web_brief", "not here"),
        ("x", "no playbook"),
    ):
        with pytest.raises(Refused, match=why):
            helped.ask("Do it", runs.Options(playbook=name))
