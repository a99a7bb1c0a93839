import socket

import pytest

from planexec.settings import Settings
from tests.harness import SALES, drafted, environment, sql, step, write_plan
from tests.model_server import ModelServer, Reply

TOTAL = step("total", "SELECT sum(net_sales) AS v, DATE '2026-01-02' AS day FROM sales", ["sales"])
PLAN = {"steps": [drafted("total", "Add up")]}


def test_a_plan_file_is_approved_run_edited_shown_and_listed(cli, tmp_path):
    status, run = cli.json("run", "--plan", write_plan(tmp_path, [TOTAL], report="{{ total.v }}"))
    (gate,) = run["gates"]
    assert (status, run["status"], gate["kind"], gate["step"]) == (3, "waiting", "plan", None)
    assert (run["steps"][0]["status"], run["steps"][0]["executions"]) == ("pending", 0)

    status, run = cli.json("answer", run["run"], gate["id"], "approve")
    assert (status, run["status"], run["gates"], run["unverified"]) == (0, "done", [], [])
    assert run["steps"][0]["rows"] == [{"v": 240, "day": "2026-01-02"}]
    assert (run["report"], run["usage"]["calls"], run["usage"]["tokens"]) == ("240", 0, 0)
    status, _, error = cli("answer", run["run"], gate["id"], "approve")
    assert status == 2 and "already answered" in error

    (tmp_path / "new.yaml").write_text(cli("show", run["run"], "--plan")[1].replace("net", "gross"))
    status, out, error = cli("edit", run["run"], "--plan", "new.yaml")
    assert status == 0 and "+ SELECT sum(gross_sales)" in error and "Will run" in error
    assert out.split()[-2:] == ["240", "385"]
    assert cli("edit", run["run"], "--plan", "plan.yaml", "--from-revision", 1)[0] == 2
    assert cli.json("undo", run["run"])[1]["steps"][0]["executions"] == 2
    assert cli.json("resume", run["run"])[1]["report"] == "240"
    assert cli.json("show", run["run"], "--record")[1]["broken_at"] is None

    second = cli.json("run", "--plan", "plan.yaml")[1]
    assert cli("answer", second["run"], second["gates"][0]["id"], "reject")[0] == 1
    listed = [(row["run"], row["status"]) for row in cli.json("list")[1]]
    assert listed == [(second["run"], "cancelled"), (run["run"], "done")]


def test_yes_approves_plans_and_nothing_else(cli, tmp_path):
    steps = [
        TOTAL | {"id": "checked", "checks": ["SELECT false"]},
        TOTAL | {"id": "code", "review": "code"},
        TOTAL | {"id": "seen", "review": "results"},
        step("asked", "SELECT count(*) * $times FROM sales", ["sales"]),
        step("many", "SELECT net_sales FROM sales, range(30)", ["sales"], review="results"),
    ]
    plan = write_plan(tmp_path, steps, parameters={"times": {"options": [1, 2]}})
    status, run = cli.json("run", "--plan", plan, "--yes")
    kinds = {gate["kind"] for gate in run["gates"]}
    assert (status, kinds) == (3, {"failed_check", "action", "result", "clarify"})
    assert len(run["steps"][-1]["rows"]) == 100
    assert cli.json("resume", run["run"], "--yes")[1]["gates"] == run["gates"]
    assert all(gate["id"] in cli("show", run["run"])[1] for gate in run["gates"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run"], "Give a task"),
        (["run", "  "], "task is empty"),
        (["run", "Sum it"], "no model is connected"),
        (["run", "Sum it", "-f", "gone.csv"], "gone.csv cannot be opened"),
        (["run", "Sum it", "-f", "."], "not a file"),
        (["run", "Sum it", "-f", "junk.xlsx"], "junk.xlsx"),
        (["run", "--plan", "sales.csv"], "YAML mapping"),
        (["run", "--plan", "plan.yaml", "--input", "sales"], "NAME=VALUE"),
        (["run", "--plan", "plan.yaml", "--input", "other=sales.csv"], "no input named"),
        (["run", "--plan", "plan.yaml", "--input", "sales=gone.csv"], "no file"),
        (["run", "--plan", "plan.yaml", "--budget", "tokens=nan"], "A budget is"),
        (["run", "--plan", "plan.yaml", "--budget", "tokens=many"], "not a valid"),
        (["show", "nothing"], "no run 'nothing'"),
        (["resume", "\udcff"], "not readable text"),
        (["answer", "nothing"], "Missing argument"),
    ],
    ids=ascii,
)
def test_bad_input_is_refused_with_its_cause_and_starts_nothing(cli, tmp_path, arguments, cause):
    write_plan(tmp_path, [TOTAL])
    (tmp_path / "junk.xlsx").write_bytes(b"PK\x03\x04\0\0junk")
    status, said = cli.json(*arguments)
    assert status == 2 and cause in said["error"]
    assert cli.json("list") == (0, [])


