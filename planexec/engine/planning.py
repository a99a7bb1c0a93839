"""The nodes that get a first plan, and the question that puts a plan before a person."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from langgraph.runtime import Runtime

from planexec.engine import quick, records
from planexec.engine.briefing import finished_text, inputs_text
from planexec.engine.choices import open_choices
from planexec.engine.inheriting import inherit
from planexec.engine.job import Job
from planexec.engine.progress import PLANNING, Progress
from planexec.engine.proposal_forms import PlanDraft
from planexec.engine.threads import Update, asking, outage
from planexec.engine.triage import Triage
from planexec.llm import ModelError
from planexec.llm.prompt import prompt
from planexec.plan.document import Document
from planexec.plan.gates import Choice, Question
from planexec.plan.hashing import digest
from planexec.plan.model import Plan
from planexec.store import Ledger
from planexec.store.ledger import as_stored
from planexec.store.rights import expect_origin
from planexec.store.rows import Run

MAX_TOKENS = 3000


def plan(state: Any, runtime: Runtime[Job]) -> Update:
    """Triage and planning are one call."""
    job = runtime.context
    progress = job.progress()
    run = progress.run
    if progress.revision or progress.replied:
        return {}
    job.guard(run, ())
    triage = Triage.of(job, progress)
    messages = prompt(
        "plan",
        tables=inputs_text(progress),
        earlier=finished_text(job.store, triage.earlier) if triage.earlier else "",
        task=run.task,
        notes=run.notes,
        clarifications=run.clarifications,
        today=date.today().isoformat(),
        setting=triage.setting,
        playbooks=triage.playbooks,
        playbook=run.playbook,
        depth=run.depth,
        may_ask=triage.may_ask,
    )
    model = job.model()
    try:
        with job.about(PLANNING):
            draft = model.structured(
                "planner",
                messages,
                PlanDraft,
                MAX_TOKENS,
                validate=triage.outcome,
                json_schema=triage.shape(),
            )
    except ModelError as error:
        return asking(outage(PLANNING, "No plan could be made.", error, "stop"))
    made = triage.outcome(draft)
    if isinstance(made, Choice):
        fields = {"text": made.text, "choice": made, "actions": ("other", "stop")}
        return asking(Question.model_validate({"kind": "clarify", "basis": PLANNING} | fields))
    with job.store.write(job.run_id, model.name) as ledger:
        if not ledger.run.revision:
            _keep(ledger, triage, draft, made)
    return {}


def _keep(ledger: Ledger, triage: Triage, draft: PlanDraft, made: Plan | Document) -> None:
    # A share can end while the model is planning.
    expect_origin(ledger)
    run, picked = ledger.run, not ledger.run.depth
    run.playbook = triage.playbook_in(draft)
    quickly = (run.depth or draft.depth) == "quick" and not run.playbook
    run.depth = "reply" if isinstance(made, Document) else "quick" if quickly else "plan"
    ledger.record("triaged", by="" if picked else run.owner, depth=run.depth, playbook=run.playbook)
    if isinstance(made, Document):
        run.reply, run.goal = made, draft.goal
        ledger.record(
            "replied",
            text=digest(made.text),
            document=digest(as_stored(made)),
            goal=run.goal,
            unverified=made.unverified,
        )
        return
    if triage.earlier and ledger.session.get(Run, run.parent):
        inherit(ledger, triage.earlier.run.id, made.by_id.keys() & triage.earlier.results.keys())
    source = f"From the playbook {run.playbook}" if run.playbook else "Proposed by the model"
    records.revise(ledger, made, source, parent=None)
    if quickly:
        quick.admit(ledger)


def plan_question(progress: Progress, evidence: Sequence[str]) -> Question:
    plan = progress.plan
    choices = {
        choice.id: choice
        for step in plan.steps
        for choice in open_choices(plan, progress.sources, step, step.code)
    }
    return Question(
        kind="plan",
        basis=progress.plan_basis,
        text="Run this plan?",
        evidence=tuple(evidence),
        revision=progress.run.revision,
        together=tuple(choices.values()),
        actions=("approve", "reject"),
    )
