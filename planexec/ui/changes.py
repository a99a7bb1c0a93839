"""What an open page keeps up with, and the address at which it asks whether that has changed."""

import time
from collections.abc import Callable
from dataclasses import dataclass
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
SHORTEST_TURN, LONGEST_TURN, REST_PER_DRAWING = 0.2, 1.0, 4


@dataclass
class Turns:
    """Many pages redrawn at once would hold up every click, so those only watched take turns."""

    seconds: float = SHORTEST_TURN
    next: float = 0


_turns = Turns()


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
    watched = "in_use" not in asked
    if watched and time.monotonic() < _turns.next:
        return _status(202)
    try:
        who = signing_in.visitor(workspace(), lambda: signing_in.claims_in(request.cookies))
        found = probe(who, asked.get("of", "")) if who and probe else None
    except Refused:
        found = None
    except StorageError:
        return _status(503)
    if digest(found) == asked.get("drawn"):
        return _status(204)
    if watched and who:
        _turns.next = time.monotonic() + _turns.seconds
    return _status(205)


def note_drawing(seconds: float) -> None:
    """A busy server draws slowly, and then gives turns less often."""
    _turns.seconds = min(max(SHORTEST_TURN, REST_PER_DRAWING * seconds), LONGEST_TURN)


def _status(code: int) -> Response:
    return Response(status_code=code, headers={"Cache-Control": "no-store"})
