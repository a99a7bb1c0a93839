"""Getting a model's ruling on a result: alone, or in one call with others that are waiting."""

from planexec.checks.judge import Ruling, judge_result, judge_several
from planexec.engine import budgets
from planexec.engine.briefing import result_text
from planexec.engine.docket import Case
from planexec.engine.job import StepJob
from planexec.llm import ModelError
from planexec.llm.prompt import StepBrief, rendered
from planexec.plan.model import UNJUDGED
from planexec.store.rows import Result


def rule_on(job: StepJob, brief: StepBrief, result: Result) -> tuple[Ruling, str]:
    """The ruling, and the model that gave it. What a shared call leaves open is asked alone."""
    plan, step = job.plan, brief.step
    shown = result_text(job.store, "result", result, brief.strict)
    # Text from one file or page must not sway the verdict on what does not come from it.
    upstream = plan.upstream(step.id)
    origins = {n for n in upstream if n in plan.inputs or plan.by_id[n].kind in UNJUDGED}
    case = Case(
        step=step.id,
        name=f"{step.id}-{result.id[:4]}",
        text=rendered("case", brief=brief, code=result.code, result=shown),
        may_doubt=brief.open_to_doubt,
        # The judge of a person's own instruction is not shown the task, which it outranks.
        company=(origins, step.edited, brief.open_to_doubt),
    )
    if _may_share(job, brief):
        with job.docket.turn(case, job.stop) as cases:
            if len(cases) == 1:
                return _alone(job, case)
            if cases:
                _together(job, cases)
    return case.ruled or _alone(job, case)


def _may_share(job: StepJob, brief: StepBrief) -> bool:
    step = brief.step
    return not (
        # Guidance outranks all before it in a prompt, so it would bear on other cases.
        step.guidance
        # Values that strict mode let one step see must not turn up in another's reason.
        or brief.strict != job.seen.run.strict
        # Nothing starts ahead of this verdict, so it must not wait for what would.
        or job.plan.review_of(step) == "results"
    )


def _alone(job: StepJob, case: Case) -> tuple[Ruling, str]:
    job.ask_leave(budgets.MODEL_CALL)
    model = job.model(case.step)
    return judge_result(model, case.text, case.may_doubt), model.name


def _together(job: StepJob, cases: list[Case]) -> None:
    job.ask_leave(budgets.MODEL_CALL)
    whole = sum(case.size for case in cases)
    model = job.model(shares={case.step: case.size / whole for case in cases})
    try:
        rulings = judge_several(model, {case.name: case.text for case in cases}, cases[0].may_doubt)
    except ModelError:
        job.docket.stop_joining()
        return
    for case, ruling in zip(cases, rulings, strict=True):
        case.ruled = ruling, model.name
