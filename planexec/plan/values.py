"""Giving parameters the values that a person typed."""

import math
import re
from collections.abc import Mapping
from datetime import date

from planexec.errors import Refused
from planexec.plan.model import ISO_DAY, Parameter, Plan, Value

ISO_MONTH = re.compile(r"\d{4}-(0[1-9]|1[0-2])")


def with_values(plan: Plan, typed: Mapping[str, str]) -> Plan:
    """Each value must be of the same sort as the one that it replaces."""
    if unknown := typed.keys() - plan.parameters.keys():
        known = ", ".join(plan.parameters) or "none"
        raise Refused(f"The plan has no parameter {min(unknown)!r}. Its parameters are: {known}.")
    changed = {}
    for name, text in typed.items():
        parameter = plan.parameters[name]
        if plan.recipe and name in plan.recipe.dates and parameter.options:
            # These options are only suggestions.
            parameter = parameter.replace(value=parameter.options[0], options=())
        changed[name] = parameter.replace(value=_read(name, parameter, text.strip()))
    return plan.replace(parameters=plan.parameters | changed)


def _read(name: str, parameter: Parameter, text: str) -> Value:
    options = {str(option): option for option in parameter.options}
    if text in options:
        return options[text]
    if options:
        raise Refused(f"{name} is one of {', '.join(options)}, not {text!r}.")
    old = parameter.value
    try:
        if isinstance(old, bool):
            return {"true": True, "false": False}[text.lower()]
        if isinstance(old, int | float):
            if math.isfinite(number := float(text)):
                return int(text) if isinstance(old, int) and text.lstrip("-").isdigit() else number
        elif ISO_DAY.fullmatch(str(old)):
            return date.fromisoformat(text).isoformat()
        elif text and (not ISO_MONTH.fullmatch(str(old)) or ISO_MONTH.fullmatch(text)):
            return text
    except (KeyError, ValueError):
        pass
    raise Refused(f"{name} cannot be {text!r}. Write it like its present value, {old}.")
