"""Time from approval to the final, judged report, beside the usual plan-and-execute loop.

Usage: python -m bench.waiting [shapes] [random] [tokens] [waste] [--profile fixed|tokens]
                               [--seeds 0 1 2] [--steps 30]

Both sides call one scripted server. `fixed` takes 2 s a call; `tokens` takes longer the more is
read and written. Every result is about 2,000 characters, and every step is judged.
"""

import argparse
import json
import random
import re
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from bench import loop
from planexec import runs
from tests.harness import Analyst, Script, drafted, environment, sql, verdict
from tests.model_server import ModelServer

TASK = "Work through the ledger."
REVIEW_SECONDS = 5
LEDGER = "label,amount\n" + "".join(
    f"Cost centre {n:02} of the northern trading division,{1000 + n}\n" for n in range(40)
)
PROSE = ("The ledger is in good order, and nothing in it stands out. " * 40)[:2000]
REPORT = "The work is done, and the last result follows. " * 8
PROFILES = {
    "fixed": lambda read, written: 2,
    "tokens": lambda read, written: 0.5 + read / 5000 + written / 100,
    "none": lambda read, written: 0,
}
FAN = {f"s{n}": [] for n in range(8)} | {"joined": [f"s{n}" for n in range(8)]}
CHAIN = {f"s{n}": [f"s{n - 1}"] if n else [] for n in range(6)}


class Timing(NamedTuple):
    from_approval: float
    from_task: float
    """Without the time that the analyst takes to review."""
    tokens: int
    calls: int


def random_plan(seed, size=None):
    """Each step reads the file, or one or two earlier steps."""
    chance = random.Random(seed)
    names = [f"s{n}" for n in range(size or chance.randint(5, 30))]
    return {
        name: chance.sample(names[:n], min(n, chance.choice((0, 1, 1, 2))))
        for n, name in enumerate(names)
    }


def depth(needs):
    found = {}
    for name, before in needs.items():
        found[name] = 1 + max((found[need] for need in before), default=0)
    return max(found.values())


class Slow:
    """Adds the profile's delay to a script, and counts what it reads and writes."""

    def __init__(self, script, profile):
        self.script, self.delay, self.sizes = script, PROFILES[profile], []

    def __call__(self, body):
        reply = self.script(body)
        read = sum(len(message["content"].encode()) for message in body["messages"]) // 4
        written = len(reply if isinstance(reply, str) else json.dumps(reply)) // 4
        self.sizes.append(read + written)
        time.sleep(self.delay(read, written))
        return reply

    def timing(self, from_approval, planning):
        return Timing(from_approval, from_approval + planning, sum(self.sizes), len(self.sizes))


def drafted_plan(needs, kind):
    steps = [drafted(n, f"Work out part {n}.", needs[n] or ["sales"], kind) for n in needs]
    return {"goal": "Ledger", "step": steps, "criteria": ["Every part is worked out"]}


def our_script(needs, kind, rejected):
    doomed, lock = set(rejected), threading.Lock()

    def part(text):
        return re.findall(r"Work out part (\w+)", text)[-1]

    def code(text):
        name = part(text)
        rows = " UNION ALL ".join(f"SELECT * FROM {need}" for need in needs[name] or ["sales"])
        how = "min" if name in doomed else "max"
        return sql(
            f"SELECT label, {how}(amount) + {1 + (name in doomed)} AS amount FROM ({rows}) GROUP "
            "BY label"
        )

    def ruling(text):
        with lock:
            wrong = part(text) in doomed
            doomed.discard(part(text))
        return verdict("fail" if wrong else "pass")

    def judge(text):
        cases = text.split("# Case ")[1:]
        rulings = [{"case": case.split()[0]} | ruling(case) for case in cases]
        return {"cases": rulings} if rulings else ruling(text)

    met = {"criteria": [{"reason": "They are.", "met": True}]}
    plan = drafted_plan(needs, kind)
    return Script(plan=plan, code=code, judge=judge, think=PROSE, criteria=met, report=REPORT)


