"""A quick answer: the one kind of plan that runs with nobody's approval, while it stays small."""

from planexec.engine.progress import measure
from planexec.store import SYSTEM, Ledger
from planexec.store.access_rows import policy_in
from planexec.store.rows import Attempt, Event, Revision

KINDS = ("sql", "lookup")
MOST_STEPS = 4
MOST_REPLANS = 2
MOST_EXECUTIONS = 10


def admit(ledger: Ledger) -> None:
    """Let a quick run's new revision go ahead, or turn the run into a plan to review."""
    run = ledger.run
    if why := _outgrown(ledger):
        run.depth = "plan"
        ledger.record("quick_outgrown", by=SYSTEM, revision=run.revision, reason=why)
        return
    revision = ledger.one(Revision, number=run.revision)
    revision.approved_by = SYSTEM
    ledger.record(
        "plan_approved", by=SYSTEM, revision=run.revision, plan=revision.plan.digest, quick=True
    )


def why_not(ledger: Ledger) -> list[str]:
    """For the plan gate, if this is the revision at which a quick answer became a plan."""
    return [
        f"This is more than a quick answer may do, so it needs your review. {event.data['reason']}"
        for event in ledger.all(Event, kind="quick_outgrown")
        if event.data["revision"] == ledger.run.revision
    ]


def _outgrown(ledger: Ledger) -> str:
    """Finished steps that a follow-up took over cost nothing, so they do not count."""
    if any(policy_in(ledger.session)):
        return "The team's policy has switched quick answers off."
    progress, run = measure(ledger), ledger.run
    inherited = progress.results.keys() - {attempt.step for attempt in ledger.all(Attempt)}
    own = [step for step in progress.plan.steps if step.id not in inherited]
    if other := next((step for step in own if step.kind not in KINDS), None):
        return f"“{other.label}” is neither a query nor a lookup."
    if len(own) > MOST_STEPS:
        return f"It takes more than {MOST_STEPS} steps."
    if run.replans > MOST_REPLANS or run.executions >= MOST_EXECUTIONS:
        return "It has used up the tries that a quick answer gets."
    return ""
