"""Backing up a home while it is in use."""

import re
import shutil
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from planexec.errors import Refused
from planexec.runs.access import require
from planexec.runs.paths import expect_at_machine
from planexec.runs.workspace import Person
from planexec.settings import Settings
from planexec.store.database import BUSY_SECONDS, CHECKPOINTS_FILE, DATABASE_FILE
from planexec.store.erasing import FILES_LOCK

# Runs go on from checkpoints that lag behind the record, but not from ones ahead of it.
IN_ORDER = (CHECKPOINTS_FILE, DATABASE_FILE)
TOOL_SERVERS = "mcp.json"
"""It may hold keys anywhere."""
SECRET = re.compile(r"(KEY|SECRET|PASSWORD|TOKEN)(_|$)")
LOGIN = re.compile(r"://[^/]*@|://.*\?")
"""In an address."""


@dataclass(frozen=True)
class Backup:
    path: Path
    runs: int
    left_out: list[str]
    """The settings and files that may hold a key."""


def back_up(who: Person, to: Path, with_keys: bool = False) -> Backup:
    """Write a new folder, or a zip of one, that opens as a home. It appears whole or not at all.

    It holds everyone's runs, so an admin must be an auditor too.
    """
    require(who, "admin")
    require(who, "auditor")
    expect_at_machine(who)
    store, to = who.store, to.expanduser().resolve()
    if store.shared:
        raise Refused(
            "This installation keeps its runs in PostgreSQL. Back that up with pg_dump, and after "
            "it the folder or bucket that PLANEXEC_ARTIFACTS names. See docs/deployment.md."
        )
    if not (artifacts := store.artifacts.folder):
        raise Refused(
            "This installation keeps its files in a bucket, which this command cannot copy. Back "
            f"up the databases in {store.home} with `sqlite3 FILE .backup`, and then the bucket."
        )
    if to.is_relative_to(store.home) or to.is_relative_to(artifacts):
        raise Refused(f"{to} is inside the data folder. Name a place outside it.")
    saved = who.workspace.settings.saved
    keys = [name for name in saved if SECRET.search(name) or LOGIN.search(saved[name])]
    tool_servers = [store.home / TOOL_SERVERS] if (store.home / TOOL_SERVERS).exists() else []
    left_out = [] if with_keys else sorted(keys) + [path.name for path in tool_servers]
    zipped = to.suffix.lower() == ".zip"
    try:
        if to.exists() and (zipped or not to.is_dir() or any(to.iterdir())):
            raise Refused(f"{to} exists already. Name a new folder, so that nothing is replaced.")
        to.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(".partial", f"{to.name}.", to.parent) as scratch:
            copy = Path(scratch) / "home"
            Settings(copy, {}, {}).save({k: v for k, v in saved.items() if k not in left_out})
            with store.lock(FILES_LOCK):
                runs = _copy_databases(store.home, copy)
                # A file is on disk before a row names it, and never changes.
                _copy_folders(copy, artifacts / "files", artifacts / "tables")
            _copy_folders(copy, store.home / "playbooks")
            for path in tool_servers if with_keys else ():
                shutil.copy(path, copy)
            if zipped:
                copy = Path(shutil.make_archive(str(copy), "zip", copy))
                copy.chmod(0o600)
            elif to.exists():
                to.rmdir()
            copy.replace(to)
    except (OSError, sqlite3.Error) as error:
        raise Refused(
            f"No backup was written to {to}: {getattr(error, 'strerror', None) or error}. Free "
            "some space there, or name another place."
        ) from error
    return Backup(to, runs, left_out)


def _copy_databases(home: Path, copy: Path) -> int:
    """Returns the number of runs. Each database is copied as it was at its first read."""
    with ExitStack() as stack:
        live = {
            name: stack.enter_context(closing(sqlite3.connect(home / name, BUSY_SECONDS)))
            for name in IN_ORDER
            if (home / name).exists()
        }
        for connection in live.values():
            connection.execute("BEGIN")
            connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
        for name, connection in live.items():
            with closing(sqlite3.connect(copy / name)) as target:
                connection.backup(target)
        return int(live[DATABASE_FILE].execute("SELECT count(*) FROM runs").fetchone()[0])


def _copy_folders(copy: Path, *folders: Path) -> None:
    for folder in filter(Path.is_dir, folders):
        shutil.copytree(folder, copy / folder.name, ignore=shutil.ignore_patterns("*.partial"))
