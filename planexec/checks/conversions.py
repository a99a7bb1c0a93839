"""Finds a lenient conversion that turns much of a column into missing values."""

import threading
from collections.abc import Iterator
from typing import Any

from sqlglot import exp

from planexec.checks.subject import Fault, Finding, Subject, finding
from planexec.checks.syntax import sql_text, sql_tree
from planexec.sandbox import Sandbox, quote_name

TOLERATED_SHARE = 0.2
"""A few stray entries, such as "pending", are what a lenient conversion is for."""

EXTRACT = {
    "python": r"x.str.extract(r'(-?\d+\.?\d*)')[0].astype(float)",
    "sql": r"TRY_CAST(regexp_extract(x, '-?\d+\.?\d*') AS DOUBLE)",
}


def check_conversions(subject: Subject, sandbox: Sandbox, stop: threading.Event) -> list[Finding]:
    found = subject.trace.get("conversions", [])
    if subject.kind == "sql" and "try_cast" in subject.code.lower():
        found = list(_sql_conversions(subject, sandbox, stop))
    faults = [
        Fault(
            f"Converting {note['column'] or 'a column'} blanks {note['lost']:,} of its "
            f"{note['present']:,} values. Extract the part that is wanted before converting, "
            f"as in {EXTRACT[subject.kind]}.",
            f"One is {note['example']!r}.",
        )
        for note in found
        if note["lost"] > TOLERATED_SHARE * note["present"]
    ]
    label = "No conversion blanks much of a column"
    return [finding("conversions", label, faults, "Most values convert.")] if found else []


def _sql_conversions(
    subject: Subject, sandbox: Sandbox, stop: threading.Event
) -> Iterator[dict[str, Any]]:
    """Each `TRY_CAST` of a need's own column, in a query that neither filters nor falls back."""
    for cast in sql_tree(subject.code).find_all(exp.TryCast):
        select = cast.parent_select
        guarded = cast.find_ancestor(exp.Coalesce, exp.Case, exp.If, exp.Is, exp.Filter)
        if (
            not isinstance(cast.this, exp.Column)
            or guarded
            or not select
            or select.args.get("where")
        ):
            continue
        name = cast.this.name
        for table, path in subject.tables.items():
            if name in subject.columns[table]:
                column = quote_name(name)
                lost = f"FILTER (TRY_CAST({column} AS {sql_text(cast.to)}) IS NULL)"
                query = (
                    f"SELECT count({column}) AS present, count({column}) {lost} AS lost, "
                    f"min({column}::TEXT) {lost} AS example FROM {quote_name(table)}"
                )
                counts = sandbox.run_sql(query, {table: path}, {}, stop).table.to_pylist()[0]
                yield counts | {"column": name}
