"""What several workers on PostgreSQL get done, what waiting runs cost, and what mishaps lose.

Usage: python -m bench.workers throughput [--limit 4] [--model-seconds 30] [--rounds 2]
       python -m bench.workers waiting [--runs 1000]
       python -m bench.workers mishaps [--runs 200]

Each starts its own PostgreSQL, with its default durability, and real `planexec worker` processes.
A run has a plan gate, a step that a scripted model writes and judges, and a step of given SQL.
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from planexec import runs
from tests.servers.fleet import fleet, mishaps
from tests.servers.postgres import Postgres

PATIENCE_SECONDS = 3600
SETTLING_SECONDS = 5


def cpu_seconds(*pids):
    """Of these processes and all that they have started."""
    family = [p for pid in pids for p in (psutil.Process(pid), *psutil.Process(pid).children(True))]
    total = 0
    for process in family:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def connections(team):
    return team.sql("SELECT count(*) FROM pg_stat_activity WHERE application_name != ''")[0][0]


def batch(team, count):
    """Seconds from the first approval to the last run's end, and CPU seconds for whole runs."""
    processes = [worker.pid for worker in team.workers.values()], [team.postgres.process.pid]
    before = [cpu_seconds(*pids) for pids in processes]
    goal = team.count("done") + count
    team.submit(count)
    team.wait(lambda: team.count("waiting") == count)
    started = time.monotonic()
    team.approve()
    team.wait(lambda: team.count("done") == goal)
    seconds = time.monotonic() - started
    return seconds, *(cpu_seconds(*pids) - was for pids, was in zip(processes, before, strict=True))


def throughput(team, options):
    rates = []
    for names in (["first"], ["second", "third"]):
        team.hire(names, options.limit)
        places = options.limit * len(team.workers)
        team.model.seconds = 0
        batch(team, places)
        team.model.seconds = options.model_seconds
        seconds, workers, database = batch(team, count := places * options.rounds)
        rates.append(60 * count / seconds)
        print(
            f"{len(team.workers)} workers: {count} runs in {seconds:.1f} s, {rates[-1]:.1f} a "
            f"minute. CPU a run: {workers / count:.2f} s in workers, {database / count:.2f} s in "
            f"PostgreSQL. {connections(team)} connections. Load {os.getloadavg()[0]:.1f}."
        )
    print(f"Three workers finish {rates[1] / rates[0]:.2f} times the runs of one.")
    return rates[1] / rates[0] >= 2.5


def waiting(team, options):
    team.hire(["only"], options.limit)
    worker, found = psutil.Process(team.workers["only"].pid), []
    for count in (5 * options.limit, options.runs or 1000):
        team.submit(count - team.count("waiting"))
        team.wait(lambda count=count: team.count("waiting") == count)
        time.sleep(SETTLING_SECONDS)
        cpu = cpu_seconds(worker.pid)
        time.sleep(SETTLING_SECONDS)
        idle = (cpu_seconds(worker.pid) - cpu) / SETTLING_SECONDS
        jobs, size = team.sql(
            "SELECT count(*), pg_database_size(current_database()) FROM procrastinate_jobs"
        )[0]
        found.append(worker.num_threads())
        print(
            f"{count} runs waiting: {found[-1]} threads, {jobs} jobs, "
            f"{worker.memory_info().rss / 1e6:.0f} MB and {idle:.1%} of a core in the worker; "
            f"{size / 1e6:.0f} MB in the database."
        )
    run_id = runs.inbox(team.analyst.who, 1)[0][1].id
    for name, poll in (("run", (runs.version, run_id)), ("inbox", (runs.inbox_count,))):
        started = time.process_time()
        for _ in range(200):
            poll[0](team.analyst.who, *poll[1:])
        print(f"A page's poll of the {name}: {(time.process_time() - started) * 5:.1f} ms of CPU.")
    return found[1] <= found[0] and not jobs


def survive(team, options):
    team.model.seconds = 0.5
    faults, struck = mishaps(team, options.runs or 200, options.limit, share_done=0.3)
    size = team.sql("SELECT pg_database_size(current_database())")[0][0]
    print(f"{team.count('done')} runs done, in {size / 1e6:.0f} MB. Interrupted: {struck}.")
    print(f"Lost or recorded twice: {len(faults)}", *faults, sep="\n")
    return not faults


def main():
    benchmarks = {"throughput": throughput, "waiting": waiting, "mishaps": survive}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--limit", type=int, default=4, help="runs at a time in each worker")
    parser.add_argument("--model-seconds", type=float, default=30)
    parser.add_argument("--rounds", type=int, default=2, help="runs for each place in a worker")
    parser.add_argument("--runs", type=int)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as name,
        Postgres(options=()) as postgres,
        fleet(Path(name), postgres, patience=PATIENCE_SECONDS) as team,
    ):
        held = benchmarks[options.benchmark](team, options)
    print(f"Load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")
    sys.exit(not held)


if __name__ == "__main__":
    main()
