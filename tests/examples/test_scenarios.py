"""Each bundled task, from its words and files to its report."""

import pytest

from planexec import runs
from planexec.runs import library, notes, tasks
from planexec.runs.bundled import TASKS
from tests.examples import scripts

REBALANCED = {
    "Equities": 525000,
    "Bonds": 645000,
    "Cash": 180000,
    "Property": 120000,
    "Gold": 30000,
}


def ask(analyst, name, text=None, files=None):
    """With no playbook given: triage has to choose it."""
    who, task = analyst.who, TASKS[name]
    inputs = runs.tables_in(who, [runs.add_path(who, path) for path in files or task.files])
    analyst.run = runs.start_task(who, text or task.text, inputs, runs.Options())
    return analyst.settle()


def traced(analyst):
    document = analyst.report.document
    assert not document.unverified and not document.broken and not document.strays
    return document


def test_fund_rules_give_a_quick_cited_no(helped, script):
    script.replies |= scripts.fund_rules()
    assert ask(helped, "fund_rules") == "done" and not helped.events("gate_opened")
    document = traced(helped)
    assert "不是" in document.text and "1000万元[1]" in document.text
    (citation,) = document.citations
    assert citation.source == "rules.md" and "净资产应当不低于1000万元" in citation.quote
    assert helped.view.run.depth == "quick" and "未经审核" in helped.report.text

    helped.run = tasks.follow_up(helped.who, helped.run, "那1200万元呢？")
    assert helped.settle() == "done" and not helped.executions
    assert "**是。**" in traced(helped).text and helped.report.document.citations


@pytest.mark.parametrize("question", ["比特币挖矿要交多少电费？", "基金管理人的管理费上限是多少？"])
def test_a_question_outside_the_rules_says_that_they_do_not_cover_it(helped, script, question):
    script.replies |= scripts.fund_rules()
    assert ask(helped, "fund_rules", question) == "done"
    assert "未涵盖" in helped.report.text and "rules.md" in helped.report.text
    assert not helped.report.document.citations and not script.asked("report")


def test_the_tax_plan_computes_three_cases_from_the_policy_that_it_looked_up(helped, script):
    script.replies |= scripts.income_tax()
    assert ask(helped, "income_tax") == "waiting" and not helped.executions
    assert helped.answer("approve") == "done"
    cases = [(row["应纳税所得额"], row["应纳税额"]) for row in helped.rows("tax")]
    assert cases == [(147000, 12480), (374000, 61580), (-39600, 0)]
    document = traced(helped)
    assert all(text in document.text for text in ("12,480", "61,580", "有子女的经理的税额最高"))
    assert {c.source for c in document.citations} == {"policy.md"} and "虚报" in document.text
    assert "子女教育" not in script.asked("code")[0]


def test_the_share_in_bonds_is_a_quick_answer(helped, script):
    script.replies |= scripts.portfolio()
    assert ask(helped, "bond_share") == "done" and not helped.events("gate_opened")
    assert "Bonds are 30% of" in traced(helped).text and "Not reviewed" in helped.report.text


def test_rebalancing_is_planned_keeps_to_the_profile_and_must_add_up(helped, script):
    script.replies |= scripts.portfolio(careless=1)
    assert ask(helped, "portfolio") == "waiting" and not helped.executions
    assert helped.answer("approve") == "done" and helped.executions["trades"] == 2
    assert "add up" in script.asked("code")[1]
    assert {row["asset_class"]: row["after"] for row in helped.rows("trades")} == REBALANCED
    assert [c.source for c in traced(helped).citations] == ["client_profile.md"]


def test_a_profile_kept_as_a_standing_note_is_used_and_a_wrong_total_never_passes(helped, script):
    script.replies |= scripts.portfolio(careless=99) | {"change": {"reason": "No edit helps."}}
    notes.add(helped.who, "Equities: no more than 20%. At least 90,000 must stay in cash.")
    ask(helped, "portfolio", files=TASKS["portfolio"].files[:1])
    assert helped.answer("approve") == "waiting" and not helped.report
    script.replies |= scripts.portfolio()
    assert helped.answer("retry", kind="failed_check") == "done"
    after = {row["asset_class"]: row["after"] for row in helped.rows("trades")}
    assert (after["Equities"], after["Cash"], sum(after.values())) == (300000, 90000, 1500000)
    assert "limit of 20%" in traced(helped).text


def test_the_industry_study_goes_back_for_evidence_and_decides_again(online, script, web):
    script.replies |= scripts.industry_study()
    assert ask(online, "industry_study") == "waiting"
    assert online.view.run.playbook == "deliberate_research"
    assert online.answer("approve") == "waiting" and online.gate("plan").question.change
    assert online.value("decision").endswith("Wait.") and "costs" not in online.executions
    assert online.report.document.weighing.missing

    assert online.answer("approve") == "done" and online.value("decision").endswith("Convert.")
    assert "cold store conversion cost payback" in str(online.events("search_sent")[-1].data)
    once, twice = ("own_evidence", "web_evidence", "costs"), ("situation", "options", "decision")
    assert online.executions == dict.fromkeys(once, 1) | dict.fromkeys(twice, 2)
    document = traced(online)
    assert "pays back in 6 years" in document.text and not document.weighing.missing
    assert f"{web.url}/cold-storage-costs" in {c.source for c in document.citations}


def test_the_news_brief_reports_what_it_found_and_the_search_that_failed(online, script):
    script.replies |= scripts.news()
    assert ask(online, "news") == "waiting" and online.view.run.playbook == "web_brief"
    assert online.answer("approve") == "done"
    document = traced(online)
    assert "fell 4%" in document.text and "rose 6%" in document.text
    assert "record" not in document.text and all(c.published for c in document.citations)
    assert any("currencies news" in limit.text for limit in online.report.limits)


def test_an_example_leaves_nothing_in_the_library_or_the_notes(helped, script):
    question = {"question": {"text": "Which client?", "options": ["This one", "Another"]}}
    script.replies |= scripts.portfolio()
    script.replies["plan"] = [question, script.replies["plan"]]
    ask(helped, "bond_share")
    assert helped.answer("This one") == "done"
    assert not notes.all_of(helped.who) and not library.as_input(helped.who)
