"""A reply as it arrives: written by the network thread, watched by the caller's."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from planexec.errors import Stopped
from planexec.llm.faults import Failure
from planexec.llm.replies import has_reasoning, without_reasoning

POLL_SECONDS = 0.05
# Twice what ordinary text needs, so that only a ramble is ended from this side.
MOST_CHARACTERS_PER_TOKEN = 8


@dataclass
class Progress:
    pieces: list[str] = field(default_factory=list)
    reasoning_bytes: int = 0
    reasoned: bool = False
    overran: bool = False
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
            self.reasoning_bytes += len(reasoning.encode(errors="replace"))
            self.reasoned |= bool(reasoning.strip())
            self._heard = time.monotonic()

    def end(self) -> None:
        self._ended.set()

    @property
    def text(self) -> str:
        return "".join(self.pieces).encode(errors="replace").decode()

    @property
    def cut_off(self) -> bool:
        return self.overran or self.finish_reason in ("length", "model_context_window_exceeded")

    def watch(
        self,
        stop: threading.Event,
        timeout: float,
        answer_tokens: int,
        all_tokens: int,
        on_text: Callable[[str], None] | None,
    ) -> None:
        """Return when the reply ends, falls silent for `timeout`, or outgrows its limits."""
        shown = ""
        while not self._ended.wait(POLL_SECONDS):
            if stop.is_set():
                raise Stopped
            if time.monotonic() - self._heard > timeout:
                self.failure = None if self.finish_reason else Failure("timeout")
                return
            whole = self.text
            text = without_reasoning(whole)
            # Until a model shows where its reasoning ends, all of its text may be reasoning.
            reasoned = self.reasoned or has_reasoning(whole)
            per_token = max(
                len(text) / (answer_tokens if reasoned else all_tokens),
                (len(whole) + self.reasoning_bytes) / all_tokens,
            )
            if per_token > MOST_CHARACTERS_PER_TOKEN and not self.finish_reason:
                self.overran = True
                return
            if on_text and text != shown:
                on_text(shown := text)
