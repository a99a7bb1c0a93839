"""A model's verdict on a result that a model's code produced."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel

from planexec.llm.prompt import Model, prompt

MAX_TOKENS = 300


class Ruling(BaseModel):
    # A model asked first for its reason argues itself into a fault; a description comes first.
    does: str = ""
    verdict: Literal["pass", "fail", "wrong_instruction"]
    reason: str


class Named(BaseModel):
    case: str


class NamedRuling(Ruling, Named):
    # The name comes first, so that the model knows which case it is describing.
    pass


class Rulings(BaseModel):
    cases: list[NamedRuling]


def judge_result(model: Model, case: str, may_doubt: bool) -> Ruling:
    return model.structured(
        "judge",
        prompt("judge", case=case, may_doubt=may_doubt),
        Ruling,
        MAX_TOKENS,
        validate=lambda ruling: _expect_offered(ruling, may_doubt),
        json_schema=_shape(Ruling, may_doubt),
    )


def judge_several(model: Model, cases: Mapping[str, str], may_doubt: bool) -> list[NamedRuling]:
    """One ruling for each case, in order, or else `ModelError`.

    Only a case's heading gives its name, and the schema does not. So where a provider silently
    cuts a long prompt, the model cannot rule on what it never read.
    """

    def whole(reply: Rulings) -> None:
        said = [ruling.case.lower().removeprefix("case ") for ruling in reply.cases]
        if said != [name.lower() for name in cases]:
            raise ValueError("The reply does not answer each case once, so none of it counts.")
        for ruling in reply.cases:
            _expect_offered(ruling, may_doubt)

    each = {"type": "array", "items": _shape(NamedRuling, may_doubt)}
    return model.structured(
        "judge",
        prompt("judge_several", cases=cases, may_doubt=may_doubt),
        Rulings,
        MAX_TOKENS * len(cases),
        validate=whole,
        json_schema={"type": "object", "properties": {"cases": each}, "required": ["cases"]},
        repairs=0,
        divisible=True,
    ).cases


def _shape(form: type[Ruling], may_doubt: bool) -> dict[str, Any]:
    shape = form.model_json_schema()
    shape["required"] = list(form.model_fields)
    del shape["properties"]["does"]["default"]
    if not may_doubt:
        shape["properties"]["verdict"]["enum"] = ["pass", "fail"]
    return shape


def _expect_offered(ruling: Ruling, may_doubt: bool) -> None:
    if ruling.verdict == "wrong_instruction" and not may_doubt:
        raise ValueError('The verdict is "pass" or "fail".')
