"""Time reading and profiling a clean CSV, against pandas.read_csv plus describe.

Usage: python bench/reading.py [--rows 1000000 10000000] [--runs 3]

Every run is a fresh process, the two readers take turns, and imports are not timed.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from planexec.inputs import File, read_tables

READERS = {
    "planexec": lambda path: read_tables(File(path.name, path))[0].profile.row_count,
    "pandas": lambda path: int(pd.read_csv(path).describe(include="all").loc["count"].max()),
}


def labels(prefix: str, numbers: np.ndarray) -> pa.Array:
    return pc.binary_join_element_wise(prefix, pa.array(numbers).cast(pa.string()), "")


def write_sales(path: Path, rows: int, with_references: bool) -> None:
    random = np.random.default_rng(0)
    with path.open("wb") as stream:
        for start in range(0, rows, 250_000):
            count = min(250_000, rows - start)
            ids = np.arange(start, start + count) + 1
            part = {
                "order_id": ids,
                "date": np.datetime64("2022-01-01") + random.integers(0, 1095, count),
                "region": random.choice(["North", "South", "East", "West"], count),
                "product": labels("Product ", random.integers(0, 500, count)),
                "units": random.integers(1, 50, count),
                "price": random.uniform(1, 500, count).round(2),
                "revenue": random.uniform(1, 25_000, count).round(2),
            }
            if with_references:
                part["customer"] = labels("C", random.integers(0, 50_000, count))
                part["reference"] = labels("INV-", ids * 7)
            options = pyarrow.csv.WriteOptions(include_header=start == 0, quoting_style="none")
            pyarrow.csv.write_csv(pa.table(part), stream, options)


def measure(reader: str, path: Path) -> dict[str, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    rows = READERS[reader](path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "rows": rows,
        "wall": time.perf_counter() - wall,
        "cpu": time.process_time() - cpu,
        "peak": peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024),
    }


def compare(path: Path, rows: int, runs: int, readers: list[str]) -> None:
    results: dict[str, list[dict[str, float]]] = {reader: [] for reader in readers}
    for reader in readers * runs:
        command = [sys.executable, __file__, "--measure", reader, str(path)]
        results[reader].append(json.loads(subprocess.check_output(command)))
        if results[reader][-1]["rows"] != rows:
            raise SystemExit(f"{reader} read {results[reader][-1]['rows']} of {rows} rows")
    for reader, found in results.items():
        wall, cpu, peak = (statistics.median(r[k] for r in found) for k in ("wall", "cpu", "peak"))
        size = path.stat().st_size / 1e6
        print(
            f"{path.stem:<10} {rows:>10,} rows {size:4.0f} MB  {reader:<8} "
            f"{wall:6.2f} s  {cpu:6.2f} s CPU  {peak:.2f} GB",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        print(json.dumps(measure(options.measure[0], Path(options.measure[1]))))
        return
    with tempfile.TemporaryDirectory() as folder:
        for name in ("plain", "references"):
            for rows in options.rows:
                path = Path(folder, f"{name}.csv")
                write_sales(path, rows, with_references=name == "references")
                readers = list(READERS) if rows == min(options.rows) else ["planexec"]
                compare(path, rows, options.runs, readers)


if __name__ == "__main__":
    main()
