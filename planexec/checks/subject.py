"""What a check looks at, and what it says."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from planexec.sandbox import Parameters, Tables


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


@dataclass(frozen=True)
class Finding:
    name: str
    label: str
    passed: bool
    evidence: str
    safe_evidence: str
    """The evidence without any value from the data."""
