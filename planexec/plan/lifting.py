"""Turning the dates that are typed into code into named parameters."""

import ast
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date

import sqlglot
from sqlglot import exp

from planexec.plan.edits import free_name, names_in
from planexec.plan.model import ISO_DAY, Parameter, Plan, Step, Value
from planexec.plan.periods import Unit, periods_in, unit_of

Edit = tuple[int, int, str]

ROLES = {
    "start": "The {} to start from",
    "end": "The {} to end at",
    "excluded": "A {} that is left out",
    "chosen": "The {} to use",
}
SQL_ROLES = {"gt": "start", "gte": "start", "lt": "end", "lte": "end", "neq": "excluded"}
PYTHON_ROLES = {ast.Gt: "start", ast.GtE: "start", ast.Lt: "end", ast.LtE: "end"}
PYTHON_ROLES |= {ast.NotEq: "excluded", ast.NotIn: "excluded"}
MIRRORED = {"start": "end", "end": "start"}
TEXT_FUNCTIONS = (exp.TimeToStr, exp.Substring, exp.Left, exp.StrToTime, exp.StrToDate, exp.Like)
UNREADABLE = (sqlglot.errors.SqlglotError, SyntaxError, ValueError, RecursionError)


def lift_dates(plan: Plan, columns: Collection[str], text_columns: Collection[str]) -> Plan:
    """The same plan, with a parameter for each distinct date. Column names are left alone."""
    lifter = _Lifter(plan, columns, {name.lower() for name in text_columns})
    steps = [lifter.step(step) for step in plan.steps]
    return plan.replace(steps=steps, parameters=lifter.parameters)


def periods_left(step: Step) -> list[str]:
    """The periods that a step's code and checks still spell out, such as `revenue_2024`."""
    code = step.code
    if step.kind == "python":
        with suppress(*UNREADABLE):
            code = re.sub(r"\b(ask|print)\(.*", "", ast.unparse(ast.parse(code)))
    sql = "\n".join(check.sql for check in step.checks)
    return periods_in(re.sub(r"(?m)(^|\s)--.*", "", f"{code}\n{sql}"))