def test_a_wrong_key_is_named_the_task_is_kept_and_no_file_holds_the_key(
    cli, tmp_path, script, model
):
    key, home = "sk-canary-0123456789", tmp_path / "home"
    Settings(home, {}, {}).save(
        {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": key, "LLM_MODEL": "scripted"}
    )
    (tmp_path / "sales.csv").write_text(SALES)
    script.replies["plan"] = Reply(f"Incorrect API key provided: {key}", status=401)
    status, out, error = cli("run", "Total sales", "-f", "sales.csv", "--yes")
    assert status == 3 and "key" in out and key not in out + error

    script.replies |= {"plan": PLAN, "code": sql(TOTAL["code"])}
    status, run = cli.json("resume", cli.json("list")[1][0]["run"], "--yes")
    assert (status, run["goal"]) == (0, "Total sales") and run["usage"]["tokens"]
    files = (path for path in home.rglob("*") if path.is_file())
    assert [path.name for path in files if key.encode() in path.read_bytes()] == ["settings.env"]


def test_the_list_of_runs_replaces_an_earlier_list_but_no_other_file(cli, tmp_path):
    (tmp_path / "sales.csv").write_text("region,net\nNorth,1\n")
    assert [cli("list", "--to", name)[0] for name in ("a.csv", "a.csv", "sales.csv")] == [0, 0, 2]
    assert (tmp_path / "sales.csv").read_text() == "region,net\nNorth,1\n"


def test_an_unreachable_model_is_named(cli, tmp_path):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        cli.set(environment(tmp_path / "home", f"http://{address}/v1"))
        status, run = cli.json("run", "Say hello")
    (gate,) = run["gates"]
    assert (status, gate["kind"]) == (3, "error") and "127.0.0.1" in gate["evidence"][0]


def test_the_environment_outranks_dot_env_which_outranks_the_settings_page(cli, tmp_path):
    Settings.load().save({"PLANEXEC_A": "saved", "PLANEXEC_B": "saved", "PLANEXEC_C": "saved"})
    (tmp_path / ".env").write_text("PLANEXEC_A=file\nPLANEXEC_B=file\n")
    cli.set({"PLANEXEC_A": "environment"})
    found = [Settings.load().get(f"PLANEXEC_{letter}") for letter in "ABC"]
    assert found == ["environment", "file", "saved"]


@pytest.mark.parametrize("place", [".env", "home/settings.env"])
def test_a_key_is_never_sent_to_an_address_that_was_set_elsewhere(cli, tmp_path, script, place):
    script.replies["plan"] = {"steps": [drafted("view", "Say hello", [], "think")]}
    with ModelServer(script) as own, ModelServer(script) as other:
        (tmp_path / "home").mkdir()
        pair = f"OPENAI_BASE_URL={own.url}\nOPENAI_API_KEY=sk-own\nLLM_MODEL=scripted\n"
        (tmp_path / place).write_text(pair)
        cli("run", "Hello")
        cli.set({"OPENAI_BASE_URL": other.url, "LLM_MODEL": "scripted"})
        cli("run", "Hello")
    assert "sk-own" in str(own.headers)
    assert other.headers and "sk-own" not in str(other.headers)
