"""Answering a gate. The answer and all that it changes are stored in one transaction."""

import time
from collections.abc import Mapping

from planexec.engine import budgets, records
from planexec.engine.progress import STOPPED_HERE, Progress, measure
from planexec.errors import Refused
from planexec.plan import edits
from planexec.plan.gates import Answer, Choice, Question
from planexec.plan.keys import check_key
from planexec.plan.model import Plan
from planexec.runs import files
from planexec.runs.acting import acting, close_gate, expect_revision, revise_own
from planexec.runs.privacy import has_model
from planexec.runs.starting import NO_MODEL, typed
from planexec.runs.steering import cancel_run, reject_result
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.rows import Change, Gate, Result, Verdict

SAME_MEANING = {"reject": "stop", "stop": "reject"}
NOTE_NEEDED = {
    "accept": "Say why this result can be accepted. The report will quote you.",
    "other": "Type your own answer.",
}


def answer(
    who: Person,
    run_id: str,
    gate_id: str,
    choice: str,
    note: str = "",
    together: Mapping[str, str] | None = None,
) -> None:
    """`together` answers the questions on a plan gate, by id. An answer counts once."""
    with who.store.read(run_id) as ledger:
        question, seen = _open_gate(ledger, gate_id).question, measure(ledger)
    given = _understand(question, choice, typed(note))
    # Settling a reading parses a file again, which must not hold up the database.
    revised = _revised_plan(who, seen, question, given, together or {})
    with acting(who, run_id) as ledger:
        gate, progress = _open_gate(ledger, gate_id), measure(ledger)
        close_gate(ledger, gate, given)
        if revised:
            expect_revision(ledger, seen.run.revision)
            revise_own(
                ledger,
                revised,
                f"Answer to: {question.text}" if question.step else "Questions answered",
            )
        if question.change:
            _decide_change(ledger, ledger.one(Change, id=question.change), given)
        elif question.choice and question.choice.topic.kind == "task" and _words(given):
            ledger.run.clarifications = [*ledger.run.clarifications, [question.text, _words(given)]]
        elif not given.picked:
            _act(ledger, progress, question, given)


def open_gate(who: Person, run_id: str, gate_id: str) -> Gate:
    """Raises `Refused`, saying what became of it, if the gate is not open."""
    with who.store.read(run_id) as ledger:
        return _open_gate(ledger, gate_id)


def _open_gate(ledger: Ledger, gate_id: str) -> Gate:
    gate = ledger.get(Gate, id=gate_id)
    if gate is None:
        waiting = ", ".join(gate.id for gate in ledger.all(Gate, state="open")) or "none"
        raise Refused(f"This run has no gate {gate_id!r}. Its open gates are: {waiting}.")
    when = time.strftime("%H:%M:%S on %d %b %Y", time.localtime(gate.closed_at))
    if gate.answer:
        raise Refused(
            f"{gate.closed_by} already answered this (“{gate.answer.choice}”) at {when}. "
            "An answer counts once, so this one was not applied."
        )
    if gate.state == "withdrawn":
        why = "cancelled the run" if ledger.run.cancelled else "made a change that replaced it"
        raise Refused(
            f"This question no longer stands: {gate.closed_by} {why} at {when}. "
            "Your answer was not applied."
        )
    return gate


def _understand(question: Question, choice: str, note: str) -> Answer:
    """Only an exact choice counts. Free text is never searched for a keyword."""
    options = question.choice.options if question.choice else ()
    if choice in options:
        return Answer(choice=choice, note=note, picked=True)
    if question.kind == "result" and choice == "accept":
        choice = "approve"
    if choice not in question.actions and SAME_MEANING.get(choice) in question.actions:
        choice = SAME_MEANING[choice]
    if choice not in question.actions:
        offered = ", ".join((*map(repr, options), *question.actions))
        own = " For your own words, answer `other` with a note." * ("other" in question.actions)
        raise Refused(f"{choice!r} is not an answer to this question. Choose: {offered}.{own}")
    if not note and choice in NOTE_NEEDED:
        raise Refused(NOTE_NEEDED[choice])
    if not note and choice == "reject" and question.step:
        raise Refused("Say what is wrong, so that the next attempt can do better.")
    return Answer(choice=choice, note=note)


def _words(given: Answer) -> str:
    """What the person said, if they picked an option or wrote their own."""
    if given.picked:
        return f"{given.choice} ({given.note})" if given.note else given.choice
    return given.note if given.choice == "other" else ""


