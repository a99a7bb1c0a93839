"""Jobs running side by side, one system thread each."""

import threading
from collections.abc import Callable, Collection
from concurrent.futures import Future
from typing import Generic, TypeVar

from planexec.engine.job import Job
from planexec.errors import Stopped

J = TypeVar("J", bound=Job)


class Crew(Generic[J]):
    """Rings `bell` whenever a job ends."""

    def __init__(self, bell: threading.Event) -> None:
        self.jobs: dict[str, J] = {}
        self.errors: dict[str, BaseException] = {}
        """What jobs raised, other than `Stopped`."""
        self._ends: dict[str, Future[None]] = {}
        self._bell = bell

    def start(self, name: str, job: J, work: Callable[[J], None]) -> None:
        end: Future[None] = Future()

        def run() -> None:
            try:
                work(job)
                end.set_result(None)
            except BaseException as error:
                end.set_exception(error)
            self._bell.set()

        self.jobs[name], self._ends[name] = job, end
        threading.Thread(target=run, name=f"{job.run_id}/{name}", daemon=True).start()

    def collect(self) -> dict[str, BaseException | None]:
        """Forget the jobs that have ended, and say how each did."""
        ended = {name: end.exception() for name, end in self._ends.items() if end.done()}
        for name, error in ended.items():
            del self.jobs[name], self._ends[name]
            if error and not isinstance(error, Stopped):
                self.errors[name] = error
        return ended

    def call_off(self, standing: Collection[str]) -> None:
        for job in self.jobs.values():
            if job.basis and job.basis not in standing:
                job.stop.set()

    def dismiss(self) -> None:
        """Stop every job and wait for it, so that no checkpoint thread gets two owners."""
        for job in self.jobs.values():
            job.stop.set()
            job.bell.set()
        for end in self._ends.values():
            end.exception()
