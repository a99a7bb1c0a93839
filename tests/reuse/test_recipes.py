from pathlib import Path

import pytest
import xlsxwriter
import yaml

from planexec import runs
from planexec.errors import Refused
from planexec.runs import recipes
from tests.harness import drafted, environment, sql, step, write_plan

HEAD = "day,region,revenue,note\n"
JANUARY = HEAD + "2024-01-05,North,100,a\n2024-01-20,South,40,b\n2024-01-31,North,20,c\n"
FEBRUARY = HEAD + "2024-02-03,North,10.5,a\n2024-02-14,South,90,b\n2024-02-29,South,5,c\n"
BY_REGION = "SELECT region, sum(revenue) AS revenue FROM sales GROUP BY 1 ORDER BY 1"
TOTALS = step("totals", BY_REGION, ["sales"], title="Revenue")
FEBRUARY_ROWS = [{"region": "North", "revenue": 10.5}, {"region": "South", "revenue": 95}]


@pytest.fixture
def make(cli, tmp_path):
    """Runs a plan on January, answering its gates in turn, and writes its recipe."""

    def made(steps, *answers, data=JANUARY, given="jan.csv", **fields):
        (tmp_path / "jan.csv").write_text(data)
        plan = write_plan(tmp_path, steps, inputs={"sales": given}, **fields)
        _, run = cli.json("run", "--plan", plan, "--yes")
        for answer in answers:
            _, run = cli.json("answer", run["run"], run["gates"][0]["id"], *answer)
        assert cli("export", run["run"], "--to", "recipe.yaml")[0] == 0
        return run["run"]

    return made


@pytest.fixture
def again(cli, tmp_path):
    def run(data=FEBRUARY, *options, file="feb.csv"):
        if data:
            (tmp_path / file).write_text(data)
        return cli.json("run", "--plan", "recipe.yaml", f"--input=sales={file}", "--yes", *options)

    return run


@pytest.fixture
def written_by_a_model(helped, script, cli):
    steps = [drafted("totals", "Add up revenue"), drafted("why", "Explain", ["totals"], "think")]
    script.replies |= {
        "plan": {"steps": steps, "assumptions": ["There are two regions."]},
        "code": sql(BY_REGION),
        "think": "North has more shops.",
        "report": 'North led with {{ totals[region="North"].revenue }}. {{ why }}',
    }
    helped.ask("Who led?", runs.Options(depth="plan"), JANUARY)
    assert helped.answer("approve") == "done"
    Path("recipe.yaml").write_text(recipes.recipe_text(helped.who, helped.run))
    script.prompts.clear()


def test_a_recipe_runs_elsewhere_on_new_data_with_the_model_server_off(
    written_by_a_model, model, cli, again, tmp_path
):
    model.__exit__()
    cli.set(environment(tmp_path / "elsewhere", model.url))
    status, run = again()
    assert (status, run["usage"]["calls"]) == (0, 0)
    assert [(s["id"], s["rows"]) for s in run["steps"]] == [("totals", FEBRUARY_ROWS)]
    assert "North led" not in run["report"] and "more shops" not in run["report"]
    assert "95" in run["report"] and "“Why” is left out" in run["report"]
    assert "two regions. (said of last time" in run["report"].replace("\\", "")
    north = run["last_time"]["figures"][0]
    assert (north["last"], north["now"], north["change"]) == ("120", "10.5", "-109.5 (-91.2%)")

    _, later = again(FEBRUARY.replace("10.5", "11"))
    assert later["last_time"]["run"] == run["run"]
    assert [(f["last"], f["now"]) for f in later["last_time"]["figures"]] == [
        ("10.5", "11"),
        ("95", "95"),
    ]


def test_prose_is_rewritten_only_when_a_model_is_allowed(
    written_by_a_model, model, script, cli, again, tmp_path
):
    cli.set(environment(tmp_path / "home", model.url))
    assert (again()[0], script.prompts) == (0, [])
    script.replies["report"] = 'South led with {{ totals[region="South"].revenue }}. {{ why }}'
    status, run = again(FEBRUARY, "--allow-model")
    assert (status, script.calls["code"]) == (0, 0)
    assert run["report"].startswith("South led with 95")
    assert "North led with" in script.asked("report")[0]


def test_a_persons_report_is_kept_and_harmless_drift_passes(make, again):
    kept = step("kept", "SELECT * FROM sales WHERE revenue > 0", ["sales"])
    total = step("total", "SELECT sum(revenue) AS revenue FROM kept", ["kept"])
    make([kept, total], report="We sold {{ total.revenue }}.")
    status, run = again("Revenue,shop\n10.5,x\n95,y\n")
    assert (status, run["report"].splitlines()[0]) == (0, "We sold 105.5.")


@pytest.mark.parametrize(
    ("data", "problem", "mapping", "south"),
    [
        (FEBRUARY.replace("revenue", "营收"), "no column “revenue”", "revenue=营收", 95),
        (FEBRUARY.replace(",5,", ",pending,"), "“revenue” holds text", "revenue=revenue", 90),
    ],
)
def test_a_missing_or_retyped_column_stops_it_before_any_step_and_can_be_mapped(
    make, again, cli, data, problem, mapping, south
):
    make([TOTALS])
    status, refusal = again(data)
    assert status == 2 and problem in refusal["error"] and mapping in refusal["error"]
    assert len(cli.json("list")[1]) == 1
    assert again(data, "--map", "revenue=note")[0] == 2
    status, run = again(data, "--map", mapping)
    assert (status, run["steps"][0]["rows"][1]["revenue"]) == (0, south)