def _revised_plan(
    who: Person, seen: Progress, question: Question, given: Answer, together: Mapping[str, str]
) -> Plan | None:
    """The plan with the answer written into it, where the answer belongs there."""
    choices = {choice.id: choice for choice in question.together}
    if unknown := together.keys() - choices.keys():
        known = ", ".join(choices) or "none"
        raise Refused(f"This gate does not ask about {min(unknown)!r}. It asks about: {known}.")
    if together and given.choice == "approve":
        plan = seen.plan
        for name, option in together.items():
            plan = _settle(who, seen, plan, choices[name], "", Answer(choice=option, picked=True))
        return plan
    if not question.step:
        return None
    if question.choice and _words(given):
        return _settle(who, seen, seen.plan, question.choice, question.step, given)
    guiding = given.choice == "retry" or (given.choice, question.kind) == ("reject", "action")
    if not (guiding and given.note):
        return None
    if not has_model(who):
        raise Refused(
            f"Edit the step's code, or retry with no note. Guidance is for a model, and {NO_MODEL}"
        )
    return edits.guide(seen.plan, question.step, given.note)


def _settle(
    who: Person, seen: Progress, plan: Plan, choice: Choice, step_id: str, given: Answer
) -> Plan:
    topic, option = choice.topic, given.choice
    if given.picked and option not in choice.options:
        raise Refused(
            f"{option!r} does not answer {choice.id}. Choose: {', '.join(choice.options)}."
        )
    match topic.kind:
        case "reading":
            doubt = next(d for d in seen.sources[topic.name].profile.doubts if d.id == topic.doubt)
            old = plan.inputs[topic.name]
            new = files.reread(who, old, doubt.settle(old.reading, option))
            return plan.replace(inputs=plan.inputs | {topic.name: new})
        case "parameter":
            parameter = plan.parameters[topic.name]
            chosen = parameter.replace(value=parameter.options[choice.options.index(option)])
            return plan.replace(parameters=plan.parameters | {topic.name: chosen})
        case "ask":
            answers = plan.by_id[step_id].answers | {topic.name: option}
            return edits.change_step(plan, step_id, answers=answers)
        case "column":
            return edits.guide(plan, step_id, f"For “{topic.name}”, use the column “{option}”.")
        case _:
            return edits.guide(plan, step_id, f"{choice.text} {_words(given)}")


def _decide_change(ledger: Ledger, change: Change, given: Answer) -> None:
    if given.choice == "approve":
        assert change.proposal
        records.close_change(ledger, change, "applied")
        revise_own(ledger, change.proposal, change.text if change.asked_by else change.reason)
    elif given.choice == "reject":
        change.feedback = given.note
        records.close_change(ledger, change, "rejected")


def _act(ledger: Ledger, progress: Progress, question: Question, given: Answer) -> None:
    run, note = ledger.run, given.note
    now = progress.steps.get(question.step or "")
    result = ledger.get(Result, id=question.result or "")
    match question.kind, given.choice:
        case "plan", "approve":
            records.approve(ledger)
        case ("plan", "reject") | (_, "stop"):
            if now and question.kind in ("error", "failed_check"):
                records.track(ledger, now).activity = STOPPED_HERE
            cancel_run(ledger, note)
        case _, "skip" if now:
            records.track(ledger, now).skipped = f"{ledger.actor} skipped it. {note}".strip()
        case "result", "approve" if result:
            records.decide(ledger, result, "accepted", note)
        case "result", "reject" if result:
            reject_result(ledger, progress, result, note)
        case _, "accept" if result and now:
            _override(ledger, result, {check_key(progress.plan, c) for c in now.step.checks}, note)
        case _, "extend" if question.budget:
            run.budget = run.budget | {question.budget: budgets.extended(run, question.budget)}
            ledger.record("budget_extended", budget=run.budget)
        case _, "finish":
            _finish_early(ledger, progress)


def _override(ledger: Ledger, result: Result, plan_checks: set[str], reason: str) -> None:
    verdicts = ledger.all(Verdict, result=result.id)
    failed = [v for v in verdicts if not v.holds and (v.source != "plan" or v.check in plan_checks)]
    if not failed:
        missing = "No verdict could be had."
        unjudged = Verdict(result=result.id, check="judge", source="model", passed=False)
        unjudged.label, unjudged.evidence, unjudged.safe_evidence = (
            "The model's verdict",
            missing,
            missing,
        )
        failed = [ledger.add(unjudged)]
    for verdict in failed:
        verdict.overridden_by, verdict.reason = ledger.actor, reason
        ledger.record(
            "check_overridden", result.step, result=result.id, label=verdict.label, reason=reason
        )
    records.decide(ledger, result, "accepted", reason)


def _finish_early(ledger: Ledger, progress: Progress) -> None:
    """Report on what there is, spending nothing more."""
    for now in progress.steps.values():
        if now.key and not now.finished:
            records.track(ledger, now).skipped = f"{ledger.actor} finished the run before it."
    for change in progress.changes:
        records.close_change(ledger, change, "dropped")
    ledger.run.plain_report = measure(ledger).wording
