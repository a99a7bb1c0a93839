"""Checks of the result's cells: something is there, and none of it is infinite."""

import re
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from planexec.checks.subject import Fault, Finding, Subject, counted, finding

ROWS_READ = 1000
"""By a check that needs only a sample."""
NUMPY = " numpy gives NaN if any value is missing; pandas methods, such as a.corr(b), skip them."


def check_not_empty(subject: Subject) -> list[Finding]:
    with pq.ParquetFile(subject.result) as file:
        rows, names = file.metadata.num_rows, file.schema_arrow.names
        blank = names
        for batch in file.iter_batches(use_threads=False):
            if not (blank := [name for name in blank if _is_blank(batch[name])]):
                break
    faults = []
    if not rows or not names:
        faults = [Fault("The result has no rows. A filter or a join may have matched nothing.")]
    elif blank == names:
        faults = [Fault(f"Every value in the result is missing.{NUMPY * ('np.' in subject.code)}")]
    elif subject.kind != "think":
        faults = [
            Fault("A column that the step works out has no values at all.", f"It is {name}.")
            for name in blank
            if _is_worked_out(name, subject)
        ]
    size = f"It has {counted(rows, 'row')} and {counted(len(names), 'column')}."
    return [finding("not_empty", "The result is not empty", faults, size)]


def _is_blank(column: pa.Array) -> bool:
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        return not pc.any(pc.not_equal(pc.utf8_trim_whitespace(column), "")).as_py()
    return bool(pc.all(pc.is_null(column, nan_is_null=True)).as_py())


def _is_worked_out(name: str, subject: Subject) -> bool:
    """Not so a column that is carried over from an input, or left blank on purpose."""
    if name.lower() not in subject.code.lower():
        return name not in subject.given_columns
    column = re.escape(name)
    on_purpose = (
        rf"""(null|'')(::\w+| as \w+\))?\s+(as\s+)?"?{column}"""
        rf"""|{column}['"\]]*\s*[:=]\s*(None|np\.nan|pd\.NA|''|"")"""
    )
    if re.search(on_purpose, subject.code, re.IGNORECASE):
        return False
    if re.search(rf"""\)\s+as\s+"?{column}\b""", subject.code, re.IGNORECASE):
        return True
    return name not in subject.given_columns


def float_columns(path: Path) -> list[str]:
    return [field.name for field in pq.read_schema(path) if pa.types.is_floating(field.type)]


def check_finite(subject: Subject) -> list[Finding]:
    if not (names := float_columns(subject.result)):
        return []
    infinite: Counter[str] = Counter()
    with pq.ParquetFile(subject.result) as file:
        for batch in file.iter_batches(columns=names, use_threads=False):
            infinite.update({name: pc.is_inf(batch[name]).true_count for name in names})
    faults = [
        Fault(
            f"The result has {counted(count, 'infinite value')}, usually from dividing by zero.",
            f"The column is {name}.",
        )
        for name, count in infinite.items()
        if count
    ]
    return [finding("finite", "No value is infinite", faults, "Every number is finite.")]
