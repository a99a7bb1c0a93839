"""How often the built-in checks fire on right steps and on steps with a planted fault.

Usage: python bench/checks.py DATA

DATA holds dabench/tables, the CSV files of InfiAgent-DABench. The steps are in checks.yaml.
"""

import re
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import yaml

from planexec.checks import Subject, builtin_checks
from planexec.sandbox import Limits, Sandbox

STOP = threading.Event()


def make_tables(queries: dict[str, str], data: Path, folder: Path) -> dict[str, Path]:
    paths = {name: folder / f"{name}.parquet" for name in queries}
    with duckdb.connect(config={"file_search_path": str(data / "dabench" / "tables")}) as database:
        for name, query in queries.items():
            database.sql(query).to_table(name)
            database.table(name).write_parquet(str(paths[name]))
    return paths


def run(code: str, paths: dict[str, Path], sandbox: Sandbox, folder: Path) -> Subject:
    """A step needs the tables that it names. A closing comment is its instruction."""
    tables = {name: path for name, path in paths.items() if re.search(rf"\b{name}\b", code)}
    code, _, instruction = code.replace(" -- ", " # ").partition(" # ")
    if re.match("SELECT|WITH|FROM|PIVOT|UNPIVOT", code):
        kind, outcome = "sql", sandbox.run_sql(code, tables, {}, STOP)
    else:
        kind, outcome = "python", sandbox.run_python(code, tables, {}, {}, STOP)
    pq.write_table(outcome.table, result := folder / "result.parquet")
    return Subject(kind, code, True, instruction, {}, tables, result, outcome.trace)


def main(data: Path, folder: Path) -> None:
    cases = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    paths = make_tables(cases["tables"], data, folder)
    sandbox = Sandbox(folder / "scratch", Limits())
    fired: Counter[str] = Counter()
    times: dict[str, list[float]] = {"without a SQL join": [], "with a SQL join": []}
    for fault, steps in cases["steps"].items():
        for code in steps:
            subject = run(code, paths, sandbox, folder)
            started = time.perf_counter()
            findings = builtin_checks(subject, sandbox, STOP)
            probed = subject.kind == "sql" and any("join" in f.name for f in findings)
            times[list(times)[probed]].append(time.perf_counter() - started)
            failed = {finding.name: finding.evidence for finding in findings if not finding.passed}
            fired[fault] += bool(failed) if fault == "right" else fault in failed
            if (fault == "right" and failed) or (fault != "right" and fault not in failed):
                print(f"{'False alarm' if fault == 'right' else 'Missed'}: {code}\n  {failed}\n")
    sandbox.close()
    for fault, steps in cases["steps"].items():
        print(f"{fault:14} fired on {fired[fault]} of {len(steps)}")
    for name, seconds in times.items():
        print(f"Median time {name}: {statistics.median(seconds) * 1000:.1f} ms")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), Path(scratch))
