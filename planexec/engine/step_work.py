"""The nodes that take a step as far as a result: write its code, get leave, execute."""

import time
import uuid
from typing import Any

from langgraph.runtime import Runtime

from planexec.checks import cautions
from planexec.engine import budgets, records
from planexec.engine.briefing import step_brief
from planexec.engine.choices import open_choices
from planexec.engine.job import StepJob
from planexec.engine.outgoing import Outgoing, outgoing
from planexec.engine.step_state import FailureKind, StepState, failing, step_asking
from planexec.engine.threads import Update
from planexec.errors import Refused, Stopped
from planexec.llm import ModelError
from planexec.plan.gates import Choice, Topic
from planexec.plan.model import UNJUDGED
from planexec.sandbox import Asked, CodeError, Outcome
from planexec.sources.tools import Identity
from planexec.steps import KINDS, Work, write
from planexec.store import Ledger
from planexec.store.rows import Attempt, Event, Result

FAILURES: dict[str, FailureKind] = {"missing_column": "column", "refused": "refused"}


def begin(state: StepState, runtime: Runtime[StepJob]) -> Update:
    """Pick up from what is stored, so that an edited check only checks again."""
    job = runtime.context
    now = job.now
    with job.store.read(job.run_id) as ledger:
        results = ledger.all(Result, step=now.step.id, key=now.key, generation=now.generation)
    update: Update = {"result": "", "lessons": state.get("lessons", [])}
    if usable := [result for result in results if result.state != "rejected"]:
        return update | {"result": usable[-1].id, "code": usable[-1].code, "failure": None}
    if results and results[-1].decided_by and state["code"] in ("", results[-1].code):
        why = f"{results[-1].decided_by} rejected the result: {results[-1].reason}"
        return update | {"code": results[-1].code} | failing("rejected", [why])
    return update


def write_code(state: StepState, runtime: Runtime[StepJob]) -> Update:
    job = runtime.context
    step = job.now.step
    if step.code or not KINDS[step.kind].languages:
        return {"code": step.code}
    if job.now.draft and not (state["code"] or state["lessons"] or state["tries"]):
        return {"code": job.now.draft}
    if choice := _first_open_choice(job, ""):
        return {"code": ""} | _asking(job, choice)
    with job.writing() as ledger:
        job.announce(ledger, "Writing code", budgets.MODEL_CALL)
        earlier = [a.code for a in ledger.all(Attempt, step=step.id, kind=step.kind)]
    present = state["code"] or next(reversed(earlier), "")
    try:
        reply = write(
            job.model(step.id), step_brief(job), present, state["lessons"], state["tries"]
        )
    except ModelError as error:
        return failing("model", [str(error)])
    if isinstance(reply, Choice):
        return {"code": ""} | _asking(job, reply)
    return {"code": reply}


def permit(state: StepState, runtime: Runtime[StepJob]) -> Update:
    """Ask whatever must be asked before this code runs."""
    job, code = runtime.context, state["code"]
    step = job.now.step
    if choice := _first_open_choice(job, code):
        return _asking(job, choice)
    try:
        sent = outgoing(job, code)
    except Refused as error:
        return failing("code", [str(error)], ["Its tool, arguments or references are wrong."])
    permitted = {"permitted": [sent.code, sent.calls]}
    reasons = list(sent.warnings)
    if step.kind not in UNJUDGED:
        about = step.instruction or step.title
        reasons += cautions(step.kind, code, about, job.tables, job.services.sandbox, job.stop)
    reasons += job.plan.recipe.to_confirm(step.id) if job.plan.recipe else []
    if step.kind == "think" and step.needs and job.seen.run.strict:
        reasons.append(
            "Strict mode is on, but this step needs values. The model and its judge would see:\n"
            + step_brief(job).tables
        )
    if not reasons and not _needs_review(job, code):
        return permitted | {"reviewed": False}
    rewritable = ("reject",) if not step.code else ()
    return (
        permitted
        | {"reviewed": True}
        | step_asking(
            job,
            kind="action",
            text=f"Run “{step.label}”?",
            evidence=reasons,
            code=sent.code,
            actions=("approve", *rewritable, "skip", "stop"),
        )
    )


