"""Time each feature on a small input and on one ten times larger, and flag what grows faster.

Usage: python -m bench.growth [NAME]...

Commands run in this process, after a tiny round that loads what they import, so starting Python is
not timed. CPU time includes the processes that they start, and decides the flag. Inputs are seeded.
"""

import argparse
import gc
import io
import json
import os
import tempfile
import time
from contextlib import chdir, closing, contextmanager, redirect_stderr, redirect_stdout, suppress
from itertools import accumulate
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np
import pandas as pd
import psutil

from bench.history import fill
from bench.reading import write_sales
from planexec.cli import planexec
from planexec.runs.overview import overview
from tests.documents.making import pdf, word
from tests.harness import Analyst, environment, process_environment, step, write_plan

TOO_FAST = 13
"""Ten times the input may cost this much more: sorting and noise take the rest."""
EXPORTS = (".yaml", ".md", ".html", ".docx", ".xlsx", ".ipynb", ".zip")
WORDS = ["".join(Random(n).choices("abcdeghilmnoprstu", k=3 + n % 7)) for n in range(20_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def cpu_seconds():
    total = time.process_time() + sum(os.times()[2:4])
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(child.cpu_times()[:4])
    return total


class Clock:
    """Runs commands in the current folder, and keeps their times by label."""

    def __init__(self):
        self.times = {}

    @contextmanager
    def timing(self, label):
        gc.freeze()  # Or a short command may pay for collecting what a long one left.
        cpu, wall = cpu_seconds(), time.perf_counter()
        yield
        self.times[label] = time.perf_counter() - wall, cpu_seconds() - cpu

    def __call__(self, label, command):
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err), self.timing(label):
            status = planexec.main(command.split(), standalone_mode=False)
        assert not status, f"{command}: {out.getvalue()[-2000:]}{err.getvalue()[-2000:]}"
        return out.getvalue()

    def run(self, label, steps, **fields):
        write_plan(Path(), steps, **fields)
        return json.loads(self(label, "run --plan plan.yaml --yes --json"))["run"]


def sales(rows, name="sales.csv"):
    write_sales(Path(name), rows, with_references=True)
    return name


def prose(seed, lines):
    random = Random(seed)
    return [" ".join(random.choices(WORDS, cum_weights=ZIPF, k=12)) + "." for _ in range(lines)]


def long_files(clock, rows):
    clock("Read a CSV", f"inspect {sales(rows)}")
    table = pd.read_csv(sales(rows // 5))
    table["revenue"] = table["revenue"].map("${:,.2f}".format)
    table["date"] = pd.to_datetime(table["date"]).dt.strftime("%d %b %Y")
    Path("untidy.csv").write_text(f"Sales\n\n{table.to_csv(index=False)}Source: the ledger\n")
    clock("Read an untidy CSV, a fifth as long", "inspect untidy.csv")


def subtotals(clock, rows):
    table = pd.read_csv(sales(rows))[["product", "region", "units", "revenue"]]
    sums = table.groupby(table.index // 50 * 50 + 49)[["units", "revenue"]].sum()
    table = pd.concat([table, sums.assign(product="Subtotal")]).sort_index(kind="stable")
    table.to_csv("ledger.csv", index=False)
    (found,) = json.loads(clock("Read a CSV with subtotals", "inspect ledger.csv --json"))["tables"]
    assert found["row_count"] == rows


def wide_files(clock, columns):
    cells = np.random.default_rng(0).uniform(0, 1000, (1000, columns)).round(2)
    pd.DataFrame(cells).add_prefix("sensor_").to_csv("wide.csv", index=False)
    clock("Read a CSV", "inspect wide.csv")
    clock.run("Run a plan", [step("all", "FROM sales", ["sales"])], inputs={"sales": "wide.csv"})


def workbooks(clock, rows):
    table = pd.read_csv(sales(rows))
    table.to_excel("sales.xlsx", index=False)
    clock("Read XLSX", "inspect sales.xlsx")
    table.to_json("sales.json", orient="records")
    clock("Read JSON", "inspect sales.json")


def stacks(clock, files):
    lines = Path(sales(100 * files)).read_text().splitlines(keepends=True)
    for n in range(files):
        Path(f"part{n}.csv").write_text("".join([lines[0], *lines[1 + n :: files]]))
    count = step("count", "SELECT count(*) AS n FROM sales", ["sales"])
    clock.run("Stack and run", [count], inputs={"sales": "part*.csv"})


def documents(clock, pages):
    texts = [prose(page, 40) for page in range(pages)]
    Path("a.pdf").write_bytes(pdf(*texts))
    clock("Read a PDF", "inspect a.pdf")
    paragraphs = [" ".join(text[at : at + 8]) for text in texts for at in range(0, 40, 8)]
    Path("a.docx").write_bytes(word(lambda file: [*map(file.add_paragraph, paragraphs)]))
    clock("Read DOCX", "inspect a.docx")


def library(clock, count):
    for n in range(count + 1):
        Path(f"{n}.md").write_text(f"# Notice {n}\n\n" + "\n\n".join(prose(n, 200)))
    query = WORDS[500]
    clock("Add all", "library add " + " ".join(f"{n}.md" for n in range(count)))
    clock("First search", f"library search {query}")
    clock("Next search", f"library search {query}")
    clock("Add one more", f"library add {count}.md")
    clock("Search after that", f"library search {query}")
    clock("List", "library list")
    clock.run("Run a lookup", [step("found", query, kind="lookup")], inputs={})
    clock("Remove one", "library remove 0.md")


def whole_life(clock, steps, edited, **fields):
    """All that can be done with one run. The edit changes the steps to `edited`."""
    run = clock.run("Run", steps, **fields)
    clock("Show", f"show {run}")
    clock("Show the record", f"show {run} --record")
    clock("Verify", f"verify {run}")
    for ending in EXPORTS:
        clock(f"Export {ending}", f"export {run} --to out{ending}")
    clock("Verify the bundle", "verify out.zip")
    fork = json.loads(clock("Fork", f"fork {run} --yes --json"))["run"]
    write_plan(Path(), edited, **fields)
    clock("Edit", f"edit {fork} --plan plan.yaml --yes")
    clock("Compare", f"compare {run} {fork}")
    clock("Undo", f"undo {fork}")
    clock("Save a recipe", f"recipes save {run} monthly")
    clock("Run the recipe", "run --recipe monthly --input sales=sales.csv --yes")
    clock("Back up", "backup copy")
    clock("Delete", f"delete {fork} --yes")


def long_plans(clock, count):
    def steps(last):
        needs = ["sales", *(f"s{n // 2}" for n in range(count - 1))]
        extra = [*range(count - 1), last]
        return [
            step(f"s{n}", f"SELECT count(*) + {extra[n]} AS n FROM {need}", [need])
            for n, need in enumerate(needs)
        ]

    report = "\n\n".join(f"It is {{{{ s{n}.n }}}}." for n in range(count))
    whole_life(clock, steps(-1), steps(-2), report=report)


def long_tables(clock, rows):
    def steps(factor):
        totals = "SELECT region, sum(amount) AS amount FROM lines GROUP BY region"
        return [
            step("lines", f"SELECT *, price * units * {factor} AS amount FROM sales", ["sales"]),
            step("totals", totals, ["lines"]),
            step("chart", {"type": "bar", "x": "region", "y": "amount"}, ["totals"], "chart"),
        ]

    inputs = {"sales": sales(rows)}
    whole_life(clock, steps(1), steps(2), inputs=inputs, report="{{ chart }} {{ totals }}")


def python_steps(clock, count):
    steps = [step(f"s{n}", f"result = len(sales) + {n}", ["sales"], "python") for n in range(count)]
    clock.run("Run Python steps", steps)


def tool_calls(clock, count):
    tool = "def double(n: int) -> int:\n    return 2 * n\n\ndouble.read_only = True\n"
    Path("tools.py").write_text(tool)
    os.environ["PLANEXEC_TOOLS"] = str(Path("tools.py").resolve())
    calls = [{"tool": "double", "arguments": {"n": n}} for n in range(count)]
    clock.run("Call a tool", [step(f"s{n}", call, kind="tool") for n, call in enumerate(calls)])


def revisions(clock, count):
    def steps(n):
        return [step("total", f"SELECT sum(net_sales) + {n} AS net FROM sales", ["sales"])]

    with closing(Analyst(Path(), dict(os.environ))) as analyst:
        analyst.execute(steps(0))
        for n in range(1, count):
            analyst.edit(analyst.load(steps(n)))
    run = analyst.run
    write_plan(Path(), steps(count))
    clock("One more edit", f"edit {run} --plan plan.yaml --yes")
    clock("Show the record", f"show {run} --record")
    clock("Show a past moment", f"show {run} --at {4 * count}")
    clock("Verify", f"verify {run}")
    clock("Export .zip", f"export {run} --to out.zip")
    clock("Verify the bundle", "verify out.zip")


def history(clock, count):
    with closing(Analyst(Path(), dict(os.environ))) as analyst, redirect_stdout(io.StringIO()):
        fill(analyst, count)
        with clock.timing("Overview"):
            overview(analyst.who)
    clock("List", "list")
    clock("Search", "list revenue")
    clock("List all to a file", "list --to runs.csv")
    clock("Back up", "backup copy")
    clock("Delete one", f"delete {analyst.run} --yes")


CASES = {
    "csv": (long_files, 200_000, "rows"),
    "subtotals": (subtotals, 20_000, "rows"),
    "wide": (wide_files, 200, "columns"),
    "xlsx": (workbooks, 4_000, "rows"),
    "stack": (stacks, 50, "files"),
    "documents": (documents, 100, "pages"),
    "library": (library, 100, "documents"),
    "steps": (long_plans, 30, "steps"),
    "rows": (long_tables, 10_000, "rows"),
    "python": (python_steps, 10, "steps"),
    "tools": (tool_calls, 5, "calls"),
    "revisions": (revisions, 10, "revisions"),
    "history": (history, 200, "runs"),
}


def measure(case, size):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        variables = process_environment(environment(Path(folder, "home")))
        with patch.dict(os.environ, variables, clear=True):
            case(clock := Clock(), size)
    gc.unfreeze()
    gc.collect()
    return clock.times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"Of: {', '.join(CASES)}.")
    names = parser.parse_args().names or list(CASES)
    if unknown := set(names) - CASES.keys():
        parser.error(f"there is no {min(unknown)}; choose from {', '.join(CASES)}")
    print("| Input | Feature | Small, s | CPU | Large, s | CPU | Growth of CPU |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for case, size, unit in map(CASES.get, names):
        _, small, large = (measure(case, n) for n in (max(size // 10, 2), size, 10 * size))
        heading = f"{size:,} and {10 * size:,} {unit}"
        for label, (wall, cpu) in small.items():
            figures = " | ".join(f"{seconds:.2f}" for seconds in (wall, cpu, *large[label]))
            growth = large[label][1] / cpu
            flag = " **faster than its input**" * (growth > TOO_FAST)
            print(f"| {heading} | {label} | {figures} | {growth:.1f}{flag} |", flush=True)
            heading = ""


if __name__ == "__main__":
    main()
