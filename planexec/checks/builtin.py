"""The checks that every result gets."""

import threading

import pyarrow.parquet as pq

from planexec.checks.subject import Finding, Subject
from planexec.sandbox import Sandbox


def builtin_checks(subject: Subject, sandbox: Sandbox, stop: threading.Event) -> list[Finding]:
    rows = pq.read_metadata(subject.result).num_rows
    evidence = f"It has {rows:,} rows."
    return [Finding("not_empty", "The result is not empty", rows > 0, evidence, evidence)]
