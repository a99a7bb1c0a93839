"""Checks for data that is typed into the code, where nobody approved it."""

import ast
import math
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

import pyarrow.parquet as pq
from sqlglot import exp

from planexec.checks.subject import Fault, Finding, Subject, finding, shown
from planexec.checks.syntax import called, parents_in, python_tree, sql_tree

# A cell is in a typed table. A value reaches the result, alone or through arithmetic.
# A setting is a threshold, a position or an option.
Role = Literal["cell", "value", "setting"]

CALENDAR = {24, 28, 29, 30, 30.44, 31, 52, 60, 90, 168, 180, 252, 360, 365, 365.25, 366}
SECONDS = {1440, 3600, 86400}
STATISTICS = {0.05, 0.25, 0.5, 0.75, 0.95, 1.5, 0.6745, 1.4826, 1.645, 1.96, 2.576, 2.58, 50}
UNITS = {1.8, 32, 273.15, 1024, 2.54, 0.3048, 1.609, 1.60934, 3.6, 2.20462, 0.453592, 6371}
PLACEHOLDERS = {99, 999, 9999}
COMMON = CALENDAR | SECONDS | STATISTICS | UNITS | PLACEHOLDERS
SCALES = (1, 1e-2, 1e-3, 1e-4, 0.1, 1e3, 1e4, 1e6, 1e8, 1e9)
NUMBER = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.?\d+")
TABLE_MAKERS = {"DataFrame", "Series", "from_records", "from_dict"}
PASSING_CALLS = {"dict", "float", "int", "sum", "array", "list", "zip", "Decimal"}
PASSING_CALLS |= {"map", "assign", "mul", "multiply", "div", "add", "sub", "where", "append"}
PASSING_CALLS |= {"fillna", "mean", "median"}
PASSING_SQL = (
    *(exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Neg, exp.Paren, exp.Alias, exp.Cast),
    *(exp.Case, exp.If, exp.Coalesce, exp.Tuple, exp.Array, exp.Explode),
)


@dataclass(frozen=True)
class Number:
    value: float
    role: Role


def check_typed_data(subject: Subject) -> list[Finding]:
    """A person's own factors are their decision, but a typed table beside real inputs is not."""
    if not subject.by_model and not subject.tables:
        return []
    if subject.kind == "sql" and not re.search(r"\d", subject.code):
        numbers = []
    else:
        numbers = list((_in_sql if subject.kind == "sql" else _in_python)(subject.code))
    given = sorted(_given(subject) + [n.value for n in numbers if n.role == "setting"])
    in_table = sum(number.role == "cell" for number in numbers) > 1
    typed = [
        number.value
        for number in numbers
        if (subject.by_model or (number.role == "cell" and in_table))
        and not _is_ordinary(number)
        and not _is_among(number.value, given)
    ]
    faults = []
    if typed:
        what = (
            "The code types in numbers that are not in its inputs, its instruction or the plan's "
            "parameters. Read them from an input, or declare them as parameters."
        )
        listed = "; ".join(map(shown, list(dict.fromkeys(typed))[:8]))
        faults = [Fault(what, f"Typed in: {listed}.")]
    all_well = "No table or figure is typed in."
    return [finding("typed_data", "No data is typed into the code", faults, all_well)]


def _is_among(value: float, ordered: list[float]) -> bool:
    at = bisect(ordered, value)
    return any(math.isclose(value, near) for near in ordered[max(0, at - 1) : at + 1])


def _is_ordinary(number: Number) -> bool:
    value = number.value
    if value in range(13) or value in range(1900, 2101) or not math.isfinite(value):
        return True
    return number.role != "cell" and (value in COMMON or math.log10(value).is_integer())


def _given(subject: Subject) -> list[float]:
    """Stated numbers as code would write them: 15% as 0.15, 1.15 or 0.85; 3万 as 30000."""
    quotes = [pq.read_table(subject.tables[name], columns=["quote"])[0] for name in subject.facts]
    said = (*subject.parameters.values(), *(quote for column in quotes for quote in column))
    text = " ".join([subject.instruction, subject.notes, *map(str, said)])
    stated = {float(found.replace(",", "")) for found in NUMBER.findall(text)}
    stated |= {float(found) for found in re.findall(r"\d+", text)}
    scaled = [value * scale for value in stated for scale in SCALES]
    return scaled + [1 + sign * value for value in scaled if value < 1 for sign in (1, -1)]


