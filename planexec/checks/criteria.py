"""A model's verdict on whether the results meet the plan's success criteria."""

from collections.abc import Mapping

from pydantic import BaseModel

from planexec.llm.prompt import Model, prompt

TOKENS_EACH = 150


class Assessment(BaseModel):
    reason: str
    met: bool


class Assessments(BaseModel):
    criteria: list[Assessment]
    caveat: str | None = None


def assess(model: Model, count: int, context: Mapping[str, object]) -> Assessments:
    def one_each(reply: Assessments) -> None:
        if len(reply.criteria) != count:
            raise ValueError(f"Give exactly {count} entries in criteria, in order.")

    shape = Assessments.model_json_schema()
    shape["properties"]["criteria"] |= {"minItems": count, "maxItems": count}
    messages = prompt("criteria", **context)
    room = TOKENS_EACH * (count + 1)
    return model.structured(
        "judge", messages, Assessments, room, validate=one_each, json_schema=shape
    )
