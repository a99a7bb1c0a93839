"""The model that the app runs itself: one download and one child process at a time."""

import json
import os
import re
import secrets
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from planexec.errors import Refused, Stopped
from planexec.llm.calls import ModelError
from planexec.settings import Settings

CONTEXT_TOKENS = 16_384
_PASSED_ON = re.compile(
    r"PATH|HOME|SYSTEMROOT|TE?MP(DIR)?|LANG|PYTHONPATH|(LC|LD|DYLD|CUDA|GGML|HIP|VK)_\w+"
)
_NOT_INSTALLED = "The local model needs xllamacpp. Run `pip install xllamacpp`, then try again."

Report = Callable[[int, int], None]
Fetch = Callable[[Report, threading.Event], None]


@dataclass(frozen=True)
class LocalStatus:
    state: Literal["off", "downloading", "starting", "ready", "failed"] = "off"
    model: str = ""
    done: int = 0
    total: int = 0
    problem: str = ""

    @property
    def busy(self) -> bool:
        return self.state in ("downloading", "starting")


class _Server:
    def __init__(self, path: Path, context: int) -> None:
        self.path, self.context = path, context
        self.status = LocalStatus("starting", path.stem)
        self.address, self.key = "", secrets.token_urlsafe(32)
        self.on_ready: Callable[[], None] | None = None
        self._stop = threading.Event()
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, fetch: Fetch | None) -> None:
        try:
            if find_spec("xllamacpp") is None:
                raise Refused(_NOT_INSTALLED)
            if fetch:
                fetch(self._report, self._stop)
            self.status = LocalStatus("starting", self.path.stem)
            self._serve()
        except Stopped:
            pass
        except (Refused, OSError) as error:
            self.status = LocalStatus("failed", self.path.stem, problem=str(error))
        finally:
            if self.status.state != "failed":
                self.status = LocalStatus()

    def end(self) -> None:
        self._stop.set()
        if self._process:
            self._process.kill()
            self._process.wait()

    def _report(self, done: int, total: int) -> None:
        self.status = replace(self.status, done=done, total=total)

    def _serve(self) -> None:
        with _lock:
            if self._stop.is_set():
                raise Stopped
            process = self._process = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("serve.py"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={name: text for name, text in os.environ.items() if _PASSED_ON.fullmatch(name)},
                start_new_session=True,
            )
        assert process.stdin and process.stdout
        last: deque[str] = deque(maxlen=3)
        with suppress(BrokenPipeError), process:
            # The key goes through the pipe, since other users can read a command line.
            order = {"path": str(self.path), "key": self.key, "context": self.context}
            process.stdin.write(json.dumps(order).encode() + b"\n")
            process.stdin.flush()
            for raw in process.stdout:
                line = raw.decode(errors="replace").strip()
                if not self.address and line.startswith("ready http://127.0.0.1:"):
                    self._announce(line.removeprefix("ready "))
                elif line and not self.address:
                    last.append(line)
        if self._stop.is_set():
            raise Stopped
        if self.address:
            raise Refused("The local model stopped. Close other programs to free memory; retry.")
        raise Refused(
            f"{self.path.name} could not be loaded. Check that it is a whole GGUF chat model "
            f"and that it fits in memory. The loader said: {' '.join(last)[-300:]}"
        )

    def _announce(self, address: str) -> None:
        self.address = f"{address}/v1"
        with _lock:
            if self.on_ready and not self._stop.is_set():
                self.on_ready()
            self.status = LocalStatus("ready", self.path.stem)


_lock = threading.RLock()
_current: _Server | None = None


def context_tokens(settings: Settings) -> int:
    return int(settings.number("LLM_LOCAL_CONTEXT", CONTEXT_TOKENS, least=512))


def status() -> LocalStatus:
    server = _current
    return server.status if server else LocalStatus()


def start(
    path: Path, context: int, fetch: Fetch | None = None, on_ready: Callable[[], None] | None = None
) -> _Server:
    """Return at once. Asking again for the model that is on its way changes nothing."""
    global _current
    with _lock:
        server = _current
        if server is None or server.path != path or server.status.state in ("off", "failed"):
            stop()
            server = _current = _Server(path, context)
            if fetch:
                server.status = replace(server.status, state="downloading")
            threading.Thread(target=server.run, args=(fetch,), daemon=True).start()
        if on_ready and server.status.state == "ready":
            on_ready()
        server.on_ready = on_ready or server.on_ready
        return server


def stop() -> None:
    global _current
    with _lock:
        if _current:
            _current.end()
        _current = None


def reach(path: Path, context: int, stop: threading.Event) -> tuple[str, str]:
    """The model's address and key, after starting it if need be."""
    with _lock:
        if _current and _current.path != path and _current.status.busy:
            raise ModelError("unavailable", "The local model is being changed. Retry when done.")
        server = start(path, context)
    while server.status.busy:
        if stop.wait(0.05):
            raise Stopped
    if server.status.state != "ready":
        problem = server.status.problem or "The local model was stopped. Try again to start it."
        raise ModelError("unavailable", problem)
    return server.address, server.key
