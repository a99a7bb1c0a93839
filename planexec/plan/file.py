"""Plans as YAML text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import yaml
from pydantic import ValidationError

from planexec.errors import Refused
from planexec.plan.model import Plan

MAX_PLAN_BYTES = 5_000_000
MAX_PLAN_VALUES = 200_000
PROBLEMS_SHOWN = 5
PLAIN_SCALAR = re.compile(r"true|false|[-+]?((0|[1-9][\d_]*)|\d[\d_]*\.\d*(e.*)?|\.\w+)", re.I)
WORDING = {
    "extra_forbidden": "there is no such field; check its spelling",
    "missing": "this field is missing",
    "tuple_type": "this must be a list, such as [a, b]",
    "model_type": "this must be a mapping of fields",
    "too_short": "this must not be empty",
}


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        # YAML lets the last of two equal keys win, which would drop a step's checks unseen.
        seen: set[str] = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"{key.value!r} is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        # YAML 1.1 reads the store 00123 as 83, the country NO as false, and 12:30 as 750.
        tag = super().resolve(kind, value, implicit)
        guessed = tag.endswith((":bool", ":int", ":float")) and not PLAIN_SCALAR.fullmatch(value)
        return self.DEFAULT_SCALAR_TAG if guessed else tag

    def construct_scalar(self, node: yaml.ScalarNode | yaml.MappingNode) -> Any:
        # JSON writers escape an emoji as two halves, which YAML does not join. A lone half raises.
        return super().construct_scalar(node).encode("utf-16", "surrogatepass").decode("utf-16")


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        if any(mark in value for mark in "\x85\u2028\u2029"):
            return super().represent_scalar(tag, value, '"')
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def load_yaml(text: str | bytes, what: str = "text") -> Any:
    """Plain values, within limits. Raises `Refused`, calling the text `what`."""
    if len(text) > MAX_PLAN_BYTES:
        raise Refused(f"A {what} may be up to {MAX_PLAN_BYTES // 10**6} MB.")
    try:
        fields = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise Refused(f"The {what} is not valid YAML{line}: {error.problem}.") from None
    except yaml.YAMLError:
        raise Refused(f"The {what} is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise Refused(f"The {what} cannot be read: {error}.") from None
    _refuse_if_vast(fields, what)
    return fields


def parse_plan(text: str | bytes) -> Plan:
    """Raises `Refused`, naming the line or field at fault."""
    fields = load_yaml(text, "plan file")
    if not isinstance(fields, dict):
        raise Refused("A plan file is a YAML mapping with `goal`, `inputs` and `steps`.")
    with sound_plan(fields.get("steps")):
        return Plan.model_validate({k: v for k, v in fields.items() if v is not None})


def dump_plan(plan: Plan) -> str:
    fields = plan.model_dump(
        mode="json",
        exclude_defaults=True,
        exclude={"inputs": {"__all__": {"source", "replaced"}}, "steps": {"__all__": {"edited"}}},
    )
    return yaml.dump(fields, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=100)


@contextmanager
def sound_plan(steps: object = None) -> Iterator[None]:
    """Turn a failure to build a plan or a step into `Refused`, in plain words."""
    try:
        yield
    except ValidationError as invalid:
        errors = invalid.errors()
        # A list whose items were all refused is also reported as empty.
        causes = [error for error in errors if error["type"] != "too_short"] or errors
        problems = [
            _place(error["loc"], steps)
            + WORDING.get(error["type"], error["msg"].removeprefix("Value error, "))
            for error in causes[:PROBLEMS_SHOWN]
        ]
        raise Refused(f"The plan cannot be used: {'; '.join(problems)}.") from None


def _place(path: tuple[int | str, ...], steps: object) -> str:
    parts = [str(part + 1 if isinstance(part, int) else part) for part in path if part != "[key]"]
    match path:
        case ("steps", int(index), *_) if isinstance(steps, list):
            given = steps[index]
            name = given.get("id") if isinstance(given, dict) else None
            parts[:2] = [f"step {name!r}" if isinstance(name, str) else f"step {index + 1}"]
    return ", ".join(parts) + ": " if parts else ""


def _refuse_if_vast(fields: object, what: str) -> None:
    """YAML aliases let a few lines stand for billions of values."""
    pending = [fields]
    for _ in range(MAX_PLAN_VALUES):
        if not pending:
            return
        value = pending.pop()
        if isinstance(value, dict | list):
            pending.extend(value.values() if isinstance(value, dict) else value)
    raise Refused(f"A {what} may hold up to {MAX_PLAN_VALUES:,} values.")
