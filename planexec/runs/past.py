"""A run as it stood just after any event.

The run's rows are wound back in a scratch database and read by the code that reads a live run,
so a past view cannot disagree with what was on the page then.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import NullPool, create_engine, func, insert, select
from sqlalchemy.orm import Session

from planexec.engine.progress import STOPPED_HERE, Progress, measure
from planexec.exports.replay import Fields, Replay
from planexec.runs.access import reading
from planexec.runs.chronicle import event_at, titles
from planexec.runs.timeline import sentence
from planexec.runs.views import RunView
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.rows import (
    Change,
    Event,
    Gate,
    Result,
    Revision,
    Row,
    Run,
    RunStatus,
    Source,
    Track,
    Usage,
    Verdict,
)

TABLES = (Source, Run, Revision, Gate, Track, Result, Verdict, Change)
ACTIVITIES = {
    "step_started": "Running",
    "result_stored": "Checking",
    **dict.fromkeys(("step_ended", "step_reset", "gate_opened", "result_accepted"), ""),
}
_SCRATCH = create_engine("sqlite://", poolclass=NullPool)
"""Each connection is a new, empty database in memory."""

Tracks = dict[tuple[str, str], Fields]


@dataclass(frozen=True)
class Past:
    event: Event
    text: str
    """What the event's actor did."""
    last: int
    """The number of the run's latest event."""
    view: RunView
    results: dict[str, Result]
    """For each step, the accepted result, or else the one under review."""
    verdicts: dict[str, list[Verdict]]


def as_it_stood(who: Person, run_id: str, number: int) -> Past:
    with reading(who, run_id) as ledger:
        event = event_at(ledger, number)
        events = ledger.all(Event, Event.number <= number, Event.kind != "model_call")
        with _wound_back(ledger, events, _tracks(ledger, events)) as then:
            progress = _progress(then, events)
            results, verdicts = _on_show(then, progress)
        run = progress.run
        bill = select(func.count(), func.coalesce(func.sum(Usage.tokens), 0), func.sum(Usage.cost))
        spent = ledger.session.execute(bill.where(Usage.run == run_id, Usage.event <= number))
        run.calls, run.tokens, run.cost = spent.one()
        run.events, run.head = number, event.hash
        executions = Counter(e.step for e in events if e.kind == "step_started" and e.step)
        return Past(
            event=event,
            text=sentence(event, titles(ledger, {event.step})),
            last=ledger.run.events,
            view=RunView(progress, executions, "", run.error),
            results=results,
            verdicts=verdicts,
        )


def _progress(then: Ledger, events: Sequence[Event]) -> Progress:
    run, progress = then.run, measure(then)
    run.goal = progress.plan.goal if progress.revision else run.goal * bool(run.reply)
    run.error = events[-1].data["error"] if events[-1].kind == "run_failed" else ""
    run.status = _status(progress)
    return progress


def _status(progress: Progress) -> RunStatus:
    run, steps = progress.run, progress.steps.values()
    if run.cancelled:
        return "cancelled"
    if run.error or run.paused:
        return "failed" if run.error else "paused"
    if not progress.gates:
        return "done" if progress.reported or progress.replied else "running"
    return "running" if any(now.status == "running" for now in steps) else "waiting"


def _on_show(
    then: Ledger, progress: Progress
) -> tuple[dict[str, Result], dict[str, list[Verdict]]]:
    threads = {now.thread for now in progress.steps.values()}
    latest = {r.step: r for r in then.all(Result) if f"{r.step}/{r.key}/{r.generation}" in threads}
    results = latest | progress.results
    verdicts = then.all(Verdict, Verdict.result.in_([result.id for result in results.values()]))
    return results, {s: [v for v in verdicts if v.result == r.id] for s, r in results.items()}


