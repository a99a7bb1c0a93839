"""Drives the real product. Only the model is scripted, over loopback HTTP."""

import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections import Counter
from pathlib import Path

import psutil
import yaml

from planexec import runs
from planexec.settings import Settings

ROOT = Path(__file__).parent.parent
SALES = """region,channel,gross_sales,net_sales
North,Online,120,100
North,Store,60,50
South,Online,50,40
South,Store,130,30
East,Online,25,20
"""
JOBS = {
    "plan": "Plan the task",
    "change": "The plan as it stands",
    "facts": "Quote the facts that bear on this",
    "claims": "List the key claims",
    "criteria": "Do the results meet each criterion",
    "report": "Write the report",
    "judge": "Does it do what the step asks",
    "think": "Carry out this step",
    "code": "block and nothing else",
}


class Script:
    """Answers each kind of request with a value, a function of the prompt, or a list in turn."""

    def __init__(self, **replies):
        self.replies = {
            "judge": verdict("pass"),
            "report": "Here is what was found.",
            "claims": supported,
        } | replies
        self.prompts = []

    def __call__(self, body):
        text = "\n".join(message["content"] for message in body["messages"][1:])
        job = next(job for job, marker in JOBS.items() if marker in text)
        self.prompts.append((job, text))
        reply = self.replies[job]
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        return reply(text) if callable(reply) else reply

    def asked(self, job):
        return [text for kind, text in self.prompts if kind == job]

    @property
    def calls(self):
        return Counter(job for job, _ in self.prompts)


def verdict(word, reason="It does what was asked."):
    return {"reason": reason, "verdict": word}


def supported(_):
    return {"claims": [{"claim": "It is so.", "facts": [1], "status": "supported"}], "missing": []}


def sql(query):
    return f"```sql\n{query}\n```"


def step(id, code="", needs=(), kind="sql", **fields):
    return (
        {"id": id, "kind": kind, "needs": list(needs)} | ({"code": code} if code else {}) | fields
    )


def drafted(id, instruction, needs=("sales",), kind="sql", **fields):
    """A step as a planner would write it."""
    return step(
        id, "", needs, kind, **{"title": id.capitalize(), "instruction": instruction} | fields
    )


def write_plan(folder, steps, name="plan.yaml", **fields):
    if "inputs" not in fields:
        (folder / "sales.csv").write_text(SALES)
    plan = {"goal": "Look at sales", "inputs": {"sales": "sales.csv"}, "steps": steps} | fields
    (folder / name).write_text(yaml.safe_dump(plan, allow_unicode=True), encoding="utf-8")
    return folder / name


def environment(home, model_url=None, **more):
    model = {"OPENAI_BASE_URL": model_url, "OPENAI_API_KEY": "sk-test-key", "LLM_MODEL": "scripted"}
    model = model if model_url else {}
    # No test may reach a real search engine.
    return {"PLANEXEC_HOME": str(home), "PLANEXEC_SEARCH": "off"} | model | more


def until(condition, seconds=60):
    """Wait for something that another thread or process brings about."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


class Analyst:
    """One person with one run in hand, in this process."""

    def __init__(self, folder, variables, name="analyst"):
        self.folder, self.variables, self.name, self.run = folder, variables, name, None
        self._open()

    def _open(self):
        settings = Settings(Path(self.variables["PLANEXEC_HOME"]), self.variables, {})
        self.who = runs.Person(self.name, runs.Workspace(settings))

    def close(self):
        self.who.workspace.close()

    def restart(self):
        self.close()
        self._open()

    def serve(self):
        """Have runs move in the background, as the web server does."""
        self.who.workspace.worker.serve()

    def load(self, steps, **fields):
        current = self.plan if self.run else None
        return runs.load_plan(self.who, write_plan(self.folder, steps, **fields), current=current)

    def start(self, steps, options=None, **fields):
        self.run = None
        self.run = runs.start_plan(self.who, self.load(steps, **fields), options or runs.Options())
        return self.settle()

    def execute(self, steps, options=None, **fields):
        self.start(steps, options, **fields)
        return self.answer("approve")

    def ask(self, task, options=None, csv=SALES):
        (path := self.folder / "sales.csv").write_text(csv, encoding="utf-8")
        inputs = runs.tables_in(self.who, [runs.add_path(self.who, path)])
        self.run = runs.start_task(self.who, task, inputs, options or runs.Options())
        return self.settle()

    def do(self, action, *arguments, wait=True):
        action(self.who, self.run, *arguments)
        return self.settle() if wait else None

    def answer(self, choice, note="", kind=None, together=None, wait=True):
        return self.do(runs.answer, self.gate(kind).id, choice, note, together, wait=wait)

    def edit(self, plan, wait=True):
        return self.do(runs.edit, plan, self.view.run.revision, wait=wait)

    def settle(self):
        self.who.workspace.worker.finish(self.run)
        return self.view.status

    def gate(self, kind=None):
        (gate,) = [g for g in self.gates if kind in (None, g.question.kind, g.question.step)]
        return gate

    def rows(self, step_id):
        result = self.view.progress.results[step_id]
        return runs.table_rows(self.who, result.content, 1000).to_pylist()

    def value(self, step_id):
        (row,) = self.rows(step_id)
        (value,) = row.values()
        return value

    def events(self, kind=None):
        return [e for e in runs.record(self.who, self.run)[0] if kind in (None, e.kind)]

    @property
    def view(self):
        return runs.view(self.who, self.run)

    @property
    def plan(self):
        return self.view.progress.plan

    @property
    def gates(self):
        return self.view.progress.gates

    @property
    def statuses(self):
        return {name: now.status for name, now in self.view.progress.steps.items()}

    @property
    def executions(self):
        return self.view.executions

    @property
    def report(self):
        return runs.report(self.who, self.view.progress)


def process_environment(variables):
    """Without any model or home that the developer has set."""
    ours = (
        "OPENAI_",
        "LLM_",
        "PLANEXEC_",
        "ZHIPU_",
        "DASHSCOPE_",
        "TAVILY_",
        "BUDGET_",
        "MAX_",
        "STEP",
    )
    return {k: v for k, v in os.environ.items() if not k.startswith(ours)} | variables


class Command:
    """The command line, in a process of its own."""

    def __init__(self, folder, variables, program=(sys.executable, "-m", "planexec")):
        self.folder, self.variables, self.program = folder, variables, program

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [*self.program, *map(str, arguments)],
            cwd=self.folder,
            env=process_environment(self.variables),
            encoding="utf-8",
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        )

    def __call__(self, *arguments):
        process = self.start(*arguments)
        out, err = process.communicate(timeout=180)
        assert "Traceback" not in err, err
        return process.returncode, out, err

    def json(self, *arguments):
        status, out, _ = self(*arguments, "--json")
        return status, json.loads(out)


class Server:
    """The web app, in a process of its own."""

    def __init__(self, command):
        self.command = command
        command.variables = command.variables | {"STREAMLIT_SERVER_HEADLESS": "true"}
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = command.folder / "server.log"

    def __enter__(self):
        with self.log.open("a") as log:
            self.process = self.command.start("--port", self.port, stdout=log, stderr=log)
        until(self._answers)
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.kill()
        self.__enter__()

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            return direct.open(f"{self.url}/_stcore/health", timeout=5).status == 200
        except OSError:
            return False


def alive(processes):
    def runs_on(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if runs_on(process)]
