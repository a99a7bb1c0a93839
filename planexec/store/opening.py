"""Choosing the store that the settings ask for."""

from importlib.metadata import distribution

from planexec.settings import DATABASE_URL, Settings
from planexec.store.artifacts import Artifacts
from planexec.store.database import Store
from planexec.store.outages import team_extra


def open_store(settings: Settings) -> Store:
    if DATABASE_URL not in settings.outside:
        return Store(settings.home, Artifacts(settings))
    with team_extra(DATABASE_URL):
        from planexec.store.postgres import ServerStore

        # These are slow to import, and a command that only looks never does.
        for name in ("procrastinate", "langgraph-checkpoint-postgres"):
            distribution(name)
    return ServerStore(settings)
