"""Which columns of an input a step's code may depend on. In doubt, all of them."""

import ast
import re
from collections.abc import Sequence

from sqlglot import exp

from planexec.checks.subject import Unreadable
from planexec.checks.syntax import called, mentioned, parents_in, python_tree, sql_tree

# Methods that hand on a table's columns, and depend only on those that they name.
HANDING_ON = {
    *("assign", "copy", "drop", "fillna", "groupby", "head", "loc", "nlargest", "nsmallest"),
    *("query", "rename", "resample", "reset_index", "sample", "set_index", "sort_index"),
    *("sort_values", "tail"),
}
SHAPE_ONLY = {"columns", "dtypes", "empty", "index", "ngroups", "shape", "size"}


def columns_used(kind: str, code: str, table: str, columns: Sequence[str]) -> set[str]:
    try:
        if kind == "sql":
            return _in_sql(sql_tree(code), table.lower(), columns)
        if kind == "python":
            return _in_python(python_tree(code), table, columns)
    except Unreadable:
        return set(columns)
    if kind == "chart" and code.strip():
        return {column for column in columns if column in code}
    return set(columns)


def _in_sql(tree: exp.Expr, table: str, columns: Sequence[str]) -> set[str]:
    places = [place for place in tree.find_all(exp.Table) if place.name.lower() == table]
    if not places:
        return set()
    others = {t.alias_or_name.lower() for t in tree.find_all(exp.Table) if t.name.lower() != table}
    others -= {place.alias_or_name.lower() for place in places}
    if tree.find(exp.CTE, exp.Subquery):
        others = set()
    named = {
        name.name.lower()
        for name in tree.find_all(exp.Identifier)
        if name.arg_key != "alias"
        and not name.find_ancestor(exp.Star)
        and getattr(name.parent, "table", "").lower() not in others
    }
    by_position = tree.find(exp.Columns, exp.PositionalColumn) or any(
        p.alias_column_names for p in places
    )
    natural = any(join.method == "NATURAL" for join in tree.find_all(exp.Join))
    if by_position or natural:
        return set(columns)
    used = {column for column in columns if column.lower() in named}
    for place in places:
        if (excluded := _passes_whole(place, tree)) is not None:
            used |= {column for column in columns if column.lower() not in excluded}
    return used


def _passes_whole(source: exp.Expr, tree: exp.Expr) -> set[str] | None:
    """If all of a source's columns reach the output, those that are excluded on the way."""
    select = source.find_ancestor(exp.Select, exp.Pivot)
    if source.args.get("pivots") or not isinstance(select, exp.Select):
        grouped = select and select.args.get("group")
        return None if grouped else set()
    alias = source.alias_or_name.lower()
    stars = [
        shown.find(exp.Star)
        for shown in select.selects
        if isinstance(shown, exp.Star) or (shown.is_star and shown.text("table").lower() == alias)
    ]
    if not stars or not stars[0]:
        as_row = any(not c.table and c.name.lower() == alias for c in select.find_all(exp.Column))
        return set() if as_row and source.alias else None
    excluded = {column.name.lower() for column in stars[0].args.get("except_") or ()}
    holder = select.find_ancestor(exp.CTE, exp.Subquery, exp.Exists)
    if isinstance(holder, exp.Exists):
        return None
    if not holder or select.args.get("distinct") or isinstance(select.parent, exp.SetOperation):
        return excluded
    places: list[exp.Expr] = [holder]
    if isinstance(holder, exp.CTE):
        places = [
            t
            for t in tree.find_all(exp.Table)
            if t.name.lower() == holder.alias.lower() and t.find_ancestor(exp.CTE) is not holder
        ]
    onward = [found for place in places if (found := _passes_whole(place, tree)) is not None]
    return excluded | set.intersection(*onward) if onward else None


def _in_python(tree: ast.Module, table: str, columns: Sequence[str]) -> set[str]:
    parents = parents_in(tree)
    names = mentioned(tree)
    followed = set()

    def variable_is_used_whole(name: str) -> bool:
        if name in followed:
            return False
        followed.add(name)
        uses = [
            n
            for n in parents
            if isinstance(n, ast.Name) and n.id == name and isinstance(n.ctx, ast.Load)
        ]
        return name == "result" or any(map(is_used_whole, uses))

    def is_used_whole(node: ast.AST) -> bool:
        match parent := parents[node]:
            case ast.Assign(targets=[ast.Name(id=name)]):
                return variable_is_used_whole(name)
            case ast.Subscript(slice=index):
                return not _names_columns(index) and is_used_whole(parent)
            case ast.Attribute(attr=name):
                call = parents[parent]
                if not isinstance(call, ast.Call) or call.func is not parent:
                    walks = name == "columns" and isinstance(
                        call, ast.For | ast.comprehension | ast.Subscript
                    )
                    return (
                        is_used_whole(parent)
                        if name == "loc"
                        else walks or name in ("iloc", "values", "T")
                    )
                if name in HANDING_ON or _has_option(call, "subset", "on", "left_on"):
                    return is_used_whole(call)
                return name not in SHAPE_ONLY and not _picks_columns(call)
            case ast.Call() if _has_option(parent, "on", "left_on"):
                return is_used_whole(parent)
        return called(parent) not in ("len", "print")

    if not any(isinstance(node, ast.Name) and node.id == table for node in parents):
        return set()
    if variable_is_used_whole(table):
        return set(columns)
    return {
        c
        for c in columns
        if c in names or any(re.fullmatch(f"{re.escape(c)}_[xy]", n) for n in names)
    }


def _names_columns(index: ast.expr) -> bool:
    match index:
        case ast.Tuple(elts=[_, wanted]):
            return _names_columns(wanted)
        case ast.List(elts=items):
            return all(map(_names_columns, items))
    return isinstance(index, ast.Constant) and isinstance(index.value, str)


def _has_option(call: ast.Call, *names: str) -> bool:
    return any(option.arg in names for option in call.keywords)


def _picks_columns(call: ast.Call) -> bool:
    if called(call) in ("agg", "aggregate"):
        return all(isinstance(argument, ast.Dict) for argument in call.args)
    return _has_option(call, "values", "value_vars")
