"""How people sign in, from settings in the environment or `.env`."""

import secrets
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from planexec.engine.webhook import PUBLIC_URL
from planexec.errors import Refused
from planexec.plan.hashing import digest
from planexec.runs.workspace import Workspace
from planexec.settings import Settings
from planexec.store import storage_errors

ISSUER = "PLANEXEC_OIDC_ISSUER"
CLIENT_ID, CLIENT_SECRET = "PLANEXEC_OIDC_CLIENT_ID", "PLANEXEC_OIDC_CLIENT_SECRET"
COOKIE_SECRET = "PLANEXEC_COOKIE_SECRET"
HOURS, DEFAULT_HOURS = "PLANEXEC_SIGN_IN_HOURS", 12
LOOPBACK = ("localhost", "127.0.0.1", "::1")
USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class SignIn:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    origin: str
    """The public address, as a browser writes it in `Origin`."""
    seconds: float
    """For which a sign-in lasts."""


def configured(settings: Settings) -> SignIn | None:
    """None if no part of it is set. Raises `Refused` if only some is, or it is unsafe."""
    names = (ISSUER, CLIENT_ID, CLIENT_SECRET, PUBLIC_URL)
    given = {name: settings.outside.get(name, "").strip() for name in names}
    if not any(given[name] for name in names[:3]):
        return None
    if missing := [name for name in names if not given[name]]:
        raise Refused(f"Sign-in also needs {' and '.join(missing)}. See docs/teams.md.")
    _origin(ISSUER, given[ISSUER])
    origin = _origin(PUBLIC_URL, given[PUBLIC_URL])
    if urlsplit(given[PUBLIC_URL]).path.strip("/"):
        raise Refused(f"{PUBLIC_URL} cannot have a path. Give planexec a host name of its own.")
    seconds = 3600 * settings.number(HOURS, DEFAULT_HOURS, least=0.1)
    return SignIn(given[ISSUER], given[CLIENT_ID], given[CLIENT_SECRET], origin, seconds)


def cookie_secret(workspace: Workspace, sign_in: SignIn) -> str:
    """Made once and saved. Another provider or client gives another, which signs everyone out."""
    with storage_errors(), workspace.store.lock("cookie"):
        if not workspace.settings.get(COOKIE_SECRET):
            workspace.settings.save({COOKIE_SECRET: secrets.token_hex(32)})
    if len(stored := workspace.settings.get(COOKIE_SECRET)) < 32:
        raise Refused(f"{COOKIE_SECRET} is too short to be safe. Unset it to have one made.")
    return digest(stored, sign_in.issuer, sign_in.client_id)


def _origin(name: str, address: str) -> str:
    try:
        parts = urlsplit(address)
        scheme, host, port = (
            parts.scheme,
            (parts.hostname or "").encode("idna").decode(),
            parts.port,
        )
    except ValueError:
        scheme = host = ""
    if not host or not (scheme == "https" or (scheme == "http" and host in LOOPBACK)):
        raise Refused(f"Set {name} to an address that starts with https://.")
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}" + (f":{port}" if port not in (None, USUAL_PORTS[scheme]) else "")
