"""What the sandbox adds to a step, beside starting an interpreter and importing pandas.

Usage: python bench/sandbox.py

A step's time is all of it, from the call to the result table, so on 100 rows it is an upper bound
on the overhead. In a burst it is the time until the last step ends, divided by their number.
"""

import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb

from planexec.sandbox import Limits, Sandbox

ROUNDS = 9
BURST = 50
LARGE = 10_000_000
STOP = threading.Event()


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def make_table(path: Path, rows: int) -> dict[str, Path]:
    query = f"SELECT 'r' || range % 20 AS region, range / 7 AS amount FROM range({rows})"
    duckdb.sql(query).write_parquet(str(path))
    return {"sales": path}


def main(folder: Path) -> None:
    small, large = make_table(folder / "s.parquet", 100), make_table(folder / "l.parquet", LARGE)
    sandbox = Sandbox(folder / "scratch", Limits())

    def python(tables: dict[str, Path] = small) -> None:
        sandbox.run_python("result = sales.groupby('region').amount.sum()", tables, {}, {}, STOP)

    def sql(tables: dict[str, Path] = small) -> None:
        sandbox.run_sql("SELECT region, sum(amount) FROM sales GROUP BY 1", tables, {}, STOP)

    def burst(step: Callable[[], None]) -> None:
        with ThreadPoolExecutor(BURST) as pool:
            list(pool.map(lambda _: step(), range(BURST)))

    print(f"First Python step, with the self-check: {timed(python):.0f} ms")
    print(f"First SQL step: {timed(sql):.0f} ms")
    cases: dict[str, tuple[Callable[[], object], int]] = {
        "Start Python, import pandas": (
            lambda: subprocess.run([sys.executable, "-c", "import pandas"], check=True),
            1,
        ),
        "Python step": (python, 1),
        f"Python step in a burst of {BURST}": (lambda: burst(python), BURST),
        "SQL step": (sql, 1),
        f"SQL step in a burst of {BURST}": (lambda: burst(sql), BURST),
        f"Python step on {LARGE:,} rows": (lambda: python(large), 1),
        f"SQL step on {LARGE:,} rows": (lambda: sql(large), 1),
    }
    rounds = [[timed(work) / steps for work, steps in cases.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print(f"{'':34} {'Each':>10} {'Times the first':>16}")
    for name, median in zip(cases, medians, strict=True):
        print(f"{name:34} {median:7.1f} ms {median / medians[0]:16.3f}")
    sandbox.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
