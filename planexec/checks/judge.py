"""A model's verdict on a result that a model's code produced."""

from typing import Literal

from pydantic import BaseModel

from planexec.llm.prompt import Model, StepBrief, prompt

MAX_TOKENS = 300


class Ruling(BaseModel):
    # A model asked first for its reason argues itself into a fault; a description comes first.
    does: str = ""
    verdict: Literal["pass", "fail", "wrong_instruction"]
    reason: str


def judge_result(model: Model, brief: StepBrief, code: str, result: str) -> Ruling:
    may_doubt = brief.open_to_doubt
    messages = prompt("judge", brief=brief, code=code, result=result, may_doubt_plan=may_doubt)
    shape = Ruling.model_json_schema()
    shape["required"] = list(Ruling.model_fields)

    def offered(ruling: Ruling) -> None:
        if ruling.verdict not in shape["properties"]["verdict"]["enum"]:
            raise ValueError('The verdict is "pass" or "fail".')

    if not may_doubt:
        shape["properties"]["verdict"]["enum"] = ["pass", "fail"]
    return model.structured(
        "judge", messages, Ruling, MAX_TOKENS, validate=offered, json_schema=shape
    )
