"""Accepts one read-only query, and words what went wrong with it."""

import errno
import re
from dataclasses import dataclass

import duckdb

from planexec.sandbox.outcome import CodeError, Parameters, Tables


@dataclass(frozen=True)
class Query:
    text: str
    parameters: Parameters


def quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def read_query(sql: str, parameters: Parameters, parser: duckdb.DuckDBPyConnection) -> Query:
    try:
        statements = parser.extract_statements(sql)
    except duckdb.Error as error:
        raise CodeError.plain("error", str(error)) from None
    if len(statements) != 1 or statements[0].type.name not in ("SELECT", "MULTI"):
        raise CodeError.plain("refused", "A SQL step must be exactly one SELECT query.")
    return Query(sql, {n: parameters[n] for n in statements[0].named_parameters if n in parameters})


def explain(error: Exception, safe: str, tables: Tables) -> Exception:
    if "No space left" in str(error):
        return OSError(errno.ENOSPC, "No space left on device")
    safe = safe or "The query failed on a value in the data."
    if missing := re.search(r'column "(.+?)" not found', str(error)):
        return CodeError("missing_column", str(error), safe, missing[1])
    return CodeError("error", str(error), safe)
