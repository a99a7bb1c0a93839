"""Reports on evidence, and their drafts, through the engine."""

import copy

import pytest

from planexec import runs
from planexec.errors import Refused
from planexec.runs.drafts import draft_document, drafts, restore_draft, revise_report
from tests.harness import Analyst, Command, environment, step
from tests.model_server import ModelServer, Reply

RULES = """# Investors

A qualified institution has net assets of at least 10 million yuan.

# Charges

The custody fee is 0.2% a year.
"""
TOTAL = step("total", "SELECT sum(net_sales) AS net FROM sales", ["sales"])
DOWN = Reply("No such model", status=400)
NO_CHANGE = {"reason": "Nothing would help."}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("research")
    with ModelServer(None) as server:
        first = Analyst(folder, environment(folder / "home", server.url))
        yield first, server
        first.close()


@pytest.fixture
def ann(home, script, tmp_path):
    first, home[1].script = home[0], script
    script.replies |= {"report": "It takes 10 million yuan [1].", "change": NO_CHANGE}
    made = copy.copy(first)
    made.folder = tmp_path
    return made


def look_up(analyst, query="qualified institution", *more, options=None, **fields):
    (analyst.folder / "rules.md").write_text(RULES)
    fields = {"goal": "Who qualifies?", "inputs": {"rules": "rules.md"}} | fields
    return analyst.execute([step("found", query, ["rules"], "lookup"), *more], options, **fields)


def claims(*listed, missing=()):
    keys = ("claim", "facts", "status")
    return {"claims": [dict(zip(keys, c, strict=True)) for c in listed], "missing": list(missing)}


def serious(analyst):
    return {limit.heading: limit.text for limit in analyst.report.limits if limit.serious}


def more_evidence(name, query):
    added = step(name, "", ["rules"], "lookup", title=name, queries=[query])
    return {"reason": "Look further.", "add": [added]}


def test_with_no_model_the_report_is_the_cited_passages(analyst):
    assert look_up(analyst) == "done"
    document = analyst.report.document
    assert "10 million yuan" in document.text and not document.unverified
    assert document.citations[0].source == "rules.md"


def test_an_invented_source_gets_one_rewrite_and_is_then_taken_out(ann, script):
    script.replies["report"] = "It takes 10 million [1][7]. See https://invented.example/a"
    assert look_up(ann) == "done"
    assert script.calls == {"claims": 1, "report": 2}
    assert "invented" not in ann.report.text and "Sources removed" in serious(ann)
    assert [citation.number for citation in ann.report.document.citations] == [1]


def test_a_supported_claim_without_a_real_fact_is_demoted(ann, script):
    script.replies["claims"] = claims(
        ("Size counts.", [1], "supported"), ("Age counts.", [8], "supported"), missing=["None"]
    )
    look_up(ann)
    assert "**Supported:** Size counts. [1]\n- **Assumed:** Age counts." in ann.report.text
    assert "Age counts." in script.asked("report")[0] and not serious(ann)


def test_a_failed_claims_call_is_no_pass(ann, script):
    script.replies["claims"] = DOWN
    look_up(ann)
    assert "Key claims not checked" in serious(ann)


def test_strict_mode_shows_the_model_no_fact(ann, script):
    look_up(ann, options=runs.Options(strict=True))
    assert not any("net assets" in prompt for _, prompt in script.prompts)
    assert "net assets" in ann.report.text and "[no such source]" in ann.report.text


@pytest.mark.parametrize(
    ("goal", "words"), [("Any penguins?", "do not cover"), ("有企鹅吗？", "未涵盖")]
)
def test_nothing_found_is_said_by_code(ann, script, goal, words):
    script.replies["think"] = "There are many penguins."
    guess = step("guess", "", ["found"], "think", instruction="Answer it")
    assert look_up(ann, "penguin", guess, goal=goal) == "done"
    text = ann.report.text
    assert words in text and "“penguin”" in text and "rules.md" in text and "many" not in text
    assert ("## Limits" in text) == goal.isascii()
    assert not script.calls["report"] and "Missing evidence" in serious(ann)
    with pytest.raises(Refused, match="Nothing was found"):
        ann.do(revise_report, "Answer anyway")


def test_facts_that_do_not_bear_on_the_task_are_no_answer(ann, script):
    script.replies["claims"] = claims(("Tax is low.", [], "supported"), missing=["the tax rate"])
    look_up(ann)
    assert "do not cover" in ann.report.text and "Tax is low" not in ann.report.text
    assert not script.calls["report"] and serious(ann) == {"Missing evidence": "the tax rate"}


def test_missing_evidence_is_gone_back_for(ann, script):
    size = ("Size counts.", [1], "supported")
    script.replies |= {
        "claims": [claims(size, missing=["the charges"]), claims(size)],
        "change": more_evidence("fees", "custody fee"),
        "facts": {"facts": [{"quote": "The custody fee is 0.2% a year.", "fact": "It costs."}]},
        "report": ["It takes 10 million [1].", "It takes 10 million [1], and costs 0.2% [2]."],
    }
    assert look_up(ann) == "waiting"
    assert serious(ann) == {"Missing evidence": "the charges"}
    with pytest.raises(Refused, match="Answer that first"):
        ann.do(revise_report, "Shorter")
    assert ann.answer("approve") == "done"
    assert "0.2% [" in ann.report.text and not ann.report.document.unverified and not serious(ann)
    assert ann.executions == {"found": 1, "fees": 1}


