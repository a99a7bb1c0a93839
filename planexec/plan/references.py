"""The references in a report template. They are parsed, never evaluated."""

import re
from dataclasses import dataclass

from planexec.errors import Refused

_QUOTED = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|“[^”\n]*+”|`[^`\n]*+`)"""
_NAME = rf"(?:{_QUOTED}|\w[\w-]*+)"
_VALUE = rf"""(?:{_QUOTED}|[\w+-][\w.:/+-]*+)"""
_CONDITION = rf"({_NAME})\s*+==?\s*+({_VALUE})"
_AND = r"(?:\s*+[,，]\s*+|\s++(?:and|AND)\s++)"
_REFERENCE = re.compile(
    rf"(?P<name>{_NAME})"
    rf"(?P<conditions>(?:\s*+\[\s*+{_CONDITION}(?:{_AND}{_CONDITION})*+\s*+\])*+)"
    rf"(?:\s*+\.\s*+(?P<column>{_NAME})|\s*+\[\s*+(?P<key>{_QUOTED})\s*+\])?"
    r"(?:\s*+[:：]\s*+(?P<format>.*))?"
)
_FACT = re.compile(
    rf"(?P<name>{_NAME})\s*+\[\s*+(?P<number>[1-9][0-9]{{0,3}})\s*+\]"
    r"(?:\.(?P<column>fact|quote|source|title|page|published|retrieved))?"
)
# Braces inside quotes belong to a name. Failing that, take what is there so as to name the fault.
_BRACES = re.compile(
    rf"\{{\{{(?!\{{)(?:((?>{_QUOTED}|[^{{}}]){{0,500}}+)\}}\}}|[^{{}}\n]{{0,500}}+\}}{{0,2}})"
)
# Two digits of width and precision at most, so that a format cannot ask for gigabytes.
_NUMBER_FORMAT = re.compile(r"[<>^]?[+-]?z?0?[0-9]{0,2}[,_]?(?:\.[0-9]{1,2})?[defgsEG%]?")
_DATE_FORMAT = re.compile(r"(?=.*%)(?:%-?[aAbBdHIjmMpSyY]|[^%0-9\x00-\x1f]){1,40}")
_FORMS = 'Write {{ step }}, {{ step.column }} or {{ step[region="North"].column:,.2f }}.'


@dataclass(frozen=True)
class Reference:
    written: str
    name: str
    conditions: tuple[tuple[str, str], ...] = ()
    """Columns and the values they must have, as text: the column's type decides how to compare."""
    column: str | None = None
    format: str = ""
    fact: int | None = None
    """Which fact of a lookup or search it cites, from 1."""


@dataclass(frozen=True)
class Malformed:
    written: str
    problem: str


def split_template(template: str, partial: bool = False) -> list[str | Reference | Malformed]:
    """Cut a template into text and references. `partial` drops an unfinished last reference."""
    parts: list[str | Reference | Malformed] = []
    end = 0
    for match in _BRACES.finditer(template):
        parts.append(template[end : match.start()])
        if partial and match[1] is None and "}}" not in template[match.start() :]:
            return parts
        parts.append(_parse(match[0], match[1]))
        end = match.end()
    return [*parts, template[end:].removesuffix("{") if partial else template[end:]]


def referenced_names(template: str) -> set[str]:
    """The steps and parameters that a template refers to. Refuses a malformed reference."""
    names = set()
    for part in split_template(template):
        if isinstance(part, Malformed):
            raise Refused(part.problem)
        if isinstance(part, Reference):
            names.add(part.name)
    return names


def quote_name(name: str) -> str:
    """A step or column name as it is written in a reference."""
    if re.fullmatch(r"\w+", name):
        return name
    return '"' + re.sub(r'(["\\])', r"\\\1", name) + '"'


def _parse(written: str, inside: str | None) -> Reference | Malformed:
    shown = written if len(written) <= 80 else written[:79] + "…"
    if inside is None:
        return Malformed(written, f"The reference {shown} is not closed with }}}}. {_FORMS}")
    if cited := _FACT.fullmatch(inside.strip()):
        name, number = _unquote(cited["name"]), int(cited["number"])
        return Reference(written, name, column=cited["column"], fact=number)
    match = _REFERENCE.fullmatch(inside.strip())
    if not match:
        return Malformed(
            written,
            f"The reference {shown} cannot be read. {_FORMS} "
            "Put names with spaces in quotes, and do any arithmetic in a step.",
        )
    spec = match["format"] or ""
    if not (_NUMBER_FORMAT.fullmatch(spec) or _DATE_FORMAT.fullmatch(spec)):
        return Malformed(
            written,
            f"The format in {shown} is not known. Use one such as ,.2f or .1% for a number, "
            "or %Y-%m for a date.",
        )
    pairs = re.findall(_CONDITION, match["conditions"])
    column = match["column"] or match["key"]
    return Reference(
        written,
        _unquote(match["name"]),
        tuple((_unquote(name), _unquote(value)) for name, value in pairs),
        _unquote(column) if column else None,
        spec,
    )


def _unquote(text: str) -> str:
    if text[0] in "\"'":
        return re.sub(r"""\\(["'\\])""", r"\1", text[1:-1])
    return text[1:-1] if text[0] in "“`" else text
