"""What an open page keeps up with, and the address at which it asks whether that has changed."""

from collections.abc import Callable
from typing import Literal

from starlette.requests import Request
from starlette.responses import PlainTextResponse

from planexec import runs
from planexec.errors import Refused, StorageError
from planexec.plan.hashing import digest
from planexec.runs import access, people
from planexec.ui import signing_in

PATH = "/changes/{topic}"
Topic = Literal["standing", "run", "people"]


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


def answer(workspace: Callable[[], runs.Workspace], request: Request) -> PlainTextResponse:
    """A hash of how things stand. It is the same for whatever is missing or not the visitor's."""
    probe, subject = PROBES.get(request.path_params["topic"]), request.query_params.get("of", "")
    try:
        who = signing_in.visitor(workspace(), lambda: signing_in.claims_in(request.cookies))
        found = probe(who, subject) if who and probe else None
    except Refused:
        found = None
    except StorageError:
        return PlainTextResponse("", 503)
    return PlainTextResponse(digest(found), headers={"Cache-Control": "no-store"})
