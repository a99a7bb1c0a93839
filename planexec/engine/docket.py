"""A run's queue of results to be judged.

Later steps wait for a step's code, but not for its verdict. So verdicts get only the room that
writing leaves at the model, and those that pile up meanwhile go out several to a call.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil, inf
from typing import Literal, Self

from planexec.checks.judge import Ruling
from planexec.errors import Stopped
from planexec.llm.exchange import VERDICT_SLACK_SECONDS
from planexec.llm.traffic import QUEUE_POLL_SECONDS

CASES_A_CALL = 5
BYTES_A_CALL = 18_000
"""With the rules and the reply, this usually fits a context of 8,000 tokens."""


@dataclass(eq=False)
class Case:
    step: str
    name: str
    text: str
    may_doubt: bool
    company: object
    """Cases share a call only if this is equal."""
    state: Literal["waiting", "out", "back"] = "waiting"
    ruled: tuple[Ruling, str] | None = None
    """By a shared call, and by which model."""

    @property
    def size(self) -> int:
        return len(self.text.encode(errors="replace"))

    def goes_with(self, other: Self) -> bool:
        # One step can be here twice: for a moment, beside its work that has been called off.
        return self.company == other.company and self.step != other.step


class Docket:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: list[Case] = []
        self._room: float = inf
        self._out = 0
        self._joining = True

    def allow(self, calls: float) -> None:
        """Say how many calls for verdicts may be out at once."""
        with self._changed:
            if calls > self._room:
                self._changed.notify_all()
            self._room = calls

    @contextmanager
    def turn(self, case: Case, stop: threading.Event) -> Iterator[list[Case]]:
        """The cases to put to the model now, this one first; none if it went with another's."""
        cases = self._wait(case, stop)
        try:
            yield cases
        finally:
            with self._changed:
                for one in cases:
                    one.state = "back"
                self._out -= bool(cases)
                self._changed.notify_all()

    def stop_joining(self) -> None:
        """For a model that cannot judge several. Holding verdicts back would then gain nothing."""
        self._joining = False

    def _wait(self, case: Case, stop: threading.Event) -> list[Case]:
        due = time.monotonic() + VERDICT_SLACK_SECONDS
        with self._changed:
            self._waiting.append(case)
            while not stop.is_set():
                if case.state == "back":
                    return []
                free = self._room - self._out if self._joining else inf
                # A wrong result must not be built on for long, however busy the model is.
                if case.state == "waiting" and (free > 0 or time.monotonic() > due):
                    return self._take(case, ceil(len(self._waiting) / max(free, 1)))
                self._changed.wait(QUEUE_POLL_SECONDS)
            if case.state == "waiting":
                self._waiting.remove(case)
            raise Stopped

    def _take(self, first: Case, most: int) -> list[Case]:
        cases = [first]
        for case in self._waiting:
            if len(cases) >= min(most, CASES_A_CALL):
                break
            fits = sum(one.size for one in (*cases, case)) <= BYTES_A_CALL
            if fits and all(map(case.goes_with, cases)):
                cases.append(case)
        for case in cases:
            self._waiting.remove(case)
            case.state = "out"
        self._out += 1
        return cases
