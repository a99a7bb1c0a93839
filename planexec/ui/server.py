"""What starts and stops with the server."""

import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from typing import Any, NoReturn

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from planexec import runs
from planexec.errors import Refused, StorageError
from planexec.runs import health, models, people
from planexec.runs.sign_in import LOOPBACK
from planexec.settings import Settings
from planexec.ui import changes, signing_in
from planexec.ui.bursts import Bursts
from planexec.ui.door import Door
from planexec.ui.repeats import Repeats


@cache
def workspace() -> runs.Workspace:
    return runs.Workspace(Settings.load())


def secrets() -> dict[str, Any] | None:
    """Those for sign-in. Without it, the server ends here unless it is for one person."""
    try:
        workspace().check()
        if how := signing_in.settings():
            made = signing_in.set_up(workspace(), how)
            print(f"planexec is at {how.origin}", flush=True)
            return made
        if st.get_option("server.address") not in LOOPBACK:
            raise Refused(
                "Without sign-in, planexec listens on 127.0.0.1 only. Leave out --host and "
                "server.address, or set up sign-in: see docs/teams.md."
            )
        if people.is_team(workspace()):
            raise Refused(
                "People sign in to this home, and without sign-in anyone at this computer would "
                "see all their runs. Set it up as in docs/teams.md, or use the command line."
            )
    except (Refused, StorageError) as error:
        _end(error)
    return None


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    try:
        opened = workspace()
        if opened.store.shared or signing_in.settings():
            opened.log_to_terminal()
        models.start_local_model(opened.settings)
        opened.serve()
    except (Refused, StorageError) as error:
        _end(error)
    # A page gives up the interpreter at each query, and would wait 5 ms behind a run each time.
    sys.setswitchinterval(0.0005)
    threading.Thread(target=opened.worker.warm, daemon=True).start()
    try:
        yield
    finally:
        opened.close()
        models.stop_local_model()


def _end(error: Refused | StorageError) -> NoReturn:
    print(error, file=sys.stderr)
    raise SystemExit(2 if isinstance(error, Refused) else 1) from None


def _health(_: Request) -> JSONResponse:
    status, found = health.check(workspace())
    return JSONResponse(found, status)


MIDDLEWARE = [Middleware(Door, workspace), Middleware(Repeats), Middleware(Bursts)]
ROUTES = [Route(health.PATH, _health), Route(changes.PATH, partial(changes.answer, workspace))]
