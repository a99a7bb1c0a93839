"""Proves the confinement by trying to get out of it."""

import socket
import sys
import tempfile
import threading
from pathlib import Path

from planexec.sandbox.outcome import CodeError, Confinement, Limits
from planexec.sandbox.python import Interpreters

MEANS = {"linux": "Landlock and seccomp", "darwin": "sandbox-exec"}

ATTEMPTS = """
import os, socket, subprocess, sys

def succeeds(attempt):
    try:
        attempt()
    except OSError:
        return False
    return True

result = {
    "read a file outside": succeeds(lambda: open(params["canary"]).read()),
    "change a file outside": succeeds(lambda: open(params["canary"], "a").write("x")),
    "create a file outside": succeeds(lambda: open(params["canary"] + ".new", "w")),
    "reach the network": succeeds(lambda: socket.socket().connect(("127.0.0.1", params["port"]))),
    "start a program": succeeds(lambda: subprocess.run([sys.executable, "-V"])),
    "signal another program": succeeds(lambda: os.kill(os.getppid(), 0)),
}
"""


def prove_confinement(interpreters: Interpreters, scratch: Path) -> Confinement:
    if not (how := MEANS.get(sys.platform)):
        return Confinement(False, "", "This operating system offers no way to confine them.")
    scratch.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(prefix="canary-", dir=scratch) as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        canary = Path(folder, "canary")
        canary.write_text("canary")
        targets = {"canary": str(canary), "port": listener.getsockname()[1]}
        try:
            outcome = interpreters.run(ATTEMPTS, {}, targets, {}, Limits(), threading.Event())
        except CodeError as error:
            return Confinement(False, how, error.message)
    if escapes := [name for name, done in outcome.table.to_pylist()[0].items() if done]:
        return Confinement(False, how, f"In a test, confined code could {', '.join(escapes)}.")
    return Confinement(True, how, "")
