"""Getting a model's ruling on a result: alone, or in one call with others that are waiting."""

from contextlib import suppress

from pydantic import BaseModel

from planexec.checks.judge import MAX_TOKENS, Ruling, judge_result
from planexec.engine import budgets
from planexec.engine.docket import Case
from planexec.engine.job import StepJob
from planexec.llm import ModelError
from planexec.llm.prompt import prompt


class Numbered(BaseModel):
    case: int


class NumberedRuling(Ruling, Numbered):
    """The number comes first, so that the model knows which case it is describing."""


class Rulings(BaseModel):
    cases: list[NumberedRuling]


def rule_on(job: StepJob, case: Case) -> tuple[Ruling, str]:
    """The ruling, and the model that gave it. What a shared call leaves open is asked alone."""
    # Values that strict mode let one step see must not turn up in the reason given to another.
    if case.brief.strict == job.seen.run.strict:
        with job.docket.turn(case, job.stop) as cases:
            if len(cases) == 1:
                return _alone(job, case)
            if cases:
                _together(job, cases)
    return (case.ruling, case.judge) if case.ruling else _alone(job, case)


def _alone(job: StepJob, case: Case) -> tuple[Ruling, str]:
    job.ask_leave(budgets.MODEL_CALL)
    model = job.model(case.brief.step.id)
    return judge_result(model, case.brief, case.code, case.result), model.name


def _together(job: StepJob, cases: list[Case]) -> None:
    job.ask_leave(budgets.MODEL_CALL)
    whole = sum(case.size for case in cases)
    model = job.model(shares={case.brief.step.id: case.size / whole for case in cases})
    shape = Rulings.model_json_schema()
    shape["$defs"]["NumberedRuling"]["required"] = list(NumberedRuling.model_fields)
    messages, room = prompt("judge_several", cases=cases), MAX_TOKENS * len(cases)
    with suppress(ModelError):
        reply = model.structured("judge", messages, Rulings, room, json_schema=shape, repairs=0)
        # If one is missing or doubled, the numbers of the rest cannot be trusted either.
        if [ruling.case for ruling in reply.cases] == list(range(1, len(cases) + 1)):
            for case, ruling in zip(cases, reply.cases, strict=True):
                if ruling.verdict != "wrong_instruction" or case.brief.open_to_doubt:
                    case.judge, case.ruling = model.name, ruling
            return
    job.docket.stop_joining()