def execute(state: StepState, runtime: Runtime[StepJob]) -> Update:
    job, code = runtime.context, state["code"]
    now, step = job.now, job.now.step
    made = {"step": step.id, "key": now.key, "code": code, "by_model": not step.code}
    try:
        sent: Outgoing | None = outgoing(job, code)
    except Refused:
        sent = None
    with job.writing() as ledger:
        # A crash between storing a result and the checkpoint must not run the code again.
        if stored := ledger.all(Result, generation=now.generation, state="new", **made):
            return {"result": stored[-1].id}
        # An approval is of these exact arguments, once: a crash in mid-call has used it up.
        if not sent or [sent.code, sent.calls] != state.get("permitted", [code, 0]):
            return {}
        # The review level may have been raised while the step waited here, paused or over budget.
        if (sent.warnings or _needs_review(job, code)) and not state["reviewed"]:
            return {}
        spending = (*budgets.EXECUTION, *(() if code else budgets.MODEL_CALL))
        job.announce(ledger, "Running", spending)
        number = ledger.run.executions = ledger.run.executions + 1
        revision = ledger.run.revision
        ledger.add(Attempt(number=number, revision=revision, kind=step.kind, **made))
        ledger.record(
            "step_started",
            step.id,
            attempt=number,
            revision=revision,
            key=now.key,
            code=code,
            written_after_approval=not step.code and not _shown_at_approval(ledger, step.id, code),
            needs=now.needs,
            **({} if sent.code == code else {"sent": sent.code}),
        )

    def record(kind: str, **data: Any) -> None:
        with job.store.write(job.run_id) as ledger:
            ledger.record(kind, step.id, attempt=number, **data)

    run = job.seen.run
    work = Work(
        step=step,
        code=sent.code,
        tables=job.tables,
        parameters=job.parameters,
        sandbox=job.services.sandbox,
        stop=job.stop,
        model=job.model(step.id),
        brief=lambda: step_brief(job),
        lessons=state["lessons"],
        settings=job.services.settings,
        identity=Identity(run.owner, run.id, step.id),
        may_read=job.services.client.configured and not (run.strict and step.kind == "lookup"),
        feeds_others=any(step.id in other.needs for other in job.plan.steps),
        record=record,
    )
    try:
        outcome = KINDS[step.kind].execute(work)
    except Stopped:
        _end_without_result(job, number, "Stopped before it finished.")
        raise
    except Asked as asked:
        _end_without_result(job, number, f"Stopped to ask: {asked.question}")
        topic = Topic(kind="ask", name=asked.question)
        return _asking(job, Choice(text=asked.question, options=tuple(asked.options), topic=topic))
    except ModelError as error:
        _end_without_result(job, number, str(error))
        return failing("model", [str(error)])
    except CodeError as error:
        _end_without_result(job, number, error.message)
        kind = FAILURES.get(error.kind, "code")
        return failing(kind, [error.message], [error.safe_message], error.column or "")
    return {"result": _keep(job, number, outcome, made)}


def _keep(job: StepJob, attempt: int, outcome: Outcome, made: Update) -> str:
    content = job.store.artifacts.put_table(outcome.table)
    result = Result(
        id=uuid.uuid4().hex[:12],
        attempt=attempt,
        generation=job.now.generation,
        needs=job.now.needs,
        content=content,
        row_count=outcome.table.num_rows,
        printed=outcome.printed,
        trace=outcome.trace,
        **made,
    )
    with job.store.write(job.run_id) as ledger:
        ledger.add(result)
        row = ledger.one(Attempt, number=attempt)
        row.ended_at, row.result = time.time(), result.id
        records.track(ledger, job.now).activity = "Checking"
        ledger.record(
            "result_stored",
            result.step,
            attempt=attempt,
            result=result.id,
            content=content,
            rows=result.row_count,
        )
    # Deleting a run with the same result may have removed the table meanwhile.
    if not job.store.artifacts.table(content).exists():
        job.store.artifacts.put_table(outcome.table)
    return result.id


def _shown_at_approval(ledger: Ledger, step_id: str, code: str) -> bool:
    drafts = [
        e for e in ledger.all(Event, kind="code_drafted", step=step_id) if e.data["code"] == code
    ]
    return bool(drafts and ledger.all(Event, Event.number > drafts[0].number, kind="plan_approved"))


def _end_without_result(job: StepJob, attempt: int, why: str) -> None:
    with job.store.write(job.run_id) as ledger:
        records.end_attempt(ledger, ledger.one(Attempt, number=attempt), why)


def _needs_review(job: StepJob, code: str) -> bool:
    return bool(code) and job.plan.review_of(job.now.step) == "code"


def _first_open_choice(job: StepJob, code: str) -> Choice | None:
    return next(open_choices(job.plan, job.seen.sources, job.now.step, code), None)


def _asking(job: StepJob, choice: Choice) -> Update:
    own_words = ("other",) if choice.topic.kind == "guidance" else ()
    return step_asking(
        job, kind="clarify", text=choice.text, choice=choice, actions=(*own_words, "skip", "stop")
    )
