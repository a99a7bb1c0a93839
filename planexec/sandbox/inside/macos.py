"""Starts a step under `sandbox-exec`, in a fresh interpreter. Not tested on a Mac."""

import json
import os
import resource
import sys
import threading
import time
from pathlib import Path
from typing import NoReturn

from . import step, watch
from .readable import readable, require_hidden

SANDBOX_EXEC = "/usr/bin/sandbox-exec"
RULES = """(version 1) (deny default)
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "kern.os")
    (sysctl-name "kern.version" "kern.hostname" "kern.usrstack64"))
(allow file-read-metadata) (allow signal (target self)) (allow file-read* (literal "/"))
(allow file-read* file-write-data (literal "/dev/null"))
(allow file-read* file-write* (subpath (param "FOLDER")))
(deny file-write-create (vnode-type SYMLINK DIRECTORY))
"""


def prepare() -> None:
    readable()


def enter(job: step.Job, parent: int) -> NoReturn:
    # Paths are passed as parameters, so that no file name can add a rule.
    python = [Path(sys.base_prefix).resolve(), Path(sys.executable).resolve()]
    paths = [*python, *readable(), Path(__file__).parent, Path(sys.prefix, "pyvenv.cfg")]
    paths += job["tables"].values()
    rules = RULES + '(allow process-exec (subpath (param "P0")) (literal (param "P1")))'
    command = [SANDBOX_EXEC, "-D", f"FOLDER={job['folder']}"]
    for number, path in enumerate(paths):
        rules += f'(allow file-read* file-map-executable (subpath (param "P{number}")))'
        command += ["-D", f"P{number}={path}"]
    Path(job["folder"], "job.json").write_text(json.dumps(job))
    program = (
        f"import sys, types; sys.path[:] = {sys.path!a};"
        "sys.modules['inside'] = inside = types.ModuleType('inside');"
        f"inside.__path__ = [{str(Path(__file__).parent)!a}];"
        f"from inside.macos import resume; resume({parent})"
    )
    try:
        require_hidden(job["private"])
        os.chdir(job["folder"])
        os.set_inheritable(step.CHANNEL, True)
        os.execv(SANDBOX_EXEC, [*command, "-p", rules, sys.executable, "-s", "-P", "-c", program])
    except OSError as error:
        step.reply({"unconfined": f"They could not be confined: {error}"})


def resume(parent: int) -> NoReturn:
    def limit(job: step.Job) -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (job["output"], job["output"]))
        threading.Thread(target=_guard, args=(_peak() + job["memory"], parent), daemon=True).start()

    watch.install()
    step.main(json.loads(Path("job.json").read_text()), limit)


def _guard(most_bytes: int, parent: int) -> None:
    # macOS has no limit on memory, and no signal for the death of a parent.
    while os.getppid() == parent and _peak() <= most_bytes:
        time.sleep(0.05)
    step.reply({"limit": "memory"})


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
