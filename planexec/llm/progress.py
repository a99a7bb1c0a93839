"""A reply as it arrives: written by the network thread, watched by the caller's."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from planexec.errors import Stopped
from planexec.llm.faults import Failure
from planexec.llm.replies import without_reasoning

POLL_SECONDS = 0.05


@dataclass
class Progress:
    pieces: list[str] = field(default_factory=list)
    reasoning_bytes: int = 0
    reasoned: bool = False
    size: int = 0
    started: bool = False
    usage: tuple[int, int] | None = None
    finish_reason: str = ""
    failure: Failure | None = None
    _heard: float = field(default_factory=time.monotonic)
    _ended: threading.Event = field(default_factory=threading.Event)

    def add(self, text: str, reasoning: str) -> None:
        self.started = True
        if text or reasoning:
            self.pieces.append(text)
            self.size += len(text) + len(reasoning)
            self.reasoning_bytes += len(reasoning.encode(errors="replace"))
            self.reasoned |= bool(reasoning.strip())
            self._heard = time.monotonic()

    def end(self) -> None:
        self._ended.set()

    @property
    def text(self) -> str:
        return "".join(self.pieces).encode(errors="replace").decode()

    def watch(
        self,
        stop: threading.Event,
        timeout: float,
        longest: int,
        on_text: Callable[[str], None] | None,
    ) -> None:
        """Return when the reply ends, falls silent for `timeout`, or outgrows `longest`."""
        shown = ""
        while not self._ended.wait(POLL_SECONDS):
            if stop.is_set():
                raise Stopped
            if time.monotonic() - self._heard > timeout:
                self.failure = None if self.finish_reason else Failure("timeout")
                return
            if self.size > longest and not self.finish_reason:
                self.finish_reason = "length"
                return
            if on_text and (text := without_reasoning(self.text)) != shown:
                on_text(shown := text)
