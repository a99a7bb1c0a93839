"""Giving all that a system name or a leaver owns to a member."""

from sqlalchemy import select, update

from planexec.errors import Refused
from planexec.runs.people import log_change, member_in
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.access_rows import ItemShare, Member
from planexec.store.audit_rows import Deletion
from planexec.store.library_rows import LibraryDocument
from planexec.store.recipe_rows import SavedRecipe
from planexec.store.rows import Note, Run


def hand_over(who: Person, owner: str, handle: str) -> int:
    """Returns the number of runs. An admin could read anything this way, so it is not for them."""
    if not who.holds_home:
        raise Refused("Only the command line, without --as, can hand over someone's work.")
    with who.store.writing() as session:
        heir = member_in(session, handle).name
        owner = session.scalar(select(Member.name).filter_by(handle=owner.lower())) or owner
        if owner == heir:
            raise Refused("That is the same person twice.")
        for table in (LibraryDocument, SavedRecipe):
            theirs = select(table.name).filter_by(owner=heir)
            both = select(table.name).filter_by(owner=owner).where(table.name.in_(theirs))
            if name := session.scalar(both.limit(1)):
                raise Refused(f"Both have something called “{name}”. Remove one of them first.")
        run_ids = session.scalars(select(Run.id).filter_by(owner=owner)).all()
        for run_id in run_ids:
            ledger = Ledger(session, run_id, who.name)
            ledger.run.owner, ledger.run.version = heir, ledger.run.version + 1
            ledger.record("run_moved", owner=heir, before=owner, handed_over=True)
        moved = [
            session.connection().execute(update(kept).filter_by(owner=owner).values(owner=heir))
            for kept in (LibraryDocument, SavedRecipe, Note, ItemShare, Deletion)
        ]
        if not run_ids and not any(result.rowcount for result in moved):
            raise Refused(f"{owner} owns nothing here. `planexec list` shows who owns each run.")
        log_change(session, who.name, f"gave all that {owner} owned to {heir}")
    return len(run_ids)
