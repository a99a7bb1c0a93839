"""One home, opened once for each process, and the person acting in it."""

import getpass
import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from logging.handlers import RotatingFileHandler
from typing import Literal

from planexec.engine import webhook
from planexec.engine.worker import Worker
from planexec.errors import Refused, StorageError
from planexec.runs import logs
from planexec.settings import Settings
from planexec.store import Store, open_store
from planexec.store.erasing import scrub
from planexec.store.holds import release_holds

LOG_BYTES = 5_000_000


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self.store = open_store(settings)
        kind = Worker
        if self.store.shared:
            from planexec.engine.server_worker import ServerWorker

            kind, settings = ServerWorker, replace(settings, saved={}, keeper=self.store.saved)
        self._settings = settings
        self.worker = kind(settings, self.store)
        self.uploads: set[tuple[str, str]] = set()
        """Who has given this process which file."""
        self._closing, self._saving = threading.Event(), threading.RLock()
        self._logs: list[logging.Handler] = []
        path = settings.home / "planexec.log"
        self._log_to(RotatingFileHandler(path, "a", LOG_BYTES, 1, "utf-8", delay=True))

    @property
    def settings(self) -> Settings:
        return self._settings.reloaded()

    @contextmanager
    def saving(self) -> Iterator[None]:
        """For changing settings: one change at a time, and a refusal if the disk fails."""
        try:
            with self._saving:
                yield
        except OSError as error:
            home, why = self._settings.home, error.strerror
            raise Refused(f"Settings cannot be saved in {home}: {why}. Check the disk.") from None

    def save_settings(self, changes: Mapping[str, str]) -> None:
        with self.saving():
            self._settings.save(changes)

    def log_to_terminal(self) -> None:
        """For a service, whose standard error is collected."""
        self._log_to(logging.StreamHandler())

    def check(self) -> None:
        """Raise what `serve` would, before a server has started."""
        webhook.addresses(self._settings)
        self.store.check_files()

    def serve(self) -> None:
        """Move runs and announce their gates in the background, until closed."""
        webhook.watch(self._settings, self.store, self._closing)
        self.worker.serve()

    def close(self) -> None:
        self._closing.set()
        self.worker.close()
        with suppress(StorageError):
            release_holds(self.store)
            # A home that is used only from the command line has no housekeeping to do this.
            scrub(self.store)
        self.store.close()
        for handler in self._logs:
            logs.detach(handler)

    def _log_to(self, handler: logging.Handler) -> None:
        logs.attach(handler, self._settings)
        self._logs.append(handler)


@dataclass(frozen=True)
class Person:
    """Every function in `runs` takes one, so nothing is done or seen anonymously."""

    name: str
    workspace: Workspace
    via: Literal["machine", "name", "sign-in"] = "machine"
    """A member of a team has signed in, or given their name to the command line."""

    @property
    def holds_home(self) -> bool:
        """Whoever can open the database can read and write it anyway, so no role applies."""
        return self.via == "machine"

    @property
    def store(self) -> Store:
        return self.workspace.store


def local_person(workspace: Workspace) -> Person:
    """The analyst at this machine, under their system name. Only a member's name has a `<`."""
    return Person(getpass.getuser().replace("<", "("), workspace)