@contextmanager
def warm_product():
    with tempfile.TemporaryDirectory() as name, ModelServer(None) as server:
        variables = environment(Path(name) / "home", server.url, LLM_CONCURRENCY="10")
        with closing(Analyst(Path(name), variables)) as analyst:
            analyst.serve()

            def run(needs, profile, kind="sql", rejected=()):
                server.script = slow = Slow(our_script(needs, kind, rejected), profile)
                started = time.perf_counter()
                assert analyst.ask(TASK, runs.Options(), LEDGER) == "waiting"
                planning = time.perf_counter() - started
                time.sleep(0.5 if profile == "none" else REVIEW_SECONDS)
                gate, started = analyst.gate("plan"), time.perf_counter()
                assert analyst.do(runs.answer, gate.id, "approve") == "done", analyst.gates
                return slow.timing(time.perf_counter() - started, planning)

            run(FAN, "none")
            yield run


def baseline(needs, profile):
    def script(body):
        text = body["messages"][0]["content"]
        if loop.PLAN in text:
            return drafted_plan(needs, "sql")
        return (
            verdict("pass") if loop.VALIDATE in text else PROSE if loop.EXECUTE in text else REPORT
        )

    with ModelServer(slow := Slow(script, profile)) as server:
        plan, graph = loop.usual_loop(server.url)
        started = time.perf_counter()
        steps = [step["instruction"] for step in json.loads(plan(TASK))["step"]]
        planning, started = time.perf_counter() - started, time.perf_counter()
        graph.invoke({"task": TASK, "steps": steps, "results": []}, {"recursion_limit": 1000})
        return slow.timing(time.perf_counter() - started, planning)


def shapes(run, profile):
    plans = {"Eight and a join": FAN, "Chain of six": CHAIN}
    with ThreadPoolExecutor() as pool:
        usual = {name: pool.submit(baseline, needs, profile) for name, needs in plans.items()}
        for name, needs in plans.items():
            timings = {kind: run(needs, profile, kind) for kind in ("sql", "think")}
            theirs = usual[name].result()
            for kind, ours in timings.items():
                print(
                    f"{name}, {kind}: {ours.from_approval:.2f} s against "
                    f"{theirs.from_approval:.2f}, "
                    f"{theirs.from_approval / ours.from_approval:.2f} times faster; from the task "
                    f"{ours.from_task:.2f} s against {theirs.from_task:.2f}"
                )


def random_plans(run, seeds, size):
    """The path counts 2 s to write each step after the first, and 2 s for the report."""
    for seed in seeds:
        needs = random_plan(seed, size)
        ours, path = run(needs, "fixed"), 2 * depth(needs)
        # The planner's call and the drafts come before approval.
        calls = ours.calls - 1 - sum(not before for before in needs.values())
        print(
            f"Seed {seed}, {len(needs)} steps, {depth(needs)} deep: {ours.from_approval:.2f} s, "
            f"{ours.from_approval / path:.2f} times the path, in {calls} calls",
            flush=True,
        )


def tokens(run):
    for size in (10, 20, 30):
        needs = random_plan(size, size)
        ours, theirs = run(needs, "none").tokens, baseline(needs, "none").tokens
        print(f"{size} steps: {ours:,} tokens against {theirs:,}, or {ours / theirs:.2f} of them")


def waste(run, profile):
    clean, once = (run(CHAIN, profile, rejected=rejected) for rejected in ((), ["s2"]))
    print(
        f"Chain of six with one result rejected: {once.from_approval:.2f} s, "
        f"{once.calls - clean.calls} more calls and {once.tokens - clean.tokens:,} more tokens "
        f"than the {clean.tokens:,} with none. Two of those calls are the retry itself"
    )


def main():
    parts = {
        "shapes": lambda run: shapes(run, given.profile),
        "random": lambda run: random_plans(run, given.seeds, given.steps),
        "tokens": tokens,
        "waste": lambda run: waste(run, given.profile),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--profile", choices=["fixed", "tokens"], default="fixed")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(8))
    parser.add_argument("--steps", type=int, help="in each random plan; by default 5 to 30")
    given = parser.parse_args()
    with warm_product() as run:
        for part in given.parts:
            parts[part](run)


if __name__ == "__main__":
    main()
