"""Accepts one read-only query, and words what went wrong with it."""

import errno
import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from itertools import pairwise

import duckdb
import pyarrow.parquet as pq

from planexec.sandbox.outcome import CodeError, Parameters, Tables

OPENINGS = {"select", "with", "from", "values", "pivot", "unpivot", "describe", "summarize", "("}
HARMLESS = {"range", "generate_series", "unnest", "repeat", "json_each", "json_tree", "summary"}
MISSING_COLUMN = re.compile(
    r'column "(.+?)" (?:not found|was not found in|does not exist|in \w+ list not found)'
    r'|does not have a column named "(.+?)"',
    re.IGNORECASE,
)
LONGEST = 700


@dataclass(frozen=True)
class Token:
    start: int
    """In bytes of UTF-8."""
    end: int
    text: str


def quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def query_problem(sql: str) -> CodeError | None:
    """Why this text is not exactly one query that only reads. No table is looked at."""
    with _parser().cursor() as parser:
        try:
            statements = parser.extract_statements(_fill(sql, lambda name: "0"))
        except (duckdb.Error, TypeError) as error:
            return CodeError.plain("error", str(error)[:LONGEST])
    words = [token.text.lower() for token in _tokens(sql)]
    # A PIVOT is reported as MULTI, and so is any other statement that holds one.
    if (
        "\0" in sql
        or [statement.type.name for statement in statements] not in (["SELECT"], ["MULTI"])
        or words[0] not in OPENINGS
        or _copies(words)
    ):
        return CodeError.plain(
            "refused", "This must be exactly one SELECT query. Use WITH for intermediate tables."
        )
    for word, following in pairwise(words):
        if following == "(" and (name := word.strip("\"'")) in _forbidden_functions():
            return CodeError.plain(
                "refused", f"{name}() cannot be used. Name the tables that the step needs instead."
            )
    return None


def _copies(words: list[str]) -> bool:
    # DuckDB takes `WITH x AS (COPY ... TO ...)` for a SELECT. `copy` alone may be a column.
    return "copy" in words and "to" in words[words.index("copy") :]


@functools.cache
def _parser() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"threads": 1, "enable_external_access": False})


@functools.cache
def _forbidden_functions() -> set[str]:
    """Table functions read files, change the database or run more SQL."""
    with _parser().cursor() as parser:
        listed = "SELECT function_name FROM duckdb_functions() WHERE function_type = 'table'"
        return {name for (name,) in parser.execute(listed).fetchall()} - HARMLESS


def _tokens(sql: str) -> list[Token]:
    raw = sql.encode()
    tokens = []
    for (start, kind), (end, _) in pairwise([*duckdb.tokenize(sql), (len(raw), None)]):
        if kind != duckdb.token_type.comment:
            text = raw[start:end].rstrip()
            tokens.append(Token(start, start + len(text), text.decode()))
    return tokens


def bind(sql: str, parameters: Parameters) -> str:
    """Put each `$name` in as a literal, since DuckDB takes no bound values under a PIVOT."""
    values = {name.lower(): value for name, value in parameters.items()} | dict(parameters)

    def literal(name: str) -> str:
        if (value := values.get(name, values.get(name.lower()))) is None:
            known = ", ".join(f"${known}" for known in parameters) or "none"
            raise CodeError.plain(
                "error", f"${name} is not a parameter of the plan. It has: {known}."
            )
        return _literal(value)

    return _fill(sql, literal)


def _fill(sql: str, literal: Callable[[str], str]) -> str:
    raw = sql.encode()
    for sign, name in reversed(list(pairwise(_tokens(sql)))):
        if sign.text == "$":
            raw = raw[: sign.start] + f"({literal(name.text)})".encode() + raw[name.end :]
    return raw.decode()


def _literal(value: str | float | date) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, date):
        return f"{'TIMESTAMP' if isinstance(value, datetime) else 'DATE'} '{value}'"
    return f"'{value!r}'::DOUBLE" if isinstance(value, float) else str(value)


def explain(error: str, error_without_rows: str, tables: Tables) -> Exception:
    """An error that also arises when the tables are empty cannot be quoting their values."""
    if error.startswith("IO Error") and re.search("No space left|not enough space|quota", error):
        return OSError(errno.ENOSPC, "No space left on device")
    if re.match("Permission Error|Catalog Error: Table with name", error_without_rows):
        first = error_without_rows.split("\n")[0].rstrip("!") + "."
        return CodeError.plain("error", f"{first} The tables are: {', '.join(tables) or 'none'}.")
    if on_text := re.match(r"Binder Error: No function matches.*'(\w+)\(VARCHAR\)'", error):
        return CodeError.plain(
            "error",
            f"{on_text[1]}() was given a column of text. Use a column of numbers, or take the "
            r"number out of the text: TRY_CAST(regexp_extract(x, '-?\d+\.?\d*') AS DOUBLE).",
        )
    if error_without_rows:
        safe = error_without_rows[:LONGEST].strip()
    elif error.startswith("Conversion Error"):
        safe = "A value in the data could not be converted to the type that the query asks for."
    else:
        safe = "The query failed on a value in the data."
    if error.startswith("Binder Error") and (missing := MISSING_COLUMN.search(error)):
        column = missing[1] or missing[2]
        known = [f"{name} has: {', '.join(pq.read_schema(tables[name]).names)}." for name in tables]
        message = f"There is no column named {column!r}. {' '.join(known)}"
        return CodeError("missing_column", message[:LONGEST].strip(), safe, column)
    return CodeError("error", error[:LONGEST].strip(), safe)
