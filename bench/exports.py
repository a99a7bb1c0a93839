"""Time each export, and verifying, on a run whose input and one result have many rows.

Usage: python bench/exports.py [--rows 1000 200000]

Each figure is the CPU time of one fresh command, imports included.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

PLAN = """
goal: Sales by region
inputs: {sales: sales.csv}
steps:
  - {id: lines, kind: sql, needs: [sales], code: "SELECT *, price * units AS amount FROM sales"}
  - id: totals
    kind: sql
    needs: [lines]
    code: SELECT region, sum(amount) AS amount FROM lines GROUP BY region
  - {id: chart, kind: chart, needs: [totals], code: {type: bar, x: region, y: amount}}
report: "{{ chart }} {{ totals }}"
"""


def timed(folder: Path, *arguments: str) -> tuple[float, str]:
    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, command = spent(), (sys.executable, "-m", "planexec", *arguments)
    variables = os.environ | {"PLANEXEC_HOME": str(folder / "home")}
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, check=True)
    return spent() - before, done.stdout.decode()


def measure(folder: Path, rows: int) -> dict[str, float]:
    chance = np.random.default_rng(0)
    columns = {
        "order": np.arange(rows),
        "region": chance.choice(["North", "South", "East", "West"], rows),
        "price": chance.uniform(1, 500, rows).round(2),
        "units": chance.integers(1, 20, rows),
    }
    pd.DataFrame(columns).to_csv(folder / "sales.csv", index=False)
    (folder / "plan.yaml").write_text(PLAN)
    run = json.loads(timed(folder, "run", "--plan", "plan.yaml", "--yes", "--json")[1])["run"]
    seconds = {
        ending: timed(folder, "export", run, "--to", f"out{ending}")[0]
        for ending in (".html", ".docx", ".md", ".xlsx", ".ipynb", ".zip")
    }
    targets = {"verify RUN": run, "verify ZIP": "out.zip"}
    return seconds | {name: timed(folder, "verify", what)[0] for name, what in targets.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1000, 200_000])
    for count in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as scratch:
            found = measure(Path(scratch), count)
        print(f"{count:>9,} rows:", ", ".join(f"{name} {s:.1f} s" for name, s in found.items()))
