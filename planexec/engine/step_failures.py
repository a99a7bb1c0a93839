"""What follows a failure: a retry, a replan or a question, by its kind and the tries so far."""

import difflib
import re

import pyarrow.parquet as pq
from langgraph.runtime import Runtime

from planexec.engine import budgets, records
from planexec.engine.job import StepJob
from planexec.engine.step_state import Failure, StepState, step_asking
from planexec.engine.threads import Update
from planexec.plan.gates import Choice, Topic
from planexec.store.rows import Result

MAX_RETRY_COUNT = 2
REWRITING_HELPS = ("code", "column", "check", "verdict", "rejected")
CALLS_FOR_REPLAN = ("code", "check", "verdict", "plan")
HEADLINES = {
    "code": "“{}” stopped with an error.",
    "column": "“{}” uses a column that is not there.",
    "refused": "“{}” cannot run on this machine.",
    "check": "“{}” failed a check.",
    "verdict": "The model judged the result of “{}” wrong.",
    "plan": "The model doubts that “{}” is what the task needs.",
    "rejected": "The result of “{}” was rejected.",
    "model": "“{}” is waiting for a model.",
}


def weigh_failure(state: StepState, runtime: Runtime[StepJob]) -> Update:
    """Leave `question` empty to retry, fill it to ask, or drop the failure to begin again."""
    job, failure = runtime.context, state["failure"]
    assert failure
    step, kind = job.now.step, failure["kind"]
    most = job.services.settings.number("MAX_RETRY_COUNT", MAX_RETRY_COUNT)
    columns = _nearest_columns(job, failure)
    with job.writing() as ledger:
        # A failure under checks that have since been edited says nothing about the step.
        if kind == "check" and state["checked_for"] != job.now.basis:
            return {"failure": None}
        may_retry = state["tries"] < most and not budgets.reached(ledger.run, ["loops"])
        if not step.code and kind in REWRITING_HELPS and may_retry and not _must_ask(job, failure):
            ledger.run.retries += 1
            return {"tries": state["tries"] + 1}
        headline = HEADLINES[kind].format(step.label)
        if not step.code and kind in CALLS_FOR_REPLAN:
            evidence = failure["safe_evidence" if ledger.run.strict else "evidence"]
            # A think step's judge saw values, by a leave that does not cover the planner.
            evidence = [] if ledger.run.strict and step.kind == "think" else evidence
            why = "\n".join((f"Step {step.id}: {headline}", *evidence))
            records.want_replan(ledger, job.now.basis, why)

    choice = None
    # A name that is not in the code came from the data, and guidance goes to the model.
    if columns and not step.code and failure["column"] in state["code"]:
        text = f"There is no column “{failure['column']}”. Which one is meant?"
        choice = Choice(
            text=text, options=columns, topic=Topic(kind="column", name=failure["column"])
        )
    hint = [f"The nearest columns are: {', '.join(columns)}."] if columns and step.code else []
    return step_asking(
        job,
        kind="clarify" if choice else "failed_check" if state["result"] else "error",
        text=headline,
        evidence=(*failure["evidence"], *hint),
        choice=choice,
        code=state["code"],
        result=state["result"] or None,
        outage=kind == "model",
        actions=("retry", *(("accept",) if state["result"] else ()), "skip", "stop"),
    )


def retry(state: StepState, runtime: Runtime[StepJob]) -> Update:
    job, failure = runtime.context, state["failure"]
    assert failure
    if failure["kind"] == "model":
        return {"failure": None}
    with job.store.write(job.run_id) as ledger:
        # One that was accepted before a check was edited is kept, for undo to bring back.
        result = ledger.get(Result, id=state["result"])
        if result and result.state in ("new", "checked"):
            records.decide(ledger, result, "rejected", "\n".join(failure["evidence"]))
    latest = failure["safe_evidence" if job.seen.run.strict else "evidence"]
    lessons = [*(lesson for lesson in state["lessons"][-2:] if lesson not in latest), *latest]
    return {"failure": None, "result": "", "lessons": lessons}


def _columns(job: StepJob) -> list[str]:
    return [name for path in job.tables.values() for name in pq.read_schema(path).names]


def _nearest_columns(job: StepJob, failure: Failure) -> tuple[str, ...]:
    if not failure["column"]:
        return ()
    return tuple(difflib.get_close_matches(failure["column"], set(_columns(job)), n=6, cutoff=0))


def _must_ask(job: StepJob, failure: Failure) -> bool:
    """A column that the instruction calls for is absent: a retry would only guess at another."""
    if not (column := failure["column"]):
        return False
    bare = [re.sub(r"[\W_]", "", name.lower()) for name in (column, *_columns(job))]
    name, instruction = re.escape(column), job.now.step.instruction
    named = rf"""["'`“「]{name}["'`”」]|column {name}\b|\b{name} column|{name} ?(列|字段)"""
    to_be_made = (
        rf"(\b(new|create|add a|derive|called|named|as)\b|新增|新建|生成|命名)[^.。]{{0,24}}{name}"
        rf"|\[{name}\]"
    )
    asked_for = re.search(named, instruction, re.I) and not re.search(to_be_made, instruction, re.I)
    return bare[0] not in bare[1:] and bool(asked_for)
