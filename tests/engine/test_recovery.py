import resource
import sqlite3
from contextlib import closing, contextmanager

import psutil
import pytest

from planexec import runs
from planexec.engine import driver
from planexec.errors import StorageError
from planexec.store import database
from tests.harness import Server, alive, step, until, write_plan

TOTAL = step("total", "SELECT sum(net_sales) AS v FROM sales", ["sales"])


@contextmanager
def files_limited_to(size):
    """Writing past the limit fails as it does on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


def test_a_full_disk_stops_the_run_with_a_clear_error_and_it_resumes(analyst):
    analyst.execute([TOTAL])
    big = step("big", "SELECT md5(range::TEXT) AS t FROM range(250000)")
    analyst.edit(analyst.load([TOTAL, big]), wait=False)
    with files_limited_to(4_000_000):
        assert analyst.settle() == "failed"
    assert "Free some disk space" in analyst.view.error
    assert not list(analyst.who.store.home.rglob("*.partial"))
    assert analyst.do(runs.resume) == "done"
    assert analyst.executions == {"total": 1, "big": 2}
    attempts = runs.step_detail(analyst.who, analyst.view.progress, "big").attempts
    assert all(attempt.ended_at for attempt, _ in attempts)


def test_a_locked_database_stops_the_run_with_a_clear_error_and_it_resumes(analyst, monkeypatch):
    for module in (database, driver):
        monkeypatch.setattr(module, "BUSY_SECONDS", 0.1)
    analyst.restart()
    analyst.start([TOTAL])
    home = analyst.who.store.home
    with locked(home / "planexec.db"), pytest.raises(StorageError, match="locked"):
        analyst.answer("approve")
    analyst.answer("approve", wait=False)
    with locked(home / "planexec.db"), pytest.raises(StorageError, match="locked"):
        analyst.settle()
    with locked(home / "checkpoints.db"):
        assert analyst.settle() == "failed"
    assert "locked" in analyst.view.error
    assert (analyst.do(runs.resume), analyst.executions) == ("done", {"total": 1})


def test_lost_checkpoints_lose_no_work_and_double_no_gate(analyst):
    analyst.start([TOTAL, TOTAL | {"id": "seen", "review": "results"}])
    for action in ("approve", "approve"):
        analyst.close()
        (analyst.who.store.home / "checkpoints.db").unlink()
        analyst.restart()
        analyst.do(runs.resume)
        status = analyst.answer(action)
    assert (status, analyst.executions) == ("done", {"total": 1, "seen": 1})


def test_after_a_kill_no_process_is_left_and_the_server_carries_on_beside_the_command_line(
    analyst, planexec, tmp_path
):
    slow = step("slow", "import time\ntime.sleep(600)\nresult = len(total)", ["total"], "python")
    command = planexec.start("run", "--plan", write_plan(tmp_path, [TOTAL, slow]), "--yes")
    try:
        analyst.run = until(lambda: runs.history(analyst.who))[0].id
        until(lambda: analyst.executions.get("slow"))
        started = psutil.Process(command.pid).children
        # The warm interpreter, the step that it forked, and a database.
        children = until(lambda: len(found := started(recursive=True)) >= 3 and found)
    finally:
        command.kill()
        command.communicate()
    until(lambda: not alive(children))

    with Server(planexec) as server:
        until(lambda: analyst.executions["slow"] == 2)
        quick = step("slow", "SELECT v * 2 AS v FROM total", ["total"])
        status, run = planexec.json(
            "edit", analyst.run, "--plan", write_plan(tmp_path, [TOTAL, quick])
        )
        children = psutil.Process(server.process.pid).children(recursive=True)
    assert (status, run["steps"][1]["rows"]) == (0, [{"v": 480}])
    assert analyst.executions == {"total": 1, "slow": 3}
    until(lambda: not alive(children))
