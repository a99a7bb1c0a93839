"""The change graph: a model proposes edits to the plan, and a person reviews them.

    propose → [review change]

It has a thread of its own, so that steps go on meanwhile. Node names are a stored format.
"""

from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from planexec.engine import quick, records
from planexec.engine.job import ChangeJob
from planexec.engine.progress import measure
from planexec.engine.replanning import is_loop, newly_sent, propose_edits, weakens
from planexec.engine.threads import Update, asking, gate, outage
from planexec.errors import Stopped
from planexec.llm import ModelError
from planexec.plan.diff import diff
from planexec.plan.gates import Question
from planexec.store.rows import Change

START_STATE: Update = {"question": None}


class ChangeState(TypedDict):
    question: dict[str, Any] | None
    answer: dict[str, Any]


def propose(state: ChangeState, runtime: Runtime[ChangeJob]) -> Update:
    job = runtime.context
    with job.store.write(job.run_id) as ledger:
        progress, change = measure(ledger), ledger.one(Change, id=job.change_id)
        if change not in progress.changes:
            return {}
        if change.state == "wanted" and change.trigger:
            if progress.budget_for_replan:
                raise Stopped
            ledger.run.replans += 1
            records.wake(ledger)
        change.state = "open"
    basis, model = progress.change_basis(change), job.model()
    try:
        plan, reason = propose_edits(job, model, progress, change)
    except ModelError as error:
        if change.asked_by:
            text = "The change could not be drafted."
            return asking(outage(basis, text, error, "reject", change=change.id))
        plan, reason = progress.plan, str(error)
    with job.store.write(job.run_id, model.name) as ledger:
        change = ledger.one(Change, id=job.change_id)
        if change.state != "open" or ledger.run.revision != progress.run.revision:
            raise Stopped
        change.reason = reason
        empty = plan == progress.plan
        if empty or (change.trigger and is_loop(ledger, change, plan)):
            records.close_change(ledger, change, "empty" if empty else "loop")
            return {}
        change.proposal = plan
        ledger.record("change_proposed", change=change.id, plan=plan.digest, reason=reason)
        if ledger.run.depth == "quick" and change.trigger and not weakens(progress.plan, plan):
            records.close_change(ledger, change, "applied")
            records.revise(ledger, plan, reason, parent=progress.run.revision)
            quick.admit(ledger)
            records.withdraw_stale(ledger)
            records.wake(ledger)
            return {}
    sent = newly_sent(progress.plan, plan)
    # The model that wrote them had seen the analyst's data, so a person must read them.
    own_work = any(step.kind not in ("search", "think") for step in progress.plan.steps)
    private = bool(sent and (progress.sources or progress.run.notes or own_work))
    question = Question(
        kind="plan",
        basis=basis,
        text="Apply this change?" if change.asked_by else "The model proposes to change the plan.",
        evidence=(reason, *sent),
        differences=tuple(diff(progress.plan, plan)),
        revision=progress.run.revision,
        change=change.id,
        weakens=private or weakens(progress.plan, plan),
        actions=("approve", "reject"),
    )
    return asking(question)


def after_proposing(state: ChangeState) -> str:
    return "review_change" if state["question"] else END


builder = StateGraph(ChangeState, context_schema=ChangeJob)
builder.add_node("propose", propose)
builder.add_node("review_change", gate)
builder.add_edge(START, "propose")
builder.add_conditional_edges("propose", after_proposing, ["review_change", END])
# If the plan was edited under the proposal, it is made again.
builder.add_edge("review_change", "propose")
graph = builder.compile(name="change")
