"""Tests of a result that are made in code, each with evidence that a person can read."""

from planexec.checks.builtin import builtin_checks
from planexec.checks.columns import columns_used
from planexec.checks.forecast import cautions
from planexec.checks.headers import check_headers
from planexec.checks.planned import check_problem, plan_check
from planexec.checks.subject import Finding, Subject

__all__ = [
    "Finding",
    "Subject",
    "builtin_checks",
    "cautions",
    "check_headers",
    "check_problem",
    "columns_used",
    "plan_check",
]
