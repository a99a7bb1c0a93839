import json
import urllib.error
import urllib.request
from contextlib import closing

import pytest

from planexec import runs
from planexec.engine import server_worker
from planexec.store import Outage, jobs
from tests.harness import Analyst, Command, Server, until
from tests.servers.fleet import fleet, mishaps
from tests.servers.postgres import free_port


@pytest.fixture
def team(tmp_path, postgres):
    with fleet(tmp_path, postgres) as made:
        yield made


@pytest.fixture
def elsewhere(team):
    """Another machine's workspace, in this process."""
    variables = team.variables | {"PLANEXEC_HOME": str(team.folder / "elsewhere")}
    with closing(Analyst(team.folder, variables)) as made:
        yield made


def health(port):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        answer = direct.open(f"http://127.0.0.1:{port}/health", timeout=30)
    except urllib.error.HTTPError as error:
        answer = error
    with answer:
        return answer.status, json.load(answer)


def held_at_the_model(team):
    team.model.open.clear()
    (team.analyst.run,) = team.submit(1)
    # The model is asked for a draft even before the plan is approved.
    team.wait(lambda: team.analyst.view.progress.approved and team.model.asking, approving=True)
    return team.analyst.run


def test_a_kill_a_freeze_and_a_database_crash_lose_nothing_and_record_nothing_twice(
    tmp_path, postgres
):
    with fleet(tmp_path, postgres, WORKER_TIMEOUT="5") as team:
        faults, struck = mishaps(team, count=9, limit=1)
    assert faults == []
    assert all(struck.values())


def test_a_worker_and_the_web_app_tell_their_health_and_hand_their_runs_on_at_sigterm(team):
    team.hire(["first"], 1, "--health", port := free_port())
    run_id = held_at_the_model(team)
    expected = {"ok": True, "database": True, "files": True, "runs_due": 1, "runs_here": 1}
    assert health(port) == (200, expected | {"workers": 1})
    (first := team.workers["first"]).terminate()
    assert first.wait(60) == 0
    assert set(team.sql("SELECT status FROM procrastinate_jobs")) == {("todo",)}
    assert ("Run let go", run_id) in [(e["message"], e.get("run")) for e in team.log("first")]

    with Server(Command(team.folder, team.variables)) as web:
        until(lambda: "scripted" in team.model.asking)
        assert health(web.port)[0] == 200
        (team.folder / "shared").rename(away := team.folder / "unmounted")
        status, found = health(web.port)
        assert (status, found["database"], found["files"]) == (503, True, False)
        away.rename(team.folder / "shared")
        web.process.terminate()
        web.process.wait(60)
    assert set(team.sql("SELECT status FROM procrastinate_jobs")) == {("todo",)}
    assert not team.sql("SELECT id FROM procrastinate_workers")
    assert "Traceback" not in web.log.read_text()

    team.model.open.set()
    assert team.analyst.settle() == "done"
    assert team.faults(run_id) == []


def test_a_cancel_reaches_a_run_on_another_machine_in_the_middle_of_a_model_call(
    team, elsewhere, monkeypatch
):
    monkeypatch.setattr(server_worker, "UNRUNG_SECONDS", 600)
    elsewhere.serve()
    held_at_the_model(team)
    runs.cancel(team.analyst.who, team.analyst.run)
    team.wait(lambda: team.count("cancelled"))
    assert team.model.asking


def test_a_command_leaves_its_run_to_a_worker_and_takes_no_other_without_one(team, elsewhere):
    other, team.analyst.run = team.submit(2)
    assert team.analyst.settle() == "waiting"
    assert runs.view(team.analyst.who, other).status == "running"

    elsewhere.variables["LLM_MODEL"] = "the worker's"
    elsewhere.restart()
    elsewhere.serve()
    team.wait(elsewhere.who.workspace.worker.colleagues)
    assert team.analyst.answer("approve") == "done"
    assert {event.actor for event in team.analyst.events("model_call")} == {"the worker's"}


def test_a_worker_frozen_in_the_middle_of_a_write_loses_its_locks_and_its_say(team, elsewhere):
    (run_id,) = team.submit(1)
    ((job,),) = team.sql("UPDATE procrastinate_jobs SET status = 'doing' RETURNING id")
    frozen = team.analyst.who.store.under(jobs.Claim(job, 0))
    with pytest.raises(Outage), frozen.write(run_id) as ledger:
        ledger.record("late")
        ledger.session.flush()
        elsewhere.serve()
        team.wait(lambda: team.count("waiting"))
    with pytest.raises(Outage, match="taken over"), frozen.write(run_id):
        pass
    config = {"configurable": {"thread_id": run_id, "checkpoint_ns": "", "checkpoint_id": "1"}}
    with pytest.raises(Outage, match="taken over"):
        elsewhere.who.workspace.worker.services(frozen).saver.put_writes(config, [("a", 1)], "t")
    assert not team.sql("SELECT 1 FROM events WHERE kind = 'late'")


def test_a_run_that_keeps_ending_its_workers_fails_and_can_be_resumed(team):
    (team.analyst.run,) = team.submit(1)
    team.sql(f"UPDATE procrastinate_jobs SET attempts = {server_worker.MOST_ATTEMPTS}")
    assert team.analyst.settle() == "failed"
    assert "interrupted" in team.analyst.view.error
    assert team.analyst.do(runs.resume) == "waiting"


def test_a_run_says_so_while_no_worker_is_alive(team, elsewhere, monkeypatch):
    monkeypatch.setattr(server_worker, "UNATTENDED_SECONDS", 0)
    team.model.open.clear()
    (team.analyst.run,) = team.submit(1)
    assert "No worker is running" in team.analyst.view.error
    elsewhere.serve()
    team.wait(lambda: team.analyst.view.progress.approved, approving=True)
    assert team.analyst.view.status == "running" and not team.analyst.view.error
