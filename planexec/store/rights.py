"""What a member may do with a run, by their roles and shares as they are now."""

from typing import Literal

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from planexec.errors import Refused
from planexec.store.access_rows import Member, RunShare
from planexec.store.ledger import Ledger
from planexec.store.rows import Run

Right = Literal["read", "comment", "steer", "change", "review", "library", "own"]
"""Over one run. `library` is to read all of the library that it took, not only what it found."""

TAKING_PART = frozenset({"analyst", "approver"})
_STANDING = (
    select(Run.owner, Member.roles, RunShare.level)
    .select_from(Run)
    .join(Member, Member.name == bindparam("name"))
    .outerjoin(RunShare, (RunShare.run == Run.id) & (RunShare.person == Member.name))
    .where(Run.id == bindparam("run"))
)
"""A row for each share that the member has in the run, or else one with no level."""


def rights_of(session: Session, name: str, run_id: str) -> frozenset[Right]:
    """Empty both for a run that is hidden and for one that does not exist."""
    if not (rows := session.execute(_STANDING, {"run": run_id, "name": name}).all()):
        return frozenset()
    held, owns = frozenset(rows[0].roles), rows[0].owner == name
    levels = {row.level for row in rows if row.level}
    changes = "analyst" in held and (owns or "edit" in levels)
    assigned = "approver" in held and "review" in levels
    takes_part = assigned or bool(held & TAKING_PART and (owns or levels - {"review"}))
    found: dict[Right, bool] = {
        "read": takes_part or "auditor" in held,
        "comment": takes_part,
        "steer": changes,
        "change": changes,
        "review": assigned,
        "library": changes or "auditor" in held,
        "own": changes and owns,
    }
    return frozenset(right for right, granted in found.items() if granted)


def expect_origin(ledger: Ledger) -> None:
    """A follow-up reads its origin when it is planned, which can be long after a share ended."""
    session, run = ledger.session, ledger.run
    to_plan = run.follow_up and not (run.revision or run.reply or run.cancelled)
    if not to_plan or not run.parent or not session.get(Member, run.owner):
        return
    hidden = "read" not in rights_of(session, run.owner, run.parent)
    if hidden and session.scalar(select(Run.id).filter_by(id=run.parent)):
        raise Refused(
            "The run that this follows up is no longer shared, so this one cannot be planned. "
            "Ask its owner to share it again, or cancel this one."
        )
