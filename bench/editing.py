"""Time an edit to a leaf of a finished 30-step plan, against that step and the report alone.

Usage: python -m bench.editing [--runs 5] [--seconds 1]

The leaf sleeps. What it and the report took is read from the record: from the step's start to
its stored result, and from its acceptance to the finished report.
"""

import argparse
import statistics

from bench.scheduling import counting, seconds_until_done, sleeping, warm_analyst


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=1)
    options = parser.parse_args()
    tree = [counting(f"s{n}", f"s{(n - 1) // 2}" if n else "sales") for n in range(29)]

    def steps(factor):
        return [*tree, sleeping("leaf", options.seconds, ["s28"], factor)]

    rows = []
    with warm_analyst() as analyst:
        analyst.execute(steps(1))
        for factor in range(2, options.runs + 2):
            before = sum(analyst.executions.values())
            took = seconds_until_done(analyst.edit, analyst.load(steps(factor)))
            at = {event.kind: event.at for event in analyst.events()}
            step = at["result_stored"] - at["step_started"]
            report = at["report_made"] - at["result_accepted"]
            executed = sum(analyst.executions.values()) - before
            rows.append((executed, took, step, report, took / (step + report)))
    executed, took, step, report, ratio = map(statistics.median, zip(*rows, strict=True))
    print(f"Steps executed by each edit: {', '.join(str(row[0]) for row in rows)}")
    print(f"Edit to report: {took:.3f} s; the step: {step:.3f} s; the report: {report:.3f} s")
    print(f"Ratio: {ratio:.3f}")


if __name__ == "__main__":
    main()
