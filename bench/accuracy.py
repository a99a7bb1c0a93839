"""How often the real product gives the right answer, on the model that the settings name.

    python -m bench.accuracy DATA OUT --set dabench --level easy [--system smolagents]

Each answer is added to a file in OUT as it arrives, so an interrupted pass carries on. Plans are
approved unread, as `--yes` does; a run that stops at any other gate is never counted as right.
"""

import argparse
import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from itertools import groupby
from pathlib import Path

from bench import questions
from bench.baselines import BASELINES, run_baseline
from bench.questions import Outcome, Question
from planexec import runs
from planexec.errors import Refused
from planexec.plan.edits import free_name
from planexec.plan.reading import Reading
from planexec.runs.unattended import plan_to_approve
from planexec.settings import Settings

STACK_FROM = 10


def inputs_of(who, question):
    """As an analyst would add them: the many files of one folder are stacked."""
    inputs = {}
    for folder, paths in groupby(sorted(question.files), lambda path: path.parent):
        files = [runs.add_path(who, path) for path in paths]
        if len(files) >= STACK_FROM:
            (stack,) = runs.one_table(who, files, Reading()).values()
            found = {folder.name: stack}
        else:
            found = runs.tables_in(who, files)
        for name, given in found.items():
            inputs[free_name(name, inputs)] = given
    return inputs


def run_product(who, question, seconds):
    options = runs.Options(budget={"minutes": seconds / 60})
    try:
        run_id = runs.start_task(who, question.task, inputs_of(who, question), options)
    except Refused as refusal:
        return Outcome(stopped=f"refused: {refusal}")
    who.workspace.worker.finish(run_id)
    while gate := plan_to_approve(runs.view(who, run_id).progress):
        if _would_leave(runs.view(who, run_id).progress):
            break
        runs.answer(who, run_id, gate.id, "approve")
        who.workspace.worker.finish(run_id)
    view = runs.view(who, run_id)
    outcome = Outcome(calls=view.run.calls, tokens=view.run.tokens, run=run_id)
    report = runs.report(who, view.progress)
    if view.status != "done" or not report:
        kinds = [gate.question.kind for gate in view.progress.gates]
        return replace(outcome, stopped=f"gate: {', '.join(kinds)}" if kinds else view.error)
    document = report.document
    return replace(
        outcome,
        text=document.text,
        values=sorted({f.text for f in document.figures if f.source in ("reference", "match")}),
        marked=bool(document.unverified) or any(limit.serious for limit in report.limits),
    )


def _would_leave(progress):
    """The questions are about the files, so nothing is sent to the web or to a tool."""
    plans = [progress.plan, *(change.proposal for change in progress.changes if change.proposal)]
    return any(step.kind in ("search", "tool") for plan in plans for step in plan.steps)


def summary(chosen: list[Question], rows: dict[str, dict]) -> str:
    counts = dict.fromkeys(("right", "silently wrong", "wrong but marked", "stopped"), 0)
    done = [(question, rows[question.id]) for question in chosen if question.id in rows]
    for question, row in done:
        counts[mark(question, Outcome(**row["outcome"]))] += 1
    totals = {
        "calls": sum(row["outcome"]["calls"] for _, row in done),
        "tokens": sum(row["outcome"]["tokens"] for _, row in done),
        "seconds": sum(row["seconds"] for _, row in done),
    }
    means = ", ".join(f"{total / len(done):,.1f} {name}" for name, total in totals.items())
    return f"{len(done)} questions: {counts}. Mean of each: {means}."


def mark(question: Question, outcome: Outcome) -> str:
    if outcome.stopped:
        return "stopped"
    if questions.is_right(question, outcome):
        return "right"
    return "wrong but marked" if outcome.marked else "silently wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds dabench/ and kramabench/")
    parser.add_argument("out", type=Path)
    parser.add_argument("--set", choices=["dabench", "kramabench"], default="dabench")
    parser.add_argument("--system", choices=["planexec", *BASELINES], default="planexec")
    parser.add_argument("--level", nargs="+")
    parser.add_argument("--only", nargs="+", metavar="ID")
    parser.add_argument("--sample", type=int, metavar="COUNT")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--at-once", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=600, help="the limit for one question")
    given = parser.parse_args()

    chosen = [
        question
        for question in getattr(questions, given.set)(given.data.resolve())
        if question.level in (given.level or [question.level])
        and question.id in (given.only or [question.id])
    ]
    if given.sample:
        chosen = random.Random(given.seed).sample(chosen, given.sample)
    workspace = runs.Workspace(replace(Settings.load(), home=given.out.resolve() / "home"))
    who = runs.local_person(workspace)
    path = given.out / f"{given.set}-{given.system}.jsonl"
    path.touch()
    rows = {row["id"]: row for row in map(json.loads, path.read_text().splitlines())}

    def ask(question: Question) -> None:
        started = time.monotonic()
        if given.system == "planexec":
            outcome = run_product(who, question, given.seconds)
        else:
            outcome = run_baseline(given.system, question, given.seconds)
        seconds = time.monotonic() - started
        rows[question.id] = {"id": question.id, "seconds": seconds, "outcome": asdict(outcome)}
        with path.open("a") as file:
            file.write(json.dumps(rows[question.id]) + "\n")
        said = outcome.stopped or outcome.text[:150]
        print(question.id, mark(question, outcome), f"{seconds:.0f} s", repr(said), flush=True)

    try:
        with ThreadPoolExecutor(given.at_once) as pool:
            list(pool.map(ask, [question for question in chosen if question.id not in rows]))
    finally:
        workspace.close()
    print(summary(chosen, rows))


if __name__ == "__main__":
    main()
