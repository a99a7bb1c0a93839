"""Strict mode shows a model column names, so values must not turn into them."""

import re

import pyarrow.parquet as pq

from planexec.checks.subject import Fault, Finding, Subject, finding
from planexec.plan.model import UNJUDGED

WORD = re.compile(r"[^\W_]+")
# What pandas and DuckDB call the columns that code leaves unnamed.
AUTOMATIC = """value variable index level count star size mean std min max sum 25 50 75 proportion
name x y 0 1 2 cast as distinct filter where over main"""


def check_headers(subject: Subject) -> list[Finding]:
    if subject.kind in ("think", *UNJUDGED):
        return []
    known = set(
        WORD.findall(" ".join((AUTOMATIC, subject.code, *subject.given_columns)).casefold())
    )
    from_data = [
        name
        for name in pq.read_schema(subject.result).names
        if not known.issuperset(WORD.findall(name.casefold()))
    ]
    what = (
        "Strict mode is on, and values have become column names, which the model would see. "
        "Keep values in rows, or accept the result to allow it."
    )
    faults = [Fault(what, f"They are: {', '.join(from_data[:12])}.")] if from_data else []
    return [finding("headers", "No value becomes a column name", faults, "None does.")]
