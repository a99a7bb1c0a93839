"""What differs between two plans, in words that an analyst can review."""

import difflib
from collections.abc import Iterator

from planexec.plan.model import Frozen, Input, Parameter, Plan, Step
from planexec.plan.reading_words import corrections_in_words

REVIEW_WORDS = {
    "failures": "Failures only",
    "results": "Every result",
    "code": "Code before it runs",
    None: "As for the run",
}
KIND_WORDS = {
    "sql": "Query",
    "python": "Python",
    "chart": "Chart",
    "think": "Written by a model",
    "lookup": "Look up in documents",
    "search": "Web search",
    "tool": "Tool",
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
        yield f"Input {name}", *_inputs(old.inputs.get(name), new.inputs.get(name))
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
        "kind": KIND_WORDS[step.kind],
        "needs": ", ".join(step.needs),
        "instruction": step.instruction,
        "code": step.code,
        "checks": "\n".join(f"{c.title}: {c.sql}".removeprefix(": ") for c in step.checks),
        "guidance": "\n".join(step.guidance),
        "answers": "\n".join(f"{question} {answer}" for question, answer in step.answers.items()),
        "review level": REVIEW_WORDS[step.review] if step.review else "",
    }


def _whole(step: Step) -> str:
    parts = _parts(step).items()
    return _lines(*(f"{part.capitalize()}: {text}" for part, text in parts if text))


def _lines(*facts: str) -> str:
    """Only a fact's first line starts at the margin, so nobody's own words can pass for one."""
    return "\n".join(fact.replace("\n", "\n    ") for fact in facts if fact)


def _value(parameter: Parameter | None) -> str:
    if parameter is None:
        return ""
    options = ", ".join(map(str, parameter.options))
    return _lines(
        "The value is to be chosen" if parameter.value is None else f"Value: {parameter.value}",
        f"Meaning: {parameter.description}" * bool(parameter.description),
        f"Options: {options}" * bool(options),
    )


def _inputs(old: Input | None, new: Input | None) -> tuple[str, str]:
    was, now = (_lines(*_input(given)) if given else "" for given in (old, new))
    if old and new and was == now and old.source != new.source:
        return _lines(*_input(old), "The contents as before"), _lines(*_input(new), "New contents")
    return was, now


def _input(given: Input) -> Iterator[str]:
    yield f"File: {given.file}"
    yield f"Sheet: {given.sheet}" * (given.sheet is not None)
    yield f"Table in the file: {given.table}" * (given.table is not None)
    yield from corrections_in_words(given.reading)
