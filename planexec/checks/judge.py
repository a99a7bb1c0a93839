"""A model's verdict on a result that a model's code produced."""

from typing import Literal

from pydantic import BaseModel

from planexec.llm.prompt import Model, StepBrief, prompt

MAX_TOKENS = 300


class Ruling(BaseModel):
    reason: str
    verdict: Literal["pass", "fail"]


class RulingOnPlan(BaseModel):
    reason: str
    verdict: Literal["pass", "fail", "wrong_instruction"]


def judge_result(model: Model, brief: StepBrief, code: str, result: str) -> Ruling | RulingOnPlan:
    """An instruction that a person wrote or added to is not the judge's to doubt."""
    may_doubt = bool(brief.background) and not brief.step.guidance
    messages = prompt("judge", brief=brief, code=code, result=result, may_doubt_plan=may_doubt)
    if may_doubt:
        return model.structured("judge", messages, RulingOnPlan, MAX_TOKENS)
    return model.structured("judge", messages, Ruling, MAX_TOKENS)
