"""Checks that are written in the plan, as SQL over `result` and the step's needs."""

import threading
from collections.abc import Iterator
from contextlib import suppress

import pyarrow as pa
from sqlglot import exp

from planexec.checks.sql_probe import with_ctes
from planexec.checks.subject import Finding, Subject, Unreadable, counted, shown
from planexec.checks.syntax import sql_text, sql_tree
from planexec.sandbox import CodeError, Sandbox, query_problem

LABEL = "The plan's check holds"
MOST_OPERANDS = 6


def check_problem(sql: str) -> str | None:
    """Why this text cannot be a check, going by its syntax alone."""
    if problem := query_problem(sql):
        return problem.message
    with suppress(Unreadable):
        if isinstance(tree := sql_tree(sql), exp.Select) and len(tree.selects) > 1:
            return "A check must select one true-or-false value. Combine conditions with AND."
    return None


def plan_check(sql: str, subject: Subject, sandbox: Sandbox, stop: threading.Event) -> Finding:
    """Passes only on one or more rows of a single column, all true."""

    def run(query: str) -> pa.Table:
        tables = {**subject.tables, "result": subject.result}
        return sandbox.run_sql(query, tables, subject.parameters, stop).table

    try:
        table = run(sql)
    except CodeError as error:
        said = "The check could not be run. "
        return Finding("plan", LABEL, False, said + error.message, said + error.safe_message)
    passed, verdict = _verdict(table)
    values = ""
    # The values only explain a verdict that stands without them.
    with suppress(CodeError, Unreadable):
        if table.num_rows and (probe := _operands_query(sql_tree(sql))):
            names, query = probe
            row = [shown(column[0].as_py()) for column in run(query).columns[1:]]
            values = "; ".join(
                f"{name} is {value}" for name, value in zip(names, row, strict=False)
            )
            values = f" {'In one row, ' if table.num_rows > 1 else ''}{values}."
    return Finding("plan", LABEL, passed, verdict + values, verdict)


def _verdict(table: pa.Table) -> tuple[bool, str]:
    if table.num_columns != 1:
        return False, f"The check gave {table.num_columns} columns instead of one."
    answers = table.column(0).combine_chunks()
    if not len(answers):
        return False, "The check gave no rows, so it showed nothing."
    where = f" in {{:,}} of {counted(len(answers), 'row')}" if len(answers) > 1 else ""
    if answers.type == pa.bool_() and answers.false_count:
        return False, f"The check gave false{where.format(answers.false_count)}."
    if answers.null_count:
        missing = where.format(answers.null_count)
        return False, f"The check gave NULL{missing}: a value that it compares is missing."
    if answers.type != pa.bool_():
        return False, "The check gave a value that is neither true nor false."
    return True, f"The check gave true{where.format(len(answers))}."


def _operands_query(tree: exp.Expr) -> tuple[list[str], str] | None:
    """The check with what it compares as more columns, at a row where it does not hold."""
    if not isinstance(tree, exp.Select) or len(tree.selects) != 1:
        return None
    operands = list(dict.fromkeys(_operands(tree.selects[0].unalias())))[:MOST_OPERANDS]
    if not operands:
        return None
    query = tree.select(*(operand.copy() for operand in operands))
    query.set("with_", None)
    names = [sql_text(operand.unnest())[:100] for operand in operands]
    return names, with_ctes(f"FROM ({sql_text(query)}) ORDER BY #1 IS TRUE LIMIT 1", tree)


def _operands(node: exp.Expr) -> Iterator[exp.Expr]:
    if isinstance(node, exp.Connector | exp.Not | exp.Paren | exp.Abs | exp.Sub | exp.Round) or (
        isinstance(node, exp.Predicate) and not isinstance(node, exp.SubqueryPredicate | exp.In)
    ):
        for part in node.iter_expressions():
            yield from _operands(part)
    elif node.find(exp.Column, exp.Table, exp.Star, exp.Placeholder) and not isinstance(
        node, exp.Predicate
    ):
        yield node
