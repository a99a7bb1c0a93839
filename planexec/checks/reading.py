"""Checks that the code works from its inputs, and not from rows that it made up."""

import ast
import re

from sqlglot import exp

from planexec.checks.subject import Fault, Finding, Subject, Unreadable, finding
from planexec.checks.syntax import python_tree, sql_tree, variables


def check_reads_inputs(subject: Subject) -> list[Finding]:
    if not subject.tables.keys() - subject.facts:
        return []
    trace = _sql_inputs if subject.kind == "sql" else _python_inputs
    read, replaced = trace(subject.code, set(subject.tables))
    faults = [
        Fault(f"The code replaces {name} with rows of its own instead of reading it.")
        for name in sorted(replaced)
    ]
    if not read and not faults:
        faults = [Fault(f"The result does not come from {' or '.join(subject.tables)}.")]
    all_well = f"It reads {', '.join(sorted(read))}."
    return [finding("reads_inputs", "The code reads its inputs", faults, all_well)]


def _sql_inputs(sql: str, inputs: set[str]) -> tuple[set[str], set[str]]:
    """The inputs that the result comes from, and those that are replaced."""
    try:
        tree = sql_tree(sql)
    except Unreadable:
        if read := {name for name in inputs if re.search(rf"(?i)\b{re.escape(name)}\b", sql)}:
            return read, set()
        raise
    spelled = {name.lower(): name for name in inputs}
    made: dict[str, set[str]] = {}

    def sources(query: exp.Expr) -> set[str]:
        parts = query.walk(prune=lambda part: isinstance(part, exp.With))
        names = {part.name.lower() for part in parts if isinstance(part, exp.Table)}
        return {
            source
            for name in names
            for source in made.get(name, {spelled[name]} if name in spelled else ())
        }

    for cte in sorted(tree.find_all(exp.CTE), key=lambda cte: -cte.depth):
        made[cte.alias.lower()] = sources(cte.this)
    return sources(tree), {spelled[name] for name in made.keys() & spelled if not made[name]}


def _python_inputs(code: str, inputs: set[str]) -> tuple[set[str], set[str]]:
    """Follows values from statement to statement, erring towards 'it was read'."""
    origins = {name: {name} for name in inputs}
    replaced = set()
    last: set[str] = set()
    for statement in python_tree(code).body:
        parts = list(ast.walk(statement))
        used = variables(statement)
        if used & {"globals", "locals", "eval", "exec"}:
            return {name for name in inputs if name in code}, set()
        last = {source for name in used for source in origins.get(name, ())}
        written = {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)}
        if isinstance(statement, ast.Assign) and all(
            isinstance(target, ast.Name) for target in statement.targets
        ):
            replaced |= set() if last else written & inputs
            origins |= dict.fromkeys(written, last)
            continue
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            written.add(statement.name)
        # A loop, a call or an assignment to a part may change anything that it names.
        for name in (written | used) - {"pd", "np", "print", "params"}:
            origins[name] = origins.get(name, set()) | last
    return origins.get("result", last), replaced