def _in_sql(sql: str) -> Iterator[Number]:
    tree = sql_tree(sql)
    compared: dict[str, bool] = defaultdict(lambda: True)
    for use in tree.find_all(exp.Column):
        compared[use.name] &= bool(use.find_ancestor(exp.Predicate, exp.Order, exp.Group))
    # The edges of bands are only ever compared with.
    edges = {name for name, only in compared.items() if only}
    for literal in tree.find_all(exp.Literal):
        if literal.is_number and NUMBER.match(literal.name):
            yield Number(float(literal.name), _sql_role(literal, edges))


def _sql_role(literal: exp.Expr, edges: set[str]) -> Role:
    node = literal
    while parent := node.parent:
        if isinstance(parent, exp.Values | exp.Select):
            return _projected_role(literal, node, parent, edges)
        wraps = isinstance(parent, exp.AggFunc | exp.Round | exp.Window) and node.arg_key == "this"
        if not wraps and not isinstance(parent, PASSING_SQL):
            break
        if isinstance(parent, exp.Case | exp.If) and node.arg_key == "this":
            break
        node = parent
    return "setting"


def _projected_role(
    literal: exp.Expr, node: exp.Expr, rows: exp.Values | exp.Select, edges: set[str]
) -> Role:
    if node.arg_key != "expressions" or rows.find_ancestor(exp.Predicate):
        return "setting"
    name = node.alias
    if isinstance(rows, exp.Values):
        named = rows if rows.alias_column_names else rows.find_ancestor(exp.CTE, exp.Subquery)
        names = named.alias_column_names if named else []
        name = dict(enumerate(names)).get(literal.index or 0, "")
    if name in edges:
        return "setting"
    return "value" if isinstance(rows, exp.Select) and rows.args.get("from_") else "cell"


def _in_python(code: str) -> Iterator[Number]:
    tree = python_tree(code)
    parents = parents_in(tree)
    uses: dict[str, list[ast.AST]] = {}
    for node in parents:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            uses.setdefault(node.id, []).append(node)
    followed: dict[tuple[str, bool], Role] = {}

    def follow(name: str, worked: bool) -> Role:
        if (name, worked) not in followed:
            followed[name, worked] = "value" if name == "result" else "setting"
            roles = [role(use, worked) for use in uses.get(name, ())]
            followed[name, worked] = min([followed[name, worked], *roles], key=get_args(Role).index)
        return followed[name, worked]

    def role(node: ast.AST, worked: bool = False) -> Role:
        """Where the value goes. `worked` is set once it has been through arithmetic."""
        match parent := parents[node]:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AugAssign(target=ast.Name(id=name)):
                return follow(name, worked)
            case ast.Assign() | ast.AugAssign() | ast.Return():
                return "value"
            case ast.Expr():
                grows = called(node) == "append" or parent is tree.body[-1]
                return "value" if grows and called(node) != "print" else "setting"
            case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.Pow()):
                return role(parent, True)
            case ast.Call(func=function, args=arguments):
                rounded = isinstance(function, ast.Name) and function.id == "round"
                if node is function or (rounded and node is arguments[0]):
                    return role(parent, True)
                if called(parent) in TABLE_MAKERS:
                    return "value" if worked else "cell"
                return role(parent, worked) if called(parent) in PASSING_CALLS else "setting"
            case ast.keyword(arg=option):
                passes = option == "data" or called(parents[parent]) in ("assign", "dict")
                return role(parent, worked) if passes else "setting"
            case ast.Subscript(slice=index) if node is index:
                return "setting"
            case ast.Dict(keys=keys) if node in keys:
                return "setting"
            case ast.Attribute() | ast.Subscript() | ast.UnaryOp() | ast.IfExp() | ast.Lambda():
                return role(parent, worked)
            case ast.List() | ast.Tuple() | ast.Dict():
                return role(parent, worked)
        return "setting"

    for node in parents:
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            yield Number(float(str(node.value)), role(node))
