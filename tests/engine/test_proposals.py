"""A model's slips are mended or refused before anyone sees them."""

import pytest

from planexec.engine.proposals import PlanDraft, Setting, build_plan
from planexec.errors import Refused
from planexec.plan.model import Input
from planexec.steps.mending import mend_python
from tests.harness import drafted, sql

INPUTS = {"sales_2025": Input(file="Sales 2025.csv"), "unemployement": Input(file="u.csv")}
COLUMNS = {"sales_2025": ["region", "net"], "unemployement": ["region", "rate"]}


def built(step, python=True):
    draft = PlanDraft.model_validate({"step": step, "assumptions": ["Net is meant."]})
    return build_plan(draft, INPUTS, Setting(COLUMNS, "The task", python))


@pytest.mark.parametrize(
    ("said", "meant"),
    [("Sales 2025.csv", "sales_2025"), ("net", "sales_2025"), ("unemployment", "unemployement")],
)
def test_a_need_with_one_meaning_is_mended(said, meant):
    assert built([drafted("a", "Add up", [said])]).steps[0].needs == (meant,)


@pytest.mark.parametrize("said", ["sales_2024", "region", "profit"])
def test_a_need_is_never_guessed(said):
    with pytest.raises(Refused, match=said):
        built([drafted("a", "Add up", [said])])


def test_a_lone_step_with_no_instruction_is_the_task_and_gets_a_usable_name():
    (step,) = built({"id": "{0}", "title": "Net sales", "kind": "sql", "needs": ["net"]}).steps
    assert (step.id, step.instruction) == ("net_sales", "The task\nNet is meant.")


def test_only_queries_that_can_be_true_become_checks():
    checks = [{"sql": "SELECT avg(net) FROM result"}, {"sql": "SELECT count(*) > 0 FROM result"}]
    (step,) = built([drafted("a", "Add up", ["net"], checks=checks)]).steps
    assert [check.sql for check in step.checks] == [checks[1]["sql"]]


def test_without_confinement_the_planner_gets_sql_only():
    with pytest.raises(ValueError, match="Use: sql"):
        built([drafted("a", "Fit", ["net"], kind="python")], python=False)


@pytest.mark.parametrize(
    ("code", "needs", "mended"),
    [
        ("d = pd.read_csv('x.csv')\nresult = d", ["t"], "d = t.copy()\nresult = d"),
        ("result = pd.read_csv('in/b.csv')", ["a", "b"], "result = b.copy()"),
        ("result = df.x.sum()", ["t"], "df = t\nresult = df.x.sum()"),
        ("m = t.x.sum()\nprint(f'Sum {m}')", ["t"], "m = t.x.sum()\nprint(f'Sum {m}')\nresult = m"),
        ("result = pd.read_csv('x.csv')", ["a", "b"], None),
        ("result = pd.read_csv('t.csv', skiprows=2)", ["t"], None),
        (
            "result = employment.x",
            ["employement"],
            "employment = employement\nresult = employment.x",
        ),
        ("result = df.x", ["a", "b"], None),
        ("m = t.x.sum()\nprint(m * 100)", ["t"], None),
        ("not python (", ["t"], None),
    ],
)
def test_python_is_mended_only_where_the_slip_has_one_meaning(code, needs, mended):
    assert mend_python(code, needs) == (mended or code)


def test_a_writer_cannot_round_further_than_the_task_asks_or_leave_a_blank(ann, script):
    script.replies["plan"] = {"step": drafted("mean", "Average net_sales")}
    script.replies["code"] = sql("SELECT round(avg(net_sales) / 7, 3) AS mean FROM sales")
    script.replies["report"] = ["It is 6.86.", "It is {{ mean.mean }}.", "It is 9.5.", "It is ???."]
    for opening in ("It is 6.857.", "## Mean"):
        ann.ask("Give the mean to 3 decimal places.")
        ann.answer("approve")
        assert ann.report.text.startswith(opening) and "6.857" in ann.report.text
        assert "???" not in ann.report.text and not ann.report.document.unverified


def test_a_lone_lookup_also_searches_for_the_question_as_it_was_asked():
    draft = PlanDraft(step=drafted("rule", "", [], "lookup", queries=["eligibility"]))
    setting = Setting({}, "谁是合格投资者？", python=True, documents=["rules"])
    (step,) = build_plan(draft, {"rules": Input(file="rules.md")}, setting).steps
    assert step.code == "eligibility\n谁是合格投资者？"
