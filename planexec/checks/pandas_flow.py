"""Reads from Python code what goes into a merge, and what becomes of its rows."""

import ast
from collections.abc import Iterator

from planexec.checks.subject import Subject
from planexec.checks.syntax import called, mentioned, python_tree, variables

MERGES = {"merge", "join"}
SUMMARIES = {"sum", "mean", "agg", "aggregate", "pivot_table", "size", "count", "value_counts"}
IGNORE_REPEATS = {"drop_duplicates", "nunique", "unique", "first", "last", "idxmin", "idxmax"}
FILTERS = {"query", "head", "tail", "nlargest", "nsmallest", "dropna", "sample", "isin", "between"}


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

    def is_filtered(self, operand: ast.expr) -> bool:
        return any(_filters(node) for part in self.history(operand) for node in ast.walk(part))

    def conditions(self) -> list[set[str]]:
        """For each filter on the merged rows, the columns that it tests."""
        return [mentioned(_condition(node)) for node in self.later if _filters(node)]

    def groups(self) -> set[str]:
        calls = [node for node in self.later if isinstance(node, ast.Call)]
        grouping = [call for call in calls if called(call) in ("groupby", "pivot_table")]
        return {n for c in grouping for given in [*c.args, *c.keywords] for n in mentioned(given)}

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
