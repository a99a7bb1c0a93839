"""Whether this process can do its work. Anyone may ask, so the answer holds counts only."""

from contextlib import suppress
from http import HTTPStatus

from sqlalchemy import func, select

from planexec.errors import Refused, StorageError
from planexec.runs.workspace import Workspace
from planexec.store.rows import Run

PATH = "/health"


def check(workspace: Workspace) -> tuple[HTTPStatus, dict[str, object]]:
    store, worker = workspace.store, workspace.worker
    found: dict[str, object] = {"database": False, "files": False, "runs_here": worker.busy}
    with suppress(StorageError):
        with store.reading() as session:
            running = session.scalar(select(func.count()).where(Run.status == "running"))
        found |= {"runs_due": running, "workers": worker.colleagues(), "database": True}
    with suppress(StorageError, Refused):
        store.check_files()
        found["files"] = True
    ok = found["database"] and found["files"]
    return HTTPStatus.OK if ok else HTTPStatus.SERVICE_UNAVAILABLE, {"ok": ok, **found}
