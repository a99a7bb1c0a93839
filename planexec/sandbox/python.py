"""Runs one Python step in a confined child. Nothing that the child sends is trusted."""

import json
import re
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa

from planexec.errors import Stopped
from planexec.sandbox.launcher import Child, Launcher
from planexec.sandbox.outcome import (
    MB,
    POLL_SECONDS,
    Asked,
    CodeError,
    Limits,
    Outcome,
    Parameters,
    Tables,
)
from planexec.sandbox.plain import plain_table
from planexec.sandbox.python_errors import check_syntax, explain

# Importing these takes seconds, so steps that name one get a warm process of their own.
SCIENCE = ("scipy.stats", "statsmodels.api", "sklearn.linear_model", "sklearn.model_selection")
USES_SCIENCE = re.compile("scipy|statsmodels|sklearn|spearman|kendall")
MOST_FILES = 1000
STALE_SECONDS = 7 * 86_400


class Interpreters:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._ordinary = Launcher()
        self._science = Launcher(SCIENCE)
        self._closings = 0

    def warm(self) -> None:
        # A product that was killed leaves its steps' folders. Newer ones may be another's.
        for folder in self._scratch.glob("python-*"):
            with suppress(OSError):
                if time.time() - folder.stat().st_mtime > STALE_SECONDS:
                    shutil.rmtree(folder)
        if sys.platform in ("linux", "darwin"):
            self._ordinary.start()

    def close(self) -> None:
        self._closings += 1
        self._ordinary.close()
        self._science.close()

    def run(
        self,
        code: str,
        tables: Tables,
        parameters: Parameters,
        answers: Mapping[str, str],
        limits: Limits,
        stop: threading.Event,
    ) -> Outcome:
        check_syntax(code)
        self._scratch.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="python-", dir=self._scratch))
        job = {
            "code": code,
            "tables": {name: str(path.resolve()) for name, path in tables.items()},
            "parameters": dict(parameters),
            "dates": [name for name, value in parameters.items() if isinstance(value, date)],
            "answers": dict(answers),
            "folder": str(folder),
            "private": str(Path(".env").resolve()),
            "memory": limits.memory_mb * MB,
            "output": limits.output_mb * MB,
        }
        closings = self._closings
        launcher = self._science if USES_SCIENCE.search(code) else self._ordinary
        try:
            with closing(launcher.launch()) as child:
                try:
                    reply = _exchange(child, job, folder, limits, stop)
                except (CodeError, Stopped):
                    child.end()
                    raise
                if closings != self._closings:
                    raise Stopped
                if not reply:
                    raise _crash(child.end(), limits)
                return _read_reply(reply, code, folder, limits)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _exchange(
    child: Child, job: dict[str, Any], folder: Path, limits: Limits, stop: threading.Event
) -> bytearray:
    """Send the job; receive until the child hangs up."""
    unsent = json.dumps(job, default=str).encode() + b"\n"
    reply = bytearray()
    child.channel.settimeout(POLL_SECONDS)
    started = time.monotonic()
    while True:
        limits.enforce(started, stop)
        try:
            if unsent:
                unsent = unsent[child.channel.send(unsent) :]
            elif part := child.channel.recv(MB):
                reply += part
            else:
                return reply
        except ConnectionError:
            return reply
        except TimeoutError:
            if _overfull(folder, job["output"]):
                raise limits.passed("output") from None
        if len(reply) > job["output"]:
            raise limits.passed("output")


def _overfull(folder: Path, most: int) -> bool:
    with suppress(FileNotFoundError):
        sizes = [path.lstat().st_size for path in folder.iterdir()]
        return len(sizes) > MOST_FILES or sum(sizes) > most
    return False


def _crash(exit_code: int | None, limits: Limits) -> CodeError:
    if exit_code == -signal.SIGKILL:
        return limits.passed("memory")
    return CodeError.plain(
        "error", "Python ended without a result. It may have crashed or run out of memory."
    )


def _read_reply(reply: bytearray, code: str, folder: Path, limits: Limits) -> Outcome:
    """A reply is one line of JSON and then, if there is a result, an Arrow stream."""
    try:
        end = reply.index(b"\n", 0, MB)
        match json.loads(reply[:end]):
            case {"printed": str(printed), "trace": dict(trace)}:
                table = pa.ipc.open_stream(memoryview(reply)[end + 1 :]).read_all()
                table.validate(full=True)
                return Outcome(plain_table(table), printed, trace)
            case {"question": str(question), "options": list(options)}:
                raise Asked(question, [str(option) for option in options])
            case {"unconfined": str(reason)}:
                raise CodeError("refused", reason, "The step could not be confined.")
            case {"limit": "memory" | "output" as kind}:
                raise limits.passed(kind)
            case {"failure": dict(failure)}:
                error = explain(failure, code)
            case _:
                raise ValueError
    except (ValueError, TypeError, KeyError, OSError, RecursionError, pa.ArrowException):
        raise CodeError.plain("error", "The step's result could not be read.") from None
    if failure.get("disk_full"):
        # Code can raise any error it likes, so see whether the disk really is full.
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(bytes(MB))
    raise error
