"""Revising a report in words, and the drafts that this leaves."""

from dataclasses import dataclass

from planexec.engine.progress import Progress, measure
from planexec.errors import Refused
from planexec.plan.document import Document
from planexec.runs.access import expect, reading
from planexec.runs.acting import acting
from planexec.runs.privacy import has_model
from planexec.runs.starting import NO_MODEL, typed
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.access_rows import policy_in
from planexec.store.rows import Event, Report

MAX_WISH_LENGTH = 2000
NEEDS_APPROVAL = (
    "The team's policy has a second person approve what a report is to say. Edit the report's "
    "wording in the plan, or ask a follow-up question."
)


@dataclass(frozen=True)
class Request:
    by: str
    at: float
    words: str


@dataclass(frozen=True)
class Draft:
    number: int
    key: str
    at: float
    revision: int
    """Of the plan."""
    requests: list[Request]
    """What was asked for since the draft before it; nothing, if an edit led to it."""
    wishes: list[str]
    """All that it was written to heed."""
    current: bool
    restorable: bool
    """It is of the plan and the results as they are now."""


def revise_report(who: Person, run_id: str, words: str) -> None:
    """Have the model reword the report. No step runs, and earlier wishes still hold."""
    expect(who, run_id, "change")
    words = typed(words, "Say what to change in the report, such as “make it shorter”.")
    if len(words) > MAX_WISH_LENGTH:
        raise Refused(f"That is over {MAX_WISH_LENGTH:,} characters. Ask for one change at a time.")
    if not has_model(who):
        raise Refused(f"Revising a report takes a model, and {NO_MODEL}")
    with acting(who, run_id) as ledger:
        # The model puts a wish before the approved plan, and no reviewer would see it.
        if policy_in(ledger.session).plans:
            raise Refused(NEEDS_APPROVAL)
        progress, run = _with_report(ledger), ledger.run
        if not progress.reported and run.report_wishes[-1:] == [words]:
            return
        weighing = progress.reported and ledger.one(Report, key=run.report).document.weighing
        if weighing and weighing.unanswered:
            raise Refused(
                "Nothing was found, so there is no answer to reword. Edit the queries, or add "
                "documents that cover the question."
            )
        run.report_wishes = [*run.report_wishes, words]
        ledger.record("report_change_asked", text=words, wording=measure(ledger).wording)


def drafts(who: Person, progress: Progress) -> list[Draft]:
    """Every report that the run has had, oldest first."""
    with reading(who, progress.run.id) as ledger:
        return _drafts(ledger, progress)


def draft_document(who: Person, run_id: str, number: int) -> Document:
    with reading(who, run_id) as ledger:
        return ledger.one(Report, key=_numbered(ledger, measure(ledger), number).key).document


def restore_draft(who: Person, run_id: str, number: int) -> None:
    """Go back to a draft, with no model. Later wishes are set aside; later drafts are kept."""
    with acting(who, run_id) as ledger:
        draft = _numbered(ledger, _with_report(ledger), number)
        if not draft.restorable:
            raise Refused(
                f"Draft {number} is of an earlier plan or of other results. To have it back, undo "
                "the edits made since."
            )
        if ledger.run.report_wishes != draft.wishes:
            ledger.run.report_wishes = draft.wishes
            ledger.record("report_restored", draft=number, report=draft.key, wishes=draft.wishes)


def _with_report(ledger: Ledger) -> Progress:
    progress = measure(ledger)
    if progress.run.cancelled:
        raise Refused("This run was cancelled. Edit its plan to reopen it.")
    if progress.run.reply and not progress.revision:
        raise Refused("A direct reply has no report to revise. Ask a follow-up question instead.")
    if not progress.complete or not progress.run.report:
        raise Refused("This run has no report yet. It follows when every step has finished.")
    # New wording would withdraw the proposal unanswered.
    if any(change.trigger for change in progress.changes):
        raise Refused("The model is proposing a change to the plan. Answer that first.")
    return progress


def _numbered(ledger: Ledger, progress: Progress, number: int) -> Draft:
    listed = _drafts(ledger, progress)
    if not 1 <= number <= len(listed):
        raise Refused(f"There is no draft {number}. This run has {len(listed) or 'none'}.")
    return listed[number - 1]


def _drafts(ledger: Ledger, progress: Progress) -> list[Draft]:
    kinds = ("report_change_asked", "report_restored", "report_made")
    wordings = {report.key: report.wording for report in ledger.all(Report)}
    found: dict[str, Draft] = {}
    requests: list[Request] = []
    for event in ledger.all(Event, Event.kind.in_(kinds)):
        if event.kind == "report_change_asked":
            requests = [*requests, Request(event.actor, event.at, event.data["text"])]
            continue
        key, wishes = event.data["report"], event.data.get("wishes", [])
        if key not in found:
            found[key] = Draft(
                number=len(found) + 1,
                key=key,
                at=event.at,
                revision=event.data["revision"],
                requests=requests,
                wishes=wishes,
                current=progress.reported and key == progress.run.report,
                restorable=progress.complete and wordings[key] == progress.wording_under(wishes),
            )
        requests = []
    return list(found.values())