def test_last_months_date_is_asked_for_and_never_applied_silently(make, again, cli):
    code = "SELECT sum(revenue) AS revenue FROM sales WHERE day <= '2024-01-31'"
    make([step("total", code, ["sales"])], report="Up to 2024-01-31: {{ total.revenue }}")
    both = JANUARY + FEBRUARY.removeprefix(HEAD)
    status, run = again(both)
    (gate,) = run["gates"]
    assert (status, gate["options"]) == (3, ["2024-02-29", "2024-01-31"])
    assert run["steps"][0]["executions"] == 0
    assert again(both, "--set", "end_date=February")[0] == 2
    status, run = again(both, "--set", "end_date=2024-02-14")
    assert status == 0 and run["report"].startswith("Up to 2024-02-14: 260.5")
    assert again(JANUARY.replace("100", "101"))[0] == 0


def test_bounds_are_found_afresh_and_the_format_carries_over(make, again):
    reading = {"header_row": 2, "last_row": 4, "columns": {"revenue": {"decimal": "comma"}}}
    old = "Sales\nregion;revenue\nNorth;1,500\nSouth;2,250\nDraft;9,000\n"
    make([TOTALS], data=old, given={"file": "jan.csv", "reading": reading})
    _, run = again(
        "region;revenue\nNorth;1,250\nNorth;1,250\nSouth;1,000\nSouth;3,000\nSouth;1,500\n"
    )
    assert [row["revenue"] for row in run["steps"][0]["rows"]] == [2.5, 5.5]
    assert [row["revenue"] for row in again(old)[1]["steps"][0]["rows"]] == [1.5, 2.25]


def test_last_months_sheet_is_not_taken_for_this_months(make, again, tmp_path):
    def workbook(file, **sheets):
        with xlsxwriter.Workbook(tmp_path / file) as book:
            for name, revenue in sheets.items():
                sheet = book.add_worksheet(name)
                for at, row in enumerate([("region", "revenue"), ("N", revenue), ("S", 1)]):
                    sheet.write_row(at, 0, row)

    workbook("jan.xlsx", Jan=10)
    workbook("both.xlsx", Jan=10, Feb=20)
    workbook("feb.xlsx", Feb=30)
    make([TOTALS], given={"file": "jan.xlsx", "sheet": "Jan"})
    assert "--sheet sales=Feb" in again(None, file="both.xlsx")[1]["error"]
    for revenue, file, options in ((20, "both.xlsx", ["--sheet=sales=Feb"]), (30, "feb.xlsx", [])):
        assert again(None, *options, file=file)[1]["steps"][0]["rows"][0]["revenue"] == revenue


def test_decisions_about_the_old_data_are_asked_again(make, again):
    code = "result = len(sales) - (ask('Drop the odd row?', ['yes', 'no']) == 'yes')"
    asking = step("rows", code, ["sales"], "python")
    checked = TOTALS | {"needs": ["sales", "rows"], "checks": ["SELECT count(*) > 5 FROM result"]}
    guided = step("south", "SELECT * FROM sales WHERE region <> 'North'", ["sales"])
    guided["guidance"] = ["North was entered wrongly, drop it"]
    make([asking, checked, guided], ["yes"], ["accept", "--note", "Few regions"])

    status, run = again()
    gates = {gate["step"]: gate for gate in run["gates"]}
    assert (status, gates["rows"]["kind"], gates["south"]["kind"]) == (3, "clarify", "action")
    assert "North was entered wrongly" in gates["south"]["evidence"][1]
    assert [gate["kind"] for gate in again(JANUARY)[1]["gates"]] == ["failed_check"]


def test_repeats_that_were_dropped_are_asked_about_again(make, again):
    def doubled(start):
        rows = [f"R{n},{n}\n" for n in range(start, start + 40)]
        return "region,revenue\n" + "".join(rows + rows[:6])

    make([TOTALS], ["drop"], data=doubled(0))
    status, run = again(doubled(100))
    assert (status, run["gates"][0]["options"]) == (3, ["keep", "drop"])


def test_saved_recipes_belong_to_their_owner_and_list_their_runs(make, cli, analyst, tmp_path):
    first = make([TOTALS])
    assert cli("recipes", "save", first, "月报")[0] == 0
    assert cli("recipes", "add", "recipe.yaml", "月报")[0] == 2
    assert recipes.saved(analyst.who) == []
    with pytest.raises(Refused, match="no recipe named"):
        recipes.delete(analyst.who, "月报")
    assert "--input sales=FILE" in cli.json("run", "--recipe", "月报")[1]["error"]

    (tmp_path / "feb.csv").write_text(FEBRUARY)
    _, run = cli.json("run", "--recipe", "月报", "--input", "sales=feb.csv", "--yes")
    assert [row["run"] for row in cli.json("recipes", "runs", "月报")[1]] == [run["run"]]
    assert yaml.safe_load(cli("recipes", "show", "月报")[1])["steps"][0]["code"] == BY_REGION
    totals = cli.json("compare", first, run["run"])[1]["tables"][1]
    assert totals["cells"][1] == {"row": "South", "column": "revenue", "old": "40", "new": "95"}
    assert cli("recipes", "delete", "月报")[0] == 0
    assert cli.json("recipes")[1] == []


def test_a_lookup_gives_passages_rather_than_call_the_model(helped, script, tmp_path):
    (tmp_path / "rules.md").write_text("# Fees\n\nThe fee is 3% of each order.\n")
    rule = step("rule", "fee", ["rules"], "lookup", instruction="Find the fee")
    plan = helped.load([rule], inputs={"rules": "rules.md"}, report="{{ rule }}")
    helped.run = runs.start_plan(helped.who, plan.replace(recipe={}), runs.Options())
    helped.settle()
    assert (helped.answer("approve"), script.prompts) == ("done", [])
    assert "3% of each order" in helped.rows("rule")[0]["quote"]
    assert "gives whole passages" in helped.report.text
