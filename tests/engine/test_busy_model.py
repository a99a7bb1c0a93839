"""With more calls to make than the model takes at once."""

import re
import threading
from math import inf

import pytest

from planexec.engine import docket, scheduler
from planexec.engine.usage import usage_of
from planexec.llm import client
from planexec.runs.verifying import verify
from planexec.settings import Settings
from tests.harness import SALES, drafted, environment, sql, step, until, verdict
from tests.model_server import Reply

PARTS = ["a", "b", "c"]
# Until one of the last two is written there is no room for a verdict, so the parts' pile up.
STEPS = [drafted(name, f"Do part {name}") for name in PARTS] + [
    drafted(name, f"Do part {name}", PARTS) for name in "yz"
]


@pytest.fixture(autouse=True)
def busy(monkeypatch, script):
    monkeypatch.setattr(client, "CONCURRENCY", 2)
    monkeypatch.setattr(docket, "VERDICT_SLACK_SECONDS", inf)
    script.replies["code"] = lambda text: sql(
        f"SELECT count(*) + {int('An attempt failed' in text)} AS n FROM "
        + {"m": "mail", "y": "a", "z": "a"}.get(parts_in(text)[0], "sales")
    )


@pytest.fixture
def database_settings():
    """Only the tests that share a home are worth repeating on PostgreSQL."""
    return {}


def parts_in(text):
    return re.findall(r"Do part (\w)", text)


def judge(several=None, rule=lambda part: verdict("pass")):
    """`several` may spoil the list that answers a shared call."""

    def reply(text):
        if not (names := re.findall(r"^# Case (.+)", text, re.M)):
            return rule(parts_in(text)[0])
        rulings = [{"case": f"Case {name.upper()}"} | rule(name[0]) for name in names]
        spoilt = several(rulings) if several else rulings
        return {"cases": spoilt} if isinstance(spoilt, list) else spoilt

    return reply


def shared_calls(analyst):
    return [e.data for e in analyst.events("model_call") if "shares" in e.data]


def test_verdicts_that_pile_up_share_a_call_and_each_goes_to_its_own_result(ann, script):
    wrong = ["b"]

    def rule(part):
        return verdict("fail" if part in wrong and wrong.pop() else "pass", f"About {part}.")

    script.replies["judge"] = judge(rule=rule)
    assert ann.execute(STEPS) == "done"
    assert [ann.value(name) for name in PARTS] == [5, 6, 5]
    verdicts = [e for e in ann.events("verdict") if e.data["source"] == "model"]
    assert all(e.data["evidence"] == f"About {e.step}." and e.actor == "scripted" for e in verdicts)
    assert {e.step for e in verdicts if e.data["passed"]} == {*PARTS, "y", "z"}

    calls, shared = ann.events("model_call"), shared_calls(ann)
    assert shared and not shared[0]["error"] and ann.view.run.calls == len(calls)
    assert all({*c["shares"]} == {*parts_in(c["messages"][-1]["content"])} for c in shared)
    with ann.who.store.read(ann.run) as ledger:
        by_step = [use.tokens for name in (*PARTS, "y", "z") for use in usage_of(ledger, name)]
    for_steps = [e.data for e in calls if e.step] + shared
    whole = sum(call["input_tokens"] + call["output_tokens"] for call in for_steps)
    assert sum(by_step) == pytest.approx(whole, abs=5)
    assert not verify(ann.who, ann.run).problem


SPOILT = {
    "one missing": lambda rulings: rulings[1:],
    "one name for all": lambda rulings: rulings[:1] * len(rulings),
    "one guessed, its case cut off": lambda rs: [rs[0] | {"case": rs[0]["case"][:-5]}, *rs[1:]],
    "one verdict for all": lambda rulings: verdict("pass"),
    "too long": lambda rulings: Reply("maximum context length", status=400),
}


