"""Whether the rows that pages are drawn from say what the chained events say."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from planexec.exports.record import Record
from planexec.exports.replay import Fields, Replay
from planexec.plan.document import Document, walk
from planexec.plan.hashing import digest
from planexec.plan.model import Plan
from planexec.store.ledger import SEALED, as_stored, seal, seal_name
from planexec.store.rows import (
    Attempt,
    Change,
    Gate,
    Report,
    Result,
    Revision,
    Row,
    Source,
    Track,
    Usage,
    Verdict,
)

CLOCK_SECONDS = 120
"""A row and its event each read the clock, within one transaction."""
NAMES = {
    "revisions": "plan revision {}",
    "gates": "question {}",
    "attempts": "attempt {}",
    "results": "result {}",
    "verdicts": "a check of result {0[0]}",
    "changes": "requested change {}",
    "usage": "the cost of the model call at event {}",
    "reports": "the report",
    "sources": "the reading of an input file",
}
WORDS = {
    "approved_by": "who approved it",
    "closed_by": "who answered it",
    "decided_by": "who decided on it",
    "asked_by": "who asked for it",
    "by_model": "whether a model wrote it",
    "passed": "whether it passed",
    "content": "its table",
    "needs": "the tables that it read",
    "unverified": "its list of unverified figures",
    **dict.fromkeys(("at", "created_at", "closed_at", "ended_at"), "its time"),
}


def disagreements(record: Record, told: Replay) -> Iterator[str]:
    """A sentence on each row that was altered, removed or added."""
    run_id = record.run.id
    for kind, found in record.tables.items():
        keys = {tuple(getattr(row, c.name) for c in kind.__table__.primary_key) for row in found}
        if len(keys) < len(found) or any(getattr(r, "run", run_id) != run_id for r in found):
            yield f"One of the run's {kind.__tablename__} is there twice, or is another run's."
    held = _held(record, told)
    for table, rows in held.items():
        for key, fields in told.rows[table].items():
            name = NAMES[table].format(key)
            if step := fields.get("step"):
                name += f" of step “{step}”"
            if key in rows:
                yield from _compare(name, fields, rows[key])
            else:
                yield f"{_capital(name)} was removed."
        for key in rows.keys() - told.rows[table].keys():
            yield f"{_capital(NAMES[table].format(key))} was added: no event tells of it."
    yield from _decisions(record, told)
    yield from _run(record, told)
    yield from _seals(record, told)


def unsealed(record: Record, told: Replay) -> list[Any]:
    """The rows that were stored before events carried seals."""
    rows: list[Row] = [*record.all(Result), *record.all(Report)]
    return [row for row in rows if seal_name(row) not in told.seals]


def _held(record: Record, told: Replay) -> dict[str, dict[Any, Fields]]:
    """The rows, in the terms in which events speak of them."""
    contents = {result.id: result.content for result in record.all(Result)}
    return {
        "revisions": {
            r.number: _fields(
                r,
                plan=r.plan.digest,
                inputs=_inputs(record, {name: i.source for name, i in r.plan.inputs.items()}),
            )
            for r in record.all(Revision)
        },
        "gates": {g.id: _fields(g, question=as_stored(g.question)) for g in record.all(Gate)},
        "attempts": {a.number: _fields(a) for a in record.all(Attempt)},
        "results": {
            r.id: _fields(r, state="new" if r.state == "checked" else r.state)
            for r in record.all(Result)
        },
        "verdicts": {
            (v.result, v.check): _fields(v)
            for v in record.all(Verdict)
            if (v.result, v.check) in told.rows["verdicts"] or not _waived(v)
        },
        "changes": {
            c.id: _fields(
                c,
                state="wanted" if c.state == "open" else c.state,
                proposal=c.proposal and c.proposal.digest,
            )
            for c in record.all(Change)
        },
        "usage": {u.event: _fields(u) for u in record.all(Usage)},
        "reports": {
            r.key: _fields(
                r,
                text=digest(r.document.text),
                results={step: contents.get(result) for step, result in r.results.items()},
                unverified=r.document.unverified,
            )
            for r in record.all(Report)
        },
    }


def _waived(verdict: Verdict) -> bool:
    """Stands for a model's verdict that a person went without. Only the override is an event."""
    unjudged = verdict.evidence == "It was accepted without one."
    return unjudged and not verdict.passed and verdict.overridden_by is not None


def _fields(row: Row, **instead: object) -> Fields:
    return {column.name: getattr(row, column.name) for column in row.__table__.columns} | instead


