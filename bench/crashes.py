"""Kill planexec with SIGKILL in the middle of random runs, and count what was lost.

Usage: python -m bench.crashes [--kills 200] [--seed 0]

Each victim is a process that both drives a run and acts on it as a person would. It is forked
from one that has the libraries loaded, so that kills land in the work and not in the imports.
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import psutil

from planexec import runs
from tests.engine import random_runs
from tests.harness import Analyst, alive, environment, until
from tests.model_server import ModelServer

KILLS_PER_RUN = 10
MOST_WRITES = 25
PRELOADED = ["planexec.engine.driver", "planexec.llm.wire", "tests.engine.random_runs"]


def victim(folder, variables, run_id, seed, pipe):
    analyst, random = Analyst(folder, variables), Random(seed)
    analyst.run = run_id
    worker = analyst.who.workspace.worker
    worker.services().client.warm()
    worker.serve()
    worker.wake(run_id)
    pipe.send(None)
    while True:
        if taken := random_runs.act_at_random(random, analyst):
            pipe.send(taken)
        time.sleep(random.random() * 0.4)


def kill_one(processes, analyst, random):
    """The answers that the victim saw accepted, and the processes that outlived it."""
    ours, theirs = processes.Pipe(duplex=False)
    arguments = (analyst.folder, analyst.variables, analyst.run, random.random(), theirs)
    process = processes.Process(target=victim, args=arguments)
    process.start()
    theirs.close()
    try:
        ours.recv()
        # Counted in writes, not seconds, so that a slow machine is killed as deep into the work.
        target = runs.version(analyst.who, analyst.run)[0] + random.randint(1, MOST_WRITES)
        until(lambda: runs.version(analyst.who, analyst.run)[0] >= target)
        children = psutil.Process(process.pid).children(recursive=True)
        assert process.is_alive(), "The victim died by itself."
    finally:
        process.kill()
        process.join()
    taken = []
    with ours, suppress(EOFError):
        while True:
            taken.append(ours.recv())
    with suppress(AssertionError):
        until(lambda: not alive(children), seconds=10)
    return taken, alive(children)


def crash_one_run(processes, analyst, random, kills, counts):
    analyst.start(random_runs.random_steps(random))
    taken, left = [], []
    for _ in range(kills):
        answers, survivors = kill_one(processes, analyst, random)
        taken += answers
        left += survivors
        counts["kills"] += 1
        counts["kills with the run under way"] += analyst.view.run.status == "running"
    analyst.do(runs.resume)
    random_runs.see_through(analyst)
    counts.update(runs=1, answers=len(taken), revisions=analyst.view.run.revision)
    counts["step executions"] += sum(analyst.executions.values())
    return {
        "wrong results": random_runs.wrong_results(analyst),
        "skipped gates": random_runs.skipped_gates(analyst),
        "lost answers": random_runs.lost_answers(analyst, taken),
        "failed runs": [event.data["error"] for event in analyst.events("run_failed")],
        "processes left behind": left,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(PRELOADED)
    random, counts, faults = Random(options.seed), Counter(), Counter()
    with tempfile.TemporaryDirectory() as name, ModelServer(random_runs.scripted_model()) as model:
        folder = Path(name)
        with closing(Analyst(folder, environment(folder / "home", model.url))) as analyst:
            while to_go := options.kills - counts["kills"]:
                found = crash_one_run(processes, analyst, random, min(to_go, KILLS_PER_RUN), counts)
                faults.update({kind: len(cases) for kind, cases in found.items()})
                print(f"{counts['kills']} kills", *filter(None, found.values()), file=sys.stderr)
    for label, count in (*counts.items(), *faults.items()):
        print(f"{label:<30}{count:>6}")
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
