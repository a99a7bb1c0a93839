"""Hashes that decide what must run again. Stored results are found by them."""

from collections.abc import Mapping

from planexec.plan.hashing import digest
from planexec.plan.model import Check, Plan, Step, mentions


def step_key(plan: Plan, step: Step, contents: Mapping[str, str]) -> str:
    """What a step was asked to do, given the content of its needs. Not its title or checks."""
    return digest(
        step.kind,
        step.instruction,
        step.code,
        step.guidance,
        step.answers,
        {name: parameter.value for name, parameter in plan.parameters_of(step).items()},
        {need: contents[need] for need in step.needs},
    )


def check_key(plan: Plan, check: Check) -> str:
    used = {name: value for name, value in plan.values.items() if mentions(check.sql, name)}
    return digest(check.sql, used)
