"""Describes pandas merges: what they did is in the trace, and what became of them in the code."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter, ValidationError

from planexec.checks.joins import Join, Side
from planexec.checks.subject import Subject, Unreadable
from planexec.checks.syntax import called, mentioned, python_tree, variables

SIDE = TypeAdapter(Side)
MERGES = {"merge", "join"}
SUMMARIES = {"sum", "mean", "agg", "aggregate", "pivot_table", "size", "count", "value_counts"}
IGNORE_REPEATS = {"drop_duplicates", "nunique", "unique", "first", "last", "idxmin", "idxmax"}
FILTERS = {"query", "head", "tail", "nlargest", "nsmallest", "dropna", "sample", "isin", "between"}
MISSING = {"fillna", "isna", "isnull", "notna", "notnull", "dropna", "combine_first"}


def pandas_joins(subject: Subject) -> list[Join]:
    try:
        return [
            _join(merge, Flow(subject, merge["line"]))
            for merge in subject.trace.get("merges", ())
            if merge["how"] != "anti"
        ]
    except (KeyError, TypeError, ValidationError):
        raise Unreadable("What a merge did to the rows could not be measured.") from None


class Flow:
    """What goes into the merge on one line, and what is done with its rows afterwards."""

    def __init__(self, subject: Subject, line: int) -> None:
        tree = python_tree(subject.code)
        self._inputs = set(subject.tables)
        self._assignments = sorted(
            (node for node in ast.walk(tree) if isinstance(node, ast.Assign)),
            key=lambda node: node.lineno,
        )
        calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
        here = [c for c in calls if called(c) in MERGES and c.lineno <= line <= (c.end_lineno or 0)]
        self.merges = sorted(here, key=lambda call: abs((call.func.end_lineno or 0) - line))
        self._line = here[0].lineno if here else line
        self._carriers: set[str] = set()
        self.formulas: dict[str, set[str]] = {}
        for assignment in self._assignments:
            if (assignment.end_lineno or 0) >= self._line and self.carries(assignment.value):
                self._assign(assignment)
        self.later = [
            node
            for node in ast.walk(tree)
            if isinstance(node, ast.Call | ast.Subscript)
            and (node.end_lineno or 0) >= self._line
            and self.carries(node.func if isinstance(node, ast.Call) else node.value)
        ]
        for call in self.later:
            if isinstance(call, ast.Call) and called(call) == "assign":
                self.formulas |= {str(k.arg): mentioned(k.value) for k in call.keywords}

    def _assign(self, assignment: ast.Assign) -> None:
        target = assignment.targets[0]
        if isinstance(target, ast.Name):
            self._carriers.add(target.id)
        elif isinstance(target, ast.Subscript) and isinstance(target.slice, ast.Constant):
            self.formulas[str(target.slice.value)] = mentioned(assignment.value)

    def carries(self, node: ast.AST) -> bool:
        """Whether this still has a row for each merged row."""
        if node in self.merges:
            return True
        match node:
            case ast.Name(id=name):
                return name in self._carriers
            case ast.Call(func=function, args=arguments):
                parts = [function, *arguments] if called(node) in MERGES else [function]
                return called(node) not in SUMMARIES | IGNORE_REPEATS and any(
                    map(self.carries, parts)
                )
            case ast.Attribute(value=inner) | ast.Subscript(value=inner):
                return self.carries(inner)
            case ast.BinOp(left=left, right=right):
                return self.carries(left) or self.carries(right)
        return False

    def operands(self, keys: list[str]) -> list[ast.expr]:
        if not self.merges:
            return []
        call = max(
            self.merges,
            key=lambda c: sum(key in ast.unparse(c)[len(ast.unparse(c.func)) :] for key in keys),
        )
        given = [
            *call.args,
            *(k.value for k in call.keywords if k.arg in ("left", "right", "other")),
        ]
        owner = getattr(call.func, "value", None)
        return given[:2] if owner is None or ast.unparse(owner) == "pd" else [owner, *given[:1]]

    def history(self, operand: ast.expr) -> list[ast.AST]:
        """The operand, and every earlier expression that went into it."""
        found: list[ast.AST] = [operand]
        wanted = variables(operand)
        for assignment in reversed(self._assignments):
            if assignment.lineno < self._line and ast.unparse(assignment.targets[0]) in wanted:
                found.append(assignment.value)
                wanted |= variables(assignment.value)
        return found

    def sources(self, operand: ast.expr) -> set[str]:
        return {name for part in self.history(operand) for name in variables(part)} & self._inputs

    def sums(self) -> Iterator[set[str]]:
        """For each sum over the merged rows, the columns that go into it."""
        for call in self.later:
            if isinstance(call, ast.Call):
                for names in _summed(call):
                    yield {part for name in names for part in self.formulas.get(name, {name})}


def _summed(call: ast.Call) -> Iterator[set[str]]:
    owner = getattr(call.func, "value", None)
    options = {option.arg: option.value for option in call.keywords}
    if called(call) == "pivot_table":
        if "values" in options and "sum" in mentioned(options.get("aggfunc", call.func)):
            yield from ({name} for name in mentioned(options["values"]))
    elif called(call) in ("sum", "cumsum"):
        yield from _selected(owner)
    elif called(call) in ("agg", "aggregate"):
        for how in [*call.args, *options.values()]:
            if isinstance(how, ast.Dict):
                pairs = zip(how.keys, how.values, strict=True)
                yield from (mentioned(k) for k, v in pairs if k and "sum" in mentioned(v))
            elif "sum" in mentioned(how):
                yield from [mentioned(how)] if isinstance(how, ast.Tuple) else _selected(owner)


def _selected(node: ast.AST | None) -> list[set[str]]:
    match node:
        case ast.Attribute(attr=name) | ast.Subscript(slice=ast.Constant(value=str(name))):
            return [{name}]
        case (
            ast.Subscript(slice=ast.List() as names)
            | ast.Subscript(slice=ast.Tuple(elts=[_, names]))
        ):
            return [{name} for name in mentioned(names)]
        case ast.BinOp():
            return [mentioned(node)]
    return []


def _join(merge: dict[str, Any], flow: Flow) -> Join:
    left, right = (
        SIDE.validate_python({"name": f"the {side} table", **merge[side]})
        for side in ("left", "right")
    )
    operands = flow.operands(merge["keys"])
    for side, operand in zip((left, right), operands, strict=False):
        side.name = _name(operand, flow) or side.name
        side.filtered = any(
            _filters(node) for part in flow.history(operand) for node in ast.walk(part)
        )
    shared = set(left.columns) & set(right.columns)
    sums = list(flow.sums())
    methods = {called(node) for node in flow.later}
    conditions = [mentioned(_condition(node)) for node in flow.later if _filters(node)]
    grouping = {
        n
        for c in flow.later
        if isinstance(c, ast.Call) and called(c) in ("groupby", "pivot_table")
        for a in [*c.args, *c.keywords]
        for n in mentioned(a)
    }

    def own(side: Side, names: set[str], among: list[str]) -> list[str]:
        """A column that both sides have is told apart by its suffix."""
        other = "_y" if side is left else "_x"
        return [
            column
            for column in among
            if column in names
            or (
                column in shared
                and any(n.startswith(column) and not n.endswith(other) for n in names)
            )
        ]

    for side in (left, right):
        side.columns = [name for name in side.columns if name not in merge["keys"]]
        side.numbers = [
            n for n in side.numbers if n in side.columns and not re.search("(?i)id$", n)
        ]
    for side, other, kept_by in ((left, right, "left"), (right, left, "right")):
        side.kept = merge["how"] in (kept_by, "outer", "cross")
        side.grouped_by = bool(own(side, grouping, side.columns))
        side.filtered |= any(own(side, names, side.columns) for names in conditions)
        alone = [names for names in sums if not own(other, names, other.numbers)]
        side.summed = own(side, set().union(*alone), side.numbers)
    paired = any(own(left, c, left.columns) and own(right, c, right.columns) for c in conditions)
    # The trace counts repeats at the merge, so it cannot say what a later filter leaves of them.
    narrowed = paired or any(own(right, names, right.columns) for names in conditions)
    return Join(
        left,
        right,
        merge["many_to_many"],
        on_equal_keys=merge["how"] != "cross",
        same_source=len(operands) == 2
        and bool(
            flow.sources(operands[0]) >= flow.sources(operands[1]) and flow.sources(operands[1])
        ),
        repeats_matter=not narrowed and (bool(sums) or not methods & IGNORE_REPEATS),
        multiplied=not methods & MISSING
        and any(own(left, s, left.numbers) and own(right, s, right.numbers) for s in sums),
    )


def _name(operand: ast.expr, flow: Flow) -> str:
    if isinstance(operand, ast.Name):
        return operand.id
    return " with ".join(sorted(variables(operand) - {"pd", "np"}))


def _condition(node: ast.AST) -> ast.AST:
    match node:
        case ast.Subscript(slice=ast.Tuple(elts=[rows, *_])) | ast.Subscript(slice=rows):
            return rows
        case ast.Call(args=arguments):
            return ast.Tuple(arguments)
    return node


def _filters(node: ast.AST) -> bool:
    if isinstance(node, ast.Subscript):
        return not isinstance(_condition(node), ast.Constant | ast.List | ast.Slice)
    return called(node) in FILTERS
