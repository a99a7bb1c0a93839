"""What starts and stops with the server, and whom it answers."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from planexec import runs
from planexec.errors import Refused, StorageError
from planexec.runs import health, models
from planexec.settings import Settings

LOOPBACK = ("localhost", "127.0.0.1", "::1")
# The browser loads nothing from elsewhere, and no other site can frame a button of ours.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"


@cache
def workspace() -> runs.Workspace:
    return runs.Workspace(Settings.load())


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    if st.get_option("server.address") not in LOOPBACK:
        raise SystemExit(
            "planexec has no sign-in, so it listens on 127.0.0.1 only. Unset server.address."
        )
    try:
        opened = workspace()
        if opened.store.shared:
            opened.log_to_terminal()
        models.start_local_model(opened.settings)
        opened.worker.serve()
    except (Refused, StorageError) as error:
        raise SystemExit(str(error)) from None
    threading.Thread(target=opened.worker.warm, daemon=True).start()
    try:
        yield
    finally:
        opened.close()
        models.stop_local_model()


class OwnPagesOnly:
    """Turns away other sites' pages. Streamlit's own check would look up our public address."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Content-Security-Policy", POLICY)
            await send(message)

        app = self.app
        if scope["type"] != "lifespan" and not _is_own(Headers(scope=scope)):
            refusal = PlainTextResponse("Open planexec at localhost.", status_code=403)
            app = refusal if scope["type"] == "http" else WebSocketClose()
        await app(scope, receive, send_with_policy)


def _is_own(headers: Headers) -> bool:
    own = f"http://{headers.get('host')}"
    try:
        return urlsplit(own).hostname in LOOPBACK and headers.get("origin", own) == own
    except ValueError:
        return False


def _health(_: Request) -> JSONResponse:
    status, found = health.check(workspace())
    return JSONResponse(found, status)


MIDDLEWARE = [Middleware(OwnPagesOnly)]
ROUTES = [Route(health.PATH, _health)]
