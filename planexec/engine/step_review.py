"""The nodes that test a result: checks in code first, then a model's verdict."""

from langgraph.runtime import Runtime

from planexec.checks import Finding, Subject, builtin_checks, check_headers, plan_check
from planexec.engine import budgets, records
from planexec.engine.briefing import step_brief
from planexec.engine.job import StepJob
from planexec.engine.judging import rule_on
from planexec.engine.step_state import FailureKind, StepState, failing, step_asking
from planexec.engine.threads import Update
from planexec.llm import ModelError
from planexec.plan.keys import check_key
from planexec.plan.model import EVIDENCE, UNJUDGED, with_dates
from planexec.store import Ledger
from planexec.store.rows import Result, Verdict, VerdictSource

JUDGE = "judge"
WRONG_PLAN = "The instruction does not fit the task. "


def check(state: StepState, runtime: Runtime[StepJob]) -> Update:
    job = runtime.context
    plan, now, run = job.plan, job.now, job.seen.run
    step, sandbox = now.step, job.services.sandbox
    with job.store.read(job.run_id) as ledger:
        result = ledger.one(Result, id=state["result"])
        known = {verdict.check for verdict in ledger.all(Verdict, result=result.id)}
        twins = ledger.all(Result, step=step.id, content=result.content, state="rejected")
    said = (run.task, *(answer for _, answer in run.clarifications), *step.guidance)
    facts = [
        name for name in step.needs if name in plan.by_id and plan.by_id[name].kind in EVIDENCE
    ]
    subject = Subject(
        kind=step.kind,
        code=result.code,
        by_model=result.by_model,
        instruction="\n".join((step.instruction, *said)),
        parameters=with_dates(plan.values),
        tables=job.tables,
        result=job.store.artifacts.table(result.content),
        trace=result.trace,
        asked="" if step.guidance else step.instruction,
        facts=facts,
        redone=bool(plan.recipe and step.id in plan.recipe.drafted),
        notes="\n".join(job.seen.own_notes),
    )
    built_in = [] if known or result.state != "new" else builtin_checks(subject, sandbox, job.stop)
    if built_in and run.strict and job.services.client.configured:
        built_in += check_headers(subject)
    if rejected := next((twin for twin in twins if twin.decided_by and not known), None):
        why = f"It is the same as the result that {rejected.decided_by} rejected: {rejected.reason}"
        built_in.append(
            Finding("rejected_before", "Differs from a rejected result", False, why, why)
        )
    wanted = {check_key(plan, one): one for one in step.checks}
    planned = {
        key: plan_check(one.sql, subject, sandbox, job.stop)
        for key, one in wanted.items()
        if key not in known
    }
    with job.store.write(job.run_id) as ledger:
        for finding in built_in:
            _keep(ledger, result, finding.name, "built in", finding.label, finding)
        for key, finding in planned.items():
            _keep(ledger, result, key, "plan", wanted[key].title or wanted[key].sql, finding)
        failed = [
            verdict
            for verdict in ledger.all(Verdict, result=result.id)
            if not verdict.holds and (verdict.source == "built in" or verdict.check in wanted)
        ]
        result = ledger.one(Result, id=result.id)
        if not failed and result.state == "new":
            result.state = "checked"
        if result.state == "accepted":
            records.withdraw_stale(ledger)
    if not failed:
        return {"checked_for": now.basis}
    evidence = [f"Not passed: {verdict.label}\n{verdict.evidence}" for verdict in failed]
    safe = [f"Not passed: {verdict.label}\n{verdict.safe_evidence}" for verdict in failed]
    return {"checked_for": now.basis} | failing("check", evidence, safe)


def judge(state: StepState, runtime: Runtime[StepJob]) -> Update:
    """Get a verdict on what a model wrote, then accept the result or show it to a person."""
    job = runtime.context
    now = job.now
    with job.store.read(job.run_id) as ledger:
        result = ledger.one(Result, id=state["result"])
        verdict = ledger.get(Verdict, result=result.id, check=JUDGE)
    if result.state != "checked":
        return {}
    if result.by_model and now.step.kind not in UNJUDGED:
        try:
            verdict = verdict or _ask_judge(job, result)
        except ModelError as error:
            return failing("model", [f"The result could not be judged. {error}"])
        if not verdict.passed:
            with job.store.write(job.run_id) as ledger:
                records.withdraw_stale(ledger)
                ledger.run.draft = None
            job.bell.set()
            kind: FailureKind = "plan" if verdict.evidence.startswith(WRONG_PLAN) else "verdict"
            return failing(kind, [f"{verdict.label}\n{verdict.evidence}"])
    with job.writing() as ledger:
        # A check added meanwhile comes first; the scheduler starts the thread afresh for it.
        if job.now.basis != state["checked_for"]:
            return {}
        if job.plan.review_of(job.now.step) == "results":
            return step_asking(
                job,
                kind="result",
                text=f"Is the result of “{now.step.label}” right?",
                result=result.id,
                code=result.code,
                actions=("approve", "reject", "skip", "stop"),
            )
        if (result := ledger.one(Result, id=result.id)).state == "checked":
            records.decide(ledger, result, "accepted")
            records.withdraw_stale(ledger, job.seen)
    return {}


def _ask_judge(job: StepJob, result: Result) -> Verdict:
    with job.writing() as ledger:
        # Asking again about the same work would only wait for the judge to slip.
        same = {"step": result.step, "key": result.key, "generation": result.generation}
        for twin in ledger.all(Result, code=result.code, content=result.content, **same):
            if earlier := ledger.get(Verdict, result=twin.id, check=JUDGE):
                said = earlier.evidence
                finding = Finding(JUDGE, earlier.label, earlier.passed, said, said)
                return _keep(ledger, result, JUDGE, "model", earlier.label, finding)
        job.announce(ledger, "Being judged", budgets.MODEL_CALL)
    # Later steps and the report may now start from this result.
    job.bell.set()
    brief = step_brief(job, result.code)
    ruling, model = rule_on(job, brief, result)
    said = f"{ruling.does} {ruling.reason}".strip()
    reason = (WRONG_PLAN if ruling.verdict == "wrong_instruction" else "") + said
    label = "The model's verdict" + (" on the code alone (strict mode)" if brief.strict else "")
    with job.store.write(job.run_id, model) as ledger:
        finding = Finding(JUDGE, label, ruling.verdict == "pass", reason, reason)
        return _keep(ledger, result, JUDGE, "model", label, finding)


def _keep(
    ledger: Ledger, result: Result, key: str, source: VerdictSource, label: str, finding: Finding
) -> Verdict:
    told: Update = {"check": key, "source": source, "label": label, "passed": finding.passed}
    ledger.record("verdict", result.step, result=result.id, evidence=finding.evidence, **told)
    return ledger.add(
        Verdict(
            result=result.id, evidence=finding.evidence, safe_evidence=finding.safe_evidence, **told
        )
    )
