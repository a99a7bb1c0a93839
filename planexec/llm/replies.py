"""Finding the answer in what a model wrote."""

import json
import re
from collections.abc import Iterator
from typing import TypeVar

from pydantic import BaseModel, ValidationError

T = TypeVar("T", bound=BaseModel)

_OPENING = re.compile(r"\s*<(think|thinking|reasoning)>")
# Some chat templates put the opening tag in the prompt, so only the closing one is written.
_LONE_CLOSING = re.compile(r"^</think>|</think>\n\n", re.MULTILINE)
_OBJECT_START = re.compile(r"""\{\s*(["'}]|\w+\s*:)""")
_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]|\\.)*+"?|[{}]', re.DOTALL)
_SHOWN_ERRORS = 8


def without_reasoning(text: str) -> str:
    """Drop reasoning from the start. A tag in the answer itself is data, and stays."""
    while opening := _OPENING.match(text):
        text = text.partition(f"</{opening[1]}>")[2]
    if "<think>".startswith(text.strip()):
        return ""
    may_be_reasoning = "<think>" not in text and not text.lstrip().startswith(("{", "`"))
    if may_be_reasoning and (closing := _LONE_CLOSING.search(text)):
        text = text[closing.end() :]
    return text.strip()


def has_reasoning(text: str) -> bool:
    """Empty tags, which models write when their reasoning is switched off, do not count."""
    return len(text.strip()) - len(without_reasoning(text)) > len("<think>\n\n</think>\n\n")


def parse(text: str, schema: type[T]) -> T:
    """The one JSON object in `text` that fits `schema`. Raises `ValueError` to show the model."""
    found: list[T] = []
    problem = "The reply holds no JSON object."
    longest = 0
    for candidate in _objects(text):
        try:
            value = _validate(candidate, schema)
        except ValueError as error:
            if len(candidate) > longest:
                problem, longest = explain(error), len(candidate)
        else:
            if value not in found:
                found.append(value)
    if len(found) > 1:
        raise ValueError("The reply holds several different answers. Give exactly one.")
    if not found:
        raise ValueError(problem)
    return found[0]


def _validate(candidate: str, schema: type[T]) -> T:
    def refuse(name: str) -> None:
        raise ValueError(f"{name} is not a JSON value.")

    def unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
        fields: dict[str, object] = {}
        for name, value in pairs:
            if fields.setdefault(name, value) != value:
                raise ValueError(f"{name} is given twice, with different values.")
        return fields

    # A raw line break inside a string has only one reading, and models write them in code.
    try:
        value = json.loads(candidate, strict=False, parse_constant=refuse, object_pairs_hook=unique)
    except RecursionError:
        raise ValueError("The JSON is nested too deeply.") from None
    try:
        return schema.model_validate_json(json.dumps(value), strict=True)
    except ValidationError as error:
        # After a "before" validator, strict mode wants a real tuple, which JSON cannot give.
        if all(e["type"] == "tuple_type" and isinstance(e["input"], list) for e in error.errors()):
            return schema.model_validate(value)
        raise


def _objects(text: str) -> Iterator[str]:
    """Outermost objects only: a whole part of a broken answer must not pass for the answer."""
    position = 0
    while start := _OBJECT_START.search(text, position):
        depth = 0
        for token in _STRING_OR_BRACE.finditer(text, start.start()):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if depth == 0:
                position = token.end()
                yield text[start.start() : position]
                break
        else:
            raise ValueError("The JSON object is not closed. Check its quotes and braces.")


def explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        near = error.doc[max(0, error.pos - 30) : error.pos + 30]
        return f"The JSON is not valid: {error.msg}, near: {near}"
    if not isinstance(error, ValidationError):
        return str(error)
    return "; ".join(
        f"{'.'.join(map(str, item['loc'])) or 'reply'}: {item['msg']}"
        for item in error.errors()[:_SHOWN_ERRORS]
    )
