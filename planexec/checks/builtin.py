"""The checks that every result gets."""

import threading
from collections.abc import Callable
from functools import partial

from planexec.checks.asked import check_claims, check_named_columns, check_rounding, check_title
from planexec.checks.cells import check_finite, check_not_empty
from planexec.checks.conversions import check_conversions
from planexec.checks.joins import check_joins
from planexec.checks.methods import check_methods, check_slips
from planexec.checks.pandas_joins import pandas_joins
from planexec.checks.reading import check_reads_inputs
from planexec.checks.sql_joins import sql_joins
from planexec.checks.subject import Finding, Subject, Unreadable
from planexec.checks.totals import check_totals
from planexec.checks.typed import check_typed_data
from planexec.plan.model import EVIDENCE
from planexec.sandbox import Sandbox


def builtin_checks(subject: Subject, sandbox: Sandbox, stop: threading.Event) -> list[Finding]:
    """A check that does not apply is left out. One that cannot be evaluated fails."""

    def joins(subject: Subject) -> list[Finding]:
        found = (
            sql_joins(subject, sandbox, stop) if subject.kind == "sql" else pandas_joins(subject)
        )
        return check_joins(found, subject.instruction)

    if subject.kind in EVIDENCE:
        return _evidence(subject)
    if subject.kind == "tool":
        return []
    checks: list[Callable[[Subject], list[Finding]]] = [check_not_empty]
    if subject.kind in ("sql", "python"):
        checks += [check_reads_inputs, check_typed_data, joins, check_totals]
        if subject.by_model or subject.redone:
            checks.append(partial(check_conversions, sandbox=sandbox, stop=stop))
        if subject.by_model:
            checks += [check_claims, check_named_columns, check_rounding]
            checks += [check_methods, check_slips]
    if subject.kind == "chart" and subject.by_model:
        checks.append(check_title)
    if subject.kind != "think":
        checks.append(check_finite)
    findings = []
    for check in checks:
        try:
            findings += check(subject)
        except Unreadable as reason:
            findings.append(
                Finding.plain("readable", "The code can be checked", False, str(reason))
            )
    return list(dict.fromkeys(findings))


def _evidence(subject: Subject) -> list[Finding]:
    """Finding nothing is an answer. A search that got no answer at all is not."""
    if subject.trace.get("unanswered"):
        why = " ".join(subject.trace["failures"])
        return [Finding("answered", "The search was answered", False, why, "Every query failed.")]
    found = "Each was found in its source by code; any other was left out."
    return [Finding.plain("quotes", "Every quote is in its source", True, found)]
