"""How often triage picks the labelled depth, on the model that the settings name.

    python -m bench.triage OUT [--at-once 4]

Each request goes through the real product with no budget for anything after planning, so no step
runs. The planner is offered web search, at the sample web, and no tools. Picks are added to a file
in OUT as they arrive; another pass carries on, and tries again those for which the model failed.
"""

import argparse
import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import yaml

from examples.sample_web import SampleWeb
from planexec import runs
from planexec.errors import Refused
from planexec.runs.bundled import FOLDER
from planexec.settings import Settings
from planexec.sources.mcp_config import MCP
from planexec.sources.tool_files import TOOLS

DEPTHS = ("reply", "quick", "plan")
OUTCOMES = (*DEPTHS, "asked", "failed")
PLANNING_ONLY = runs.Options(budget={"tokens": 0, "tool_calls": 0})


class Request(NamedTuple):
    label: str
    task: str
    files: tuple[Path, ...]

    @property
    def language(self) -> str:
        return "English" if self.task.isascii() else "Chinese"


def requests() -> list[Request]:
    listed = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    files = {name: tuple(FOLDER / p for p in paths) for name, paths in listed["files"].items()}
    return [
        Request(label, one["task"], files[one["with"]] if "with" in one else ())
        for label in DEPTHS
        for one in listed[label]
    ]


def pick(who: runs.Person, request: Request) -> dict:
    """The depth that the analyst gets: a quick answer that code turns into a plan is a plan."""
    inputs = runs.tables_in(who, [runs.add_path(who, path) for path in request.files])
    started = time.monotonic()
    run_id = runs.start_task(who, request.task, inputs, PLANNING_ONLY)
    who.workspace.worker.finish(run_id)
    view = runs.view(who, run_id)
    questions = [gate.question for gate in view.progress.gates]
    asked = any(question.kind == "clarify" for question in questions)
    errors = [line for q in questions if q.kind == "error" for line in q.evidence]
    return {
        "task": request.task,
        "got": view.run.depth or ("asked" if asked else "failed"),
        "outgrown": any(event.kind == "quick_outgrown" for event in runs.record(who, run_id)[0]),
        "playbook": view.run.playbook,
        "error": " ".join(errors) or view.error,
        "calls": view.run.calls,
        "tokens": view.run.tokens,
        "seconds": time.monotonic() - started,
        "run": run_id,
    }


def mark(label: str, got: str) -> str:
    if got not in DEPTHS:
        return got
    gap = DEPTHS.index(got) - DEPTHS.index(label)
    return "too deep" if gap > 0 else "too shallow" if gap else "right"


def summary(done: list[tuple[Request, dict]]) -> str:
    cells = Counter((request.label, row["got"]) for request, row in done)
    lines = [f"{'label, got':<10}" + "".join(f"{got:>8}" for got in OUTCOMES)]
    lines += [
        f"{label:<10}" + "".join(f"{cells[label, got]:>8}" for got in OUTCOMES) for label in DEPTHS
    ]
    for language in ("All", "English", "Chinese"):
        marks = Counter(
            mark(r.label, row["got"]) for r, row in done if language in ("All", r.language)
        )
        kinds = ("right", "too shallow", "too deep", "asked", "failed")
        lines.append(
            f"{language} ({marks.total()}): " + ", ".join(f"{marks[k]} {k}" for k in kinds)
        )
    means = ", ".join(
        f"{sum(row[name] for _, row in done) / len(done):,.1f} {name}"
        for name in ("calls", "tokens", "seconds")
    )
    outgrown = sum(row["outgrown"] for _, row in done)
    lines.append(f"Quick answers that code turned into plans: {outgrown}. Mean of each: {means}.")
    lines += [
        f"{mark(request.label, row['got'])} ({row['got']}, for {request.label}): {request.task}"
        for request, row in done
        if row["got"] != request.label
    ]
    return "\n".join(lines)


def measure(settings: Settings, chosen: list[Request], out: Path, at_once: int) -> str:
    out.mkdir(parents=True, exist_ok=True)
    (path := out / "triage.jsonl").touch()
    rows = {row["task"]: row for row in map(json.loads, path.read_bytes().splitlines())}
    left = [r for r in chosen if r.task not in rows or rows[r.task]["got"] == "failed"]

    def ask(request: Request) -> None:
        row = rows[request.task] = pick(who, request)
        with path.open("a") as file:
            file.write(json.dumps(row) + "\n")
        print(mark(request.label, row["got"]), request.task, row["error"], flush=True)

    with SampleWeb() as web:
        given = {**settings.saved, **settings.outside, **web.variables}
        own = (MCP, TOOLS, "PLANEXEC_DATABASE_URL", "PLANEXEC_ARTIFACTS")
        outside = {name: value for name, value in given.items() if name not in own}
        workspace = runs.Workspace(replace(settings, home=out / "home", outside=outside, saved={}))
        who = runs.local_person(workspace)
        try:
            with ThreadPoolExecutor(at_once) as pool:
                list(pool.map(ask, left))
        finally:
            workspace.close()
    return summary([(request, rows[request.task]) for request in chosen])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a folder for one model's picks")
    parser.add_argument("--at-once", type=int, default=1)
    given = parser.parse_args()
    try:
        print(measure(Settings.load(), requests(), given.out.resolve(), given.at_once))
    except Refused as refusal:
        parser.exit(2, f"{refusal}\n")


if __name__ == "__main__":
    main()
