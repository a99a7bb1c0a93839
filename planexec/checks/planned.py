"""Checks that are written in the plan, as SQL."""

import threading

from planexec.checks.subject import Finding, Subject
from planexec.sandbox import CodeError, Sandbox


def check_problem(sql: str) -> str | None:
    return None if sql.strip() else "The check is empty."


def plan_check(sql: str, subject: Subject, sandbox: Sandbox, stop: threading.Event) -> Finding:
    tables = {**subject.tables, "result": subject.result}
    try:
        table = sandbox.run_sql(sql, tables, subject.parameters, stop).table
    except CodeError as error:
        return Finding("plan", sql, False, error.message, error.safe_message)
    passed = table.shape[1] == 1 and {repr(v) for v in table[0].to_pylist()} == {"True"}
    evidence = "It returned true." if passed else "It did not return true."
    return Finding("plan", sql, passed, evidence, evidence)
