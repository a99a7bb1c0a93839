"""The examples as a user starts them, and the plan files that need no model."""

import sys

import pytest

from planexec import runs
from planexec.errors import Refused
from planexec.runs import bundled
from tests.examples import scripts
from tests.harness import Command, environment

POLICY = (bundled.FOLDER / "income_tax" / "policy.md").read_text(encoding="utf-8")


def run_plan(analyst, name, **instead):
    plan = runs.load_plan(analyst.who, bundled.example(analyst.who, name), instead)
    analyst.run = runs.start_plan(analyst.who, plan, runs.Options())
    analyst.settle()
    return analyst.answer("approve")


def under_policy(analyst, text):
    (path := analyst.folder / "amended.md").write_text(text, encoding="utf-8")
    return run_plan(analyst, "income_tax", policy=str(path))


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("fund_rules", ["未达到", "1000万元[1]"]),
        ("income_tax", ["147,000 | 20 | 16,920 | 12,480", "374,000 | 25 | 31,920 | 61,580"]),
        ("portfolio", ["525,000 in equities", "180,000 in cash", "600,000 for bonds"]),
    ],
)
def test_a_plan_file_gives_a_cited_report_with_no_model(analyst, name, says):
    assert run_plan(analyst, name) == "done"
    document = analyst.report.document
    assert all(text in document.text for text in says)
    assert document.citations and not document.unverified and not document.broken


def test_the_tax_follows_the_policy_document_and_a_misprint_in_it_fails_a_check(analyst):
    flat = [
        line
        for line in POLICY.splitlines()
        if not line.startswith(tuple(f"| {n}" for n in "34567"))
    ]
    assert under_policy(analyst, "\n".join(flat).replace("60000元", "70000元")) == "done"
    assert [row["应纳税额"] for row in analyst.rows("tax")] == [11180, 33880, 0]
    assert under_policy(analyst, POLICY.replace("16920", "19620")) == "waiting"
    assert analyst.gate("failed_check").question.step == "brackets"


@pytest.mark.parametrize(
    ("name", "why"), [("bond_share", "no model"), ("news", "sample_web.py"), ("x", "income_tax")]
)
def test_an_example_that_cannot_run_says_what_it_needs(analyst, name, why):
    with pytest.raises(Refused, match=why):
        bundled.example(analyst.who, name)


def test_one_command_runs_the_news_example_on_the_sample_web(tmp_path, model, script):
    script.replies |= scripts.news()
    program = (sys.executable, bundled.FOLDER / "sample_web.py")
    command = Command(tmp_path, environment(tmp_path / "home", model.url), program)
    status, run = command.json("run", "--example", "news", "--yes")
    assert (status, run["unverified"]) == (0, []) and script.calls["plan"] == 1
    assert all(text in run["report"] for text in ("fell 4%", "invented", "currencies news"))
