"""What an open page keeps up with, and the address at which it asks whether that has changed."""

import time
from collections.abc import Callable
from typing import Literal

from starlette.requests import Request
from starlette.responses import Response

from planexec import runs
from planexec.errors import Refused, StorageError
from planexec.plan.hashing import digest
from planexec.runs import access, people
from planexec.ui import signing_in

PATH = "/changes/{topic}"
Topic = Literal["standing", "run", "people"]
TURN_SECONDS = 0.2

_next_turn = 0.0


def standing(who: runs.Person | None) -> tuple[list[str], int]:
    """The visitor's roles, and how many gates wait for them."""
    roles = sorted(access.roles(who)) if who else []
    return roles, runs.inbox_count(who) if who and roles else 0


def roster(who: runs.Person) -> list[tuple[str, list[str]]]:
    return [(member.name, sorted(member.roles)) for member in people.members(who)]


PROBES: dict[str, Callable[[runs.Person, str], object]] = {
    "standing": lambda who, _: standing(who),
    "run": runs.version,
    "people": lambda who, _: roster(who),
}


def answer(workspace: Callable[[], runs.Workspace], request: Request) -> Response:
    """204 for no change, 205 to draw the page again, 202 to ask later.

    What is missing and what is not the visitor's read alike.
    """
    probe, asked = PROBES.get(request.path_params["topic"]), request.query_params
    try:
        who = signing_in.visitor(workspace(), lambda: signing_in.claims_in(request.cookies))
        found = probe(who, asked.get("of", "")) if who and probe else None
    except Refused:
        found = None
    except StorageError:
        return Response(status_code=503)
    if digest(found) == asked.get("drawn"):
        status = 204
    else:
        status = 205 if "in_use" in asked or _take_turn() else 202
    return Response(status_code=status, headers={"Cache-Control": "no-store"})


def _take_turn() -> bool:
    """Many pages redrawn at once would hold up every click, so those only watched take turns."""
    global _next_turn
    if (now := time.monotonic()) < _next_turn:
        return False
    _next_turn = now + TURN_SECONDS
    return True
