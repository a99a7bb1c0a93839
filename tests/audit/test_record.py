import re
from random import Random

import pytest

from planexec import runs
from planexec.errors import Refused
from planexec.plan import edits
from planexec.runs import chronicle, forking
from planexec.runs.particulars import particulars
from planexec.runs.past import as_it_stood
from planexec.store import versions
from planexec.store.rows import Event
from tests.harness import drafted, sql, step


def picture(who, view):
    progress, report = view.progress, runs.report(who, view.progress)
    return {
        "status": view.status,
        "plan": (progress.plan.digest, progress.revision.approved_by),
        "steps": {
            name: (now.status, now.thread, now.skipped, now.result and now.result.id)
            for name, now in progress.steps.items()
        },
        "gates": [gate.id for gate in progress.gates],
        "report": report and report.text,
        "executions": dict(view.executions),
    }


def steps(factor, bar):
    scaled = step("a", f"SELECT sum(net_sales) * {factor} AS n FROM sales", ["sales"])
    checked = step("b", "SELECT n FROM a", ["a"], checks=[f"SELECT n > {bar} FROM result"])
    return [scaled, checked, step("c", "SELECT n + 1 AS n FROM b", ["b"])]


def act(analyst, random):
    if analyst.gates and random.random() < 0.7:
        gate = random.choice(analyst.gates)
        choice = "approve" if gate.question.kind == "plan" else random.choice(gate.question.actions)
        return analyst.do(runs.answer, gate.id, choice, "Because")
    name, results = random.choice("abc"), analyst.view.progress.results
    match random.choice(["edit", "edit", "undo", "again", "again", "reject", "pause", "move"]):
        case "edit":
            analyst.edit(analyst.load(steps(random.randint(1, 2), random.choice([0, 300, 900]))))
        case "undo":
            analyst.do(runs.undo, analyst.view.run.revision)
        case "again":
            analyst.do(runs.run_again, name)
        case "reject" if name in results:
            analyst.do(runs.review_result, results[name].id, False, "No")
        case "pause":
            analyst.do(runs.resume if analyst.view.run.paused else runs.pause)
        case "move":
            analyst.edit(edits.move_step(analyst.plan, name, 1))
    return None


@pytest.mark.parametrize("seed", range(3))
def test_the_past_is_shown_as_it_was_seen(analyst, seed):
    random, who, seen = Random(seed), analyst.who, {}
    analyst.start(steps(1, 300), options=runs.Options(budget={"tool_calls": 4 + 10 * seed}))
    for _ in range(16):
        seen[analyst.view.run.events] = picture(who, analyst.view)
        try:
            act(analyst, random)
        except Refused:
            continue
    assert len(seen) > 6
    for number, then in seen.items():
        assert picture(who, as_it_stood(who, analyst.run, number).view) == then, number


def test_every_event_can_be_read_and_gone_back_to(helped, script, total):
    script.replies["code"] = [sql("SELECT nonsense("), sql(total["code"])]
    script.replies["change"] = {"reason": "Nothing would help."}
    asked = drafted("total", "Add up net sales", checks=["SELECT net > 1000 FROM result"])
    helped.execute([asked], report="Net: {{ total.net }}")
    helped.answer("accept", "A slow month")
    helped.edit(helped.plan.replace(goal="A better goal"))
    who, run = helped.who, helped.run

    def told(kind, which=0):
        parts = particulars(who, run, helped.events(kind)[which].number)
        return "\n".join(f"{part.heading}: {part.text}" for part in parts)

    (source,) = helped.view.progress.sources.values()
    fork = forking.fork(who, run)
    runs.cancel(who, fork, "Not needed")
    for line in (*chronicle.lines(who, run), *chronicle.lines(who, fork)):
        assert not line.text.startswith("recorded")
        for part in particulars(who, line.event.run, line.event.number):
            assert set(re.findall("[0-9a-f]{64}", part.text)) <= {source.files[0][1]}
            assert part.form != "words" or not re.search(r"(?m)^[a-z_]+: |[{}]", part.text), part
    assert "that it read: sales.csv" in told("step_started")
    assert source.files[0][1] in told("plan_revised")
    assert "- Look at sales\n+ A better goal" in told("plan_revised", -1)
    assert "Add up net sales" in told("gate_opened")
    for fact in ("net > 1000", "analyst answered “accept”", "A slow month"):
        assert fact in told("gate_opened", -1)
    assert "nonsense" in told("step_started") and "Error" in told("step_started")
    assert "Accepted by analyst: A slow month" in told("step_started", -1)
    assert script.asked("code")[0][-200:] in told("model_call")
    assert "Reply: ```sql" in told("model_call")

    def then(kind, which=0):
        return as_it_stood(who, run, helped.events(kind)[which].number)

    assert then("run_started").view.progress.revision is None
    assert not then("plan_revised").view.progress.approved
    assert then("step_started").view.progress.steps["total"].status == "running"
    assert then("model_call").view.run.calls == 1
    at_the_gate = then("gate_opened", -1)
    assert at_the_gate.view.run.goal == "Look at sales"
    assert [v.overridden_by for v in at_the_gate.verdicts["total"] if not v.passed] == [None]
    for number in (0, 10**30):
        with pytest.raises(Refused, match="numbered 1 to"):
            as_it_stood(who, run, number)

    summary = chronicle.summary(who, run)
    assert {bar.activity for bar in summary.bars if bar.step == "Total"} == {
        "Model at work",
        "Step running",
        "Waiting for a person",
    }
    assert [(m.name, m.tokens) for m in summary.models] == [("scripted", helped.view.run.tokens)]
    assert [line.event.number for line in chronicle.lines(who, run, part=slice(2, 4))] == [3, 4]


def test_versions_are_recorded_at_the_start_and_when_they_change(analyst, failing, monkeypatch):
    analyst.execute([failing])
    before = versions.installed()
    monkeypatch.setattr(versions, "installed", lambda: before | {"duckdb": "99"})
    analyst.answer("accept", "It will do")
    noted = [found for _, found in chronicle.summary(analyst.who, analyst.run).versions]
    assert [found["duckdb"] for found in noted] == [before["duckdb"], "99"]
    assert {"planexec", "Python", "pandas"} <= noted[0].keys()


@pytest.mark.parametrize(("picked", "said"), [(False, "something else"), (True, "other")])
def test_an_action_is_told_in_words_and_an_option_as_it_was_offered(picked, said):
    event = Event(kind="gate_answered", data={"choice": "other", "note": "Net", "picked": picked})
    assert runs.sentence(event, {}) == f"answered “{said}”: Net"


@pytest.mark.parametrize("kind", ["never_heard_of", "plan_revised"])
def test_an_unknown_or_damaged_event_still_has_a_sentence(kind):
    said = runs.sentence(Event(kind=kind, step="a", data={}), {"a": "Totals"})
    assert said == f"recorded: {kind.replace('_', ' ')} (“Totals”)"