def test_going_back_ends_when_it_brings_nothing_new(ann, script):
    script.replies["change"] = [more_evidence("birds", "puffin"), more_evidence("more", "auk")]
    look_up(ann, "penguin")
    assert ann.answer("approve") == "done"
    assert script.calls == {"change": 1} and "“puffin”" in ann.report.text


def test_a_revision_runs_nothing_and_judges_nothing_again(ann, script):
    script.replies |= {
        "claims": claims(("Size counts.", [1], "supported"), missing=["the charges"]),
        "criteria": {"criteria": [{"reason": "It does.", "met": True}]},
        "report": ["It takes 10 million [1].", "In short, 10 million [1].", "1000万[1]。"],
    }
    look_up(ann, criteria=["Gives the threshold"])
    ann.do(revise_report, "Make it brief")
    assert ann.do(revise_report, "In Chinese") == "done"
    assert script.calls == {"claims": 1, "criteria": 1, "change": 1, "report": 3}
    last = script.asked("report")[-1]
    assert all(words in last for words in ("In short, 10 million [1].", "it brief", "In Chinese"))
    assert ann.executions == {"found": 1} and ann.report.text.startswith("1000万[1]。")
    assert ann.report.document.claims and "Missing evidence" in serious(ann)


def test_drafts_are_kept_and_can_be_gone_back_to(ann, script):
    script.replies["report"] = ["Net: {{ total.net }}.", "{{ total.net }} net."]
    ann.execute([TOTAL], report="The total is {{ total.net }}.")
    ann.do(revise_report, "Terser")
    assert "The total is {{ total.net }}." in script.asked("report")[0]
    ann.do(revise_report, "Figure first")
    assert ann.do(restore_draft, 2) == "done"
    assert (ann.report.text, script.calls) == ("Net: 240.", {"report": 2})
    listed = drafts(ann.who, ann.view.progress)
    assert [([(r.by, r.words) for r in d.requests], d.current) for d in listed] == [
        ([], False),
        ([("analyst", "Terser")], True),
        ([("analyst", "Figure first")], False),
    ]
    assert draft_document(ann.who, ann.run, 3).text == "240 net."

    largest = TOTAL | {"code": "SELECT max(net_sales) AS net FROM sales"}
    assert ann.edit(ann.load([largest], report=ann.plan.report)) == "done", ann.gates[0].question
    assert "Terser" in script.asked("report")[-1] and ann.report.text == "100 net."
    with pytest.raises(Refused, match="other results"):
        ann.do(restore_draft, 1)
    assert ann.view.run.report_wishes == ["Terser"]


def test_a_revision_survives_an_outage_and_a_double_click(ann, script):
    script.replies["report"] = DOWN
    ann.execute([TOTAL], report="The total is {{ total.net }}.")
    ann.do(revise_report, "Terser", wait=False)
    assert ann.do(revise_report, "Terser") == "waiting"
    script.replies["report"] = "Net: {{ total.net }}."
    assert ann.do(runs.resume) == "done" and ann.report.text == "Net: 240."
    assert len(ann.events("report_change_asked")) == 1

    script.replies["report"] = DOWN
    ann.do(revise_report, "Longer")
    assert ann.answer("finish") == "done"
    assert ann.report.document.text == "Net: 240." and "Longer" in serious(ann)["Not revised"]


def test_the_command_revises_and_lists_drafts(ann, script):
    script.replies["report"] = "Net: {{ total.net }}."
    ann.execute([TOTAL], report="The total is {{ total.net }}.")
    planexec = Command(ann.folder, ann.variables)
    status, shown = planexec.json("revise", ann.run, "Terser")
    assert (status, shown["report"]) == (0, "Net: 240.")
    assert [draft["current"] for draft in planexec.json("drafts", ann.run)[1]] == [False, True]


def test_a_quick_answer_says_first_that_nobody_reviewed_it(ann, script):
    script.replies |= {
        "plan": {
            "depth": "quick",
            "goal": "Net sales",
            "step": step("total", "", ["sales"], title="Total", instruction="Sum net sales"),
        },
        "code": f"```sql\n{TOTAL['code']}\n```",
        "report": "It is {{ total.net }}.",
    }
    assert ann.ask("What are net sales?") == "done"
    assert ann.report.text.startswith("**Not reviewed:**") and not serious(ann)


def test_a_direct_reply_is_labelled_as_the_models_own(ann, script):
    script.replies["plan"] = {"depth": "reply", "reply": "Hello to you."}
    assert ann.ask("Hello") == "done"
    assert ann.report.text.startswith("**Direct reply:**") and "Hello to you." in ann.report.text
