"""Runs step code so that it sees its inputs and nothing else."""

from planexec.sandbox.box import Sandbox
from planexec.sandbox.outcome import (
    Asked,
    CodeError,
    Confinement,
    Limits,
    Outcome,
    Parameters,
    Tables,
)
from planexec.sandbox.query import query_problem, quote_name

__all__ = [
    "Asked",
    "CodeError",
    "Confinement",
    "Limits",
    "Outcome",
    "Parameters",
    "Sandbox",
    "Tables",
    "query_problem",
    "quote_name",
]
