"""Who may do what. Roles and shares are read afresh for each request, so a change is felt at once.

Every way to a run leads through `reading`, `writing` or `visible`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, get_args

from sqlalchemy import ColumnElement, Select, bindparam, false, select, true
from sqlalchemy.orm import Session

from planexec.errors import Refused
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.access_rows import Member, RunShare, policy_in
from planexec.store.audit_rows import Deletion
from planexec.store.rights import TAKING_PART as TAKING_PART
from planexec.store.rights import Right as Right
from planexec.store.rights import rights_of
from planexec.store.rows import Run

Role = Literal["analyst", "approver", "auditor", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)

NO_ROLE = "You have no role yet. Ask an admin to give you one on the People page."
UNNAMED = (
    "The team's policy needs to know who wrote a plan, and a system name does not say. Add "
    "`--as YOUR-EMAIL` after `planexec`, or set PLANEXEC_AS."
)
LACKING: dict[Right, str] = {
    "comment": "Only its owner, and people that it is shared with, can comment on this run.",
    "steer": "You can read this run, but not change it. Its owner can let an analyst edit it.",
    "change": "You can read this run, but not change it. Its owner can let an analyst edit it.",
    "library": "This would include the whole library of the run's owner. Ask them for it.",
    "own": "Only this run's owner can do that, and only with the analyst role.",
}

_ROLES = select(Member.roles).filter_by(name=bindparam("name"))


def roles(who: Person) -> frozenset[str]:
    if who.holds_home:
        return frozenset(ROLES)
    with who.store.reading() as session:
        return roles_in(session, who)


def roles_in(session: Session, who: Person) -> frozenset[str]:
    if who.holds_home:
        return frozenset(ROLES)
    return frozenset(session.scalar(_ROLES, {"name": who.name}) or ())


def require(who: Person, *any_of: Role) -> None:
    """Raise `Refused` unless the person has one of these roles; with none named, any role."""
    if not (held := roles(who)):
        raise Refused(NO_ROLE)
    if any_of and held.isdisjoint(any_of):
        raise Refused(f"That takes the {' or '.join(any_of)} role. An admin can give it to you.")


def visible(
    session: Session, who: Person, runs: type[Run] | type[Deletion] = Run
) -> ColumnElement[bool]:
    """The clause that every query across runs has. Both tables have `id` and `owner`."""
    if not (held := roles_in(session, who)):
        raise Refused(NO_ROLE)
    if "auditor" in held:
        return true()
    if held.isdisjoint(TAKING_PART):
        return runs.id.in_(())
    levels = ["view", "edit", *["review"] * ("approver" in held)]
    return (runs.owner == who.name) | runs.id.in_(_shared(who, *levels))


def changeable(session: Session, who: Person) -> ColumnElement[bool]:
    if who.holds_home:
        return true()
    own = (Run.owner == who.name) | Run.id.in_(_shared(who, "edit"))
    return own if "analyst" in roles_in(session, who) else false()


def answerable(session: Session, who: Person) -> ColumnElement[bool]:
    """The runs whose gates are in the person's inbox."""
    if not (held := roles_in(session, who)):
        raise Refused(NO_ROLE)
    reviewed = Run.id.in_(_shared(who, "review")) if "approver" in held else false()
    return changeable(session, who) | reviewed


def rights(who: Person, run_id: str) -> frozenset[Right]:
    """Empty both for a run that is hidden and for one that does not exist."""
    with who.store.reading() as session:
        return rights_in(session, who, run_id)


def rights_in(session: Session, who: Person, run_id: str) -> frozenset[Right]:
    if who.holds_home:
        lacking = {"review", "change"} if any(policy_in(session)) else {"review"}
        return frozenset(get_args(Right)) - lacking
    held = rights_of(session, who.name, run_id)
    # The command line takes a name on trust, so it is never a reviewer.
    return held if who.via == "sign-in" else held - {"review"}


@contextmanager
def reading(who: Person, run_id: str, need: Right = "read") -> Iterator[Ledger]:
    with who.store.reading() as session:
        _expect(session, who, run_id, need)
        yield Ledger(session, run_id)


@contextmanager
def writing(who: Person, run_id: str, need: Right) -> Iterator[Ledger]:
    # The store's own refusal would tell a missing run from a hidden one.
    expect(who, run_id, need)
    with who.store.write(run_id, who.name) as ledger:
        _expect(ledger.session, who, run_id, need)
        yield ledger


def expect(who: Person, run_id: str, need: Right) -> None:
    with who.store.reading() as session:
        _expect(session, who, run_id, need)


def _expect(session: Session, who: Person, run_id: str, need: Right) -> None:
    if who.holds_home and need != "change":
        return
    if need in (held := rights_in(session, who, run_id)):
        return
    if not held:
        raise Refused(
            f"There is no run {run_id!r} that you can see. If it is someone else's, ask them to "
            "share it."
        )
    raise Refused(UNNAMED if who.holds_home else LACKING[need])


def _shared(who: Person, *levels: str) -> Select[str]:
    return select(RunShare.run).where(RunShare.person == who.name, RunShare.level.in_(levels))
