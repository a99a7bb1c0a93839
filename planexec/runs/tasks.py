"""Starting a run from a person's words: a new task, a follow-up, or a task at another depth."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from planexec.engine.progress import EARLIER_REPLY
from planexec.errors import Refused
from planexec.plan.edits import free_name
from planexec.plan.model import LIBRARY, Depth, Input, Plan
from planexec.runs import library, notes, people
from planexec.runs.access import expect, reading, require, rights
from planexec.runs.building_on import inputs_from, notes_from
from planexec.runs.privacy import has_model
from planexec.runs.second_person import contributors
from planexec.runs.starting import NO_MODEL, Options, start, typed
from planexec.runs.steering import cancel
from planexec.runs.views import view
from planexec.runs.workspace import Person
from planexec.store.rows import Run


def start_task(who: Person, task: str, inputs: Mapping[str, Input], options: Options) -> str:
    """The person's library and standing notes go with it, as they are now."""
    require(who, "analyst")
    inputs = dict(inputs)
    if options.depth != "reply" and (kept := library.as_input(who)):
        inputs[free_name(LIBRARY, inputs)] = kept
    return _start(who, task, inputs, options, notes=[note.text for note in notes.all_of(who)])


def follow_up(who: Person, run_id: str, question: str, depth: Depth | None = None) -> str:
    """A new run that starts from a finished one's files, results, facts and answers."""
    seen = view(who, run_id)
    run, progress = seen.run, seen.progress
    if seen.status != "done":
        raise Refused("A follow-up needs a finished run. To steer this one, ask for a change.")
    before = f"This follows up on: {run.task or run.goal}"
    if progress.replied and run.reply:
        before += EARLIER_REPLY + run.reply.text
    return _start(
        who,
        question,
        inputs_from(who, run, progress.plan if progress.revision else None),
        replace(_options(run), depth=depth),
        authors=_authors(who, run_id),
        notes=[*notes_from(who, run), before],
        clarifications=run.clarifications,
        parent=run.id,
        follow_up=True,
    )


def redo(who: Person, run_id: str, depth: Depth) -> str:
    """Override triage: the same task in a new run. The old one is cancelled if unfinished."""
    expect(who, run_id, "change")
    seen = view(who, run_id)
    run = seen.run
    # The planner is shown the results of the run that is followed up.
    follows = run.follow_up and "read" in rights(who, run.parent or "")
    if not run.task:
        raise Refused("This run came from a plan file, so it has no task to plan again.")
    new = _start(
        who,
        run.task,
        inputs_from(who, run, seen.progress.plan if seen.progress.revision else None),
        replace(_options(run), depth=depth),
        authors=_authors(who, run_id),
        notes=notes_from(who, run),
        clarifications=run.clarifications,
        parent=run.parent if follows else run.id,
        follow_up=follows,
    )
    if seen.status not in ("done", "cancelled"):
        cancel(who, run_id, f"Started again at another depth, as run {new}.")
    return new


def playbooks(who: Person) -> dict[str, Plan]:
    from planexec.engine.playbooks import readable

    require(who)
    return readable(who.workspace.settings.home)


def _start(
    who: Person, task: str, inputs: Mapping[str, Input], options: Options, **columns: Any
) -> str:
    task = typed(task, "The task is empty. Say what you want to find out.")
    if not has_model(who):
        raise Refused(f"A task is planned by a model, and {NO_MODEL}")
    depth = options.depth or ""
    if options.playbook:
        from planexec.engine.triage import check_playbook

        if depth not in ("", "plan"):
            raise Refused("A playbook is always a reviewed plan. Leave out the depth.")
        check_playbook(who.workspace.worker.services(), options.playbook, inputs)
    if any(people.policy(who)) and (depth != "reply" or columns.get("follow_up")):
        if depth not in ("", "plan"):
            raise Refused("The team's policy has switched quick answers off. Ask for a plan.")
        depth = "plan"
    # Someone who asks to review results or code does not want an unreviewed answer.
    if options.playbook or (not depth and options.review in ("results", "code")):
        depth = "plan"
    return start(
        who, task, inputs, options, None, depth=depth, playbook=options.playbook, **columns
    )


def _authors(who: Person, run_id: str) -> set[str]:
    with reading(who, run_id) as ledger:
        return contributors(ledger)


def _options(run: Run) -> Options:
    return Options(review=run.review, strict=run.strict)
