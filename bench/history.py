"""Time the history, searches, opening a run and deleting one, with 100 runs and with 10,000.

Usage: python -m bench.history [--runs 10000] [--repeats 40] [--keep FOLDER]

One real run is copied, each copy with its own words, owner, file and status, and indexed as an
upgrade would index it. Words follow Zipf's law, so the vocabulary grows with the history. Every
query finds as many runs to show in the one home as in the other. The two homes take turns, and
the figure is the median CPU time.
"""

import argparse
import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from datetime import date
from itertools import accumulate
from pathlib import Path
from random import Random

from sqlalchemy import insert, select

from planexec import runs
from planexec.runs import chronicle, deleting, finding
from planexec.runs.finding import Filter
from planexec.store.rows import OfRun, Report, Row, Run
from planexec.store.run_index import index_stored_runs
from tests.harness import Analyst, environment, step

PAGE = 21
QUERIES = {
    "History": Filter(),
    "A common word": Filter("revenue"),
    "Part of a word": Filter("venu"),
    "A rare word": Filter("zanzibar"),
    "An absent word": Filter("unheard"),
    "A common and a rare word": Filter("revenue zanzibar"),
    "Chinese, common": Filter("销售额"),
    "Chinese, rare": Filter("退货"),
    "Chinese, absent": Filter("库存周转"),
    "A common status": Filter(status="done"),
    "A rare status": Filter(status="failed"),
    "A word and a rare status": Filter("revenue", status="failed"),
    "Person": Filter(person="person 1"),
    "Dates": Filter(since=date(2026, 1, 1), until=date(2026, 6, 30)),
    "File": Filter(file="orders"),
    "Had an override": Filter(overridden=True),
}


def fill(analyst, count):
    random = Random(1)
    syllables = [c + v for c in "bcdfglmnprst" for v in "aeiou"]
    words = ["".join(random.choices(syllables, k=random.randint(2, 4))) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def prose(length):
        return " ".join(random.choices(words, cum_weights=weights, k=length))

    total = step("total", "SELECT sum(net_sales) AS net FROM sales", ["sales"])
    analyst.execute([total | {"checks": ["SELECT net > 1000 FROM result"]}])
    analyst.answer("accept", "It will do")
    tables = [Run, *(m.class_ for m in Row.registry.mappers if issubclass(m.class_, OfRun))]
    with analyst.who.store.writing() as session:
        model = {t: session.execute(select(t.__table__)).mappings().all() for t in tables}
        copies = {table: [] for table in tables}
        for n in range(count - 1):
            rare, run_id = n < 3, f"{random.getrandbits(40):010x}"
            own = {
                "id": run_id,
                "owner": f"person {n % 3}",
                "created_at": time.mktime((2026, 1, 1, 0, 0, 0, 0, 0, -1)) + n / count * 3e7,
                "task": f"{prose(15)} {'revenue 销售额' * (n % 2 == 0)} {'zanzibar 退货' * rare}",
                "goal": prose(8),
                "status": "failed" if rare else "done",
            }
            for table, rows in model.items():
                for row in rows:
                    row = dict(row) | (own if table is Run else {"run": run_id})
                    if table is Report:
                        row["document"] = row["document"].model_copy(update={"text": prose(80)})
                    if row.get("actor") == analyst.name:
                        row["actor"] = own["owner"]
                    if row.get("kind") == "plan_revised":
                        name = f"{('orders', 'sales')[n % 2]} {n}.csv"
                        row["data"] = row["data"] | {"inputs": {"t": {"files": [[name, ""]]}}}
                    if row.get("kind") != "check_overridden" or n % 4 == 0:
                        copies[table].append(row)
        for table, rows in copies.items():
            if rows:
                session.execute(insert(table.__table__), rows)
        began = time.process_time()
        index_stored_runs(session.connection())
        print(f"Indexed {count:,} runs in {time.process_time() - began:.1f} s of CPU")


def open_run(who, run_id):
    runs.report(who, runs.view(who, run_id).progress)
    chronicle.summary(who, run_id)
    chronicle.lines(who, run_id, "decisions", slice(30))


def jobs(who):
    def page(wanted):
        runs.inbox_count(who)
        finding.people(who)
        return len(finding.search(who, wanted, PAGE, notes=True))

    (newest,) = finding.search(who, Filter(), 1)
    found = {name: lambda wanted=wanted: page(wanted) for name, wanted in QUERIES.items()}
    return found | {"Opening a run": lambda: open_run(who, newest.id)}


def deletion_ms(analyst, number):
    """Of a run with a file of its own."""
    (analyst.folder / "own.csv").write_text(f"n\n{number}\n")
    analyst.execute(
        [step("copy", "SELECT n + 1 AS n FROM own", ["own"])], inputs={"own": "own.csv"}
    )
    began = time.process_time()
    assert deleting.delete(analyst.who, analyst.run).cleared
    return 1000 * (time.process_time() - began)


def print_row(name, times):
    few, many = map(statistics.median, times)
    print(f"| {name} | {few:.1f} ms | {many:.1f} ms | {many / few:.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=40)
    parser.add_argument("--keep", type=Path, help="Keep the homes here, and use them again.")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        analysts = []
        for count in (100, options.runs):
            analyst = stack.enter_context(
                closing(Analyst(folder, environment(folder / str(count))))
            )
            if not finding.search(analyst.who, Filter(), 1):
                fill(analyst, count)
            analysts.append(analyst)
        homes = [jobs(analyst.who) for analyst in analysts]
        print(f"| | 100 runs | {options.runs:,} runs | Ratio |\n|---|--:|--:|--:|")
        for name in homes[0]:
            assert homes[0][name]() == homes[1][name](), name
            times = ([], [])
            for _ in range(options.repeats):
                for home, taken in zip(homes, times, strict=True):
                    began = time.process_time()
                    home[name]()
                    taken.append(1000 * (time.process_time() - began))
            print_row(name, times)
        rounds = [[deletion_ms(analyst, n) for analyst in analysts] for n in range(5)]
        print_row("Deleting a run", zip(*rounds, strict=True))


if __name__ == "__main__":
    main()
