"""What every client in the process shares about an address: turns, pauses and quirks."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from planexec.errors import Stopped
from planexec.llm.quirks import Quirks

QUEUE_POLL_SECONDS = 0.25
"""How soon a queued call learns that it is no longer wanted. Hundreds may be queued."""


class Traffic:
    def __init__(self) -> None:
        self.quirks: dict[str, Quirks] = {}
        """By model."""
        self.down_until: dict[str, float] = {}
        self._changed = threading.Condition()
        self._waiting: list[tuple[float, int]] = []
        self._active = 0
        self._paused_until: dict[str, float] = {}

    def pause(self, model: str, seconds: float) -> None:
        """Hold back every request for the model, as its provider asked."""
        with self._changed:
            until = time.monotonic() + seconds
            self._paused_until[model] = max(until, self._paused_until.get(model, 0))

    @contextmanager
    def turn(
        self, model: str, most: int, stop: threading.Event, slack: float = 0
    ) -> Iterator[None]:
        """Wait until fewer than `most` requests are out.

        First come, first served, except that this one lets by any that come within `slack` seconds.
        """
        ticket = time.monotonic() + slack, id(threading.current_thread())
        with self._changed:
            self._waiting.append(ticket)
            try:
                while not stop.is_set():
                    if min(self._waiting) == ticket and self._active < most:
                        break
                    self._changed.wait(QUEUE_POLL_SECONDS)
                else:
                    raise Stopped
                self._active += 1
            finally:
                self._waiting.remove(ticket)
                self._changed.notify_all()
        try:
            while (left := self._paused_until.get(model, 0) - time.monotonic()) > 0:
                if stop.wait(left):
                    raise Stopped
            yield
        finally:
            with self._changed:
                self._active -= 1
                self._changed.notify_all()


_by_address: dict[str, Traffic] = {}


def traffic_at(address: str) -> Traffic:
    return _by_address.setdefault(address, Traffic())


def forget_providers() -> None:
    """Drop what was learnt, for when a different server may now be at the same address."""
    for traffic in list(_by_address.values()):
        traffic.quirks.clear()
        traffic.down_until.clear()
