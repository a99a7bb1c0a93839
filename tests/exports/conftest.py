import shutil
from contextlib import closing

import pytest

from planexec import runs
from planexec.runs import exporting
from tests.harness import SALES, Analyst, Script, environment, sql, step, write_plan
from tests.model_server import ModelServer

HOSTILE = [
    "=1+1",
    "+SUM(A1)",
    "-2+3",
    "@cmd",
    "{=1+1}",
    "<script>alert(1)</script>",
    "<img src=http://evil.test/a.png>",
    "![a](http://evil.test/b.png) [b](javascript:alert(1))",
    "<r><t>x</t></r>",
    "''' + __import__('os').abort() + '''",
    r"$\href{http://evil.test}{x}$",
]
GOAL = "Sales <script>alert(2)</script> ![a](http://evil.test/g.png)\x07"
PYTHON = """
basis = ask("Which basis?", ["net", "gross"])
totals["total"] *= params["rate"]
top = totals.loc[totals.total.idxmax()]
pd = steps = None
result = {"region": top.region, "total": top.total, "basis": basis, "since": params["since"][:4],
          "draw": np.random.default_rng().random()}
"""
STEPS = [
    step("totals", needs=["sales"], instruction="Add up net sales by region", title=HOSTILE[0]),
    step("best", PYTHON, ["totals"], "python", title=HOSTILE[5]),
    step(
        "whole",
        "SELECT sum(total) * $rate AS total, year($since) AS year, '''\"\"\"\\' AS odd FROM totals",
        ["totals"],
        checks=[{"title": "Over a million", "sql": "SELECT total > 1e6 FROM result"}],
    ),
    step("echo", "FROM odd", ["odd"]),
    step("drawn", "{type: bar, x: text, y: n, title: '<b>地区</b>'}", ["echo"], "chart"),
    step("view", needs=["totals"], kind="think", instruction="Comment on <i>it</i>"),
    step("rule", "refund days", ["policy"], "lookup"),
    step("spare", "SELECT error('no')"),
]
REPORT = """{{ best.region }} sold {{ best.total:,.2f }} of {{ whole.total }} in {{ whole.year }}
({{ best.basis }}, {{ best.since }}, {{ best.draw:.6f }}), and will grow by 73%.

{{ echo }}

- Drawn: {{ drawn }}

{{ view }}

{{ rule }}"""
POLICY = "A refund is given within 30 days of purchase <script>alert(3)</script>."


@pytest.fixture(scope="session")
def eventful(tmp_path_factory):
    """The home of a run with every kind of decision in it, and outside text everywhere."""
    folder = tmp_path_factory.mktemp("eventful")
    (folder / "sales.csv").write_text(SALES)
    (folder / "policy.md").write_text(f"# Policy\n\n{POLICY}\n")
    rows = "".join(f'"{text}",{n}\n' for n, text in enumerate(HOSTILE, 1))
    (folder / "odd.csv").write_text(f"text,n\n{rows}")
    script = Script(
        code=sql("SELECT region, sum(net_sales) AS total FROM sales GROUP BY region"),
        think="Margins are near 41%.",
    )

    def reply(body):
        if POLICY in str(body):
            claim = {"claim": "Refunds cost 88%", "facts": [1], "status": "supported"}
            fact = {"passage": 1, "fact": "Refunds take 30 days.", "quote": POLICY}
            return {"facts": [fact], "claims": [claim], "missing": []}
        return script(body)

    with (
        ModelServer(reply) as model,
        closing(Analyst(folder, environment(folder / "home", model.url), "dana")) as analyst,
    ):
        inputs = {"sales": "sales.csv", "odd": "odd.csv", "policy": "policy.md"}
        parameters = {"rate": 1.5, "since": "2025-03-01"}
        plan = write_plan(
            folder, STEPS, goal=GOAL, inputs=inputs, parameters=parameters, report=REPORT
        )
        analyst.run = runs.start_plan(
            analyst.who, runs.load_plan(analyst.who, plan), runs.Options()
        )
        analyst.settle()
        analyst.answer("approve")
        analyst.answer("net", kind="best")
        analyst.answer("accept", HOSTILE[6], kind="whole")
        assert analyst.answer("skip", "Not needed", kind="spare") == "done"
    return folder / "home", analyst.run


@pytest.fixture
def dana(eventful, tmp_path):
    """With a copy of that home, and no model."""
    shutil.copytree(eventful[0], tmp_path / "home")
    with closing(Analyst(tmp_path, environment(tmp_path / "home"), "dana")) as analyst:
        analyst.run = eventful[1]
        yield analyst


@pytest.fixture
def export(tmp_path):
    def write(analyst, name):
        exporting.export(analyst.who, analyst.run, tmp_path / name)
        return tmp_path / name

    return write


@pytest.fixture
def hostile():
    return HOSTILE
