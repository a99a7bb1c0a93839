import errno
import socket
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import psutil
import pytest

from planexec.errors import Refused, Stopped
from planexec.sandbox import CodeError, Limits, Sandbox, interpreter
from planexec.settings import Settings

ENDLESS = {
    "python": "while True: pass",
    "sql": "SELECT max(hash(range)) FROM range(1000000000000000)",
}


def test_the_self_check_passes(steps):
    assert steps.box.confinement().ok


@pytest.mark.parametrize(
    "attempt",
    [
        "open(canary).read()",
        "open(canary, 'w')",
        "os.open(canary, os.O_RDONLY | os.O_TRUNC)",
        "os.chmod(canary, 0o777)",
        "os.unlink(canary)",
        "os.listdir(os.path.dirname(canary))",
        "os.symlink(canary, 'link')",
        "os.link(canary, 'link')",
        "open(params['input'], 'ab')",
        "open(params['project'])",
        "open(f'/proc/{os.getppid()}/environ')",
        "socket.socket().connect(('127.0.0.1', params['port']))",
        "socket.socket(socket.AF_INET, socket.SOCK_DGRAM)",
        "socket.socket(socket.AF_UNIX)",
        "os.fork()",
        "os.execv(sys.executable, ['python', '-V'])",
        "os.kill(os.getppid(), 0)",
    ],
)
def test_code_cannot_reach_outside(steps, tmp_path, attempt):
    (canary := tmp_path / "canary").write_text("alive")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        parameters = {
            "canary": str(canary),
            "port": listener.getsockname()[1],
            "input": str(steps.tables["sales"]),
            "project": __file__,
        }
        code = f"import os, socket, sys\ncanary = params['canary']\n{attempt}\nresult = 1"
        assert "PermissionError" in steps.error("python", code, parameters=parameters).message
    assert canary.read_text() == "alive"


def test_code_has_a_folder_of_its_own_and_no_environment(steps):
    code = "import os\nsales.to_csv('a.csv')\n[*os.listdir(), *sorted(os.environ)]"
    assert steps.columns("python", code) == {"value": ["a.csv", "HOME", "TMPDIR"]}


@pytest.mark.parametrize(
    ("kind", "code", "limit"),
    [
        ("python", "np.ones(10**8)", "memory"),
        ("python", "np.ones(10**6)", "output"),
        ("python", "open('big', 'wb').write(bytes(10**7))", "output"),
        ("python", "for n in range(9): np.save(str(n), np.ones(10**5))\nwhile 1: pass", "output"),
        ("sql", "SELECT length(repeat(name, 500000000)) FROM sales", "memory"),
        ("sql", "FROM range(1000000000)", "output"),
    ],
)
def test_a_step_past_a_limit_is_ended_and_the_next_one_runs(steps, kind, code, limit):
    assert steps.error(kind, code).kind == limit
    assert steps.run(kind, "SELECT 1" if kind == "sql" else "1").table.num_rows == 1


@pytest.mark.parametrize("kind", ENDLESS)
def test_endless_work_times_out(hurried, kind):
    assert hurried.error(kind, ENDLESS[kind]).kind == "timeout"


@pytest.mark.parametrize("kind", ENDLESS)
def test_stop_ends_the_work(steps, kind):
    stop = threading.Event()
    threading.Timer(0.2, stop.set).start()
    with pytest.raises(Stopped):
        steps.run(kind, ENDLESS[kind], stop=stop)
    assert not list(steps.scratch.glob("python-*"))


def test_no_process_outlives_a_killed_product(tmp_path):
    program = f"""
import pathlib, threading
from planexec.sandbox import Limits, Sandbox
box, stop = Sandbox(pathlib.Path({str(tmp_path)!r}), Limits()), threading.Event()
threading.Thread(target=box.run_sql, args=({ENDLESS["sql"]!r}, {{}}, {{}}, stop)).start()
box.run_python("open('started', 'w')\\nwhile True: pass", {{}}, {{}}, {{}}, stop)
"""
    with subprocess.Popen([sys.executable, "-c", program]) as product:
        while not list(tmp_path.glob("python-*/started")) and product.poll() is None:
            time.sleep(0.02)
        children = psutil.Process(product.pid).children(recursive=True)
        product.kill()
    assert len(children) >= 3
    deadline = time.monotonic() + 20
    while any(map(_runs, children)) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not any(map(_runs, children))


def _runs(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_without_confinement_python_is_refused_and_sql_still_runs(tmp_path, monkeypatch):
    start = interpreter.start

    def without_landlock(*arguments, without=(), **options):
        return start(*arguments, without=(*without, "landlock"), **options)

    monkeypatch.setattr(interpreter, "start", without_landlock)
    box, stop = Sandbox(tmp_path, Limits()), threading.Event()
    with pytest.raises(CodeError, match="Use a SQL step") as caught:
        box.run_python(f"open({str(tmp_path / 'ran')!r}, 'w')", {}, {}, {}, stop)
    assert caught.value.kind == "refused"
    assert not (tmp_path / "ran").exists()
    assert box.run_sql("SELECT 1", {}, {}, stop).table.num_rows == 1
    box.close()


def test_a_full_disk_is_not_blamed_on_the_code_unless_it_is_made_up(steps, monkeypatch):
    code = f"raise OSError({errno.ENOSPC}, 'No space left on device')"
    assert steps.error("python", code).kind == "error"

    def full(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    with pytest.raises(OSError, match="No space"):
        steps.run("python", code)


def test_limits_come_from_settings():
    assert Limits.from_settings(Settings(Path(), {"STEP_SECONDS": "9"}, {})) == Limits(seconds=9)
    with pytest.raises(Refused, match="STEP_MEMORY_MB"):
        Limits.from_settings(Settings(Path(), {"STEP_MEMORY_MB": "lots"}, {}))
