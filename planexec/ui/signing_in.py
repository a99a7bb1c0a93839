"""Who is at the browser, when the server has sign-in."""

import json
import time
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from streamlit import config
from streamlit.auth_util import get_cookie_with_chunks
from streamlit.web.server.server_util import AUTH_COOKIE_NAME, get_cookie_secret
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value

from planexec import runs
from planexec.runs import people, sign_in
from planexec.runs.sign_in import SignIn
from planexec.settings import Settings
from planexec.store.outages import team_extra


@cache
def settings() -> SignIn | None:
    return sign_in.configured(Settings.load())


def set_up(workspace: runs.Workspace, how: SignIn) -> dict[str, Any]:
    """Open Streamlit to the public address, and return the secrets that `st.login` reads."""
    with team_extra(sign_in.ISSUER):
        import_module("authlib.integrations.starlette_client")
    # Our own middleware checks the host, with its port.
    config.set_option("server.allowedHosts", [])
    return {
        "auth": {
            "redirect_uri": f"{how.origin}/oauth2callback",
            "cookie_secret": sign_in.cookie_secret(workspace, how),
            "client_id": how.client_id,
            "client_secret": how.client_secret,
            "server_metadata_url": f"{how.issuer.rstrip('/')}/.well-known/openid-configuration",
        }
    }


def visitor(
    workspace: runs.Workspace, claims: Callable[[], Mapping[str, Any]]
) -> runs.Person | None:
    """None if they have yet to sign in."""
    return person_with(workspace, claims()) if settings() else runs.local_person(workspace)


def person_with(workspace: runs.Workspace, claims: Mapping[str, Any]) -> runs.Person | None:
    """Streamlit's cookie lasts a month, which is too long for someone who has left."""
    how = settings()
    fresh = how and time.time() - float(claims.get("iat") or 0) < how.seconds
    return people.signed_in(workspace, claims) if fresh and claims.get("is_logged_in") else None


def claims_in(cookies: Mapping[str, str]) -> dict[str, Any]:
    """What `st.user` would hold, for a request outside any session."""

    def checked(name: str) -> bytes | None:
        if name not in cookies:
            return None
        return decode_signed_value(get_cookie_secret(), name, cookies[name].encode())

    return dict(json.loads(get_cookie_with_chunks(checked, AUTH_COOKIE_NAME) or "{}"))
