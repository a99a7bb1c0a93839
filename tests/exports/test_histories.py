"""Whatever way a run took, it verifies, exports, and can be seen as it stood."""

from contextlib import closing

import pytest

from planexec import runs
from planexec.plan.file import parse_plan
from planexec.runs import deleting, drafts, exporting, forking, past, recipes, tasks
from planexec.runs.verifying import verify, verify_bundle
from tests.harness import Analyst, drafted, environment, sql, step, verdict
from tests.research.test_tool_steps import BEST, PAY, TOOLS, paid

TOTAL = sql("SELECT sum(net_sales) AS total FROM sales")
QUICK = {"depth": "quick", "goal": "Total", "step": drafted("total", "Sum net_sales")}


@pytest.fixture
def holds(export):
    def check(analyst, *endings):
        who, progress = analyst.who, analyst.view.progress
        assert verify(who, analyst.run).problem == ""
        then = past.as_it_stood(who, analyst.run, progress.run.events).view.progress
        assert (then.run.status, then.results.keys()) == (
            progress.run.status,
            progress.results.keys(),
        )
        for ending in endings:
            if ending != ".zip" and not exporting.not_ready(progress, ending):
                export(analyst, f"out{ending}")
        with export(analyst, "out.zip").open("rb") as bundle:
            found = verify_bundle(who, bundle, progress.run.head)
        assert found.problem == ""
        return found

    return check


def go_on(analyst, start, *arguments, **options):
    parent = analyst.run
    analyst.run = start(analyst.who, parent, *arguments, **options)
    analyst.settle()
    return parent


def test_replies_quick_answers_follow_ups_and_forks_of_forks(helped, script, holds):
    double = drafted("double", "Twice the total", ["total"])
    script.replies |= {
        "plan": [
            {"depth": "reply", "reply": "Hello."},
            QUICK,
            {"depth": "quick", "step": [double]},
        ],
        "code": [TOTAL, sql("SELECT 2 * total AS twice FROM total")],
        "report": ["It is {{ total.total }}.", "Twice: {{ double.twice }}.", "{{ double.twice }}"],
    }
    helped.ask("Hello")
    assert "Not reviewed" in " ".join(holds(helped, *exporting.FORMATS).sentences)
    earlier = [go_on(helped, tasks.follow_up, "What are net sales?")]
    assert "Not reviewed" in " ".join(holds(helped).sentences)
    earlier.append(go_on(helped, tasks.follow_up, "And twice that?"))
    helped.do(drafts.revise_report, "Shorter")
    helped.do(drafts.restore_draft, 1)
    holds(helped, *exporting.FORMATS)
    for _ in range(2):
        earlier.append(go_on(helped, forking.fork))
        helped.answer("approve")
        assert helped.do(runs.run_again, "double") == "done"
    for run_id in earlier:
        deleting.delete(helped.who, run_id)
    assert "Not reviewed" not in " ".join(holds(helped, ".html", ".yaml").sentences)


def test_work_thrown_away_and_a_fork_at_a_proposed_change(helped, script, holds):
    steps = [drafted("total", "Sum net_sales"), step("copy", "FROM total", ["total"])]
    script.replies |= {
        "code": [sql("SELECT sum(gross_sales) + sum(net_sales) AS total FROM sales"), TOTAL],
        "judge": [verdict("fail", "It adds gross sales too."), verdict("pass")],
        "change": {"reason": "More", "add": [drafted("more", "Sum net_sales again")]},
    }
    assert helped.execute(steps) == "done"
    assert helped.executions["total"] == 2
    helped.do(runs.ask_for_change, "Add another sum")
    gate = helped.gate()
    holds(helped)
    helped.answer("reject", "Not now")
    deleting.delete(helped.who, go_on(helped, forking.fork, gate_id=gate.id))
    assert helped.answer("approve") == "done"
    assert helped.executions == {"more": 1}
    holds(helped)


def test_a_fork_takes_over_a_tools_result_and_does_not_act_again(tmp_path, holds):
    (tools := tmp_path / "own_tools.py").write_text(TOOLS)
    variables = environment(tmp_path / "home", PLANEXEC_TOOLS=str(tools))
    with closing(Analyst(tmp_path, variables)) as analyst:
        analyst.execute([BEST, step("send", PAY, ["best"], "tool")], report="{{ send }}")
        analyst.answer("approve")
        deleting.delete(analyst.who, go_on(analyst, forking.fork))
        assert (analyst.answer("approve"), len(paid(tmp_path))) == ("done", 1)
        holds(analyst, *exporting.FORMATS)


def test_a_bundles_report_comes_with_what_casts_doubt_on_it(analyst, holds):
    total = step("n", "SELECT 1 AS n", checks=[{"title": "Over ten", "sql": "SELECT false"}])
    analyst.execute([total], report="It is {{ n.n }}.")
    analyst.answer("accept", "Known")
    assert "analyst accepted the failed check “Over ten”: Known" in holds(analyst).sentences
    analyst.edit(analyst.load([total | {"code": "SELECT 2 AS n"}], report="It is {{ n.n }}."))
    found = holds(analyst)
    assert found.report == "It is 1." and "out of date" in " ".join(found.sentences)


@pytest.mark.parametrize("rows", ["", "LIMIT 1"])
def test_odd_values_and_control_characters_reach_every_format(analyst, export, rows):
    odd = step(
        "odd",
        "SELECT * FROM (VALUES ('a' || chr(1), 1e300, DATE '0001-01-01', NULL), "
        f'(NULL, NULL, NULL, NULL)) t("x.\x02[0]", y, day, nothing) {rows}',
    )
    drawn = step("drawn", '{type: line, x: day, y: y, color: "x.\\x02[0]"}', ["odd"], "chart")
    report = '{{ odd }}\n\n{{ drawn }}\n\n{{ odd[day="\x03"].y }} {{ odd."\x04" }}\n\n###### Deep'
    analyst.execute([odd, drawn], report=report)
    while analyst.gates:
        analyst.answer("accept", "Odd on purpose")
    for ending in exporting.FORMATS:
        assert export(analyst, f"odd{ending}").stat().st_size


def test_a_recipes_warnings_are_in_the_language_of_the_report(analyst, export):
    who, total = analyst.who, step("total", "SELECT sum(net_sales) AS n FROM sales", ["sales"])
    analyst.execute([total], goal="三月销售", report="合计 {{ total.n }}")
    plan = parse_plan(recipes.recipe_text(who, analyst.run))
    (analyst.folder / "next.csv").write_text("Net Sales,shop\n1,a\n2,b\n")
    new = {"sales": recipes.files_at(who, analyst.folder, "next.csv")}
    analyst.run = runs.start_plan(who, recipes.with_files(who, plan, new), runs.Options())
    analyst.settle()
    analyst.answer("approve")
    page = export(analyst, "next.html").read_text("utf-8")
    assert "仍写着上次的 三月" in page and "“Net Sales”列按“net_sales”读取" in page
