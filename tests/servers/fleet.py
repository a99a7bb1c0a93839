"""Several `planexec worker` processes on one database, and the mishaps that they must survive."""

import json
import signal
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress

from sqlalchemy import func, select

from planexec import runs
from planexec.errors import StorageError
from planexec.store.rows import Run
from tests.harness import Analyst, Command, Script, drafted, environment, sql, step, until
from tests.model_server import ModelServer

STEPS = [
    drafted("total", "Add up net sales, as v"),
    step("double", "SELECT v * 2 AS v FROM total", ["total"]),
]
REPORT = "Twice the sales are {{ double.v }}."
ONCE = ("run_started", "gate_opened", "gate_answered", "plan_approved")
IN_HAND = ("Run taken", "Run kept for its drafts")
ONCE_A_STEP = ("result_stored", "result_accepted")


class SlowModel:
    """Each worker names a model of its own, so this can tell who is asking."""

    def __init__(self, seconds):
        self.seconds, self.asking, self.open = seconds, [], threading.Event()
        self._script = Script(code=sql("SELECT sum(net_sales) AS v FROM sales"))
        self.open.set()

    def __call__(self, body):
        self.asking.append(body["model"])
        try:
            self.open.wait()
            time.sleep(self.seconds)
            return self._script(body)
        finally:
            self.asking.remove(body["model"])


class Fleet:
    def __init__(self, folder, postgres, model, variables, patience):
        self.folder, self.postgres, self.model, self.variables = folder, postgres, model, variables
        self.analyst = Analyst(folder, variables)
        self.plan = self.analyst.load(STEPS, report=REPORT)
        self.workers, self.patience = {}, patience

    def hire(self, names, limit, *options):
        """Each has a home of its own, as on another machine."""
        expected = self.analyst.who.workspace.worker.colleagues() + len(names)
        for name in names:
            own = {"PLANEXEC_HOME": str(self.folder / name), "LLM_MODEL": name}
            with (self.folder / f"{name}.log").open("a") as log:
                self.workers[name] = Command(self.folder, self.variables | own).start(
                    "worker", "--runs", limit, *options, stdout=log, stderr=log
                )
        self.wait(lambda: self.analyst.who.workspace.worker.colleagues() >= expected)

    def submit(self, count):
        return [runs.start_plan(self.analyst.who, self.plan, runs.Options()) for _ in range(count)]

    def approve(self):
        for gate, run in runs.inbox(self.analyst.who):
            assert gate.question.kind == "plan", gate.question
            runs.answer(self.analyst.who, run.id, gate.id, "approve", "")

    def count(self, *statuses):
        with self.analyst.who.store.reading() as session:
            return session.scalar(select(func.count()).where(Run.status.in_(statuses)))

    def wait(self, condition, approving=False):
        def look():
            time.sleep(0.15)
            with suppress(StorageError):
                if approving:
                    self.approve()
                return condition()

        return until(look, self.patience)

    def sql(self, query):
        return self.postgres.sql(query, self.variables)

    def log(self, name):
        return list(map(json.loads, (self.folder / f"{name}.log").read_text().splitlines()))

    def in_hand(self, name):
        """The runs that a worker has taken and not let go, by its log."""
        last = {line["run"]: line["message"] for line in self.log(name) if "run" in line}
        return [run for run, message in last.items() if message in IN_HAND]

    def written(self, run_id):
        counts = (
            f"(SELECT count(*) FROM {table} WHERE thread_id LIKE '{run_id}/%')"
            for table in ("checkpoints", "checkpoint_writes")
        )
        query = f"SELECT status, head, {', '.join(counts)} FROM runs WHERE id = '{run_id}'"
        return self.sql(query)[0]

    def faults(self, run_id):
        """What the run lost, or has on its record twice."""
        self.analyst.run = run_id
        if (status := self.analyst.view.status) != "done":
            return [f"{run_id} is {status}"]
        events, broken = runs.record(self.analyst.who, run_id)
        seen = Counter((event.kind, event.step) for event in events)
        once = [(kind, None) for kind in ONCE]
        once += [(kind, each["id"]) for kind in ONCE_A_STEP for each in STEPS]
        found = [f"{seen[key]} of {key}" for key in once if seen[key] != 1]
        verdicts = Counter(json.dumps([e.step, e.data]) for e in events if e.kind == "verdict")
        found += [f"{count} of {verdict}" for verdict, count in verdicts.items() if count > 1]
        found += ["a failure"] * seen["run_failed", None]
        found += ["a broken chain"] * (broken is not None)
        found += ["a wrong report"] * ("are 480." not in self.analyst.report.text)
        return [f"{run_id} has {fault}" for fault in found]

    def close(self):
        self.model.open.set()
        for process in self.workers.values():
            process.kill()
            process.wait()
        self.analyst.close()


@contextmanager
def fleet(folder, postgres, model_seconds=0, patience=120, **settings):
    (shared := folder / "shared").mkdir()
    settings |= postgres.database() | {"PLANEXEC_ARTIFACTS": str(shared)}
    with ModelServer(model := SlowModel(model_seconds)) as server:
        variables = environment(folder / "home", server.url, **settings)
        with closing(Fleet(folder, postgres, model, variables, patience)) as made:
            yield made


def mishaps(fleet, count, limit, share_done=0.0):
    """Kill one of three workers, freeze and thaw another, and crash the database.

    Each strikes in a third of the runs, once `share_done` of those are done, and while its victim
    waits for the model. Returns the faults found, and how many runs each mishap interrupted.
    """
    submitted, struck = [], {}

    def under_way(victim, wave):
        enough = fleet.count("done") + int(wave * share_done)
        submitted.extend(fleet.submit(wave))
        fleet.wait(lambda: fleet.count("done") >= enough, approving=bool(share_done))
        fleet.model.open.clear()
        fleet.wait(lambda: victim in fleet.model.asking, approving=True)
        return fleet.workers[victim]

    def finish():
        fleet.model.open.set()
        fleet.wait(lambda: not fleet.count("running", "waiting"), approving=True)

    fleet.hire(["killed", "frozen", "spared"], limit)
    under_way("killed", count // 3).kill()
    struck["kill"] = len(fleet.in_hand("killed"))
    finish()

    frozen = under_way("frozen", count // 3)
    frozen.send_signal(signal.SIGSTOP)
    struck["freeze"] = len(lost := fleet.in_hand("frozen"))
    finish()
    before = {run_id: fleet.written(run_id) for run_id in lost}
    frozen.send_signal(signal.SIGCONT)
    fleet.wait(lambda: fleet.analyst.who.workspace.worker.colleagues() == 2)

    under_way("frozen", count - len(submitted))
    struck["restart"] = len(fleet.in_hand("frozen") + fleet.in_hand("spared"))
    fleet.postgres.stop()
    fleet.model.open.set()
    time.sleep(1)
    fleet.postgres.start()
    finish()
    fleet.wait(lambda: not fleet.sql("SELECT id FROM procrastinate_jobs"))

    faults = [fault for run_id in submitted for fault in fleet.faults(run_id)]
    faults += [
        f"{run} was written after the thaw" for run in lost if fleet.written(run) != before[run]
    ]
    return faults, struck