def _inputs(record: Record, source_ids: Mapping[str, str]) -> Fields:
    sources = {s.id: {"content": s.content, "files": s.files} for s in record.all(Source)}
    return {name: sources.get(source_id) for name, source_id in source_ids.items()}


def _compare(name: str, told: Fields, held: Fields) -> Iterator[str]:
    for field in told:
        was, now = told[field], held.get(field, told[field])
        timed = field.endswith("at") and isinstance(was, float) and isinstance(now, float)
        if not (abs(was - now) <= CLOCK_SECONDS if timed else was == now):
            what = WORDS.get(field, f"its {field.replace('_', ' ')}")
            yield f"{_capital(name)} was altered: the events disagree about {what}."


def _run(record: Record, told: Replay) -> Iterator[str]:
    run = record.run
    plan = next((r.plan for r in record.all(Revision) if r.number == run.revision), None)
    inputs = _inputs(record, {name: given["source"] for name, given in run.inputs.items()})
    held = _fields(run, inputs=inputs, reply=run.reply and digest(as_stored(run.reply)))
    yield from _compare("the run", told.run | ({"goal": plan.goal} if plan else {}), held)
    asking = any(gate.state == "open" for gate in record.all(Gate))
    possible = {
        "running": True,
        "waiting": asking,
        "paused": run.paused,
        "cancelled": run.cancelled,
        "failed": run.error,
        "done": not asking and (_is_reported(record, plan) if plan else run.reply),
    }
    if not possible[run.status] or run.error not in told.errors:
        yield "The run was altered: the events disagree about its status."


def _is_reported(record: Record, plan: Plan) -> bool:
    """The report rests on each step's latest work, and what it lacks was skipped."""
    reports = [report for report in record.all(Report) if report.key == record.run.report]
    if not reports:
        return False
    used = reports[0].results
    tracks = {(track.step, track.key): track.generation for track in record.all(Track)}
    results = (result for result in record.all(Result) if used.get(result.step) == result.id)
    lacking = plan.by_id.keys() - used.keys()
    skipped = {track.step for track in record.all(Track) if track.skipped}
    return all(r.generation == tracks.get((r.step, r.key), 0) for r in results) and all(
        name in skipped or not lacking.isdisjoint(plan.by_id[name].needs) for name in lacking
    )


def _decisions(record: Record, told: Replay) -> Iterator[str]:
    held: Counter[tuple[str, ...]] = Counter(
        (v.result, v.label, v.overridden_by, v.reason)
        for v in record.all(Verdict)
        if v.overridden_by is not None
    )
    for result, label, *_ in (held - told.overrides) + (told.overrides - held):
        yield f"The override of the check “{label}” on result {result} was altered."
    resets: Counter[str | None] = Counter()
    for track in record.all(Track):
        resets[track.step] += track.generation
        if track.draft != told.drafts.get((track.step, track.key), ""):
            yield f"Step “{track.step}” was altered: the events disagree about its drafted code."
        if track.skipped and not told.skips & {(track.step, track.skipped), (None, track.skipped)}:
            yield f"Step “{track.step}” was altered: the events disagree about its being skipped."
    # A fork takes over its parent's count, with no event for each time.
    more = Counter[str | None]() if record.run.parent else resets - told.resets
    for step in more + (told.resets - resets):
        yield f"Step “{step}” was altered: the events disagree about how often it was run again."


def _seals(record: Record, told: Replay) -> Iterator[str]:
    for table in SEALED:
        for row in record.all(table):
            if told.seals.get(seal_name(row), held := seal(row)) != held:
                name = NAMES[row.__tablename__].format(seal_name(row).partition("/")[2])
                yield f"{_capital(name)} was altered: it no longer has the hash on the record."
    for row in unsealed(record, told):
        if isinstance(row, Report) and not _shows_its_text(row.document):
            yield "The report was altered: it shows a figure that its recorded text does not have."


def _shows_its_text(document: Document) -> bool:
    """Without a seal, only the report's text is hashed, so what is drawn is held against that."""
    blocks = [block for block in walk(document.blocks) if block.kind != "chart"]
    lines = [spans for b in blocks for spans in b.passages]
    shown = " ".join(span.text for spans in lines for span in spans if span.figure)
    return set(re.findall(r"\d+", shown)) <= set(re.findall(r"\d+", document.text))


def _capital(name: str) -> str:
    return name[0].upper() + name[1:]
