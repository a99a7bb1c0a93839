"""What differs between two plans, in words that an analyst can review."""

import difflib
from collections.abc import Iterator

from planexec.plan.model import Frozen, Input, Parameter, Plan, Step

REVIEW_WORDS = {
    "failures": "Failures only",
    "results": "Every result",
    "code": "Code before it runs",
    None: "As for the run",
}


class Difference(Frozen):
    heading: str
    old: str
    new: str

    @property
    def lines(self) -> str:
        """Each line after `-` (removed), `+` (added) or a space."""
        old, new = self.old.splitlines(), self.new.splitlines()
        return "\n".join(
            f"{line[0]} {line[1:]}"
            for line in list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:]
            if not line.startswith("@@")
        )


def diff(old: Plan, new: Plan) -> list[Difference]:
    return [
        Difference(heading=heading, old=before, new=after)
        for heading, before, after in _compare(old, new)
        if before != after
    ]


def _compare(old: Plan, new: Plan) -> Iterator[tuple[str, str, str]]:
    yield "Goal", old.goal, new.goal
    yield "Assumptions", "\n".join(old.assumptions), "\n".join(new.assumptions)
    yield "Success criteria", "\n".join(old.criteria), "\n".join(new.criteria)
    yield "Review level", REVIEW_WORDS[old.review], REVIEW_WORDS[new.review]
    for name in old.parameters | new.parameters:
        yield (
            f"Parameter {name}",
            _value(old.parameters.get(name)),
            _value(new.parameters.get(name)),
        )
    for name in old.inputs | new.inputs:
        yield f"Input {name}", _input(old.inputs.get(name)), _input(new.inputs.get(name))
    for step in old.steps:
        if step.id not in new.by_id:
            yield f"Delete “{step.label}”", _whole(step), ""
    for step in new.steps:
        if before := old.by_id.get(step.id):
            for (part, was), now in zip(_parts(before).items(), _parts(step).values(), strict=True):
                handed_over = part == "code" and not now and step.kind != "think"
                ending = " (the model will rewrite it)" if handed_over else ""
                yield f"“{step.label}”: {part}{ending}", was, now
        else:
            yield f"Add “{step.label}”", "", _whole(step)
    orders = [[name for name in a.by_id if name in b.by_id] for a, b in ((old, new), (new, old))]
    was, now = ("\n".join(new.by_id[name].label for name in order) for order in orders)
    yield "Order of steps", was, now
    yield "Report wording", old.report, new.report


def _parts(step: Step) -> dict[str, str]:
    return {
        "title": step.title,
        "kind": step.kind,
        "needs": ", ".join(step.needs),
        "instruction": step.instruction,
        "code": step.code,
        "checks": "\n".join(f"{c.title}: {c.sql}".removeprefix(": ") for c in step.checks),
        "guidance": "\n".join(step.guidance),
        "answers": "\n".join(f"{question} {answer}" for question, answer in step.answers.items()),
        "review level": REVIEW_WORDS[step.review] if step.review else "",
    }


def _whole(step: Step) -> str:
    return "\n".join(f"{part}: {text}" for part, text in _parts(step).items() if text)


def _value(parameter: Parameter | None) -> str:
    if parameter is None:
        return ""
    value = "to be chosen" if parameter.value is None else parameter.value
    options = f"options: {', '.join(map(str, parameter.options))}" if parameter.options else ""
    return "\n".join(filter(None, (str(value), parameter.description, options)))


def _input(given: Input | None) -> str:
    if given is None:
        return ""
    reading = given.reading.model_dump(exclude_defaults=True)
    for column, how in reading.pop("columns", {}).items():
        reading[f"column {column}"] = ", ".join(map(str, how.values()))
    facts = {"file": given.file, "sheet": given.sheet, "table": given.table} | reading
    facts["data fingerprint"] = given.source[:8]
    return "\n".join(f"{k.replace('_', ' ')}: {v}" for k, v in facts.items() if v is not None)
