"""What a check looks at, and what it says."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from planexec.sandbox import Parameters, Tables

MOST_FAULTS = 4


@dataclass(frozen=True)
class Subject:
    """A step's result, with everything that made it."""

    kind: str
    code: str
    by_model: bool
    instruction: str
    parameters: Parameters
    tables: Tables
    result: Path
    trace: dict[str, Any]
    asked: str = ""
    """The step's own instruction, if the code must follow it to the letter."""
    facts: Sequence[str] = ()
    """The tables that are quoted facts. Code may type in their numbers instead of reading them."""
    notes: str = ""
    redone: bool = False
    """A model wrote the code for other data, and a recipe has kept it."""

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        """Of each table that it needs."""
        return {name: pq.read_schema(path).names for name, path in self.tables.items()}

    @cached_property
    def given_columns(self) -> set[str]:
        return {column for columns in self.columns.values() for column in columns}


@dataclass(frozen=True)
class Finding:
    name: str
    label: str
    passed: bool
    evidence: str
    safe_evidence: str
    """The evidence without any value from the data."""

    @classmethod
    def plain(cls, name: str, label: str, passed: bool, evidence: str) -> "Finding":
        """For evidence made only of counts, names and the code."""
        return cls(name, label, passed, evidence, evidence)


@dataclass(frozen=True)
class Fault:
    """Something wrong: what it is, and apart from that, the values that show it."""

    what: str
    values: str = ""


class Unreadable(Exception):
    """A check applies, but cannot be evaluated. The message holds no value from the data."""


def finding(name: str, label: str, faults: Sequence[Fault], all_well: str) -> Finding:
    if not faults:
        return Finding.plain(name, label, True, all_well)
    first = list(dict.fromkeys(faults))[:MOST_FAULTS]
    evidence = " ".join(f"{fault.what} {fault.values}".strip() for fault in first)
    return Finding(name, label, False, evidence, " ".join(dict.fromkeys(f.what for f in first)))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return f"{value:,.12g}"
    return "missing" if value is None else str(value)[:80]
