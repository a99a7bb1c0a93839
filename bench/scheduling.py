"""Time an uneven 12-step plan against its critical path, and the cost of a step as plans grow.

Usage: python -m bench.scheduling [--runs 3] [--sizes 20 100 500]

The uneven plan's steps are Python that sleeps. The clock runs from approval to the finished
report, in a process that is already warm, as the web app is.
"""

import argparse
import statistics
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from tests.harness import Analyst, environment, step

# Name: seconds and needs. Run in waves, it would take over twice its critical path.
UNEVEN = {
    "a1": (3.0, []),
    "a2": (0.4, ["a1"]),
    "a3": (0.4, ["a2"]),
    "b1": (0.4, []),
    "b2": (3.0, ["b1"]),
    "b3": (0.4, ["b2"]),
    "c1": (0.4, []),
    "c2": (0.4, ["c1"]),
    "c3": (3.0, ["c2"]),
    "d1": (1.0, []),
    "d2": (1.0, ["d1"]),
    "joined": (1.0, ["a3", "b3", "c3", "d2"]),
}


def sleeping(name, seconds, needs, factor=1):
    needs = needs or ["sales"]
    rows = " + ".join(f"len({need})" for need in needs)
    code = f"import time\ntime.sleep({seconds})\nresult = ({rows}) * {factor}"
    return step(name, code, needs, "python")


def counting(name, need):
    return step(name, f"SELECT count(*) AS n FROM {need}", [need])


@contextmanager
def warm_analyst():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with closing(Analyst(folder, environment(folder / "home"))) as analyst:
            analyst.execute([sleeping("first", 0, []), counting("second", "first")])
            yield analyst


def seconds_until_done(action, *arguments):
    started = time.perf_counter()
    status = action(*arguments)
    assert status == "done", status
    return time.perf_counter() - started


def seconds_for(analyst, steps):
    analyst.start(steps)
    return seconds_until_done(analyst.answer, "approve")


def critical_path(name):
    seconds, needs = UNEVEN[name]
    return seconds + max(map(critical_path, needs), default=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--sizes", type=int, nargs="*", default=[20, 100, 500])
    options = parser.parse_args()
    with warm_analyst() as analyst:
        steps = [sleeping(name, *how) for name, how in UNEVEN.items()]
        took = statistics.median(seconds_for(analyst, steps) for _ in range(options.runs))
        least = critical_path("joined")
        print(f"Uneven plan: {took:.2f} s, {took / least:.3f} times its critical path of {least} s")
        print(f"{'ms a SQL step':<16}{'chain':>8}{'side by side':>14}")
        for size in options.sizes:
            chain = [counting(f"s{n}", f"s{n - 1}" if n else "sales") for n in range(size)]
            wide = [counting(f"s{n}", "sales") for n in range(size)]
            chained, spread = (1000 * seconds_for(analyst, p) / size for p in (chain, wide))
            print(f"{f'{size} steps':<16}{chained:>8.1f}{spread:>14.1f}")


if __name__ == "__main__":
    main()
