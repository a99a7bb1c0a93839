import json

import pytest

from planexec import runs
from tests.harness import drafted, sql, verdict

CANARIES = ("Zanzibar", "7431")
CSV = "client,amount\nZanzibar,7431\nZanzibar,7431\nZanzibar Ltd,7431\n"
SUMS = "SELECT client, sum(amount) AS amount FROM sales GROUP BY client"
LEAKY = {
    "sql": [
        "SELECT CAST(client AS INT) FROM sales",
        "SELECT error(client) FROM sales",
        "SELECT sum(a.amount) AS amount FROM sales a JOIN sales b ON a.client = b.client",
        SUMS,
    ],
    "python": [
        "raise ValueError(sales.client[0])",
        "result = sales[sales.client[0]]",
        "print(sales)\nresult = {}[int(sales.amount[0])]",
        "result = sales.groupby('client', as_index=False).amount.sum()",
    ],
}


def leaks(server):
    return [word for word in CANARIES if word in json.dumps(server.requests)]


@pytest.fixture
def server(shared):
    shared[1].requests.clear()
    return shared[1]


@pytest.mark.parametrize(("kind", "strict"), [("sql", True), ("python", True), ("sql", False)])
def test_values_reach_no_prompt_in_strict_mode_even_through_errors(
    ann, script, server, kind, strict
):
    steps = [drafted("sums", "Add up", kind=kind), drafted("chart", "Draw", ["sums"], "chart")]
    charts = [
        f"{{type: bar, x: {x}, y: {y}}}" for x, y in (("amount", "client"), ("client", "amount"))
    ]
    script.replies |= {
        "plan": {"steps": steps, "criteria": ["Gives the sums"]},
        "code": [f"```{kind}\n{c}\n```" for c in LEAKY[kind]]
        + [f"```yaml\n{c}\n```" for c in charts],
        "change": {"reason": "Nothing would help."},
        "criteria": {"criteria": [{"reason": "Yes.", "met": True}]},
        "report": [
            '{{ sums[client="Nobody"].amount }} and {{ sums.amount }} and 55.',
            "{{ sums }}",
        ],
    }
    ann.ask("Sum by client", runs.Options(strict=strict), CSV)
    ann.answer("approve")
    assert ann.answer("retry") == "done"
    ann.do(runs.ask_for_change, "Anything more?")
    assert set(script.calls) == {"plan", "code", "judge", "change", "criteria", "report"}
    assert leaks(server) == ([] if strict else list(CANARIES))
    labels = [event.data["label"] for event in ann.events("verdict")]
    assert any("code alone" in label for label in labels) == strict


def test_a_step_that_needs_values_asks_first_and_shows_them(ann, script, server):
    steps = [drafted("sums", "Add up"), drafted("view", "Comment", ["sums"], "think")]
    script.replies |= {"plan": {"steps": steps}, "code": sql(SUMS), "think": "Zanzibar leads."}
    ann.ask("Sum by client", runs.Options(strict=True), CSV)
    ann.answer("approve")
    assert "Zanzibar" in ann.gate("action").question.evidence[0]
    assert leaks(server) == []
    script.replies["judge"] = verdict("wrong_instruction", "Zanzibar is beside the point.")
    script.replies["change"] = {"reason": "Nothing would help."}
    ann.answer("approve")
    assert ann.answer("accept", "It will do") == "done"
    assert {job for job, prompt in script.prompts if "Zanzibar" in prompt} == {"think", "judge"}
    assert script.asked("change") and script.asked("report")
