"""What a lookup, search or tool step will send, exactly, and whether a person must see it first."""

import time
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from planexec.engine.job import StepJob
from planexec.errors import Refused
from planexec.plan.model import EVIDENCE, with_dates
from planexec.plan.references import Malformed, Reference, split_template
from planexec.report.results import Result, Source
from planexec.sources.web import provider_name
from planexec.steps.tool import exact_call
from planexec.store.rows import Attempt, Event

MOST_ROWS = 200


@dataclass(frozen=True)
class Outgoing:
    code: str
    """With its references filled in."""
    warnings: tuple[str, ...] = ()
    """Why it needs approval, if it does."""
    calls: int = 0
    """How often a step that needs approval has been started. An approval covers one start more."""


def outgoing(job: StepJob, code: str) -> Outgoing:
    """Raises `Refused` if the code cannot be sent as it is."""
    step, settings = job.now.step, job.services.settings
    changes = False
    if step.kind == "tool":
        sent, changes = exact_call(code, settings, lambda given: _filled(job, given))
        to = "the tool"
    elif step.kind in EVIDENCE:
        sent, to = _text(job, code, as_words=True), provider_name(settings)
    else:
        return Outgoing(code)
    if changes:
        with job.store.read(job.run_id) as ledger:
            earlier = ledger.all(Attempt, step=step.id, kind="tool")
            inherited = ledger.all(Event, step=step.id, kind="result_inherited")
        warning = "This changes something outside planexec. These exact arguments will be sent."
        made = [
            f"This step already made a call in run {event.data['parent']}. Approving makes another."
            for event in inherited[-1:]
        ]
        return Outgoing(sent, (warning, *made, *map(_made_before, earlier[-3:])), len(earlier))
    in_plan = step.code and all(isinstance(part, str) for part in split_template(code))
    if step.kind != "lookup" and to and not in_plan and (private := _private(job)):
        warning = f"This was not in the plan, and is built from {private}. It will be sent to {to}."
        return Outgoing(sent, (warning,))
    return Outgoing(sent)


def _made_before(attempt: Attempt) -> str:
    when = time.strftime("%H:%M on %d %b %Y", time.localtime(attempt.at))
    if attempt.result:
        return f"This step already made a call at {when}. Approving makes another."
    return (
        f"A call was started at {when} and gave no result ({attempt.error or 'interrupted'}). It "
        "may have taken effect: check before you approve another."
    )


def _private(job: StepJob) -> str:
    """What of the analyst's the step could draw on. Only the web's own facts are public."""
    plan, step, run = job.plan, job.now.step, job.seen.run
    own = [
        name if name in plan.inputs else f"“{plan.by_id[name].label}”"
        for name in plan.upstream(step.id)
        if name in plan.inputs or plan.by_id[name].kind != "search"
    ]
    if step.kind == "tool" and not step.code and run.task:
        own.append("your task")
    return ", ".join(own[:5])


def _filled(job: StepJob, given: Any) -> Any:
    """References are filled in after parsing, so that a value can never add an argument."""
    if isinstance(given, dict):
        return {name: _filled(job, value) for name, value in given.items()}
    if isinstance(given, list):
        return [_filled(job, value) for value in given]
    if not isinstance(given, str):
        return _plain(given)
    match [part for part in split_template(given) if part]:
        case [Reference(format="") as whole]:
            return _value(job, whole)
    return _text(job, given, as_words=False)


def _text(job: StepJob, template: str, as_words: bool) -> str:
    parts = []
    for part in split_template(template):
        if isinstance(part, Malformed):
            raise Refused(part.problem)
        if isinstance(part, Reference):
            value = _value(job, part)
            if isinstance(value, list) or value is None:
                raise Refused(f"{part.written} must be one cell with a value, to stand in text.")
            try:
                text = format(with_dates({part.name: value})[part.name], part.format)
            except ValueError:
                raise Refused(f"The format in {part.written} does not suit its value.") from None
            # A line break or a colon could turn a value into another query, or a filter.
            part = " ".join(text.replace(":", " ").replace("：", " ").split()) if as_words else text
        parts.append(part)
    return "".join(parts)


def _value(job: StepJob, reference: Reference) -> Any:
    """A parameter, a cell, or a list: of a column's values or of rows."""
    name, column = reference.name, reference.column
    # Not one that the step does not name: a page could have a model ask for it.
    if name in job.parameters:
        return job.parameters[name]
    if name not in job.now.needs:
        raise Refused(f"{reference.written} refers to {name}, which is not among the step's needs.")
    table = Result(name, Source("sql", job.tables[name], name))
    if reference.conditions:
        found, count = table.find(reference.conditions, MOST_ROWS)
        rows = list(found.values())
    else:
        rows, count = table.head(MOST_ROWS), table.count
    if not 0 < count <= MOST_ROWS:
        raise Refused(f"{reference.written} must stand for 1 to {MOST_ROWS} rows.")
    if column is None:
        return _plain(rows)
    values = [_plain(row[table.column(column)]) for row in rows]
    return values[0] if count == 1 else values


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_plain(part) for part in value]
    if isinstance(value, Decimal):
        return float(value)
    return value.isoformat() if isinstance(value, date) else value
