"""All that stands behind one line of the record, under headings that an analyst can read."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import yaml

from planexec.engine.budgets import BUDGETS, amount
from planexec.plan.diff import Difference, diff
from planexec.plan.gates import Question
from planexec.plan.model import Plan
from planexec.runs.access import reading
from planexec.runs.chronicle import event_at, titles
from planexec.runs.reports import MET
from planexec.runs.timeline import ANSWERS
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.rows import Attempt, Change, Event, Gate, Report, Result, Revision, Verdict

SPEAKERS = {"system": "Standing instructions", "user": "Prompt", "assistant": "Its earlier reply"}
SAID_ELSEWHERE = ("verdict", "step_ended", "result_stored", "result_accepted", "gate_answered")
"""Their particulars repeat those of the attempt or the question that they belong to."""


@dataclass(frozen=True)
class Particular:
    heading: str
    text: str = ""
    form: str = "words"
    """`words`, `verbatim`, `diff`, or the kind of step whose code this is."""
    table: Result | None = None
    ours: bool = False
    """The words are planexec's, though under this heading they may be another's."""


Particulars = Iterator[Particular]


def particulars(who: Person, run_id: str, number: int) -> list[Particular]:
    with reading(who, run_id) as ledger:
        event = event_at(ledger, number)
        found = BY_KIND.get(event.kind, _said)(ledger, event)
        return [particular for particular in found if particular.text or particular.table]


def _said(ledger: Ledger, event: Event) -> Particulars:
    """The words that came with an event, which a page may have cut short in its sentence."""
    text, reason = event.data.get("text", ""), event.data.get("reason", "")
    if event.kind in ("replan_wanted", "quick_outgrown"):
        yield Particular("Why", text or reason)
    else:
        yield Particular("In full", text)
        yield Particular("Reason", reason)
    yield Particular("Error", event.data.get("error", ""))


def _triage(ledger: Ledger, event: Event) -> Particulars:
    yield Particular("Playbook", event.data["playbook"].replace("_", " "))


def _fork(ledger: Ledger, event: Event) -> Particulars:
    number = event.data["revision"]
    facts = [f"It starts from revision {number:,} of that run's plan."] if number else []
    facts += ["It goes back to a question that was asked there."] * bool(event.data["gate"])
    yield Particular("Starting point", " ".join(facts))


def _move(ledger: Ledger, event: Event) -> Particulars:
    yield Particular("Owner until then", event.data["before"])


def _start(ledger: Ledger, event: Event) -> Particulars:
    data = event.data
    yield Particular("Task", data["task"])
    yield from _files(data["inputs"])
    yield Particular("Standing notes", "\n".join(map(str, data.get("notes", ()))))
    yield Particular(
        "Strict mode", "On: a model is not shown values from the files." * data["strict"]
    )
    yield from _budget(ledger, event)


def _budget(ledger: Ledger, event: Event) -> Particulars:
    limits = (
        amount(name, limit) for name, limit in event.data["budget"].items() if name in BUDGETS
    )
    yield Particular("Budget", ", ".join(limits))


def _revision(ledger: Ledger, event: Event) -> Particulars:
    number = event.data["revision"]
    yield from _changes(ledger, number - 1, ledger.one(Revision, number=number).plan)
    yield from _files(event.data["inputs"])


def _approval(ledger: Ledger, event: Event) -> Particulars:
    yield from _changes(ledger, 0, ledger.one(Revision, number=event.data["revision"]).plan)


def _proposal(ledger: Ledger, event: Event) -> Particulars:
    change = ledger.one(Change, id=event.data["change"])
    yield Particular("Asked for", change.text)
    if change.proposal and change.proposal.digest == event.data["plan"]:
        before = ledger.all(Event, Event.number < event.number, kind="plan_revised")
        yield from _changes(ledger, len(before), change.proposal)


def _changes(ledger: Ledger, since: int, plan: Plan) -> Particulars:
    """Against revision `since`; with none, the whole plan."""
    if before := ledger.get(Revision, number=since):
        yield from _differences(diff(before.plan, plan))
        return
    for part in diff(Plan.model_construct(goal="", steps=()), plan):
        yield Particular(part.heading.replace("Add “", "Step “"), part.new, "verbatim")


def _differences(differences: Iterable[Difference]) -> Particulars:
    return (Particular(part.heading, part.lines, "diff") for part in differences)


def _files(inputs: Mapping[str, Any]) -> Particulars:
    for name, given in inputs.items():
        files = "\n".join(f"{file}\nSHA-256 {sha256}" for file, sha256 in given["files"])
        yield Particular(f"Files behind “{name}”", files, "verbatim")


def _gate(ledger: Ledger, event: Event) -> Particulars:
    gate = ledger.one(Gate, id=event.data["gate"])
    question = gate.question
    yield Particular("Question", question.text)
    yield Particular("Outcome", _outcome(gate))
    yield from _shown(ledger, question)
    for choice in filter(None, (question.choice, *question.together)):
        options = "\n".join(map(choice.label, choice.options))
        yield Particular(choice.text, options, ours=choice.topic.kind == "reading")
    yield Particular("Answers offered", ", ".join(ANSWERS.get(a, a) for a in question.actions))


def _shown(ledger: Ledger, question: Question) -> Particulars:
    yield Particular("Shown with it", "\n\n".join(question.evidence))
    yield from _differences(question.differences)
    revision = ledger.get(Revision, number=question.revision or 0)
    if question.kind == "plan" and revision and not question.change:
        yield from _changes(ledger, 0, revision.plan)
    yield Particular("Code shown", question.code, "verbatim")
    yield Particular("Result shown", table=ledger.get(Result, id=question.result or ""))


def _outcome(gate: Gate) -> str:
    if gate.closed_at is None:
        return "Not answered yet."
    when = datetime.fromtimestamp(gate.closed_at).strftime("%d %b %Y at %H:%M:%S")
    if not gate.answer:
        return f"Withdrawn on {when}, after a change by {gate.closed_by}."
    choice, note = gate.answer.choice, gate.answer.note
    if not gate.answer.picked:
        choice, note = (note, "") if choice == "other" else (ANSWERS.get(choice, choice), note)
    why = f" Reason given: {note}" if note else ""
    return f"{gate.closed_by} answered “{choice}” on {when}.{why}"


def _attempt(ledger: Ledger, event: Event) -> Particulars:
    attempt = ledger.one(Attempt, number=event.data["attempt"])
    yield _code(attempt.code, attempt.by_model, attempt.kind)
    if attempt.code and event.data.get("written_after_approval"):
        yield Particular("Approval", "This code was not part of what was approved with the plan.")
    yield Particular("As sent, with values filled in", event.data.get("sent", ""), "verbatim")
    yield Particular("Error", attempt.error, "verbatim")
    yield from _made(ledger, ledger.get(Result, id=attempt.result or ""))
    plan = ledger.one(Revision, number=attempt.revision).plan
    read = (
        plan.inputs[name].file if name in plan.inputs else f"“{plan.by_id[name].label}”"
        for name in plan.by_id[attempt.step].needs
    )
    yield Particular("Files and results that it read", ", ".join(read))


def _result(ledger: Ledger, event: Event) -> Particulars:
    result = ledger.one(Result, id=event.data["result"])
    attempt = ledger.get(Attempt, number=result.attempt)
    ours = event.data.get("source") != "model"
    yield Particular("Evidence", event.data.get("evidence", ""), ours=ours)
    yield _code(result.code, result.by_model, attempt.kind if attempt else "verbatim")
    yield from _made(ledger, result)


def _draft(ledger: Ledger, event: Event) -> Particulars:
    yield Particular("Code, not yet run", event.data["code"], "verbatim")


def _code(code: str, by_model: bool, kind: str) -> Particular:
    heading = "Code, written by the model" if by_model else "Code, from the plan"
    return Particular(heading, code, kind)


def _made(ledger: Ledger, result: Result | None) -> Particulars:
    if result:
        yield Particular("Result", table=result)
        yield Particular("What the code printed", result.printed, "verbatim")
        yield Particular("What failed", "\n".join(result.trace.get("failures", ())))
        verdicts = sorted(ledger.all(Verdict, result=result.id), key=lambda v: v.passed)
        yield Particular("Checks", "\n".join(map(_verdict, verdicts)))


def _verdict(verdict: Verdict) -> str:
    if verdict.passed:
        return f"Passed: {verdict.label}"
    by = verdict.overridden_by
    accepted = f"\n    Accepted by {by}: {verdict.reason}" if by else ""
    return f"Not passed: {verdict.label}\n    {' '.join(verdict.evidence.split())}{accepted}"


def _model_call(ledger: Ledger, event: Event) -> Particulars:
    data = event.data
    facts = [f"{data['model']} at {data['address']}" + " (the backup model)" * data["backup"]]
    facts += [f"It took {data['seconds']:.1f} s."]
    facts += [f"It cost {data['cost']:.4f}."] if data["cost"] is not None else []
    facts += ["The token counts are estimates."] * data["estimated"]
    yield Particular("Sent to", "\n".join(facts))
    names = titles(ledger, set(shared := data.get("shares", ())))
    yield Particular("Steps judged", ", ".join(f"“{names.get(name, name)}”" for name in shared))
    for message in data["messages"]:
        yield Particular(SPEAKERS.get(message["role"], "Prompt"), message["content"], "verbatim")
    yield Particular("Reply", data["reply"], "verbatim")
    yield Particular("Error", data["error"] or "")


def _search(ledger: Ledger, event: Event) -> Particulars:
    requests = event.data["requests"]
    queries = (f"{r['query']}\n    sent to {r['to']}" for r in requests if r.get("query"))
    yield Particular("Queries", "\n".join(queries), "verbatim")
    pages = (r["address"] for r in requests if not r.get("query"))
    yield Particular("Pages asked for", "\n".join(pages), "verbatim")


def _tool(ledger: Ledger, event: Event) -> Particulars:
    if arguments := event.data["arguments"]:
        listed = yaml.safe_dump(arguments, allow_unicode=True, sort_keys=False)
        yield Particular("Given to the tool", listed.strip(), "verbatim")
    yield Particular("In the name of", event.data["user"])


def _versions(ledger: Ledger, event: Event) -> Particulars:
    versions = event.data["versions"].items()
    yield Particular("Versions", ", ".join(f"{name} {version}" for name, version in versions))


def _report(ledger: Ledger, event: Event) -> Particulars:
    report = ledger.one(Report, key=event.data["report"])
    yield Particular("Report", report.document.text, "verbatim")
    yield Particular("Unverified figures", ", ".join(report.document.unverified))
    criteria = (f"{MET[criterion['met']]}: {criterion['text']}" for criterion in report.criteria)
    yield Particular("Success criteria", "\n".join(criteria))


def _reply(ledger: Ledger, event: Event) -> Particulars:
    yield Particular("Reply", ledger.run.reply.text if ledger.run.reply else "", "verbatim")


BY_KIND: dict[str, Callable[[Ledger, Event], Particulars]] = {
    "run_started": _start,
    "budget_extended": _budget,
    "plan_revised": _revision,
    "plan_approved": _approval,
    "change_proposed": _proposal,
    "model_call": _model_call,
    "search_sent": _search,
    "tool_called": _tool,
    "versions_noted": _versions,
    "code_drafted": _draft,
    "replied": _reply,
    "triaged": _triage,
    "run_forked": _fork,
    "run_moved": _move,
    **dict.fromkeys(("report_made", "report_restored"), _report),
    **dict.fromkeys(("gate_opened", "gate_answered", "gate_withdrawn"), _gate),
    **dict.fromkeys(("step_started", "step_ended", "result_stored"), _attempt),
    **dict.fromkeys(("verdict", "check_overridden", "result_inherited"), _result),
    **dict.fromkeys(("result_accepted", "result_rejected"), _result),
}
