import pytest

from planexec import runs
from planexec.errors import Refused
from planexec.plan.edits import change_step
from planexec.runs import comparing, deleting, forking
from planexec.runs.verifying import verify
from tests.harness import drafted, sql, step

COUNT = step("n", "SELECT count(*) AS n FROM sales", ["sales"])
TOTAL = step("total", "SELECT sum(net_sales) AS total FROM sales", ["sales"])
GROSS = "SELECT sum(gross_sales) AS total FROM sales"
FAILING = TOTAL | {"checks": ["SELECT total > 1000 FROM result"]}


def fork(analyst, *arguments, **options):
    parent = analyst.run
    analyst.run = forking.fork(analyst.who, parent, *arguments, **options)
    analyst.settle()
    return parent


def test_a_fork_needs_approval_reuses_results_and_outlives_its_untouched_parent(analyst):
    analyst.execute([COUNT, TOTAL])
    analyst.edit(change_step(analyst.plan, "total", code=GROSS))
    head = analyst.view.run.head
    parent = fork(analyst, 1)
    assert (analyst.gate().question.kind, analyst.report) == ("plan", None)
    assert analyst.answer("approve") == "done"
    assert (analyst.value("total"), analyst.executions) == (240, {})
    assert runs.view(analyst.who, parent).run.head == head
    (move,) = comparing.compare(analyst.who, parent, analyst.run).figures
    assert (move.old, move.new) == ("385", "240")

    deleting.delete(analyst.who, parent)
    assert analyst.value("total") == 240
    assert verify(analyst.who, analyst.run).problem == ""


def test_a_result_that_was_rejected_later_is_not_reused(analyst):
    analyst.execute([COUNT, TOTAL])
    analyst.do(runs.review_result, analyst.view.progress.results["total"].id, False, "Too low")
    fork(analyst, 1)
    assert analyst.answer("approve") == "waiting"
    assert analyst.statuses == {"n": "done", "total": "waiting"}
    assert "Too low" in analyst.gate().question.evidence[0]


def test_an_override_stays_attributed_unless_the_fork_is_from_its_gate(analyst):
    analyst.execute([FAILING])
    gate = analyst.gate()
    analyst.answer("accept", "A slow month")
    parent = fork(analyst)
    assert analyst.answer("approve") == "done"
    assert "analyst accepted it: A slow month" in analyst.report.text

    analyst.run = parent
    fork(analyst, gate_id=gate.id)
    analyst.answer("approve")
    assert analyst.gate().question == gate.question
    assert analyst.answer("accept", "Checked by hand") == "done"
    assert analyst.executions == {}
    assert "A slow month" not in analyst.report.text
    assert verify(analyst.who, analyst.run).problem == ""


def test_a_fork_stands_at_what_a_step_asked(analyst):
    code = "result = sales[ask('Which?', ['net_sales', 'gross_sales'])].sum()"
    analyst.execute([COUNT, step("total", code, ["sales"], "python")])
    gate = analyst.gate()
    analyst.answer("net_sales")
    fork(analyst, gate_id=gate.id)
    analyst.answer("approve")
    assert analyst.answer("gross_sales") == "done"
    assert (analyst.value("total"), analyst.executions) == (385, {"total": 1})


def test_a_fork_asks_the_planners_question_again_without_asking_the_planner(helped, script):
    question = {"text": "Which sales figure?", "options": ["gross", "net"]}
    script.replies["plan"] = [{"question": question}, {"steps": [drafted("total", "Add up")]}]
    script.replies["code"] = [sql(TOTAL["code"]), sql(GROSS)]
    helped.ask("Total sales", runs.Options(depth="plan"))
    gate = helped.gate()
    helped.answer("net")
    helped.answer("approve")
    script.replies["plan"] = {"steps": [drafted("total", "Add up gross")]}

    parent = fork(helped, gate_id=gate.id)
    assert (helped.gate().question, helped.view.run.calls) == (gate.question, 0)
    helped.answer("gross")
    assert helped.view.run.clarifications == [["Which sales figure?", "gross"]]
    assert helped.answer("approve") == "done"
    (code,) = comparing.compare(helped.who, parent, helped.run).code
    assert (code.old, code.new) == (TOTAL["code"], GROSS)


def test_a_point_that_the_run_never_had_is_refused(analyst):
    analyst.start([COUNT])
    with pytest.raises(Refused, match="no revision 2"):
        fork(analyst, 2)
    with pytest.raises(Refused, match=f"Its gates are: {analyst.gate().id}"):
        fork(analyst, gate_id="nope")
