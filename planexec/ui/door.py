"""Which requests the server answers."""

import time
from collections.abc import Callable
from urllib.parse import quote, unquote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from planexec import runs
from planexec.runs import access, health
from planexec.runs.sign_in import LOOPBACK, SignIn
from planexec.ui import signing_in

# The browser loads nothing from elsewhere, and no other site can frame a button of ours.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"
PROBES = (health.PATH, "/_stcore/health")
"""A load balancer asks for these by the machine's own address."""
MEDIA = "/media/"
FOR_MEMBERS = (MEDIA, "/_stcore/upload_file", "/_stcore/metrics", "/_stcore/agent")
WAY_BACK = "planexec_way_back"

_downloads: dict[tuple[str, str], float] = {}


def let_download(who: runs.Person, address: str, seconds: float) -> None:
    """With sign-in, a download's address works only for the person that it was made for."""
    now = time.monotonic()
    for stale in [key for key, until in _downloads.copy().items() if until < now]:
        _downloads.pop(stale, None)
    _downloads[who.name, address] = now + seconds


class Door:
    """Turns away other sites' pages. Streamlit's own check would look up our public address."""

    def __init__(self, app: ASGIApp, workspace: Callable[[], runs.Workspace]) -> None:
        self.app, self.workspace = app, workspace

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        request, how, app = HTTPConnection(scope), signing_in.settings(), self.app

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("Content-Security-Policy", POLICY)
                if how:
                    _for_sign_in(request, headers, how)
            await send(message)

        path = scope["path"]
        if not _is_own(request, how) and not (how and path in PROBES):
            app = PlainTextResponse(f"Open planexec at {how.origin if how else 'localhost'}.", 403)
        elif (
            how and path.startswith(FOR_MEMBERS) and not await run_in_threadpool(self._may, request)
        ):
            app = PlainTextResponse("There is nothing at this address for you.", 404)
        if app is not self.app and scope["type"] != "http":
            app = WebSocketClose()
        await app(scope, receive, send_with_policy)

    def _may(self, request: HTTPConnection) -> bool:
        who = signing_in.person_with(self.workspace(), signing_in.claims_in(request.cookies))
        if not who or not access.roles(who):
            return False
        path = request.scope["path"]
        return not path.startswith(MEDIA) or _downloads.get((who.name, path), 0) > time.monotonic()


def _is_own(request: HTTPConnection, how: SignIn | None) -> bool:
    headers = request.headers
    host = headers.get("host", "")
    if how:
        own = host.lower() == urlsplit(how.origin).netloc
        return own and headers.get("origin", how.origin) == how.origin
    # Another server, such as `uvicorn app:app`, binds where it likes whatever Streamlit's settings.
    if (request.scope.get("server") or ("",))[0] not in LOOPBACK:
        return False
    try:
        local = f"http://{host}"
        return urlsplit(local).hostname in LOOPBACK and headers.get("origin", local) == local
    except ValueError:
        return False


def _for_sign_in(request: HTTPConnection, headers: MutableHeaders, how: SignIn) -> None:
    """Bring a link to a run through sign-in, and keep cookies and files out of others' hands."""
    path, run_page = request.scope["path"], f"{how.origin}/run?"
    cookie = WAY_BACK + "={}; Path=/oauth2callback; Max-Age={}; HttpOnly; SameSite=Lax"
    if path == "/auth/login" and (came := request.headers.get("referer", "")).startswith(run_page):
        headers.append("Set-Cookie", cookie.format(quote(came.removeprefix(run_page), ""), 600))
    elif path == "/oauth2callback" and (query := request.cookies.get(WAY_BACK)):
        headers["Location"] = f"/run?{quote(unquote(query), '=&')}"
        headers.append("Set-Cookie", cookie.format("", 0))
    elif path.startswith(MEDIA):
        headers["Cache-Control"] = "private, no-store"
    if how.origin.startswith("https:"):
        headers.raw[:] = [
            (name, value + b"; Secure" * (name == b"set-cookie")) for name, value in headers.raw
        ]
