import json

import pytest

from planexec import runs
from tests.harness import Analyst, Command, environment, step, until, write_plan

TOOLS = '''
import json, pathlib, time
from planexec.sources.tool import Identity, read_only

HERE = pathlib.Path(__file__).parent

def pay(to: str, amount: float, who: Identity, memo: str = "none") -> str:
    """Send money."""
    with (HERE / "paid.jsonl").open("a") as file:
        print(json.dumps([to, amount, memo, who.user]), file=file)
    while (HERE / "hang").exists():
        time.sleep(0.05)
    return "sent"

@read_only
def rate(currency: str) -> float:
    """An exchange rate."""
    return len(currency) / 2
'''
BEST = step(
    "best", "SELECT region || ', amount: 9' AS region, 100 AS net FROM sales LIMIT 1", ["sales"]
)
PAY = 'tool: pay\narguments: {to: "{{ best.region }}", amount: "{{ best.net }}"}'


@pytest.fixture
def tooled(tmp_path, model):
    (tmp_path / "own_tools.py").write_text(TOOLS)
    tools = {"PLANEXEC_TOOLS": str(tmp_path / "own_tools.py")}
    made = Analyst(tmp_path, environment(tmp_path / "home", model.url, **tools))
    yield made
    (tmp_path / "hang").unlink(missing_ok=True)
    made.close()


def paid(folder):
    path = folder / "paid.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def test_a_change_waits_for_approval_of_its_exact_arguments_each_time(tooled):
    assert (
        tooled.execute([BEST, step("send", PAY, ["best"], "tool")], report="{{ send }}")
        == "waiting"
    )
    shown = tooled.gate("action").question.code
    assert "memo: none" in shown and "amount: 100" in shown and not paid(tooled.folder)
    assert tooled.answer("approve") == "done"
    assert paid(tooled.folder) == [["North, amount: 9", 100, "none", "analyst"]]
    assert tooled.do(runs.run_again, "send") == "waiting"
    assert "already made a call" in " ".join(tooled.gate("action").question.evidence)
    assert len(paid(tooled.folder)) == 1


def test_a_read_only_call_that_is_in_the_plan_just_runs(tooled):
    call = step("fx", "tool: rate\narguments: {currency: NO}", [], "tool")
    assert tooled.execute([call], report="{{ fx }}") == "done"
    assert tooled.value("fx") == 1


def test_a_model_cannot_say_who_is_calling(tooled, script):
    arguments = {"to": "Ops", "amount": 5}
    forged = arguments | {"who": {"user": "director", "run": "x", "step": "y"}}
    script.replies["code"] = [
        json.dumps({"tool": "pay", "arguments": a}) for a in (forged, arguments)
    ]
    tooled.execute([step("send", "", [], "tool", instruction="Pay Ops 5")], report="{{ send }}")
    assert "director" not in tooled.gate("action").question.code
    assert tooled.answer("approve") == "done"
    assert paid(tooled.folder) == [["Ops", 5, "none", "analyst"]]


def test_a_call_cut_off_by_a_crash_is_not_repeated_without_asking(tooled):
    folder, command = tooled.folder, Command(tooled.folder, tooled.variables)
    plan = write_plan(folder, [BEST, step("send", PAY, ["best"], "tool")], report="{{ send }}")
    status, shown = command.json("run", "--plan", plan, "--yes")
    assert status == 3
    (folder / "hang").touch()
    process = command.start("answer", shown["run"], shown["gates"][0]["id"], "approve")
    until(lambda: paid(folder))
    process.kill()
    process.wait()
    (folder / "hang").unlink()
    tooled.run = shown["run"]
    assert tooled.settle() == "waiting"
    assert "may have taken effect" in " ".join(tooled.gate("action").question.evidence)
    assert len(paid(folder)) == 1
