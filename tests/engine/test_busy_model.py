"""With more calls to make than the model takes at once."""

import re

import pytest

from planexec.engine import docket, scheduler
from planexec.engine.usage import usage_of
from planexec.llm import client
from planexec.runs.verifying import verify
from tests.harness import drafted, sql, step, verdict
from tests.model_server import Reply

PARTS = ["a", "b", "c"]
# Until one of the last two is written there is no room for a verdict, so the parts' pile up.
STEPS = [drafted(name, f"Do part {name}") for name in PARTS] + [
    drafted(name, f"Do part {name}", PARTS) for name in "yz"
]


@pytest.fixture(autouse=True)
def busy(monkeypatch, script):
    monkeypatch.setattr(client, "CONCURRENCY", 2)
    monkeypatch.setattr(docket, "VERDICT_SLACK_SECONDS", 60)
    script.replies["code"] = lambda text: sql(
        f"SELECT count(*) + {int('An attempt failed' in text)} AS n FROM "
        + ("sales" if parts_in(text)[0] in PARTS else "a")
    )


def parts_in(text):
    return re.findall(r"Do part (\w)", text)


def judge(several, alone=lambda part: verdict("pass")):
    def reply(text):
        parts = parts_in(text)
        return several(parts) if len(parts) > 1 else alone(parts[0])

    return reply


def numbered(rulings):
    return {"cases": [{"case": number} | ruling for number, ruling in enumerate(rulings, 1)]}


def test_verdicts_that_pile_up_share_a_call_and_each_goes_to_its_own_result(ann, script):
    wrong = ["b"]

    def rule(part):
        return verdict("fail" if part in wrong and wrong.pop() else "pass", f"About {part}.")

    script.replies["judge"] = judge(lambda parts: numbered(map(rule, parts)), rule)
    assert ann.execute(STEPS) == "done"
    assert [ann.value(name) for name in PARTS] == [5, 6, 5]
    verdicts = [e for e in ann.events("verdict") if e.data["source"] == "model"]
    assert all(e.data["evidence"] == f"About {e.step}." and e.actor == "scripted" for e in verdicts)
    assert {e.step for e in verdicts if e.data["passed"]} == {*PARTS, "y", "z"}

    calls = ann.events("model_call")
    shared = [e.data for e in calls if "shares" in e.data]
    assert shared and ann.view.run.calls == len(calls)
    assert all({*c["shares"]} == {*parts_in(c["messages"][-1]["content"])} for c in shared)
    with ann.who.store.read(ann.run) as ledger:
        by_step = [use.tokens for name in (*PARTS, "y", "z") for use in usage_of(ledger, name)]
    for_steps = [e.data for e in calls if e.step] + shared
    whole = sum(call["input_tokens"] + call["output_tokens"] for call in for_steps)
    assert sum(by_step) == pytest.approx(whole, abs=5)
    assert not verify(ann.who, ann.run).problem


@pytest.mark.parametrize(
    "several",
    [
        lambda parts: numbered([verdict("pass")] * (len(parts) - 1)),
        lambda parts: {"cases": [{"case": 1} | verdict("pass")] * len(parts)},
        lambda parts: verdict("pass"),
        lambda parts: Reply("maximum context length", status=400),
    ],
    ids=["one missing", "one number for all", "one verdict for all", "too long"],
)
def test_no_result_passes_on_a_shared_call_that_went_wrong(ann, script, several):
    script.replies["judge"] = judge(several)
    assert ann.execute(STEPS) == "done"
    asked = [parts_in(text) for text in script.asked("judge")]
    assert max(map(len, asked)) > 1
    assert sorted(parts[0] for parts in asked if len(parts) == 1) == [*PARTS, "y", "z"]


def test_the_step_with_the_longest_line_behind_it_starts_first(ann, monkeypatch):
    monkeypatch.setattr(scheduler, "STEPS_AT_ONCE", 1)
    line = [step("one", "SELECT 1"), step("two", "FROM one", ["one"])]
    ann.execute([step("leaf", "SELECT 0"), *line, step("three", "FROM two", ["two"])])
    assert [e.step for e in ann.events("step_started")] == ["one", "two", "leaf", "three"]
