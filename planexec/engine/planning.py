"""The nodes that get a first plan, and the question that puts a plan before a person."""

from datetime import date
from typing import Any

from langgraph.runtime import Runtime

from planexec.engine import records
from planexec.engine.briefing import inputs_text
from planexec.engine.choices import open_choices
from planexec.engine.job import Job
from planexec.engine.progress import PLANNING, Progress
from planexec.engine.proposals import PlanDraft, Setting, build_plan
from planexec.engine.threads import Update, asking
from planexec.llm import ModelError
from planexec.llm.prompt import prompt
from planexec.plan.gates import Choice, Question, Topic
from planexec.plan.model import Input

MAX_TOKENS = 3000
MAX_CLARIFICATIONS = 3


def plan(state: Any, runtime: Runtime[Job]) -> Update:
    job = runtime.context
    progress = job.progress()
    run = progress.run
    if progress.revision:
        return {}
    job.guard(run, ())
    inputs = {name: Input.model_validate(given) for name, given in run.inputs.items()}
    setting = setting_of(job, progress)
    may_ask = len(run.clarifications) < MAX_CLARIFICATIONS

    def usable(draft: PlanDraft) -> None:
        if not draft.question:
            build_plan(draft, inputs, setting)
        elif not may_ask or draft.question.text in dict(run.clarifications):
            raise ValueError("Ask nothing more. Plan, and list what you assume.")

    messages = prompt(
        "plan",
        tables=inputs_text(progress),
        task=run.task,
        clarifications=run.clarifications,
        today=date.today().isoformat(),
        inputs=list(inputs),
        python=setting.python,
        may_ask=may_ask,
    )
    shape = PlanDraft.model_json_schema()
    shape["required"] = ["goal", "step", "assumptions", "criteria"]
    if inputs:
        shape["$defs"]["LoneStep"]["properties"]["needs"] |= {
            "items": {"type": "string", "enum": list(inputs)},
            "maxItems": len(inputs),
        }
    model = job.model()
    try:
        with job.about(PLANNING):
            draft = model.structured(
                "planner", messages, PlanDraft, MAX_TOKENS, validate=usable, json_schema=shape
            )
    except ModelError as error:
        return asking(outage(PLANNING, "No plan could be made.", error, "stop"))
    if draft.question:
        options = tuple(dict.fromkeys(draft.question.options))
        choice = Choice(text=draft.question.text, options=options, topic=Topic(kind="task"))
        return asking(
            Question(
                kind="clarify",
                basis=PLANNING,
                text=choice.text,
                choice=choice,
                actions=("other", "stop"),
            )
        )
    made = build_plan(draft, inputs, setting)
    made = made.replace(goal=made.goal or run.task, review=run.review)
    with job.store.write(job.run_id, model.name) as ledger:
        if not ledger.run.revision:
            records.revise(ledger, made, "Proposed by the model", parent=None)
    return {}


def setting_of(job: Job, progress: Progress) -> Setting:
    columns = {name: [c.name for c in s.profile.columns] for name, s in progress.sources.items()}
    return Setting(columns, progress.run.task, python=job.services.sandbox.confinement().ok)


def outage(basis: str, text: str, error: ModelError, *instead: str, **fields: object) -> Question:
    question = Question(kind="error", basis=basis, text=text, actions=("retry",), outage=True)
    return question.replace(evidence=[str(error)], actions=("retry", *instead), **fields)


def plan_question(progress: Progress) -> Question:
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
        revision=progress.run.revision,
        together=tuple(choices.values()),
        actions=("approve", "reject"),
    )
