"""One home, opened once for each process, and the person acting in it."""

import getpass
import logging
from dataclasses import dataclass
from logging.handlers import RotatingFileHandler

from planexec.engine.worker import Worker
from planexec.settings import Settings
from planexec.store import Store

LOG_BYTES = 5_000_000


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.store = Store(settings.home)
        self.worker = Worker(settings, self.store)
        self._log = RotatingFileHandler(
            settings.home / "planexec.log", "a", LOG_BYTES, 1, "utf-8", delay=True
        )
        self._log.setFormatter(logging.Formatter("%(asctime)s %(threadName)s %(message)s"))
        logging.getLogger("planexec").addHandler(self._log)

    @property
    def settings(self) -> Settings:
        return self._settings.reloaded()

    def close(self) -> None:
        self.worker.close()
        self.store.close()
        logging.getLogger("planexec").removeHandler(self._log)
        self._log.close()


@dataclass(frozen=True)
class Person:
    """Every function in `runs` takes one, so nothing is done or seen anonymously."""

    name: str
    workspace: Workspace

    @property
    def store(self) -> Store:
        return self.workspace.store


def local_person(workspace: Workspace) -> Person:
    """The analyst at this machine, under their system name."""
    return Person(getpass.getuser(), workspace)
