"""The team: who has signed in, their roles, the policy, and the log of changes to these."""

import logging
import re
import secrets
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from planexec.errors import Refused
from planexec.plan.hashing import digest
from planexec.runs.access import ROLES, require
from planexec.runs.workspace import Person, Workspace
from planexec.store import SYSTEM
from planexec.store.access_rows import AccessChange, Member, Policy, Rule, policy_in

FIRST_ADMIN = "PLANEXEC_ADMIN"
NAME_LENGTH = 60
EMAIL = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w.-]{1,190}", re.ASCII)
RULES = {"plans": "to approve plans", "checks": "to accept a failed check"}

log = logging.getLogger(__name__)


def signed_in(workspace: Workspace, claims: Mapping[str, Any]) -> Person:
    """The person that a provider vouches for. Only its issuer and subject tell who that is."""
    if not claims.get("iss") or not claims.get("sub"):
        raise Refused("The sign-in provider did not say who you are. Tell an admin.")
    subject = digest(claims["iss"], claims["sub"])[:32]
    known = select(Member.name).filter_by(subject=subject)
    with workspace.store.reading() as session:
        name = session.scalar(known)
    if not name:
        with workspace.store.writing() as session:
            name = session.scalar(known) or _enrol(session, subject, claims)
    return Person(name, workspace, "sign-in")


def named(workspace: Workspace, handle: str) -> Person:
    """A member at the command line, on their own word. Never a second person."""
    with workspace.store.reading() as session:
        return Person(member_in(session, handle).name, workspace, "name")


def claim_first_admin(who: Person) -> None:
    """While the team has no admin, make one of the person that the settings name."""
    wanted = who.workspace.settings.outside.get(FIRST_ADMIN, "").strip().lower()
    if not wanted or who.via != "sign-in" or not who.name.endswith(f"<{wanted}>"):
        return
    with who.store.reading() as session:
        if _having(session, "admin"):
            return
    with who.store.writing() as session:
        if not _having(session, "admin"):
            member = session.get_one(Member, who.name)
            member.roles = [*member.roles, "admin"]
            log_change(session, SYSTEM, f"made {who.name} the first admin, as {FIRST_ADMIN} says")


def is_team(workspace: Workspace) -> bool:
    with workspace.store.reading() as session:
        return any(session.scalars(select(Member.roles)))


def members(who: Person) -> Sequence[Member]:
    """By name. Only admins and auditors are told of those who have no role."""
    require(who)
    with who.store.reading() as session:
        found = sorted(session.scalars(select(Member)), key=lambda m: m.name.casefold())
    own = next((member.roles for member in found if member.name == who.name), ROLES)
    return [member for member in found if member.roles or {"admin", "auditor"} & set(own)]


def change_roles(
    who: Person, handle: str, give: Collection[str] = (), take: Collection[str] = ()
) -> Member:
    require(who, "admin")
    if unknown := {*give, *take}.difference(ROLES):
        raise Refused(f"There is no role {min(unknown)!r}. The roles are: {', '.join(ROLES)}.")
    with who.store.writing() as session:
        member = member_in(session, handle)
        before, after = set(member.roles), {*member.roles, *give}.difference(take)
        last = "admin" in before - after and _having(session, "admin") == [member.name]
        if last and not who.holds_home:
            raise Refused("The team would have no admin. Make someone else an admin first.")
        member.roles = [role for role in ROLES if role in after]
        for role in (role for role in ROLES if role in before ^ after):
            did = "gave the {} role to {}" if role in after else "took the {} role from {}"
            log_change(session, who.name, did.format(role, member.name))
        return member


def policy(who: Person) -> Policy:
    require(who)
    with who.store.reading() as session:
        return policy_in(session)


def set_policy(who: Person, plans: bool | None = None, checks: bool | None = None) -> None:
    """It holds for every decision from now on. What was approved before goes on."""
    require(who, "admin")
    with who.store.writing() as session:
        before = policy_in(session)._asdict()
        for name, wanted in {"plans": plans, "checks": checks}.items():
            if wanted in (None, before[name]):
                continue
            if not wanted:
                session.execute(delete(Rule).filter_by(name=name))
            elif _having(session, "approver"):
                session.add(Rule(name=name))
            else:
                raise Refused("Nobody could be the second person. Make someone an approver first.")
            did = "required" if wanted else "stopped requiring"
            log_change(session, who.name, f"{did} a second person {RULES[name]}")


def changes(who: Person) -> Sequence[AccessChange]:
    """Newest first."""
    require(who, "admin", "auditor")
    with who.store.reading() as session:
        return session.scalars(select(AccessChange).order_by(AccessChange.at.desc())).all()


def member_in(session: Session, handle: str) -> Member:
    """By name, verified e-mail address or id."""
    matches = (Member.name == handle) | (Member.handle == handle.strip().lower())
    if member := session.scalar(select(Member).where(matches)):
        return member
    raise Refused(
        f"Nobody has signed in as {handle!r}. Have them sign in once, or check the spelling with "
        "`planexec people`."
    )


def log_change(session: Session, actor: str, text: str) -> None:
    session.add(AccessChange(id=secrets.token_hex(8), actor=actor, text=text))
    session.flush()
    log.info("%s %s", actor, text)


def _having(session: Session, role: str) -> list[str]:
    return [m.name for m in session.scalars(select(Member)) if role in m.roles]


def _enrol(session: Session, subject: str, claims: Mapping[str, Any]) -> str:
    """A name ends in a handle within <>, which no system name, model or other member has."""
    email = str(claims.get("email", ""))
    verified = EMAIL.fullmatch(email) and claims.get("email_verified") in (True, "true")
    handle = email.lower()
    if not verified or session.scalar(select(Member.name).filter_by(handle=handle)):
        handle = f"id-{subject[:12]}"
    # People choose their own display name, so it must not be able to pass for an address.
    given = str(claims.get("name") or claims.get("preferred_username") or "").partition("@")[0]
    words = " ".join(re.findall(r"[^\W_][\w'.-]*", given))[:NAME_LENGTH]
    name = f"{words} <{handle}>".strip()
    session.add(Member(name=name, subject=subject, handle=handle, roles=[]))
    return name
