"""Finding where a step's code singles out rows of the data that it was written for.

`id <> 1043` is a decision about one file; `status <> 'cancelled'` is a rule for any. The code
alone cannot tell them apart, so the column's profile does.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import sqlglot
from sqlglot import exp

from planexec.plan.lifting import UNREADABLE
from planexec.plan.model import Step
from planexec.plan.periods import unit_of
from planexec.plan.reading import ColumnProfile, Profile

IDENTIFIER = re.compile(r"(?i:(?:^|[\W_])(?:id|no|nr|ref|index|rowid))$|[a-z]I[dD]$|[编单序工]号$")
MANY_VALUES = 20
"""A column with this many names customers or orders, not kinds of them."""
USUAL = {"", "0", "0.0", "1"}
"""These mark blanks and flags in any data."""
SQL_TESTS = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In, exp.Like, exp.ILike)


class Condition(NamedTuple):
    """A column that is compared with values typed into the code."""

    column: str
    values: frozenset[str]
    excludes: bool
    text: str


def conditions_in(step: Step) -> list[Condition]:
    with suppress(*UNREADABLE):
        if step.kind == "sql" and step.code:
            return list(_in_sql(sqlglot.parse_one(step.code, dialect="duckdb")))
        if step.kind == "python":
            tree = ast.parse(step.code)
            return list(_in_python(tree, _assigned(tree), False))
    return []


def about_old_rows(
    conditions: Sequence[Condition], first: Step | None, tables: Iterable[Profile]
) -> set[str]:
    """The text of those that name records, and of exclusions added since the step `first` ran."""
    columns = {c.name.lower(): (c, table.row_count) for table in tables for c in table.columns}
    before = {condition[:3] for condition in (conditions_in(first) if first else conditions)}
    return {
        condition.text
        for condition in conditions
        if (condition.excludes and condition[:3] not in before and condition.values - USUAL)
        or _names_records(condition, *columns.get(condition.column.lower(), (None, 0)))
    }


def _names_records(condition: Condition, column: ColumnProfile | None, rows: int) -> bool:
    identifier = bool(IDENTIFIER.search(condition.column))
    usual = {""} if identifier else USUAL
    values = [v for v in condition.values - usual if not unit_of(v, condition.column)]
    numbered = any(re.search(r"\d", value) for value in values)
    if not column:
        return identifier and numbered
    unique = column.distinct >= 0.9 * (rows - column.missing)
    many = column.distinct >= MANY_VALUES
    if condition.excludes:
        return bool(values) and (many or (numbered and (identifier or unique)))
    return unique and (numbered or (many and bool(values)))


def _in_sql(tree: exp.Expr) -> Iterator[Condition]:
    for test in tree.find_all(*SQL_TESTS):
        sides = [test.this, *filter(None, [test.expression]), *test.expressions]
        named = [side for side in sides if side.find(exp.Column)]
        values = [v.name for s in sides if s not in named for v in s.find_all(exp.Literal)]
        if len(named) == 1 and values and (column := named[0].find(exp.Column)):
            negated = test.find_ancestor(exp.Not)
            unequal = isinstance(test, exp.NEQ | exp.NullSafeNEQ) or bool(test.args.get("negate"))
            text = (negated or test).sql("duckdb", comments=False)
            yield Condition(column.name, frozenset(values), unequal != bool(negated), text)


def _in_python(node: ast.AST, known: Mapping[str, ast.expr], negated: bool) -> Iterator[Condition]:
    def compared(column: str, other: ast.expr, unequal: bool) -> Iterator[Condition]:
        if column and (values := _typed(known.get(ast.unparse(other), other))):
            text = ast.unparse(node)
            text = f"~({text})" if negated else text
            if isinstance(other, ast.Name):
                text += f", {other.id} = {ast.unparse(known[other.id])}"
            yield Condition(column, frozenset(values), unequal != negated, text)

    match node:
        case ast.UnaryOp(op=ast.Invert() | ast.Not()):
            negated = not negated
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn() as how], [right]):
            unequal = isinstance(how, ast.NotEq | ast.NotIn)
            yield from compared(_column(left), right, unequal)
            yield from compared(_column(right), left, unequal)
        case ast.Call(ast.Attribute(column, "isin" | "eq" | "ne" as how), [other]):
            yield from compared(_column(column), other, how == "ne")
        case ast.Call(ast.Attribute(_, "drop"), given, keywords):
            by_keyword = {keyword.arg: keyword.value for keyword in keywords}
            if "axis" not in by_keyword or ast.unparse(by_keyword["axis"]) == "0":
                for rows in filter(None, (*given[:1], by_keyword.get("index"))):
                    yield from compared("index", rows, True)
        case ast.Call(ast.Attribute(_, "query"), [ast.Constant(str(query))]):
            with suppress(*UNREADABLE):
                query = re.sub(r"`(.*?)`", lambda found: f"rows[{found[1]!r}]", query)
                yield from _in_python(ast.parse(re.sub(r"\B@", "", query)), known, negated)
    for child in ast.iter_child_nodes(node):
        yield from _in_python(child, known, negated)


def _assigned(tree: ast.AST) -> dict[str, ast.expr]:
    assignments = (node for node in ast.walk(tree) if isinstance(node, ast.Assign))
    return {n.id: a.value for a in assignments for n in a.targets if isinstance(n, ast.Name)}


def _typed(node: ast.expr) -> Sequence[str]:
    match node:
        case ast.Constant(str() | int() | float() as value) if not isinstance(value, bool):
            return [str(value)]
        case ast.UnaryOp(ast.USub(), operand):
            return _typed(operand)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [value for item in items for value in _typed(item)]
    return []


def _column(node: ast.expr) -> str:
    match node:
        case ast.Call(ast.Attribute(value)) | ast.Attribute(value, "str"):
            return _column(value)
        case ast.Subscript(_, ast.Constant(str(name))) | ast.Attribute(_, name) | ast.Name(name):
            return name
    return ""
