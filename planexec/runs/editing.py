"""Changing a run's plan, at any time."""

import re
import secrets
from pathlib import Path

from planexec.engine import records
from planexec.engine.progress import current_revision, measure
from planexec.errors import Refused
from planexec.plan.diff import diff
from planexec.plan.edits import as_edited
from planexec.plan.file import MAX_PLAN_BYTES
from planexec.plan.model import Plan
from planexec.runs.access import expect, reading
from planexec.runs.acting import acting, expect_revision, revise_own
from planexec.runs.holdings import bring_in
from planexec.runs.paths import open_file
from planexec.runs.plan_files import with_documents
from planexec.runs.privacy import has_model
from planexec.runs.starting import NO_MODEL, needs_model, typed
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.rows import Change, Revision, Track


def edit(who: Person, run_id: str, plan: Plan, base: int, reason: str = "") -> None:
    """Replace revision `base` with `plan`. Raises `Conflict` if the plan has moved on."""
    expect(who, run_id, "change")
    plan = with_documents(who, plan, plan)
    with acting(who, run_id) as ledger:
        expect_revision(ledger, base)
        bring_in(ledger, who, plan.inputs)
        before = current_revision(ledger)
        needs_model(who, plan, before.plan if before else None)
        plan = as_edited(before.plan if before else None, plan)
        if before:
            if plan.digest == before.plan.digest:
                return
            headings = [difference.heading for difference in diff(before.plan, plan)]
            more = f" and {len(headings) - 3} more" if len(headings) > 3 else ""
            reason = reason or "; ".join(headings[:3]) + more
            _unskip_rechecked(ledger, plan)
        _reopen(ledger)
        revise_own(ledger, plan, reason or "From a plan file")


def base_of(who: Person, run_id: str, plan_file: Path) -> int | None:
    """The revision that `show --plan` printed this file from, if someone else has edited since."""
    with open_file(who, plan_file, MAX_PLAN_BYTES) as stream:
        found = re.search(rf"# Run {run_id}, revision (\d+)".encode(), stream.read())
    if not found:
        return None
    with reading(who, run_id) as ledger:
        theirs = ledger.all(Revision, Revision.number > int(found[1]), Revision.author != who.name)
    return int(found[1]) if theirs else None


def undo_target(who: Person, run_id: str) -> Plan:
    """The plan that undo would bring back."""
    with reading(who, run_id) as ledger:
        return _parent(ledger).plan


def undo(who: Person, run_id: str, base: int) -> None:
    with acting(who, run_id) as ledger:
        expect_revision(ledger, base)
        parent = _parent(ledger)
        _reopen(ledger)
        revise_own(ledger, parent.plan, f"Undo: back to revision {parent.number}", parent)


def ask_for_change(who: Person, run_id: str, words: str) -> None:
    """Have the model propose edits. They come to a gate as a diff."""
    expect(who, run_id, "change")
    words = typed(words, "Say what you want changed.")
    if not has_model(who):
        raise Refused(f"A change in words is drafted by a model, and {NO_MODEL}")
    with acting(who, run_id) as ledger:
        if not ledger.run.revision:
            raise Refused("There is no plan to change yet. Wait for it, or answer the question.")
        if any(change.text == words for change in measure(ledger).changes):
            raise Refused("That change has been asked for already, and is waiting.")
        _reopen(ledger)
        change = ledger.add(Change(id=secrets.token_hex(6), asked_by=who.name, text=words))
        ledger.record("change_asked", change=change.id, text=words)


def _unskip_rechecked(ledger: Ledger, plan: Plan) -> None:
    """Checks are not in a step's key, so a skip would outlast the check that led to it."""
    if not ledger.all(Track, Track.skipped != ""):
        return
    for name, now in measure(ledger).steps.items():
        if now.key and now.skipped and plan.by_id.get(name, now.step).checks != now.step.checks:
            records.track(ledger, now).skipped = ""


def _parent(ledger: Ledger) -> Revision:
    current = current_revision(ledger)
    if not current or not current.parent:
        raise Refused("There is no edit to undo.")
    return ledger.one(Revision, number=current.parent)


def _reopen(ledger: Ledger) -> None:
    if ledger.run.cancelled:
        ledger.run.cancelled = False
        ledger.record("run_reopened")
