"""Other people on a run: sharing it, assigning reviewers, and comments. None of it wakes a run."""

from collections import defaultdict
from typing import Literal, NamedTuple

from sqlalchemy import func, select

from planexec.engine.progress import current_revision
from planexec.errors import Refused
from planexec.plan.edits import step_of
from planexec.runs.access import reading, writing
from planexec.runs.people import member_in
from planexec.runs.second_person import contributors
from planexec.runs.starting import typed
from planexec.runs.workspace import Person
from planexec.store.access_rows import Member, RunFile, RunShare
from planexec.store.rows import Event

Level = Literal["view", "edit", "review"]
ROLES_FOR = {"view": ("analyst", "approver"), "edit": ("analyst",), "review": ("approver",)}
COMMENT_LENGTH = 2000


class Circle(NamedTuple):
    shares: list[RunShare]
    candidates: dict[str, list[str]]
    """For each level, the people that it can still be given to."""
    notes: int
    library_documents: int


class Comment(NamedTuple):
    by: str
    at: float
    revision: int
    text: str


def circle(who: Person, run_id: str) -> Circle:
    """Who has the run, who could be given it, and what of the owner's would go with it."""
    with reading(who, run_id) as ledger:
        shares, run = ledger.all(RunShare), ledger.run
        members = ledger.session.scalars(select(Member).order_by(Member.name)).all()
        taken = {(share.person, share.level) for share in shares}
        taken |= {(name, "review") for name in contributors(ledger)}
        candidates = {
            level: [
                member.name
                for member in members
                if member.name != run.owner and (member.name, level) not in taken
                if set(roles) & set(member.roles)
            ]
            for level, roles in ROLES_FOR.items()
        }
        kept = select(func.count()).where(RunFile.run == run_id, RunFile.in_library)
        return Circle(shares, candidates, len(run.notes), ledger.session.scalar(kept) or 0)


def share(who: Person, run_id: str, handle: str, level: Level = "view") -> None:
    """Viewing and editing replace each other. Reviewing stands beside either."""
    with writing(who, run_id, "own") as ledger:
        member = member_in(ledger.session, handle)
        if member.name == ledger.run.owner:
            raise Refused(f"{member.name} owns this run. Choose someone else.")
        if not set(roles := ROLES_FOR[level]) & set(member.roles):
            raise Refused(f"{member.name} lacks the {' or '.join(roles)} role. Ask an admin.")
        if level == "review" and member.name in contributors(ledger):
            raise Refused(f"{member.name} wrote or asked for part of this plan. Choose another.")
        if ledger.get(RunShare, person=member.name, level=level):
            return
        for old in ledger.all(RunShare, RunShare.level != "review", person=member.name):
            if level != "review":
                ledger.session.delete(old)
        ledger.add(RunShare(person=member.name, level=level))
        ledger.record("run_shared", person=member.name, level=level)


def unshare(who: Person, run_id: str, handle: str) -> None:
    """Take back all that the person was given, a review included."""
    with writing(who, run_id, "own") as ledger:
        name = member_in(ledger.session, handle).name
        if not (shares := ledger.all(RunShare, person=name)):
            raise Refused(f"This run is not shared with {name}.")
        for old in shares:
            ledger.session.delete(old)
        ledger.record("run_unshared", person=name)


def comment(who: Person, run_id: str, step_id: str, text: str) -> None:
    """For people only: no model is shown it, and the plan stays as it is."""
    if len(text := typed(text, "The comment is empty.")) > COMMENT_LENGTH:
        raise Refused(f"A comment can be {COMMENT_LENGTH:,} characters long. Shorten it.")
    with writing(who, run_id, "comment") as ledger:
        if not (revision := current_revision(ledger)):
            raise Refused("This run has no steps to comment on.")
        step = step_of(revision.plan, step_id)
        ledger.record("step_commented", step.id, text=text, revision=revision.number)


def comments(who: Person, run_id: str) -> dict[str, list[Comment]]:
    """By step, oldest first."""
    found = defaultdict(list)
    with reading(who, run_id) as ledger:
        for e in ledger.all(Event, kind="step_commented"):
            found[e.step or ""].append(Comment(e.actor, e.at, e.data["revision"], e.data["text"]))
    return dict(found)