@pytest.mark.parametrize("how", SPOILT)
def test_no_result_passes_on_a_shared_call_that_went_wrong(ann, script, how):
    script.replies["judge"] = judge(SPOILT[how])
    assert ann.execute(STEPS) == "done"
    assert {bool(call["error"]) for call in shared_calls(ann)} == {True}
    asked = [parts_in(text) for text in script.asked("judge")]
    assert sorted(parts[0] for parts in asked if len(parts) == 1) == [*PARTS, "y", "z"]


def test_a_shared_call_that_is_too_long_is_not_sent_to_the_backup(helped, script):
    helped.variables["LLM_BACKUP_MODEL"] = "elsewhere"
    helped.restart()
    script.replies["judge"] = judge(SPOILT["too long"])
    assert helped.execute(STEPS) == "done" and shared_calls(helped)
    assert {e.actor for e in helped.events("model_call")} == {"scripted"}


def test_neither_another_file_nor_guidance_to_another_step_reaches_a_verdict(ann, script):
    script.replies["judge"] = judge()
    for name in ("sales", "mail"):
        (ann.folder / f"{name}.csv").write_text(SALES)
    apart = [drafted("m", "Do part m", ["mail"]), drafted("g", "Do part g", guidance=["Add one"])]
    inputs = {"sales": "sales.csv", "mail": "mail.csv"}
    assert ann.execute([*apart, *STEPS], inputs=inputs) == "done"
    together = {name for call in shared_calls(ann) for name in call["shares"]}
    assert together and not together & {"m", "g"}


def test_the_judge_of_an_edited_step_is_not_shown_the_task(ann, script):
    script.replies |= {"judge": judge(), "plan": {"goal": "Parts", "step": STEPS}}
    ann.ask("Leave returns out")
    first, *rest = ann.plan.steps
    own = first.replace(instruction="Do part a, with returns")
    ann.edit(ann.plan.replace(steps=[own, *rest]))
    assert ann.answer("approve") == "done"
    assert ["returns out" in t for t in script.asked("judge") if "with returns" in t] == [False]


def test_removing_a_step_in_a_shared_call_costs_the_others_no_work(helped, script):
    asked, release = threading.Event(), threading.Event()

    def slow(rulings):
        asked.set()
        assert release.wait(60)
        return rulings

    script.replies["judge"] = judge(slow)
    helped.start(STEPS)
    helped.serve()
    helped.answer("approve", wait=False)
    assert asked.wait(60)
    caller = next(parts for t in script.asked("judge") if len(parts := parts_in(t)) > 1)[0]
    kept = [part for part in STEPS[:3] if part["id"] != caller]
    helped.edit(helped.load(kept), wait=False)
    until(lambda: helped.view.status == "done")
    release.set()
    assert all(helped.executions[part["id"]] == 1 for part in kept)
    judged = {e.step for e in helped.events("verdict") if e.data["source"] == "model"}
    assert judged >= {part["id"] for part in kept} and caller not in judged


def test_a_verdict_that_a_person_waits_for_is_not_held_back(helped):
    helped.start(STEPS, review="results")
    helped.serve()
    helped.answer("approve", wait=False)
    until(lambda: len(helped.gates) == len(PARTS), 15)


def test_verdicts_are_not_held_back_for_writing_at_another_provider(tmp_path, model):
    def in_common(**more):
        variables = environment(tmp_path, model.url, LLM_JUDGE_MODEL="other", **more)
        return client.Client(Settings(tmp_path, variables, {})).calls_in_common()

    assert in_common() == 2
    assert in_common(LLM_JUDGE_BASE_URL=f"{model.url}/elsewhere") == 0


def test_the_step_with_the_longest_line_behind_it_starts_first(ann, monkeypatch):
    monkeypatch.setattr(scheduler, "STEPS_AT_ONCE", 1)
    line = [step("one", "SELECT 1"), step("two", "FROM one", ["one"])]
    ann.execute([step("leaf", "SELECT 0"), *line, step("three", "FROM two", ["two"])])
    assert [e.step for e in ann.events("step_started")] == ["one", "two", "leaf", "three"]
