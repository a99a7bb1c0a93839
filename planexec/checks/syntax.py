"""Reads step code into trees. Trees are cached and shared, so they must not be changed."""

import ast
import functools
import logging
import re

import sqlglot
from sqlglot import exp

from planexec.checks.subject import Unreadable

# sqlglot logs each construct that it cannot translate, quoting the query.
logging.getLogger("sqlglot").setLevel(logging.CRITICAL)


@functools.lru_cache(64)
def sql_tree(sql: str) -> exp.Expr:
    try:
        statements = sqlglot.parse(sql, dialect="duckdb")
    except (sqlglot.errors.SqlglotError, RecursionError):
        statements = []
    for statement in statements:
        if statement and not isinstance(statement, exp.Semicolon | exp.Command):
            return statement
    raise Unreadable("The query uses a form that the checks cannot read. Write it more plainly.")


def sql_text(node: exp.Expr) -> str:
    return node.sql(dialect="duckdb", comments=False)


@functools.lru_cache(64)
def python_tree(code: str) -> ast.Module:
    try:
        return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError):
        raise Unreadable("The code cannot be read as Python.") from None


def parents_in(tree: ast.AST) -> dict[ast.AST, ast.AST]:
    return {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}


def called(node: ast.AST | None) -> str:
    """The last name of the function, if this is a call: `sum` for `a.b.sum()`."""
    if not isinstance(node, ast.Call):
        return ""
    return getattr(node.func, "attr", None) or getattr(node.func, "id", "")


def variables(node: ast.AST) -> set[str]:
    """The variables that are read, including those in `query("a > @b")`."""
    names = set()
    for part in ast.walk(node):
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load):
            names.add(part.id)
        elif isinstance(part, ast.Constant) and isinstance(part.value, str):
            names.update(re.findall(r"@(\w+)", part.value))
    return names


def mentioned(node: ast.AST) -> set[str]:
    """Everything that could name a column: attributes, strings, and words in strings."""
    names = set()
    for part in ast.walk(node):
        if isinstance(part, ast.Attribute):
            names.add(part.attr)
        elif isinstance(part, ast.Constant) and isinstance(part.value, str):
            names.add(part.value)
            if re.search(r"[<>=~`]| in ", part.value):
                names.update(word.strip("`") for word in re.findall(r"`.+?`|\w+", part.value))
    return names


def words(name: str) -> str:
    """`unitPrice_usd` as `unit price usd`, so that patterns can use word boundaries."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()


def is_id(name: str) -> bool:
    return bool(re.search(r"\bid$|编号$", words(name)))
