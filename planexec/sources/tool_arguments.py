"""Checks a tool's arguments and writes out their defaults, so that all of it can be approved."""

import json
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from pydantic_core import to_json
from referencing import Registry

from planexec.errors import Refused
from planexec.sources.tool import Tool


def complete(tool: Tool, arguments: Mapping[str, Any]) -> dict[str, Any]:
    given = _as_json(tool, arguments)
    if claimed := [name for name in given if name in tool.hidden]:
        raise Refused(
            f"The argument {claimed[0]} of {tool.name} says who is acting. "
            "It is filled in from the run, so leave it out."
        )
    known = tool.schema.get("properties")
    open_ended = known is None or tool.schema.get("additionalProperties", False) is not False
    if not open_ended and (unknown := [name for name in given if name not in (known or {})]):
        takes = ", ".join(known or {}) or "none"
        raise Refused(f"The tool {tool.name} has no argument {unknown[0]}. It takes: {takes}.")
    try:
        # An empty registry, so that a schema cannot have an address fetched.
        kind = validator_for(tool.schema, Draft202012Validator)
        validator = kind(tool.schema, registry=Registry(), format_checker=FormatChecker())
        if not (error := best_match(validator.iter_errors(given))):
            _fill(given, tool.schema, validator, tool.schema)
    except Exception:
        raise Refused(
            f"The tool {tool.name} describes its arguments in a way that cannot be read. "
            "Tell whoever keeps it."
        ) from None
    if error:
        place = ".".join(map(str, error.absolute_path))
        subject = (
            f"The argument {place} of {tool.name} is" if place else f"The call of {tool.name} is"
        )
        raise Refused(f"{subject} not valid: {error.message[:500]}.")
    return given


def _as_json(tool: Tool, arguments: object) -> dict[str, Any]:
    if not isinstance(arguments, Mapping):
        raise Refused(f"Give the arguments of {tool.name} as names with values.")
    try:
        given: dict[str, Any] = json.loads(to_json(dict(arguments)))
        json.dumps(given, allow_nan=False)
    except ValueError:
        raise Refused(
            f"An argument of {tool.name} is a missing or infinite number, or is not plain data."
        ) from None
    return given


def _fill(value: Any, schema: Any, validator: Any, root: dict[str, Any]) -> None:
    """Write defaults into a valid value, at every depth."""
    if not (isinstance(value, dict | list) and isinstance(schema, dict)):
        return

    def fits(candidate: object, part: object) -> bool:
        return bool(validator.evolve(schema=part).is_valid(candidate))

    either = schema.get("anyOf") or schema.get("oneOf") or []
    choices = [part for part in either if fits(value, part)]
    for part in (_referred(schema, root), *schema.get("allOf", []), *choices[:1]):
        _fill(value, part, validator, root)
    if isinstance(value, list):
        for item in value:
            _fill(item, schema.get("items"), validator, root)
        return
    properties = schema.get("properties", {})
    for name, part in properties.items():
        # Servers often give null as the default of an argument that may not be null.
        if isinstance(part, dict) and "default" in part and fits(part["default"], part):
            value.setdefault(name, deepcopy(part["default"]))
    for name, item in value.items():
        _fill(item, properties.get(name, schema.get("additionalProperties")), validator, root)


def _referred(schema: dict[str, Any], root: dict[str, Any]) -> object:
    group, _, name = schema.get("$ref", "").removeprefix("#/").partition("/")
    return root.get(group, {}).get(name)
