"""A run as text, or as the JSON of the contract."""

import json
import shlex
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple
from typing import Any

import click

from planexec import runs
from planexec.cli.terminal import aligned, json_value, safe
from planexec.plan.diff import Difference
from planexec.plan.file import dump_plan
from planexec.plan.gates import Choice
from planexec.runs.last_time import last_time
from planexec.runs.second_person import say_at
from planexec.store.rows import Gate

ROWS_IN_JSON = 100
ROWS_AT_A_GATE = 10


def print_run(who: runs.Person, view: runs.RunView, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(_as_json(who, view)))
        gates = (line for gate in view.progress.gates for line in gate.question.evidence)
        for line in filter(None, (view.error, *gates)):
            click.echo(safe(line), err=True)
    else:
        click.echo(safe("\n".join(_as_text(who, view))))


def print_preview(preview: runs.Preview, as_json: bool, err: bool) -> None:
    if as_json:
        fields = {name: [step.id for step in steps] for name, steps in preview.effects.items()}
        click.echo(
            json.dumps({"differences": [d.model_dump() for d in preview.differences]} | fields)
        )
        return
    lines = [*difference_lines(preview.differences), *preview.sentences]
    click.echo(safe("\n".join(lines) or "The plan is unchanged."), err=err)


def _as_json(who: runs.Person, view: runs.RunView) -> dict[str, Any]:
    progress, run = view.progress, view.run
    report = runs.report(who, progress)
    # A result that waits at a gate is the evidence for it.
    shown = {
        gate.question.step: runs.stored_result(who, run.id, gate.question.result)
        for gate in progress.gates
        if gate.question.result
    }
    steps = []
    for name, now in progress.steps.items():
        result = progress.results.get(name) or shown.get(name)
        rows = runs.table_rows(who, result.content, ROWS_IN_JSON).to_pylist() if result else []
        steps.append(
            {
                "id": name,
                "title": now.step.title,
                "kind": now.step.kind,
                "status": now.status,
                "executions": view.executions.get(name, 0),
                "code": result.code if result else now.step.code,
                "row_count": result.row_count if result else None,
                "rows": [{k: json_value(v) for k, v in row.items()} for row in rows],
            }
        )
    return {
        "run": run.id,
        "status": view.status,
        "goal": run.goal or run.task,
        "depth": run.depth or None,
        "parent": run.parent,
        "revision": run.revision,
        "error": view.error or None,
        "gates": [_gate_json(who, gate) for gate in progress.gates],
        "steps": steps,
        "report": report.text if report else None,
        "unverified": report.document.unverified if report else [],
        "moved": [move.model_dump() for move in runs.moved_figures(who, progress) or ()],
        "last_time": asdict(before) if (before := last_time(who, progress)) else None,
        "usage": {
            "calls": run.calls,
            "tokens": run.tokens,
            "cost": run.cost,
            "seconds": round(view.seconds, 3),
        },
    }


def _gate_json(who: runs.Person, gate: Gate) -> dict[str, Any]:
    question = gate.question
    return {
        "id": gate.id,
        "kind": question.kind,
        "step": question.step,
        "question": question.text,
        "evidence": question.evidence,
        "options": question.choice.options if question.choice else [],
        "actions": question.actions,
        "waits_for": say_at(who, gate).why or None,
        "code": question.code,
        "differences": [difference.model_dump() for difference in question.differences],
        "questions": [c.model_dump(include={"id", "text", "options"}) for c in question.together],
    }


def _as_text(who: runs.Person, view: runs.RunView) -> Iterator[str]:
    progress, run = view.progress, view.run
    yield f"\n{run.goal or run.task}"
    yield f"Run {run.id} is {view.status}. {view.seconds:.1f} s of work, {run.tokens:,} tokens."
    if view.error:
        yield f"{view.error}\n  planexec resume {run.id}"
    if progress.approved:
        yield ""
        yield from aligned(
            [["", s.status, name, s.step.title] for name, s in progress.steps.items()], 60
        )
    if view.change_note:
        yield f"\n{view.change_note}"
    if report := runs.report(who, progress):
        yield f"\n{report.text}"
        if moves := runs.moved_figures(who, progress):
            yield ""
            yield from aligned(
                [["Moved", "Was", "Now"], *([m.label, m.old, m.new] for m in moves)], 60
            )
    if (before := last_time(who, progress)) and before.figures:
        yield ""
        heads = ["Figure", f"Last time ({before.day})", "Now", "Change"]
        yield from aligned([heads, *map(astuple, before.figures)], 60)
    for gate in progress.gates:
        yield from _gate_text(who, view, gate)


def _gate_text(who: runs.Person, view: runs.RunView, gate: Gate) -> Iterator[str]:
    question, run_id = gate.question, view.run.id
    yield ""
    if question.kind == "plan" and not question.change:
        plan = view.progress.plan
        yield dump_plan(plan.replace(recipe=None))
        yield from (f"{n.heading}: {n.text}" for n in (plan.recipe.notes if plan.recipe else ()))
        for source in view.progress.sources.values():
            yield from (f"{source.profile.file}: {note}" for note in source.profile.notes)
    yield question.text
    for text in (*question.evidence, question.code):
        if text:
            yield textwrap.indent(text, "    ")
    yield from difference_lines(question.differences)
    if question.result:
        content = runs.stored_result(who, run_id, question.result).content
        head = runs.table_rows(who, content, ROWS_AT_A_GATE)
        table = [head.column_names, *(list(row.values()) for row in head.to_pylist())]
        yield from (f"    {line}" for line in aligned(table))
    say = say_at(who, gate)
    yield from filter(None, [say.why])
    for choice in question.together if say.amends else ():
        yield f"  {choice.text}"
        yield from _options(choice, f"    --with {shlex.quote(choice.id)}=")
    command = f"  planexec answer {run_id} {gate.id} "
    if question.choice and say.amends:
        if question.choice.text != question.text:
            yield question.choice.text
        yield from _options(question.choice, command)
    if say.amends and question.together and "approve" not in say.actions:
        yield f"{command}approve --with ID=OPTION  # only answers the questions"
    if say.actions:
        yield f"{command}{'|'.join(say.actions)} [--note TEXT]"


def _options(choice: Choice, prefix: str) -> Iterator[str]:
    for option in choice.options:
        yield f"{prefix}{shlex.quote(option)}" + (
            f"  # {choice.label(option)}" if choice.labels else ""
        )


def difference_lines(differences: Sequence[Difference]) -> Iterator[str]:
    for difference in differences:
        yield f"  {difference.heading}\n{textwrap.indent(difference.lines, '    ')}"