class _Lifter:
    def __init__(self, plan: Plan, columns: Collection[str], texts: Collection[str]) -> None:
        self.taken, self.columns, self.texts = names_in(plan), columns, texts
        self.parameters = dict(plan.parameters)
        self.names: dict[tuple[Unit, Value, bool], str] = {}
        self.label = ""

    def step(self, step: Step) -> Step:
        self.label = step.label
        rewrite = {"sql": self.sql, "python": self.python}.get(step.kind, str)
        code = rewrite(step.code)
        return step.replace(code=code, checks=[c.replace(sql=self.sql(c.sql)) for c in step.checks])

    def name(self, unit: Unit, value: Value, role: str) -> str:
        if (key := (unit, value, role == "excluded")) not in self.names:
            self.names[key] = free_name(f"{role}_{unit}", (*self.taken, *self.parameters))
            about = f"{ROLES[role].format(unit)} in “{self.label}”."
            self.parameters[self.names[key]] = Parameter(value=value, description=about)
        return self.names[key]

    def sql(self, code: str) -> str:
        try:
            tree = sqlglot.parse_one(code, dialect="duckdb")
        except UNREADABLE:
            return code
        placed = [node for node in tree.find_all(exp.Literal) if "start" in node.meta]
        placed.sort(key=lambda node: node.meta["start"])
        edits = [edit for node in placed if (edit := self._sql_literal(code, node))]
        return _edited(code, edits)

    def _sql_literal(self, code: str, node: exp.Literal) -> Edit | None:
        start, end, parent = node.meta["start"], node.meta["end"] + 1, node.parent
        test = node.find_ancestor(exp.Predicate)
        other = test and (test.expression if node is test.this else test.this)
        role = _sql_role(node, test)
        if isinstance(parent, exp.DateFromParts):
            parts = [parent.args[part] for part in ("year", "month", "day")]
            call = re.search(r"(?i)make_date\(\s*$", code[:start])
            if call and (day := _day([part.name if part.is_int else "" for part in parts])):
                return call.start(), code.index(")", end) + 1, f"${self.name('date', day, role)}"
        # In a CASE that only labels rows, months are the calendar rather than a choice.
        labels = node.find_ancestor(exp.Case) and not node.find_ancestor(exp.AggFunc)
        context = other.sql("duckdb") if other and parent is test and not labels else ""
        value: Value = int(node.name) if node.is_int else node.name
        rest = re.search(r"-?%$", node.name) if isinstance(test, exp.Like | exp.ILike) else None
        if rest:
            value, context = node.name[: rest.start()], "year"
        if not (unit := unit_of(value, context)) or isinstance(parent, exp.Alias | exp.PivotAlias):
            return None
        if node.find_ancestor(exp.Pivot):  # There the value also names a column.
            return None
        text = f"${self.name(unit, value, role)}"
        if rest:
            return start, end, f"({text} || '{rest[0]}')"
        if typed := re.search(r"(?i)\b(date|datetime|timestamp(?:tz)?)\s*$", code[:start]):
            return typed.start(), end, f"CAST({text} AS {typed[1].upper()})"
        # A day is bound as a date, which text cannot be compared with.
        if ISO_DAY.fullmatch(node.name) and self._is_text(other if parent is test else parent):
            text += "::VARCHAR"
        return start, end, text

    def _is_text(self, node: exp.Expr | None) -> bool:
        if isinstance(node, exp.Cast):
            return node.to.is_type(*exp.DataType.TEXT_TYPES)
        return isinstance(node, TEXT_FUNCTIONS) or (
            isinstance(node, exp.Column) and node.name.lower() in self.texts
        )

    def python(self, code: str) -> str:
        try:
            tree = ast.parse(code)
        except UNREADABLE:
            return code
        raw = code.encode()
        lines = [0, *(found.end() for found in re.finditer(rb"\r\n|\r|\n", raw))]

        def at(line: int | None, column: int | None) -> int:
            return len(raw[: lines[(line or 1) - 1] + (column or 0)].decode())

        edits = [
            (at(node.lineno, node.col_offset), at(node.end_lineno, node.end_col_offset), text)
            for node, text in self._python_dates(tree, "", "chosen")
        ]
        return _edited(code, edits)

    def _python_dates(
        self, node: ast.AST, context: str, role: str
    ) -> Iterator[tuple[ast.expr, str]]:
        match node:
            case ast.JoinedStr() | ast.Call(func=ast.Name(id="ask" | "print")) | ast.MatchValue():
                return
            case ast.Constant(value=str() | int() as value):
                if text := self._python_value(value, context, role):
                    yield node, text
                return
            case ast.Call(func=function, args=[_, _, _] as parts, keywords=[]) if (
                maker := re.search(r"\b(Timestamp|datetime|date)$", ast.unparse(function))
            ) and (day := _day([ast.unparse(part) for part in parts])):
                moment = f'pd.Timestamp(params["{self.name("date", day, role)}"])'
                yield node, moment + ".date()" * (maker[1] == "date")
                return
        for child, within, as_role in _children(node, context, role):
            yield from self._python_dates(child, within, as_role)

    def _python_value(self, value: str | int, context: str, role: str) -> str:
        if value in self.columns:
            return ""
        if unit := unit_of(value, context):
            return f'params["{self.name(unit, value, role)}"]'
        # A date inside the text of `query()`.
        pieces = re.split(r"""(?<=['"])(\d{4}-[\d-]+)(?=['"])""", str(value))
        if len(pieces) == 1 or not all(map(unit_of, pieces[1::2])):
            return ""
        parts = [
            self._python_value(piece, "", role) or repr(piece) if at % 2 else repr(piece)
            for at, piece in enumerate(pieces)
        ]
        return f"({' + '.join(parts)})"


def _children(node: ast.AST, context: str, role: str) -> Iterator[tuple[ast.AST, str, str]]:
    """Each child, with what it is compared with and the part that a date would play there."""
    match node:
        case ast.Compare(left=left, ops=[operator], comparators=[right]):
            own = role if role == "excluded" else PYTHON_ROLES.get(type(operator), "chosen")
            yield left, ast.unparse(right), MIRRORED.get(own, own)
            yield right, ast.unparse(left), own
        case ast.Call(func=ast.Attribute(value=column, attr="between"), args=[low, high]):
            yield column, "", role
            for bound, own in ((low, "start"), (high, "end")):
                yield bound, ast.unparse(column), role if role == "excluded" else own
        case ast.Call(func=ast.Attribute(value=column, attr="isin" | "eq"), args=[wanted]):
            yield column, "", role
            yield wanted, ast.unparse(column), role
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant() as value):
            yield value, name, role
        case ast.UnaryOp(op=ast.Invert() | ast.Not(), operand=operand):
            yield operand, "", "excluded"
        case _:
            within = context if isinstance(node, ast.List | ast.Tuple | ast.Set) else ""
            yield from ((child, within, role) for child in ast.iter_child_nodes(node))


def _sql_role(node: exp.Expr, test: exp.Expr | None) -> str:
    if test is None:
        return "chosen"
    if test.find_ancestor(exp.Not) or test.args.get("negate"):
        return "excluded"
    side = node
    while side.parent and side.parent is not test:
        side = side.parent
    if isinstance(test, exp.Between):
        return {"low": "start", "high": "end"}.get(side.arg_key or "", "chosen")
    role = SQL_ROLES.get(test.key, "chosen")
    return MIRRORED.get(role, role) if side.arg_key == "this" else role


def _day(parts: list[str]) -> str:
    try:
        return date(*map(int, parts)).isoformat()
    except (ValueError, OverflowError):
        return ""


def _edited(code: str, edits: list[Edit]) -> str:
    for start, end, text in sorted(set(edits), reverse=True):
        code = code[:start] + text + code[end:]
    return code
