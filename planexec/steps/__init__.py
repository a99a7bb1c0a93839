"""Doing a step: one module for each kind."""

from planexec.steps.kinds import KINDS
from planexec.steps.work import Work
from planexec.steps.writing import write

__all__ = ["KINDS", "Work", "write"]