@contextmanager
def _wound_back(ledger: Ledger, events: Sequence[Event], tracks: Tracks) -> Iterator[Ledger]:
    replay, run_id = Replay(events, {}), ledger.run.id
    then = replay.rows

    def stored(table: type[Row], *where: Any, **equal: Any) -> list[Fields]:
        query = select(table.__table__).filter_by(**equal).where(*where)
        return [dict(row) for row in ledger.session.execute(query).mappings()]

    def as_then(row: Fields, fields: Fields, *names: str) -> Fields:
        return row | {name: fields[name] for name in names if name in fields}

    (run,) = stored(Run, id=run_id)
    run = as_then(run, replay.run, "revision", "report", "paused", "cancelled", "budget", "depth")
    run["report_wishes"] = replay.run["report_wishes"]
    run |= {"status": "running", "working_since": None, "draft": None, "previous_report": None}
    run["reply"] = run["reply"] if any(event.kind == "replied" for event in events) else None
    revisions = [
        as_then(row, then["revisions"][row["number"]], "approved_by")
        for row in stored(Revision, run=run_id, number=run["revision"])
    ]
    sources = [given["source"] for given in run["inputs"].values()]
    sources += [given.source for row in revisions for given in row["plan"].inputs.values()]
    asking = [name for name, gate in then["gates"].items() if gate["state"] == "open"]
    overrides = {override[:2] for override in replay.overrides}
    unclosed = {"state": "open", "answer": None, "closed_by": None, "closed_at": None}
    rows: dict[type[Row], list[Fields]] = {
        Source: stored(Source, Source.id.in_(sources)),
        Run: [run],
        Revision: revisions,
        Gate: [row | unclosed for row in stored(Gate, Gate.id.in_(asking), run=run_id)],
        Track: [{"run": run_id, "step": s, "key": k} | track for (s, k), track in tracks.items()],
        Result: [
            as_then(row, then["results"][row["id"]], "state", "decided_by", "reason")
            for row in stored(Result, run=run_id)
            if row["id"] in then["results"]
        ],
        Verdict: [
            row if overridden else row | {"overridden_by": None, "reason": ""}
            for row in stored(Verdict, run=run_id)
            for overridden in [(row["result"], row["label"]) in overrides]
            if overridden or (row["result"], row["check"]) in then["verdicts"]
        ],
    }
    with _SCRATCH.connect() as connection, Session(connection) as session:
        Row.metadata.create_all(connection, [Row.metadata.tables[t.__tablename__] for t in TABLES])
        for table, fields in rows.items():
            if fields:
                connection.execute(insert(table), fields)
        yield Ledger(session, run_id)


def _tracks(ledger: Ledger, events: Sequence[Event]) -> Tracks:
    """Where the work on each step key stood. Not every event names the key that it is about."""
    tracks: Tracks = {}
    gates = Replay(events, {}).rows["gates"]
    working_on: dict[str, str] = {}
    reset = ledger.all(Track, Track.generation > 0)

    def track(step: str, key: str) -> Fields:
        return tracks.setdefault((step, key), {"generation": 0, "activity": "", "skipped": ""})

    def before(position: int) -> Progress:
        with _wound_back(ledger, events[:position], tracks) as then:
            return measure(then)

    for position, event in enumerate(events):
        kind, step, data = event.kind, event.step or "", event.data
        if kind == "step_started":
            working_on[step] = data["key"]
        if kind in ACTIVITIES and step in working_on:
            track(step, working_on[step])["activity"] = ACTIVITIES[kind]
        if kind == "result_inherited":
            track(step, data["key"])["generation"] = data["generation"]
        elif kind == "step_reset":
            keys = [t.key for t in reset if t.step == step and t.generation >= data["generation"]]
            key = keys[0] if len(keys) == 1 else before(position).steps[step].key
            track(step, key).update(generation=data["generation"], activity="", skipped="")
        elif kind == "gate_answered" and not data["picked"]:
            gate, choice = gates[data["gate"]], data["choice"]
            question, why = gate["question"], gate["answer"].why_skipped(event.actor)
            if step and choice == "skip":
                track(step, question["basis"].split("/")[1])["skipped"] = why
            elif step and choice == "stop" and question["kind"] in ("error", "failed_check"):
                track(step, question["basis"].split("/")[1])["activity"] = STOPPED_HERE
            elif choice == "finish":
                for name, now in before(position).steps.items():
                    if now.key and not now.finished:
                        track(name, now.key)["skipped"] = why
        elif _is_edit(events, position) and any(t["skipped"] for t in tracks.values()):
            edited = ledger.one(Revision, number=data["revision"]).plan.by_id
            for name, now in before(position).steps.items():
                if now.key and edited.get(name, now.step).checks != now.step.checks:
                    track(name, now.key)["skipped"] = ""
    return tracks


def _is_edit(events: Sequence[Event], position: int) -> bool:
    """A person's own edit. Unlike an undo or a proposal, it lifts a skip whose check it changes."""
    event = events[position]
    return (
        event.kind == "plan_revised"
        and not event.data["reason"].startswith("Undo:")
        and events[position - 1].kind != "change_closed"
    )
